//! Data labelled by the engine's own search, its games' results and the endgame tables.

use anyhow::Result;
use diarch_nnue::{NetworkEvaluator, SCORE_PER_LOGIT};
use diarch_search::{Ending, Engine, Limits, MAX_PLY, Playthrough, Score, Signals, Verdict};
use fastrand::Rng;

use super::curriculum::Curriculum;
use super::generate::{Generator, Labels, random_game};
use super::sample::{Sample, sigmoid};

const MAX_PLIES: usize = 300;
/// A game that the tables call drawn goes on for this long, to show the network such endings.
const PLIES_IN_KNOWN_DRAW: usize = 10;
/// So does one that has stopped making progress.
const IDLE_PLIES: u32 = 30;

pub struct SelfPlay;

impl<G: Curriculum> Labels<G> for SelfPlay {
    fn player(&self, generator: &Generator<G>) -> Result<impl FnMut(&mut Rng, &mut Vec<Sample>)> {
        let mut player = None;
        if let Some(network) = &generator.network {
            let mut engine =
                Engine::<G>::on_this_thread(NetworkEvaluator::new(network.clone(), MAX_PLY + 1)?, 2)?;
            engine.set_tables(generator.tables.clone());
            let limits = Limits { soft_nodes: Some(generator.nodes), ..Limits::default() };
            player = Some(Player { engine, limits });
        }
        Ok(move |random: &mut Rng, samples: &mut Vec<Sample>| match &mut player {
            Some(player) => player.play(random, samples),
            None => {
                samples.extend(random_game::<G>(random).iter().map(|calm| Sample::new(calm, calm.material())))
            }
        })
    }
}

/// A certain win scores by how far off it is, so that the network learns to make progress.
fn label(score: Score, plies_to_end: usize) -> i32 {
    const QUICKEST: i32 = 2600;
    const SLOWEST: i32 = 1300;
    const PER_PLY: i32 = 14;
    if score.is_decisive() {
        score.units().signum() * (QUICKEST - PER_PLY * plies_to_end as i32).max(SLOWEST)
    } else {
        score.units().clamp(-QUICKEST, QUICKEST)
    }
}

/// A label leans on the labels that follow it (TD(λ)), which sees further than one short search.
fn label_game<G: Curriculum>(plies: &[(G, Option<Score>)], winner: Option<usize>, samples: &mut Vec<Sample>) {
    const HINDSIGHT: f32 = 0.75;
    let mut later: Option<f32> = None;
    for (plies_to_end, (position, score)) in plies.iter().rev().enumerate() {
        later = later.map(|expected| 1.0 - expected);
        let Some(score) = *score else { continue };
        let own = sigmoid(label(score, plies_to_end) as f32 / SCORE_PER_LOGIT);
        let certain = score.is_decisive() || score == Score::DRAW;
        let expected = later.filter(|_| !certain).map_or(own, |later| own + HINDSIGHT * (later - own));
        later = Some(expected);
        let mut sample = Sample::new(position, (SCORE_PER_LOGIT * (expected / (1.0 - expected)).ln()) as i32);
        sample.set_result(winner);
        samples.push(sample);
    }
}

struct Player<G: Curriculum> {
    engine: Engine<G>,
    limits: Limits<G::Move>,
}

impl<G: Curriculum> Player<G> {
    fn play(&mut self, random: &mut Rng, samples: &mut Vec<Sample>) {
        let mut game = Playthrough::new(G::opening(random));
        let mut plies = Vec::new();
        let mut known_draw_for = 0;
        while game.ending().is_none() && plies.len() < MAX_PLIES && known_draw_for < PLIES_IN_KNOWN_DRAW {
            let position = *game.position();
            if position.is_forced()
                && let [only] = position.legal_moves()[..]
            {
                plies.push((position, None));
                game.play(only);
                continue;
            }
            let outcome = self.engine.search(&game, &self.limits, &Signals::start(), None);
            let best = &outcome.lines[0];
            let idle = position.reversible_plies() >= IDLE_PLIES && !best.score.is_decisive();
            known_draw_for += usize::from(outcome.verdict == Some(Verdict::Draw) || idle);
            plies.push((position, Some(best.score).filter(|_| !position.is_forced())));
            if !best.score.is_decisive() && random.bool() {
                samples.extend(self.sidestep(position, random));
            }
            game.play(best.moves[0]);
        }
        let winner = (game.ending() == Some(Ending::Loss)).then(|| (!game.position().side_to_move()).index());
        label_game(&plies, winner, samples);
    }

    /// A position just off the game's path. A search meets more of those than of good play.
    fn sidestep(&mut self, position: G, random: &mut Rng) -> Option<Sample> {
        const TYPICAL_PLIES_TO_END: usize = 45;
        let mut game = Playthrough::new(position);
        let mut random_plies = random.u32(1..=3);
        while random_plies > 0 || game.position().is_forced() {
            game.play(random.choice(game.position().legal_moves())?);
            random_plies = random_plies.saturating_sub(1);
        }
        let score = self.engine.search(&game, &self.limits, &Signals::start(), None).lines.first()?.score;
        let plies_to_end = score.plies_to_end().map_or(TYPICAL_PLIES_TO_END, |plies| plies as usize);
        Some(Sample::new(game.position(), label(score, plies_to_end)))
    }
}
