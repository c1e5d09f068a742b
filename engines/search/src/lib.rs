//! The alpha-beta search of diarch, for any game.
//!
//! This crate is an internal part of diarch and offers no stable API.

mod playthrough;
mod rules;

pub use playthrough::{Ending, Playthrough};
pub use rules::{MoveList, Notation, NotationError, Rules, Side};
