//! Adding up rows of weights in registers.

use crate::accumulator::{TILE, Tile};
use crate::cpu::Cpu;
use crate::threats::{THREAT_SCALE, ThreatTile};

const VECTORS_IN_TILE: usize = TILE / 32;

/// The running sums of `N` tiles. Each method takes the first `N` tiles of the slice that it is given.
pub struct Sums<C: Cpu, const N: usize> {
    cpu: C,
    vectors: [[C::Vector; VECTORS_IN_TILE]; N],
}

impl<C: Cpu, const N: usize> Sums<C, N> {
    /// Whether the CPU has registers for them all.
    pub const FIT: bool = N * VECTORS_IN_TILE <= C::SPARE_VECTORS;

    #[inline(always)]
    pub fn zero(cpu: C) -> Self {
        Self { cpu, vectors: [[cpu.zero(); _]; N] }
    }

    #[inline(always)]
    pub fn add(&mut self, tiles: &[Tile]) {
        for (sum, weights) in self.vectors.as_flattened_mut().iter_mut().zip(tiles[..N].as_flattened()) {
            *sum = self.cpu.add_i16(*sum, self.cpu.load(weights));
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, tiles: &[Tile]) {
        for (sum, weights) in self.vectors.as_flattened_mut().iter_mut().zip(tiles[..N].as_flattened()) {
            *sum = self.cpu.sub_i16(*sum, self.cpu.load(weights));
        }
    }

    /// The sums of the `added` threats' rows, less those of the `removed`. `row` finds their weights.
    #[inline(always)]
    pub fn of_threats<'a>(
        cpu: C,
        [added, removed]: [&[u32]; 2],
        row: impl Fn(usize) -> &'a [ThreatTile],
    ) -> Self {
        let mut sums = Self::zero(cpu);
        let vectors = sums.vectors.as_flattened_mut();
        for &threat in added {
            for (sum, weights) in vectors.iter_mut().zip(row(threat as usize)[..N].as_flattened()) {
                *sum = cpu.add_i16(*sum, cpu.widen_i8(weights));
            }
        }
        for &threat in removed {
            for (sum, weights) in vectors.iter_mut().zip(row(threat as usize)[..N].as_flattened()) {
                *sum = cpu.sub_i16(*sum, cpu.widen_i8(weights));
            }
        }
        const { assert!(THREAT_SCALE == 2) };
        for sum in vectors {
            *sum = cpu.add_i16(*sum, *sum);
        }
        sums
    }

    #[inline(always)]
    pub fn store(&self, tiles: &mut [Tile]) {
        for (&sum, values) in self.vectors.as_flattened().iter().zip(tiles[..N].as_flattened_mut()) {
            *values = self.cpu.lanes(sum);
        }
    }
}
