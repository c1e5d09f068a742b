//! Rows of the Lichess puzzle database, as it is published and as spreadsheets save it.

use diarch_search::Notation;

use super::{Answer, Puzzle};
use crate::analysis::Situation;
use crate::record::{Chess, Kind};

/// Where the fields of interest are.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    separator: u8,
    fen: usize,
    id: Option<usize>,
    moves: Option<usize>,
    rating: Option<usize>,
    themes: Option<usize>,
}

/// Each row is read alone, so that a stray quote cannot swallow the rows after it.
fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(separator).buffer_capacity(line.len() + 1);
    let row = builder.from_reader(line.as_bytes()).into_records().next().and_then(Result::ok);
    row.iter().flatten().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

fn splits(line: &str) -> impl Iterator<Item = (u8, Vec<String>)> {
    let used = b",;\t|".iter().filter(|separator| line.as_bytes().contains(separator));
    used.map(|&separator| (separator, cells(line, separator)))
}

impl Columns {
    pub fn of_header(line: &str) -> Option<Self> {
        if line.contains('/') {
            return None;
        }
        splits(line).find_map(|(separator, cells)| {
            let place = |names: &[&str]| {
                cells
                    .iter()
                    .position(|cell| names.contains(&cell.to_lowercase().replace([' ', '_'], "").as_str()))
            };
            let [id, moves, rating, themes] =
                [&["puzzleid", "id"][..], &["moves"], &["rating"], &["themes"]].map(place);
            Some(Self { separator, fen: place(&["fen"])?, id, moves, rating, themes })
        })
    }

    /// Lichess's order, for a file with no header.
    pub fn of_row(line: &str) -> Option<Self> {
        let is_move =
            |word: &str| matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..]);
        splits(line).find_map(|(separator, cells)| {
            let is_start = |pair: &[String]| Kind::of_fen(&pair[0]) == Some(Kind::Chess) && is_move(&pair[1]);
            let fen = cells.windows(2).position(is_start)?;
            let [moves, rating, themes] = [1, 2, 6].map(|offset| Some(fen + offset));
            Some(Self { separator, fen, id: fen.checked_sub(1), moves, rating, themes })
        })
    }

    /// The FEN is the position before the opponent's move, which is the first of the row's.
    pub fn read(&self, line: &str, default_id: String) -> Result<Puzzle<Chess>, String> {
        let cells = cells(line, self.separator);
        let cell =
            |place: Option<usize>| cells.get(place?).map(String::as_str).filter(|cell| !cell.is_empty());
        let start = Chess::from_fen(cell(Some(self.fen)).ok_or("the row has no FEN")?);
        let start = start.map_err(|error| format!("bad FEN: {error}"))?;
        let moves = start.read_line(cell(self.moves).unwrap_or_default().split_whitespace());
        let mut moves = moves.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        if self.moves.is_some() && moves.len() < 2 {
            return Err("the row needs the opponent's move and at least one of the solver's".to_owned());
        }
        let answer = Answer { line: moves.split_off(moves.len().min(1)), ..Answer::default() };
        Ok(Puzzle {
            id: cell(self.id).map_or(default_id, str::to_owned),
            situation: Situation { start, moves },
            answer,
            rating: cell(self.rating).and_then(|text| text.split('.').next()?.parse().ok()),
            themes: cell(self.themes).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
        })
    }
}
