//! A part: as much of a slice as is solved and stored together.
//!
//! A small slice is one part. A large one is split by the ranks of the two sides' leading men. Men never
//! retreat, so a part depends only on those whose men lead further.

use std::fmt;
use std::ops::Range;

use super::slice::Slice;
use super::subsets::count;
use crate::board::BLACK;
use crate::position::Position;

/// A man stands on one of this many ranks, short of its crowning row.
pub(super) const MAN_RANKS: u32 = 7;
const RANK_SQUARES: u32 = 4;

/// It is displayed as its files are named: `2131` if it is whole, and otherwise as in `2131-57`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub slice: Slice,
    /// Of Black's leading man and of White's, each counted from 1 at its own back row. It is 0 with no men.
    pub(super) ranks: Option<[u32; 2]>,
}

/// The rank of the leading one of some black men.
#[inline(always)]
pub(super) fn leading_rank(men: u32) -> u32 {
    (u32::BITS - men.leading_zeros()).div_ceil(RANK_SQUARES)
}

impl Part {
    #[inline(always)]
    pub(super) fn whole(slice: Slice) -> Self {
        Self { slice, ranks: None }
    }

    /// Each part comes after those that its men's moves lead to, and after their mirrors.
    pub(super) fn split(slice: Slice) -> Vec<Self> {
        let ranks = |men| if men == 0 { 0..=0 } else { 1..=MAN_RANKS };
        let mut pairs: Vec<_> = ranks(slice.black_men)
            .flat_map(|black| ranks(slice.white_men).map(move |white| [black, white]))
            .collect();
        pairs.sort_by_key(|[black, white]| std::cmp::Reverse(black + white));
        pairs.into_iter().map(|ranks| Self { slice, ranks: Some(ranks) }).collect()
    }

    /// The leading men's ranks in `position`, turned round if White is to move.
    #[inline(always)]
    pub(super) fn ranks_of(position: &Position) -> [u32; 2] {
        let Position { ours, theirs, kings, .. } =
            if position.side == BLACK { *position } else { position.rotated() };
        [leading_rank(ours & !kings), leading_rank((theirs & !kings).reverse_bits())]
    }

    /// The part of a split slice that is displayed as `name`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let [a, b, c, d, b'-', black, white] = *name.as_bytes() else { return None };
        let digit = |byte: u8| byte.wrapping_sub(b'0');
        let slice = Slice::from_counts([a, b, c, d].map(digit))?;
        let ranks = Some([black, white].map(|byte| digit(byte).into()));
        Self::split(slice).into_iter().find(|part| part.ranks == ranks)
    }

    /// The part with the same pieces and the other side to move.
    #[inline(always)]
    pub(super) fn mirror(self) -> Self {
        Self { slice: self.slice.mirror(), ranks: self.ranks.map(|[black, white]| [white, black]) }
    }

    /// The part and its mirror, unless they are the same. A king's step leads from each to the other.
    pub(super) fn pair(self) -> impl Iterator<Item = Self> {
        [self, self.mirror()].into_iter().take(if self == self.mirror() { 1 } else { 2 })
    }

    /// Which of all the placements of Black's men are in the part, by their numbers in the index.
    #[inline(always)]
    pub(super) fn black_placements(self) -> Range<u64> {
        let within = |ranks| count(RANK_SQUARES * ranks, self.slice.black_men);
        match self.ranks {
            None | Some([0, _]) => 0..within(MAN_RANKS),
            Some([rank, _]) => within(rank - 1)..within(rank),
        }
    }

    /// How many positions the part has. Its index is somewhat longer.
    pub fn position_count(self) -> u64 {
        let within = |black: Option<u32>, white: Option<u32>| {
            black.zip(white).map_or(0, |ranks| men_placements_within(self.slice, ranks.into()))
        };
        let placements = match self.ranks {
            None => within(Some(MAN_RANKS), Some(MAN_RANKS)),
            Some([black, white]) => {
                let with = |black| within(black, Some(white)) - within(black, white.checked_sub(1));
                with(Some(black)) - with(black.checked_sub(1))
            }
        };
        placements * self.slice.king_placements()
    }
}

/// In how many ways both sides' men can stand, each within so many ranks.
fn men_placements_within(slice: Slice, ranks: [u32; 2]) -> u64 {
    let [black_room, white_room] = ranks.map(|ranks| RANK_SQUARES * ranks);
    let shared = (black_room + white_room).saturating_sub(32);
    let with_men_on_shared_squares = |men| {
        count(shared, men)
            * count(black_room - shared, slice.black_men - men)
            * count(white_room - men, slice.white_men)
    };
    (0..=slice.black_men.min(shared)).map(with_men_on_shared_squares).sum()
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.ranks {
            None => self.slice.fmt(formatter),
            Some([black, white]) => write!(formatter, "{}-{black}{white}", self.slice),
        }
    }
}
