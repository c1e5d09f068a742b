//! UCI, the protocol of chess GUIs and match runners.

mod book;
mod debugging;
pub mod go;
mod info;
pub mod options;
mod perft;
pub mod position;
mod strength;
mod syzygy;

use anyhow::{Context, Result, bail, ensure};
use diarch_chess::{Move, Position};
use diarch_search::{Engine, Limits, MateGoal, Playthrough, Progress, Rules, Signals};

use self::book::OwnBook;
use self::go::Go;
use self::options::Settings;
use self::syzygy::SyzygyOptions;
use super::{Protocol, Request, Sink, Task};

const COMMANDS: &str =
    "uci isready setoption ucinewgame position go stop ponderhit quit d eval flip bench genfens help";

/// A book move is searched this deep, since match runners want a score with every move.
const BOOK_DEPTH: u32 = 4;

/// Answers OpenBench's `genfens`, given its arguments.
pub type Genfens = fn(&str, &Sink) -> Result<()>;

pub struct Uci {
    engine: Engine<Position>,
    settings: Settings,
    syzygy: SyzygyOptions,
    book: OwnBook,
    game: Playthrough<Position>,
    /// After a broken `position`, a move for `game` would be taken for analysis of the position that was meant.
    game_is_stale: bool,
    genfens: Option<Genfens>,
    sink: Sink,
}

/// A line's first word, and the rest.
fn split_command(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim_start()))
}

impl Protocol for Uci {
    /// The whole line, since its moves can be read only once the lines before it have been obeyed.
    type Command = String;

    fn parse(line: &str) -> Request<String> {
        match split_command(line).0 {
            "isready" => Request::Ping("readyok"),
            "stop" => Request::Stop,
            "ponderhit" => Request::StartClock,
            "quit" => Request::Quit,
            "go" => Request::Search(line.to_owned()),
            _ => Request::Other(line.to_owned()),
        }
    }

    fn obey(&mut self, line: String) -> Option<Task<Self>> {
        let (command, rest) = split_command(&line);
        if command == "go" {
            return self.go(rest);
        }
        if let Err(error) = self.run(command, rest) {
            self.inform(format!("{error:#}"));
        }
        None
    }

    fn error_line(cause: &str) -> String {
        info::string(cause)
    }

    fn sink(&self) -> &Sink {
        &self.sink
    }
}

impl Uci {
    pub fn new(sink: Sink) -> Result<Self> {
        Ok(Self {
            engine: Engine::new()?,
            settings: Settings::default(),
            syzygy: SyzygyOptions::default(),
            book: OwnBook::default(),
            game: Playthrough::new(Position::start()),
            game_is_stale: false,
            genfens: None,
            sink,
        })
    }

    /// `genfens` reads opening books, so it is the front end's to provide.
    pub fn with_genfens(self, genfens: Genfens) -> Self {
        Self { genfens: Some(genfens), ..self }
    }

    fn inform(&self, text: impl AsRef<str>) {
        self.sink.send(info::string(text.as_ref()));
    }

    fn run(&mut self, command: &str, arguments: &str) -> Result<()> {
        match command {
            "uci" => self.introduce(),
            "ucinewgame" => self.engine.clear(),
            "setoption" => self.set_option(arguments)?,
            "position" => {
                self.game_is_stale = true;
                (self.game, self.game_is_stale) =
                    (position::parse(arguments, self.settings.chess960)?, false);
            }
            "d" => self.show_position(),
            "eval" => self.show_evaluation(),
            "flip" => self.game = Playthrough::new(self.position()?.flipped()),
            "bench" => self.bench(arguments)?,
            "genfens" => self.genfens.context("this front end has no genfens")?(arguments, &self.sink)?,
            "debug" | "register" => {}
            "help" => self.inform(format!("commands: {COMMANDS}")),
            _ => bail!("unknown command '{command}'; try help"),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        let name = concat!("id name diarch ", env!("CARGO_PKG_VERSION"));
        self.sink
            .send(format!("{name}\nid author the diarch developers\n{}\nuciok", options::declarations()));
        // The system commits memory on first use, which is not to happen on the clock.
        self.engine.clear();
    }

    fn position(&self) -> Result<Position> {
        ensure!(!self.game_is_stale, "there is no position: the last one was not valid");
        Ok(*self.game.position())
    }

    /// For a command whose client waits for the usual answer, whatever has gone wrong.
    fn position_or_inform(&self) -> Option<Position> {
        self.position().inspect_err(|error| self.inform(error.to_string())).ok()
    }

    fn go(&mut self, arguments: &str) -> Option<Task<Self>> {
        let position = self.position_or_inform();
        match go::parse(arguments, position.as_ref(), &mut |cause| self.inform(cause)) {
            Go::Search { mut limits, ponder } => {
                let signals = if ponder { Signals::ponder() } else { Signals::start() };
                (limits.multi_pv, limits.overhead) = (self.settings.multi_pv, self.settings.overhead);
                Some(Task::new(signals, limits.infinite, move |uci: &mut Self, signals| {
                    uci.search(&limits, signals)
                }))
            }
            Go::Perft(depth) => self.perft(position.zip(depth)),
        }
    }

    /// Searches, and gives the `bestmove` line.
    fn search(&mut self, limits: &Limits<Move>, signals: &Signals) -> String {
        if self.game_is_stale {
            signals.hold_answer(limits.infinite);
            return info::NO_MOVE.to_owned();
        }
        let book_move = self.book_move(limits);
        let (game, sink, shows_wdl) = (&self.game, &self.sink, self.settings.shows_wdl);
        let observer = |progress: Progress<Move>| sink.send(info::progress(game, progress, shows_wdl));
        let outcome = if let Some(mv) = book_move {
            let limits = Limits { root_moves: Some(vec![mv]), depth: Some(BOOK_DEPTH), ..limits.clone() };
            self.engine.search(game, &limits, signals, Some(&observer))
        } else if let Some(moves) = limits.win_in {
            self.engine.search_mate(game, MateGoal::AnyWin(moves), limits, signals, Some(&observer))
        } else {
            self.engine.play(self.settings.strength.level(), game, limits, signals, Some(&observer))
        };
        info::answer(game, &outcome)
    }
}
