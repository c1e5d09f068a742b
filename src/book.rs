//! Opens the books of openings that matches, `genfens` and training start from.

use std::path::Path;

use anyhow::{Context, Result};
use diarch_chess::PolyglotBook;
use diarch_core::openings::{Book, Opening};
use diarch_core::record::{GameKind, ParseError, Recordable};

use crate::files::{cannot_read, open_text};

/// A `.bin` is a Polyglot book, and anything else is text.
pub fn open_book(path: &Path, plies: Option<usize>, presumed: Option<GameKind>) -> Result<Book> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
        return Ok(Book::of_text(open_text(path)?, plies, presumed));
    }
    let name = path.display().to_string();
    let book = PolyglotBook::open(path).and_then(|book| Book::of_polyglot(name, &book, plies));
    book.with_context(|| cannot_read(path))
}

/// Where each opening of a book ends. Broken ones are given to `complain` and left out.
pub fn book_positions<G: Recordable>(path: &Path, complain: impl FnMut(ParseError)) -> Result<Vec<G>> {
    let openings = open_book(path, None, Some(G::KIND))?.read::<G>(usize::MAX, false, complain)?;
    Ok(openings.iter().map(Opening::end).collect())
}
