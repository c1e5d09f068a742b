//! Calls into a CheckerBoard engine's library.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::path::Path;
use std::sync::atomic::AtomicI32;

use diarch_core::checkerboard::{self, Board, EngineCommand, GetMove, MoveRecord};

/// More than the interface promises, for engines that are careless with it.
const TEXT_BYTES: usize = 16 * checkerboard::TEXT_BYTES;

/// The arguments of `getmove` that say what to search and for how long.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub colour: c_int,
    pub seconds: f64,
    pub info: c_int,
    pub more_info: c_int,
}

pub struct Library {
    get_move: GetMove,
    engine_command: EngineCommand,
    /// Keeps the two functions loaded.
    _library: libloading::Library,
}

impl Library {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let path = std::path::absolute(path)?;
        // SAFETY: the user names this file as a CheckerBoard engine, and these are that interface's
        // signatures. If it is something else, it can harm only this process, which exists to hold it.
        unsafe {
            let library = libloading::Library::new(path)?;
            let (get_move, engine_command) = (*library.get(b"getmove")?, *library.get(b"enginecommand")?);
            Ok(Self { get_move, engine_command, _library: library })
        }
    }

    /// Whether the engine handled the command, and its reply.
    pub fn command(&mut self, command: &str) -> (bool, String) {
        let mut command = command.as_bytes().to_vec();
        command.resize(command.len() + TEXT_BYTES, 0);
        let mut reply = vec![0_u8; TEXT_BYTES];
        // SAFETY: both buffers end in NUL, are larger than the interface requires and outlive the call.
        let handled = unsafe {
            (self.engine_command)(command.as_mut_ptr().cast_const().cast(), reply.as_mut_ptr().cast())
        };
        (handled != 0, text_of(&reply))
    }

    /// Lets the engine move on `board`. Returns its claim about the result, and its status line.
    pub fn get_move(&mut self, board: &mut Board, call: &Call, play_now: &AtomicI32) -> (c_int, String) {
        let Call { colour, seconds, info, more_info } = *call;
        let (mut status, mut mv) = (vec![0_u8; TEXT_BYTES], MoveRecord::default());
        let text = status.as_mut_ptr().cast();
        // SAFETY: each pointer is to memory of at least the size that the interface gives it, which
        // outlives the call. Only `play_now` is shared, and our side of it is atomic.
        let claim = unsafe {
            (self.get_move)(board, colour, seconds, text, play_now.as_ptr(), info, more_info, &mut mv)
        };
        (claim, text_of(&status))
    }
}

/// The text up to the NUL, on one line.
fn text_of(buffer: &[u8]) -> String {
    let text = buffer.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
