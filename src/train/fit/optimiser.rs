//! AdamW.

use anyhow::Result;
use diarch_nnue::{Cpu, Shape, outlined};
use rayon::prelude::*;

use super::model::Model;

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;
const WEIGHT_DECAY: f32 = 0.03;
/// For the first layer, the narrow layer, the heads and the hints. Sums must stay within 16 bits.
const WEIGHT_LIMITS: [f32; 4] = [1.98, 1.98, 8.0, 1.98];
/// Keeps the moments of unused weights from becoming denormal, which is slow.
const FLOOR: f32 = 1e-15;
/// The weights that one task takes.
const SHARE: usize = 8192;

pub struct Optimiser {
    pub means: Model,
    pub squares: Model,
}

#[derive(Clone, Copy)]
struct Update {
    rate: f32,
    /// Undoes the moments' bias towards their start at zero.
    warming: f32,
    limit: f32,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self { means: Model::zeroed(shape)?, squares: Model::zeroed(shape)? })
    }

    /// Takes step number `step`, counted from 1, and clears `gradients`.
    pub fn step<C: Cpu>(&mut self, cpu: C, model: &mut Model, gradients: &mut Model, step: usize, rate: f32) {
        let warming = (1.0 - SMOOTHING.powf(step as f32)).sqrt() / (1.0 - MOMENTUM.powf(step as f32));
        let moments = self.means.sections_mut().into_iter().zip(self.squares.sections_mut());
        let sections = model.sections_mut().into_iter().zip(gradients.sections_mut()).zip(moments);
        for (((weights, gradients), (means, squares)), limit) in sections.zip(WEIGHT_LIMITS) {
            let update = Update { rate, warming, limit };
            let [weights, gradients, means, squares] =
                [weights, gradients, means, squares].map(|all| all.par_chunks_mut(SHARE));
            (weights, gradients, means, squares).into_par_iter().for_each(
                |(weights, gradients, means, squares)| {
                    outlined!(cpu, update.apply(weights, gradients, means, squares));
                },
            );
        }
    }
}

impl Update {
    #[inline(always)]
    fn apply(self, weights: &mut [f32], gradients: &mut [f32], means: &mut [f32], squares: &mut [f32]) {
        for ((weight, gradient), (mean, square)) in
            weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
        {
            let gradient = std::mem::take(gradient) + FLOOR;
            *mean += (1.0 - MOMENTUM) * (gradient - *mean);
            *square += (1.0 - SMOOTHING) * (gradient * gradient - *square);
            let change = self.warming * *mean / (square.sqrt() + 1e-5) + WEIGHT_DECAY * *weight;
            *weight = (*weight - self.rate * change).max(-self.limit).min(self.limit);
        }
    }
}
