//! The subcommands and what they print.

mod endgame;

use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};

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
    /// Build or probe the endgame databases of checkers
    #[command(subcommand)]
    Endgame(endgame::Command),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum GameName {
    Chess,
    Checkers,
}

pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("DIARCH_LOG", "warn")).init();
    let outcome = match Arguments::parse().command {
        Some(Command::Endgame(command)) => endgame::run(command),
        None => Ok(ExitCode::from(BAD_INPUT)),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(BAD_INPUT)
    })
}
