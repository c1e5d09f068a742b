//! AdamW. In the feature transformer it is lazy: it leaves alone the rows that a batch did not use.

use anyhow::Result;
use diarch_nnue::{Cpu, Shape, TILE, outlined};
use rayon::prelude::*;

use super::model::{Model, THREAT_ONE, within};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;
const WEIGHT_DECAY: f32 = 0.03;
/// For the pieces, L1, the stacks and the hints. Sums must stay within 16 bits.
const WEIGHT_LIMITS: [f32; 4] = [1.98, 1.98, 8.0, 1.98];
/// A threat's weights must fit in bytes.
const THREAT_LIMIT: f32 = 127.0 / THREAT_ONE;
/// Keeps the moments of unused weights from becoming denormal, which is slow.
const FLOOR: f32 = 1e-15;
/// The weights that one task takes.
const SHARE: usize = 64 * TILE;

pub struct Optimiser {
    pub means: Model,
    pub squares: Model,
}

#[derive(Clone, Copy)]
struct Update {
    rate: f32,
    /// Undoes the moments' bias towards their start at zero.
    bias_correction: f32,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self { means: Model::zeroed(shape)?, squares: Model::zeroed(shape)? })
    }

    /// Takes step number `step`, counted from 1, and clears `gradients`.
    pub fn step<C: Cpu>(&mut self, cpu: C, model: &mut Model, gradients: &mut Model, step: usize, rate: f32) {
        let bias_correction = (1.0 - SMOOTHING.powf(step as f32)).sqrt() / (1.0 - MOMENTUM.powf(step as f32));
        let update = Update { rate, bias_correction };
        let (rows, first_threat) = (model.factoriser.rows(), model.factoriser.threats.start);
        let moments = self.means.sections_mut().into_iter().zip(self.squares.sections_mut());
        let sections = model.sections_mut().into_iter().zip(gradients.sections_mut()).zip(moments);
        for (section, ((weights, gradients), (means, squares))) in sections.enumerate() {
            let [weights, gradients, means, squares] =
                [weights, gradients, means, squares].map(|all| all.par_chunks_mut(SHARE));
            let shares = (weights, gradients, means, squares).into_par_iter().enumerate();
            shares.for_each(|(share, (weights, gradients, means, squares))| {
                outlined!(cpu, {
                    if section > 0 {
                        return update.apply([weights, gradients, means, squares], WEIGHT_LIMITS[section]);
                    }
                    for start in (0..weights.len()).step_by(TILE) {
                        let is_threat = (share * SHARE + start) / TILE % rows >= first_threat;
                        let row =
                            [&mut *weights, gradients, means, squares].map(|all| &mut all[start..][..TILE]);
                        if is_used(row[1]) {
                            update.apply(row, if is_threat { THREAT_LIMIT } else { WEIGHT_LIMITS[0] });
                        }
                    }
                });
            });
        }
    }
}

#[inline(always)]
fn is_used(gradients: &[f32]) -> bool {
    gradients.iter().fold(0, |bits, gradient| bits | gradient.to_bits()) != 0
}

impl Update {
    #[inline(always)]
    fn apply(self, [weights, gradients, means, squares]: [&mut [f32]; 4], limit: f32) {
        for ((weight, gradient), (mean, square)) in
            weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
        {
            let gradient = std::mem::take(gradient) + FLOOR;
            *mean += (1.0 - MOMENTUM) * (gradient - *mean);
            *square += (1.0 - SMOOTHING) * (gradient * gradient - *square);
            let change = self.bias_correction * *mean / (square.sqrt() + 1e-5) + WEIGHT_DECAY * *weight;
            // A weight that was read from a network may lie beyond the limit, and is not cut for that alone.
            *weight = within(*weight - self.rate * change, limit.max(weight.abs()));
        }
    }
}
