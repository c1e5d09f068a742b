//! Sets a match up, plays what is missing of it, and accounts for each game as it ends.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use anyhow::ensure;

use super::affinity::share_cpus;
use super::book::{Opening, Unordered};
use super::journal::{Entry, Journal};
use super::knockout::Knockout;
use super::pairs::Pairing;
use super::runner::{Event, Runner};
use super::scoreboard::Scoreboard;
use super::state::StateFile;
use super::{Conclusion, Entrant, Fixture, Generates, Observer, Plan, Schedule, TournamentKind};
use crate::book::BookFile;
use crate::client::{ClientProtocol, Greeting, Supervision};
use crate::files::on_interrupt;
use crate::game_files::Skipped;
use crate::record::{Checkers, Chess, GameKind, Lines, Reader, Recordable};
use crate::tablebases::HasTablebases;

/// Broken openings are left out, and counted in `skipped`.
pub fn play(plan: &Plan, observer: &mut impl Observer, skipped: &mut Skipped) -> anyhow::Result<Conclusion> {
    let has_library = plan.settings.entrants.iter().any(|entrant| entrant.launch.is_library());
    let given = plan.kind.or(has_library.then_some(GameKind::Checkers));
    let book = plan.book.as_ref().map(|choice| choice.open(given)).transpose()?;
    let kind = given.or(book.as_ref().map(BookFile::kind).transpose()?.flatten()).unwrap_or(GameKind::Chess);
    ensure!(kind == GameKind::Checkers || !has_library, "a CheckerBoard library cannot play chess");
    ensure!(kind == GameKind::Chess || !plan.chess960, "-variant: checkers has no Chess960");
    match kind {
        GameKind::Chess => play_in::<Chess>(plan, book, observer, skipped),
        GameKind::Checkers => play_in::<Checkers>(plan, book, observer, skipped),
    }
}

fn openings<G: Generates>(plan: &Plan, book: Option<BookFile>) -> anyhow::Result<Unordered<G>> {
    let Some((choice, book)) = plan.book.as_ref().zip(book) else {
        // An engine's own book would know nothing of a generated opening.
        let has_own_book = plan.settings.entrants.iter().any(|entrant| entrant.book.is_some());
        return Ok(match (plan.has_no_openings || has_own_book) && !plan.chess960 {
            true => Unordered::Invented(|_| Opening { start: G::start(), moves: Vec::new() }),
            false => G::generated(plan.chess960),
        });
    };
    match StateFile::of(plan).resumes_version_1()? {
        true => choice.read_whole(&book, plan.schedule().openings_needed(), plan.chess960),
        false => choice.read(book, plan.chess960),
    }
}

fn play_in<G: ClientProtocol + Generates + HasTablebases>(
    plan: &Plan,
    book: Option<BookFile>,
    observer: &mut impl Observer,
    skipped: &mut Skipped,
) -> anyhow::Result<Conclusion> {
    let openings = openings::<G>(plan, book)?;
    let (schedule, state, boards) = (plan.schedule(), StateFile::of(plan), boards(plan, observer)?);
    let supervision = Supervision { timeouts: plan.timeouts, tap: observer.tap(), ..Supervision::default() };
    let (faults, sample) = (state.fault_folder(), openings.sample());
    let mut runner = Runner::new(&plan.settings, &supervision, &faults, &sample, |text| observer.warn(text))?;

    let mut tournament = Tournament::new(plan, &schedule);
    tournament.journal = state.open(openings.checksum(), observer, |entry| tournament.recall::<G>(entry))?;
    runner.seed = tournament.journal.as_ref().map_or_else(|| plan.seed_or_random(), |journal| journal.seed);
    let openings = openings.arrange(runner.seed, schedule.openings_needed())?;
    let cancelled = supervision.cancelled.clone();
    on_interrupt(move || cancelled.store(true, Ordering::Relaxed));
    observer.begin(
        tournament.least_total(),
        conditions(plan, &runner.greetings),
        &tournament.scoreboard.standings,
    )?;

    let (mut played, mut has_run_out) = (Ok(()), false);
    // A knockout's later games are known only when the earlier ones have been played.
    while !tournament.is_complete() && !runner.is_cancelled() && !observer.has_had_enough() && played.is_ok()
    {
        played = runner.run(tournament.missing(), &openings, &boards, |event| {
            if let Event::Started(fixture) = event {
                openings.take_complaints().iter().for_each(|error| skipped.complain(error));
                if let Some(count) = openings.run_out_by(fixture.opening).filter(|_| !has_run_out) {
                    has_run_out = true;
                    observer
                        .warn(&format!("the openings have run out after {count}, and are now used again"));
                }
            }
            tournament.take(event, observer)
        });
    }

    tournament.tell_of_ties(observer);
    let conclusion = played.and(tournament.scoreboard.conclude(observer));
    let is_complete = tournament.is_complete();
    if is_complete {
        tournament.journal.map_or(Ok(()), |mut journal| journal.end())?;
        state.tidy();
    } else {
        observer.unfinished();
    }
    conclusion.map(|conclusion| match is_complete {
        _ if observer.has_had_enough() => Conclusion::Rejected,
        true => conclusion,
        false => Conclusion::Interrupted,
    })
}

