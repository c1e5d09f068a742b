//! Syzygy tablebases: results in the search, and distances to a capture or pawn move (DTZ) at the root.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use diarch_search::{Rules, TablebaseResult, Verdict, Wdl};
use shakmaty::Chess;
use shakmaty_syzygy::{AmbiguousWdl, Metric, Syzygy, SyzygyError, Tablebase};

use crate::position::Position;

/// Without its DTZ, a win is taken to come in time while the 50-move counter is at most this. That holds
/// for every win with four pieces, and for all but the very longest with more.
const FRESH_COUNTER: u32 = 34;
/// Bounds on the work of making a rounded DTZ exact: the positions for one answer, and those remembered.
const EXACTING_POSITIONS: u32 = 2000;
const REMEMBERED_POSITIONS: usize = 100_000;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// No position with more pieces is looked up.
    max_pieces: usize,
    /// If not, a win counts however long it takes.
    has_50_move_rule: bool,
    /// By key and counter, the results that took a search to make exact.
    exact_results: Mutex<HashMap<(u64, u32), AmbiguousWdl>>,
    /// The tables that have failed, so that each is logged once.
    complaints: Mutex<HashSet<String>>,
}

#[cfg(not(target_arch = "wasm32"))]
#[expect(unsafe_code, reason = "reading by system calls is too slow for a search")]
fn no_tables() -> Tablebase<Chess> {
    // SAFETY: the mapping is sound while nobody changes the files, which the manual asks of users.
    unsafe { Tablebase::with_mmap_filesystem() }
}

