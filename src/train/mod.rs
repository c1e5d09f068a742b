//! Making training data and fitting networks to it, for either game.

mod curriculum;
mod dataset;
mod distil;
pub mod fit;
mod generate;
mod sample;
mod self_play;
mod teacher;

pub use curriculum::Curriculum;
pub use dataset::Dataset;
pub use distil::Teacher;
pub use generate::{Generator, Labels};
pub use self_play::SelfPlay;
pub use teacher::{is_teacher, load_teacher};

use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all, so that an interruption never leaves half of one.
fn write_atomically(path: &Path, parts: &[&[u8]]) -> anyhow::Result<()> {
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

fn checksum(parts: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize()
}
