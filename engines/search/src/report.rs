//! What a search tells its caller, while it runs and when it ends.

use std::time::Duration;

use crate::game::Verdict;
use crate::score::{Bound, Score};
use crate::tablebase::TablebaseResult;

/// A root move with its score and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    /// 0 if the search was stopped before it had finished any move.
    pub depth: u32,
    /// The ply of the deepest position reached.
    pub selective_depth: u32,
    pub score: Score,
    pub bound: Bound,
    /// Never empty.
    pub moves: Vec<M>,
    /// What the first move leads to, if the tablebases know the root.
    pub tablebase: Option<TablebaseResult>,
}

impl<M> Line<M> {
    /// The first move's result, if the tablebases make it certain.
    pub fn verdict(&self) -> Option<Verdict> {
        self.tablebase?.wdl.verdict()
    }
}

/// The work of all threads so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub nodes: u64,
    pub tablebase_hits: u64,
    /// How full the transposition table is, in thousandths.
    pub hash_full: u32,
    pub elapsed: Duration,
}

impl Effort {
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a, M> {
    /// The best lines, best first. The last such report is the outcome's.
    Lines(&'a [Line<M>], Effort),
    /// In a long search, the root move that comes next, counted from 1.
    RootMove { depth: u32, mv: M, number: usize },
    /// About once a second.
    Heartbeat(Effort),
}

/// Called by one thread at a time.
pub type Observer<'a, M> = &'a (dyn Fn(Progress<M>) + Sync);

#[derive(Clone, Debug)]
pub struct Outcome<M> {
    /// Best first. Empty only if there was no move to consider.
    pub lines: Vec<Line<M>>,
    /// The root's result, if the tablebases or the prover have made it certain.
    pub verdict: Option<Verdict>,
    pub effort: Effort,
}

impl<M: Copy> Outcome<M> {
    pub fn best_move(&self) -> Option<M> {
        self.lines.first().map(|line| line.moves[0])
    }
}
