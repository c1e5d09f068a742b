//! `diarch play`: a game in the terminal.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use diarch_core::analysis::Analysable;
use diarch_core::ballots::Ballot;
use diarch_core::play::{GameInPlay, Opponent, Seat, TimeControl};
use diarch_search::{Level, Rules, Side};

use super::game_of;
use crate::record::{Checkers, Chess, GameKind, Recordable};
use crate::tablebases::{HasTablebases, TablebaseFolders};
use crate::terminal::{SaveFile, Terminal, Unfinished};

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
    game: Option<GameKind>,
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
    /// Play checkers from a three-move ballot: its ACF number, its name, or random
    #[arg(long, value_name = "N", value_parser = Ballot::find, conflicts_with_all = ["fen", "resume"])]
    ballot: Option<&'static Ballot>,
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
        ensure!(self.ballot.is_none() || self.game != Some(GameKind::Chess), "only checkers has ballots");
        let kind = game_of(
            self.ballot.map(|_| GameKind::Checkers).or(self.game),
            self.fen.as_deref().unwrap_or_default(),
        );
        match unfinished.as_ref().map_or(kind, Unfinished::kind) {
            GameKind::Chess => self.play::<Chess>(unfinished, &[]),
            GameKind::Checkers => self.play::<Checkers>(unfinished, self.ballot.map_or(&[], |it| &it.moves)),
        }
    }

    fn play<G: Analysable + HasTablebases>(
        &self,
        unfinished: Option<Unfinished>,
        ballot: &[G::Move],
    ) -> Result<ExitCode> {
        let (game, file) = match unfinished {
            Some(unfinished) => self.resumed_game(unfinished)?,
            None => (self.new_game()?.with_ballot(ballot), SaveFile::open(self.save.as_deref(), G::KIND)?),
        };
        let opponent = Opponent::<G>::new(G::tables(&TablebaseFolders::default()).clone())?;
        Terminal::new(game, opponent, file)?.run()?;
        Ok(ExitCode::SUCCESS)
    }

    fn own_side<G: Rules>(&self) -> Option<Side> {
        let colour = self.side.to_possible_value()?;
        Side::BOTH.into_iter().find(|side| G::COLOURS[side.index()] == colour.get_name())
    }

    fn new_game<G: Recordable>(&self) -> Result<GameInPlay<G>> {
        let start = self.fen.as_deref().map_or(Ok(G::start()), G::from_fen).context("bad FEN")?;
        let login = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let name = self.name.clone().or_else(login).unwrap_or_else(|| "Player".to_owned());
        ensure!(self.opponent.as_ref() != Some(&name), "both players are named {name}");
        let engine = Seat::Engine(Level::new(self.level.unwrap_or(USUAL_LEVEL).into()));
        let mut seats = [Seat::Person(name), self.opponent.clone().map_or(engine, Seat::Person)];
        seats.rotate_right(self.own_side::<G>().map_or_else(|| fastrand::usize(..2), Side::index));
        let today = humantime::format_rfc3339(SystemTime::now()).to_string()[..10].replace('-', ".");
        Ok(GameInPlay::new(start, seats, self.clock, &today))
    }

    fn resumed_game<G: Recordable>(&self, unfinished: Unfinished) -> Result<(GameInPlay<G>, SaveFile)> {
        let (record, file) = unfinished.resume::<G>(self.save.as_deref())?;
        let mut game = GameInPlay::resume(record)?;
        // A game from elsewhere has no engine in it, unless one is asked for.
        if let Some(level) = self.level {
            let side = game.engine_side().unwrap_or_else(|| !self.own_side::<G>().unwrap_or(game.mover()));
            game.seat(side, Seat::Engine(Level::new(level.into())));
        }
        Ok((game, file))
    }
}
