//! Puzzles made of a player's own mistakes.

use diarch_search::Side;

use super::{Judgement, Mark, Review};
use crate::analysis::{Analysable, Analysis, AnalysisEngine, BuiltIn, Limits, Result, Situation};
use crate::puzzle::{Answer, Puzzle};
use crate::record::Tags;

/// A puzzle, with where it comes from.
pub struct GamePuzzle<G: Analysable> {
    pub puzzle: Puzzle<G>,
    pub solution: Analysis<G::Move>,
    /// The game's.
    pub tags: Tags,
    pub played: G::Move,
    pub mark: Mark,
}

impl<G: Analysable> Review<G> {
    /// Each mistake and blunder of `sides` that has one clearly best answer.
    pub fn puzzles(
        &self,
        sides: &[Side],
        engine: &mut BuiltIn<G>,
        limits: &Limits,
    ) -> Result<Vec<GamePuzzle<G>>> {
        let mut puzzles = Vec::new();
        for (index, ply) in self.record.line.plies.iter().enumerate() {
            let mark = self.mark(index).filter(|&mark| mark >= Mark::Mistake);
            let Some((played, mark)) = ply.mv.zip(mark).filter(|_| sides.contains(&self.mover(index))) else {
                continue;
            };
            // A puzzle is handed on without its past, so it has to hold without it.
            let situation = Situation::new(self.situations[index].position());
            let solution = only_good_move(&situation, engine, limits)?;
            if let Some(solution) = solution.filter(|it| it.best_move() == self.analyses[index].best_move()) {
                let colour = G::COLOURS[self.mover(index).index()];
                let id = format!("{}, move {} of {colour}", self.title(), self.move_number(index));
                let (puzzle, tags) =
                    (Puzzle::new(id, situation, Answer::default()), self.record.tags.clone());
                puzzles.push(GamePuzzle { puzzle, solution, tags, played, mark });
            }
        }
        Ok(puzzles)
    }

    fn move_number(&self, ply: usize) -> usize {
        self.record.start.first_move_number() as usize + (ply + self.record.start.side_to_move().index()) / 2
    }
}

/// The best move, if the second best would be a mistake.
fn only_good_move<G: Analysable>(
    situation: &Situation<G>,
    engine: &mut BuiltIn<G>,
    limits: &Limits,
) -> Result<Option<Analysis<G::Move>>> {
    engine.clear();
    let best = engine.analyse(situation, limits)?;
    let second = engine.analyse_without(situation, best.best_move().as_slice(), limits)?;
    let scores = best.score.zip(second.score);
    let mark = scores.and_then(|(best, second)| Judgement::of(&situation.position(), best, second).mark);
    Ok((mark >= Some(Mark::Mistake)).then_some(best))
}
