//! Random walks from chess positions, whose stops a teacher labels.
//!
//! A game's positions are so alike that a network would learn them by heart. So each is only the
//! start of a walk, which goes on for as long as it stays level.

use diarch_chess::{Move, Position};
use diarch_nnue::{Cpu, CpuTask, Inputs, NetworkEvaluator, outlined};
use diarch_search::{Evaluator, Game, MoveList, Rules};
use fastrand::Rng;

use super::sample::Sample;

/// A walk ends after this many tries in a row have found no level stop.
const MAX_TRIES: u32 = 4;
/// Up to this score a walk goes on from a position.
const LEVEL: i32 = 700;
/// Beyond this one a position teaches little.
pub const LOPSIDED: i32 = 1100;

pub struct Walks<'a> {
    pub teacher: &'a mut NetworkEvaluator<Position>,
    pub starts: Vec<Position>,
    pub random: &'a mut Rng,
    pub samples: &'a mut Vec<Sample>,
}

impl CpuTask for Walks<'_> {
    type Output = ();

    fn run<C: Cpu>(mut self, cpu: C) {
        for start in std::mem::take(&mut self.starts) {
            if !start.in_check() {
                self.walk(cpu, start);
            }
        }
    }
}

impl Walks<'_> {
    #[inline(always)]
    fn walk<C: Cpu>(&mut self, cpu: C, mut position: Position) {
        if self.label(cpu, position).abs() > LOPSIDED && self.random.bool() {
            return;
        }
        let mut tries = 0;
        // The chance to end is one in the number of men, which gives endings about their share in a real search.
        // Random play soon simplifies, so walks of one length would give too many trivial ones.
        while tries < MAX_TRIES && self.random.u32(..position.occupied().count_ones()) != 0 {
            let next = outlined!(cpu, next_stop(position, self.random));
            match next {
                Some(next) if !next.in_check() && self.label(cpu, next).abs() < LEVEL => {
                    (position, tries) = (next, 0);
                }
                _ => tries += 1,
            }
        }
    }

    /// The teacher's score, which is kept as a sample unless it would teach little.
    #[inline(always)]
    fn label<C: Cpu>(&mut self, cpu: C, position: Position) -> i32 {
        let score = Evaluator::evaluate(self.teacher, cpu, &[position]);
        if score.abs() < LOPSIDED || self.random.u32(..3) == 0 {
            self.samples.push(Sample::new(&position, score));
        }
        score
    }
}

/// Half the stops are in the middle of an exchange, where the quiescence search asks for most of its scores.
#[inline(always)]
fn next_stop(position: Position, random: &mut Rng) -> Option<Position> {
    let position = stray(position, random.usize(2..=5), random)?;
    let mut captures = MoveList::new();
    if random.bool() && !position.in_check() {
        position.noisy_moves(|mv| captures.push(mv));
        captures.retain(|&mut mv| position.see_at_least(mv, 0, &Position::TUNING));
    }
    let exchanging = random.choice(captures).map(|mv| position.after(mv));
    exchanging.filter(|next| !next.in_check()).or(Some(position))
}

/// The position after some random moves that lose nothing, and captures that win something.
#[inline(always)]
fn stray(mut position: Position, plies: usize, random: &mut Rng) -> Option<Position> {
    let mut moves = MoveList::new();
    for _ in 0..plies {
        moves.clear();
        position.push_moves(&mut moves);
        let is_safe = |&mv: &Move| position.see_at_least(mv, 0, &Position::TUNING);
        let noisy = moves.iter().copied().filter(|&mv| Position::is_noisy(mv));
        let mut choice = noisy
            .max_by_key(|&mv| position.gain(mv, &Position::TUNING))
            .filter(|&mv| position.see_at_least(mv, 30, &Position::TUNING));
        if choice.is_none() || random.u32(..8) == 0 {
            choice = (0..4).find_map(|_| random.choice(&moves).copied().filter(is_safe));
        }
        position.apply(choice?);
    }
    Some(position)
}
