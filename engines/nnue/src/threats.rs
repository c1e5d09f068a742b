//! Threat inputs: a feature for each piece that attacks or defends another.
//!
//! They add to the same accumulator as the pieces. There are many more of them, so their weights are
//! bytes. The idea is Monty's, and the choice of threats and the pawn pairs are Stockfish's.

use std::fmt;

use bytemuck::{Pod, Zeroable, must_cast};

use crate::accumulator::VECTORS_IN_TILE;
use crate::inputs::Perspective;

/// A threat's weight counts this many times, which gives a byte enough range.
pub const THREAT_SCALE: i16 = 2;

pub type ThreatTile = [[i8; 32]; VECTORS_IN_TILE];

/// Two pieces, by their numbers, and their squares. A game may give `attacker` a number beyond its
/// pieces', for a relation other than attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Threat {
    pub attacker: u8,
    pub from: u8,
    pub victim: u8,
    pub to: u8,
}

/// A game's choice of the threats that are inputs, and of those that share a row of weights.
pub struct ThreatSet {
    /// As `train fit --threats` spells it.
    pub name: &'static str,
    /// Stands for it in files, where 0 is none.
    pub id: u32,
    pub rows: usize,
    /// Whether kings attack and are attacked. If not, a game need not list those threats.
    pub has_kings: bool,
    pub index: fn() -> Box<ThreatIndex>,
}

impl PartialEq for ThreatSet {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for ThreatSet {}

impl fmt::Debug for ThreatSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name)
    }
}

/// A threat's row is the base of its two pieces plus the offset of its two squares.
#[derive(Clone, Copy, Zeroable)]
pub struct ThreatIndex {
    pub rows: u32,
    /// By attacker, victim, and whether the victim is on the higher square.
    pub bases: [[[u32; 2]; 16]; 16],
    /// By attacker, its square and the victim's.
    pub offsets: [[[u16; 64]; 64]; 16],
}

impl ThreatIndex {
    const NO_BASE: u32 = 1 << 30;
    const NO_OFFSET: u16 = u16::MAX;

    /// So far no threat has a row.
    pub fn empty() -> Box<Self> {
        let mut index = bytemuck::zeroed_box::<Self>();
        index.bases = [[[Self::NO_BASE; 2]; 16]; 16];
        index.offsets.as_flattened_mut().fill([Self::NO_OFFSET; 64]);
        index
    }

    /// Every threat that has a row, with that row.
    pub fn threats(&self) -> impl Iterator<Item = (Threat, usize)> {
        let attacks =
            (0..16).flat_map(|attacker| (0..4096).map(move |pair| (attacker, pair / 64, pair % 64)));
        attacks
            .filter(|&(attacker, from, to)| self.offsets[attacker][from][to] != Self::NO_OFFSET)
            .flat_map(|(attacker, from, to)| (0..16).map(move |victim| [attacker, from, victim, to]))
            .map(|parts| must_cast(parts.map(|part| part as u8)))
            .filter_map(|threat| Some((threat, self.row(threat)?)))
    }

    pub fn row(&self, threat: Threat) -> Option<usize> {
        Some(self.row_or_beyond(threat)).filter(|&row| row < self.rows).map(|row| row as usize)
    }

    #[inline(always)]
    fn row_or_beyond(&self, threat: Threat) -> u32 {
        let [attacker, victim] = [usize::from(threat.attacker % 16), usize::from(threat.victim % 16)];
        let [from, to] = [usize::from(threat.from % 64), usize::from(threat.to % 64)];
        self.bases[attacker][victim][usize::from(to > from)] + u32::from(self.offsets[attacker][from][to])
    }
}

/// No piece attacks more than eight others, and 30 pawns make fewer than 256 pairs.
const CAPACITY: usize = 512;

/// The rows of some threats, as one side sees them.
#[derive(Clone, Copy, Zeroable)]
pub struct ThreatList {
    len: usize,
    rows: [u32; CAPACITY],
}

impl ThreatList {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the threat's row if it has one. A branch on that would often be mispredicted.
    #[inline(always)]
    pub fn push(&mut self, index: &ThreatIndex, perspective: Perspective, threat: Threat) {
        let (row, len) = (index.row_or_beyond(perspective.sees(threat)), self.len % CAPACITY);
        self.rows[len] = row;
        self.len = len + usize::from(row < index.rows);
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u32] {
        &self.rows[..self.len]
    }
}
