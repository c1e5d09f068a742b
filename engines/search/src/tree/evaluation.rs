//! A node's static score, and what can be read from it.

use diarch_nnue::{Cpu, outlined};

use super::Search;
use super::node::Node;
use crate::game::{Evaluator, Game};
use crate::score::Score;
use crate::tt::NO_EVALUATION;

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node<G>) {
        if node.forced {
            node.raw_evaluation = NO_EVALUATION;
            self.frame(node.ply).evaluation = None;
            return;
        }
        let correction = self.history.correction(&node.history_keys);
        // An exact search takes nothing from the TT, whose short keys can collide.
        if node.raw_evaluation == NO_EVALUATION || !self.selective {
            let raw = if self.is_attack() {
                outlined!(self.cpu, self.attack_score(node.ply))
            } else if let Some(score) = self.positions[node.ply].mop_up().filter(|_| self.selective) {
                score
            } else {
                self.evaluator.evaluate(self.cpu, &self.positions[..=node.ply])
            };
            node.raw_evaluation = Score::from_evaluation(raw).units() as i16;
            if node.tt_hit.is_none() {
                self.store_evaluation(node);
            }
        }
        node.evaluation = Score::from_evaluation(node.raw_evaluation.into());
        node.estimate = node.evaluation;
        if self.selective {
            node.correction = correction * self.tuning().correction_weight / 1024;
            node.evaluation = Score::from_evaluation(self.scale(node) + node.correction);
            let better_known = node.tt_hit.filter(|tt_hit| {
                !tt_hit.score.is_decisive() && tt_hit.bound.settles(tt_hit.score, node.evaluation)
            });
            node.estimate = better_known.map_or(node.evaluation, |tt_hit| tt_hit.score);
        }
        self.frame(node.ply).evaluation = Some(node.evaluation);
    }

    /// The attacker is the side to move at the root.
    #[inline(always)]
    fn attack_score(&self, ply: usize) -> i32 {
        let score = self.positions[ply].attack_score(self.positions[0].side_to_move());
        if ply.is_multiple_of(2) { score } else { -score }
    }

    /// Material scaling and 50-move damping: an advantage is worth more with many pieces to use it, and less
    /// as the draw by the move counter comes nearer.
    #[inline(always)]
    fn scale(&self, node: &Node<G>) -> i32 {
        let (position, tuning) = (&self.positions[node.ply], self.tuning());
        let weight =
            if self.is_attack() { 0 } else { position.material_phase() * tuning.material_scaling / 256 };
        let weighed = i32::from(node.raw_evaluation) * (1024 + weight) / 1024;
        let idle = position.reversible_plies().min(G::REVERSIBLE_LIMIT) as i32;
        weighed * (tuning.counter_damping - idle) / tuning.counter_damping
    }

    /// How much better the opponent's last move has made the evaluation for the mover.
    #[inline(always)]
    pub(super) fn gain_by_last_move(&self, node: &Node<G>) -> Option<i32> {
        let before = self.frame_before(node.ply, 1).evaluation.filter(|_| !node.forced)?;
        Some(node.evaluation - -before)
    }

    /// Finds whether the mover is improving, and readies the frames below.
    #[inline(always)]
    pub(super) fn set_improving(&mut self, node: &mut Node<G>) {
        let earlier = self.frame_before(node.ply, 2).evaluation.or(self.frame_before(node.ply, 4).evaluation);
        node.improving = !node.forced && earlier.is_none_or(|earlier| node.evaluation > earlier);
        self.frame(node.ply).multiple_extensions = self.frame_before(node.ply, 1).multiple_extensions;
        self.frame(node.ply + 2).cutoffs = 0;
    }

    /// With both evaluations in hand, the opponent's last move can be judged: its history learns
    /// from the change, and its reduction is put right in hindsight.
    #[inline(always)]
    pub(super) fn hindsight<const PV: bool>(&mut self, node: &mut Node<G>) {
        let (parent, tuning) = (*self.frame_before(node.ply, 1), self.tuning());
        let Some(our_gain) = self.gain_by_last_move(node) else { return };
        if let Some(keys) = parent.quiet_move {
            let bonus = (-our_gain * tuning.history_evaluation_bonus)
                .clamp(-tuning.history_evaluation_least, tuning.history_evaluation_most);
            self.history.update_butterfly(keys, bonus + tuning.history_evaluation_base);
        }
        if parent.reduction >= tuning.hindsight_reduction && our_gain < 0 {
            node.depth += 1;
        } else if !PV && parent.reduction >= 1 && node.depth >= 2 && our_gain > tuning.hindsight_margin {
            node.depth -= 1;
        }
    }
}
