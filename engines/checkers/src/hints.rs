//! Hints for the network: who can move without being taken, and who has the opposition. Games turn on
//! running out of safe moves, which a sum over pieces and squares is slow to learn.
//!
//! They say nothing of what a fact is worth; training finds that. A network's file depends on their
//! numbers, so those never change.

use diarch_nnue::Planes;
use diarch_search::Side;

use crate::board::{BLACK, Direction, INDENTED_ROWS, Squares, WHITE, crowning_row};

/// Where each family of hints starts among one side's.
const STEPS: usize = 0;
const KINGS: usize = STEPS + 2 * 32;
const FREEDOM: usize = KINGS + 3 * 32;
const ROOM: usize = FREEDOM + 8 * 3 * 2;
const FOR_ONE_SIDE: usize = ROOM + 12 * (LOOK_AHEAD + 1);
const OPPOSITION: usize = 2 * FOR_ONE_SIDE;

pub const COUNT: usize = OPPOSITION + 2 * 5 * 2;

/// How many steps ahead the men's room is measured.
const LOOK_AHEAD: usize = 4;

/// One side's pieces, and the squares to which they cannot step without being taken.
struct Army {
    side: Side,
    men: u32,
    kings: u32,
    /// By direction, the empty squares that a step is safe to end on.
    havens: [u32; 4],
    /// The pieces that stand where an enemy would land, and so cannot leave.
    backing: u32,
    is_threatened: bool,
}

/// The mover's hints come first.
#[inline(always)]
pub fn visit_all(planes: &Planes, mover: usize, mut visit: impl FnMut(usize)) {
    let [black, white] = [Army::new(planes, BLACK), Army::new(planes, WHITE)];
    let first = FOR_ONE_SIDE * (mover & 1);
    black.describe(
        #[inline(always)]
        |hint| visit(first + hint),
    );
    white.describe(
        #[inline(always)]
        |hint| visit(FOR_ONE_SIDE - first + hint),
    );

    // The opposition is the parity of the pieces on every other row, from the mover's own.
    let (blacks, whites) = (black.men | black.kings, white.men | white.kings);
    let (ours, theirs, rows) =
        if first == 0 { (blacks, whites, INDENTED_ROWS) } else { (whites, blacks, !INDENTED_ROWS) };
    let lead = (ours.count_ones() + 2).saturating_sub(theirs.count_ones()).min(4);
    let parity = ((ours | theirs) & rows).count_ones() % 2;
    visit(OPPOSITION + 10 * usize::from(black.kings | white.kings != 0) + (2 * lead + parity) as usize);
}

impl Army {
    #[inline(always)]
    fn new(planes: &Planes, side: Side) -> Self {
        let of = |side: Side| (planes[side.index()] as u32, planes[2 + side.index()] as u32);
        let ((men, kings), (enemy_men, enemy_kings)) = (of(side), of(!side));
        let empty = !(men | kings | enemy_men | enemy_kings);
        let (mut havens, mut exposed, mut backing) = ([0; 4], 0, 0);
        for heading in Direction::ALL {
            let jumpers = if heading.forward_for() == side { enemy_kings } else { enemy_kings | enemy_men };
            let touched = heading.step(jumpers);
            exposed |= touched & heading.opposite().step(empty);
            backing |= heading.step(touched & (men | kings));
            // A step straight at an enemy leaves it the square to land on.
            havens[heading.opposite() as usize] = empty & !touched;
        }
        havens.iter_mut().for_each(|haven| *haven &= !exposed);
        Self { side, men, kings, havens, backing, is_threatened: (men | kings) & exposed != 0 }
    }

    #[inline(always)]
    fn describe(&self, mut visit: impl FnMut(usize)) {
        let turn = 31 * self.side.index();
        let [left, right] = self.forward();
        let mut steps = u64::from(self.safe_origins(left) & self.men)
            | u64::from(self.safe_origins(right) & self.men) << 32;
        let step_count = steps.count_ones().min(7) as usize;
        while steps != 0 {
            visit(STEPS + (steps.trailing_zeros() as usize ^ turn));
            steps &= steps - 1;
        }

        let (mut once, mut twice) = (0, 0);
        for direction in Direction::ALL {
            let origins = self.safe_origins(direction) & self.kings;
            (once, twice) = (once | origins, twice | once & origins);
        }
        for king in Squares(self.kings) {
            let ways = usize::from(once & king.bit() != 0) + usize::from(twice & king.bit() != 0);
            visit(KINGS + 32 * ways + (king.index() ^ turn));
        }
        let free_kings = once.count_ones().min(2) as usize;
        visit(FREEDOM + 24 * usize::from(self.is_threatened) + 8 * free_kings + step_count);
        visit(ROOM + self.room());
    }

