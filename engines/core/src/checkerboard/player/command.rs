//! CheckerBoard's `enginecommand`: questions and settings, a line each way.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use diarch_checkers::Position;
use diarch_checkers::book::{Book, Mode};
use diarch_checkers::endgame::{Databases, MAX_BUILD_PIECES, Skipped, default_folder};
use diarch_search::{Engine, Level, MAX_HASH_MB, MAX_THREADS, Notation, Tunable, Tuning};

use super::settings::Settings;
use super::{History, Player, lock};
use crate::checkerboard::book::open_book;

const NAME: &str = concat!("diarch ", env!("CARGO_PKG_VERSION"));
const PROTOCOL_VERSION: usize = 2;
/// PDN's number for English checkers.
const GAME_TYPE: usize = 21;
/// The reply to `set dbpath` names this many skipped files. A foreign set has hundreds.
const SKIPPED_FILES_NAMED: usize = 4;

/// A command that fails changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error("unknown command")]
    UnknownCommand,
    #[error("unknown key")]
    UnknownKey,
    #[error("{0}")]
    Invalid(String),
}

fn invalid(cause: impl Display) -> CommandError {
    CommandError::Invalid(cause.to_string())
}

/// The first word of `text` in lower case, and the rest as it stands.
pub fn first_word(text: &str) -> (String, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_lowercase(), rest.trim_start())
}

impl Player {
    /// The reply to a command, on one line.
    pub fn command(&self, line: &str) -> Result<String, CommandError> {
        let (verb, rest) = first_word(line);
        let (key, value) = first_word(rest);
        match verb.as_str() {
            "name" => Ok(NAME.into()),
            "about" => Ok(self.about()),
            "get" | "set" if key.is_empty() => Err(invalid(format!("{verb} needs a key, such as hashsize"))),
            "get" => self.get(&key),
            "set" => self.set(&key, value),
            _ => Err(CommandError::UnknownCommand),
        }
    }

    fn about(&self) -> String {
        let settings = lock(&self.settings);
        let book = match settings.book_mode {
            Mode::Off => "off".into(),
            _ => format!("{} positions", settings.book().entries().len()),
        };
        format!(
            "{NAME} plays English checkers with a network learnt from self-play. Databases: {}. Book: {book}. \
             Licence: {}.",
            extent(&settings.databases_in_use()),
            env!("CARGO_PKG_LICENSE")
        )
    }

    fn get(&self, key: &str) -> Result<String, CommandError> {
        let settings = lock(&self.settings);
        let number = match key {
            "allscores" => settings.all_scores.into(),
            "book" => settings.book_mode as usize,
            "bookfile" => return Ok(settings.book_path().display().to_string()),
            "cpus" => std::thread::available_parallelism().map_or(1, usize::from),
            "dbmbytes" => settings.database_mb(),
            "dbpath" => return Ok(settings.folder().display().to_string()),
            "enable_wld" => settings.databases_enabled().into(),
            "evalfile" => return Ok(settings.network_path().display().to_string()),
            "gametype" => GAME_TYPE,
            "hashsize" => settings.hash_mb,
            "level" => settings.level.number(),
            "max_dbpieces" => settings.database_pieces() as usize,
            "protocolversion" => PROTOCOL_VERSION,
            "searchthreads" => settings.threads,
            _ => return Ok(tunable(key)?.value_in(&settings.tuning).to_string()),
        };
        Ok(number.to_string())
    }

    fn set(&self, key: &str, value: &str) -> Result<String, CommandError> {
        let number = |range| parse_number(key, value, range);
        match key {
            "allscores" => self.change(parse_switch(key, value)?, |settings, on| settings.all_scores = on)?,
            "book" => self.change(Mode::ALL[number(0..=3)?], |settings, mode| settings.book_mode = mode)?,
            "bookfile" => self.load_book(value)?,
            "check_wld_dir" => return Ok(check_folder(&parse_path(value))),
            "dbmbytes" => self.change(number(0..=MAX_HASH_MB)?, Settings::read_ahead)?,
            "dbpath" => return self.open_folder(value),
            "enable_wld" => self.change(parse_switch(key, value)?, Settings::enable_databases)?,
            "evalfile" => self.load_network(value)?,
            "gamehist" => {
                let (fen, moves) = first_word(value);
                let game = History::parse(Position::from_fen(&fen).map_err(invalid)?, moves);
                *lock(&self.history) = Some(game.map_err(invalid)?.playthrough());
            }
            "gametype" if value.parse() == Ok(GAME_TYPE) => {}
            "gametype" => {
                return Err(invalid(format!("only gametype {GAME_TYPE}, English checkers, is played")));
            }
            "hashsize" => self.change(number(1..=MAX_HASH_MB)?, |settings, size| settings.hash_mb = size)?,
            "level" => self.change(Level::new(number(0..=Level::FULL.number())?), |settings, level| {
                settings.level = level
            })?,
            // CheckerBoard offers more pieces than there are databases of.
            "max_dbpieces" => {
                self.change((number(0..=24)? as u32).min(MAX_BUILD_PIECES), Settings::limit_databases)?
            }
            "searchthreads" => {
                self.change(number(1..=MAX_THREADS)?, |settings, count| settings.threads = count)?
            }
            "cpus" | "protocolversion" => return Err(invalid(format!("{key} cannot be set"))),
            _ => {
                let mut tuning = lock(&self.settings).tuning;
                tunable(key)?.set(&mut tuning, value).map_err(invalid)?;
                self.change(tuning, |settings, tuning| settings.tuning = tuning)?;
            }
        }
        Ok("ok".into())
    }

