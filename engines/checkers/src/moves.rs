//! A move: a step, or a whole jump with its route.

use std::fmt;

use crate::board::{Direction, Square};

const SQUARE_BITS: u32 = 5;
const ROUTE_SHIFT: u32 = 2 * SQUARE_BITS;

/// Two jumps that take the same pieces by different routes are different moves. A move is displayed with
/// every landing square: `11-15`, `9x18x27`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Move {
    /// From the low end: the origin, the destination, and a two-bit direction for each of up to nine leaps.
    path: u32,
    captured: u32,
}

impl Move {
    /// A move without capture. It need not be legal.
    #[inline(always)]
    pub const fn step(from: Square, to: Square) -> Self {
        Self { path: (from.index() | to.index() << SQUARE_BITS) as u32, captured: 0 }
    }

    /// This jump with one more leap, which lands on `to`.
    #[inline(always)]
    pub(crate) const fn leaping_on(self, to: Square) -> Self {
        let (victim, direction) = self.to().leap_to(to);
        let path = self.path & !(31 << SQUARE_BITS)
            | (to.index() as u32) << SQUARE_BITS
            | (direction as u32) << (ROUTE_SHIFT + 2 * self.captured.count_ones());
        Self { path, captured: self.captured | victim.bit() }
    }

    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.path)
    }

    /// The same as [`Self::from`] after a king's round trip.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.path >> SQUARE_BITS)
    }

    /// The set of squares whose pieces are taken.
    #[inline(always)]
    pub const fn captured(self) -> u32 {
        self.captured
    }

    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.captured != 0
    }

    /// The directions of the leaps, two bits each and the first lowest. They tell a piece's jumps apart.
    #[inline(always)]
    pub const fn route(self) -> u32 {
        self.path >> ROUTE_SHIFT
    }

    /// For each leap in turn, the square jumped over and the square landed on.
    pub fn leaps(self) -> impl Iterator<Item = (Square, Square)> {
        (0..self.captured.count_ones()).scan(self.from().bit(), move |at, leap| {
            let direction = Direction::ALL[(self.route() >> (2 * leap) & 3) as usize];
            let victim = direction.step(*at);
            *at = direction.leap(*at);
            Some((Square::first_of(victim), Square::first_of(*at)))
        })
    }

    /// The origin, then every square landed on.
    pub fn squares(self) -> Vec<Square> {
        let mut squares = vec![self.from()];
        squares.extend(self.leaps().map(|(_, landing)| landing));
        if !self.is_capture() {
            squares.push(self.to());
        }
        squares
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let numbers: Vec<_> = self.squares().iter().map(Square::to_string).collect();
        formatter.pad(&numbers.join(if self.is_capture() { "x" } else { "-" }))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
