//! The main search: principal variation search, one node at a time.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;
use diarch_nnue::{Cpu, outlined};

use super::probe::TtHit;
use super::{Depth, Search, Step};
use crate::game::{Evaluator, Game, MoveKeys};
use crate::history::HistoryKeys;
use crate::move_picker::{MovePicker, ScoredMoves};
use crate::score::{Bound, Score};

/// The question put to a node.
#[derive(Clone, Copy)]
pub(super) struct Query<M> {
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// A move to leave out, while testing whether it is the only good one.
    pub excluded: Option<M>,
}

impl<M> Query<M> {
    #[inline(always)]
    pub fn window(ply: usize, depth: Depth, alpha: Score, beta: Score) -> Self {
        Self { ply, depth, alpha, beta, cut_node: false, excluded: None }
    }

    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub fn null_window(ply: usize, depth: Depth, beta: Score, cut_node: bool) -> Self {
        Self { ply, depth, alpha: beta - 1, beta, cut_node, excluded: None }
    }
}

/// All that a node knows, filled in step by step.
pub(super) struct Node<G: Game> {
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    pub cut_node: bool,
    pub excluded: Option<G::Move>,
    pub forced: bool,
    pub history_keys: HistoryKeys,

    /// Whether the TT has an entry, if only with an evaluation.
    pub is_in_tt: bool,
    pub tt_hit: Option<TtHit>,
    pub tt_move: Option<G::Move>,
    /// Whether the position is on a principal variation (PV), or the TT says that it has been.
    pub tt_pv: bool,

    /// The network's score, in the form that the TT keeps.
    pub raw_evaluation: i16,
    /// The corrected score. This and the next three mean nothing in a forced position.
    pub evaluation: Score,
    pub correction: i32,
    /// The evaluation, or the TT's score where that says more.
    pub estimate: Score,
    /// Whether the mover stands better than on its previous turn.
    pub improving: bool,

    /// Counts pruned moves too.
    pub move_number: i32,
    pub best_score: Score,
    /// The last move that raised alpha.
    pub best_move: Option<G::Move>,
}

/// The moves that were searched and found wanting.
#[derive(Default)]
pub(super) struct Failures {
    pub quiet: ArrayVec<MoveKeys, 32>,
    pub noisy: ArrayVec<MoveKeys, 16>,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    pub mv: M,
    pub keys: MoveKeys,
    pub noisy: bool,
    pub history: i32,
}

impl<G: Game> Node<G> {
    #[inline(always)]
    pub fn bound<const PV: bool>(&self) -> Bound {
        match self.best_move {
            _ if self.best_score >= self.beta => Bound::Lower,
            Some(_) if PV => Bound::Exact,
            _ => Bound::Upper,
        }
    }

