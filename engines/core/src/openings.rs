//! Books of openings to start games from: positions, records, or lines through a Polyglot book.

use std::collections::HashSet;
use std::iter::Peekable;
use std::vec::IntoIter;

use diarch_chess::PolyglotBook;
use diarch_search::{Notation, Playthrough, Rules};

use crate::record::{
    Chess, Epd, GameKind, Lines, ParseError, RawGame, Reader, Record, Recordable, Source, UnknownOpcodes,
    is_title,
};

/// How often a Polyglot book is walked, and how far unless the user says.
const WALKS: usize = 4000;
const WALK_PLIES: usize = 16;

const OVER: &str = "the game is already over at the end of this opening";
const OTHER_VARIANT: &str = "this opening is of Chess960, and the first ones in the book are not";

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

    fn of_variant(self, chess960: Option<bool>) -> Option<Self> {
        match chess960 {
            Some(true) => Some(Self { start: self.start.in_chess960(), ..self }),
            Some(false) if self.start.is_chess960() => None,
            _ => Some(self),
        }
    }

    fn playable(self, chess960: Option<bool>) -> Result<Self, &'static str> {
        if self.is_over() { Err(OVER) } else { self.of_variant(chess960).ok_or(OTHER_VARIANT) }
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

/// Openings that are parsed as they are asked for.
pub type Drawn<G> = Box<dyn Iterator<Item = Result<Opening<G>, ParseError>> + Send>;

/// The order in which a book's openings are played.
#[derive(Clone, Copy)]
pub struct Order {
    /// With none, it is the book's own.
    pub seed: Option<u64>,
    pub skipped: usize,
    pub wanted: usize,
}

impl Order {
    /// The places of the wanted openings among `count`, with none twice. The shuffle is Fisher and Yates's
    /// over the 64-bit Mersenne Twister, so that a seed gives the openings that it gives in fastchess.
    pub fn places(self, count: usize) -> Vec<u32> {
        let mut places: Vec<_> = (0..u32::try_from(count).unwrap_or(u32::MAX)).collect();
        let (count, first) = (places.len(), self.skipped % places.len().max(1));
        if let Some(mut random) = self.seed.map(rand_mt::Mt64::new) {
            for place in 0..count.min(first.saturating_add(self.wanted)) {
                places.swap(place, place + (random.next_u64() % (count - place) as u64) as usize);
            }
        }
        places[first..].iter().chain(&places[..first]).take(self.wanted).copied().collect()
    }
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
        self.check_kind::<G>()?;
        let Self { name, plies, contents, .. } = self;
        let openings: Box<dyn Iterator<Item = _>> = match contents {
            Contents::Walks(lines) => Box::new(lines.into_iter().map(|line| Ok(from_walk(&line)))),
            Contents::Games(games) => Box::new(games.map(|game| from_game(game?, plies, None))),
            Contents::Positions(lines) => {
                let parse = position_parser(lines.source().clone(), plies, chess960, None);
                Box::new(position_lines(lines).map(parse))
            }
        };
        let list: Vec<_> =
            openings.filter_map(|opening| opening.map_err(&mut complain).ok()).take(wanted).collect();
        if list.is_empty() { Err(BookError::Empty(name)) } else { Ok(list) }
    }

    /// The number of openings, sound or not, without parsing them.
    pub fn count(self) -> usize {
        match self.contents {
            Contents::Walks(lines) => lines.len(),
            Contents::Games(games) => games.count(),
            Contents::Positions(lines) => position_lines(lines).count(),
        }
    }

    /// The openings at these places, and no others. `variant` says if all are to be of Chess960, or none.
    pub fn draw<G: Recordable>(
        self,
        places: &[u32],
        chess960: bool,
        variant: Option<bool>,
    ) -> Result<Drawn<G>, BookError> {
        self.check_kind::<G>()?;
        let plies = self.plies;
        Ok(match self.contents {
            Contents::Walks(lines) => {
                let walks = pick(lines.into_iter(), places, |line| from_walk(&line).of_variant(variant));
                Box::new(walks.flatten().map(Ok))
            }
            // A game takes less room parsed than as tokens.
            Contents::Games(games) => Box::new(pick(games, places, |game| from_game(game?, plies, variant))),
            Contents::Positions(lines) => {
                let parse = position_parser(lines.source().clone(), plies, chess960, variant);
                Box::new(pick(position_lines(lines), places, |line| line).map(parse))
            }
        })
    }

    fn check_kind<G: Recordable>(&self) -> Result<(), BookError> {
        let is_other = self.kind.is_some_and(|kind| kind != G::KIND);
        if is_other { Err(BookError::OtherGame(self.name.clone(), G::NAME)) } else { Ok(()) }
    }
}

