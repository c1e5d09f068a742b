//! All that is done for each puzzle of a batch.

use anyhow::Result;
use diarch_core::analysis::{Analysable, AnalysisError, Limits};
use diarch_core::puzzle::{self, AnyPuzzle, Attempt, Detail, Problem, Puzzle};
use rayon::ThreadPool;

use super::Batch;
use super::pool::{Pool, Pooled, Pools};
use crate::record::{Checkers, Chess, ParseError};

/// A directmate longer than this leaves a quarter of its limits to the mate search.
const LONG_DIRECTMATE: u32 = 6;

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
    /// These two are for puzzles with a stipulation, and the detail also for proofs.
    pub problem_limits: Limits,
    pub detail: Detail,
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
            Ok(AnyPuzzle::Chess(it)) if let Some(problem) = self.problem_of(&it) => {
                self.solve_problem(&mut pools.chess, *it, problem).map(AnySolved::Chess)
            }
            Ok(AnyPuzzle::Chess(it)) => self.solve(&mut pools.chess, *it).map(AnySolved::Chess),
            Ok(AnyPuzzle::Checkers(it)) => self.solve(&mut pools.checkers, *it).map(AnySolved::Checkers),
            Err(error) => Ok(AnySolved::Unread(error)),
        };
        self.batch.run(threads, puzzles, work, deliver)
    }

    /// A directmate is also a puzzle like any other, and is one if a search was asked for.
    fn problem_of(&self, puzzle: &Puzzle<Chess>) -> Option<Problem> {
        let asks_others = self.batch.engines.len() > 1 || self.batch.engines[0].program.is_some();
        let searches =
            asks_others || self.batch.limits.mate.is_some() || matches!(self.method, Method::MultiPv(_));
        puzzle.problem.filter(|problem| !searches || !problem.stipulation.is_directmate())
    }

    fn solve_problem(
        &self,
        pool: &mut Pool<Chess>,
        puzzle: Puzzle<Chess>,
        problem: Problem,
    ) -> Result<Box<Solved<Chess>>> {
        let (batch, limits, stipulation) = (&self.batch, self.problem_limits, problem.stipulation);
        // Threads with no puzzle left join in, unless a node limit asks for a result that can be repeated.
        let is_parallel =
            batch.resources.threads > 1 || limits.nodes.is_none() && rayon::current_num_threads() > 1;
        let method = puzzle::Method { detail: self.detail, hash_mb: batch.resources.hash_mb, is_parallel };
        let is_long = stipulation.is_directmate() && stipulation.moves > LONG_DIRECTMATE;
        let quarters = |count: u32| Limits {
            time: limits.time.map(|time| time / 4 * count),
            nodes: limits.nodes.map(|nodes| nodes.div_ceil(4) * u64::from(count)),
            ..Limits::default()
        };
        let mut attempts = Vec::new();
        for launch in &batch.engines {
            if launch.program.is_some() {
                attempts.push(Attempt::forfeited(format!("only diarch is asked for {stipulation}")));
                continue;
            }
            let own_limits = if is_long { quarters(3) } else { limits };
            let attempt =
                attempts.push_mut(puzzle.solve_problem(problem, method, &own_limits, &batch.cancellation)?);
            if is_long
                && attempt.proof.as_ref().is_some_and(|proof| !proof.is_complete() && proof.keys().is_empty())
            {
                puzzle.search_for_key(attempt, pool.built_in(batch)?, &quarters(1))?;
            }
        }
        Ok(Box::new(Solved { puzzle, attempts, faults: Vec::new() }))
    }

    fn solve<G: Pooled>(&self, pool: &mut Pool<G>, puzzle: Puzzle<G>) -> Result<Box<Solved<G>>> {
        let (batch, limits) = (&self.batch, &self.batch.limits);
        let (mut attempts, mut faults) = (Vec::new(), Vec::new());
        for place in 0..batch.engines.len() {
            let attempt = match self.method {
                Method::Search => puzzle.solve(pool.engine(batch, place, &puzzle.situation.start)?, limits),
                Method::MultiPv(count) => puzzle.solve_multipv(pool.built_in(batch)?, count, limits),
                Method::Prove => puzzle.prove(pool.built_in(batch)?, limits, self.detail),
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
