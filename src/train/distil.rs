//! Chess data labelled by a teacher network.
//!
//! A student plays quick games, and the teacher labels a share of the positions that the student's
//! search evaluates. That covers what a search meets, odd positions included, and many games matter
//! more than many positions.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use diarch_chess::{Move, Position};
use diarch_nnue::{Cpu, Inputs, Network, NetworkEvaluator, Simd};
use diarch_search::{Engine, Evaluator, Limits, MAX_PLY, Playthrough, Purpose, Rules, Signals};
use fastrand::Rng;

use super::curriculum::thinned;
use super::generate::{Generator, Labels, random_game};
use super::sample::Sample;
use super::walks::{LOPSIDED, Walks};

/// About this many positions are kept from each move's search.
const KEPT_PER_MOVE: u64 = 2;
/// A game ends after this many [`LOPSIDED`] plies.
const LOPSIDED_PLIES: u32 = 3;
/// Or after this many reversible plies, or this many searches.
const IDLE_PLIES: u32 = 14;
const MAX_SEARCHES: usize = 150;
/// A move is taken back if its mover's score then falls by this much, to below the second figure.
const BLUNDER: (i32, i32) = (250, -300);
const MAX_TAKEBACKS: usize = 8;
/// See [`ending_of`].
const MAX_SEQUELS: usize = 3;
/// How many men a sequel starts with. Play soon simplifies it, so fewer would give mostly trivial endings.
const SEQUEL_MEN: Range<usize> = 9..22;

pub struct Teacher(Arc<Network>);

impl Teacher {
    pub fn open(path: &Path) -> Result<Self> {
        let context =
            || format!("{} is not a network of Stockfish 15.1, 18 or 19, nor one of ours", path.display());
        Engine::<Position>::load_network(path).map(Self).with_context(context)
    }
}

/// An evaluator that keeps some of the positions that it is asked about.
struct SamplingEvaluator {
    student: NetworkEvaluator<Position>,
    random: Rng,
    one_in: u64,
    kept: Vec<Position>,
}

impl Evaluator<Position> for SamplingEvaluator {
    #[inline(always)]
    fn evaluate<C: Cpu>(&mut self, cpu: C, line: &[Position]) -> i32 {
        if line.len() > 1 && self.random.u64(..self.one_in) == 0 {
            self.kept.extend(line.last());
        }
        Evaluator::evaluate(&mut self.student, cpu, line)
    }
}

impl Labels<Position> for Teacher {
    fn player(&self, generator: &Generator<Position>) -> Result<impl FnMut(&mut Rng, &mut Vec<Sample>)> {
        let simd = Simd::chosen()?;
        let mut teacher = NetworkEvaluator::new(self.0.clone(), 1)?;
        let mut student = None;
        if let Some(network) = &generator.network {
            let evaluator = NetworkEvaluator::new(network.clone(), MAX_PLY + 1)?;
            let one_in = generator.nodes.div_ceil(KEPT_PER_MOVE);
            let sampling =
                SamplingEvaluator { student: evaluator, random: Rng::with_seed(0), one_in, kept: Vec::new() };
            student = Some(Engine::on_this_thread(sampling, 1)?);
        }
        Ok(move |random: &mut Rng, samples: &mut Vec<Sample>| {
            let start = generator.opening(random);
            let positions = match &mut student {
                Some(engine) => {
                    let level = student_game(engine, start, generator.nodes, random);
                    for _ in 0..random.usize(1..=MAX_SEQUELS) {
                        let Some(ending) = level.and_then(|level| ending_of(&level, random)) else { break };
                        student_game(engine, ending, generator.nodes, random);
                    }
                    std::mem::take(&mut engine.evaluator().kept)
                }
                None => random_game(start, random),
            };
            simd.run(Walks { teacher: &mut teacher, starts: positions, random, samples });
        })
    }
}

/// A position of a game, with the move that was chosen there and what its mover expected.
struct Turn {
    game: Playthrough<Position>,
    mv: Move,
    score: i32,
}

/// So short a search blunders all the time. Taking blunders back keeps games level for as long as
/// good players' are. Gives the last level position.
fn student_game(
    engine: &mut Engine<Position, SamplingEvaluator>,
    start: Position,
    nodes: u64,
    random: &mut Rng,
) -> Option<Position> {
    let mut limits = Limits { purpose: Purpose::Training, soft_nodes: Some(nodes), ..Limits::default() };
    let (mut game, mut turns) = (Playthrough::new(start), Vec::new());
    let (mut takebacks, mut decided_for) = (random.usize(..=MAX_TAKEBACKS), 0);
    for _ in 0..MAX_SEARCHES {
        if game.ending().is_some()
            || decided_for >= LOPSIDED_PLIES
            || game.position().reversible_plies() > IDLE_PLIES
        {
            break;
        }
        let best = &engine.search(&game, &limits, &Signals::start(), None).lines[0];
        let (mv, score) = (best.moves[0], best.score.units());
        let is_second_try = limits.root_moves.take().is_some();
        if let Some(ply) = find_blunder(&turns, score).filter(|_| takebacks > 0 && !is_second_try) {
            turns.truncate(ply + 1);
            let blunder = turns.swap_remove(ply);
            game = blunder.game;
            let others = game.position().legal_moves().into_iter().filter(|&mv| mv != blunder.mv);
            limits.root_moves = Some(others.collect());
            takebacks -= 1;
            continue;
        }
        decided_for = if score.abs() > LOPSIDED { decided_for + 1 } else { 0 };
        turns.push(Turn { game: game.clone(), mv, score });
        game.play(mv);
    }
    turns.iter().rfind(|turn| turn.score.abs() < -BLUNDER.1).map(|turn| *turn.game.position())
}

/// Few of the student's games get as far as an ending, so each has sequels with fewer pieces.
fn ending_of(position: &Position, random: &mut Rng) -> Option<Position> {
    let men_left = position.occupied().count_ones() as usize;
    let men = random.choice(SEQUEL_MEN.start..SEQUEL_MEN.end.min(men_left - 1))?;
    thinned(position, men, random)
}

/// The last turn with a choice, among the latest few, whose move `score` now shows up.
fn find_blunder(turns: &[Turn], score: i32) -> Option<usize> {
    (turns.len().saturating_sub(4)..turns.len()).rev().find(|&ply| {
        let now = if (turns.len() - ply).is_multiple_of(2) { score } else { -score };
        let turn = &turns[ply];
        now < BLUNDER.1 && turn.score - now > BLUNDER.0 && turn.game.position().count_moves() > 1
    })
}
