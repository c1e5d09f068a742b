//! An engine that is asked for its opinion of positions: diarch in this process, or any that `match` drives.

mod opinion;
mod outside;
mod own;

use std::time::Duration;

use anyhow::Result;

pub use self::opinion::{Opinion, Scale, describe};
use self::outside::Outside;
pub use self::own::Own;
use crate::client::{Launch, Protocol};
use crate::record::{Checkers, Chess};
use crate::tables::{Tabled, Tables};

/// How hard to think, and with what.
#[derive(Debug, Default)]
pub struct Terms {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// Use the mate mode, for a win in at most so many moves.
    pub mate: Option<u32>,
    /// In the mate mode, look for no shorter win after this long.
    pub content_after: Option<Duration>,
    pub hash_mb: usize,
    /// For each position.
    pub threads: usize,
    pub tables: Tables,
}

/// A position with the moves that led to it, which the draw rules need.
#[derive(Clone, Debug)]
pub struct Situation<G: Advised> {
    pub start: G,
    pub moves: Vec<G::Move>,
}

impl<G: Advised> Situation<G> {
    pub fn new(start: G) -> Self {
        Self { start, moves: Vec::new() }
    }

    pub fn game(&self) -> diarch_search::Playthrough<G> {
        let mut game = diarch_search::Playthrough::new(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    pub fn position(&self) -> G {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    pub fn after(&self, moves: &[G::Move]) -> Self {
        Self { start: self.start, moves: [&self.moves, moves].concat() }
    }
}

/// The engines of one game that a thread has started so far.
pub struct Panel<G: Advised> {
    own: Option<Own<G>>,
    /// By their place on the command line.
    outside: Vec<Outside<G>>,
}

impl<G: Advised> Default for Panel<G> {
    fn default() -> Self {
        Self { own: None, outside: Vec::new() }
    }
}

/// One engine of a [`Panel`].
pub trait Adviser<G: Advised> {
    fn advise(&mut self, situation: &Situation<G>, terms: &Terms) -> Result<Opinion<G::Move>>;
}

impl<G: Advised> Panel<G> {
    /// diarch, having forgotten all that it was asked before.
    pub fn own(&mut self, terms: &Terms) -> Result<&mut Own<G>> {
        let mut own = self.own.take().map_or_else(|| Own::new(terms), Ok)?;
        own.engine.clear();
        Ok(self.own.insert(own))
    }

    /// Likewise the engine at `place` among `engines`, ready for positions like `sample`.
    pub fn adviser(
        &mut self,
        engines: &[Launch],
        place: usize,
        sample: &G,
        terms: &Terms,
    ) -> Result<&mut dyn Adviser<G>> {
        if engines[place].program.is_none() {
            return Ok(self.own(terms)?);
        }
        self.outside.resize_with(engines.len(), Outside::default);
        self.outside[place].prepare(&engines[place], sample)?;
        Ok(&mut self.outside[place])
    }
}

/// A thread's engines for both games.
#[derive(Default)]
pub struct Panels {
    chess: Panel<Chess>,
    checkers: Panel<Checkers>,
}

pub trait Advised: Tabled + Protocol {
    const SCALE: Scale;

    fn panel(panels: &mut Panels) -> &mut Panel<Self>;
}

impl Advised for Chess {
    const SCALE: Scale = Scale { win: 200, draw: 20, steepness: 0.003_682 };

    fn panel(panels: &mut Panels) -> &mut Panel<Self> {
        &mut panels.chess
    }
}

impl Advised for Checkers {
    const SCALE: Scale = Scale { win: 70, draw: 60, steepness: 0.012 };

    fn panel(panels: &mut Panels) -> &mut Panel<Self> {
        &mut panels.checkers
    }
}
