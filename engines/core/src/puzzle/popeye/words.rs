//! Popeye's keywords in its three languages, and the words of a file.

use std::collections::VecDeque;

use diarch_chess::Kind;

use crate::record::{Lines, ParseError};

/// An index into each keyword's spellings: English, German or French.
#[derive(Clone, Copy)]
pub struct Language(usize);

pub type Keywords<T> = [(T, [&'static str; 3])];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Next,
    End,
    Twin,
    ZeroPosition,
    Stipulation,
    Pieces,
    Forsyth,
    GameArray,
    Option,
    Condition,
    StructuredStipulation,
    /// These two take the rest of their line.
    Credit,
    Remark,
}

const BEGIN: [&str; 3] = ["beginproblem", "anfangproblem", "debutprobleme"];

pub const COMMANDS: &Keywords<Command> = &[
    (Command::Next, ["nextproblem", "weiteresproblem", "asuivre"]),
    (Command::End, ["endproblem", "endeproblem", "finprobleme"]),
    (Command::Twin, ["twin", "zwilling", "jumeau"]),
    (Command::ZeroPosition, ["zeroposition", "nullstellung", "zeroposition"]),
    (Command::Stipulation, ["stipulation", "forderung", "enonce"]),
    (Command::Pieces, ["pieces", "steine", "pieces"]),
    (Command::Forsyth, ["forsyth"; 3]),
    (Command::GameArray, ["initialgamearray", "partieanfangsstellung", "positioninitialepartie"]),
    (Command::Option, ["option"; 3]),
    (Command::Condition, ["condition", "bedingung", "condition"]),
    (Command::StructuredStipulation, ["sstipulation", "sforderung", "senonce"]),
    (Command::Credit, ["author", "autor", "auteur"]),
    (Command::Credit, ["origin", "quelle", "source"]),
    (Command::Credit, ["title", "titel", "titre"]),
    (Command::Remark, ["remark", "bemerkung", "remarque"]),
    (Command::Remark, ["award", "auszeichnung", "prix"]),
    (Command::Remark, ["protocol", "protokoll", "protocol"]),
    (Command::Remark, ["latex"; 3]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    SetPlay,
    Tries,
    Duplex,
    HalfDuplex,
    WhiteToPlay,
    NoCastling,
    EnPassant,
    /// It changes only how Popeye searches or prints.
    Harmless,
    /// It makes Popeye search less than everything.
    Shortcut,
    /// It changes the rules.
    Unorthodox,
}

pub const OPTIONS: &Keywords<Setting> = &[
    (Setting::SetPlay, ["setplay", "satzspiel", "apparent"]),
    (Setting::Tries, ["try", "verfuehrung", "essais"]),
    (Setting::Duplex, ["duplex"; 3]),
    (Setting::HalfDuplex, ["halfduplex", "halbduplex", "demiduplex"]),
    (Setting::WhiteToPlay, ["whitetoplay", "weissbeginnt", "apparentseul"]),
    (Setting::NoCastling, ["nocastling", "keinerochade", "sansroquer"]),
    (Setting::EnPassant, ["enpassant"; 3]),
    (Setting::Harmless, ["variations", "varianten", "variantes"]),
    (Setting::Harmless, ["intelligent"; 3]),
    (Setting::Harmless, ["movenumbers", "zugnummern", "trace"]),
    (Setting::Harmless, ["noboard", "ohnebrett", "sansechiquier"]),
    (Setting::Harmless, ["nothreat", "ohnedrohung", "sansmenace"]),
    (Setting::Harmless, ["noshortvariations", "ohnekurzvarianten", "sansvariantescourtes"]),
    (Setting::Harmless, ["beep", "pieps", "bip"]),
    (Setting::Harmless, ["suppressgrid", "ohnegitter", "sansgrille"]),
    (Setting::Harmless, ["writegrid", "zeichnegitter", "ajoutegrille"]),
    (Setting::Harmless, ["matesin1", "mattsin1", "matsen1"]),
    (Setting::Harmless, ["trivialtriesavoid", "trivialefehlversucheunterdruecken", "trivialessaisupprimer"]),
    (Setting::Shortcut, ["defence", "widerlegung", "defense"]),
    (Setting::Shortcut, ["threat", "drohung", "menace"]),
    (Setting::Shortcut, ["maxsolutions", "maxloesungen", "maxsolutions"]),
    (Setting::Shortcut, ["maxflightsquares", "maxfluchtfelder", "maxcasesfuites"]),
    (Setting::Shortcut, ["maxtime", "maxzeit", "maxtemps"]),
    (Setting::Shortcut, ["nontrivial", "nichttrivial", "nontrivial"]),
    (Setting::Shortcut, ["keepmatingpiece", "haltemattsetzendenstein", "retienspiecematante"]),
    (Setting::Shortcut, ["startmovenumber", "startzugnummer", "enroute"]),
    (Setting::Shortcut, ["uptomovenumber", "biszugnummer", "jusquaucoup"]),
    (Setting::Shortcut, ["stoponshortsolutions", "stopnachkurzloesungen", "finapressolutionscourtes"]),
    (Setting::Unorthodox, ["nowk", "ohnewk", "sansrb"]),
    (Setting::Unorthodox, ["nobk", "ohnesk", "sansrn"]),
    (
        Setting::Unorthodox,
        ["castlingmutuallyexclusive", "rochadengegenseitigausschliessend", "roquesmutuellementexclusifs"],
    ),
    (Setting::Unorthodox, ["quodlibet"; 3]),
    (Setting::Unorthodox, ["postkeyplay", "nachschluessel", "aprescle"]),
    (Setting::Unorthodox, ["nullmoves", "nullzuege", "coupsvides"]),
    (Setting::Unorthodox, ["goalisend", "zielistende", "butestfin"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Continued,
    Move,
    Exchange,
    Remove,
    Add,
    Substitute,
    Rotate,
    Mirror,
    Shift,
    SwapColours,
    Stipulation,
    Condition,
}

pub const CHANGES: &Keywords<Change> = &[
    (Change::Continued, ["continued", "ferner", "enplus"]),
    (Change::Move, ["move", "versetze", "deplacement"]),
    (Change::Exchange, ["exchange", "tausche", "echange"]),
    (Change::Remove, ["remove", "entferne", "ote"]),
    (Change::Add, ["add", "hinzufuegen", "ajoute"]),
    (Change::Substitute, ["substitute", "ersetze", "remplace"]),
    (Change::Rotate, ["rotate", "drehung", "rotation"]),
    (Change::Mirror, ["mirror", "spiegelung", "miroir"]),
    (Change::Shift, ["shift", "verschiebung", "translation"]),
    (Change::SwapColours, ["polishtype", "farbwechsel", "couleurechange"]),
    (Change::Stipulation, ["stipulation", "forderung", "enonce"]),
    (Change::Condition, ["condition", "bedingung", "condition"]),
];

/// None is a neutral piece's.
pub const COLOURS: &Keywords<Option<diarch_search::Side>> = &[
    (Some(diarch_chess::WHITE), ["white", "weiss", "blanc"]),
    (Some(diarch_chess::BLACK), ["black", "schwarz", "noir"]),
    (None, ["neutral", "neutral", "neutre"]),
];

impl Language {
    /// That of a line that begins a file of problems.
    pub fn of_first_line(line: &str) -> Option<Self> {
        let line = line.to_lowercase();
        let mut words = line.split_whitespace();
        let first = words.next().filter(|first| first.len() >= 3)?;
        let language = Self(BEGIN.iter().position(|begin| begin.starts_with(first))?);
        words.next().is_none_or(|second| language.find(COMMANDS, second).is_some()).then_some(language)
    }

    /// The keyword that `word` spells out, or else the only one that starts with it.
    pub fn find<T: Copy>(self, keywords: &Keywords<T>, word: &str) -> Option<T> {
        let word = word.to_lowercase().replace('ü', "ue").replace('ö', "oe").replace('ß', "ss");
        let fitting: Vec<_> = keywords.iter().filter(|(_, names)| names[self.0].starts_with(&word)).collect();
        let exact = fitting.iter().find(|(_, names)| names[self.0] == word);
        exact.or(fitting.first().filter(|_| fitting.len() == 1)).map(|(meaning, _)| *meaning)
    }

    /// Any piece but the six is refused, by its name if it is one of the two commonest.
    pub fn kind(self, letters: &str) -> Result<Kind, String> {
        let letters = letters.to_uppercase();
        let place = ["PSBRQK", "BSLTDK", "PCFTDR"][self.0].chars().position(|own| own.to_string() == letters);
        place.map(|place| Kind::ALL[place]).ok_or_else(|| {
            let name = match (letters.as_str(), self.0) {
                ("N", 2) => " (a nightrider; a knight is C)",
                ("N", _) => " (a nightrider; a knight is S)",
                ("G", 0 | 1) | ("S", 2) => " (a grasshopper)",
                _ => "",
            };
            format!("'{letters}'{name} is a fairy piece, and only orthodox problems are solved")
        })
    }
}

/// A file's words, which may be spread over its lines in any way.
pub struct Words {
    pub lines: Lines,
    /// What is left of the line that was read last, and its number.
    rest: VecDeque<String>,
    rest_line: usize,
    /// That of the last word taken.
    pub line: usize,
    /// Why the file could be read no further.
    pub failure: Option<ParseError>,
}

impl Words {
    pub fn new(lines: Lines) -> Self {
        Self { lines, rest: VecDeque::new(), rest_line: 1, line: 1, failure: None }
    }

    pub fn peek(&mut self) -> Option<&str> {
        while self.rest.is_empty() {
            let (number, line) = self.lines.next()?.map_err(|error| self.failure = Some(error)).ok()?;
            (self.rest_line, self.rest) = (number, line.split_whitespace().map(str::to_owned).collect());
        }
        self.rest.front().map(String::as_str)
    }

    pub fn take(&mut self) -> Option<String> {
        self.peek()?;
        self.line = self.rest_line;
        self.rest.pop_front()
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let meaning = read(self.peek()?)?;
        self.take().and(Some(meaning))
    }

    pub fn take_rest_of_line(&mut self) -> String {
        Vec::from(std::mem::take(&mut self.rest)).join(" ")
    }
}
