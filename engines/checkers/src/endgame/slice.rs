//! A slice: all positions with given numbers of men and kings, and Black to move.

use std::fmt;

use super::subsets::Subsets;
use crate::board::{BLACK, WHITE, crowning_row};
use crate::position::Position;

/// The most pieces that the index has room for.
pub(super) const MAX_INDEXED_PIECES: u32 = 8;

/// It is displayed as its four counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice {
    pub black_men: u32,
    pub black_kings: u32,
    pub white_men: u32,
    pub white_kings: u32,
}

impl Slice {
    /// How many values [`Self::id`] can take.
    pub(super) const IDS: usize = 1 << 12;

    /// The slices of 2 to `pieces` pieces. Each comes after all that its captures and crownings lead to.
    pub fn up_to(pieces: u32) -> Vec<Self> {
        let counts = |id: usize| [9, 6, 3, 0].map(|shift| (id >> shift & 7) as u8);
        let all = (0..Self::IDS).filter_map(|id| Self::from_counts(counts(id)));
        let mut slices: Vec<_> = all.filter(|slice| slice.pieces() <= pieces).collect();
        slices.sort_by_key(|slice| (slice.pieces(), slice.imbalance(), slice.men()));
        slices
    }

    /// `None` unless both sides have pieces and the index has room for them.
    pub(super) fn from_counts(counts: [u8; 4]) -> Option<Self> {
        let [black_men, black_kings, white_men, white_kings] = counts.map(u32::from);
        let slice = Self { black_men, black_kings, white_men, white_kings };
        (slice.imbalance() < slice.pieces() && slice.pieces() <= MAX_INDEXED_PIECES).then_some(slice)
    }

    pub(super) fn counts(self) -> [u8; 4] {
        [self.black_men, self.black_kings, self.white_men, self.white_kings].map(|count| count as u8)
    }

    /// The slice that holds `position`, turned round if White is to move.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let Position { ours, theirs, kings, .. } = *position;
        Self {
            black_men: (ours & !kings).count_ones(),
            black_kings: (ours & kings).count_ones(),
            white_men: (theirs & !kings).count_ones(),
            white_kings: (theirs & kings).count_ones(),
        }
    }

    /// A place for the slice in a flat table.
    #[inline(always)]
    pub(super) fn id(self) -> usize {
        (self.black_men << 9 | self.black_kings << 6 | self.white_men << 3 | self.white_kings) as usize
            % Self::IDS
    }

    /// The slice with the same material and the other side to move.
    #[inline(always)]
    pub fn mirror(self) -> Self {
        Self {
            black_men: self.white_men,
            black_kings: self.white_kings,
            white_men: self.black_men,
            white_kings: self.black_kings,
        }
    }

    #[inline(always)]
    pub(super) fn men(self) -> u32 {
        self.black_men + self.white_men
    }

    pub fn pieces(self) -> u32 {
        self.men() + self.black_kings + self.white_kings
    }

    /// How many more pieces one side has than the other.
    pub(super) fn imbalance(self) -> u32 {
        (self.black_men + self.black_kings).abs_diff(self.white_men + self.white_kings)
    }

    /// The pieces of the side that has more.
    pub(super) fn larger_side(self) -> u32 {
        (self.pieces() + self.imbalance()) / 2
    }

    /// Every position of the slice.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        let white_men = move |black: u32| Subsets::new(!crowning_row(WHITE) & !black, self.white_men);
        Subsets::new(!crowning_row(BLACK), self.black_men)
            .flat_map(move |black| white_men(black).map(move |white| (black, white)))
            .flat_map(move |(black, white)| {
                Subsets::new(!(black | white), self.black_kings)
                    .map(move |kings| (black | kings, white, kings))
            })
            .flat_map(move |(black, white, kings)| {
                let place = move |more| Position::unchecked(black, white | more, kings | more, BLACK);
                Subsets::new(!(black | white), self.white_kings).map(place)
            })
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}{}{}", self.black_men, self.black_kings, self.white_men, self.white_kings)
    }
}
