//! Sets a match up, plays what is missing of it, and accounts for each game as it ends.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use anyhow::ensure;
use diarch_core::openings::Book;

use super::affinity::share_cpus;
use super::journal::{Entry, Journal};
use super::pairs::Pairing;
use super::runner::{Event, Runner};
use super::scoreboard::Scoreboard;
use super::state::StateFile;
use super::{Conclusion, Generates, Observer, Openings, Plan, Schedule};
use crate::client::{ClientProtocol, Supervision};
use crate::files::on_interrupt;
use crate::game_files::Skipped;
use crate::record::{Checkers, Chess, GameKind, Lines, Reader, Recordable};
use crate::tablebases::HasTablebases;

/// Broken openings are left out, and counted in `skipped`.
pub fn play(plan: &Plan, observer: &mut impl Observer, skipped: &mut Skipped) -> anyhow::Result<Conclusion> {
    let has_library = plan.settings.entrants.iter().any(|entrant| entrant.launch.is_library());
    let given = plan.kind.or(has_library.then_some(GameKind::Checkers));
    let book = plan.book.as_ref().map(|choice| choice.open(given)).transpose()?;
    let kind = given.or(book.as_ref().and_then(|book| book.kind)).unwrap_or(GameKind::Chess);
    ensure!(kind == GameKind::Checkers || !has_library, "a CheckerBoard library cannot play chess");
    ensure!(kind == GameKind::Chess || !plan.chess960, "-variant: checkers has no Chess960");
    match kind {
        GameKind::Chess => play_in(plan, openings::<Chess>(plan, book, skipped)?, observer),
        GameKind::Checkers => play_in(plan, openings::<Checkers>(plan, book, skipped)?, observer),
    }
}

fn openings<G: Generates>(
    plan: &Plan,
    book: Option<Book>,
    skipped: &mut Skipped,
) -> anyhow::Result<Openings<G>> {
    let Some((choice, book)) = plan.book.as_ref().zip(book) else { return Ok(G::generated(plan.chess960)) };
    choice.read(book, plan.schedule().openings_needed(), plan.chess960, |error| skipped.complain(&error))
}

fn play_in<G: ClientProtocol + Generates + HasTablebases>(
    plan: &Plan,
    mut openings: Openings<G>,
    observer: &mut impl Observer,
) -> anyhow::Result<Conclusion> {
    let (schedule, state, boards) = (plan.schedule(), StateFile::of(plan), boards(plan, observer)?);
    let supervision = Supervision { timeouts: plan.timeouts, tap: observer.tap(), ..Supervision::default() };
    let (faults, sample) = (state.fault_folder(), openings.get(0).start);
    let runner = Runner::new(&plan.settings, &supervision, &faults, &sample, |text| observer.warn(text))?;

    let mut tournament = Tournament::new(plan, &schedule);
    tournament.journal = state.open(openings.checksum(), observer, |entry| tournament.recall::<G>(entry))?;
    openings
        .arrange(tournament.journal.as_ref().map_or_else(|| plan.seed_or_random(), |journal| journal.seed));
    let cancelled = supervision.cancelled.clone();
    on_interrupt(move || cancelled.store(true, Ordering::Relaxed));
    observer.begin(schedule.total(), &tournament.scoreboard.standings)?;

    let done = tournament.done.clone();
    let last = if tournament.is_decided() { 0 } else { schedule.total() };
    let missing = (1..=last).filter(|number| !done.contains(number)).map(|number| schedule.fixture(number));
    let mut first_reuse = openings.count();
    let played = runner.run(missing, &openings, &boards, |event| {
        if let Event::Started(fixture) = event
            && let Some(count) = first_reuse.take_if(|&mut count| fixture.opening >= count)
        {
            observer.warn(&format!("the openings have run out after {count}, and are now used again"));
        }
        tournament.take(event, observer)
    });

    let conclusion = played.and(tournament.scoreboard.conclude(observer));
    if !tournament.is_complete() {
        observer.unfinished();
        return conclusion.map(|_| Conclusion::Interrupted);
    }
    tournament.journal.map_or(Ok(()), |mut journal| journal.end())?;
    state.tidy();
    conclusion
}

/// The CPUs of each board, or an empty list for each if they are not to be pinned.
fn boards(plan: &Plan, observer: &impl Observer) -> anyhow::Result<Vec<Vec<usize>>> {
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
        observer.warn(&format!("timed games with more search threads than the {cpus} CPUs are not fair"));
    }
    plan.cpus
        .as_ref()
        .map_or_else(|| Ok(vec![Vec::new(); count]), |chosen| share_cpus(chosen, count, threads))
}

/// The games that have finished.
struct Tournament<'a> {
    plan: &'a Plan,
    schedule: &'a Schedule,
    scoreboard: Scoreboard,
    done: HashSet<u64>,
    journal: Option<Journal>,
}

impl<'a> Tournament<'a> {
    fn new(plan: &'a Plan, schedule: &'a Schedule) -> Self {
        let mut scoreboard = Scoreboard::new(plan);
        scoreboard.standings.counts_pairs.get_or_insert(schedule.is_paired());
        for entrant in &plan.settings.entrants {
            scoreboard.standings.enter(&entrant.launch.name);
        }
        Self { plan, schedule, scoreboard, done: HashSet::new(), journal: None }
    }

    fn recall<G: Recordable>(&mut self, entry: Entry) {
        self.count(&entry);
        if self.scoreboard.has_report()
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

    fn take<G: Recordable>(
        &mut self,
        event: Event<G>,
        observer: &impl Observer,
    ) -> anyhow::Result<ControlFlow<()>> {
        match event {
            Event::Started(fixture) => {
                let names =
                    fixture.players.map(|index| self.plan.settings.entrants[index].launch.name.as_str());
                observer.started(fixture.number, names);
            }
            Event::Warning(warning) => observer.warn(&warning),
            Event::Finished { entry, record, reason } => {
                self.journal.iter_mut().try_for_each(|journal| journal.record(&entry))?;
                self.count(&entry);
                self.scoreboard.show(&record);
                observer.finished(entry.number, &entry.summary, &reason, &self.scoreboard.standings);
                if self.is_decided() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn is_decided(&self) -> bool {
        self.scoreboard.accepted().is_some()
    }

    fn is_complete(&self) -> bool {
        self.is_decided() || (1..=self.schedule.total()).all(|number| self.done.contains(&number))
    }
}
