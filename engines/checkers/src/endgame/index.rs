//! Where a position stands in its part.
//!
//! From the slowest digit to the fastest: Black's men, White's men, Black's kings among the squares left,
//! and White's kings among the rest. The two sides' men are ranked apart, each from its own back row, so
//! the indices at which they would overlap go unused.

use super::part::Part;
use super::slice::Slice;
use super::subsets::{count, rank};
use crate::board::BLACK;
use crate::position::Position;

impl Part {
    /// One more than the highest index.
    pub(super) fn index_length(self) -> u64 {
        let (black, white) = (self.black_placements(), self.mirror().black_placements());
        (black.end - black.start) * (white.end - white.start) * self.slice.king_placements()
    }

    /// The first index with the men on these squares.
    #[inline(always)]
    pub(super) fn men_index(self, black_men: u32, white_men: u32) -> u64 {
        let (black, white) = (self.black_placements(), self.mirror().black_placements());
        let row = rank(black_men, !0) - black.start;
        let column = rank(white_men.reverse_bits(), !0) - white.start;
        (row * (white.end - white.start) + column) * self.slice.king_placements()
    }

    /// The index of a position of this part, with either side to move.
    #[inline(always)]
    pub(super) fn index(self, position: &Position) -> u64 {
        let Position { ours, theirs, kings, .. } =
            if position.side == BLACK { *position } else { position.rotated() };
        self.men_index(ours & !kings, theirs & !kings)
            + self.slice.kings_index(ours & kings, theirs & kings, !(ours | theirs) | kings)
    }
}

/// The number of the stretch of `length` indices that holds `index`, and the place in it.
#[inline(always)]
pub(super) fn locate(index: u64, length: usize) -> (usize, usize) {
    ((index / length as u64) as usize, (index % length as u64) as usize)
}

impl Slice {
    /// How many positions share one placement of the men. Their indices are consecutive.
    #[inline(always)]
    pub(super) fn king_placements(self) -> u64 {
        let room = 32 - self.men();
        count(room, self.black_kings) * count(room - self.black_kings, self.white_kings)
    }

    /// What the kings add to [`Part::men_index`]. `room` is the set of squares without a man.
    #[inline(always)]
    pub(super) fn kings_index(self, black: u32, white: u32, room: u32) -> u64 {
        let white_placements = count(32 - self.men() - self.black_kings, self.white_kings);
        rank(black, room) * white_placements + rank(white, room ^ black)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use diarch_search::Notation;

    use super::*;

    #[test]
    fn each_position_has_an_index_of_its_own() {
        for slice in Slice::up_to(3).into_iter().chain(Slice::from_counts([2, 0, 2, 0])) {
            for part in Part::split(slice).into_iter().chain([Part::whole(slice)]) {
                let is_in_part = |it: &Position| part.ranks.is_none_or(|ranks| ranks == Part::ranks_of(it));
                let indices: HashSet<_> =
                    slice.positions().filter(is_in_part).map(|it| part.index(&it)).collect();
                assert_eq!(indices.len() as u64, part.position_count(), "{part}");
                assert!(indices.iter().all(|&index| index < part.index_length()), "{part}");
            }
        }
    }

    #[test]
    fn the_counts_are_chinooks_less_the_boards_with_one_colour() {
        let slices = Slice::up_to(8);
        let total = |pieces| -> u64 {
            slices
                .iter()
                .filter(|slice| slice.pieces() == pieces)
                .map(|&it| Part::whole(it).position_count())
                .sum()
        };
        let expected =
            [3_488, 196_032, 6_209_316, 139_450_808, 2_426_085_676, 34_243_113_624, 403_190_250_561];
        assert_eq!([2, 3, 4, 5, 6, 7, 8].map(total), expected);
    }

    #[test]
    fn the_last_position_of_eight_pieces_has_the_last_index() {
        let last = Position::from_fen("B:W5,6,K29,K30:B27,28,K31,K32").unwrap();
        let whole = Part::whole(Slice::of(&last));
        assert_eq!(whole.index_length(), 378 * 378 * 378 * 325);
        for part in [whole, Part::from_name("2222-77").unwrap()] {
            assert_eq!(part.index(&last), part.index_length() - 1);
        }
    }
}
