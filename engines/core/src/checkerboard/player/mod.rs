//! The engine as CheckerBoard sees it. The plug-in and the text protocol are two ways to reach it.

mod command;
mod history;
mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use diarch_checkers::book::Mode;
use diarch_checkers::endgame::Databases;
use diarch_checkers::{Move, Position};
use diarch_search::{
    Bound, Effort, Ending, Engine, EngineError, Game, Level, Limits, Line, Playthrough, Progress, Rules,
    Score, Signals, Verdict, rank_moves,
};

pub use self::command::{CommandError, first_word};
pub use self::history::History;
use self::settings::Settings;
use super::book::book_lines;

/// What a host is assumed to lose between the engine and its clock.
const CLOCK_OVERHEAD: Duration = Duration::from_millis(10);
/// What stopping a search takes.
const DEADLINE_OVERHEAD: Duration = Duration::from_millis(1);
/// A forced win is shown as this, less its length in plies.
const SHOWN_WIN: i32 = 30_000;

/// Hears the best lines so far, best first.
pub type Listener<'a> = &'a (dyn Fn(&[Line<Move>], Effort) + Sync);

/// The end of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// `None` if there is no legal move.
    pub mv: Option<Move>,
    /// The result for the mover, if it is sure. Hosts end games on this word alone.
    pub claim: Option<Verdict>,
}

/// Commands may come from any thread, during a search too.
pub struct Player {
    /// Locked for the whole of a search, and before `settings` by whoever waits for both.
    engine: Mutex<Engine<Position>>,
    settings: Mutex<Settings>,
    /// From `set gamehist`, for the next search only.
    history: Mutex<Option<Playthrough<Position>>>,
    /// CheckerBoard calls a game drawn one ply before the 40-move rule does.
    converts_early: bool,
}

/// A panic that the plug-in has caught must not end all later calls.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Player {
    /// A player with the default settings and the installed databases.
    pub fn new() -> Result<Self, EngineError> {
        Self::with(Engine::new()?, Mode::Off, false)
    }

    /// The same for the plug-in, in which the book is on.
    pub fn for_plug_in() -> Result<Self, EngineError> {
        Self::with(Engine::with_temporary_threads()?, Mode::Good, true)
    }

    fn with(
        mut engine: Engine<Position>,
        book_mode: Mode,
        converts_early: bool,
    ) -> Result<Self, EngineError> {
        let mut settings = Settings::of(&engine);
        settings.book_mode = book_mode;
        // Clearing the tables also brings in their pages, which would otherwise cost the first move.
        settings.apply(&mut engine)?;
        Ok(Self {
            engine: Mutex::new(engine),
            settings: Mutex::new(settings),
            history: Mutex::default(),
            converts_early,
        })
    }

    /// Makes the next search start from nothing.
    pub fn new_game(&self) {
        lock(&self.history).take();
        let mut settings = lock(&self.settings);
        settings.forget();
        if let Some(mut engine) = self.idle_engine() {
            settings.apply_or_withdraw(&mut engine);
        }
    }

    fn idle_engine(&self) -> Option<MutexGuard<'_, Engine<Position>>> {
        match self.engine.try_lock() {
            Ok(engine) => Some(engine),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// The game that `set gamehist` told of, if it ends in `position`. Either way it is used up, since
    /// hosts do not always send a new one.
    pub fn take_history(&self, position: &Position) -> Option<Playthrough<Position>> {
        lock(&self.history).take().filter(|game| game.position().key() == position.key())
    }

    pub fn scores_all_moves(&self) -> bool {
        lock(&self.settings).all_scores
    }

    /// The book's moves, with the one to play first. With none, or if all moves are to be scored, it is for
    /// [`Self::choose_move`].
    pub fn book_lines(&self, position: &Position, limits: &Limits<Move>) -> Vec<Line<Move>> {
        let settings = lock(&self.settings);
        if settings.book_mode == Mode::Off || settings.level != Level::FULL || settings.all_scores {
            return Vec::new();
        }
        book_lines(settings.book(), settings.book_mode, position, limits, settings.threads)
    }

    /// Searches until `limits` or `signals` end it.
    pub fn choose_move(
        &self,
        game: &Playthrough<Position>,
        limits: Limits<Move>,
        signals: &Signals,
        listener: Listener,
    ) -> Answer {
        let move_count = game.position().count_moves();
        if move_count == 0 {
            return Answer { mv: None, claim: Some(Verdict::Loss) };
        }
        let mut engine = lock(&self.engine);
        let (lines, level) = {
            let mut settings = lock(&self.settings);
            settings.apply_or_withdraw(&mut engine);
            (if settings.all_scores { move_count } else { 1 }, settings.level)
        };
        let overhead = if limits.clock.is_some() { CLOCK_OVERHEAD } else { DEADLINE_OVERHEAD };
        let observer = |progress: Progress<Move>| {
            if let Progress::Lines(lines, effort) = progress {
                listener(lines, effort);
            }
        };
        let is_hurried = self.converts_early && game.position().reversible_plies() > 0;
        let hurried = is_hurried.then(|| game.with_position(game.position().with_counter_advanced()));
        let outcome = engine.play(
            level,
            hurried.as_ref().unwrap_or(game),
            &Limits { multi_pv: lines, overhead, ..limits },
            signals,
            Some(&observer),
        );
        let line = &outcome.lines[0];
        Answer { mv: Some(line.moves[0]), claim: claim(game, line, engine.tablebases()) }
    }
}

/// By the rules as they stand, whatever counter the search was given.
fn claim(game: &Playthrough<Position>, line: &Line<Move>, databases: &Databases) -> Option<Verdict> {
    let ranked = line.tablebase.and_then(|_| rank_moves(game, databases)).unwrap_or_default();
    let known =
        ranked.iter().find(|&&(mv, _)| mv == line.moves[0]).and_then(|(_, result)| result.wdl.verdict());
    match game.after(line.moves[0]).ending() {
        Some(Ending::Loss) => Some(Verdict::Win),
        Some(_) => Some(Verdict::Draw),
        None if known.is_some() => known,
        None if line.score.is_win() && line.bound != Bound::Upper => Some(Verdict::Win),
        None if line.score.is_loss() && line.bound != Bound::Lower => Some(Verdict::Loss),
        None => None,
    }
}

/// A score for users: hundredths of a man, about 20,000 for a win in the databases, and about 30,000 for
/// a win that has been searched to its end.
pub fn shown_score(score: Score) -> i32 {
    match score.plies_to_end() {
        Some(plies) => score.units().signum() * (SHOWN_WIN - plies as i32),
        None => score.hundredths(Position::UNIT),
    }
}

/// The moves of a line, each with its full path.
pub fn shown_moves(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use diarch_search::Notation;

    use super::*;

    #[test]
    fn the_plug_in_converts_a_ply_before_the_rule_asks_for_it() {
        // 18-22 traps the king, which is then taken on the 80th ply.
        let start = Position::from_fen("B:WK29:B5,K18").unwrap();
        let game = Playthrough::new((0..77).fold(start, |position, _| position.with_counter_advanced()));
        let choice = |player: Player| {
            let limits = Limits { depth: Some(8), ..Limits::default() };
            player.choose_move(&game, limits, &Signals::start(), &|_, _| ()).mv.unwrap().to_string()
        };
        assert_eq!(choice(Player::new().unwrap()), "18-22");
        assert_eq!(choice(Player::for_plug_in().unwrap()), "5-9");
    }
}
