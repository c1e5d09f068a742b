//! `diarch match`

mod console;
mod engines;
mod flags;
mod table;
mod words;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use self::console::Console;
pub use self::engines::launches;
use self::flags::Request;
use super::CHECK_FAILED;
use crate::arena::{self, Conclusion};
use crate::files::INTERRUPTED;
use crate::game_files::Skipped;
use crate::stdout::print;

const HELP: &str = include_str!("help.txt");

/// The flags are those of other match runners, which clap cannot express.
#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = HELP)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

pub fn run(Arguments { words }: Arguments) -> anyhow::Result<ExitCode> {
    let flags = words::split(&words)?;
    if flags.iter().any(|flag| ["h", "help"].contains(&flag.name)) {
        print(HELP)?;
        return Ok(ExitCode::SUCCESS);
    }
    let Request { plan, console } = Request::read(&flags)?;
    let (started, mut console, mut skipped) = (Instant::now(), Console::new(console)?, Skipped::default());
    let plays = plan.results.is_empty();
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
        let seconds = Duration::from_secs(started.elapsed().as_secs());
        console.announce(&format!("Finished match in {}", humantime::format_duration(seconds)));
    }
    Ok(skipped.conclude(status))
}
