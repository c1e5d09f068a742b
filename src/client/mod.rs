//! Drives an outside engine: UCI, the checkers text protocol, or a CheckerBoard library.
//!
//! A library is loaded by a second diarch process, [`library::host`], which speaks the text protocol
//! for it. So every engine is a child process, and none can take its caller down.

mod analysis;
mod launch;
pub mod library;
mod lifeline;
mod process;
mod protocol;
mod text;
mod uci;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Context;
pub use diarch_core::analysis::Score;

pub use analysis::Outside;
pub use launch::{Launch, shell_word, split_words};
use process::Process;
pub use process::Transcript;
use protocol::Heard;
pub use protocol::{ClientProtocol, Clocks, Limits, SearchInfo};

/// How many pings a search with no time limit may answer without saying anything else.
const SILENT_PINGS: u32 = 10;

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
    /// The silence after which a search with no time limit is pinged, and the wait for the reply.
    pub ping: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let minute = Duration::from_secs(60);
        Self { startup: Duration::from_secs(10), new_game: minute, ping: minute }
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

/// An engine's move, not yet checked, and how it got there.
pub struct Answer {
    pub mv: String,
    pub info: SearchInfo,
    pub elapsed: Duration,
}

/// A running engine that plays `G`.
pub struct Client<G> {
    process: Process,
    timeouts: Timeouts,
    /// Settings that the engine does not have or would not take.
    pub complaints: Vec<String>,
    /// The command for the current position, which grows with each move.
    position_command: String,
    position: G,
    has_moves: bool,
}

impl<G: ClientProtocol> Client<G> {
    /// Starts the engine, sets its options and waits until it is ready for games like `sample`.
    pub fn start(launch: &Launch, sample: &G, supervision: &Supervision) -> anyhow::Result<Self> {
        let context = || format!("cannot start {}", launch.name);
        let mut process = Process::spawn(launch, G::KIND, supervision).with_context(context)?;
        let timeouts = supervision.timeouts;
        match G::greet(&mut process, launch, sample, timeouts) {
            Ok(complaints) => {
                process.keep_greeting();
                let position_command = sample.position_command();
                Ok(Self {
                    process,
                    timeouts,
                    complaints,
                    position_command,
                    position: *sample,
                    has_moves: false,
                })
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
        G::new_game(&mut self.process, Instant::now() + self.timeouts.new_game)
    }

    /// Goes to another position of the same game. The engine hears of it with the next search.
    pub fn set_up(&mut self, start: &G) {
        (self.position_command, self.position, self.has_moves) = (start.position_command(), *start, false);
    }

    /// Notes a move by either side. The engine hears of it with the next search.
    pub fn play(&mut self, mv: G::Move) {
        let separator = if std::mem::replace(&mut self.has_moves, true) { " " } else { " moves " };
        self.position_command.extend([separator, &self.position.protocol_move(mv)]);
        self.position.apply(mv);
    }

    /// Searches the current position. With no `allowance` it waits while the engine shows signs of life.
    pub fn search(&mut self, limits: &Limits, allowance: Option<Duration>) -> Result<Answer, Fault> {
        let go_command = G::go_command(limits, self.position.side_to_move());
        let started = self.process.send(&[&self.position_command, &go_command])?;
        let deadline = allowance.map(|allowance| started + allowance);
        let mut info = SearchInfo::default();
        let (mut last_heard, mut pings, mut awaits_pong, mut was_stopped) = (started, 0, false, false);
        loop {
            let (time, line) = match self.process.receive(deadline.unwrap_or(last_heard + self.timeouts.ping))
            {
                Err(Fault::Silent) if deadline.is_none() && !awaits_pong && pings < SILENT_PINGS => {
                    (last_heard, pings, awaits_pong) = (self.process.send(&[G::PING])?, pings + 1, true);
                    continue;
                }
                received => received?,
            };
            (last_heard, awaits_pong) = (time, false);
            match G::hear(line, &mut info) {
                Heard::Move(mv) => {
                    return Ok(Answer { mv, info, elapsed: time.saturating_duration_since(started) });
                }
                Heard::Pong => {}
                Heard::Other => pings = 0,
            }
            // An engine that does not know a limit would search for ever.
            if !was_stopped && limits.are_overrun_by(&info) {
                was_stopped = true;
                self.process.send(&[G::STOP])?;
            }
        }
    }

    /// Ends the engine, and tells what was said since the start of the game.
    pub fn post_mortem(self) -> Transcript {
        self.process.post_mortem()
    }
}
