//! A match as one HTML page that needs nothing else.

mod terms;

use diarch_core::analysis::Analysable;
use serde_json::json;

use super::statistics::Estimate;
use super::{Plan, Standings, Tally};
use crate::page::{self, GAMES_SHOWN, Replay, to_script};
use crate::record::{Checkers, Chess, Record, Recordable};

/// The charts keep between this many points and twice as many.
const CHART_POINTS: usize = 200;
const CHARTED_PLAYERS: usize = 8;
const CROSSTABLE_PLAYERS: usize = 40;
const SCRIPTS: [&str; 2] =
    [include_str!("../../../web/reports/chart.js"), include_str!("../../../web/reports/match.js")];

#[derive(Default)]
pub struct Report {
    terms: Vec<(String, String)>,
    /// Each as JSON.
    games: Vec<String>,
    history: Vec<Snapshot>,
    /// The history has a point every `1 << thinnings` games.
    thinnings: u32,
}

/// How things stood after so many games.
struct Snapshot {
    games: u64,
    /// The first player's. Whether its pairs or its games count may be known only at the end.
    tally: Tally,
    /// Of the first players, if there are more than two.
    fitted: Option<Vec<Estimate>>,
}

impl Report {
    pub fn new(plan: &Plan) -> Self {
        Self { terms: terms::describe(plan), ..Self::default() }
    }

    /// Takes a game that `standings` has just counted.
    pub fn add<G: Recordable>(&mut self, record: &Record<G>, standings: &Standings) {
        if self.games.len() < GAMES_SHOWN {
            self.games.push(to_script(&Replay::of(record)));
        }
        if self.history.len() == 2 * CHART_POINTS {
            self.thinnings += 1;
            self.history.retain(|it| it.games.is_multiple_of(1 << self.thinnings));
        }
        // Each point costs a fit, which is slow for a great many players.
        if standings.games.is_multiple_of(1 << self.thinnings)
            && standings.players.len() <= CROSSTABLE_PLAYERS
        {
            self.history.push(snapshot(standings));
        }
    }

    pub fn page(&self, standings: &Standings) -> String {
        let results = standings.results();
        let endings: Vec<_> = results.endings.iter().map(|(finish, count)| (finish.label(), count)).collect();
        let crosstable: Vec<Vec<_>> = (standings.players.iter().take(CROSSTABLE_PLAYERS))
            .map(|player| {
                let opponents = 0..standings.players.len().min(CROSSTABLE_PLAYERS);
                opponents.map(|opponent| player.against.get(&opponent).map(|tally| tally.games)).collect()
            })
            .collect();
        let last = snapshot(standings);
        let history: Vec<_> = (self.history.iter().filter(|it| it.games < last.games).chain([&last]))
            .map(|Snapshot { games, tally, fitted }| {
                let estimates = fitted.clone().unwrap_or_else(|| {
                    [*tally, tally.reversed()].map(|it| it.sample(standings.is_paired()).estimate()).into()
                });
                let llr = standings.sprt.map(|sprt| sprt.state(tally, standings.is_paired()).llr);
                json!({ "games": games, "estimates": estimates, "llr": llr })
            })
            .collect();
        let data = json!({ "results": results, "endings": endings, "crosstable": crosstable, "history": history, "terms": self.terms,
 "steepness": { "chess": Chess::SCALE.steepness, "checkers": Checkers::SCALE.steepness } });
        format!(
            include_str!("page.html"),
            head = page::head("Match report"),
            data = to_script(&data),
            games = self.games.join(",\n"),
            script = page::script(&SCRIPTS),
        )
    }
}

fn snapshot(standings: &Standings) -> Snapshot {
    let tally = standings.players.first().map(|player| player.tally).unwrap_or_default();
    let fitted = (standings.players.len() > 2)
        .then(|| standings.estimates().into_iter().take(CHARTED_PLAYERS).collect());
    Snapshot { games: standings.games, tally, fitted }
}
