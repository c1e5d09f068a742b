//! From the two sides' sums to a score.

use std::array;

use bytemuck::{must_cast, must_cast_slice};

use crate::accumulator::Tile;
use crate::cpu::Cpu;
use crate::inputs::{Inputs, View};
use crate::links::LinkSums;
use crate::network::{Head, MAX_WIDTH, NARROW, Network, WIDE};
use crate::outlined;
use crate::teacher::TeacherLayers;

/// A first-layer sum of this much stands for 1, and is where sums are clamped.
pub const SUM_ONE: i16 = 510;
/// A product of this much stands for 1.
pub const ACTIVE_ONE: f32 = SUM_ONE as f32 * SUM_ONE as f32 / 2048.0;
/// A hint's weight of this much stands for 1.
pub const HINT_ONE: f32 = 1024.0;
/// A score is this many times the log-odds of the game's expected result.
pub const SCORE_PER_LOGIT: f32 = 500.0;

/// For a group of four inputs, each of the narrow layer's outputs' four weights.
pub type GroupWeights = [[i8; 4]; NARROW];

/// What a hint adds to the narrow layer's sums, and to the first half of the wide layer's.
pub type HintRow = [[i16; NARROW]; 2];

/// The places of the set bits of each byte.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut case = 0_usize;
    while case < 256 * 8 {
        let (byte, bit) = (case / 8, case % 8);
        if byte >> bit & 1 != 0 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        case += 1;
    }
    table
};

/// Working memory for one evaluation, kept so that it need not be cleared each time.
#[repr(C, align(64))]
pub struct Scratch {
    pub products: [[u32; 16]; MAX_WIDTH / 64],
    pub active: ActiveGroups,
    pub link_sums: Vec<LinkSums>,
}

/// Room for the places of the groups that are not zero, and for writing eight past the last.
pub type ActiveGroups = [u16; MAX_WIDTH / 4 + 8];

impl Scratch {
    pub fn new(network: &Network) -> Self {
        let link_sums = network.teacher.as_ref().map(TeacherLayers::link_sums).unwrap_or_default();
        Self { products: [[0; 16]; MAX_WIDTH / 64], active: [0; _], link_sums }
    }
}

/// Multiplies bytes below 128, most of them zero, by a matrix with [`NARROW`] outputs.
#[inline(always)]
pub fn sparse_product<C: Cpu>(
    cpu: C,
    inputs: &[[u32; 16]],
    weights: &[GroupWeights],
    active: &mut ActiveGroups,
) -> [i32; NARROW] {
    let mut count = 0;
    let mut first_group = 0;
    for block in inputs {
        for byte in cpu.nonzero_groups(cpu.load(block)).to_le_bytes() {
            // Four 16-bit places are added at once; none can carry into its neighbour.
            let [low, high]: [u64; 2] = must_cast(SET_BITS[usize::from(byte)]);
            let places: [u16; 8] = must_cast([low + first_group, high + first_group]);
            active[count..count + 8].copy_from_slice(&places);
            count += byte.count_ones() as usize;
            first_group += 0x0008_0008_0008_0008;
        }
    }

    let groups = inputs.as_flattened();
    let weights = &weights[..groups.len()];
    // Separate sums hide the latency of each dot product.
    let mut sums = [cpu.zero(); 4];
    let (fours, rest) = active[..count].as_chunks::<4>();
    for four in fours {
        for (sum, &place) in sums.iter_mut().zip(four) {
            *sum = cpu.dot_group(*sum, groups[usize::from(place)], cpu.load(&weights[usize::from(place)]));
        }
    }
    for &place in rest {
        sums[0] = cpu.dot_group(sums[0], groups[usize::from(place)], cpu.load(&weights[usize::from(place)]));
    }
    cpu.lanes(cpu.add_i32(cpu.add_i32(sums[0], sums[1]), cpu.add_i32(sums[2], sums[3])))
}

impl Network {
    /// The score for the side to move, whose view and sums come first.
    #[inline(always)]
    pub(crate) fn score<P: Inputs, C: Cpu>(
        &self,
        cpu: C,
        position: &P,
        views: [View; 2],
        sums: [&[Tile]; 2],
        scratch: &mut Scratch,
    ) -> i32 {
        let head = self.shape.head(&P::GEOMETRY, position.occupied().count_ones() as usize);
        let weights = &self.narrow_weights[head * (self.shape.width / 4)..];
        let tiles = self.tiles();
        if let Some(teacher) = &self.teacher {
            return outlined!(cpu, teacher.score(cpu, position, views, sums, (head, weights), scratch));
        }
        multiply_pairs(cpu, sums[0], &mut scratch.products);
        multiply_pairs(cpu, sums[1], &mut scratch.products[tiles..]);
        let narrow = sparse_product(cpu, &scratch.products[..2 * tiles], weights, &mut scratch.active);
        (self.heads[head].logit(cpu, narrow, self.sum_hints(cpu, position, head)) * SCORE_PER_LOGIT) as i32
    }

