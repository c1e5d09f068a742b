//! Reviewed games as one HTML page.

use diarch_core::analysis::Analysable;
use diarch_core::board::review_view;
use diarch_core::review::Review;
use serde_json::json;

use super::replay::Change;
use super::{GAMES_SHOWN, Replay, head, script, to_script};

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
            include_str!("review.html"),
            head = head("Game analysis"),
            games = self.games.join(",\n"),
            script = script(&[include_str!("../../web/reports/analysis.js")])
        )
    }
}

fn entry<G: Analysable>(review: &Review<G>) -> String {
    to_script(&json!({ "replay": Replay::of(review.record()), "review": review_view(review, Change::line) }))
}
