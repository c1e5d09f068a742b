//! `diarch solve`

mod composer;
mod json;
mod summary;
mod view;
mod work;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use indicatif::ProgressBar;

use self::summary::Summary;
use self::work::{Assignment, Solved, Style};
use super::advice::Advice;
use super::game_files::Skipped;
use super::output::{OutputFile, check_apart, notify, print};
use super::{CHECK_FAILED, progress};
use crate::in_order::in_order;
use crate::puzzle::{Format, Input, Puzzles};
use crate::record::{Kind, ParseError};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// With no other limit, how long to look for a mate, and how long to work on a composition.
const MATE_TIME: Duration = Duration::from_secs(10);
const PROOF_TIME: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(after_help = "With no limit, each position gets a second.")]
pub struct Options {
    /// A FEN of either game, a file (EPD, Lichess CSV, PGN or PDN), or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "engine")]
    inputs: Vec<String>,
    /// [default: the position's game]
    #[arg(long, value_name = "G", value_parser = crate::cli::game_names())]
    game: Option<Kind>,
    /// Look only for a mate, or a win in checkers, in at most N moves
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    mate: Option<u32>,
    #[command(flatten)]
    advice: Advice,
    /// Prove the shortest mate, and list its keys, threats, tries, duals and defences
    #[arg(long, conflicts_with = "engine")]
    prove: bool,
    /// Report a second winning move at any of the solver's turns, and exit with 1 if there is one
    #[arg(long)]
    unique: bool,
    /// Print one JSON object a line, and nothing else
    #[arg(long)]
    json: bool,
    /// Draw the board with the solution's arrows; later puzzles go to FILE-2 and so on
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the puzzles with their solutions, as .epd, .pgn or .pdn
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let inputs = Input::of_words(&[&self.inputs, self.advice.stray_inputs()].concat());
        ensure!(!inputs.is_empty(), "there is nothing to solve: give a position or a file");
        let files = Vec::from_iter(inputs.iter().filter_map(|input| match input {
            Input::File(path) => Some(path.clone()),
            Input::Position(_) => None,
        }));
        check_apart(&files, self.out.iter().chain(&self.svg))?;
        let sources =
            inputs.iter().map(|input| Puzzles::open(input, self.game)).collect::<Result<Vec<_>>>()?;
        let mut puzzles = sources.into_iter().flatten();
        let head: Vec<_> = puzzles.by_ref().take(2).collect();

        let assignment = self.assignment(head.len() == 1, files.is_empty())?;
        let is_table = assignment.style == Style::Row;
        let mut desk = Desk {
            options: self,
            files: &files,
            bar: if head.len() == 1 { ProgressBar::hidden() } else { self.progress_bar(&inputs, &files) },
            out: self.out.as_deref().map(OutputFile::create).transpose()?,
            summaries: assignment.engines.iter().map(|launch| Summary::new(&launch.name)).collect(),
            heading: is_table.then(|| view::heading(assignment.engines.len() > 1)),
            skipped: Skipped::default(),
            count: 0,
            has_rivals: false,
        };
        let work = |panels: &mut _, puzzle: Result<_, ParseError>| {
            puzzle.map(|puzzle| assignment.solve(panels, puzzle))
        };
        let pool = self.advice.threads.pool()?;
        let done = in_order(&pool, head.into_iter().chain(puzzles), work, |result| desk.take(result));
        desk.bar.finish_and_clear();
        done?;
        if is_table && desk.count > 0 {
            print(&summary::report(&desk.summaries))?;
        }
        Ok(desk.skipped.conclude(ExitCode::from(if desk.has_rivals { CHECK_FAILED } else { 0 })))
    }

    fn assignment(&self, is_single: bool, is_typed: bool) -> Result<Assignment> {
        let usual_time = if self.prove { PROOF_TIME } else { self.mate.map_or(USUAL_TIME, |_| MATE_TIME) };
        let (mut terms, engines) = (self.advice.terms(usual_time), self.advice.engines()?);
        (terms.mate, terms.content_after) = (self.mate, (!self.advice.has_limit()).then_some(USUAL_TIME));
        // Several threads never search alike twice, and a file at a node limit has to.
        if is_single && (is_typed || terms.nodes.is_none()) {
            terms.threads = self.advice.threads.count();
        }
        let style = match (self.json, is_single || self.prove) {
            (true, _) => Style::Json,
            (false, true) => Style::Page,
            (false, false) => Style::Row,
        };
        let format = self.out.as_deref().map(Format::of).transpose()?;
        Ok(Assignment {
            terms,
            engines,
            style,
            format,
            draws: self.svg.is_some(),
            proves: self.prove,
            seeks_rivals: self.unique,
        })
    }

    /// The puzzles are counted in the background, so that the first result need not wait for that.
    fn progress_bar(&self, inputs: &[Input], files: &[PathBuf]) -> ProgressBar {
        let (inputs, game) = (inputs.to_vec(), self.game);
        progress::counting(files, move || {
            inputs.iter().filter_map(|input| Puzzles::open(input, game).ok()).flatten().count()
        })
    }
}

/// Where the results arrive, in order.
struct Desk<'a> {
    options: &'a Options,
    files: &'a [PathBuf],
    bar: ProgressBar,
    out: Option<OutputFile>,
    summaries: Vec<Summary>,
    /// Until it has been printed.
    heading: Option<String>,
    skipped: Skipped,
    count: u64,
    has_rivals: bool,
}

impl Desk<'_> {
    fn take(&mut self, result: Result<Result<Solved>, ParseError>) -> Result<()> {
        self.bar.inc(1);
        let solved = match result {
            Ok(solved) => solved?,
            Err(flaw) => {
                self.bar.suspend(|| self.skipped.complain(&flaw));
                return if self.options.json { print(&json::error(&flaw)?) } else { Ok(()) };
            }
        };
        self.count += 1;
        self.has_rivals |= solved.has_rivals;
        self.bar.suspend(|| {
            solved.faults.iter().for_each(|fault| notify(fault));
            print(&(self.heading.take().unwrap_or_default() + &solved.text))
        })?;
        for (summary, tally) in self.summaries.iter_mut().zip(&solved.tallies) {
            summary.add(tally);
        }
        if let Some((out, text)) = self.out.as_mut().zip(solved.export) {
            out.write(&text)?;
        }
        solved.picture.map_or(Ok(()), |picture| self.save_picture(&picture))
    }

    fn save_picture(&self, picture: &str) -> Result<()> {
        let Some(mut path) = self.options.svg.clone() else { return Ok(()) };
        if self.count > 1 {
            path.set_file_name(format!(
                "{}-{}.svg",
                path.file_stem().unwrap_or_default().display(),
                self.count
            ));
            check_apart(self.files, [&path])?;
        }
        OutputFile::create(&path)?.write(picture)
    }
}
