//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::interrupt::temporary_files;
use super::{cannot_write, is_stream};

/// Linux gives up on a chain of symbolic links at this length too.
const LINK_LIMIT: usize = 40;

/// The new contents of a file, which grow in a temporary file beside it. The old file is untouched until
/// [`Self::commit`]. A device or a pipe is written to directly.
pub struct Replacement {
    /// As the user named it.
    path: PathBuf,
    file: File,
    /// The temporary file, and the file that it is to become.
    rename: Option<(PathBuf, PathBuf)>,
}

impl Replacement {
    /// Fails now if the file cannot be written, and not after the work is done.
    pub fn create(path: &Path) -> Result<Self> {
        Self::try_create(path).with_context(|| cannot_write(path))
    }

    fn try_create(path: &Path) -> io::Result<Self> {
        if is_stream(path) {
            let file = File::options().append(true).open(path)?;
            return Ok(Self { path: path.to_owned(), file, rename: None });
        }
        // A rename would get round a file's write protection.
        let permissions = match File::options().write(true).open(path) {
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path);
        let (temporary, file) = create_beside(&target)?;
        let replacement = Self { path: path.to_owned(), file, rename: Some((temporary, target)) };
        // Some file systems have no permissions.
        permissions.into_iter().for_each(|permissions| _ = replacement.file.set_permissions(permissions));
        Ok(replacement)
    }

    pub fn write(&mut self, data: impl AsRef<[u8]>) -> Result<()> {
        self.file.write_all(data.as_ref()).with_context(|| cannot_write(&self.path))
    }

    pub fn copy(&mut self, mut data: impl Read) -> Result<()> {
        io::copy(&mut data, &mut self.file).map(drop).with_context(|| cannot_write(&self.path))
    }

    pub(super) fn contents(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }

    /// Commits only if there is no old file, which a link can promise and a rename cannot.
    pub(super) fn commit_if_first(&self) -> Result<bool> {
        let Some((temporary, target)) = &self.rename else { return Ok(false) };
        self.file.sync_all().with_context(|| cannot_write(&self.path))?;
        // If an interrupt is clearing the temporary file away, this waits for the end. A failed link would
        // be taken for an old file, and the caller would create an empty one.
        let _listed = temporary_files();
        Ok(fs::hard_link(temporary, target).inspect(|()| sync_folder_of(target)).is_ok())
    }

    /// Puts the new file in the place of the old one, in a way that outlasts a power cut.
    pub fn commit(self) -> Result<()> {
        let Some((temporary, target)) = &self.rename else { return Ok(()) };
        let renamed = self.file.sync_all().and_then(|()| fs::rename(temporary, target));
        renamed.with_context(|| cannot_write(&self.path))?;
        sync_folder_of(target);
        Ok(())
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if let Some((temporary, _)) = &self.rename {
            _ = fs::remove_file(temporary);
            temporary_files().retain(|path| path != temporary);
        }
    }
}

/// Makes `parts`, one after another, the contents of the file.
pub fn replace(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let mut file = Replacement::create(path)?;
    parts.iter().try_for_each(|part| file.write(part))?;
    file.commit()
}

/// For a file that is written only at the end of long work. It changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    // Closing a named pipe would tell its reader that the data has ended.
    if is_stream(path) { Ok(()) } else { Replacement::create(path).map(drop) }
}

/// A link stays a link, even if what it points to does not exist yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(LINK_LIMIT).last().unwrap_or_default()
}

/// The name does not include the target's, which may be as long as a name can be.
fn create_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    let path = target.with_file_name(format!("diarch-{:016x}.partial", fastrand::u64(..)));
    let mut listed = temporary_files();
    let file = File::create_new(&path)?;
    listed.push(path.clone());
    Ok((path, file))
}

/// Makes a new name last. Not every system can open or sync a folder, so a failure is no error.
pub(super) fn sync_folder_of(path: &Path) {
    _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}
