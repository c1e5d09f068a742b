//! Squares and sets of squares.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use diarch_search::Side;

/// A square, from a1 = 0 to h8 = 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        Self(8 * rank + file)
    }

    pub fn parse(text: &[u8]) -> Option<Self> {
        match *text {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// The mask lets the compiler drop bounds checks on tables of 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize & 63
    }

    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }

    #[inline(always)]
    pub const fn on_file(self, file: u8) -> Self {
        Self::new(file, self.rank())
    }

    #[inline(always)]
    pub const fn offset(self, step: i8) -> Self {
        Self(self.0.wrapping_add_signed(step))
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    pub fn file_letter(self) -> char {
        char::from(b'a' + self.file())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

/// The step from a square to the one in front of it, as `side` sees the board.
#[inline(always)]
pub const fn forward(side: Side) -> i8 {
    8 - 16 * side.index() as i8
}

/// A set of squares, which iterates from a1 to h8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(!0);
    pub const FILE_A: Self = Self(0x0101_0101_0101_0101);
    pub const FILE_H: Self = Self(Self::FILE_A.0 << 7);
    pub const BACK_RANKS: Self = Self(0xFF00_0000_0000_00FF);
    pub const LIGHT: Self = Self(0x55AA_55AA_55AA_55AA);

    /// A rank counted from `side`'s own edge, starting at 0.
    #[inline(always)]
    pub const fn rank_from(side: Side, rank: usize) -> Self {
        Self(0xFF << (8 * (rank ^ (7 * side.index()))))
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    /// Moves every square by `step`. The caller keeps squares from crossing an edge.
    #[inline(always)]
    pub const fn shifted(self, step: i8) -> Self {
        Self(self.0.rotate_left(step as u32 & 63))
    }
}

impl Iterator for Bitboard {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let square = self.first();
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assignment:ident, $assign:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assignment for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);
