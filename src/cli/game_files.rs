//! The exit status of a command that has read games or puzzles.

use std::process::ExitCode;

use super::BAD_INPUT;
pub use crate::game_files::{Skipped, games_in};

impl Skipped {
    /// Sums up on standard error, and turns `status` into a failure if anything was broken.
    pub(super) fn conclude(&self, status: ExitCode) -> ExitCode {
        if self.sum_up() { status } else { ExitCode::from(BAD_INPUT) }
    }
}
