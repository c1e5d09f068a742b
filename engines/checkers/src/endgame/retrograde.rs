//! Solving a slice together with its mirror, one placement of the men at a time.
//!
//! Men never retreat, so placements go from the most advanced to the least. Those that are equally advanced
//! do not depend on each other, and are solved in parallel.

use std::sync::atomic::{AtomicU16, Ordering};

use diarch_nnue::{Cpu, CpuTask};
use rayon::prelude::*;

use diarch_search::Verdict;

use super::slice::Slice;
use super::subgame::{Conversions, Entry, Half, Solver};
use super::subsets::Subsets;
use super::value::{Lookup, from_digit};
use crate::board::{BLACK, Square, Squares, crowning_row};
use crate::position::Position;

const VALUES_PER_BYTE: usize = 4;

/// The values of solved slices, at two bits a position.
pub struct Finished(Vec<Option<(Slice, Vec<u8>)>>);

impl Default for Finished {
    fn default() -> Self {
        Self(vec![None; Slice::IDS])
    }
}

impl Finished {
    /// Each block but the last must have a multiple of four values.
    pub fn insert(&mut self, slice: Slice, blocks: impl IndexedParallelIterator<Item = Vec<Verdict>>) {
        let pack = |values: &[Verdict]| values.iter().rfold(0, |byte, &value| byte << 2 | value as u8);
        let packed: Vec<Vec<u8>> =
            blocks.map(|block| block.chunks(VALUES_PER_BYTE).map(pack).collect()).collect();
        self.0[slice.id()] = Some((slice, packed.concat()));
    }

    pub fn retain(&mut self, is_needed: impl Fn(Slice) -> bool) {
        for place in &mut self.0 {
            place.take_if(|(slice, _)| !is_needed(*slice));
        }
    }
}

impl Lookup for Finished {
    #[inline(always)]
    fn stored_value(&self, position: &Position) -> Option<Verdict> {
        let (slice, packed) = self.0[Slice::of(position).id()].as_ref()?;
        let index = slice.index(position) as usize;
        Some(from_digit(packed[index / VALUES_PER_BYTE] >> (index % VALUES_PER_BYTE * 2) & 3))
    }
}

/// A slice and its mirror while they are being solved.
struct InHand<'a> {
    slice: Slice,
    /// The slice's entries, then its mirror's unless the two are the same. Threads write different entries
    /// and read only those of earlier rounds, so relaxed access is enough.
    tables: Vec<Vec<AtomicU16>>,
    finished: &'a Finished,
}

impl InHand<'_> {
    #[inline(always)]
    fn table(&self, slice: Slice) -> &[AtomicU16] {
        &self.tables[usize::from(slice != self.slice)]
    }

    /// Returns how many positions it solved.
    #[inline(always)]
    fn solve_subgame(&self, half: Half, solver: &mut Solver) -> u64 {
        let mirror = half.mirror();
        let is_symmetric = half.slice == mirror.slice;
        if half.black_men & half.white_men != 0 || is_symmetric && half.black_men > mirror.black_men {
            return 0;
        }
        for (half, entries) in [half, mirror].into_iter().zip(solver.solve(half, self)) {
            let start = half.slice.men_index(half.black_men, half.white_men) as usize;
            for (place, entry) in self.table(half.slice)[start..].iter().zip(entries) {
                place.store(entry.0, Ordering::Relaxed);
            }
        }
        let halves = if is_symmetric && half.black_men == mirror.black_men { 1 } else { 2 };
        halves * half.slice.king_placements()
    }
}

impl Conversions for InHand<'_> {
    #[inline(always)]
    fn capture(&self, position: &Position) -> Verdict {
        self.finished.value_of_capture(position).expect("slices with fewer pieces come first")
    }

    #[inline(always)]
    fn after_man_step(&self, position: &Position, crowns: bool) -> Verdict {
        if crowns {
            return self.finished.value(position).expect("slices with fewer men come first");
        }
        let slice = Slice::of(position);
        Entry(self.table(slice)[slice.index(position) as usize].load(Ordering::Relaxed)).solution().value
    }
}

/// Solves a slice, given all that its captures and crownings lead to.
pub struct Solve<'a> {
    pub slice: Slice,
    pub finished: &'a Finished,
    /// Hears how many more positions have been solved.
    pub report: &'a dyn Fn(u64),
}

/// Indexing is mostly counting bits, which takes one instruction only under a CPU token.
impl CpuTask for Solve<'_> {
    /// The entries of the slice, then those of its mirror unless the two are the same.
    type Output = Vec<Vec<Entry>>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self { slice, finished, report } = self;
        let empty_table = || (0..slice.index_length()).map(|_| AtomicU16::new(Entry::UNUSED.0)).collect();
        let table_count = if slice == slice.mirror() { 1 } else { 2 };
        let in_hand = InHand { slice, tables: (0..table_count).map(|_| empty_table()).collect(), finished };
        let solve = |solver: &mut Solver, half| {
            cpu.enter(
                #[inline(always)]
                || in_hand.solve_subgame(half, solver),
            )
        };

        let (black, white) = (by_advancement(slice.black_men), by_advancement(slice.white_men));
        for total in (0..black.len() + white.len() - 1).rev() {
            let groups = black
                .iter()
                .zip((0..=total).rev())
                .filter_map(|(black, rest)| Some((black, white.get(rest)?)));
            let rows: Vec<_> =
                groups.flat_map(|(black, white)| black.iter().map(move |&men| (men, white))).collect();
            let halves = rows.into_par_iter().flat_map(|(black_men, white)| {
                white.par_iter().map(move |men| Half { slice, black_men, white_men: men.reverse_bits() })
            });
            report(halves.map_init(Solver::default, solve).sum());
        }
        let entries =
            |table: Vec<AtomicU16>| table.into_iter().map(|place| Entry(place.into_inner())).collect();
        in_hand.tables.into_iter().map(entries).collect()
    }
}

/// The placements of `men` black men, grouped by the sum of their rows.
fn by_advancement(men: u32) -> Vec<Vec<u32>> {
    let mut groups = Vec::new();
    for placement in Subsets::new(!crowning_row(BLACK), men) {
        let advancement: usize = Squares(placement).map(Square::row).sum();
        groups.resize(groups.len().max(advancement + 1), Vec::new());
        groups[advancement].push(placement);
    }
    groups
}
