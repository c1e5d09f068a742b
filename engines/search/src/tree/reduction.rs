//! Searching one move: with a null window where possible, and less deep the less it promises.

use std::ops::ControlFlow::Continue;

use diarch_nnue::Cpu;

use super::node::{Candidate, Node, Query};
use super::probe::TtHit;
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game};
use crate::score::Score;

/// Reductions are added up in this many parts of a ply.
pub(super) const PLY: i32 = 1024;
/// In a puzzle, a move is a sacrifice if it loses this much by SEE, and is favoured this near the root.
const SACRIFICE: i32 = 50;
const SACRIFICE_PLIES: usize = 8;

/// Binary logarithms in 64ths. They are worked out in integers, so that every machine searches alike.
static LOG2: [i16; 64] = {
    let mut logs = [0; 64];
    let mut number = 1_u64;
    while number < 64 {
        // Each squaring of the mantissa gives one more bit.
        let mut log = number.ilog2() as i16;
        let mut mantissa = number << 16 >> log;
        let mut bit = 0;
        while bit < 6 {
            mantissa = (mantissa * mantissa) >> 16;
            let carry = mantissa >> 17;
            log = 2 * log + carry as i16;
            mantissa >>= carry;
            bit += 1;
        }
        logs[number as usize] = log;
        number += 1;
    }
    logs
};

