//! Move generation, by shifting whole sets of pieces.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use diarch_search::{MoveList, Side};

use crate::board::{BLACK, Direction, Square, Squares, above, below};
use crate::moves::Move;
use crate::position::Position;

/// The first of at most nine leaps opens up to four routes, and each later one adds up to two.
const MAX_UNFINISHED_JUMPS: usize = 4 + 8 * 2;

/// Every step, by direction and then origin. Those that would leave the board are never read.
static STEPS: [Move; 128] = {
    let mut steps = [Move::step(Square::from_index(0), Square::from_index(0)); _];
    let mut index = 0;
    while index < steps.len() {
        let from = Square::from_index(index as u32);
        steps[index] = Move::step(from, Square::first_of(Direction::ALL[index / 32].step(from.bit())));
        index += 1;
    }
    steps
};

/// Runs the body once for each direction. Unlike a loop, this is sure to leave constant shifts.
macro_rules! each_direction {
    ($direction:ident => $body:block) => {
        each_direction!($direction => $body DownLeft DownRight UpLeft UpRight)
    };
    ($direction:ident => $body:block $($name:ident)+) => {
        $({
            let $direction = Direction::$name;
            $body
        })+
    };
}

impl Position {
    /// The pieces of `side` that may move in `direction`.
    #[inline(always)]
    fn movers(&self, side: Side, direction: Direction) -> u32 {
        let pieces = self.pieces(side);
        if direction.forward_for() == side { pieces } else { pieces & self.kings }
    }

    /// The squares from which a piece of `side` could leap in `direction`.
    #[inline(always)]
    fn springboards(&self, side: Side, direction: Direction) -> u32 {
        let back = direction.opposite();
        back.step(self.pieces(!side)) & back.leap(!self.occupied())
    }

    /// The pieces of `side` that could start a jump in `direction`.
    #[inline(always)]
    fn jumpers(&self, side: Side, direction: Direction) -> u32 {
        self.movers(side, direction) & self.springboards(side, direction)
    }

    #[inline(always)]
    fn all_jumpers(&self, side: Side) -> u32 {
        let mut jumpers = 0;
        each_direction!(direction => { jumpers |= self.jumpers(side, direction) });
        jumpers
    }

    /// Whether `side` would have to capture if it were to move.
    #[inline(always)]
    pub fn can_capture(&self, side: Side) -> bool {
        self.all_jumpers(side) != 0
    }

    /// The empty squares that the side to move could step to from `from`.
    #[inline(always)]
    pub(crate) fn step_targets(&self, from: u32) -> u32 {
        let (men_and_kings, kings) = (from & self.ours, from & self.ours & self.kings);
        let (down, up) = if self.side == BLACK { (men_and_kings, kings) } else { (kings, men_and_kings) };
        (below(down) | above(up)) & !self.occupied()
    }

    /// Whether the side to move could play this step if no capture were due.
    #[inline(always)]
    pub fn can_step(&self, from: Square, to: Square) -> bool {
        self.step_targets(from.bit()) & to.bit() != 0
    }

    /// Appends the steps, which are legal only when no capture is due.
    #[inline(always)]
    pub fn push_steps(&self, moves: &mut MoveList<Move>) {
        self.each_step(&mut |mv| moves.push(mv));
    }

    #[inline(always)]
    pub(crate) fn each_step(&self, visit: &mut impl FnMut(Move)) {
        // One loop over all four directions has one exit to mispredict.
        let mut steps = 0;
        each_direction!(direction => {
            let origins = self.movers(self.side, direction) & direction.opposite().step(!self.occupied());
            steps |= u128::from(origins) << (32 * direction as u32);
        });
        while steps != 0 {
            visit(STEPS[steps.trailing_zeros() as usize]);
            steps &= steps - 1;
        }
    }

    /// Appends every complete jump, once for each route.
    #[inline(always)]
    pub fn push_jumps(&self, moves: &mut MoveList<Move>) {
        self.each_jump(&mut |mv| moves.push(mv));
    }

    /// The number of legal moves. `forward` is the two directions of the mover's men.
    #[inline(always)]
    pub(crate) fn count_moves_towards(&self, forward: [Direction; 2]) -> usize {
        let [left, right] = forward;
        let (to_left, to_right) = (self.springboards(self.side, left), self.springboards(self.side, right));
        let leap_on = |from: u32| left.leap(from & to_left) | right.leap(from & to_right);
        // A man leaps at most three times. Unless a route forks on the way, each first leap is one move.
        let landings = leap_on(self.ours);
        let forks = to_left & to_right & (landings | leap_on(landings));
        let kings = self.ours & self.kings;
        if forks != 0 || kings != 0 && self.all_jumpers(self.side) & kings != 0 {
            let mut count = 0;
            self.each_jump(&mut |_| count += 1);
            return count;
        }
        let jumps = (self.ours & to_left).count_ones() + (self.ours & to_right).count_ones();
        let steps = |direction: Direction, from| (direction.step(from) & !self.occupied()).count_ones();
        let mut all_steps = steps(left, self.ours) + steps(right, self.ours);
        if kings != 0 {
            all_steps += steps(left.opposite(), kings) + steps(right.opposite(), kings);
        }
        select_unpredictable(jumps == 0, all_steps, jumps) as usize
    }

    /// A stack stands in for recursion, so that `visit` is inlined and its move list need not be copied.
    #[inline(always)]
    pub(crate) fn each_jump(&self, visit: &mut impl FnMut(Move)) {
        for from in Squares(self.all_jumpers(self.side)) {
            let mut unfinished = ArrayVec::<_, MAX_UNFINISHED_JUMPS>::new();
            unfinished.push(Move::step(from, from));
            while let Some(so_far) = unfinished.pop() {
                match self.landings(so_far) {
                    0 => visit(so_far),
                    landings => Squares(landings).for_each(|to| unfinished.push(so_far.leaping_on(to))),
                }
            }
        }
    }

    /// Where a jump could land next. A man stays a man here, so reaching the far row ends its move.
    #[inline(always)]
    fn landings(&self, so_far: Move) -> u32 {
        let (origin, victims) = (so_far.from().bit(), self.theirs & !so_far.captured());
        let mut landings = 0;
        each_direction!(direction => {
            let at = if self.movers(self.side, direction) & origin != 0 { so_far.to().bit() } else { 0 };
            landings |= direction.leap(at) & direction.step(victims);
        });
        // A king may come back to the square that it left.
        landings & (!self.occupied() | origin)
    }
}
