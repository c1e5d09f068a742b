//! The random numbers that position keys are made of.

use crate::bitboard::{Bitboard, Square};
use crate::piece::Piece;

const CASTLING_ROW: usize = 12;
const EN_PASSANT_ROW: usize = 13;

static KEYS: [[u64; 64]; 14] = {
    let mut keys = [[0; 64]; 14];
    let mut case = 0;
    while case < 14 * 64 {
        keys[case / 64][case % 64] = split_mix(case as u64 + 1);
        case += 1;
    }
    keys
};

pub const SIDE: u64 = split_mix(14 * 64 + 1);

/// The `n`th output of the SplitMix64 generator.
const fn split_mix(n: u64) -> u64 {
    let mut bits = n.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece.index()][square.index()]
}

#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks.fold(0, |key, rook| key ^ KEYS[CASTLING_ROW][rook.index()])
}

#[inline(always)]
pub fn en_passant(square: Square) -> u64 {
    KEYS[EN_PASSANT_ROW][square.index()]
}

/// Four 16-bit keys share a word: pawns, minor pieces with kings, and each side's other pieces.
/// This gives the ones that `piece` counts towards.
#[inline(always)]
pub fn structure_lanes(piece: Piece) -> u64 {
    const PAWN: u64 = 0xFFFF;
    const MINOR: u64 = PAWN << 16;
    const WHITE: u64 = PAWN << 32;
    const BLACK: u64 = PAWN << 48;
    #[rustfmt::skip]
    const LANES: [u64; 12] = [
        PAWN, PAWN, MINOR | WHITE, MINOR | BLACK, MINOR | WHITE, MINOR | BLACK,
        WHITE, BLACK, WHITE, BLACK, MINOR | WHITE, MINOR | BLACK,
    ];
    LANES[piece.index()]
}
