//! What a command writes: files, standard output and standard error.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use crate::stdout::{offer, print};

/// No file may be written that is also read, or written for another purpose, under whatever name.
pub fn check_apart<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut taken: Vec<_> = inputs.into_iter().collect();
    for path in outputs {
        ensure!(
            !taken.iter().any(|other| is_same(path, other)),
            "{} is named for two purposes",
            path.display()
        );
        taken.push(path);
    }
    Ok(())
}

fn is_same(output: &Path, other: &Path) -> bool {
    let handle = |path: &Path| path.is_file().then(|| same_file::Handle::from_path(path).ok())?;
    let theirs = if other == Path::new("-") { same_file::Handle::stdin().ok() } else { handle(other) };
    match (handle(output), theirs) {
        (Some(ours), Some(theirs)) => ours == theirs,
        _ => std::path::absolute(output).ok() == std::path::absolute(other).ok(),
    }
}

/// A file that names itself in its errors.
pub struct OutputFile {
    path: PathBuf,
    file: File,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), file })
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        self.file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn notify(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", tame(line));
}

/// Text from a file must not drive the terminal.
pub fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}
