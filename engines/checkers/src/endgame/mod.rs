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
mod offsets;
mod packed;
mod part;
mod part_file;
mod plan;
mod retrograde;
mod runs;
mod slice;
mod subsets;
mod value;

pub use build::{BuildError, Progress, build};
pub use databases::{Databases, default_folder};
pub use file::Skipped;
pub use part::Part;
pub use plan::{Estimate, MAX_BUILD_PIECES, MAX_SPLIT_SIDE, MAX_WHOLE_PIECES, parts_up_to};
pub use slice::Slice;
pub use value::Solution;
