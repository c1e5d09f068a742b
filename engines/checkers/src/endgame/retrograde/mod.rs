//! Retrograde analysis of a part together with its mirror, hundreds of positions to an instruction.
//!
//! A part is a matrix of bits: a row for each placement of the mover's pieces, and a lane for each of the other
//! side's. A step changes only the row, so it is made in all lanes at once, and a transposition passes the turn.
//! Bit maps for this job go back to Ken Thompson's chess databases.
//!
//! Captures, and men's steps that leave the two parts, come first, from the files. Men never retreat, so the
//! rest goes tile by tile from the most advanced men to the least. Equally advanced tiles are solved in parallel.

mod axis;
mod captures;
mod file_order;
mod finished;
mod lanes;
mod matrix;
mod placement;
mod removals;
mod tile;

use std::cmp::Reverse;
use std::sync::atomic::AtomicU8;

use diarch_nnue::{Cpu, CpuTask, outlined};
use rayon::prelude::*;

use self::axis::Band;
pub use self::finished::Finished;
use self::matrix::Matrix;
use self::placement::Material;
use self::tile::Unsolved;
use super::BuildError;
use super::packed::Packed;
use super::part::Part;

/// What the files of a part hold, in the order of its index.
pub struct Solved {
    pub part: Part,
    pub values: Packed,
    /// The codes of the solutions, for a whole slice.
    pub codes: Option<Vec<u8>>,
}

impl Solved {
    /// The captures have been left out of both matrices.
    fn pack(
        cpu: impl Cpu,
        matrix: &Matrix,
        mirror: &Matrix,
        plies: Option<&[AtomicU8]>,
    ) -> Result<Self, BuildError> {
        let part = matrix.rows.material.against(matrix.columns.material);
        let Some(plies) = plies else {
            return Ok(Self { part, values: file_order::pack(cpu, matrix), codes: None });
        };
        // The values of a whole slice also leave out the positions in which the other side could capture.
        let mut quiet = mirror.transposed(cpu)?;
        quiet.cells.par_iter_mut().zip(&*matrix.cells).for_each(|(cell, &values)| {
            let threatened = std::mem::replace(cell, values).unstored();
            cell.leave_unstored(threatened);
        });
        Ok(Self {
            part,
            values: file_order::pack(cpu, &quiet),
            codes: Some(file_order::codes(cpu, matrix, plies)),
        })
    }
}

/// Solves a part and its mirror, once all that their conversions lead to has been written.
pub struct Solve<'a, 'b> {
    pub part: Part,
    pub finished: &'a mut Finished<'b>,
    /// Hears how many more positions have been solved.
    pub report: &'a dyn Fn(u64),
}

impl CpuTask for Solve<'_, '_> {
    type Output = Result<Vec<Solved>, BuildError>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self { part, finished, report } = self;
        let mut parts: Vec<_> =
            part.pair().map(|part| try_exits(cpu, part, finished)).collect::<Result<_, _>>()?;
        solve_tiles(cpu, &mut parts, report);
        let (mut matrices, plies): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|part| (part.to_move, part.plies)).unzip();
        matrices.iter_mut().for_each(|matrix| matrix.leave_out_captures(cpu));
        let mirror = |number: usize| &matrices[matrices.len() - 1 - number];
        let pack =
            |number: usize| Solved::pack(cpu, &matrices[number], mirror(number), plies[number].as_deref());
        (0..matrices.len()).map(pack).collect()
    }
}

/// Tries the moves that lead out of a part and its mirror.
fn try_exits(cpu: impl Cpu, part: Part, finished: &mut Finished) -> Result<Unsolved, BuildError> {
    let [mover, other] = [part, part.mirror()].map(Material::of_mover);
    let (rows, columns) = (finished.axis(mover), finished.axis(other));
    let mut to_move = Matrix::losses(&rows, &columns)?;
    for material in mover.after_advance(1).into_iter().filter(|&material| material != mover) {
        let exit = finished.after_move(cpu, material, other)?;
        to_move.par_rows_mut().for_each(|(placement, row)| {
            outlined!(cpu, exit.offer_man_steps(placement, 0..columns.width, row));
        });
    }
    captures::resolve(cpu, &mut to_move, finished)?;
    let ones = || (0..rows.placements.len() * columns.placements.len()).map(|_| AtomicU8::new(1)).collect();
    Ok(Unsolved { to_move, moved: Matrix::losses(&rows, &columns)?, plies: part.ranks.is_none().then(ones) })
}

/// `parts` are a part and its mirror, or one that is its own.
fn solve_tiles(cpu: impl Cpu, parts: &mut [Unsolved], report: &dyn Fn(u64)) {
    let (rows, columns) = (parts[0].to_move.rows.clone(), parts[0].to_move.columns.clone());
    let (mirror, is_own_mirror) = (parts.len() - 1, parts.len() == 1);
    let all_tiles = rows.bands.iter().flat_map(|row| columns.bands.iter().map(move |column| [row, column]));
    // In a part that is its own mirror, each tile also solves the one across the diagonal.
    let mut tiles: Vec<_> =
        all_tiles.filter(|[row, column]| !is_own_mirror || row.places.start <= column.places.start).collect();
    let advancement = |[row, column]: &[&Band; 2]| row.advancement + column.advancement;
    tiles.sort_by_key(|tile| Reverse(advancement(tile)));

    for round in tiles.chunk_by(|one, other| advancement(one) == advancement(other)) {
        let solve = |&bands| outlined!(cpu, tile::solve([&parts[0], &parts[mirror]], bands));
        let solved: Vec<_> = round.par_iter().map(solve).collect();
        for ([row, column], halves) in round.iter().zip(solved) {
            let distinct_halves = if is_own_mirror && row.places == column.places { 1 } else { 2 };
            for (half, part) in halves.iter().zip([0, mirror]).take(distinct_halves) {
                half.store_in(&mut parts[part]);
                report(half.position_count);
            }
        }
    }
}
