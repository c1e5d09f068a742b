//! `diarch match`

mod config;
mod console;
mod cutechess;
mod engine_list;
mod engines;
mod fastchess;
mod flags;
mod keys;
mod log_file;
mod table;
mod words;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;

use self::console::Console;
pub use self::engines::launches;
use self::flags::Request;
use self::words::Flag;
use super::CHECK_FAILED;
use crate::arena::{self, Conclusion};
use crate::client::Launch;
use crate::files::INTERRUPTED;
use crate::game_files::Skipped;
use crate::stdout::{print, tame};

const HELP: &str = include_str!("help.txt");
/// OpenBench takes the first number for the version of fastchess.
const VERSION: &str = concat!("The flags of fastchess 1.8.2, in diarch ", env!("CARGO_PKG_VERSION"), "\n");

/// The flags are those of other match runners, which clap cannot express.
#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = HELP)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Arguments {
    /// If the program was started under another runner's name: its flags, after that runner's defaults.
    pub fn of_stand_in() -> Option<Self> {
        let mut given = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let (program, given): (_, Vec<_>) = (given.next()?, given.collect());
        let name = Path::new(&program).file_name()?.to_string_lossy();
        let is_cutechess = name.starts_with("cutechess");
        let defaults = match is_cutechess {
            true => "-startpos -games 1 -output format=cutechess -ratinginterval 0",
            false if name.starts_with("fastchess") => {
                "-startpos -ratinginterval 10 -config outname=config.json"
            }
            false => return None,
        };
        // Without a flag, it is being started as an engine.
        given.first().filter(|first| first.starts_with('-'))?;
        let mut words: Vec<_> = defaults.split(' ').map(str::to_owned).collect();
        for word in given {
            let needs_model = is_cutechess && word == "-sprt";
            words.extend([word].into_iter().chain(needs_model.then(|| "model=cutechess".to_owned())));
        }
        Some(Self { words })
    }
}

pub fn run(Arguments { words }: Arguments) -> anyhow::Result<ExitCode> {
    if let Some(place) =
        words.iter().position(|word| ["-compliance", "--compliance"].contains(&word.as_str()))
    {
        return check_compliance(&words[place + 1..]);
    }
    let flags = words::split(&words)?;
    if let Some(text) = flags.iter().find_map(information) {
        return print(&text?).map(|()| ExitCode::SUCCESS);
    }
    let (flags, config_file) = config::expand(flags)?;
    let Request { plan, console } = Request::read(&flags, config_file.as_ref())?;
    config_file.map_or(Ok(()), |path| config::save(&path, &flags))?;
    let (started, mut skipped) = (Instant::now(), Skipped::default());
    let (mut console, plays) = (Console::new(console, &plan)?, plan.results.is_empty());
    let conclusion = match plays {
        true => arena::play(&plan, &mut console, &mut skipped),
        false => arena::recount(&plan, &console, &mut skipped),
    };
    let status = match conclusion.inspect_err(|error| console.log_error(error))? {
        Conclusion::Complete => ExitCode::SUCCESS,
        Conclusion::Rejected => ExitCode::from(CHECK_FAILED),
        Conclusion::Interrupted => return Ok(ExitCode::from(INTERRUPTED)),
    };
    if plays {
        let seconds = started.elapsed().as_secs();
        console.announce(&format!(
            "Finished match in {}",
            humantime::format_duration(Duration::from_secs(seconds))
        ));
        console.announce(&fastchess::total_time(seconds));
    }
    Ok(skipped.conclude(status))
}

/// The answer to a flag that asks for no match.
fn information(flag: &Flag) -> Option<anyhow::Result<String>> {
    match flag.name.as_str() {
        "h" | "help" => Some(Ok(HELP.to_owned())),
        "v" | "version" => Some(Ok(VERSION.to_owned())),
        "engines" => Some(engine_list::names().map(|names| names.iter().map(|it| tame(it) + "\n").collect())),
        "resultformat" if flag.words == ["help"] => Some(Ok(cutechess::formats())),
        _ => None,
    }
}

fn check_compliance(words: &[String]) -> anyhow::Result<ExitCode> {
    let (program, arguments) = words.split_first().context("--compliance needs an engine")?;
    let mut launch =
        Launch { program: Some(program.into()), arguments: arguments.to_vec(), ..Launch::default() };
    launch.name = launch.default_name();
    match arena::check_compliance(&launch, |step| print(&format!("Passed: {step}\n"))) {
        Ok(()) => print("Engine passed all compliance checks.\n").map(|()| ExitCode::SUCCESS),
        Err(error) => print(&(tame(&format!("Failed: {error:#}")) + "\n")).map(|()| CHECK_FAILED.into()),
    }
}
