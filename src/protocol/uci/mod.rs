//! UCI, the protocol of chess GUIs and match runners.

mod genfens;
pub mod go;
mod info;
mod lore;
pub mod options;
pub mod position;
mod strength;

use std::sync::Arc;

use anyhow::{Result, bail};
use diarch_chess::{Move, Position};
use diarch_nnue::Simd;
use diarch_search::{Engine, Game, Limits, Notation, Playthrough, Progress, Quarry, Rules, Signals};

pub use self::genfens::genfens;
use self::go::Go;
use self::lore::Lore;
use self::options::Settings;
use super::conversation::{Protocol, Task, Urgency, refusal, send};
use crate::yardstick;

const COMMANDS: &str =
    "uci isready setoption ucinewgame position go stop ponderhit quit d eval bench genfens help";

/// A book move is searched this deep, since match runners want a score with every move.
const BOOK_DEPTH: u32 = 4;

pub struct Uci {
    engine: Engine<Position>,
    settings: Settings,
    lore: Lore,
    /// None after a broken `position`: a move for any other position would be taken for analysis.
    game: Option<Playthrough<Position>>,
}

/// A line's first word, and the rest.
fn split_command(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim_start()))
}

impl Protocol for Uci {
    fn urgency(line: &str) -> Urgency {
        match split_command(line).0 {
            "isready" => Urgency::Ping("readyok"),
            "stop" => Urgency::Stop,
            "ponderhit" => Urgency::StartClock,
            "quit" => Urgency::Quit,
            "go" => Urgency::Search,
            _ => Urgency::Patient,
        }
    }

    fn obey(&mut self, line: &str) -> Option<Task<Self>> {
        let (command, rest) = split_command(line);
        let done = match command {
            "go" => return self.go(rest),
            "setoption" => self.set_option(rest),
            "position" => self.set_position(rest),
            "bench" => yardstick::run::<Position>(send),
            "genfens" => genfens(rest),
            "d" => self.show_position(),
            "eval" => self.show_evaluation(),
            _ => self.obey_plain(command),
        };
        if let Err(error) = done {
            complain(format!("{error:#}"));
        }
        None
    }

    fn complaint(cause: &str) -> String {
        refusal("info string", cause)
    }
}

fn complain(cause: impl AsRef<str>) {
    send(Uci::complaint(cause.as_ref()));
}

impl Uci {
    pub fn new() -> Result<Self> {
        Ok(Self {
            engine: Engine::new()?,
            settings: Settings::default(),
            lore: Lore::default(),
            game: Some(Playthrough::new(Position::start())),
        })
    }

    fn obey_plain(&mut self, command: &str) -> Result<()> {
        match command {
            "uci" => {
                let name = concat!("id name diarch ", env!("CARGO_PKG_VERSION"));
                send(format!("{name}\nid author the diarch developers\n{}\nuciok", options::declarations()));
                // The system commits memory on first use, which is not to happen on the clock.
                self.engine.clear();
            }
            "ucinewgame" => self.engine.clear(),
            "debug" | "register" => {}
            "help" => send(format!("info string commands: {COMMANDS}")),
            _ => bail!("unknown command '{command}'; try help"),
        }
        Ok(())
    }

    fn set_position(&mut self, arguments: &str) -> Result<()> {
        self.game = None;
        self.game = Some(position::parse(arguments, self.settings.chess960)?);
        Ok(())
    }

    fn position(&self) -> Result<Position> {
        let Some(game) = &self.game else { bail!("there is no position: the last one was not valid") };
        Ok(*game.position())
    }

    fn show_position(&self) -> Result<()> {
        let position = self.position()?;
        send(format!("{}\n\nFen: {}\nKey: {:016X}", position.diagram(), position.fen(), position.key()));
        Ok(())
    }

    fn show_evaluation(&mut self) -> Result<()> {
        let position = self.position()?;
        let pawns = f64::from(self.engine.evaluate(&position).hundredths(Position::UNIT)) / 100.0;
        let mover = Position::COLOURS[position.side_to_move().index()];
        let caveat = if position.in_check() { ", unreliable in check" } else { "" };
        send(format!("info string evaluation {pawns:+.2} for {mover}, to move{caveat}"));
        Ok(())
    }

    fn go(&mut self, arguments: &str) -> Option<Task<Self>> {
        let position = self.position().inspect_err(|error| complain(error.to_string())).ok();
        let (mut limits, ponder) = match go::parse(arguments, position.as_ref(), &mut |cause| complain(cause))
        {
            Go::Search { limits, ponder } => (limits, ponder),
            Go::Perft(depth) => {
                position.zip(depth).inspect(|(position, depth)| perft(position, *depth));
                return None;
            }
        };
        let signals = Arc::new(if ponder { Signals::ponder() } else { Signals::start() });
        (limits.lines, limits.overhead) = (self.settings.lines, self.settings.overhead);
        let (endless, seen_by_search) = (limits.infinite, signals.clone());
        Some(Task { signals, endless, work: Box::new(move |uci| uci.search(&limits, &seen_by_search)) })
    }

    /// Searches, and gives the `bestmove` line.
    fn search(&mut self, limits: &Limits<Move>, signals: &Signals) -> String {
        let Some(game) = &self.game else {
            signals.hold_answer(limits.infinite);
            return info::NO_MOVE.to_owned();
        };
        let shows_outlook = self.settings.shows_outlook;
        let observer = |progress: Progress<Move>| send(info::progress(game, progress, shows_outlook));
        let outcome = if let Some(mv) = self.lore.book_move(game.position(), limits) {
            let limits = Limits { root_moves: Some(vec![mv]), depth: Some(BOOK_DEPTH), ..limits.clone() };
            self.engine.search(game, &limits, signals, Some(&observer))
        } else if let Some(moves) = limits.win_in {
            self.engine.hunt(game, Quarry::AnyWin(moves), limits, signals, Some(&observer))
        } else {
            self.engine.play(self.settings.strength.level(), game, limits, signals, Some(&observer))
        };
        info::answer(game, &outcome)
    }
}

fn perft(position: &Position, depth: u32) {
    let Ok(simd) = Simd::chosen() else { return };
    let counts = diarch_search::perft_by_move(simd, position, depth, 0);
    let lines: String =
        counts.iter().map(|&(mv, count)| format!("{}: {count}\n", position.protocol_move(mv))).collect();
    send(format!("{lines}\nNodes searched: {}\n", counts.iter().map(|&(_, count)| count).sum::<u64>()));
}
