//! A game in the terminal: whose turn it is, what they may type, and what the engine answers.

mod board;
mod keyboard;
mod saving;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use diarch_core::analysis::Analysable;
use diarch_core::ballots::ballot_of;
use diarch_core::checkerboard::player::shown_moves;
use diarch_core::play::{Finish, GameInPlay, Opponent};
use diarch_search::{Level, Side, Signals};

use self::board::BoardStyle;
use self::keyboard::{Keyboard, Typed};
pub use self::saving::{SaveFile, Unfinished};
use crate::client::shell_word;
use crate::record::GameKind;
use crate::stdout::{print, tame};

const HELP: &str = "\
  hint     suggest a move          moves    list the legal moves
  undo     take back your move     board    show the board again
  draw     offer a draw            flip     turn the board round
  resign   give up the game        quit     save, and leave for now\n";

/// Why the moves stop. What finishes a game happens to the side to move.
enum Stop {
    Finished(Finish),
    /// The flag fell while a line was being typed.
    FlagFell,
    Leaving,
}

type Turn = ControlFlow<Stop>;

pub struct Terminal<G: Analysable> {
    game: GameInPlay<G>,
    file: SaveFile,
    opponent: Opponent<G>,
    keyboard: Keyboard,
    /// The latest search's, which Ctrl-C stops.
    signals: Arc<Mutex<Arc<Signals>>>,
    style: BoardStyle,
}

impl<G: Analysable> Terminal<G> {
    pub fn new(game: GameInPlay<G>, opponent: Opponent<G>, file: SaveFile) -> Result<Self> {
        let signals = Arc::new(Mutex::new(Arc::new(Signals::start())));
        let latest = signals.clone();
        let keyboard = Keyboard::new(move || latest.lock().unwrap_or_else(PoisonError::into_inner).stop())?;
        let near_side = !game.engine_side().unwrap_or(Side::Second);
        let style = BoardStyle::new(G::COLOURS[near_side.index()] == "black");
        Ok(Self { game, file, opponent, keyboard, signals, style })
    }

    pub fn run(mut self) -> Result<()> {
        self.save()?;
        let players =
            Side::BOTH.map(|side| format!("{}: {}", G::PLAYER_TAGS[side.index()], self.game.name(side)));
        let example = if G::KIND == GameKind::Chess { "e4, Nf3 or g1f3" } else { "11-15 or 15x22" };
        say(&players.join("    "))?;
        if let Some(ballot) = ballot_of(self.game.record()) {
            say(&format!("The ballot is {ballot}: {}", shown_moves(&ballot.moves)))?;
        }
        say(&format!("Type a move such as {example}, or help."))?;
        loop {
            match self.turn()? {
                Continue(()) => self.save()?,
                Break(stop) => return self.close(stop),
            }
        }
    }

    fn save(&mut self) -> Result<()> {
        self.file.save(&self.game.to_save())
    }

    fn close(&mut self, stop: Stop) -> Result<()> {
        let finish = match stop {
            Stop::Finished(finish) => Some(finish),
            Stop::FlagFell => Some(Finish::Time),
            Stop::Leaving => None,
        };
        let result = finish.map(|finish| self.game.finish(finish, self.game.mover()));
        self.save()?;
        let path = self.file.path.display();
        print("\n")?;
        say(&result.map_or_else(
            || format!("Saved. To go on: diarch play --resume {}", shell_word(&path.to_string())),
            |result| format!("{result}. The game is in {path}."),
        ))?;
        if let Stop::FlagFell = stop {
            self.keyboard.release();
        }
        Ok(())
    }

    fn turn(&mut self) -> Result<Turn> {
        if let Some(finish) = self.game.ending() {
            self.show()?;
            return Ok(Break(Stop::Finished(finish)));
        }
        match self.game.level(self.game.mover()) {
            Some(level) => self.engine_turn(level),
            None => self.person_turn(),
        }
    }

    fn show(&self) -> Result<()> {
        let last = self.game.record().plies().last();
        let path = last.and_then(|(position, ply)| Some(position.path(ply.mv?))).unwrap_or_default();
        print(&format!("\n{}\n", self.style.draw(&self.game.position(), &path)))
    }

