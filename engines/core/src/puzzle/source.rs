//! Recognises what a user has given, and reads its puzzles one at a time.

use std::path::Path;

use super::csv::{Columns, Row};
use super::epd::from_epd;
use super::from_record::from_record;
use super::stipulation::refuse_fairy;
use super::{AnyPuzzle, Puzzle};
use crate::analysis::Analysable;
use crate::record::{
    Checkers, Chess, Epd, Kind, Lines, ParseError, RawGame, Reader, UnknownOpcodes, is_title,
};

const LINE_BREAKS_IN_ROW: usize = 20;

/// Yields each puzzle of an input, or what is wrong with it.
pub struct Puzzles {
    contents: Contents,
    /// Until something has been yielded, the complaint that nothing was.
    emptiness: Option<ParseError>,
}

enum Contents {
    Rows(Box<Rows>),
    Games(Box<Reader>),
}

struct Rows {
    lines: Lines,
    game: Option<Kind>,
    /// None in EPD.
    columns: Option<Columns>,
    /// Until a header or a position has come, other text is taken for a title.
    has_begun: bool,
    unknown: UnknownOpcodes,
}

impl Puzzles {
    /// A FEN as somebody typed it, perhaps with EPD operations.
    pub fn of_position(text: &str, game: Option<Kind>) -> Self {
        Self::new(Lines::of_text("position", text.replace('\n', " ")), game, true)
    }

    /// Unless the text `has_begun`, it may open with a title.
    pub fn new(mut lines: Lines, game: Option<Kind>, has_begun: bool) -> Self {
        let emptiness = Some(lines.error(1, "no puzzle was found in this file"));
        let has_tags = lines.find_ahead(|line| {
            let is_tag = line.trim_start().starts_with('[') && line.contains('"');
            (is_tag || has_position(line)).then_some(is_tag)
        });
        let contents = match has_tags {
            Some(true) => Contents::Games(Box::new(Reader::new(lines, game))),
            _ => Contents::Rows(Box::new(Rows {
                lines,
                game,
                columns: None,
                has_begun,
                unknown: UnknownOpcodes::default(),
            })),
        };
        Self { contents, emptiness }
    }
}

fn has_position(line: &str) -> bool {
    let is_board = |word: &str| word.matches('/').count() >= 5 && !word.contains(['.', ':']);
    line.split([' ', ',', ';', '\t', '|']).any(is_board) || Kind::of_fen(line) == Some(Kind::Checkers)
}

impl Iterator for Puzzles {
    type Item = Result<AnyPuzzle, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.contents {
            Contents::Rows(rows) => rows.next(),
            Contents::Games(games) => games.next().map(|game| from_game(game?)),
        };
        next.or(self.emptiness.take().map(Err))
    }
}

fn from_game(game: RawGame) -> Result<AnyPuzzle, ParseError> {
    let place = game.error("");
    let id = default_id(&place.file, place.line);
    let puzzle = match game.kind {
        Kind::Chess => from_record(&game.replay::<Chess>()?, id).map(Into::into),
        Kind::Checkers => from_record(&game.replay::<Checkers>()?, id).map(Into::into),
    };
    puzzle.map_err(|cause| ParseError { cause, ..place })
}

fn default_id(file: &str, line: usize) -> String {
    format!("{}:{line}", Path::new(file).file_name().unwrap_or_default().display())
}

impl Rows {
    fn next(&mut self) -> Option<Result<AnyPuzzle, ParseError>> {
        loop {
            let (number, line) = match self.lines.next()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            let line = self.whole_row(line);
            if let Some(puzzle) = self.read(number, line.trim()) {
                return Some(puzzle.map_err(|cause| self.lines.error(number, cause)));
            }
        }
    }

    /// A quoted cell may have line breaks. A stray quote still cannot swallow another puzzle's row.
    fn whole_row(&mut self, mut row: String) -> String {
        for _ in 0..LINE_BREAKS_IN_ROW {
            if self.columns.is_none() || row.matches('"').count().is_multiple_of(2) {
                break;
            }
            let goes_on = |line: &str| !(has_position(&row) && has_position(line));
            let Some(more) = self.lines.next_if(goes_on) else { break };
            row.extend([" ", &more]);
        }
        row
    }

    /// `None` for a line that is not meant as a puzzle.
    fn read(&mut self, number: usize, line: &str) -> Option<Result<AnyPuzzle, String>> {
        let is_remark = ["#", "%", "//"].iter().any(|mark| line.starts_with(mark));
        if let Some(columns) = Columns::of_header(line.trim_start_matches('#')) {
            if !columns.has_answers() {
                self.lines
                    .source()
                    .warn(number, "no column is headed Moves or Solution, so nothing is judged");
            }
            (self.columns, self.has_begun) = (Some(columns), true);
            return None;
        }
        if is_remark || !self.has_begun && is_title(line) || !line.contains(char::is_alphanumeric) {
            return None;
        }
        self.has_begun = true;
        self.columns = self.columns.or_else(|| Columns::of_row(line));
        let row = self.columns.map(|columns| columns.row(line));
        let kind = row.as_ref().map_or_else(|| Kind::of_fen(line), Row::kind);
        Some(match self.game.or(kind) {
            Some(Kind::Checkers) => self.read_in::<Checkers>(number, line, row).map(Into::into),
            _ => self.read_in::<Chess>(number, line, row).map(Into::into),
        })
    }

    fn read_in<G: Analysable>(
        &mut self,
        number: usize,
        line: &str,
        row: Option<Row>,
    ) -> Result<Puzzle<G>, String> {
        let source = self.lines.source();
        let (id, warn) = (default_id(&source.name, number), |cause| source.warn(number, cause));
        if let Some(row) = row {
            return row.read(id, warn);
        }
        let epd = Epd::parse(line, false).map_err(|error| error.0)?;
        refuse_fairy(line)?;
        self.unknown.check(&epd, source, number);
        from_epd(&epd, id, warn)
    }
}
