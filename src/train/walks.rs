//! Short random walks from chess positions, whose stops a teacher labels.
//!
//! A game's positions are so alike that a network would learn them by heart. So each is only the
//! start of a walk, which goes on for as long as it stays level.

use diarch_chess::{Move, Position};
use diarch_nnue::{Cpu, CpuTask, NetworkEvaluator, outlined};
use diarch_search::{Evaluator, Game, MoveList, Rules};
use fastrand::Rng;

use super::sample::Sample;

const STOPS_PER_WALK: usize = 4;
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

    fn run<C: Cpu>(self, cpu: C) {
        let Self { teacher, starts, random, samples } = self;
        for mut position in starts {
            for stop in 0..STOPS_PER_WALK {
                let next =
                    if stop == 0 { Some(position) } else { outlined!(cpu, next_stop(position, random)) };
                let Some(next) = next.filter(|next| !next.in_check()) else { break };
                let score = Evaluator::evaluate(teacher, cpu, &[next]);
                if score.abs() < LOPSIDED || random.u32(..3) == 0 {
                    samples.push(Sample::new(&next, score));
                }
                if score.abs() < LEVEL {
                    position = next;
                } else if score.abs() > LOPSIDED && random.bool() {
                    break;
                }
            }
        }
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
