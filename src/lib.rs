//! The diarch program. This library serves its binary and its fuzzer, and offers no stable API.

// These macros panic when a pipe is closed or a disk is full.
#![deny(clippy::print_stderr, clippy::print_stdout)]
// The fuzzer needs the parsers alone, and builds much sooner without the rest.
#![cfg_attr(fuzzing, allow(unused))]

mod arena;
mod batch;
mod board;
mod book;
mod cli;
mod client;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game_files;
mod genfens;
mod page;
mod stdio;
mod stdout;
mod tablebases;
mod terminal;
mod train;

use diarch_core::record;

#[doc(hidden)]
pub fn run() -> std::process::ExitCode {
    if cfg!(fuzzing) { std::process::ExitCode::FAILURE } else { cli::run() }
}
