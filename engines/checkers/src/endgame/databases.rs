//! The tables that an engine has at hand, and probing them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs, io};

use diarch_search::Verdict;

use super::file::{Fault, FileKind, Table};
use super::slice::Slice;
use super::value::{Lookup, Solution};
use super::{distances, runs};
use crate::position::Position;

/// The files of `diarch endgame build --pieces 4`, joined end to end.
pub(super) static BUILT_IN: &[u8] = include_bytes!("../../built-in.db");

/// Where databases are built and looked for unless the user names a folder.
pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("diarch").join("endgame"))
}

/// A file that looks like a database but is not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: PathBuf,
    pub cause: String,
}

impl Skipped {
    pub(super) fn new(path: PathBuf, fault: &Fault) -> Self {
        Self { path, cause: fault.to_string() }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.cause)
    }
}

/// A set of endgame databases. Any slice may be missing, and probes then answer `None`.
pub struct Databases {
    /// By [`Slice::id`]. These have been found intact.
    values: Vec<Option<Box<Table>>>,
    /// These are much larger, so each is tested only when it is first needed.
    distances: Vec<Option<Box<Table>>>,
    /// The block of distances that was unpacked last, which a position's successors mostly share.
    unpacked: Mutex<Option<UnpackedBlock>>,
    max_pieces: u32,
    folder: PathBuf,
    skipped: Vec<Skipped>,
}

struct UnpackedBlock {
    slice: Slice,
    number: usize,
    codes: Vec<u8>,
}

impl Default for Databases {
    fn default() -> Self {
        Self::none()
    }
}

impl Databases {
    pub fn none() -> Self {
        let empty = || (0..Slice::IDS).map(|_| None).collect();
        Self {
            values: empty(),
            distances: empty(),
            unpacked: Mutex::default(),
            max_pieces: 0,
            folder: PathBuf::new(),
            skipped: Vec::new(),
        }
    }

    /// Every position of up to four pieces.
    pub fn built_in() -> Self {
        let mut databases = Self::none();
        Table::split(BUILT_IN).for_each(|table| databases.insert(table));
        databases
    }

    /// The built-in databases and those in `folder`. Files that cannot be used are listed by
    /// [`Self::skipped`].
    pub fn open(folder: &Path) -> io::Result<Self> {
        Self::built_in().with_folder(folder)
    }

    /// The built-in databases, and those in [`default_folder`] if it exists.
    pub fn installed() -> Self {
        default_folder().into_iter().filter(|folder| folder.exists()).fold(Self::built_in(), Self::and_folder)
    }

    /// As [`Self::with_folder`], but a folder that cannot be read is only skipped.
    pub fn and_folder(mut self, folder: PathBuf) -> Self {
        if let Err(error) = self.add_folder(&folder) {
            self.skipped.push(Skipped::new(folder, &error.into()));
        }
        self
    }

    /// Adds the tables in `folder` that this set lacks.
    pub fn with_folder(mut self, folder: &Path) -> io::Result<Self> {
        self.add_folder(folder).map(|()| self)
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut paths =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        self.folder = folder.into();
        for path in paths {
            if let Err(fault) = self.add_file(&path) {
                self.skipped.push(Skipped::new(path, &fault));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Fault> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if ["cpr", "idx", "cdb"].iter().any(|start| extension.starts_with(start)) {
            return Err(Fault::Foreign);
        }
        if FileKind::BOTH.iter().any(|kind| kind.extension() == extension) {
            let table = Table::open(path)?;
            // A copy of a built-in table goes unused, but its owner still wants to hear of damage.
            let can_wait = table.kind == FileKind::Distances && self.distances[table.slice.id()].is_none();
            self.insert(if can_wait { table } else { table.verified()? });
        }
        Ok(())
    }

    fn insert(&mut self, table: Table) {
        let tables = match table.kind {
            FileKind::Values => &mut self.values,
            FileKind::Distances => &mut self.distances,
        };
        self.max_pieces = self.max_pieces.max(table.slice.pieces());
        tables[table.slice.id()].get_or_insert_with(|| Box::new(table));
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// No position with more pieces is known; 0 if none is.
    #[inline(always)]
    pub fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// The slice of a position that is small enough to be known.
    #[inline(always)]
    fn slice_of(&self, position: &Position) -> Option<Slice> {
        let is_contested = position.ours != 0 && position.theirs != 0;
        (position.piece_count() <= self.max_pieces && is_contested).then_some(Slice::of(position))
    }

    /// The value with a fresh 40-move counter, or `None` if either side could capture. It takes no lock
    /// and allocates nothing.
    #[inline(always)]
    pub fn quiet_value(&self, position: &Position) -> Option<Verdict> {
        let slice = self.slice_of(position)?;
        let table = self.values[slice.id()].as_ref()?;
        if position.can_capture(position.side) || position.can_capture(!position.side) {
            return None;
        }
        let (number, place) = locate(slice.index(position), runs::POSITIONS_PER_BLOCK);
        runs::decode(table.block(number)?, place)
    }

    /// The solution with a fresh 40-move counter. It unpacks a block, so it is too slow for a search tree.
    pub fn exact(&self, position: &Position) -> Option<Solution> {
        if position.piece_count() > self.max_pieces {
            None
        } else if position.ours == 0 || position.theirs == 0 {
            Some(Solution { value: if position.ours == 0 { Verdict::Loss } else { Verdict::Win }, plies: 0 })
        } else if position.can_capture(position.side) {
            self.value_of_capture(position).map(Solution::by_conversion)
        } else {
            self.stored_solution(position)
        }
    }

    fn stored_solution(&self, position: &Position) -> Option<Solution> {
        let slice = self.slice_of(position)?;
        let warn = || {
            let path = self.folder.join(FileKind::Distances.file_name(slice));
            log::warn!("skipped {}", Skipped::new(path, &Fault::Corrupt));
        };
        let table = self.distances[slice.id()].as_ref().filter(|table| table.is_intact(warn))?;
        let (number, place) = locate(slice.index(position), distances::POSITIONS_PER_BLOCK);
        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        if unpacked.as_ref().is_none_or(|block| (block.slice, block.number) != (slice, number)) {
            *unpacked =
                Some(UnpackedBlock { slice, number, codes: distances::decode(table.block(number)?)? });
        }
        unpacked.as_ref()?.codes.get(place).copied().map(Solution::from_code)
    }
}

impl Lookup for Databases {
    fn stored_value(&self, position: &Position) -> Option<Verdict> {
        self.quiet_value(position).or_else(|| Some(self.stored_solution(position)?.value))
    }
}

/// The number of the block that holds `index`, and the place in it.
#[inline(always)]
fn locate(index: u64, positions_per_block: usize) -> (usize, usize) {
    let length = positions_per_block as u64;
    ((index / length) as usize, (index % length) as usize)
}
