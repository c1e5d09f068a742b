//! `diarch play`: a game in the terminal.

mod board;
mod keyboard;
mod saving;
mod sitting;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use diarch_search::{Level, Side};

use self::saving::{SaveFile, Unfinished};
use self::sitting::{Seat, Sitting};
use self::table::Table;
use super::game_of;
use crate::arena::TimeControl;
use crate::batch::Pooled;
use crate::record::{Checkers, Chess, Kind};

const USUAL_LEVEL: u8 = 6;

#[derive(Clone, Copy, ValueEnum)]
enum Colour {
    White,
    #[value(alias = "red")]
    Black,
    Random,
}

#[derive(Args)]
pub struct Options {
    /// [default: the position's game, or else chess]
    #[arg(long, value_name = "G", value_parser = crate::cli::game_names())]
    game: Option<Kind>,
    /// Your colour
    #[arg(long, default_value = "random")]
    side: Colour,
    /// The engine's strength, from 0 for a beginner to 20 [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=Level::FULL.number() as i64))]
    level: Option<u8>,
    /// Your name in the saved game [default: your login name]
    #[arg(long)]
    name: Option<String>,
    /// Play a second person of this name instead of the engine
    #[arg(long, value_name = "NAME", conflicts_with = "level")]
    opponent: Option<String>,
    /// A clock for each side: seconds or M:SS, and an increment, as in 5:00+3
    #[arg(long, value_name = "TIME")]
    clock: Option<TimeControl>,
    /// The position to start from
    #[arg(long, value_name = "F")]
    fen: Option<String>,
    /// The file to add the game to [default: a new one in this folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with the last game in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "clock", "name", "opponent"])]
    resume: Option<PathBuf>,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let unfinished = self.resume.as_deref().map(|path| Unfinished::read(path, self.game)).transpose()?;
        let kind = game_of(self.game, self.fen.as_deref().unwrap_or_default());
        match unfinished.as_ref().map_or(kind, Unfinished::kind) {
            Kind::Chess => self.play::<Chess>(unfinished),
            Kind::Checkers => self.play::<Checkers>(unfinished),
        }
    }

    fn play<G: Pooled>(&self, unfinished: Option<Unfinished>) -> Result<ExitCode> {
        let (sitting, file) = match unfinished {
            Some(unfinished) => {
                let (record, file) = unfinished.resume::<G>(self.save.as_deref())?;
                let mut sitting = Sitting::resume(record)?;
                // A game from elsewhere has no engine in it, unless one is asked for.
                if let Some(level) = self.level {
                    let mover = sitting.position().side_to_move();
                    let side =
                        sitting.engine_side().unwrap_or_else(|| !self.own_side::<G>().unwrap_or(mover));
                    sitting.seat(side, Seat::Engine(Level::new(level.into())));
                }
                (sitting, file)
            }
            None => (self.new_sitting()?, SaveFile::open(self.save.as_deref(), G::KIND)?),
        };
        Table::new(sitting, file)?.run()
    }

    fn own_side<G: Pooled>(&self) -> Option<Side> {
        let colour = self.side.to_possible_value()?;
        Side::BOTH.into_iter().find(|side| G::COLOURS[side.index()] == colour.get_name())
    }

    fn new_sitting<G: Pooled>(&self) -> Result<Sitting<G>> {
        let start = self.fen.as_deref().map_or(Ok(G::start()), G::from_fen).context("bad FEN")?;
        let login = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let name = self.name.clone().or_else(login).unwrap_or_else(|| "Player".to_owned());
        ensure!(self.opponent.as_ref() != Some(&name), "both players are named {name}");
        let engine = Seat::Engine(Level::new(self.level.unwrap_or(USUAL_LEVEL).into()));
        let own_side = self.own_side::<G>().unwrap_or_else(|| Side::BOTH[fastrand::usize(..2)]);
        let mut sitting = Sitting::new(start, self.clock);
        sitting.seat(own_side, Seat::Person(name));
        sitting.seat(!own_side, self.opponent.clone().map_or(engine, Seat::Person));
        Ok(sitting)
    }
}
