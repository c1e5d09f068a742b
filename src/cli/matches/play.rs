//! Sets a match up, plays what is missing of it, and accounts for each game as it ends.

use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::ensure;
use diarch_core::openings::Book;

use super::{Console, Plan, Scoreboard};
use crate::arena::{Entry, Event, Generates, Journal, Openings, Pairing, Runner, Schedule, share_cpus};
use crate::cli::game_files::Skipped;
use crate::cli::output::notify;
use crate::client::{Protocol, Supervision};
use crate::record::{Checkers, Chess, Kind, Lines, Reader, Recordable};
use crate::tables::Tabled;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

pub fn run(plan: Plan) -> anyhow::Result<ExitCode> {
    let has_library = plan.settings.entrants.iter().any(|entrant| entrant.launch.is_library());
    let given = plan.kind.or(has_library.then_some(Kind::Checkers));
    let book = plan.book.as_ref().map(|choice| choice.open(given)).transpose()?;
    let kind = given.or(book.as_ref().and_then(|book| book.kind)).unwrap_or(Kind::Chess);
    ensure!(kind == Kind::Checkers || !has_library, "a CheckerBoard library cannot play chess");
    ensure!(kind == Kind::Chess || !plan.chess960, "-variant: checkers has no Chess960");
    let mut console = Console::new(&plan.console)?;
    let status = match kind {
        Kind::Chess => play::<Chess>(&plan, book, &mut console),
        Kind::Checkers => play::<Checkers>(&plan, book, &mut console),
    };
    status.inspect_err(|error| console.log_error(error))
}

fn play<G: Protocol + Generates + Tabled>(
    plan: &Plan,
    book: Option<Book>,
    console: &mut Console,
) -> anyhow::Result<ExitCode> {
    let (started, schedule, mut skipped) = (Instant::now(), plan.schedule(), Skipped::default());
    let mut openings: Openings<G> = match plan.book.as_ref().zip(book) {
        Some((choice, book)) => {
            choice.read(book, schedule.openings_needed(), plan.chess960, |flaw| skipped.complain(&flaw))?
        }
        None => G::generated(plan.chess960),
    };
    let boards = boards(plan, console)?;
    let supervision = Supervision { patience: plan.patience, tap: console.tap(), ..Supervision::default() };
    let place = Place::of(plan);
    let faults = place.with_suffix(".faults");
    let runner = Runner::new(&plan.settings, &supervision, &faults, &openings.get(0).start, |text| {
        console.warn(text)
    })?;

    let mut account = Account::new(plan, &schedule)?;
    let journal = account.open_journal::<G>(&place, openings.checksum(), console)?;
    openings.arrange(journal.as_ref().map_or_else(|| plan.seed_or_random(), |journal| journal.seed));
    account.journal = journal;
    let cancelled = supervision.cancelled.clone();
    crate::files::on_interrupt(move || cancelled.store(true, Ordering::Relaxed));
    console.begin(schedule.total(), &account.scoreboard.standings)?;

    let done = account.done.clone();
    let last = if account.is_decided() { 0 } else { schedule.total() };
    let missing = (1..=last).filter(|number| !done.contains(number)).map(|number| schedule.fixture(number));
    let mut first_reuse = openings.count();
    let played = runner.run(missing, &openings, &boards, |event| {
        if let Event::Started(fixture) = event
            && let Some(count) = first_reuse.take_if(|&mut count| fixture.opening >= count)
        {
            console.warn(&format!("the openings have run out after {count}, and are now used again"));
        }
        account.take(event, console)
    });

    let status = account.scoreboard.conclude(console);
    if !account.is_complete() {
        notify("The match is unfinished. To continue it, repeat the command with --resume.");
        return played.and(status).map(|_| ExitCode::from(INTERRUPTED));
    }
    drop(account);
    place.tidy();
    let seconds = Duration::from_secs(started.elapsed().as_secs());
    console.announce(&format!("Finished match in {}", humantime::format_duration(seconds)));
    Ok(skipped.conclude(played.and(status)?))
}

/// The CPUs of each board, or an empty list for each if they are not to be pinned.
fn boards(plan: &Plan, console: &Console) -> anyhow::Result<Vec<Vec<usize>>> {
    let cpus = std::thread::available_parallelism().map_or(1, usize::from);
    let asked = plan.concurrency.unwrap_or(1);
    let magnitude = asked.unsigned_abs() as usize;
    let count = if asked > 0 { magnitude } else { cpus.saturating_sub(magnitude).max(1) };
    let entrants = &plan.settings.entrants;
    let threads = (entrants.iter().flat_map(|entrant| &entrant.launch.options))
        .filter(|(name, _)| ["threads", "searchthreads"].contains(&name.to_ascii_lowercase().as_str()))
        .filter_map(|(_, value)| value.parse::<usize>().ok())
        .fold(1, usize::max);
    let is_timed = entrants.iter().any(|entrant| entrant.time.is_some());
    if is_timed && count.saturating_mul(threads) > cpus && !plan.is_concurrency_forced {
        console.warn(&format!("timed games with more search threads than the {cpus} CPUs are not fair"));
    }
    plan.cpus
        .as_ref()
        .map_or_else(|| Ok(vec![Vec::new(); count]), |chosen| share_cpus(chosen, count, threads))
}

