//! The trainer against finite differences and against the engine's own runtime.

use std::sync::Arc;

use diarch_checkers::Position as Checkers;
use diarch_chess::Position as Chess;
use diarch_nnue::{BucketRule, Geometry, Inputs, NetworkEvaluator, SCORE_PER_LOGIT, Shape, ThreatSet};
use diarch_search::Engine;
use fastrand::Rng;

use super::checkpoint::Checkpoint;
use super::list_inputs;
use super::model::{Model, THREAT_ONE};
use super::trainer::Trainer;
use crate::train::Curriculum;
use crate::train::generate::random_game;
use crate::train::sample::{Sample, sigmoid};

fn material_lesson<G: Curriculum>(games: usize) -> (Vec<G>, Vec<Sample>) {
    let mut random = Rng::with_seed(11);
    let positions: Vec<G> =
        (0..games).flat_map(|_| random_game(G::random_opening(&mut random), &mut random)).collect();
    let samples = positions.iter().map(|position| Sample::new(position, position.material())).collect();
    (positions, samples)
}

/// Without threats, and with each set.
fn threat_choices<G: Inputs>() -> impl Iterator<Item = Option<&'static ThreatSet>> {
    [None].into_iter().chain(G::GEOMETRY.threat_sets.iter().map(Some))
}

fn trainer<G: Inputs>(threats: Option<&'static ThreatSet>) -> Trainer {
    let buckets = std::array::from_fn(|place| (place % 3) as u8);
    let shape =
        Shape { geometry: G::GEOMETRY, width: 256, buckets, stacks: 2, hints: G::GEOMETRY.hints, threats };
    Trainer::new(Model::random(shape, 1).unwrap(), list_inputs::<G>, 0.0).unwrap()
}

#[test]
fn gradients_equal_finite_differences() {
    let (_, samples) = material_lesson::<Chess>(6);
    let mut trainer = trainer::<Chess>(Chess::GEOMETRY.threat_sets.first());
    let gradients = trainer.gradients_of_loss(&samples);
    // The feature transformer is rounded on its way forward, so its weights move by whole steps.
    let step = 1.0 / THREAT_ONE;
    let mut random = Rng::with_seed(2);
    for (section, gradients) in gradients.sections().into_iter().enumerate() {
        let largest = gradients.iter().fold(0.0, |largest: f32, gradient| largest.max(gradient.abs()));
        let telling: Vec<_> =
            (0..gradients.len()).filter(|&place| gradients[place].abs() > largest / 30.0).collect();
        for _ in 0..25 {
            let place = telling[random.usize(..telling.len())];
            let mut loss_after = |change: f32| {
                trainer.model.sections_mut()[section][place] += change;
                trainer.measure(&samples) * samples.len() as f64
            };
            let (up, down, _) = (loss_after(step), loss_after(-2.0 * step), loss_after(step));
            let (measured, claimed) = ((up - down) as f32 / (2.0 * step), gradients[place]);
            let tolerance = 0.05 * claimed.abs() + 0.01 * largest;
            assert!(
                (measured - claimed).abs() < tolerance,
                "section {section}: {measured} against {claimed}"
            );
        }
    }
}

#[test]
fn the_exported_network_has_learnt_what_the_trainer_says() {
    threat_choices::<Chess>().take(2).for_each(check_export::<Chess>);
    threat_choices::<Checkers>().for_each(check_export::<Checkers>);
}

fn check_export<G: Curriculum>(threats: Option<&'static ThreatSet>) {
    let (positions, samples) = material_lesson::<G>(12);
    let mut trainer = trainer::<G>(threats);
    let before = trainer.measure(&samples);
    for _ in 0..60 {
        trainer.learn(&samples, 0.002);
    }
    let after = trainer.measure(&samples);
    assert!(after < before / 10.0, "{before} fell only to {after}");

    let evaluator = NetworkEvaluator::new(Arc::new(trainer.export().unwrap()), 1).unwrap();
    let mut engine = Engine::<G>::on_this_thread(evaluator, 1).unwrap();
    let error = |(position, sample): (&G, &Sample)| {
        f64::from(sigmoid(engine.evaluate(position).units() as f32 / SCORE_PER_LOGIT) - sample.target(0.0))
            .powi(2)
    };
    let in_engine = positions.iter().zip(&samples).map(error).sum::<f64>() / samples.len() as f64;
    assert!(
        (in_engine - after).abs() < 0.05 * after + 5e-5,
        "{in_engine} in the engine, {after} in the trainer"
    );
}

#[test]
fn an_imported_network_scores_as_before_in_a_larger_shape() {
    let (_, samples) = material_lesson::<Chess>(12);
    let mut trainer = trainer::<Chess>(Chess::GEOMETRY.threat_sets.first());
    (0..30).for_each(|_| _ = trainer.learn(&samples, 0.002));
    let (loss, network) = (trainer.measure(&samples), trainer.export().unwrap());
    let larger = Shape {
        width: 384,
        buckets: std::array::from_fn(|place| (place % 6) as u8),
        stacks: 4,
        threats: Chess::GEOMETRY.threat_sets.last(),
        ..network.shape
    };
    let mut heir =
        Trainer::new(Model::import(&network, larger, 2).unwrap(), list_inputs::<Chess>, 0.0).unwrap();
    let inherited = heir.measure(&samples);
    assert!((inherited - loss).abs() < 0.02 * loss, "{inherited} against {loss}");
    assert!(Model::import(&network, Shape { width: 128, ..larger }, 2).is_err());
    assert!(Model::import(&network, Shape { threats: None, ..larger }, 2).is_err());
}

#[test]
fn checkpoints_of_every_version_open_whole() {
    const TWO_ROWS: ThreatSet =
        ThreatSet { name: "two", id: 1, rows: 2, has_kings: false, index: diarch_nnue::ThreatIndex::empty };
    for (version, hints) in [(1, 0), (2, 3), (3, 3)] {
        let geometry = Geometry {
            game: "tiny",
            squares: 2,
            kinds: 1,
            pieces: 2,
            turn: 1,
            bucket_rule: BucketRule::BackRow,
            hints,
            threat_sets: &[TWO_ROWS],
        };
        let threats = geometry.threat_sets.first().filter(|_| version == 3);
        let shape = Shape { hints, threats, ..Shape::plain(geometry, 128) };
        let mut expected = Model::random(shape, 9).unwrap();
        expected.sections_mut()[3].fill(0.75);
        expected.rows[expected.factoriser.threats.clone()].fill([0.125; _]);
        let path = format!("{}/tests/samples/version-{version}.checkpoint", env!("CARGO_MANIFEST_DIR"));
        let checkpoint = Checkpoint::load(path.as_ref(), geometry).unwrap();
        assert_eq!(checkpoint.model.sections(), expected.sections());
        assert_eq!((checkpoint.steps_taken, checkpoint.samples_seen), (3, 192));
        assert_eq!(checkpoint.optimiser.means.later.l1[0][0][0], 0.5);
        assert_eq!(checkpoint.optimiser.squares.later.stacks[0].skip_weights[1], 0.25);
    }
}
