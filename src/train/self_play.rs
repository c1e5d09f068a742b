//! Data labelled by the engine's own search, its games' results and the endgame tables.

use std::sync::Arc;

use anyhow::Result;
use diarch_nnue::{NetworkEvaluator, SCORE_PER_LOGIT};
use diarch_search::{Ending, Engine, Limits, MAX_PLY, Playthrough, Purpose, Score, Side, Signals, Verdict};
use fastrand::Rng;

use super::curriculum::Curriculum;
use super::generate::{Generator, Labels, random_game};
use super::sample::{Sample, sigmoid};

const MAX_PLIES: usize = 300;
/// Kings that shuffle would fill the data, so a game ends after this many reversible plies.
const IDLE_PLIES: u32 = 16;
/// The stops on the walk with which a game ends once the tables call it drawn.
const STOPS_IN_KNOWN_DRAW: usize = 20;

/// Won games teach little, so most end after so many plies with a score beyond this.
const DECIDED: (i32, u32) = (1100, 3);
/// One game in this many is played out all the same, to show how to win.
const PLAYED_OUT_SHARE: u32 = 16;
/// The distance assumed for a win that is not played out.
const TYPICAL_PLIES_TO_END: usize = 55;
/// The label of a win that is at hand.
const QUICKEST: i32 = 2600;

pub struct SelfPlay;

impl<G: Curriculum> Labels<G> for SelfPlay {
    fn player(&self, generator: &Generator<G>) -> Result<impl FnMut(&mut Rng, &mut Vec<Sample>)> {
        let mut player = None;
        if let Some(network) = &generator.network {
            let mut engine =
                Engine::<G>::on_this_thread(NetworkEvaluator::new(network.clone(), MAX_PLY + 1)?, 2)?;
            engine.set_tablebases(generator.tables.clone());
            let limits =
                Limits { purpose: Purpose::Training, soft_nodes: Some(generator.nodes), ..Limits::default() };
            player = Some(Player { engine, limits, tables: generator.tables.clone() });
        }
        Ok(move |random: &mut Rng, samples: &mut Vec<Sample>| {
            let start = generator.opening(random);
            match &mut player {
                Some(player) => player.play(start, random, samples),
                None => samples
                    .extend(random_game(start, random).iter().map(|calm| Sample::new(calm, calm.material()))),
            }
        })
    }
}

/// A certain win scores by how far off it is, so that the network learns to make progress.
fn label(score: Score, plies_to_end: usize) -> i32 {
    const SLOWEST: i32 = 1300;
    const PER_PLY: i32 = 14;
    if score.is_decisive() {
        score.units().signum() * (QUICKEST - PER_PLY * plies_to_end as i32).max(SLOWEST)
    } else {
        score.units().clamp(-QUICKEST, QUICKEST)
    }
}

/// A label leans on the labels that follow it (TD(λ)), which sees further than one short search.
fn label_game<G: Curriculum>(
    plies: &[(G, Option<Score>)],
    unplayed: usize,
    winner: Option<usize>,
    samples: &mut Vec<Sample>,
) {
    const HINDSIGHT: f32 = 0.6;
    let mut later: Option<f32> = None;
    for (plies_to_end, (position, score)) in (unplayed..).zip(plies.iter().rev()) {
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
    tables: Arc<G::Tablebases>,
}

impl<G: Curriculum> Player<G> {
    fn play(&mut self, start: G, random: &mut Rng, samples: &mut Vec<Sample>) {
        let mut game = Playthrough::new(start);
        let plays_on = random.u32(..PLAYED_OUT_SHARE) == 0;
        let mut plies = Vec::new();
        let mut decided_for = 0;
        let mut leader = None;
        while game.ending().is_none() && plies.len() < MAX_PLIES {
            let position = *game.position();
            if position.is_forced()
                && let [only] = position.legal_moves()[..]
            {
                plies.push((position, None));
                game.play(only);
                continue;
            }
            let outcome = self.engine.search(&game, &self.limits, &Signals::start(), None);
            let (score, mover) = (outcome.lines[0].score, position.side_to_move());
            plies.push((position, Some(score).filter(|_| !position.is_forced())));
            if outcome.verdict == Some(Verdict::Draw) {
                self.walk_known_draw(position, random, samples);
                break;
            }
            if position.reversible_plies() >= IDLE_PLIES && !score.is_decisive() {
                break;
            }
            decided_for = if score.units().abs() > DECIDED.0 { decided_for + 1 } else { 0 };
            if !plays_on && (decided_for >= DECIDED.1 || score.is_decisive()) {
                leader = Some(if score > Score::DRAW { mover } else { !mover });
                break;
            }
            if decided_for == 0 && random.bool() {
                samples.extend(self.sidestep(position, random));
            }
            game.play(outcome.lines[0].moves[0]);
        }
        let winner = (game.ending() == Some(Ending::Loss)).then(|| !game.position().side_to_move());
        let unplayed = if winner.is_some() { 0 } else { TYPICAL_PLIES_TO_END };
        label_game(&plies, unplayed, winner.or(leader).map(Side::index), samples);
    }

    /// A position just off the game's path. A search meets more of those than of good play.
    fn sidestep(&mut self, position: G, random: &mut Rng) -> Option<Sample> {
        let game = Playthrough::new(stray(position, random)?);
        if let Some(score) = self.known_label(game.position()) {
            return Some(Sample::new(game.position(), score));
        }
        let score = self.engine.search(&game, &self.limits, &Signals::start(), None).lines.first()?.score;
        let plies_to_end = score.plies_to_end().map_or(TYPICAL_PLIES_TO_END, |plies| plies as usize);
        Some(Sample::new(game.position(), label(score, plies_to_end)))
    }

    /// Exact labels for next to nothing. The walk goes on only from draws, and so keeps to where the
    /// result is in doubt.
    fn walk_known_draw(&mut self, mut position: G, random: &mut Rng, samples: &mut Vec<Sample>) {
        for _ in 0..STOPS_IN_KNOWN_DRAW {
            let Some(stop) = stray(position, random) else { continue };
            let Some(score) = self.known_label(&stop) else { continue };
            samples.push(Sample::new(&stop, score));
            if score == 0 {
                position = stop;
            }
        }
    }

    /// The tables' word. A win keeps what the network knows of how near it is.
    fn known_label(&mut self, position: &G) -> Option<i32> {
        let typical = label(Score::tablebase_win_in(0), TYPICAL_PLIES_TO_END);
        Some(match position.known_result(&self.tables)? {
            Verdict::Win => self.engine.evaluate(position).units().clamp(typical, QUICKEST),
            Verdict::Draw => 0,
            Verdict::Loss => self.engine.evaluate(position).units().clamp(-QUICKEST, -typical),
        })
    }
}

/// The position after a few random moves, and whatever they force.
fn stray<G: Curriculum>(mut position: G, random: &mut Rng) -> Option<G> {
    let mut random_plies = random.u32(1..=3);
    while random_plies > 0 || position.is_forced() {
        position.apply(random.choice(position.legal_moves())?);
        random_plies = random_plies.saturating_sub(1);
    }
    Some(position)
}
