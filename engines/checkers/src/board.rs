//! The 32 dark squares and the diagonals between them.
//!
//! A set of squares is a `u32` in which bit `n - 1` is square `n`, so turning the board round is
//! `reverse_bits`. Black starts at the top and moves down.
//!
//! ```text
//!    1   2   3   4
//!  5   6   7   8
//!    9  10  11  12
//!        ...
//! 29  30  31  32
//! ```

use std::fmt;

use diarch_search::Side;

pub const BLACK: Side = Side::First;
pub const WHITE: Side = Side::Second;

/// The rows that start with a light square: 1-4, 9-12 and so on.
pub(crate) const INDENTED_ROWS: u32 = 0x0f0f_0f0f;
const FLUSH_ROWS: u32 = !INDENTED_ROWS;
const LEFT_EDGE: u32 = 0x1010_1010;
const RIGHT_EDGE: u32 = 0x0808_0808;

/// Where the men of `side` become kings.
#[inline(always)]
pub const fn crowning_row(side: Side) -> u32 {
    match side {
        BLACK => 0xf000_0000,
        WHITE => 0x0000_000f,
    }
}

/// A dark square. It is displayed as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square of the standard numbering, 1 to 32.
    pub fn from_number(number: u32) -> Option<Self> {
        (1..=32).contains(&number).then(|| Self::from_index(number - 1))
    }

    /// Only the low five bits of `index` count.
    #[inline(always)]
    pub const fn from_index(index: u32) -> Self {
        Self((index & 31) as u8)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first_of(set: u32) -> Self {
        Self::from_index(set.trailing_zeros())
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 31) as usize
    }

    pub const fn number(self) -> u32 {
        self.0 as u32 + 1
    }

    #[inline(always)]
    pub const fn bit(self) -> u32 {
        1 << self.index()
    }

    /// 0 to 7 from Black's side.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 4
    }

    /// 0 to 7 from the left of the diagram above.
    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 4 * 2 + (self.row() + 1) % 2
    }

    /// The square passed over on the way to `landing`, which is two steps off, and the direction.
    #[inline(always)]
    pub(crate) const fn leap_to(self, landing: Self) -> (Self, Direction) {
        let (from, to) = (self.index(), landing.index());
        let between = (from + to + (self.row() + 1) % 2) / 2;
        let (is_up, is_right) = (to < from, to % 4 > from % 4);
        (Self(between as u8), Direction::ALL[2 * is_up as usize + is_right as usize])
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(formatter)
    }
}

/// The members of a set of squares, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Squares(pub u32);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    DownLeft,
    DownRight,
    UpLeft,
    UpRight,
}

impl Direction {
    /// In the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::DownLeft, Self::DownRight, Self::UpLeft, Self::UpRight];

    #[inline(always)]
    pub const fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The side whose men move this way.
    #[inline(always)]
    pub const fn forward_for(self) -> Side {
        match self {
            Self::DownLeft | Self::DownRight => BLACK,
            Self::UpLeft | Self::UpRight => WHITE,
        }
    }

    /// Moves every square of `set` one step, dropping those that leave the board.
    #[inline(always)]
    pub const fn step(self, set: u32) -> u32 {
        let (indented, flush) = (set & INDENTED_ROWS, set & FLUSH_ROWS);
        match self {
            Self::DownLeft => indented << 4 | (flush & !LEFT_EDGE) << 3,
            Self::DownRight => (indented & !RIGHT_EDGE) << 5 | flush << 4,
            Self::UpLeft => indented >> 4 | (flush & !LEFT_EDGE) >> 5,
            Self::UpRight => (indented & !RIGHT_EDGE) >> 3 | flush >> 4,
        }
    }

    /// Two steps, which unlike one are the same shift from every row.
    #[inline(always)]
    pub const fn leap(self, set: u32) -> u32 {
        const FIRST_OF_ROW: u32 = 0x1111_1111;
        const LAST_OF_ROW: u32 = 0x8888_8888;
        match self {
            Self::DownLeft => (set & !FIRST_OF_ROW) << 7,
            Self::DownRight => (set & !LAST_OF_ROW) << 9,
            Self::UpLeft => (set & !FIRST_OF_ROW) >> 9,
            Self::UpRight => (set & !LAST_OF_ROW) >> 7,
        }
    }
}

/// The squares one step down from any square of `set`.
#[inline(always)]
pub(crate) const fn below(set: u32) -> u32 {
    Direction::DownLeft.step(set) | Direction::DownRight.step(set)
}

/// The squares one step up from any square of `set`.
#[inline(always)]
pub(crate) const fn above(set: u32) -> u32 {
    Direction::UpLeft.step(set) | Direction::UpRight.step(set)
}
