//! Giving up on nodes and moves that are unlikely to matter. None of this is sound, so no step here
//! may produce a win or a loss, or hide the only way out of one.

use std::ops::ControlFlow::{Break, Continue};

use diarch_nnue::{Cpu, outlined};

use super::node::{Candidate, Node, Query};
use super::reduction::PLY;
use super::{Search, Step, settle_if};
use crate::game::{Evaluator, Game};
use crate::history::Continuation;
use crate::move_picker::{MovePicker, ScoredMoves};
use crate::score::{Bound, Score};

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// Razoring: far below alpha, only winning material can help, and quiescence will tell.
    #[inline(always)]
    pub(super) fn razor(&mut self, node: &Node<G>) -> Step {
        let margin = self.tuning().razor_base + self.tuning().razor_per_depth * node.depth * node.depth;
        if node.estimate + margin < node.alpha && !node.alpha.is_win() {
            let score = self.search::<false>(Query::null_window(node.ply, 0, node.beta, false))?;
            return settle_if(score <= node.alpha, score);
        }
        Continue(())
    }

    /// Reverse futility: far above beta, the few plies left will not bring the score down.
    #[inline(always)]
    pub(super) fn reverse_futility(&self, node: &Node<G>) -> Step {
        let tuning = self.tuning();
        let per_ply = tuning.reverse_futility_margin
            + tuning.reverse_futility_growth * node.depth
            + tuning.puzzle_reverse_futility_margin * i32::from(self.is_puzzle())
            - tuning.reverse_futility_tt_miss * i32::from(!node.is_in_tt);
        let margin = tuning.reverse_futility_base
            + per_ply * node.depth
            + tuning.reverse_futility_threat * i32::from(self.positions[node.ply].is_threatened())
            + tuning.reverse_futility_quiet_tt_move * i32::from(node.quiet_tt_move().is_some())
            - tuning.reverse_futility_improving * i32::from(node.improving)
            - tuning.reverse_futility_gain * i32::from(self.gain_by_last_move(node) > Some(0))
            + tuning.reverse_futility_correction * node.correction.abs() / 256;
        let applies = !node.tt_pv && node.depth <= tuning.reverse_futility_depth && !node.beta.is_loss();
        settle_if(
            applies && node.estimate - margin.max(0) >= node.beta,
            node.estimate.towards(node.beta, tuning.reverse_futility_softening),
        )
    }

    /// Null move: if even passing holds beta, a real move will. Unsound in zugzwang.
    #[inline(always)]
    pub(super) fn null_move(&mut self, node: &Node<G>) -> Step {
        let (ply, tuning) = (node.ply, self.tuning());
        let margin = tuning.null_move_margin - tuning.null_move_margin_per_depth * node.depth;
        let promising = node.cut_node && node.estimate >= node.beta && node.evaluation >= node.beta + margin;
        let allowed = self.positions[ply].allows_null_move()
            && ply >= self.null_move_from_ply
            && (!self.is_tactics() || self.is_attacker(ply))
            && self.frame_before(ply, 1).continuation != Continuation::NONE;
        if !allowed || !promising || node.depth < 3 || node.beta.is_loss() || self.has_winning_tt_move(node) {
            return Continue(());
        }
        outlined!(self.cpu, self.search_null_move(node))
    }

    /// Whether the node has failed high by taking a piece, which a pass would let get away.
    #[inline(always)]
    fn has_winning_tt_move(&self, node: &Node<G>) -> bool {
        let (Some(known), Some(mv), tuning) = (node.tt_hit, node.tt_move, self.tuning()) else {
            return false;
        };
        known.bound == Bound::Lower && self.positions[node.ply].gain(mv, &tuning) > tuning.null_move_tt_gain
    }

    #[inline(always)]
    fn search_null_move(&mut self, node: &Node<G>) -> Step {
        let (ply, tuning) = (node.ply, self.tuning());
        let surplus =
            ((node.estimate - node.beta) / tuning.null_move_surplus).min(tuning.null_move_surplus_plies);
        let depth = node.depth - tuning.null_move_reduction - node.depth / 3 - surplus;
        self.make_null_move(ply);
        let score = -self.search::<false>(Query::null_window(ply + 1, depth, -node.alpha, false))?;
        if score < node.beta || score.is_win() {
            return settle_if(score >= node.beta, node.beta);
        }
        if node.depth < tuning.null_move_verified_depth || self.null_move_from_ply > 0 {
            return Break(score);
        }
        self.null_move_from_ply = ply + 1 + (3 * depth / 4).max(0) as usize;
        let verified = self.search::<false>(Query::null_window(ply, depth, node.beta, false));
        self.null_move_from_ply = 0;
        settle_if(verified? >= node.beta, score)
    }

    /// Shallow cut, for games without a null move: a much shallower search that clears beta by a
    /// margin stands in for the deep one.
    #[inline(always)]
    pub(super) fn shallow_cut(&mut self, node: &Node<G>) -> Step {
        if node.depth < self.tuning().shallow_cut_depth
            || node.beta.is_decisive()
            || node.estimate < node.beta
        {
            return Continue(());
        }
        let margin = self.tuning().shallow_cut_margin * node.depth;
        let depth = node.depth * self.tuning().shallow_cut_share / 256;
        let query = Query::null_window(node.ply, depth, node.beta + margin, node.cut_node);
        let score = self.search::<false>(query)?;
        settle_if(score >= query.beta, if score.is_win() { score } else { score - margin })
    }

    /// ProbCut: a capture that clears beta by a margin at a lower depth would clear it at this one.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node<G>) -> Step {
        let tuning = self.tuning();
        let target = node.beta + tuning.probcut_margin - tuning.probcut_improving * i32::from(node.improving);
        let promising = node.cut_node
            && node.quiet_tt_move().is_none()
            && node.tt_hit.map_or(node.evaluation >= node.beta, |known| known.score >= target);
        if node.depth < tuning.probcut_depth || node.beta.is_decisive() || !promising {
            return Continue(());
        }
        outlined!(self.cpu, self.find_capture_reaching(node, target))
    }

    #[inline(always)]
    fn find_capture_reaching(&mut self, node: &Node<G>, target: Score) -> Step {
        let (ply, depth) = (node.ply, (node.depth - self.tuning().probcut_reduction).max(0));
        let least_gain = (target - node.evaluation) * self.tuning().probcut_see_share / 256;
        let (mut picker, mut moves) = (MovePicker::new(node.tt_move, false), ScoredMoves::new());
        while let Some(mv) =
            picker.next(self.cpu, &mut moves, &self.positions[ply], self.history, &node.history_keys)
        {
            if !self.see_at_least(ply, mv, least_gain) {
                continue;
            }
            self.prefetch_tt(ply, mv);
            self.play(ply, mv);
            let mut score = -self.search::<false>(Query::null_window(ply + 1, 0, -target + 1, false))?;
            if score >= target && depth > 0 {
                score =
                    -self.search::<false>(Query::null_window(ply + 1, depth, -target + 1, !node.cut_node))?;
            }
            if score >= target {
                self.store_entry(node, Some(mv), score, depth + 1, Some(Bound::Lower));
                return Break(if score.is_win() { score } else { score - (target - node.beta) });
            }
        }
        Continue(())
    }

    /// The same from the TT: a result from a few plies less that clears beta by much.
    #[inline(always)]
    pub(super) fn tt_probcut<const PV: bool>(&self, node: &Node<G>) -> Step {
        let Some(known) = node.tt_hit.filter(|_| !PV) else { return Continue(()) };
        let target = node.beta + self.tuning().tt_probcut_margin;
        let depth = node.depth - self.tuning().probcut_reduction;
        let is_telling = known.bound != Bound::Upper && known.depth >= depth && known.score >= target;
        settle_if(is_telling && !known.score.is_decisive() && !node.beta.is_decisive(), target)
    }

    /// Futility, late move, history and SEE pruning. Nothing is skipped until some move has escaped a loss.
    #[inline(always)]
    pub(super) fn prunes<const PV: bool>(
        &self,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
        picker: &mut MovePicker<G>,
    ) -> bool {
        if !self.selective || node.best_score.is_loss() {
            return false;
        }
        let (position, tuning) = (&self.positions[node.ply], self.tuning());
        let spares_forcing = self.is_attacker(node.ply);
        if spares_forcing && position.is_forcing(candidate.mv) {
            return false;
        }
        let depth = (node.depth - 1 - self.base_reduction(node, candidate) / PLY).max(0);
        let margin = if candidate.noisy {
            if self.is_futile_capture(node, candidate, depth) {
                return true;
            }
            tuning.see_noisy_margin * node.depth + tuning.see_noisy_history * candidate.history / 16_384
        } else {
            let futile = self.is_futile(node, candidate, depth) && !position.is_forcing(candidate.mv);
            if futile || self.is_late_move(node) {
                if spares_forcing {
                    return true;
                }
                picker.skip_quiet();
            }
            if futile || candidate.history < -self.widened(tuning.history_pruning_margin) * node.depth {
                return true;
            }
            tuning.see_quiet_margin * depth * depth
        };
        !self.is_attack() && !self.see_at_least(node.ply, candidate.mv, -margin.max(0))
    }

    /// A limit for pruning quiet moves. A puzzle's answer is often one of those that come late or look futile.
    #[inline(always)]
    fn widened(&self, limit: i32) -> i32 {
        if self.is_puzzle() { limit * self.tuning().puzzle_pruning_share / 256 } else { limit }
    }

    /// Late move pruning (LMP): after this many moves, the remaining quiet ones hardly ever help. Evasions
    /// are never late.
    #[inline(always)]
    fn is_late_move(&self, node: &Node<G>) -> bool {
        let tuning = self.tuning();
        let count = self.widened(tuning.lmp_base + tuning.lmp_growth * node.depth * node.depth / 16);
        let is_hopeful = node.improving || node.evaluation >= node.beta;
        !node.forced && node.move_number >= if is_hopeful { count } else { count / 2 }
    }

    /// Futility: a quiet move cannot make up this much in the plies that it would get.
    #[inline(always)]
    fn is_futile(&self, node: &Node<G>, candidate: Candidate<G::Move>, depth: i32) -> bool {
        let tuning = self.tuning();
        let hope = node.evaluation
            + self.widened(tuning.futility_base + tuning.futility_per_depth * depth)
            + tuning.futility_history * candidate.history / 16_384;
        !node.forced && depth <= tuning.futility_depth && hope <= node.alpha
    }

    #[inline(always)]
    fn is_futile_capture(&self, node: &Node<G>, candidate: Candidate<G::Move>, depth: i32) -> bool {
        let (position, tuning) = (&self.positions[node.ply], self.tuning());
        let hope = node.evaluation
            + tuning.noisy_futility_gain * position.gain(candidate.mv, &tuning) / 256
            + tuning.noisy_futility_margin * (depth + 1)
            + tuning.noisy_futility_history * candidate.history / 16_384;
        !node.forced
            && depth <= tuning.noisy_futility_depth
            && hope <= node.alpha
            && !position.is_forcing(candidate.mv)
    }
}
