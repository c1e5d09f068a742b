//! Opens files and streams as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use diarch_core::decoding::decode;
use diarch_core::record::Lines;

use super::{cannot_read, is_read_once};
use crate::stdout::notify;

/// Opens a file, or standard input for `-`.
pub fn open_text(path: &Path) -> Result<Lines> {
    let open = || match path == "-" {
        true => read_text("standard input", io::stdin()),
        false => read_text(&path.display().to_string(), File::open(path)?),
    };
    open().with_context(|| cannot_read(path))
}

/// The whole of a small file.
pub fn read_to_string(path: &Path) -> Result<String> {
    open_text(path)?.map(|line| Ok(line?.1 + "\n")).collect()
}

/// Whether [`open_text`] would succeed, for commands that open their files one at a time but fail early.
pub fn check_readable(path: &Path) -> Result<()> {
    if is_read_once(path) { Ok(()) } else { open_text(path).map(drop) }
}

/// The lines of a stream, whose warnings go to the user.
pub fn read_text(name: &str, input: impl Read + Send + 'static) -> Result<Lines> {
    Ok(decode(name, input)?.on_warning(|warning| notify(&format!("Warning: {warning}"))))
}
