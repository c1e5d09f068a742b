//! How other threads steer a running search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, OnceLock};
use std::time::Duration;

use crate::platform::{Instant, take_turns, wait_while};

/// Made for one search, at the moment that it is asked for, so that no stop can be lost or go stale.
#[derive(Debug)]
pub struct Signals {
    asked: Instant,
    /// Unset while pondering.
    clock_started: OnceLock<Instant>,
    stopped: AtomicBool,
    changed: (Mutex<()>, Condvar),
}

impl Signals {
    /// For a search whose clock is running from now.
    pub fn start() -> Self {
        let signals = Self::ponder();
        signals.clock_started.get_or_init(|| signals.asked);
        signals
    }

    /// For a search that obeys no time limit, and does not answer, before [`Self::start_clock`].
    pub fn ponder() -> Self {
        Self {
            asked: Instant::now(),
            clock_started: OnceLock::new(),
            stopped: AtomicBool::new(false),
            changed: Default::default(),
        }
    }

    pub fn start_clock(&self) {
        self.clock_started.get_or_init(Instant::now);
        self.wake();
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    /// Where there is only one thread, this is when the one who would stop the search gets to run.
    pub fn is_stopped(&self) -> bool {
        take_turns();
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        self.asked.elapsed()
    }

    /// What the search has cost on the clock, once that is running.
    pub(crate) fn charged(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
    }

    /// Sleeps for as long as a finished search may not answer.
    pub fn hold_answer(&self, infinite: bool) {
        wait_while(&self.changed, || !self.is_stopped() && (infinite || self.is_pondering()));
    }

    fn wake(&self) {
        let (lock, changed) = &self.changed;
        // Taking the lock keeps the change from falling between a waiter's test and its sleep.
        drop(lock.lock());
        changed.notify_all();
    }
}
