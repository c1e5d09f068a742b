//! `diarch match`

mod console;
mod engines;
mod plan;
mod play;
mod recount;
mod table;
mod words;

use std::fs::{self, OpenOptions};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use self::console::Console;
pub use self::engines::launches;
use self::plan::Plan;
use super::CHECK_FAILED;
use super::output::print;
use crate::arena::{Hypothesis, Report, Standings};
use crate::record::{Record, Recordable};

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
    let plan = Plan::read(&flags)?;
    if plan.results.is_empty() { play::run(plan) } else { recount::run(&plan) }
}

/// The standings, and the page that is made of them if one was asked for.
struct Scoreboard {
    standings: Standings,
    report: Option<(PathBuf, Report)>,
}

impl Scoreboard {
    fn new(plan: &Plan) -> anyhow::Result<Self> {
        if let Some(path) = &plan.report {
            // Better now than after the last game.
            let probe = OpenOptions::new().append(true).create(true).open(path);
            probe.with_context(|| format!("cannot write {}", path.display()))?;
        }
        let mut standings = Standings::default();
        (standings.sprt, standings.counts_pairs) = (plan.sprt, plan.counts_single_games.then_some(false));
        Ok(Self { standings, report: plan.report.clone().map(|path| (path, Report::default())) })
    }

    /// Takes a game that the standings have just counted.
    fn show<G: Recordable>(&mut self, record: &Record<G>) {
        if let Some((_, report)) = &mut self.report {
            report.add(record, &self.standings);
        }
    }

    /// Prints the results and writes the page.
    fn conclude(&self, console: &Console) -> anyhow::Result<ExitCode> {
        console.results(&self.standings)?;
        if let Some((path, report)) = &self.report {
            fs::write(path, report.page(&self.standings))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let is_rejected =
            self.standings.sprt_state().is_some_and(|state| state.accepted == Some(Hypothesis::H0));
        Ok(if is_rejected { ExitCode::from(CHECK_FAILED) } else { ExitCode::SUCCESS })
    }
}
