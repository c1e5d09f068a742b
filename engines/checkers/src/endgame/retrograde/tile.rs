//! Solving the positions of two bands, one of each side, given all that their conversions lead to.
//!
//! Only king steps stay inside such a tile. Every position starts as a draw. Pass N then gives each the best value
//! among its moves, and so decides just those that are N plies from a conversion.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use arrayvec::ArrayVec;
use diarch_nnue::squares;
use diarch_search::Rules;

use super::axis::{Axis, Band};
use super::lanes::{LANES, Mask, Values, improve_row, transpose};
use super::matrix::Matrix;
use super::placement::MAX_MOVES;
use crate::position::Position;

/// Passing on so many values one by one takes about as long as transposing a cell.
const NEWS_PER_TRANSPOSED_CELL: usize = 6;

/// One of the two parts in hand.
pub struct Unsolved {
    /// With the rows to move. Until its tile is solved, a position has the best value among the moves that leave
    /// both parts.
    pub to_move: Matrix,
    /// After the rows' move, in the tiles that have been solved.
    pub moved: Matrix,
    /// The distances of `to_move`, row by row, if they are wanted. Each is 1 until another is found. Threads
    /// write different ones, so relaxed access is enough.
    pub plies: Option<Vec<AtomicU8>>,
}

/// Both bands' halves of a tile. `parts[0]` has the rows of `bands[0]`.
#[inline(always)]
pub fn solve(parts: [&Unsolved; 2], bands: [&Band; 2]) -> [SolvedHalf; 2] {
    let mut one = Half::new(parts[0], bands[0], bands[1]);
    let mut other = Half::new(parts[1], bands[1], bands[0]);
    let mut plies = 0;
    loop {
        one.learn(&other, plies);
        other.learn(&one, plies);
        let is_settled = plies > 0 && one.news.is_empty() && other.news.is_empty();
        if is_settled || plies == Position::REVERSIBLE_LIMIT {
            return [one.solved, other.solved];
        }
        plies += 1;
        one.pass(plies == 1);
        other.pass(plies == 1);
    }
}

/// The rows of one band, in the blocks of the other. They are padded to whole blocks as in the matrix.
pub struct SolvedHalf {
    first_row: usize,
    /// Those of the band, counted from `first_row`.
    rows: Range<usize>,
    blocks: Range<usize>,
    to_move: Vec<Values>,
    moved: Vec<Values>,
    pub position_count: u64,
}

impl SolvedHalf {
    #[inline(always)]
    fn cells_of(&self, row: usize) -> Range<usize> {
        row * self.blocks.len()..(row + 1) * self.blocks.len()
    }

    /// No value is worse than the one that it replaces.
    pub fn store_in(&self, part: &mut Unsolved) {
        for (matrix, cells) in [(&mut part.to_move, &self.to_move), (&mut part.moved, &self.moved)] {
            for row in self.rows.clone() {
                let stored = &mut matrix.row_mut(self.first_row + row)[self.blocks.clone()];
                improve_row(stored, &cells[self.cells_of(row)]);
            }
        }
    }
}

/// The positions of one block of a row that a pass has decided.
struct News {
    row: usize,
    block: usize,
    wins: Mask,
    losses: Mask,
}

struct Half<'a> {
    part: &'a Unsolved,
    solved: SolvedHalf,
    /// By block: the lanes of the other band.
    lanes: Vec<Mask>,
    /// By cell: the best value among the conversions, and the positions in which no capture is due.
    conversions: Vec<Values>,
    quiet: Vec<Mask>,
    /// By row: the rows that its kings step to.
    king_steps: Vec<ArrayVec<u32, MAX_MOVES>>,
    /// By row: which blocks of `moved` have changed since the last pass, a bit for each number modulo 64.
    changes: Vec<u64>,
    news: Vec<News>,
}

impl<'a> Half<'a> {
    /// The first news are the positions that have no move.
    #[inline(always)]
    fn new(part: &'a Unsolved, band: &Band, other_band: &Band) -> Self {
        let (first_row, blocks) = (band.blocks().start * LANES, other_band.blocks());
        let height = band.blocks().len() * LANES;
        let rows = band.places.start - first_row..band.places.end - first_row;
        let losses = || vec![Values::default(); height * blocks.len()];
        let mut half = Self {
            part,
            lanes: blocks.clone().map(|block| other_band.lanes_in(block)).collect(),
            conversions: losses(),
            quiet: vec![Mask::NONE; height * blocks.len()],
            king_steps: vec![ArrayVec::new(); rows.end],
            changes: vec![0; height],
            news: Vec::new(),
            solved: SolvedHalf {
                first_row,
                rows: rows.clone(),
                to_move: losses(),
                moved: losses(),
                blocks,
                position_count: 0,
            },
        };
        for row in rows {
            half.set_up(row);
        }
        half
    }

    #[inline(always)]
    fn axes(&self) -> (&'a Axis, &'a Axis) {
        (&self.part.to_move.rows, &self.part.to_move.columns)
    }

