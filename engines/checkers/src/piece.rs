//! The pieces.

use diarch_search::Side;

use crate::board::{BLACK, Square};
use crate::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    pub is_king: bool,
}

impl Piece {
    /// `b` or `w`, in upper case for a king.
    pub fn letter(self) -> char {
        let man = if self.side == BLACK { 'b' } else { 'w' };
        if self.is_king { man.to_ascii_uppercase() } else { man }
    }
}

impl Position {
    pub fn piece(&self, square: Square) -> Option<Piece> {
        let side = Side::BOTH.into_iter().find(|&side| self.pieces(side) & square.bit() != 0)?;
        Some(Piece { side, is_king: self.kings() & square.bit() != 0 })
    }
}
