//! Play against a defence: direct, self and reflex. `moves` counts the attacker's moves that are left.

use super::walker::Walker;
use super::{Genre, Solvable, Unfinished};
use crate::rules::MoveList;

/// In the order of defences, what the killer move is worth, and each reply that a defence leaves.
const KILLER: i32 = 300;
const COUNTER_MOVE: i32 = 300;
const REPLY: i32 = 30;

/// The defences that have worked lately, by the attacker's moves that were left.
pub struct Refutations<M> {
    killers: [Option<M>; 4],
    /// Also by the move that they answered.
    counter_moves: Vec<[Option<M>; 4]>,
}

impl<M: Copy> Default for Refutations<M> {
    fn default() -> Self {
        Self { killers: [None; 4], counter_moves: vec![[None; 4]; 4096] }
    }
}

impl<M: Copy> Refutations<M> {
    #[inline(always)]
    fn get(&self, attack: usize, moves: u32) -> [Option<M>; 2] {
        let depth = moves as usize % 4;
        [self.counter_moves[attack][depth], self.killers[depth]]
    }

    #[inline(always)]
    fn set(&mut self, attack: usize, moves: u32, defence: M) {
        let depth = moves as usize % 4;
        (self.counter_moves[attack][depth], self.killers[depth]) = (Some(defence), Some(defence));
    }
}

impl<G: Solvable> Walker<'_, G> {
    /// Whether the attacker, who is to move, succeeds. Shorter ways are tried first: they cost little,
    /// and most defences lose to one.
    #[inline(always)]
    pub fn attack(&mut self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        if self.stipulation.genre == Genre::Reflex && self.can_reach_goal(position) {
            return Ok(false);
        }
        if moves > 1
            && let Some(known) = self.probe(position, moves)
        {
            return Ok(known > 0);
        }
        if self.find_last_move(position, |_| true) {
            return Ok(true);
        }
        for length in 2..=moves {
            if self.attack_in(position, length)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn attack_in(&mut self, position: &G, moves: u32) -> Result<bool, Unfinished> {
        self.keep_to_limits()?;
        if let Some(known) = self.probe(position, moves) {
            return Ok(known > 0);
        }
        let mut attacks = MoveList::new();
        position.rate_moves(true, &mut attacks);
        let mut succeeds = false;
        while !succeeds && let Some(mv) = take_best(&mut attacks) {
            let next = self.play(position, mv);
            succeeds = self.beats_every_defence(&next, G::move_index(mv), moves - 1)?;
        }
        self.store(position, moves, succeeds.into());
        Ok(succeeds)
    }

    /// `attack` is the index of the move that led here, and at least one move is left.
    #[inline(always)]
    fn beats_every_defence(&mut self, position: &G, attack: usize, moves: u32) -> Result<bool, Unfinished> {
        if self.stipulation.genre == Genre::Reflex && self.can_reach_goal(position) {
            return Ok(true);
        }
        // Before the last move, a guess costs less than a list of the defences.
        let mut tried = [None; 2];
        if moves == 1 {
            for (place, guess) in self.notes.refutations.get(attack, moves).into_iter().enumerate() {
                let Some(mv) = guess.filter(|&mv| guess != tried[0] && position.allows(mv)) else { continue };
                if !self.beats(position, mv, moves)? {
                    self.notes.refutations.set(attack, moves, mv);
                    return Ok(false);
                }
                tried[place] = guess;
            }
        }
        self.beats_untried_defences(position, attack, moves, tried)
    }

    fn beats_untried_defences(
        &mut self,
        position: &G,
        attack: usize,
        moves: u32,
        tried: [Option<G::Move>; 2],
    ) -> Result<bool, Unfinished> {
        let mut defences = MoveList::new();
        self.rate_defences(position, attack, moves, &mut defences);
        if defences.is_empty() {
            return Ok(self.is_settled(position));
        }
        while let Some(mv) = take_best(&mut defences) {
            if !tried.contains(&Some(mv)) && !self.beats(position, mv, moves)? {
                self.notes.refutations.set(attack, moves, mv);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Far from the end, a defence that leaves few replies is worth finding: its tree is smaller.
    pub fn rate_defences(
        &mut self,
        position: &G,
        attack: usize,
        moves: u32,
        rated: &mut MoveList<(i32, G::Move)>,
    ) {
        position.rate_moves(false, rated);
        if moves == 1 {
            return;
        }
        let [counter_move, killer] = self.notes.refutations.get(attack, moves);
        for (rating, mv) in rated {
            *rating +=
                KILLER * i32::from(killer == Some(*mv)) + COUNTER_MOVE * i32::from(counter_move == Some(*mv));
            if moves > 2 {
                *rating -= REPLY * self.play(position, *mv).count_moves() as i32;
            }
        }
    }

    #[inline(always)]
    pub fn beats(&mut self, position: &G, defence: G::Move, moves: u32) -> Result<bool, Unfinished> {
        let next = self.play(position, defence);
        if self.stipulation.genre == Genre::Selfplay && next.is_goal(self.stipulation.goal) {
            return Ok(true);
        }
        self.attack(&next, moves)
    }
}

#[inline(always)]
pub fn take_best<M: Copy>(rated: &mut MoveList<(i32, M)>) -> Option<M> {
    let (place, _) = rated.iter().enumerate().max_by_key(|(_, (rating, _))| *rating)?;
    Some(rated.swap_remove(place).1)
}
