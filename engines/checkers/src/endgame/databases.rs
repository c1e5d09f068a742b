//! The tables that an engine has at hand, and probing them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use diarch_search::Verdict;

use super::file::{Fault, FileKind, Skipped, Table};
use super::index::locate;
use super::part::Part;
use super::part_file::{PartFile, PartFiles};
use super::plan::{MAX_BUILD_PIECES, parts_up_to};
use super::slice::Slice;
use super::value::{Lookup, Solution};
use super::{distances, runs};
use crate::position::Position;

/// So many blocks of distances, 32 MB, are kept unpacked.
const UNPACKED_BLOCKS: usize = 1024;

/// The files of `diarch endgame build --pieces 4`, joined end to end.
pub(super) static BUILT_IN: &[u8] = include_bytes!("../../built-in.db");

/// Where databases are built and looked for unless the user names a folder.
pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("diarch").join("endgame"))
}

/// A set of endgame databases. Any part may be missing, and probes then answer `None`. Clones share the files.
#[derive(Clone)]
pub struct Databases {
    /// By [`Slice::id`]. These have been found intact.
    values: Vec<Option<Arc<Table>>>,
    /// These are much larger, so each is tested only when it is first needed.
    distances: Vec<Option<Arc<Table>>>,
    unpacked: Arc<Mutex<UnpackedBlocks>>,
    split: PartFiles,
    max_pieces: u32,
    folder: PathBuf,
    skipped: Vec<Skipped>,
}

/// The codes of distances, by their slice and the number of their block.
type UnpackedBlocks = HashMap<(Slice, usize), Vec<u8>>;

impl Default for Databases {
    fn default() -> Self {
        Self::none()
    }
}

impl Databases {
    pub fn none() -> Self {
        Self {
            values: vec![None; Slice::IDS],
            distances: vec![None; Slice::IDS],
            unpacked: Arc::default(),
            split: PartFiles::default(),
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
        let part = path.file_stem().and_then(|stem| Part::from_name(stem.to_str()?));
        if let Some(part) = part.filter(|_| extension == FileKind::Values.extension()) {
            self.max_pieces = self.max_pieces.max(part.slice.pieces());
            self.split.insert(PartFile::new(part, path.into()));
        } else if FileKind::BOTH.iter().any(|kind| kind.extension() == extension) {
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
        tables[table.slice.id()].get_or_insert_with(|| Arc::new(table));
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Those that are skipped, and those of split slices that will be as soon as they are opened.
    pub fn unusable(&self) -> Vec<Skipped> {
        [self.skipped.clone(), self.split.unusable()].concat()
    }

    /// The most pieces up to which no part is missing.
    pub fn complete_pieces(&self) -> u32 {
        let has = |part: &Part| self.values[part.slice.id()].is_some() || self.split.has(*part);
        let first_missing = parts_up_to(MAX_BUILD_PIECES).into_iter().find(|part| !has(part));
        first_missing.map_or(MAX_BUILD_PIECES, |part| part.slice.pieces() - 1).min(self.max_pieces)
    }

    /// Leaves positions with more pieces unknown.
    pub fn up_to(self, pieces: u32) -> Self {
        Self { max_pieces: self.max_pieces.min(pieces), ..self }
    }

    /// Brings about so many bytes of values into the system's file cache, those with the fewest pieces first.
    /// The values of whole slices have been read already, to check them.
    pub fn read_ahead(&self, bytes: usize) {
        let read: usize = self.values.iter().flatten().map(|table| table.file_length()).sum();
        self.split.read_ahead(self.max_pieces, bytes.saturating_sub(read));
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

    /// The value with a fresh 40-move counter, if it is stored as such. It never is where a capture is due,
    /// nor in a whole slice where one is threatened. This is quick enough for a search tree.
    #[inline(always)]
    pub fn quiet_value(&self, position: &Position) -> Option<Verdict> {
        let slice = self.slice_of(position).filter(|_| !position.can_capture(position.side))?;
        let Some(table) = &self.values[slice.id()] else { return self.split.value(slice, position) };
        if position.can_capture(!position.side) {
            return None;
        }
        let (number, place) = locate(Part::whole(slice).index(position), runs::POSITIONS_PER_BLOCK);
        runs::decode(table.block(number)?, place)
    }

    /// The value of any position with a fresh 40-move counter, also where there are no distances.
    pub fn verdict(&self, position: &Position) -> Option<Verdict> {
        self.quiet_value(position).or_else(|| Some(self.exact(position)?.value))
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
            let path = self.folder.join(FileKind::Distances.file_name(Part::whole(slice)));
            log::warn!("skipped {}", Skipped::new(path, &Fault::Corrupt));
        };
        let table = self.distances[slice.id()].as_ref().filter(|table| table.is_intact(warn))?;
        let (number, place) = locate(Part::whole(slice).index(position), distances::POSITIONS_PER_BLOCK);
        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        if !unpacked.contains_key(&(slice, number)) {
            if unpacked.len() == UNPACKED_BLOCKS {
                unpacked.clear();
            }
            unpacked.insert((slice, number), distances::decode(table.block(number)?)?);
        }
        unpacked[&(slice, number)].get(place).copied().map(Solution::from_code)
    }
}

impl Lookup for Databases {
    fn stored_value(&self, position: &Position) -> Option<Verdict> {
        self.quiet_value(position).or_else(|| Some(self.stored_solution(position)?.value))
    }
}
