//! The first ply, whose moves keep their scores and lines from one iteration to the next.

use std::cmp::Reverse;
use std::ops::ControlFlow::Continue;
use std::time::Duration;

use diarch_nnue::{Cpu, outlined};

use super::node::Query;
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game};
use crate::picker::{Candidates, Picker};
use crate::report::{Line, Progress};
use crate::score::{Bound, Score};

/// Before this, news of single moves and failed windows would only be noise.
pub(super) const QUIET_START: Duration = Duration::from_secs(1);

pub(super) struct RootMove<M> {
    /// The last thing learnt about the move.
    pub line: Line<M>,
    /// Its score in the window just searched, if it was the best there for a while.
    pub standing: Option<Score>,
    pub nodes: u64,
}

impl<M: Copy> RootMove<M> {
    pub fn mv(&self) -> M {
        self.line.moves[0]
    }
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The job's moves in the order that any other node would try them, scored by the evaluation.
    pub(super) fn root_moves(&mut self) -> Vec<RootMove<G::Move>> {
        let position = self.positions[0];
        let score = Score::from_evaluation(self.evaluator.evaluate(self.cpu, &[position]));
        let table_move =
            self.table.probe(position.key() ^ self.salt).and_then(|entry| position.unpack(entry.packed_move));
        let (mut picker, mut moves, setting) =
            (Picker::new(table_move, true), Candidates::new(), self.setting(0));
        std::iter::from_fn(|| picker.next(self.cpu, &mut moves, &position, self.history, &setting))
            .filter(|mv| self.job.root_moves.contains(mv))
            .map(|mv| Line { depth: 0, selective_depth: 0, score, bound: Bound::Exact, moves: vec![mv] })
            .map(|line| RootMove { line, standing: None, nodes: 0 })
            .collect()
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
            root_move.standing = None;
        }
        if self.job.limits.lines == 1 {
            // The moves that took the most nodes to refute are the likeliest to take over.
            moves[1..].sort_by_key(|rival| Reverse(rival.nodes));
        }
        let score = outlined!(self.cpu, self.root_node(moves, ranked, query));
        moves.sort_by_key(|root_move| Reverse(root_move.standing));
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
        self.probe_table::<true>(node)?;
        node.table_move = Some(moves[0].mv());
        self.evaluate(node);
        self.survey_trend(node);
        for (place, root_move) in moves.iter_mut().enumerate() {
            let (mv, nodes_before) = (root_move.mv(), self.nodes);
            self.announce(mv, ranked + place + 1);
            let candidate = self.consider(node, mv);
            let score = self.search_move::<true>(node, candidate, 0)?;
            root_move.nodes += self.nodes - nodes_before;
            if self.record::<true>(node, mv, score) {
                let bound = if score >= node.beta { Bound::Lower } else { Bound::Exact };
                root_move.standing = Some(score);
                root_move.line = self.line(score, bound, self.variations[0].to_vec());
            } else if place == 0 {
                let expected = std::mem::take(&mut root_move.line.moves);
                root_move.line = self.line(score, Bound::Upper, expected);
            }
            if score >= node.beta {
                break;
            }
        }
        // The score of some of the moves is not the position's.
        if ranked == 0 && self.job.limits.root_moves.is_none() {
            self.store::<true>(node);
        }
        Continue(node.best_score)
    }

    fn line(&self, score: Score, bound: Bound, moves: Vec<G::Move>) -> Line<G::Move> {
        let selective_depth = self.deepest_ply as u32;
        Line { depth: self.root_depth as u32, selective_depth, score, bound, moves }
    }

    fn announce(&self, mv: G::Move, number: usize) {
        if self.is_talkative() {
            self.job.tell(|| Progress::RootMove { depth: self.root_depth as u32, mv, number });
        }
    }

    pub(super) fn is_talkative(&self) -> bool {
        self.thread == 0 && self.job.is_observed() && self.job.signals.elapsed() > QUIET_START
    }
}

/// The root's query for a window.
pub(super) fn root_query<M>(depth: Depth, alpha: Score, beta: Score) -> Query<M> {
    Query::window(0, depth, alpha.max(-Score::INFINITE), beta.min(Score::INFINITE))
}
