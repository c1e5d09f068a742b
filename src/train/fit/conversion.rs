//! From the trainer's model to the engine's network, and back.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use diarch_nnue::{ACCUMULATOR_ONE, HINT_ONE, L1, Network, PRODUCT_ONE, Shape, TILE};

use super::model::{Model, PAIRS, Row, THREAT_ONE, l1_index, round};
use super::usage::Usage;

/// Fills `rows` from the tiles that `source` gives for each tile and row, with their pairs put in `order`.
fn reorder<T: Pod, Tile: Pod>(rows: &mut [Tile], order: &[usize], source: impl Fn(usize, usize) -> Tile) {
    let tiles = order.len() / PAIRS;
    for (row, new) in rows.chunks_mut(tiles).enumerate() {
        let old: Vec<_> = (0..tiles).map(|tile| source(tile, row)).collect();
        let (old, new): (&[[T; TILE]], &mut [[T; TILE]]) = (cast_slice(&old), cast_slice_mut(new));
        for (place, &pair) in order.iter().enumerate() {
            for half in [0, PAIRS] {
                new[place / PAIRS][place % PAIRS + half] = old[pair / PAIRS][pair % PAIRS + half];
            }
        }
    }
}

impl Model {
    /// The network for the engine.
    pub fn export(&self, usage: &Usage) -> Result<Network> {
        let order = usage.product_order();
        let mut network = Network::zeroed(self.shape)?;
        reorder::<i16, _>(&mut network.rows, &order, |tile, row| self.quantised_row(tile, row));
        reorder::<i8, _>(&mut network.threat_rows, &order, |tile, row| {
            self.quantised_threat_row(tile, row, usage.threat_step(row))
        });
        (0..self.shape.stacks).for_each(|stack| self.export_stack(&mut network, stack, &order));
        let hints = cast_slice_mut::<_, i16>(&mut network.hint_rows).iter_mut();
        for (rounded, weight) in hints.zip(cast_slice::<_, f32>(&self.later.hints)) {
            *rounded = round(weight * HINT_ONE);
        }
        Ok(network)
    }

    fn export_stack(&self, network: &mut Network, stack: usize, order: &[usize]) {
        let weights_of =
            |turn, pair: usize| self.later.l1[l1_index(&self.shape, stack, turn, pair / PAIRS)][pair % PAIRS];
        let inputs: Vec<_> =
            (0..2).flat_map(|turn| order.iter().map(move |&pair| weights_of(turn, pair))).collect();
        let groups = &mut network.l1_weights[stack * self.shape.width / 4..];
        network.stacks[stack] = self.later.stacks[stack];
        for output in 0..L1 {
            let step = inputs.iter().map(|weights| weights[output].abs()).fold(1e-6, f32::max) / 127.0;
            network.stacks[stack].l1_scales[output] = step / PRODUCT_ONE;
            for (input, weights) in inputs.iter().enumerate() {
                groups[input / 4][output][input % 4] = (weights[output] / step).round() as i8;
            }
        }
    }

    /// A model that scores as `network` does, to train on from. It may be wider, and have more buckets,
    /// a multiple of the stacks, and more inputs. New columns start from random weights, and at first
    /// nothing listens to them. Only hints can be left behind, which training then has to make up for.
    pub fn import(network: &Network, shape: Shape, seed: u64) -> Result<Self> {
        let old = network.shape;
        let fits = old.width <= shape.width
            && shape.stacks.is_multiple_of(old.stacks)
            && old.threat_features() <= shape.threat_features();
        ensure!(fits, "it has {}", super::flags_of(&old));
        let mut model = Self::random(shape, seed)?;
        (0..old.tiles()).for_each(|tile| model.import_tile(network, tile));
        model.later.l1.fill(Zeroable::zeroed());
        (0..shape.stacks).for_each(|stack| model.import_stack(network, stack));
        Ok(model)
    }

    fn import_stack(&mut self, network: &Network, stack: usize) {
        let (old, parent) = (network.shape, stack * network.shape.stacks / self.shape.stacks);
        self.later.stacks[stack] = network.stacks[parent];
        let scales = std::mem::take(&mut self.later.stacks[stack].l1_scales);
        let groups = &network.l1_weights[parent * old.width / 4..];
        for input in 0..old.width {
            let (turn, pair) = (input / (old.width / 2), input % (old.width / 2));
            self.later.l1[l1_index(&self.shape, stack, turn, pair / PAIRS)][pair % PAIRS] =
                std::array::from_fn(|output| {
                    f32::from(groups[input / 4][output][input % 4]) * scales[output] * PRODUCT_ONE
                });
        }
        let hints = &network.hint_rows[parent * old.hints..][..old.hints];
        for (weights, rounded) in self.later.hints[stack * self.shape.hints..].iter_mut().zip(hints) {
            *weights = rounded.map(|half| half.map(|weight| f32::from(weight) / HINT_ONE));
        }
    }

    /// Each bucket takes after the old one of its first key, and each threat after its old row.
    fn import_tile(&mut self, network: &Network, tile: usize) {
        let (shape, old, per_bucket) = (self.shape, network.shape, self.shape.geometry.features());
        let rows = &mut self.rows[tile * self.factoriser.rows()..][..self.factoriser.rows()];
        rows.fill([0.0; TILE]);

        let old_rows: &[[i16; TILE]] = cast_slice(&network.rows);
        let old_row = |feature: usize| {
            old_rows[feature * old.tiles() + tile]
                .map(|weight| f32::from(weight) / f32::from(ACCUMULATOR_ONE))
        };
        for (feature, row) in rows[..shape.features()].iter_mut().enumerate() {
            let key = shape.buckets.iter().position(|&bucket| usize::from(bucket) == feature / per_bucket);
            *row = old_row(usize::from(old.buckets[key.unwrap_or(0)]) * per_bucket + feature % per_bucket);
        }
        rows[self.factoriser.biases] = old_row(old.features());

        if let (Some(set), Some(old_set)) = (shape.threats, old.threats) {
            let (old_rows, old_index): (&[[i8; TILE]], _) =
                (cast_slice(&network.threat_rows), (old_set.index)());
            for (threat, row) in (set.index)().threats() {
                let Some(old_row) = old_index.row(threat) else { continue };
                rows[self.factoriser.threats.start + row] =
                    old_rows[old_row * old.tiles() + tile].map(|weight| f32::from(weight) / THREAT_ONE);
            }
        }
        (0..2).for_each(|level| self.factor_out(tile, level));
    }

    /// Moves the mean of the rows that share a virtual row into it, where weight decay spares it.
    fn factor_out(&mut self, tile: usize, level: usize) {
        let rows: &mut [Row] = &mut self.rows[tile * self.factoriser.rows()..];
        let links: Vec<_> = (0..self.factoriser.rows())
            .filter_map(|row| Some((row, self.factoriser.virtual_rows(row).nth(level)?)))
            .collect();
        let mut members = vec![0.0; self.factoriser.rows()];
        links.iter().for_each(|&(_, shared)| members[shared] += 1.0);
        for &(row, shared) in &links {
            rows[shared] =
                std::array::from_fn(|column| rows[shared][column] + rows[row][column] / members[shared]);
        }
        for &(row, shared) in &links {
            rows[row] = std::array::from_fn(|column| rows[row][column] - rows[shared][column]);
        }
    }
}
