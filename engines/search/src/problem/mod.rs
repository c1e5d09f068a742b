//! An exhaustive solver for composed problems. As problemists do, it ignores repetition, the limit on
//! moves without progress, and dead positions.

mod defended;
mod helped;
mod memo;
mod solvable;
mod stipulation;
mod walker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use diarch_nnue::OutOfMemory;
use rayon::prelude::*;

use self::helped::ANY_ENDING;
use self::memo::{MOST_COUNTED, Memo};
pub use self::solvable::{MovesLeft, Solvable};
pub use self::stipulation::{Genre, Goal, Stipulation};
use self::walker::{Notes, Walker};
use crate::rules::MoveList;
use crate::signals::Signals;

/// Solutions beyond so many are counted and not listed.
pub const MOST_LISTED: usize = 10_000;

/// The limits have run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unfinished;

/// What the solver may spend on one problem.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub hash_mb: usize,
    /// Whether to use every thread of the rayon pool that the solver is called in.
    pub is_parallel: bool,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

type Lines<M> = Vec<Vec<M>>;

/// The solutions of help or series play.
#[derive(Clone, Debug)]
pub struct Solutions<M> {
    /// Every first move of a solution, listed or not.
    pub keys: Vec<M>,
    /// The shortest come first.
    pub lines: Lines<M>,
    pub full_count: u64,
    /// Of those that are shorter by whole moves.
    pub short_count: u64,
    pub is_complete: bool,
}

struct Shared<'a> {
    allowance: Allowance,
    signals: &'a Signals,
    memo: Memo,
    nodes: AtomicU64,
}

impl Shared<'_> {
    fn keep_to_limits(&self) -> Result<(), Unfinished> {
        let is_spent = self.signals.is_stopped()
            || self.allowance.nodes.is_some_and(|nodes| self.nodes.load(Relaxed) >= nodes)
            || self.allowance.time.is_some_and(|time| self.signals.elapsed() >= time);
        if is_spent { Err(Unfinished) } else { Ok(()) }
    }
}

pub struct ProblemSolver<'a, G: Solvable> {
    stipulation: Stipulation,
    shared: Shared<'a>,
    /// By thread.
    notes: Vec<Mutex<Option<Box<Notes<G>>>>>,
}

impl<'a, G: Solvable> ProblemSolver<'a, G> {
    pub fn new(
        stipulation: Stipulation,
        allowance: Allowance,
        signals: &'a Signals,
    ) -> Result<Self, OutOfMemory> {
        let shared = Shared { allowance, signals, memo: Memo::new(allowance.hash_mb)?, nodes: 0.into() };
        let threads = if allowance.is_parallel { rayon::current_num_threads() } else { 1 };
        Ok(Self { stipulation, shared, notes: (0..threads).map(|_| Mutex::new(None)).collect() })
    }

    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// Against a defence: whether the attacker, who is to move, succeeds in at most `moves`.
    pub fn succeeds(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        self.walk(|walker| walker.attack(position, moves))
    }

    /// The same with the defender to move, and perhaps no move left.
    pub fn succeeds_against_all(&self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        let mut rated = MoveList::new();
        let is_settled = self.walk(|walker| {
            walker.rate_defences(position, 0, moves, &mut rated);
            Ok(walker.is_settled(position))
        })?;
        let defences: Vec<_> = std::iter::from_fn(|| defended::take_best(&mut rated)).collect();
        let Some((first, others)) = defences.split_first().filter(|_| !is_settled && moves > 0) else {
            return Ok(is_settled);
        };
        let unbeaten = |&mv: &G::Move| {
            Some(self.walk(|walker| walker.beats(position, mv, moves))).filter(|beaten| *beaten != Ok(true))
        };
        // The first defence nearly always holds, and then work on the others would be wasted.
        let found = unbeaten(first).or_else(|| match self.shared.allowance.is_parallel {
            true => others.par_iter().with_max_len(1).find_map_any(unbeaten),
            false => others.iter().find_map(unbeaten),
        });
        found.unwrap_or(Ok(true))
    }