#[inline(always)]
fn log2(number: i32) -> i32 {
    LOG2[number.clamp(1, 63) as usize].into()
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// Internal iterative reduction (IIR): a node that should have a TT move but has none was not
    /// important before, and is costly to search unordered.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction<const PV: bool>(&self, node: &mut Node<G>) {
        if (PV || node.cut_node) && node.tt_move.is_none() && node.depth >= self.tuning().iir_depth {
            node.depth -= 1;
        }
    }

    /// Once a move has raised alpha, the others are unlikely to raise it again, and get a ply less.
    #[inline(always)]
    pub(super) fn reduce_after_alpha_raise(&self, node: &mut Node<G>) {
        if self.selective
            && (3..=self.tuning().alpha_raise_depth).contains(&node.depth)
            && !node.alpha.is_decisive()
        {
            node.depth -= 1;
        }
    }

    /// Principal variation search (PVS): every move but the first has to prove itself against a null
    /// window, at a reduced depth first, before it is searched in full.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
        extension: Depth,
    ) -> Step<Score> {
        let (ply, child) = (node.ply, node.ply + 1);
        let earlier = self.frame_before(ply, 1).multiple_extensions;
        self.frame(ply).multiple_extensions = earlier + i32::from(extension > 1);
        self.play(ply, candidate.mv);

        let mut depth = node.depth - 1 + extension;
        let mut score = Score::INFINITE;
        if self.selective && node.depth >= 2 && node.move_number > 1 + i32::from(ply == 0) {
            score = self.late_move_reduction::<PV>(node, candidate, &mut depth)?;
        } else if !PV || node.move_number > 1 {
            score = -self.search::<false>(Query::null_window(child, depth, -node.alpha, !node.cut_node))?;
        }
        if PV && score > node.alpha {
            // A known best move is not left to quiescence, which would cut its line short.
            let least = |known: TtHit| {
                if known.score.is_decisive() { 1 } else { self.tuning().tt_move_extension_depth }
            };
            let is_followed = node.tt_hit.is_some_and(|known| known.depth >= least(known));
            if self.selective && is_followed && Some(candidate.mv) == node.tt_move {
                depth = depth.max(1);
            }
            score = -self.search::<true>(Query::window(child, depth, -node.beta, -node.alpha))?;
        }
        Continue(score)
    }

    /// Late move reductions (LMR). A move that beats alpha all the same is searched again, a ply deeper
    /// or shallower than usual according to its margin.
    #[inline(always)]
    fn late_move_reduction<const PV: bool>(
        &mut self,
        node: &Node<G>,
        candidate: Candidate<G::Move>,
        depth: &mut Depth,
    ) -> Step<Score> {
        let child = node.ply + 1;
        let reduction = self.base_reduction(node, candidate) + self.node_reduction::<PV>(node, candidate);
        let reduced = (*depth - reduction / PLY).clamp(1, *depth + Depth::from(PV || node.cut_node));
        self.frame(node.ply).reduction = *depth - reduced;
        let score = self.search::<false>(Query::null_window(child, reduced, -node.alpha, true));
        self.frame(node.ply).reduction = 0;
        let mut score = -score?;
        if score <= node.alpha {
            return Continue(score);
        }
        if node.ply > 0 {
            *depth += Depth::from(score > node.best_score + self.tuning().lmr_deeper_margin + 2 * *depth);
            *depth -= Depth::from(score < node.best_score + self.tuning().lmr_shallower_margin);
        }
        if *depth > reduced {
            score = -self.search::<false>(Query::null_window(child, *depth, -node.alpha, !node.cut_node))?;
            self.update_histories_after_lmr(node, candidate, score);
        }
        Continue(score)
    }

    /// The part of a reduction that the move's place and history decide; pruning goes by it too.
    #[inline(always)]
    pub(super) fn base_reduction(&self, node: &Node<G>, candidate: Candidate<G::Move>) -> i32 {
        let tuning = self.tuning();
        tuning.lmr_base + log2(node.depth) * log2(node.move_number) * tuning.lmr_growth / (64 * 64)
            - tuning.lmr_noisy * i32::from(candidate.noisy)
            - tuning.lmr_history * candidate.history / 16_384
            + tuning.lmr_not_improving * i32::from(!node.improving)
    }

    /// The part that the node decides. The move has been played.
    #[inline(always)]
    fn node_reduction<const PV: bool>(&self, node: &Node<G>, candidate: Candidate<G::Move>) -> i32 {
        let (tuning, child) = (self.tuning(), node.ply + 1);
        let noisy_tt_move = !candidate.noisy && node.tt_move.is_some_and(G::is_noisy);
        let well_known = node.tt_pv && node.tt_hit.is_some_and(|known| known.depth >= node.depth);
        let tt_fails_low = node.tt_hit.is_some_and(|known| known.score <= node.alpha);
        let deficit = if node.forced { 0 } else { (node.alpha - node.evaluation).clamp(-128, 512) };
        tuning.lmr_cut_node * i32::from(node.cut_node)
            + tuning.lmr_tt_fail_low * i32::from(tt_fails_low)
            + tuning.lmr_below_alpha * deficit / 256
            + tuning.lmr_no_tt_move * i32::from(node.cut_node && node.tt_move.is_none())
            + tuning.lmr_noisy_tt_move * i32::from(noisy_tt_move)
            + tuning.lmr_cutoff_count * i32::from(self.frame_before(child, 0).cutoffs > 2)
            - tuning.lmr_tt_pv * (2 * i32::from(node.tt_pv) + i32::from(well_known)) / 2
            - tuning.lmr_tt_pv_above_alpha * i32::from(node.tt_pv && node.tt_hit.is_some() && !tt_fails_low)
            - tuning.lmr_pv * i32::from(PV)
            - tuning.lmr_forcing * i32::from(self.positions[child].is_forced())
            - tuning.lmr_correction * node.correction.abs()
            - tuning.tactics_lmr_sacrifice * i32::from(self.is_tactical_sacrifice(node, candidate.mv))
    }

    #[inline(always)]
    fn is_tactical_sacrifice(&self, node: &Node<G>, mv: G::Move) -> bool {
        self.is_tactics()
            && self.is_attacker(node.ply)
            && node.ply < SACRIFICE_PLIES
            && !self.see_at_least(node.ply, mv, -SACRIFICE)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn integer_logarithms_match_the_real_ones() {
        for number in 1..64 {
            assert!(
                (f64::from(super::log2(number)) - 64.0 * f64::from(number).log2()).abs() <= 1.0,
                "{number}"
            );
        }
    }
}
