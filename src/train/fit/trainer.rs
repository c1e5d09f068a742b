//! One step of training, shared out over rayon's threads.

use anyhow::Result;
use diarch_nnue::{Cpu, CpuTask, Network, Simd, outlined};
use rayon::prelude::*;

use super::deltas::{CHUNKS_IN_ROUND, gather};
use super::inputs::{CHUNK, Lister, group};
use super::model::Model;
use super::optimiser::{Optimiser, Update};
use super::pass::{Pass, PassSettings, Step};
use super::prepared::Prepared;
use super::usage::Usage;
use crate::train::sample::Sample;

/// See [`PassSettings::sparsity`].
const SPARSITY: f32 = 0.004;
/// This leaves out half the samples, and adds a tenth to the gradients' variance.
const IMPORTANCE_THRESHOLD: f32 = 1.5;

pub struct Trainer {
    pub model: Model,
    pub optimiser: Optimiser,
    pub steps_taken: usize,
    settings: PassSettings,
    prepared: Prepared,
    gradients: Model,
    passes: Vec<Pass>,
}

/// Gives the mean loss of the samples, and with a learning rate takes a step.
struct Batch<'a> {
    trainer: &'a mut Trainer,
    samples: &'a [Sample],
    rate: Option<f32>,
}

impl CpuTask for Batch<'_> {
    type Output = f64;

    fn run<C: Cpu>(self, cpu: C) -> f64 {
        let Self { trainer, samples, rate } = self;
        trainer.prepared.update(cpu, &trainer.model);
        let by_stack = group(&trainer.model.shape, samples);
        let chunks: Vec<_> = by_stack.iter().flat_map(|samples| samples.chunks(CHUNK)).collect();
        let (mut loss, mut is_used) = (0.0, vec![false; trainer.model.factoriser.rows()]);
        for round in chunks.chunks(CHUNKS_IN_ROUND * trainer.passes.len()) {
            loss += trainer.pass_over(cpu, round, rate.is_some());
            if rate.is_some() {
                trainer.gather_deltas(cpu, &mut is_used);
            }
        }
        if let Some(rate) = rate {
            let used = trainer.model.factoriser.with_virtual_rows(is_used);
            trainer.take_step(cpu, &used, rate);
        }
        loss / samples.len().max(1) as f64
    }
}

impl Trainer {
    pub fn new(model: Model, lister: Lister, result_weight: f32) -> Result<Self> {
        let (shape, simd) = (model.shape, Simd::chosen()?);
        let (sparsity, importance_threshold) = (SPARSITY, IMPORTANCE_THRESHOLD);
        Ok(Self {
            optimiser: Optimiser::new(shape)?,
            steps_taken: 0,
            settings: PassSettings { simd, lister, result_weight, sparsity, importance_threshold },
            prepared: Prepared::zeroed(&shape)?,
            gradients: Model::zeroed(shape)?,
            passes: (0..rayon::current_num_threads()).map(|_| Pass::new(shape)).collect::<Result<_>>()?,
            model,
        })
    }

    /// Takes one step, and gives the batch's mean loss before it.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) -> f64 {
        self.settings.simd.run(Batch { trainer: self, samples, rate: Some(rate) })
    }

    /// The mean loss.
    pub fn measure(&mut self, samples: &[Sample]) -> f64 {
        self.passes.iter_mut().for_each(|pass| pass.usage = Usage::new(&self.model.shape));
        self.settings.simd.run(Batch { trainer: self, samples, rate: None })
    }

    /// The engine's network, laid out and rounded to suit the samples last measured.
    pub fn export(&self) -> Result<Network> {
        let usages = self.passes.iter().map(|pass| &pass.usage);
        self.model.export(&usages.fold(Usage::new(&self.model.shape), Usage::plus))
    }

    /// The summed loss.
    fn pass_over<C: Cpu>(&mut self, cpu: C, chunks: &[&[Sample]], learns: bool) -> f64 {
        let step = Step { model: &self.model, prepared: &self.prepared, settings: self.settings, learns };
        // Chunks are dealt out in turn rather than stolen, so that a run can be repeated exactly.
        let threads = self.passes.len();
        let run = |(thread, pass): (usize, &mut Pass)| {
            outlined!(cpu, {
                let mut loss = 0.0;
                for chunk in chunks.iter().skip(thread).step_by(threads) {
                    loss += f64::from(pass.run(cpu, step, chunk));
                }
                outlined!(cpu, pass.deltas.sort(&step.model.factoriser));
                loss
            })
        };
        let losses: Vec<f64> = self.passes.par_iter_mut().enumerate().map(run).collect();
        losses.iter().sum()
    }

    /// Adds the deltas to the gradients of their rows, and marks those rows as used.
    fn gather_deltas<C: Cpu>(&mut self, cpu: C, is_used: &mut [bool]) {
        let Model { factoriser, rows, .. } = &mut self.gradients;
        let deltas: Vec<_> = self.passes.iter().map(|pass| &pass.deltas).collect();
        deltas.iter().flat_map(|deltas| &deltas.used_rows).for_each(|&row| is_used[row] = true);
        rows.par_chunks_mut(factoriser.rows()).enumerate().for_each(|(tile, rows)| {
            outlined!(cpu, gather(cpu, &deltas, (tile, self.prepared.delta_unit), rows));
        });
    }

    fn take_step<C: Cpu>(&mut self, cpu: C, used_rows: &[usize], rate: f32) {
        for pass in &mut self.passes {
            for (sums, parts) in
                self.gradients.later.sections_mut().into_iter().zip(pass.gradients.sections_mut())
            {
                sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += std::mem::take(part));
            }
        }
        self.steps_taken += 1;
        let update = Update::new(self.steps_taken, rate);
        self.optimiser.step(cpu, &mut self.model, &mut self.gradients, used_rows, update);
    }
}

#[cfg(test)]
impl Trainer {
    /// The gradients of the summed loss alone, without the cost of activity.
    pub fn gradients_of_loss(&mut self, samples: &[Sample]) -> Model {
        (self.settings.sparsity, self.settings.importance_threshold) = (0.0, 0.0);
        // After one step from rest, which moves nothing at this rate, the means are a tenth of the gradients.
        self.learn(samples, 0.0);
        let mut gradients =
            std::mem::replace(&mut self.optimiser, Optimiser::new(self.model.shape).unwrap()).means;
        gradients.sections_mut().into_iter().flatten().for_each(|mean| *mean *= 10.0);
        gradients
    }
}