    /// An idle engine takes the change at once, so that the work is off the clock and a failure is heard.
    fn change<T>(&self, value: T, store: impl FnOnce(&mut Settings, T)) -> Result<(), CommandError> {
        let mut settings = lock(&self.settings);
        let mut engine = self.idle_engine();
        if let Some(engine) = &mut engine {
            settings.apply_or_withdraw(engine);
        }
        let mut changed = settings.clone();
        store(&mut changed, value);
        if let Some(engine) = &mut engine {
            changed.apply(engine).map_err(invalid)?;
        }
        *settings = changed;
        Ok(())
    }

    fn load_book(&self, text: &str) -> Result<(), CommandError> {
        let path = parse_path(text);
        let book = if path.as_os_str().is_empty() { Ok(Book::shipped()) } else { open_book(&path) };
        self.change(book.map_err(|error| invalid(format!("{error:#}")))?, |settings, book| {
            settings.use_book(path, book)
        })
    }

    fn load_network(&self, text: &str) -> Result<(), CommandError> {
        let path = parse_path(text);
        let network =
            Engine::<Position>::load_network(&path).map_err(|error| invalid(format!("{text}: {error}")))?;
        self.change(network, |settings, network| settings.use_network(path, network))
    }

    fn open_folder(&self, text: &str) -> Result<String, CommandError> {
        let folder = parse_path(text);
        // A host sends back what `get dbpath` told it, and that folder need not exist.
        let databases = if Some(&folder) == default_folder().as_ref() {
            Databases::installed()
        } else if folder.as_os_str().is_empty() {
            Databases::built_in()
        } else {
            Databases::open(&folder).map_err(|error| invalid(format!("cannot read {text}: {error}")))?
        };
        let reply = format!("ok {} pieces{}", databases.max_pieces(), list_skipped(databases.skipped()));
        self.change(databases, |settings, databases| settings.use_databases(folder, databases))?;
        Ok(reply)
    }
}

fn tunable(key: &str) -> Result<&'static Tunable, CommandError> {
    Tuning::option(key).ok_or(CommandError::UnknownKey)
}

fn extent(databases: &Databases) -> String {
    match (databases.complete_pieces(), databases.max_pieces()) {
        (_, 0) => "none".into(),
        (complete, most) if complete == most => format!("up to {most} pieces"),
        (complete, most) => format!("up to {complete} pieces, and some of up to {most}"),
    }
}

/// What a folder would give, for a person to read.
fn check_folder(folder: &Path) -> String {
    match Databases::open(folder) {
        Err(error) => format!("cannot read {}: {error}", folder.display()),
        Ok(found) if found.max_pieces() == Databases::built_in().max_pieces() => format!(
            "The folder adds nothing to the built-in databases of {} pieces; diarch endgame build makes more{}",
            found.max_pieces(),
            list_skipped(&found.unusable())
        ),
        Ok(found) => {
            format!("The folder has databases of {}{}", extent(&found), list_skipped(&found.unusable()))
        }
    }
}

fn list_skipped(files: &[Skipped]) -> String {
    let name = |file: &Skipped| {
        format!(
            "; skipped {}: {}",
            file.path.file_name().unwrap_or(file.path.as_os_str()).display(),
            file.cause
        )
    };
    let mut list: String = files.iter().take(SKIPPED_FILES_NAMED).map(name).collect();
    if files.len() > SKIPPED_FILES_NAMED {
        list += &format!("; and {} more", files.len() - SKIPPED_FILES_NAMED);
    }
    list
}

/// No shell has been at the path, so its quotes and tilde are still there.
fn parse_path(text: &str) -> PathBuf {
    let unquoted = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let path = PathBuf::from(unquoted.unwrap_or(text));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

fn parse_number(key: &str, text: &str, range: RangeInclusive<usize>) -> Result<usize, CommandError> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    let (least, most) = range.into_inner();
    number
        .ok_or_else(|| invalid(format!("{key} must be a whole number from {least} to {most}, not '{text}'")))
}

fn parse_switch(key: &str, text: &str) -> Result<bool, CommandError> {
    match text.to_lowercase().as_str() {
        "0" | "false" | "off" => Ok(false),
        "1" | "true" | "on" => Ok(true),
        _ => Err(invalid(format!("{key} must be 0 or 1, not '{text}'"))),
    }
}
