//! From the two sides' accumulators to a score.

use std::array;
use std::hint::black_box;

use bytemuck::{must_cast, must_cast_slice};

use crate::accumulator::Tile;
use crate::cpu::Cpu;
use crate::inputs::Inputs;
use crate::network::{L1, L2, LayerStack, MAX_WIDTH, Network};
use crate::sparse::NonzeroGroups;

/// In an accumulator this much stands for 1, and is where values are clamped.
pub const ACCUMULATOR_ONE: i16 = 510;
/// A product of this much stands for 1.
pub const PRODUCT_ONE: f32 = ACCUMULATOR_ONE as f32 * ACCUMULATOR_ONE as f32 / 2048.0;
/// A hint's weight of this much stands for 1.
pub const HINT_ONE: f32 = 1024.0;
/// A score is this many times the log-odds of the game's expected result.
pub const SCORE_PER_LOGIT: f32 = 500.0;

/// What a hint adds to L1's sums, and to the first half of L2's.
pub type HintRow = [[i16; L1]; 2];

/// Working memory for one evaluation, kept so that it need not be cleared each time.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Scratch {
    products: [[u32; 16]; MAX_WIDTH / 64],
    nonzero: NonzeroGroups,
}

impl Network {
    /// The score for the side to move, whose accumulator comes first.
    #[inline(always)]
    pub(crate) fn score<P: Inputs, C: Cpu>(
        &self,
        cpu: C,
        position: &P,
        accumulators: [&[Tile]; 2],
        Scratch { products, nonzero }: &mut Scratch,
    ) -> i32 {
        let stack = self.shape.stack(&P::GEOMETRY, position.occupied().count_ones() as usize);
        // WebAssembly reads no foreign network, and there a function that makes a dynamic call is slower.
        if let Some(foreign) = self.foreign.as_ref().filter(|_| cfg!(not(target_arch = "wasm32"))) {
            return foreign.score(stack, accumulators);
        }
        let products = &mut products[..2 * self.tiles()];
        multiply_pairs(cpu, accumulators[0], products);
        multiply_pairs(cpu, accumulators[1], &mut products[self.tiles()..]);
        nonzero.find(cpu, products);
        let l1 = nonzero.multiply(cpu, products, &self.l1_weights[stack * (self.shape.width / 4)..]);
        (self.stacks[stack].logit(cpu, l1, self.sum_hints(cpu, position, stack)) * SCORE_PER_LOGIT) as i32
    }

    #[inline(always)]
    fn sum_hints<P: Inputs, C: Cpu>(&self, cpu: C, position: &P, stack: usize) -> HintRow {
        let mut sum = cpu.zero();
        if P::GEOMETRY.hints > 0 && self.shape.hints > 0 {
            let rows = &self.hint_rows[stack * P::GEOMETRY.hints..][..P::GEOMETRY.hints];
            P::hints(
                &position.planes(),
                position.mover(),
                #[inline(always)]
                |hint| sum = cpu.add_i16(sum, cpu.load(&rows[hint])),
            );
        }
        // Otherwise the compiler may keep each lane of the sum in a register of its own.
        black_box(cpu.lanes(sum))
    }
}

/// Each tile's first half pairs with its second.
#[inline(always)]
fn multiply_pairs<C: Cpu>(cpu: C, accumulator: &[Tile], products: &mut [[u32; 16]]) {
    for (tile, product) in accumulator.iter().zip(products) {
        let [left, right]: [[C::Vector; 2]; 2] = must_cast(*tile);
        *product = cpu.lanes(cpu.multiply_pairs(left, right));
    }
}

impl LayerStack {
    /// Nothing is fused and the order of additions is fixed, so that every CPU rounds alike.
    #[inline(always)]
    fn logit<C: Cpu>(&self, cpu: C, sums: [i32; L1], hints: HintRow) -> f32 {
        let (mut real, mut hinted) = ([0.0; L1], [[0.0; L1]; 2]);
        for (real, sum) in real.iter_mut().zip(sums) {
            *real = sum as f32;
        }
        for (real, &sum) in hinted.as_flattened_mut().iter_mut().zip(hints.as_flattened()) {
            *real = f32::from(sum) * (1.0 / HINT_ONE);
        }
        let scaled = cpu.mul_f32(cpu.load(&real), cpu.load(&self.l1_scales));
        let l1 = cpu.add_f32(scaled, cpu.add_f32(cpu.load(&self.l1_biases), cpu.load(&hinted[0])));
        let clamped = cpu.unit_clamp(l1);
        let squared = cpu.unit_clamp(cpu.mul_f32(l1, l1));

        let rows: &[[[f32; L1]; 2]] = must_cast_slice(&self.l2_weights);
        let mut from_clamped: [C::Vector; 2] = must_cast(self.l2_biases);
        let mut from_squared = [cpu.load(&hinted[1]), cpu.zero()];
        // Through memory, each input is broadcast by a load instead of by shuffles.
        let [clamped, squared]: [[f32; L1]; 2] = black_box(must_cast([clamped, squared]));
        for input in 0..L1 {
            for half in 0..2 {
                let term = cpu.mul_f32(cpu.splat_f32(clamped[input]), cpu.load(&rows[input][half]));
                from_clamped[half] = cpu.add_f32(from_clamped[half], term);
                let term = cpu.mul_f32(cpu.splat_f32(squared[input]), cpu.load(&rows[L1 + input][half]));
                from_squared[half] = cpu.add_f32(from_squared[half], term);
            }
        }

        let output_weights: [C::Vector; L2 / L1] = must_cast(self.output_weights);
        let mut terms =
            cpu.add_f32(cpu.mul_f32(l1, cpu.load(&self.skip_weights)), cpu.load(&self.output_biases));
        for half in 0..2 {
            let l2 = cpu.unit_clamp(cpu.add_f32(from_clamped[half], from_squared[half]));
            terms = cpu.add_f32(terms, cpu.mul_f32(l2, output_weights[half]));
        }
        let terms: [f32; L1] = cpu.lanes(terms);
        let eighths: [f32; 8] = array::from_fn(|lane| terms[lane] + terms[lane + 8]);
        let quarters: [f32; 4] = array::from_fn(|lane| eighths[lane] + eighths[lane + 4]);
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
    }
}
