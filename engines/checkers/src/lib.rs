//! English checkers for diarch: rules, notation, endgame databases, the opening book and the shipped network.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod board;
pub mod book;
pub mod endgame;
mod fen;
mod game;
mod hints;
mod movegen;
mod moves;
mod notation;
mod piece;
mod position;
mod tuning;

pub use board::{BLACK, Square, Squares, WHITE, crowning_row};
pub use moves::Move;
pub use piece::Piece;
pub use position::{MAX_PIECES, Position, SetupError};
