//! Solving a part together with its mirror, one placement of the men at a time.
//!
//! Men never retreat, so placements go from the most advanced to the least. Those that are equally advanced
//! do not depend on each other, and are solved in parallel.

use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};
use std::sync::{Mutex, PoisonError};

use diarch_nnue::{Cpu, CpuTask, OutOfMemory, Pages, outlined};
use rayon::prelude::*;

use diarch_search::Verdict;

use super::index::locate;
use super::part::Part;
use super::part_file::PartFiles;
use super::slice::Slice;
use super::subgame::{Conversions, Entry, Half, Solver};
use super::subsets::{Subsets, rank};
use super::value::{Lookup, from_digit};
use crate::board::{BLACK, Square, Squares, crowning_row};
use crate::position::Position;

const VALUES_PER_BYTE: usize = 4;

/// The values of what has been solved.
pub struct Finished {
    /// By [`Slice::id`], at two bits a position.
    whole: Vec<Option<(Slice, Pages<u8>)>>,
    pub split: PartFiles,
}

impl Default for Finished {
    fn default() -> Self {
        Self { whole: (0..Slice::IDS).map(|_| None).collect(), split: PartFiles::default() }
    }
}

impl Finished {
    /// The values of some positions, as [`Self::insert`] takes them.
    pub fn pack(codes: &[u8], value: impl Fn(u8) -> Verdict) -> Vec<u8> {
        let pack = |codes: &[u8]| codes.iter().rfold(0, |byte, &code| byte << 2 | value(code) as u8);
        codes.chunks(VALUES_PER_BYTE).map(pack).collect()
    }

    pub fn insert(&mut self, slice: Slice, packed: &[u8]) -> Result<(), OutOfMemory> {
        let mut pages = Pages::zeroed(packed.len())?;
        pages.copy_from_slice(packed);
        self.whole[slice.id()] = Some((slice, pages));
        Ok(())
    }

    pub fn has(&self, slice: Slice) -> bool {
        self.whole[slice.id()].is_some()
    }

    pub fn retain(&mut self, is_needed: impl Fn(Slice) -> bool) {
        for place in &mut self.whole {
            place.take_if(|(slice, _)| !is_needed(*slice));
        }
    }
}

/// The conversions of one part of the two in hand.
struct Exits<'a, C> {
    cpu: C,
    /// A man's step beyond this many rows leaves the parts in hand.
    rows: usize,
    /// Where any other leads, and its entries. Threads write different entries and read only those of
    /// earlier rounds, so relaxed access is enough.
    mirror: Part,
    mirror_table: &'a [AtomicU16],
    finished: &'a Finished,
    has_met_damage: &'a AtomicBool,
}

impl<C> Exits<'_, C> {
    #[inline(always)]
    fn or_damaged(&self, value: Option<Verdict>) -> Verdict {
        value.unwrap_or_else(|| {
            self.has_met_damage.store(true, Ordering::Relaxed);
            Verdict::Draw
        })
    }
}

impl<C: Cpu> Lookup for Exits<'_, C> {
    #[inline(always)]
    fn stored_value(&self, position: &Position) -> Option<Verdict> {
        let (slice, Finished { whole, split }) = (Slice::of(position), self.finished);
        let Some((_, packed)) = &whole[slice.id()] else { return split.value(slice, position) };
        let (byte, place) = locate(Part::whole(slice).index(position), VALUES_PER_BYTE);
        Some(from_digit(packed[byte] >> (2 * place) & 3))
    }

    #[inline(always)]
    fn value_of_recapture(&self, position: &Position) -> Option<Verdict> {
        outlined!(self.cpu, self.value_of_capture(position))
    }
}

impl<C: Cpu> Conversions for Exits<'_, C> {
    #[inline(always)]
    fn capture(&self, position: &Position) -> Verdict {
        self.or_damaged(self.value_of_capture(position))
    }

    #[inline(always)]
    fn after_man_step(&self, position: &Position, to: Square) -> Verdict {
        if to.row() >= self.rows {
            return self.or_damaged(self.value(position));
        }
        Entry(self.mirror_table[self.mirror.index(position) as usize].load(Ordering::Relaxed))
            .solution()
            .value
    }
}

