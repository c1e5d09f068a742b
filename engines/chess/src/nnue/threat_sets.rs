//! Which threats are inputs, and the row of each. Networks' files depend on these numbers, so they
//! never change.

use diarch_nnue::{ThreatIndex, ThreatSet};
use diarch_search::Side;

use super::threats::{PAIRED_PAWN, pairing_files};
use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::piece::Kind::{self, Bishop, King, Knight, Pawn, Queen, Rook};

/// For each kind of attacker, from pawn to king, the kinds of victim that count.
type Victims = [&'static [Kind]; 6];

const UP_TO_ROOK: &[Kind] = &[Pawn, Knight, Bishop, Rook];
const UP_TO_QUEEN: &[Kind] = &[Pawn, Knight, Bishop, Rook, Queen];
/// Stockfish 19's choice. Most that it leaves out follow from a threat in the other direction.
const VICTIMS: Victims = [&[Knight, Rook], UP_TO_QUEEN, UP_TO_ROOK, UP_TO_ROOK, UP_TO_QUEEN, &[]];

/// Four pairs of sides, on each two squares that pawns can pair on.
const PAIR_ROWS: usize = 4 * (8 * 15 + 7 * 36);
pub const FULL_THREAT_ROWS: usize = 59_808;

/// A row for each attacker, victim and victim's square, wherever the attacker stands.
pub const COMPACT: ThreatSet = ThreatSet {
    name: "compact",
    id: 1,
    rows: 80 * 64 + PAIR_ROWS,
    has_kings: false,
    index: || with_pawn_pairs(numbered(VICTIMS, Squares::VictimOnly)),
};

/// A row for each attacker, victim and both their squares, in the order of Stockfish 19's file.
pub const FULL: ThreatSet = ThreatSet {
    name: "full",
    id: 2,
    rows: FULL_THREAT_ROWS + PAIR_ROWS,
    has_kings: false,
    index: || with_pawn_pairs(numbered(VICTIMS, Squares::Both)),
};

/// Only that teacher has it.
pub const STOCKFISH_18: ThreatSet = ThreatSet {
    name: "Stockfish 18",
    id: u32::MAX,
    rows: 79_856,
    has_kings: true,
    index: || {
        let (all, no_queen) = (&Kind::ALL, &[Pawn, Knight, Bishop, Rook, King]);
        numbered([&[Pawn, Knight, Rook], all, no_queen, no_queen, all, UP_TO_ROOK], Squares::Both)
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Squares {
    VictimOnly,
    Both,
}

/// Rows go by the attacker's side and kind, then by the victim's, and then by the squares.
fn numbered(victims: Victims, squares: Squares) -> Box<ThreatIndex> {
    let mut index = ThreatIndex::empty();
    for (side, kind) in Side::BOTH.into_iter().flat_map(|side| Kind::ALL.map(|kind| (side, kind))) {
        let (attacker, mut attacks) = (2 * kind.index() + side.index(), 0);
        for from in if kind == Pawn { !Bitboard::BACK_RANKS } else { Bitboard::ALL } {
            for to in attacks::of(side, kind, from, Bitboard::EMPTY) {
                let offset = if squares == Squares::Both { attacks } else { to.index() as u16 };
                index.offsets[attacker][from.index()][to.index()] = offset;
                attacks += 1;
            }
        }
        for victim_side in Side::BOTH {
            for &victim_kind in victims[kind.index()] {
                // Two pieces that attack each other alike count once, from the higher square.
                let is_mutual = kind == victim_kind && (kind != Pawn || side != victim_side);
                let bases = &mut index.bases[attacker][2 * victim_kind.index() + victim_side.index()];
                bases[..if is_mutual { 1 } else { 2 }].fill(index.rows);
                index.rows += if squares == Squares::Both { attacks.into() } else { 64 };
            }
        }
    }
    index
}

/// A pair has the same row from either end: by the lower pawn's side, the higher one's, and the squares.
fn with_pawn_pairs(mut index: Box<ThreatIndex>) -> Box<ThreatIndex> {
    let (paired, mut pairs) = (usize::from(PAIRED_PAWN), 0);
    let mut squares = !Bitboard::BACK_RANKS;
    while let Some(low) = squares.next() {
        for high in (squares & pairing_files(low)).map(Square::index) {
            for offsets in &mut index.offsets[paired..paired + 2] {
                (offsets[low.index()][high], offsets[high][low.index()]) = (pairs, pairs);
            }
            pairs += 1;
        }
    }
    for (low_side, high_side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        index.bases[paired + low_side][high_side][1] = index.rows;
        index.bases[paired + high_side][low_side][0] = index.rows;
        index.rows += u32::from(pairs);
    }
    index
}

#[cfg(test)]
mod tests {
    use diarch_nnue::Threat;

    use super::*;

    #[test]
    fn the_sets_have_the_rows_that_they_declare() {
        for set in [COMPACT, FULL, STOCKFISH_18] {
            assert_eq!((set.index)().rows as usize, set.rows, "{set:?}");
        }
    }

    #[test]
    fn in_the_full_set_only_the_two_ends_of_a_pair_share_a_row() {
        let mut uses = vec![0; FULL.rows];
        (FULL.index)().threats().for_each(|(_, row)| uses[row] += 1);
        assert!(uses[..FULL_THREAT_ROWS].iter().all(|&count| count <= 1));
        assert!(uses[FULL_THREAT_ROWS..].iter().all(|&count| count == 2));
    }

    #[test]
    fn the_rows_are_those_that_networks_were_trained_with() {
        let index = (COMPACT.index)();
        let row = |attacker, from, victim, to| index.row(Threat { attacker, from, victim, to });
        // White's pawn has 4 victims, and its knight 5 of its own side before Black's rook, here on f3.
        assert_eq!(row(2, 6, 7, 21), Some((4 + 5 + 3) * 64 + 21));
        // A white pawn on a2 and a black one on a3 are the second pair of squares, after a2 and b2.
        assert_eq!(row(PAIRED_PAWN, 8, 1, 16), Some(80 * 64 + 372 + 1));
        assert_eq!(row(PAIRED_PAWN + 1, 16, 0, 8), row(PAIRED_PAWN, 8, 1, 16));
        assert_eq!(row(0, 8, 4, 17), None);
    }
}
