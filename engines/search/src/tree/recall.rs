//! What is already known of a node: the transposition table and the endgame tables.

use std::ops::ControlFlow::{Break, Continue};

use diarch_nnue::Cpu;

use super::node::Node;
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game, Verdict};
use crate::score::{Bound, Score};
use crate::table::{Entry, UNSEARCHED};

/// The result of an earlier search of the same position.
#[derive(Clone, Copy)]
pub(super) struct Recalled {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// A principal variation takes no cutoff, so that it is whole and rests on this search alone.
    #[inline(always)]
    pub(super) fn probe_table<const PV: bool>(&mut self, node: &mut Node<G>) -> Step {
        let position = &self.positions[node.ply];
        let Some(entry) = self.table.probe(self.tt_key(node.ply)) else { return Continue(()) };
        let plies_left = G::REVERSIBLE_LIMIT.saturating_sub(position.reversible_plies());
        let score = Score::from_table(entry.score, node.ply, plies_left);
        node.recalled = entry.bound().map(|bound| Recalled { score, bound, depth: entry.depth() });
        node.raw_evaluation = entry.evaluation;
        node.was_pv |= entry.was_pv();

        let cuts = !PV && self.selective && node.excluded.is_none() && node.is_answered();
        if cuts && (node.depth <= 0 || score < node.beta) {
            return Break(score);
        }
        if entry.packed_move != 0 {
            node.table_move = position.unpack(entry.packed_move);
        }
        if cuts {
            self.learn_from_table_cutoff(node);
            return Break(score);
        }
        Continue(())
    }

    #[inline(always)]
    pub(super) fn probe_endgame(&mut self, node: &Node<G>) -> Step {
        if !self.job.probes_in_tree {
            return Continue(());
        }
        let Some(verdict) = self.positions[node.ply].probe(self.job.tables) else { return Continue(()) };
        self.table_hits += 1;
        let score = match verdict {
            Verdict::Win => Score::table_win_in(node.ply),
            Verdict::Draw => Score::DRAW,
            Verdict::Loss => -Score::table_win_in(node.ply),
        };
        self.write(node, None, score, node.depth + 6, Some(Bound::Exact));
        Break(score)
    }

    #[inline(always)]
    pub(super) fn store<const PV: bool>(&self, node: &Node<G>) {
        if node.excluded.is_none() {
            self.write(node, node.best_move, node.best_score, node.depth, Some(node.bound::<PV>()));
        }
    }

    /// Saves the next visitor the network's work, should this node end without a result to store.
    #[inline(always)]
    pub(super) fn store_evaluation(&self, node: &Node<G>) {
        self.write(node, None, Score::DRAW, UNSEARCHED, None);
    }

    #[inline(always)]
    pub(super) fn write(
        &self,
        node: &Node<G>,
        mv: Option<G::Move>,
        score: Score,
        depth: Depth,
        bound: Option<Bound>,
    ) {
        let (packed, score) = (mv.map_or(0, G::pack), score.to_table(node.ply));
        let entry = Entry::new(packed, score, node.raw_evaluation, depth, bound, node.was_pv);
        self.table.store(self.tt_key(node.ply), entry);
    }
}

impl<G: Game> Node<G> {
    /// Whether the recalled score answers this null-window node. A result that surprises must come
    /// from deeper: one more ply for a cutoff, and no shallow node takes it against expectation.
    #[inline(always)]
    fn is_answered(&self) -> bool {
        self.recalled.is_some_and(|Recalled { score, bound, depth }| {
            let fails_high = score >= self.beta;
            let trusted = self.depth <= 0
                || depth >= self.depth + i32::from(fails_high)
                    && (self.cut_node == fails_high || self.depth > 5);
            trusted && bound.settles(score, self.beta)
        })
    }
}
