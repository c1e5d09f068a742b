//! The accumulator: for one side, the sum of a row of weights for each active feature.

use arrayvec::ArrayVec;
use bytemuck::{Zeroable, must_cast};

use crate::cpu::Cpu;
use crate::inputs::{Inputs, Perspective, squares};
use crate::network::Network;
use crate::threats::{ThreatIndex, ThreatList, sum_threat_rows};

/// The part of an accumulator that stays in registers while rows are added to it.
pub const TILE: usize = 128;

pub type Tile = [[i16; 32]; TILE / 32];

pub type FeatureList = ArrayVec<u16, 32>;

const ADDED: usize = 0;
const REMOVED: usize = 1;

/// Adds to and takes from `start` the tiles that `row` finds for each feature.
#[inline(always)]
pub fn sum_rows<'a, C: Cpu>(
    cpu: C,
    start: &Tile,
    [added, removed]: [&[u16]; 2],
    row: impl Fn(usize) -> &'a Tile,
) -> Tile {
    let mut sums: [C::Vector; 4] = must_cast(*start);
    for &feature in added {
        for (sum, weights) in sums.iter_mut().zip(row(feature.into())) {
            *sum = cpu.add_i16(*sum, cpu.load(weights));
        }
    }
    for &feature in removed {
        for (sum, weights) in sums.iter_mut().zip(row(feature.into())) {
            *sum = cpu.sub_i16(*sum, cpu.load(weights));
        }
    }
    must_cast(sums)
}

/// The features that come and go between two positions: by direction, and then for up to two perspectives.
pub struct Changes {
    pieces: [[FeatureList; 2]; 2],
    threats: [[ThreatList; 2]; 2],
}

impl Default for Changes {
    fn default() -> Self {
        Self { pieces: Default::default(), threats: Zeroable::zeroed() }
    }
}

impl Changes {
    /// Lists those from `old`, or from an empty board, to `new`.
    #[inline(always)]
    pub fn list<P: Inputs, C: Cpu, const N: usize>(
        &mut self,
        cpu: C,
        network: &Network,
        old: Option<&P>,
        new: &P,
        perspectives: [Perspective; N],
    ) {
        let changed = old.map_or(u64::MAX, |old| new.differences(old));
        self.list_pieces(ADDED, new, changed, perspectives);
        self.list_pieces(REMOVED, old.unwrap_or(new), if old.is_some() { changed } else { 0 }, perspectives);
        if let Some(index) = network.threat_index::<P>() {
            self.list_threats(ADDED, network, index, (new, old), perspectives);
            match old {
                Some(old) => self.list_threats(REMOVED, network, index, (old, Some(new)), perspectives),
                None => self.threats[REMOVED].iter_mut().for_each(ThreatList::clear),
            }
            // The rows are far apart, and seldom in the nearest caches.
            for lists in &self.threats {
                for list in &lists[..N] {
                    for &row in list.rows() {
                        let first_tile = &network.threat_rows[row as usize * network.tiles()];
                        cpu.prefetch(&first_tile[0]);
                        cpu.prefetch(&first_tile[2]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn list_pieces<P: Inputs, const N: usize>(
        &mut self,
        direction: usize,
        position: &P,
        among: u64,
        perspectives: [Perspective; N],
    ) {
        let lists = &mut self.pieces[direction];
        lists.iter_mut().for_each(FeatureList::clear);
        for square in squares(position.occupied() & among) {
            let piece = position.piece_on(square);
            for (list, perspective) in lists.iter_mut().zip(perspectives) {
                list.push(P::GEOMETRY.feature(perspective, piece, square));
            }
        }
    }

    #[inline(always)]
    fn list_threats<P: Inputs, const N: usize>(
        &mut self,
        direction: usize,
        network: &Network,
        index: &ThreatIndex,
        (position, other): (&P, Option<&P>),
        perspectives: [Perspective; N],
    ) {
        let lists = &mut self.threats[direction];
        lists.iter_mut().for_each(ThreatList::clear);
        position.threats_not_in(
            other,
            network.shape.threats.is_some_and(|set| set.has_kings),
            #[inline(always)]
            |threat| {
                for (list, perspective) in lists.iter_mut().zip(perspectives) {
                    list.push(index, perspective, threat);
                }
            },
        );
    }

    /// Reads the parent's accumulator, applies the changes for the perspective that was in `place`, and
    /// writes the child's, in one pass.
    #[inline(always)]
    pub fn apply<P: Inputs, C: Cpu>(
        &self,
        cpu: C,
        network: &Network,
        place: usize,
        parent: &[Tile],
        child: &mut [Tile],
    ) {
        let pieces = [&self.pieces[ADDED][place][..], &self.pieces[REMOVED][place]];
        let threats = [self.threats[ADDED][place].rows(), self.threats[REMOVED][place].rows()];
        let has_threats = network.threat_index::<P>().is_some();
        let (rows, threat_rows, stride) = (&network.rows[..], &network.threat_rows[..], parent.len());
        match pieces {
            // Nearly every move has one of two forms, which are worth loops of their own.
            [&[to], &[from]] if !has_threats => apply_move(cpu, parent, child, rows, to, [from]),
            [&[to], &[from, victim]] if !has_threats => {
                apply_move(cpu, parent, child, rows, to, [from, victim])
            }
            _ => {
                for (column, (parent, child)) in parent.iter().zip(child).enumerate() {
                    let mut start = *parent;
                    if has_threats {
                        start = sum_threat_rows(cpu, threats, |row| &threat_rows[row * stride + column]);
                        start = sum_rows(cpu, &start, [&[0], &[]], |_| parent);
                    }
                    *child = sum_rows(cpu, &start, pieces, |row| &rows[row * stride + column]);
                }
            }
        }
    }
}

#[inline(always)]
fn apply_move<C: Cpu, const N: usize>(
    cpu: C,
    parent: &[Tile],
    child: &mut [Tile],
    weights: &[Tile],
    added: u16,
    removed: [u16; N],
) {
    let stride = parent.len();
    let row = |feature: u16| &weights[usize::from(feature) * stride..][..stride];
    let (child, added) = (&mut child[..stride], row(added));
    let (first, last) = (row(removed[0]), row(removed[N - 1]));
    for column in 0..stride {
        for part in 0..TILE / 32 {
            let mut sum = cpu.add_i16(cpu.load(&parent[column][part]), cpu.load(&added[column][part]));
            sum = cpu.sub_i16(sum, cpu.load(&first[column][part]));
            if N == 2 {
                sum = cpu.sub_i16(sum, cpu.load(&last[column][part]));
            }
            child[column][part] = cpu.lanes(sum);
        }
    }
}
