//! Puzzles and problems: reading them, putting them to an engine, and judging its answers.

mod attempt;
mod csv;
mod epd;
mod export;
mod from_record;
mod json;
mod judge;
mod picture;
mod popeye;
mod problem;
mod source;
mod summary;
mod uniqueness;

use diarch_search::Verdict;

pub use self::attempt::Attempt;
pub use self::export::Format;
pub use self::json::error_json;
pub use self::judge::Grade;
pub use self::picture::picture;
pub use self::problem::{
    Composition, Defence, Detail, Finding, Method, Play, Problem, Proof, Solved, Soundness,
};
pub use self::source::Puzzles;
pub use self::summary::{Group, Summary};
pub use self::uniqueness::Rival;
use crate::analysis::{Analysable, Situation};
use crate::record::{Checkers, Chess};

/// Names a puzzle whose `Event` tag is that of the game that it comes from.
const ID_TAG: &str = "PuzzleId";

#[derive(Clone, Debug)]
pub struct Puzzle<G: Analysable> {
    pub id: String,
    pub situation: Situation<G>,
    /// Only the judge looks at it.
    pub answer: Answer<G::Move>,
    /// Only in chess.
    pub problem: Option<Problem>,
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
    /// The file's own line wins the game in so many moves, and so any move that wins as quickly will do.
    pub line_wins_in: Option<u32>,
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
            line_wins_in: None,
            mate: None,
            verdict: None,
            points: Vec::new(),
        }
    }
}

impl<G: Analysable> Puzzle<G> {
    pub fn new(id: String, situation: Situation<G>, answer: Answer<G::Move>) -> Self {
        Self { id, situation, answer, problem: None, rating: None, themes: Vec::new() }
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
