//! Plays a schedule on several boards at once. Each board is a thread with engines of its own.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use diarch_search::{Playthrough, Side};

use super::generated::Generates;
use super::journal::Entry;
use super::referee::{self, Played, Turn};
use super::{Entrant, Fixture, Openings, Settings, affinity, post_mortem};
use crate::client::{Client, ClientProtocol, Greeting, Supervision};
use crate::files::cannot_read;
use crate::record::{Epd, Record, Recordable};
use crate::tablebases::HasTablebases;

/// With more entrants than this, a board keeps only the two that are playing, to save memory.
const ENGINES_KEPT: usize = 4;

pub enum Event<G: Recordable> {
    Started(Fixture),
    Finished {
        entry: Box<Entry>,
        record: Record<G>,
        reason: String,
    },
    Warning(String),
    /// See [`Played::describe`].
    Doubt([String; 4]),
    Remark(String),
}

type Engines<G> = Vec<Option<Client<G>>>;
type Post<G> = Sender<anyhow::Result<Event<G>>>;

pub struct Runner<'a, G: ClientProtocol> {
    settings: &'a Settings,
    supervision: &'a Supervision,
    /// Where misbehaviour is written down.
    fault_folder: &'a Path,
    /// Those of the first board, which have shown that they start.
    engines: Mutex<Engines<G>>,
    /// By entrant, whether it has been reported for ignoring a limit.
    warned: Vec<AtomicBool>,
    pub greetings: Vec<Greeting>,
    /// For the engines' own books.
    pub seed: u64,
}

impl<'a, G: ClientProtocol + Generates + HasTablebases> Runner<'a, G> {
    /// Starts every engine once, and passes on what each has to say about its options.
    pub fn new(
        settings: &'a Settings,
        supervision: &'a Supervision,
        fault_folder: &'a Path,
        sample: &G,
        warn: impl Fn(&str),
    ) -> anyhow::Result<Self> {
        let (mut engines, mut greetings) = (Vec::new(), Vec::new());
        for Entrant { launch, book, .. } in &settings.entrants {
            if let Some(book) = book {
                G::book_move(book, &Playthrough::new(*sample), &mut fastrand::Rng::new())
                    .with_context(|| cannot_read(book))?;
            }
            let engine = Client::start(launch, sample, supervision)?;
            greetings
                .push_mut(engine.greeting.clone())
                .complaints
                .iter()
                .for_each(|complaint| warn(&format!("{} {complaint}", launch.name)));
            engines.push((engines.len() < ENGINES_KEPT).then_some(engine));
        }
        let warned = engines.iter().map(|_| AtomicBool::new(false)).collect();
        Ok(Self {
            settings,
            supervision,
            fault_folder,
            engines: Mutex::new(engines),
            warned,
            greetings,
            seed: 0,
        })
    }

    /// Plays until the fixtures run out, `listen` breaks or fails, or the supervision is cancelled.
    /// There is a board for each item of `boards`, pinned to those CPUs if there are any.
    pub fn run(
        &self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        openings: &Openings<G>,
        boards: &[Vec<usize>],
        mut listen: impl FnMut(Event<G>) -> anyhow::Result<ControlFlow<()>>,
    ) -> anyhow::Result<()> {
        let fixtures = Mutex::new(fixtures);
        let next = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
        thread::scope(|scope| {
            let (post, events) = mpsc::channel();
            for cpus in boards {
                let post = post.clone();
                let board = move || {
                    self.run_board(next, openings, cpus, &post).or_else(|error| post.send(Err(error)))
                };
                thread::Builder::new().spawn_scoped(scope, board).inspect_err(|_| self.cancel())?;
            }
            drop(post);
            // Whatever interrupted us may have killed engines too, which is not their loss.
            for event in events.iter().take_while(|_| !self.is_cancelled()) {
                if event.and_then(&mut listen).inspect_err(|_| self.cancel())?.is_break() {
                    self.cancel();
                }
            }
            Ok(())
        })
    }

    fn cancel(&self) {
        self.supervision.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.supervision.cancelled.load(Ordering::Relaxed)
    }

