//! One thread's forward and backward pass over a chunk of samples that share a head.
//!
//! The first layer is bound by cache, not arithmetic. So the pass works on one tile of columns at a
//! time, goes forward on the engine's own 16-bit weights, and on the way back adds up each feature's
//! deltas before it touches that feature's gradient.

use anyhow::Result;
use bytemuck::{Zeroable, must_cast, must_cast_ref};
use diarch_nnue::{Cpu, FeatureList, NARROW, Pages, SUM_ONE, Shape, TILE, Tile, WIDE, sum_rows};

use super::head::HeadPass;
use super::matrix::{BLOCK, Block, add_gradient, add_product, transposed};
use super::model::{Lane, Model, PAIRS, Row};
use crate::train::sample::Sample;

/// The most samples in a chunk.
pub const CHUNK: usize = 256;
/// A chunk's samples as each side sees them: the mover's view, then the other's.
const VIEWS: usize = 2 * CHUNK;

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
    pub result_weight: f32,
    /// The cost of the mean product. It keeps most products at zero, which the engine skips.
    pub sparsity: f32,
    /// Otherwise the pass only measures the loss and the activity.
    pub learns: bool,
}

pub struct Pass {
    /// Summed over all chunks since the optimiser last took them.
    pub gradients: Model,
    /// How often each product was not zero, in passes that do not learn.
    pub activity: Vec<u32>,
    features: Vec<FeatureList>,
    /// By tile and view.
    sums: Pages<[Tile; VIEWS]>,
    /// The narrow layer's sums on the way forward, and their deltas on the way back.
    narrow: Pages<Block<NARROW>>,
    /// Each view's deltas for the tile in hand.
    deltas: Pages<Row>,
    /// The views, listed feature by feature, and where each feature's list ends.
    occurrences: Vec<u16>,
    ends: Vec<u16>,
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

impl Pass {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self {
            gradients: Model::zeroed(shape)?,
            activity: vec![0; shape.width / 2],
            features: vec![FeatureList::new(); VIEWS],
            sums: Pages::zeroed(shape.width / TILE)?,
            narrow: Pages::zeroed(CHUNK / BLOCK)?,
            deltas: Pages::zeroed(VIEWS)?,
            occurrences: vec![0; VIEWS * 33],
            ends: vec![0; shape.features() + 1],
        })
    }

    /// The chunk's summed loss.
    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, work: Assignment, chunk: &[Sample]) -> f32 {
        let (model, shape) = (work.model, &work.model.shape);
        let head = shape.head(&shape.geometry, chunk[0].piece_count());
        let blocks = chunk.len().div_ceil(BLOCK);
        self.list_features(shape, chunk);
        self.narrow.fill(Zeroable::zeroed());
        for tile in 0..model.tiles() {
            self.forward(cpu, work, head, tile, blocks);
        }

        // A pass that only measures must leave the gradients alone.
        let mut unused = Zeroable::zeroed();
        let gradient = if work.learns { &mut self.gradients.heads[head] } else { &mut unused };
        let wide_transposed = &work.prepared.wide_transposed[head];
        let mut head_pass = HeadPass { head: &model.heads[head], wide_transposed, gradient };
        let mut loss = 0.0;
        for (narrow, samples) in self.narrow.iter_mut().zip(chunk.chunks(BLOCK)) {
            let targets: [f32; BLOCK] = std::array::from_fn(|place| {
                samples.get(place).map_or(0.0, |sample| sample.target(work.result_weight))
            });
            loss += head_pass.run(cpu, narrow, &targets[..samples.len()]);
        }

        if work.learns {
            self.sort_by_feature(2 * chunk.len(), shape.features());
            for tile in 0..model.tiles() {
                self.backward(cpu, work, head, tile, blocks);
                self.gather(cpu, tile);
            }
        }
        loss
    }

    #[inline(always)]
    fn list_features(&mut self, shape: &Shape, chunk: &[Sample]) {
        let geometry = &shape.geometry;
        let (last_piece, last_square) = (2 * geometry.kinds as u8 - 1, geometry.squares as u8 - 1);
        self.features.iter_mut().for_each(FeatureList::clear);
        for (sample, lists) in chunk.iter().zip(self.features.chunks_mut(2)) {
            let mut pieces = [(0, 0); 32];
            let mut squares_by_piece = [0; 16];
            let count = sample.piece_count().min(32);
            for (slot, (piece, square)) in pieces.iter_mut().zip(sample.pieces()) {
                // A foreign file can teach nonsense, but must not reach outside the weights.
                *slot = (piece.min(last_piece), square & last_square);
                squares_by_piece[usize::from(piece & 15)] = square;
            }
            for (turn, list) in lists.iter_mut().enumerate() {
                let side = sample.mover() ^ turn;
                let anchor = squares_by_piece[2 * usize::from(geometry.anchor.unwrap_or(0)) + side];
                let view = geometry.view(side, anchor, &shape.buckets);
                list.extend(
                    pieces[..count].iter().map(|&(piece, square)| geometry.feature(view, piece, square)),
                );
            }
        }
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
                    *sums =
                        sum_rows(cpu, &rows[features], [&self.features[view], &[]], |feature| &rows[feature]);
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
    fn backward<C: Cpu>(&mut self, cpu: C, work: Assignment, head: usize, tile: usize, blocks: usize) {
        let penalty = work.sparsity / work.model.shape.width as f32;
        let mut products = [[0.0; PAIRS]; BLOCK];
        for block in 0..blocks {
            for turn in 0..2 {
                let index = work.model.narrow_index(head, turn, tile);
                let mut slopes = [[penalty; PAIRS]; BLOCK];
                add_product(cpu, &mut slopes, &self.narrow[block], &work.prepared.narrow_transposed[index]);
                for (sample, (products, slopes)) in products.iter_mut().zip(&slopes).enumerate() {
                    let view = 2 * (BLOCK * block + sample) + turn;
                    let factors = factors(&self.sums[tile][view]);
                    multiply(products, &factors);
                    for (half, deltas) in self.deltas[view].as_chunks_mut::<PAIRS>().0.iter_mut().enumerate()
                    {
                        for pair in 0..PAIRS {
                            let free = (factors[half][pair] > 0.0) & (factors[half][pair] < 0.999);
                            let delta = slopes[pair] * factors[1 - half][pair];
                            deltas[pair] = if free { delta } else { 0.0 };
                        }
                    }
                }
                add_gradient(cpu, &mut self.gradients.narrow[index], &products, &self.narrow[block]);
            }
        }
    }

    /// A counting sort. Every view has the biases' feature.
    #[inline(always)]
    fn sort_by_feature(&mut self, views: usize, bias_feature: usize) {
        let (lists, ends) = (&self.features[..views], &mut self.ends[..]);
        ends.fill(0);
        for &feature in lists.iter().flatten() {
            ends[usize::from(feature)] += 1;
        }
        let mut start = 0;
        for end in ends.iter_mut() {
            start += std::mem::replace(end, start);
        }
        for (view, list) in (0..).zip(lists) {
            for &feature in list.iter().chain(&[bias_feature as u16]) {
                let end = &mut ends[usize::from(feature)];
                self.occurrences[usize::from(*end)] = view;
                *end += 1;
            }
        }
    }

    /// Adds the tile's deltas to the gradients of the features that they came from.
    #[inline(always)]
    fn gather<C: Cpu>(&mut self, cpu: C, tile: usize) {
        let rows_per_tile = self.gradients.rows_per_tile();
        let gradients = &mut self.gradients.rows[tile * rows_per_tile..];
        let deltas = &self.deltas[..VIEWS];
        let together = C::SPARE_VECTORS.min(TILE / 16);
        let mut start = 0;
        for (gradient, &end) in gradients.iter_mut().zip(&self.ends) {
            let views = &self.occurrences[std::mem::replace(&mut start, end.into())..end.into()];
            if views.is_empty() {
                continue;
            }
            let gradient: &mut [Lane] = gradient.as_chunks_mut().0;
            // The row is far off in memory, and arrives while the deltas are added up.
            gradient.iter().for_each(|lane| cpu.prefetch(lane));
            for first in (0..TILE / 16).step_by(together) {
                let mut sums = [cpu.zero(); TILE / 16];
                for &view in views {
                    let delta: &[Lane] = deltas[usize::from(view) % VIEWS].as_chunks().0;
                    for (sum, delta) in sums[..together].iter_mut().zip(&delta[first..]) {
                        *sum = cpu.add_f32(*sum, cpu.load(delta));
                    }
                }
                for (&sum, gradient) in sums[..together].iter().zip(&mut gradient[first..]) {
                    *gradient = cpu.lanes(cpu.add_f32(cpu.load(gradient), sum));
                }
            }
        }
    }
}
