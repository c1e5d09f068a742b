//! Chess for diarch: rules, notation and the shipped network.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod attacks;
mod bitboard;
mod chess960;
mod exchange;
mod fen;
mod game;
mod movegen;
mod moves;
mod notation;
mod piece;
mod position;
mod zobrist;

pub use moves::Move;
pub use position::Position;
