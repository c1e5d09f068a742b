//! `diarch train`: making data and fitting networks.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand, value_parser};
use diarch_checkers::Position as Checkers;
use diarch_checkers::endgame::Databases;
use diarch_chess::Position as Chess;
use diarch_nnue::Inputs;
use diarch_search::Engine;

use super::{Threads, fraction, progress};
use crate::book::book_positions;
use crate::record::{GameKind, Recordable};
use crate::stdout::notify;
use crate::train::fit::{News, Plan, Start, checkpoint_path, list_inputs, shape_of};
use crate::train::{Curriculum, Dataset, Generator, Labels, SelfPlay, Teacher};

#[derive(Subcommand)]
pub enum Command {
    /// Play games and save labelled positions. Chunks that already exist are kept
    Data(DataOptions),
    /// Train a network on saved positions, and write it for the engine
    Fit(FitOptions),
}

#[derive(Args)]
pub struct DataOptions {
    /// The folder for the chunks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "chess", value_parser = crate::cli::game_names())]
    game: GameKind,
    /// How many files to make
    #[arg(long, value_name = "N", default_value_t = 16)]
    chunks: u32,
    /// The positions in each
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(64..=100_000_000))]
    chunk_size: u32,
    /// The first chunk's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Label chess positions with this network of Stockfish 15.1, 18 or 19, instead of by self-play
    #[arg(long, value_name = "FILE")]
    teacher: Option<PathBuf>,
    /// Start three games in four from this book's openings: EPD, PGN, PDN or Polyglot. It can be repeated
    #[arg(long, value_name = "FILE")]
    openings: Vec<PathBuf>,
    /// Play with this network instead of the shipped one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play random moves, to make a first network. Without a teacher the label is the material
    #[arg(long, conflicts_with = "network")]
    random: bool,
    /// The nodes searched for each move [default: 100 with a teacher, else 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Checkers databases to use besides the built-in ones
    #[arg(long, value_name = "DIR")]
    endgame: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
pub struct FitOptions {
    /// Data files, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network to write. Its checkpoint is saved beside it every minute, and on Ctrl-C
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many samples to train on [default: four passes over the data]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    samples: Option<u64>,
    /// Stop after this many of the samples, so that --resume can carry on with other data
    #[arg(long, value_name = "N", requires = "samples", value_parser = value_parser!(u64).range(1..))]
    stop_at: Option<u64>,
    /// The length of each side's accumulator: a multiple of 128
    #[arg(long, value_name = "N", default_value_t = 256)]
    width: usize,
    /// Input buckets: sets of weights for the pieces, by the chess king's square (1, 4, 8 or 16) or the back row in checkers (1, 2 or 32)
    #[arg(long, value_name = "N", default_value_t = 1)]
    buckets: usize,
    /// Output buckets: sets of later layers, by the number of pieces
    #[arg(long, value_name = "N", default_value_t = 8)]
    heads: usize,
    /// Chess only: inputs for the pieces' attacks on each other and for pawn pairs, in place of the hints
    #[arg(long, value_name = "SET", value_parser = ["compact", "full"])]
    threats: Option<String>,
    /// The samples in each step
    #[arg(long, value_name = "N", default_value_t = 16_384, value_parser = value_parser!(u32).range(64..=1 << 24))]
    batch: u32,
    /// The highest learning rate
    #[arg(long, value_name = "X", default_value_t = 0.003, value_parser = fraction)]
    rate: f32,
    /// How much a game's result counts against the score, where a sample has one
    #[arg(long, value_name = "X", default_value_t = 0.25, value_parser = fraction)]
    result_weight: f32,
    /// The seed of the first weights
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Start from another fit's checkpoint, or from a network, which may be narrower and have fewer buckets, heads and threats
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Carry on from this fit's checkpoint, if it has one
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Data(options) => options.threads.pool()?.install(|| options.run()),
        Command::Fit(options) => options.threads.pool()?.install(|| options.run()),
    }?;
    Ok(ExitCode::SUCCESS)
}

