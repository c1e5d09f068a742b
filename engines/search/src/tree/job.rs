//! One search as all of its threads see it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::Depth;
use super::voting::ThreadResults;
use crate::clock::Budget;
use crate::defence::{Defence, MOST_PROBES};
use crate::game::{Game, Verdict};
use crate::limits::{Limits, Purpose};
use crate::playthrough::Playthrough;
use crate::report::{Effort, Observer, Progress};
use crate::signals::Signals;
use crate::tablebase::{TablebaseResult, Wdl, rank_moves};
use crate::tt::TranspositionTable;
use crate::tuning::Tuning;

/// A quarter of a millisecond or so.
const NODES_BETWEEN_POLLS: u64 = 512;

/// One thread's counts, on cache lines of their own.
#[derive(Default)]
#[repr(align(128))]
struct ThreadCounts {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

pub struct Job<'a, G: Game> {
    pub game: &'a Playthrough<G>,
    pub limits: &'a Limits<G::Move>,
    pub signals: &'a Signals,
    pub tt: &'a TranspositionTable,
    pub tablebases: &'a G::Tablebases,
    /// Not once the root moves have their distances: flat scores would only hide the quickest win.
    pub probes_in_tree: bool,
    pub tuning: Tuning,
    pub budget: Budget,
    /// Best first, if the tablebases know them.
    pub root_moves: Vec<(G::Move, Option<TablebaseResult>)>,
    pub verdict: Option<Verdict>,
    /// In a lost ending, the moves that resist longest. There are none if that is not known.
    pub longest_defences: Vec<G::Move>,
    /// Set when an iteration that ended during pondering had already taken long enough.
    pub satisfied: AtomicBool,
    pub(super) thread_results: ThreadResults,
    observer: Option<Observer<'a, G::Move>>,
    finished: AtomicBool,
    counts: Vec<ThreadCounts>,
    last_heartbeat: AtomicU64,
}

impl<'a, G: Game> Job<'a, G> {
    #[expect(clippy::too_many_arguments, reason = "the caller's request and the engine's parts meet here")]
    pub fn new(
        game: &'a Playthrough<G>,
        limits: &'a Limits<G::Move>,
        signals: &'a Signals,
        observer: Option<Observer<'a, G::Move>>,
        tt: &'a TranspositionTable,
        tablebases: &'a G::Tablebases,
        tuning: Tuning,
        threads: usize,
    ) -> Self {
        let uses_tablebases = limits.purpose != Purpose::SkillLevel;
        let mut root_moves: Vec<_> = match uses_tablebases.then(|| rank_moves(game, tablebases)).flatten() {
            Some(ranked) => ranked.into_iter().map(|(mv, result)| (mv, Some(result))).collect(),
            None => game.position().legal_moves().into_iter().map(|mv| (mv, None)).collect(),
        };
        if let Some(wanted) = &limits.root_moves {
            root_moves.retain(|(mv, _)| wanted.contains(mv));
        }
        let best = root_moves.first().and_then(|&(_, result)| result);
        let has_distance = best.is_some_and(|best| best.distance.is_some());
        let budget = Budget::new(limits, &tuning);
        if limits.is_timed() {
            log::debug!("clock: {budget}");
        }
        let mut longest_defences = Vec::new();
        if root_moves.len() > 1
            && limits.purpose != Purpose::Training
            && best.is_some_and(|best| best.wdl == Wdl::Loss && best.has_planned_defence(game))
        {
            let moves: Vec<_> = root_moves.iter().map(|&(mv, _)| mv).collect();
            let probes = limits.nodes.unwrap_or(u64::MAX).min(MOST_PROBES);
            let must_stop = || budget.must_stop(signals) || budget.is_half_spent(signals);
            longest_defences = Defence::new(tablebases, probes, &must_stop).longest(game.position(), &moves);
        }
        Self {
            game,
            limits,
            signals,
            tt,
            tablebases,
            probes_in_tree: uses_tablebases && !limits.purpose.seeks_mate() && !has_distance,
            tuning,
            budget,
            root_moves,
            verdict: best.and_then(|best| best.wdl.verdict()),
            longest_defences,
            satisfied: AtomicBool::new(false),
            thread_results: ThreadResults::new(threads),
            observer,
            finished: AtomicBool::new(false),
            counts: (0..threads).map(|_| ThreadCounts::default()).collect(),
            last_heartbeat: AtomicU64::new(0),
        }
    }

    /// Takes a thread's counts. Gives the nodes until its next call, or none if it must stop.
    pub fn check_in(&self, thread: usize, nodes: u64, tablebase_hits: u64, depth: Depth) -> Option<u64> {
        self.counts[thread].nodes.store(nodes, Relaxed);
        self.counts[thread].tablebase_hits.store(tablebase_hits, Relaxed);
        let owes_a_move = thread == 0 && depth <= 1 && !self.limits.purpose.seeks_mate();
        let limit = self.limits.nodes.filter(|_| !owes_a_move);
        let nodes_left = limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()));
        // However short the time, the first few hundred nodes are searched: they find a sound move.
        if nodes_left == 0 || nodes >= NODES_BETWEEN_POLLS && self.must_end() {
            return None;
        }
        if thread == 0 && self.observer.is_some() {
            let second = self.signals.elapsed().as_secs();
            if self.last_heartbeat.swap(second, Relaxed) != second {
                self.tell(|| Progress::Heartbeat(self.effort()));
            }
        }
        Some(nodes_left.div_ceil(self.counts.len() as u64).min(NODES_BETWEEN_POLLS))
    }

    fn must_end(&self) -> bool {
        self.finished.load(Relaxed)
            || self.satisfied.load(Relaxed) && !self.signals.is_pondering()
            || self.budget.must_stop(self.signals)
    }

    /// Calls the other threads back, and waits until the answer may be given.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
        if self.budget.is_used_up(self.signals) {
            log::debug!("clock: cut off at the hard limit, after {:.3?}", self.signals.elapsed());
        }
        self.signals.hold_answer(self.limits.infinite);
    }

    pub fn nodes(&self) -> u64 {
        self.counts.iter().map(|counts| counts.nodes.load(Relaxed)).sum()
    }

    pub fn effort(&self) -> Effort {
        Effort {
            nodes: self.nodes(),
            tablebase_hits: self.counts.iter().map(|counts| counts.tablebase_hits.load(Relaxed)).sum(),
            hash_full: if self.is_observed() { self.tt.hashfull() } else { 0 },
            elapsed: self.signals.elapsed(),
        }
    }

    pub fn is_in_tablebases(&self) -> bool {
        self.root_moves.first().is_some_and(|(_, result)| result.is_some())
    }

    /// Playing a line out by the tablebases takes time, so it is done only for a reader, and off the clock.
    pub fn plays_lines_out(&self) -> bool {
        matches!(self.limits.purpose, Purpose::Play | Purpose::Solve | Purpose::Tactics)
            && self.is_observed()
            && !self.limits.manages_time()
    }

    /// Whether any thread's line will do as the answer. A depth limit, several lines and a line from the
    /// tablebases are promises that only the first thread keeps.
    pub fn takes_any_line(&self) -> bool {
        self.limits.depth.is_none() && self.limits.multi_pv == 1 && !self.is_in_tablebases()
    }

    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    pub fn tell<'p>(&self, progress: impl FnOnce() -> Progress<'p, G::Move>) {
        if let Some(observer) = self.observer {
            observer(progress());
        }
    }
}
