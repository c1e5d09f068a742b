//! Books of openings to start games from: positions, records, or lines through a Polyglot book.

use std::collections::HashSet;
use std::iter::Peekable;

use diarch_chess::PolyglotBook;
use diarch_search::{Notation, Playthrough, Rules};

use crate::record::{
    Chess, Epd, GameKind, Lines, ParseError, RawGame, Reader, Record, Recordable, UnknownOpcodes, is_title,
};

/// How often a Polyglot book is walked, and how far unless the user says.
const WALKS: usize = 4000;
const WALK_PLIES: usize = 16;

const OVER: &str = "the game is already over at the end of this opening";

#[derive(Clone, Debug)]
pub struct Opening<G: Recordable> {
    pub start: G,
    pub moves: Vec<G::Move>,
}

impl<G: Recordable> Opening<G> {
    /// The main line, up to a null move.
    fn of_record(record: &Record<G>, plies: usize) -> Self {
        Self {
            start: record.start,
            moves: record.line.plies.iter().map_while(|ply| ply.mv).take(plies).collect(),
        }
    }

    pub fn end(&self) -> G {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    fn is_over(&self) -> bool {
        let mut game = Playthrough::new(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game.ending().is_some()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error("{0} does not hold openings of {1}")]
    OtherGame(String, &'static str),
    #[error("{0} has no opening that can be played")]
    Empty(String),
}

/// Openings that have not been read yet.
pub struct Book {
    /// `None` if the text has nothing to tell it by.
    pub kind: Option<GameKind>,
    name: String,
    /// Openings are cut to this length.
    plies: usize,
    contents: Contents,
}

enum Contents {
    Positions(Lines),
    Games(Box<Peekable<Reader>>),
    /// Lines through a Polyglot book, in UCI notation.
    Walks(Vec<Vec<String>>),
}

impl Book {
    /// EPD, PGN or PDN, which is recognised by its content.
    pub fn of_text(mut lines: Lines, plies: Option<usize>, presumed: Option<GameKind>) -> Self {
        let (name, plies) = (lines.name().to_owned(), plies.unwrap_or(usize::MAX));
        let is_tag = |line: &str| line.trim_start().starts_with('[');
        let kind = lines
            .find_ahead(|line| if is_tag(line) { Some(None) } else { GameKind::of_fen(line).map(Some) })
            .flatten();
        if kind.is_some() {
            return Self { kind, name, plies, contents: Contents::Positions(lines) };
        }
        let mut games = Box::new(Reader::of_book(lines, presumed).peekable());
        let kind = games.peek().and_then(|game| Some(game.as_ref().ok()?.kind));
        Self { kind, name, plies, contents: Contents::Games(games) }
    }

    pub fn of_polyglot(name: String, book: &PolyglotBook, plies: Option<usize>) -> std::io::Result<Self> {
        let plies = plies.unwrap_or(WALK_PLIES);
        Ok(Self { kind: Some(GameKind::Chess), name, plies, contents: Contents::Walks(walk(book, plies)?) })
    }

    /// The first `wanted` openings, and at least one. Broken ones are given to `complain` and left out.
    pub fn read<G: Recordable>(
        self,
        wanted: usize,
        chess960: bool,
        mut complain: impl FnMut(ParseError),
    ) -> Result<Vec<Opening<G>>, BookError> {
        let Self { kind, name, plies, contents } = self;
        if kind.is_some_and(|kind| kind != G::KIND) {
            return Err(BookError::OtherGame(name, G::NAME));
        }
        let openings: Box<dyn Iterator<Item = _>> = match contents {
            Contents::Walks(lines) => Box::new(lines.into_iter().map(|line| Ok(from_walk(&line)))),
            Contents::Games(games) => Box::new(games.map(|game| from_game(game?, plies))),
            Contents::Positions(lines) => Box::new(from_positions(lines, plies, chess960)),
        };
        let list: Vec<_> =
            openings.filter_map(|opening| opening.map_err(&mut complain).ok()).take(wanted).collect();
        if list.is_empty() { Err(BookError::Empty(name)) } else { Ok(list) }
    }
}

fn from_walk<G: Recordable>(line: &[String]) -> Opening<G> {
    let start = G::start();
    Opening { start, moves: start.read_line(line.iter().map(String::as_str)).map_while(Result::ok).collect() }
}

fn from_game<G: Recordable>(game: RawGame, plies: usize) -> Result<Opening<G>, ParseError> {
    let over = game.error(OVER);
    let opening = Opening::of_record(&game.replay()?, plies);
    if opening.is_over() { Err(over) } else { Ok(opening) }
}

fn from_positions<G: Recordable>(
    lines: Lines,
    plies: usize,
    chess960: bool,
) -> impl Iterator<Item = Result<Opening<G>, ParseError>> {
    let (source, mut unknown) = (lines.source().clone(), UnknownOpcodes::default());
    let is_remark = |text: &str| {
        text.trim_start().starts_with(['#', '%', ';'])
            || text.trim_start().starts_with("//")
            || !text.contains(char::is_alphanumeric)
    };
    let lines = lines.skip_while(|line| matches!(line, Ok((_, text)) if is_title(text)));
    lines.filter(move |line| !matches!(line, Ok((_, text)) if is_remark(text))).map(move |line| {
        let (line, text) = line?;
        let epd = Epd::<G>::parse(&text, chess960).map_err(|error| source.error(line, error))?;
        unknown.check(&epd, &source, line);
        let mut moves = epd.moves().map_err(|error| source.error(line, error))?;
        moves.truncate(plies);
        let opening = Opening { start: epd.position, moves };
        if opening.is_over() { Err(source.error(line, OVER)) } else { Ok(opening) }
    })
}

/// The different lines that walks by the book's weights come to. The same book always gives the same ones.
fn walk(book: &PolyglotBook, plies: usize) -> std::io::Result<Vec<Vec<String>>> {
    let (mut random, mut ends, mut lines) = (fastrand::Rng::with_seed(0), HashSet::new(), Vec::new());
    for _ in 0..WALKS {
        let (mut game, mut line) = (Playthrough::new(Chess::start()), Vec::new());
        while line.len() < plies
            && game.ending().is_none()
            && let Some(mv) = book.choose(&game, &mut random)?
        {
            line.push(game.position().protocol_move(mv));
            game.play(mv);
        }
        if !line.is_empty() && game.ending().is_none() && ends.insert(game.position().key()) {
            lines.push(line);
        }
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Checkers;

    fn openings<G: Recordable>(text: &str) -> Vec<String> {
        let book = Book::of_text(Lines::of_text("f", text), None, Some(G::KIND));
        let list = book.read::<G>(usize::MAX, false, |error| panic!("{error}")).unwrap();
        list.iter().map(|it| it.start.write_line(&it.moves, G::record_move).join(" ")).collect()
    }

    #[test]
    fn each_line_of_moves_is_an_opening() {
        for text in
            ["1. e4 c5\n1. d4 d5\n", "1.e4 c5 1.d4 d5", "e2e4 c7c5\nd2d4 d7d5", "1. e4\nc5\n1. d4\n1... d5"]
        {
            assert_eq!(openings::<Chess>(text), ["e4 c5", "d4 d5"], "{text}");
        }
        assert_eq!(openings::<Chess>("1. e4\n1. d4"), ["e4", "d4"]);
        assert_eq!(openings::<Checkers>("9-13 21-17\n11-15 23-19"), ["9-13 21-17", "11-15 23-19"]);
    }

    #[test]
    fn moves_after_a_position_are_played() {
        assert_eq!(openings::<Chess>("My book\n4k3/8/8/8/8/8/8/R3K3 w - - 0 1 moves e1e2 e8e7"), ["Ke2 Ke7"]);
    }
}
