//! Skill levels: playing below full strength.

use std::cmp::Reverse;

use crate::engine::Engine;
use crate::game::{Evaluator, Game};
use crate::limits::{Limits, Purpose};
use crate::playthrough::{Ending, Playthrough};
use crate::report::{Line, Observer, Outcome, Progress};
use crate::score::Score;
use crate::signals::Signals;

/// A level that looks only at its own move and the exchanges that follow.
struct Novice {
    /// A move is e times less likely for each so many hundredths that it seems worse than the best.
    temperature: f64,
    /// The share of turns on which it does not ask what the opponent can take in reply.
    oversight: f64,
    /// What it searches to finish a won game.
    finishing_nodes: u64,
}

const NOVICES: [Novice; 8] = [
    Novice { temperature: 320.0, oversight: 0.5, finishing_nodes: 50 },
    Novice { temperature: 190.0, oversight: 0.35, finishing_nodes: 100 },
    Novice { temperature: 122.0, oversight: 0.25, finishing_nodes: 200 },
    Novice { temperature: 80.0, oversight: 0.16, finishing_nodes: 400 },
    Novice { temperature: 53.0, oversight: 0.1, finishing_nodes: 500 },
    Novice { temperature: 36.0, oversight: 0.06, finishing_nodes: 700 },
    Novice { temperature: 21.0, oversight: 0.035, finishing_nodes: FINISHING_NODES },
    Novice { temperature: 8.0, oversight: 0.01, finishing_nodes: FINISHING_NODES },
];
/// The other levels start no iteration after about so many nodes.
const NODES: [u64; 12] = [100, 200, 380, 680, 1200, 2000, 3400, 5600, 9500, 16_000, 28_000, 50_000];
/// Enough to mate with a rook.
const FINISHING_NODES: u64 = 1000;

/// A player who is so many hundredths ahead, and has made no progress for so many plies, starts to take care.
const WINNING_LEAD: i32 = 300;
const IDLE_PLIES: u32 = 10;

/// The opening lasts while at most so many squares differ from the start: about four moves each.
const OPENING_SQUARES: u32 = 14;
/// In it, a level that searches draws lots among so many of the best moves.
const OPENING_MOVES: usize = 4;
const OPENING_TEMPERATURE: f64 = 10.0;

/// From 0, a beginner's, to [`Level::FULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(usize);

impl Level {
    pub const FULL: Self = Self(NOVICES.len() + NODES.len());

    /// A number past the last level is the last level.
    pub fn new(number: usize) -> Self {
        Self(number).min(Self::FULL)
    }

    pub const fn number(self) -> usize {
        self.0
    }
}

impl<G: Game, E: Evaluator<G>> Engine<G, E> {
    /// Like [`Self::search`]. Below full strength it uses one thread and no tablebases, so that a level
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
        let limits = Limits { purpose: Purpose::SkillLevel, ..limits.clone() };
        let is_finishing = self.is_finishing(game.position());
        let mut outcome = match NOVICES.get(level.0) {
            Some(novice) if is_finishing => {
                return self.search(game, &within(novice.finishing_nodes, limits), signals, observer);
            }
            Some(novice) => self.play_as_novice(novice, game, &limits, signals),
            None => {
                let nodes =
                    NODES[level.0 - NOVICES.len()].max(if is_finishing { FINISHING_NODES } else { 0 });
                if game.position().differences(&G::start()).count_ones() > OPENING_SQUARES {
                    return self.search(game, &within(nodes, limits), signals, observer);
                }
                self.vary_opening(nodes, game, &limits, signals)
            }
        };
        outcome.lines.truncate(limits.multi_pv.max(1));
        if let Some(observer) = observer.filter(|_| !outcome.lines.is_empty()) {
            observer(Progress::Lines(&outcome.lines, outcome.effort));
        }
        outcome
    }

    fn is_finishing(&mut self, position: &G) -> bool {
        let is_idling = position.reversible_plies() >= IDLE_PLIES;
        position.mop_up().is_some_and(|score| score > 0)
            || is_idling && self.evaluate(position).hundredths(G::UNIT) >= WINNING_LEAD
    }

    fn play_as_novice(
        &mut self,
        novice: &Novice,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
    ) -> Outcome<G::Move> {
        let limits = Limits { depth: Some(1), multi_pv: usize::MAX, ..limits.clone() };
        let mut outcome = self.search(game, &limits, signals, None);
        let overlooks_replies = fastrand::f64() < novice.oversight;
        let best_quiet_move = outcome.lines.iter().find(|line| !G::is_noisy(line.moves[0]));
        // With an oversight, a move that loses material seems as good as this, plus whatever it takes.
        let status_quo = best_quiet_move.filter(|_| overlooks_replies).map(|line| line.score.units());
        let seeming_score = |line: &Line<G::Move>| {
            let (gain, next) = (game.position().gain(line.moves[0], &G::TUNING), game.after(line.moves[0]));
            match (next.ending(), status_quo) {
                (Some(Ending::Loss), _) => line.score,
                // One ply of search does not see a stalemate.
                (Some(_), _) => Score::DRAW,
                (None, Some(status_quo)) if can_win_material(next.position()) => {
                    line.score.max(Score::from_evaluation(status_quo + gain))
                }
                (None, _) => line.score,
            }
        };
        draw_lots::<G>(&mut outcome.lines, novice.temperature, seeming_score);
        outcome
    }

    fn vary_opening(
        &mut self,
        nodes: u64,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
    ) -> Outcome<G::Move> {
        let limits = Limits { multi_pv: limits.multi_pv.max(OPENING_MOVES), ..limits.clone() };
        let mut outcome = self.search(game, &within(nodes * OPENING_MOVES as u64, limits), signals, None);
        draw_lots::<G>(&mut outcome.lines, OPENING_TEMPERATURE, |line| line.score);
        outcome
    }
}

fn can_win_material<G: Game>(position: &G) -> bool {
    position.legal_moves().into_iter().any(|mv| G::is_noisy(mv) && position.see_at_least(mv, 1, &G::TUNING))
}

/// Chance in the count keeps a level from answering a position the same way every time.
fn within<M>(nodes: u64, limits: Limits<M>) -> Limits<M> {
    let soft_nodes = Some(fastrand::u64(nodes * 3 / 4..=nodes * 5 / 4));
    Limits { soft_nodes, nodes: Some(limits.nodes.unwrap_or(u64::MAX).min(4 * nodes)), ..limits }
}

/// Puts the lines in a random order, in which better scores tend to come first (softmax).
fn draw_lots<G: Game>(
    lines: &mut [Line<G::Move>],
    temperature: f64,
    mut score: impl FnMut(&Line<G::Move>) -> Score,
) {
    lines.sort_by_cached_key(|line| {
        let gumbel_noise = -(-fastrand::f64().ln()).ln();
        Reverse((1000.0 * (f64::from(score(line).hundredths(G::UNIT)) / temperature + gumbel_noise)) as i64)
    });
}
