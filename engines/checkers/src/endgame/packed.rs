//! Values at two bits each, in the order of a part's index: the form in which a build reads and writes them.

use std::ops::{BitOr, Range, Shl, Shr};

use diarch_search::Verdict;

/// The values of 64 positions, lowest bit first. A position that wins but does not hold is one whose value
/// is not stored.
#[derive(Clone, Copy, Default)]
pub struct Word {
    pub wins: u64,
    /// Those that are won or drawn.
    pub holds: u64,
}

impl Word {
    pub const LENGTH: usize = u64::BITS as usize;

    /// The same value throughout.
    #[inline(always)]
    pub const fn of(value: Option<Verdict>) -> Self {
        let wins = matches!(value, None | Some(Verdict::Win));
        let holds = matches!(value, Some(Verdict::Draw | Verdict::Win));
        Self { wins: wins as u64 * u64::MAX, holds: holds as u64 * u64::MAX }
    }

    #[inline(always)]
    pub fn of_each(values: impl DoubleEndedIterator<Item = Verdict>) -> Self {
        values.rfold(Self::default(), |word, value| word << 1 | Self::of(Some(value)).lowest(1))
    }

    #[inline(always)]
    pub fn get(self, place: usize) -> Option<Verdict> {
        let code = (self.wins >> place & 1) << 1 | self.holds >> place & 1;
        [Some(Verdict::Loss), Some(Verdict::Draw), None, Some(Verdict::Win)][code as usize]
    }

    #[inline(always)]
    pub fn stored(self) -> u64 {
        self.holds | !self.wins
    }

    /// The places at which another value is stored.
    #[inline(always)]
    pub fn other_than(self, value: Verdict) -> u64 {
        let same = Self::of(Some(value));
        self.stored() & ((self.wins ^ same.wins) | (self.holds ^ same.holds))
    }

    /// Keeps the first `count` values, and clears the bits of the rest.
    #[inline(always)]
    pub fn lowest(self, count: usize) -> Self {
        self.map(|bits| bits & !u64::MAX.unbounded_shl(count as u32))
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { wins: change(self.wins), holds: change(self.holds) }
    }
}

impl BitOr for Word {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { wins: self.wins | other.wins, holds: self.holds | other.holds }
    }
}

impl Shl<usize> for Word {
    type Output = Self;

    #[inline(always)]
    fn shl(self, count: usize) -> Self {
        self.map(|bits| bits.unbounded_shl(count as u32))
    }
}

impl Shr<usize> for Word {
    type Output = Self;

    #[inline(always)]
    fn shr(self, count: usize) -> Self {
        self.map(|bits| bits.unbounded_shr(count as u32))
    }
}

#[derive(Default)]
pub struct Packed {
    words: Vec<Word>,
    length: usize,
}

impl Packed {
    pub fn losses(length: usize) -> Self {
        Self { words: vec![Word::default(); length.div_ceil(Word::LENGTH)], length }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn words_mut(&mut self) -> &mut [Word] {
        &mut self.words
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<Verdict> {
        self.words[place / Word::LENGTH].get(place % Word::LENGTH)
    }

    /// The values from `place` on. Those past the end mean nothing.
    #[inline(always)]
    pub fn word_at(&self, place: usize) -> Word {
        let word = |number| self.words.get(number).copied().unwrap_or_default();
        let (number, offset) = (place / Word::LENGTH, place % Word::LENGTH);
        word(number) >> offset | word(number + 1) << (Word::LENGTH - offset)
    }

    /// The first of `places` that `select` picks from its word.
    #[inline(always)]
    pub fn find(&self, places: Range<usize>, select: impl Fn(Word) -> u64) -> Option<usize> {
        let mut place = places.start;
        while place < places.end {
            let selected = select(self.words[place / Word::LENGTH]) >> (place % Word::LENGTH);
            if selected != 0 {
                return Some(place + selected.trailing_zeros() as usize).filter(|&found| found < places.end);
            }
            place = (place + 1).next_multiple_of(Word::LENGTH);
        }
        None
    }

    /// Appends the first `count` values of `word`.
    #[inline(always)]
    pub fn push(&mut self, word: Word, count: usize) {
        let (word, room) = (word.lowest(count), self.words.len() * Word::LENGTH - self.length);
        if let Some(last) = self.words.last_mut() {
            *last = *last | word << (Word::LENGTH - room);
        }
        if count > room {
            self.words.push(word >> room);
        }
        self.length += count;
    }

    /// Appends values that are not stored, until there are `length` in all.
    #[inline(always)]
    pub fn pad_to(&mut self, length: usize) {
        while self.length < length {
            self.push(Word::of(None), Word::LENGTH.min(length - self.length));
        }
    }

    pub fn concat(pieces: Vec<Self>) -> Self {
        let capacity = pieces.iter().map(|piece| piece.words.len()).sum();
        let mut all = Self { words: Vec::with_capacity(capacity), length: 0 };
        for Self { words, length } in pieces {
            for (number, word) in words.into_iter().enumerate() {
                all.push(word, Word::LENGTH.min(length - number * Word::LENGTH));
            }
        }
        all
    }
}
