//! The network in floating point, as the trainer keeps it. Gradients and the optimiser's moments
//! have the same layout.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use diarch_nnue::{ACTIVE_ONE, Head, NARROW, Network, Pages, SUM_ONE, Shape, TILE, WIDE};
use fastrand::Rng;

/// One vector's worth of floats.
pub type Lane = [f32; 16];
/// A feature's weights within one tile.
pub type Row = [f32; TILE];
/// The products that one side's tile of sums gives.
pub const PAIRS: usize = TILE / 2;
/// The narrow layer's weights for those products.
pub type NarrowTile = [[f32; NARROW]; PAIRS];

pub struct Model {
    pub shape: Shape,
    /// Tile by tile, so that a pass over one tile stays in cache. Each has a row for every feature and
    /// one for the biases, and then a bucket's worth of rows that are added to every bucket. Those let
    /// rare buckets learn from common ones.
    pub rows: Pages<Row>,
    /// By head, side (the mover first) and tile.
    pub narrow: Pages<NarrowTile>,
    pub heads: Pages<Head>,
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

    /// Every weight: the first layer's, the narrow layer's and the heads'.
    pub fn sections(&self) -> [&[f32]; 3] {
        [cast_slice(&self.rows), cast_slice(&self.narrow), cast_slice(&self.heads)]
    }

    pub fn sections_mut(&mut self) -> [&mut [f32]; 3] {
        [cast_slice_mut(&mut self.rows), cast_slice_mut(&mut self.narrow), cast_slice_mut(&mut self.heads)]
    }

    /// A feature's row as the engine has it: with the shared part added, and rounded.
    #[inline(always)]
    pub fn rounded_row(&self, tile: usize, feature: usize) -> [i16; TILE] {
        // Adding this pushes a float's fraction out, and leaves the rounded integer in its low bits.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let rows = &self.rows[tile * self.rows_per_tile()..];
        let features = self.shape.features();
        let shared = if feature < features {
            &rows[features + 1 + feature % self.shape.geometry.features()]
        } else {
            &[0.0; TILE]
        };
        let mut rounded = [0; TILE];
        for (rounded, (own, shared)) in rounded.iter_mut().zip(rows[feature].iter().zip(shared)) {
            *rounded = ((own + shared) * f32::from(SUM_ONE) + ROUNDER).to_bits() as i16;
        }
        rounded
    }

    /// The network for the engine. `activity` counts how often each product was not zero: products
    /// are put in that order, so that whole groups of them are zero more often and can be skipped.
    pub fn export(&self, activity: &[u32]) -> Result<Network> {
        let mut order: Vec<usize> = (0..self.shape.width / 2).collect();
        order.sort_by_key(|&pair| activity[pair]);
        let mut network = Network::zeroed(self.shape)?;
        for (feature, row) in network.rows.chunks_mut(self.tiles()).enumerate() {
            let old: Vec<_> = (0..self.tiles()).map(|tile| self.rounded_row(tile, feature)).collect();
            let new: &mut [[i16; TILE]] = cast_slice_mut(row);
            for (place, &pair) in order.iter().enumerate() {
                for half in [0, PAIRS] {
                    new[place / PAIRS][place % PAIRS + half] = old[pair / PAIRS][pair % PAIRS + half];
                }
            }
        }
        for (head, groups) in network.narrow_weights.chunks_mut(self.shape.width / 4).enumerate() {
            let weights_of =
                |turn, pair: usize| self.narrow[self.narrow_index(head, turn, pair / PAIRS)][pair % PAIRS];
            let inputs: Vec<_> =
                (0..2).flat_map(|turn| order.iter().map(move |&pair| weights_of(turn, pair))).collect();
            network.heads[head] = self.heads[head];
            for output in 0..NARROW {
                let step = inputs.iter().map(|weights| weights[output].abs()).fold(1e-6, f32::max) / 127.0;
                network.heads[head].narrow_scales[output] = step / ACTIVE_ONE;
                for (input, weights) in inputs.iter().enumerate() {
                    groups[input / 4][output][input % 4] = (weights[output] / step).round() as i8;
                }
            }
        }
        Ok(network)
    }
}
