//! Reads the input files of the solving program Popeye, as far as their problems are orthodox.

mod diagram;
mod twins;
mod words;

use std::collections::VecDeque;

use diarch_chess::Square;
use diarch_search::{Genre, Stipulation};

use self::diagram::Diagram;
pub(super) use self::words::Language;
use self::words::{COMMANDS, Command, OPTIONS, Setting, Words};
use super::source::default_id;
use super::{Answer, Problem, Puzzle};
use crate::analysis::Situation;
use crate::record::{Chess, Lines, ParseError};

/// Yields a puzzle for each twin of each problem, and for each side of a duplex.
pub(super) struct Reader {
    words: Words,
    language: Language,
    /// It replaces the file's.
    pub given: Option<Stipulation>,
    has_begun: bool,
    draft: Draft,
    ready: VecDeque<Result<Puzzle<Chess>, ParseError>>,
}

/// What a twin may change.
#[derive(Clone, Copy, Default)]
struct Version {
    diagram: Diagram,
    stipulation: Option<Stipulation>,
}

/// The problem that is being read.
#[derive(Default)]
struct Draft {
    first_line: Option<usize>,
    /// The first of its authors, sources and titles.
    credit: Option<String>,
    original: Version,
    /// The last twin, with its line, until it is known to be complete.
    twin: Option<(Version, usize)>,
    /// How many versions have been yielded.
    count: u8,
    /// The twins that are left out for an error in the problem are not complained of again.
    is_broken: bool,
    settings: Vec<Setting>,
    have_moved: Vec<Square>,
    en_passant: Option<Square>,
}

impl Iterator for Reader {
    type Item = Result<Puzzle<Chess>, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let Some(word) = self.words.take() else {
                self.end_problem();
                self.ready.extend(self.words.failure.take().map(Err));
                break;
            };
            if let Err(cause) = self.read(&word) {
                let error = self.words.lines.error(self.words.line, cause);
                self.ready.extend((!self.draft.is_broken).then_some(Err(error)));
                self.draft.is_broken = true;
            }
        }
        self.ready.pop_front()
    }
}

impl Reader {
    pub fn new(lines: Lines, language: Language) -> Self {
        let (draft, ready) = Default::default();
        Self { words: Words::new(lines), language, given: None, has_begun: false, draft, ready }
    }

