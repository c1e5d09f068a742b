//! A game in play: who has which seat, the clocks, taking moves back, and how it ends.

mod clock;
mod finish;
mod game;
mod opponent;

pub use clock::{Clock, TimeControl, parse_seconds};
pub use finish::Finish;
pub use game::{GameInPlay, Seat};
pub use opponent::Opponent;
