//! Chess data labelled by a teacher network.
//!
//! A student plays quick games, and the teacher labels a share of the positions that the student's
//! search evaluates. That covers what a search meets, odd positions included, and many games matter
//! more than many positions.

use anyhow::Result;
use diarch_chess::Position;
use diarch_nnue::{Cpu, NetworkEvaluator, Simd};
use diarch_search::{Engine, Evaluator, Limits, MAX_PLY, Playthrough, Signals};
use fastrand::Rng;

use super::curriculum::Curriculum;
use super::generate::{Generator, Labels, random_game};
use super::sample::Sample;
use super::teacher::Teacher;

/// About this many positions are kept from each move's search.
const KEPT_PER_MOVE: u64 = 5;
/// A game ends after so many plies with a score beyond about three and a half pawns.
const DECIDED: (i32, u32) = (1300, 6);
const MAX_PLIES: usize = 220;

/// An evaluator that keeps some of the positions that it is asked about.
struct Eavesdropper {
    student: NetworkEvaluator<Position>,
    random: Rng,
    one_in: u64,
    kept: Vec<Position>,
}

impl Evaluator<Position> for Eavesdropper {
    #[inline(always)]
    fn evaluate<C: Cpu>(&mut self, cpu: C, line: &[Position]) -> i32 {
        if self.random.u64(..self.one_in) == 0 {
            self.kept.extend(line.last().filter(|position| !position.in_check()));
        }
        Evaluator::evaluate(&mut self.student, cpu, line)
    }
}

impl Labels<Position> for Teacher {
    fn player(&self, generator: &Generator<Position>) -> Result<impl FnMut(&mut Rng, &mut Vec<Sample>)> {
        let simd = Simd::chosen()?;
        let mut labeller = self.labeller()?;
        let mut student = None;
        if let Some(network) = &generator.network {
            let evaluator = NetworkEvaluator::new(network.clone(), MAX_PLY + 1)?;
            let one_in = generator.nodes.div_ceil(KEPT_PER_MOVE);
            let eavesdropper =
                Eavesdropper { student: evaluator, random: Rng::with_seed(0), one_in, kept: Vec::new() };
            student = Some(Engine::on_this_thread(eavesdropper, 1)?);
        }
        let limits = Limits { soft_nodes: Some(generator.nodes), ..Limits::default() };
        Ok(move |random: &mut Rng, samples: &mut Vec<Sample>| {
            let positions = match &mut student {
                Some(engine) => student_game(engine, &limits, random),
                None => random_game(random),
            };
            labeller.label(simd, &positions, samples);
        })
    }
}

fn student_game(
    engine: &mut Engine<Position, Eavesdropper>,
    limits: &Limits<diarch_chess::Move>,
    random: &mut Rng,
) -> Vec<Position> {
    let mut game = Playthrough::new(Position::opening(random));
    let mut decided_for = 0;
    for _ in 0..MAX_PLIES {
        if game.ending().is_some() || decided_for >= DECIDED.1 {
            break;
        }
        let best = &engine.search(&game, limits, &Signals::start(), None).lines[0];
        decided_for = if best.score.units().abs() > DECIDED.0 { decided_for + 1 } else { 0 };
        game.play(best.moves[0]);
    }
    std::mem::take(&mut engine.evaluator().kept)
}
