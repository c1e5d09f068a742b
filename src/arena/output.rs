//! The files that a match adds its games and final positions to.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Take};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::files::{Appender, check_writable, is_stream};

/// A file that the user asked for.
#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub appends: bool,
}

impl Output {
    /// Whether what the file holds is to go. A device or a pipe holds nothing.
    pub(super) fn replaces(&self) -> bool {
        !self.appends && !is_stream(&self.path)
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.replaces() || is_stream(&self.path) {
            check_writable(&self.path)
        } else {
            Appender::open(&self.path).map(drop)
        }
    }
}

/// Compares the end of an output with the texts that a match has added to it.
pub struct Comparison {
    path: PathBuf,
    appender: Appender,
    /// What the output held when the comparison began.
    unread: Option<Take<BufReader<File>>>,
}

impl Comparison {
    /// The match's own part starts at `offset`. `None` for a device or a pipe.
    pub fn new(output: &Output, offset: u64) -> Result<Option<Self>> {
        if is_stream(&output.path) {
            return Ok(None);
        }
        let mut own =
            Self { path: output.path.clone(), appender: Appender::open(&output.path)?, unread: None };
        let length = output.path.metadata().map_or(0, |found| found.len());
        own.expect(length >= offset)?;
        if length > offset {
            let mut file = File::open(&output.path)?;
            file.seek(SeekFrom::Start(offset))?;
            own.unread = Some(BufReader::new(file).take(length - offset));
        }
        Ok(Some(own))
    }

    /// As much of the next text as the file lacks.
    pub fn missing(&mut self, text: &str) -> Result<Vec<u8>> {
        let (bytes, mut present) = (self.appender.encode(text)?, Vec::new());
        if let Some(unread) = &mut self.unread {
            unread.take(bytes.len() as u64).read_to_end(&mut present)?;
        }
        self.expect(bytes.starts_with(&present))?;
        Ok(bytes[present.len()..].to_vec())
    }

    /// Appends what is missing of the next text. Nothing is ever removed.
    pub fn complete(&mut self, text: &str) -> Result<()> {
        let missing = self.missing(text)?;
        if missing.is_empty() { Ok(()) } else { self.appender.complete(&missing) }
    }

    pub fn finish(&self) -> Result<()> {
        self.expect(self.unread.as_ref().is_none_or(|unread| unread.limit() == 0))
    }

    fn expect(&self, is_unchanged: bool) -> Result<()> {
        let path = self.path.display();
        ensure!(is_unchanged, "cannot resume: something else has changed {path} since the match stopped");
        Ok(())
    }
}
