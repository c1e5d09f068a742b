//! Retrograde analysis of the positions that share one placement of the men.
//!
//! Only king steps stay inside such a subgame, so it is small enough for the cache. One pass settles what
//! the conversions decide. The rest follows backwards from there, nearest first, by taking steps back.

use std::collections::VecDeque;

use diarch_search::{Rules, Verdict};

use super::slice::Slice;
use super::subsets::Subsets;
use super::value::Solution;
use crate::board::{BLACK, Squares, WHITE, above, below, crowning_row};
use crate::moves::Move;
use crate::position::Position;

/// What a build knows about one index.
#[derive(Clone, Copy)]
pub struct Entry(pub u16);

impl Entry {
    const IS_POSITION: u16 = 1 << 8;
    const CAPTURE_DUE: u16 = 1 << 9;
    const CAPTURE_THREATENED: u16 = 1 << 10;

    pub const UNUSED: Self = Self(0);

    #[inline(always)]
    pub fn solution(self) -> Solution {
        Solution::from_code(self.0 as u8)
    }

    /// The solution of a position in which no capture is due.
    #[inline(always)]
    pub fn stored_solution(self) -> Option<Solution> {
        (self.0 & (Self::IS_POSITION | Self::CAPTURE_DUE) == Self::IS_POSITION).then_some(self.solution())
    }

    /// The value of a position in which neither side could capture.
    #[inline(always)]
    pub fn quiet_value(self) -> Option<Verdict> {
        (self.0 & !0xff == Self::IS_POSITION).then_some(self.solution().value)
    }
}

/// The values of the positions that conversions lead to.
pub trait Conversions {
    /// The value of a position in which a capture is due.
    fn capture(&self, position: &Position) -> Verdict;

    /// The value of the position after a man's step, for the side that is then to move.
    fn after_man_step(&self, position: &Position, crowns: bool) -> Verdict;
}

/// The positions of a subgame in which one side is to move, seen with that side as Black.
#[derive(Clone, Copy)]
pub struct Half {
    pub slice: Slice,
    pub black_men: u32,
    pub white_men: u32,
}

impl Half {
    #[inline(always)]
    pub fn mirror(self) -> Self {
        Self {
            slice: self.slice.mirror(),
            black_men: self.white_men.reverse_bits(),
            white_men: self.black_men.reverse_bits(),
        }
    }

    #[inline(always)]
    fn room_for_kings(self) -> u32 {
        !(self.black_men | self.white_men)
    }
}

/// A win or loss whose predecessors have yet to hear of it.
struct Decided {
    half: u8,
    code: u8,
    black_kings: u32,
    white_kings: u32,
}

/// Working memory that serves one subgame after another.
#[derive(Default)]
pub struct Solver {
    /// By half and king placement. A position is a draw until it is decided.
    entries: [Vec<Entry>; 2],
    /// For each open position, how many of its moves are not yet known to lose; 0 once it is decided.
    hopes: [Vec<u8>; 2],
    /// How many positions are open and have a king step, and so could still be decided.
    open: usize,
    /// In order of distance.
    queue: VecDeque<Decided>,
}

impl Solver {
    /// The entries of `half` and of its mirror, in index order.
    #[inline(always)]
    pub fn solve(&mut self, half: Half, conversions: &impl Conversions) -> &[Vec<Entry>; 2] {
        let halves = [half, half.mirror()];
        self.open = 0;
        self.queue.clear();
        for (number, half) in (0..).zip(halves) {
            self.try_conversions(number, half, conversions);
        }
        while self.open > 0
            && let Some(decided) = self.queue.pop_front()
        {
            self.step_back(&decided, halves[usize::from(1 - decided.half)]);
        }
        &self.entries
    }

