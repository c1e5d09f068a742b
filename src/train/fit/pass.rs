//! One thread's forward and backward pass over a chunk of samples that share a layer stack.
//!
//! The feature transformer is bound by cache, not arithmetic. So the pass works on one tile of columns
//! at a time, and goes forward on the engine's own integer weights.

use anyhow::Result;
use bytemuck::{Zeroable, must_cast, must_cast_mut, must_cast_ref};
use diarch_nnue::{ACCUMULATOR_ONE, Cpu, L1, Pages, Shape, Simd, Sums, TILE, Tile, outlined};

use super::deltas::{Deltas, LARGEST_DELTA};
use super::importance::{Chosen, choose};
use super::inputs::{ACCUMULATORS, CHUNK, ChunkInputs, Lister};
use super::matrix::{BLOCK, Block, add_gradient, add_product, length};
use super::model::{LaterLayers, Model, PAIRS, l1_index, round, within};
use super::prepared::Prepared;
use super::stack::StackPass;
use super::usage::Usage;
use crate::train::sample::Sample;

/// How a pass judges and learns from samples.
#[derive(Clone, Copy)]
pub struct PassSettings {
    pub simd: Simd,
    pub lister: Lister,
    pub result_weight: f32,
    /// The cost of the mean product. It keeps most products at zero, which the engine skips.
    pub sparsity: f32,
    /// See [`choose`]. At 0 every sample is learnt from.
    pub importance_threshold: f32,
}

/// What all threads' passes share in a step.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub model: &'a Model,
    pub prepared: &'a Prepared,
    pub settings: PassSettings,
    /// Otherwise the pass only measures the loss and the usage.
    pub learns: bool,
}

pub struct Pass {
    /// Summed over all chunks since the trainer last took them.
    pub gradients: LaterLayers,
    pub deltas: Deltas,
    /// Of the passes that do not learn.
    pub usage: Usage,
    inputs: ChunkInputs,
    /// By tile.
    accumulators: Pages<[Tile; ACCUMULATORS]>,
    /// L1's sums on the way forward, and their deltas on the way back.
    l1: Pages<Block<L1>>,
    /// The same for what the hints add to L2.
    hinted: Pages<Block<L1>>,
    /// The samples that go back through the feature transformer.
    chosen: Vec<Chosen>,
}

/// The two halves of a tile of an accumulator, clamped and in real units.
#[inline(always)]
fn factors(tile: &Tile) -> [[f32; PAIRS]; 2] {
    let mut factors = [0.0; TILE];
    for (factor, value) in factors.iter_mut().zip(must_cast_ref::<_, [i16; TILE]>(tile)) {
        *factor = f32::from((*value).clamp(0, ACCUMULATOR_ONE)) * (1.0 / f32::from(ACCUMULATOR_ONE));
    }
    must_cast(factors)
}

#[inline(always)]
fn multiply(products: &mut [f32; PAIRS], [left, right]: &[[f32; PAIRS]; 2]) {
    for (product, (left, right)) in products.iter_mut().zip(left.iter().zip(right)) {
        *product = left * right;
    }
}