    fn run_board(
        &self,
        next: impl Fn() -> Option<Fixture>,
        openings: &Openings<G>,
        cpus: &[usize],
        post: &Post<G>,
    ) -> anyhow::Result<()> {
        let mut engines = std::mem::take(&mut *self.engines.lock().unwrap_or_else(PoisonError::into_inner));
        if !cpus.is_empty() {
            engines.clear();
            affinity::pin_this_thread(cpus)?;
        }
        engines.resize_with(self.settings.entrants.len(), || None);
        while !self.is_cancelled()
            && let Some(fixture) = next()
        {
            self.play(fixture, openings, &mut engines, &|event| _ = post.send(Ok(event)))?;
            let pause_end = Instant::now() + self.settings.wait;
            while let Some(left) =
                pause_end.checked_duration_since(Instant::now()).filter(|_| !self.is_cancelled())
            {
                thread::sleep(left.min(Duration::from_millis(100)));
            }
        }
        Ok(())
    }

    fn play(
        &self,
        fixture: Fixture,
        openings: &Openings<G>,
        idle: &mut Engines<G>,
        announce: &impl Fn(Event<G>),
    ) -> anyhow::Result<()> {
        let opening = openings.get(fixture.opening);
        let players = fixture.players.map(|index| &self.settings.entrants[index]);
        let [first, second] = fixture.players.map(|index| idle[index].take());
        if idle.len() > ENGINES_KEPT {
            idle.fill_with(|| None);
        }
        let ready = |engine: Option<_>, player: &Entrant| {
            engine.map_or_else(|| Client::start(&player.launch, &opening.start, self.supervision), Ok)
        };
        let mut engines = [ready(first, players[0])?, ready(second, players[1])?];
        announce(Event::Started(fixture));
        let seed = self.seed.wrapping_add(fixture.number);
        let Some(game) = referee::play(opening, players, &mut engines, self.settings, seed) else {
            return Ok(());
        };
        game.doubts.iter().map(|doubt| Event::Doubt(game.describe(doubt))).for_each(announce);
        if self.settings.shows_latency {
            game.turns.iter().filter_map(|turn| latency(turn, players)).map(Event::Remark).for_each(announce);
        }
        for (side, mut engine) in Side::BOTH.into_iter().zip(engines) {
            let index = fixture.players[side.index()];
            self.limit_warning(&game, side, index).into_iter().map(Event::Warning).for_each(announce);
            if game.offender == Some(side) {
                announce(Event::Warning(self.fault_warning(&game, fixture, index, engine)));
            } else if engine.end_game(game.outcome, &game.reason) && !players[side.index()].restarts {
                idle[index] = Some(engine);
            }
        }
        let style = &self.settings.style;
        let record = style.record(&game, players, fixture.round);
        let entry = Box::new(Entry {
            number: fixture.number,
            summary: game.summary(players),
            record: record.write(style.spelling),
            position: format!("{}\n", Epd { position: record.final_position(), operations: Vec::new() }),
        });
        announce(Event::Finished { entry, record, reason: game.reason });
        Ok(())
    }

    fn limit_warning(&self, game: &Played<G>, side: Side, index: usize) -> Option<String> {
        let player = &self.settings.entrants[index];
        let info = game.ignored_limit(side, player)?;
        let describe = |nodes: Option<u64>, depth: Option<u32>| {
            let parts =
                [nodes.map(|nodes| format!("nodes={nodes}")), depth.map(|depth| format!("depth={depth}"))];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        let (asked, got) = (describe(player.nodes, player.depth), describe(info.nodes, info.depth));
        let warning =
            format!("{} ignores its limit: asked for {asked}, it searched {got}", player.launch.name);
        (!self.warned[index].swap(true, Ordering::Relaxed)).then_some(warning)
    }

    fn fault_warning(&self, game: &Played<G>, fixture: Fixture, index: usize, engine: Client<G>) -> String {
        let name = &self.settings.entrants[index].launch.name;
        let headline = format!("{name} failed in game {} ({})", fixture.number, game.reason);
        match post_mortem::save(self.fault_folder, fixture.number, &headline, &engine.post_mortem()) {
            Ok(log) => format!("{headline}; see {}", log.display()),
            Err(error) => format!("{headline}; cannot save to {}: {error:#}", self.fault_folder.display()),
        }
    }
}

fn latency<M>(turn: &Turn<M>, players: [&Entrant; 2]) -> Option<String> {
    let (name, late) = (&players[turn.mover.index()].launch.name, 1000.0 * turn.latency()?);
    let (elapsed, reported) = (turn.elapsed.as_millis(), turn.info.time?.as_millis());
    Some(format!("Engine {name} latency: {late:.0}ms (elapsed: {elapsed}, reported: {reported})"))
}
