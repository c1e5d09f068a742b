//! A run of [SPSA](super::spsa) over the search's tunables, which is saved after each pair of games.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use diarch_search::{Tunable, Tuning};
use rayon::ThreadPool;

use super::{
    BookChoice, DrawRule, Entrant, Generates, Openings, Parameter, ResignRule, Settings, Spsa, SpsaSchedule,
    TimeControl,
};
use crate::client::{ClientProtocol, Launch};
use crate::files::{check_apart, check_writable, read_to_string, replace};
use crate::record::GameKind;
use crate::tablebases::HasTablebases;

const DRAW: DrawRule = DrawRule { move_number: 34, moves: 8, score: 10 };
const RESIGN: ResignRule = ResignRule { moves: 3, score: 400, two_sided: true };

pub struct Tune {
    /// With none, all the tunables that have an effect.
    pub names: Vec<String>,
    /// This program, unless another is given.
    pub engine: Option<PathBuf>,
    pub time: Option<TimeControl>,
    /// For each move, if there is no clock.
    pub nodes: u64,
    pub openings: Option<PathBuf>,
    /// How many of its steps a tunable is nudged by.
    pub steps: u32,
    pub schedule: SpsaSchedule,
}

impl Tune {
    pub fn tunables(&self, tuning: &Tuning, has_clock: bool) -> Result<Vec<&'static Tunable>> {
        let all = Tuning::TUNABLES.iter();
        if self.names.is_empty() {
            return Ok(all.filter(|tunable| tunable.affects_play(tuning, has_clock)).collect());
        }
        let find = |name: &String| {
            let found = all.clone().find(|tunable| tunable.name == name);
            found.with_context(|| format!("there is no tunable '{name}'; --list shows them"))
        };
        self.names.iter().map(find).collect()
    }

    /// The run that is saved at `path`, or else a new one.
    pub fn begin<G: HasTablebases>(&self, path: &PathBuf) -> Result<Spsa> {
        let tunables = self.tunables(&G::TUNING, self.time.is_some())?;
        check_apart(self.openings.iter().chain(&self.engine), [path])?;
        check_writable(path)?;
        let limit = self.time.map_or(format!("{} nodes", self.nodes), |tc| tc.to_string());
        let names = if self.names.is_empty() { "all".to_owned() } else { self.names.join(" ") };
        let terms = format!("{} at {limit}, {} steps: {names}", G::NAME, self.steps);
        if path.exists() {
            let text = read_to_string(path)?;
            let run = Spsa::from_json(&text).with_context(|| path.display().to_string())?;
            ensure!(run.terms == terms, "{} holds another run: {}", path.display(), run.terms);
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

    /// Plays the pairs that are left, one on each thread at a time.
    pub fn play<G: ClientProtocol + Generates + HasTablebases>(
        &self,
        run: Spsa,
        path: &Path,
        openings: &Openings<G>,
        pool: &ThreadPool,
        on_pair: impl Fn() + Sync,
    ) -> Result<Spsa> {
        let (settings, schedule) = (self.settings(G::KIND), self.schedule);
        let (next, shared) = (AtomicU64::new(run.pairs_played), Mutex::new(run));
        let run = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let play_pair = |number| -> Result<()> {
            let trial = run().trial(number, schedule);
            let points = trial.play(&settings, &openings.get(number))?;
            let mut run = run();
            run.learn(&trial, points);
            on_pair();
            replace(path, &[&serde_json::to_vec_pretty(&*run)?])
        };
        let board = |_: rayon::BroadcastContext| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let played = numbers.take_while(|&number| number < self.schedule.pairs).try_for_each(play_pair);
            played.inspect_err(|_| next.store(self.schedule.pairs, Relaxed))
        };
        pool.broadcast(board).into_iter().collect::<Result<()>>()?;
        Ok(run().clone())
    }

    fn settings(&self, kind: GameKind) -> Settings {
        let mut launch = Launch { program: self.engine.clone(), ..Launch::default() };
        launch.name = launch.default_name();
        launch.arguments.extend((kind == GameKind::Checkers).then(|| "checkers".to_owned()));
        let nodes = self.time.is_none().then_some(self.nodes);
        let mut settings = Settings::default();
        settings.entrants.push(Entrant { launch, time: self.time, nodes, ..Entrant::default() });
        (settings.adjudication.draw, settings.adjudication.resign) = (Some(DRAW), Some(RESIGN));
        settings
    }

    pub fn openings<G: Generates>(&self) -> Result<Openings<G>> {
        let openings = match &self.openings {
            Some(file) => {
                let choice = BookChoice { file: file.clone(), is_random: true, ..BookChoice::default() };
                choice.read_whole(&choice.open(Some(G::KIND))?, self.schedule.pairs, false)?
            }
            None => G::generated(false),
        };
        openings.arrange(0, self.schedule.pairs)
    }
}
