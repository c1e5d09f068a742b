//! Adding up rows of weights in registers.

use crate::accumulator::VECTORS_IN_TILE;
use crate::cpu::Cpu;
use crate::threats::THREAT_SCALE;

/// The running sums of `N` vectors. Each method takes the first `N` of the slice that it is given.
pub struct Sums<C: Cpu, const N: usize = VECTORS_IN_TILE> {
    cpu: C,
    vectors: [C::Vector; N],
}

impl<C: Cpu, const N: usize> Sums<C, N> {
    #[inline(always)]
    pub fn zero(cpu: C) -> Self {
        Self { cpu, vectors: [cpu.zero(); N] }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[[i16; 32]]) {
        for (sum, weights) in self.vectors.iter_mut().zip(&row[..N]) {
            *sum = self.cpu.add_i16(*sum, self.cpu.load(weights));
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, row: &[[i16; 32]]) {
        for (sum, weights) in self.vectors.iter_mut().zip(&row[..N]) {
            *sum = self.cpu.sub_i16(*sum, self.cpu.load(weights));
        }
    }

    /// The sums of the `added` threats' rows, less those of the `removed`. `row` finds their weights.
    #[inline(always)]
    pub fn of_threats<'a>(
        cpu: C,
        [added, removed]: [&[u32]; 2],
        row: impl Fn(usize) -> &'a [[i8; 32]],
    ) -> Self {
        let mut sums = Self::zero(cpu);
        for &threat in added {
            for (sum, weights) in sums.vectors.iter_mut().zip(&row(threat as usize)[..N]) {
                *sum = cpu.add_i16(*sum, cpu.widen_i8(weights));
            }
        }
        for &threat in removed {
            for (sum, weights) in sums.vectors.iter_mut().zip(&row(threat as usize)[..N]) {
                *sum = cpu.sub_i16(*sum, cpu.widen_i8(weights));
            }
        }
        const { assert!(THREAT_SCALE == 2) };
        for sum in &mut sums.vectors {
            *sum = cpu.add_i16(*sum, *sum);
        }
        sums
    }

    #[inline(always)]
    pub fn store(&self, row: &mut [[i16; 32]]) {
        for (&sum, values) in self.vectors.iter().zip(&mut row[..N]) {
            *values = self.cpu.lanes(sum);
        }
    }
}
