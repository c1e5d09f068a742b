//! Writes a review into its game, beside whatever the user has said there.

use std::ops::Range;

use diarch_search::Side;

use super::{Review, remark, white};
use crate::analysis::{Analysable, Analysis, Score};
use crate::ballots::name_ballot;
use crate::record::{GameKind, Line, Record};

/// A better line is shown this far, unless it ends the game.
const VARIATION_PLIES: usize = 10;
/// CheckerBoard keeps a variation as a comment, in a kilobyte.
const MATING_VARIATION_PLIES: usize = 79;

impl<G: Analysable> Review<G> {
    pub fn annotated(&self) -> Record<G> {
        let mut record = self.record.clone();
        name_ballot(&mut record);
        // CheckerBoard takes all from a `[` past two quotes to a `]` for a tag, even among the moves.
        let has_brackets = G::KIND == GameKind::Chess || !has_quotes(&record.line);
        for (index, ply) in record.line.plies.iter_mut().enumerate() {
            if let Some(mark) = self.mark(index) {
                remark::add(ply, &self.situations[index].position(), mark, shown(&self.analyses[index]));
            }
            // Readers take only one score from a move, so an older one gives way.
            if let Some(score) = self.written_score(index + 1) {
                remark::cut_from_comments(ply, find_score);
                let command = format!("%eval {score}");
                ply.comments.insert(0, if has_brackets { format!("[{command}]") } else { command });
            }
        }
        for side in Side::BOTH {
            let tag = format!("{}Accuracy", G::PLAYER_TAGS[side.index()]);
            match self.accuracy(side) {
                Some(accuracy) => record.tags.set(&tag, format!("{accuracy:.1}")),
                None => record.tags.remove(&tag),
            }
        }
        record
    }

    /// White's, after so many plies. There is none once the game is won.
    fn written_score(&self, plies: usize) -> Option<String> {
        let sign = if self.mover(plies) == white::<G>() { 1 } else { -1 };
        match self.analyses[plies].score? {
            Score::Mate(0) => None,
            Score::Mate(moves) => Some(format!("#{}", moves.saturating_mul(sign))),
            Score::Cp(value) => Some(format!("{:.2}", f64::from(value.saturating_mul(sign)) / 100.0)),
        }
    }
}

/// As much of the line as is worth reading.
pub(super) fn shown<M: Copy>(analysis: &Analysis<M>) -> &[M] {
    let is_whole = analysis.mate().is_some() && analysis.line.len() <= MATING_VARIATION_PLIES;
    if is_whole { &analysis.line } else { &analysis.line[..analysis.line.len().min(VARIATION_PLIES)] }
}

/// `[%eval 0.35]` or `%eval 0.35`.
fn find_score(comment: &str) -> Option<Range<usize>> {
    const COMMAND: &str = "%eval ";
    let start = comment.find(COMMAND)?;
    let value = start + COMMAND.len();
    if comment[..start].ends_with('[') {
        return Some(start - 1..value + comment[value..].find(']')? + 1);
    }
    Some(start..comment[value..].find(' ').map_or(comment.len(), |length| value + length))
}

fn has_quotes<M>(line: &Line<M>) -> bool {
    let mut comments = line.comments.iter().chain(line.plies.iter().flat_map(|ply| &ply.comments));
    comments.any(|comment| comment.contains('"'))
        || line.plies.iter().flat_map(|ply| &ply.variations).any(has_quotes)
}