    #[inline(always)]
    fn set_up(&mut self, row: usize) {
        let (rows, columns) = self.axes();
        let Self { part, solved, lanes, conversions, quiet, king_steps, news, .. } = self;
        let (placement, cells) = (rows.placements[solved.first_row + row], solved.cells_of(row));
        part.moved.offer_man_steps(placement, solved.blocks.clone(), &mut conversions[cells.clone()]);
        placement.each_step(
            placement.kings,
            #[inline(always)]
            |next| king_steps[row].push((rows.place(next) - solved.first_row) as u32),
        );

        let jumps = placement.jumps(placement.squares());
        let step_targets = placement.step_targets(placement.squares());
        let exits = part.to_move.row(solved.first_row + row);
        for (number, (cell, block)) in cells.zip(solved.blocks.clone()).enumerate() {
            let positions = columns.positions(placement, block) & lanes[number];
            quiet[cell] = positions & !columns.allowing_jumps(&jumps, block);
            conversions[cell] = conversions[cell] & quiet[cell];
            conversions[cell] |= exits[block] & positions;

            let blocked = quiet[cell] & !columns.allowing_steps(step_targets, block);
            solved.to_move[cell] = Values::draws(positions & !blocked);
            solved.moved[cell] = Values::draws(positions);
            solved.position_count += u64::from(positions.count());
            if !blocked.is_empty() {
                news.push(News { row, block: number, wins: Mask::NONE, losses: blocked });
            }
        }
    }

    /// Each pass but the first looks only at the cells from which a king steps to one that has changed.
    #[inline(always)]
    fn pass(&mut self, is_first: bool) {
        let Self { solved, king_steps, changes, news, .. } = self;
        let width = solved.blocks.len();
        news.clear();
        for row in solved.rows.clone() {
            let steps = &king_steps[row];
            let unseen = if is_first { u64::MAX } else { 0 };
            let stale = steps.iter().fold(unseen, |stale, &next| stale | changes[next as usize]);
            for first in squares(stale).map(usize::from).take_while(|&block| block < width) {
                let mut block = first;
                while block < width {
                    let (cell, mut best) = (row * width + block, Values::default());
                    for &next in steps {
                        best |= solved.moved[next as usize * width + block];
                    }
                    best = best & self.quiet[cell];
                    best |= self.conversions[cell];
                    let old = std::mem::replace(&mut solved.to_move[cell], best);
                    let (wins, losses) = (best.wins & !old.wins, old.holds & !best.holds);
                    if !(wins | losses).is_empty() {
                        news.push(News { row, block, wins, losses });
                    }
                    block += u64::BITS as usize;
                }
            }
        }
        changes.fill(0);
    }

    /// Takes over the other half's news, which are `plies` from a conversion.
    #[inline(always)]
    fn learn(&mut self, other: &Self, plies: u32) {
        let wants_distances = other.part.plies.is_some() && plies != 1;
        let count: usize = other.news.iter().map(|news| (news.wins | news.losses).count() as usize).sum();
        if wants_distances || count < NEWS_PER_TRANSPOSED_CELL * self.quiet.len() {
            self.learn_one_by_one(other, plies);
        } else {
            self.learn_all(other);
        }
    }

    #[inline(always)]
    fn learn_one_by_one(&mut self, other: &Self, plies: u32) {
        let (width, row_length) = (self.solved.blocks.len(), self.axes().0.placements.len());
        for &News { row: other_row, block: other_block, wins, losses } in &other.news {
            let (block, lane) = (other_row / LANES, other_row % LANES);
            for (decided, is_win) in [(wins, false), (losses, true)] {
                decided.each_lane(
                    #[inline(always)]
                    |other_lane| {
                        let row = other_block * LANES + other_lane;
                        let Values { wins, holds } = &mut self.solved.moved[row * width + block];
                        // A draw holds and does not win, so one bit makes it either.
                        if is_win { wins } else { holds }.toggle(lane);
                        self.changes[row] |= 1 << (block % u64::BITS as usize);
                        if let Some(all) = &other.part.plies {
                            let start =
                                (other.solved.first_row + other_row) * row_length + self.solved.first_row;
                            all[start + row].store(plies as u8, Relaxed);
                        }
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn learn_all(&mut self, other: &Self) {
        let ((rows, columns), solved) = (self.axes(), &mut self.solved);
        for (block, cells) in solved.moved.chunks_exact_mut(LANES * solved.blocks.len()).enumerate() {
            transpose(&other.solved.to_move, block, cells);
        }
        for row in solved.rows.clone() {
            let (placement, cells) = (rows.placements[solved.first_row + row], solved.cells_of(row));
            for ((values, block), &lanes) in
                solved.moved[cells].iter_mut().zip(solved.blocks.clone()).zip(&self.lanes)
            {
                *values = values.negated(columns.positions(placement, block) & lanes);
            }
        }
        self.changes.fill(u64::MAX);
    }
}
