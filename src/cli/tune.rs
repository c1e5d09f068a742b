//! `diarch tune`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use diarch_search::{Tunable, Tuning};

use super::output::{check_apart, notify, print};
use super::{Threads, fraction, progress};
use crate::arena::{
    BookChoice, DrawRule, Entrant, Generates, Openings, Pace, Parameter, ResignRule, Settings, Spsa,
    TimeControl,
};
use crate::client::{Launch, Protocol};
use crate::record::{Checkers, Chess, Kind};
use crate::tables::Tabled;
use crate::whole_file::write_atomically;

const USUAL_NODES: u64 = 10_000;
/// The rate that suits the long runs of OpenBench.
const OPENBENCH_RATE: f64 = 0.002;
const DRAW: DrawRule = DrawRule { move_number: 34, moves: 8, score: 10 };
const RESIGN: ResignRule = ResignRule { moves: 3, score: 400, two_sided: true };

#[derive(Args)]
pub struct Options {
    /// The tunables [default: all that have an effect in such games]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, value_name = "G", default_value = "chess", value_parser = crate::cli::game_names())]
    game: Kind,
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
            Kind::Chess => self.run_for::<Chess>(),
            Kind::Checkers => self.run_for::<Checkers>(),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn run_for<G: Protocol + Generates + Tabled>(&self) -> Result<()> {
        let tunables = self.tunables(&G::TUNING)?;
        let Some(path) = self.state.as_ref().filter(|_| !self.list) else {
            let row = |tunable: &&Tunable| {
                let Tunable { name, range, step, .. } = tunable;
                let (value, least, most) = (tunable.value_in(&G::TUNING), range.start(), range.end());
                format!("{name}, int, {value}, {least}, {most}, {step}, {OPENBENCH_RATE}\n")
            };
            return print(&tunables.iter().map(row).collect::<String>());
        };
        check_apart(self.openings.iter().chain(&self.engine), [path])?;
        let run = self.play::<G>(self.begin::<G>(path, &tunables)?, path)?;
        let row = |Parameter { name, start, value, .. }: &Parameter| {
            format!("{name:28}{start:>7} ->{value:>7.0}\n")
        };
        print(&run.parameters.iter().map(row).collect::<String>())
    }

    fn tunables(&self, tuning: &Tuning) -> Result<Vec<&'static Tunable>> {
        let all = Tuning::TUNABLES.iter();
        if self.names.is_empty() {
            return Ok(all
                .filter(|tunable| tunable.affects_play(tuning, self.list || self.tc.is_some()))
                .collect());
        }
        let find = |name: &String| {
            let found = all.clone().find(|tunable| tunable.name == name);
            found.with_context(|| format!("there is no tunable '{name}'; --list shows them"))
        };
        self.names.iter().map(find).collect()
    }

    fn begin<G: Tabled>(&self, path: &Path, tunables: &[&Tunable]) -> Result<Spsa> {
        let limit =
            self.tc.map_or(format!("{} nodes", self.nodes.unwrap_or(USUAL_NODES)), |tc| tc.to_string());
        let names = if self.names.is_empty() { "all".to_owned() } else { self.names.join(" ") };
        let terms = format!("{} at {limit}, {} steps: {names}", G::NAME, self.steps);
        if path.exists() {
            let read = || Spsa::from_json(&std::fs::read_to_string(path)?);
            let run = read().with_context(|| path.display().to_string())?;
            ensure!(run.terms == terms, "{} holds another run: {}", path.display(), run.terms);
            notify(&format!("Resuming after {} pairs.", run.pairs_played));
            return Ok(run);
        }
        let parameter = |tunable: &&Tunable| {
            let value = tunable.value_in(&G::TUNING).into();
            let (least, most) = ((*tunable.range.start()).into(), (*tunable.range.end()).into());
            let step = f64::from(tunable.step) * if tunable.step > 1 { self.steps.into() } else { 1.0 };
            Parameter { name: tunable.name.to_owned(), start: value, value, least, most, step }
        };
        Ok(Spsa::new(terms, tunables.iter().map(parameter).collect()))
    }

    fn play<G: Protocol + Generates + Tabled>(&self, run: Spsa, path: &Path) -> Result<Spsa> {
        let (settings, openings) = (self.settings(), self.openings::<G>()?);
        let pace = Pace { pairs: self.pairs, rate: self.rate.into() };
        let bar = progress::bar(self.pairs).with_position(run.pairs_played);
        let (next, shared) = (AtomicU64::new(run.pairs_played), Mutex::new(run));
        let run = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let play_pair = |number| -> Result<()> {
            let trial = run().trial(number, pace);
            let points = trial.play(&settings, &openings.get(number))?;
            let mut run = run();
            run.learn(&trial, points);
            bar.inc(1);
            write_atomically(path, &[&serde_json::to_vec_pretty(&*run)?])
        };
        let board = |_: rayon::BroadcastContext| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let played = numbers.take_while(|&number| number < self.pairs).try_for_each(play_pair);
            played.inspect_err(|_| next.store(self.pairs, Relaxed))
        };
        self.threads.pool()?.broadcast(board).into_iter().collect::<Result<()>>()?;
        bar.finish_and_clear();
        Ok(run().clone())
    }

    fn settings(&self) -> Settings {
        let mut launch = Launch { program: self.engine.clone(), ..Launch::default() };
        launch.name = launch.default_name();
        launch.arguments.extend((self.game == Kind::Checkers).then(|| "checkers".to_owned()));
        let nodes = self.tc.is_none().then_some(self.nodes.unwrap_or(USUAL_NODES));
        let mut settings = Settings::default();
        settings.entrants.push(Entrant { launch, time: self.tc, nodes, ..Entrant::default() });
        (settings.adjudication.draw, settings.adjudication.resign) = (Some(DRAW), Some(RESIGN));
        settings
    }

    fn openings<G: Generates>(&self) -> Result<Openings<G>> {
        let mut openings = match &self.openings {
            Some(file) => {
                let choice = BookChoice { file: file.clone(), is_random: true, ..BookChoice::default() };
                choice
                    .read(choice.open(Some(G::KIND))?, self.pairs, false, |flaw| notify(&flaw.to_string()))?
            }
            None => G::generated(false),
        };
        openings.arrange(0);
        Ok(openings)
    }
}
