//! Putting a puzzle to an engine: with a plain search, with MultiPV, or to the prover.

use diarch_search::Verdict;

use super::{Composition, Finding, Grade, Puzzle, Rival};
use crate::analysis::{Analysable, Analysis, AnalysisEngine, BuiltIn, Limits, Result, Score};

/// Where the prover finds no mate, a search of so many nodes still gives a move and a score.
const FALLBACK_NODES: u64 = 100_000;

/// What one engine made of a puzzle.
pub struct Attempt<G: Analysable> {
    /// Of the first position, with the cost of the whole line.
    pub analysis: Analysis<G::Move>,
    pub grade: Grade,
    /// With MultiPV: the best moves, best first.
    pub lines: Option<Vec<Analysis<G::Move>>>,
    pub composition: Option<Composition<G::Move>>,
    /// For the caller to fill in from [`Puzzle::rivals`].
    pub rivals: Option<Vec<Rival<G>>>,
}

impl<G: Analysable> Attempt<G> {
    fn new(analysis: Analysis<G::Move>, grade: Grade) -> Self {
        Self { analysis, grade, lines: None, composition: None, rivals: None }
    }

    /// For an engine that gave no answer.
    pub fn forfeited(cause: String) -> Self {
        Self::new(
            Analysis::default(),
            Grade { solved: Some(false), failure: Some(cause), ..Grade::default() },
        )
    }
}

impl<G: Analysable> Puzzle<G> {
    pub fn solve(&self, engine: &mut dyn AnalysisEngine<G>, limits: &Limits) -> Result<Attempt<G>> {
        self.attempt(engine.analyse(&self.situation, limits)?, engine, limits)
    }

    pub fn solve_multipv(&self, engine: &mut BuiltIn<G>, count: u32, limits: &Limits) -> Result<Attempt<G>> {
        let lines = engine.multipv(&self.situation, count, limits)?;
        let analysis = match lines.first() {
            None => engine.analyse(&self.situation, limits)?,
            Some(best) => Analysis {
                // A move that is proved not to win says nothing certain of the others.
                proven: best.proven.filter(|&verdict| {
                    verdict == Verdict::Win || lines.iter().all(|line| line.proven.is_some())
                }),
                nodes: lines.iter().map(|line| line.nodes).sum(),
                elapsed: lines.iter().map(|line| line.elapsed).sum(),
                ..best.clone()
            },
        };
        Ok(Attempt { lines: Some(lines), ..self.attempt(analysis, engine, limits)? })
    }

    pub fn prove(&self, engine: &mut BuiltIn<G>, limits: &Limits) -> Result<Attempt<G>> {
        let composition = Composition::of(&self.situation, engine, limits)?;
        let mut analysis = match composition.finding {
            Finding::Shortest(moves) => Analysis {
                line: composition.line.clone(),
                score: Some(Score::Mate(moves as i32)),
                proven: Some(Verdict::Win),
                depth: 2 * moves - 1,
                ..Analysis::default()
            },
            Finding::NoWin(_) | Finding::AtLeast(_) => {
                let left = limits.nodes.map_or(u64::MAX, |nodes| nodes.saturating_sub(composition.nodes));
                let nodes = Some(left.min(FALLBACK_NODES));
                engine.analyse(&self.situation, &Limits { nodes, ..Limits::default() })?
            }
        };
        analysis.nodes += composition.nodes;
        analysis.elapsed += composition.elapsed;
        Ok(Attempt { composition: Some(composition), ..self.attempt(analysis, engine, limits)? })
    }

    fn attempt(
        &self,
        mut analysis: Analysis<G::Move>,
        engine: &mut dyn AnalysisEngine<G>,
        limits: &Limits,
    ) -> Result<Attempt<G>> {
        let grade = self.judge(&mut analysis, engine, limits)?;
        Ok(Attempt::new(analysis, grade))
    }
}
