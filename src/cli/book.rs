//! `diarch book`: the opening book of checkers.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand, value_parser};
use diarch_checkers::Position;
use diarch_checkers::book::Book;
use diarch_core::ballots::Ballot;
use diarch_core::checkerboard::book::open_book;
use diarch_core::checkerboard::player::{History, shown_moves};
use diarch_search::{Notation, Rules};

use super::{Threads, progress};
use crate::book::book_positions;
use crate::files::{check_writable, claim, replace};
use crate::stdout::{notify, print};
use crate::tablebases::{HasTablebases, TablebaseFolders};
use crate::train::book::{Growth, usual_roots};

/// An interrupted build loses no more than this, and the batch in hand.
const SAVING_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Subcommand)]
pub(super) enum Command {
    /// Grow or deepen a book; run it again to resume
    Build(BuildOptions),
    /// List the book's moves in a position, best first
    Show(ShowOptions),
}

#[derive(Args)]
pub(super) struct BuildOptions {
    /// The book. A new one starts as a copy of the built-in book
    file: PathBuf,
    /// Start a new book from nothing
    #[arg(long)]
    empty: bool,
    /// Go on until so many of the positions that matter most have been searched
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    positions: u32,
    /// For each position. One that has had fewer is searched again
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = value_parser!(u64).range(1000..=1 << 40))]
    nodes: u64,
    /// Grow from the ends of these lines, and not from all ballots: PDN, or a FEN on each line
    #[arg(long, value_name = "FILE")]
    lines: Option<PathBuf>,
    /// Grow from this ballot: its ACF number or its name. It can be repeated
    #[arg(long, value_name = "N", value_parser = Ballot::find)]
    ballot: Vec<&'static Ballot>,
    /// Folders of endgame databases [default: the installed ones]
    #[arg(long, value_name = "DIRS")]
    tables: Option<std::ffi::OsString>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub(super) struct ShowOptions {
    /// Moves such as 11-15 23-19, which may follow a FEN [default: the start position]
    position: Vec<String>,
    /// The moves follow this ballot: its ACF number or its name
    #[arg(long, value_name = "N", value_parser = Ballot::find)]
    ballot: Option<&'static Ballot>,
    /// [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

pub(super) fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build(options) => options.threads.pool()?.install(|| options.build())?,
        Command::Show(options) => options.show()?,
    }
    Ok(ExitCode::SUCCESS)
}

impl BuildOptions {
    fn build(&self) -> Result<()> {
        let growth = self.growth()?;
        check_writable(&self.file)?;
        let lock = self.file.with_added_extension("lock");
        let _lock =
            claim(&lock)?.with_context(|| format!("another build is using {}", self.file.display()))?;
        let outcome = self.grow(&growth);
        _ = std::fs::remove_file(lock);
        outcome
    }

    fn growth(&self) -> Result<Growth> {
        let mut starts: Vec<_> = self.ballot.iter().map(|ballot| ballot.end).collect();
        if let Some(lines) = &self.lines {
            starts.extend(book_positions::<Position>(lines, |error| notify(&format!("Warning: {error}")))?);
        }
        Ok(Growth {
            roots: if starts.is_empty() {
                usual_roots()
            } else {
                starts.into_iter().map(|it| (it, 0)).collect()
            },
            positions: self.positions as usize,
            nodes: self.nodes,
            databases: Position::tables(&TablebaseFolders::new(self.tables.clone())).clone(),
        })
    }

    fn grow(&self, growth: &Growth) -> Result<()> {
        let mut book = match (self.file.exists(), self.empty) {
            (true, _) => open_book(&self.file)?,
            (false, true) => Book::default(),
            (false, false) => Book::shipped(),
        };
        let save = |book: &Book| replace(&self.file, &[&book.to_bytes()]);
        let (bar, mut last_saving) = (progress::bar(self.positions.into()), Instant::now());
        let outcome = growth.run(&mut book, |book, done| {
            bar.set_position(done as u64);
            if last_saving.elapsed() > SAVING_INTERVAL {
                last_saving = Instant::now();
                save(book)?;
                if bar.is_hidden() {
                    notify(&format!("{done} of {} positions", self.positions));
                }
            }
            Ok(())
        });
        bar.finish_and_clear();
        outcome.and_then(|()| save(&book))?;
        print(&format!("{} has {} positions\n", self.file.display(), book.entries().len()))
    }
}

impl ShowOptions {
    fn show(&self) -> Result<()> {
        let book = self.book.as_deref().map_or_else(|| Ok(Book::shipped()), open_book)?;
        let position = self.position()?;
        let moves = book.moves(&position);
        match position.legal_moves()[..] {
            [forced] => return print(&format!("The only move is {forced}.\n")),
            _ if moves.is_empty() => return print("The position is not in the book.\n"),
            _ => {}
        }
        let mut text = format!("{:<9}{:>6}{:>7}  line\n", "move", "value", "depth");
        for it in moves {
            let line = shown_moves(&book.line(&position, it.mv));
            text += &format!("{:<9}{:>6}{:>7}  {line}\n", it.mv, it.value, it.depth);
        }
        print(&text)
    }

    fn position(&self) -> Result<Position> {
        let (start, moves) = match (&self.position[..], self.ballot) {
            ([fen, ..], Some(_)) if fen.contains(':') => bail!("give a FEN or a ballot, not both"),
            ([fen, moves @ ..], None) if fen.contains(':') => (Position::from_fen(fen)?, moves),
            (moves, ballot) => (ballot.map_or(Position::start(), |ballot| ballot.end), moves),
        };
        Ok(*History::parse(start, &moves.join(" ")).map_err(anyhow::Error::msg)?.playthrough().position())
    }
}
