//! Opens the books of openings that matches, `genfens` and training start from.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use diarch_chess::PolyglotBook;
use diarch_core::ballots::Deck;
use diarch_core::openings::{Book, Drawn, Opening, Order};
use diarch_core::record::{Checkers, GameKind, Lines, ParseError, Recordable};
use diarch_search::Notation;

use crate::files::{cannot_read, is_read_once, open_text, read_text, read_to_string};

/// A book that can be read more than once, so that a large one need not be held in memory.
pub struct BookFile {
    path: PathBuf,
    plies: Option<usize>,
    presumed: Option<GameKind>,
    /// What a pipe held, or a deck.
    copy: Option<Arc<[u8]>>,
}

impl BookFile {
    pub fn open(path: &Path, plies: Option<usize>, presumed: Option<GameKind>) -> Result<Self> {
        let copy = is_read_once(path).then(|| read_to_string(path)).transpose()?;
        Ok(Self { path: path.to_owned(), plies, presumed, copy: copy.map(|text| text.into_bytes().into()) })
    }

    /// `name` is what messages call it.
    pub fn of_deck(deck: Deck, name: &Path, plies: Option<usize>) -> Self {
        let game = |Opening { start, moves }: &Opening<Checkers>| {
            format!(
                "[FEN \"{}\"]\n{} *\n\n",
                start.fen(),
                start.write_line(moves, Checkers::protocol_move).join(" ")
            )
        };
        let text: String = deck.openings().iter().map(game).collect();
        Self {
            path: name.to_owned(),
            plies,
            presumed: Some(GameKind::Checkers),
            copy: Some(text.into_bytes().into()),
        }
    }

    /// Anything but a `.bin` is text.
    pub fn is_polyglot(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"))
    }

    /// `None` if the text has nothing to tell it by.
    pub fn kind(&self) -> Result<Option<GameKind>> {
        if self.is_polyglot() { Ok(Some(GameKind::Chess)) } else { Ok(self.read()?.kind) }
    }

    pub fn read(&self) -> Result<Book> {
        self.read_with(|lines| lines)
    }

    fn read_with(&self, prepare: fn(Lines) -> Lines) -> Result<Book> {
        let (path, name) = (&self.path, self.path.display().to_string());
        if self.is_polyglot() {
            let book = PolyglotBook::open(path).and_then(|book| Book::of_polyglot(name, &book, self.plies));
            return book.with_context(|| cannot_read(path));
        }
        let lines =
            self.copy.clone().map_or_else(|| open_text(path), |copy| read_text(&name, Cursor::new(copy)))?;
        Ok(Book::of_text(prepare(lines), self.plies, self.presumed))
    }

    /// Counts the openings in one pass, and keeps those that `order` comes to in a second. See [`Book::draw`].
    pub fn draw<G: Recordable>(
        &self,
        order: Order,
        chess960: bool,
        variant: Option<bool>,
    ) -> Result<Drawn<G>> {
        let count = self.read_with(|lines| lines.on_warning(drop))?.count();
        Ok(self.read()?.draw(&order.places(count), chess960, variant)?)
    }
}

/// Where each opening of a book ends. Broken ones are given to `complain` and left out.
pub fn book_positions<G: Recordable>(path: &Path, complain: impl FnMut(ParseError)) -> Result<Vec<G>> {
    let openings =
        BookFile::open(path, None, Some(G::KIND))?.read()?.read::<G>(usize::MAX, false, complain)?;
    Ok(openings.iter().map(Opening::end).collect())
}
