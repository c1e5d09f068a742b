//! The standings of a match, and who hears of them.

use std::path::PathBuf;

use anyhow::Result;

use super::report::Report;
use super::{Hypothesis, Plan, Standings, Summary};
use crate::client::Tap;
use crate::files::replace;
use crate::record::{Record, Recordable};

/// Is told how a match goes.
pub trait Observer {
    /// Receives the engines' dialogue, if that is wanted.
    fn tap(&self) -> Option<Tap>;
    /// `standings` has the games of a match that is resumed. `conditions` are its limits and book in brief.
    fn begin(&mut self, total: u64, conditions: String, standings: &Standings) -> Result<()>;
    fn started(&self, number: u64, players: [&str; 2]);
    fn finished(&self, number: u64, game: &Summary, reason: &str, standings: &Standings);
    fn warn(&self, warning: &str);
    /// A warning about what an engine said, in several lines.
    fn doubt(&self, lines: &[String]);
    fn remark(&self, line: &str);
    /// Whether there has been a warning, and the user asked to stop at the first.
    fn has_had_enough(&self) -> bool;
    /// Called once, for an unfinished match too.
    fn results(&self, standings: &Standings) -> Result<()>;
    /// The match has stopped before its end, and can be resumed.
    fn unfinished(&self);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    Complete,
    /// The SPRT accepted H0, or a warning was not to be tolerated.
    Rejected,
    Interrupted,
}

/// The standings, and the page that is made of them if one was asked for.
pub struct Scoreboard {
    pub standings: Standings,
    report: Option<(PathBuf, Report)>,
}

impl Scoreboard {
    pub fn new(plan: &Plan) -> Self {
        let mut standings = Standings::default();
        (standings.sprt, standings.counts_pairs) = (plan.sprt, plan.counts_single_games.then_some(false));
        Self { standings, report: plan.report.clone().map(|path| (path, Report::new(plan))) }
    }

    pub fn has_report(&self) -> bool {
        self.report.is_some()
    }

    /// Takes a game that the standings have just counted.
    pub fn show<G: Recordable>(&mut self, record: &Record<G>) {
        if let Some((_, report)) = &mut self.report {
            report.add(record, &self.standings);
        }
    }

    pub fn accepted(&self) -> Option<Hypothesis> {
        self.standings.sprt_state()?.accepted
    }

    /// Announces the results and writes the page.
    pub fn conclude(&self, observer: &impl Observer) -> Result<Conclusion> {
        observer.results(&self.standings)?;
        if let Some((path, report)) = &self.report {
            replace(path, &[report.page(&self.standings).as_bytes()])?;
        }
        Ok(if self.accepted() == Some(Hypothesis::H0) { Conclusion::Rejected } else { Conclusion::Complete })
    }
}
