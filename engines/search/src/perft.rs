//! Counting the lines of a given length, which checks a move generator.

use dashmap::DashMap;
use diarch_nnue::{Cpu, CpuTask, Simd, outlined};
use rayon::prelude::*;

use crate::rules::{MoveList, Rules};

/// Deeper than any count that could finish, and shallow enough for any thread's stack.
pub const MAX_PERFT_DEPTH: u32 = 64;
/// Below this depth a subtree is not worth sharing out.
const PARALLEL_DEPTH: u32 = 5;
/// Below this depth counting is quicker than a look in the cache.
const CACHED_DEPTH: u32 = 3;
/// An entry, with the slack of a map that has just grown and its old copy.
const BYTES_PER_ENTRY: usize = 80;

/// The count of lines of `depth` plies (at least 1) that start with each legal move, on rayon's
/// current pool. A cache of 0 MB is none.
pub fn perft_by_move<G: Rules>(simd: Simd, position: &G, depth: u32, cache_mb: usize) -> Vec<(G::Move, u64)> {
    let capacity = cache_mb.saturating_mul(1 << 20) / BYTES_PER_ENTRY;
    simd.run(Perft { position, depth, cache: DashMap::new(), capacity })
}

struct Perft<'a, G> {
    position: &'a G,
    depth: u32,
    cache: DashMap<(u64, u32), u64>,
    capacity: usize,
}

impl<G: Rules> CpuTask for Perft<'_, G> {
    type Output = Vec<(G::Move, u64)>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let count = |&mv| (mv, self.count(cpu, &self.position.after(mv), self.depth - 1));
        self.position.legal_moves().par_iter().map(count).collect()
    }
}

impl<G: Rules> Perft<'_, G> {
    fn count<C: Cpu>(&self, cpu: C, position: &G, depth: u32) -> u64 {
        let cached = self.capacity > 0 && depth >= CACHED_DEPTH;
        if !cached && depth < PARALLEL_DEPTH {
            return count_plainly(cpu, position, depth);
        }
        if cached && let Some(count) = self.cache.get(&(position.key(), depth)) {
            return *count;
        }
        let count_after = |&mv| self.count(cpu, &position.after(mv), depth - 1);
        let moves = position.legal_moves();
        let count = if depth < PARALLEL_DEPTH {
            moves.iter().map(count_after).sum()
        } else {
            moves.par_iter().map(count_after).sum()
        };
        if cached && self.cache.len() < self.capacity {
            self.cache.insert((position.key(), depth), count);
        }
        count
    }
}

fn count_plainly<G: Rules, C: Cpu>(cpu: C, position: &G, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ => outlined!(cpu, {
            let mut count = 0;
            let mut moves = MoveList::new();
            position.push_moves(&mut moves);
            for &mv in &moves {
                let next = position.after(mv);
                count +=
                    if depth == 2 { next.count_moves() as u64 } else { count_plainly(cpu, &next, depth - 1) };
            }
            count
        }),
    }
}
