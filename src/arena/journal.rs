//! The state of a match on disk: a header line, a line for each finished game, and a last line if the match
//! came to its end, all JSON.
//!
//! A game is in the journal before it is appended to any output file, and the journal holds its whole text.
//! So wherever the runner is killed, each output is a prefix of what the journal says, and can be completed.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::output::Comparison;
use super::{Output, Summary};
use crate::files::{self, Appender, cannot_write};

/// Version 1 has no last line, and its match shuffles its book in another way.
const VERSION: u32 = 2;
const END: &[u8] = b"{\"finished\":true}\n";

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// What must be the same when the match is resumed, each part as the user would recognise it.
    pub terms: Vec<String>,
    seed: u64,
    /// The length of the game file and of the position file before this match.
    pub offsets: [u64; 2],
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
    /// For each output.
    pub fn texts(&self) -> [&str; 2] {
        [&self.record, &self.position]
    }
}

/// An output of a running match.
enum Destination {
    /// The old file stays until there is a game to put in its place.
    ToReplace(PathBuf),
    Open(Appender),
}

pub struct Journal {
    path: PathBuf,
    file: File,
    /// Where games and final positions go.
    destinations: [Option<Destination>; 2],
    pub seed: u64,
}

impl Journal {
    /// Takes the journal at `path` for this process, without changing what is in it.
    pub fn claim(path: &Path) -> Result<Self> {
        let file =
            files::claim(path)?.with_context(|| format!("another match is using {}", path.display()))?;
        Ok(Self { path: path.to_owned(), file, destinations: [None, None], seed: 0 })
    }

    /// The match that it holds, if any.
    pub fn saved(&self) -> Result<Option<Saved>> {
        let mut input = BufReader::new(self.file.try_clone()?);
        input.rewind()?;
        let Some(line) = whole_line(&mut input)? else { return Ok(None) };
        let header = read_header(&line).with_context(|| self.cannot_resume())?;
        let (path, length) = (self.path.clone(), line.len() as u64);
        Ok(Some(Saved { header, path, input, length, games: 0, has_ended: false }))
    }

    fn cannot_resume(&self) -> String {
        format!("cannot resume from {}", self.path.display())
    }

    /// Starts a new match.
    pub fn begin(&mut self, terms: &[String], seed: u64, outputs: &[Option<Output>; 2]) -> Result<()> {
        self.truncate(0)?;
        let mut offsets = [0; 2];
        for (index, output) in outputs.iter().enumerate() {
            let Some(output) = output else { continue };
            self.destinations[index] = Some(if output.replaces() {
                Destination::ToReplace(output.path.clone())
            } else {
                let appender = Appender::open(&output.path)?;
                offsets[index] = appender.append("")?;
                Destination::Open(appender)
            });
        }
        self.seed = seed;
        self.write(&json_line(&Header { version: VERSION, terms: terms.to_vec(), seed, offsets })?)
    }

    /// Gives each saved game to `recall`, and completes the outputs. False if there is no saved game.
    pub fn resume(
        &mut self,
        terms: &[String],
        outputs: &[Option<Output>; 2],
        mut recall: impl FnMut(Entry),
    ) -> Result<bool> {
        let Some(mut saved) = self.saved()? else { return Ok(false) };
        saved.header.check_terms(terms).with_context(|| self.cannot_resume())?;
        let mut next = saved.next_game()?;
        if next.is_none() {
            return Ok(false);
        }
        let mut comparisons = [None, None];
        for (index, output) in outputs.iter().enumerate() {
            let Some(output) = output else { continue };
            comparisons[index] = Comparison::new(output, saved.header.offsets[index])?;
            self.destinations[index] = Some(Destination::Open(Appender::open(&output.path)?));
        }
        while let Some(entry) = next {
            for (comparison, text) in comparisons.iter_mut().zip(entry.texts()) {
                comparison.iter_mut().try_for_each(|comparison| comparison.complete(text))?;
            }
            recall(entry);
            next = saved.next_game()?;
        }
        comparisons.iter().flatten().try_for_each(Comparison::finish)?;
        self.seed = saved.header.seed;
        self.truncate(saved.length).map(|()| true)
    }

