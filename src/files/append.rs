//! Text files that several programs may add to at once. Each change is made under a lock on the file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::replace::sync_folder_of;
use super::text::is_plain_text;
use super::{cannot_write, is_stream, replace};

/// Adds to the end of a text file. The file is opened anew each time, since [`edit`] may have replaced it.
pub struct Appender {
    path: PathBuf,
    /// A device or a pipe stays open.
    stream: Option<File>,
}

impl Appender {
    /// Creates the file if there is none. It refuses one in which added text could not be read.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            if is_stream(path) {
                return Ok(Some(File::options().append(true).open(path)?));
            }
            lock_text(path)?;
            sync_folder_of(path);
            anyhow::Ok(None)
        };
        Ok(Self { path: path.to_owned(), stream: open().with_context(|| cannot_write(path))? })
    }

    /// Adds all of `text` on a new line and syncs it, or adds nothing.
    pub fn append(&self, text: &str) -> Result<()> {
        let appended = match self.stream.as_ref() {
            Some(mut stream) => stream.write_all(text.as_bytes()),
            None => lock(&self.path).and_then(|mut file| append_whole(&mut file, text)),
        };
        appended.with_context(|| cannot_write(&self.path))
    }
}

fn append_whole(file: &mut File, text: &str) -> io::Result<()> {
    let (length, mut last) = (file.seek(SeekFrom::End(0))?, *b"\n");
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let text = [if last == *b"\n" { "" } else { "\n" }, text].concat();
    file.write_all(text.as_bytes()).and_then(|()| file.sync_data()).inspect_err(|_| _ = file.set_len(length))
}

/// Replaces a text file by what `change` makes of it. Nothing that others add meanwhile is lost.
pub fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
    let mut contents = Vec::new();
    let mut read = || {
        let mut file = lock_text(path)?;
        file.read_to_end(&mut contents)?;
        anyhow::Ok(file)
    };
    let _lock = (!is_stream(path)).then(&mut read).transpose().with_context(|| cannot_write(path))?;
    change(&mut contents);
    replace(path, &[&contents])
}

fn lock_text(path: &Path) -> Result<File> {
    let (mut file, mut head) = (lock(path)?, Vec::new());
    Read::by_ref(&mut file).take(8).read_to_end(&mut head)?;
    ensure!(is_plain_text(&head), "it is compressed or in UTF-16, so text that is added could not be read");
    file.rewind()?;
    Ok(file)
}

/// Waits for the lock on the file that has this name, which may change while we wait.
fn lock(path: &Path) -> io::Result<File> {
    loop {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks, which is no reason not to write.
        if file.lock().is_err() || Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?)
        {
            return Ok(file);
        }
    }
}
