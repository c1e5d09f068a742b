//! `diarch match -results`: the statistics of games that have been played already.

use std::fs::File;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::{Console, Plan, Scoreboard};
use crate::arena::{Output, Pairing, Summary};
use crate::cli::game_files::{Skipped, Visitor};
use crate::record::{Record, Recordable, Spelling};

struct Recount<'a> {
    scoreboard: Scoreboard,
    merged: Option<(&'a Output, File)>,
    spelling: Spelling,
}

impl Visitor for Recount<'_> {
    fn visit<G: Recordable>(&mut self, record: &Record<G>) -> anyhow::Result<bool> {
        if let Some((output, file)) = &mut self.merged {
            file.write_all(record.write(self.spelling).as_bytes()).with_context(|| output.cannot_write())?;
        }
        let Some(summary) = Summary::of_record(record) else { return Ok(false) };
        self.scoreboard.standings.add(&summary, Some(Pairing::of_record(record)));
        self.scoreboard.show(record);
        Ok(true)
    }
}

pub fn run(plan: &Plan) -> anyhow::Result<ExitCode> {
    let style = &plan.settings.style;
    ensure!(
        !style.is_minimal && style.details.is_empty(),
        "-pgnout: with -results, games keep their comments"
    );
    for file in plan.results.iter().filter(|&file| file != "-") {
        // Before an output is emptied for nothing.
        file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
    }
    let console = Console::new(&plan.console)?;
    let merged =
        plan.outputs[0].as_ref().map(|output| output.begin().map(|file| (output, file))).transpose()?;
    let mut recount = Recount { scoreboard: Scoreboard::new(plan)?, merged, spelling: style.spelling };
    let mut skipped = Skipped::default();
    for file in &plan.results {
        skipped.read(file, plan.kind, &mut recount)?;
        recount.scoreboard.standings.close_pairs();
    }
    let players = recount.scoreboard.standings.players.len();
    ensure!(
        plan.sprt.is_none() || players == 2,
        "-sprt compares exactly two players, and these games have {players}"
    );
    Ok(skipped.conclude(recount.scoreboard.conclude(&console)?))
}