    #[inline(always)]
    pub fn quiet_tt_move(&self) -> Option<G::Move> {
        self.tt_move.filter(|&mv| !G::is_noisy(mv))
    }
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The score of the position at `query.ply`. `PV` nodes have an open window and keep a variation.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, query: Query<G::Move>) -> Step<Score> {
        let score = if query.depth <= 0 {
            self.quiesce::<PV>(query.ply, query.alpha, query.beta)
        } else {
            outlined!(self.cpu, {
                let (Break(score) | Continue(score)) = self.node::<PV>(query);
                score
            })
        };
        self.unless_aborted(score)
    }

    #[inline(always)]
    fn node<const PV: bool>(&mut self, mut query: Query<G::Move>) -> Step<Score> {
        self.stop_or_draw::<PV>(&mut query)?;
        let node = &mut self.open::<PV>(query);
        self.probe_tt::<PV>(node)?;
        self.probe_tablebases(node)?;
        self.win_at_once::<PV>(node)?;
        self.evaluate(node);
        self.set_improving(node);
        if self.selective && node.excluded.is_none() {
            self.hindsight::<PV>(node);
            if !PV && !node.forced {
                self.razor(node)?;
                self.reverse_futility(node)?;
                self.null_move(node)?;
                self.shallow_cut(node)?;
                self.probcut(node)?;
            }
            self.tt_probcut::<PV>(node)?;
            self.internal_iterative_reduction::<PV>(node);
        }

        if Self::PREFETCHES_ALL_MOVES && !node.forced {
            self.positions[node.ply].quiet_moves(|mv| self.prefetch_tt(node.ply, mv));
        }
        let (mut picker, mut moves) = (MovePicker::new(node.tt_move, true), ScoredMoves::new());
        let mut failures = Failures::default();
        while let Some(mv) =
            picker.next(self.cpu, &mut moves, &self.positions[node.ply], self.history, &node.history_keys)
        {
            if Some(mv) == node.excluded {
                continue;
            }
            let candidate = self.consider(node, mv);
            if self.prunes::<PV>(node, candidate, &mut picker) {
                continue;
            }
            let extension = self.extension::<PV>(node, mv)?;
            let score = self.search_move::<PV>(node, candidate, extension)?;
            if !self.record::<PV>(node, mv, score) {
                failures.note(candidate);
            } else if score >= node.beta {
                break;
            } else {
                self.reduce_after_alpha_raise(node);
            }
        }

        self.end_if_no_moves(node)?;
        self.update_histories(node, &failures);
        self.soften_cutoff(node);
        self.store::<PV>(node);
        self.update_correction_history::<PV>(node);
        Continue(node.best_score)
    }

    #[inline(always)]
    pub(super) fn open<const PV: bool>(&self, query: Query<G::Move>) -> Node<G> {
        let Query { ply, depth, alpha, beta, cut_node, excluded } = query;
        Node {
            ply,
            depth,
            alpha,
            beta,
            cut_node,
            excluded,
            forced: self.positions[ply].is_forced(),
            history_keys: self.history_keys(ply),
            is_in_tt: false,
            tt_hit: None,
            tt_move: None,
            tt_pv: PV,
            raw_evaluation: crate::tt::NO_EVALUATION,
            evaluation: Score::DRAW,
            correction: 0,
            estimate: Score::DRAW,
            improving: false,
            move_number: 0,
            best_score: -Score::INFINITE,
            best_move: None,
        }
    }

    /// Counts a move and looks up its history.
    #[inline(always)]
    pub(super) fn consider(&mut self, node: &mut Node<G>, mv: G::Move) -> Candidate<G::Move> {
        self.prefetch_tt(node.ply, mv);
        node.move_number += 1;
        self.frame(node.ply).move_number = node.move_number;
        let (keys, noisy) = (self.positions[node.ply].move_keys(mv), G::is_noisy(mv));
        let history = match noisy {
            // The first move is neither pruned nor reduced, and its history may be far off in memory.
            _ if node.move_number == 1 => 0,
            true => self.history.noisy(keys),
            false => self.history.quiet(&node.history_keys, keys),
        };
        Candidate { mv, keys, noisy, history }
    }

    /// Takes note of a move's score, and says whether it raised alpha.
    #[inline(always)]
    pub(super) fn record<const PV: bool>(&mut self, node: &mut Node<G>, mv: G::Move, score: Score) -> bool {
        node.best_score = node.best_score.max(score);
        if score <= node.alpha {
            return false;
        }
        node.best_move = Some(mv);
        if PV {
            self.update_pv(node.ply, mv);
        }
        if score < node.beta {
            node.alpha = score;
        }
        true
    }

    #[inline(always)]
    pub(super) fn end_if_no_moves(&self, node: &Node<G>) -> Step {
        if node.move_number > 0 {
            Continue(())
        } else if node.excluded.is_some() {
            Break(node.alpha)
        } else if self.positions[node.ply].loses_without_moves() {
            Break(Score::loss_in(node.ply))
        } else {
            Break(Score::DRAW)
        }
    }

    /// A shallow search that fails high by much has mostly been lucky.
    #[inline(always)]
    fn soften_cutoff(&self, node: &mut Node<G>) {
        if self.selective && node.best_score > node.beta {
            let share = 256 / (node.depth + self.tuning().cutoff_softening);
            node.best_score = node.best_score.towards(node.beta, share);
        }
    }
}

impl Failures {
    /// Moves beyond the lists' room came too late to deserve blame.
    #[inline(always)]
    pub fn note<M>(&mut self, candidate: Candidate<M>) {
        if candidate.noisy {
            self.noisy.try_push(candidate.keys)
        } else {
            self.quiet.try_push(candidate.keys)
        }
        .ok();
    }
}
