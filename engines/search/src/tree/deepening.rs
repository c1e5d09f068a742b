//! Iterative deepening: one ply more each time, within aspiration windows, until a limit is reached.

use std::cmp::Reverse;
use std::ops::ControlFlow::Continue;
use std::sync::atomic::Ordering::Relaxed;

use diarch_nnue::Cpu;

use super::root::{RootMove, root_query};
use super::{Depth, Search, Step};
use crate::clock::{Confidence, Stakes};
use crate::game::{Evaluator, Game, Verdict};
use crate::limits::Purpose;
use crate::report::Line;
use crate::score::{Bound, MAX_PLY, Score};
use crate::tablebase::TablebaseResult;

/// Clients keep a depth in a byte.
const MAX_DEPTH: Depth = 255;
/// Scores and best moves from shallower iterations swing too much to aim by.
const SETTLED_DEPTH: Depth = 5;
/// A timed search looks only this deep when there is no real choice, to give a score and a line.
const COURTESY_DEPTH: Depth = 10;
/// A solver that has a win or a loss from the tablebases spends this much on looking for the mate.
const COURTESY_NODES: u64 = 250_000;

/// How the best line has behaved over the iterations.
struct Trend<M> {
    best: Option<M>,
    steady_iterations: u32,
    average: Score,
    last_search: Option<Score>,
}

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The best lines found, best first. `last_search` is the mover's score on its previous turn.
    pub(super) fn deepen(&mut self, last_search: Option<Score>) -> Vec<Line<G::Move>> {
        self.set_up_root();
        if self.job.limits.purpose != Purpose::Training {
            self.history.fade_butterfly();
        }
        self.history.clear_low_ply();
        if self.job.limits.purpose.seeks_mate() {
            self.null_move_from_ply = MAX_PLY;
        }
        let mut moves = self.root_moves();
        let wanted = if self.thread == 0 { self.job.limits.multi_pv.max(1) } else { 1 }.min(moves.len());
        let mut lines = self.best_lines(&moves[..wanted]);
        let mut trend = Trend { best: None, steady_iterations: 0, average: Score::DRAW, last_search };
        while wanted > 0 && self.root_depth < MAX_DEPTH {
            self.root_depth = self.next_depth();
            // The node limit applies from the second iteration on.
            self.next_poll = self.nodes;
            let iteration = (0..wanted).try_for_each(|rank| self.search_rank(&mut moves, rank));
            if iteration.is_continue() || wanted == 1 && supersedes(&moves[0].line, &lines[0]) {
                self.update_lines(&mut lines, &moves[..wanted]);
            }
            if iteration.is_continue() {
                self.job.thread_results.post(self.thread, self.root_depth, G::pack(moves[0].mv()));
            }
            self.poll();
            if self.aborted || self.thread == 0 && self.is_finished(&moves, &mut trend) {
                break;
            }
            if self.thread == 0 {
                self.report_iteration(&lines, self.root_depth == MAX_DEPTH);
            }
        }
        lines
    }

    /// A thread skips the depths that another has finished.
    fn next_depth(&self) -> Depth {
        let skips = self.root_depth >= SETTLED_DEPTH && self.job.takes_any_line();
        1 + if skips { self.job.thread_results.deepest().min(MAX_DEPTH - 1) } else { self.root_depth }
    }

    /// Finds the move of the given rank. Where the tablebases know the moves, the search may choose any of
    /// those with the best result if it sees the mate, and otherwise only one that they call playable.
    fn search_rank(&mut self, moves: &mut [RootMove<G::Move>], rank: usize) -> Step {
        if let Some(best) = moves[rank..].iter().filter_map(|root_move| root_move.line.tablebase).max() {
            let job = self.job;
            let resists =
                |mv| rank > 0 || job.longest_defences.is_empty() || job.longest_defences.contains(&mv);
            let is_playable =
                |mv, result: TablebaseResult| result.is_playable(mv, best, job.game) && resists(mv);
            self.search_among(moves, rank, |_, result| result.wdl == best.wdl)?;
            let found = &moves[rank].line;
            let is_found_playable = found.tablebase.is_some_and(|result| is_playable(found.moves[0], result));
            if found.score.plies_to_end().is_none() && !is_found_playable {
                self.search_among(moves, rank, is_playable)?;
            }
        } else {
            self.aspiration_search(moves, rank)?;
        }
        moves[..=rank].sort_by_key(|root_move| Reverse(root_move.line.score));
        Continue(())
    }

    fn search_among(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        rank: usize,
        is_wanted: impl Fn(G::Move, TablebaseResult) -> bool,
    ) -> Step {
        let is_wanted =
            |it: &RootMove<G::Move>| it.line.tablebase.is_some_and(|result| is_wanted(it.mv(), result));
        moves[rank..].sort_by_key(|root_move| !is_wanted(root_move));
        let end = rank + moves[rank..].partition_point(is_wanted);
        self.aspiration_search(&mut moves[..end], rank)
    }

    /// Brings the best of the moves from `rank` on to that place. The aspiration window starts narrow, around
    /// the last score, and widens on the side that fails.
    fn aspiration_search(&mut self, moves: &mut [RootMove<G::Move>], rank: usize) -> Step {
        self.deepest_ply = 0;
        let (expected, tuning) = (moves[rank].line.score, self.tuning());
        // Threads with different windows search different trees, which is what Lazy SMP lives on.
        let mut reach = tuning.aspiration_window
            + (self.thread % 8) as i32
            + expected.units().abs() / tuning.aspiration_score_divisor;
        if self.root_depth < SETTLED_DEPTH {
            reach = 2 * Score::INFINITE.units();
        }
        let mut query = root_query(self.root_depth, expected - reach, expected + reach);
        loop {
            let score = self.search_root(&mut moves[rank..], rank, query)?;
            if score <= query.alpha {
                let beta = query.beta.towards(query.alpha, tuning.aspiration_beta_share);
                query = root_query(self.root_depth, score - reach, beta);
            } else if score >= query.beta {
                // A move that keeps failing high is confirmed more cheaply.
                let least = (self.root_depth - tuning.aspiration_plies_spared).max(1);
                let cheaper = self.selective && !score.is_decisive() && query.depth > least;
                query = root_query(query.depth - Depth::from(cheaper), query.alpha, score + reach);
            } else {
                return Continue(());
            }
            reach =
                (reach + (reach * tuning.aspiration_growth / 256).max(1)).min(2 * Score::INFINITE.units());
            self.report_failed_window(&moves[0]);
        }
    }

    /// Whether to stop after this iteration.
    fn is_finished(&self, moves: &[RootMove<G::Move>], trend: &mut Trend<G::Move>) -> bool {
        let (job, limits, score) = (self.job, self.job.limits, moves[0].line.score);
        let time_scale = self.follow(moves, trend);
        let win_is_settled = |most: u32| {
            let found = score.moves_to_end().is_some_and(|moves| moves > 0 && moves as u32 <= most);
            found || self.root_depth as u32 >= most.saturating_mul(4).saturating_add(16)
        };
        if limits.depth.is_some_and(|depth| self.root_depth as u32 >= depth)
            || limits.soft_nodes.into_iter().chain(limits.nodes).any(|nodes| job.nodes() >= nodes)
            || limits.win_in.is_some_and(win_is_settled)
        {
            return true;
        }
        let is_a_move = limits.purpose.is_a_move();
        let no_choice = (is_a_move && moves.len() == 1 && limits.root_moves.is_none())
            || self.is_decided_by_tablebases(score);
        let distance = if is_a_move { score.plies_to_end() } else { score.plies_to_result() };
        let end_in_sight = distance.is_some_and(|plies| self.root_depth > 2 * plies as Depth + 10);
        let enough = (limits.is_timed() || !is_a_move)
            && (no_choice && self.root_depth >= COURTESY_DEPTH
                || end_in_sight && job.verdict.is_none_or(|_| score.plies_to_end().is_some())
                || job.budget.is_enough(job.signals.elapsed(), time_scale));
        if job.signals.is_pondering() {
            job.satisfied.store(enough, Relaxed);
            return false;
        }
        enough
    }

    /// Whether more search is a waste. A mate that is in sight may yet be shortened, and a player still
    /// looks for the draw that gives its opponent most chances to err.
    fn is_decided_by_tablebases(&self, score: Score) -> bool {
        let (job, is_solving) = (self.job, self.job.limits.purpose.is_solving());
        match job.verdict {
            None => false,
            Some(Verdict::Draw) => is_solving,
            Some(_) if score.plies_to_end().is_some() => false,
            Some(_) if is_solving => job.nodes() >= COURTESY_NODES,
            Some(_) => job.limits.manages_time() && !job.probes_in_tree,
        }
    }

    /// Brings the trend up to date, and gives the scale of the time that this move deserves.
    fn follow(&self, moves: &[RootMove<G::Move>], trend: &mut Trend<G::Move>) -> f64 {
        let (best, score) = (&moves[0], moves[0].line.score);
        let score_fall = trend.average - score;
        let is_steady =
            trend.best == Some(best.mv()) && !self.job.thread_results.disputes(G::pack(best.mv()));
        trend.steady_iterations = if is_steady { trend.steady_iterations + 1 } else { 0 };
        trend.average = if trend.best.is_some() { score.towards(trend.average, 170) } else { score };
        trend.best = Some(best.mv());
        if self.root_depth <= SETTLED_DEPTH {
            return 1.0;
        }
        let confidence = Confidence {
            node_share: best.nodes as f64 / self.nodes as f64,
            steady_iterations: trend.steady_iterations,
            score_fall,
            fall_since_last_search: trend.last_search.map_or(0, |last| last - score),
        };
        let stakes = Stakes {
            lead: score.units().abs().max(trend.average.units().abs()),
            material_phase: self.job.game.position().material_phase(),
        };
        confidence.time_scale(&self.tuning()) * stakes.time_scale(&self.tuning())
    }
}

/// Whether news from an unfinished iteration is worth more than the last whole result. A bound counts
/// only if it shows a new move to be better, and a forced win is not given up for less. The
/// tablebases have had their say only at the end of an iteration.
fn supersedes<M: PartialEq>(news: &Line<M>, known: &Line<M>) -> bool {
    let informative =
        news.bound == Bound::Exact || news.bound == Bound::Lower && news.moves[0] != known.moves[0];
    informative && news.tablebase.is_none() && !(known.score.is_win() && news.score < known.score)
}
