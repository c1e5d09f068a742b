//! A teacher's further inputs: a row of weights for each link, where one piece bears on another.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, must_cast_mut};

use crate::accumulator::{TILE, Tile};
use crate::inputs::{Inputs, View, squares};
use crate::memory::{OutOfMemory, Pages};
use crate::teacher::{TEACHER_HEADS, TEACHER_TILES};

/// No piece bears on more than eight others.
type RowList = ArrayVec<u32, { 32 * 8 }>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LinkRow {
    pub weights: [[i8; TILE]; TEACHER_TILES],
    /// For each head, a term that goes straight to the output.
    pub linear: [i32; TEACHER_HEADS],
}

/// A link's row is the sum of its pieces' base and its squares' offset, as one side sees them.
pub struct Links {
    pub rows: Pages<LinkRow>,
    /// By the piece, the one that it bears on, and whether that stands on the higher square.
    pub bases: Box<[[[Option<u32>; 2]; 16]; 16]>,
    /// By the piece, its square and the other's.
    pub offsets: Pages<[[u16; 64]; 64]>,
}

impl Links {
    /// So far no link has a row.
    pub fn zeroed(rows: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { rows: Pages::zeroed(rows)?, bases: Box::default(), offsets: Pages::zeroed(16)? })
    }

    /// The rows of a position's links under each view.
    #[inline(always)]
    pub(crate) fn rows_of<P: Inputs>(&self, position: &P, views: [View; 2]) -> [RowList; 2] {
        let (mut lists, occupied) = ([RowList::new(), RowList::new()], position.occupied());
        for from in squares(occupied) {
            let piece = position.piece_on(from);
            for to in squares(P::reach(piece, from, occupied) & occupied) {
                let other = position.piece_on(to);
                for (list, view) in lists.iter_mut().zip(views) {
                    let ((piece, from), (other, to)) = (view.sees(piece, from), view.sees(other, to));
                    if let Some(base) = self.bases[piece][other][usize::from(to > from)] {
                        list.push(base + u32::from(self.offsets[piece][from][to]));
                    }
                }
            }
        }
        lists
    }
}

/// One side's sums over the links of the last position that it saw. Most of the next one's are the same.
pub struct LinkSums {
    pub sums: [Tile; TEACHER_TILES],
    pub linear: [i32; TEACHER_HEADS],
    summed: RowList,
    /// For each row, whether it is in `summed`.
    is_summed: Vec<bool>,
}

impl LinkSums {
    pub fn new(links: &Links) -> Self {
        let (sums, linear) = Zeroable::zeroed();
        Self { sums, linear, summed: RowList::new(), is_summed: vec![false; links.rows.len()] }
    }

    #[inline(always)]
    pub fn update(&mut self, links: &Links, wanted: RowList) {
        let added = self.take_marks(&wanted, false);
        let summed = std::mem::take(&mut self.summed);
        let removed = self.take_marks(&summed, true);
        for &row in &wanted {
            self.is_summed[row as usize] = true;
        }
        if added.len() + removed.len() < wanted.len() {
            self.change(&links.rows, &added, &removed);
        } else {
            (self.sums, self.linear) = Zeroable::zeroed();
            self.change(&links.rows, &wanted, &[]);
        }
        self.summed = wanted;
    }

    /// Clears the rows' marks, and lists those whose mark was `sought`. A branch for each would often be missed.
    #[inline(always)]
    fn take_marks(&mut self, rows: &RowList, sought: bool) -> RowList {
        let (mut found, mut count) = (rows.clone(), 0);
        for &row in rows {
            found[count] = row;
            count += usize::from(std::mem::take(&mut self.is_summed[row as usize]) == sought);
        }
        found.truncate(count);
        found
    }

    #[inline(always)]
    fn change(&mut self, rows: &[LinkRow], added: &[u32], removed: &[u32]) {
        for (column, tile) in self.sums.iter_mut().enumerate() {
            let stored: &mut [i16; TILE] = must_cast_mut(tile);
            let mut sums = *stored;
            for &row in added {
                for (sum, &weight) in sums.iter_mut().zip(&rows[row as usize].weights[column]) {
                    *sum = sum.wrapping_add(weight.into());
                }
            }
            for &row in removed {
                for (sum, &weight) in sums.iter_mut().zip(&rows[row as usize].weights[column]) {
                    *sum = sum.wrapping_sub(weight.into());
                }
            }
            *stored = sums;
        }
        for (list, sign) in [(added, 1), (removed, -1)] {
            for &row in list {
                for (sum, term) in self.linear.iter_mut().zip(rows[row as usize].linear) {
                    *sum = sum.wrapping_add(term.wrapping_mul(sign));
                }
            }
        }
    }
}
