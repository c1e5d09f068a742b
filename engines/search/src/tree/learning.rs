//! What a finished node teaches the history and correction tables.

use diarch_nnue::Cpu;

use super::node::{Candidate, Failures, Node};
use super::{Depth, Search};
use crate::game::{Evaluator, Game};
use crate::score::Score;

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    #[inline(always)]
    fn bonus(&self, depth: Depth) -> i32 {
        (self.tuning().bonus_per_depth * (2 * depth - 1) / 2).min(self.tuning().bonus_limit)
    }

    #[inline(always)]
    fn penalty(&self, depth: Depth) -> i32 {
        -(self.tuning().penalty_per_depth * (3 * depth - 1) / 3).min(self.tuning().penalty_limit)
    }

    /// Rewards the best move and penalises those tried in vain. With no best move, it is the
    /// opponent's last move that has proved good.
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node<G>, failures: &Failures) {
        let Some(best) = node.best_move else { return self.credit_last_move(node) };
        self.frame(node.ply).cutoffs += i32::from(node.best_score >= node.beta);
        let depth = node.depth + Depth::from(node.best_score > node.beta + 90);
        let (bonus, penalty) = (self.bonus(depth), self.penalty(depth));
        let keys = self.positions[node.ply].move_keys(best);
        if G::is_noisy(best) {
            self.history.reward_noisy(keys, bonus);
        } else {
            self.history.reward_quiet(&node.setting, keys, bonus);
            let mut penalty = penalty;
            for &keys in &failures.quiet {
                self.history.reward_quiet(&node.setting, keys, penalty);
                penalty = penalty * self.tuning().penalty_growth / 256;
            }
        }
        for &keys in &failures.noisy {
            self.history.reward_noisy(keys, penalty);
        }
        self.blame_last_move(node);
    }

    #[inline(always)]
    pub(super) fn learn_from_table_cutoff(&mut self, node: &Node<G>) {
        if let Some(mv) = node.table_move.filter(|&mv| !G::is_noisy(mv)) {
            let bonus = self.bonus(node.depth) * 3 / 4;
            self.history.reward_quiet(&node.setting, self.positions[node.ply].move_keys(mv), bonus);
        }
        self.blame_last_move(node);
    }

    /// A move that survived a reduced search has had a fair trial.
    #[inline(always)]
    pub(super) fn learn_from_second_look(
        &mut self,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
        score: Score,
    ) {
        if !candidate.noisy && score >= node.beta {
            self.history.reward_in_context(&node.setting, candidate.keys, self.bonus(node.depth));
        }
    }

    /// The opponent's move was among its first choices, and is refuted.
    #[inline(always)]
    fn blame_last_move(&mut self, node: &Node<G>) {
        let parent = self.frame_before(node.ply, 1);
        if let Some(keys) = parent.quiet_move.filter(|_| parent.move_number <= 2) {
            self.history.reward_in_context(&self.setting(node.ply - 1), keys, self.penalty(node.depth) / 2);
        }
    }

    /// The more this failure surprises, the more the move that caused it earns.
    #[inline(always)]
    fn credit_last_move(&mut self, node: &Node<G>) {
        let parent = self.frame_before(node.ply, 1);
        let Some(keys) = parent.quiet_move.filter(|_| node.excluded.is_none()) else { return };
        let surprises = i32::from(node.cut_node)
            + i32::from(node.depth > 5)
            + i32::from(parent.move_number > 8)
            + i32::from(!node.forced && node.best_score < node.evaluation - 110)
            + i32::from(parent.evaluation.is_some_and(|before| node.best_score < -before - 90));
        if surprises > 0 {
            self.history.reward_quiet(
                &self.setting(node.ply - 1),
                keys,
                self.bonus(node.depth) * surprises * self.tuning().surprise_share / 256,
            );
        }
    }

    /// Correction history. Won material is no error of judgement, and a bound tells only one way.
    #[inline(always)]
    pub(super) fn learn_evaluation_error<const PV: bool>(&mut self, node: &Node<G>) {
        let positional = !node.forced && node.excluded.is_none() && !node.best_move.is_some_and(G::is_noisy);
        if positional && node.bound::<PV>().settles(node.best_score, node.evaluation) {
            let error = ((node.best_score - node.evaluation) * node.depth).clamp(-32_768, 32_768);
            self.history.correct(&node.setting, error * self.tuning().correction_rate / 1024);
        }
    }
}
