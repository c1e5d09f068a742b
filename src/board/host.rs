//! The files, tables and cores that this machine lends to the board.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use diarch_checkers::endgame::Databases;
use diarch_chess::{Move, PolyglotBook, Tablebases};
use diarch_core::board::Host;
use diarch_core::record::{Checkers, Chess, Lines};

use crate::files::{cannot_read, check_readable, is_stream, open_text, read_text};
use crate::tablebases::{HasTablebases, TablebaseFolders};

pub struct LocalHost {
    files: Vec<PathBuf>,
    /// A lookup moves the file's position, so there is one at a time.
    book: Option<Mutex<PolyglotBook>>,
    tables: TablebaseFolders,
    threads: usize,
}

impl LocalHost {
    pub fn new(
        files: Vec<PathBuf>,
        book: Option<&Path>,
        tables: TablebaseFolders,
        threads: usize,
    ) -> Result<Self> {
        for file in &files {
            let is_plain = file != "-" && !is_stream(file);
            ensure!(is_plain, "{} can be read only once, so save it to a file first", file.display());
            check_readable(file)?;
        }
        let book =
            book.map(|path| PolyglotBook::open(path).with_context(|| cannot_read(path))).transpose()?;
        Ok(Self { files, book: book.map(Mutex::new), tables, threads })
    }
}

impl Host for LocalHost {
    fn threads(&self) -> usize {
        self.threads
    }

    fn file_names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.display().to_string()).collect()
    }

    fn open(&self, name: &str) -> Result<Lines> {
        let file = self.files.iter().find(|file| file.display().to_string() == name);
        open_text(file.with_context(|| format!("{name} was not named on the command line"))?)
    }

    fn decode(&self, name: &str, bytes: Vec<u8>) -> Result<Lines> {
        read_text(name, Cursor::new(bytes)).with_context(|| format!("cannot read {name}"))
    }

    fn tablebases(&self) -> Arc<Tablebases> {
        Chess::tables(&self.tables).clone()
    }

    fn databases(&self) -> Arc<Databases> {
        Checkers::tables(&self.tables).clone()
    }

    fn book_moves(&self, position: &Chess) -> Result<Vec<(Move, u16)>> {
        let Some(book) = &self.book else { return Ok(Vec::new()) };
        book.lock().unwrap_or_else(PoisonError::into_inner).moves(position).context("cannot read the book")
    }
}
