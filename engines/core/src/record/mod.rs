//! One lenient reader and one strict writer for PGN, PDN and EPD.
//!
//! Reading has three layers: [`Lines`] numbers the lines, [`Reader`] cuts the text into games without
//! knowing any rules, and [`RawGame::replay`] turns one into a [`Record`] of legal moves.

mod board;
mod conventions;
mod epd;
mod game;
mod lexer;
mod lines;
mod reader;
mod replay;
#[cfg(test)]
mod tests;
mod writer;

pub use board::{Board, Piece};
pub use conventions::{Checkers, Chess, Kind, Recordable};
pub use epd::Epd;
pub use game::{Line, Outcome, Ply, Record, Tags};
pub use lines::Lines;
pub use reader::{RawGame, Reader};
pub use writer::Spelling;

/// What is wrong in a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct ParseError {
    pub file: String,
    pub line: usize,
    pub cause: String,
}
