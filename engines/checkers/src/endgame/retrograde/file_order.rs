//! Between a matrix whose rows are to move, and the order of the files' index.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use diarch_nnue::{Cpu, outlined};
use diarch_search::Verdict;
use rayon::prelude::*;

use super::axis::Axis;
use super::lanes::{improve_word, ones, word_of};
use super::matrix::Matrix;
use super::placement::Placement;
use crate::endgame::distances::UNSTORED;
use crate::endgame::packed::{Packed, Word};
use crate::endgame::subsets::Subsets;
use crate::endgame::value::Solution;

/// Consecutive indices.
enum Stretch {
    /// Those at which two men would share a square.
    Unused(usize),
    /// Some lanes of one word of a row.
    Lanes { row: usize, word: usize, mask: u64 },
}

/// Goes through the indices that have one placement of the mover's men, in order.
#[inline(always)]
fn each_stretch(rows: &Axis, columns: &Axis, men: u32, mut visit: impl FnMut(Stretch)) {
    let placements = Subsets::new(!men, rows.material.kings).map(|kings| Placement { men, kings });
    let placements: Vec<_> = placements.map(|placement| (placement, rows.place(placement))).collect();
    let king_placements = rows.material.against(columns.material).slice.king_placements() as usize;
    for &(other_men, start) in &columns.starts {
        let (other_men, last) = (other_men.reverse_bits(), start + columns.king_placements - 1);
        if other_men & men != 0 {
            visit(Stretch::Unused(king_placements));
            continue;
        }
        let (first_word, last_word) = (start / Word::LENGTH, last / Word::LENGTH);
        let (from_start, up_to_last) =
            (u64::MAX << (start % Word::LENGTH), u64::MAX >> (!last % Word::LENGTH));
        for &(placement, row) in placements.iter().filter(|(placement, _)| placement.kings & other_men == 0) {
            for word in first_word..last_word + 1 {
                let mask = columns.positions_in_word(placement, word)
                    & if word == first_word { from_start } else { u64::MAX }
                    & if word == last_word { up_to_last } else { u64::MAX };
                visit(Stretch::Lanes { row, word, mask });
            }
        }
    }
}

pub fn pack(cpu: impl Cpu, matrix: &Matrix) -> Packed {
    let pack_men = |&(men, _): &(u32, usize)| {
        let mut packed = Packed::default();
        outlined!(
            cpu,
            each_stretch(
                &matrix.rows,
                &matrix.columns,
                men,
                #[inline(always)]
                |stretch| match stretch {
                    Stretch::Unused(count) => packed.push_unstored(count),
                    Stretch::Lanes { row, word, mask } => {
                        let Word { wins, holds } = word_of(matrix.row(row), word);
                        let (wins, holds) = (cpu.extract_bits(wins, mask), cpu.extract_bits(holds, mask));
                        packed.push(Word { wins, holds }, mask.count_ones() as usize);
                    }
                },
            )
        );
        packed
    };
    Packed::concat(matrix.rows.starts.par_iter().map(pack_men).collect())
}

/// Fills a matrix of losses.
pub fn unpack(cpu: impl Cpu, packed: &Packed, matrix: &mut Matrix) {
    let Matrix { rows, columns, cells } = matrix;
    let part = rows.material.against(columns.material);
    let groups = rows.placements.par_chunks(rows.king_placements);
    let groups = groups.zip(cells.par_chunks_mut(rows.king_placements * columns.width)).enumerate();
    groups.for_each(|(number, (placements, cells))| {
        let (men, first_row) = (placements[0].men, number * rows.king_placements);
        let mut index = part.men_index(men, columns.starts[0].0.reverse_bits()) as usize;
        outlined!(
            cpu,
            each_stretch(
                rows,
                columns,
                men,
                #[inline(always)]
                |stretch| match stretch {
                    Stretch::Unused(count) => index += count,
                    Stretch::Lanes { row, word, mask } => {
                        let Word { wins, holds } = packed.word_at(index);
                        let (wins, holds) = (cpu.deposit_bits(wins, mask), cpu.deposit_bits(holds, mask));
                        improve_word(
                            &mut cells[(row - first_row) * columns.width..],
                            word,
                            Word { wins, holds },
                        );
                        index += mask.count_ones() as usize;
                    }
                },
            )
        );
    });
}

/// The code of each index's solution. `plies` has the distances of the wins and losses, row by row.
pub fn codes(cpu: impl Cpu, matrix: &Matrix, plies: &[AtomicU8]) -> Vec<u8> {
    let Matrix { rows, columns, .. } = matrix;
    let mut codes = vec![UNSTORED; rows.material.against(columns.material).index_length() as usize];
    let length = codes.len() / rows.starts.len();
    codes.par_chunks_mut(length).zip(&rows.starts).for_each(|(codes, &(men, _))| {
        let mut index = 0;
        outlined!(
            cpu,
            each_stretch(
                rows,
                columns,
                men,
                #[inline(always)]
                |stretch| match stretch {
                    Stretch::Unused(count) => index += count,
                    Stretch::Lanes { row, word, mask } => {
                        let plies = &plies[row * columns.placements.len() + word * Word::LENGTH..];
                        let values = word_of(matrix.row(row), word);
                        for lane in ones(mask) {
                            let plies = plies[lane].load(Relaxed).into();
                            let code = |value: Verdict| Solution { value, plies }.code();
                            codes[index] = values.get(lane).map_or(UNSTORED, code);
                            index += 1;
                        }
                    }
                },
            )
        );
    });
    codes
}
