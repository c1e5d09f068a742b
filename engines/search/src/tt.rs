//! The transposition table (TT): a flat array of relaxed atomics that all threads share without a lock.
//!
//! A key and its entry are written apart and only 16 bits of the key are kept, so an entry can
//! belong to another position. That costs a wrong score now and then; its move is always checked.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use bytemuck::{Pod, Zeroable, must_cast};
use diarch_nnue::{Cpu, OutOfMemory, Pages};

use crate::rules::Rules;
use crate::score::Bound;

const AGES: u8 = 32;
/// Stored depths are shifted by this, so that 0 marks an empty slot.
const DEPTH_OFFSET: i32 = 2;
/// The depth of an entry that holds only an evaluation.
pub const UNSEARCHED: i32 = -1;
/// Stands for the evaluation of a forced position.
pub const NO_EVALUATION: i16 = i16::MIN;

/// Mixed into the keys of a search by the attack score, whose evaluations must not meet the network's.
pub const ATTACK_SALT: u64 = 0xd6e8_feb8_6659_fd93;

/// From this count the move counter is part of a key: rounded down to a step.
const KEYED_COUNTER: u32 = 16;
const COUNTER_STEP: u32 = 8;
/// So many plies before the draw, it is no longer rounded.
const NEAR_DRAW: u32 = 32;

/// A score depends on how near the draw by the move counter is, so the key does too.
#[inline(always)]
pub fn tt_key<G: Rules>(position: &G) -> u64 {
    position.key() ^ counter_salt::<G>(position.reversible_plies())
}

#[inline(always)]
pub fn counter_salt<G: Rules>(counter: u32) -> u64 {
    if counter < KEYED_COUNTER {
        return 0;
    }
    let step = if counter < G::REVERSIBLE_LIMIT - NEAR_DRAW { COUNTER_STEP } else { 1 };
    u64::from(counter & !(step - 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// What is known of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct TtEntry {
    /// 0 for none.
    pub packed_move: u16,
    pub score: i16,
    /// The network's own, before any correction.
    pub evaluation: i16,
    depth: u8,
    /// From the lowest bit: the bound (2), whether it was on a principal variation (1), the age (5).
    flags: u8,
}

impl TtEntry {
    #[inline(always)]
    pub fn new(
        packed_move: u16,
        score: i16,
        evaluation: i16,
        depth: i32,
        bound: Option<Bound>,
        tt_pv: bool,
    ) -> Self {
        let flags = bound.map_or(0, |bound| bound as u8) | u8::from(tt_pv) << 2;
        Self { packed_move, score, evaluation, depth: (depth + DEPTH_OFFSET).min(255) as u8, flags }
    }

    #[inline(always)]
    pub fn depth(self) -> i32 {
        i32::from(self.depth) - DEPTH_OFFSET
    }

    #[inline(always)]
    pub fn bound(self) -> Option<Bound> {
        match self.flags & 3 {
            0 => None,
            1 => Some(Bound::Upper),
            2 => Some(Bound::Lower),
            _ => Some(Bound::Exact),
        }
    }

    #[inline(always)]
    pub fn tt_pv(self) -> bool {
        self.flags & 4 != 0
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.depth == 0
    }

    /// How many searches ago it was written.
    #[inline(always)]
    fn staleness(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub(self.flags >> 3) % AGES)
    }
}

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    entries: [AtomicU64; 3],
    keys: [AtomicU16; 3],
}

const _: () = assert!(size_of::<Cluster>() == 32);

impl Cluster {
    #[inline(always)]
    fn entry(&self, slot: usize) -> TtEntry {
        must_cast(self.entries[slot].load(Relaxed))
    }

    #[inline(always)]
    fn slot_of(&self, key: u64) -> Option<usize> {
        self.keys.iter().position(|stored| stored.load(Relaxed) == key as u16)
    }
}

