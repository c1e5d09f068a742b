//! Every placement of one side's material, in the order of a matrix's rows or columns.
//!
//! The least advanced men come first, and the kings change fastest. They do so in the order that they have
//! in the files when the other side is to move.

use std::ops::Range;

use super::lanes::{LANES, Mask, WORDS};
use super::placement::{Jump, Material, Placement};
use crate::board::{BLACK, Square, Squares, crowning_row};
use crate::endgame::part::leading_rank;
use crate::endgame::subsets::{Subsets, count, rank};

/// A tile of two bands should fit in a core's cache.
const MAX_BAND_LENGTH: usize = 1400;

/// Placements whose men are equally advanced, so that no man's step leads from one to another.
pub struct Band {
    /// The sum of the men's rows.
    pub advancement: usize,
    pub places: Range<usize>,
}

impl Band {
    /// The blocks of lanes that the band lies in. It shares the first and the last with its neighbours.
    pub fn blocks(&self) -> Range<usize> {
        self.places.start / LANES..self.places.end.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn lanes_in(&self, block: usize) -> Mask {
        Mask::below(self.places.end - block * LANES)
            & !Mask::below(self.places.start.saturating_sub(block * LANES))
    }
}

pub struct Axis {
    pub material: Material,
    pub placements: Vec<Placement>,
    /// How many placements share one placement of the men.
    pub king_placements: usize,
    /// The placements of the men in the order of the files, and the place at which each starts here.
    pub starts: Vec<(u32, usize)>,
    pub bands: Vec<Band>,
    /// How many blocks of lanes it takes.
    pub width: usize,
    first_rank: u64,
    /// By a square as the other side numbers it, and then by block: the lanes that have no piece there.
    vacant: Vec<Mask>,
}

fn advancement(men: u32) -> usize {
    Squares(men).map(Square::row).sum()
}

impl Axis {
    pub fn new(material: Material) -> Self {
        let leads_right = |&men: &u32| material.rank.is_none_or(|rank| rank == leading_rank(men));
        let mut all_men: Vec<_> =
            Subsets::new(!crowning_row(BLACK), material.men).filter(leads_right).collect();
        let first_rank = rank(all_men[0], !0);
        all_men.sort_by_key(|&men| advancement(men));

        let king_placements = count(32 - material.men, material.kings) as usize;
        let mut starts: Vec<_> = all_men.iter().copied().zip((0..).step_by(king_placements)).collect();
        starts.sort_unstable();
        let with_kings = |&men: &u32| {
            Subsets::new(!men.reverse_bits(), material.kings)
                .map(move |kings| Placement { men, kings: kings.reverse_bits() })
        };
        let placements: Vec<_> = all_men.iter().flat_map(with_kings).collect();
        let (bands, width) = (bands(&all_men, king_placements), placements.len().div_ceil(LANES));
        let vacant = vacant_lanes(&placements, width);
        Self { material, placements, king_placements, starts, bands, width, first_rank, vacant }
    }

    #[inline(always)]
    pub fn place(&self, Placement { men, kings }: Placement) -> usize {
        let (_, start) = self.starts[(rank(men, !0) - self.first_rank) as usize];
        start + rank(kings.reverse_bits(), !men.reverse_bits()) as usize
    }

    #[inline(always)]
    fn vacant(&self, square: Square, block: usize) -> Mask {
        self.vacant[square.index() * self.width + block]
    }

    /// The lanes of a block that make a position together with the other side's placement.
    #[inline(always)]
    pub fn positions(&self, other: Placement, block: usize) -> Mask {
        let mut lanes = Mask::ALL;
        for square in Squares(other.squares()) {
            lanes = lanes & self.vacant(square, block);
        }
        lanes
    }

    /// The same for one word of a row.
    #[inline(always)]
    pub fn positions_in_word(&self, other: Placement, number: usize) -> u64 {
        let mut lanes = u64::MAX;
        for square in Squares(other.squares()) {
            lanes &= self.vacant[square.index() * self.width + number / WORDS].0[number % WORDS];
        }
        lanes
    }

    /// The lanes in which the other side can step to one of `targets`.
    #[inline(always)]
    pub fn allowing_steps(&self, targets: u32, block: usize) -> Mask {
        let mut lanes = Mask::NONE;
        for square in Squares(targets) {
            lanes = lanes | self.vacant(square, block);
        }
        lanes
    }

    /// The lanes in which the other side can make one of `jumps`.
    #[inline(always)]
    pub fn allowing_jumps(&self, jumps: &[Jump], block: usize) -> Mask {
        let mut lanes = Mask::NONE;
        for jump in jumps {
            lanes = lanes | !self.vacant(jump.over, block) & self.vacant(jump.to, block);
        }
        lanes
    }
}

fn bands(all_men: &[u32], king_placements: usize) -> Vec<Band> {
    let (mut bands, mut end) = (Vec::new(), 0);
    for group in all_men.chunk_by(|&one, &other| advancement(one) == advancement(other)) {
        let band_count = (group.len() * king_placements).div_ceil(MAX_BAND_LENGTH);
        for men in group.chunks(group.len().div_ceil(band_count)) {
            let start = end;
            end += men.len() * king_placements;
            bands.push(Band { advancement: advancement(men[0]), places: start..end });
        }
    }
    bands
}

fn vacant_lanes(placements: &[Placement], width: usize) -> Vec<Mask> {
    let all = (0..width).map(|block| Mask::below(placements.len() - block * LANES));
    let mut vacant = all.collect::<Vec<_>>().repeat(32);
    for (lane, placement) in placements.iter().enumerate() {
        for square in Squares(placement.squares().reverse_bits()) {
            vacant[square.index() * width + lane / LANES].toggle(lane % LANES);
        }
    }
    vacant
}
