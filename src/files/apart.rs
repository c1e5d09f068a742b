//! Keeps what a command writes from destroying what the user has.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::replace::{follow_links, sync_folder_of};
use super::{Replacement, is_stream};
use crate::stdout::notify;

/// No file may be written that is also read, or written for another purpose, under whatever name.
/// Standard output always counts as an output, and the input `-` is standard input.
pub fn check_apart<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let stdout = ordinary(Handle::stdout());
    let check_not_stdout = |path: &Path, file: Option<Handle>| {
        ensure!(file.is_none() || file != stdout, "{} is also standard output", path.display());
        Ok(())
    };
    let mut taken: Vec<_> = inputs.into_iter().collect();
    taken.iter().try_for_each(|path| check_not_stdout(path, input(path)))?;
    for path in outputs {
        let is_taken = taken.iter().any(|other| is_same(path, other));
        ensure!(!is_taken, "{} is named for two purposes", path.display());
        if !is_stream(path) {
            check_not_stdout(path, existing(path))?;
            taken.push(path);
        }
    }
    Ok(())
}

fn is_same(output: &Path, other: &Path) -> bool {
    match (existing(output), input(other)) {
        (Some(ours), Some(theirs)) => ours == theirs,
        (None, None) => !is_stream(output) && place(output) == place(other),
        _ => false,
    }
}

fn input(path: &Path) -> Option<Handle> {
    if path == "-" { ordinary(Handle::stdin()) } else { existing(path) }
}

/// A named pipe must not be opened for a look, which would wait for its other end.
fn existing(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn ordinary(handle: std::io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

/// Where a file that does not exist yet would be made.
fn place(path: &Path) -> PathBuf {
    let path = follow_links(path);
    let folder = path.with_file_name(".").canonicalize().ok();
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}

/// Renames a file to `NAME.old`, or `NAME.old2` and so on if that is taken, and warns with the `reason`.
pub fn set_aside(path: &Path, reason: &str) -> Result<PathBuf> {
    put_aside(path, reason, |aside| Ok(std::fs::rename(path, aside)?))
}

/// Like [`set_aside`], but the file's first `length` bytes also stay where they are.
pub fn set_aside_beyond(path: &Path, length: u64, reason: &str) -> Result<PathBuf> {
    put_aside(path, reason, |aside| {
        [(aside, u64::MAX), (path, length)].into_iter().try_for_each(|(target, length)| {
            let mut copy = Replacement::create(target)?;
            copy.copy(File::open(path)?.take(length))?;
            copy.commit()
        })
    })
}

fn put_aside(path: &Path, reason: &str, put: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let (mut aside, mut number) = (path.with_added_extension("old"), 1);
    while aside.symlink_metadata().is_ok() {
        number += 1;
        aside = path.with_added_extension(format!("old{number}"));
    }
    put(&aside).with_context(|| format!("cannot set {} aside", path.display()))?;
    sync_folder_of(&aside);
    notify(&format!("Warning: {reason}, so {} is set aside as {}", path.display(), aside.display()));
    Ok(aside)
}
