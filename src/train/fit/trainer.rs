//! One step of training, shared out over rayon's threads.

use anyhow::Result;
use diarch_nnue::{Cpu, CpuTask, Network, Simd, outlined};
use rayon::prelude::*;

use super::inputs::{CHUNK, Hinter, group};
use super::model::Model;
use super::optimiser::Optimiser;
use super::pass::{Assignment, Pass, Prepared};
use crate::train::sample::Sample;

/// See [`Assignment::sparsity`].
const SPARSITY: f32 = 0.004;
/// See [`Assignment::thrift`]. This leaves out half the samples, and adds a tenth to the gradients' variance.
const THRIFT: f32 = 1.5;

pub struct Trainer {
    pub model: Model,
    pub optimiser: Optimiser,
    pub steps_taken: usize,
    simd: Simd,
    hinter: Hinter,
    result_weight: f32,
    sparsity: f32,
    thrift: f32,
    prepared: Prepared,
    passes: Vec<Pass>,
}

enum Chore<'a> {
    Measure(&'a [Sample]),
    Learn(&'a [Sample], f32),
}

struct Errand<'a>(&'a mut Trainer, Chore<'a>);

impl CpuTask for Errand<'_> {
    type Output = f64;

    fn run<C: Cpu>(self, cpu: C) -> f64 {
        let Self(trainer, chore) = self;
        match chore {
            Chore::Measure(samples) => trainer.pass_over(cpu, samples, false),
            Chore::Learn(samples, rate) => {
                let loss = trainer.pass_over(cpu, samples, true);
                trainer.pool_gradients(cpu);
                trainer.steps_taken += 1;
                let gradients = &mut trainer.passes[0].gradients;
                trainer.optimiser.step(cpu, &mut trainer.model, gradients, trainer.steps_taken, rate);
                loss
            }
        }
    }
}

impl Trainer {
    pub fn new(model: Model, hinter: Hinter, result_weight: f32) -> Result<Self> {
        Ok(Self {
            optimiser: Optimiser::new(model.shape)?,
            steps_taken: 0,
            simd: Simd::chosen()?,
            hinter,
            result_weight,
            sparsity: SPARSITY,
            thrift: THRIFT,
            prepared: Prepared::zeroed(&model)?,
            passes: (0..rayon::current_num_threads())
                .map(|_| Pass::new(model.shape))
                .collect::<Result<_>>()?,
            model,
        })
    }

    /// Takes one step, and gives the batch's mean loss before it.
    pub fn learn(&mut self, batch: &[Sample], rate: f32) -> f64 {
        self.simd.run(Errand(self, Chore::Learn(batch, rate)))
    }

    /// The mean loss.
    pub fn measure(&mut self, samples: &[Sample]) -> f64 {
        self.passes.iter_mut().for_each(|pass| pass.activity.fill(0));
        self.simd.run(Errand(self, Chore::Measure(samples)))
    }

    /// The engine's network, laid out to be quick on the samples last measured.
    pub fn export(&self) -> Result<Network> {
        let activity = |pair: usize| self.passes.iter().map(|pass| pass.activity[pair]).sum();
        self.model.export(&(0..self.model.shape.width / 2).map(activity).collect::<Vec<_>>())
    }

    fn pass_over<C: Cpu>(&mut self, cpu: C, samples: &[Sample], learns: bool) -> f64 {
        self.prepare(cpu);
        let by_head = group(&self.model.shape, samples);
        let chunks: Vec<_> = by_head.iter().flat_map(|samples| samples.chunks(CHUNK)).collect();
        let Self { ref model, ref prepared, simd, hinter, result_weight, sparsity, thrift, .. } = *self;
        let work = Assignment { model, prepared, simd, hinter, result_weight, sparsity, thrift, learns };
        // Chunks are dealt out in turn rather than stolen, so that a run can be repeated exactly.
        let threads = self.passes.len();
        let run = |(thread, pass): (usize, &mut Pass)| {
            outlined!(cpu, {
                let mut loss = 0.0;
                for chunk in chunks.iter().skip(thread).step_by(threads) {
                    loss += f64::from(pass.run(cpu, work, chunk));
                }
                loss
            })
        };
        let losses: Vec<f64> = self.passes.par_iter_mut().enumerate().map(run).collect();
        losses.iter().sum::<f64>() / samples.len().max(1) as f64
    }

    fn prepare<C: Cpu>(&mut self, cpu: C) {
        let model = &self.model;
        self.prepared.transpose_later_layers(model);
        self.prepared.rows.par_chunks_mut(model.shape.features() + 1).enumerate().for_each(|(tile, rows)| {
            outlined!(cpu, {
                for (feature, row) in rows.iter_mut().enumerate() {
                    *row = bytemuck::must_cast(model.rounded_row(tile, feature));
                }
            });
        });
    }

    /// Moves all threads' gradients into the first's, and credits every bucket's to the shared rows.
    fn pool_gradients<C: Cpu>(&mut self, cpu: C) {
        let Some((Pass { gradients: total, .. }, others)) = self.passes.split_first_mut() else { return };
        for other in others {
            for (sums, parts) in total.sections_mut().into_iter().zip(other.gradients.sections_mut()) {
                sums.par_chunks_mut(8192).zip(parts.par_chunks_mut(8192)).for_each(|(sums, parts)| {
                    outlined!(cpu, {
                        sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += std::mem::take(part))
                    });
                });
            }
        }
        let (features, rows_per_tile) = (total.shape.features(), total.rows_per_tile());
        total.rows.par_chunks_mut(rows_per_tile).for_each(|tile| {
            let (own, shared) = tile.split_at_mut(features + 1);
            let shared = shared.as_flattened_mut();
            for bucket in own[..features].as_flattened().chunks(shared.len()) {
                outlined!(cpu, shared.iter_mut().zip(bucket).for_each(|(sum, part)| *sum += part));
            }
        });
    }
}

#[cfg(test)]
impl Trainer {
    /// The gradients of the summed loss alone, without the cost of activity.
    pub fn gradients_of_loss(&mut self, samples: &[Sample]) -> Model {
        (self.sparsity, self.thrift) = (0.0, 0.0);
        // After one step from rest, which moves nothing at this rate, the means are a tenth of the gradients.
        self.learn(samples, 0.0);
        let mut gradients =
            std::mem::replace(&mut self.optimiser, Optimiser::new(self.model.shape).unwrap()).means;
        gradients.sections_mut().into_iter().flatten().for_each(|mean| *mean *= 10.0);
        gradients
    }
}
