//! `diarch endgame`: the databases of checkers.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Subcommand;
use diarch_checkers::endgame::{
    self, Databases, Estimate, MAX_BUILD_PIECES, MAX_SPLIT_SIDE, MAX_WHOLE_PIECES, Part, Progress,
};
use diarch_checkers::{BLACK, Position, WHITE};
use diarch_search::{Game, Notation, Playthrough, TablebaseResult, Verdict, Wdl, rank_moves};
use indicatif::{DecimalBytes, HumanDuration};

use super::{Threads, progress};
use crate::record::{Chess, GameKind};
use crate::stdout::print;
use crate::tablebases::{HasTablebases, TablebaseFolders};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Solve every position with up to N pieces, and from 7 on at most four a side; run it again to resume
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
        /// Then list every move of a checkers position with its value [default: only on a terminal]
        #[arg(long)]
        moves: bool,
    },
}

/// A shorter build needs no estimate.
const LONG_BUILD: Duration = Duration::from_secs(10);

pub(super) fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build { pieces, dir, threads } => {
            let folder = dir.or_else(endgame::default_folder);
            let folder = folder.context("there is no data directory; name a folder with --dir")?;
            threads.pool()?.install(|| build(&folder, pieces))?;
        }
        Command::Probe { fen, dir, .. } if GameKind::of_fen(&fen) == Some(GameKind::Chess) => {
            probe_chess(&fen, dir)?
        }
        Command::Probe { fen, dir, moves } => {
            probe(&fen, dir.as_deref(), moves || std::io::stdout().is_terminal())?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn build(folder: &Path, pieces: u32) -> Result<()> {
    let started = Instant::now();
    let positions = endgame::parts_up_to(pieces).into_iter().map(Part::position_count).sum();
    let bar = progress::bar(positions);
    let write = |path: &Path, bytes: &[u8]| {
        crate::files::replace(path, &[bytes])
            .map_err(|error| std::io::Error::other(error.root_cause().to_string()))
    };
    let outcome = endgame::build(folder, pieces, &write, &|news| match news {
        Progress::Starting(estimate) => {
            bar.set_length(estimate.positions);
            bar.reset_eta();
            if estimate.cpu_time > LONG_BUILD {
                progress::note(&bar, &describe(estimate));
            }
        }
        Progress::Replacing(file) => bar.suspend(|| log::warn!("replacing {file}")),
        Progress::Solved(count) => bar.inc(count),
        Progress::Written(part) => log::info!("wrote {part}"),
    });
    bar.finish_and_clear();
    outcome?;
    let (folder, seconds) = (folder.display(), started.elapsed().as_secs_f64());
    print(&format!("{positions} positions of up to {pieces} pieces are in {folder} ({seconds:.1} s)\n"))
}

fn describe(Estimate { positions, disk_bytes, cpu_time, memory_bytes }: Estimate) -> String {
    let threads = rayon::current_num_threads();
    let (time, disk) = (HumanDuration(cpu_time / threads as u32), DecimalBytes(disk_bytes));
    let memory = DecimalBytes(memory_bytes);
    format!(
        "{positions} positions are left to solve: about {time} with --threads {threads}, and {disk} of disk. \
         It needs up to {memory} of memory."
    )
}

fn probe_chess(fen: &str, folders: Option<PathBuf>) -> Result<()> {
    let folders = folders.context("a chess position needs --dir, with Syzygy tables in it")?;
    let solution =
        Chess::tables(&TablebaseFolders::new(Some(folders.into()))).solution(&Chess::from_fen(fen)?);
    let (verdict, dtz) = solution.context("no table holds this position")?;
    print(&format!("{verdict} dtz {dtz}\n"))
}

fn probe(fen: &str, folder: Option<&Path>, lists_moves: bool) -> Result<()> {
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
    let mut text = in_words(position.probe_root(&databases).with_context(|| why_unknown(&position))?) + "\n";
    if lists_moves {
        let ranked = rank_moves(&Playthrough::new(position), &databases);
        for (mv, result) in ranked.context("a database that its moves lead to is missing")? {
            text += &format!("{mv} {}\n", in_words(result));
        }
    }
    print(&text)
}

fn in_words(result: TablebaseResult) -> String {
    let verdict = match result.wdl {
        Wdl::Win | Wdl::MaybeWin => Verdict::Win,
        Wdl::Loss | Wdl::MaybeLoss => Verdict::Loss,
        Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => return Verdict::Draw.to_string(),
    };
    result.distance.map_or(verdict.to_string(), |plies| format!("{verdict} distance {plies}"))
}

fn why_unknown(position: &Position) -> String {
    let pieces = position.piece_count();
    let is_lopsided = [BLACK, WHITE].iter().any(|&side| position.pieces(side).count_ones() > MAX_SPLIT_SIDE);
    if pieces > MAX_BUILD_PIECES {
        format!("the position has {pieces} pieces, and databases stop at {MAX_BUILD_PIECES}")
    } else if pieces > MAX_WHOLE_PIECES && is_lopsided {
        format!("the databases of {pieces} pieces stop at {MAX_SPLIT_SIDE} a side")
    } else {
        format!("no database holds this position; `diarch endgame build --pieces {pieces}` makes one")
    }
}
