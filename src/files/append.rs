//! Text files that several programs may add to at once. Each change is made under a lock on the file.

use std::borrow::Cow;
use std::cell::Cell;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use diarch_core::decoding::{encoding_of, is_plain_text};
use encoding_rs::{Encoding, UTF_8};
use same_file::Handle;

use super::interrupt::catch_signals;
use super::replace::sync_folder_of;
use super::{Replacement, cannot_read, cannot_write, check_writable, is_stream};

/// Adds to a text file. The file is opened anew for each change, since another may have replaced it.
pub struct Appender {
    path: PathBuf,
    /// A device or a pipe stays open.
    stream: Option<File>,
    /// Found when a text first needs it.
    encoding: Cell<Option<&'static Encoding>>,
}

impl Appender {
    /// Changes nothing yet. It refuses a file in which added text could not be read.
    pub fn open(path: &Path) -> Result<Self> {
        let stream = is_stream(path).then(|| File::options().append(true).open(path));
        let stream = stream.transpose().with_context(|| cannot_write(path))?;
        if stream.is_none() {
            if path.exists() { lock_text(path).map(drop) } else { check_writable(path) }?;
        }
        Ok(Self { path: path.to_owned(), stream, encoding: Cell::new(None) })
    }

    /// `text` in the file's own encoding, since a mixture would be misread.
    pub fn encode<'a>(&self, text: &'a str) -> Result<Cow<'a, [u8]>> {
        if self.encoding.get().is_none() && !text.is_ascii() && self.stream.is_none() && self.path.exists() {
            let found = File::open(&self.path).and_then(encoding_of);
            self.encoding.set(Some(found.with_context(|| cannot_read(&self.path))?));
        }
        let (bytes, encoding, has_gaps) = self.encoding.get().unwrap_or(UTF_8).encode(text);
        let (refusal, name) = (cannot_write(&self.path), encoding.name());
        ensure!(
            !has_gaps,
            "{refusal}: it is in {name}, which lacks a letter of the new text; save it as UTF-8"
        );
        Ok(bytes)
    }

    /// Adds all of `text`, on a new line, or none of it. Returns the file's new length.
    pub fn append(&self, text: &str) -> Result<u64> {
        self.add(&self.encode(text)?, true)
    }

    /// Adds the rest of a text that was cut short.
    pub fn complete(&self, rest: &[u8]) -> Result<()> {
        self.add(rest, false).map(drop)
    }

    fn add(&self, bytes: &[u8], starts_line: bool) -> Result<u64> {
        let add = || {
            if let Some(mut stream) = self.stream.as_ref() {
                return stream.write_all(bytes).map(|()| 0);
            }
            let mut file = lock(&self.path)?;
            let bytes = [if starts_line { missing_line_end(&mut file)? } else { b"" }, bytes].concat();
            let length = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes)
                .and_then(|()| file.sync_data())
                .inspect_err(|_| _ = file.set_len(length))?;
            if length == 0 {
                sync_folder_of(&self.path);
            }
            Ok(length + bytes.len() as u64)
        };
        add().with_context(|| cannot_write(&self.path))
    }

    /// Adds what was written to `text`, however long, in one step.
    pub fn append_all(&self, text: Replacement) -> Result<()> {
        if self.stream.is_some() || text.commit_if_first()? {
            return Ok(());
        }
        let (mut old, mut new) = (lock_text(&self.path)?, Replacement::create(&self.path)?);
        new.copy(&mut old)?;
        new.write(missing_line_end(&mut old)?)?;
        new.copy(text.contents()?)?;
        new.commit()
    }

    /// Replaces the file by what `change` makes of it. Nothing that others add meanwhile is lost.
    pub fn edit(&self, change: impl Fn(&mut Vec<u8>)) -> Result<()> {
        let changed = |mut contents: Vec<u8>| {
            change(&mut contents);
            let mut new = Replacement::create(&self.path)?;
            new.write(contents).map(|()| new)
        };
        if self.stream.is_some() {
            return changed(Vec::new())?.commit();
        } else if !self.path.exists() && changed(Vec::new())?.commit_if_first()? {
            return Ok(());
        }
        let (mut old, mut contents) = (lock_text(&self.path)?, Vec::new());
        old.read_to_end(&mut contents).with_context(|| cannot_read(&self.path))?;
        changed(contents)?.commit()
    }
}

/// A log gets one write for each line, and is neither locked nor synced.
pub fn open_log(path: &Path, appends: bool) -> Result<File> {
    if !is_stream(path) {
        if appends { Appender::open(path)?.append("").map(drop) } else { super::replace(path, &[]) }?;
    }
    File::options().append(true).open(path).with_context(|| cannot_write(path))
}

/// Takes a file for this process alone, without changing what is in it. `None` if another has it.
pub fn claim(path: &Path) -> Result<Option<File>> {
    let file = open_to_change(path).with_context(|| cannot_write(path))?;
    sync_folder_of(path);
    // Some network file systems have no locks, which is no reason not to write.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

fn missing_line_end(file: &mut File) -> io::Result<&'static [u8]> {
    let mut last = *b"\n";
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    Ok(if last == *b"\n" { b"" } else { b"\n" })
}

fn lock_text(path: &Path) -> Result<File> {
    let lock_text = || {
        let (mut file, mut head) = (lock(path)?, Vec::new());
        Read::by_ref(&mut file).take(8).read_to_end(&mut head)?;
        ensure!(
            is_plain_text(&head),
            "it is compressed or in UTF-16, so text that is added could not be read"
        );
        file.rewind()?;
        Ok(file)
    };
    lock_text().with_context(|| cannot_write(path))
}

/// Waits for the lock on the file that has this name, which may change while we wait.
fn lock(path: &Path) -> io::Result<File> {
    loop {
        let file = open_to_change(path)?;
        let has_no_locks = file.lock().is_err();
        if has_no_locks || Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
            return Ok(file);
        }
    }
}

fn open_to_change(path: &Path) -> io::Result<File> {
    catch_signals();
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
