//! Which level `Skill Level`, `UCI_LimitStrength` and `UCI_Elo` come to.

use diarch_search::Level;

/// The rating of each level below full strength. `docs/levels.md` says how rough they are.
pub const RATINGS: [usize; Level::FULL.number()] = [
    400, 550, 700, 870, 1040, 1170, 1320, 1490, 1740, 1920, 2050, 2140, 2220, 2320, 2410, 2510, 2600, 2690,
    2780, 2880,
];
/// The top of Stockfish's range, which wrappers pass on unchecked. Here it is full strength.
pub const TOP_RATING: usize = 3190;
pub const DEFAULT_RATING: usize = 1500;

pub struct Strength {
    pub skill: Level,
    pub is_limited: bool,
    pub rating: usize,
}

impl Default for Strength {
    fn default() -> Self {
        Self { skill: Level::FULL, is_limited: false, rating: DEFAULT_RATING }
    }
}

impl Strength {
    /// A rating between two levels gets each of them for a share of its moves.
    pub fn level(&self) -> Level {
        if !self.is_limited {
            return self.skill;
        }
        let below = RATINGS.iter().rposition(|&rating| rating <= self.rating).unwrap_or(0);
        let above = RATINGS.get(below + 1).copied().unwrap_or(TOP_RATING);
        let goes_up = fastrand::usize(RATINGS[below]..above) < self.rating;
        Level::new(below + usize::from(goes_up))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_gets_the_levels_on_either_side_of_it() {
        let levels = |rating| {
            let strength = Strength { skill: Level::new(0), is_limited: true, rating };
            (0..200).map(|_| strength.level().number()).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(levels(RATINGS[5]), [5].into());
        assert_eq!(levels(RATINGS[5].midpoint(RATINGS[6])), [5, 6].into());
        assert_eq!(levels(RATINGS[19]), [19].into());
        assert_eq!(levels(TOP_RATING), [20].into());
    }
}
