//! Where the lanes of an axis go when a piece is captured.
//!
//! Placements mostly keep their order when each loses the piece on one square. So many lanes at a time can be
//! fetched from the smaller axis, by picking bits out of one word and spreading them over another.

use std::sync::Arc;

use diarch_nnue::Cpu;

use super::axis::Axis;
use super::lanes::{Values, improve_word, word_of};
use super::placement::Material;
use crate::board::{Square, Squares};
use crate::endgame::packed::Word;

/// Some lanes of one word of a row.
#[derive(Clone, Copy)]
struct Selection {
    word: usize,
    mask: u64,
}

impl Selection {
    fn of(lane: usize) -> Self {
        Self { word: lane / Word::LENGTH, mask: 1 << (lane % Word::LENGTH) }
    }

    fn comes_before_in_word(self, later: Self) -> bool {
        self.word == later.word && self.mask < later.mask
    }
}

/// The placements that have a piece on one square, and the same material without it.
pub struct Removal {
    /// That material, by its number in [`Removals::axes`].
    pub axis: usize,
    /// Lanes before the capture, and the same ones after it, in the same order.
    pairs: Vec<[Selection; 2]>,
}

impl Removal {
    fn add(&mut self, [before, after]: [Selection; 2]) {
        match self.pairs.last_mut() {
            Some([one, other]) if one.comes_before_in_word(before) && other.comes_before_in_word(after) => {
                (one.mask, other.mask) = (one.mask | before.mask, other.mask | after.mask);
            }
            _ => self.pairs.push([before, after]),
        }
    }

    /// Improves `row` by the values that its lanes have after the capture.
    #[inline(always)]
    pub fn offer(&self, cpu: impl Cpu, values_after: &[Values], row: &mut [Values]) {
        for [before, after] in &self.pairs {
            let word = word_of(values_after, after.word).map(
                #[inline(always)]
                |bits| cpu.deposit_bits(cpu.extract_bits(bits, after.mask), before.mask),
            );
            improve_word(row, before.word, word);
        }
    }
}

pub struct Removals {
    /// One for each material that can be left.
    pub axes: Vec<Arc<Axis>>,
    /// By the square as the capturing side numbers it.
    by_square: [Vec<Removal>; 32],
}

impl Removals {
    /// `is_split` is about the slices that a capture leads to.
    pub fn new(axis: &Axis, is_split: bool, mut axis_of: impl FnMut(Material) -> Arc<Axis>) -> Self {
        let mut axes: Vec<Arc<Axis>> = Vec::new();
        let mut by_square: [Vec<Removal>; 32] = Default::default();
        for (lane, placement) in axis.placements.iter().enumerate() {
            for square in Squares(placement.squares()) {
                let rest = placement.without(square);
                let material = rest.material(is_split);
                let number = find_or_push(&mut axes, |axis| axis.material == material, || axis_of(material));
                let removals = &mut by_square[31 - square.index()];
                let new = || Removal { axis: number, pairs: Vec::new() };
                let place = find_or_push(removals, |removal| removal.axis == number, new);
                removals[place].add([lane, axes[number].place(rest)].map(Selection::of));
            }
        }
        Self { axes, by_square }
    }

    #[inline(always)]
    pub fn on(&self, square: Square) -> &[Removal] {
        &self.by_square[square.index()]
    }
}

fn find_or_push<T>(list: &mut Vec<T>, is_wanted: impl FnMut(&T) -> bool, new: impl FnOnce() -> T) -> usize {
    list.iter().position(is_wanted).unwrap_or_else(|| {
        list.push(new());
        list.len() - 1
    })
}
