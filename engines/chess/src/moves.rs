//! A move in 16 bits.

use crate::bitboard::Square;
use crate::piece::Kind;

/// From, to and four flag bits. Castling is stored as the king taking its own rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(crate) u16);

pub mod flag {
    pub const QUIET: u16 = 0;
    pub const DOUBLE_STEP: u16 = 1;
    pub const CASTLE: u16 = 2;
    pub const CAPTURE: u16 = 4;
    pub const EN_PASSANT: u16 = CAPTURE | 1;
    /// Combines with `CAPTURE`. The two low bits count from knight to queen.
    pub const PROMOTION: u16 = 8;
    pub const QUEEN_PROMOTION: u16 = PROMOTION | 3;
}

impl Move {
    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, flags: u16) -> Self {
        Self(from.index() as u16 | (to.index() as u16) << 6 | flags << 12)
    }

    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    /// For castling, the rook's square.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    #[inline(always)]
    pub(crate) const fn flags(self) -> u16 {
        self.0 >> 12
    }

    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.flags() & flag::CAPTURE != 0
    }

    #[inline(always)]
    pub const fn is_castle(self) -> bool {
        self.flags() == flag::CASTLE
    }

    #[inline(always)]
    pub const fn promotion(self) -> Option<Kind> {
        if self.flags() & flag::PROMOTION == 0 {
            None
        } else {
            Some(Kind::ALL[1 + (self.flags() & 3) as usize])
        }
    }

    /// Where the captured piece stands.
    #[inline(always)]
    pub(crate) const fn victim_square(self) -> Square {
        if self.flags() == flag::EN_PASSANT { self.from().on_file(self.to().file()) } else { self.to() }
    }

    #[inline(always)]
    pub(crate) const fn castles_short(self) -> bool {
        self.to().file() > self.from().file()
    }

    /// Where the king and the rook of a castling move end.
    #[inline(always)]
    pub(crate) const fn castling_destinations(self) -> (Square, Square) {
        let (king_file, rook_file) = if self.castles_short() { (6, 5) } else { (2, 3) };
        (self.from().on_file(king_file), self.from().on_file(rook_file))
    }
}
