//! Fitting a network to samples on the CPU.

mod checkpoint;
mod conversion;
mod deltas;
mod factoriser;
mod importance;
mod inputs;
mod matrix;
mod model;
mod optimiser;
mod pass;
mod prepared;
mod shape;
mod stack;
#[cfg(test)]
mod tests;
mod trainer;
mod usage;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use diarch_nnue::{Network, NetworkError, Shape};

pub use self::checkpoint::Checkpoint;
use self::inputs::Lister;
pub use self::inputs::list_inputs;
use self::model::Model;
use self::shape::flags_of;
pub use self::shape::shape_of;
use self::trainer::Trainer;
use super::dataset::{Dataset, RUN};
use crate::files;

const WARM_UP_STEPS: usize = 200;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub struct Plan {
    pub shape: Shape,
    pub lister: Lister,
    pub samples: u64,
    /// A run ends after this many of the samples, and leaves the rest to one that resumes.
    pub stop_at: u64,
    pub batch: usize,
    /// The learning rate after the warm-up. It falls in a line to zero.
    pub rate: f32,
    /// How much a game's result counts against the score.
    pub result_weight: f32,
    pub seed: u64,
    pub start: Start,
    pub network_path: PathBuf,
}

pub enum Start {
    Random,
    /// The weights of another fit's checkpoint, or of a network.
    From(PathBuf),
    /// Where this fit's own checkpoint left off.
    Resume,
}

pub enum News {
    Step {
        samples_seen: u64,
    },
    /// The losses are mean squared errors of the expected result.
    Saved {
        samples_seen: u64,
        /// None if the run had no step left to take.
        training_loss: Option<f64>,
        held_out_loss: f64,
    },
}

pub fn checkpoint_path(network_path: &Path) -> PathBuf {
    network_path.with_added_extension("checkpoint")
}

impl Plan {
    /// Trains, writing the network and a checkpoint as it goes. It ends early, with both saved, when
    /// `carry_on` says no.
    pub fn fit(&self, data: &mut Dataset, mut carry_on: impl FnMut(News) -> bool) -> Result<()> {
        let outputs = [self.network_path.clone(), checkpoint_path(&self.network_path)];
        files::check_apart(&data.files, &outputs)?;
        outputs.iter().try_for_each(|path| files::check_writable(path))?;
        let (mut trainer, mut samples_seen) = self.begin()?;
        let mut is_first_save = true;
        let held_out = data.held_out();
        let runs = self.batch.div_ceil(RUN);
        let (mut batch, mut losses, mut saved) = (Vec::new(), Vec::new(), Instant::now());
        loop {
            let mut going = samples_seen < self.stop_at;
            if going {
                data.draw(trainer.steps_taken, runs, &mut batch);
                losses.push(trainer.learn(&batch, self.rate_at(trainer.steps_taken, samples_seen)));
                samples_seen += batch.len() as u64;
                going = carry_on(News::Step { samples_seen }) && samples_seen < self.stop_at;
            }
            if !going || saved.elapsed() >= CHECKPOINT_INTERVAL {
                let held_out_loss = trainer.measure(&held_out);
                self.save(&trainer, samples_seen, std::mem::take(&mut is_first_save))?;
                // The last tenth of the steps is what compares with the held-out loss.
                let recent = &losses[losses.len() * 9 / 10..];
                let training_loss =
                    (!recent.is_empty()).then(|| recent.iter().sum::<f64>() / recent.len() as f64);
                going &= carry_on(News::Saved { samples_seen, training_loss, held_out_loss });
                (losses, saved) = (Vec::new(), Instant::now());
            }
            if !going {
                return Ok(());
            }
        }
    }

    /// The checkpoint of an earlier fit may hold days of work, so the first save sets it aside.
    fn save(&self, trainer: &Trainer, samples_seen: u64, is_first: bool) -> Result<()> {
        let checkpoint = checkpoint_path(&self.network_path);
        if is_first && checkpoint.is_file() && !matches!(self.start, Start::Resume) {
            files::set_aside(&checkpoint, "this fit was started without --resume")?;
        }
        files::replace(&self.network_path, &[&trainer.export()?.to_bytes()])?;
        Checkpoint::save(&checkpoint, trainer, samples_seen)
    }

    fn begin(&self) -> Result<(Trainer, u64)> {
        let trainer = |model| Trainer::new(model, self.lister, self.result_weight);
        match &self.start {
            Start::Random => Ok((trainer(Model::random(self.shape, self.seed)?)?, 0)),
            Start::From(path) => Ok((trainer(self.weights_in(path)?)?, 0)),
            Start::Resume => {
                let checkpoint = self.checkpoint(&checkpoint_path(&self.network_path))?;
                let mut trainer = trainer(checkpoint.model)?;
                trainer.optimiser = checkpoint.optimiser;
                trainer.steps_taken = checkpoint.steps_taken;
                Ok((trainer, checkpoint.samples_seen))
            }
        }
    }

    fn weights_in(&self, path: &Path) -> Result<Model> {
        let name = || path.display().to_string();
        match Network::read(std::fs::File::open(path).with_context(name)?, self.shape.geometry) {
            Err(NetworkError::NotANetwork) => Ok(self.checkpoint(path)?.model),
            network => Model::import(&network.with_context(name)?, self.shape, self.seed).with_context(name),
        }
    }

    /// It keeps its own choice of hints, which no option makes.
    fn checkpoint(&self, path: &Path) -> Result<Checkpoint> {
        let checkpoint = Checkpoint::load(path, self.shape.geometry)?;
        let found @ Shape { hints, .. } = checkpoint.model.shape;
        ensure!(found == Shape { hints, ..self.shape }, "{} has {}", path.display(), flags_of(&found));
        Ok(checkpoint)
    }

    fn rate_at(&self, steps_taken: usize, samples_seen: u64) -> f32 {
        let warmth = ((steps_taken + 1) as f32 / WARM_UP_STEPS as f32).min(1.0);
        self.rate * warmth * (1.0 - samples_seen as f32 / self.samples as f32)
    }
}
