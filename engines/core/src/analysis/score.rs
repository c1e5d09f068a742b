//! A score as engines report it, and what it means.

use std::cmp::Ordering;
use std::fmt;

use diarch_search::Verdict;

/// Scores from here up stand for a win in the endgame tables.
const TABLE_WIN: i32 = 19_000;

/// For the side to move. A greater one is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// In hundredths of a pawn or a man.
    Cp(i32),
    /// In moves. It is a loss unless it is positive.
    Mate(i32),
}

impl Score {
    pub fn cp(self) -> Option<i32> {
        if let Self::Cp(value) = self { Some(value) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Self::Mate(moves) = self { Some(moves) } else { None }
    }

    pub fn moves_to_win(self) -> Option<u32> {
        self.mate().filter(|&moves| moves > 0).map(i32::unsigned_abs)
    }

    pub fn is_table_win(self) -> bool {
        matches!(self, Self::Cp(TABLE_WIN..))
    }

    /// The score of the move that led here, for the side that made it. A mate counts that move too.
    pub fn of_last_move(self) -> Self {
        match self {
            Self::Cp(value) => Self::Cp(value.saturating_neg()),
            Self::Mate(moves @ 1..) => Self::Mate(-moves),
            Self::Mate(moves) => Self::Mate(1_i32.saturating_sub(moves)),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |score: &Self| match *score {
            Self::Mate(moves @ 1..) => (1, -i64::from(moves)),
            Self::Cp(value) => (0, i64::from(value)),
            Self::Mate(moves) => (-1, -i64::from(moves)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// In a word or three, for a person.
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Mate(0) => write!(formatter, "lost"),
            Self::Mate(moves @ 1..) => write!(formatter, "wins in {moves}"),
            Self::Mate(moves) => write!(formatter, "loses in {}", moves.unsigned_abs()),
            Self::Cp(TABLE_WIN..) => write!(formatter, "table win"),
            Self::Cp(value) if value <= -TABLE_WIN => write!(formatter, "table loss"),
            Self::Cp(value) => write!(formatter, "{:+.2}", f64::from(value) / 100.0),
        }
    }
}

/// What a game's scores mean, in hundredths.
pub struct Scale {
    /// Up to here a position is taken to be drawn.
    pub draw: i32,
    /// From here up it is taken to be won.
    pub win: i32,
    /// From here up it no longer matters what the defender plays.
    pub hopeless: i32,
    /// The log-odds of a person's winning that each hundredth is worth.
    pub steepness: f64,
}

impl Scale {
    pub fn verdict(&self, score: Score) -> Option<Verdict> {
        match score {
            _ if score >= Score::Cp(self.win) => Some(Verdict::Win),
            _ if score <= Score::Cp(-self.win) => Some(Verdict::Loss),
            _ => (score.cp()?.abs() <= self.draw).then_some(Verdict::Draw),
        }
    }

    /// From 0 to 1.
    pub fn winning_chances(&self, score: Score) -> f64 {
        match score {
            Score::Mate(moves) => f64::from(moves > 0),
            Score::Cp(value) => 1.0 / (1.0 + (-self.steepness * f64::from(value)).exp()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Cp, Mate};

    #[test]
    fn a_quick_win_is_best_and_a_quick_loss_worst() {
        assert!([Mate(0), Mate(-1), Mate(-9), Cp(-20_000), Cp(0), Cp(20_000), Mate(9), Mate(1)].is_sorted());
    }

    #[test]
    fn the_last_move_counts_towards_its_own_mate() {
        let scores = [Mate(0), Mate(-2), Mate(1), Cp(35)].map(|score| score.of_last_move());
        assert_eq!(scores, [Mate(1), Mate(3), Mate(-1), Cp(-35)]);
    }
}
