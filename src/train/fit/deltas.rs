//! From the accumulators' deltas to the feature transformer's gradients.
//!
//! Gradients are too many for any cache. So the deltas of many samples are kept, in 16 bits, and all
//! those of a feature are added up before its gradient is touched.

use anyhow::Result;
use bytemuck::Zeroable;
use diarch_nnue::{Cpu, Pages, Sums, Tile};

use super::factoriser::Factoriser;
use super::inputs::ACCUMULATORS;
use super::model::Row;

/// The chunks whose deltas a thread keeps at once. More would not stay in the last cache.
pub const CHUNKS_IN_ROUND: usize = 8;
/// Deltas are scaled so that this many can be added up in 16 bits.
const DELTAS_IN_SUM: usize = 16;
pub const LARGEST_DELTA: f32 = 2040.0;

/// One thread's deltas, and the features that each is owed to.
pub struct Deltas {
    /// By tile and accumulator.
    pub tiles: Pages<[Tile; CHUNKS_IN_ROUND * ACCUMULATORS]>,
    /// Each accumulator's rows in turn, and where each one's end.
    rows: Vec<u32>,
    row_ends: Vec<usize>,
    /// The same the other way round: each row's accumulators, and where each row's start.
    accumulators: Vec<u16>,
    starts: Vec<u32>,
    pub used_rows: Vec<usize>,
}

const _: () = assert!(CHUNKS_IN_ROUND * ACCUMULATORS <= 1 << u16::BITS);

impl Deltas {
    pub fn new(tiles: usize) -> Result<Self> {
        let tiles = Pages::zeroed(tiles)?;
        Ok(Self {
            tiles,
            rows: Vec::new(),
            row_ends: Vec::new(),
            accumulators: Vec::new(),
            starts: Vec::new(),
            used_rows: Vec::new(),
        })
    }

    /// How many accumulators have been added.
    pub fn len(&self) -> usize {
        self.row_ends.len()
    }

    /// Adds an accumulator by its features.
    #[inline(always)]
    pub fn push(&mut self, factoriser: &Factoriser, pieces: &[u16], threats: &[u32]) {
        self.rows.extend(pieces.iter().map(|&feature| u32::from(feature)));
        self.rows.push(factoriser.biases as u32);
        self.rows.extend(threats.iter().map(|threat| factoriser.threats.start as u32 + threat));
        self.row_ends.push(self.rows.len());
    }

    /// Files the accumulators by row, with a counting sort, and makes room for the next ones.
    #[inline(always)]
    pub fn sort(&mut self, factoriser: &Factoriser) {
        self.starts.clear();
        self.starts.resize(factoriser.threats.end + 2, 0);
        self.accumulators.resize(self.rows.len(), 0);
        let (starts, accumulators) = (&mut self.starts[..], &mut self.accumulators[..]);
        self.rows.iter().for_each(|&row| starts[row as usize + 2] += 1);
        self.used_rows.resize(factoriser.threats.end, 0);
        let mut used = 0;
        for row in 0..factoriser.threats.end {
            self.used_rows[used] = row;
            used += usize::from(starts[row + 2] > 0);
            starts[row + 2] += starts[row + 1];
        }
        self.used_rows.truncate(used);
        let mut start = 0;
        for (accumulator, end) in self.row_ends.drain(..).enumerate() {
            for &row in &self.rows[std::mem::replace(&mut start, end)..end] {
                let next = &mut starts[row as usize + 1];
                accumulators[*next as usize] = accumulator as u16;
                *next += 1;
            }
        }
        self.rows.clear();
    }

    #[inline(always)]
    fn accumulators_of(&self, row: usize) -> &[u16] {
        &self.accumulators[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// Adds all threads' sorted deltas for one tile, in which 1 stands for `unit`, to that tile's `gradients`.
#[inline(always)]
pub fn gather<C: Cpu>(cpu: C, all: &[&Deltas], (tile, unit): (usize, f32), gradients: &mut [Row]) {
    for deltas in all {
        let of_tile = &deltas.tiles[tile];
        for (turn, &row) in deltas.used_rows.iter().enumerate() {
            // Gradients are far off in memory, so each row is sent for some turns before its own.
            if let Some(&coming) = deltas.used_rows.get(turn + 3) {
                cpu.prefetch_lines(&gradients[coming]);
            }
            for some in deltas.accumulators_of(row).chunks(DELTAS_IN_SUM) {
                let (mut sums, mut sum) = (Sums::<C>::zero(cpu), Tile::zeroed());
                for &accumulator in some {
                    sums.add(&of_tile[usize::from(accumulator)]);
                }
                sums.store(&mut sum);
                for (gradient, &sum) in gradients[row].iter_mut().zip(sum.as_flattened()) {
                    *gradient += unit * f32::from(sum);
                }
            }
        }
    }
}
