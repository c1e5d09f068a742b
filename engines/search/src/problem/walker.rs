//! One thread's walk through a problem: its limits, and the last move of every stipulation.

use std::sync::atomic::Ordering::Relaxed;

use super::defended::Refutations;
use super::{Genre, Shared, Solvable, Stipulation, Unfinished};
use crate::rules::MoveList;

/// The limits are looked at after so many nodes.
const BATCH: u64 = 2048;

/// What a thread keeps from one task to the next.
pub struct Notes<G: Solvable> {
    pub refutations: Refutations<G::Move>,
    pub pruner: G::Pruner,
}

impl<G: Solvable> Default for Notes<G> {
    fn default() -> Self {
        Self { refutations: Refutations::default(), pruner: G::Pruner::default() }
    }
}

pub struct Walker<'a, G: Solvable> {
    shared: &'a Shared<'a>,
    pub stipulation: Stipulation,
    pub notes: &'a mut Notes<G>,
    /// These two have not been reported yet.
    nodes: u64,
    stores: usize,
}

impl<'a, G: Solvable> Walker<'a, G> {
    pub fn new(shared: &'a Shared<'a>, stipulation: Stipulation, notes: &'a mut Notes<G>) -> Self {
        Self { shared, stipulation, notes, nodes: 0, stores: 0 }
    }

    #[inline(always)]
    pub fn play(&mut self, position: &G, mv: G::Move) -> G {
        self.nodes += 1;
        position.after(mv)
    }

    #[inline(always)]
    pub fn keep_to_limits(&mut self) -> Result<(), Unfinished> {
        if self.nodes < BATCH {
            return Ok(());
        }
        self.report();
        self.shared.keep_to_limits()
    }

    fn report(&mut self) {
        self.shared.nodes.fetch_add(std::mem::take(&mut self.nodes), Relaxed);
        self.shared.memo.count_stores(std::mem::take(&mut self.stores));
    }

    #[inline(always)]
    pub fn probe(&self, position: &G, depth: u32) -> Option<u64> {
        self.shared.memo.get(position.key(), depth)
    }

    #[inline(always)]
    pub fn store(&mut self, position: &G, depth: u32, count: u64) {
        self.stores += 1;
        self.shared.memo.set(position.key(), depth, count);
    }

    /// Offers each last move that meets the stipulation, until one is taken.
    #[inline(always)]
    pub fn find_last_move(&mut self, position: &G, mut takes: impl FnMut(G::Move) -> bool) -> bool {
        let Stipulation { genre, goal, .. } = self.stipulation;
        let mut moves = MoveList::new();
        match genre {
            Genre::Reflex => position.push_moves(&mut moves),
            Genre::Selfplay | Genre::SeriesSelf => position.push_compelling_candidates(goal, &mut moves),
            _ => position.push_goal_candidates(goal, &mut moves),
        }
        moves.iter().any(|&mv| {
            let next = self.play(position, mv);
            self.is_settled(&next) && takes(mv)
        })
    }

    /// Whether the move that led here needs no other after it.
    #[inline(always)]
    pub fn is_settled(&mut self, position: &G) -> bool {
        match self.stipulation.genre {
            Genre::Reflex => self.can_reach_goal(position),
            Genre::Selfplay | Genre::SeriesSelf => self.must_reach_goal(position),
            _ => position.is_goal(self.stipulation.goal),
        }
    }

    pub fn can_reach_goal(&mut self, position: &G) -> bool {
        let goal = self.stipulation.goal;
        let mut moves = MoveList::new();
        position.push_goal_candidates(goal, &mut moves);
        moves.iter().any(|&mv| self.play(position, mv).is_goal(goal))
    }

    fn must_reach_goal(&mut self, position: &G) -> bool {
        let goal = self.stipulation.goal;
        let mut moves = MoveList::new();
        if !position.can_plainly_avoid(goal) {
            position.push_moves(&mut moves);
        }
        !moves.is_empty() && moves.iter().all(|&mv| self.play(position, mv).is_goal(goal))
    }
}

impl<G: Solvable> Drop for Walker<'_, G> {
    fn drop(&mut self) {
        self.report();
    }
}
