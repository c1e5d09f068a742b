//! The options that a host can set. They reach the engine when it is not searching.

use std::path::PathBuf;
use std::sync::Arc;

use diarch_checkers::Position;
use diarch_checkers::endgame::{Databases, default_folder};
use diarch_nnue::Network;
use diarch_search::{Engine, EngineError, Level, Tuning};

#[derive(Clone)]
pub struct Settings {
    pub hash_mb: usize,
    pub threads: usize,
    pub all_scores: bool,
    pub level: Level,
    pub tuning: Tuning,
    folder: PathBuf,
    databases: Arc<Databases>,
    databases_enabled: bool,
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
            folder: PathBuf::new(),
            databases: Arc::default(),
            databases_enabled: true,
            network_path: PathBuf::new(),
            new_network: None,
            is_stale: true,
        };
        settings.use_databases(default_folder().unwrap_or_default(), Databases::installed());
        settings
    }

    pub fn folder(&self) -> &PathBuf {
        &self.folder
    }

    pub fn use_databases(&mut self, folder: PathBuf, databases: Databases) {
        for file in databases.skipped() {
            log::warn!("skipped {file}");
        }
        (self.folder, self.databases) = (folder, Arc::new(databases));
        self.forget();
    }

    pub fn databases_enabled(&self) -> bool {
        self.databases_enabled
    }

    pub fn enable_databases(&mut self, enabled: bool) {
        self.is_stale |= enabled != self.databases_enabled;
        self.databases_enabled = enabled;
    }

    fn databases_in_use(&self) -> Arc<Databases> {
        if self.databases_enabled { self.databases.clone() } else { Arc::default() }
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
