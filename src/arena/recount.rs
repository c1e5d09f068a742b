//! The statistics of games that have been played already.

use anyhow::{Result, ensure};

use super::pairs::Pairing;
use super::scoreboard::Scoreboard;
use super::{Conclusion, Observer, Output, Plan, Summary};
use crate::files::{Appender, Replacement, check_readable};
use crate::game_files::{Skipped, Visitor};
use crate::record::{Record, Recordable, Spelling};

pub fn recount(plan: &Plan, observer: &impl Observer, skipped: &mut Skipped) -> Result<Conclusion> {
    let style = &plan.settings.style;
    ensure!(
        !style.is_minimal && style.details.is_empty() && style.quoted.is_empty(),
        "-pgnout: with -results, games keep their comments"
    );
    plan.results.iter().try_for_each(|file| check_readable(file))?;
    let merged = plan.outputs[0].as_ref().map(Merged::create).transpose()?;
    let mut recount = Recount { scoreboard: Scoreboard::new(plan), merged, spelling: style.spelling };
    for file in &plan.results {
        skipped.read(file, plan.kind, &mut recount)?;
        recount.scoreboard.standings.close_pairs();
    }
    let players = recount.scoreboard.standings.players.len();
    ensure!(
        plan.sprt.is_none() || players == 2,
        "-sprt compares exactly two players, and these games have {players}"
    );
    recount.merged.map_or(Ok(()), Merged::commit)?;
    recount.scoreboard.conclude(observer)
}

struct Recount {
    scoreboard: Scoreboard,
    merged: Option<Merged>,
    spelling: Spelling,
}

impl Visitor for Recount {
    fn visit<G: Recordable>(&mut self, record: &Record<G>) -> Result<bool> {
        self.merged.iter_mut().try_for_each(|merged| merged.write(&record.write(self.spelling)))?;
        let Some(summary) = Summary::of_record(record) else { return Ok(false) };
        self.scoreboard.standings.add(&summary, Some(Pairing::of_record(record)));
        self.scoreboard.show(record);
        Ok(true)
    }
}

/// The games reach their file all at once, since there is no journal to complete it by.
struct Merged {
    games: Replacement,
    is_empty: bool,
    /// Unless the old file is to go.
    appender: Option<Appender>,
}

impl Merged {
    fn create(output: &Output) -> Result<Self> {
        let appender = output.appends.then(|| Appender::open(&output.path)).transpose()?;
        Ok(Self { games: Replacement::create(&output.path)?, is_empty: true, appender })
    }

    fn write(&mut self, game: &str) -> Result<()> {
        self.is_empty = false;
        match &self.appender {
            Some(appender) => self.games.write(appender.encode(game)?),
            None => self.games.write(game),
        }
    }

    /// Inputs that have no sound game are no reason to destroy the old file.
    fn commit(self) -> Result<()> {
        match self.appender {
            Some(appender) => appender.append_all(self.games),
            None if self.is_empty => Ok(()),
            None => self.games.commit(),
        }
    }
}
