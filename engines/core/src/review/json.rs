//! A review as one line of JSON.

use std::collections::BTreeMap;

use diarch_search::Side;
use serde::Serialize;
use serde_json::json;

use super::{Mark, Review};
use crate::analysis::{Analysable, Score};
use crate::record::ParseError;

#[derive(Serialize)]
struct Game<'a> {
    tags: BTreeMap<&'a str, &'a str>,
    /// By colour.
    accuracy: BTreeMap<&'static str, Option<f64>>,
    moves: Vec<Played>,
}

#[derive(Serialize)]
struct Played {
    fen: String,
    #[serde(rename = "move")]
    mv: Option<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    mark: Option<Mark>,
    best: Best,
}

#[derive(Serialize)]
struct Best {
    line: Vec<String>,
    cp: Option<i32>,
    mate: Option<i32>,
}

impl<G: Analysable> Review<G> {
    pub fn json(&self) -> serde_json::Result<String> {
        let mut tags = BTreeMap::new();
        for (name, value) in self.record.tags.iter() {
            tags.entry(name).or_insert(value);
        }
        let accuracy = |side: Side| {
            (G::COLOURS[side.index()], self.accuracy(side).map(|accuracy| (10.0 * accuracy).round() / 10.0))
        };
        let moves = self.record.plies().enumerate().map(|(index, (position, ply))| {
            let (score, best) = (self.score_of_move(index), &self.analyses[index]);
            let line = position.write_line(&best.line, G::protocol_move);
            Played {
                fen: position.fen(),
                mv: ply.mv.map(|mv| position.protocol_move(mv)),
                cp: score.and_then(Score::cp),
                mate: score.and_then(Score::mate),
                mark: self.mark(index),
                best: Best { line, cp: best.score.and_then(Score::cp), mate: best.mate() },
            }
        });
        serde_json::to_string(&Game {
            tags,
            accuracy: Side::BOTH.map(accuracy).into(),
            moves: moves.collect(),
        })
    }
}

/// What stands in the place of a game that could not be reviewed.
pub fn error_json(error: &ParseError) -> String {
    json!({ "error": error.to_string() }).to_string()
}
