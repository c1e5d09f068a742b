//! Putting a puzzle to an engine: with a plain search, with MultiPV, to the prover, or to the
//! problem solver.

use diarch_search::{Rules, Verdict};

use super::{
    Composition, Detail, Finding, Grade, Method, Play, Problem, Proof, Puzzle, Rival, Solved, problem,
};
use crate::analysis::{Analysable, Analysis, AnalysisEngine, BuiltIn, Cancellation, Limits, Result, Score};
use crate::record::Chess;

/// Where the prover finds no mate, a search of so many nodes still gives a move and a score.
const FALLBACK_NODES: u64 = 100_000;

/// What one engine made of a puzzle.
pub struct Attempt<G: Analysable> {
    /// Of the first position, with the cost of the whole line.
    pub analysis: Analysis<G::Move>,
    pub grade: Grade,
    /// With MultiPV: the best moves, best first.
    pub lines: Option<Vec<Analysis<G::Move>>>,
    pub proof: Option<Proof<G::Move>>,
    /// For the caller to fill in from [`Puzzle::rivals`].
    pub rivals: Option<Vec<Rival<G>>>,
}

impl<G: Analysable> Attempt<G> {
    fn new(analysis: Analysis<G::Move>, grade: Grade) -> Self {
        Self { analysis, grade, lines: None, proof: None, rivals: None }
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

    pub fn prove(&self, engine: &mut BuiltIn<G>, limits: &Limits, detail: Detail) -> Result<Attempt<G>> {
        let (proof, nodes, elapsed) = problem::prove(&self.situation, engine, limits, detail)?;
        let mut analysis = proof.analysis();
        if analysis.line.is_empty() {
            let left = limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(nodes));
            let nodes = Some(left.min(FALLBACK_NODES));
            analysis = engine.analyse(&self.situation, &Limits { nodes, ..Limits::default() })?;
        }
        analysis.nodes += nodes;
        analysis.elapsed += elapsed;
        Ok(Attempt { proof: Some(proof), ..self.attempt(analysis, engine, limits)? })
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

impl Puzzle<Chess> {
    /// The file's answer is met if one of its first moves is a key.
    pub fn solve_problem(
        &self,
        problem: Problem,
        method: Method,
        limits: &Limits,
        cancellation: &Cancellation,
    ) -> Result<Attempt<Chess>> {
        let position = self.situation.position();
        let (proof, nodes, elapsed) = problem.solve(&position, method, limits, cancellation)?;
        let analysis = Analysis { nodes, elapsed, ..proof.analysis() };
        Ok(Attempt {
            grade: self.judge_keys(&proof.keys()),
            proof: Some(proof),
            ..Attempt::new(analysis, Grade::default())
        })
    }

    /// Where the exhaustive solver has found no key of a long directmate, the mate search may find one.
    /// It can't show that there is no other.
    pub fn search_for_key(
        &self,
        attempt: &mut Attempt<Chess>,
        engine: &mut BuiltIn<Chess>,
        limits: &Limits,
    ) -> Result<()> {
        let Some(Proof { problem, play: Solved::Tree(tree) }) = &mut attempt.proof else { return Ok(()) };
        let (mate, spent) = (Some(problem.stipulation.moves), &attempt.analysis);
        let found = engine.analyse(&self.situation, &Limits { mate, ..*limits })?;
        let length = found.score.and_then(Score::moves_to_win).filter(|&moves| Some(moves) <= mate);
        if let Some((length, key)) = length.zip(found.best_move()).filter(|_| found.proven.is_some()) {
            tree.keys.push((length, Play::bare(key, Vec::new())));
            (tree.line, attempt.grade) = (found.line.clone(), self.judge_keys(&[key]));
        }
        attempt.analysis =
            Analysis { nodes: spent.nodes + found.nodes, elapsed: spent.elapsed + found.elapsed, ..found };
        Ok(())
    }

    fn judge_keys(&self, keys: &[<Chess as Rules>::Move]) -> Grade {
        let wanted = self.answer.line.get(..1).unwrap_or(&self.answer.best);
        let solved = (!wanted.is_empty()).then(|| wanted.iter().any(|mv| keys.contains(mv)));
        let failure = (solved == Some(false)).then(|| "the file's move was not found to be a key".to_owned());
        Grade { solved, failure, ..Grade::default() }
    }
}

impl<M: Copy> Proof<M> {
    /// Only a directmate says anything of a game's result. Of a series, only the first move is a game's.
    fn analysis(&self) -> Analysis<M> {
        let (stipulation, mut line) = (self.problem.stipulation, self.main_line().to_vec());
        line.truncate(if stipulation.is_series() { 1 } else { usize::MAX });
        match self.play {
            Solved::Tree(Composition { finding: Finding::Shortest(moves), .. })
                if stipulation.is_directmate() =>
            {
                let (score, proven) = (Some(Score::Mate(moves as i32)), Some(Verdict::Win));
                Analysis { line, score, proven, depth: 2 * moves - 1, ..Analysis::default() }
            }
            _ => Analysis { line, ..Analysis::default() },
        }
    }
}