    pub fn record(&mut self, entry: &Entry) -> Result<()> {
        let mut texts = entry.texts().map(Some);
        // Before the journal has a game, so that a match that is resumed never finds the old file.
        for (destination, text) in self.destinations.iter_mut().zip(&mut texts) {
            if let Some(Destination::ToReplace(path)) = destination {
                files::replace(path, &[text.take().unwrap_or_default().as_bytes()])?;
                *destination = Some(Destination::Open(Appender::open(path)?));
            }
        }
        self.write(&json_line(entry)?)?;
        for pair in self.destinations.iter().zip(texts) {
            if let (Some(Destination::Open(appender)), Some(text)) = pair {
                appender.append(text)?;
            }
        }
        Ok(())
    }

    /// Notes that the match came to its end. It can still be resumed, with more rounds.
    pub fn end(&mut self) -> Result<()> {
        self.write(END)
    }

    fn write(&mut self, line: &[u8]) -> Result<()> {
        self.file
            .write_all(line)
            .and_then(|()| self.file.sync_data())
            .with_context(|| cannot_write(&self.path))
    }

    fn truncate(&mut self, length: u64) -> Result<()> {
        let truncated = self.file.set_len(length).and_then(|()| self.file.seek(SeekFrom::Start(length)));
        truncated.map(drop).with_context(|| cannot_write(&self.path))
    }
}

fn json_line(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}

/// Leaves out a last line that was cut short.
fn whole_line(input: &mut impl BufRead) -> std::io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.read_until(b'\n', &mut line)?;
    Ok(line.ends_with(b"\n").then_some(line))
}

fn read_header(line: &[u8]) -> Result<Header> {
    let value: serde_json::Value = serde_json::from_slice(line).context("it is not the state of a match")?;
    let version = &value["version"];
    let is_known = (1..=VERSION).any(|known| *version == known);
    ensure!(is_known, "it has version {version}, and this diarch reads up to {VERSION}");
    Ok(serde_json::from_value(value)?)
}

impl Header {
    pub fn check_terms(&self, terms: &[String]) -> Result<()> {
        let [saved, terms] = [&self.terms, terms].map(|terms| {
            let mut terms: Vec<_> = terms.iter().map(|term| plain(term)).collect();
            // A flag means no more for being given twice, as it is when a saved command is loaded.
            terms.dedup_by(|one, other| one == other && !one.starts_with("-engine"));
            terms
        });
        let only_in = |own: &[String], other: &[String]| {
            let differing: Vec<_> =
                own.iter().filter(|term| !other.contains(term)).map(String::as_str).collect();
            if differing.is_empty() { "nothing".to_owned() } else { differing.join(" ") }
        };
        let (then, now) = (only_in(&saved, &terms), only_in(&terms, &saved));
        ensure!(then != now || saved == terms, "that match had its engines in another order");
        ensure!(saved == terms, "that match had {then} where this one has {now}");
        Ok(())
    }
}

/// A term without the ways of spelling one path. The files of games and openings are checked by their
/// contents, so their folders do not matter.
fn plain(term: &str) -> String {
    let is_checked = ["-pgnout ", "-epdout ", "-openings "].iter().any(|flag| term.starts_with(flag));
    let word = |word: &str| match is_checked {
        true => word.trim_start_matches("file=").rsplit(['/', '\\']).next().unwrap_or(word).to_owned(),
        false => word.replacen("=./", "=", 1),
    };
    term.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// A journal that is being read.
pub struct Saved {
    pub header: Header,
    path: PathBuf,
    input: BufReader<File>,
    /// Of the header and the games so far, in bytes.
    length: u64,
    pub games: u64,
    /// Known once the games have run out.
    pub has_ended: bool,
}

impl Saved {
    pub fn next_game(&mut self) -> Result<Option<Entry>> {
        let Some(line) = whole_line(&mut self.input)? else { return Ok(None) };
        if line == END {
            self.has_ended = true;
            return Ok(None);
        }
        (self.length, self.games) = (self.length + line.len() as u64, self.games + 1);
        let entry = serde_json::from_slice::<Entry>(&line).ok().filter(|entry| entry.number > 0);
        let damage = || format!("{}:{}: the saved game is damaged", self.path.display(), self.games + 1);
        entry.with_context(damage).map(Some)
    }
}
