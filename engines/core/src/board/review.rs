//! A game's review, with the lines that explain each mark.

use std::time::Duration;

use anyhow::Result;
use diarch_search::Side;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::engines::Engines;
use super::games::BoardGame;
use super::view::{Evaluation, Step};
use super::{Context, tree};
use crate::analysis::{Analysable, Limits, Score};
use crate::review::{Mark, Review};

#[derive(Deserialize)]
pub struct ReviewGame {
    text: String,
    /// For each position.
    milliseconds: u32,
    threads: usize,
}

impl ReviewGame {
    pub fn answer<G: BoardGame>(&self, engines: &Engines<G>, context: &Context) -> Result<Value> {
        let record = tree::read::<G>(&self.text)?;
        let positions = record.line.plies.len() + 1;
        let limits =
            Limits { time: Some(Duration::from_millis(self.milliseconds.into())), ..Limits::default() };
        let progress = |ply, _: &_| (context.progress)(json!((positions - ply) as f64 / positions as f64));
        let review = Review::of(record, &mut engines.built_in(self.threads, context)?, &limits, progress)?;
        Ok(review_view(&review, Step::line))
    }
}

/// What a page shows of a review, on the board and in a report. Each writes lines in its own way.
pub fn review_view<G: Analysable, L: Serialize>(review: &Review<G>, write: fn(G, &[G::Move]) -> L) -> Value {
    let record = review.record();
    let positions: Vec<_> = record.plies().map(|(it, _)| it).chain([record.final_position()]).collect();
    let score = |(plies, position): (usize, &G)| {
        Evaluation::of::<G>(review.score(plies).unwrap_or(Score::Cp(0)), position.side_to_move())
    };
    let line = |plies: usize| write(positions[plies], review.best_line(plies));
    let marks = (0..positions.len() - 1).filter_map(|ply| {
        let mark = review.mark(ply)?;
        Some(json!({ "ply": ply + 1, "mark": mark, "better": line(ply), "refutation": line(ply + 1) }))
    });
    let players = Side::BOTH.map(|side| {
        json!({ "accuracy": review.accuracy(side), "marks": Mark::ALL.map(|mark| review.count(side, mark)) })
    });
    json!({
        "scores": positions.iter().enumerate().map(score).collect::<Vec<_>>(),
        "marks": marks.collect::<Vec<_>>(),
        "players": players,
    })
}
