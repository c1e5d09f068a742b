//! Analysing one position, with diarch's own engine or with any other behind [`AnalysisEngine`].

mod built_in;
mod cancellation;
mod score;

use std::time::Duration;

use diarch_checkers::book::Mode;
use diarch_search::{Ending, EngineError, Game, Playthrough, Purpose, Rules, Verdict};

pub use self::built_in::{BuiltIn, Resources};
pub use self::cancellation::Cancellation;
pub use self::score::{Scale, Score};
use crate::checkerboard::book::{SHIPPED_BOOK, book_lines};
use crate::record::{Checkers, Chess, Recordable};

/// A game that can be searched and written down, and whose scores have a known meaning.
pub trait Analysable: Game + Recordable {
    const SCALE: Scale;

    /// A move from the game's built-in opening book, chosen for variety.
    fn book_move(&self, _limits: &diarch_search::Limits<Self::Move>, _threads: usize) -> Option<Self::Move> {
        None
    }
}

impl Analysable for Chess {
    const SCALE: Scale = Scale { draw: 20, win: 200, hopeless: 300, steepness: 0.003_682 };
}

impl Analysable for Checkers {
    const SCALE: Scale = Scale { draw: 60, win: 70, hopeless: 70, steepness: 0.012 };

    fn book_move(&self, limits: &diarch_search::Limits<Self::Move>, threads: usize) -> Option<Self::Move> {
        Some(book_lines(&SHIPPED_BOOK, Mode::Varied, self, limits, threads).first()?.moves[0])
    }
}

pub trait AnalysisEngine<G: Analysable> {
    fn analyse(&mut self, situation: &Situation<G>, limits: &Limits) -> Result<Analysis<G::Move>>;
}

#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    #[error("the analysis was cancelled")]
    Cancelled,
    #[error(transparent)]
    BuiltIn(#[from] EngineError),
    /// An outside engine gave no answer. The text names the engine and the cause.
    #[error("{0}")]
    Outside(String),
}

pub type Result<T> = std::result::Result<T, AnalysisError>;

/// The first limit to be reached ends the analysis of a position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// Use the mate search, for a win in at most so many moves.
    pub mate: Option<u32>,
    /// A mate search that has found a win looks for no shorter one after this long.
    pub shorten_until: Option<Duration>,
    /// Look harder for a combination, at some cost to the judgement of quiet positions.
    pub is_puzzle: bool,
}

impl Limits {
    /// For each of `count` searches that together keep to these limits.
    fn shared_by(&self, count: u32) -> Self {
        Self {
            time: self.time.map(|time| time / count),
            nodes: self.nodes.map(|nodes| (nodes / u64::from(count)).max(1)),
            shorten_until: self.shorten_until.map(|time| time / count),
            ..*self
        }
    }

    pub(crate) fn for_search<M>(&self) -> diarch_search::Limits<M> {
        let (exact_time, nodes, depth) = (self.time, self.nodes, self.depth);
        let purpose = if self.is_puzzle { Purpose::Tactics } else { Purpose::Play };
        diarch_search::Limits { purpose, exact_time, nodes, depth, ..diarch_search::Limits::default() }
    }
}

/// A position with the moves that led to it, which the draw rules need.
#[derive(Clone, Debug)]
pub struct Situation<G: Rules> {
    pub start: G,
    pub moves: Vec<G::Move>,
}

impl<G: Rules> Situation<G> {
    pub fn new(start: G) -> Self {
        Self { start, moves: Vec::new() }
    }

    pub fn game(&self) -> Playthrough<G> {
        let mut game = Playthrough::new(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    pub fn position(&self) -> G {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    pub fn after(&self, moves: &[G::Move]) -> Self {
        Self { start: self.start, moves: [&self.moves, moves].concat() }
    }

    /// How many moves the side to move makes in `line`, if the last of them wins the game.
    pub fn winning_length(&self, line: &[G::Move]) -> Option<u32> {
        let wins = line.len() % 2 == 1 && self.after(line).game().ending() == Some(Ending::Loss);
        wins.then_some(line.len().div_ceil(2) as u32)
    }
}

/// What an engine says of a position. All of it is for the side to move.
#[derive(Clone, Debug)]
pub struct Analysis<M> {
    /// The principal variation: the best move, and what is expected to follow.
    pub line: Vec<M>,
    pub score: Option<Score>,
    /// The result, if it is certain against every defence.
    pub proven: Option<Verdict>,
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    /// Each change of the best move, with the nodes searched by then.
    pub best_move_changes: Vec<(u64, M)>,
}

impl<M> Default for Analysis<M> {
    fn default() -> Self {
        Self {
            line: Vec::new(),
            score: None,
            proven: None,
            depth: 0,
            nodes: 0,
            elapsed: Duration::ZERO,
            best_move_changes: Vec::new(),
        }
    }
}

impl<M: Copy> Analysis<M> {
    /// What the rules say, if they end the game.
    pub fn of_finished<G: Rules<Move = M>>(game: &Playthrough<G>) -> Option<Self> {
        let (score, verdict) = match game.ending()? {
            Ending::Loss => (Score::Mate(0), Verdict::Loss),
            _ => (Score::Cp(0), Verdict::Draw),
        };
        Some(Self { score: Some(score), proven: Some(verdict), ..Self::default() })
    }

    pub fn best_move(&self) -> Option<M> {
        self.line.first().copied()
    }

    pub fn verdict(&self, scale: &Scale) -> Option<Verdict> {
        self.proven.or_else(|| scale.verdict(self.score?))
    }

    pub fn mate(&self) -> Option<i32> {
        self.score?.mate()
    }

    pub fn wins_within(&self, moves: u32) -> bool {
        self.score.and_then(Score::moves_to_win).is_some_and(|needed| needed <= moves)
    }
}