/// Where a match keeps its state and its engines' faults.
struct Place {
    stem: PathBuf,
    /// Whether that is beside the game file. If not, it is in the current folder and named by the terms.
    is_beside_games: bool,
}

impl Place {
    fn of(plan: &Plan) -> Self {
        let games = plan.outputs[0].as_ref().filter(|output| output.is_ordinary());
        let by_terms =
            || format!("diarch-match-{:08x}", crc32fast::hash(plan.terms.join("\n").as_bytes())).into();
        Self {
            stem: games.map_or_else(by_terms, |output| output.path.clone()),
            is_beside_games: games.is_some(),
        }
    }

    fn with_suffix(&self, suffix: &str) -> PathBuf {
        let mut path = self.stem.clone().into_os_string();
        path.push(suffix);
        path.into()
    }

    fn state(&self) -> PathBuf {
        self.with_suffix(".state")
    }

    /// A finished match that was asked for no game file leaves none behind.
    fn tidy(&self) {
        // An identical match may be running, and this one then has no journal.
        if !self.is_beside_games && Journal::claim(&self.state()).is_ok() {
            let _ = fs::remove_file(self.state());
        }
    }
}

/// The games that have finished.
struct Account<'a> {
    plan: &'a Plan,
    schedule: &'a Schedule,
    scoreboard: Scoreboard,
    done: HashSet<u64>,
    journal: Option<Journal>,
}

impl<'a> Account<'a> {
    fn new(plan: &'a Plan, schedule: &'a Schedule) -> anyhow::Result<Self> {
        let mut scoreboard = Scoreboard::new(plan)?;
        scoreboard.standings.counts_pairs.get_or_insert(schedule.is_paired());
        for entrant in &plan.settings.entrants {
            scoreboard.standings.enter(&entrant.launch.name);
        }
        Ok(Self { plan, schedule, scoreboard, done: HashSet::new(), journal: None })
    }

    /// `None` if the match has no file to write, and its state cannot be kept either.
    fn open_journal<G: Recordable>(
        &mut self,
        place: &Place,
        checksum: u32,
        console: &Console,
    ) -> anyhow::Result<Option<Journal>> {
        let (plan, path) = (self.plan, place.state());
        let terms = [plan.terms.clone(), vec![format!("openings with checksum {checksum:08x}")]].concat();
        let mut journal = match Journal::claim(&path) {
            Err(error) if !plan.resumes && plan.outputs.iter().all(Option::is_none) => {
                console.warn(&format!("this match cannot be resumed: {error:#}"));
                return Ok(None);
            }
            claimed => claimed?,
        };
        if plan.resumes {
            if journal.resume(&terms, &plan.outputs, |entry| self.recall::<G>(entry))? {
                notify(&format!("Resuming after {} finished games.", self.done.len()));
                return Ok(Some(journal));
            }
            console.warn(&format!("{} holds no match to resume, so a new one starts", path.display()));
        } else if !place.is_beside_games {
            // With no game file, the state of an unfinished match is the only record of its games.
            let copy = place.with_suffix(".state.old");
            if journal.back_up(&copy)? {
                console.warn(&format!(
                    "no --resume, so the unfinished match is set aside in {}",
                    copy.display()
                ));
            }
        }
        journal.begin(&terms, plan.seed_or_random(), &plan.outputs)?;
        Ok(Some(journal))
    }

    fn recall<G: Recordable>(&mut self, entry: Entry) {
        self.count(&entry);
        if self.scoreboard.report.is_some()
            && let Some(Ok(record)) = Reader::new(Lines::of_text("", entry.record), Some(G::KIND))
                .flatten()
                .next()
                .map(|game| game.replay::<G>())
        {
            self.scoreboard.show(&record);
        }
    }

    fn count(&mut self, entry: &Entry) {
        self.done.insert(entry.number);
        self.scoreboard
            .standings
            .add(&entry.summary, self.schedule.fixture(entry.number).pair.map(Pairing::numbered));
    }

    fn take<G: Recordable>(&mut self, event: Event<G>, console: &Console) -> anyhow::Result<ControlFlow<()>> {
        match event {
            Event::Started(fixture) => {
                let names =
                    fixture.players.map(|index| self.plan.settings.entrants[index].launch.name.as_str());
                console.started(fixture.number, names);
            }
            Event::Warning(warning) => console.warn(&warning),
            Event::Finished { entry, record, reason } => {
                self.journal.iter_mut().try_for_each(|journal| journal.record(&entry))?;
                self.count(&entry);
                self.scoreboard.show(&record);
                console.finished(entry.number, &entry.summary, &reason, &self.scoreboard.standings);
                if self.is_decided() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn is_decided(&self) -> bool {
        self.scoreboard.standings.sprt_state().is_some_and(|state| state.accepted.is_some())
    }

    fn is_complete(&self) -> bool {
        self.is_decided() || (1..=self.schedule.total()).all(|number| self.done.contains(&number))
    }
}
