//! Reviewed games as one HTML page: the board of the match report, under a graph of the score.

use diarch_core::analysis::Analysable;
use diarch_core::review::{Mark, Review};
use diarch_search::Side;
use serde_json::json;

use super::{GAMES_SHOWN, Replay, SCRIPT, head, to_script};

#[derive(Default)]
pub struct ReviewPage {
    /// Each as JSON.
    games: Vec<String>,
}

impl ReviewPage {
    pub fn add<G: Analysable>(&mut self, review: &Review<G>) {
        self.games.extend((self.games.len() < GAMES_SHOWN).then(|| entry(review)));
    }

    pub fn html(&self) -> String {
        format!(
            include_str!("report.html"),
            head = head("Game analysis"),
            games = self.games.join(",\n"),
            script = [SCRIPT, include_str!("report.js")].concat()
        )
    }
}

fn entry<G: Analysable>(review: &Review<G>) -> String {
    let plies = review.record().line.plies.len();
    let chances = (0..=plies).map(|ply| (1000.0 * review.winning_chances(ply)).round() / 1000.0);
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