#[cfg(target_arch = "wasm32")]
fn no_tables() -> Tablebase<Chess> {
    use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile};

    struct NoFiles;

    impl Filesystem for NoFiles {
        fn regular_file_size(&self, _: &Path) -> io::Result<u64> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn read_dir(&self, _: &Path) -> io::Result<Vec<std::path::PathBuf>> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn open(&self, _: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    Tablebase::with_filesystem(std::sync::Arc::new(NoFiles))
}

impl Default for Tablebases {
    fn default() -> Self {
        let (exact_results, complaints) = Default::default();
        Self { tables: no_tables(), max_pieces: 0, has_50_move_rule: true, exact_results, complaints }
    }
}

impl Tablebases {
    pub const MOST_PIECES: usize = 7;

    /// Opens the tables in `folders`, a list like `PATH`. What cannot be used is given to `complain`.
    pub fn open(folders: &OsStr, piece_limit: usize, mut complain: impl FnMut(String)) -> Self {
        let mut this = Self::default();
        if cfg!(target_arch = "wasm32") {
            if !folders.is_empty() {
                complain("only the native program reads Syzygy tables".to_owned());
            }
            return this;
        }
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            let listed = fs::read_dir(&folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
            let mut paths: Vec<_> = match listed {
                Ok(paths) => paths,
                Err(error) => {
                    complain(format!("cannot read {}: {error}", folder.display()));
                    continue;
                }
            };
            paths.retain(|path| magic_of(path).is_some());
            paths.sort();
            if paths.is_empty() {
                complain(format!("{} has no Syzygy tables", folder.display()));
            }
            for path in paths {
                if let Err(error) = this.add(&path) {
                    complain(format!("skipped {}: {error}", path.display()));
                }
            }
        }
        this.max_pieces = this.tables.max_pieces().min(piece_limit);
        this
    }

    fn add(&mut self, path: &Path) -> io::Result<()> {
        let mut magic = [0; 4];
        File::open(path)?.read_exact(&mut magic)?;
        if Some(magic) != magic_of(path) {
            return Err(io::Error::other("it does not start as a Syzygy table does"));
        }
        self.tables.add_file(path)
    }

    pub fn with_50_move_rule(self, has_50_move_rule: bool) -> Self {
        Self { has_50_move_rule, ..self }
    }

    pub fn max_pieces(&self) -> usize {
        self.max_pieces
    }

    #[inline(always)]
    pub(crate) fn cover(&self, position: &Position) -> bool {
        position.occupied().len() <= self.max_pieces && position.castling.is_empty()
    }

    /// The result with a fresh 50-move counter.
    #[inline(never)]
    pub(crate) fn verdict(&self, position: &Position) -> Option<Verdict> {
        self.under_the_rules(self.ask(position, Tablebase::probe_wdl_after_zeroing)?.into()).verdict()
    }

    /// The result under the 50-move rule, and the DTZ, which is negative for the side that is behind.
    pub fn solution(&self, position: &Position) -> Option<(Verdict, i32)> {
        let TablebaseResult { wdl, distance } = self.probe_root(position)?;
        Some((wdl.verdict().unwrap_or(Verdict::Draw), distance? as i32 * wdl.cmp(&Wdl::Draw) as i32))
    }

    /// The result given the 50-move counter, with the DTZ if its file is there.
    pub(crate) fn probe_root(&self, position: &Position) -> Option<TablebaseResult> {
        let fresh_wdl = self.ask(position, Tablebase::probe_wdl_after_zeroing)?.into();
        if fresh_wdl == AmbiguousWdl::Draw {
            return Some(TablebaseResult::DRAW);
        }
        let dtz = self.ask(position, Tablebase::probe_dtz);
        let wdl = match dtz.map(|dtz| AmbiguousWdl::from_dtz_and_halfmoves(dtz, position.halfmoves)) {
            Some(wdl) if wdl.is_ambiguous() => {
                self.exact_wdl(position, &mut { EXACTING_POSITIONS }).unwrap_or(wdl)
            }
            Some(wdl) => wdl,
            None if position.halfmoves <= FRESH_COUNTER => fresh_wdl,
            None if fresh_wdl == AmbiguousWdl::Win => AmbiguousWdl::MaybeWin,
            None if fresh_wdl == AmbiguousWdl::Loss => AmbiguousWdl::MaybeLoss,
            None => fresh_wdl,
        };
        let distance = dtz.map(|dtz| dtz.ignore_rounding().0.unsigned_abs());
        Some(TablebaseResult { wdl: self.under_the_rules(wdl), distance })
    }

    /// Many tables round the DTZ down by a ply, which leaves a win on the counter's very last ply in doubt.
    /// Following the moves that are also in doubt settles it.
    fn exact_wdl(&self, position: &Position, positions_left: &mut u32) -> Option<AmbiguousWdl> {
        if position.in_check() && position.count_moves() == 0 {
            return Some(AmbiguousWdl::Loss);
        }
        let (key, wdl) = ((position.key, position.halfmoves), self.ask(position, Tablebase::probe_wdl)?);
        if wdl.is_unambiguous() {
            return Some(wdl);
        } else if let Some(&known) = lock(&self.exact_results).get(&key) {
            return Some(known);
        }
        *positions_left = positions_left.checked_sub(1)?;
        let (mut exact, hope) = match wdl {
            AmbiguousWdl::MaybeWin => (AmbiguousWdl::CursedWin, AmbiguousWdl::Win),
            _ => (AmbiguousWdl::Loss, AmbiguousWdl::BlessedLoss),
        };
        for mv in position.legal_moves() {
            if -self.exact_wdl(&position.after(mv), positions_left)? >= hope {
                exact = hope;
                break;
            }
        }
        let mut known = lock(&self.exact_results);
        if known.len() == REMEMBERED_POSITIONS {
            known.clear();
        }
        known.insert(key, exact);
        Some(exact)
    }

    fn under_the_rules(&self, wdl: AmbiguousWdl) -> Wdl {
        match wdl {
            AmbiguousWdl::Draw => Wdl::Draw,
            _ if !self.has_50_move_rule && wdl > AmbiguousWdl::Draw => Wdl::Win,
            _ if !self.has_50_move_rule => Wdl::Loss,
            AmbiguousWdl::Loss => Wdl::Loss,
            AmbiguousWdl::MaybeLoss => Wdl::MaybeLoss,
            AmbiguousWdl::BlessedLoss => Wdl::BlessedLoss,
            AmbiguousWdl::CursedWin => Wdl::CursedWin,
            AmbiguousWdl::MaybeWin => Wdl::MaybeWin,
            AmbiguousWdl::Win => Wdl::Win,
        }
    }

    fn ask<T>(
        &self,
        position: &Position,
        probe: fn(&Tablebase<Chess>, &Chess) -> Result<T, SyzygyError>,
    ) -> Option<T> {
        if !self.cover(position) {
            return None;
        }
        let complain = |error: &SyzygyError| {
            let table = match error {
                // Many people keep only the `.rtbw` files.
                SyzygyError::MissingTable { metric: Metric::Dtz, .. } => return,
                SyzygyError::ProbeFailed { metric, material, .. } => format!("{metric} {material}"),
                _ => error.to_string(),
            };
            if lock(&self.complaints).insert(table) {
                log::warn!("{error}");
            }
        };
        probe(&self.tables, &position.to_shakmaty()?).inspect_err(complain).ok()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first bytes of a table, going by its extension.
fn magic_of(path: &Path) -> Option<[u8; 4]> {
    let extension = path.extension()?;
    [Chess::TBW, Chess::TBZ].into_iter().find(|kind| extension == kind.ext).map(|kind| kind.magic)
}
