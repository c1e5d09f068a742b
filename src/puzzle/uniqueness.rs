//! Looks for a second way to win.

use diarch_search::Verdict;

use super::Puzzle;
use crate::adviser::{Advised, Opinion, Own, Terms};
use crate::client::Score;

/// A winning move that is not the solution's.
pub struct Rival<G: Advised> {
    /// Which of the solver's moves, from 1.
    pub turn: usize,
    pub position: G,
    pub mv: G::Move,
    pub score: Score,
}

/// The solution is the file's line, or else a line to mate, or else the first move alone, since the rest of
/// a search's line is only a guess. In the mate mode, a rival has to mate in the moves that are left.
pub fn rivals<G: Advised>(
    puzzle: &Puzzle<G>,
    found: &Opinion<G::Move>,
    own: &mut Own<G>,
    terms: &Terms,
) -> Vec<Rival<G>> {
    let solution = match &puzzle.answer.line[..] {
        [] if found.verdict(&G::SCALE) != Some(Verdict::Win) => &[],
        [] if found.mate().is_none() => &found.line[..found.line.len().min(1)],
        [] => &found.line[..],
        line => line,
    };
    let rival_at = |ply: usize| {
        let situation = puzzle.situation.after(&solution[..ply]);
        let position = situation.position();
        let others = position.legal_moves().into_iter().filter(|&mv| mv != solution[ply]).collect();
        let moves_left = terms.mate.and(found.mate()).map(|_| (solution.len() - ply).div_ceil(2) as u32);
        let opinion = own.advise_among(&situation, Some(others), moves_left, terms);
        let wins = match moves_left {
            Some(most) => opinion.mate().is_some_and(|moves| (1..=most as i32).contains(&moves)),
            None => opinion.verdict(&G::SCALE) == Some(Verdict::Win),
        };
        Some(Rival {
            turn: ply / 2 + 1,
            position,
            mv: opinion.best_move().filter(|_| wins)?,
            score: opinion.score?,
        })
    };
    (0..solution.len()).step_by(2).filter_map(rival_at).collect()
}
