//! What a match says while it runs, on the terminal and in its log.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::SystemTime;

use indicatif::{ProgressBar, ProgressStyle};
use log::Level;

use super::table;
use crate::arena::{Observer, Output, Standings, Summary};
use crate::client::Tap;
use crate::files::open_log;
use crate::stdout::{notify, offer, tame};

pub struct LogSettings {
    pub output: Output,
    pub level: Level,
    pub has_dialogue: bool,
}

#[derive(Default)]
pub struct ConsoleSettings {
    pub is_json: bool,
    pub is_cutechess: bool,
    /// Games between reports. 0 is never.
    pub rating_interval: Option<u64>,
    pub score_interval: Option<u64>,
    pub log: Option<LogSettings>,
    pub shows_dialogue: bool,
}

pub struct Console {
    settings: ConsoleSettings,
    log: Option<Arc<File>>,
    /// The live line. It is hidden unless a match is running on a terminal.
    bar: ProgressBar,
    total: u64,
}

impl Console {
    pub fn new(settings: ConsoleSettings) -> anyhow::Result<Self> {
        let log =
            settings.log.as_ref().map(|log| open_log(&log.output.path, log.output.appends)).transpose()?;
        Ok(Self { settings, log: log.map(Arc::new), bar: ProgressBar::hidden(), total: 0 })
    }

    /// Leaves an error in the log. The caller still reports it.
    pub fn log_error(&self, error: &anyhow::Error) {
        self.bar.finish_and_clear();
        self.log(Level::Error, &format!("Error: {error:#}"));
    }

    /// On standard output, where scripts for other runners read it, unless that is kept for JSON.
    pub fn announce(&self, line: &str) {
        self.log(Level::Info, line);
        self.bar
            .suspend(|| if self.settings.is_json { notify(line) } else { _ = offer(&(tame(line) + "\n")) });
    }

    fn log(&self, level: Level, line: &str) {
        if let (Some(file), Some(settings)) = (&self.log, &self.settings.log)
            && level <= settings.level
        {
            write_log(file, line);
        }
    }
}

impl Observer for Console {
    fn tap(&self) -> Option<Tap> {
        let log = self.log.clone().filter(|_| self.settings.log.as_ref().is_some_and(|log| log.has_dialogue));
        let is_shown = self.settings.shows_dialogue;
        (log.is_some() || is_shown).then(|| -> Tap {
            Arc::new(move |line| {
                log.iter().for_each(|file| write_log(file, line));
                if is_shown {
                    notify(line);
                }
            })
        })
    }

    fn begin(&mut self, total: u64, standings: &Standings) -> anyhow::Result<()> {
        self.total = total;
        if standings.games > 0 {
            notify(&format!("Resuming after {} finished games.", standings.games));
        }
        // A test ends when it decides, so its length is not known.
        let counter =
            if standings.sprt.is_some() { "{pos} games" } else { "{bar:30} {pos}/{len}, {eta} left" };
        let style = ProgressStyle::with_template(&format!("{counter}\n{{msg}}"))?;
        self.bar = ProgressBar::new(total).with_style(style).with_position(standings.games);
        self.bar.reset_eta();
        Ok(())
    }

    fn started(&self, number: u64, [first, second]: [&str; 2]) {
        let line = format!("Started game {number} of {} ({first} vs {second})", self.total);
        // It is for scripts. A person has the live line.
        if io::stdout().is_terminal() { self.log(Level::Info, &line) } else { self.announce(&line) }
    }

    fn finished(&self, number: u64, game: &Summary, reason: &str, standings: &Standings) {
        let [first, second] = &game.players;
        self.announce(&format!(
            "Finished game {number} ({first} vs {second}): {} {{{reason}}}",
            game.outcome
        ));
        let is_due = |interval: u64| interval > 0 && standings.games.is_multiple_of(interval);
        if self.settings.is_cutechess && is_due(self.settings.score_interval.unwrap_or(1)) {
            table::cutechess_score(standings).iter().for_each(|line| self.announce(line));
        }
        if !self.bar.is_hidden() {
            self.bar.set_message(tame(&table::live_line(standings)));
            self.bar.set_position(standings.games);
        } else if is_due(self.settings.rating_interval.unwrap_or(10)) {
            notify(&table::live_line(standings));
        }
    }

    fn warn(&self, warning: &str) {
        let line = format!("Warning: {warning}");
        self.log(Level::Warn, &line);
        self.bar.suspend(|| notify(&line));
    }

    fn results(&self, standings: &Standings) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        let text = match self.settings.is_json {
            true => serde_json::to_string(&standings.results())? + "\n",
            false => table::final_report(standings, self.settings.is_cutechess),
        };
        offer(&text).map(drop)
    }

    fn unfinished(&self) {
        notify("The match is unfinished. To continue it, repeat the command with --resume.");
    }
}

/// One write a line, so that boards do not interleave. A log that fails must not stop the match.
fn write_log(mut file: &File, line: &str) {
    let _ = file
        .write_all(format!("{} {line}\n", humantime::format_rfc3339_micros(SystemTime::now())).as_bytes());
}
