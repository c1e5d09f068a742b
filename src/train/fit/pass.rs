//! One thread's forward and backward pass over a chunk of samples that share a head.
//!
//! The first layer is bound by cache, not arithmetic. So the pass works on one tile of columns at a
//! time, goes forward on the engine's own 16-bit weights, and on the way back adds up each feature's
//! deltas, also in 16 bits, before it touches that feature's gradient.

use anyhow::Result;
use bytemuck::{Zeroable, must_cast, must_cast_mut, must_cast_ref};
use diarch_nnue::{Cpu, NARROW, Pages, SUM_ONE, Shape, Simd, TILE, Tile, WIDE, outlined, sum_rows};

use super::head::HeadPass;
use super::inputs::{CHUNK, ChunkInputs, Hinter, VIEWS};
use super::matrix::{BLOCK, Block, add_gradient, add_product, transposed};
use super::model::{Model, PAIRS, Row, round};
use super::thinning::{Chosen, MOST_WEIGHT, choose};
use crate::train::sample::Sample;

/// Deltas are rounded to 16 bits, on a scale that lets this many be added up.
const DELTAS_IN_SUM: usize = 16;
const LARGEST_DELTA: f32 = 2040.0;

/// The model in the forms that a pass reads fastest, made anew after each step.
pub struct Prepared {
    /// By tile, then feature; the biases are the last feature.
    pub rows: Pages<Tile>,
    narrow_transposed: Vec<[[f32; PAIRS]; NARROW]>,
    wide_transposed: Vec<[[f32; WIDE]; WIDE]>,
}

impl Prepared {
    pub fn zeroed(model: &Model) -> Result<Self> {
        let rows = Pages::zeroed(model.tiles() * (model.shape.features() + 1))?;
        Ok(Self { rows, narrow_transposed: Vec::new(), wide_transposed: Vec::new() })
    }

    pub fn transpose_later_layers(&mut self, model: &Model) {
        self.narrow_transposed = model.narrow.iter().map(transposed).collect();
        self.wide_transposed = model.heads.iter().map(|head| transposed(&head.wide_weights)).collect();
    }
}

/// What a pass is to do with a chunk.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub model: &'a Model,
    pub prepared: &'a Prepared,
    pub simd: Simd,
    pub hinter: Hinter,
    pub result_weight: f32,
    /// The cost of the mean product. It keeps most products at zero, which the engine skips.
    pub sparsity: f32,
    /// See [`choose`]. At 0 every sample is learnt from.
    pub thrift: f32,
    /// Otherwise the pass only measures the loss and the activity.
    pub learns: bool,
}

impl Assignment<'_> {
    #[inline(always)]
    fn penalty(&self) -> f32 {
        self.sparsity / self.model.shape.width as f32
    }
}

pub struct Pass {
    /// Summed over all chunks since the optimiser last took them.
    pub gradients: Model,
    /// How often each product was not zero, in passes that do not learn.
    pub activity: Vec<u32>,
    inputs: ChunkInputs,
    /// By tile and view.
    sums: Pages<[Tile; VIEWS]>,
    /// The narrow layer's sums on the way forward, and their deltas on the way back.
    narrow: Pages<Block<NARROW>>,
    /// The same for what the hints add to the wide layer.
    hinted: Pages<Block<NARROW>>,
    /// The samples that go back through the first layer.
    chosen: Vec<Chosen>,
    /// Each of their views' deltas for the tile in hand.
    deltas: Pages<Tile>,
}

/// The two halves of a tile of sums, clamped and in real units.
#[inline(always)]
fn factors(sums: &Tile) -> [[f32; PAIRS]; 2] {
    let mut factors = [0.0; TILE];
    for (factor, sum) in factors.iter_mut().zip(must_cast_ref::<_, [i16; TILE]>(sums)) {
        *factor = f32::from((*sum).clamp(0, SUM_ONE)) * (1.0 / f32::from(SUM_ONE));
    }
    must_cast(factors)
}

#[inline(always)]
fn multiply(products: &mut [f32; PAIRS], [left, right]: &[[f32; PAIRS]; 2]) {
    for (product, (left, right)) in products.iter_mut().zip(left.iter().zip(right)) {
        *product = left * right;
    }
}

#[inline(always)]
fn length(vector: &[f32; NARROW]) -> f32 {
    let quarters: [f32; 4] =
        std::array::from_fn(|lane| (0..4).map(|part| vector[4 * part + lane].powi(2)).sum());
    quarters.iter().sum::<f32>().sqrt()
}

