//! The engine as a person's opponent: its moves, its hints, and when it agrees to a draw.

use std::sync::Arc;
use std::time::Duration;

use diarch_search::{Clock, Engine, EngineError, Level, Limits, Line, Signals};

use super::{GameInPlay, TimeControl};
use crate::analysis::Analysable;

/// What the engine takes for a move when there is no clock.
const THINKING_TIME: Duration = Duration::from_secs(1);
/// What it takes for a hint or a draw offer.
const HINT_TIME: Duration = Duration::from_millis(300);
const MOVE_OVERHEAD: Duration = Duration::from_millis(100);
/// Before this many plies, it takes a draw only if it is losing.
const OPENING_PLIES: usize = 40;

/// Each question blocks until it is answered. Stopping its `signals` withdraws it.
pub struct Opponent<G: Analysable> {
    engine: Engine<G>,
}

impl<G: Analysable> Opponent<G> {
    pub fn new(tables: Arc<G::Tablebases>) -> Result<Self, EngineError> {
        let mut engine = Engine::new()?;
        engine.set_tablebases(tables);
        Ok(Self { engine })
    }

    /// Only full strength uses more than one.
    pub fn with_threads(mut self, threads: usize) -> Result<Self, EngineError> {
        self.engine.set_threads(threads).map(|()| self)
    }

    pub fn choose_move(&mut self, game: &GameInPlay<G>, level: Level, signals: &Signals) -> Option<G::Move> {
        let clock = game.clock(game.mover()).zip(game.time_left()).map(|(clock, left)| {
            let increment = match clock.control {
                TimeControl::Clock { increment, .. } => increment,
                TimeControl::PerMove(_) => Duration::ZERO,
            };
            Clock { left, increment, moves_to_go: clock.moves_to_go() }
        });
        let average_time = clock.is_none().then_some(THINKING_TIME);
        let limits = Limits { clock, average_time, overhead: MOVE_OVERHEAD, ..Limits::default() };
        // The lower levels have their own ways of varying, and the book would make them stronger.
        let from_book =
            (level == Level::FULL).then(|| game.position().book_move(&limits, self.engine.threads()));
        from_book.flatten().or_else(|| Some(self.search(game, level, &limits, signals)?.moves[0]))
    }

    pub fn hint(&mut self, game: &GameInPlay<G>, signals: &Signals) -> Option<G::Move> {
        Some(self.quick_search(game, signals)?.moves[0])
    }

    /// The side to move has offered one.
    pub fn accepts_draw(&mut self, game: &GameInPlay<G>, signals: &Signals) -> bool {
        let record = game.record();
        let is_early = record.line.plies.len() < OPENING_PLIES && record.start.key() == G::start().key();
        let least = if is_early { G::SCALE.win } else { -G::SCALE.draw };
        self.quick_search(game, signals).is_some_and(|line| line.score.hundredths(G::UNIT) >= least)
    }

    fn quick_search(&mut self, game: &GameInPlay<G>, signals: &Signals) -> Option<Line<G::Move>> {
        self.search(game, Level::FULL, &Limits { exact_time: Some(HINT_TIME), ..Limits::default() }, signals)
    }

    fn search(
        &mut self,
        game: &GameInPlay<G>,
        level: Level,
        limits: &Limits<G::Move>,
        signals: &Signals,
    ) -> Option<Line<G::Move>> {
        let outcome = self.engine.play(level, &game.playthrough(), limits, signals, None);
        outcome.lines.into_iter().next().filter(|_| !signals.is_stopped())
    }
}
