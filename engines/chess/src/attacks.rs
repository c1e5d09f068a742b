//! Which squares a piece attacks, and which squares line up.
//!
//! Sliders use kindergarten bitboards, Gerd Isenberg's method. Its tables take 9 KB and stay in the nearest
//! cache, where the 800 KB of magic bitboards are pushed out by the network's weights. PEXT needs as large a
//! table, and is microcoded on Zen 1 and 2.

use diarch_search::Side;

use crate::bitboard::{Bitboard, Square, forward};
use crate::piece::Kind;

type Step = (i32, i32);

const KNIGHT_STEPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Step; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

/// The rising and the falling diagonal through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let (mut table, mut square) = ([[0; 2]; 64], 0);
    while square < 64 {
        table[square] = [slide(square, (1, 1), 0), slide(square, (1, -1), 0)];
        square += 1;
    }
    table
};
/// By the slider's file and the blockers on files b to g: the files that it reaches, each as a whole.
static FILES_REACHED: [[u64; 64]; 8] = {
    let (mut table, mut case) = ([[0; 64]; 8], 0);
    while case < 8 * 64 {
        table[case / 64][case % 64] = slide(case / 64, (1, 0), 2 * (case % 64) as u64) * Bitboard::FILE_A.0;
        case += 1;
    }
    table
};
/// By the rank of a slider on the a-file, and by [`file_index`]: the squares that it reaches there.
static ALONG_FILE_A: [[u64; 64]; 8] = {
    let (mut table, mut case) = ([[0; 64]; 8], 0);
    while case < 8 * 64 {
        // This spreads six bits out over ranks 2 to 7.
        let blockers = (((case % 64) as u64 * 0x0002_0408_1020_4081) & Bitboard::FILE_A.0) << 8;
        table[case / 64][file_index(blockers)] = slide(case / 64 * 8, (0, 1), blockers);
        case += 1;
    }
    table
};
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

/// The squares that a slider reaches by `step` and by its opposite.
const fn slide(square: usize, step: Step, blockers: u64) -> u64 {
    let (mut reached, mut way) = (0, -1);
    while way <= 1 {
        let mut distance = way;
        while walk(square, step, distance) & !blockers != 0 {
            reached |= walk(square, step, distance);
            distance += way;
        }
        reached |= walk(square, step, distance);
        way += 2;
    }
    reached
}

/// Gathers the blockers on a2 to a7 into six bits.
#[inline(always)]
const fn file_index(occupied: u64) -> usize {
    ((occupied & Bitboard::FILE_A.0).wrapping_mul(0x0080_4020_1008_0400) >> 58) as usize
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
    let reached = &FILES_REACHED[usize::from(square.file())];
    // The product gathers a diagonal's blockers on files b to g into its top six bits.
    let along = |line: u64| {
        line & reached[((occupied.0 & line).wrapping_mul(Bitboard::FILE_A.0 << 1) >> 58) as usize]
    };
    let [rising, falling] = DIAGONALS[square.index()];
    Bitboard(along(rising) | along(falling))
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.file(), square.rank());
    let along_rank =
        FILES_REACHED[usize::from(file)][(occupied.0 >> (8 * rank + 1)) as usize % 64] & 0xff << (8 * rank);
    Bitboard(along_rank | ALONG_FILE_A[usize::from(rank)][file_index(occupied.0 >> file)] << file)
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

#[cfg(test)]
mod tests {
    use cozy_chess::{BitBoard, get_bishop_moves, get_rook_moves};

    use super::*;

    #[test]
    fn sliders_attack_what_another_library_says() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..64 * 2000 {
            let occupied = (0..=random.u32(..3)).fold(u64::MAX, |occupied, _| occupied & random.u64(..));
            let (ours, theirs) = (Square::from_index(case % 64), cozy_chess::Square::index(case % 64));
            assert_eq!(bishop(ours, Bitboard(occupied)).0, get_bishop_moves(theirs, BitBoard(occupied)).0);
            assert_eq!(rook(ours, Bitboard(occupied)).0, get_rook_moves(theirs, BitBoard(occupied)).0);
        }
    }
}
