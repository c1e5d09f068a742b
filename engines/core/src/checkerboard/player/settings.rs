//! The options that a host can set. They reach the engine when it is not searching.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use diarch_checkers::Position;
use diarch_checkers::book::{Book, Mode};
use diarch_checkers::endgame::{Databases, MAX_BUILD_PIECES, default_folder};
use diarch_nnue::Network;
use diarch_search::{Engine, EngineError, Level, Tuning};

/// Enough for the values of up to six pieces, which are read in any case.
const DEFAULT_DATABASE_MB: usize = 64;

#[derive(Clone)]
pub struct Settings {
    pub hash_mb: usize,
    pub threads: usize,
    pub all_scores: bool,
    pub level: Level,
    pub tuning: Tuning,
    pub book_mode: Mode,
    /// Empty for the shipped book.
    book_path: PathBuf,
    /// The shipped book is unpacked when it is first needed. It is not the static one, which would outlive
    /// a plug-in that is unloaded.
    book: Arc<OnceLock<Book>>,
    folder: PathBuf,
    databases: Arc<Databases>,
    databases_enabled: bool,
    database_pieces: u32,
    /// How much of the databases is read ahead.
    database_mb: usize,
    /// Empty for the shipped network.
    network_path: PathBuf,
    /// A network that the engine has yet to get.
    new_network: Option<Arc<Network>>,
    /// Whether the engine has yet to get the databases and forget its earlier searches.
    is_stale: bool,
}

impl Settings {
    pub fn of(engine: &Engine<Position>) -> Self {
        let mut settings = Self {
            hash_mb: engine.hash_mb(),
            threads: engine.threads(),
            all_scores: false,
            level: Level::FULL,
            tuning: engine.tuning(),
            book_mode: Mode::Off,
            book_path: PathBuf::new(),
            book: Arc::default(),
            folder: PathBuf::new(),
            databases: Arc::default(),
            databases_enabled: true,
            database_pieces: MAX_BUILD_PIECES,
            database_mb: DEFAULT_DATABASE_MB,
            network_path: PathBuf::new(),
            new_network: None,
            is_stale: true,
        };
        settings.use_databases(default_folder().unwrap_or_default(), Databases::installed());
        settings
    }

    pub fn book(&self) -> &Book {
        self.book.get_or_init(Book::shipped)
    }

    pub fn book_path(&self) -> &PathBuf {
        &self.book_path
    }

    pub fn use_book(&mut self, path: PathBuf, book: Book) {
        (self.book_path, self.book) = (path, Arc::new(book.into()));
    }

    pub fn folder(&self) -> &PathBuf {
        &self.folder
    }

    pub fn use_databases(&mut self, folder: PathBuf, databases: Databases) {
        for file in databases.skipped() {
            log::warn!("skipped {file}");
        }
        (self.folder, self.databases) = (folder, Arc::new(databases));
        self.read_ahead(self.database_mb);
        self.forget();
    }

    pub fn databases_enabled(&self) -> bool {
        self.databases_enabled
    }

    pub fn enable_databases(&mut self, enabled: bool) {
        self.is_stale |= enabled != self.databases_enabled;
        self.databases_enabled = enabled;
    }

    pub fn database_pieces(&self) -> u32 {
        self.database_pieces
    }

    pub fn limit_databases(&mut self, pieces: u32) {
        self.is_stale |= pieces != self.database_pieces;
        self.database_pieces = pieces;
    }

    pub fn database_mb(&self) -> usize {
        self.database_mb
    }

    pub fn read_ahead(&mut self, megabytes: usize) {
        self.database_mb = megabytes;
        self.databases_in_use().read_ahead(megabytes.saturating_mul(1 << 20));
    }

    pub fn databases_in_use(&self) -> Arc<Databases> {
        match if self.databases_enabled { self.database_pieces } else { 0 } {
            pieces if pieces >= self.databases.max_pieces() => self.databases.clone(),
            pieces => Arc::new(Databases::clone(&self.databases).up_to(pieces)),
        }
    }

    pub fn network_path(&self) -> &PathBuf {
        &self.network_path
    }

    pub fn use_network(&mut self, path: PathBuf, network: Arc<Network>) {
        (self.network_path, self.new_network) = (path, Some(network));
        self.forget();
    }

    pub fn forget(&mut self) {
        self.is_stale = true;
    }

    pub fn apply(&mut self, engine: &mut Engine<Position>) -> Result<(), EngineError> {
        if let Some(network) = self.new_network.take() {
            engine.set_network(&network)?;
        }
        if std::mem::take(&mut self.is_stale) {
            engine.set_tablebases(self.databases_in_use());
            engine.clear();
        }
        // This keeps the unpacking off the clock.
        if self.book_mode != Mode::Off {
            self.book();
        }
        *engine.tuning_mut() = self.tuning;
        engine.set_hash(self.hash_mb)?;
        engine.set_threads(self.threads)
    }

    /// For settings that were made during a search, whose sender can no longer be told of a failure.
    pub fn apply_or_withdraw(&mut self, engine: &mut Engine<Position>) {
        if let Err(error) = self.apply(engine) {
            log::warn!("{error}");
            (self.hash_mb, self.threads) = (engine.hash_mb(), engine.threads());
        }
    }
}
