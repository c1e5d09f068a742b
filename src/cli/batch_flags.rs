//! What `solve` and `analyse` share: the flags for limits and engines, and their ways with input and output.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use diarch_core::analysis::{Cancellation, Limits, Resources};
use diarch_core::puzzle::Format;
use diarch_search::MAX_HASH_MB;

use super::{Threads, matches};
use crate::batch::Batch;
use crate::client::Launch;
use crate::files::{Replacement, is_read_once};
use crate::record::Lines;
use crate::stdout::{offer, print};
use crate::tablebases::TablebaseFolders;

#[derive(Args)]
pub struct BatchFlags {
    /// Seconds for each position
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// The most nodes for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth to search to
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    /// Memory for the search's and the prover's tables, for each position in hand
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = value_parser!(u32).range(1..=MAX_HASH_MB as i64))]
    hash: u32,
    /// Folders of Syzygy tables or checkers databases, listed as in PATH [default: the installed databases]
    #[arg(long, visible_alias = "syzygy", value_name = "DIRS")]
    tables: Option<OsString>,
    #[command(flatten)]
    engines: Engines,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = crate::arena::parse_seconds(text).ok().filter(|time| !time.is_zero());
    time.ok_or("it must be a number of seconds above 0, and at most 10000000")
}

impl BatchFlags {
    pub fn has_limit(&self) -> bool {
        self.time.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// With one thread for each position.
    pub fn batch(&self, default_time: Duration) -> Result<Batch> {
        let time = if self.has_limit() { self.time } else { Some(default_time) };
        Ok(Batch {
            engines: self.engines()?,
            limits: Limits { time, nodes: self.nodes, depth: self.depth, ..Limits::default() },
            resources: Resources { hash_mb: self.hash as usize, threads: 1 },
            tables: TablebaseFolders::new(self.tables.clone()),
            cancellation: Cancellation::default(),
        })
    }

    fn engines(&self) -> Result<Vec<Launch>> {
        let launches = matches::launches(&self.engines.settings)?;
        for launch in &launches {
            let (name, is_timed) = (&launch.name, self.time.is_some() || !self.has_limit());
            ensure!(
                !launch.is_library() || is_timed,
                "{name} is a library, which knows only time: give --time"
            );
            ensure!(launch.program.is_some() || launch.options.is_empty(), "--engine: options need a cmd");
        }
        Ok(launches)
    }

    /// The inputs that stood after an `--engine`, and were taken for its words.
    pub fn stray_inputs(&self) -> &[String] {
        &self.engines.strays
    }
}

/// The same items, and whether there is just one. A program that feeds a pipe and reads JSON may wait for
/// each answer before it sends more, so there nothing is read ahead.
pub fn peek<T: Send>(
    mut items: impl Iterator<Item = T> + Send,
    prints_json: bool,
    files: &[PathBuf],
) -> (impl Iterator<Item = T> + Send, bool) {
    let is_dialogue = prints_json && files.iter().any(|file| is_read_once(file));
    let head: Vec<_> = items.by_ref().take(if is_dialogue { 0 } else { 2 }).collect();
    let is_single = head.len() == 1;
    (head.into_iter().chain(items), is_single)
}

/// For the progress bar's count, which reads the files a second time.
pub fn without_warnings(lines: Lines) -> Lines {
    lines.on_warning(drop)
}

/// Once nobody reads standard output, the work goes on only if some of it goes to files.
pub fn printer<const N: usize>(files: [&Option<PathBuf>; N]) -> fn(&str) -> Result<()> {
    if files.iter().any(|file| file.is_some()) { |text| offer(text).map(drop) } else { print }
}

pub fn puzzle_file(path: &Path) -> Result<(Replacement, Format)> {
    let format = Format::of_extension(&path.extension().unwrap_or_default().to_string_lossy());
    let unknown =
        || format!("the name {} must end in .epd, .pgn or .pdn, to tell the format", path.display());
    let format = format.with_context(unknown)?;
    Ok((Replacement::create(path)?, format))
}

/// clap's derive cannot keep each `--engine`'s words together.
#[derive(Default)]
struct Engines {
    settings: Vec<Vec<String>>,
    strays: Vec<String>,
}

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        let help =
            "Ask another engine, described as in `diarch match`: cmd=PATH [name=NAME] [option.NAME=VALUE]...";
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..).help(help);
        command.arg(engine.action(ArgAction::Append))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_setting = |word: &String| word.split_once('=').is_some_and(|(key, _)| !key.contains('/'));
        let mut engines = Self::default();
        for words in matches.get_occurrences::<String>("engine").into_iter().flatten() {
            let (settings, strays): (Vec<_>, Vec<_>) = words.cloned().partition(is_setting);
            if settings.is_empty() {
                return Err(clap::Error::raw(
                    clap::error::ErrorKind::InvalidValue,
                    "--engine needs cmd=PATH",
                ));
            }
            engines.settings.push(settings);
            engines.strays.extend(strays);
        }
        Ok(engines)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
