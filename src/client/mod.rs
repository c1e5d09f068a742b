//! Drives an outside engine: UCI, xboard, the checkers text protocol, or a CheckerBoard library.
//!
//! A library is loaded by a second diarch process, [`library::host`], which speaks the text protocol
//! for it. So every engine is a child process, and none can take its caller down.

mod adapter;
mod analysis;
mod launch;
pub mod library;
mod lifeline;
mod process;
mod search_info;
mod text;
mod uci;
mod xboard;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Context;
pub use diarch_core::analysis::Score;
use diarch_search::Playthrough;

use adapter::{Adapter, Heard};
pub use adapter::{Claim, ClientProtocol, Clocks, Greeting, Limits};
pub use analysis::Outside;
pub use launch::{Launch, shell_word, split_words};
use process::Process;
pub use process::Transcript;
pub use search_info::SearchInfo;

use crate::record::Outcome;

/// How many pings a search with no time limit may answer without saying anything else.
const SILENT_PINGS: u32 = 10;
/// Some engines claim a result just before the move that brings it about.
const MOVE_AFTER_CLAIM: Duration = Duration::from_millis(500);

/// Why an engine gave no answer. The client is of no further use after one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it exited")]
    Exited,
    #[error("it did not answer in time")]
    Silent,
    #[error("it flooded its output")]
    Flooded,
    #[error("it was interrupted")]
    Cancelled,
}

/// How long an engine may take over things other than searching.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub startup: Duration,
    /// Also for setting options.
    pub new_game: Duration,
    /// The silence after which a search with no time limit is pinged, and the wait for any other reply.
    pub ping: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let minute = Duration::from_secs(60);
        Self { startup: Duration::from_secs(10), new_game: minute, ping: minute }
    }
}

impl Timeouts {
    fn scaled(self, factor: f64) -> Self {
        let [startup, new_game, ping] = [self.startup, self.new_game, self.ping].map(|it| it.mul_f64(factor));
        Self { startup, new_game, ping }
    }
}

/// Is given each line of a dialogue.
pub type Tap = Arc<dyn Fn(&str) + Send + Sync>;

/// How the caller watches over an engine.
#[derive(Clone, Default)]
pub struct Supervision {
    pub timeouts: Timeouts,
    /// Once set, every wait ends with [`Fault::Cancelled`].
    pub cancelled: Arc<AtomicBool>,
    pub tap: Option<Tap>,
}

/// How a search ended: with a move, a claim, or both.
pub struct Answer<M> {
    /// `None` unless `text` is a legal move.
    pub mv: Option<M>,
    pub text: Option<String>,
    pub claim: Option<Claim>,
    pub info: SearchInfo,
    pub elapsed: Duration,
}

/// A running engine that plays `G`.
pub struct Client<G: ClientProtocol> {
    process: Process,
    adapter: Box<dyn Adapter<G>>,
    timeouts: Timeouts,
    scores_for_white: bool,
    position: G,
    pub greeting: Greeting,
}

impl<G: ClientProtocol> Client<G> {
    /// Starts the engine, sets its options and waits until it is ready for games like `sample`.
    pub fn start(launch: &Launch, sample: &G, supervision: &Supervision) -> anyhow::Result<Self> {
        let context = || format!("cannot start {}", launch.name);
        let mut adapter = G::adapter(launch).with_context(context)?;
        let mut process = Process::spawn(launch, G::KIND, supervision).with_context(context)?;
        let timeouts = supervision.timeouts.scaled(launch.timeout_factor.unwrap_or(1.0));
        match adapter.greet(&mut process, launch, sample, timeouts) {
            Ok(greeting) => {
                process.keep_greeting();
                let scores_for_white = launch.scores_for_white;
                Ok(Self { process, adapter, timeouts, scores_for_white, position: *sample, greeting })
            }
            Err(error) => {
                let last_words = process.post_mortem().last_words();
                Err(anyhow::anyhow!("{error:#}{last_words}").context(context()))
            }
        }
    }

    pub fn new_game(&mut self, start: &G) -> Result<(), Fault> {
        self.set_up(start);
        self.process.forget_game();
        self.adapter.new_game(&mut self.process, Instant::now() + self.timeouts.new_game)
    }