impl Pass {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self {
            gradients: Model::zeroed(shape)?,
            activity: vec![0; shape.width / 2],
            inputs: ChunkInputs::new(&shape),
            sums: Pages::zeroed(shape.width / TILE)?,
            narrow: Pages::zeroed(CHUNK / BLOCK)?,
            chosen: Vec::new(),
            deltas: Pages::zeroed(VIEWS)?,
            hinted: Pages::zeroed(CHUNK / BLOCK)?,
        })
    }

    /// The chunk's summed loss.
    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, work: Assignment, chunk: &[Sample]) -> f32 {
        let (model, shape) = (work.model, &work.model.shape);
        let head = shape.head(&shape.geometry, chunk[0].piece_count());
        let blocks = chunk.len().div_ceil(BLOCK);
        outlined!(cpu, self.inputs.list(shape, work.simd, work.hinter, chunk));
        outlined!(cpu, self.sum_hints(cpu, model, head));
        for tile in 0..model.tiles() {
            outlined!(cpu, self.forward(cpu, work, head, tile, blocks));
        }

        // A pass that only measures must leave the gradients alone.
        let mut unused = Zeroable::zeroed();
        let gradient = if work.learns { &mut self.gradients.heads[head] } else { &mut unused };
        let wide_transposed = &work.prepared.wide_transposed[head];
        let mut head_pass = HeadPass { head: &model.heads[head], wide_transposed, gradient };
        let mut loss = 0.0;
        for ((narrow, hinted), samples) in
            self.narrow.iter_mut().zip(&mut *self.hinted).zip(chunk.chunks(BLOCK))
        {
            let targets: [f32; BLOCK] = std::array::from_fn(|place| {
                samples.get(place).map_or(0.0, |sample| sample.target(work.result_weight))
            });
            loss += head_pass.run(cpu, [narrow, hinted], &targets[..samples.len()]);
        }

        if work.learns {
            outlined!(cpu, self.thin(work.thrift, chunk.len(), loss));
            outlined!(cpu, self.credit_hints(cpu, head));
            outlined!(cpu, self.inputs.sort_by_feature(2 * self.chosen.len()));
            let unit = outlined!(cpu, self.delta_unit(work, head));
            for tile in 0..model.tiles() {
                outlined!(cpu, self.backward(cpu, work, head, tile, unit));
                outlined!(cpu, self.gather(cpu, tile, unit));
            }
        }
        loss
    }

    #[inline(always)]
    fn sum_hints<C: Cpu>(&mut self, cpu: C, model: &Model, head: usize) {
        let rows = &model.hints[head * model.shape.hints..];
        let sums = self.narrow.as_flattened_mut().iter_mut().zip(self.hinted.as_flattened_mut());
        for ((narrow, hinted), hints) in sums.zip(&self.inputs.hints) {
            let mut sums = [cpu.zero(); 2];
            for &hint in hints {
                for (sum, weights) in sums.iter_mut().zip(&rows[usize::from(hint)]) {
                    *sum = cpu.add_f32(*sum, cpu.load(weights));
                }
            }
            [*narrow, *hinted] = must_cast(sums);
        }
    }

    /// Moves the chosen samples' inputs and weighted deltas to the front. The last digits of the loss
    /// serve for chance, so that a run can be repeated.
    #[inline(always)]
    fn thin(&mut self, thrift: f32, samples: usize, loss: f32) {
        let (narrow, hinted) = (self.narrow.as_flattened_mut(), self.hinted.as_flattened_mut());
        let sizes: Vec<f32> = narrow[..samples].iter().map(length).collect();
        choose(&sizes, thrift, f32::from(loss.to_bits() as u8) / 256.0, &mut self.chosen);
        for deltas in [narrow, hinted] {
            for (place, chosen) in self.chosen.iter().enumerate() {
                deltas[place] = deltas[chosen.place].map(|delta| delta * chosen.weight);
            }
            deltas[self.chosen.len()..].fill([0.0; NARROW]);
        }
        self.inputs.keep(self.chosen.iter().map(|chosen| chosen.place));
    }

    #[inline(always)]
    fn credit_hints<C: Cpu>(&mut self, cpu: C, head: usize) {
        let first = head * self.gradients.shape.hints;
        let rows = &mut self.gradients.hints[first..];
        let deltas = self.narrow.as_flattened().iter().zip(self.hinted.as_flattened());
        for ((narrow, hinted), hints) in deltas.zip(&self.inputs.hints[..self.chosen.len()]) {
            for &hint in hints {
                for (gradient, delta) in rows[usize::from(hint)].iter_mut().zip([narrow, hinted]) {
                    *gradient = cpu.lanes(cpu.add_f32(cpu.load(gradient), cpu.load(delta)));
                }
            }
        }
    }

    /// What 1 stands for in the first layer's deltas. No dot product exceeds that of the longest vectors.
    #[inline(always)]
    fn delta_unit(&self, work: Assignment, head: usize) -> f32 {
        let longest = |vectors: &[[f32; NARROW]]| vectors.iter().map(length).fold(0.0, f32::max);
        let model = work.model;
        let weights = &model.narrow[model.narrow_index(head, 0, 0)..][..2 * model.tiles()];
        let deltas = &self.narrow.as_flattened()[..self.chosen.len()];
        let largest = longest(deltas) * longest(weights.as_flattened()) + MOST_WEIGHT * work.penalty();
        largest.max(1e-9) / LARGEST_DELTA
    }

    #[inline(always)]
    fn forward<C: Cpu>(&mut self, cpu: C, work: Assignment, head: usize, tile: usize, blocks: usize) {
        let features = work.model.shape.features();
        let rows = &work.prepared.rows[tile * (features + 1)..][..features + 1];
        let mut products = [[0.0; PAIRS]; BLOCK];
        for block in 0..blocks {
            for turn in 0..2 {
                for (sample, products) in products.iter_mut().enumerate() {
                    let view = 2 * (BLOCK * block + sample) + turn;
                    let sums = &mut self.sums[tile][view];
                    *sums = sum_rows(cpu, &rows[features], [&self.inputs.features[view], &[]], |feature| {
                        &rows[feature]
                    });
                    multiply(products, &factors(sums));
                }
                let weights = &work.model.narrow[work.model.narrow_index(head, turn, tile)];
                add_product(cpu, &mut self.narrow[block], &products, weights);
                if !work.learns {
                    self.count_activity(tile, &products);
                }
            }
        }
    }

    fn count_activity(&mut self, tile: usize, products: &Block<PAIRS>) {
        for products in products {
            for (count, &product) in self.activity[tile * PAIRS..].iter_mut().zip(products) {
                *count += u32::from(product * diarch_nnue::ACTIVE_ONE >= 0.5);
            }
        }
    }

    #[inline(always)]
    fn backward<C: Cpu>(&mut self, cpu: C, work: Assignment, head: usize, tile: usize, unit: f32) {
        let (penalty, scale) = (work.penalty(), 1.0 / unit);
        let mut products = [[0.0; PAIRS]; BLOCK];
        for (block, chosen) in self.chosen.chunks(BLOCK).enumerate() {
            for turn in 0..2 {
                let index = work.model.narrow_index(head, turn, tile);
                let mut slopes = [[0.0; PAIRS]; BLOCK];
                add_product(cpu, &mut slopes, &self.narrow[block], &work.prepared.narrow_transposed[index]);
                for (sample, ((products, slopes), chosen)) in
                    products.iter_mut().zip(&slopes).zip(chosen).enumerate()
                {
                    let (sums, penalty) =
                        (&self.sums[tile][2 * chosen.place + turn], penalty * chosen.weight);
                    let factors = factors(sums);
                    multiply(products, &factors);
                    let view = 2 * (BLOCK * block + sample) + turn;
                    let deltas: &mut [[i16; PAIRS]; 2] = must_cast_mut(&mut self.deltas[view]);
                    let sums: &[[i16; PAIRS]; 2] = must_cast_ref(sums);
                    for half in 0..2 {
                        for pair in 0..PAIRS {
                            let free = (sums[half][pair] > 0) & (sums[half][pair] < SUM_ONE);
                            let delta = round((slopes[pair] + penalty) * scale * factors[1 - half][pair]);
                            deltas[half][pair] = if free { delta } else { 0 };
                        }
                    }
                }
                add_gradient(cpu, &mut self.gradients.narrow[index], &products, &self.narrow[block]);
            }
        }
    }

    /// Adds the tile's deltas to the gradients of the features that they came from.
    #[inline(always)]
    fn gather<C: Cpu>(&mut self, cpu: C, tile: usize, unit: f32) {
        let rows_per_tile = self.gradients.rows_per_tile();
        let gradients: &mut [Row] = &mut self.gradients.rows[tile * rows_per_tile..];
        let deltas = &self.deltas[..VIEWS];
        // Rows are far off in memory, so each is sent for some turns before its own.
        let mut coming = self.inputs.views_by_feature().skip(4);
        for (feature, views) in self.inputs.views_by_feature() {
            if let Some((feature, _)) = coming.next() {
                gradients[feature].iter().step_by(16).for_each(|line| cpu.prefetch(line));
            }
            for views in views.chunks(DELTAS_IN_SUM) {
                let sums = sum_rows(cpu, &Zeroable::zeroed(), [views, &[]], |view| &deltas[view]);
                for (gradient, &sum) in gradients[feature].iter_mut().zip(sums.as_flattened()) {
                    *gradient += unit * f32::from(sum);
                }
            }
        }
    }
}
