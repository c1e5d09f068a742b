//! A game as CheckerBoard and the text protocol tell it: a position, and the moves from there.

use std::fmt;

use diarch_checkers::{Move, Position};
use diarch_search::{MoveError, Notation, Playthrough, Rules};

#[derive(Clone, Debug)]
pub struct History {
    start: Position,
    moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply}: {}", error.for_player())]
pub struct BadMove {
    ply: usize,
    error: MoveError,
}

impl History {
    pub fn new(start: Position) -> Self {
        Self { start, moves: Vec::new() }
    }

    /// `moves` may have move numbers and commas between them.
    pub fn parse(start: Position, moves: &str) -> Result<Self, BadMove> {
        let moves = moves.replace(" - ", "-").replace(" x ", "x").replace(',', " ");
        let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let unnumbered = moves.split_whitespace().map(|word| match word.rsplit_once('.') {
            Some((number, mv)) if is_number(number) => mv,
            _ => word,
        });
        let read = (1..).zip(start.read_line(unnumbered.filter(|text| !text.is_empty())));
        let moves =
            read.map(|(ply, mv)| mv.map_err(|error| BadMove { ply, error })).collect::<Result<_, _>>()?;
        Ok(Self { start, moves })
    }

    pub fn playthrough(&self) -> Playthrough<Position> {
        let mut game = Playthrough::new(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    /// The same game from `plies` before its end, or from its start if it is shorter.
    pub fn last(&self, plies: usize) -> Self {
        let (dropped, kept) = self.moves.split_at(self.moves.len().saturating_sub(plies));
        Self {
            start: dropped.iter().fold(self.start, |position, &mv| position.after(mv)),
            moves: kept.to_vec(),
        }
    }
}

/// As `set gamehist` takes it.
impl fmt::Display for History {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.start.fen())?;
        self.moves.iter().try_for_each(|mv| write!(formatter, " {mv}"))
    }
}
