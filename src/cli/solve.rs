//! `diarch solve`: the best move in a position.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use diarch_checkers::endgame::Databases;
use diarch_search::{Engine, Game, Limits, Line, MAX_HASH_MB, Notation, Playthrough, Signals};

use super::{Threads, game_of};
use crate::protocol::send;
use crate::record::Kind;

const USUAL_TIME: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Options {
    /// A position of either game, as a FEN
    #[arg(required = true, value_name = "FEN")]
    fields: Vec<String>,
    /// [default: the position's game]
    #[arg(long, value_name = "G")]
    game: Option<Kind>,
    /// Seconds to think [default: 1, if there is no other limit]
    #[arg(long, value_name = "S", value_parser = seconds)]
    time: Option<Duration>,
    /// The most nodes to search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth to search to
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    /// The size of the transposition table
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = value_parser!(u32).range(1..=MAX_HASH_MB as i64))]
    hash: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

impl Options {
    pub fn run(&self) -> Result<ExitCode> {
        // A FEN that was not quoted arrives in pieces.
        let fen = self.fields.join(" ");
        match game_of(self.game, &fen) {
            Kind::Chess => self.solve::<diarch_chess::Position>(&fen, ()),
            Kind::Checkers => self.solve::<diarch_checkers::Position>(&fen, Databases::installed()),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn solve<G: Game + Notation>(&self, fen: &str, tables: G::Tables) -> Result<()> {
        let position = G::from_fen(fen).context("bad FEN")?;
        let mut engine = Engine::<G>::new()?;
        engine.set_threads(self.threads.count())?;
        engine.set_hash(self.hash as usize)?;
        engine.set_tables(Arc::new(tables));
        let exact_time = self.time.or((self.nodes.is_none() && self.depth.is_none()).then_some(USUAL_TIME));
        let limits = Limits { exact_time, nodes: self.nodes, depth: self.depth, ..Limits::default() };

        let mover = G::COLOURS[position.side_to_move().index()];
        send(format!("{}\n\n{mover} to move", position.diagram()));
        let outcome = engine.search(&Playthrough::new(position), &limits, &Signals::start(), None);
        let Some(best) = outcome.lines.first() else {
            send(if position.loses_without_moves() {
                "no legal move: the game is lost"
            } else {
                "stalemate"
            });
            return Ok(());
        };
        let line = position.write_line(&best.moves, G::record_move);
        send(format!(
            "best move  {}\nscore      {}\nline       {}",
            line[0],
            describe::<G>(best),
            line.join(" ")
        ));
        let (nodes, seconds) = (outcome.effort.nodes, outcome.effort.elapsed.as_secs_f64());
        send(format!("search     depth {}, {nodes} nodes, {seconds:.2} s", best.depth));
        Ok(())
    }
}

fn describe<G: Game>(line: &Line<G::Move>) -> String {
    let result = if line.score.is_win() { "wins" } else { "loses" };
    match line.score.moves_to_end() {
        Some(moves) => format!("{result} in {}", moves.abs()),
        None if line.score.is_decisive() => format!("{result}, by the endgame tables"),
        None => format!("{:+.2}", f64::from(line.score.hundredths(G::UNIT)) / 100.0),
    }
}
