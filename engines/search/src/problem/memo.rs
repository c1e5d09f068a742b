//! The problem solver's transposition table: how many solutions a position has at a given depth.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use diarch_nnue::{OutOfMemory, Pages};

/// Counts stop here, since an entry's last byte holds the depth.
pub const MOST_COUNTED: u64 = u64::MAX >> 8;

const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 1 << 14;
const GROWTH: usize = 8;

/// The key XOR the data, and the data. An entry that two threads wrote at once then matches no key.
type Entry = [AtomicU64; 2];

/// It starts in a corner of its memory and spreads as it fills, which forgets what it held. Most problems
/// take less time than the system needs to hand over all of the pages.
pub struct Memo {
    buckets: Pages<[Entry; WAYS]>,
    in_use: AtomicUsize,
    stored: AtomicUsize,
}

impl Memo {
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = Pages::zeroed(megabytes.max(1).saturating_mul((1 << 20) / size_of::<[Entry; WAYS]>()))?;
        Ok(Self { buckets, in_use: FIRST_BUCKETS.into(), stored: 0.into() })
    }

    /// Threads report their stores in batches, to keep off this shared counter.
    pub fn count_stores(&self, stores: usize) {
        let (stored, in_use) = (self.stored.fetch_add(stores, Relaxed), self.in_use.load(Relaxed));
        if stored > in_use * WAYS / 2 && in_use < self.buckets.len() {
            self.in_use.fetch_max((in_use * GROWTH).min(self.buckets.len()), Relaxed);
        }
    }

    #[inline(always)]
    fn bucket(&self, key: u64, depth: u32) -> (u64, &[Entry; WAYS]) {
        let key = key ^ u64::from(depth).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let index = (u128::from(key) * self.in_use.load(Relaxed) as u128) >> 64;
        (key, &self.buckets[index as usize])
    }

    #[inline(always)]
    pub fn get(&self, key: u64, depth: u32) -> Option<u64> {
        let (key, bucket) = self.bucket(key, depth);
        bucket.iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key).then_some(data >> 8)
        })
    }

    /// Replaces the shallowest entry of its bucket.
    #[inline(always)]
    pub fn set(&self, key: u64, depth: u32, count: u64) {
        let (key, bucket) = self.bucket(key, depth);
        if let Some([check, data]) = bucket.iter().min_by_key(|[_, data]| data.load(Relaxed) as u8) {
            let packed = count << 8 | u64::from(depth);
            check.store(key ^ packed, Relaxed);
            data.store(packed, Relaxed);
        }
    }
}
