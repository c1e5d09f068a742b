//! Reviewed games as one HTML page: the board of the match report, under a graph of the score.

use diarch_search::Side;
use serde_json::json;

use super::annotate::white;
use super::{Mark, Review};
use crate::adviser::Advised;
use crate::page::{self, GAMES_SHOWN, Replay, to_script};

#[derive(Default)]
pub struct Report {
    /// Each as JSON.
    games: Vec<String>,
}

impl Report {
    pub fn entry<G: Advised>(review: &Review<G>) -> String {
        let plies = review.record.line.plies.len();
        let chances = (0..=plies).map(|ply| (1000.0 * review.chances(ply, white::<G>())).round() / 1000.0);
        let players = Side::BOTH.map(|side| {
            json!({ "accuracy": review.accuracy(side), "marks": Mark::ALL.map(|mark| review.count(side, mark)) })
        });
        to_script(&json!({
            "replay": Replay::of(&review.annotated()),
            "chances": chances.collect::<Vec<_>>(),
            "marks": (0..plies).map(|ply| review.mark(ply).map(Mark::symbol)).collect::<Vec<_>>(),
            "players": players,
        }))
    }

    pub fn add(&mut self, entry: String) {
        self.games.extend((self.games.len() < GAMES_SHOWN).then_some(entry));
    }

    pub fn page(&self) -> String {
        let script = [page::SCRIPT, include_str!("report.js")].concat();
        format!(
            include_str!("report.html"),
            head = page::head("Game analysis"),
            games = self.games.join(",\n"),
            script = script
        )
    }
}
