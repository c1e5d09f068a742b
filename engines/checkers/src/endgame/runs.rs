//! The blocks of a win/loss/draw file: run lengths, which a probe scans in place. The scheme is Cake's.
//!
//! A byte below 81 is four values as base-3 digits, lowest first. Any other is 81 + 3 * r + v: a run of the
//! value v, whose length is number r in the table below. A block may describe more positions than it has.

use std::ops::Range;

use diarch_search::Verdict;

use super::packed::{Packed, Word};
use super::value::from_digit;

/// Short enough to scan quickly, and long enough that the offsets take little room.
pub const POSITIONS_PER_BLOCK: usize = 1024;

const LITERAL_CODES: usize = 81;
const LITERAL_LENGTH: usize = 4;
const DIGIT_WEIGHTS: [u8; LITERAL_LENGTH] = [1, 3, 9, 27];

const RUN_LENGTHS: [u16; 58] = [
    5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    32, 36, 40, 44, 48, 52, 56, 60, 64, 72, 80, 88, 96, 104, 112, 128, 144, 160, 192, 224, 256, 288, 320,
    384, 448, 512, 576, 640, 768, 896, 1024,
];

/// How many positions each byte stands for. The last byte is unused.
static SPANS: [u16; 256] = {
    let mut spans = [LITERAL_LENGTH as u16; 256];
    let mut code = LITERAL_CODES;
    while code < LITERAL_CODES + 3 * RUN_LENGTHS.len() {
        spans[code] = RUN_LENGTHS[(code - LITERAL_CODES) / 3];
        code += 1;
    }
    spans
};

/// The first four values that each byte stands for. The last of them goes on for the rest of a run.
static PATTERNS: [Word; 256] = {
    let mut patterns = [Word::of(Some(Verdict::Loss)); 256];
    let mut code = 0;
    while code < patterns.len() {
        let mut place = 0;
        while place < LITERAL_LENGTH {
            let (word, onwards) = (Word::of(Some(value_in(code as u8, place))), u64::MAX << place);
            patterns[code].wins = patterns[code].wins & !onwards | word.wins & onwards;
            patterns[code].holds = patterns[code].holds & !onwards | word.holds & onwards;
            place += 1;
        }
        code += 1;
    }
    patterns
};

#[inline(always)]
const fn value_in(code: u8, place: usize) -> Verdict {
    let digits = if (code as usize) < LITERAL_CODES { code / DIGIT_WEIGHTS[place] } else { code };
    from_digit(digits % 3)
}

/// Appends the block for some of `values`. One that is not stored prolongs any run.
pub fn encode(values: &Packed, Range { mut start, end }: Range<usize>, block: &mut Vec<u8>) {
    while start < end {
        let value = values.find(start..end, Word::stored).and_then(|place| values.get(place));
        let value = value.unwrap_or(Verdict::Draw);
        let other = values.find(start..end, |word| word.other_than(value));
        let run = other.map_or(POSITIONS_PER_BLOCK, |place| place - start);
        let code = if run <= LITERAL_LENGTH {
            let digit = |(place, weight): (usize, u8)| values.get(place).unwrap_or(value) as u8 * weight;
            (start..end).zip(DIGIT_WEIGHTS).map(digit).sum()
        } else {
            let fitting = RUN_LENGTHS.partition_point(|&length| usize::from(length) <= run);
            (LITERAL_CODES + 3 * (fitting - 1)) as u8 + value as u8
        };
        block.push(code);
        start += usize::from(SPANS[usize::from(code)]);
    }
}

/// Fills `words` with the values of a block. Those past its end mean nothing.
pub fn decode_all(block: &[u8], words: &mut [Word]) {
    let mut place = 0;
    for &code in block {
        let (number, pattern) = (place / Word::LENGTH, PATTERNS[usize::from(code)]);
        let Some([word, later @ ..]) = words.get_mut(number..) else { return };
        let (offset, span) = (place % Word::LENGTH, usize::from(SPANS[usize::from(code)]));
        *word = word.lowest(offset) | pattern << offset;
        for (word, skipped) in later.iter_mut().zip((Word::LENGTH - offset..span).step_by(Word::LENGTH)) {
            *word = pattern.map(|bits| (bits.cast_signed() >> skipped.min(LITERAL_LENGTH)).cast_unsigned());
        }
        place += span;
    }
}

/// The value at place `place` of a block.
#[inline(always)]
pub fn decode(block: &[u8], mut place: usize) -> Option<Verdict> {
    for &code in block {
        let span = SPANS[usize::from(code)].into();
        if place < span {
            return Some(value_in(code, place));
        }
        place -= span;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block_of(values: &[Option<Verdict>]) -> Vec<u8> {
        let (mut packed, mut block) = (Packed::default(), Vec::new());
        values.iter().for_each(|&value| packed.push(Word::of(value), 1));
        encode(&packed, 0..values.len(), &mut block);
        block
    }

    #[test]
    fn every_value_that_matters_comes_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let (length, longest_run) = (random.usize(1..=POSITIONS_PER_BLOCK), 1 << random.u32(0..11));
            let mut values = Vec::new();
            while values.len() < length {
                let value = Some(random.u8(0..4)).filter(|&digit| digit < 3).map(from_digit);
                values.resize(length.min(values.len() + random.usize(1..=longest_run)), value);
            }
            let (block, mut all) = (block_of(&values), Packed::losses(length));
            decode_all(&block, all.words_mut());
            for (place, &value) in values.iter().enumerate().filter(|(_, value)| value.is_some()) {
                assert_eq!([decode(&block, place), all.get(place)], [value; 2]);
            }
        }
    }

    #[test]
    fn one_value_with_gaps_takes_one_byte() {
        assert_eq!(block_of(&[None, Some(Verdict::Win)].repeat(POSITIONS_PER_BLOCK / 2)).len(), 1);
    }
}
