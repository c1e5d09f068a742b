//! Writes a review into its game, beside whatever was said there before.

use diarch_search::Side;

use super::Review;
use crate::adviser::Advised;
use crate::client::Score;
use crate::record::{Kind, Line, Ply, Record};

/// A better line is shown this far, unless it ends the game.
const VARIATION_PLIES: usize = 10;
/// The glyphs from `!` to `?!`.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

/// Scores are written for White, in both games.
pub(super) fn white<G: Advised>() -> Side {
    if G::KIND == Kind::Chess { Side::First } else { Side::Second }
}

impl<G: Advised> Review<G> {
    pub fn annotated(&self) -> Record<G> {
        let mut record = self.record.clone();
        for (index, ply) in record.line.plies.iter_mut().enumerate() {
            self.add_mark(index, ply);
            self.add_score(index + 1, ply);
        }
        for side in Side::BOTH {
            if let Some(accuracy) = self.accuracy(side) {
                record
                    .tags
                    .set(&format!("{}Accuracy", G::PLAYER_TAGS[side.index()]), format!("{accuracy:.1}"));
            }
        }
        record
    }

    /// Readers take only one score from a move, so an older one gives way.
    fn add_score(&self, position: usize, ply: &mut Ply<G::Move>) {
        if self.opinions[position].1.score.is_none_or(|score| score == Score::Mate(0)) {
            return;
        }
        let score = match self.score(position, white::<G>()) {
            Score::Cp(value) => format!("{:.2}", f64::from(value) / 100.0),
            Score::Mate(moves) => format!("#{moves}"),
        };
        for comment in &mut ply.comments {
            if let Some((before, rest)) = comment.split_once("[%eval ")
                && let Some((_, after)) = rest.split_once(']')
            {
                *comment = format!("{} {}", before.trim(), after.trim()).trim().to_owned();
            }
        }
        ply.comments.retain(|comment| !comment.is_empty());
        ply.comments.insert(0, format!("[%eval {score}]"));
    }

    /// The user's own mark stands, and nothing is said twice.
    fn add_mark(&self, index: usize, ply: &mut Ply<G::Move>) {
        let (position, opinion) = &self.opinions[index];
        let Some((mark, best)) = self.mark(index).zip(opinion.best_move()) else { return };
        if !ply.glyphs.iter().any(|glyph| MOVE_GLYPHS.contains(glyph)) {
            ply.glyphs.insert(0, mark.glyph());
        }
        let remark = format!("{}. {} was best.", mark.name(), position.record_move(best));
        if !ply.comments.contains(&remark) {
            ply.comments.push(remark);
        }
        if !ply.variations.iter().any(|line| line.plies.first().is_some_and(|first| first.mv == Some(best))) {
            let shown = if opinion.mate().is_some() { usize::MAX } else { VARIATION_PLIES };
            let plies = opinion.line.iter().take(shown).map(|&mv| Ply::new(Some(mv))).collect();
            ply.variations.push(Line { comments: Vec::new(), plies });
        }
    }
}
