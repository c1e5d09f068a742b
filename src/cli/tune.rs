//! `diarch tune`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, value_parser};
use diarch_search::Tunable;

use super::{Threads, fraction, progress};
use crate::arena::{Generates, Parameter, SpsaSchedule, TimeControl, Tune};
use crate::client::ClientProtocol;
use crate::record::{Checkers, Chess, GameKind};
use crate::stdout::{notify, print};
use crate::tablebases::HasTablebases;

const USUAL_NODES: u64 = 10_000;
/// The rate that suits the long runs of OpenBench.
const OPENBENCH_RATE: f64 = 0.002;

#[derive(Args)]
pub struct Options {
    /// The tunables [default: all that have an effect in such games]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, value_name = "G", default_value = "chess", value_parser = crate::cli::game_names())]
    game: GameKind,
    /// Play nothing: print the tunables in the form of OpenBench's SPSA input
    #[arg(long)]
    list: bool,
    /// Where the run is saved after each pair. The same command carries on from it
    #[arg(long, value_name = "FILE", required_unless_present = "list")]
    state: Option<PathBuf>,
    /// A diarch that was built with --features tune [default: this one]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// How many pairs of games to play
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    pairs: u64,
    /// The nodes for each move [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Play on the clock instead, as in 2+0.02
    #[arg(long, value_name = "TC", conflicts_with = "nodes")]
    tc: Option<TimeControl>,
    /// EPD, PGN, PDN or Polyglot [default: generated]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// How many of its steps a tunable is nudged by. A short run learns more from larger nudges
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=20))]
    steps: u32,
    /// The share of a nudge that one won game moves a tunable by, at the end of the run
    #[arg(long, value_name = "X", default_value_t = 0.01, value_parser = fraction)]
    rate: f32,
    #[command(flatten)]
    threads: Threads,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        match self.game {
            GameKind::Chess => self.run_for::<Chess>(),
            GameKind::Checkers => self.run_for::<Checkers>(),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn run_for<G: ClientProtocol + Generates + HasTablebases>(&self) -> Result<()> {
        let tune = Tune {
            names: self.names.clone(),
            engine: self.engine.clone(),
            time: self.tc,
            nodes: self.nodes.unwrap_or(USUAL_NODES),
            openings: self.openings.clone(),
            steps: self.steps,
            schedule: SpsaSchedule { pairs: self.pairs, rate: self.rate.into() },
        };
        let Some(path) = self.state.as_ref().filter(|_| !self.list) else {
            let row = |tunable: &&Tunable| {
                let Tunable { name, range, step, .. } = tunable;
                let (value, least, most) = (tunable.value_in(&G::TUNING), range.start(), range.end());
                format!("{name}, int, {value}, {least}, {most}, {step}, {OPENBENCH_RATE}\n")
            };
            return print(&tune.tunables(&G::TUNING, true)?.iter().map(row).collect::<String>());
        };
        let run = tune.begin::<G>(path)?;
        if run.pairs_played > 0 {
            notify(&format!("Resuming after {} pairs.", run.pairs_played));
        }
        let openings = tune.openings::<G>()?;
        openings.take_complaints().iter().for_each(|error| notify(&error.to_string()));
        let bar = progress::bar(self.pairs).with_position(run.pairs_played);
        let run = tune.play(run, path, &openings, &self.threads.pool()?, || bar.inc(1));
        bar.finish_and_clear();
        let row = |Parameter { name, start, value, .. }: &Parameter| {
            format!("{name:28}{start:>7} ->{value:>7.0}\n")
        };
        print(&run?.parameters.iter().map(row).collect::<String>())
    }
}
