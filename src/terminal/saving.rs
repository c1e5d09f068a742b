//! The file that a game is saved to after every move, behind the games that were there before.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::files::{Appender, cannot_read, open_text};
use crate::record::{GameKind, RawGame, Reader, Record, Recordable, Spelling};

pub struct SaveFile {
    pub path: PathBuf,
    file: Appender,
    /// This game as it stands in the file; empty before the first save.
    saved: Vec<u8>,
}

impl SaveFile {
    /// With no path, a new file in the current folder.
    pub fn open(path: Option<&Path>, kind: GameKind) -> Result<Self> {
        let stamp = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace([':', 'Z'], "");
        let extension = if kind == GameKind::Chess { "pgn" } else { "pdn" };
        let path = path
            .map_or_else(|| format!("diarch-{}.{extension}", stamp.replace('T', "-")).into(), Path::to_owned);
        Ok(Self { file: Appender::open(&path)?, path, saved: Vec::new() })
    }

    /// Only this game's own text is replaced, so what others have added meanwhile stays.
    pub fn save<G: Recordable>(&mut self, record: &Record<G>) -> Result<()> {
        let text = self.file.encode(&record.write(Spelling::Standard))?.into_owned();
        self.file.edit(|contents| match self.place_in(contents) {
            Some(start) => drop(contents.splice(start..start + self.saved.len(), text.iter().copied())),
            None if contents.is_empty() || contents.ends_with(b"\n\n") => contents.extend(&text),
            None => contents.extend(b"\n\n".iter().chain(&text)),
        })?;
        self.saved = text;
        Ok(())
    }

    fn place_in(&self, contents: &[u8]) -> Option<usize> {
        let saved = Some(&self.saved).filter(|saved| !saved.is_empty())?;
        contents.windows(saved.len()).rposition(|text| text == saved)
    }

    /// The file at `path`, if the game stands in it just as `play` writes it.
    fn holding<G: Recordable>(path: &Path, record: &Record<G>) -> Result<Option<Self>> {
        let Some(mut own) = path.is_file().then(|| Self::open(Some(path), G::KIND).ok()).flatten() else {
            return Ok(None);
        };
        own.saved = own.file.encode(&record.write(Spelling::Standard))?.into_owned();
        let contents = std::fs::read(path).with_context(|| cannot_read(path))?;
        Ok(own.place_in(&contents).map(|_| own))
    }
}

/// The last game of a file.
pub struct Unfinished {
    path: PathBuf,
    game: RawGame,
}

impl Unfinished {
    pub fn read(path: &Path, kind: Option<GameKind>) -> Result<Self> {
        let last = Reader::new(open_text(path)?, kind).last();
        let game = last.with_context(|| format!("{} has no game", path.display()))??;
        Ok(Self { path: path.to_owned(), game })
    }

    pub fn kind(&self) -> GameKind {
        self.game.kind
    }

    /// The game goes on in its file only if it stands there just as `play` writes it, so that nothing is lost.
    pub fn resume<G: Recordable>(self, elsewhere: Option<&Path>) -> Result<(Record<G>, SaveFile)> {
        let record = self.game.replay::<G>()?;
        let own = SaveFile::holding(elsewhere.unwrap_or(&self.path), &record)?;
        let file = own.map_or_else(|| SaveFile::open(elsewhere, G::KIND), Ok)?;
        Ok((record, file))
    }
}