    /// Text before the beginning and after the end is a remark, unless it begins more problems.
    fn read(&mut self, word: &str) -> Result<(), String> {
        if !self.has_begun {
            match Language::of_first_line(word) {
                Some(language) => (self.language, self.has_begun) = (language, true),
                None => drop(self.words.take_rest_of_line()),
            }
            return Ok(());
        }
        self.draft.first_line.get_or_insert(self.words.line);
        let command = self.language.find(COMMANDS, word);
        self.obey(command.ok_or_else(|| format!("'{word}' is no command of Popeye's for orthodox problems"))?)
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Next | Command::End => {
                self.has_begun = command == Command::Next;
                self.end_problem();
            }
            Command::Remark => drop(self.words.take_rest_of_line()),
            Command::Credit => {
                let text = self.words.take_rest_of_line();
                self.draft.credit = self.draft.credit.take().or(Some(text).filter(|text| !text.is_empty()));
            }
            _ if self.draft.is_broken => {}
            Command::Twin | Command::ZeroPosition => {
                let (original, line) = (self.draft.original, self.words.line);
                let latest = self.draft.twin.map_or(original, |(twin, _)| twin);
                if command == Command::Twin {
                    self.end_version(true);
                }
                self.draft.twin = Some((self.read_twin(original, latest)?, line));
            }
            Command::Stipulation => self.draft.original.stipulation = Some(self.read_stipulation()?),
            Command::Pieces => {
                let mut diagram = self.draft.original.diagram;
                self.read_pieces(&mut diagram)?;
                self.draft.original.diagram = diagram;
            }
            Command::Forsyth => {
                self.draft.original.diagram =
                    Diagram::of_forsyth(&self.words.take().unwrap_or_default(), self.language)?;
            }
            Command::GameArray => self.draft.original.diagram = Diagram::game_array(),
            Command::Option => self.read_options()?,
            Command::Condition => return Err(self.refuse_condition()),
            Command::StructuredStipulation => {
                return Err("a structured stipulation can't be solved".to_owned());
            }
        }
        Ok(())
    }

    fn read_stipulation(&mut self) -> Result<Stipulation, String> {
        let text = self.words.take().unwrap_or_default();
        self.given.map_or_else(|| text.parse::<Stipulation>().map_err(|error| error.0), Ok)
    }

    fn refuse_condition(&mut self) -> String {
        let name = self.words.take().unwrap_or_default();
        format!("'{name}' is a fairy condition, and only orthodox problems are solved")
    }

    fn read_options(&mut self) -> Result<(), String> {
        let language = self.language;
        let is_option = |word: &str| language.find(COMMANDS, word).is_none() || word.len() < 3;
        while let Some(word) = self.words.take_if(|word| is_option(word).then(|| word.to_owned())) {
            let setting = language
                .find(OPTIONS, &word)
                .ok_or_else(|| format!("'{word}' is no option, or is the start of several"))?;
            match setting {
                Setting::Unorthodox => {
                    return Err(format!("the option '{word}' changes the rules, and is not offered"));
                }
                Setting::Shortcut => {
                    self.words
                        .lines
                        .source()
                        .warn(self.words.line, format!("the option '{word}' is passed over"));
                }
                Setting::NoCastling => {
                    let squares = self.read_squares(1)?;
                    self.draft.have_moved.extend(squares);
                }
                // The pawn's three squares, or in old files only the one that it passed.
                Setting::EnPassant => {
                    self.draft.en_passant = self.read_squares(1).map(|it| Some(it[it.len() / 2]))?
                }
                _ => self.draft.settings.push(setting),
            }
            while self.words.take_if(|word| word.parse::<i64>().ok()).is_some() {}
        }
        Ok(())
    }

    fn end_problem(&mut self) {
        if self.draft.first_line.is_some() && !self.draft.is_broken {
            self.end_version(self.draft.count > 0);
        }
        self.draft = Draft::default();
    }

    fn end_version(&mut self, has_twins: bool) {
        let draft = &mut self.draft;
        let first_line = draft.first_line.unwrap_or(1);
        let (version, line) = draft.twin.unwrap_or((draft.original, first_line));
        let mut name =
            draft.credit.clone().unwrap_or_else(|| default_id(self.words.lines.name(), first_line));
        name.extend(has_twins.then(|| format!(" {})", char::from(b'a' + draft.count % 26))));
        draft.count = draft.count.saturating_add(1);
        let has = |setting| draft.settings.contains(&setting);
        let sides =
            [(false, !has(Setting::HalfDuplex)), (true, has(Setting::HalfDuplex) || has(Setting::Duplex))];
        for (is_duplex, _) in sides.into_iter().filter(|&(_, is_wanted)| is_wanted) {
            let version = Version { stipulation: self.given.or(version.stipulation), ..version };
            let puzzle =
                draft.puzzle(version, name.clone() + if is_duplex { " duplex" } else { "" }, is_duplex);
            self.ready.push_back(puzzle.map_err(|cause| self.words.lines.error(line, cause)));
        }
    }
}

impl Draft {
    fn puzzle(&self, version: Version, id: String, is_duplex: bool) -> Result<Puzzle<Chess>, String> {
        let mut stipulation = version.stipulation.ok_or("the problem has no stipulation")?;
        stipulation.has_set_play |= self.settings.contains(&Setting::SetPlay);
        if self.settings.contains(&Setting::WhiteToPlay) {
            let plies = stipulation.plies() - 1;
            if stipulation.genre != Genre::Help || plies == 0 {
                return Err(format!("white can't be given the first move in {stipulation}"));
            }
            (stipulation.moves, stipulation.has_half_move) = (plies / 2, plies % 2 == 1);
        }
        let starter = if is_duplex { !stipulation.usual_starter() } else { stipulation.usual_starter() };
        let position = version.diagram.position(starter, &self.have_moved, self.en_passant)?;
        let problem =
            Problem { wants_tries: self.settings.contains(&Setting::Tries), ..Problem::new(stipulation) };
        Ok(Puzzle { problem: Some(problem), ..Puzzle::new(id, Situation::new(position), Answer::default()) })
    }
}