    /// Without a defence: the solutions in `plies`, and those that are shorter by whole moves.
    pub fn solutions(&self, position: &G, plies: u32) -> Solutions<G::Move> {
        let (keys, lines) = Default::default();
        let mut found = Solutions { keys, lines, full_count: 0, short_count: 0, is_complete: true };
        let (step, shortest) = match self.stipulation.genre {
            Genre::Help => (2, 2 - plies % 2),
            Genre::SeriesHelp => (1, plies.min(2)),
            _ => (1, 1),
        };
        let (moves, room) = (position.legal_moves(), AtomicUsize::new(MOST_LISTED));
        for length in (shortest..=plies).step_by(step) {
            let results = self.map(&moves, |mv| self.solutions_with(position, mv, length, &room));
            for (&mv, result) in moves.iter().zip(results) {
                found.is_complete &= result.is_ok();
                let (count, lines) = result.unwrap_or_default();
                let total = if length == plies { &mut found.full_count } else { &mut found.short_count };
                *total = MOST_COUNTED.min(*total + count);
                found.lines.extend(lines);
                if count > 0 && !found.keys.contains(&mv) {
                    found.keys.push(mv);
                }
            }
            if !found.is_complete {
                break;
            }
        }
        found
    }

    /// The count of the solutions that start with `key`, and those of them that there is `room` to list.
    fn solutions_with(
        &self,
        position: &G,
        key: G::Move,
        plies: u32,
        room: &AtomicUsize,
    ) -> Result<(u64, Lines<G::Move>), Unfinished> {
        let mut lines = Vec::new();
        let mut takes = |line| {
            let has_room = room.try_update(Relaxed, Relaxed, |room| room.checked_sub(1)).is_ok();
            lines.extend(has_room.then_some(line));
            has_room
        };
        let Some(next) = self.stipulation.continued(position.after(key), plies) else {
            return Ok((0, lines));
        };
        let count = match plies {
            1 => self.walk(|walker| Ok(walker.is_settled(&next).into()))?,
            _ => self.count(&next, plies - 1)?,
        };
        if count > 0 && plies == 1 {
            takes(vec![key]);
        } else if count > 0 {
            self.walk(|walker| walker.list(&next, plies - 1, &mut vec![key], &mut takes))?;
        }
        Ok((count, lines))
    }

    /// Threads share out the second moves too, since one first move may hold most of the work.
    fn count(&self, position: &G, plies: u32) -> Result<u64, Unfinished> {
        let count = |position: &G, plies| self.walk(|walker| walker.count(position, plies, ANY_ENDING));
        if plies < 4 || !self.shared.allowance.is_parallel {
            return count(position, plies);
        }
        let counts = self.map(&position.legal_moves(), |mv| {
            self.stipulation
                .continued(position.after(mv), plies)
                .map_or(Ok(0), |next| count(&next, plies - 1))
        });
        counts.into_iter().try_fold(0, |total, count| Ok(MOST_COUNTED.min(total + count?)))
    }

    fn map<T: Send>(&self, moves: &[G::Move], work: impl Fn(G::Move) -> T + Sync) -> Vec<T> {
        match self.shared.allowance.is_parallel {
            true => moves.par_iter().with_max_len(1).map(|&mv| work(mv)).collect(),
            false => moves.iter().map(|&mv| work(mv)).collect(),
        }
    }

    /// `task` must not call rayon, which could start another task on this thread while its notes are locked.
    fn walk<T>(&self, task: impl FnOnce(&mut Walker<G>) -> Result<T, Unfinished>) -> Result<T, Unfinished> {
        self.shared.keep_to_limits()?;
        let thread = rayon::current_thread_index().unwrap_or(0) % self.notes.len();
        let mut notes = self.notes[thread].lock().unwrap_or_else(PoisonError::into_inner);
        task(&mut Walker::new(&self.shared, self.stipulation, notes.get_or_insert_default()))
    }
}
