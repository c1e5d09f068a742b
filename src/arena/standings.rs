//! Counts games by player and opponent, and draws the conclusions.

use std::collections::{BTreeMap, HashMap};

use diarch_search::Side;
use serde::Serialize;

use super::Finish;
use super::pairs::{Pairing, Waiting};
use super::sprt::SprtState;
use super::statistics::Estimate;
use super::summary::{Effort, ratio};
use super::{League, Ratings, Sprt, Summary, Tally};

#[derive(Default)]
pub struct Player {
    pub name: String,
    /// By the opponent's index.
    pub against: BTreeMap<usize, Tally>,
    /// Against everyone.
    pub tally: Tally,
    effort: Effort,
    /// How many of its games went each way.
    pub fates: BTreeMap<Fate, u64>,
}

/// How a game went for one of its players.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fate {
    pub half_points: usize,
    pub finish: Finish,
    pub moved_first: bool,
}

impl Player {
    /// The number of games with such a fate.
    pub fn count(&self, is_wanted: impl Fn(Fate) -> bool) -> u64 {
        self.fates.iter().filter(|(fate, _)| is_wanted(**fate)).map(|(_, count)| count).sum()
    }

    fn forfeits(&self) -> BTreeMap<Finish, u64> {
        let mut forfeits = BTreeMap::new();
        for (fate, count) in self.fates.iter().filter(|(it, _)| it.half_points == 0 && it.finish.is_forfeit())
        {
            *forfeits.entry(fate.finish).or_default() += count;
        }
        forfeits
    }
}

/// Players are kept in the order in which they first appear.
#[derive(Default)]
pub struct Standings {
    pub players: Vec<Player>,
    indices: HashMap<String, usize>,
    league: League,
    waiting: Waiting,
    pub games: u64,
    earlier_games: u64,
    pairs: u64,
    plies: u64,
    endings: BTreeMap<Finish, u64>,
    /// Whether statistics count pairs. If that is not set, they do when most games have a partner.
    pub counts_pairs: Option<bool>,
    /// Of the first player against the second.
    pub sprt: Option<Sprt>,
}

/// The conclusions, which are also what `--json` prints.
#[derive(Serialize)]
pub struct Results {
    pub games: u64,
    pub mean_plies: Option<f64>,
    pub players: Vec<PlayerResult>,
    pub endings: BTreeMap<Finish, u64>,
    pub sprt: Option<SprtState>,
}

/// One player against all its opponents. Among three or more, its Elo is fitted to all the games.
#[derive(Serialize)]
pub struct PlayerResult {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// `None` when the statistics count single games.
    pub pentanomial: Option<[u64; 5]>,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub depth: Option<f64>,
    pub nps: Option<f64>,
    pub seconds: Option<f64>,
    pub seconds_per_move: Option<f64>,
    pub forfeits: BTreeMap<Finish, u64>,
    #[serde(skip)]
    pub tally: Tally,
}

impl Standings {
    pub fn enter(&mut self, name: &str) -> usize {
        *self.indices.entry(name.to_owned()).or_insert_with(|| {
            self.players.push(Player { name: name.to_owned(), ..Player::default() });
            self.players.len() - 1
        })
    }

    pub fn index_of(&self, name: &str) -> usize {
        self.indices[name]
    }

    pub fn add(&mut self, game: &Summary, pairing: Option<Pairing>) {
        let indices = [self.enter(&game.players[0]), self.enter(&game.players[1])];
        let partner = pairing.and_then(|pairing| self.waiting.meet(indices, pairing, game.outcome));
        for side in Side::BOTH {
            let half_points = game.outcome.half_points(side);
            let mut gain = Tally::default();
            gain.games[half_points] = 1;
            if let Some(partner) = partner {
                gain.pairs[half_points + partner.half_points(!side)] = 1;
                gain.drawn_pairs = u64::from(half_points == 1 && partner == game.outcome);
            }
            let player = &mut self.players[indices[side.index()]];
            *player.against.entry(indices[(!side).index()]).or_default() += gain;
            player.tally += gain;
            player.effort += game.effort[side.index()];
            let fate = Fate { half_points, finish: game.finish, moved_first: side == Side::First };
            *player.fates.entry(fate).or_default() += 1;
            if fate.moved_first {
                self.league.add(indices, gain.games);
            }
        }
        self.games += 1;
        self.pairs += u64::from(partner.is_some());
        self.plies += game.plies as u64;
        *self.endings.entry(game.finish).or_default() += 1;
    }

    /// Counts games between the first two players of which only the first one's `tally` is known.
    pub fn add_earlier(&mut self, tally: Tally) {
        for (index, tally) in [tally, tally.reversed()].into_iter().enumerate() {
            self.players[index].tally += tally;
            *self.players[index].against.entry(1 - index).or_default() += tally;
        }
        self.games += tally.game_count();
        self.earlier_games += tally.game_count();
        *self.endings.entry(Finish::Unknown).or_default() += tally.game_count();
    }

    /// Keeps the games so far from pairing with later ones, which come from another match.
    pub fn close_pairs(&mut self) {
        self.waiting = Waiting::default();
    }

    pub fn is_paired(&self) -> bool {
        self.counts_pairs.unwrap_or(self.pairs * 4 > self.games)
    }

    pub fn sprt_state(&self) -> Option<SprtState> {
        Some(self.sprt?.state(&self.players.first()?.tally, self.is_paired()))
    }

    /// For three or more players, whose scores against different opponents do not compare.
    pub fn ratings(&self) -> Option<Ratings> {
        (self.players.len() > 2).then(|| Ratings::fit(&self.league, &[]))
    }

    /// By player.
    pub fn estimates(&self) -> Vec<Estimate> {
        let mut estimates: Vec<_> =
            self.players.iter().map(|it| it.tally.sample(self.is_paired()).estimate()).collect();
        for rating in self.ratings().into_iter().flat_map(|ratings| ratings.list) {
            let estimate = &mut estimates[rating.player];
            (estimate.elo, estimate.elo_margin) = (rating.margin.and(Some(rating.elo)), rating.margin);
        }
        estimates
    }

    pub fn results(&self) -> Results {
        let result = |(player @ Player { name, tally, effort, .. }, estimate): (&Player, _)| PlayerResult {
            name: name.clone(),
            wins: tally.games[2],
            draws: tally.games[1],
            losses: tally.games[0],
            pentanomial: self.is_paired().then_some(tally.pairs),
            estimate,
            depth: effort.mean_depth(),
            nps: effort.nodes_per_second().map(f64::round),
            seconds: effort.seconds(),
            seconds_per_move: effort.seconds_per_move(),
            forfeits: player.forfeits(),
            tally: *tally,
        };
        Results {
            games: self.games,
            mean_plies: ratio(self.plies as f64, (self.games - self.earlier_games) as f64),
            players: self.players.iter().zip(self.estimates()).map(result).collect(),
            endings: self.endings.clone(),
            sprt: self.sprt_state(),
        }
    }
}
