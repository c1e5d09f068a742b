//! One search as all of its threads see it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::standings::Standings;
use crate::clock::Budget;
use crate::game::{Game, Verdict};
use crate::limits::Limits;
use crate::playthrough::Playthrough;
use crate::report::{Effort, Observer, Progress};
use crate::rules::MoveList;
use crate::signals::Signals;
use crate::table::Table;
use crate::tuning::Tuning;

/// A quarter of a millisecond or so.
const NODES_BETWEEN_POLLS: u64 = 512;

/// One thread's counts, on cache lines of their own.
#[derive(Default)]
#[repr(align(128))]
struct Tally {
    nodes: AtomicU64,
    table_hits: AtomicU64,
}

pub struct Job<'a, G: Game> {
    pub game: &'a Playthrough<G>,
    pub limits: &'a Limits<G::Move>,
    pub signals: &'a Signals,
    pub table: &'a Table,
    /// None once the tables know the root: their flat scores would only hide the quickest win.
    pub tables: Option<&'a G::Tables>,
    pub tuning: Tuning,
    pub budget: Budget,
    pub root_moves: MoveList<G::Move>,
    pub verdict: Option<Verdict>,
    /// Set when an iteration that ended during pondering had already taken long enough.
    pub satisfied: AtomicBool,
    pub(super) standings: Standings,
    observer: Option<Observer<'a, G::Move>>,
    finished: AtomicBool,
    tallies: Vec<Tally>,
    last_heartbeat: AtomicU64,
}

impl<'a, G: Game> Job<'a, G> {
    #[expect(clippy::too_many_arguments, reason = "the caller's request and the engine's parts meet here")]
    pub fn new(
        game: &'a Playthrough<G>,
        limits: &'a Limits<G::Move>,
        signals: &'a Signals,
        observer: Option<Observer<'a, G::Move>>,
        table: &'a Table,
        tables: &'a G::Tables,
        tuning: Tuning,
        threads: usize,
    ) -> Self {
        let mut root_moves = game.position().legal_moves();
        if let Some(wanted) = &limits.root_moves {
            root_moves.retain(|mv| wanted.contains(mv));
        }
        // Someone who asks for several lines wants the worse moves scored too.
        let uses_tables = limits.purpose.uses_tables();
        let narrows = uses_tables && !root_moves.is_empty() && limits.lines <= 1;
        let verdict = if narrows { G::keep_best_moves(game, tables, &mut root_moves) } else { None };
        Self {
            game,
            limits,
            signals,
            table,
            tables: (uses_tables && verdict.is_none()).then_some(tables),
            tuning,
            budget: Budget::new(limits, &tuning),
            root_moves,
            verdict,
            satisfied: AtomicBool::new(false),
            standings: Standings::new(threads),
            observer,
            finished: AtomicBool::new(false),
            tallies: (0..threads).map(|_| Tally::default()).collect(),
            last_heartbeat: AtomicU64::new(0),
        }
    }

    /// Takes a thread's counts. Gives the nodes until its next call, or none if it must stop.
    pub fn check_in(&self, thread: usize, nodes: u64, table_hits: u64) -> Option<u64> {
        self.tallies[thread].nodes.store(nodes, Relaxed);
        self.tallies[thread].table_hits.store(table_hits, Relaxed);
        let nodes_left = self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(self.nodes()));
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
        Some(nodes_left.div_ceil(self.tallies.len() as u64).min(NODES_BETWEEN_POLLS))
    }

    fn must_end(&self) -> bool {
        self.finished.load(Relaxed)
            || self.satisfied.load(Relaxed) && !self.signals.is_pondering()
            || self.budget.must_stop(self.signals)
    }

    /// Calls the other threads back, and waits until the answer may be given.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
        self.signals.hold_answer(self.limits.infinite);
    }

    pub fn nodes(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.nodes.load(Relaxed)).sum()
    }

    pub fn effort(&self) -> Effort {
        Effort {
            nodes: self.nodes(),
            table_hits: self.tallies.iter().map(|tally| tally.table_hits.load(Relaxed)).sum(),
            hash_full: if self.is_observed() { self.table.fullness() } else { 0 },
            elapsed: self.signals.elapsed(),
        }
    }

    /// Whether any thread's line will do as the answer. A depth limit or several lines are promises
    /// that only the first thread keeps.
    pub fn takes_any_line(&self) -> bool {
        self.limits.depth.is_none() && self.limits.lines == 1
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
