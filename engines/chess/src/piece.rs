//! The pieces.

use diarch_search::Side;

pub const WHITE: Side = Side::First;
pub const BLACK: Side = Side::Second;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Kind {
    /// From the cheapest to the dearest.
    pub const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    pub fn letter(self) -> char {
        char::from(b"PNBRQK"[self.index()])
    }

    /// The solid symbol, which a board colours for either side.
    pub fn figurine(self) -> char {
        ['♟', '♞', '♝', '♜', '♛', '♚'][self.index()]
    }

    /// Reads a letter of either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())
    }
}

/// An enum rather than a pair, so that `Option<Piece>` is one byte and indexing needs no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Piece {
    WhitePawn, BlackPawn, WhiteKnight, BlackKnight, WhiteBishop, BlackBishop,
    WhiteRook, BlackRook, WhiteQueen, BlackQueen, WhiteKing, BlackKing,
}

impl Piece {
    #[inline(always)]
    #[rustfmt::skip]
    pub const fn new(side: Side, kind: Kind) -> Self {
        use Piece::*;
        match 2 * kind.index() + side.index() {
            0 => WhitePawn, 1 => BlackPawn, 2 => WhiteKnight, 3 => BlackKnight,
            4 => WhiteBishop, 5 => BlackBishop, 6 => WhiteRook, 7 => BlackRook,
            8 => WhiteQueen, 9 => BlackQueen, 10 => WhiteKing, _ => BlackKing,
        }
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub const fn side(self) -> Side {
        if self.index() & 1 == 0 { WHITE } else { BLACK }
    }

    #[inline(always)]
    pub const fn kind(self) -> Kind {
        match self.index() / 2 {
            0 => Kind::Pawn,
            1 => Kind::Knight,
            2 => Kind::Bishop,
            3 => Kind::Rook,
            4 => Kind::Queen,
            _ => Kind::King,
        }
    }

    pub fn letter(self) -> char {
        in_case_of(self.side(), self.kind().letter())
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Some(Self::new(side_by_case(letter), Kind::from_letter(letter)?))
    }
}

/// FEN writes White's letters in upper case and Black's in lower.
pub fn in_case_of(side: Side, letter: char) -> char {
    if side == WHITE { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}

pub fn side_by_case(letter: char) -> Side {
    if letter.is_ascii_uppercase() { WHITE } else { BLACK }
}
