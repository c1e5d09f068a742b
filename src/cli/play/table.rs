//! The dialogue of a game: whose turn it is, what they may type, and what the engine answers.

use std::ops::ControlFlow::{self, Break, Continue};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use diarch_search::{Clock, Engine, Level, Limits, Line, Side, Signals};

use super::board::Look;
use super::keyboard::{Keyboard, Typed};
use super::saving::SaveFile;
use super::sitting::Sitting;
use crate::arena::{Finish, TimeControl};
use crate::batch::Pooled;
use crate::cli::output::{print, tame};
use crate::client::shell_word;
use crate::record::Kind;
use crate::tables::Tables;

/// What the engine takes for a move when there is no clock, and for a hint or a draw offer.
const THINKING_TIME: Duration = Duration::from_secs(1);
const GLANCE_TIME: Duration = Duration::from_millis(300);
const OVERHEAD: Duration = Duration::from_millis(100);
/// Before this many plies, the engine takes a draw only if it is losing.
const OPENING_PLIES: usize = 40;

const HELP: &str = "\
  hint     suggest a move          moves    list the legal moves
  undo     take back your move     board    show the board again
  draw     offer a draw            flip     turn the board round
  resign   give up the game        quit     save, and leave for now\n";

/// Why the moves stop.
enum Stop {
    Finished(Finish, Side),
    /// The flag fell while a line was being typed.
    FlagFell(Side),
    Leaving,
}

type Turn = Result<ControlFlow<Stop>>;

pub struct Table<G: Pooled> {
    sitting: Sitting<G>,
    file: SaveFile,
    engine: Engine<G>,
    keyboard: Keyboard,
    /// The latest search's, which Ctrl-C stops.
    signals: Arc<Mutex<Arc<Signals>>>,
    look: Look,
}

impl<G: Pooled> Table<G> {
    pub fn new(sitting: Sitting<G>, file: SaveFile) -> Result<Self> {
        let mut engine = Engine::new()?;
        engine.set_tables(G::tables(&Tables::default()).clone());
        let signals = Arc::new(Mutex::new(Arc::new(Signals::start())));
        let latest = signals.clone();
        let keyboard = Keyboard::new(move || latest.lock().unwrap_or_else(PoisonError::into_inner).stop())?;
        let near_side = !sitting.engine_side().unwrap_or(Side::Second);
        let look = Look::new(G::COLOURS[near_side.index()] == "black");
        Ok(Self { sitting, file, engine, keyboard, signals, look })
    }

    pub fn run(mut self) -> Result<ExitCode> {
        self.file.save(&self.sitting.to_save())?;
        let players =
            Side::BOTH.map(|side| format!("{}: {}", G::PLAYER_TAGS[side.index()], self.sitting.name(side)));
        let example = if G::KIND == Kind::Chess { "e4, Nf3 or g1f3" } else { "11-15 or 15x22" };
        say(&players.join("    "))?;
        say(&format!("Type a move such as {example}, or help."))?;
        let stop = loop {
            match self.turn()? {
                Continue(()) => self.file.save(&self.sitting.to_save())?,
                Break(stop) => break stop,
            }
        };
        let result = match stop {
            Stop::Finished(finish, side) => Some(self.sitting.finish(finish, side)),
            Stop::FlagFell(side) => Some(self.sitting.finish(Finish::Time, side)),
            Stop::Leaving => None,
        };
        self.file.save(&self.sitting.to_save())?;
        let path = self.file.path.display();
        print("\n")?;
        say(&result.map_or_else(
            || format!("Saved. To go on: diarch play --resume {}", shell_word(&path.to_string())),
            |result| format!("{result}. The game is in {path}."),
        ))?;
        if let Stop::FlagFell(_) = stop {
            self.keyboard.release();
        }
        Ok(ExitCode::SUCCESS)
    }

    fn turn(&mut self) -> Turn {
        let (game, mover) = (self.sitting.game(), self.sitting.position().side_to_move());
        if let Some(ending) = game.ending() {
            self.show()?;
            return Ok(Break(Stop::Finished(Finish::by_rule(ending, G::KIND), mover)));
        }
        match self.sitting.level(mover) {
            Some(level) => self.engine_turn(level, mover),
            None => self.person_turn(mover),
        }
    }

    fn show(&self) -> Result<()> {
        let last = self.sitting.record.plies().last();
        let path = last.and_then(|(position, ply)| Some(position.path(ply.mv?))).unwrap_or_default();
        print(&format!("\n{}\n", self.look.draw(&self.sitting.position(), &path)))
    }

