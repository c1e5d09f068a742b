//! The ways a node ends before anything is looked up: draws by rule, and the limits of the tree.

use std::ops::ControlFlow::{Break, Continue};

use diarch_nnue::{Cpu, outlined};

use super::node::Query;
use super::{Search, Step, settle_if};
use crate::game::{Evaluator, Game};
use crate::score::{MAX_PLY, Score};

/// More than any game's limit on reversible plies.
pub(super) const KEYS_BEFORE_ROOT: usize = 128;

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// Sets up the root, with as much of the game's past as a repetition can reach.
    pub(super) fn set_up_root(&mut self) {
        const { assert!(G::REVERSIBLE_LIMIT as usize <= KEYS_BEFORE_ROOT) };
        let (root, earlier) = (self.job.game.position(), self.job.game.earlier_keys());
        let recent = &earlier[earlier.len().saturating_sub(KEYS_BEFORE_ROOT)..];
        self.keys[KEYS_BEFORE_ROOT - recent.len()..KEYS_BEFORE_ROOT].copy_from_slice(recent);
        self.keys[KEYS_BEFORE_ROOT] = root.key();
        self.positions[0] = *root;
        self.frame(0).repetition_window = recent.len();
    }

    #[inline(always)]
    pub(super) fn stop_or_draw<const PV: bool>(&mut self, query: &mut Query<G::Move>) -> Step {
        let ply = query.ply;
        if PV {
            self.deepest_ply = self.deepest_ply.max(ply);
        }
        settle_if(self.aborted || self.is_draw(ply), Score::DRAW)?;
        if ply >= MAX_PLY - 1 {
            let raw = outlined!(self.cpu, self.evaluator.evaluate(self.cpu, &self.positions[..=ply]));
            return Break(Score::from_evaluation(raw));
        }
        if self.selective && query.alpha < Score::DRAW && self.can_repeat(ply) {
            query.alpha = Score::DRAW;
        }
        // No line from here can beat a quicker win that is already known. The window stays open by
        // one on the principal variation, which would otherwise end short of the win.
        query.alpha = query.alpha.max(Score::loss_in(ply) - i32::from(PV));
        query.beta = query.beta.min(Score::win_in(ply + 1) + i32::from(PV));
        settle_if(query.alpha >= query.beta, query.alpha)?;
        Continue(())
    }

    #[inline(always)]
    fn is_draw(&self, ply: usize) -> bool {
        let position = &self.positions[ply];
        if position.reversible_plies() >= G::REVERSIBLE_LIMIT {
            return !has_lost(position);
        }
        position.is_dead() || self.is_repetition(ply)
    }

    /// A position that first arose inside the search is a draw on its return, since whoever chose to
    /// repeat it can do so again. One from the game, the root included, has to come a third time.
    #[inline(always)]
    fn is_repetition(&self, ply: usize) -> bool {
        let here = KEYS_BEFORE_ROOT + ply;
        let mut seen = false;
        let mut back = 4;
        while back <= self.frame_before(ply, 0).repetition_window {
            if self.keys[here - back] == self.keys[here] {
                if seen || back < ply {
                    return true;
                }
                seen = true;
            }
            back += 2;
        }
        false
    }

    /// Upcoming repetition: a mover who can return to a position of this line has a draw in hand.
    #[inline(always)]
    fn can_repeat(&self, ply: usize) -> bool {
        let window = self.frame_before(ply, 0).repetition_window.min(ply.saturating_sub(1));
        let mut back = 3;
        while back <= window {
            if self.positions[ply].can_return_to(&self.positions[ply - back]) {
                return true;
            }
            back += 2;
        }
        false
    }
}

#[cold]
fn has_lost<G: Game>(position: &G) -> bool {
    position.loses_without_moves() && position.count_moves() == 0
}
