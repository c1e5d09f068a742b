//! Everything that decides how the games of a match are played and recorded.

use std::path::PathBuf;
use std::time::Duration;

use super::TimeControl;
use super::adjudication::Adjudication;
use super::annotation::Style;
use crate::client::{Launch, Limits};

/// An engine and the terms that it plays on.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub launch: Launch,
    pub time: Option<TimeControl>,
    /// How far past its time it may go, if not the default for the time control.
    pub margin: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// Whether each game gets a new process.
    pub restarts: bool,
    /// Whether the result that it claims stands, whatever the rules say.
    pub is_trusted: bool,
    /// A Polyglot book that moves for it, up to a move number.
    pub book: Option<PathBuf>,
    pub book_depth: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub entrants: Vec<Entrant>,
    pub adjudication: Adjudication,
    pub style: Style,
    /// The pause between one game and the next on the same board.
    pub wait: Duration,
    pub checks_pvs: bool,
    /// Whether a mate score's PV must also be that mate, whole.
    pub checks_mate_pvs: bool,
    pub shows_latency: bool,
}

impl Entrant {
    /// Its limits other than time.
    pub fn counted_limits(&self) -> Limits {
        Limits { nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }
}
