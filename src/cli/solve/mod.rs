//! `diarch solve`

mod page;
mod problem;
mod table;

use std::convert::identity;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use diarch_core::analysis::{Analysable, Limits};
use diarch_core::puzzle::{Attempt, Detail, Format, Proof, Summary, error_json, picture};
use diarch_search::Stipulation;
use indicatif::ProgressBar;

use super::batch_flags::{BatchFlags, peek, printer, puzzle_file, without_warnings};
use super::game_files::Skipped;
use super::{CHECK_FAILED, progress};
use crate::batch::{AnySolved, Input, Method, Solved, Solver};
use crate::files::{Replacement, check_apart, check_readable, check_writable, replace};
use crate::record::GameKind;
use crate::stdout::notify;

const USUAL_TIME: Duration = Duration::from_secs(1);
/// With no other limit, how long to look for a mate, and how long to work on a composition.
const MATE_TIME: Duration = Duration::from_secs(10);
const PROOF_TIME: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(
    after_help = "With no limit, each position gets a second, and each composed problem up to a minute."
)]
pub struct Options {
    /// A FEN of either game, a file (EPD, Lichess CSV, PGN, PDN or Popeye's), or - for standard input
    #[arg(value_name = "INPUT", required_unless_present = "engine")]
    inputs: Vec<String>,
    /// [default: the position's game]
    #[arg(long, value_name = "G", value_parser = super::game_names())]
    game: Option<GameKind>,
    /// Look only for a mate, or a win in checkers, in at most N moves
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    mate: Option<u32>,
    #[command(flatten)]
    flags: BatchFlags,
    /// Give the best N moves, each with its score and line; they share the limits
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with_all = ["engine", "prove"])]
    multipv: Option<u32>,
    /// Prove the shortest mate, and list its keys, threats, tries, duals and defences
    #[arg(long, conflicts_with = "engine")]
    prove: bool,
    /// Solve a composed problem, such as '#3', '=2', 'h#2.5', 's#4', 'r#2' or 'ser-h#9'; the side to move starts
    #[arg(long, value_name = "S", conflicts_with_all = ["engine", "mate", "multipv"])]
    stipulation: Option<Stipulation>,
    /// Report a cook, or a second winning or drawing move at any of the solver's turns, and then exit with 1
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Json,
    /// The board and all that was found.
    Page,
    Table,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let inputs = Input::of_words(&[&self.inputs, self.flags.stray_inputs()].concat());
        ensure!(!inputs.is_empty(), "there is nothing to solve: give a position or a file");
        let files: Vec<_> = inputs.iter().filter_map(Input::file).collect();
        check_apart(&files, self.out.iter().chain(&self.svg))?;
        files.iter().try_for_each(|file| check_readable(file))?;
        self.svg.as_deref().map(check_writable).transpose()?;
        let mut solver = self.solver()?;

        let (puzzles, is_single) =
            peek(Input::puzzles(inputs.clone(), self.game, self.stipulation, identity), self.json, &files);
        // Several threads never search alike twice, and a file at a node limit has to.
        if is_single && (files.is_empty() || solver.batch.limits.nodes.is_none()) {
            solver.batch.resources.threads = self.flags.threads.count();
        }
        solver.detail = self.detail(self.style(is_single));
        let mut output = Output::new(self, &files, &solver, is_single)?;
        let counted = Input::puzzles(inputs, self.game, self.stipulation, without_warnings);
        let bar =
            if is_single { ProgressBar::hidden() } else { progress::counting(&files, || counted.count()) };
        let done = solver.run(&self.flags.threads.pool()?, puzzles, |solved| {
            bar.inc(1);
            bar.suspend(|| output.take(solved))
        });
        bar.finish_and_clear();
        done.and_then(|()| output.finish())
    }

    fn solver(&self) -> Result<Solver> {
        let usual_time = if self.prove { PROOF_TIME } else { self.mate.map_or(USUAL_TIME, |_| MATE_TIME) };
        let mut batch = self.flags.batch(usual_time)?;
        batch.limits.mate = self.mate;
        batch.limits.is_puzzle = true;
        batch.limits.shorten_until = (!self.flags.has_limit()).then_some(USUAL_TIME);
        let method =
            if self.prove { Method::Prove } else { self.multipv.map_or(Method::Search, Method::MultiPv) };
        // A depth means nothing to a problem, which has its own length.
        let Limits { time, nodes, .. } = batch.limits;
        let is_limited = self.flags.has_limit() && (time.is_some() || nodes.is_some());
        let time = if is_limited { time } else { Some(PROOF_TIME) };
        let problem_limits = Limits { time, ..batch.limits };
        Ok(Solver { batch, method, seeks_rivals: self.unique, problem_limits, detail: Detail::default() })
    }

    fn style(&self, is_single: bool) -> Style {
        match self.json {
            true => Style::Json,
            false if is_single || self.prove => Style::Page,
            false => Style::Table,
        }
    }

    /// No time goes on play that nobody will see.
    fn detail(&self, style: Style) -> Detail {
        let (is_page, is_saved) = (style == Style::Page, self.out.is_some());
        Detail { variations: is_page || is_saved, every_defence: is_saved, tries: is_page || self.prove }
    }
}

