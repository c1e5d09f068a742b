//! A game in few bytes, since a report may hold thousands: each move says only which cells it changes.

use diarch_core::board::Position;
use serde::Serialize;

use crate::record::{GameKind, Outcome, Piece, Ply, Record, Recordable};

const SHOWN_TAGS: [&str; 8] =
    ["White", "Black", "WhiteElo", "BlackElo", "Event", "Date", "Round", "TimeControl"];

#[derive(Serialize)]
pub struct Replay<'a> {
    game: GameKind,
    tags: Vec<(&'static str, &'a str)>,
    result: Option<Outcome>,
    start: Position,
    /// Of the first move.
    number: u32,
    comment: String,
    plies: Vec<Change>,
}

impl<'a> Replay<'a> {
    pub fn of<G: Recordable>(record: &'a Record<G>) -> Self {
        Self {
            game: G::KIND,
            tags: SHOWN_TAGS.into_iter().filter_map(|name| Some((name, record.tags.get(name)?))).collect(),
            result: record.outcome,
            start: Position::of(&record.start),
            number: record.start.first_move_number(),
            comment: record.line.comments.join(" "),
            plies: record.plies().map(|(position, ply)| Change::of(&position, ply)).collect(),
        }
    }
}

/// A move's name, its path, two digits and the new content for each cell that it changes, the cell of a king
/// that it checks, and its comment.
#[derive(Serialize)]
pub struct Change(String, Vec<usize>, String, Option<usize>, String);

impl Change {
    fn of<G: Recordable>(position: &G, ply: &Ply<G::Move>) -> Self {
        let next = ply.played_in(position);
        let (before, after) = (position.cells(), next.cells());
        let changed = (0..64).filter(|&cell| before[cell] != after[cell]);
        Self(
            ply.mv.map_or("--".to_owned(), |mv| position.record_move(mv)),
            ply.mv.map(|mv| position.path(mv)).unwrap_or_default(),
            changed.map(|cell| format!("{cell:02}{}", after[cell].map_or('.', Piece::letter))).collect(),
            next.checked_cell(),
            ply.comments.join(" "),
        )
    }

    pub fn line<G: Recordable>(mut position: G, moves: &[G::Move]) -> Vec<Self> {
        let change = |&mv| {
            let change = Self::of(&position, &Ply::new(Some(mv)));
            position.apply(mv);
            change
        };
        moves.iter().map(change).collect()
    }
}