/// Returns how many positions it solved.
#[inline(always)]
fn solve_subgame(half: Half, exits: &[Exits<impl Cpu>; 2], solver: &mut Solver) -> u64 {
    let mirror = half.mirror();
    let is_symmetric = exits[0].mirror == exits[1].mirror;
    if half.black_men & half.white_men != 0 || is_symmetric && half.black_men > mirror.black_men {
        return 0;
    }
    solver.solve(half, exits);
    for (of_mirror, own, other) in [(false, half, &exits[1]), (true, mirror, &exits[0])] {
        let mut index = other.mirror.men_index(own.black_men, own.white_men) as usize;
        solver.each_entry(
            half,
            of_mirror,
            #[inline(always)]
            |entry| {
                other.mirror_table[index].store(entry.0, Ordering::Relaxed);
                index += 1;
            },
        );
    }
    let halves = if is_symmetric && half.black_men == mirror.black_men { 1 } else { 2 };
    halves * half.slice.king_placements()
}

/// Solves a part, given all that its captures and its men's moves lead to.
pub struct Solve<'a> {
    pub part: Part,
    pub finished: &'a Finished,
    /// Hears how many more positions have been solved.
    pub report: &'a dyn Fn(u64),
}

/// Indexing is mostly counting bits, which takes one instruction only under a CPU token.
impl CpuTask for Solve<'_> {
    /// The entries of the part, then those of its mirror unless the two are the same. There are none if a
    /// file that they depend on could not be read.
    type Output = Result<Option<Vec<Vec<Entry>>>, OutOfMemory>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self { part, finished, report } = self;
        let empty_table = || (0..part.index_length()).map(|_| AtomicU16::new(Entry::UNUSED.0)).collect();
        let table_count = if part == part.mirror() { 1 } else { 2 };
        let tables: Vec<Vec<_>> = (0..table_count).map(|_| empty_table()).collect();
        let has_met_damage = &AtomicBool::new(false);
        let exits =
            [(part, &tables[table_count - 1]), (part.mirror(), &tables[0])].map(|(part, mirror_table)| {
                Exits {
                    cpu,
                    rows: part.last_rank() as usize,
                    mirror: part.mirror(),
                    mirror_table,
                    finished,
                    has_met_damage,
                }
            });
        let solver = |_| Solver::new(part.slice).map(Mutex::new);
        let solvers: Vec<_> = (0..rayon::current_num_threads()).map(solver).collect::<Result<_, _>>()?;
        let solve = |half| {
            let solver = &solvers[rayon::current_thread_index().unwrap_or(0)];
            let solver = &mut solver.lock().unwrap_or_else(PoisonError::into_inner);
            outlined!(cpu, solve_subgame(half, &exits, solver))
        };

        let (slice, black, white) = (part.slice, by_advancement(part), by_advancement(part.mirror()));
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
            report(halves.map(solve).sum());
        }
        let entries =
            |table: Vec<AtomicU16>| table.into_iter().map(|place| Entry(place.into_inner())).collect();
        Ok((!has_met_damage.load(Ordering::Relaxed)).then(|| tables.into_iter().map(entries).collect()))
    }
}

/// The placements of Black's men in a part, grouped by the sum of their rows.
fn by_advancement(part: Part) -> Vec<Vec<u32>> {
    let mut groups = Vec::new();
    let is_in_part = |&men: &u32| part.black_placements().contains(&rank(men, !0));
    for placement in Subsets::new(!crowning_row(BLACK), part.slice.black_men).filter(is_in_part) {
        let advancement: usize = Squares(placement).map(Square::row).sum();
        groups.resize(groups.len().max(advancement + 1), Vec::new());
        groups[advancement].push(placement);
    }
    groups
}