    #[inline(always)]
    fn sum_hints<P: Inputs, C: Cpu>(&self, cpu: C, position: &P, head: usize) -> HintRow {
        let mut sum = cpu.zero();
        if P::GEOMETRY.hints > 0 && self.shape.hints > 0 {
            let rows = &self.hint_rows[head * P::GEOMETRY.hints..][..P::GEOMETRY.hints];
            P::hints(
                &position.planes(),
                position.mover(),
                #[inline(always)]
                |hint| sum = cpu.add_i16(sum, cpu.load(&rows[hint])),
            );
        }
        cpu.lanes(sum)
    }
}

/// Each tile's first half pairs with its second.
#[inline(always)]
fn multiply_pairs<C: Cpu>(cpu: C, sums: &[Tile], products: &mut [[u32; 16]]) {
    for (tile, product) in sums.iter().zip(products) {
        let [left, right]: [[C::Vector; 2]; 2] = must_cast(*tile);
        *product = cpu.lanes(cpu.multiply_pairs(left, right));
    }
}

/// Unlike `clamp`, these comparisons are single instructions, and they turn a NaN into 0.
#[inline(always)]
fn unit_clamp<C: Cpu>(cpu: C, vector: C::Vector) -> [f32; NARROW] {
    let mut values: [f32; NARROW] = cpu.lanes(vector);
    for value in &mut values {
        let positive = if *value > 0.0 { *value } else { 0.0 };
        *value = if positive < 1.0 { positive } else { 1.0 };
    }
    values
}

impl Head {
    /// Nothing is fused and the order of additions is fixed, so that every CPU rounds alike.
    #[inline(always)]
    fn logit<C: Cpu>(&self, cpu: C, sums: [i32; NARROW], hints: HintRow) -> f32 {
        let (mut real, mut hinted) = ([0.0; NARROW], [[0.0; NARROW]; 2]);
        for (real, sum) in real.iter_mut().zip(sums) {
            *real = sum as f32;
        }
        for (real, &sum) in hinted.as_flattened_mut().iter_mut().zip(hints.as_flattened()) {
            *real = f32::from(sum) * (1.0 / HINT_ONE);
        }
        let scaled = cpu.mul_f32(cpu.load(&real), cpu.load(&self.narrow_scales));
        let narrow = cpu.add_f32(scaled, cpu.add_f32(cpu.load(&self.narrow_biases), cpu.load(&hinted[0])));
        let clamped = unit_clamp(cpu, narrow);
        let squared = unit_clamp(cpu, cpu.mul_f32(narrow, narrow));

        let rows: &[[[f32; NARROW]; 2]] = must_cast_slice(&self.wide_weights);
        let mut from_clamped: [C::Vector; 2] = must_cast(self.wide_biases);
        let mut from_squared = [cpu.load(&hinted[1]), cpu.zero()];
        // Through memory, each input is broadcast by a load instead of by shuffles.
        let [clamped, squared] = std::hint::black_box([clamped, squared]);
        for input in 0..NARROW {
            for half in 0..2 {
                let term = cpu.mul_f32(cpu.splat_f32(clamped[input]), cpu.load(&rows[input][half]));
                from_clamped[half] = cpu.add_f32(from_clamped[half], term);
                let term = cpu.mul_f32(cpu.splat_f32(squared[input]), cpu.load(&rows[NARROW + input][half]));
                from_squared[half] = cpu.add_f32(from_squared[half], term);
            }
        }

        let output_weights: [C::Vector; WIDE / NARROW] = must_cast(self.output_weights);
        let mut terms =
            cpu.add_f32(cpu.mul_f32(narrow, cpu.load(&self.skip_weights)), cpu.load(&self.output_biases));
        for half in 0..2 {
            let wide = unit_clamp(cpu, cpu.add_f32(from_clamped[half], from_squared[half]));
            terms = cpu.add_f32(terms, cpu.mul_f32(cpu.load(&wide), output_weights[half]));
        }
        let terms: [f32; NARROW] = cpu.lanes(terms);
        let eighths: [f32; 8] = array::from_fn(|lane| terms[lane] + terms[lane + 8]);
        let quarters: [f32; 4] = array::from_fn(|lane| eighths[lane] + eighths[lane + 4]);
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
    }
}
