//! Many positions side by side, a bit for each, so that one SIMD instruction makes a move in all of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use bytemuck::{Pod, Zeroable};
use diarch_nnue::squares;

use crate::endgame::packed::Word;

pub const WORDS: usize = 4;
pub const LANES: usize = WORDS * Word::LENGTH;

/// A set of the lanes of one *block*, which is as many as are handled at once.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Mask(pub [u64; WORDS]);

impl Mask {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// The lanes below `end`, which may lie beyond the last.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        Self(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(end.min(LANES).saturating_sub(word * Word::LENGTH) as u32)
        }))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    #[inline(always)]
    pub fn toggle(&mut self, lane: usize) {
        self.0[lane / Word::LENGTH] ^= 1 << (lane % Word::LENGTH);
    }

    #[inline(always)]
    pub fn each_lane(self, mut visit: impl FnMut(usize)) {
        let mut filled = (0..WORDS).fold(0_u64, |filled, word| filled | u64::from(self.0[word] != 0) << word);
        while filled != 0 {
            let word = filled.trailing_zeros() as usize;
            for bit in squares(self.0[word % WORDS]).map(usize::from) {
                visit(word * Word::LENGTH + bit);
            }
            filled &= filled - 1;
        }
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a & e, b & f, c & g, d & h])
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a | e, b | f, c | g, d | h])
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([!a, !b, !c, !d])
    }
}

/// A value in each lane, with the bits of a [`Word`]. So `|` takes the better of two, and a lane that has no
/// position counts as a loss, which no move is worse than.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Values {
    pub wins: Mask,
    pub holds: Mask,
}

impl Values {
    #[inline(always)]
    pub fn draws(positions: Mask) -> Self {
        Self { wins: Mask::NONE, holds: positions }
    }

    /// The same values for the other side.
    #[inline(always)]
    pub fn negated(self, positions: Mask) -> Self {
        Self { wins: !self.holds, holds: !self.wins } & positions
    }

    #[inline(always)]
    pub fn unstored(self) -> Mask {
        self.wins & !self.holds
    }

    #[inline(always)]
    pub fn leave_unstored(&mut self, lanes: Mask) {
        *self = Self { wins: self.wins | lanes, holds: self.holds & !lanes };
    }
}

impl BitAnd<Mask> for Values {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, mask: Mask) -> Self {
        Self { wins: self.wins & mask, holds: self.holds & mask }
    }
}

impl BitOrAssign for Values {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = Self { wins: self.wins | other.wins, holds: self.holds | other.holds };
    }
}

#[inline(always)]
pub fn word_of(row: &[Values], number: usize) -> Word {
    let Values { wins, holds } = &row[number / WORDS];
    Word { wins: wins.0[number % WORDS], holds: holds.0[number % WORDS] }
}

/// Takes the better value in each lane.
#[inline(always)]
pub fn improve_row(row: &mut [Values], other: &[Values]) {
    for (best, &values) in row.iter_mut().zip(other) {
        *best |= values;
    }
}

/// The same for one word of a row.
#[inline(always)]
pub fn improve_word(row: &mut [Values], number: usize, word: Word) {
    let Values { wins, holds } = &mut row[number / WORDS];
    wins.0[number % WORDS] |= word.wins;
    holds.0[number % WORDS] |= word.holds;
}

/// Turns one block of columns of `source` into the [`LANES`] rows of `target`.
#[inline(always)]
pub fn transpose(source: &[Values], block: usize, target: &mut [Values]) {
    let target_width = target.len() / LANES;
    let source_width = source.len() / target.len();
    let mut squares = [[0; 2 * WORDS]; Word::LENGTH];
    for (number, rows) in source.chunks_exact(Word::LENGTH * source_width).enumerate() {
        for (place, words) in squares.iter_mut().enumerate() {
            *words = bytemuck::must_cast(rows[place * source_width + block]);
        }
        transpose_squares(&mut squares);
        for (lane, row) in target.chunks_exact_mut(target_width).enumerate() {
            let (words, Values { wins, holds }) = (&squares[lane % Word::LENGTH], &mut row[number / WORDS]);
            wins.0[number % WORDS] = words[lane / Word::LENGTH % WORDS];
            holds.0[number % WORDS] = words[WORDS + lane / Word::LENGTH % WORDS];
        }
    }
}

/// Transposes several squares of 64 by 64 bits at once, by swapping ever smaller corners.
#[inline(always)]
fn transpose_squares(rows: &mut [[u64; 2 * WORDS]; Word::LENGTH]) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << size) + 1);
        for rows in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = rows.split_at_mut(size);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
                let difference = (*upper >> size ^ *lower) & low_halves;
                (*upper, *lower) = (*upper ^ difference << size, *lower ^ difference);
            }
        }
    }
}