/// What `keep` makes of the items at these different places, in the order of the places.
fn pick<T, U>(
    mut items: impl Iterator<Item = T>,
    places: &[u32],
    mut keep: impl FnMut(T) -> U,
) -> std::iter::Flatten<IntoIter<Option<U>>> {
    let mut ascending: Vec<(u32, u32)> = places.iter().copied().zip(0..).collect();
    ascending.sort_unstable();
    let (mut picked, mut passed) = (Vec::from_iter(places.iter().map(|_| None)), 0);
    for (place, rank) in ascending {
        picked[rank as usize] = items.nth((place - passed) as usize).map(&mut keep);
        passed = place + 1;
    }
    picked.into_iter().flatten()
}

fn from_walk<G: Recordable>(line: &[String]) -> Opening<G> {
    let start = G::start();
    Opening { start, moves: start.read_line(line.iter().map(String::as_str)).map_while(Result::ok).collect() }
}

fn from_game<G: Recordable>(
    game: RawGame,
    plies: usize,
    variant: Option<bool>,
) -> Result<Opening<G>, ParseError> {
    let place = game.error("");
    let opening = Opening::of_record(&game.replay()?, plies).playable(variant);
    opening.map_err(|cause| ParseError { cause: cause.to_owned(), ..place })
}

type NumberedLine = Result<(usize, String), ParseError>;

/// Without a title and remarks.
fn position_lines(lines: Lines) -> impl Iterator<Item = NumberedLine> {
    let is_remark = |text: &str| {
        text.trim_start().starts_with(['#', '%', ';'])
            || text.trim_start().starts_with("//")
            || !text.contains(char::is_alphanumeric)
    };
    let lines = lines.skip_while(|line| matches!(line, Ok((_, text)) if is_title(text)));
    lines.filter(move |line| !matches!(line, Ok((_, text)) if is_remark(text)))
}

fn position_parser<G: Recordable>(
    source: Source,
    plies: usize,
    chess960: bool,
    variant: Option<bool>,
) -> impl FnMut(NumberedLine) -> Result<Opening<G>, ParseError> {
    let mut unknown = UnknownOpcodes::default();
    move |line| {
        let (line, text) = line?;
        let epd = Epd::<G>::parse(&text, chess960).map_err(|error| source.error(line, error))?;
        unknown.check(&epd, &source, line);
        let mut moves = epd.moves().map_err(|error| source.error(line, error))?;
        moves.truncate(plies);
        Opening { start: epd.position, moves }.playable(variant).map_err(|cause| source.error(line, cause))
    }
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
    fn only_the_lines_that_are_drawn_are_parsed() {
        let text =
            "title\n4k3/8/8/8/8/8/8/R3K3 w\n4k3/9/8/8/8/8/8/R3K3 w\n# a note\n4k3/8/8/8/8/8/8/1R2K3 w\n";
        let book = || Book::of_text(Lines::of_text("f", text), None, None);
        let draw = |places| book().draw::<Chess>(places, false, None).unwrap();
        assert_eq!(book().count(), 3);
        let fens: Vec<_> = draw(&[2, 0]).map(|opening| opening.unwrap().start.fen()).collect();
        assert_eq!(fens, ["4k3/8/8/8/8/8/8/1R2K3 w - - 0 1", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]);
        assert_eq!(draw(&[1]).next().unwrap().unwrap_err().line, 3);
    }

    #[test]
    fn a_part_of_a_shuffle_is_that_part_of_the_whole() {
        let places = |skipped, wanted| Order { seed: Some(42), skipped, wanted }.places(10);
        let twice = places(0, usize::MAX).repeat(2);
        for (skipped, wanted) in [(0, 3), (4, 2), (8, 5), (13, 10)] {
            assert_eq!(places(skipped, wanted), twice[skipped % 10..][..wanted]);
        }
    }

    #[test]
    fn moves_after_a_position_are_played() {
        assert_eq!(openings::<Chess>("My book\n4k3/8/8/8/8/8/8/R3K3 w - - 0 1 moves e1e2 e8e7"), ["Ke2 Ke7"]);
    }
}
