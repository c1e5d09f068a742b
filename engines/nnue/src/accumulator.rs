//! The accumulator: for one side, the sum of a row of weights for each active feature.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::cpu::Cpu;
use crate::inputs::{Inputs, Perspective, squares};
use crate::network::Network;
use crate::outlined;
use crate::sums::Sums;
use crate::threats::{ThreatIndex, ThreatList};

/// A part of an accumulator that stays in the registers of most CPUs while rows are added to it.
pub const TILE: usize = 128;
pub const VECTORS_IN_TILE: usize = TILE / 32;

pub type Tile = [[i16; 32]; VECTORS_IN_TILE];

pub type FeatureList = ArrayVec<u16, 32>;

/// With enough registers this many tiles are summed at once, so that a row is read in one go.
const WIDE: usize = 4;
const ADDED: usize = 0;
const REMOVED: usize = 1;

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
            // New rows are seldom in the nearest caches. They are sent for at once, and arrive while the rest
            // are listed. A row that is taken away has been added before, and is near enough.
            for list in &self.pieces[ADDED][..N] {
                prefetch_rows(cpu, &network.rows, network.tiles(), list);
            }
            self.list_threats(ADDED, network, index, (new, old), perspectives);
            for list in &self.threats[ADDED][..N] {
                prefetch_rows(cpu, &network.threat_rows, network.tiles(), list.rows());
            }
            match old {
                Some(old) => self.list_threats(REMOVED, network, index, (old, Some(new)), perspectives),
                None => self.threats[REMOVED].iter_mut().for_each(ThreatList::clear),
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
        let has_threats = network.threat_index::<P>().is_some();
        let threats = match has_threats {
            true => [self.threats[ADDED][place].rows(), self.threats[REMOVED][place].rows()],
            false => [&[][..]; 2],
        };
        match pieces {
            // Without threats, nearly every move has one of two forms, which are worth loops of their own.
            [&[to], &[from]] if !has_threats => apply_move(cpu, parent, child, &network.rows, to, [from]),
            [&[to], &[from, victim]] if !has_threats => {
                apply_move(cpu, parent, child, &network.rows, to, [from, victim])
            }
            _ => {
                let rows = Rows { network, pieces, threats };
                let (parent, child) = (parent.as_flattened(), child.as_flattened_mut());
                // As much of each row is summed in one go as the registers hold.
                let done = rows.apply::<C, { WIDE * VECTORS_IN_TILE }>(cpu, parent, child, 0);
                let done = rows.apply::<C, VECTORS_IN_TILE>(cpu, parent, child, done);
                if C::SPARE_VECTORS < VECTORS_IN_TILE {
                    // In a function of its own, WebAssembly's hosts keep more of it in registers.
                    outlined!(cpu, rows.apply::<C, { VECTORS_IN_TILE / 2 }>(cpu, parent, child, done));
                }
            }
        }
    }
}

/// The rows that one perspective gains and loses.
struct Rows<'a> {
    network: &'a Network,
    pieces: [&'a [u16]; 2],
    threats: [&'a [u32]; 2],
}

impl Rows<'_> {
    /// Writes the child's vectors from `start` on, `N` at a time, and says how far that got.
    #[inline(always)]
    fn apply<C: Cpu, const N: usize>(
        &self,
        cpu: C,
        parent: &[[i16; 32]],
        child: &mut [[i16; 32]],
        start: usize,
    ) -> usize {
        let stride = parent.len();
        let end = if N <= C::SPARE_VECTORS { stride / N * N } else { start };
        for column in (start..end).step_by(N) {
            let rows = &self.network.rows.as_flattened()[column..];
            let threat_rows = self.network.threat_rows.as_flattened();
            let mut sums =
                Sums::<C, N>::of_threats(cpu, self.threats, |row| &threat_rows[row * stride + column..]);
            sums.add(&parent[column..]);
            for &row in self.pieces[ADDED] {
                sums.add(&rows[usize::from(row) * stride..]);
            }
            for &row in self.pieces[REMOVED] {
                sums.subtract(&rows[usize::from(row) * stride..]);
            }
            sums.store(&mut child[column..]);
        }
        end
    }
}

#[inline(always)]
fn prefetch_rows<C: Cpu>(cpu: C, weights: &[impl Pod], tiles: usize, rows: &[impl Copy + Into<u32>]) {
    if !C::HAS_PREFETCH {
        return;
    }
    for &row in rows {
        // The usual widths then need no loop over single tiles.
        let (wide, rest) = weights[row.into() as usize * tiles..][..tiles].as_chunks::<WIDE>();
        for tiles in wide {
            for tile in tiles {
                cpu.prefetch_lines(tile);
            }
        }
        for tile in rest {
            cpu.prefetch_lines(tile);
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
        for part in 0..VECTORS_IN_TILE {
            let mut sum = cpu.add_i16(cpu.load(&parent[column][part]), cpu.load(&added[column][part]));
            sum = cpu.sub_i16(sum, cpu.load(&first[column][part]));
            if N == 2 {
                sum = cpu.sub_i16(sum, cpu.load(&last[column][part]));
            }
            child[column][part] = cpu.lanes(sum);
        }
    }
}
