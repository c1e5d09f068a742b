//! The prover: depth-first proof-number search (df-pn), which answers only what is certain.
//!
//! A win is stored with the plies that it takes and the room that it needs on the draw counter, and
//! holds wherever the position is met: the quickest way to win never repeats a position. A refutation
//! that leans on a repetition or on the counter holds only on its own path, so it is stored only once
//! the search is back at the position that it leans on.

mod dfpn;
mod line;
mod proof_table;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use self::dfpn::{Dfpn, Status};
use self::proof_table::{NEVER, ProofTable};
use crate::game::Game;
use crate::playthrough::Playthrough;
use crate::rules::Side;
use crate::score::MAX_PLY;
use crate::tt::TranspositionTable;

/// What is to be proved.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a, M> {
    /// The side that wins, be it to move or not.
    pub winner: Side,
    /// The game ends within so many plies. With none, reaching a win in the tablebases will do.
    pub within: Option<u32>,
    /// Only these first moves are considered.
    pub first_moves: Option<&'a [M]>,
}

impl<M> Claim<'_, M> {
    pub fn win(winner: Side, within: Option<u32>) -> Self {
        Self { winner, within, first_moves: None }
    }

    fn horizon(&self) -> u16 {
        self.within.unwrap_or(u32::MAX).min(MAX_PLY as u32 - 1) as u16
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof<M> {
    /// The win against the longest defence, up to the end of the game or to a position in the tablebases.
    Won(Vec<M>),
    /// There is no such win, and perhaps none of any length.
    Refuted { for_good: bool },
    /// The nodes, the time or the memory ran out.
    Unknown,
}

/// What it has found serves later claims about the same game. Threads may share one.
pub struct Prover<'a, G: Game> {
    proof_table: ProofTable,
    tablebases: &'a G::Tablebases,
    /// The search's findings, which suggest what to try first.
    tt: &'a TranspositionTable,
    /// The game's positions that would be a draw if they came once more.
    seen_twice: Vec<u64>,
    must_stop: Box<dyn Fn() -> bool + Sync + 'a>,
    nodes: AtomicU64,
    has_used_tablebases: AtomicBool,
}

impl<'a, G: Game> Prover<'a, G> {
    pub(crate) fn new(
        game: &Playthrough<G>,
        megabytes: usize,
        tablebases: &'a G::Tablebases,
        tt: &'a TranspositionTable,
        must_stop: impl Fn() -> bool + Sync + 'a,
    ) -> Self {
        let past = [game.earlier_keys(), &[game.position().key()]].concat();
        let recurs = |place: &usize| past[..*place].contains(&past[*place]);
        let seen_twice = (0..past.len()).filter(recurs).map(|place| past[place]).collect();
        let (proof_table, must_stop) = (ProofTable::new(megabytes), Box::new(must_stop));
        let (nodes, has_used_tablebases) = Default::default();
        Self { proof_table, tablebases, tt, seen_twice, must_stop, nodes, has_used_tablebases }
    }

    /// The visits to positions so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// If so, the line of a win that had no limit on its length says nothing of other defences' lengths.
    pub(crate) fn has_used_tablebases(&self) -> bool {
        self.has_used_tablebases.load(Relaxed)
    }

    /// Judges a claim about the game's position or a later one, until [`Self::nodes`] reaches `last_node`.
    pub fn prove(&self, position: &G, claim: Claim<G::Move>, last_node: u64) -> Proof<G::Move> {
        let mut dfpn = Dfpn::new(self, claim, last_node);
        match dfpn.settle(position) {
            Status::Won { .. } => dfpn.winning_line(position).map_or(Proof::Unknown, Proof::Won),
            Status::Refuted { needs, .. } => Proof::Refuted { for_good: needs == NEVER },
            Status::Open(_) => Proof::Unknown,
        }
    }
}
