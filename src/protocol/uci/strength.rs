//! Which level `Skill Level`, `UCI_LimitStrength` and `UCI_Elo` come to.

use diarch_search::Level;

/// The rating of each level below full strength. `docs/levels.md` says how rough they are.
pub const RATINGS: [usize; Level::FULL.number()] = [
    400, 600, 800, 1000, 1150, 1300, 1450, 1500, 1570, 1620, 1690, 1750, 1820, 1950, 2090, 2230, 2370, 2510,
    2650, 2800,
];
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
        let goes_up =
            RATINGS.get(below + 1).is_some_and(|&above| fastrand::usize(RATINGS[below]..above) < self.rating);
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
    }
}
