//! CheckerBoard's board and move record.

use std::ffi::c_int;

use diarch_checkers::{BLACK, Move, Position, Square, Squares, WHITE};
use diarch_search::{Rules, Side};

/// Cells by column and then row, both counted from the corner by square 4.
pub type Board = [[c_int; 8]; 8];

const WHITE_BIT: c_int = 1;
const BLACK_BIT: c_int = 2;
const MAN_BIT: c_int = 4;
const KING_BIT: c_int = 8;

/// CheckerBoard's `coor`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Coordinate {
    pub x: c_int,
    pub y: c_int,
}

impl From<Square> for Coordinate {
    fn from(square: Square) -> Self {
        let (x, y) = place(square);
        Self { x: x as c_int, y: y as c_int }
    }
}

/// CheckerBoard's `CBmove`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct MoveRecord {
    pub jumps: c_int,
    pub new_piece: c_int,
    pub old_piece: c_int,
    pub from: Coordinate,
    pub to: Coordinate,
    /// The origin, then each square landed on.
    pub path: [Coordinate; 12],
    pub captured: [Coordinate; 12],
    pub captured_pieces: [c_int; 12],
}

const _: () = assert!(size_of::<MoveRecord>() == 268);

impl MoveRecord {
    pub fn new(position: &Position, mv: Move) -> Self {
        let mut record = Self {
            jumps: mv.captured().count_ones() as c_int,
            new_piece: cell(&position.after(mv), mv.to()),
            old_piece: cell(position, mv.from()),
            from: mv.from().into(),
            to: mv.to().into(),
            ..Self::default()
        };
        for (entry, square) in record.path.iter_mut().zip(mv.squares()) {
            *entry = square.into();
        }
        for (leap, (victim, _)) in mv.leaps().enumerate() {
            record.captured[leap] = victim.into();
            record.captured_pieces[leap] = cell(position, victim);
        }
        record
    }
}

fn place(square: Square) -> (usize, usize) {
    (7 - square.column(), square.row())
}

pub fn colour(side: Side) -> c_int {
    if side == BLACK { BLACK_BIT } else { WHITE_BIT }
}

fn cell(position: &Position, square: Square) -> c_int {
    position
        .piece(square)
        .map_or(0, |piece| colour(piece.side) | if piece.is_king { KING_BIT } else { MAN_BIT })
}

pub fn write(position: &Position) -> Board {
    let mut board = Board::default();
    write_squares(&mut board, position, position.occupied());
    board
}

fn write_squares(board: &mut Board, position: &Position, squares: u32) {
    for square in Squares(squares) {
        let (x, y) = place(square);
        board[x][y] = cell(position, square);
    }
}

pub fn read(board: &Board, colour: c_int) -> Result<Position, String> {
    let side_to_move = match colour {
        BLACK_BIT => BLACK,
        WHITE_BIT => WHITE,
        _ => return Err(format!("the colour to move must be 1 or 2, not {colour}")),
    };
    let (mut black, mut white, mut kings) = (0, 0, 0);
    for square in Squares(!0) {
        let (x, y) = place(square);
        let cell = board[x][y];
        if !matches!(cell, 0 | 5 | 6 | 9 | 10) {
            return Err(format!("square {square} holds {cell}, which is no piece"));
        }
        for (set, bit) in [(&mut black, BLACK_BIT), (&mut white, WHITE_BIT), (&mut kings, KING_BIT)] {
            *set |= if cell & bit != 0 { square.bit() } else { 0 };
        }
    }
    Position::crowning(black, white, kings, side_to_move).map_err(|error| error.to_string())
}

/// Changes only the cells that the move touches, since the host finds the move by comparing boards.
pub fn play(board: &mut Board, position: &Position, mv: Move) {
    write_squares(board, &position.after(mv), mv.from().bit() | mv.to().bit() | mv.captured());
}

#[cfg(test)]
mod tests {
    use diarch_search::Notation;

    use super::*;

    #[test]
    fn the_board_is_column_first() {
        let (start, flat) = (Position::start(), |position| write(&position).concat());
        let after = flat(start.after(start.parse_move("11-15").unwrap()));
        assert_eq!((flat(start)[18], after[18], after[27], after[63]), (6, 0, 6, 5));
        assert_eq!(flat(Position::from_fen("W:WK29:BK4").unwrap()).iter().sum::<i32>(), 19);
    }
}
