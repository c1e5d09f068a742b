//! What a match says while it runs, on the terminal and in its log.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use log::Level;

use super::cutechess::{self, ResultFormat};
use super::log_file::{LogFile, LogSettings};
use super::{fastchess, table};
use crate::arena::{Observer, Plan, Standings, Summary};
use crate::client::Tap;
use crate::files::is_stream;
use crate::stdout::{notify, offer, tame};

#[derive(Default)]
pub struct ConsoleSettings {
    pub is_json: bool,
    pub is_cutechess: bool,
    pub result_format: ResultFormat,
    /// Games between reports. 0 is never.
    pub rating_interval: Option<u64>,
    pub score_interval: Option<u64>,
    pub outcome_interval: Option<u64>,
    pub log: Option<LogSettings>,
    pub shows_dialogue: bool,
    pub shows_checksum: bool,
    /// Whether each warning is to take one line, for a program to read.
    pub joins_warnings: bool,
    /// Whether a warning ends the match.
    pub is_strict: bool,
}

pub struct Console {
    settings: ConsoleSettings,
    log: Option<Arc<LogFile>>,
    /// The live line. It is hidden unless a match is running on a terminal.
    bar: ProgressBar,
    total: u64,
    conditions: String,
    /// By player.
    clocks: Vec<String>,
    checksum: Option<RefCell<Checksum>>,
    has_warned: Cell<bool>,
}

impl Console {
    pub fn new(settings: ConsoleSettings, plan: &Plan) -> anyhow::Result<Self> {
        let games = plan.outputs[0].as_ref().filter(|it| settings.shows_checksum && !is_stream(&it.path));
        let clocks =
            plan.settings.entrants.iter().map(|it| it.time.map_or("inf".to_owned(), |it| it.to_string()));
        Ok(Self {
            log: settings.log.as_ref().map(LogFile::open).transpose()?.map(Arc::new),
            settings,
            bar: ProgressBar::hidden(),
            total: 0,
            conditions: String::new(),
            clocks: clocks.collect(),
            checksum: games.map(|it| RefCell::new(Checksum { path: it.path.clone(), ..Checksum::default() })),
            has_warned: Cell::new(false),
        })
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
            file.write(line);
        }
    }

    fn complain(&self, line: &str) {
        self.has_warned.set(true);
        self.log(Level::Warn, line);
        self.bar.suspend(|| notify(line));
    }

    /// Those that other runners' flags ask for after this game.
    fn reports_due(&self, standings: &Standings) -> Vec<String> {
        let ConsoleSettings { is_cutechess, rating_interval, score_interval, outcome_interval, .. } =
            self.settings;
        let is_due = |interval: u64| interval > 0 && standings.games.is_multiple_of(interval);
        let mut lines = Vec::new();
        if is_cutechess && is_due(score_interval.unwrap_or(1)) {
            lines.extend(cutechess::score(standings));
        }
        if standings.games == self.total {
            return lines;
        } else if is_cutechess && rating_interval.is_some_and(is_due) {
            lines.extend(self.cutechess_report(standings));
        } else if !is_cutechess
            // fastchess counts its interval in pairs.
            && rating_interval.is_some_and(|it| is_due(if standings.is_paired() { 2 * it } else { it }))
        {
            lines.extend(fastchess::report(standings, &self.conditions));
        }
        if outcome_interval.is_some_and(is_due) {
            lines.extend(cutechess::outcomes(standings));
        }
        lines
    }

    fn cutechess_report(&self, standings: &Standings) -> Vec<String> {
        cutechess::report(standings, &self.settings.result_format, &self.clocks)
    }

    fn final_report(&self, standings: &Standings) -> String {
        if standings.games == 0 {
            return "No game was finished.\n".to_owned();
        }
        let ConsoleSettings { is_cutechess, outcome_interval, .. } = self.settings;
        let mut lines = Vec::new();
        if !is_cutechess || standings.players.len() == 2 {
            lines.extend(
                fastchess::report(standings, &self.conditions)
                    .into_iter()
                    .chain(fastchess::verdict(standings)),
            );
        }
        if is_cutechess {
            lines.extend(self.cutechess_report(standings));
        }
        if is_cutechess || outcome_interval.is_some() {
            lines.extend(cutechess::outcomes(standings));
        } else {
            lines.extend(fastchess::forfeits(standings));
        }
        let results = standings.results();
        lines.extend(table::remarks(standings, &results));
        lines.iter().map(|line| tame(line) + "\n").collect::<String>() + &table::summary(&results)
    }
}

