//! `diarch perft`: counting lines, to check a move generator.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use diarch_nnue::Simd;
use diarch_search::{MAX_HASH_MB, MAX_PERFT_DEPTH, Notation, perft_by_move};

use super::{Threads, game_of};
use crate::record::GameKind;
use crate::stdout::print;

#[derive(Args)]
pub struct Options {
    /// The length of the lines, in plies
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// [default: the position's game, or else chess]
    #[arg(long, value_name = "G", value_parser = crate::cli::game_names())]
    game: Option<GameKind>,
    /// [default: the start position]
    #[arg(long, value_name = "F")]
    fen: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Cache counts in this much memory
    #[arg(long, value_name = "MB", default_value_t = 0, value_parser = value_parser!(u32).range(..=MAX_HASH_MB as i64))]
    hash: u32,
    /// Also print the count after each first move
    #[arg(long)]
    divide: bool,
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        match game_of(self.game, self.fen.as_deref().unwrap_or_default()) {
            GameKind::Chess => self.count::<diarch_chess::Position>(),
            GameKind::Checkers => self.count::<diarch_checkers::Position>(),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn count<G: Notation>(&self) -> Result<()> {
        let position = self.fen.as_deref().map_or(Ok(G::start()), G::from_fen).context("bad FEN")?;
        if self.depth == 0 {
            return print("1\n");
        }
        let (simd, started) = (Simd::chosen()?, Instant::now());
        let counts =
            self.threads.pool()?.install(|| perft_by_move(simd, &position, self.depth, self.hash as usize));
        let (total, seconds) =
            (counts.iter().map(|&(_, count)| count).sum::<u64>(), started.elapsed().as_secs_f64());
        for &(mv, count) in counts.iter().filter(|_| self.divide) {
            print(&format!("{}: {count}\n", position.protocol_move(mv)))?;
        }
        log::info!("{seconds:.3} s, {:.0} million lines a second", total as f64 / seconds / 1e6);
        print(&format!("{total}\n"))
    }
}
