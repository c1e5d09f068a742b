//! Looks for a second way to win, or to hold a draw.

use diarch_search::Verdict;

use super::Puzzle;
use crate::analysis::{Analysable, Analysis, BuiltIn, Limits, Result, Score};

/// A move that is not the solution's, and wins or draws as well as it does.
pub struct Rival<G: Analysable> {
    /// Which of the solver's moves, from 1.
    pub turn: usize,
    pub position: G,
    pub mv: G::Move,
    pub score: Score,
    pub verdict: Verdict,
}

impl<G: Analysable> Puzzle<G> {
    /// The solution is the file's line, or else a line to mate, or else the first move alone, since the rest
    /// of a search's line is only a guess. In a mate search, a rival has to mate in the moves that are left.
    pub fn rivals(
        &self,
        found: &Analysis<G::Move>,
        engine: &mut BuiltIn<G>,
        limits: &Limits,
    ) -> Result<Vec<Rival<G>>> {
        let agrees = self.answer.line.first().is_none_or(|&first| found.best_move() == Some(first));
        let is_draw = agrees && limits.mate.is_none() && found.verdict(&G::SCALE) == Some(Verdict::Draw);
        let solution = match &self.answer.line[..] {
            [] if !is_draw && found.verdict(&G::SCALE) != Some(Verdict::Win) => &[],
            [] if found.mate().is_none() => &found.line[..found.line.len().min(1)],
            [] => &found.line[..],
            line => line,
        };
        let mut rivals = Vec::new();
        for ply in (0..solution.len()).step_by(2) {
            let situation = self.situation.after(&solution[..ply]);
            let mate = limits.mate.and(found.mate()).map(|_| (solution.len() - ply).div_ceil(2) as u32);
            let other =
                engine.analyse_without(&situation, &solution[ply..=ply], &Limits { mate, ..*limits })?;
            let verdict = other.verdict(&G::SCALE).filter(|&verdict| match mate {
                Some(most) => other.wins_within(most),
                None => verdict == Verdict::Win || is_draw && verdict == Verdict::Draw,
            });
            if let (Some(mv), Some(score), Some(verdict)) = (other.best_move(), other.score, verdict) {
                rivals.push(Rival { turn: ply / 2 + 1, position: situation.position(), mv, score, verdict });
            }
        }
        Ok(rivals)
    }
}
