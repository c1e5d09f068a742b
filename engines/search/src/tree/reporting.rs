//! The lines that a search shows, and when they are worth showing.

use std::cmp::Reverse;
use std::time::Duration;

use diarch_nnue::Cpu;

use super::root::RootMove;
use super::{Depth, Search};
use crate::game::{Evaluator, Game};
use crate::report::{Line, Progress};
use crate::score::Bound;
use crate::tablebase::play_out;

/// News of single moves and failed windows waits this long, and so does each report that says nothing new.
const QUIET_TIME: Duration = Duration::from_secs(1);
/// Beyond this depth, an iteration that changes no move and no score has probably found the final result.
const FINAL_DEPTH: Depth = 20;

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The lines of `moves` as they are shown, best first.
    pub(super) fn best_lines(&self, moves: &[RootMove<G::Move>]) -> Vec<Line<G::Move>> {
        let mut lines: Vec<_> = moves.iter().map(|root_move| root_move.line.clone()).collect();
        for line in &mut lines {
            if let Some(result) = line.tablebase {
                (line.score, line.bound) = (result.overrule::<G>(line.score), Bound::Exact);
            }
        }
        lines.sort_by_key(|line| Reverse((line.score, line.tablebase)));
        lines
    }

    /// Replaces `lines` with those of the latest iteration.
    pub(super) fn update_lines(&mut self, lines: &mut Vec<Line<G::Move>>, moves: &[RootMove<G::Move>]) {
        let mut news = self.best_lines(moves);
        let may_be_final = self.job.verdict.is_some() || self.root_depth > FINAL_DEPTH;
        self.is_repeating = may_be_final && news.iter().all(|new| lines.iter().any(|old| repeats(new, old)));
        if self.thread == 0 && self.job.plays_lines_out() {
            for line in news.iter_mut().filter(|line| line.score.plies_to_end().is_none()) {
                match lines.iter().find(|old| is_played_out(old) && repeats(line, old)) {
                    Some(played_out) => line.moves.clone_from(&played_out.moves),
                    None => self.play_out(&mut line.moves),
                }
            }
        }
        *lines = news;
    }

    fn play_out(&self, moves: &mut Vec<G::Move>) {
        let job = self.job;
        play_out(job.game, job.tablebases, moves, || job.budget.must_stop(job.signals));
    }

    pub(super) fn report_iteration(&mut self, lines: &[Line<G::Move>], is_last: bool) {
        let now = self.job.signals.elapsed();
        if is_last || !self.is_repeating || now > self.last_report + QUIET_TIME {
            self.last_report = now;
            self.job.tell(|| Progress::Lines(lines, self.job.effort()));
        }
    }

    pub(super) fn report_failed_window(&self, best: &RootMove<G::Move>) {
        if self.job.limits.multi_pv == 1 && best.line.tablebase.is_none() && self.is_talkative() {
            self.job.tell(|| Progress::Lines(std::slice::from_ref(&best.line), self.job.effort()));
        }
    }

    pub(super) fn report_root_move(&self, mv: G::Move, number: usize) {
        if self.is_talkative() {
            self.job.tell(|| Progress::RootMove { depth: self.root_depth as u32, mv, number });
        }
    }

    fn is_talkative(&self) -> bool {
        self.thread == 0
            && self.job.is_observed()
            && !self.is_repeating
            && self.job.signals.elapsed() > QUIET_TIME
    }
}

fn is_played_out<M>(line: &Line<M>) -> bool {
    line.score.is_decisive() && line.tablebase.is_none_or(|result| result.distance.is_some())
}

fn repeats<M: PartialEq>(new: &Line<M>, old: &Line<M>) -> bool {
    old.depth > 0 && old.moves[0] == new.moves[0] && old.score == new.score
}