    fn engine_turn(&mut self, level: Level, mover: Side) -> Turn {
        let clock = self.sitting.clock(mover).zip(self.sitting.time_left()).map(|(clock, left)| Clock {
            left,
            increment: if let TimeControl::Clock { increment, .. } = clock.control {
                increment
            } else {
                Duration::ZERO
            },
            moves_to_go: clock.moves_to_go(),
        });
        let limits = Limits {
            clock,
            average_time: clock.is_none().then_some(THINKING_TIME),
            overhead: OVERHEAD,
            ..Limits::default()
        };
        let started = Instant::now();
        let Some(line) = self.think(level, &limits) else { return Ok(Break(Stop::Leaving)) };
        self.sitting.used += started.elapsed();
        if self.sitting.time_left() == Some(Duration::ZERO) {
            return Ok(Break(Stop::Finished(Finish::Time, mover)));
        }
        say(&format!(
            "{} plays {}",
            self.sitting.name(mover),
            self.sitting.position().record_move(line.moves[0])
        ))?;
        self.sitting.play(line.moves[0]);
        Ok(Continue(()))
    }

    /// None if it was interrupted.
    fn think(&mut self, level: Level, limits: &Limits<G::Move>) -> Option<Line<G::Move>> {
        let signals = Arc::new(Signals::start());
        *self.signals.lock().unwrap_or_else(PoisonError::into_inner) = signals.clone();
        let outcome = self.engine.play(level, &self.sitting.game(), limits, &signals, None);
        outcome.lines.into_iter().next().filter(|_| !signals.is_stopped())
    }

    fn glance(&mut self) -> Option<Line<G::Move>> {
        self.think(Level::FULL, &Limits { exact_time: Some(GLANCE_TIME), ..Limits::default() })
    }

    fn person_turn(&mut self, mover: Side) -> Turn {
        self.show()?;
        let position = self.sitting.position();
        loop {
            let line = match self.ask(&self.prompt(mover), mover) {
                Continue(line) => line,
                Break(stop) => return Ok(Break(stop)),
            };
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => print(&format!("  {HELP}"))?,
                "quit" | "exit" | "save" => return Ok(Break(Stop::Leaving)),
                "resign" => return Ok(Break(Stop::Finished(Finish::Resignation, mover))),
                "draw" if self.accepts_draw(mover) => {
                    return Ok(Break(Stop::Finished(Finish::Agreement, mover)));
                }
                "draw" => say(&format!("{} declines the draw.", self.sitting.name(!mover)))?,
                "undo" | "back" if self.sitting.undo() => return Ok(Continue(())),
                "undo" | "back" => say("There is no move to take back.")?,
                "hint" => self
                    .glance()
                    .map_or(Ok(()), |line| say(&format!("Try {}.", position.record_move(line.moves[0]))))?,
                "moves" => say(&position
                    .legal_moves()
                    .iter()
                    .map(|&mv| position.record_move(mv))
                    .collect::<Vec<_>>()
                    .join(" "))?,
                word @ ("board" | "flip") => {
                    self.look.is_flipped ^= word == "flip";
                    self.show()?;
                }
                _ => match position.parse_move(unnumbered(&line)) {
                    Ok(mv) => break self.sitting.play(mv),
                    Err(error) => say(&error.for_player())?,
                },
            }
        }
        Ok(Continue(()))
    }

    fn prompt(&self, mover: Side) -> String {
        let shown = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
        let times = self.sitting.time_left().zip(self.sitting.clock(!mover));
        let clocks = times.map(|(own, other)| format!(", {} against {}", shown(own), shown(other.left)));
        let position = self.sitting.position();
        let check = if G::KIND == Kind::Chess && position.is_forced() { ", in check" } else { "" };
        tame(&format!(
            "{} ({}{check}{})> ",
            self.sitting.name(mover),
            G::COLOURS[mover.index()],
            clocks.unwrap_or_default()
        ))
    }

    /// The mover's clock runs meanwhile.
    fn ask(&mut self, prompt: &str, mover: Side) -> ControlFlow<Stop, String> {
        let started = Instant::now();
        let typed = self.keyboard.ask(prompt, self.sitting.time_left());
        self.sitting.used += started.elapsed();
        match typed {
            Typed::Line(line) => Continue(line.trim().to_owned()),
            Typed::Leaving => Break(Stop::Leaving),
            Typed::OutOfTime => Break(Stop::FlagFell(mover)),
        }
    }

    fn accepts_draw(&mut self, offerer: Side) -> bool {
        if self.sitting.level(!offerer).is_none() {
            let question =
                tame(&format!("{}, do you accept a draw? (yes or no) ", self.sitting.name(!offerer)));
            return matches!(self.keyboard.ask(&question, None), Typed::Line(line) if line.trim().to_lowercase().starts_with('y'));
        }
        let is_early = self.sitting.record.line.plies.len() < OPENING_PLIES
            && self.sitting.record.start.key() == G::start().key();
        let least = if is_early { G::SCALE.win } else { -G::SCALE.draw };
        self.glance().is_some_and(|line| line.score.hundredths(G::UNIT) >= least)
    }
}

fn say(line: &str) -> Result<()> {
    print(&(tame(line) + "\n"))
}

/// People type `1. e4` and `1...e5` too.
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches(['.', ' ']) } else { line }
}
