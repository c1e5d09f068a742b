//! A puzzle from a PGN or PDN record with a set-up.

use diarch_search::{Stipulation, Verdict};

use super::export::is_lost_solution;
use super::problem::Statement;
use super::{Answer, ID_TAG, Puzzle};
use crate::analysis::{Analysable, Situation};
use crate::record::{Outcome, Record};

/// The solver's first move is the answer, since later ones often have equals. With no moves the result is.
pub fn from_record<G: Analysable>(
    record: &Record<G>,
    default_id: String,
    given: Option<Stipulation>,
) -> Result<Puzzle<G>, String> {
    if record.tags.get("FEN").is_none_or(str::is_empty) {
        return Err(
            "this game has no FEN tag, so it is no puzzle; `diarch analyse` takes whole games".to_owned()
        );
    }
    let stated = Statement::in_record(record);
    let is_problem = given.is_some() || matches!(stated, Ok(Some(_)));
    let mut moves: Vec<_> = record.line.plies.iter().map_while(|ply| ply.mv).collect();
    let solution = moves.split_off(usize::from(!is_problem && starts_with_losers_move(record, &moves)));
    let situation = Situation { start: record.start, moves };
    let verdict = record.outcome.filter(|_| solution.is_empty()).map(|outcome| {
        [Verdict::Loss, Verdict::Draw, Verdict::Win][outcome.half_points(record.start.side_to_move())]
    });
    let best = Vec::from_iter(solution.first().copied());
    let answer =
        Answer { best, verdict, line_wins_in: situation.winning_length(&solution), ..Answer::default() };
    let name = |tag| record.tags.get(tag).filter(|name| !["", "?"].contains(name));
    let id = name(ID_TAG).or(name("Event")).map_or(default_id, str::to_owned);
    Puzzle::new(id, situation, answer).stipulated(given, stated)
}

/// Collections often show the losing move first. Such a record ends with a move of the other side's, and
/// that side wins: the result alone may be that of a game in which the solver missed the answer.
fn starts_with_losers_move<G: Analysable>(record: &Record<G>, moves: &[G::Move]) -> bool {
    let Some((&first, rest)) = moves.split_first() else { return false };
    let is_won_by_result = record.outcome == Some(Outcome::win_for(!record.start.side_to_move()));
    let is_won_on_board = Situation::new(record.start.after(first)).winning_length(rest).is_some();
    (is_won_on_board || is_won_by_result && moves.len().is_multiple_of(2)) && !is_lost_solution(record)
}
