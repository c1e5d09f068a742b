//! Building a folder of databases, part by part.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use diarch_nnue::{OutOfMemory, Simd, SimdError};
use rayon::prelude::*;

use super::file::{self, Fault, FileKind, Skipped, Table};
use super::part::Part;
use super::part_file::{self, PartFile, PartFiles};
use super::plan::{self, Estimate, MAX_BUILD_PIECES, MAX_SPLIT_SIDE, MAX_WHOLE_PIECES};
use super::retrograde::{Finished, Solve};
use super::slice::Slice;
use super::subgame::Entry;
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

/// A part and its mirror, which are solved together, unless they are the same.
fn pair_of(part: Part) -> Vec<Part> {
    if part == part.mirror() { vec![part] } else { vec![part, part.mirror()] }
}

impl Build<'_> {
    /// Slices of more than `whole_pieces` pieces are split.
    pub fn run(&self, whole_pieces: u32) -> Result<(), BuildError> {
        let simd = Simd::chosen()?;
        let _lock = lock(self.folder)?;
        let firsts = plan::parts(self.pieces, whole_pieces).into_iter().filter(|&part| part <= part.mirror());
        let is_on_disk = |part| pair_of(part).into_iter().filter(|&part| !self.is_intact(part)).count() == 0;
        let steps: Vec<_> = firsts.map(|part| (part, is_on_disk(part))).collect();
        let due = steps.iter().filter(|(_, is_kept)| !is_kept).flat_map(|&(part, _)| pair_of(part));
        (self.report)(Progress::Starting(Estimate::of(due)));

        let (mut finished, mut done) = (Finished::default(), Vec::new());
        for (part, is_kept) in steps {
            if !is_kept {
                self.prepare(&mut finished, &done, part)?;
                let report = &|count| (self.report)(Progress::Solved(count));
                let solved =
                    simd.run(Solve { part, finished: &finished, report })?.ok_or_else(|| self.damage())?;
                for (part, entries) in pair_of(part).into_iter().zip(solved) {
                    self.save(part, &entries)?;
                    (self.report)(Progress::Written(part));
                }
            }
            done.extend(pair_of(part));
        }
        Ok(())
    }

    fn path(&self, kind: FileKind, part: Part) -> PathBuf {
        self.folder.join(kind.file_name(part))
    }

    fn damage(&self) -> BuildError {
        BuildError::Damaged(self.folder.into())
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

    /// Makes `finished` hold those of the parts that are `done` which `next` may lead to.
    fn prepare(&self, finished: &mut Finished, done: &[Part], next: Part) -> Result<(), BuildError> {
        let is_needed = |other: Slice| match next.ranks {
            Some(_) => other.larger_side() <= MAX_SPLIT_SIDE,
            // A crowning keeps the balance of pieces.
            None => other.pieces() < next.slice.pieces() || other.imbalance() == next.slice.imbalance(),
        };
        finished.retain(is_needed);
        // Files are mapped afresh for each part, so that those of earlier ones do not stay in memory.
        finished.split = PartFiles::default();
        for &part in done.iter().filter(|part| is_needed(part.slice)) {
            if part.ranks.is_some() {
                finished.split.insert(PartFile::new(part, self.path(FileKind::Values, part)));
            } else if !finished.has(part.slice) {
                finished.insert(part.slice, &self.packed_values(part).ok_or_else(|| self.damage())?)?;
            }
        }
        Ok(())
    }

    /// A whole slice's `.wld` file leaves out threatened positions, so its values come from the distances.
    fn packed_values(&self, part: Part) -> Option<Vec<u8>> {
        let table = Table::open(&self.path(FileKind::Distances, part)).and_then(Table::verified).ok()?;
        let pack = |number| {
            let codes = distances::decode(table.block(number)?)?;
            Some(Finished::pack(&codes, |code| Solution::from_code(code).value))
        };
        Some((0..table.block_count()).into_par_iter().map(pack).collect::<Option<Vec<_>>>()?.concat())
    }

    fn save(&self, part: Part, entries: &[Entry]) -> Result<(), BuildError> {
        let write = |kind, bytes: Vec<u8>| {
            let path = self.path(kind, part);
            (self.write)(&path, &bytes).map_err(|error| BuildError::Unwritable(path, error))
        };
        if part.ranks.is_some() {
            return write(FileKind::Values, part_file::assemble(part, entries));
        }
        let values = entries
            .par_chunks(runs::POSITIONS_PER_BLOCK)
            .map(|block| runs::encode(&block.iter().map(|entry| entry.quiet_value()).collect::<Vec<_>>()));
        let distances = entries
            .par_chunks(distances::POSITIONS_PER_BLOCK)
            .map(|block| distances::encode(block.iter().map(|entry| entry.stored_solution())));
        let write_blocks = |kind, blocks: Vec<_>| write(kind, file::assemble(kind, part.slice, &blocks));
        write_blocks(FileKind::Values, values.collect())?;
        write_blocks(FileKind::Distances, distances.collect())
    }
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
