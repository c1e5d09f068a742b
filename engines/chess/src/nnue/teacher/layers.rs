//! A teacher's layers after the accumulator, which work in integers.

use bytemuck::{cast_slice, must_cast, must_cast_mut, must_cast_ref};
use diarch_nnue::{
    Cpu, CpuTask, ForeignLayers, GroupWeights, L1, NonzeroGroups, Pages, Simd, THREAT_SCALE, TILE, Tile,
    outlined,
};

use super::{Release, TILES, psqt_sum};

/// The units of the second hidden layer, and of the first in Stockfish 19.
pub const HIDDEN: usize = 32;

/// A hidden layer, as matrices of [`L1`] outputs each.
pub struct Dense {
    pub biases: Vec<[i32; L1]>,
    /// By matrix, then by group of four inputs.
    pub weights: Pages<GroupWeights>,
}

impl Dense {
    #[inline(always)]
    fn apply<C: Cpu>(&self, cpu: C, inputs: &[[u32; 16]], nonzero: &mut NonzeroGroups) -> [i32; HIDDEN] {
        let mut outputs = [[0; L1]; HIDDEN / L1];
        nonzero.find(cpu, inputs);
        for (matrix, (outputs, biases)) in outputs.iter_mut().zip(&self.biases).enumerate() {
            let sums = nonzero.multiply(cpu, inputs, &self.weights[matrix * 16 * inputs.len()..]);
            *outputs = cpu.lanes(cpu.add_i32(cpu.load(&sums), cpu.load(biases)));
        }
        must_cast(outputs)
    }
}

pub struct Stack {
    pub first: Dense,
    pub second: Dense,
    pub output_bias: i32,
    pub output_weights: Vec<i8>,
}

pub struct Layers {
    pub release: Release,
    pub stacks: Vec<Stack>,
    pub simd: Simd,
}

impl ForeignLayers for Layers {
    fn score(&self, stack: usize, accumulators: [&[Tile]; 2]) -> i32 {
        self.simd.run(Evaluation { layers: self, stack, accumulators })
    }
}

struct Evaluation<'a> {
    layers: &'a Layers,
    stack: usize,
    accumulators: [&'a [Tile]; 2],
}

impl CpuTask for Evaluation<'_> {
    type Output = i32;

    fn run<C: Cpu>(self, cpu: C) -> i32 {
        outlined!(cpu, self.score(cpu) as i32)
    }
}

impl Evaluation<'_> {
    /// Each release has its own unit, and the search's margins need one, which is that of 15.1.
    #[inline(always)]
    fn score<C: Cpu>(&self, cpu: C) -> i64 {
        let (release, stack) = (self.layers.release, &self.layers.stacks[self.stack]);
        let (mut products, mut nonzero) = ([[0; 16]; 2 * TILES], NonzeroGroups::default());
        for (accumulator, products) in self.accumulators.into_iter().zip(products.chunks_mut(TILES)) {
            for (tile, products) in accumulator.iter().zip(products) {
                match release {
                    Release::Fifteen => multiply_pairs::<127, 1>(tile, products),
                    _ => multiply_pairs::<255, THREAT_SCALE>(tile, products),
                }
            }
        }
        let first = stack.first.apply(cpu, &products, &mut nonzero);
        let psqt = |turn: usize| psqt_sum(self.accumulators[turn][TILES].as_flattened(), self.stack);
        let psqt = (psqt(0) - psqt(1)) / i64::from(2 * release.scale());
        match release {
            Release::Fifteen => (stack.older_output(cpu, &first, &mut nonzero) + psqt) / 16,
            Release::Eighteen => (stack.older_output(cpu, &first, &mut nonzero) + psqt) / 16 * 7 / 8,
            Release::Nineteen => (stack.output(cpu, &first, &mut nonzero) / 16 + psqt / 16) * 73 / 100,
        }
    }
}

impl Release {
    /// Our threats count double, so a teacher that has threats has its pieces' weights doubled too.
    pub const fn scale(self) -> i16 {
        if matches!(self, Self::Fifteen) { 1 } else { THREAT_SCALE }
    }
}

#[inline(always)]
fn multiply_pairs<const ONE: i16, const SCALE: i16>(tile: &Tile, products: &mut [u32; 16]) {
    let [left, right]: &[[i16; TILE / 2]; 2] = must_cast_ref(tile);
    let bytes: &mut [u8; TILE / 2] = must_cast_mut(products);
    let factor = |value: i16| value.clamp(0, ONE * SCALE) as u16 / SCALE as u16;
    for (byte, (&left, &right)) in bytes.iter_mut().zip(left.iter().zip(right)) {
        *byte = (factor(left) * factor(right) / const { ((ONE as u32 + 1).pow(2) / 128) as u16 }) as u8;
    }
}

/// A layer's outputs squared, and clamped, as bytes below 128. Its weights have `BITS` binary places.
#[inline(always)]
fn activations<const BITS: u32>(sums: &[i32; HIDDEN]) -> [[u8; HIDDEN]; 2] {
    let ([mut squared, mut clamped], largest) = ([[0; HIDDEN]; 2], (128 << BITS) - 1);
    for (unit, &sum) in sums.iter().enumerate() {
        squared[unit] = (sum.clamp(-largest, largest).pow(2) >> (2 * BITS + 7)) as u8;
        clamped[unit] = (sum >> BITS).clamp(0, 127) as u8;
    }
    [squared, clamped]
}

impl Stack {
    /// In Stockfish 19 both hidden layers feed the output, as does the difference of the first's last two units.
    #[inline(always)]
    fn output<C: Cpu>(&self, cpu: C, first: &[i32; HIDDEN], nonzero: &mut NonzeroGroups) -> i64 {
        let from_first = activations::<7>(first);
        let from_second = activations::<6>(&self.second.apply(cpu, &[must_cast(from_first)], nonzero));
        let skipped = i64::from(first[HIDDEN - 2]) - i64::from(first[HIDDEN - 1]);
        (self.weigh(cast_slice(&[from_first, from_second])) + skipped) * 9600 / 16_384
    }

    /// Before that, the first layer has 16 units, of which the last alone goes straight to the output.
    #[inline(always)]
    fn older_output<C: Cpu>(&self, cpu: C, first: &[i32; HIDDEN], nonzero: &mut NonzeroGroups) -> i64 {
        const SKIP: usize = 15;
        let ([squared, clamped], mut inputs) = (activations::<6>(first), [0_u8; 64]);
        inputs[..SKIP].copy_from_slice(&squared[..SKIP]);
        inputs[SKIP..2 * SKIP].copy_from_slice(&clamped[..SKIP]);
        let [_, from_second] = activations::<6>(&self.second.apply(cpu, &[must_cast(inputs)], nonzero));
        self.weigh(&from_second) + i64::from(first[SKIP]) * 9600 / 8128
    }

    #[inline(always)]
    fn weigh(&self, inputs: &[u8]) -> i64 {
        let mut sum = 0;
        for (&input, &weight) in inputs.iter().zip(&self.output_weights) {
            sum += i32::from(input) * i32::from(weight);
        }
        i64::from(self.output_bias) + i64::from(sum)
    }
}
