//! What every front end of diarch shares. It takes text and returns values, and knows no process or
//! terminal. This crate is an internal of diarch, and offers no stable API.

#![deny(clippy::exit, clippy::print_stderr, clippy::print_stdout)]

pub mod analysis;
pub mod ballots;
pub mod bench;
pub mod board;
pub mod checkerboard;
pub mod decoding;
pub mod openings;
pub mod play;
pub mod protocol;
pub mod puzzle;
pub mod record;
pub mod review;
