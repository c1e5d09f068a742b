//! The product of a matrix with bytes that are mostly zero.

use crate::cpu::Cpu;
use crate::network::{L1, MAX_WIDTH};

/// For a group of four inputs, each output's four weights.
pub type GroupWeights = [[i8; 4]; L1];

/// The places of the groups of four inputs that are not all zero.
pub struct NonzeroGroups {
    /// With room for writing sixteen past the last.
    places: [u16; MAX_WIDTH / 4 + 16],
    count: usize,
}

impl Default for NonzeroGroups {
    fn default() -> Self {
        Self { places: [0; _], count: 0 }
    }
}

impl NonzeroGroups {
    /// Every input is a byte below 128.
    #[inline(always)]
    pub fn find<C: Cpu>(&mut self, cpu: C, inputs: &[[u32; 16]]) {
        let mut count = 0;
        for (block, first_group) in inputs.iter().zip((0..).step_by(16)) {
            let nonzero = cpu.nonzero_groups(cpu.load(block));
            cpu.list_set_bits(nonzero, first_group, &mut self.places[count..count + 16]);
            count += nonzero.count_ones() as usize;
        }
        self.count = count;
    }

    /// Multiplies the inputs last given to [`Self::find`] by a matrix.
    #[inline(always)]
    pub fn multiply<C: Cpu>(&self, cpu: C, inputs: &[[u32; 16]], weights: &[GroupWeights]) -> [i32; L1] {
        let groups = inputs.as_flattened();
        let weights = &weights[..groups.len()];
        // Separate sums hide the latency of each dot product, where there are registers for them.
        let apart = if C::SPARE_VECTORS < 4 { 0 } else { self.count / 4 * 4 };
        let mut sums = [cpu.zero(); 4];
        let (fours, rest) = self.places[..self.count].split_at(apart);
        for four in fours.as_chunks::<4>().0 {
            for (sum, &place) in sums.iter_mut().zip(four) {
                *sum =
                    cpu.dot_group(*sum, groups[usize::from(place)], cpu.load(&weights[usize::from(place)]));
            }
        }
        for &place in rest {
            sums[0] =
                cpu.dot_group(sums[0], groups[usize::from(place)], cpu.load(&weights[usize::from(place)]));
        }
        cpu.lanes(cpu.add_i32(cpu.add_i32(sums[0], sums[1]), cpu.add_i32(sums[2], sums[3])))
    }
}
