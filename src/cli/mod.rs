//! The subcommands and what they print.

mod analyse;
mod batch_flags;
mod board;
mod book;
mod columns;
mod endgame;
mod game_files;
mod ladder;
mod league_flags;
mod manual;
mod matches;
mod perft;
mod play;
mod progress;
mod ratings;
mod solve;
mod train;
mod tune;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use diarch_core::bench;
use diarch_core::protocol::{TextProtocol, Uci};
use diarch_search::{MAX_THREADS, STACK_BYTES};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::genfens::genfens;
use crate::record::GameKind;
use crate::stdio;
use crate::stdout::{notify, print, tame};

/// The exit status when a check that the user asked for has failed.
const CHECK_FAILED: u8 = 1;
/// The exit status for bad input or usage.
const BAD_INPUT: u8 = 2;

/// A chess and English checkers engine. With no command it speaks UCI.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Speak the checkers text protocol
    Checkers,
    /// Solve a position or a file of puzzles, with proofs where it can
    Solve(solve::Options),
    /// Write games back with scores, better moves and marked mistakes
    #[command(alias = "analyze")]
    Analyse(analyse::Options),
    /// Play a game in the terminal
    Play(play::Options),
    /// Play, analyse, review and practise on a board in the browser
    Board(board::Options),
    /// Count the lines of a given length from a position
    Perft(perft::Options),
    /// Search a fixed set of positions, and print the node count and the speed
    Bench {
        #[arg(long, value_name = "G", default_value = "chess", value_parser = crate::cli::game_names())]
        game: GameKind,
    },
    /// Build or probe the endgame databases of checkers
    #[command(subcommand)]
    Endgame(endgame::Command),
    /// Grow or look into the opening book of checkers
    #[command(subcommand)]
    Book(book::Command),
    /// Make training data, and train networks
    #[command(subcommand)]
    Train(train::Command),
    /// Tune the search's margins by playing games (SPSA)
    Tune(tune::Options),
    /// Play engines against each other, or count the games of a match
    Match(matches::Arguments),
    /// Rank the players of recorded games on the points ladder
    Ladder(league_flags::LeagueFlags),
    /// Fit Elo ratings to recorded games
    Ratings(ratings::Arguments),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -`
    Man,
    /// Speak the checkers text protocol for a CheckerBoard library
    #[command(hide = true)]
    HostLibrary { library: std::path::PathBuf },
}

/// The game that `--game` names, or else the one that a position looks like. Only checkers FENs have colons.
fn game_of(named: Option<GameKind>, fen: &str) -> GameKind {
    named.unwrap_or(if fen.contains(':') { GameKind::Checkers } else { GameKind::Chess })
}

/// Reads `--game`, and lets the help and the completions list its values.
fn game_names() -> impl TypedValueParser<Value = GameKind> {
    PossibleValuesParser::new(["chess", "checkers"]).try_map(|name| name.parse::<GameKind>())
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}

#[derive(Args, Clone, Copy)]
struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_THREADS as i64))]
    threads: Option<u32>,
}

impl Threads {
    fn count(self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, |threads| threads as usize)
    }

    /// A pool whose threads have the stack for a search.
    fn pool(self) -> anyhow::Result<ThreadPool> {
        Ok(ThreadPoolBuilder::new().num_threads(self.count()).stack_size(STACK_BYTES).build()?)
    }
}

pub fn run() -> ExitCode {
    start_log();
    let outcome = match matches::Arguments::of_stand_in() {
        Some(arguments) => matches::run(arguments),
        None if opens_with_genfens() => obey_arguments(),
        None => parse().and_then(obey),
    };
    outcome.unwrap_or_else(|error| {
        format!("error: {error:#}").lines().for_each(notify);
        ExitCode::from(BAD_INPUT)
    })
}

fn start_log() {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("DIARCH_LOG", "warn"))
        .format(|out, entry| {
            writeln!(out, "[{:5} {}] {}", entry.level(), entry.target(), tame(&entry.args().to_string()))
        })
        .init();
}

fn parse() -> anyhow::Result<Option<Command>> {
    let has_escapes = || std::env::args_os().any(|word| word.to_string_lossy().contains(char::is_control));
    match Arguments::try_parse() {
        Ok(arguments) => Ok(arguments.command),
        // clap would repeat them to the terminal.
        Err(error) if error.use_stderr() && has_escapes() => {
            bail!("{}", error.to_string().trim_start_matches("error: "))
        }
        Err(error) => error.exit(),
    }
}

fn obey(command: Option<Command>) -> anyhow::Result<ExitCode> {
    match command {
        Some(Command::Checkers) => {
            TextProtocol::new(stdio::sink()).map(stdio::speak).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Endgame(command)) => endgame::run(command),
        Some(Command::Book(command)) => book::run(command),
        Some(Command::Train(command)) => train::run(command),
        Some(Command::Tune(options)) => options.run(),
        Some(Command::Completions { shell }) => {
            print(&manual::completions(Arguments::command(), shell)).map(|()| ExitCode::SUCCESS)
        }
        Some(Command::Man) => print(&manual::page(Arguments::command())).map(|()| ExitCode::SUCCESS),
        Some(Command::Solve(options)) => options.run(),
        Some(Command::Analyse(options)) => options.run(),
        Some(Command::Play(options)) => options.run(),
        Some(Command::Board(options)) => options.run(),
        Some(Command::Perft(options)) => options.run(),
        Some(Command::Bench { game }) => bench::report(game, &stdio::sink()).map(|()| ExitCode::SUCCESS),
        Some(Command::Match(arguments)) => matches::run(arguments),
        Some(Command::Ladder(arguments)) => ladder::run(arguments),
        Some(Command::Ratings(arguments)) => ratings::run(arguments),
        Some(Command::HostLibrary { library }) => {
            crate::client::library::host(&library).map(|()| ExitCode::SUCCESS)
        }
        None => speak_uci(),
    }
}

/// OpenBench asks for openings with a whole UCI command in each argument.
fn opens_with_genfens() -> bool {
    std::env::args_os().nth(1).is_some_and(|first| first.to_string_lossy().starts_with("genfens "))
}

fn obey_arguments() -> anyhow::Result<ExitCode> {
    for line in std::env::args_os().skip(1).take_while(|line| line != "quit") {
        let line = line.to_string_lossy();
        let arguments = line.strip_prefix("genfens ").context("only genfens and quit may follow genfens")?;
        genfens(arguments, &stdio::sink())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn speak_uci() -> anyhow::Result<ExitCode> {
    if std::io::stdin().is_terminal() {
        notify("diarch is waiting for UCI commands; `diarch --help` shows what else it does.");
    }
    stdio::speak(Uci::new(stdio::sink())?.with_genfens(genfens));
    Ok(ExitCode::SUCCESS)
}
