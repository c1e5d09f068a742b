//! What is already known of a node: probing the transposition table (TT) and the tablebases.

use std::ops::ControlFlow::{Break, Continue};

use diarch_nnue::Cpu;

use super::node::Node;
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game, Verdict};
use crate::score::{Bound, Score};
use crate::tt::{TtEntry, UNSEARCHED};
use crate::tuning::Tuning;

/// The result of an earlier search of the same position.
#[derive(Clone, Copy)]
pub(super) struct TtHit {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// A principal variation takes no cutoff, so that it is whole and rests on this search alone.
    #[inline(always)]
    pub(super) fn probe_tt<const PV: bool>(&mut self, node: &mut Node<G>) -> Step {
        let position = &self.positions[node.ply];
        // A forced node has no evaluation to make, so the next entry is wanted right after this one.
        if Self::PREFETCHES_ALL_MOVES && node.forced {
            position.noisy_moves(|mv| self.prefetch_tt(node.ply, mv));
        }
        let Some(entry) = self.tt.probe(self.tt_key(node.ply)) else { return Continue(()) };
        let plies_left = G::REVERSIBLE_LIMIT.saturating_sub(position.reversible_plies());
        let score = Score::from_tt(entry.score, node.ply, plies_left);
        node.is_in_tt = true;
        node.tt_hit = entry.bound().map(|bound| TtHit { score, bound, depth: entry.depth() });
        node.raw_evaluation = entry.evaluation;
        node.tt_pv |= entry.tt_pv();

        let cuts = !PV && self.selective && node.excluded.is_none() && node.is_tt_cutoff(&self.tuning());
        if cuts && (node.depth <= 0 || score < node.beta) {
            return Break(score);
        }
        if entry.packed_move != 0 {
            node.tt_move = position.unpack(entry.packed_move);
        }
        if cuts {
            self.update_histories_on_tt_cutoff(node);
            return Break(score);
        }
        Continue(())
    }

    #[inline(always)]
    pub(super) fn probe_tablebases(&mut self, node: &Node<G>) -> Step {
        if !self.job.probes_in_tree {
            return Continue(());
        }
        let Some(verdict) = self.positions[node.ply].probe(self.job.tablebases) else { return Continue(()) };
        self.tablebase_hits += 1;
        // From a root that is won already, only a move that restarts the counter is progress.
        let has_progressed = (self.positions[node.ply].reversible_plies() as usize) < node.ply;
        if verdict != Verdict::Draw && !has_progressed && self.job.is_in_tablebases() {
            return Continue(());
        }
        let score = match verdict {
            Verdict::Win => Score::tablebase_win_in(node.ply),
            Verdict::Draw => Score::DRAW,
            Verdict::Loss => -Score::tablebase_win_in(node.ply),
        };
        self.store_entry(node, None, score, node.depth + 6, Some(Bound::Exact));
        Break(score)
    }

    #[inline(always)]
    pub(super) fn store<const PV: bool>(&self, node: &Node<G>) {
        if node.excluded.is_none() {
            self.store_entry(node, node.best_move, node.best_score, node.depth, Some(node.bound::<PV>()));
        }
    }

    /// Saves the next visitor the network's work, should this node end without a result to store.
    #[inline(always)]
    pub(super) fn store_evaluation(&self, node: &Node<G>) {
        self.store_entry(node, None, Score::DRAW, UNSEARCHED, None);
    }

    #[inline(always)]
    pub(super) fn store_entry(
        &self,
        node: &Node<G>,
        mv: Option<G::Move>,
        score: Score,
        depth: Depth,
        bound: Option<Bound>,
    ) {
        let (packed, score) = (mv.map_or(0, G::pack), score.to_tt(node.ply));
        let entry = TtEntry::new(packed, score, node.raw_evaluation, depth, bound, node.tt_pv);
        self.tt.store(self.tt_key(node.ply), entry);
    }
}

impl<G: Game> Node<G> {
    /// Whether the TT's score answers this null-window node. A result that surprises must come
    /// from deeper: one more ply for a cutoff, and no shallow node takes it against expectation.
    #[inline(always)]
    fn is_tt_cutoff(&self, tuning: &Tuning) -> bool {
        self.tt_hit.is_some_and(|TtHit { score, bound, depth }| {
            let fails_high = score >= self.beta;
            let trusted = self.depth <= 0
                || depth >= self.depth + i32::from(fails_high)
                    && (self.cut_node == fails_high || self.depth > tuning.tt_expectation_depth);
            trusted && bound.settles(score, self.beta)
        })
    }
}
