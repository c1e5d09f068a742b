//! What the standings need to know of a game, whichever game it is and wherever it comes from.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Finish;
use super::annotation::read_comment;
use crate::record::{Outcome, Record, Recordable};

/// Totals over an engine's searches. Not every search reports a depth or a node count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    moves: u64,
    seconds: f64,
    moves_with_depth: u64,
    depth: u64,
    seconds_with_nodes: f64,
    nodes: u64,
}

impl Effort {
    pub fn of_move(time: Duration, depth: Option<u32>, nodes: Option<u64>) -> Self {
        let seconds = time.as_secs_f64();
        Self {
            moves: 1,
            seconds,
            moves_with_depth: depth.is_some().into(),
            depth: depth.unwrap_or(0).into(),
            seconds_with_nodes: if nodes.is_some() { seconds } else { 0.0 },
            nodes: nodes.unwrap_or(0),
        }
    }

    pub fn seconds(&self) -> Option<f64> {
        (self.moves > 0).then_some(self.seconds)
    }

    pub fn seconds_per_move(&self) -> Option<f64> {
        ratio(self.seconds, self.moves as f64)
    }

    pub fn mean_depth(&self) -> Option<f64> {
        ratio(self.depth as f64, self.moves_with_depth as f64)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        ratio(self.nodes as f64, self.seconds_with_nodes)
    }
}

pub fn ratio(total: f64, count: f64) -> Option<f64> {
    (count > 0.0).then(|| total / count)
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.seconds += other.seconds;
        self.moves_with_depth += other.moves_with_depth;
        self.depth += other.depth;
        self.seconds_with_nodes += other.seconds_with_nodes;
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}

/// The arrays go by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub players: [String; 2],
    pub outcome: Outcome,
    pub finish: Finish,
    pub plies: usize,
    pub effort: [Effort; 2],
}

impl Summary {
    /// `None` for a game with no result, or without two known players.
    pub fn of_record<G: Recordable>(record: &Record<G>) -> Option<Self> {
        let (players, outcome) = (record.players()?.map(str::to_owned), record.outcome?);
        let mut effort = [Effort::default(); 2];
        for (position, ply) in record.plies() {
            let stated = ply.comments.iter().find_map(|comment| read_comment(comment));
            effort[position.side_to_move().index()] += stated.unwrap_or_default();
        }
        Some(Self {
            players,
            outcome,
            finish: Finish::of_record(record),
            plies: record.line.plies.len(),
            effort,
        })
    }
}
