//! The values of a part: a row for each placement of one side, and a lane for each placement of the other.
//!
//! Values are always for the side of the rows. It is either to move, or has just moved. A move then leads from a
//! row of the first kind to a whole row of the second.

use std::ops::Range;
use std::sync::Arc;

use diarch_nnue::{Cpu, OutOfMemory, Pages, outlined};
use rayon::prelude::*;

use super::axis::Axis;
use super::lanes::{LANES, Values, improve_row, transpose};
use super::placement::Placement;

pub struct Matrix {
    pub rows: Arc<Axis>,
    pub columns: Arc<Axis>,
    /// Row by row. The rows too are padded to whole blocks.
    pub cells: Pages<Values>,
}

impl Matrix {
    pub fn losses(rows: &Arc<Axis>, columns: &Arc<Axis>) -> Result<Self, OutOfMemory> {
        let cells = Pages::zeroed(rows.width * LANES * columns.width)?;
        Ok(Self { rows: rows.clone(), columns: columns.clone(), cells })
    }

    #[inline(always)]
    pub fn row(&self, place: usize) -> &[Values] {
        &self.cells[place * self.columns.width..][..self.columns.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, place: usize) -> &mut [Values] {
        &mut self.cells[place * self.columns.width..][..self.columns.width]
    }

    #[inline(always)]
    pub fn row_of(&self, placement: Placement) -> &[Values] {
        self.row(self.rows.place(placement))
    }

    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (Placement, &mut [Values])> {
        self.rows.placements.par_iter().copied().zip(self.cells.par_chunks_exact_mut(self.columns.width))
    }

    /// Improves some blocks of another matrix's row by each of its men's steps that leads into this one.
    #[inline(always)]
    pub fn offer_man_steps(&self, placement: Placement, blocks: Range<usize>, row: &mut [Values]) {
        let material = self.rows.material;
        placement.each_step(
            placement.men,
            #[inline(always)]
            |next| {
                if next.material(material.rank.is_some()) == material {
                    improve_row(row, &self.row_of(next)[blocks.clone()]);
                }
            },
        );
    }

    pub fn transposed(&self, cpu: impl Cpu) -> Result<Self, OutOfMemory> {
        let mut other = Self::losses(&self.columns, &self.rows)?;
        let blocks = other.cells.par_chunks_exact_mut(LANES * self.rows.width).enumerate();
        blocks.for_each(|(block, rows)| outlined!(cpu, transpose(&self.cells, block, rows)));
        Ok(other)
    }

    /// The same positions, seen by the other side.
    pub fn turned(&self, cpu: impl Cpu) -> Result<Self, OutOfMemory> {
        let mut other = self.transposed(cpu)?;
        other.par_rows_mut().for_each(|(placement, row)| {
            outlined!(cpu, {
                for (block, values) in row.iter_mut().enumerate() {
                    *values = values.negated(self.rows.positions(placement, block));
                }
            })
        });
        Ok(other)
    }

    /// Marks the positions in which a capture is due, which no file stores.
    pub fn leave_out_captures(&mut self, cpu: impl Cpu) {
        let columns = self.columns.clone();
        self.par_rows_mut().for_each(|(placement, row)| {
            outlined!(cpu, {
                let jumps = placement.jumps(placement.squares());
                for (block, values) in row.iter_mut().enumerate() {
                    values.leave_unstored(columns.allowing_jumps(&jumps, block));
                }
            })
        });
    }
}
