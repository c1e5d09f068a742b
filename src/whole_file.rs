//! Files that are replaced in one step.

use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all, so that an interruption never leaves half of one.
pub fn write_atomically(path: &Path, parts: &[&[u8]]) -> anyhow::Result<()> {
    let temporary = path.with_added_extension("partial");
    let write = || -> io::Result<()> {
        let mut file = std::fs::File::create(&temporary)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        std::fs::rename(&temporary, path)
    };
    write().map_err(|error| {
        std::fs::remove_file(&temporary).ok();
        anyhow::anyhow!("cannot write {}: {error}", path.display())
    })
}
