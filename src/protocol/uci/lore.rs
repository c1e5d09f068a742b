//! What the engine looks up instead of searching: Syzygy tables and the opening book. A file that cannot
//! be used is named once, and play goes on without it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use diarch_chess::{Move, PolyglotBook, Position, Tablebases};
use diarch_search::Limits;

use super::{Uci, complain};

pub struct Lore {
    syzygy_path: String,
    piece_limit: usize,
    pub uses_book: bool,
    book: Option<(String, PolyglotBook)>,
}

impl Default for Lore {
    fn default() -> Self {
        Self {
            syzygy_path: String::new(),
            piece_limit: Tablebases::MOST_PIECES,
            uses_book: false,
            book: None,
        }
    }
}

impl Uci {
    pub(super) fn set_syzygy_path(&mut self, path: &str) -> Result<()> {
        self.lore.syzygy_path = path.trim_matches('"').to_owned();
        let pieces = self.open_tablebases(complain);
        if pieces > 0 {
            complain(format!("using Syzygy tables of up to {pieces} pieces"));
        }
        Ok(())
    }

    pub(super) fn set_probe_limit(&mut self, pieces: usize) -> Result<()> {
        self.lore.piece_limit = pieces;
        self.open_tablebases(drop);
        Ok(())
    }

    fn open_tablebases(&mut self, complain: fn(String)) -> usize {
        let tablebases = Tablebases::open(self.lore.syzygy_path.as_ref(), self.lore.piece_limit, complain);
        let pieces = tablebases.max_pieces();
        self.engine.set_tables(Arc::new(tablebases));
        self.engine.clear();
        pieces
    }

    pub(super) fn set_book(&mut self, path: &str) -> Result<()> {
        let path = Some(path.trim_matches('"')).filter(|path| !path.is_empty());
        let open = |path: &str| PolyglotBook::open(Path::new(path)).map(|book| (path.to_owned(), book));
        self.lore.book = path.map(|path| open(path).context(path.to_owned())).transpose()?;
        Ok(())
    }
}

impl Lore {
    /// Analysis gets no book move.
    pub fn book_move(&mut self, position: &Position, limits: &Limits<Move>) -> Option<Move> {
        let is_play =
            !limits.infinite && limits.lines == 1 && limits.win_in.is_none() && limits.root_moves.is_none();
        let (path, book) = self.book.as_ref().filter(|_| self.uses_book && is_play)?;
        let chosen = book.choose(position, &mut fastrand::Rng::new());
        chosen.map_err(|error| format!("{path}: {error}")).unwrap_or_else(|cause| {
            complain(cause);
            self.book = None;
            None
        })
    }
}
