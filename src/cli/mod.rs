//! The subcommands and what they print.

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

/// The exit status for bad input or usage.
const BAD_INPUT: u8 = 2;

/// A chess and English checkers engine. With no command it speaks UCI.
#[derive(Parser)]
#[command(version)]
struct Arguments {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum GameName {
    Chess,
    Checkers,
}

pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("DIARCH_LOG", "warn")).init();
    Arguments::parse();
    ExitCode::from(BAD_INPUT)
}
