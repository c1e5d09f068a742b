//! The C interface of a CheckerBoard engine.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_int};
use std::path::Path;
use std::sync::atomic::AtomicI32;

/// The cells by column, then row.
pub type Board = [[c_int; 8]; 8];

/// The interface promises 1024 bytes. The rest is for engines that are careless with it.
const TEXT_BYTES: usize = 16 << 10;
/// The size of `CBmove`, which only other variants need read.
const MOVE_INTS: usize = 67;

type GetMove = unsafe extern "system" fn(
    *mut Board,
    c_int,
    f64,
    *mut c_char,
    *mut c_int,
    c_int,
    c_int,
    *mut c_int,
) -> c_int;
type EngineCommand = unsafe extern "system" fn(*mut c_char, *mut c_char) -> c_int;

/// The arguments of `getmove` that say what to search and for how long.
#[derive(Debug, PartialEq)]
pub struct Request {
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
        let handled =
            unsafe { (self.engine_command)(command.as_mut_ptr().cast(), reply.as_mut_ptr().cast()) };
        (handled != 0, text_of(&reply))
    }

    /// Lets the engine move on `board`. Returns its claim about the result, and its status line.
    pub fn get_move(
        &mut self,
        board: &mut Board,
        request: &Request,
        play_now: &AtomicI32,
    ) -> (c_int, String) {
        let Request { colour, seconds, info, more_info } = *request;
        let (mut status, mut mv) = (vec![0_u8; TEXT_BYTES], [0; MOVE_INTS]);
        let text = status.as_mut_ptr().cast();
        // SAFETY: each pointer is to memory of at least the size that the interface gives it, which
        // outlives the call. Only `play_now` is shared, and our side of it is atomic.
        let claim = unsafe {
            (self.get_move)(board, colour, seconds, text, play_now.as_ptr(), info, more_info, mv.as_mut_ptr())
        };
        (claim, text_of(&status))
    }
}

/// The text up to the NUL, on one line.
fn text_of(buffer: &[u8]) -> String {
    let text = buffer.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
