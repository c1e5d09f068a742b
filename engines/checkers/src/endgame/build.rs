//! Building a folder of databases, part by part.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use diarch_nnue::{OutOfMemory, Simd, SimdError};
use rayon::prelude::*;

use super::file::{self, Fault, FileKind, Skipped, Table};
use super::packed::{Packed, Word};
use super::part::Part;
use super::part_file::{self, PartFile};
use super::plan::{self, Estimate, MAX_BUILD_PIECES, MAX_WHOLE_PIECES};
use super::retrograde::{Finished, Solve, Solved};
use super::value::Solution;
use super::{distances, runs};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("databases can have 2 to {MAX_BUILD_PIECES} pieces, not {0}")]
    Pieces(u32),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("another build is using {}", .0.display())]
    Busy(PathBuf),
    #[error("a file in {} can no longer be read; run the build again to replace it", .0.display())]
    Damaged(PathBuf),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Simd(#[from] SimdError),
}

/// What a build tells its caller.
#[derive(Debug)]
pub enum Progress {
    /// A file is there but cannot be used, so its part is built again.
    Replacing(Skipped),
    /// The files that are there have been checked, and this much is left to do.
    Starting(Estimate),
    /// This many more positions have been solved.
    Solved(u64),
    Written(Part),
}

/// Writes a file. It should appear whole or not at all, and an engine that has mapped an older one keep it.
pub type Writer<'a> = &'a dyn Fn(&Path, &[u8]) -> io::Result<()>;

/// Makes `folder` hold every part of up to `pieces` pieces, on rayon's threads.
pub fn build(folder: &Path, pieces: u32, write: Writer, report: &dyn Fn(Progress)) -> Result<(), BuildError> {
    if !(2..=MAX_BUILD_PIECES).contains(&pieces) {
        return Err(BuildError::Pieces(pieces));
    }
    Build { folder, pieces, write, report }.run(MAX_WHOLE_PIECES)
}

pub(super) struct Build<'a> {
    pub folder: &'a Path,
    pub pieces: u32,
    pub write: Writer<'a>,
    pub report: &'a dyn Fn(Progress),
}

impl Build<'_> {
    /// Slices of more than `whole_pieces` pieces are split.
    pub fn run(&self, whole_pieces: u32) -> Result<(), BuildError> {
        let simd = Simd::chosen()?;
        let _lock = lock(self.folder)?;
        let firsts = plan::parts(self.pieces, whole_pieces).into_iter().filter(|&part| part <= part.mirror());
        // Both of a pair are looked at, so that each damaged file is named.
        let is_due = |part: &Part| part.pair().filter(|&part| !self.is_intact(part)).count() > 0;
        let due: Vec<_> = firsts.filter(is_due).collect();
        (self.report)(Progress::Starting(Estimate::of(due.iter().flat_map(|part| part.pair()))));

        let read =
            |part| read_values(self.folder, part).ok_or_else(|| BuildError::Damaged(self.folder.into()));
        let mut finished = Finished::new(whole_pieces, &read);
        let report = &|count| (self.report)(Progress::Solved(count));
        for part in due {
            for solved in simd.run(Solve { part, finished: &mut finished, report })? {
                self.save(&solved)?;
                (self.report)(Progress::Written(solved.part));
            }
        }
        Ok(())
    }

    fn path(&self, kind: FileKind, part: Part) -> PathBuf {
        self.folder.join(kind.file_name(part))
    }

    /// Whether all the files of a part are there and intact.
    fn is_intact(&self, part: Part) -> bool {
        let is_intact = |kind| {
            let path = self.path(kind, part);
            let outcome = match part.ranks {
                None => Table::open(&path).and_then(Table::verified).map(drop),
                Some(_) => PartFile::new(part, path.clone()).verify(),
            };
            match outcome {
                Ok(()) => return true,
                Err(Fault::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => {}
                Err(fault) => (self.report)(Progress::Replacing(Skipped::new(path, &fault))),
            }
            false
        };
        is_intact(FileKind::Values) & (part.ranks.is_some() || is_intact(FileKind::Distances))
    }

    fn save(&self, Solved { part, values, codes }: &Solved) -> Result<(), BuildError> {
        let write = |kind, bytes: Vec<u8>| {
            let path = self.path(kind, *part);
            (self.write)(&path, &bytes).map_err(|error| BuildError::Unwritable(path, error))
        };
        let Some(codes) = codes else { return write(FileKind::Values, part_file::assemble(*part, values)) };
        let encode_values = |start: usize| {
            let mut block = Vec::new();
            runs::encode(values, start..values.len().min(start + runs::POSITIONS_PER_BLOCK), &mut block);
            block
        };
        let starts = (0..values.len()).into_par_iter().step_by(runs::POSITIONS_PER_BLOCK);
        let distances = codes.par_chunks(distances::POSITIONS_PER_BLOCK).map(distances::encode);
        let write_blocks = |kind, blocks: Vec<_>| write(kind, file::assemble(kind, part.slice, &blocks));
        write_blocks(FileKind::Values, starts.map(encode_values).collect())?;
        write_blocks(FileKind::Distances, distances.collect())
    }
}

/// The value of every position of a finished part in which no capture is due.
fn read_values(folder: &Path, part: Part) -> Option<Packed> {
    if part.ranks.is_some() {
        return PartFile::new(part, folder.join(FileKind::Values.file_name(part))).all_values();
    }
    // A whole slice's `.wld` file leaves out threatened positions, so its values come from the distances.
    let table =
        Table::open(&folder.join(FileKind::Distances.file_name(part))).and_then(Table::verified).ok()?;
    let mut values = Packed::losses(part.index_length() as usize);
    let blocks = values.words_mut().par_chunks_mut(distances::POSITIONS_PER_BLOCK / Word::LENGTH);
    blocks.enumerate().try_for_each(|(number, words)| {
        let codes = distances::decode(table.block(number)?)?;
        for (word, codes) in words.iter_mut().zip(codes.chunks(Word::LENGTH)) {
            *word = Word::of_each(codes.iter().map(|&code| Solution::from_code(code).value));
        }
        Some(())
    })?;
    Some(values)
}

/// Creates the folder and keeps other builds out of it while the file returned is open.
fn lock(folder: &Path) -> Result<File, BuildError> {
    let create = || fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
    let file = create().map_err(|error| BuildError::Unwritable(folder.into(), error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(BuildError::Busy(folder.into())),
        // Some network file systems have no locks, which is no reason to refuse them.
        _ => Ok(file),
    }
}
