//! Puzzle files, and judging answers.

mod composition;
mod export;
mod judge;
mod lichess;
mod picture;
mod source;
mod stipulation;
mod suite;
mod uniqueness;

use diarch_search::Verdict;

pub use self::composition::{Composition, Defence, Finding, Play};
pub use self::export::Format;
pub use self::judge::Attempt;
pub use self::picture::picture;
pub use self::source::{Input, Puzzles};
pub use self::uniqueness::{Rival, rivals};
use crate::adviser::{Advised, Situation};
use crate::record::{Checkers, Chess};

#[derive(Clone, Debug)]
pub struct Puzzle<G: Advised> {
    pub id: String,
    pub situation: Situation<G>,
    /// Only the judge looks at it.
    pub answer: Answer<G::Move>,
    pub rating: Option<u32>,
    pub themes: Vec<String>,
}

/// What the file says. Every part that is there must be met.
#[derive(Clone, Debug)]
pub struct Answer<M> {
    /// Any one will do.
    pub best: Vec<M>,
    pub avoid: Vec<M>,
    /// The solver's moves and the replies to them, all to be found.
    pub line: Vec<M>,
    /// In moves, negative when losing. A quicker one will do.
    pub mate: Option<i32>,
    pub verdict: Option<Verdict>,
    /// What moves score, in suites that give part marks.
    pub points: Vec<(M, u32)>,
}

impl<M> Default for Answer<M> {
    fn default() -> Self {
        Self {
            best: Vec::new(),
            avoid: Vec::new(),
            line: Vec::new(),
            mate: None,
            verdict: None,
            points: Vec::new(),
        }
    }
}

impl<G: Advised> Puzzle<G> {
    pub fn new(id: String, situation: Situation<G>, answer: Answer<G::Move>) -> Self {
        Self { id, situation, answer, rating: None, themes: Vec::new() }
    }
}

#[derive(Debug)]
pub enum AnyPuzzle {
    Chess(Box<Puzzle<Chess>>),
    Checkers(Box<Puzzle<Checkers>>),
}

impl From<Puzzle<Chess>> for AnyPuzzle {
    fn from(puzzle: Puzzle<Chess>) -> Self {
        Self::Chess(Box::new(puzzle))
    }
}

impl From<Puzzle<Checkers>> for AnyPuzzle {
    fn from(puzzle: Puzzle<Checkers>) -> Self {
        Self::Checkers(Box::new(puzzle))
    }
}
