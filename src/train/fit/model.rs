//! The network in floating point, as the trainer keeps it. Gradients and the optimiser's moments
//! have the same layout.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut, must_cast};
use diarch_nnue::{ACCUMULATOR_ONE, L1, L2, LayerStack, Pages, Shape, THREAT_SCALE, TILE, ThreatTile, Tile};
use fastrand::Rng;

use super::factoriser::Factoriser;

/// One vector's worth of floats.
pub type Lane = [f32; 16];
/// A feature's weights within one tile.
pub type Row = [f32; TILE];
/// The products that one tile of an accumulator gives.
pub const PAIRS: usize = TILE / 2;
/// L1's weights for those products.
pub type L1Tile = [[f32; L1]; PAIRS];
/// A hint's weights for L1 and for the first half of L2.
pub type HintWeights = [Lane; 2];
/// In a threat's row this much stands for 1.
pub const THREAT_ONE: f32 = (ACCUMULATOR_ONE / THREAT_SCALE) as f32;

pub struct Model {
    pub shape: Shape,
    pub factoriser: Factoriser,
    /// The feature transformer, tile by tile so that a pass over one tile stays in cache. Each tile has
    /// the rows that the factoriser numbers.
    pub rows: Pages<Row>,
    pub later: LaterLayers,
}

pub struct LaterLayers {
    /// By stack, side (the mover first) and tile; see [`l1_index`].
    pub l1: Pages<L1Tile>,
    pub stacks: Pages<LayerStack>,
    /// By stack and hint.
    pub hints: Pages<HintWeights>,
}

pub fn l1_index(shape: &Shape, stack: usize, turn: usize, tile: usize) -> usize {
    (2 * stack + turn) * shape.tiles() + tile
}

/// Adding a large number pushes a float's fraction out, and leaves the nearest integer in its low bits.
#[inline(always)]
pub fn round(value: f32) -> i16 {
    (value + 1.5 * (1 << 23) as f32).to_bits() as i16
}

/// Unlike `clamp`, these comparisons are single instructions.
#[inline(always)]
pub fn within(value: f32, limit: f32) -> f32 {
    let capped = if value < limit { value } else { limit };
    if capped > -limit { capped } else { -limit }
}

impl LaterLayers {
    pub fn zeroed(shape: &Shape) -> Result<Self> {
        Ok(Self {
            l1: Pages::zeroed(shape.stacks * 2 * shape.tiles())?,
            stacks: Pages::zeroed(shape.stacks)?,
            hints: Pages::zeroed(shape.stacks * shape.hints)?,
        })
    }

    pub fn sections_mut(&mut self) -> [&mut [f32]; 3] {
        [cast_slice_mut(&mut self.l1), cast_slice_mut(&mut self.stacks), cast_slice_mut(&mut self.hints)]
    }
}

impl Model {
    pub fn zeroed(shape: Shape) -> Result<Self> {
        shape.check()?;
        let factoriser = Factoriser::new(&shape);
        let rows = Pages::zeroed(shape.tiles() * factoriser.rows())?;
        Ok(Self { shape, factoriser, rows, later: LaterLayers::zeroed(&shape)? })
    }

    /// Random weights. All buckets start alike, and so do all stacks. Threats start at zero.
    pub fn random(shape: Shape, seed: u64) -> Result<Self> {
        let mut model = Self::zeroed(shape)?;
        let mut random = Rng::with_seed(seed);
        let mut scatter =
            |weights: &mut [f32], reach: f32| weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
        let Self { factoriser, rows, later, .. } = &mut model;
        for tile in rows.chunks_mut(factoriser.rows()) {
            tile[factoriser.biases].fill(0.15);
            scatter(tile[factoriser.biases + 1..factoriser.threats.start].as_flattened_mut(), 0.08);
        }
        let (l1, stack) = (&mut later.l1[..2 * shape.tiles()], &mut later.stacks[0]);
        scatter(cast_slice_mut(l1), (12.0 / shape.width as f32).sqrt());
        scatter(stack.l2_weights.as_flattened_mut(), (3.0 / L2 as f32).sqrt());
        scatter(&mut stack.output_weights, 0.3);
        scatter(&mut stack.skip_weights, 0.3);
        stack.l1_biases.fill(0.2);
        stack.l2_biases.fill(0.2);
        let (l1, stack) = (l1.to_vec(), *stack);
        later.l1.chunks_mut(l1.len()).for_each(|copy| copy.copy_from_slice(&l1));
        later.stacks.fill(stack);
        Ok(model)
    }

    /// Every weight: the feature transformer's, L1's, the stacks' and the hints'.
    pub fn sections(&self) -> [&[f32]; 4] {
        let LaterLayers { l1, stacks, hints } = &self.later;
        [cast_slice(&self.rows), cast_slice(l1), cast_slice(stacks), cast_slice(hints)]
    }

    pub fn sections_mut(&mut self) -> [&mut [f32]; 4] {
        let [l1, stacks, hints] = self.later.sections_mut();
        [cast_slice_mut(&mut self.rows), l1, stacks, hints]
    }

    /// A piece feature's row, or the biases', as the engine has it.
    #[inline(always)]
    pub fn quantised_row(&self, tile: usize, feature: usize) -> Tile {
        let mut rounded = [0; TILE];
        for (rounded, weight) in rounded.iter_mut().zip(self.whole_row(tile, feature)) {
            *rounded = round(weight * f32::from(ACCUMULATOR_ONE));
        }
        must_cast(rounded)
    }

    /// Its weights are multiples of `step`, which is a power of two.
    #[inline(always)]
    pub fn quantised_threat_row(&self, tile: usize, threat: usize, step: f32) -> ThreatTile {
        let (mut rounded, row) = ([0; TILE], self.factoriser.threats.start + threat);
        let (scale, most_steps) = (THREAT_ONE / step, (127.0 / step).floor());
        for (rounded, weight) in rounded.iter_mut().zip(self.whole_row(tile, row)) {
            *rounded = (round(within(weight * scale, most_steps)) * step as i16) as i8;
        }
        must_cast(rounded)
    }

    /// With its virtual rows added.
    #[inline(always)]
    fn whole_row(&self, tile: usize, row: usize) -> Row {
        let rows = &self.rows[tile * self.factoriser.rows()..];
        let mut sums = rows[row];
        for shared in self.factoriser.virtual_rows(row) {
            sums.iter_mut().zip(&rows[shared]).for_each(|(sum, weight)| *sum += weight);
        }
        sums
    }
}