/// Where the results arrive, in order.
struct Output<'a> {
    options: &'a Options,
    inputs: &'a [PathBuf],
    style: Style,
    print: fn(&str) -> Result<()>,
    solutions: Option<(Replacement, Format)>,
    /// By engine, with its name.
    summaries: Vec<(&'a str, Summary)>,
    skipped: Skipped,
    count: u64,
    /// That of the rows printed last.
    heading: String,
    has_rivals: bool,
}

impl<'a> Output<'a> {
    fn new(options: &'a Options, inputs: &'a [PathBuf], solver: &'a Solver, is_single: bool) -> Result<Self> {
        Ok(Self {
            options,
            inputs,
            style: options.style(is_single),
            print: printer([&options.out, &options.svg]),
            solutions: options.out.as_deref().map(puzzle_file).transpose()?,
            summaries: solver.batch.engines.iter().map(|it| (it.name.as_str(), Summary::default())).collect(),
            skipped: Skipped::default(),
            count: 0,
            heading: String::new(),
            has_rivals: false,
        })
    }

    fn take(&mut self, solved: AnySolved) -> Result<()> {
        match solved {
            AnySolved::Chess(solved) => self.write(&solved),
            AnySolved::Checkers(solved) => self.write(&solved),
            AnySolved::Unread(error) => {
                self.skipped.complain(&error);
                if self.options.json { (self.print)(&(error_json(&error)? + "\n")) } else { Ok(()) }
            }
        }
    }

    fn write<G: Analysable>(&mut self, Solved { puzzle, attempts, faults }: &Solved<G>) -> Result<()> {
        self.count += 1;
        faults.iter().for_each(|fault| notify(fault));
        let mut text = match self.style {
            Style::Page => page::board(&puzzle.situation.position()),
            Style::Table => self.new_heading(attempts),
            Style::Json => String::new(),
        };
        for (place, (attempt, (name, summary))) in attempts.iter().zip(&mut self.summaries).enumerate() {
            let engine = (attempts.len() > 1).then_some(*name);
            text += &match self.style {
                Style::Json => attempt.json(puzzle, engine)? + "\n",
                Style::Page => "\n".repeat(place.min(1)) + &page::findings(puzzle, attempt, engine),
                Style::Table if let Some(proof) = &attempt.proof => problem::row(puzzle, proof),
                Style::Table => table::rows(puzzle, attempt, engine),
            };
            summary.add(puzzle, attempt);
            self.has_rivals |= attempt.rivals.as_ref().is_some_and(|rivals| !rivals.is_empty());
            self.has_rivals |= self.options.unique && attempt.proof.as_ref().is_some_and(Proof::has_cook);
        }
        (self.print)(&text)?;
        if let Some((file, format)) = &mut self.solutions {
            file.write(format.write(puzzle, &attempts[0]))?;
        }
        let Some(path) = self.picture_path()? else { return Ok(()) };
        replace(
            &path,
            &[picture(&puzzle.id, &puzzle.situation.position(), &attempts[0].analysis.line).as_bytes()],
        )
    }

    /// Problems and other puzzles have different columns.
    fn new_heading<G: Analysable>(&mut self, attempts: &[Attempt<G>]) -> String {
        let heading =
            if attempts[0].proof.is_some() { problem::heading() } else { table::heading(attempts.len() > 1) };
        let old = std::mem::replace(&mut self.heading, heading.clone());
        if old == heading { String::new() } else { "\n".repeat(usize::from(!old.is_empty())) + &heading }
    }

    fn picture_path(&self) -> Result<Option<PathBuf>> {
        let mut path = self.options.svg.clone();
        if let Some(path) = path.as_mut().filter(|_| self.count > 1) {
            path.set_file_name(format!(
                "{}-{}.svg",
                path.file_stem().unwrap_or_default().display(),
                self.count
            ));
            check_apart(self.inputs, [&*path])?;
        }
        Ok(path)
    }

    /// If no puzzle was read, the old file is worth more than an empty one.
    fn finish(self) -> Result<ExitCode> {
        if self.count > 0 {
            self.solutions.map(|(file, _)| file.commit()).transpose()?;
            if self.style == Style::Table || self.style == Style::Page && self.count > 1 {
                (self.print)(&table::summary(&self.summaries))?;
            }
        }
        Ok(self.skipped.conclude(ExitCode::from(if self.has_rivals { CHECK_FAILED } else { 0 })))
    }
}
