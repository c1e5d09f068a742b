//! `OwnBook` and `BookFile`. A book that cannot be read is named once, and play goes on without it.

use std::path::Path;

use anyhow::{Context, Result};
use diarch_chess::{Move, PolyglotBook};
use diarch_search::{Limits, tablebase_verdict};

use super::Uci;

#[derive(Default)]
pub struct OwnBook {
    pub is_on: bool,
    /// With its path.
    file: Option<(String, PolyglotBook)>,
}

impl Uci {
    pub(super) fn set_book(&mut self, path: &str) -> Result<()> {
        let path = Some(path.trim_matches('"')).filter(|path| !path.is_empty());
        let open = |path: &str| PolyglotBook::open(Path::new(path)).map(|book| (path.to_owned(), book));
        self.book.file = path.map(|path| open(path).context(path.to_owned())).transpose()?;
        Ok(())
    }

    /// Analysis gets no book move, and nor does a position that the tablebases know.
    pub(super) fn book_move(&mut self, limits: &Limits<Move>) -> Option<Move> {
        let is_play = !limits.infinite
            && limits.multi_pv == 1
            && limits.win_in.is_none()
            && limits.root_moves.is_none();
        let (path, book) = self.book.file.as_ref().filter(|_| self.book.is_on && is_play)?;
        if tablebase_verdict(&self.game, self.engine.tablebases()).is_some() {
            return None;
        }
        let chosen = book.choose(&self.game, &mut fastrand::Rng::new());
        chosen.map_err(|error| format!("{path}: {error}")).unwrap_or_else(|cause| {
            self.inform(cause);
            self.book.file = None;
            None
        })
    }
}
