//! The state of a match on disk: a header line, then a line for each finished game, all JSON.
//!
//! A game is in the journal before it is in any output file, and the journal holds its whole text. So
//! wherever the runner is killed, each output is a prefix of what the journal says, and can be completed.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Summary;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    /// What must be the same when the match is resumed, each part as the user would recognise it.
    terms: Vec<String>,
    seed: u64,
    /// The length of the game file and of the position file before this match.
    offsets: [u64; 2],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub number: u64,
    pub summary: Summary,
    /// The game in PGN or PDN.
    pub record: String,
    /// Its last position, as a line of EPD.
    pub position: String,
}

impl Entry {
    fn texts(&self) -> [&[u8]; 2] {
        [self.record.as_bytes(), self.position.as_bytes()]
    }
}

/// A file that the user asked for.
#[derive(Clone, Debug)]
pub struct Output {
    pub path: PathBuf,
    pub appends: bool,
}

impl Output {
    /// Devices and pipes can be written to, but not read back or given a journal beside them.
    pub fn is_ordinary(&self) -> bool {
        let is_stream =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| self.path.starts_with(stream));
        !is_stream && fs::metadata(&self.path).ok().is_none_or(|found| found.is_file())
    }

    /// Empties the file unless it is to be appended to, and then makes sure that it ends a line.
    pub fn begin(&self) -> anyhow::Result<File> {
        let begin = || {
            if !self.appends {
                File::create(&self.path)?;
            }
            let mut file = self.open()?;
            let mut last = *b"\n";
            if self.is_ordinary() && file.seek(SeekFrom::End(-1)).is_ok() {
                file.read_exact(&mut last)?;
            }
            file.write_all(if last == *b"\n" { b"" } else { b"\n" })?;
            anyhow::Ok(file)
        };
        begin().with_context(|| self.cannot_write())
    }

    fn open(&self) -> std::io::Result<File> {
        OpenOptions::new().read(self.is_ordinary()).append(true).create(true).open(&self.path)
    }

    pub fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

pub struct Journal {
    path: PathBuf,
    file: File,
    /// Where games and final positions go.
    outputs: [Option<(Output, File)>; 2],
    pub seed: u64,
}

impl Journal {
    /// Takes the journal at `path` for this process, without changing what is in it.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // Some network file systems have no locks, which is no reason not to play.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another match is using {}", path.display());
        }
        Ok(Self { path: path.to_owned(), file, outputs: [None, None], seed: 0 })
    }

    /// Copies what is in it, if there is anything.
    pub fn back_up(&mut self, copy: &Path) -> anyhow::Result<bool> {
        let has_content = self.file.metadata()?.len() > 0;
        if has_content {
            let copied = File::create(copy).and_then(|mut copy| std::io::copy(&mut self.file, &mut copy));
            copied.with_context(|| format!("cannot write {}", copy.display()))?;
        }
        Ok(has_content)
    }

    /// Starts a new match.
    pub fn begin(
        &mut self,
        terms: &[String],
        seed: u64,
        outputs: &[Option<Output>; 2],
    ) -> anyhow::Result<()> {
        self.truncate(0)?;
        let mut offsets = [0; 2];
        for (index, output) in outputs.iter().enumerate() {
            let Some(output) = output else { continue };
            let file = output.begin()?;
            offsets[index] = file.metadata()?.len();
            self.outputs[index] = Some((output.clone(), file));
        }
        self.seed = seed;
        self.append(&Header { version: VERSION, terms: terms.to_vec(), seed, offsets })
    }

    /// Gives each saved game to `recall`, and completes the outputs. False if there is no saved match.
    pub fn resume(
        &mut self,
        terms: &[String],
        outputs: &[Option<Output>; 2],
        mut recall: impl FnMut(Entry),
    ) -> anyhow::Result<bool> {
        let path = self.path.display().to_string();
        let mut lines = WholeLines { input: BufReader::new(self.file.try_clone()?), length: 0 };
        let Some(header) = lines.next()? else { return Ok(false) };
        let header = read_header(&header, terms).with_context(|| format!("cannot resume from {path}"))?;
        let mut checks = [None, None];
        for (index, output) in outputs.iter().enumerate() {
            let Some(output) = output else { continue };
            let file = output.open().with_context(|| output.cannot_write())?;
            if output.is_ordinary() {
                checks[index] = Some(Check::new(&output.path, header.offsets[index], file.try_clone()?)?);
            }
            self.outputs[index] = Some((output.clone(), file));
        }
        for line_number in 2.. {
            let Some(line) = lines.next()? else { break };
            let entry = serde_json::from_slice::<Entry>(&line).ok().filter(|entry| entry.number > 0);
            let entry = entry.with_context(|| format!("{path}:{line_number}: the saved game is damaged"))?;
            for (check, text) in checks.iter_mut().zip(entry.texts()) {
                check.iter_mut().try_for_each(|check| check.complete(text))?;
            }
            recall(entry);
        }
        checks.iter().flatten().try_for_each(Check::finish)?;
        self.seed = header.seed;
        self.truncate(lines.length)?;
        Ok(true)
    }

    pub fn record(&mut self, entry: &Entry) -> anyhow::Result<()> {
        self.append(entry)?;
        for (output, text) in self.outputs.iter_mut().zip(entry.texts()) {
            if let Some((output, file)) = output {
                file.write_all(text).with_context(|| output.cannot_write())?;
            }
        }
        Ok(())
    }

    fn append(&mut self, value: &impl Serialize) -> anyhow::Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        let written = self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn truncate(&mut self, length: u64) -> anyhow::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length))?;
        Ok(())
    }
}

