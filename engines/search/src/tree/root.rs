//! The first ply, whose moves keep their scores and lines from one iteration to the next.

use std::cmp::Reverse;
use std::ops::ControlFlow::Continue;

use diarch_nnue::{Cpu, outlined};

use super::node::{Failures, Query};
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game};
use crate::move_picker::{MovePicker, ScoredMoves};
use crate::report::Line;
use crate::score::{Bound, Score};

pub(super) struct RootMove<M> {
    /// The last thing learnt about the move.
    pub line: Line<M>,
    /// Its score in the window just searched, if it was the best there for a while.
    pub window_score: Option<Score>,
    pub nodes: u64,
}

impl<M: Copy> RootMove<M> {
    pub fn mv(&self) -> M {
        self.line.moves[0]
    }
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The job's moves, scored by the evaluation. The tablebases order them, or else the move picker does.
    pub(super) fn root_moves(&mut self) -> Vec<RootMove<G::Move>> {
        let position = self.positions[0];
        let score = Score::from_evaluation(self.evaluator.evaluate(self.cpu, &[position]));
        let tt_move = self.tt.probe(self.tt_key(0)).and_then(|entry| position.unpack(entry.packed_move));
        let (mut picker, mut moves, history_keys) =
            (MovePicker::new(tt_move, true), ScoredMoves::new(), self.history_keys(0));
        let picked =
            std::iter::from_fn(|| picker.next(self.cpu, &mut moves, &position, self.history, &history_keys));
        let mut root_moves: Vec<_> = picked
            .filter_map(|mv| self.job.root_moves.iter().find(|(allowed, _)| *allowed == mv))
            .map(|&(mv, tablebase)| Line {
                depth: 0,
                selective_depth: 0,
                score,
                bound: Bound::Exact,
                moves: vec![mv],
                tablebase,
            })
            .map(|line| RootMove { line, window_score: None, nodes: 0 })
            .collect();
        root_moves.sort_by_key(|root_move| Reverse(root_move.line.tablebase));
        root_moves
    }

    /// Searches `moves` within a window and puts the best first, also when it is stopped on the way.
    /// `ranked` better moves have been set aside.
    pub(super) fn search_root(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        ranked: usize,
        query: Query<G::Move>,
    ) -> Step<Score> {
        for root_move in moves.iter_mut() {
            root_move.window_score = None;
        }
        if self.job.limits.multi_pv == 1 {
            // The moves that took the most nodes to refute are the likeliest to take over.
            moves[1..].sort_by_key(|rival| Reverse(rival.nodes));
        }
        let score = outlined!(self.cpu, self.root_node(moves, ranked, query));
        moves.sort_by_key(|root_move| Reverse(root_move.window_score));
        score
    }

    #[inline(always)]
    fn root_node(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        ranked: usize,
        query: Query<G::Move>,
    ) -> Step<Score> {
        let node = &mut self.open::<true>(query);
        self.probe_tt::<true>(node)?;
        node.tt_move = Some(moves[0].mv());
        self.evaluate(node);
        self.set_improving(node);
        let mut failures = Failures::default();
        for (place, root_move) in moves.iter_mut().enumerate() {
            let (mv, nodes_before) = (root_move.mv(), self.nodes);
            self.report_root_move(mv, ranked + place + 1);
            let candidate = self.consider(node, mv);
            let score = self.search_move::<true>(node, candidate, 0)?;
            root_move.nodes += self.nodes - nodes_before;
            if self.record::<true>(node, mv, score) {
                let bound = if score >= node.beta { Bound::Lower } else { Bound::Exact };
                root_move.window_score = Some(score);
                root_move.line.moves = self.pvs[0].to_vec();
                self.set_score(&mut root_move.line, score, bound);
            } else {
                failures.note(candidate);
                if place == 0 {
                    self.set_score(&mut root_move.line, score, Bound::Upper);
                }
            }
            if score >= node.beta {
                break;
            }
        }
        if ranked == 0 && self.tuning().history_at_root != 0 {
            self.update_histories(node, &failures);
        }
        // The score of some of the moves is not the position's.
        if ranked == 0 && self.job.limits.root_moves.is_none() && !self.job.is_in_tablebases() {
            self.store::<true>(node);
        }
        Continue(node.best_score)
    }

    fn set_score(&self, line: &mut Line<G::Move>, score: Score, bound: Bound) {
        (line.depth, line.selective_depth) = (self.root_depth as u32, self.deepest_ply as u32);
        (line.score, line.bound) = (score, bound);
    }
}

/// The root's query for a window.
pub(super) fn root_query<M>(depth: Depth, alpha: Score, beta: Score) -> Query<M> {
    Query::window(0, depth, alpha.max(-Score::INFINITE), beta.min(Score::INFINITE))
}
