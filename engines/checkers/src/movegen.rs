//! Move generation, by shifting whole sets of pieces.

use diarch_search::{MoveList, Side};

use crate::board::{BLACK, Direction, Square, Squares, above, below};
use crate::moves::Move;
use crate::position::Position;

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

    /// The pieces of `side` that could start a jump in `direction`.
    #[inline(always)]
    fn jumpers(&self, side: Side, direction: Direction) -> u32 {
        let back = direction.opposite();
        self.movers(side, direction) & back.step(self.pieces(!side)) & back.leap(!self.occupied())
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
        each_direction!(direction => {
            let origins = self.movers(self.side, direction) & direction.opposite().step(!self.occupied());
            // A shift keeps the order of squares, so origins and targets pair up.
            for (from, to) in Squares(origins).zip(Squares(direction.step(origins))) {
                moves.push(Move::step(from, to));
            }
        });
    }

    /// How many steps start from the squares of `from`.
    #[inline(always)]
    pub(crate) fn count_steps(&self, from: u32) -> usize {
        let mut count = 0;
        each_direction!(direction => {
            let targets = direction.step(self.movers(self.side, direction) & from);
            count += (targets & !self.occupied()).count_ones();
        });
        count as usize
    }

    /// Appends every complete jump, once for each route.
    #[inline(always)]
    pub fn push_jumps(&self, moves: &mut MoveList<Move>) {
        self.each_jump(&mut |mv| moves.push(mv));
    }

    #[inline(always)]
    pub(crate) fn count_jumps(&self) -> usize {
        let mut count = 0;
        self.each_jump(&mut |_| count += 1);
        count
    }

    #[inline(always)]
    pub(crate) fn each_jump(&self, visit: &mut impl FnMut(Move)) {
        if !self.can_capture(self.side) {
            return;
        }
        each_direction!(direction => {
            for from in Squares(self.jumpers(self.side, direction)) {
                let jumper = Jumper::on(from, self);
                let victim = direction.step(from.bit());
                let to = Square::first_of(direction.leap(from.bit()));
                let mv = Move::step(from, from).leaping_on(0, direction, victim, to);
                // Most jumps are single, and need no call.
                if jumper.can_go_on(mv) { jumper.finish(mv, 1, visit) } else { visit(mv) }
            }
        });
    }
}

/// A piece in the middle of a jump. A man stays a man here, so reaching the far row ends its move.
struct Jumper {
    side: Side,
    is_king: bool,
    enemies: u32,
    /// Includes the piece's own starting square, to which a king may return.
    empty: u32,
}

impl Jumper {
    #[inline(always)]
    fn on(from: Square, position: &Position) -> Self {
        Self {
            side: position.side,
            is_king: position.kings & from.bit() != 0,
            enemies: position.theirs,
            empty: !position.occupied() | from.bit(),
        }
    }

    /// The square on which a further leap in `direction` would land, as a set of one or none.
    #[inline(always)]
    fn landing(&self, so_far: Move, direction: Direction) -> u32 {
        let allowed = self.is_king || direction.forward_for() == self.side;
        let at = if allowed { so_far.to().bit() } else { 0 };
        direction.leap(at) & direction.step(self.enemies & !so_far.captured()) & self.empty
    }

    #[inline(always)]
    fn can_go_on(&self, so_far: Move) -> bool {
        let mut landings = 0;
        each_direction!(direction => { landings |= self.landing(so_far, direction) });
        landings != 0
    }

    /// Visits every way to complete a jump that has made `leaps` leaps.
    fn finish(&self, so_far: Move, leaps: u32, visit: &mut impl FnMut(Move)) {
        let mut is_complete = true;
        each_direction!(direction => {
            let landing = self.landing(so_far, direction);
            if landing != 0 {
                is_complete = false;
                let victim = direction.step(so_far.to().bit());
                self.finish(so_far.leaping_on(leaps, direction, victim, Square::first_of(landing)), leaps + 1, visit);
            }
        });
        if is_complete {
            visit(so_far);
        }
    }
}