/// As fastchess has them: `8+0.08, 1t, 16MB, book.epd`, with both engines' values where they differ.
fn conditions(plan: &Plan, greetings: &[Greeting]) -> String {
    let limit = |entrant: &Entrant| {
        let (depth, nodes) =
            (entrant.depth.map(|it| format!("{it} plies")), entrant.nodes.map(|it| format!("{it} nodes")));
        entrant.time.map(|time| time.to_string()).or(depth).or(nodes)
    };
    let values = [
        [0, 1].map(|index| limit(&plan.settings.entrants[index])),
        [0, 1].map(|index| greetings[index].threads.as_ref().map(|threads| format!("{threads}t"))),
        [0, 1].map(|index| greetings[index].hash.as_ref().map(|hash| format!("{hash}MB"))),
    ];
    let parts = values.into_iter().map(|pair| {
        let [first, second] = pair.map(|value| value.unwrap_or_else(|| "NULL".to_owned()));
        if first == second { first } else { format!("{first} - {second}") }
    });
    let book = plan.book.as_ref().and_then(|book| Some(book.file.file_name()?.display().to_string()));
    parts.chain(book).collect::<Vec<_>>().join(", ")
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
    let threads = threads.saturating_mul(if entrants.iter().any(|it| it.launch.ponders) { 2 } else { 1 });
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
    knockout: Option<Knockout>,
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
        plan.earlier.inspect(|&tally| scoreboard.standings.add_earlier(tally));
        let is_knockout = plan.format.kind == TournamentKind::Knockout;
        let knockout = is_knockout.then(|| Knockout::new(plan.settings.entrants.len(), schedule));
        Self { plan, schedule, knockout, scoreboard, done: HashSet::new(), journal: None }
    }

    /// Without tie-breaks.
    fn least_total(&self) -> u64 {
        let ties = self.plan.settings.entrants.len() as u64 - 1;
        if self.knockout.is_some() { ties * self.schedule.games } else { self.schedule.total() }
    }

    /// The games that are known and have not been played.
    fn missing(&self) -> impl Iterator<Item = Fixture> + Send + use<'a> {
        let (schedule, done) = (self.schedule, self.done.clone());
        let first = self.plan.earlier.map_or(0, |tally| tally.game_count()) + 1;
        let planned = self.knockout.as_ref().map(|knockout| knockout.fixtures.clone());
        let last = if planned.is_some() { 0 } else { schedule.total() };
        let fixtures =
            (first..=last).map(|number| schedule.fixture(number)).chain(planned.unwrap_or_default());
        fixtures.filter(move |fixture| !done.contains(&fixture.number))
    }

    fn tell_of_ties(&self, observer: &impl Observer) {
        let Some(knockout) = &self.knockout else { return };
        let name = |player: usize| &self.plan.settings.entrants[player].launch.name;
        for (round, ties) in (1..).zip(&knockout.rounds) {
            for tie in ties {
                let ([first, second], [won, lost]) =
                    (tie.players.map(name), tie.half_points.map(|it| it as f64 / 2.0));
                observer.remark(&format!("Round {round}: {first} vs {second}: {won} - {lost}"));
            }
        }
        knockout.winner().inspect(|&winner| observer.remark(&format!("Winner: {}", name(winner))));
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
        let fixture = match &mut self.knockout {
            Some(knockout) => {
                let Some(&fixture) = knockout.fixtures.get(entry.number as usize - 1) else { return };
                knockout.record(fixture, entry.summary.outcome);
                fixture
            }
            None => self.schedule.fixture(entry.number),
        };
        self.scoreboard.standings.add(&entry.summary, fixture.pair.map(Pairing::numbered));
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
            Event::Doubt(lines) => observer.doubt(&lines),
            Event::Remark(line) => observer.remark(&line),
            Event::Finished { entry, record, reason } => {
                self.journal.iter_mut().try_for_each(|journal| journal.record(&entry))?;
                self.count(&entry);
                self.scoreboard.show(&record);
                observer.finished(entry.number, &entry.summary, &reason, &self.scoreboard.standings);
                // A game that had a warning is still recorded, to show what happened.
                if self.is_decided() || observer.has_had_enough() {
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
        self.is_decided() || self.missing().next().is_none()
    }
}
