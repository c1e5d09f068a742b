//! Which squares a piece attacks, and which squares line up.

use diarch_search::Side;

use crate::bitboard::{Bitboard, Square, forward};
use crate::piece::Kind;

/// Magics rather than PEXT, which is microcoded on Zen 1 and 2.
struct Magic {
    mask: u64,
    multiplier: u64,
    shift: u32,
    offset: u32,
}

include!(concat!(env!("OUT_DIR"), "/magics.rs"));

impl Magic {
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let slot = (occupied.0 & self.mask).wrapping_mul(self.multiplier) >> self.shift;
        Bitboard(SLIDING_ATTACKS[self.offset as usize + slot as usize])
    }
}

type Step = (i32, i32);

const KNIGHT_STEPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Step; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

static KNIGHT: [u64; 64] = leaps(KNIGHT_STEPS);
static KING: [u64; 64] = leaps(KING_STEPS);
static BETWEEN: [[u64; 64]; 64] = alignments(false);
static RAY_THROUGH: [[u64; 64]; 64] = alignments(true);

/// The square `distance` steps away as a set, which is empty beyond the edge.
const fn walk(square: usize, (file_step, rank_step): Step, distance: i32) -> u64 {
    let file = square as i32 % 8 + distance * file_step;
    let rank = square as i32 / 8 + distance * rank_step;
    if file >= 0 && file < 8 && rank >= 0 && rank < 8 { 1 << (8 * rank + file) } else { 0 }
}

const fn leaps(steps: [Step; 8]) -> [u64; 64] {
    let mut table = [0; 64];
    let mut case = 0;
    while case < 64 * 8 {
        table[case / 8] |= walk(case / 8, steps[case % 8], 1);
        case += 1;
    }
    table
}

/// For aligned squares, the ray from the first up to the second, or on to the edge.
const fn alignments(to_edge: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut case = 0;
    while case < 64 * 8 {
        let (from, step) = (case / 8, KING_STEPS[case % 8]);
        let mut distance = 1;
        while walk(from, step, distance) != 0 {
            let to = walk(from, step, distance).trailing_zeros() as usize;
            let mut passed = if to_edge { 7 } else { distance - 1 };
            while passed > 0 {
                table[from][to] |= walk(from, step, passed);
                passed -= 1;
            }
            distance += 1;
        }
        case += 1;
    }
    table
}

/// The squares attacked by all of `pawns`, none of which is on a back rank.
#[inline(always)]
pub fn pawns(side: Side, pawns: Bitboard) -> Bitboard {
    (pawns & !Bitboard::FILE_A).shifted(forward(side) - 1)
        | (pawns & !Bitboard::FILE_H).shifted(forward(side) + 1)
}

/// The squares that a pawn would attack from `square`, which may be on a back rank.
#[inline(always)]
pub fn pawn(side: Side, square: Square) -> Bitboard {
    pawns(side, square.bit() & !Bitboard::rank_from(side, 7))
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOP_MAGICS[square.index()].attacks(occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    ROOK_MAGICS[square.index()].attacks(occupied)
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

#[inline(always)]
pub fn of(side: Side, kind: Kind, square: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        Kind::Pawn => pawn(side, square),
        Kind::Knight => knight(square),
        Kind::Bishop => bishop(square, occupied),
        Kind::Rook => rook(square, occupied),
        Kind::Queen => bishop(square, occupied) | rook(square, occupied),
        Kind::King => king(square),
    }
}

/// The squares strictly between two aligned squares; otherwise empty.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// The squares from `from` (excluded) through `through` to the edge; empty if they are not aligned.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> Bitboard {
    Bitboard(RAY_THROUGH[from.index()][through.index()])
}
