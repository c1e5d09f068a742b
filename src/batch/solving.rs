//! All that is done for each puzzle of a batch.

use anyhow::Result;
use diarch_core::analysis::{Analysable, AnalysisError};
use diarch_core::puzzle::{AnyPuzzle, Attempt, Puzzle};
use rayon::ThreadPool;

use super::Batch;
use super::pool::{Pool, Pooled, Pools};
use crate::record::{Checkers, Chess, ParseError};

#[derive(Clone, Copy)]
pub enum Method {
    Search,
    /// These two are diarch's alone.
    MultiPv(u32),
    Prove,
}

pub struct Solver {
    pub batch: Batch,
    pub method: Method,
    /// Whether to look for other wins than the first engine's.
    pub seeks_rivals: bool,
}

pub struct Solved<G: Analysable> {
    pub puzzle: Puzzle<G>,
    /// By engine.
    pub attempts: Vec<Attempt<G>>,
    /// Why outside engines gave no answer.
    pub faults: Vec<String>,
}

pub enum AnySolved {
    Chess(Box<Solved<Chess>>),
    Checkers(Box<Solved<Checkers>>),
    Unread(ParseError),
}

impl Solver {
    /// It fails only if an engine cannot be started, or `deliver` fails.
    pub fn run(
        &self,
        threads: &ThreadPool,
        puzzles: impl Iterator<Item = Result<AnyPuzzle, ParseError>> + Send,
        deliver: impl FnMut(AnySolved) -> Result<()>,
    ) -> Result<()> {
        let work = |pools: &mut Pools, puzzle| match puzzle {
            Ok(AnyPuzzle::Chess(it)) => self.solve(&mut pools.chess, *it).map(AnySolved::Chess),
            Ok(AnyPuzzle::Checkers(it)) => self.solve(&mut pools.checkers, *it).map(AnySolved::Checkers),
            Err(error) => Ok(AnySolved::Unread(error)),
        };
        self.batch.run(threads, puzzles, work, deliver)
    }

    fn solve<G: Pooled>(&self, pool: &mut Pool<G>, puzzle: Puzzle<G>) -> Result<Box<Solved<G>>> {
        let (batch, limits) = (&self.batch, &self.batch.limits);
        let (mut attempts, mut faults) = (Vec::new(), Vec::new());
        for place in 0..batch.engines.len() {
            let attempt = match self.method {
                Method::Search => puzzle.solve(pool.engine(batch, place, &puzzle.situation.start)?, limits),
                Method::MultiPv(count) => puzzle.solve_multipv(pool.built_in(batch)?, count, limits),
                Method::Prove => puzzle.prove(pool.built_in(batch)?, limits),
            };
            attempts.push(match attempt {
                Err(AnalysisError::Outside(fault)) => Attempt::forfeited(faults.push_mut(fault).clone()),
                attempt => attempt?,
            });
        }
        if let Some(first) = attempts.first_mut().filter(|_| self.seeks_rivals) {
            first.rivals = Some(puzzle.rivals(&first.analysis, pool.built_in(batch)?, limits)?);
        }
        Ok(Box::new(Solved { puzzle, attempts, faults }))
    }
}
