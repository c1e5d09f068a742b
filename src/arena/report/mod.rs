//! A match as one HTML page that needs nothing else.

mod terms;

use diarch_core::analysis::Analysable;
use serde_json::json;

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
    /// After so many games, the tallies of the first players.
    history: Vec<(u64, Vec<Tally>)>,
    /// The history has a point every `1 << thinnings` games.
    thinnings: u32,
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
            self.history.retain(|(games, _)| games.is_multiple_of(1 << self.thinnings));
        }
        if standings.games.is_multiple_of(1 << self.thinnings) {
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
        let history: Vec<_> = (self.history.iter().filter(|(games, _)| *games < last.0).chain([&last]))
            .map(|(games, tallies)| {
                let estimates: Vec<_> =
                    tallies.iter().map(|it| it.sample(standings.is_paired()).estimate()).collect();
                let test = standings.sprt.zip(tallies.first());
                let llr = test.map(|(sprt, tally)| sprt.state(tally, standings.is_paired()).llr);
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

fn snapshot(standings: &Standings) -> (u64, Vec<Tally>) {
    (standings.games, standings.players.iter().take(CHARTED_PLAYERS).map(|player| player.tally).collect())
}
