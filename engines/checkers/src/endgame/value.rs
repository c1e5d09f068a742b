//! What a position is worth, and how a capture position gets its worth from the tables.

use diarch_search::{MoveList, Rules, Verdict};

use crate::position::Position;

/// The inverse of `as u8`.
#[inline(always)]
pub(super) const fn from_digit(digit: u8) -> Verdict {
    match digit {
        0 => Verdict::Loss,
        2 => Verdict::Win,
        _ => Verdict::Draw,
    }
}

/// A value, and how far away the next conversion is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub value: Verdict,
    /// Plies up to and including the next conversion, or to the end of the game. The winner hurries and
    /// the loser delays. It is 0 for a draw.
    pub plies: u32,
}

impl Solution {
    pub const DRAW: Self = Self { value: Verdict::Draw, plies: 0 };

    /// The solution when the best move is a conversion that keeps `value`.
    #[inline(always)]
    pub(super) fn by_conversion(value: Verdict) -> Self {
        Self { value, plies: (value != Verdict::Draw).into() }
    }

    /// What is left of this solution once the 40-move counter has run for `reversible_plies`.
    pub fn with_counter(self, reversible_plies: u32) -> Self {
        let is_too_late = self.plies > Position::REVERSIBLE_LIMIT.saturating_sub(reversible_plies);
        if is_too_late { Self::DRAW } else { self }
    }

    /// The stored form: 0 for a draw, then losses and wins in turn as the distance grows.
    #[inline(always)]
    pub(super) const fn code(self) -> u8 {
        match self.value {
            Verdict::Draw => 0,
            Verdict::Loss => 2 * self.plies as u8 + 1,
            Verdict::Win => 2 * self.plies as u8,
        }
    }

    #[inline(always)]
    pub(super) const fn from_code(code: u8) -> Self {
        let digit = if code == 0 { 1 } else { 2 - code % 2 * 2 };
        Self { value: from_digit(digit), plies: code as u32 / 2 }
    }
}

/// Tables that leave out the positions in which a capture is due.
pub(super) trait Lookup: Sized {
    /// The value of a position in which both sides have pieces and no capture is due.
    fn stored_value(&self, position: &Position) -> Option<Verdict>;

    /// The value of any position in which the side that has just moved has pieces.
    #[inline(always)]
    fn value(&self, position: &Position) -> Option<Verdict> {
        if position.ours == 0 {
            Some(Verdict::Loss)
        } else if position.can_capture(position.side) {
            self.value_of_recapture(position)
        } else {
            self.stored_value(position)
        }
    }

    /// The value of a position in which a capture is due.
    #[inline(always)]
    fn value_of_capture(&self, position: &Position) -> Option<Verdict> {
        let mut jumps = MoveList::new();
        position.push_jumps(&mut jumps);
        let mut best = Verdict::Loss;
        for &jump in &jumps {
            best = best.max(-self.value(&position.after(jump))?);
            if best == Verdict::Win {
                break;
            }
        }
        Some(best)
    }

    /// Breaks the chain of inlining, which a recursion needs somewhere.
    #[inline(never)]
    fn value_of_recapture(&self, position: &Position) -> Option<Verdict> {
        self.value_of_capture(position)
    }
}
