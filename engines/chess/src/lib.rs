//! Chess for diarch: rules, notation, tablebases, books and the shipped network.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod attacks;
mod bitboard;
mod chess960;
mod exchange;
mod fen;
mod foreign;
mod game;
mod king_hunt;
mod mop_up;
mod movegen;
mod moves;
mod nnue;
mod notation;
mod piece;
mod polyglot;
mod position;
mod priors;
mod problem;
mod syzygy;
mod wdl_model;
mod zobrist;

pub use bitboard::Square;
pub use moves::Move;
pub use piece::{BLACK, Kind, Piece, WHITE};
pub use polyglot::PolyglotBook;
pub use position::Position;
pub use syzygy::Tablebases;
pub use wdl_model::wdl_chances;