fn read_header(line: &[u8], terms: &[String]) -> anyhow::Result<Header> {
    let value: serde_json::Value = serde_json::from_slice(line).context("it is not the state of a match")?;
    ensure!(
        value["version"] == VERSION,
        "it has version {}, and this diarch reads {VERSION}",
        value["version"]
    );
    let header: Header = serde_json::from_value(value)?;
    let only_in = |own: &[String], other: &[String]| {
        let differing: Vec<_> = own.iter().filter(|term| !other.contains(term)).map(String::as_str).collect();
        if differing.is_empty() { "nothing".to_owned() } else { differing.join(" ") }
    };
    let (then, now) = (only_in(&header.terms, terms), only_in(terms, &header.terms));
    ensure!(then != now || header.terms == terms, "that match had its engines in another order");
    ensure!(header.terms == terms, "that match had {then} where this one has {now}");
    Ok(header)
}

/// Leaves out a last line that was cut short.
struct WholeLines {
    input: BufReader<File>,
    /// Of the lines so far.
    length: u64,
}

impl WholeLines {
    fn next(&mut self) -> std::io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        self.input.read_until(b'\n', &mut line)?;
        Ok(line.ends_with(b"\n").then(|| {
            self.length += line.len() as u64;
            line
        }))
    }
}

/// Compares an output with the journal, and appends what is missing. It never removes anything.
struct Check {
    path: PathBuf,
    /// What the output held before this check began.
    unread: std::io::Take<BufReader<File>>,
    appender: File,
}

impl Check {
    fn new(path: &Path, offset: u64, appender: File) -> anyhow::Result<Self> {
        let mut file = File::open(path)?;
        let Some(length) = file.metadata()?.len().checked_sub(offset) else { bail!(changed(path)) };
        file.seek(SeekFrom::Start(offset))?;
        Ok(Self { path: path.to_owned(), unread: BufReader::new(file).take(length), appender })
    }

    fn complete(&mut self, text: &[u8]) -> anyhow::Result<()> {
        let mut present = Vec::new();
        self.unread.by_ref().take(text.len() as u64).read_to_end(&mut present)?;
        let Some(missing) = text.strip_prefix(present.as_slice()) else { bail!(changed(&self.path)) };
        Ok(self.appender.write_all(missing)?)
    }

    fn finish(&self) -> anyhow::Result<()> {
        ensure!(self.unread.limit() == 0, changed(&self.path));
        Ok(())
    }
}

fn changed(path: &Path) -> String {
    format!("cannot resume: something else has changed {} since the match stopped", path.display())
}
