//! CheckerBoard's engine API, version 2, for both of its sides: diarch as a plug-in, and diarch as the
//! host of another engine's library.

pub mod board;
pub mod book;
pub mod clock;
pub mod player;

use std::ffi::{c_char, c_int};

use diarch_search::Verdict;

pub use self::board::{Board, MoveRecord};

/// The export `getmove`, which returns a [`claim`].
pub type GetMove = unsafe extern "system" fn(
    board: *mut Board,
    colour: c_int,
    max_time: f64,
    status: *mut c_char,
    play_now: *mut c_int,
    info: c_int,
    more_info: c_int,
    record: *mut MoveRecord,
) -> c_int;

/// The export `islegal`.
pub type IsLegal = unsafe extern "system" fn(
    board: *const Board,
    colour: c_int,
    from: c_int,
    to: c_int,
    record: *mut MoveRecord,
) -> c_int;

/// The export `enginecommand`.
pub type EngineCommand = unsafe extern "system" fn(command: *const c_char, reply: *mut c_char) -> c_int;

/// What the API promises for a status line and for a reply.
pub const TEXT_BYTES: usize = 1024;

/// What `getmove` returns for a result of the mover's, or for an unknown one.
pub fn claim(verdict: Option<Verdict>) -> c_int {
    match verdict {
        Some(Verdict::Draw) => 0,
        Some(Verdict::Win) => 1,
        Some(Verdict::Loss) => 2,
        None => 3,
    }
}

pub fn claimed_verdict(returned: c_int) -> Option<Verdict> {
    [Verdict::Draw, Verdict::Win, Verdict::Loss].into_iter().find(|&verdict| claim(Some(verdict)) == returned)
}

/// Names the file in which the plug-in keeps its settings. If it is empty, none are read or kept.
pub const SETTINGS_VARIABLE: &str = "DIARCH_SETTINGS";
