//! The crate's tests, as one program to keep linking short.

mod notation;
mod oracle;
mod rules;

use diarch_checkers::{BLACK, Position, WHITE};
use diarch_search::Notation;

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

/// A random set-up with this many black and white pieces, about half of them kings.
fn random_position(random: &mut fastrand::Rng, black: usize, white: usize) -> Position {
    let mut squares: Vec<u32> = (0..32).map(|index| 1 << index).collect();
    random.shuffle(&mut squares);
    let (black, white): (u32, u32) = (squares[..black].iter().sum(), squares[black..][..white].iter().sum());
    let side = if random.bool() { BLACK } else { WHITE };
    Position::crowning(black, white, random.u32(..) & (black | white), side).unwrap()
}