impl Pass {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self {
            gradients: LaterLayers::zeroed(&shape)?,
            deltas: Deltas::new(shape.tiles())?,
            usage: Usage::new(&shape),
            inputs: ChunkInputs::new(shape),
            accumulators: Pages::zeroed(shape.tiles())?,
            l1: Pages::zeroed(CHUNK / BLOCK)?,
            hinted: Pages::zeroed(CHUNK / BLOCK)?,
            chosen: Vec::new(),
        })
    }

    /// The chunk's summed loss.
    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, step: Step, chunk: &[Sample]) -> f32 {
        let shape = &step.model.shape;
        let stack = shape.stack(&shape.geometry, chunk[0].piece_count());
        (step.settings.lister)(step.settings.simd, &mut self.inputs, chunk);
        outlined!(cpu, self.sum_hints(cpu, step.model, stack));
        for tile in 0..shape.tiles() {
            outlined!(cpu, self.accumulate(cpu, step, tile, chunk.len()));
            outlined!(cpu, self.forward(cpu, step, stack, tile, chunk.len()));
        }
        let loss = outlined!(cpu, self.run_stack(cpu, step, stack, chunk));
        if step.learns {
            outlined!(cpu, self.choose(step.settings.importance_threshold, chunk.len(), loss));
            outlined!(cpu, self.credit_hints(cpu, stack * shape.hints));
            for tile in 0..shape.tiles() {
                outlined!(cpu, self.backward(cpu, step, stack, tile));
            }
            for accumulator in self.chosen.iter().flat_map(|chosen| [2 * chosen.place, 2 * chosen.place + 1])
            {
                let (pieces, threats) = (&self.inputs.pieces[accumulator], self.inputs.threats(accumulator));
                self.deltas.push(&step.model.factoriser, pieces, threats);
            }
        } else {
            self.usage.count_inputs(&self.inputs, chunk.len());
        }
        loss
    }

    #[inline(always)]
    fn sum_hints<C: Cpu>(&mut self, cpu: C, model: &Model, stack: usize) {
        let rows = &model.later.hints[stack * model.shape.hints..];
        let sums = self.l1.as_flattened_mut().iter_mut().zip(self.hinted.as_flattened_mut());
        for ((l1, hinted), hints) in sums.zip(&self.inputs.hints) {
            let mut sums = [cpu.zero(); 2];
            for &hint in hints {
                for (sum, weights) in sums.iter_mut().zip(&rows[usize::from(hint)]) {
                    *sum = cpu.add_f32(*sum, cpu.load(weights));
                }
            }
            [*l1, *hinted] = must_cast(sums);
        }
    }

    #[inline(always)]
    fn accumulate<C: Cpu>(&mut self, cpu: C, step: Step, tile: usize, samples: usize) {
        let (features, threats) = (step.model.shape.features(), step.model.shape.threat_features());
        let rows = &step.prepared.rows[tile * (features + 1)..][..features + 1];
        let threat_rows = &step.prepared.threat_rows[tile * threats..][..threats];
        let accumulators = &mut self.accumulators[tile][..2 * samples.next_multiple_of(BLOCK)];
        for (number, accumulator) in accumulators.iter_mut().enumerate() {
            for &coming in self.inputs.threats((number + 1) % ACCUMULATORS) {
                cpu.prefetch_lines(&threat_rows[coming as usize]);
            }
            let threats = [self.inputs.threats(number), &[]];
            let mut sums = Sums::<C>::of_threats(cpu, threats, |row| &threat_rows[row]);
            sums.add(&rows[features]);
            for &row in &self.inputs.pieces[number] {
                sums.add(&rows[usize::from(row)]);
            }
            sums.store(accumulator);
        }
    }

    #[inline(always)]
    fn forward<C: Cpu>(&mut self, cpu: C, step: Step, stack: usize, tile: usize, samples: usize) {
        let mut products = [[0.0; PAIRS]; BLOCK];
        for block in 0..samples.div_ceil(BLOCK) {
            for turn in 0..2 {
                for (sample, products) in products.iter_mut().enumerate() {
                    multiply(
                        products,
                        &factors(&self.accumulators[tile][2 * (BLOCK * block + sample) + turn]),
                    );
                }
                let weights = &step.model.later.l1[l1_index(&step.model.shape, stack, turn, tile)];
                add_product(cpu, &mut self.l1[block], &products, weights);
                if !step.learns {
                    self.usage.count_products(tile, &products);
                }
            }
        }
    }

    #[inline(always)]
    fn run_stack<C: Cpu>(&mut self, cpu: C, step: Step, stack: usize, chunk: &[Sample]) -> f32 {
        // A pass that only measures must leave the gradients alone.
        let mut unused = Zeroable::zeroed();
        let gradient = if step.learns { &mut self.gradients.stacks[stack] } else { &mut unused };
        let l2_transposed = &step.prepared.l2_transposed[stack];
        let mut pass = StackPass { stack: &step.model.later.stacks[stack], l2_transposed, gradient };
        let mut loss = 0.0;
        for ((l1, hinted), samples) in self.l1.iter_mut().zip(&mut *self.hinted).zip(chunk.chunks(BLOCK)) {
            let targets: [f32; BLOCK] = std::array::from_fn(|place| {
                samples.get(place).map_or(0.0, |sample| sample.target(step.settings.result_weight))
            });
            loss += pass.run(cpu, [l1, hinted], &targets[..samples.len()]);
        }
        loss
    }

    /// Moves the chosen samples' weighted deltas to the front. The last digits of the loss serve for
    /// chance, so that a run can be repeated.
    #[inline(always)]
    fn choose(&mut self, threshold: f32, samples: usize, loss: f32) {
        let (l1, hinted) = (self.l1.as_flattened_mut(), self.hinted.as_flattened_mut());
        let sizes: Vec<f32> = l1[..samples].iter().map(length).collect();
        choose(&sizes, threshold, f32::from(loss.to_bits() as u8) / 256.0, &mut self.chosen);
        for deltas in [l1, hinted] {
            for (place, chosen) in self.chosen.iter().enumerate() {
                deltas[place] = deltas[chosen.place].map(|delta| delta * chosen.weight);
            }
            deltas[self.chosen.len()..].fill([0.0; L1]);
        }
    }

    #[inline(always)]
    fn credit_hints<C: Cpu>(&mut self, cpu: C, first_row: usize) {
        let rows = &mut self.gradients.hints[first_row..];
        let deltas = self.l1.as_flattened().iter().zip(self.hinted.as_flattened());
        for ((l1, hinted), chosen) in deltas.zip(&self.chosen) {
            for &hint in &self.inputs.hints[chosen.place] {
                for (gradient, delta) in rows[usize::from(hint)].iter_mut().zip([l1, hinted]) {
                    *gradient = cpu.lanes(cpu.add_f32(cpu.load(gradient), cpu.load(delta)));
                }
            }
        }
    }

    #[inline(always)]
    fn backward<C: Cpu>(&mut self, cpu: C, step: Step, stack: usize, tile: usize) {
        let shape = &step.model.shape;
        let (penalty, scale) = (step.settings.sparsity / shape.width as f32, 1.0 / step.prepared.delta_unit);
        let first = self.deltas.len();
        let (deltas, mut products) = (&mut self.deltas.tiles[tile][first..], [[0.0; PAIRS]; BLOCK]);
        for (block, chosen) in self.chosen.chunks(BLOCK).enumerate() {
            for turn in 0..2 {
                let (index, mut slopes) = (l1_index(shape, stack, turn, tile), [[0.0; PAIRS]; BLOCK]);
                add_product(cpu, &mut slopes, &self.l1[block], &step.prepared.l1_transposed[index]);
                for (sample, chosen) in chosen.iter().enumerate() {
                    let accumulator = &self.accumulators[tile][2 * chosen.place + turn];
                    let (factors, penalty) = (factors(accumulator), penalty * chosen.weight);
                    multiply(&mut products[sample], &factors);
                    let deltas: &mut [[i16; PAIRS]; 2] =
                        must_cast_mut(&mut deltas[2 * (BLOCK * block + sample) + turn]);
                    let values: &[[i16; PAIRS]; 2] = must_cast_ref(accumulator);
                    for slope in &mut slopes[sample] {
                        *slope = within((*slope + penalty) * scale, LARGEST_DELTA);
                    }
                    for half in 0..2 {
                        for pair in 0..PAIRS {
                            let free = (values[half][pair] > 0) & (values[half][pair] < ACCUMULATOR_ONE);
                            let delta = round(slopes[sample][pair] * factors[1 - half][pair]);
                            deltas[half][pair] = if free { delta } else { 0 };
                        }
                    }
                }
                add_gradient(cpu, &mut self.gradients.l1[index], &products, &self.l1[block]);
            }
        }
    }
}
