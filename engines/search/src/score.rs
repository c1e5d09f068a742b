//! Scores, and all arithmetic on wins and losses.

use std::ops::{Add, Neg, Sub};

/// The longest line that the search follows: enough for a mate in 130.
pub const MAX_PLY: usize = 272;

/// A position's worth for the side to move, in the network's units.
///
/// Forced wins rank above wins known from tablebases, which rank above every evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const WIN: i32 = 32_000;
const SLOWEST_WIN: i32 = WIN - MAX_PLY as i32;
const TABLEBASE_WIN: i32 = SLOWEST_WIN - 1;
const SLOWEST_TABLEBASE_WIN: i32 = TABLEBASE_WIN - MAX_PLY as i32;
/// Far enough below the wins that no margin added to it reaches them.
const MAX_EVALUATION: i32 = 20_000;

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(WIN + 1);

    #[inline(always)]
    pub fn from_evaluation(units: i32) -> Self {
        Self(units.clamp(-MAX_EVALUATION, MAX_EVALUATION))
    }

    #[inline(always)]
    pub const fn win_in(plies: usize) -> Self {
        Self(WIN - plies as i32)
    }

    #[inline(always)]
    pub const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - WIN)
    }

    #[inline(always)]
    pub const fn tablebase_win_in(plies: usize) -> Self {
        Self(TABLEBASE_WIN - plies as i32)
    }

    #[inline(always)]
    pub const fn units(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 >= SLOWEST_TABLEBASE_WIN
    }

    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 <= -SLOWEST_TABLEBASE_WIN
    }

    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() >= SLOWEST_TABLEBASE_WIN
    }

    /// The plies until the game is won or lost by force.
    #[inline(always)]
    pub fn plies_to_end(self) -> Option<u32> {
        (SLOWEST_WIN..=WIN).contains(&self.0.abs()).then(|| WIN.abs_diff(self.0.abs()))
    }

    /// The plies until the game ends by force, or reaches a result in the tablebases.
    pub fn plies_to_result(self) -> Option<u32> {
        self.plies_to_end().or_else(|| self.is_decisive().then(|| TABLEBASE_WIN.abs_diff(self.0.abs())))
    }

    /// The plies to the end in the winner's moves, negative when losing.
    pub fn moves_to_end(self) -> Option<i32> {
        self.plies_to_end().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// In hundredths of `unit`. A tablebase win is 20,000, less its distance.
    pub fn hundredths(self, unit: i32) -> i32 {
        if self.is_decisive() {
            self.0.signum() * (20_000 - (TABLEBASE_WIN - self.0.abs()).max(0))
        } else {
            self.0 * 100 / unit
        }
    }

    /// Goes `share` 256ths of the way to `other`, unless either is a win or a loss.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, share: i32) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { self + (other - self) * share / 256 }
    }

    /// The transposition table counts a win's distance from its own node, not from the root.
    #[inline(always)]
    pub(crate) fn to_tt(self, ply: usize) -> i16 {
        let shift = if self.is_decisive() { self.0.signum() * ply as i32 } else { 0 };
        (self.0 + shift) as i16
    }

    /// A forced win that is out of reach, for the draw counter or for [`MAX_PLY`], becomes an evaluation.
    #[inline(always)]
    pub(crate) fn from_tt(stored: i16, ply: usize, plies_left: u32) -> Self {
        let stored = Self(stored.into());
        if !stored.is_decisive() {
            return stored;
        }
        let score = stored - stored.0.signum() * ply as i32;
        let reachable = match stored.plies_to_end() {
            Some(plies) => plies <= plies_left && score.plies_to_end().is_some(),
            None => score.is_decisive(),
        };
        if reachable { score } else { Self::from_evaluation(score.0) }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a score with this bound shows the true value to lie on its side of `threshold`.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_win_keeps_its_distance_from_the_node() {
        let stored = Score::win_in(9).to_tt(4);
        assert_eq!(Score::from_tt(stored, 2, 100), Score::win_in(7));
        assert_eq!(Score::from_tt(-stored, 3, 100), Score::loss_in(8));
        assert!(!Score::from_tt(stored, 2, 4).is_decisive(), "the draw counter runs out first");
        assert!(!Score::from_tt(stored, MAX_PLY - 1, 100).is_decisive(), "it lies beyond the last ply");
    }

    #[test]
    fn wins_are_counted_in_the_winners_moves() {
        let moves = [Score::win_in(1), Score::win_in(5), Score::loss_in(0), Score::loss_in(4)]
            .map(Score::moves_to_end);
        assert_eq!(moves, [Some(1), Some(3), Some(0), Some(-2)]);
        assert_eq!(Score::tablebase_win_in(3).moves_to_end(), None);
        assert_eq!((-Score::tablebase_win_in(3)).hundredths(250), -19_997);
    }
}
