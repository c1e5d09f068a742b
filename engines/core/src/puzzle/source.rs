//! Recognises what a user has given, and reads its puzzles one at a time.

use std::path::Path;

use super::from_record::from_record;
use super::lichess::Columns;
use super::{AnyPuzzle, suite};
use crate::record::{Checkers, Chess, Kind, Lines, ParseError, RawGame, Reader};

const LINE_BREAKS_IN_ROW: usize = 20;

/// Yields each puzzle of an input, or what is wrong with it.
pub struct Puzzles {
    source: Source,
    /// Until something has been yielded, the complaint that nothing was.
    emptiness: Option<ParseError>,
}

enum Source {
    Rows(Rows),
    Games(Box<Reader>),
}

struct Rows {
    lines: Lines,
    game: Option<Kind>,
    /// None in EPD.
    columns: Option<Columns>,
    /// Until a header or a position has come, other text is taken for a title.
    has_begun: bool,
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
        let source = match has_tags {
            Some(true) => Source::Games(Box::new(Reader::new(lines, game))),
            _ => Source::Rows(Rows { lines, game, columns: None, has_begun }),
        };
        Self { source, emptiness }
    }
}

fn has_position(line: &str) -> bool {
    let is_board = |word: &str| word.matches('/').count() >= 5 && !word.contains(['.', ':']);
    line.split([' ', ',', ';', '\t', '|']).any(is_board) || Kind::of_fen(line) == Some(Kind::Checkers)
}

impl Iterator for Puzzles {
    type Item = Result<AnyPuzzle, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.source {
            Source::Rows(rows) => rows.next(),
            Source::Games(games) => games.next().map(|game| from_game(game?)),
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
                Err(flaw) => return Some(Err(flaw)),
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
            (self.columns, self.has_begun) = (Some(columns), true);
            return None;
        }
        let is_title =
            !self.has_begun && !has_position(line) && (Kind::of_fen(line).is_none() || line.contains("//"));
        if is_remark || is_title || !line.contains(char::is_alphanumeric) {
            return None;
        }
        self.has_begun = true;
        self.columns = self.columns.or_else(|| Columns::of_row(line));
        let id = default_id(self.lines.name(), number);
        Some(match (self.columns, self.game.or(Kind::of_fen(line))) {
            (Some(columns), _) => columns.read(line, id).map(Into::into),
            (None, Some(Kind::Checkers)) => suite::from_epd::<Checkers>(line, id).map(Into::into),
            (None, _) => suite::from_epd::<Chess>(line, id).map(Into::into),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_may_span_lines_but_a_stray_quote_costs_no_other_row() {
        let row = "7k/8/5K2/8/8/8/8/6R1 b - - 0 1,h8h7 f6f7";
        let text =
            format!("id,FEN,Moves,Themes\n\"a\n1\",{row},\"mate\n\nlong\"\nb,{row},\"short\nc,{row},end\n");
        let puzzles = Puzzles::new(Lines::of_text("f", text), None, false);
        let describe = |puzzle| match puzzle {
            Ok(AnyPuzzle::Chess(puzzle)) => format!("{}: {}", puzzle.id, puzzle.themes.join("+")),
            other => panic!("{other:?}"),
        };
        assert_eq!(puzzles.map(describe).collect::<Vec<_>>(), ["a 1: mate+long", "b: short", "c: end"]);
    }
}
