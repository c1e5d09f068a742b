//! The flags that `solve` and `analyse` share: how hard to think, and who does it.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use diarch_search::MAX_HASH_MB;

use super::{Threads, matches};
use crate::adviser::Terms;
use crate::client::Launch;
use crate::tables::Tables;

#[derive(Args)]
pub struct Advice {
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

impl Advice {
    pub fn has_limit(&self) -> bool {
        self.time.is_some() || self.nodes.is_some() || self.depth.is_some()
    }

    /// For one thread a position.
    pub fn terms(&self, default_time: Duration) -> Terms {
        Terms {
            time: if self.has_limit() { self.time } else { Some(default_time) },
            nodes: self.nodes,
            depth: self.depth,
            hash_mb: self.hash as usize,
            threads: 1,
            tables: Tables::new(self.tables.clone()),
            ..Terms::default()
        }
    }

    /// At least one. With no program, an engine is diarch in this process.
    pub fn engines(&self) -> Result<Vec<Launch>> {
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
