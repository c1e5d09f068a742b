//! Where a position stands in its slice.
//!
//! From the slowest digit to the fastest: Black's men, White's men, Black's kings among the squares left,
//! and White's kings among the rest. The two sides' men are ranked apart, each from its own back row, so
//! the indices at which they would overlap go unused.

use super::slice::{MAN_SQUARES, Slice};
use super::subsets::{count, rank};
use crate::board::BLACK;
use crate::position::Position;

impl Slice {
    /// One more than the highest index.
    pub(super) fn index_length(self) -> u64 {
        count(MAN_SQUARES, self.black_men) * count(MAN_SQUARES, self.white_men) * self.king_placements()
    }

    /// How many positions share one placement of the men. Their indices are consecutive.
    #[inline(always)]
    pub(super) fn king_placements(self) -> u64 {
        let room = 32 - self.men();
        count(room, self.black_kings) * count(room - self.black_kings, self.white_kings)
    }

    /// The first index with the men on these squares.
    #[inline(always)]
    pub(super) fn men_index(self, black: u32, white: u32) -> u64 {
        let placement = rank(black, !0) * count(MAN_SQUARES, self.white_men) + rank(white.reverse_bits(), !0);
        placement * self.king_placements()
    }

    /// What the kings add to [`Self::men_index`]. `room` is the set of squares without a man.
    #[inline(always)]
    pub(super) fn kings_index(self, black: u32, white: u32, room: u32) -> u64 {
        let white_placements = count(32 - self.men() - self.black_kings, self.white_kings);
        rank(black, room) * white_placements + rank(white, room ^ black)
    }

    /// The index of a position of this slice, with either side to move.
    #[inline(always)]
    pub(super) fn index(self, position: &Position) -> u64 {
        let Position { ours, theirs, kings, .. } =
            if position.side == BLACK { *position } else { position.rotated() };
        self.men_index(ours & !kings, theirs & !kings)
            + self.kings_index(ours & kings, theirs & kings, !(ours | theirs) | kings)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use diarch_search::Notation;

    use super::*;

    #[test]
    fn each_position_has_an_index_of_its_own() {
        for slice in Slice::up_to(3).into_iter().chain(Slice::from_counts([1, 1, 1, 1])) {
            let indices: HashSet<_> = slice.positions().map(|position| slice.index(&position)).collect();
            assert_eq!(indices.len() as u64, slice.position_count(), "{slice}");
            assert!(indices.iter().all(|&index| index < slice.index_length()), "{slice}");
        }
    }

    #[test]
    fn the_counts_are_chinooks_less_the_boards_with_one_colour() {
        let slices = Slice::up_to(8);
        let total = |pieces| -> u64 {
            slices.iter().filter(|slice| slice.pieces() == pieces).map(|slice| slice.position_count()).sum()
        };
        let expected =
            [3_488, 196_032, 6_209_316, 139_450_808, 2_426_085_676, 34_243_113_624, 403_190_250_561];
        assert_eq!([2, 3, 4, 5, 6, 7, 8].map(total), expected);
    }

    #[test]
    fn the_last_position_of_eight_pieces_has_the_last_index() {
        let last = Position::from_fen("B:W5,6,K29,K30:B27,28,K31,K32").unwrap();
        let slice = Slice::of(&last);
        assert_eq!(slice.index_length(), 378 * 378 * 378 * 325);
        assert_eq!(slice.index(&last), slice.index_length() - 1);
    }
}
