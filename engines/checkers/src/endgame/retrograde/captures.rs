//! The values of the positions in which a capture is due, from the parts with fewer pieces.

use std::sync::Arc;

use diarch_nnue::{Cpu, outlined};
use rayon::prelude::*;

use super::axis::Axis;
use super::finished::Finished;
use super::lanes::{Mask, Values};
use super::matrix::Matrix;
use super::placement::{Jump, Material, Placement};
use super::removals::Removals;
use crate::endgame::BuildError;
use crate::endgame::part::{MAN_RANKS, leading_rank};

const ROWS_PER_JUMP: u32 = 2;
/// The one row that there is once the last piece has been taken.
const ALL_TAKEN: &[Values] = &[Values { wins: Mask::ALL, holds: Mask::ALL }];

/// Gives each position of `matrix` in which a capture is due its value. The side of the rows is to move.
pub fn resolve(cpu: impl Cpu, matrix: &mut Matrix, finished: &mut Finished) -> Result<(), BuildError> {
    let start = Stage::new(cpu, matrix.rows.material, &matrix.columns, 0, finished)?;
    let scratch = || vec![Values::default(); start.scratch_length()];
    matrix.par_rows_mut().for_each_init(scratch, |scratch, (placement, row)| {
        outlined!(cpu, start.jump(cpu, placement, &placement.jumps(placement.squares()), row, scratch))
    });
    Ok(())
}

/// By whether the move has crowned a man, and then by the rank of the mover's leading man.
type Ends = [[Option<Arc<Matrix>>; MAN_RANKS as usize + 1]; 2];

/// How far a capture has got: what is left of the other side's material.
struct Stage {
    columns: Arc<Axis>,
    /// The values if the move ends here.
    ends: Ends,
    removals: Arc<Removals>,
    /// One for each axis of the removals.
    next: Vec<Self>,
}

impl Stage {
    fn new(
        cpu: impl Cpu,
        mover: Material,
        columns: &Arc<Axis>,
        taken: u32,
        finished: &mut Finished,
    ) -> Result<Self, BuildError> {
        let (left, mut ends) = (columns.material, Ends::default());
        if taken > 0 && left.pieces() > 0 {
            for material in mover.after_advance(ROWS_PER_JUMP * taken) {
                // A capture can lead from a split slice to a whole one, which has no ranks.
                let moved = Material { rank: left.rank.and(material.rank), ..material };
                let matrix = finished.after_capture(cpu, moved, left)?;
                let by_rank = &mut ends[usize::from(material.men < mover.men)];
                match material.rank {
                    Some(rank) => by_rank[rank as usize] = Some(matrix),
                    None => by_rank.fill(Some(matrix)),
                }
            }
        }
        let removals = finished.removals(left, mover.pieces());
        let next = removals.axes.iter().map(|axis| Self::new(cpu, mover, axis, taken + 1, finished));
        Ok(Self { columns: columns.clone(), ends, next: next.collect::<Result<_, _>>()?, removals })
    }

    fn scratch_length(&self) -> usize {
        self.next.iter().map(|stage| stage.columns.width + stage.scratch_length()).max().unwrap_or(0)
    }

    #[inline(always)]
    fn row_at_end(&self, placement: Placement, has_crowned: bool) -> &[Values] {
        if self.next.is_empty() {
            return ALL_TAKEN;
        }
        let matrix = &self.ends[usize::from(has_crowned)][leading_rank(placement.men) as usize];
        matrix.as_ref().expect("every end of a capture is loaded").row_of(placement)
    }

    /// In the lanes of `row` that allow one of `jumps`, puts the value of the best way to go on capturing.
    #[inline(always)]
    fn jump(
        &self,
        cpu: impl Cpu,
        placement: Placement,
        jumps: &[Jump],
        row: &mut [Values],
        scratch: &mut [Values],
    ) {
        for (block, values) in row.iter_mut().enumerate() {
            *values = *values & !self.columns.allowing_jumps(jumps, block);
        }
        for jump in jumps {
            let next = placement.after(jump.from, jump.to);
            let has_crowned = next.men.count_ones() < placement.men.count_ones();
            let further = next.jumps(if has_crowned { 0 } else { jump.to.bit() });
            for removal in self.removals.on(jump.over) {
                let stage = &self.next[removal.axis];
                // Lanes with a piece on the landing square are no positions there, so they offer nothing.
                let mut values = stage.row_at_end(next, has_crowned);
                if !further.is_empty() && !stage.next.is_empty() {
                    let (copy, scratch) = scratch.split_at_mut(values.len());
                    copy.copy_from_slice(values);
                    outlined!(cpu, stage.jump(cpu, next, &further, copy, scratch));
                    values = copy;
                }
                removal.offer(cpu, values, row);
            }
        }
        for (block, values) in row.iter_mut().enumerate() {
            *values = *values & self.columns.positions(placement, block);
        }
    }
}
