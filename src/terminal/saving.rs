//! The file that a game is saved to after every move, behind the games that were there before.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::record::{Kind, RawGame, Reader, Record, Recordable, Spelling};

pub struct SaveFile {
    pub path: PathBuf,
    /// This game as it stands in the file; empty before the first save.
    saved: String,
}

impl SaveFile {
    /// With no path, a new file in the current folder.
    pub fn open(path: Option<&Path>, kind: Kind) -> Result<Self> {
        let stamp = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace([':', 'Z'], "");
        let extension = if kind == Kind::Chess { "pgn" } else { "pdn" };
        let path = path
            .map_or_else(|| format!("diarch-{}.{extension}", stamp.replace('T', "-")).into(), Path::to_owned);
        let file = Self { path, saved: String::new() };
        let is_text = !file.read()?.contains(&0);
        ensure!(is_text, "a game cannot be added to {}, which is not plain 8-bit text", file.path.display());
        Ok(file)
    }

    fn read(&self) -> Result<Vec<u8>> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.with_context(|| format!("cannot read {}", self.path.display())),
        }
    }

    /// Only this game's own text is replaced, so what others have added meanwhile stays.
    pub fn save<G: Recordable>(&mut self, record: &Record<G>) -> Result<()> {
        let (mut contents, text) = (self.read()?, record.write(Spelling::Standard));
        match self.place_in(&contents) {
            Some(start) => drop(contents.splice(start..start + self.saved.len(), text.bytes())),
            None if contents.is_empty() || contents.ends_with(b"\n\n") => contents.extend(text.bytes()),
            None => contents.extend(b"\n\n".iter().copied().chain(text.bytes())),
        }
        replace(&self.path, &contents).with_context(|| format!("cannot write {}", self.path.display()))?;
        self.saved = text;
        Ok(())
    }

    fn place_in(&self, contents: &[u8]) -> Option<usize> {
        let saved = Some(self.saved.as_bytes()).filter(|saved| !saved.is_empty())?;
        contents.windows(saved.len()).rposition(|text| text == saved)
    }
}

/// The file is whole at every moment.
fn replace(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    let (path, old) = (path.canonicalize().unwrap_or_else(|_| path.to_owned()), fs::metadata(path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return fs::write(path, contents);
    }
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let mut file = fs::File::create(&draft)?;
    file.write_all(contents)?;
    old.into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
    file.sync_all()?;
    fs::rename(draft, path)
}

/// The last game of a file.
pub struct Unfinished {
    path: PathBuf,
    game: RawGame,
}

impl Unfinished {
    pub fn read(path: &Path, kind: Option<Kind>) -> Result<Self> {
        let last = Reader::new(crate::files::open_text(path)?, kind).last();
        let game = last.with_context(|| format!("{} has no game", path.display()))??;
        Ok(Self { path: path.to_owned(), game })
    }

    pub fn kind(&self) -> Kind {
        self.game.kind
    }

    /// The game goes on in its file only if it stands there just as `play` writes it, so that nothing is lost.
    pub fn resume<G: Recordable>(self, elsewhere: Option<&Path>) -> Result<(Record<G>, SaveFile)> {
        let record = self.game.replay::<G>()?;
        let own = SaveFile {
            path: elsewhere.map_or(self.path, Path::to_owned),
            saved: record.write(Spelling::Standard),
        };
        let file =
            if own.place_in(&own.read()?).is_some() { own } else { SaveFile::open(elsewhere, G::KIND)? };
        Ok((record, file))
    }
}
