//! Playing below full strength.

use crate::engine::Engine;
use crate::game::{Evaluator, Game};
use crate::limits::{Limits, Purpose};
use crate::playthrough::Playthrough;
use crate::report::{Line, Observer, Outcome, Progress};
use crate::signals::Signals;

/// The lowest levels look one ply ahead, and a move is e times less likely for each so many hundredths
/// that it is worse than the best.
const CARELESSNESS: [f64; 8] = [400.0, 230.0, 150.0, 100.0, 68.0, 45.0, 27.0, 10.0];
/// The others start no iteration after about so many nodes.
const NODES: [u64; 12] = [100, 200, 380, 680, 1200, 2000, 3400, 5600, 9500, 16_000, 28_000, 50_000];

/// From 0, a beginner's, to [`Level::FULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(usize);

impl Level {
    pub const FULL: Self = Self(CARELESSNESS.len() + NODES.len());

    /// A number past the last level is the last level.
    pub fn new(number: usize) -> Self {
        Self(number).min(Self::FULL)
    }

    pub const fn number(self) -> usize {
        self.0
    }
}

impl<G: Game, E: Evaluator<G>> Engine<G, E> {
    /// Like [`Self::search`]. Below full strength it uses one thread and no endgame tables, so that a level
    /// plays alike on every machine, and the first line's move may not be the best.
    pub fn play(
        &mut self,
        level: Level,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
        observer: Option<Observer<G::Move>>,
    ) -> Outcome<G::Move> {
        if level == Level::FULL {
            return self.search(game, limits, signals, observer);
        }
        let mut weakened = Limits { purpose: Purpose::Handicap, ..limits.clone() };
        let Some(&carelessness) = CARELESSNESS.get(level.0) else {
            // Chance keeps a level from playing the same game twice.
            let usual = NODES[level.0 - CARELESSNESS.len()];
            weakened.soft_nodes = Some(fastrand::u64(usual * 3 / 4..=usual * 5 / 4));
            weakened.nodes = Some(limits.nodes.unwrap_or(u64::MAX).min(4 * usual));
            return self.search(game, &weakened, signals, observer);
        };
        (weakened.depth, weakened.lines) = (Some(1), usize::MAX);
        let mut outcome = self.search(game, &weakened, signals, None);
        let appeal = |line: &Line<G::Move>| {
            // Adding this noise and taking the greatest is a draw by the exponentials of the scores.
            let noise = -(-fastrand::f64().ln()).ln();
            let score = f64::from(line.score.hundredths(G::UNIT)) / carelessness;
            (1000.0 * (score + noise)) as i64
        };
        outcome.lines.sort_by_cached_key(|line| std::cmp::Reverse(appeal(line)));
        outcome.lines.truncate(limits.lines.max(1));
        if let Some(observer) = observer.filter(|_| !outcome.lines.is_empty()) {
            observer(Progress::Lines(&outcome.lines, outcome.effort));
        }
        outcome
    }
}
