//! Endgame databases: building, storing and probing them.
//!
//! Every table has Black to move; a position with White to move is turned round first. A *conversion* is a
//! capture or a man's move, which restarts the 40-move counter.

mod build;
#[cfg(test)]
mod census;
mod databases;
mod distances;
mod file;
mod index;
mod retrograde;
mod runs;
mod slice;
mod subgame;
mod subsets;
mod value;

pub use build::{BuildError, MAX_BUILD_PIECES, Progress, build};
pub use databases::{Databases, Skipped, default_folder};
pub use slice::Slice;
pub use value::Solution;
