//! Ends games early on the engines' own scores, or by the endgame tables.

use std::sync::Arc;

use diarch_search::{Playthrough, Side, Verdict, Wdl, rank_moves};

use super::Finish;
use crate::client::Score;
use crate::tablebases::{HasTablebases, TablebaseFolders};

/// A draw by agreement: both scores stay within `score` of zero for `moves` moves each.
#[derive(Clone, Copy, Debug)]
pub struct DrawRule {
    /// Not before this many full moves are complete.
    pub move_number: u32,
    pub moves: u32,
    pub score: u32,
}

/// An engine resigns when its score is `score` or more below zero for `moves` moves.
#[derive(Clone, Copy, Debug)]
pub struct ResignRule {
    pub moves: u32,
    pub score: u32,
    /// Whether the opponent must agree.
    pub two_sided: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Adjudication {
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
    /// Moves by each side, after the opening.
    pub max_moves: Option<u32>,
    pub tables: Option<Arc<TablebaseFolders>>,
    /// The most pieces at which the tables decide.
    pub tablebase_pieces: Option<u32>,
    /// Whether a win in the tables counts even if the move counter would run out first.
    pub ignores_move_counter: bool,
    /// The ending that the tables are not to give, if any.
    pub played_out: Option<Finish>,
}

/// A move, as far as adjudication cares.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub mover: Side,
    pub score: Option<Score>,
    /// Whether it was a capture, or a move by a pawn or a man.
    pub is_progress: bool,
    pub full_moves_complete: u64,
}

#[derive(Default)]
pub struct Adjudicator {
    rules: Adjudication,
    plies: u32,
    level_plies: u32,
    losing_moves: [u32; 2],
    winning_moves: [u32; 2],
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes in each move in turn. [`Finish::Resignation`] is the mover's.
    pub fn judge(&mut self, evidence: Evidence) -> Option<Finish> {
        self.plies += 1;
        let (resigns, is_level) = (self.resigns(evidence), self.agrees_to_draw(evidence));
        let is_too_long = self.rules.max_moves.is_some_and(|moves| self.plies / 2 >= moves);
        [(resigns, Finish::Resignation), (is_level, Finish::Agreement), (is_too_long, Finish::MoveLimit)]
            .into_iter()
            .find_map(|(applies, finish)| applies.then_some(finish))
    }

    /// The end that the tables give the game, and the side that it happens to.
    pub fn look_up<G: HasTablebases>(&self, game: &Playthrough<G>) -> Option<(Finish, Side)> {
        let (position, tables) = (game.position(), G::tables(self.rules.tables.as_ref()?));
        if self.rules.tablebase_pieces.is_some_and(|most| position.occupied().count_ones() > most) {
            return None;
        }
        let verdict = match rank_moves(game, tables)?.first()?.1.wdl {
            wdl if !self.rules.ignores_move_counter || wdl == Wdl::Draw => wdl.verdict()?,
            wdl if wdl > Wdl::Draw => Verdict::Win,
            _ => Verdict::Loss,
        };
        let (finish, side) = match verdict {
            Verdict::Win => (Finish::TableLoss, !position.side_to_move()),
            Verdict::Draw => (Finish::TableDraw, position.side_to_move()),
            Verdict::Loss => (Finish::TableLoss, position.side_to_move()),
        };
        (self.rules.played_out != Some(finish)).then_some((finish, side))
    }

    fn resigns(&mut self, Evidence { mover, score, .. }: Evidence) -> bool {
        let Some(rule) = self.rules.resign else { return false };
        let value = score.map(|score| match score {
            Score::Cp(value) => i64::from(value),
            Score::Mate(1..) => i64::MAX,
            Score::Mate(_) => i64::MIN,
        });
        let bar = i64::from(rule.score.max(1));
        extend(&mut self.losing_moves[mover.index()], value.is_some_and(|value| value <= -bar));
        extend(&mut self.winning_moves[mover.index()], value.is_some_and(|value| value >= bar));
        self.losing_moves[mover.index()] >= rule.moves
            && (!rule.two_sided || self.winning_moves[(!mover).index()] >= rule.moves)
    }

    fn agrees_to_draw(&mut self, evidence: Evidence) -> bool {
        let Some(rule) = self.rules.draw else { return false };
        if evidence.is_progress {
            self.level_plies = 0;
        }
        let is_level = matches!(evidence.score, Some(Score::Cp(value)) if value.unsigned_abs() <= rule.score);
        extend(&mut self.level_plies, is_level);
        self.level_plies / 2 >= rule.moves && evidence.full_moves_complete >= u64::from(rule.move_number)
    }
}

fn extend(streak: &mut u32, holds: bool) {
    *streak = if holds { *streak + 1 } else { 0 };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply that ends a game with these scores, from 1. `x` marks a capture, and `?` is no score.
    fn verdict(rules: Adjudication, scores: &str) -> Option<(usize, Finish)> {
        let mut adjudicator = Adjudicator::new(rules);
        scores.split(' ').enumerate().find_map(|(index, text)| {
            let mate = text.strip_prefix('M').map(|moves| Score::Mate(moves.parse().unwrap()));
            let finish = adjudicator.judge(Evidence {
                mover: Side::BOTH[index % 2],
                score: mate.or(text.trim_end_matches('x').parse().ok().map(Score::Cp)),
                is_progress: text.ends_with('x'),
                full_moves_complete: index.div_ceil(2) as u64,
            });
            finish.map(|finish| (index + 1, finish))
        })
    }

    #[test]
    fn a_draw_needs_an_unbroken_run_of_level_scores() {
        let after = |move_number| Adjudication {
            draw: Some(DrawRule { move_number, moves: 2, score: 10 }),
            ..Adjudication::default()
        };
        assert_eq!(verdict(after(0), "0 10 -10 0"), Some((4, Finish::Agreement)));
        assert_eq!(verdict(after(3), "0 0 0 0 0 0 0"), Some((6, Finish::Agreement)));
        assert_eq!(verdict(after(0), "0 0 0x 0 0 0"), Some((6, Finish::Agreement)));
        assert_eq!(verdict(after(0), "0 0 0 11 0 0 0 ? 0 0 0 M1"), None);
    }

    #[test]
    fn resignation_may_need_both_sides() {
        let rules = |two_sided| Adjudication {
            resign: Some(ResignRule { moves: 2, score: 400, two_sided }),
            ..Adjudication::default()
        };
        assert_eq!(verdict(rules(false), "0 -400 0 M-3"), Some((4, Finish::Resignation)));
        assert_eq!(verdict(rules(false), "0 -400 0 ? 0 -400 0 -399"), None);
        assert_eq!(verdict(rules(true), "0 -400 400 -400 M2 -400"), Some((6, Finish::Resignation)));
    }

    #[test]
    fn the_move_limit_counts_both_sides() {
        let rules = Adjudication { max_moves: Some(2), ..Adjudication::default() };
        assert_eq!(verdict(rules, "? ? ? ? ?"), Some((4, Finish::MoveLimit)));
    }
}
