//! The openings that games start from.

use std::collections::HashSet;
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use diarch_chess::PolyglotBook;
use diarch_search::{Notation, Playthrough, Rules};

use super::generated::Generates;
use crate::record::{Chess, Epd, Kind, Lines, ParseError, Reader, Record, Recordable};

/// So many openings identify a book, however few of them a match needs.
const IDENTIFYING_OPENINGS: usize = 1000;
/// How often a Polyglot book is walked, and how far unless the user says.
const WALKS: usize = 4000;
const WALK_PLIES: usize = 16;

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

/// Which openings of a book are played.
#[derive(Clone, Debug, Default)]
pub struct BookChoice {
    pub file: PathBuf,
    pub is_random: bool,
    pub plies: Option<usize>,
    /// How many to pass over at the start.
    pub skipped: usize,
}

/// An open file of openings, recognised by its content.
pub struct Book {
    /// `None` if the file has nothing to tell it by.
    pub kind: Option<Kind>,
    choice: BookChoice,
    source: Source,
}

enum Source {
    Positions(Lines),
    Games(Box<Peekable<Reader>>),
    /// Lines through a Polyglot book, in UCI notation.
    Walks(Vec<Vec<String>>),
}

impl Book {
    pub fn open(choice: BookChoice, presumed: Option<Kind>) -> anyhow::Result<Self> {
        if choice.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
            let walks = PolyglotBook::open(&choice.file)
                .and_then(|book| walk(&book, choice.plies.unwrap_or(WALK_PLIES)));
            let walks = walks.with_context(|| format!("cannot read {}", choice.file.display()))?;
            return Ok(Self { kind: Some(Kind::Chess), choice, source: Source::Walks(walks) });
        }
        let mut lines = crate::files::open_text(&choice.file)?;
        let is_tag = |line: &str| line.trim_start().starts_with('[');
        let kind = lines
            .find_ahead(|line| if is_tag(line) { Some(None) } else { Kind::of_fen(line).map(Some) })
            .flatten();
        if kind.is_some() {
            return Ok(Self { kind, choice, source: Source::Positions(lines) });
        }
        let mut games = Box::new(Reader::new(lines, presumed).peekable());
        let kind = games.peek().and_then(|game| Some(game.as_ref().ok()?.kind));
        Ok(Self { kind, choice, source: Source::Games(games) })
    }

    /// Reads as far as `needed` openings take. Broken ones are given to `complain` and left out.
    pub fn read<G: Recordable>(
        self,
        needed: u64,
        chess960: bool,
        complain: impl FnMut(ParseError),
    ) -> anyhow::Result<Openings<G>> {
        let BookChoice { is_random, skipped, .. } = self.choice;
        let mut list = self.list::<G>(needed, chess960, complain)?;
        // An engine is set to one variant for the whole match.
        if chess960 || list.iter().any(|opening| opening.start.is_chess960()) {
            list.iter_mut().for_each(|opening| opening.start = opening.start.in_chess960());
        }
        Ok(Openings::Listed { list, is_random, skipped })
    }

    fn list<G: Recordable>(
        self,
        needed: u64,
        chess960: bool,
        mut complain: impl FnMut(ParseError),
    ) -> anyhow::Result<Vec<Opening<G>>> {
        let Self { kind, choice, source } = self;
        let file = choice.file.display();
        ensure!(kind.is_none_or(|kind| kind == G::KIND), "{file} does not hold openings of {}", G::NAME);
        let needed = usize::try_from(needed).unwrap_or(usize::MAX).saturating_add(choice.skipped);
        let wanted = if choice.is_random { usize::MAX } else { needed.max(IDENTIFYING_OPENINGS) };
        let openings = source.openings::<G>(choice.plies.unwrap_or(usize::MAX), chess960);
        let list: Vec<_> =
            openings.filter_map(|opening| opening.map_err(&mut complain).ok()).take(wanted).collect();
        ensure!(!list.is_empty(), "{file} has no opening that can be played");
        Ok(list)
    }
}

