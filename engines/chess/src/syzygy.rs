//! Syzygy tablebases: results in the search, and distances to a capture or pawn move (DTZ) at the root.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use diarch_search::{Ending, MoveList, Playthrough, Verdict};
use shakmaty::Chess;
use shakmaty_syzygy::{AmbiguousWdl, Syzygy, SyzygyError, Tablebase, Wdl};

use crate::moves::Move;
use crate::position::Position;

/// A winner may take any way that restarts the 50-move counter before it reaches this. The search then
/// finds natural play, where the least DTZ would throw a queen away to make a capture come sooner.
const LEISURE_PLIES: u32 = 30;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// No position with more pieces is looked up.
    max_pieces: usize,
    /// What has been logged, so that it is logged once.
    complaints: Mutex<HashSet<String>>,
}

impl Default for Tablebases {
    fn default() -> Self {
        #[expect(unsafe_code, reason = "reading by system calls is too slow for a search")]
        // SAFETY: the mapping is sound while nobody changes the files, which the manual asks of users.
        let tables = unsafe { Tablebase::with_mmap_filesystem() };
        Self { tables, max_pieces: 0, complaints: Mutex::default() }
    }
}

/// What a move leads to. The greatest is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prospect {
    result: AmbiguousWdl,
    /// The plies until the counter starts again; negative for the side that is ahead.
    delay: i32,
}

impl Tablebases {
    pub const MOST_PIECES: usize = 7;

    /// Opens the tables in `folders`, a list like `PATH`. What cannot be used is given to `complain`.
    pub fn open(folders: &OsStr, piece_limit: usize, mut complain: impl FnMut(String)) -> Self {
        let mut this = Self::default();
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
        Some(match self.ask(position, Tablebase::probe_wdl_after_zeroing)? {
            Wdl::Win => Verdict::Win,
            Wdl::Loss => Verdict::Loss,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Verdict::Draw,
        })
    }

    /// The result under the 50-move rule, and the DTZ, which is negative for the side that is behind.
    pub fn solution(&self, position: &Position) -> Option<(Verdict, i32)> {
        let (result, dtz) = self.result_and_dtz(position)?;
        Some((certain(result).unwrap_or(Verdict::Draw), dtz))
    }

    fn result_and_dtz(&self, position: &Position) -> Option<(AmbiguousWdl, i32)> {
        let dtz = self.ask(position, Tablebase::probe_dtz)?;
        Some((AmbiguousWdl::from_dtz_and_halfmoves(dtz, position.halfmoves), dtz.ignore_rounding().0))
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
            let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
            if complaints.insert(error.to_string()) {
                log::warn!("{error}");
            }
        };
        probe(&self.tables, &position.to_shakmaty()?).inspect_err(complain).ok()
    }

    /// See [`diarch_search::Game::keep_best_moves`]. Where rounding in the tables leaves it open whether a
    /// win comes in time, the moves are narrowed but there is no verdict.
    pub(crate) fn keep_best_moves(
        &self,
        game: &Playthrough<Position>,
        moves: &mut MoveList<Move>,
    ) -> Option<Verdict> {
        let position = game.position();
        if !self.cover(position) {
            return None;
        }
        let prospects: Vec<_> = moves.iter().map(|&mv| self.prospect(game, mv)).collect::<Option<_>>()?;
        let best = *prospects.iter().max()?;
        let keys = [game.earlier_keys(), &[position.key]].concat();
        let has_repeated = (1..keys.len()).any(|place| keys[..place].contains(&keys[place]));
        let is_at_leisure = |prospect: Prospect| {
            !has_repeated && position.halfmoves.saturating_add(prospect.delay.unsigned_abs()) <= LEISURE_PLIES
        };
        let mut prospects = prospects.into_iter();
        moves.retain(|_| {
            prospects.next().is_some_and(|it| it == best || it.result == best.result && is_at_leisure(it))
        });
        certain(best.result)
    }

    fn prospect(&self, game: &Playthrough<Position>, mv: Move) -> Option<Prospect> {
        let mut game = game.clone();
        game.play(mv);
        let (result, dtz) = match game.ending() {
            Some(Ending::Loss) => return Some(Prospect { result: AmbiguousWdl::Win, delay: 0 }),
            Some(_) => return Some(Prospect { result: AmbiguousWdl::Draw, delay: 0 }),
            None => self.result_and_dtz(game.position())?,
        };
        let plies = if game.position().halfmoves == 0 { dtz.signum() } else { dtz + dtz.signum() };
        Some(Prospect { result: -result, delay: plies })
    }
}

fn certain(result: AmbiguousWdl) -> Option<Verdict> {
    match result {
        AmbiguousWdl::Win => Some(Verdict::Win),
        AmbiguousWdl::Loss => Some(Verdict::Loss),
        AmbiguousWdl::MaybeWin | AmbiguousWdl::MaybeLoss => None,
        _ => Some(Verdict::Draw),
    }
}

/// The first bytes of a table, going by its extension.
fn magic_of(path: &Path) -> Option<[u8; 4]> {
    let extension = path.extension()?;
    [Chess::TBW, Chess::TBZ].into_iter().find(|kind| extension == kind.ext).map(|kind| kind.magic)
}
