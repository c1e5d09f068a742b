//! One lenient reader and one strict writer for PGN, PDN and EPD.
//!
//! Reading has three layers: [`Lines`] numbers the lines, [`Reader`] cuts the text into games without
//! knowing any rules, and [`RawGame::replay`] turns one into a [`Record`] of legal moves.

mod board;
mod conventions;
mod draft;
mod epd;
mod game;
mod lexer;
mod lines;
mod reader;
mod replay;
mod source;
mod tag_pair;
#[cfg(test)]
mod tests;
mod words;
mod writer;

pub use board::{Board, Piece};
pub use conventions::{Checkers, Chess, GameKind, Recordable};
pub use epd::{Epd, UnknownOpcodes, is_title};
pub use game::{Line, Outcome, Ply, Record, Tags};
pub use lines::Lines;
pub use reader::Reader;
pub use replay::RawGame;
pub use source::{ParseError, Source};
pub use tag_pair::normalise_name;
pub use words::looks_like_move;
pub use writer::Spelling;