    #[inline(always)]
    fn try_conversions(&mut self, number: u8, half: Half, conversions: &impl Conversions) {
        let (entries, hopes) = (&mut self.entries[usize::from(number)], &mut self.hopes[usize::from(number)]);
        entries.clear();
        hopes.clear();
        for black_kings in Subsets::new(half.room_for_kings(), half.slice.black_kings) {
            for white_kings in Subsets::new(half.room_for_kings() ^ black_kings, half.slice.white_kings) {
                let (black, white) = (half.black_men | black_kings, half.white_men | white_kings);
                let position = Position::unchecked(black, white, black_kings | white_kings, BLACK);
                let (entry, hope) = first_look(&position, conversions);
                entries.push(entry);
                hopes.push(hope);
                self.open += usize::from(hope > 0);
                let decided = Decided { half: number, code: entry.0 as u8, black_kings, white_kings };
                match entry.solution() {
                    Solution { value: Verdict::Draw, .. } => {}
                    Solution { plies: 0, .. } => self.queue.push_front(decided),
                    _ => self.queue.push_back(decided),
                }
            }
        }
    }

    /// Tells each position of `earlier` from which a king steps to `decided`.
    #[inline(always)]
    fn step_back(&mut self, decided: &Decided, earlier: Half) {
        let Solution { value, plies } = Solution::from_code(decided.code);
        if plies >= Position::REVERSIBLE_LIMIT {
            return;
        }
        let code = Solution { value: -value, plies: plies + 1 }.code();
        let half = 1 - decided.half;
        let (entries, hopes) = (&mut self.entries[usize::from(half)], &mut self.hopes[usize::from(half)]);
        let (movers, white_kings) = (decided.white_kings.reverse_bits(), decided.black_kings.reverse_bits());
        let room = earlier.room_for_kings();
        for to in Squares(movers) {
            for from in Squares((above(to.bit()) | below(to.bit())) & (room ^ movers ^ white_kings)) {
                let black_kings = movers ^ to.bit() ^ from.bit();
                let index = earlier.slice.kings_index(black_kings, white_kings, room) as usize;
                let hope = &mut hopes[index];
                if *hope == 0 {
                    continue;
                }
                *hope = if value == Verdict::Loss { 0 } else { *hope - 1 };
                if *hope == 0 {
                    entries[index].0 |= u16::from(code);
                    self.open -= 1;
                    self.queue.push_back(Decided { half, code, black_kings, white_kings });
                }
            }
        }
    }
}

/// The entry of a position as far as its conversions decide it, and its hopes if they leave it open.
#[inline(always)]
fn first_look(position: &Position, conversions: &impl Conversions) -> (Entry, u8) {
    if position.can_capture(BLACK) {
        let solution = Solution::by_conversion(conversions.capture(position));
        return (Entry(Entry::IS_POSITION | Entry::CAPTURE_DUE | u16::from(solution.code())), 0);
    }
    let flags = Entry::IS_POSITION | if position.can_capture(WHITE) { Entry::CAPTURE_THREATENED } else { 0 };
    let best = best_man_step(position, conversions);
    let solution = match (best, position.count_steps(position.kings) as u8) {
        (None, 0) => Solution { value: Verdict::Loss, plies: 0 },
        (Some(value @ Verdict::Win), _) | (Some(value), 0) => Solution::by_conversion(value),
        // A man's step that draws is a hope that nothing takes away.
        (_, steps) => return (Entry(flags), steps + u8::from(best == Some(Verdict::Draw))),
    };
    (Entry(flags | u16::from(solution.code())), 0)
}

/// `None` if no man can step.
#[inline(always)]
fn best_man_step(position: &Position, conversions: &impl Conversions) -> Option<Verdict> {
    let mut best = None;
    for from in Squares(position.men(BLACK)) {
        for to in Squares(below(from.bit()) & !position.occupied()) {
            let crowns = to.bit() & crowning_row(BLACK) != 0;
            best = best.max(Some(-conversions.after_man_step(&position.after(Move::step(from, to)), crowns)));
            if best == Some(Verdict::Win) {
                return best;
            }
        }
    }
    best
}
