//! The blocks of a win/loss/draw file: run lengths, which a probe scans in place. The scheme is Cake's.
//!
//! A byte below 81 is four values as base-3 digits, lowest first. Any other is 81 + 3 * r + v: a run of the
//! value v, whose length is number r in the table below. A block may describe more positions than it has.

use diarch_search::Verdict;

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

/// `None` stands for a position that nobody asks for, which prolongs any run.
pub fn encode(mut values: &[Option<Verdict>]) -> Vec<u8> {
    let mut block = Vec::new();
    while !values.is_empty() {
        let value = values.iter().find_map(|&value| value).unwrap_or(Verdict::Draw);
        let differs = |other: &Option<Verdict>| other.is_some_and(|other| other != value);
        let run = values.iter().position(differs).unwrap_or(POSITIONS_PER_BLOCK);
        let code = match RUN_LENGTHS.partition_point(|&length| usize::from(length) <= run) {
            0 => values
                .iter()
                .zip(DIGIT_WEIGHTS)
                .map(|(digit, weight)| digit.unwrap_or(value) as u8 * weight)
                .sum(),
            fitting => (LITERAL_CODES + 3 * (fitting - 1)) as u8 + value as u8,
        };
        block.push(code);
        values = values.get(SPANS[usize::from(code)].into()..).unwrap_or_default();
    }
    block
}

/// The value at place `place` of a block.
#[inline(always)]
pub fn decode(block: &[u8], mut place: usize) -> Option<Verdict> {
    for &code in block {
        let span = SPANS[usize::from(code)].into();
        if place < span {
            let digits = if usize::from(code) < LITERAL_CODES { code / DIGIT_WEIGHTS[place] } else { code };
            return Some(from_digit(digits % 3));
        }
        place -= span;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let block = encode(&values);
            for (place, &value) in values.iter().enumerate().filter(|(_, value)| value.is_some()) {
                assert_eq!(decode(&block, place), value);
            }
        }
    }

    #[test]
    fn one_value_with_gaps_takes_one_byte() {
        assert_eq!(encode(&[None, Some(Verdict::Win)].repeat(POSITIONS_PER_BLOCK / 2)).len(), 1);
    }
}
