//! Building a folder of databases, slice by slice.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use diarch_nnue::{Simd, SimdError};
use rayon::prelude::*;

use super::databases::Skipped;
use super::file::{self, Fault, FileKind, Table};
use super::retrograde::{Finished, Solve};
use super::slice::Slice;
use super::subgame::Entry;
use super::value::Solution;
use super::{distances, runs};

/// Larger sets would not fit in memory the way they are built.
pub const MAX_BUILD_PIECES: u32 = 6;

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("databases can have 2 to {MAX_BUILD_PIECES} pieces, not {0}")]
    Pieces(u32),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("another build is using {}", .0.display())]
    Busy(PathBuf),
    #[error(transparent)]
    Simd(#[from] SimdError),
}

/// What a build tells its caller.
#[derive(Debug)]
pub enum Progress {
    /// The slice's files are already there, and intact.
    Kept(Slice),
    /// A file is there but cannot be used, so its slice is built again.
    Replacing(Skipped),
    /// This many more positions have been solved.
    Solved(u64),
    Written(Slice),
}

/// Writes a file. It should appear whole or not at all, and an engine that has mapped an older one keep it.
pub type Writer<'a> = &'a dyn Fn(&Path, &[u8]) -> io::Result<()>;

/// Makes `folder` hold every slice of up to `pieces` pieces, on rayon's threads.
pub fn build(folder: &Path, pieces: u32, write: Writer, report: &dyn Fn(Progress)) -> Result<(), BuildError> {
    if !(2..=MAX_BUILD_PIECES).contains(&pieces) {
        return Err(BuildError::Pieces(pieces));
    }
    let simd = Simd::chosen()?;
    let _lock = lock(folder)?;
    let mut finished = Finished::default();
    // Distance files of an earlier run, which are unpacked only if a later slice has to be built.
    let mut kept = Vec::new();
    for slice in Slice::up_to(pieces).into_iter().filter(|&slice| slice <= slice.mirror()) {
        let mut pair = vec![slice, slice.mirror()];
        pair.dedup();
        let on_disk: Vec<_> = pair.iter().map(|&slice| intact_distances(folder, slice, report)).collect();
        if on_disk.iter().all(Option::is_some) {
            pair.iter().for_each(|&slice| report(Progress::Kept(slice)));
            kept.extend(on_disk.into_iter().flatten());
            continue;
        }
        // A crowning keeps the balance of pieces, so the largest slices need only their own kind.
        let is_needed = |other: Slice| other.pieces() < pieces || other.imbalance() == slice.imbalance();
        finished.retain(is_needed);
        for table in kept.drain(..).filter(|table| is_needed(table.slice)) {
            let blocks = (0..table.block_count()).into_par_iter().map(|number| {
                let codes = table.block(number).and_then(distances::decode).expect("the checksum was right");
                codes.into_iter().map(|code| Solution::from_code(code).value).collect()
            });
            finished.insert(table.slice, blocks);
        }
        let solved =
            simd.run(Solve { slice, finished: &finished, report: &|count| report(Progress::Solved(count)) });
        for (slice, entries) in pair.into_iter().zip(solved) {
            write_files(folder, slice, &entries, write)?;
            let values = |block: &[Entry]| block.iter().map(|entry| entry.solution().value).collect();
            finished.insert(slice, entries.par_chunks(distances::POSITIONS_PER_BLOCK).map(values));
            report(Progress::Written(slice));
        }
    }
    Ok(())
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

/// The slice's distance file, if both of its files are there and intact.
fn intact_distances(folder: &Path, slice: Slice, report: &dyn Fn(Progress)) -> Option<Table> {
    let [values, distances] = FileKind::BOTH.map(|kind| {
        let path = folder.join(kind.file_name(slice));
        match Table::open(&path).and_then(Table::verified) {
            Ok(table) => return Some(table),
            Err(Fault::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => {}
            Err(fault) => report(Progress::Replacing(Skipped::new(path, &fault))),
        }
        None
    });
    values.and(distances)
}

fn write_files(folder: &Path, slice: Slice, entries: &[Entry], write: Writer) -> Result<(), BuildError> {
    let values = entries
        .par_chunks(runs::POSITIONS_PER_BLOCK)
        .map(|block| runs::encode(&block.iter().map(|entry| entry.quiet_value()).collect::<Vec<_>>()));
    let distances = entries
        .par_chunks(distances::POSITIONS_PER_BLOCK)
        .map(|block| distances::encode(block.iter().map(|entry| entry.stored_solution())));
    let write_file = |kind: FileKind, blocks: Vec<Vec<u8>>| {
        let path = folder.join(kind.file_name(slice));
        write(&path, &file::assemble(kind, slice, &blocks))
            .map_err(|error| BuildError::Unwritable(path, error))
    };
    write_file(FileKind::Values, values.collect())?;
    write_file(FileKind::Distances, distances.collect())
}
