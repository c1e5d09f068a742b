//! The WDL model: what a score means for the result. `scripts/fit_wdl_model.py` fits the numbers.

use diarch_search::{Line, Score, Verdict};

use crate::moves::Move;
use crate::position::Position;

/// The two main numbers hold with this many pieces on the board, kings and pawns included.
const MIDDLE_GAME_PIECES: f64 = 24.0;
/// The score at which half of the engine's games against itself are won.
const EVEN_CHANCE: f64 = 205.0;
const EVEN_CHANCE_PER_PIECE: f64 = -2.0;
/// This much more makes the odds of a win e times better.
const SPREAD: f64 = 100.0;
const SPREAD_PER_PIECE: f64 = 3.0;

/// The chances of a win, a draw and a loss for the side to move, in thousandths.
pub fn wdl_chances(position: &Position, line: &Line<Move>) -> [u32; 3] {
    let is_a_draw = line.verdict() == Some(Verdict::Draw);
    if is_a_draw { [0, 1000, 0] } else { chances(line.score, position.occupied().len()) }
}

fn chances(score: Score, pieces: usize) -> [u32; 3] {
    let more_pieces = pieces as f64 - MIDDLE_GAME_PIECES;
    let even = EVEN_CHANCE + EVEN_CHANCE_PER_PIECE * more_pieces;
    let spread = SPREAD + SPREAD_PER_PIECE * more_pieces;
    let chance = |units: i32| (1000.0 / (1.0 + ((even - f64::from(units)) / spread).exp())).round() as u32;
    let (win, loss) = (chance(score.units()), chance(-score.units()));
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use diarch_search::Game;

    use super::*;

    #[test]
    fn half_the_games_are_won_from_the_scores_that_the_manual_gives() {
        for (pieces, centipawns) in [(32, 65), (24, 71), (14, 78), (6, 83)] {
            let wins = chances(Score::from_evaluation(centipawns * Position::UNIT / 100), pieces)[0];
            assert!(wins.abs_diff(500) < 10, "{wins} with {pieces} pieces");
        }
    }

    #[test]
    fn with_any_material_a_mate_is_certain_and_a_higher_score_is_better() {
        for pieces in 2..=32 {
            assert_eq!(chances(Score::loss_in(4), pieces), [0, 0, 1000]);
            let level = chances(Score::DRAW, pieces);
            assert!(level[0] == level[2] && level[1] > level[0]);
            let wins = (-2000..2000).map(|units| chances(Score::from_evaluation(units), pieces)[0]);
            assert!(wins.is_sorted());
        }
    }
}
