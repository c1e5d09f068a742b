//! Beyond the horizon: play on until the position is calm enough to evaluate.

use std::ops::ControlFlow::{Break, Continue};

use diarch_nnue::{Cpu, outlined};

use super::node::{Node, Query};
use super::{Search, Step};
use crate::game::{Evaluator, Game};
use crate::move_picker::{MovePicker, ScoredMoves};
use crate::score::{Bound, Score};

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    #[inline(always)]
    pub(super) fn quiesce<const PV: bool>(&mut self, ply: usize, alpha: Score, beta: Score) -> Score {
        outlined!(self.cpu, {
            let (Break(score) | Continue(score)) =
                self.quiescence_node::<PV>(Query::window(ply, 0, alpha, beta));
            score
        })
    }

    /// Tries the noisy moves, or every move in a forced position.
    #[inline(always)]
    fn quiescence_node<const PV: bool>(&mut self, mut query: Query<G::Move>) -> Step<Score> {
        self.stop_or_draw::<PV>(&mut query)?;
        let node = &mut self.open::<PV>(query);
        self.probe_tt::<PV>(node)?;
        self.probe_tablebases(node)?;
        self.win_at_once::<PV>(node)?;
        self.evaluate(node);
        self.stand_pat(node)?;

        let (mut picker, mut moves) = (MovePicker::new(node.tt_move, node.forced), ScoredMoves::new());
        while let Some(mv) =
            picker.next(self.cpu, &mut moves, &self.positions[node.ply], self.history, &node.history_keys)
        {
            self.prefetch_tt(node.ply, mv);
            node.move_number += 1;
            if self.selective && !node.best_score.is_loss() && self.is_pruned_in_quiescence(node, mv) {
                continue;
            }
            self.play(node.ply, mv);
            let score = -self.quiesce::<PV>(node.ply + 1, -node.beta, -node.alpha);
            if self.record::<PV>(node, mv, self.unless_aborted(score)?) && score >= node.beta {
                break;
            }
            if self.selective && !node.best_score.is_loss() {
                picker.skip_quiet();
            }
        }

        if node.forced {
            self.end_if_no_moves(node)?;
        }
        if self.selective && node.best_score > node.beta {
            node.best_score = node.best_score.towards(node.beta, self.tuning().quiescence_softening);
        }
        self.store::<false>(node);
        Continue(node.best_score)
    }

    /// An attacker's mate in one is looked for directly, since pruning or the horizon would often hide it.
    #[inline(always)]
    pub(super) fn win_at_once<const PV: bool>(&mut self, node: &mut Node<G>) -> Step {
        if !self.selective || !self.is_attacker(node.ply) || node.excluded.is_some() {
            return Continue(());
        }
        let Some(mv) = outlined!(self.cpu, self.positions[node.ply].winning_move()) else {
            return Continue(());
        };
        self.play(node.ply, mv);
        let score = -self.quiesce::<PV>(node.ply + 1, -node.beta, -node.alpha);
        self.record::<PV>(node, mv, self.unless_aborted(score)?);
        Break(score)
    }

    /// Unless forced, the mover can decline every exchange and keep the evaluation.
    #[inline(always)]
    fn stand_pat(&self, node: &mut Node<G>) -> Step {
        if node.forced {
            return Continue(());
        }
        node.best_score = node.estimate;
        node.alpha = node.alpha.max(node.estimate);
        if node.estimate < node.beta {
            return Continue(());
        }
        if !self.selective {
            return Break(node.estimate);
        }
        let score = node.estimate.towards(node.beta, self.tuning().quiescence_softening);
        if node.tt_hit.is_none() {
            self.store_entry(node, None, score, 0, Some(Bound::Lower));
        }
        Break(score)
    }

    /// Whether a move comes too late, wins too little or loses the exchange. A recapture or a forcing move is
    /// judged by the exchange alone.
    #[inline(always)]
    fn is_pruned_in_quiescence(&self, node: &mut Node<G>, mv: G::Move) -> bool {
        let (position, tuning) = (&self.positions[node.ply], self.tuning());
        let is_urgent = node.forced
            || position.is_forcing(mv)
            || position.is_recapture(mv, &self.positions[node.ply - 1]);
        if !is_urgent {
            if node.move_number > tuning.quiescence_moves {
                return true;
            }
            if let Some(hope) = self.futile_hope(node, mv) {
                node.best_score = node.best_score.max(hope);
                return true;
            }
        }
        !self.see_at_least(node.ply, mv, -tuning.see_quiescence_margin)
    }

    /// The most that a move may score, if that is too little to beat alpha. The node's bound has to allow for it.
    #[inline(always)]
    fn futile_hope(&self, node: &Node<G>, mv: G::Move) -> Option<Score> {
        let tuning = self.tuning();
        let without_gain = node.evaluation + tuning.quiescence_futility;
        let with_gain =
            without_gain + tuning.quiescence_futility_gain * self.positions[node.ply].gain(mv, &tuning) / 256;
        if with_gain <= node.alpha {
            return Some(with_gain);
        }
        let least_gain = (node.alpha - without_gain) * tuning.quiescence_see_share / 256;
        (!self.see_at_least(node.ply, mv, least_gain)).then_some(without_gain.min(node.alpha))
    }
}