/// Where each opening of a book ends. Broken ones are given to `complain` and left out.
pub fn book_positions<G: Recordable>(
    file: &Path,
    complain: impl FnMut(ParseError),
) -> anyhow::Result<Vec<G>> {
    let book = Book::open(BookChoice { file: file.to_owned(), ..BookChoice::default() }, Some(G::KIND))?;
    Ok(book.list::<G>(u64::MAX, false, complain)?.iter().map(Opening::end).collect())
}

/// The different lines that walks by the book's weights come to. The same book always gives the same ones.
fn walk(book: &PolyglotBook, plies: usize) -> std::io::Result<Vec<Vec<String>>> {
    let (mut random, mut ends, mut lines) = (fastrand::Rng::with_seed(0), HashSet::new(), Vec::new());
    for _ in 0..WALKS {
        let (mut game, mut line) = (Playthrough::new(Chess::start()), Vec::new());
        while line.len() < plies
            && game.ending().is_none()
            && let Some(mv) = book.choose(game.position(), &mut random)?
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

impl Source {
    fn openings<G: Recordable>(
        self,
        plies: usize,
        chess960: bool,
    ) -> Box<dyn Iterator<Item = Result<Opening<G>, ParseError>>> {
        const OVER: &str = "the game is already over at the end of this opening";
        match self {
            Self::Walks(lines) => Box::new(lines.into_iter().map(|line| {
                let start = G::start();
                let moves = start.read_line(line.iter().map(String::as_str)).map_while(Result::ok).collect();
                Ok(Opening { start, moves })
            })),
            Self::Games(games) => Box::new(games.map(move |game| {
                let game = game?;
                let over = game.error(OVER);
                let opening = Opening::of_record(&game.replay()?, plies);
                if opening.is_over() { Err(over) } else { Ok(opening) }
            })),
            Self::Positions(lines) => {
                let file = lines.name().to_owned();
                let is_heading = |line: &Result<(_, String), _>| matches!(line, Ok((_, text)) if Kind::of_fen(text).is_none());
                let is_remark = |text: &str| {
                    text.trim_start().starts_with(['#', '%', ';', '/'])
                        || !text.contains(char::is_alphanumeric)
                };
                let lines = lines.skip_while(is_heading);
                Box::new(lines.filter(move |line| !matches!(line, Ok((_, text)) if is_remark(text))).map(
                    move |line| {
                        let (line, text) = line?;
                        let flaw = |cause| ParseError { file: file.clone(), line, cause };
                        let start = Epd::parse(&text, chess960).map_err(|error| flaw(error.0))?.position;
                        let opening = Opening { start, moves: Vec::new() };
                        if opening.is_over() { Err(flaw(OVER.to_owned())) } else { Ok(opening) }
                    },
                ))
            }
        }
    }
}

/// The openings of a match, by number.
pub enum Openings<G: Recordable> {
    Listed {
        list: Vec<Opening<G>>,
        is_random: bool,
        skipped: usize,
    },
    /// Made up one at a time.
    Invented {
        invent: fn(&mut fastrand::Rng) -> Opening<G>,
        seed: u64,
    },
}

impl<G: Generates> Openings<G> {
    /// How many there are before they recur.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Listed { list, .. } => Some(list.len() as u64),
            Self::Invented { .. } => None,
        }
    }

    /// Changes if the book does. Take it before [`Self::arrange`].
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        if let Self::Listed { list, .. } = self {
            for Opening { start, moves } in list.iter().take(IDENTIFYING_OPENINGS) {
                hasher.update((start.fen() + &start.write_line(moves, G::protocol_move).concat()).as_bytes());
            }
        }
        hasher.finalize()
    }

    /// Puts them in the order of play.
    pub fn arrange(&mut self, new_seed: u64) {
        match self {
            Self::Listed { list, is_random, skipped } => {
                if *is_random {
                    fastrand::Rng::with_seed(new_seed).shuffle(list);
                }
                let first = *skipped % list.len();
                list.rotate_left(first);
            }
            Self::Invented { seed, .. } => *seed = fastrand::Rng::with_seed(new_seed).u64(..),
        }
    }

    pub fn get(&self, number: u64) -> Opening<G> {
        match self {
            Self::Listed { list, .. } => list[(number % list.len() as u64) as usize].clone(),
            Self::Invented { invent, seed } => {
                invent(&mut fastrand::Rng::with_seed(seed.wrapping_add(number)))
            }
        }
    }
}
