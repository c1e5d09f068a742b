//! Ratings that are fitted to all the games at once, by maximum likelihood.
//!
//! The likelihood has a finite maximum only within a strongly connected component of the graph of who took
//! points from whom. So each component is fitted by itself, and the components are then placed by the games
//! between them, all of which one side won.

mod covariance;
mod fit;
mod graph;
mod league;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::f64::consts::LN_10;

pub use league::League;

use self::covariance::{Covariance, MOST_PLAYERS_FOR_EXACT_MARGINS};
use self::fit::{Encounter, Fit, Model};
use self::graph::Partition;
use super::statistics::{Z, normal_cdf};

/// Elo for one unit of log-odds.
const ELO: f64 = 400.0 / LN_10;
/// If the standard error of the first mover's advantage is above so many Elo, it is taken to be 0.
const VAGUEST_ADVANTAGE: f64 = 100.0;
const NAMES_SHOWN: usize = 10;

#[derive(Clone, Debug)]
pub struct Rating {
    /// The player's index in the [`League`].
    pub player: usize,
    pub elo: f64,
    /// Half the 95% interval, relative to the anchors, or else to the mean of the group. `None` if the
    /// results are so one-sided that `elo` is only a bound.
    pub margin: Option<f64>,
    /// The likelihood that this player is stronger than the next in the list.
    pub los: Option<f64>,
    /// From 1. Players of different groups never met, even through others.
    pub group: usize,
    pub games: u64,
    pub points: f64,
}

pub struct Ratings {
    /// By group, and best first. Players with no game are left out.
    pub list: Vec<Rating>,
    /// The first mover's advantage in Elo, and its margin, if the games can tell it.
    pub advantage: Option<(f64, f64)>,
}

impl Ratings {
    /// `anchors` are players whose Elo is given. A group with none has a mean of 0.
    pub fn fit(league: &League, anchors: &[(usize, f64)]) -> Self {
        let encounters = league.encounters();
        let structure = Structure::of(league.players, &encounters, anchors);
        let (inner, outer): (Vec<_>, Vec<_>) =
            encounters.iter().partition(|encounter| structure.is_inner(encounter));
        let model = Model::new(inner, structure.fixed_players(anchors));
        let fit = model.fit();
        let covariance = Covariance::of(&model, &fit);
        let offsets = structure.place_components(&outer, &fit);
        let totals = totals(league.players, &encounters);

        let mut list = Vec::new();
        for &core in &structure.cores {
            let group = structure.groups.of[structure.components.members[core][0]];
            let is_anchored = anchors.iter().any(|&(player, _)| structure.components.of[player] == core);
            let centre = if is_anchored { &[][..] } else { &structure.components.members[core] };
            let sum: f64 = centre.iter().map(|&player| fit.strengths[player]).sum();
            let (mean, variance) = (sum / centre.len().max(1) as f64, covariance.relative_to(centre));
            let number = list.last().map_or(1, |last: &Rating| last.group + 1);
            let played = structure.groups.members[group].iter().filter(|&&player| totals[player].0 > 0);
            list.extend(played.map(|&player| {
                let (component, (games, points)) = (structure.components.of[player], totals[player]);
                let elo = ELO * (fit.strengths[player] + offsets[component] - mean);
                let is_finite = component == core && (is_anchored || centre.len() > 1);
                let margin = is_finite.then(|| Z * ELO * variance(player).sqrt());
                Rating { player, elo, margin, los: None, group: number, games, points }
            }));
        }
        list.sort_by(|a, b| a.group.cmp(&b.group).then(b.elo.total_cmp(&a.elo)));
        for place in 1..list.len() {
            let (upper, lower) = (list[place - 1].player, list[place].player);
            let deviation = covariance.relative_to(&[lower])(upper).sqrt();
            if structure.components.of[upper] == structure.components.of[lower] && deviation > 0.0 {
                let gap = fit.strengths[upper] - fit.strengths[lower];
                list[place - 1].los = Some(normal_cdf(gap / deviation));
            }
        }
        let advantage = fit
            .advantage_variance
            .map(|variance| (ELO * fit.advantage, Z * ELO * (variance * fit.dispersion).sqrt()));
        Self { list, advantage }
    }

    pub fn group_count(&self) -> usize {
        self.list.last().map_or(0, |last| last.group)
    }

