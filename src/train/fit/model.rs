//! The network in floating point, as the trainer keeps it. Gradients and the optimiser's moments
//! have the same layout.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use diarch_nnue::{Head, NARROW, Pages, SUM_ONE, Shape, TILE, WIDE};
use fastrand::Rng;

/// One vector's worth of floats.
pub type Lane = [f32; 16];
/// A feature's weights within one tile.
pub type Row = [f32; TILE];
/// The products that one side's tile of sums gives.
pub const PAIRS: usize = TILE / 2;
/// The narrow layer's weights for those products.
pub type NarrowTile = [[f32; NARROW]; PAIRS];
/// A hint's weights for the narrow layer and for the first half of the wide one.
pub type HintWeights = [Lane; 2];

pub struct Model {
    pub shape: Shape,
    /// Tile by tile, so that a pass over one tile stays in cache. Each has a row for every feature and
    /// one for the biases, and then a bucket's worth of rows that are added to every bucket. Those let
    /// rare buckets learn from common ones.
    pub rows: Pages<Row>,
    /// By head, side (the mover first) and tile.
    pub narrow: Pages<NarrowTile>,
    pub heads: Pages<Head>,
    /// By head and hint.
    pub hints: Pages<HintWeights>,
}

/// Adding a large number pushes a float's fraction out, and leaves the nearest integer in its low bits.
#[inline(always)]
pub fn round(value: f32) -> i16 {
    (value + 1.5 * (1 << 23) as f32).to_bits() as i16
}

impl Model {
    pub fn zeroed(shape: Shape) -> Result<Self> {
        shape.check()?;
        let tiles = shape.width / TILE;
        Ok(Self {
            shape,
            rows: Pages::zeroed(tiles * (shape.features() + 1 + shape.geometry.features()))?,
            narrow: Pages::zeroed(shape.heads * 2 * tiles)?,
            heads: Pages::zeroed(shape.heads)?,
            hints: Pages::zeroed(shape.heads * shape.hints)?,
        })
    }

    /// Random weights. All buckets start alike, and so do all heads.
    pub fn random(shape: Shape, seed: u64) -> Result<Self> {
        let mut model = Self::zeroed(shape)?;
        let mut random = Rng::with_seed(seed);
        let mut scatter =
            |weights: &mut [f32], reach: f32| weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
        let rows_per_tile = model.rows_per_tile();
        for tile in model.rows.chunks_mut(rows_per_tile) {
            tile[shape.features()].fill(0.15);
            scatter(tile[shape.features() + 1..].as_flattened_mut(), 0.08);
        }
        let (narrow, head) = (&mut model.narrow[..2 * shape.width / TILE], &mut model.heads[0]);
        scatter(cast_slice_mut(narrow), (12.0 / shape.width as f32).sqrt());
        scatter(head.wide_weights.as_flattened_mut(), (3.0 / WIDE as f32).sqrt());
        scatter(&mut head.output_weights, 0.3);
        scatter(&mut head.skip_weights, 0.3);
        head.narrow_biases.fill(0.2);
        head.wide_biases.fill(0.2);
        let (narrow, head) = (narrow.to_vec(), *head);
        model.narrow.chunks_mut(narrow.len()).for_each(|copy| copy.copy_from_slice(&narrow));
        model.heads.fill(head);
        Ok(model)
    }

    pub fn tiles(&self) -> usize {
        self.shape.width / TILE
    }

    pub fn rows_per_tile(&self) -> usize {
        self.rows.len() / self.tiles()
    }

    pub fn narrow_index(&self, head: usize, turn: usize, tile: usize) -> usize {
        (2 * head + turn) * self.tiles() + tile
    }

    /// Every weight: the first layer's, the narrow layer's, the heads' and the hints'.
    pub fn sections(&self) -> [&[f32]; 4] {
        [cast_slice(&self.rows), cast_slice(&self.narrow), cast_slice(&self.heads), cast_slice(&self.hints)]
    }

    pub fn sections_mut(&mut self) -> [&mut [f32]; 4] {
        [
            cast_slice_mut(&mut self.rows),
            cast_slice_mut(&mut self.narrow),
            cast_slice_mut(&mut self.heads),
            cast_slice_mut(&mut self.hints),
        ]
    }

    /// A feature's row as the engine has it: with the shared part added, and rounded.
    #[inline(always)]
    pub fn rounded_row(&self, tile: usize, feature: usize) -> [i16; TILE] {
        let rows = &self.rows[tile * self.rows_per_tile()..];
        let features = self.shape.features();
        let shared = if feature < features {
            &rows[features + 1 + feature % self.shape.geometry.features()]
        } else {
            &[0.0; TILE]
        };
        let mut rounded = [0; TILE];
        for (rounded, (own, shared)) in rounded.iter_mut().zip(rows[feature].iter().zip(shared)) {
            *rounded = round((own + shared) * f32::from(SUM_ONE));
        }
        rounded
    }
}
