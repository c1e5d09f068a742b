//! The endgame tables of both games, as a command line names them.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use diarch_checkers::endgame::Databases;
use diarch_chess::Tablebases;
use diarch_search::Game;

use crate::record::{Checkers, Chess};

/// Each game's are opened when they are first needed, and what is wrong with them is logged then.
#[derive(Default)]
pub struct TablebaseFolders {
    /// A list like `PATH`.
    folders: Option<OsString>,
    chess: OnceLock<Arc<Tablebases>>,
    checkers: OnceLock<Arc<Databases>>,
}

impl TablebaseFolders {
    /// With no folders, chess has no tables and checkers has the installed ones.
    pub fn new(folders: Option<OsString>) -> Self {
        Self { folders, ..Self::default() }
    }
}

impl std::fmt::Debug for TablebaseFolders {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.folders.fmt(formatter)
    }
}

pub trait HasTablebases: Game {
    fn tables(of_both: &TablebaseFolders) -> &Arc<Self::Tablebases>;
}

impl HasTablebases for Chess {
    fn tables(of_both: &TablebaseFolders) -> &Arc<Tablebases> {
        of_both.chess.get_or_init(|| {
            let folders = of_both.folders.as_deref().unwrap_or_default();
            Arc::new(Tablebases::open(folders, Tablebases::MOST_PIECES, |cause| log::warn!("{cause}")))
        })
    }
}

impl HasTablebases for Checkers {
    fn tables(of_both: &TablebaseFolders) -> &Arc<Databases> {
        of_both.checkers.get_or_init(|| {
            let databases = match &of_both.folders {
                Some(folders) => {
                    std::env::split_paths(folders).fold(Databases::built_in(), Databases::and_folder)
                }
                None => Databases::installed(),
            };
            databases.skipped().iter().for_each(|file| log::warn!("skipped {file}"));
            Arc::new(databases)
        })
    }
}
