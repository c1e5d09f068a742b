//! The engines that a thread has started so far, kept from one puzzle or game to the next.

use anyhow::Result;
use diarch_core::analysis::{Analysable, AnalysisEngine, BuiltIn};

use super::Batch;
use crate::client::{ClientProtocol, Outside};
use crate::record::{Checkers, Chess};
use crate::tablebases::HasTablebases;

/// For one game.
pub struct Pool<G: Pooled> {
    built_in: Option<BuiltIn<G>>,
    /// By their place in [`Batch::engines`].
    outside: Vec<Outside<G>>,
}

impl<G: Pooled> Default for Pool<G> {
    fn default() -> Self {
        Self { built_in: None, outside: Vec::new() }
    }
}

impl<G: Pooled> Pool<G> {
    /// diarch, having forgotten all that it was asked before.
    pub fn built_in(&mut self, batch: &Batch) -> Result<&mut BuiltIn<G>> {
        let start = || {
            let resources = batch.resources.trimmed_to(&batch.limits);
            BuiltIn::new(resources, G::tables(&batch.tables).clone(), batch.cancellation.clone())
        };
        let mut engine = self.built_in.take().map_or_else(start, Ok)?;
        engine.clear();
        Ok(self.built_in.insert(engine))
    }

    /// Likewise the engine at `place`, ready for positions like `sample`.
    pub fn engine(&mut self, batch: &Batch, place: usize, sample: &G) -> Result<&mut dyn AnalysisEngine<G>> {
        if batch.engines[place].program.is_none() {
            return Ok(self.built_in(batch)?);
        }
        let missing = batch.engines[self.outside.len()..].iter();
        self.outside.extend(missing.map(|launch| Outside::new(launch.clone(), batch.cancellation.clone())));
        self.outside[place].new_game(sample)?;
        Ok(&mut self.outside[place])
    }
}

/// For both games.
#[derive(Default)]
pub struct Pools {
    pub chess: Pool<Chess>,
    pub checkers: Pool<Checkers>,
}

/// A game for which both diarch and outside engines can be started.
pub trait Pooled: Analysable + HasTablebases + ClientProtocol {}

impl<G: Analysable + HasTablebases + ClientProtocol> Pooled for G {}