impl DataOptions {
    fn run(&self) -> Result<()> {
        match (self.game, &self.teacher, &self.endgame) {
            (GameKind::Chess, _, Some(_)) => bail!("--endgame is for checkers"),
            (GameKind::Chess, Some(teacher), None) => {
                self.generate::<Chess>(&Teacher::open(teacher)?, Default::default(), 100)
            }
            (GameKind::Chess, None, None) => self.generate::<Chess>(&SelfPlay, Default::default(), 1000),
            (GameKind::Checkers, Some(_), _) => bail!("--teacher is for chess"),
            (GameKind::Checkers, None, None) => {
                self.generate::<Checkers>(&SelfPlay, Databases::built_in(), 1000)
            }
            (GameKind::Checkers, None, Some(folder)) => {
                let databases = Databases::built_in()
                    .with_folder(folder)
                    .with_context(|| folder.display().to_string())?;
                self.generate::<Checkers>(&SelfPlay, databases, 1000)
            }
        }
    }

    fn generate<G: Curriculum + Recordable>(
        &self,
        labels: &impl Labels<G>,
        tables: G::Tablebases,
        usual_nodes: u64,
    ) -> Result<()> {
        let path = self.network.clone().unwrap_or_default();
        let network = (!self.random).then(|| Engine::<G>::load_network(&path)).transpose();
        let network = network.with_context(|| path.display().to_string())?;
        let (nodes, samples_per_chunk) = (self.nodes.unwrap_or(usual_nodes), self.chunk_size as usize);
        let mut book = Vec::new();
        for file in &self.openings {
            book.extend(book_positions::<G>(file, |error| notify(&error.to_string()))?);
        }
        let generator = Generator { network, tables: Arc::new(tables), book, nodes, samples_per_chunk };

        let bar = progress::bar(self.chunks.into());
        let seeds = u64::from(self.seed)..u64::from(self.seed) + u64::from(self.chunks);
        generator.fill(labels, &self.out, seeds, |path, time| {
            if let Some(time) = time {
                progress::note(&bar, &format!("{} in {:.1} s", path.display(), time.as_secs_f64()));
            }
            bar.inc(1);
        })
    }
}

impl FitOptions {
    fn run(&self) -> Result<()> {
        let mut data = Dataset::open(&self.data)?;
        if data.is_for(Chess::GEOMETRY) {
            self.fit::<Chess>(&mut data)
        } else if data.is_for(Checkers::GEOMETRY) {
            self.fit::<Checkers>(&mut data)
        } else {
            bail!("the data is for a game that this release does not play")
        }
    }

    fn fit<G: Inputs>(&self, data: &mut Dataset) -> Result<()> {
        let samples = self.samples.unwrap_or(4 * data.len() as u64);
        let stop_at = self.stop_at.unwrap_or(samples);
        ensure!(stop_at <= samples, "--stop-at {stop_at} is past the fit's end, at --samples {samples}");
        let plan = Plan {
            shape: shape_of(G::GEOMETRY, [self.width, self.buckets, self.heads], self.threats.as_deref())?,
            lister: list_inputs::<G>,
            samples,
            stop_at,
            batch: self.batch as usize,
            rate: self.rate,
            result_weight: self.result_weight,
            seed: self.seed,
            start: match &self.from {
                _ if self.resume && checkpoint_path(&self.out).exists() => Start::Resume,
                Some(path) => Start::From(path.clone()),
                None => Start::Random,
            },
            network_path: self.out.clone(),
        };

        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        crate::files::on_interrupt(|| INTERRUPTED.store(true, Relaxed));
        let (bar, started) = (progress::bar(samples), Instant::now());
        plan.fit(data, |news| {
            match news {
                News::Step { samples_seen } => bar.set_position(samples_seen),
                News::Saved { samples_seen, training_loss, held_out_loss } => {
                    let seconds = started.elapsed().as_secs();
                    let training = training_loss
                        .map_or("nothing left to train".into(), |loss| format!("training loss {loss:.6}"));
                    let losses = format!("{training}, held-out loss {held_out_loss:.6}");
                    progress::note(
                        &bar,
                        &format!("{samples_seen} of {samples} samples, {seconds} s: {losses}"),
                    );
                }
            }
            !INTERRUPTED.load(Relaxed)
        })?;
        bar.finish_and_clear();
        ensure!(!INTERRUPTED.load(Relaxed), "interrupted; the same command with --resume carries on");
        Ok(())
    }
}
