//! Puzzles in a table: the Lichess database as it is published, and as spreadsheets save it or one like it.

use super::epd::{alternatives, move_words};
use super::{Answer, Puzzle};
use crate::analysis::{Analysable, Situation};
use crate::record::GameKind;

/// What a column of moves holds.
#[derive(Clone, Copy, Debug)]
enum Moves {
    /// The FEN is the position before the opponent's move, which comes first. Lichess has this.
    AfterOpponent,
    /// A line that starts with the solver's move.
    Solution,
    /// First moves, any of which will do.
    Best,
}

/// The headings of such columns. Of several, the one that is listed first is read.
const MOVE_HEADINGS: [(Moves, &[&str]); 3] = [
    (Moves::AfterOpponent, &["moves"]),
    (Moves::Solution, &["solution", "answer", "line"]),
    (Moves::Best, &["bm", "best", "bestmove", "bestmoves", "move", "key"]),
];

/// Where the fields of interest are.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    separator: u8,
    /// How many the header has.
    count: Option<usize>,
    fen: usize,
    id: Option<usize>,
    moves: Option<(usize, Moves)>,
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
        splits(line).find_map(|(separator, cells)| {
            let names: Vec<_> =
                cells.iter().map(|cell| cell.to_lowercase().replace([' ', '_', '-'], "")).collect();
            let place = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
            let fen =
                place(&["fen"]).filter(|_| cells.iter().all(|cell| GameKind::of_fen(cell).is_none()))?;
            let [id, rating, themes] = [&["puzzleid", "id"][..], &["rating"], &["themes"]].map(place);
            let moves = MOVE_HEADINGS.iter().find_map(|&(moves, headings)| Some((place(headings)?, moves)));
            Some(Self { separator, count: Some(cells.len()), fen, id, moves, rating, themes })
        })
    }

    pub fn has_answers(&self) -> bool {
        self.moves.is_some()
    }

    /// Lichess's order, for a file with no header.
    pub fn of_row(line: &str) -> Option<Self> {
        let is_move =
            |word: &str| matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..]);
        splits(line).find_map(|(separator, cells)| {
            let is_start =
                |pair: &[String]| GameKind::of_fen(&pair[0]) == Some(GameKind::Chess) && is_move(&pair[1]);
            let fen = cells.windows(2).position(is_start)?;
            let (moves, rating, themes) =
                (Some((fen + 1, Moves::AfterOpponent)), Some(fen + 2), Some(fen + 6));
            Some(Self { separator, count: None, fen, id: fen.checked_sub(1), moves, rating, themes })
        })
    }

    pub fn row(self, line: &str) -> Row {
        Row { columns: self, cells: cells(line, self.separator) }
    }
}

pub struct Row {
    columns: Columns,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, place: Option<usize>) -> Option<&str> {
        self.cells.get(place?).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn kind(&self) -> Option<GameKind> {
        GameKind::of_fen(self.cell(Some(self.columns.fen))?)
    }

    pub fn read<G: Analysable>(
        &self,
        default_id: String,
        warn: impl Fn(String),
    ) -> Result<Puzzle<G>, String> {
        let Columns { count, fen, id, moves, rating, themes, .. } = self.columns;
        let start = G::from_fen(self.cell(Some(fen)).ok_or("the row has no FEN")?);
        let start = start.map_err(|error| format!("bad FEN: {}", error.0.trim_start_matches("bad FEN: ")))?;
        let (situation, answer) = match moves {
            Some((place, moves)) => read_moves(start, moves, self.cell(Some(place)).unwrap_or_default())?,
            None => (Situation::new(start), Answer::default()),
        };
        if let Some(extra) =
            count.and_then(|count| (count..self.cells.len()).find_map(|place| self.cell(Some(place))))
        {
            warn(format!("the cell '{extra}' has no heading, and is passed over"));
        }
        let rating = self.cell(rating).map(|text| read_rating(text).ok_or(text));
        if let Some(Err(text)) = rating {
            warn(format!("the rating '{text}' is not a number"));
        }
        Ok(Puzzle {
            problem: None,
            id: self.cell(id).map_or(default_id, str::to_owned),
            situation,
            answer,
            rating: rating.and_then(Result::ok),
            themes: self.cell(themes).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
        })
    }
}

fn read_moves<G: Analysable>(
    start: G,
    moves: Moves,
    text: &str,
) -> Result<(Situation<G>, Answer<G::Move>), String> {
    let leading = match moves {
        Moves::AfterOpponent => 1,
        Moves::Solution => 0,
        Moves::Best => {
            return Ok((
                Situation::new(start),
                Answer { best: alternatives(&start, text)?, ..Answer::default() },
            ));
        }
    };
    let words = move_words(text);
    let played = start.read_line(words.iter().map(String::as_str)).collect::<Result<Vec<_>, _>>();
    let mut played = played.map_err(|error| error.to_string())?;
    if played.len() <= leading {
        return Err([
            "the row has no solution",
            "the row needs the opponent's move and at least one of the solver's",
        ][leading]
            .to_owned());
    }
    let line = played.split_off(leading);
    Ok((Situation { start, moves: played }, Answer { line, ..Answer::default() }))
}

/// A spreadsheet may add a fraction, or a mark after the thousands: `1450.0`, `1,450`.
fn read_rating(text: &str) -> Option<u32> {
    let mut groups = text.split(|c: char| c.is_whitespace() || ".,'’".contains(c));
    let first = groups.next()?;
    let hundreds = groups.next().filter(|group| first.len() == 1 && group.len() == 3);
    [first, hundreds.unwrap_or_default()].concat().parse().ok()
}
