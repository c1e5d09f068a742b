//! Counting, ranking and listing sets of like pieces.
//!
//! Sets of one size are ordered as the numbers that their bits spell, which is the order of the
//! combinatorial number system.

/// One side has at most seven of the eight pieces that the index has room for.
const SIZES: usize = 8;

/// Pascal's triangle, by size and then by room. The rows are padded so that masks replace bounds checks.
static BINOMIALS: [[u32; 64]; SIZES] = {
    let mut table = [[0; 64]; SIZES];
    table[0] = [1; 64];
    let mut size = 1;
    while size < SIZES {
        let mut room = 1;
        while room <= 32 {
            table[size][room] = table[size][room - 1] + table[size - 1][room - 1];
            room += 1;
        }
        size += 1;
    }
    table
};

/// How many sets of `size` squares fit in `room` squares.
#[inline(always)]
pub fn count(room: u32, size: u32) -> u64 {
    BINOMIALS[size as usize % SIZES][room as usize % 64].into()
}

/// The place of `set` among the sets of its size inside `room`.
#[inline(always)]
pub fn rank(mut set: u32, room: u32) -> u64 {
    let (mut rank, mut size) = (0, 0);
    while set != 0 {
        size += 1;
        let lower_squares = !set & (set - 1);
        rank += count((room & lower_squares).count_ones(), size);
        set &= set - 1;
    }
    rank
}

/// The sets of one size inside a room, in order of rank.
pub struct Subsets {
    room: u32,
    next: Option<u32>,
}

impl Subsets {
    /// `room` has at least `size` squares.
    #[inline(always)]
    pub fn new(room: u32, size: u32) -> Self {
        Self { room, next: Some(lowest(room, size)) }
    }
}

impl Iterator for Subsets {
    type Item = u32;

    /// Gosper's hack, with the carry led across the squares outside the room.
    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let set = self.next?;
        let (sum, is_last) = (set | !self.room).overflowing_add(set & set.wrapping_neg());
        let upper = sum & self.room;
        self.next = (set != 0 && !is_last)
            .then_some(upper | lowest(self.room, set.count_ones() - upper.count_ones()));
        Some(set)
    }
}

/// The `size` lowest squares of `room`.
#[inline(always)]
fn lowest(room: u32, size: u32) -> u32 {
    let mut rest = room;
    for _ in 0..size {
        rest &= rest.wrapping_sub(1);
    }
    room ^ rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listing_and_ranking_agree_with_a_filter() {
        let room = 0x8451_a035_u32;
        let squares: Vec<u32> = (0..32).map(|index| 1 << index).filter(|bit| room & bit != 0).collect();
        let spread =
            |choice: u32| (0..squares.len()).filter(|i| choice >> i & 1 == 1).map(|i| squares[i]).sum();
        for size in 0..SIZES as u32 {
            let choices = (0..1_u32 << squares.len()).filter(|choice| choice.count_ones() == size);
            let expected: Vec<u32> = choices.map(spread).collect();
            assert_eq!(Subsets::new(room, size).collect::<Vec<_>>(), expected);
            assert_eq!(count(room.count_ones(), size), expected.len() as u64);
            assert!(expected.iter().zip(0..).all(|(&set, place)| rank(set, room) == place));
        }
    }
}
