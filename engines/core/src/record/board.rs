//! Either game's position as an 8 by 8 grid, for whatever draws a board.

use diarch_checkers::Squares;
use diarch_search::Rules;

use super::{Checkers, Chess};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Chess(diarch_chess::Piece),
    Checkers(diarch_checkers::Piece),
}

impl Piece {
    pub fn is_white(self) -> bool {
        match self {
            Self::Chess(piece) => piece.side() == diarch_chess::WHITE,
            Self::Checkers(piece) => piece.side == diarch_checkers::WHITE,
        }
    }

    /// As the game's own diagrams have it.
    pub fn letter(self) -> char {
        match self {
            Self::Chess(piece) => piece.letter(),
            Self::Checkers(piece) => piece.letter(),
        }
    }
}

/// Cells are counted as White sees the board: row by row, from 0 at the top left.
pub trait Board: Rules {
    fn cells(&self) -> [Option<Piece>; 64];

    /// The cell that the moving piece starts from, then each that it lands on.
    fn path(&self, mv: Self::Move) -> Vec<usize>;

    /// The cell of a king that is in check.
    fn checked_cell(&self) -> Option<usize> {
        None
    }

    /// The cell of the rook, if the move castles.
    fn castling_rook(_mv: Self::Move) -> Option<usize> {
        None
    }
}

fn chess_cell(square: diarch_chess::Square) -> usize {
    usize::from(8 * (7 - square.rank()) + square.file())
}

fn checkers_cell(square: diarch_checkers::Square) -> usize {
    8 * square.row() + square.column()
}

impl Board for Chess {
    fn cells(&self) -> [Option<Piece>; 64] {
        let mut cells = [None; 64];
        for square in (0..64).map(diarch_chess::Square::from_index) {
            cells[chess_cell(square)] = self.piece(square).map(Piece::Chess);
        }
        cells
    }

    fn path(&self, mv: Self::Move) -> Vec<usize> {
        [mv.from(), self.written_target(mv)].map(chess_cell).into()
    }

    fn checked_cell(&self) -> Option<usize> {
        let king = diarch_chess::Piece::new(self.side_to_move(), diarch_chess::Kind::King);
        self.in_check().then(|| self.cells().iter().position(|&cell| cell == Some(Piece::Chess(king))))?
    }

    fn castling_rook(mv: Self::Move) -> Option<usize> {
        mv.is_castle().then(|| chess_cell(mv.to()))
    }
}

impl Board for Checkers {
    fn cells(&self) -> [Option<Piece>; 64] {
        let mut cells = [None; 64];
        for square in Squares(self.occupied()) {
            cells[checkers_cell(square)] = self.piece(square).map(Piece::Checkers);
        }
        cells
    }

    fn path(&self, mv: Self::Move) -> Vec<usize> {
        mv.squares().into_iter().map(checkers_cell).collect()
    }
}
