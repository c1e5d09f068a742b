//! What the HTML reports share: a style, and a board that knows no rules but is told which squares change.
//!
//! All text reaches a page as JSON, and the scripts insert it only as text.

mod review;

use diarch_search::Side;
use serde::Serialize;

pub use self::review::ReviewPage;
use crate::record::{Kind, Piece, Record, Recordable};

/// Defines `gameViewer`, which shows a [`Replay`], and `gameList`, which chooses one.
pub const SCRIPT: &str = concat!(include_str!("elements.js"), include_str!("board.js"));
const STYLE: &str = concat!(include_str!("page.css"), include_str!("board.css"));
/// Later games are not shown, or no browser would open the page.
pub const GAMES_SHOWN: usize = 10_000;

/// A page up to and including its heading.
pub fn head(title: &'static str) -> String {
    format!(include_str!("head.html"), title = title, style = STYLE)
}

/// JSON that cannot end the script element that holds it.
pub fn to_script(value: &impl Serialize) -> String {
    serde_json::json!(value).to_string().replace('<', "\\u003c")
}

#[derive(Serialize)]
pub struct Replay<'a> {
    kind: Kind,
    /// By side.
    players: [&'a str; 2],
    result: String,
    /// The letter of the piece on each cell, or a dot.
    start: String,
    comment: String,
    plies: Vec<Step>,
}

/// A move with its number, its comment, and for each cell that it changes two digits and the new content.
#[derive(Serialize)]
struct Step(String, String, String);

impl<'a> Replay<'a> {
    pub fn of<G: Recordable>(record: &'a Record<G>) -> Self {
        let mut number = u64::from(record.start.first_move_number());
        let mut cells = record.start.cells();
        let letter = |cell: Option<Piece>| cell.map_or('.', Piece::letter);
        let start = cells.map(letter).iter().collect();
        let mut plies = Vec::new();
        for (position, ply) in record.plies() {
            let name = ply.mv.map_or("--".to_owned(), |mv| position.record_move(mv));
            let label = match position.side_to_move() {
                Side::First => format!("{number}. {name}"),
                Side::Second if plies.is_empty() => format!("{number}… {name}"),
                Side::Second => name,
            };
            number += u64::from(position.side_to_move() == Side::Second);
            let before = std::mem::replace(&mut cells, ply.played_in(&position).cells());
            let changed = (0..64).filter(|&index| before[index] != cells[index]);
            let changes = changed.map(|index| format!("{index:02}{}", letter(cells[index]))).collect();
            plies.push(Step(label, ply.comments.join(" "), changes));
        }
        let tag = |name| record.tags.get(name).unwrap_or("?");
        Self {
            kind: G::KIND,
            players: G::PLAYER_TAGS.map(tag),
            result: record.outcome.map_or("*".to_owned(), |outcome| outcome.to_string()),
            start,
            comment: record.line.comments.join(" "),
            plies,
        }
    }
}
