//! One labelled position, as it is stored.

use bytemuck::{Pod, Zeroable};
use diarch_nnue::{Inputs, SCORE_PER_LOGIT, squares};

/// The result of a position that belongs to no finished game.
const NO_RESULT: i8 = i8::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    occupied: [u8; 8],
    /// Four bits for each occupied square, the lowest first.
    pieces: [u8; 16],
    /// For the side to move, in the network's units.
    score: [u8; 2],
    /// 1, 0 or -1 for the side to move.
    result: i8,
    mover: u8,
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Sample {
    #[inline(always)]
    pub fn new<P: Inputs>(position: &P, score: i32) -> Self {
        let mut pieces = 0_u128;
        for (place, square) in squares(position.occupied()).enumerate() {
            pieces |= u128::from(position.piece_on(square)) << (4 * place);
        }
        Self {
            occupied: position.occupied().to_le_bytes(),
            pieces: pieces.to_le_bytes(),
            score: (score.clamp(-20_000, 20_000) as i16).to_le_bytes(),
            result: NO_RESULT,
            mover: position.mover() as u8,
        }
    }

    /// Records who won the game, if anyone did.
    pub fn set_result(&mut self, winner: Option<usize>) {
        self.result = winner.map_or(0, |winner| if winner == self.mover() { 1 } else { -1 });
    }

    pub fn score(&self) -> i16 {
        i16::from_le_bytes(self.score)
    }

    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    #[inline(always)]
    pub fn piece_count(&self) -> usize {
        u64::from_le_bytes(self.occupied).count_ones() as usize
    }

    /// Each piece's number and square.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (u8, u8)> {
        let numbers = self.pieces.into_iter().flat_map(|pair| [pair & 15, pair >> 4]);
        numbers.zip(squares(u64::from_le_bytes(self.occupied)))
    }

    /// The square of the first piece with this number, or anything if there is none.
    #[inline(always)]
    pub fn square_of(&self, piece: u8) -> u8 {
        // The lowest nibble that the XOR makes zero is the lowest to borrow.
        const ONES: u128 = u128::MAX / 15;
        let differences = u128::from_le_bytes(self.pieces) ^ (ONES * u128::from(piece));
        let place = (differences.wrapping_sub(ONES) & !differences & ONES << 3).trailing_zeros() / 4;
        squares(u64::from_le_bytes(self.occupied)).nth(place as usize).unwrap_or(0)
    }

    /// The side's [`diarch_nnue::BucketRule::BackRow`], on a board that `turn` turns round.
    #[inline(always)]
    pub fn back_row(&self, side: u8, turn: u8) -> u8 {
        const LATER_KINDS: u128 = u128::MAX / 15 * 14;
        let (pieces, occupied) = (u128::from_le_bytes(self.pieces), u64::from_le_bytes(self.occupied));
        let mut row = u8::from(pieces & LATER_KINDS != 0) << 4;
        for seen in 0..4 {
            let bit = 1_u64 << (seen ^ (turn * side));
            let piece = pieces.wrapping_shr(4 * (occupied & (bit - 1)).count_ones()) as u8;
            row |= u8::from((occupied & bit != 0) & (piece & 1 == side)) << seen;
        }
        row
    }

    /// The expected result that a network should learn, from 0 to 1.
    pub fn target(&self, result_weight: f32) -> f32 {
        let by_score = sigmoid(f32::from(self.score()) / SCORE_PER_LOGIT);
        match self.result {
            NO_RESULT => by_score,
            result => by_score + result_weight * ((f32::from(result) + 1.0) / 2.0 - by_score),
        }
    }
}
