//! Teachers: the networks of Stockfish 15.1, 18 (the larger) and 19, all CC0. They label training data
//! and let the search be measured alone, and are never shipped.
//!
//! A teacher's feature transformer runs on our accumulator. Its piece-square (PSQT) terms, which are too
//! large for a column of that, ride along as digits in one more tile.

mod file;
mod layers;

use diarch_nnue::TILE;

pub use self::file::{is_teacher, read};

const WIDTH: usize = 1024;
const TILES: usize = WIDTH / TILE;
const STACKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Release {
    Fifteen,
    Eighteen,
    Nineteen,
}

/// Digits from -64 to 63 fit a threat's bytes, and the sum of a board's fits 16 bits.
const DIGIT_BITS: usize = 7;
const DIGITS: usize = 5;

fn psqt_digits(terms: [i32; STACKS]) -> [i8; TILE] {
    let mut tile = [0; TILE];
    for (digits, term) in tile.chunks_mut(DIGITS).zip(terms) {
        let mut rest = i64::from(term);
        for digit in digits {
            *digit = ((rest + 64).rem_euclid(1 << DIGIT_BITS) - 64) as i8;
            rest = (rest - i64::from(*digit)) >> DIGIT_BITS;
        }
    }
    tile
}

#[inline(always)]
fn psqt_sum(tile: &[i16], stack: usize) -> i64 {
    tile[DIGITS * stack..][..DIGITS]
        .iter()
        .rev()
        .fold(0, |sum, &digit| (sum << DIGIT_BITS) + i64::from(digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_digits_give_sums_of_terms() {
        let (first, second) =
            ([0, 63, 64, -65, 40_000, -7, i32::MAX, i32::MIN], [5, 1, 64, -64, -9, 7, 9, -9]);
        let (left, right) = (psqt_digits(first), psqt_digits(second));
        let sums: Vec<_> = left.into_iter().zip(right).map(|(a, b)| i16::from(a) + i16::from(b)).collect();
        for stack in 0..STACKS {
            assert_eq!(psqt_sum(&sums, stack), i64::from(first[stack]) + i64::from(second[stack]));
        }
    }
}
