//! Between a matrix whose rows are to move, and the order of the files' index.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use diarch_nnue::{Cpu, outlined, squares};
use rayon::prelude::*;

use super::axis::Axis;
use super::lanes::{improve_word, word_of};
use super::matrix::Matrix;
use super::placement::Placement;
use crate::endgame::distances::UNSTORED;
use crate::endgame::packed::{Packed, Word};
use crate::endgame::subsets::Subsets;
use crate::endgame::value::Solution;

/// Some lanes of one word of a row, whose indices are consecutive.
struct Stretch {
    /// The first of them, counted from the first index with the same men of the mover's.
    offset: usize,
    row: usize,
    word: usize,
    mask: u64,
}

/// How many indices share one placement of the mover's men.
fn group_length(rows: &Axis, columns: &Axis) -> usize {
    rows.material.against(columns.material).index_length() as usize / rows.starts.len()
}

/// Goes through those indices in order, but for the ones at which two men would share a square.
#[inline(always)]
fn each_stretch(rows: &Axis, columns: &Axis, men: u32, mut visit: impl FnMut(Stretch)) {
    let placements = Subsets::new(!men, rows.material.kings).map(|kings| Placement { men, kings });
    let placements: Vec<_> = placements.map(|placement| (placement, rows.place(placement))).collect();
    let king_placements = rows.material.against(columns.material).slice.king_placements() as usize;
    for (number, &(other_men, start)) in columns.starts.iter().enumerate() {
        let (other_men, last) = (other_men.reverse_bits(), start + columns.king_placements - 1);
        if other_men & men != 0 {
            continue;
        }
        let mut offset = number * king_placements;
        let (first_word, last_word) = (start / Word::LENGTH, last / Word::LENGTH);
        let (from_start, up_to_last) =
            (u64::MAX << (start % Word::LENGTH), u64::MAX >> (!last % Word::LENGTH));
        for &(placement, row) in placements.iter().filter(|(placement, _)| placement.kings & other_men == 0) {
            for word in first_word..last_word + 1 {
                let mask = columns.positions_in_word(placement, word)
                    & if word == first_word { from_start } else { u64::MAX }
                    & if word == last_word { up_to_last } else { u64::MAX };
                visit(Stretch { offset, row, word, mask });
                offset += mask.count_ones() as usize;
            }
        }
    }
}

pub fn pack(cpu: impl Cpu, matrix: &Matrix) -> Packed {
    let Matrix { rows, columns, .. } = matrix;
    let length = group_length(rows, columns);
    let pack_men = |&(men, _): &(u32, usize)| {
        let mut packed = Packed::default();
        outlined!(
            cpu,
            each_stretch(
                rows,
                columns,
                men,
                #[inline(always)]
                |Stretch { offset, row, word, mask }| {
                    let Word { wins, holds } = word_of(matrix.row(row), word);
                    let (wins, holds) = (cpu.extract_bits(wins, mask), cpu.extract_bits(holds, mask));
                    packed.pad_to(offset);
                    packed.push(Word { wins, holds }, mask.count_ones() as usize);
                }
            )
        );
        packed.pad_to(length);
        packed
    };
    Packed::concat(rows.starts.par_iter().map(pack_men).collect())
}

/// Fills a matrix of losses.
pub fn unpack(cpu: impl Cpu, packed: &Packed, matrix: &mut Matrix) {
    let Matrix { rows, columns, cells } = matrix;
    let part = rows.material.against(columns.material);
    let groups = rows.placements.par_chunks(rows.king_placements);
    let groups = groups.zip(cells.par_chunks_mut(rows.king_placements * columns.width)).enumerate();
    groups.for_each(|(number, (placements, cells))| {
        let (men, first_row) = (placements[0].men, number * rows.king_placements);
        let first_index = part.men_index(men, columns.starts[0].0.reverse_bits()) as usize;
        outlined!(
            cpu,
            each_stretch(
                rows,
                columns,
                men,
                #[inline(always)]
                |Stretch { offset, row, word, mask }| {
                    let Word { wins, holds } = packed.word_at(first_index + offset);
                    let (wins, holds) = (cpu.deposit_bits(wins, mask), cpu.deposit_bits(holds, mask));
                    improve_word(&mut cells[(row - first_row) * columns.width..], word, Word { wins, holds });
                }
            )
        );
    });
}

/// The code of each index's solution. `plies` has the distances of the wins and losses, row by row.
pub fn codes(cpu: impl Cpu, matrix: &Matrix, plies: &[AtomicU8]) -> Vec<u8> {
    let Matrix { rows, columns, .. } = matrix;
    let length = group_length(rows, columns);
    let mut codes = vec![UNSTORED; length * rows.starts.len()];
    codes.par_chunks_mut(length).zip(&rows.starts).for_each(|(codes, &(men, _))| {
        outlined!(
            cpu,
            each_stretch(
                rows,
                columns,
                men,
                #[inline(always)]
                |Stretch { offset, row, word, mask }| {
                    let plies = &plies[row * columns.placements.len() + word * Word::LENGTH..];
                    let values = word_of(matrix.row(row), word);
                    for (lane, code) in squares(mask).map(usize::from).zip(&mut codes[offset..]) {
                        let plies = plies[lane].load(Relaxed).into();
                        *code = values.get(lane).map_or(UNSTORED, |value| Solution { value, plies }.code());
                    }
                }
            )
        );
    });
    codes
}
