//! What the protocols have in common: positions and limits go in, and moves and scores come out.

use std::time::{Duration, Instant};

use diarch_search::{Notation, Playthrough};

use super::process::Process;
use super::{Fault, Launch, SearchInfo, Timeouts};
use crate::record::{Outcome, Recordable};

/// The clocks by side. A side may play without one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clocks {
    pub left: [Option<Duration>; 2],
    pub increment: [Duration; 2],
    /// Until the mover's clock is refilled, counting this move.
    pub moves_to_go: Option<u32>,
}

/// The first of these to be reached ends a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub clocks: Option<Clocks>,
    pub move_time: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limits {
    /// Whether a search has gone further past the node or depth limit than slow checking explains.
    pub fn are_overrun_by(&self, info: &SearchInfo) -> bool {
        let nodes = self.nodes.zip(info.nodes);
        let depth = self.depth.zip(info.depth);
        nodes.is_some_and(|(limit, nodes)| nodes > limit.saturating_mul(2).saturating_add(100_000))
            || depth.is_some_and(|(limit, depth)| depth > limit.saturating_add(1))
    }
}

/// What the opening dialogue showed.
#[derive(Clone, Default)]
pub struct Greeting {
    /// Settings that the engine does not have or would not take.
    pub complaints: Vec<String>,
    /// As they were set, or else the engine's defaults.
    pub threads: Option<String>,
    pub hash: Option<String>,
    /// Whether each game needs a new process.
    pub is_single_use: bool,
}

/// An engine's word that the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Resignation,
    Result(Outcome),
    /// It refuses the last move that it was sent.
    IllegalMove,
}

/// What a line said during a search amounts to.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    Move(String),
    Claim(Claim),
    Pong,
    Other,
}

/// A game that outside engines play.
pub trait ClientProtocol: Recordable {
    fn adapter(launch: &Launch) -> anyhow::Result<Box<dyn Adapter<Self>>>;
}

/// One engine's protocol, and what that has to remember. [`super::Client`] has methods of the same names.
pub trait Adapter<G: Notation>: Send {
    /// Holds the opening dialogue and sets the options.
    fn greet(
        &mut self,
        engine: &mut Process,
        launch: &Launch,
        sample: &G,
        timeouts: Timeouts,
    ) -> anyhow::Result<Greeting>;

    fn set_up(&mut self, start: &G);

    fn new_game(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault>;

    fn play(&mut self, position: &G, mv: G::Move);

    fn ponder(&mut self, _: &mut Process, _: &Playthrough<G>, _: &Limits) -> Result<(), Fault> {
        Ok(())
    }

    fn get_ready(&mut self, _: &mut Process, _deadline: Instant) -> Result<(), Fault> {
        Ok(())
    }

    /// Returns the moment at which the engine's clock starts.
    fn go(&mut self, engine: &mut Process, position: &G, limits: &Limits) -> Result<Instant, Fault>;

    fn hear(&mut self, line: &str, info: &mut SearchInfo) -> Heard;

    /// A command that is answered during a search, if the protocol has one.
    fn ping(&self) -> Option<&'static str>;

    /// The command to move at once.
    fn stop(&self) -> &'static str;

    /// The move that an engine's answer stands for, if it is legal.
    fn read_move(&self, position: &G, text: &str) -> Option<G::Move> {
        position.parse_move(text).ok()
    }

    fn end_game(&mut self, _: &mut Process, _: Outcome, _reason: &str, _: Instant) -> Result<(), Fault> {
        Ok(())
    }
}

/// A `position` command, which grows with each move.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct PositionCommand {
    pub text: String,
    has_moves: bool,
}

impl PositionCommand {
    pub fn new(text: String) -> Self {
        Self { text, has_moves: false }
    }

    pub fn push(&mut self, mv: &str) {
        let separator = if std::mem::replace(&mut self.has_moves, true) { " " } else { " moves " };
        self.text.extend([separator, mv]);
    }
}
