//! AdamW. In the feature transformer it is lazy: it leaves alone the rows that a batch did not use.

use anyhow::Result;
use diarch_nnue::{Cpu, Shape, outlined};
use rayon::prelude::*;

use super::factoriser::Factoriser;
use super::model::{Model, Row, THREAT_ONE, within};

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.998;
/// Keeps the moments of unused weights from becoming denormal, which is slow.
const FLOOR: f32 = 1e-15;
/// A row is prefetched this many turns before its own.
const PREFETCH_DISTANCE: usize = 4;

/// What keeps a kind of weight small.
#[derive(Clone, Copy)]
struct Restraint {
    decay: f32,
    limit: f32,
}

/// Sums must stay within 16 bits.
const USUAL: Restraint = Restraint { decay: 0.03, limit: 1.98 };
const STACK: Restraint = Restraint { limit: 8.0, ..USUAL };
/// A threat's weights must fit in bytes.
const VIRTUAL_THREAT: Restraint = Restraint { limit: 127.0 / THREAT_ONE, ..USUAL };
/// Most threats are rare, and would learn their few samples by heart.
const THREAT: Restraint = Restraint { decay: 0.1, ..VIRTUAL_THREAT };

pub struct Optimiser {
    pub means: Model,
    pub squares: Model,
}

#[derive(Clone, Copy)]
pub struct Update {
    rate: f32,
    /// Undoes the moments' bias towards their start at zero.
    bias_correction: f32,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self { means: Model::zeroed(shape)?, squares: Model::zeroed(shape)? })
    }

    /// Takes a step and clears `gradients`. Of the feature transformer's rows it looks only at those in `used`.
    pub fn step<C: Cpu>(
        &mut self,
        cpu: C,
        model: &mut Model,
        gradients: &mut Model,
        used: &[usize],
        update: Update,
    ) {
        let (Self { means, squares }, Model { factoriser, rows, later, .. }) = (self, model);
        let tiles = [rows, &mut gradients.rows, &mut means.rows, &mut squares.rows]
            .map(|all| all.par_chunks_mut(factoriser.rows()));
        <(_, _, _, _)>::from(tiles).into_par_iter().for_each(|tile| {
            outlined!(cpu, update.apply_to_tile(cpu, factoriser, used, tile.into()));
        });

        let moments = means.later.sections_mut().into_iter().zip(squares.later.sections_mut());
        let sections = later.sections_mut().into_iter().zip(gradients.later.sections_mut()).zip(moments);
        for (((weights, gradients), (means, squares)), restraint) in sections.zip([USUAL, STACK, USUAL]) {
            outlined!(cpu, update.apply([weights, gradients, means, squares], restraint));
        }
    }
}

impl Update {
    /// That of step number `step`, counted from 1.
    pub fn new(step: usize, rate: f32) -> Self {
        let bias_correction = (1.0 - SMOOTHING.powf(step as f32)).sqrt() / (1.0 - MOMENTUM.powf(step as f32));
        Self { rate, bias_correction }
    }

    /// The rows fit in no cache, so each passes its gradient on to its virtual rows in the same visit.
    /// Those come later, and so have the whole of theirs by their turn.
    #[inline(always)]
    fn apply_to_tile<C: Cpu>(
        self,
        cpu: C,
        factoriser: &Factoriser,
        used: &[usize],
        [weights, gradients, means, squares]: [&mut [Row]; 4],
    ) {
        for (turn, &row) in used.iter().enumerate() {
            if let Some(&coming) = used.get(turn + PREFETCH_DISTANCE) {
                for all in [&*weights, gradients, means, squares] {
                    cpu.prefetch_lines(&all[coming]);
                }
            }
            let own = gradients[row];
            for shared in factoriser.virtual_rows(row) {
                gradients[shared].iter_mut().zip(&own).for_each(|(sum, part)| *sum += part);
            }
            let restraint = match row {
                _ if row < factoriser.threats.start => USUAL,
                _ if row < factoriser.threats.end => THREAT,
                _ => VIRTUAL_THREAT,
            };
            self.apply(
                [&mut weights[row], &mut gradients[row], &mut means[row], &mut squares[row]],
                restraint,
            );
        }
    }

    #[inline(always)]
    fn apply(
        self,
        [weights, gradients, means, squares]: [&mut [f32]; 4],
        Restraint { decay, limit }: Restraint,
    ) {
        for ((weight, gradient), (mean, square)) in
            weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
        {
            let gradient = std::mem::take(gradient) + FLOOR;
            *mean += (1.0 - MOMENTUM) * (gradient - *mean);
            *square += (1.0 - SMOOTHING) * (gradient * gradient - *square);
            let change = self.bias_correction * *mean / (square.sqrt() + 1e-5) + decay * *weight;
            // A weight that was read from a network may lie beyond the limit, and is not cut for that alone.
            *weight = within(*weight - self.rate * change, limit.max(weight.abs()));
        }
    }
}
