//! The two ways to tell whether an attack succeeds: the prover, and the exhaustive solver.

use diarch_search::{Claim, ProblemSolver, Proof, Prover, Side, Solvable, Unfinished};

use crate::analysis::Analysable;

pub trait Referee<G>: Sync {
    /// Whether the attacker, who is to move, succeeds in at most `moves`.
    fn succeeds(&self, position: &G, moves: u32) -> Result<bool, Unfinished>;

    /// The same with the defender to move, and perhaps no move left.
    fn succeeds_against_all(&self, position: &G, moves: u32) -> Result<bool, Unfinished>;
}

impl<G: Solvable> Referee<G> for ProblemSolver<'_, G> {
    fn succeeds(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        Self::succeeds(self, position, moves)
    }

    fn succeeds_against_all(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        Self::succeeds_against_all(self, position, moves)
    }
}

/// For a win under the rules of a game, with its draws.
pub struct GameReferee<'a, G: Analysable> {
    pub prover: Prover<'a, G>,
    pub winner: Side,
    pub last_node: u64,
}

impl<G: Analysable> GameReferee<'_, G> {
    /// The winning line, if there is one.
    pub fn prove(&self, position: &G, plies: u32) -> Result<Option<Vec<G::Move>>, Unfinished> {
        match self.prover.prove(position, Claim::win(self.winner, Some(plies)), self.last_node) {
            Proof::Won(line) => Ok(Some(line)),
            Proof::Refuted { .. } => Ok(None),
            Proof::Unknown => Err(Unfinished),
        }
    }
}

impl<G: Analysable> Referee<G> for GameReferee<'_, G> {
    fn succeeds(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        Ok(self.prove(position, 2 * moves - 1)?.is_some())
    }

    fn succeeds_against_all(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        let is_drawn = position.reversible_plies() >= G::REVERSIBLE_LIMIT && position.count_moves() > 0;
        Ok(!is_drawn && self.prove(position, 2 * moves)?.is_some())
    }
}
