//! What a caller asks of one search.

use std::time::Duration;

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    /// Credited after the move.
    pub increment: Duration,
    /// The moves, this one included, until the clock is refilled.
    pub moves_to_go: Option<u32>,
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A move. No time goes on a choice that is already made.
    Play,
    /// A move below full strength, from one thread and without tablebases.
    SkillLevel,
    /// A move and a score for training data. The search is so short that planning a defence, or fading the
    /// history, would take longer than it does.
    Training,
    /// A score too. It ends once a forced result has held for long enough.
    Solve,
    /// The same for a puzzle, which has one move to be found. The mover's forcing moves and sacrifices get
    /// more of the search, and the opponent has no null move to hide a threat behind.
    Tactics,
    /// A win by force: no null moves, since composed wins often turn on zugzwang, and no tablebases
    /// below the root, since their flat scores would hide the end.
    Mate,
    /// The same, steering by [`crate::Game::attack_score`] and pruning no forcing move.
    Attack,
}

impl Purpose {
    pub(crate) fn seeks_mate(self) -> bool {
        matches!(self, Self::Mate | Self::Attack)
    }

    pub(crate) fn is_solving(self) -> bool {
        matches!(self, Self::Solve | Self::Tactics)
    }

    pub(crate) fn is_a_move(self) -> bool {
        matches!(self, Self::Play | Self::SkillLevel | Self::Training)
    }
}

/// The first limit reached ends the search. With none it runs until it is stopped or has nothing left to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits<M> {
    pub purpose: Purpose,
    pub depth: Option<u32>,
    /// The first iteration is finished even if it takes more.
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Stop at a forced win in at most this many moves, or at a depth that should have shown one.
    pub win_in: Option<u32>,
    /// A deadline, to be used in full.
    pub exact_time: Option<Duration>,
    /// The time to take on average; a hard move gets up to two and a half times as much.
    pub average_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// What is lost between the engine and the clock on each move.
    pub overhead: Duration,
    /// Keep the answer back until the search is stopped.
    pub infinite: bool,
    /// Consider only these moves at the root.
    pub root_moves: Option<Vec<M>>,
    /// How many of the best moves get an exact score and a line.
    pub multi_pv: usize,
    /// Without pruning, reductions and extensions the result is that of plain minimax.
    pub selective: bool,
}

impl<M> Default for Limits<M> {
    fn default() -> Self {
        Self {
            purpose: Purpose::Play,
            depth: None,
            nodes: None,
            soft_nodes: None,
            win_in: None,
            exact_time: None,
            average_time: None,
            clock: None,
            overhead: Duration::ZERO,
            infinite: false,
            root_moves: None,
            multi_pv: 1,
            selective: true,
        }
    }
}

impl<M> Limits<M> {
    pub fn is_timed(&self) -> bool {
        self.exact_time.is_some() || self.manages_time()
    }

    /// Whether time that this search saves is of use later.
    pub(crate) fn manages_time(&self) -> bool {
        self.average_time.is_some() || self.clock.is_some()
    }
}
