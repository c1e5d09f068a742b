//! Retrograde analysis of the positions that share one placement of the men.
//!
//! Only king steps stay inside such a subgame, so most are small enough for the cache. One pass settles what
//! the conversions decide. The rest follows backwards from there, nearest first, by taking steps back.

use std::collections::VecDeque;

use diarch_nnue::{OutOfMemory, Pages};
use diarch_search::{Rules, Verdict};

use super::slice::Slice;
use super::subsets::Subsets;
use super::value::Solution;
use crate::board::{BLACK, Square, Squares, WHITE, above, below};
use crate::moves::Move;
use crate::position::Position;

const BLOCKED: Solution = Solution { value: Verdict::Loss, plies: 0 };
const QUEUED_PLIES: u32 = 2;
/// Above the bits of an [`Entry`].
const HOPE: u16 = 1 << 11;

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
    fn after_man_step(&self, position: &Position, to: Square) -> Verdict;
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

    /// Gives `visit` each placement of the kings, by side, in index order.
    #[inline(always)]
    fn each_placement(self, mut visit: impl FnMut(Kings)) {
        for black in Subsets::new(self.room_for_kings(), self.slice.black_kings) {
            for white in Subsets::new(self.room_for_kings() ^ black, self.slice.white_kings) {
                visit([black, white]);
            }
        }
    }

    #[inline(always)]
    fn place(self, [black, white]: Kings) -> usize {
        self.slice.kings_index(black, white, self.room_for_kings()) as usize
    }

    /// The place of a position that is given as the mirror sees it.
    #[inline(always)]
    fn place_from_mirror(self, [black, white]: Kings) -> usize {
        self.place([white.reverse_bits(), black.reverse_bits()])
    }
}

/// Black's and White's.
type Kings = [u32; 2];

/// A win or loss whose predecessors have yet to hear of it.
struct Decided {
    mover: u8,
    code: u8,
    kings: Kings,
}

/// Working memory that serves one subgame after another.
///
/// It sees both halves from the first one's side of the board. A king's step then leads to a place nearby, or
/// to one that the last positions' steps were near, which matters once a subgame outgrows the cache.
pub struct Solver {
    /// By the side to move and the kings' place: an entry, and its hopes in multiples of [`HOPE`]. These are
    /// its moves that are not yet known to lose, or 0 once it is decided. Until then it is a draw.
    cells: [Pages<u16>; 2],
    /// How many positions have hopes, and so could still be decided.
    open: usize,
    /// In order of distance, from [`QUEUED_PLIES`] on. The nearer ones are too many to list.
    queue: VecDeque<Decided>,
}

impl Solver {
    pub fn new(slice: Slice) -> Result<Self, OutOfMemory> {
        let cells = || Pages::zeroed(slice.king_placements() as usize);
        Ok(Self { cells: [cells()?, cells()?], open: 0, queue: VecDeque::new() })
    }

    /// `conversions` are for `half` and for its mirror.
    #[inline(always)]
    pub fn solve(&mut self, half: Half, conversions: &[impl Conversions; 2]) {
        self.open = 0;
        self.queue.clear();
        let mut has_blocked = false;
        for (mover, conversions) in conversions.iter().enumerate() {
            has_blocked |= self.try_conversions(half, mover, conversions);
        }
        for plies in u32::from(!has_blocked)..QUEUED_PLIES {
            for mover in 0..2 {
                self.step_back_from_all(half, mover, plies);
            }
        }
        while self.open > 0
            && let Some(decided) = self.queue.pop_front()
        {
            self.step_back(half, &decided);
        }
    }

    /// Gives `visit` the entries of the half that has been solved, or those of its mirror, in index order.
    #[inline(always)]
    pub fn each_entry(&self, half: Half, of_mirror: bool, mut visit: impl FnMut(Entry)) {
        if of_mirror {
            half.mirror().each_placement(
                #[inline(always)]
                |kings| visit(Entry(self.cells[1][half.place_from_mirror(kings)] % HOPE)),
            );
        } else {
            self.cells[0].iter().for_each(|cell| visit(Entry(cell % HOPE)));
        }
    }

    /// Goes in the index order of the other side, which is to move in the positions that it looks up, so that
    /// these lie near each other. Returns whether some position has no move.
    #[inline(always)]
    fn try_conversions(&mut self, half: Half, mover: usize, conversions: &impl Conversions) -> bool {
        let (own, cells) = (if mover == 0 { half } else { half.mirror() }, &mut self.cells[mover]);
        let (mut next_place, mut has_blocked) = (0, false);
        own.mirror().each_placement(
            #[inline(always)]
            |[theirs, ours]| {
                let (black, white) = (ours.reverse_bits(), theirs.reverse_bits());
                let position =
                    Position::unchecked(own.black_men | black, own.white_men | white, black | white, BLACK);
                let (entry, hopes) = first_look(&position, conversions);
                cells[if mover == 0 { half.place([black, white]) } else { next_place }] =
                    entry.0 + u16::from(hopes) * HOPE;
                next_place += 1;
                self.open += usize::from(hopes > 0);
                has_blocked |= entry.solution() == BLOCKED;
            },
        );
        has_blocked
    }

    /// Steps back from each of the mover's wins and losses that is `plies` from a conversion.
    #[inline(always)]
    fn step_back_from_all(&mut self, half: Half, mover: usize, plies: u32) {
        if self.open == 0 {
            return;
        }
        let mut place = 0;
        half.each_placement(
            #[inline(always)]
            |kings| {
                let solution = Entry(self.cells[mover][place]).solution();
                if solution.plies == plies && solution.value != Verdict::Draw {
                    self.step_back(half, &Decided { mover: mover as u8, code: solution.code(), kings });
                }
                place += 1;
            },
        );
    }

    /// Tells each position from which a king steps to `decided`.
    #[inline(always)]
    fn step_back(&mut self, half: Half, decided: &Decided) {
        let Solution { value, plies } = Solution::from_code(decided.code);
        if plies >= Position::REVERSIBLE_LIMIT {
            return;
        }
        let code = Solution { value: -value, plies: plies + 1 }.code();
        let (mover, [black, white]) = (1 - decided.mover, decided.kings);
        let (cells, empty) = (&mut self.cells[usize::from(mover)], half.room_for_kings() ^ black ^ white);
        for to in Squares(if mover == 0 { black } else { white }) {
            for from in Squares((above(to.bit()) | below(to.bit())) & empty) {
                let step = to.bit() | from.bit();
                let kings = if mover == 0 { [black ^ step, white] } else { [black, white ^ step] };
                let cell = &mut cells[half.place(kings)];
                if *cell < HOPE {
                    continue;
                }
                *cell = if value == Verdict::Loss { *cell % HOPE } else { *cell - HOPE };
                if *cell < HOPE {
                    *cell |= u16::from(code);
                    self.open -= 1;
                    if plies + 1 >= QUEUED_PLIES {
                        self.queue.push_back(Decided { mover, code, kings });
                    }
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
        (None, 0) => BLOCKED,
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
            best = best.max(Some(-conversions.after_man_step(&position.after(Move::step(from, to)), to)));
            if best == Some(Verdict::Win) {
                return best;
            }
        }
    }
    best
}
