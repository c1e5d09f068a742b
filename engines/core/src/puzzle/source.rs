//! Recognises what a user has given, and reads its puzzles one at a time.

use std::path::Path;

use diarch_search::Stipulation;

use super::csv::{Columns, Row};
use super::epd::from_epd;
use super::from_record::from_record;
use super::popeye::{self, Language};
use super::problem::{Statement, split_off_stipulation};
use super::{AnyPuzzle, Puzzle};
use crate::analysis::Analysable;
use crate::record::{
    Checkers, Chess, Epd, GameKind, Lines, ParseError, RawGame, Reader, UnknownOpcodes, is_title,
};

const LINE_BREAKS_IN_ROW: usize = 20;

/// Yields each puzzle of an input, or what is wrong with it.
pub struct Puzzles {
    contents: Contents,
    /// It replaces whatever the input stipulates.
    given: Option<Stipulation>,
    /// Until something has been yielded, the complaint that nothing was.
    emptiness: Option<ParseError>,
}

enum Contents {
    Rows(Box<Rows>),
    Games(Box<Reader>),
    Popeye(Box<popeye::Reader>),
}

enum Format {
    Rows,
    Games,
    Popeye(Language),
}

struct Rows {
    lines: Lines,
    game: Option<GameKind>,
    /// None in EPD.
    columns: Option<Columns>,
    /// Until a header or a position has come, other text is taken for a title.
    has_begun: bool,
    unknown: UnknownOpcodes,
}

impl Puzzles {
    /// A FEN as somebody typed it, perhaps with EPD operations.
    pub fn of_position(text: &str, game: Option<GameKind>) -> Self {
        Self::new(Lines::of_text("position", text.replace('\n', " ")), game, true)
    }

    /// Unless the text `has_begun`, it may open with a title.
    pub fn new(mut lines: Lines, game: Option<GameKind>, has_begun: bool) -> Self {
        let emptiness = Some(lines.error(1, "no puzzle was found in this file"));
        let format = lines.find_ahead(|line| match Language::of_first_line(line) {
            Some(language) => Some(Format::Popeye(language)),
            None if line.trim_start().starts_with('[') && line.contains('"') => Some(Format::Games),
            None => has_position(line).then_some(Format::Rows),
        });
        let contents = match format {
            Some(Format::Games) => Contents::Games(Box::new(Reader::new(lines, game))),
            Some(Format::Popeye(language)) => {
                Contents::Popeye(Box::new(popeye::Reader::new(lines, language)))
            }
            _ => Contents::Rows(Box::new(Rows {
                lines,
                game,
                columns: None,
                has_begun,
                unknown: UnknownOpcodes::default(),
            })),
        };
        Self { contents, given: None, emptiness }
    }

    /// Makes every position a problem with this stipulation, if there is one.
    pub fn stipulated(mut self, given: Option<Stipulation>) -> Self {
        if let Contents::Popeye(reader) = &mut self.contents {
            reader.given = given;
        }
        Self { given, ..self }
    }
}

fn has_position(line: &str) -> bool {
    let is_board = |word: &str| word.matches('/').count() >= 5 && !word.contains(['.', ':']);
    line.split([' ', ',', ';', '\t', '|']).any(is_board) || GameKind::of_fen(line) == Some(GameKind::Checkers)
}

impl Iterator for Puzzles {
    type Item = Result<AnyPuzzle, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.contents {
            Contents::Rows(rows) => rows.next(self.given),
            Contents::Games(games) => games.next().map(|game| from_game(game?, self.given)),
            Contents::Popeye(problems) => problems.next().map(|problem| problem.map(Into::into)),
        };
        next.or(self.emptiness.take().map(Err))
    }
}

fn from_game(game: RawGame, given: Option<Stipulation>) -> Result<AnyPuzzle, ParseError> {
    let place = game.error("");
    let id = default_id(&place.file, place.line);
    let puzzle = match game.kind {
        GameKind::Chess => from_record(&game.replay::<Chess>()?, id, given).map(Into::into),
        GameKind::Checkers => from_record(&game.replay::<Checkers>()?, id, given).map(Into::into),
    };
    puzzle.map_err(|cause| ParseError { cause, ..place })
}

pub(super) fn default_id(file: &str, line: usize) -> String {
    format!("{}:{line}", Path::new(file).file_name().unwrap_or_default().display())
}

impl Rows {
    fn next(&mut self, given: Option<Stipulation>) -> Option<Result<AnyPuzzle, ParseError>> {
        loop {
            let (number, line) = match self.lines.next()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            let line = self.whole_row(line);
            if let Some(puzzle) = self.read(number, line.trim(), given) {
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
    fn read(
        &mut self,
        number: usize,
        line: &str,
        given: Option<Stipulation>,
    ) -> Option<Result<AnyPuzzle, String>> {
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
        let kind = row.as_ref().map_or_else(|| GameKind::of_fen(line), Row::kind);
        Some(match self.game.or(kind) {
            Some(GameKind::Checkers) => self.read_in::<Checkers>(number, line, row, given).map(Into::into),
            _ => self.read_in::<Chess>(number, line, row, given).map(Into::into),
        })
    }

    fn read_in<G: Analysable>(
        &mut self,
        number: usize,
        line: &str,
        row: Option<Row>,
        given: Option<Stipulation>,
    ) -> Result<Puzzle<G>, String> {
        let source = self.lines.source();
        let (id, warn) = (default_id(&source.name, number), |cause| source.warn(number, cause));
        if let Some(row) = row {
            return row.read(id, warn)?.stipulated(given, Ok(None));
        }
        let split = split_off_stipulation(line).filter(|_| G::KIND == GameKind::Chess);
        let mut epd =
            Epd::parse(split.as_ref().map_or(line, |(rest, _)| rest), false).map_err(|error| error.0)?;
        self.unknown.check(&epd, source, number);
        let stated = match split {
            Some((_, text)) => Statement::read(text).map(Some),
            None => Statement::take_from(&mut epd),
        };
        from_epd(&epd, id, warn)?.stipulated(given, stated)
    }
}
