//! The WDL model: what a score means for the result. `scripts/fit_wdl_model.py` fits the two numbers.

use diarch_search::{Line, Score, Verdict};

use crate::moves::Move;

/// The score at which half of the engine's games against itself are won.
pub(crate) const EVEN_CHANCE: i32 = 290;
/// This much more makes the odds of a win e times better.
const SPREAD: f64 = 120.0;

/// The chances of a win, a draw and a loss for the side to move, in thousandths.
pub fn wdl_chances(line: &Line<Move>) -> [u32; 3] {
    if line.verdict() == Some(Verdict::Draw) { [0, 1000, 0] } else { chances(line.score) }
}

fn chances(score: Score) -> [u32; 3] {
    let chance =
        |units: i32| (1000.0 / (1.0 + (f64::from(EVEN_CHANCE - units) / SPREAD).exp())).round() as u32;
    let (win, loss) = (chance(score.units()), chance(-score.units()));
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_of_one_is_an_even_chance_and_a_mate_is_certain() {
        assert_eq!(chances(Score::from_evaluation(EVEN_CHANCE))[0], 500);
        assert_eq!(chances(Score::loss_in(4)), [0, 0, 1000]);
        let level = chances(Score::DRAW);
        assert!(level[0] == level[2] && level[1] > level[0]);
    }
}
