//! Choosing among the moves of a position that the databases know.

use diarch_search::{Ending, Playthrough, Rules, Verdict};

use super::databases::Databases;
use super::value::Solution;
use crate::moves::Move;
use crate::position::Position;

/// A loser that can run the 40-move counter up to this may yet be saved by a slip, so every ply matters.
/// Short of it, delay for its own sake is poor defence: it gives up a king sooner than move a man.
const HOPEFUL_COUNTER: u32 = 60;

impl Databases {
    /// The solution of the game as it stands, and the moves worth searching: the quickest to convert a win,
    /// all that keep a draw, and in a loss the slowest if the 40-move rule is near. Distances fall with each
    /// of a winner's moves, so it cannot shuffle.
    pub fn best_moves(&self, game: &Playthrough<Position>) -> Option<(Solution, Vec<Move>)> {
        if game.position().piece_count() > self.max_pieces() {
            return None;
        }
        let judge = |&mv| Some((self.solution_of_move(game, mv)?, mv));
        let judged: Vec<_> = game.position().legal_moves().iter().map(judge).collect::<Option<_>>()?;
        let best =
            judged.iter().map(|&(solution, _)| solution).max_by_key(|&solution| preference(solution))?;
        let is_hopeless =
            best.value == Verdict::Loss && game.position().reversible_plies() + best.plies < HOPEFUL_COUNTER;
        let kept = judged.into_iter().filter(|&(solution, _)| solution == best || is_hopeless);
        Some((best, kept.map(|(_, mv)| mv).collect()))
    }

    /// The solution for the side that plays `mv`, given the 40-move counter and the positions seen so far.
    fn solution_of_move(&self, game: &Playthrough<Position>, mv: Move) -> Option<Solution> {
        let game = after(game, mv);
        let position = game.position();
        if is_drawn(&game) {
            return Some(Solution::DRAW);
        }
        let Solution { value, plies } = self.exact(position)?.with_counter(position.reversible_plies());
        let can_escape = || position.legal_moves().iter().any(|&reply| is_drawn(&after(&game, reply)));
        Some(match -value {
            Verdict::Draw => Solution::DRAW,
            Verdict::Win if can_escape() => Solution::DRAW,
            value if position.reversible_plies() == 0 => Solution::by_conversion(value),
            value => Solution { value, plies: plies + 1 },
        })
    }
}

fn preference(Solution { value, plies }: Solution) -> (Verdict, i64) {
    (value, if value == Verdict::Win { -i64::from(plies) } else { plies.into() })
}

fn after(game: &Playthrough<Position>, mv: Move) -> Playthrough<Position> {
    let mut game = game.clone();
    game.play(mv);
    game
}

fn is_drawn(game: &Playthrough<Position>) -> bool {
    game.ending().is_some_and(|ending| ending != Ending::Loss)
}
