//! SPSA: tuning many numbers at once. Each pair of games is played between two engines whose numbers
//! are all nudged in opposite directions, and the numbers then move towards the winner's.

use anyhow::{Context, Result, bail, ensure};
use diarch_search::Side;
use serde::{Deserialize, Serialize};

use super::book::Opening;
use super::{Entrant, Generates, Settings, referee};
use crate::client::{Client, ClientProtocol, Supervision};
use crate::tablebases::HasTablebases;

const VERSION: u32 = 1;
/// Spall's exponents for how the nudges and the moves shrink, and the share of the run that steadies its start.
const NUDGE_DECAY: f64 = 0.101;
const GAIN_DECAY: f64 = 0.602;
const STEADYING: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub start: f64,
    pub value: f64,
    pub least: f64,
    pub most: f64,
    /// The nudge at the end of the run.
    pub step: f64,
}

/// All that there is to a run, and so what its file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    version: u32,
    /// What has to be the same to carry on.
    pub terms: String,
    pub pairs_played: u64,
    pub parameters: Vec<Parameter>,
}

/// How long a run is, and the share of a nudge that a point of result moves a number by at its end.
#[derive(Clone, Copy)]
pub struct SpsaSchedule {
    pub pairs: u64,
    pub rate: f64,
}

/// The numbers for one pair of games.
pub struct Trial {
    /// For the engine that is nudged one way, and for its opponent.
    pub options: [Vec<(String, String)>; 2],
    moves_per_point: Vec<f64>,
}

impl Spsa {
    pub fn new(terms: String, parameters: Vec<Parameter>) -> Self {
        Self { version: VERSION, terms, pairs_played: 0, parameters }
    }

    pub fn from_json(text: &str) -> Result<Self> {
        let file: serde_json::Value = serde_json::from_str(text)?;
        let version = file["version"].as_u64().context("it is not the state of a tune")?;
        ensure!(
            version <= VERSION.into(),
            "it has format version {version}, and this release reads up to {VERSION}"
        );
        let run: Self = serde_json::from_value(file)?;
        for Parameter { name, least, most, .. } in &run.parameters {
            ensure!(least <= most, "{name} has an empty range");
        }
        Ok(run)
    }

    /// Pairs are numbered from 0. The number also seeds the directions.
    pub fn trial(&self, number: u64, schedule: SpsaSchedule) -> Trial {
        let (pairs, done) = (schedule.pairs as f64, number as f64 + 1.0);
        let nudge = (pairs / done).powf(NUDGE_DECAY);
        let gain = schedule.rate * ((STEADYING + 1.0) * pairs / (STEADYING * pairs + done)).powf(GAIN_DECAY);
        let mut random = fastrand::Rng::with_seed(number);
        let mut trial = Trial { options: Default::default(), moves_per_point: Vec::new() };
        for Parameter { name, value, least, most, step, .. } in &self.parameters {
            let (step, dither) = (if random.bool() { *step } else { -step }, random.f64());
            for (options, sign) in trial.options.iter_mut().zip([1.0, -1.0]) {
                // Rounded at random, so that a fraction of a whole number still has its effect.
                let nudged = (value + sign * nudge * step + dither).floor().clamp(*least, *most);
                options.push((name.clone(), (nudged as i64).to_string()));
            }
            trial.moves_per_point.push(gain / nudge * step);
        }
        trial
    }

    /// `points` are the first engine's wins less its losses.
    pub fn learn(&mut self, trial: &Trial, points: i32) {
        for (parameter, change) in self.parameters.iter_mut().zip(&trial.moves_per_point) {
            parameter.value =
                (parameter.value + change * f64::from(points)).clamp(parameter.least, parameter.most);
        }
        self.pairs_played += 1;
    }
}

impl Trial {
    /// Plays the opening with both colours, between two copies of the first entrant of `settings`.
    pub fn play<G: ClientProtocol + Generates + HasTablebases>(
        &self,
        settings: &Settings,
        opening: &Opening<G>,
    ) -> Result<i32> {
        let mut players = [(); 2].map(|()| settings.entrants[0].clone());
        for (player, options) in players.iter_mut().zip(&self.options) {
            player.launch.options.extend(options.iter().cloned());
        }
        let start = |player: &Entrant| {
            let engine = Client::start(&player.launch, &opening.start, &Supervision::default())?;
            match engine.greeting.complaints.first() {
                Some(complaint) => bail!("{} {complaint}; build it with --features tune", player.launch.name),
                None => Ok(engine),
            }
        };
        let (mut engines, mut points) = ([start(&players[0])?, start(&players[1])?], 0);
        for side in Side::BOTH {
            let game = referee::play(opening.clone(), players.each_ref(), &mut engines, settings, 0);
            let game = game.context("a game was cancelled")?;
            ensure!(game.offender.is_none(), "an engine failed: {}", game.reason);
            points += game.outcome.half_points(side) as i32 - 1;
            players.reverse();
            engines.reverse();
        }
        Ok(points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(name: &str, value: f64, step: f64) -> Parameter {
        Parameter { name: name.into(), start: value, value, least: 0.0, most: 100.0, step }
    }

    #[test]
    fn noisy_results_lead_to_the_best_values_and_leave_an_idle_one_alone() {
        let parameters =
            vec![parameter("low", 20.0, 5.0), parameter("high", 80.0, 5.0), parameter("idle", 50.0, 1.0)];
        let (mut run, mut random) = (Spsa::new(String::new(), parameters), fastrand::Rng::with_seed(1));
        let strength = |options: &[(String, String)]| {
            let miss = |place: usize, best: f64| (options[place].1.parse::<f64>().unwrap() - best).powi(2);
            -(miss(0, 50.0) + miss(1, 40.0)) / 2000.0
        };
        let schedule = SpsaSchedule { pairs: 5000, rate: 0.01 };
        for number in 0..schedule.pairs {
            let trial = run.trial(number, schedule);
            let chance = 0.5 + strength(&trial.options[0]) - strength(&trial.options[1]);
            run.learn(&trial, if random.f64() < chance { 1 } else { -1 });
        }
        for (parameter, best) in run.parameters.iter().zip([50.0, 40.0, 50.0]) {
            assert!((parameter.value - best).abs() < 5.0, "{parameter:?}");
        }
    }

    #[test]
    fn a_version_1_state_opens_whole() {
        let sample = include_str!("../../tests/samples/version-1.tune");
        let parameters = vec![Parameter { value: 21.5, ..parameter("razor_base", 20.0, 5.0) }];
        let expected = Spsa { pairs_played: 7, ..Spsa::new("chess".into(), parameters) };
        assert_eq!(Spsa::from_json(sample).unwrap(), expected);
        let newer = Spsa::from_json(&sample.replace("\"version\": 1", "\"version\": 9"));
        assert!(newer.unwrap_err().to_string().contains("version 9"));
    }
}
