//! The model in the forms that a pass reads fastest, made anew after each step.

use anyhow::Result;
use diarch_nnue::{Cpu, L1, L2, Pages, Shape, ThreatTile, Tile, outlined};
use rayon::prelude::*;

use super::deltas::LARGEST_DELTA;
use super::matrix::{length, transposed};
use super::model::{Model, PAIRS};

/// L1's deltas are seldom longer than this. What a longer one sends back may be clipped.
const LONG_L1_DELTA: f32 = 0.5;

pub struct Prepared {
    /// The engine's own integers, by tile and then feature. The biases are the last feature.
    pub rows: Pages<Tile>,
    pub threat_rows: Pages<ThreatTile>,
    pub l1_transposed: Vec<[[f32; PAIRS]; L1]>,
    pub l2_transposed: Vec<[[f32; L2]; L2]>,
    /// What 1 stands for in an accumulator's deltas.
    pub delta_unit: f32,
}

impl Prepared {
    pub fn zeroed(shape: &Shape) -> Result<Self> {
        Ok(Self {
            rows: Pages::zeroed(shape.tiles() * (shape.features() + 1))?,
            threat_rows: Pages::zeroed(shape.tiles() * shape.threat_features())?,
            l1_transposed: Vec::new(),
            l2_transposed: Vec::new(),
            delta_unit: 1.0,
        })
    }

    pub fn update<C: Cpu>(&mut self, cpu: C, model: &Model) {
        self.l1_transposed = model.later.l1.iter().map(transposed).collect();
        self.l2_transposed = model.later.stacks.iter().map(|stack| transposed(&stack.l2_weights)).collect();
        let longest_weights = model.later.l1.as_flattened().iter().map(length).fold(1e-6, f32::max);
        self.delta_unit = LONG_L1_DELTA * longest_weights / LARGEST_DELTA;

        self.rows.par_chunks_mut(model.shape.features() + 1).enumerate().for_each(|(tile, rows)| {
            outlined!(cpu, {
                for (feature, row) in rows.iter_mut().enumerate() {
                    *row = model.quantised_row(tile, feature);
                }
            });
        });
        self.threat_rows.par_chunks_mut(model.shape.threat_features().max(1)).enumerate().for_each(
            |(tile, rows)| {
                outlined!(cpu, {
                    for (threat, row) in rows.iter_mut().enumerate() {
                        *row = model.quantised_threat_row(tile, threat, 1.0);
                    }
                });
            },
        );
    }
}