    /// Goes to another position of the same game. The engine hears of it with the next search.
    pub fn set_up(&mut self, start: &G) {
        self.position = *start;
        self.adapter.set_up(start);
    }

    /// Notes a move by either side. The engine hears of it with the next search.
    pub fn play(&mut self, mv: G::Move) {
        self.adapter.play(&self.position, mv);
        self.position.apply(mv);
    }

    /// Lets the engine think on its opponent's time, if it does that. `limits` are those of its next move.
    pub fn ponder(&mut self, game: &Playthrough<G>, limits: &Limits) -> Result<(), Fault> {
        self.adapter.ponder(&mut self.process, game, limits)
    }

    /// Ends whatever the engine is thinking about that the next search has no use for. No clock runs yet.
    pub fn get_ready(&mut self) -> Result<(), Fault> {
        self.adapter.get_ready(&mut self.process, Instant::now() + self.timeouts.ping)
    }

    /// Searches the current position, after [`Self::get_ready`], and shows `listen` each line that comes.
    /// With no `allowance` it waits while the engine shows signs of life.
    pub fn search(
        &mut self,
        limits: &Limits,
        allowance: Option<Duration>,
        mut listen: impl FnMut(&str),
    ) -> Result<Answer<G::Move>, Fault> {
        let started = self.adapter.go(&mut self.process, &self.position, limits)?;
        let mut deadline = allowance.map(|allowance| started + allowance);
        let (mut info, mut claim, mut was_stopped) = (SearchInfo::default(), None, false);
        let (mut last_heard, mut pings, mut awaits_pong) = (started, 0, false);
        let text = loop {
            let line = match self.process.receive(deadline.unwrap_or(last_heard + self.timeouts.ping)) {
                Err(Fault::Silent | Fault::Exited) if claim.is_some() => break None,
                Err(Fault::Silent) if deadline.is_none() && !awaits_pong && pings < SILENT_PINGS => {
                    let ping = self.adapter.ping();
                    last_heard = self.process.send(ping.as_slice())?;
                    (pings, awaits_pong) = (pings + 1, ping.is_some());
                    continue;
                }
                received => received?,
            };
            (last_heard, awaits_pong) = (line.0, false);
            listen(line.1);
            match self.adapter.hear(line.1, &mut info) {
                Heard::Move(text) => break Some(text),
                Heard::Claim(first) if claim.is_none() => {
                    (claim, deadline) = (Some(first), Some(Instant::now() + MOVE_AFTER_CLAIM));
                }
                Heard::Claim(_) | Heard::Pong => {}
                Heard::Other => pings = 0,
            }
            // An engine that does not know a limit would search for ever.
            if !was_stopped && limits.are_overrun_by(&info) {
                was_stopped = true;
                self.process.send(&[self.adapter.stop()])?;
            }
        };
        if self.scores_for_white && G::PLAYER_TAGS[self.position.side_to_move().index()] != "White" {
            info.score = info.score.map(opposite);
        }
        let mv = text.as_ref().and_then(|text| self.adapter.read_move(&self.position, text));
        Ok(Answer { mv, text, claim, info, elapsed: last_heard.saturating_duration_since(started) })
    }

    /// Whether the engine can play another game.
    pub fn end_game(&mut self, outcome: Outcome, reason: &str) -> bool {
        let deadline = Instant::now() + self.timeouts.ping;
        self.adapter.end_game(&mut self.process, outcome, reason, deadline).is_ok()
            && !self.greeting.is_single_use
    }

    /// Ends the engine, and tells what was said since the start of the game.
    pub fn post_mortem(self) -> Transcript {
        self.process.post_mortem()
    }
}

fn opposite(score: Score) -> Score {
    match score {
        Score::Cp(value) => Score::Cp(value.saturating_neg()),
        Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
    }
}

/// What each protocol makes of these lines of a search, for fuzzing.
#[cfg(any(test, fuzzing))]
pub fn hear_all<G: ClientProtocol>(text: &str) {
    for is_xboard in [false, true] {
        let Ok(mut adapter) = G::adapter(&Launch { is_xboard, ..Launch::default() }) else { continue };
        let mut info = SearchInfo::default();
        for line in text.lines() {
            if let Heard::Move(text) = adapter.hear(line, &mut info) {
                adapter.read_move(&G::start(), &text);
            }
        }
    }
}