impl Observer for Console {
    fn tap(&self) -> Option<Tap> {
        let log = self.log.clone().filter(|_| self.settings.log.as_ref().is_some_and(|log| log.has_dialogue));
        let is_shown = self.settings.shows_dialogue;
        (log.is_some() || is_shown).then(|| -> Tap {
            Arc::new(move |line| {
                log.iter().for_each(|file| file.write(line));
                if is_shown {
                    notify(line);
                }
            })
        })
    }

    fn begin(&mut self, total: u64, conditions: String, standings: &Standings) -> anyhow::Result<()> {
        (self.total, self.conditions) = (total, conditions);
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
        let line = format!("Started game {number} of {} ({first} vs {second})", self.total.max(number));
        // It is for scripts. A person has the live line.
        if io::stdout().is_terminal() { self.log(Level::Info, &line) } else { self.announce(&line) }
    }

    fn finished(&self, number: u64, game: &Summary, reason: &str, standings: &Standings) {
        let [first, second] = &game.players;
        self.announce(&format!(
            "Finished game {number} ({first} vs {second}): {} {{{reason}}}",
            game.outcome
        ));
        match self.checksum.as_ref().map(|checksum| checksum.borrow_mut().update()) {
            Some(Ok(line)) => self.announce(&line),
            Some(Err(error)) => self.warn(&format!("there is no checksum: {error}")),
            None => {}
        }
        self.reports_due(standings).iter().for_each(|line| self.announce(line));
        let interval = self.settings.rating_interval.unwrap_or(10);
        if !self.bar.is_hidden() {
            self.bar.set_message(tame(&table::live_line(standings)));
            self.bar.set_position(standings.games);
        } else if standings.games.is_multiple_of(interval) {
            notify(&table::live_line(standings));
        }
    }

    fn warn(&self, warning: &str) {
        self.complain(&format!("Warning: {warning}"));
    }

    fn doubt(&self, lines: &[String]) {
        match self.settings.joins_warnings {
            true => self.complain(&lines.join(" :: ")),
            false => lines.iter().for_each(|line| self.complain(line)),
        }
    }

    fn remark(&self, line: &str) {
        self.announce(line);
    }

    fn has_had_enough(&self) -> bool {
        self.settings.is_strict && self.has_warned.get()
    }

    fn results(&self, standings: &Standings) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        let text = match self.settings.is_json {
            true => serde_json::to_string(&standings.results())? + "\n",
            false => self.final_report(standings),
        };
        offer(&text).map(drop)
    }

    fn unfinished(&self) {
        notify("The match is unfinished. To continue it, repeat the command with --resume.");
    }
}

/// The CRC-32 of a file that grows.
#[derive(Default)]
struct Checksum {
    path: PathBuf,
    hasher: crc32fast::Hasher,
    length: u64,
}

impl Checksum {
    fn update(&mut self) -> io::Result<String> {
        let (mut file, mut block) = (File::open(&self.path)?, vec![0; 1 << 16]);
        file.seek(SeekFrom::Start(self.length))?;
        while let length @ 1.. = file.read(&mut block)? {
            self.hasher.update(&block[..length]);
            self.length += length as u64;
        }
        Ok(format!("File {} has CRC32: {:#x}", self.path.display(), self.hasher.clone().finalize()))
    }
}