pub struct TranspositionTable {
    clusters: Pages<Cluster>,
    age: u8,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let clusters = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>());
        Ok(Self { clusters: Pages::zeroed(clusters)?, age: 0 })
    }

    /// Also makes the system commit the pages, which would otherwise happen on the clock.
    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.clusters);
        self.age = 0;
    }

    /// Marks what is stored as belonging to an earlier search.
    pub fn start_new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        let count = self.clusters.len() as u64;
        // The top half of the product, which a 32-bit target would otherwise get from a library call.
        let index = match usize::BITS {
            ..=32 => ((key >> 32) * count + ((u64::from(key as u32) * count) >> 32)) >> 32,
            _ => ((u128::from(key) * u128::from(count)) >> 64) as u64,
        };
        &self.clusters[index as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, key: u64) {
        cpu.prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<TtEntry> {
        let cluster = self.cluster(key);
        cluster.slot_of(key).map(|slot| cluster.entry(slot)).filter(|entry| !entry.is_empty())
    }

    /// The entry with the better score, from either kind of search.
    pub fn probe_any(&self, key: u64) -> Option<TtEntry> {
        let entries = [key ^ ATTACK_SALT, key].into_iter().filter_map(|key| self.probe(key));
        entries.filter(|entry| entry.packed_move != 0).max_by_key(|entry| entry.score)
    }

    #[inline(never)]
    pub fn store(&self, key: u64, mut entry: TtEntry) {
        let cluster = self.cluster(key);
        entry.flags |= self.age << 3;
        let slot = match cluster.slot_of(key) {
            Some(slot) => {
                entry = self.merge(cluster.entry(slot), entry);
                slot
            }
            None => self.least_valuable(cluster),
        };
        cluster.entries[slot].store(must_cast(entry), Relaxed);
        cluster.keys[slot].store(key as u16, Relaxed);
    }

    /// A much deeper result from this search outlasts a new bound, and a move outlasts none.
    #[inline(always)]
    fn merge(&self, old: TtEntry, new: TtEntry) -> TtEntry {
        let packed_move = if new.packed_move == 0 { old.packed_move } else { new.packed_move };
        let replaces = new.bound() == Some(Bound::Exact)
            || old.staleness(self.age) != 0
            || new.depth() + 4 + 2 * i32::from(new.tt_pv()) > old.depth();
        TtEntry { packed_move, ..if replaces { new } else { old } }
    }

    #[inline(always)]
    fn least_valuable(&self, cluster: &Cluster) -> usize {
        let worth = |slot: usize| {
            let entry = cluster.entry(slot);
            if entry.is_empty() { i32::MIN } else { entry.depth() - 4 * entry.staleness(self.age) }
        };
        let of_two = usize::from(worth(1) < worth(0));
        if worth(2) < worth(of_two) { 2 } else { of_two }
    }

    /// The share written by this search, in thousandths, from a sample.
    pub fn hashfull(&self) -> u32 {
        let sample =
            self.clusters[..334].iter().flat_map(|cluster| [0, 1, 2].map(|slot| cluster.entry(slot)));
        sample.take(1000).filter(|entry| !entry.is_empty() && entry.staleness(self.age) == 0).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lower_bound(packed_move: u16, depth: i32) -> TtEntry {
        TtEntry::new(packed_move, 50, 7, depth, Some(Bound::Lower), false)
    }

    fn depths(tt: &TranspositionTable, keys: [u64; 4]) -> [Option<i32>; 4] {
        keys.map(|key| tt.probe(key).map(TtEntry::depth))
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_entry() {
        let tt = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, 6), (4, 1)] {
            tt.store(key, lower_bound(1, depth));
        }
        assert_eq!(depths(&tt, [1, 2, 3, 4]), [Some(9), None, Some(6), Some(1)]);
    }

    #[test]
    fn old_entries_go_first_even_when_the_age_wraps_round() {
        let mut tt = TranspositionTable::new(1).unwrap();
        (0..AGES - 1).for_each(|_| tt.start_new_search());
        tt.store(1, lower_bound(1, 8));
        (0..2).for_each(|_| tt.start_new_search());
        for key in [2, 3, 4] {
            tt.store(key, lower_bound(1, 2));
        }
        assert_eq!(depths(&tt, [1, 2, 3, 4]), [None, Some(2), Some(2), Some(2)]);
    }

    #[test]
    fn a_result_without_a_move_keeps_the_old_move() {
        let tt = TranspositionTable::new(1).unwrap();
        tt.store(5, lower_bound(77, 4));
        tt.store(5, lower_bound(0, 5));
        assert_eq!(tt.probe(5), Some(lower_bound(77, 5)));
    }
}
