//! Which of a game's past the draw rules may look at.
//!
//! A repetition or a run of quiet moves ends a game only if somebody claims it. Where play went on past
//! one, an engine that knew the past would score each position as a draw and blame the side that is winning.

use diarch_search::{Ending, Playthrough};

use crate::analysis::{Analysable, Situation};
use crate::record::{Outcome, Record};

/// The last moves of both players lead to a draw that ends the game, and are judged by it.
const PLIES_TO_CLAIM: usize = 2;

/// The position before each ply and the last, each with the moves that still count for a draw.
pub(super) fn situations<G: Analysable>(record: &Record<G>) -> Vec<Situation<G>> {
    let positions: Vec<_> =
        record.plies().map(|(position, _)| position).chain([record.final_position()]).collect();
    let moves: Vec<_> = record.line.plies.iter().map(|ply| ply.mv).collect();
    let may_be_drawn = record.outcome.is_none_or(|outcome| outcome == Outcome::Draw);
    let mut situations = Vec::new();
    while situations.len() < positions.len() {
        // Nothing repeats across a null move, or a move that cannot be taken back.
        let first = situations.len();
        let is_reversible = |&ply: &usize| positions[ply + 1].reversible_plies() > 0;
        let run: Vec<_> =
            (first..moves.len()).take_while(is_reversible).map_while(|ply| moves[ply]).collect();
        let ends_game = may_be_drawn && first + run.len() == moves.len();
        situations.extend(of_run(&positions[first..=first + run.len()], &run, ends_game));
    }
    situations
}

/// Up to the last draw that nobody claimed, a position has no past. From there on the past counts anew.
fn of_run<G: Analysable>(positions: &[G], moves: &[G::Move], ends_game: bool) -> Vec<Situation<G>> {
    let mut draws = claimable_draws(positions[0], moves);
    let is_claimed = draws.pop_if(|ply| ends_game && *ply == moves.len()).is_some();
    let situation = |ply: usize| match draws.last() {
        Some(&unclaimed) if !(is_claimed && ply + PLIES_TO_CLAIM >= moves.len()) => {
            let from = unclaimed.min(ply);
            Situation { start: positions[from].with_counter_reset(), moves: moves[from..ply].to_vec() }
        }
        _ => {
            let from = ply.saturating_sub(G::REVERSIBLE_LIMIT as usize);
            Situation { start: positions[from], moves: moves[from..ply].to_vec() }
        }
    };
    (0..positions.len()).map(situation).collect()
}

/// The numbers of moves after which a draw could have been claimed.
fn claimable_draws<G: Analysable>(start: G, moves: &[G::Move]) -> Vec<usize> {
    let mut game = Playthrough::new(start);
    let is_claimable = |&played: &usize| {
        let ending = game.ending();
        moves.get(played).into_iter().for_each(|&mv| game.play(mv));
        matches!(ending, Some(Ending::Repetition | Ending::NoProgress))
    };
    (0..=moves.len()).filter(is_claimable).collect()
}
