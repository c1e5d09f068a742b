//! `diarch analyse`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use diarch_search::Side;
use indicatif::ProgressBar;

use super::advice::Advice;
use super::game_files::{Skipped, games_in};
use super::output::{OutputFile, check_apart, notify, print};
use super::progress;
use crate::adviser::{Advised, Adviser, Opinion, Panels, Situation, Terms};
use crate::analysis::{Mark, Report, Review};
use crate::client::Launch;
use crate::in_order::in_order;
use crate::puzzle::Format;
use crate::record::{Checkers, Chess, Kind, ParseError, RawGame, Spelling};

const USUAL_TIME: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(after_help = "With no limit, each position gets a quarter of a second.")]
pub struct Options {
    /// PGN or PDN files; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "engine")]
    files: Vec<PathBuf>,
    /// The game of records that have no moves to tell it by [default: by the file's extension]
    #[arg(long, value_name = "G", value_parser = crate::cli::game_names())]
    game: Option<Kind>,
    #[command(flatten)]
    advice: Advice,
    /// Write the games here instead of to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the missed wins as puzzles for `solve`: .epd, .pgn or .pdn
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Only this player's missed wins
    #[arg(long, value_name = "NAME", requires = "puzzles")]
    player: Option<String>,
    /// Write a page with each game on a board, and a graph of its score
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// A reviewed game, in a form that no longer depends on which game it is.
struct Reviewed {
    record: String,
    summary: String,
    has_player: bool,
    puzzles: Vec<String>,
    report_entry: Option<String>,
}

struct Assignment<'a> {
    options: &'a Options,
    terms: Terms,
    engines: Vec<Launch>,
    puzzle_format: Option<Format>,
    bar: ProgressBar,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        let files =
            [self.files.clone(), self.advice.stray_inputs().iter().map(PathBuf::from).collect()].concat();
        ensure!(!files.is_empty(), "there is nothing to analyse: give a file");
        let outputs = [&self.out, &self.puzzles, &self.report];
        check_apart(&files, outputs.into_iter().flatten())?;
        let mut games = games(&files, self.game)?;
        let head: Vec<_> = games.by_ref().take(2).collect();
        let assignment = self.assignment(&files, head.len() == 1)?;
        let [out, puzzles, page] = outputs.map(|path| path.as_deref().map(OutputFile::create).transpose());
        let (mut out, mut puzzles, page) = (out?, puzzles?, page?);

        let (mut skipped, mut report, mut puzzle_count, mut has_player) =
            (Skipped::default(), Report::default(), 0, false);
        let (pool, bar) = (self.advice.threads.pool()?, &assignment.bar);
        let work = |panels: &mut _, game: Result<_, ParseError>| assignment.review(panels, game?);
        let done = in_order(&pool, head.into_iter().chain(games), work, |reviewed| {
            let reviewed = match reviewed {
                Ok(reviewed) => reviewed?,
                Err(flaw) => {
                    bar.suspend(|| skipped.complain(&flaw));
                    return Ok(());
                }
            };
            bar.suspend(|| {
                notify(&reviewed.summary);
                out.as_mut().map_or_else(|| print(&reviewed.record), |out| out.write(&reviewed.record))
            })?;
            (puzzle_count, has_player) =
                (puzzle_count + reviewed.puzzles.len(), has_player || reviewed.has_player);
            reviewed.report_entry.into_iter().for_each(|entry| report.add(entry));
            puzzles.iter_mut().try_for_each(|file| file.write(&reviewed.puzzles.concat()))
        });
        bar.finish_and_clear();
        done?;
        page.into_iter().try_for_each(|mut page| page.write(&report.page()))?;
        match (&self.player, &self.puzzles) {
            (Some(name), _) if !has_player => bail!("no game has a player named '{name}'"),
            (_, Some(path)) => notify(&format!("Missed wins written to {}: {puzzle_count}", path.display())),
            _ => {}
        }
        Ok(skipped.conclude(ExitCode::SUCCESS))
    }

    fn assignment(&self, files: &[PathBuf], is_single: bool) -> Result<Assignment<'_>> {
        let (mut terms, engines) = (self.advice.terms(USUAL_TIME), self.advice.engines()?);
        ensure!(engines.len() == 1, "--engine: games are analysed by one engine");
        // Several threads never search alike twice, and a node limit has to.
        if is_single && terms.nodes.is_none() {
            terms.threads = self.advice.threads.count();
        }
        let (counted, kind) = (files.to_vec(), self.game);
        let bar = progress::counting(files, move || {
            games(&counted, kind).into_iter().flatten().flatten().map(|game| game.move_count()).sum()
        });
        let puzzle_format = self.puzzles.as_deref().map(Format::of).transpose()?;
        Ok(Assignment { options: self, terms, engines, puzzle_format, bar })
    }
}

fn games(
    files: &[PathBuf],
    kind: Option<Kind>,
) -> Result<impl Iterator<Item = Result<RawGame, ParseError>> + use<>> {
    let opened = files.iter().map(|file| crate::files::open_text(file)).collect::<Result<Vec<_>>>()?;
    Ok(opened.into_iter().flat_map(move |lines| games_in(lines, kind)))
}

impl Assignment<'_> {
    /// A flaw costs only its game. The inner error is an engine that cannot be started.
    fn review(&self, panels: &mut Panels, game: RawGame) -> Result<Result<Reviewed>, ParseError> {
        match game.kind {
            Kind::Chess => self.review_in::<Chess>(panels, game),
            Kind::Checkers => self.review_in::<Checkers>(panels, game),
        }
    }

    fn review_in<G: Advised>(
        &self,
        panels: &mut Panels,
        game: RawGame,
    ) -> Result<Result<Reviewed>, ParseError> {
        let place = game.error("");
        let record = game.replay::<G>()?;
        let adviser = match G::panel(panels).adviser(&self.engines, 0, &record.start, &self.terms) {
            Ok(adviser) => adviser,
            Err(error) => return Ok(Err(error)),
        };
        let review = Review::of(record, &mut Counted { adviser, bar: &self.bar }, &self.terms);
        let review = review.map_err(|error| ParseError { cause: format!("{error:#}"), ..place })?;
        let sides = self.options.player.as_deref().map_or(Side::BOTH.to_vec(), |name| review.plays_as(name));
        let write = |(puzzle, solution)| Some(self.puzzle_format?.write(&puzzle, solution));
        Ok(Ok(Reviewed {
            record: review.annotated().write(Spelling::Standard),
            summary: summary(&review),
            has_player: !sides.is_empty(),
            puzzles: review.missed_wins(&sides).filter_map(write).collect(),
            report_entry: self.options.report.as_ref().map(|_| Report::entry(&review)),
        }))
    }
}

/// An adviser that moves the progress bar.
struct Counted<'a, G> {
    adviser: &'a mut dyn Adviser<G>,
    bar: &'a ProgressBar,
}

impl<G: Advised> Adviser<G> for Counted<'_, G> {
    fn advise(&mut self, situation: &Situation<G>, terms: &Terms) -> Result<Opinion<G::Move>> {
        self.bar.inc(1);
        self.adviser.advise(situation, terms)
    }
}

fn summary<G: Advised>(review: &Review<G>) -> String {
    let of_side = |side: Side| {
        let accuracy = review.accuracy(side).map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"));
        let marks = Mark::ALL.map(|mark| format!("{} {}", review.count(side, mark), mark.symbol()));
        format!("{} {accuracy} ({})", G::COLOURS[side.index()], marks.join(", "))
    };
    format!("{}: accuracy {}", review.title(), Side::BOTH.map(of_side).join(", "))
}