    fn new_signals(&self) -> Arc<Signals> {
        let signals = Arc::new(Signals::start());
        *self.signals.lock().unwrap_or_else(PoisonError::into_inner) = signals.clone();
        signals
    }

    fn engine_turn(&mut self, level: Level) -> Result<Turn> {
        let signals = self.new_signals();
        let Some(mv) = self.opponent.choose_move(&self.game, level, &signals) else {
            return Ok(Break(Stop::Leaving));
        };
        self.game.spend(signals.elapsed());
        if self.game.ending().is_none() {
            say(&format!(
                "{} plays {}",
                self.game.name(self.game.mover()),
                self.game.position().record_move(mv)
            ))?;
            self.game.play(mv);
        }
        Ok(Continue(()))
    }

    fn person_turn(&mut self) -> Result<Turn> {
        self.show()?;
        loop {
            let started = Instant::now();
            let typed = self.keyboard.ask(&self.prompt(), self.game.time_left());
            self.game.spend(started.elapsed());
            let turn = match typed {
                Typed::Line(line) => self.obey(line.trim())?,
                Typed::Leaving => Some(Break(Stop::Leaving)),
                Typed::OutOfTime => Some(Break(Stop::FlagFell)),
            };
            if let Some(turn) = turn {
                return Ok(turn);
            }
        }
    }

    /// None if it is still the same turn.
    fn obey(&mut self, line: &str) -> Result<Option<Turn>> {
        let position = self.game.position();
        match line.to_lowercase().as_str() {
            "" => {}
            "help" | "?" => print(&format!("  {HELP}"))?,
            "quit" | "exit" | "save" => return Ok(Some(Break(Stop::Leaving))),
            "resign" => return Ok(Some(Break(Stop::Finished(Finish::Resignation)))),
            "draw" if self.accepts_draw() => return Ok(Some(Break(Stop::Finished(Finish::Agreement)))),
            "draw" => say(&format!("{} declines the draw.", self.game.name(!self.game.mover())))?,
            "undo" | "back" if self.game.undo() => return Ok(Some(Continue(()))),
            "undo" | "back" => say("There is no move to take back.")?,
            "hint" => {
                let signals = self.new_signals();
                if let Some(mv) = self.opponent.hint(&self.game, &signals) {
                    say(&format!("Try {}.", position.record_move(mv)))?;
                }
            }
            "moves" => {
                let names: Vec<_> =
                    position.legal_moves().iter().map(|&mv| position.record_move(mv)).collect();
                say(&names.join(" "))?;
            }
            word @ ("board" | "flip") => {
                self.style.is_flipped ^= word == "flip";
                self.show()?;
            }
            _ => match position.parse_move(unnumbered(line)) {
                Ok(mv) => {
                    self.game.play(mv);
                    return Ok(Some(Continue(())));
                }
                Err(error) => say(&error.for_player())?,
            },
        }
        Ok(None)
    }

    fn prompt(&self) -> String {
        let (position, mover) = (self.game.position(), self.game.mover());
        let shown = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
        let times = self.game.time_left().zip(self.game.clock(!mover));
        let clocks = times.map(|(own, other)| format!(", {} against {}", shown(own), shown(other.left)));
        let check = if G::KIND == GameKind::Chess && position.is_forced() { ", in check" } else { "" };
        let (name, colour) = (self.game.name(mover), G::COLOURS[mover.index()]);
        tame(&format!("{name} ({colour}{check}{})> ", clocks.unwrap_or_default()))
    }

    fn accepts_draw(&mut self) -> bool {
        let other = !self.game.mover();
        if self.game.level(other).is_some() {
            let signals = self.new_signals();
            return self.opponent.accepts_draw(&self.game, &signals);
        }
        let question = tame(&format!("{}, do you accept a draw? (yes or no) ", self.game.name(other)));
        matches!(self.keyboard.ask(&question, None), Typed::Line(line) if line.trim().starts_with(['y', 'Y']))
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
