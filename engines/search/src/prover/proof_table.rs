//! What the prover knows of positions, within a limit on memory.

use std::hash::{BuildHasherDefault, Hasher};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;

/// As a number of plies.
pub(super) const NEVER: u16 = u16::MAX;

/// A map has empty slots, and holds its old ones too while it grows.
const BYTES_PER_ENTRY: usize = 5 * size_of::<(u64, ProofEntry)>() / 2;

/// The proof and disproof numbers: estimates of the work left to prove a win, and to refute it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Win {
    /// At most so many, to the end of the game or to the tablebases.
    pub plies: u16,
    /// The room that it needs on the draw counter.
    pub idle: u8,
    /// Packed; 0 where the loser is to move or nothing is left to play.
    pub mv: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProofEntry {
    pub win: Option<Win>,
    /// No win takes fewer plies.
    pub needs: u16,
    /// The numbers, and the horizon that they were estimated for.
    pub open: Option<(ProofNumbers, u8)>,
    pub visits: u32,
}

/// The keys are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |key, &byte| key << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub(super) struct ProofTable {
    entries: DashMap<u64, ProofEntry, BuildHasherDefault<Unhashed>>,
    count: AtomicUsize,
    capacity: usize,
}

impl ProofTable {
    pub fn new(megabytes: usize) -> Self {
        let capacity = (megabytes.max(1) << 20) / BYTES_PER_ENTRY;
        Self { entries: DashMap::default(), count: AtomicUsize::new(0), capacity }
    }

    pub fn get(&self, key: u64) -> Option<ProofEntry> {
        self.entries.get(&key).map(|entry| *entry)
    }

    pub fn update(&self, key: u64, change: impl FnOnce(&mut ProofEntry)) {
        change(&mut self.entries.entry(key).or_insert_with(|| {
            self.count.fetch_add(1, Relaxed);
            ProofEntry::default()
        }));
    }

    /// Once full, forgets what was cheapest to learn. Wins stay, since their lines are read from here,
    /// so this fails when they take up most of the room.
    pub fn make_room(&self) -> bool {
        if self.count.load(Relaxed) < self.capacity {
            return true;
        }
        (1..16).any(|round| {
            self.entries.retain(|_, entry| entry.win.is_some() || entry.visits >= 1 << (2 * round));
            self.count.store(self.entries.len(), Relaxed);
            self.count.load(Relaxed) < self.capacity * 3 / 4
        })
    }
}