    /// How many squares the men could reach safely if the enemy stood still, and how soon one would crown.
    #[inline(always)]
    fn room(&self) -> usize {
        let [left, right] = self.forward();
        let (mut front, mut reached, mut crowned_for) = (self.men & !self.backing, 0, 0);
        for _ in 0..LOOK_AHEAD {
            front = left.step(front) & self.havens[left as usize]
                | right.step(front) & self.havens[right as usize];
            reached |= front;
            crowned_for += usize::from(reached & crowning_row(self.side) != 0);
        }
        12 * crowned_for + reached.count_ones().min(11) as usize
    }

    /// The men's two directions, in an order that is the same from either side of the board.
    #[inline(always)]
    fn forward(&self) -> [Direction; 2] {
        match self.side {
            BLACK => [Direction::DownLeft, Direction::DownRight],
            WHITE => [Direction::UpRight, Direction::UpLeft],
        }
    }

    #[inline(always)]
    fn safe_origins(&self, direction: Direction) -> u32 {
        direction.opposite().step(self.havens[direction as usize]) & !self.backing
    }
}

#[cfg(test)]
mod tests {
    use diarch_nnue::Inputs;
    use diarch_search::{Notation, Rules};

    use super::*;
    use crate::position::Position;

    fn hints(planes: &Planes, mover: usize) -> Vec<usize> {
        let mut hints = Vec::new();
        visit_all(planes, mover, |hint| hints.push(hint));
        hints.sort_unstable();
        hints
    }

    fn positions() -> impl Iterator<Item = Position> {
        let mut random = fastrand::Rng::with_seed(4);
        let next = move |position: &Position| {
            Some(random.choice(position.legal_moves()).map_or(Position::start(), |mv| position.after(mv)))
        };
        std::iter::successors(Some(Position::start()), next).take(5000)
    }

    #[test]
    fn the_numbers_are_those_that_networks_were_trained_with() {
        let position = Position::from_fen("B:WK19:B10").unwrap();
        // 10-15 would be taken. By way of 14 the man reaches 17, 18, 21, 22, 25 and 26, but not 23.
        let black = [9, 160 + 1, 208 + 7];
        // The king, on what White calls 14, has several safe steps.
        let white = [64 + 2 * 32 + 13, 160 + 8, 208].map(|hint| 268 + hint);
        // There is a king, the sides are level, and both pieces are on Black's rows.
        let opposition = [536 + 10 + 4];
        assert_eq!(hints(&position.planes(), 0), [&black[..], &white, &opposition].concat());
    }

    #[test]
    fn a_mans_step_is_hinted_just_when_no_capture_answers_it() {
        let is_calm = |position: &Position| !position.can_capture(BLACK) && !position.can_capture(WHITE);
        for position in positions().filter(|position| position.side == BLACK).filter(is_calm) {
            let mut safe = position.legal_moves();
            safe.retain(|mv| {
                position.kings & mv.from().bit() == 0 && !position.after(*mv).can_capture(WHITE)
            });
            let hint = |mv: &crate::Move| {
                32 * usize::from(mv.to().column() > mv.from().column()) + mv.from().index()
            };
            let mut expected: Vec<_> = safe.iter().map(hint).collect();
            expected.sort_unstable();
            let mut found = hints(&position.planes(), 0);
            found.retain(|&hint| hint < KINGS);
            assert_eq!(found, expected, "{position:?}");
        }
    }

    #[test]
    fn colours_are_alike_and_no_board_has_a_hint_out_of_range() {
        let mut random = fastrand::Rng::with_seed(5);
        for position in positions() {
            let (turned, mover) = (position.rotated(), position.mover());
            assert_eq!(hints(&position.planes(), mover), hints(&turned.planes(), mover ^ 1));
            assert_eq!(position.bucket_key(mover), turned.bucket_key(mover ^ 1));
            let noise = std::array::from_fn(|_| random.u64(..) & random.u64(..) >> random.u32(..64));
            assert!(hints(&noise, mover).iter().all(|&hint| hint < COUNT));
        }
    }
}
