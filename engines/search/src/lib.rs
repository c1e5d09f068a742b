//! The alpha-beta search of diarch, for any game.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod clock;
mod defence;
mod engine;
mod game;
mod history;
mod level;
mod limits;
mod move_picker;
mod notation;
mod perft;
pub mod platform;
mod playthrough;
mod problem;
mod prover;
mod report;
mod rules;
mod score;
mod signals;
mod solver;
mod tablebase;
mod tree;
mod tt;
mod tuning;

pub use engine::{Engine, EngineError, MAX_HASH_MB, MAX_THREADS, STACK_BYTES};
pub use game::{Evaluator, FROM_TO_KEYS, Game, MoveKeys, PIECE_TO_KEYS, VICTIM_KEYS, Verdict};
pub use level::Level;
pub use limits::{Clock, Limits, Purpose};
pub use notation::{MoveError, Notation, NotationError};
pub use perft::{MAX_PERFT_DEPTH, perft_by_move};
pub use playthrough::{Ending, Playthrough};
pub use problem::{
    Allowance, Genre, Goal, MOST_LISTED, MovesLeft, ProblemSolver, Solutions, Solvable, Stipulation,
    Unfinished,
};
pub use prover::{Claim, Proof, Prover};
pub use report::{Effort, Line, Observer, Outcome, Progress};
pub use rules::{MoveList, Rules, Side};
pub use score::{Bound, MAX_PLY, Score};
pub use signals::Signals;
pub use solver::MateGoal;
pub use tablebase::{TablebaseResult, Wdl, play_out, rank_moves, tablebase_verdict};
pub use tuning::{Tunable, Tuning};