    /// What a reader of the list has to know, a sentence each.
    pub fn caveats(&self, names: &[impl AsRef<str>]) -> Vec<String> {
        let some_of = |ratings: Vec<&Rating>| {
            let shown: Vec<_> =
                ratings.iter().take(NAMES_SHOWN).map(|it| names[it.player].as_ref()).collect();
            let rest = ratings.len() - shown.len();
            shown.join("; ") + &if rest > 0 { format!("; and {rest} more") } else { String::new() }
        };
        let mut caveats = Vec::new();
        if self.group_count() > 1 {
            let leaders = self.list.chunk_by(|a, b| a.group == b.group).map(|group| &group[0]).collect();
            caveats.push(format!(
                "The players fall into {} groups that never met, so ratings compare only within a group. Their best: {}",
                self.group_count(),
                some_of(leaders)
            ));
        }
        let reason = |it: &Rating| match it.points {
            0.0 => 1,
            points if points == it.games as f64 => 0,
            _ => 2,
        };
        let reasons = ["won every game", "lost every game", "won or lost every game against the rest"];
        for (index, words) in reasons.into_iter().enumerate() {
            let has_no_margin = |it: &&Rating| it.margin.is_none() && reason(it) == index;
            let players: Vec<_> = self.list.iter().filter(has_no_margin).collect();
            if !players.is_empty() {
                caveats
                    .push(format!("The rating is only a bound for those who {words}: {}", some_of(players)));
            }
        }
        if self.list.len() > MOST_PLAYERS_FOR_EXACT_MARGINS {
            caveats.push(format!(
                "With over {MOST_PLAYERS_FOR_EXACT_MARGINS} players, the margins take the opponents' ratings as known."
            ));
        }
        caveats
    }
}

/// Each player's games and points.
fn totals(players: usize, encounters: &[Encounter]) -> Vec<(u64, f64)> {
    let mut totals = vec![(0, 0.0); players];
    for &Encounter { players, games, points, .. } in encounters {
        for (player, points) in players.into_iter().zip([points, games - points]) {
            totals[player] = (totals[player].0 + games as u64, totals[player].1 + points);
        }
    }
    totals
}

/// How the players are linked. Anchors count as linked to each other.
struct Structure {
    /// By games.
    groups: Partition,
    /// By points taken, in both directions.
    components: Partition,
    /// The component that sets each group's scale: the anchors', or else the largest. The groups come in
    /// that order too.
    cores: Vec<usize>,
}

impl Structure {
    fn of(players: usize, encounters: &[Encounter], anchors: &[(usize, f64)]) -> Self {
        let links = anchors.windows(2).map(|pair| [pair[0].0, pair[1].0]);
        let both_ways = |[one, other]: [usize; 2]| [[one, other], [other, one]];
        let met = encounters.iter().map(|encounter| encounter.players).chain(links.clone());
        let took_points = encounters.iter().flat_map(|&Encounter { players, games, points, .. }| {
            let [forth, back] = both_ways(players);
            [(points > 0.0).then_some(forth), (points < games).then_some(back)].into_iter().flatten()
        });
        let groups = Partition::strongly_connected(players, met.flat_map(both_ways));
        let components = Partition::strongly_connected(players, took_points.chain(links.flat_map(both_ways)));
        let rank = |partition: &Partition, player: usize| {
            let part = partition.of[player];
            let is_anchored = anchors.first().is_some_and(|&(anchor, _)| partition.of[anchor] == part);
            (!is_anchored, Reverse(partition.members[part].len()), player)
        };
        let in_core = |members: &Vec<usize>| members.iter().copied().min_by_key(|&it| rank(&components, it));
        let mut in_cores: Vec<_> = groups.members.iter().filter_map(in_core).collect();
        in_cores.sort_by_key(|&player| rank(&groups, player));
        let cores = in_cores.into_iter().map(|player| components.of[player]).collect();
        Self { groups, components, cores }
    }

    fn is_inner(&self, encounter: &Encounter) -> bool {
        let [first, second] = encounter.players.map(|player| self.components.of[player]);
        first == second
    }

    /// Games tell only differences, so a component with no anchor has its first player held at 0.
    fn fixed_players(&self, anchors: &[(usize, f64)]) -> Vec<Option<f64>> {
        let mut fixed = vec![None; self.components.of.len()];
        anchors.iter().for_each(|&(player, elo)| fixed[player] = Some(elo / ELO));
        for members in &self.components.members {
            if members.iter().all(|&player| fixed[player].is_none()) {
                fixed[members[0]] = Some(0.0);
            }
        }
        fixed
    }

    /// What to add to the strengths of each component, as if it had given away half a point in all.
    fn place_components(&self, outer: &[Encounter], inner: &Fit) -> Vec<f64> {
        let count = self.components.members.len();
        let sides = |encounter: &Encounter| encounter.players.map(|player| self.components.of[player]);
        let mut games = vec![0.0_f64; count];
        for encounter in outer {
            sides(encounter).into_iter().for_each(|component| games[component] += encounter.games);
        }
        let soften = |encounter: &Encounter| {
            let players = sides(encounter);
            let share = 0.5 / games[players[0]].min(games[players[1]]).max(2.0);
            let points = encounter.games * if encounter.points > 0.0 { 1.0 - share } else { share };
            Encounter { players, points, handicap: inner.lead(encounter), ..*encounter }
        };
        let mut fixed = vec![None; count];
        self.cores.iter().for_each(|&core| fixed[core] = Some(0.0));
        Model::new(outer.iter().map(soften).collect(), fixed).fit_without_advantage().strengths
    }
}
