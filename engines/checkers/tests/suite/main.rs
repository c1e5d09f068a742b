//! The crate's tests, as one program to keep linking short.

mod endgame;
mod endgame_files;
mod notation;
mod oracle;
mod rules;

use diarch_checkers::{BLACK, Position, WHITE};
use diarch_search::{Notation, Playthrough};

/// The textbook ending, which White wins.
const FIRST_POSITION: &str = "W:WK23,K27:B12,K28";

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn game(fen: &str, moves: &str) -> Playthrough<Position> {
    let mut game = Playthrough::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).unwrap());
    }
    game
}

/// A random set-up with this many black and white pieces, about half of them kings.
fn random_position(random: &mut fastrand::Rng, black: usize, white: usize) -> Position {
    let mut squares: Vec<u32> = (0..32).map(|index| 1 << index).collect();
    random.shuffle(&mut squares);
    let (black, white): (u32, u32) = (squares[..black].iter().sum(), squares[black..][..white].iter().sum());
    let side = if random.bool() { BLACK } else { WHITE };
    Position::crowning(black, white, random.u32(..) & (black | white), side).unwrap()
}
