//! What a finished node teaches the history and correction tables.

use diarch_nnue::Cpu;

use super::node::{Candidate, Failures, Node};
use super::{Depth, Search};
use crate::game::{Evaluator, Game};
use crate::score::Score;

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    #[inline(always)]
    fn bonus(&self, depth: Depth) -> i32 {
        (self.tuning().history_bonus_per_depth * (2 * depth - 1) / 2).min(self.tuning().history_bonus_limit)
    }

    #[inline(always)]
    fn penalty(&self, depth: Depth) -> i32 {
        -(self.tuning().history_penalty_per_depth * (3 * depth - 1) / 3)
            .min(self.tuning().history_penalty_limit)
    }

    /// Rewards the best move and penalises those tried in vain. With no best move, it is the
    /// opponent's last move that has proved good.
    #[inline(always)]
    pub(super) fn update_histories(&mut self, node: &Node<G>, failures: &Failures) {
        let Some(best) = node.best_move else { return self.credit_last_move(node) };
        self.frame(node.ply).cutoffs += i32::from(node.best_score >= node.beta);
        let depth =
            node.depth + Depth::from(node.best_score > node.beta + self.tuning().history_strong_cutoff);
        let (bonus, penalty) = (self.bonus(depth), self.penalty(depth));
        let keys = self.positions[node.ply].move_keys(best);
        if G::is_noisy(best) {
            self.history.update_capture(keys, bonus);
        } else {
            self.history.update_quiet(&node.history_keys, keys, bonus);
            let mut penalty = penalty;
            for &keys in &failures.quiet {
                self.history.update_quiet(&node.history_keys, keys, penalty);
                penalty = penalty * self.tuning().history_penalty_growth / 256;
            }
        }
        for &keys in &failures.noisy {
            self.history.update_capture(keys, penalty);
        }
        self.blame_last_move(node);
    }

    #[inline(always)]
    pub(super) fn update_histories_on_tt_cutoff(&mut self, node: &Node<G>) {
        if let Some(mv) = node.quiet_tt_move() {
            let bonus = self.bonus(node.depth) * self.tuning().history_tt_cutoff_share / 256;
            self.history.update_quiet(&node.history_keys, self.positions[node.ply].move_keys(mv), bonus);
        }
        self.blame_last_move(node);
    }

    /// A move that survived a reduced search has had a fair trial.
    #[inline(always)]
    pub(super) fn update_histories_after_lmr(
        &mut self,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
        score: Score,
    ) {
        if !candidate.noisy && score >= node.beta {
            self.history.update_continuations(&node.history_keys, candidate.keys, self.bonus(node.depth));
        }
    }

    /// The opponent's move was among its first choices, and is refuted.
    #[inline(always)]
    fn blame_last_move(&mut self, node: &Node<G>) {
        let (parent, tuning) = (self.frame_before(node.ply, 1), self.tuning());
        if let Some(keys) = parent.quiet_move.filter(|_| parent.move_number <= tuning.history_refuted_moves) {
            let penalty = self.penalty(node.depth) * tuning.history_refuted_share / 256;
            self.history.update_continuations(&self.history_keys(node.ply - 1), keys, penalty);
        }
    }

    /// The more this failure surprises, the more the move that caused it earns.
    #[inline(always)]
    fn credit_last_move(&mut self, node: &Node<G>) {
        let (parent, tuning) = (self.frame_before(node.ply, 1), self.tuning());
        let Some(keys) = parent.quiet_move.filter(|_| node.excluded.is_none()) else { return };
        let beats_parent = |before: Score| node.best_score < -before - tuning.history_surprise_parent_margin;
        let surprises = i32::from(node.cut_node)
            + i32::from(node.depth > tuning.history_surprise_depth)
            + i32::from(parent.move_number > tuning.history_surprise_moves)
            + i32::from(!node.forced && node.best_score < node.evaluation - tuning.history_surprise_margin)
            + i32::from(parent.evaluation.is_some_and(beats_parent));
        if surprises > 0 {
            self.history.update_quiet(
                &self.history_keys(node.ply - 1),
                keys,
                self.bonus(node.depth) * surprises * tuning.history_fail_low_share / 256,
            );
        }
    }

    /// Correction history. Won material is no error of judgement, and a bound tells only one way.
    #[inline(always)]
    pub(super) fn update_correction_history<const PV: bool>(&mut self, node: &Node<G>) {
        let positional = !node.forced && node.excluded.is_none() && !node.best_move.is_some_and(G::is_noisy);
        if positional && node.bound::<PV>().settles(node.best_score, node.evaluation) {
            let error = ((node.best_score - node.evaluation) * node.depth).clamp(-32_768, 32_768);
            self.history.correct(&node.history_keys, error * self.tuning().correction_rate / 1024);
        }
    }
}
