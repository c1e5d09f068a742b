//! The comment on a marked move, such as `Mistake. Nf3 was best.`
//!
//! It comes with a glyph and a variation, unless the user has given the same ones already. Then it says
//! `Mistake, as marked` or `was best, as shown`, so that a later review knows to leave those alone.

use std::ops::{Range, RangeInclusive};

use super::Mark;
use crate::record::{Line, Ply, Record, Recordable};

/// From `!` to `?!`.
const MOVE_GLYPHS: RangeInclusive<u8> = 1..=6;
const AS_MARKED: &str = ", as marked";
const AS_SHOWN: &str = ", as shown";

struct Remark<M> {
    mark: Mark,
    best: M,
    is_users_glyph: bool,
    is_users_line: bool,
}

/// `line` starts with the best move. A mark of the user's own stands, be it the same or not.
pub(super) fn add<G: Recordable>(ply: &mut Ply<G::Move>, position: &G, mark: Mark, line: &[G::Move]) {
    let Some(&best) = line.first() else { return };
    let is_users_glyph = ply.glyphs.contains(&mark.glyph());
    let is_users_line = ply.variations.iter().any(|variation| starts_with(variation, best));
    ply.comments.push(Remark { mark, best, is_users_glyph, is_users_line }.write(position));
    if !ply.glyphs.iter().any(|glyph| MOVE_GLYPHS.contains(glyph)) {
        ply.glyphs.insert(0, mark.glyph());
    }
    if !is_users_line {
        let plies = line.iter().map(|&mv| Ply::new(Some(mv))).collect();
        ply.variations.push(Line { comments: Vec::new(), plies });
    }
}

/// Takes out what earlier reviews added to the main line. Other programs may have joined the comments.
pub(super) fn remove_all<G: Recordable>(record: &mut Record<G>) {
    let mut position = record.start;
    for ply in &mut record.line.plies {
        let mut remarks = Vec::new();
        cut_from_comments(ply, |comment| {
            let (place, remark) = Remark::find(comment, &position)?;
            remarks.push(remark);
            Some(place)
        });
        remarks.iter().for_each(|remark| remark.take_back(ply));
        position = ply.played_in(&position);
    }
}

/// Cuts out every part that `find` finds, and drops a comment of which nothing is left.
pub(super) fn cut_from_comments<M>(ply: &mut Ply<M>, mut find: impl FnMut(&str) -> Option<Range<usize>>) {
    for comment in &mut ply.comments {
        while let Some(Range { start, end }) = find(comment) {
            *comment = format!("{} {}", comment[..start].trim(), comment[end..].trim()).trim().to_owned();
        }
    }
    ply.comments.retain(|comment| !comment.is_empty());
}

impl<M: Copy + Eq> Remark<M> {
    fn write<G: Recordable<Move = M>>(&self, position: &G) -> String {
        let marked = if self.is_users_glyph { AS_MARKED } else { "" };
        let shown = if self.is_users_line { AS_SHOWN } else { "" };
        format!("{}{marked}. {} was best{shown}.", self.mark.name(), position.record_move(self.best))
    }

    fn find<G: Recordable<Move = M>>(comment: &str, position: &G) -> Option<(Range<usize>, Self)> {
        Mark::ALL.into_iter().find_map(|mark| {
            comment.match_indices(mark.name()).find_map(|(start, name)| {
                let (is_users_glyph, rest) = skip(&comment[start + name.len()..], AS_MARKED);
                let (best, rest) = rest.strip_prefix(". ")?.split_once(' ')?;
                let (is_users_line, rest) = skip(rest.strip_prefix("was best")?, AS_SHOWN);
                let end = comment.len() - rest.strip_prefix('.')?.len();
                let best = position.parse_move(best).ok()?;
                Some((start..end, Self { mark, best, is_users_glyph, is_users_line }))
            })
        })
    }

    /// A variation that the user has since written in is the user's.
    fn take_back(&self, ply: &mut Ply<M>) {
        ply.glyphs.retain(|&glyph| self.is_users_glyph || glyph != self.mark.glyph());
        let place = ply.variations.iter().position(|variation| starts_with(variation, self.best));
        if let Some(place) = place.filter(|&place| !self.is_users_line && is_bare(&ply.variations[place])) {
            ply.variations.remove(place);
        }
    }
}

/// Whether `text` starts with `prefix`, and the rest of it.
fn skip<'a>(text: &'a str, prefix: &str) -> (bool, &'a str) {
    text.strip_prefix(prefix).map_or((false, text), |rest| (true, rest))
}

fn starts_with<M: Copy + Eq>(line: &Line<M>, mv: M) -> bool {
    line.plies.first().is_some_and(|first| first.mv == Some(mv))
}

fn is_bare<M: Copy + Eq>(line: &Line<M>) -> bool {
    line.comments.is_empty() && line.plies.iter().all(|ply| *ply == Ply::new(ply.mv))
}
