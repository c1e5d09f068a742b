//! `diarch analyse`

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use diarch_core::analysis::Analysable;
use diarch_core::puzzle::Format;
use diarch_core::review::{Mark, Review, error_json};
use diarch_search::Side;

use super::batch_flags::{BatchFlags, peek, printer, puzzle_file, without_warnings};
use super::game_files::{Skipped, games_in};
use super::progress;
use crate::batch::{AnyReviewed, Reviewed, Reviewer, one_at_a_time};
use crate::files::{Replacement, check_apart, check_readable};
use crate::page::ReviewPage;
use crate::record::{GameKind, Spelling};
use crate::stdout::notify;

const USUAL_TIME: Duration = Duration::from_millis(250);
const PLAYERS_LISTED: usize = 50;

#[derive(Args)]
#[command(after_help = "With no limit, each position gets a quarter of a second.")]
pub struct Options {
    /// PGN or PDN files; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "engine")]
    files: Vec<PathBuf>,
    /// The game of records that have no moves to tell it by [default: by the file's extension]
    #[arg(long, value_name = "G", value_parser = super::game_names())]
    game: Option<GameKind>,
    #[command(flatten)]
    flags: BatchFlags,
    /// Write the games here instead of to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object for each game, in place of the games
    #[arg(long)]
    json: bool,
    /// Write the mistakes that have one clear answer as puzzles for `solve`: .epd, .pgn or .pdn
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Make puzzles only of this player's mistakes
    #[arg(long, value_name = "NAME", requires = "puzzles")]
    player: Option<String>,
    /// Write a page with each game on a board, and a graph of its score
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let strays = self.flags.stray_inputs().iter().map(PathBuf::from);
        let files: Vec<_> = self.files.iter().cloned().chain(strays).collect();
        ensure!(!files.is_empty(), "there is nothing to analyse: give a file");
        check_apart(&files, [&self.out, &self.puzzles, &self.report].into_iter().flatten())?;
        files.iter().try_for_each(|file| check_readable(file))?;
        let mut batch = self.flags.batch(USUAL_TIME)?;
        ensure!(batch.engines.len() == 1, "--engine: games are analysed by one engine");
        let mut output = Output::new(self)?;

        let kind = self.game;
        let games = one_at_a_time(files.clone(), move |lines| games_in(lines, kind));
        let (games, is_single) = peek(games, self.json, &files);
        // Several threads never search alike twice, and a node limit has to.
        if is_single && batch.limits.nodes.is_none() {
            batch.resources.threads = self.flags.threads.count();
        }
        let counted = one_at_a_time(files.clone(), move |lines| games_in(without_warnings(lines), kind));
        let bar = progress::counting(&files, || counted.flatten().map(|game| game.move_count() + 1).sum());
        let (makes_puzzles, player) = (self.puzzles.is_some(), self.player.as_deref());
        let reviewer = Reviewer { batch, makes_puzzles, player, progress: &|| bar.inc(1) };
        let done = reviewer.run(&self.flags.threads.pool()?, games, |game| bar.suspend(|| output.take(game)));
        bar.finish_and_clear();
        done.and_then(|()| output.finish())
    }
}

/// Where the reviews arrive, in order.
struct Output<'a> {
    options: &'a Options,
    print: fn(&str) -> Result<()>,
    games: Option<Replacement>,
    puzzles: Option<(Replacement, Format)>,
    /// The keys of the positions written as puzzles, so that none comes twice.
    puzzle_keys: HashSet<u64>,
    report: Option<(Replacement, ReviewPage)>,
    /// The first few, to list if `--player` is none of them.
    players: BTreeSet<String>,
    has_player: bool,
    skipped: Skipped,
}

impl<'a> Output<'a> {
    fn new(options: &'a Options) -> Result<Self> {
        let create = |path: &Option<PathBuf>| path.as_deref().map(Replacement::create).transpose();
        Ok(Self {
            options,
            print: printer([&options.out, &options.puzzles, &options.report]),
            games: create(&options.out)?,
            puzzles: options.puzzles.as_deref().map(puzzle_file).transpose()?,
            puzzle_keys: HashSet::new(),
            report: create(&options.report)?.map(|file| (file, ReviewPage::default())),
            players: BTreeSet::new(),
            has_player: false,
            skipped: Skipped::default(),
        })
    }

    fn take(&mut self, game: AnyReviewed) -> Result<()> {
        match game {
            AnyReviewed::Chess(game) => self.write(&game),
            AnyReviewed::Checkers(game) => self.write(&game),
            AnyReviewed::Skipped(error) => {
                self.skipped.complain(&error);
                if self.options.json { (self.print)(&(error_json(&error) + "\n")) } else { Ok(()) }
            }
        }
    }

    fn write<G: Analysable>(&mut self, Reviewed { review, has_player, puzzles }: &Reviewed<G>) -> Result<()> {
        notify(&summary(review));
        let record = || review.annotated().write(Spelling::Standard);
        match &mut self.games {
            Some(file) => file.write(record())?,
            None if self.options.json => {}
            None => (self.print)(&record())?,
        }
        if self.options.json {
            (self.print)(&(review.json()? + "\n"))?;
        }
        if let Some((file, format)) = &mut self.puzzles {
            for found in puzzles.iter().filter(|it| self.puzzle_keys.insert(it.puzzle.situation.start.key()))
            {
                file.write(format.write_from_game(found))?;
            }
        }
        self.report.iter_mut().for_each(|(_, page)| page.add(review));
        self.has_player |= has_player;
        if self.players.len() < PLAYERS_LISTED {
            self.players.extend(review.players().map(str::to_owned));
        }
        Ok(())
    }

    /// If no game was reviewed, the old files are worth more than empty ones.
    fn finish(self) -> Result<ExitCode> {
        let status = self.skipped.conclude(ExitCode::SUCCESS);
        if self.players.is_empty() {
            return Ok(status);
        }
        self.games.map(Replacement::commit).transpose()?;
        if let Some((mut file, page)) = self.report {
            file.write(page.html())?;
            file.commit()?;
        }
        if let Some(name) = self.options.player.as_ref().filter(|_| !self.has_player) {
            let more = if self.players.len() < PLAYERS_LISTED { "" } else { " and perhaps more" };
            let names = Vec::from_iter(self.players).join("', '");
            bail!("no game has a player named '{name}'; the players are '{names}'{more}");
        }
        if let Some(((file, _), path)) = self.puzzles.zip(self.options.puzzles.as_ref()) {
            file.commit()?;
            notify(&format!("Puzzles written to {}: {}", path.display(), self.puzzle_keys.len()));
        }
        Ok(status)
    }
}

fn summary<G: Analysable>(review: &Review<G>) -> String {
    let of_side = |side: Side| {
        let accuracy = review.accuracy(side).map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"));
        let marks = Mark::ALL.map(|mark| format!("{} {}", review.count(side, mark), mark.symbol()));
        format!("{} {accuracy} ({})", G::COLOURS[side.index()], marks.join(", "))
    };
    format!("{}: accuracy {}", review.title(), Side::BOTH.map(of_side).join(", "))
}
