//! `diarch endgame`: the databases of checkers.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Subcommand;
use diarch_checkers::Position;
use diarch_checkers::endgame::{self, Databases, MAX_BUILD_PIECES, Progress, Slice};
use diarch_search::{Notation, Verdict};

use super::{Threads, progress};
use crate::record::{Chess, GameKind};
use crate::stdout::print;
use crate::tablebases::{HasTablebases, TablebaseFolders};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Solve every position with up to N pieces; run it again to resume
    Build {
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_BUILD_PIECES)))]
        pieces: u32,
        /// Where to write [default: diarch/endgame in the user's data directory]
        #[arg(long, value_name = "D")]
        dir: Option<PathBuf>,
        #[command(flatten)]
        threads: Threads,
    },
    /// Say whether the side to move wins, loses or draws
    Probe {
        /// A position such as W:WK26,K31:B12,K22, or one of chess if --dir has Syzygy tables
        fen: String,
        /// Where to read [default: diarch/endgame in the user's data directory]
        #[arg(long, value_name = "D")]
        dir: Option<PathBuf>,
    },
}

pub(super) fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build { pieces, dir, threads } => {
            let folder = dir.or_else(endgame::default_folder);
            let folder = folder.context("there is no data directory; name a folder with --dir")?;
            threads.pool()?.install(|| build(&folder, pieces))?;
        }
        Command::Probe { fen, dir } if GameKind::of_fen(&fen) == Some(GameKind::Chess) => {
            probe_chess(&fen, dir)?
        }
        Command::Probe { fen, dir } => probe(&fen, dir.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn build(folder: &Path, pieces: u32) -> Result<()> {
    let started = Instant::now();
    let positions = Slice::up_to(pieces).into_iter().map(Slice::position_count).sum();
    let bar = progress::bar(positions);
    let write = |path: &Path, bytes: &[u8]| {
        crate::files::replace(path, &[bytes])
            .map_err(|error| std::io::Error::other(error.root_cause().to_string()))
    };
    let outcome = endgame::build(folder, pieces, &write, &|news| match news {
        Progress::Kept(slice) => {
            bar.inc(slice.position_count());
            bar.reset_eta();
        }
        Progress::Replacing(file) => bar.suspend(|| log::warn!("replacing {file}")),
        Progress::Solved(count) => bar.inc(count),
        Progress::Written(slice) => log::info!("wrote slice {slice}"),
    });
    bar.finish_and_clear();
    outcome?;
    let (folder, seconds) = (folder.display(), started.elapsed().as_secs_f64());
    print(&format!("{positions} positions of up to {pieces} pieces are in {folder} ({seconds:.1} s)\n"))
}

fn probe_chess(fen: &str, folders: Option<PathBuf>) -> Result<()> {
    let folders = folders.context("a chess position needs --dir, with Syzygy tables in it")?;
    let solution =
        Chess::tables(&TablebaseFolders::new(Some(folders.into()))).solution(&Chess::from_fen(fen)?);
    let (verdict, dtz) = solution.context("no table holds this position")?;
    print(&format!("{verdict} dtz {dtz}\n"))
}

fn probe(fen: &str, folder: Option<&Path>) -> Result<()> {
    let position = Position::from_fen(fen)?;
    let databases = match folder {
        Some(folder) => {
            Databases::open(folder).with_context(|| format!("cannot read {}", folder.display()))?
        }
        None => Databases::installed(),
    };
    for file in databases.skipped() {
        log::warn!("skipped {file}");
    }
    let pieces = position.piece_count();
    let Some(solution) = databases.exact(&position) else {
        if pieces > MAX_BUILD_PIECES {
            bail!("the position has {pieces} pieces, and databases stop at {MAX_BUILD_PIECES}");
        }
        bail!("no database holds this position; `diarch endgame build --pieces {pieces}` makes one");
    };
    let mut line = solution.value.to_string();
    if solution.value != Verdict::Draw {
        line += &format!(" distance {}", solution.plies);
    }
    print(&(line + "\n"))
}
