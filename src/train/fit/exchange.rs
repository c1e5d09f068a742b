//! From the trainer's model to the engine's network, and back.

use anyhow::{Result, ensure};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use diarch_nnue::{ACTIVE_ONE, HINT_ONE, NARROW, Network, SUM_ONE, Shape, TILE};

use super::model::{Model, PAIRS, round};

impl Model {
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
        let hints = cast_slice_mut::<_, i16>(&mut network.hint_rows).iter_mut();
        for (rounded, weight) in hints.zip(cast_slice::<_, f32>(&self.hints)) {
            *rounded = round(weight * HINT_ONE);
        }
        Ok(network)
    }

    /// A model that scores as `network` does, to train on from. It may be wider, and have hints,
    /// more buckets and a multiple of the heads. New columns start from random weights, and at first
    /// nothing listens to them.
    pub fn import(network: &Network, shape: Shape, seed: u64) -> Result<Self> {
        let old = network.shape;
        let fits =
            old.width <= shape.width && shape.heads.is_multiple_of(old.heads) && old.hints <= shape.hints;
        ensure!(fits, "it has --width {} --heads {}", old.width, old.heads);
        let mut model = Self::random(shape, seed)?;
        let old_tiles = old.width / TILE;
        (0..old_tiles).for_each(|tile| model.import_tile(network, tile));
        model.narrow.fill(Zeroable::zeroed());
        (0..shape.heads).for_each(|head| model.import_head(network, head));
        Ok(model)
    }

    fn import_head(&mut self, network: &Network, head: usize) {
        let (old, parent) = (network.shape, head * network.shape.heads / self.shape.heads);
        self.heads[head] = network.heads[parent];
        let scales = std::mem::take(&mut self.heads[head].narrow_scales);
        let groups = &network.narrow_weights[parent * old.width / 4..];
        for input in 0..old.width {
            let (turn, pair) = (input / (old.width / 2), input % (old.width / 2));
            let index = self.narrow_index(head, turn, pair / PAIRS);
            self.narrow[index][pair % PAIRS] = std::array::from_fn(|output| {
                f32::from(groups[input / 4][output][input % 4]) * scales[output] * ACTIVE_ONE
            });
        }
        let hints = &network.hint_rows[parent * old.hints..][..old.hints];
        for (weights, rounded) in self.hints[head * old.hints..].iter_mut().zip(hints) {
            *weights = rounded.map(|half| half.map(|weight| f32::from(weight) / HINT_ONE));
        }
    }

    /// Each bucket takes after the old one of its first place, and what they have in common is shared.
    fn import_tile(&mut self, network: &Network, tile: usize) {
        let (shape, old, rows_per_tile) = (self.shape, network.shape, self.rows_per_tile());
        let (per_bucket, buckets) = (shape.geometry.features(), shape.bucket_count());
        let old_rows: &[[i16; TILE]] = cast_slice(&network.rows);
        let old_row = |feature: usize| {
            old_rows[feature * old.width / TILE + tile].map(|weight| f32::from(weight) / f32::from(SUM_ONE))
        };
        let parent = |bucket: usize| {
            let place = shape.buckets.iter().position(|&found| usize::from(found) == bucket);
            usize::from(old.buckets[place.unwrap_or(0)])
        };
        let (own, shared) =
            self.rows[tile * rows_per_tile..][..rows_per_tile].split_at_mut(shape.features() + 1);
        own[shape.features()] = old_row(old.features());
        for (feature, shared) in shared.iter_mut().enumerate() {
            let rows: Vec<_> =
                (0..buckets).map(|bucket| old_row(parent(bucket) * per_bucket + feature)).collect();
            *shared = std::array::from_fn(|column| {
                rows.iter().map(|row| row[column]).sum::<f32>() / buckets as f32
            });
            for (bucket, row) in rows.iter().enumerate() {
                own[bucket * per_bucket + feature] =
                    std::array::from_fn(|column| row[column] - shared[column]);
            }
        }
    }
}
