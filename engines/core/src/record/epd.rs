//! One position a line, with operations after it: EPD in chess, and the same after a checkers FEN.

use std::collections::HashSet;
use std::fmt;

use diarch_search::NotationError;

use super::tag_pair::QUOTES;
use super::{GameKind, Recordable, Source, looks_like_move};

/// The opcodes that diarch acts on.
const OPCODES: [&str; 10] = ["am", "bm", "dm", "fmvn", "hmvc", "id", "moves", "stip", "stipulation", "wdl"];
/// Those that only describe a position: the standard's, and those of well-known suites.
const DESCRIPTIVE_OPCODES: [&str; 20] = [
    "acd",
    "acn",
    "acs",
    "cc",
    "ce",
    "dtm",
    "dtz",
    "eco",
    "nic",
    "noop",
    "pm",
    "ptp",
    "pv",
    "rc",
    "resign",
    "sm",
    "sv",
    "tcgs",
    "ts",
    "wdl_table",
];

type Operation = (String, Vec<String>);

#[derive(Clone, Debug)]
pub struct Epd<G> {
    pub position: G,
    /// Each opcode with its operands. The move counters are in the position, not here.
    pub operations: Vec<Operation>,
}

impl<G: Recordable> Epd<G> {
    /// `chess960` settles what a chess FEN's castling rights mean, which is otherwise inferred.
    pub fn parse(line: &str, chess960: bool) -> Result<Self, NotationError> {
        let line = line.trim();
        // Spreadsheets quote a whole line that has commas in it.
        let unquoted = line.strip_prefix('"').map(|rest| rest.trim_end_matches('"').replace("\"\"", "\""));
        let line = unquoted.as_deref().unwrap_or(line);
        let (fen, rest) = line.split_at(fen_length(line, G::KIND));
        let mut operations = read_operations(rest);
        if G::KIND == GameKind::Checkers
            && let Some((stray, _)) = operations.first().filter(|(opcode, _)| is_piece_list(opcode))
        {
            return Err(NotationError(format!("'{stray}' stands after the FEN, whose squares take commas")));
        }
        let mut fields: Vec<_> = fen.split_whitespace().map(str::to_owned).collect();
        if G::KIND == GameKind::Chess && fields.len() >= 2 {
            fields.resize(fields.len().max(4), "-".to_owned());
            for (index, opcode, default) in [(4, "hmvc", "0"), (5, "fmvn", "1")] {
                fields.resize(fields.len().max(index + 1), default.to_owned());
                for (_, operands) in operations.extract_if(.., |(own, _)| own == opcode) {
                    fields[index] = operands.concat();
                }
            }
        }
        let mut tags = super::Tags::default();
        tags.push("FEN", if fields.is_empty() { "?".to_owned() } else { fields.join(" ") });
        if chess960 {
            tags.push("Variant", "Chess960");
        }
        Ok(Self { position: G::set_up(&tags)?, operations })
    }

    /// The operands of every operation with this opcode, with spaces between them.
    pub fn operands(&self, opcode: &str) -> Option<String> {
        let operations = self.operations.iter().filter(|(own, _)| own.eq_ignore_ascii_case(opcode));
        operations.map(|(_, operands)| operands.join(" ")).reduce(|all, more| all + " " + &more)
    }

    /// What is to be played first, if the line says `moves` as the protocols do.
    pub fn moves(&self) -> Result<Vec<G::Move>, NotationError> {
        let words = self.operands("moves").unwrap_or_default();
        let moves = self.position.read_line(words.split_whitespace()).collect::<Result<_, _>>();
        moves.map_err(|error| NotationError(format!("moves: {error}")))
    }

    /// Opcodes that mean nothing to us. Solving times, which some suites put in their place, are left out.
    fn unknown_opcodes(&self) -> impl Iterator<Item = &str> {
        let is_time = |word: &str| word.contains([':', '\'']) && !word.contains(char::is_alphabetic);
        let is_understood = move |opcode: &str, operands: &[String]| match is_opcode(opcode) {
            // A `c4` with nothing after it is a move that has lost its opcode.
            true => !operands.is_empty() || !looks_like_move(opcode),
            false => is_time(opcode) || opcode == "-",
        };
        let unknown =
            self.operations.iter().filter(move |(opcode, operands)| !is_understood(opcode, operands));
        unknown.map(|(opcode, _)| opcode.as_str())
    }
}

/// Names each unknown opcode once in a file.
#[derive(Default)]
pub struct UnknownOpcodes(HashSet<String>);

impl UnknownOpcodes {
    pub fn check<G: Recordable>(&mut self, epd: &Epd<G>, source: &Source, line: usize) {
        for opcode in epd.unknown_opcodes() {
            if self.0.insert(opcode.replace(char::is_numeric, "")) {
                source
                    .warn(line, format!("'{opcode}' is no EPD operation, and is passed over here and below"));
            }
        }
    }
}

/// Whether a line before a file's first position is a title, and not a position that is damaged.
pub fn is_title(line: &str) -> bool {
    let words = || line.split([' ', ',', ';', '\t', '|', '"']).filter(|word| !word.is_empty());
    let is_board = |word: &str| {
        word.matches('/').count() >= 3 && !word.contains("//") && word.contains(char::is_numeric)
    };
    let is_list = |word: &str| word.contains(":W") || word.contains(":B");
    let is_field = |pair: (&str, &str)| match pair {
        ("w" | "b", castling) => castling.chars().all(|c| "KQkq-".contains(c)),
        (opcode, value) => ["am", "bm", "dm"].contains(&opcode) && starts_with_value(value),
    };
    !words().any(|word| is_board(word) || is_list(word))
        && GameKind::of_fen(line) != Some(GameKind::Checkers)
        && !words().zip(words().skip(1)).any(is_field)
}

fn is_opcode(word: &str) -> bool {
    // These two are taken only in capitals, in which they are no slip for `am`, `dm` or a move.
    let is_perft_or_engine = matches!(word.as_bytes(), [b'D', b'0'..=b'9'] | b"Ae");
    let word = word.to_ascii_lowercase();
    let is_numbered = matches!(word.as_bytes(), [b'c' | b'v', b'0'..=b'9']);
    is_perft_or_engine
        || is_numbered
        || OPCODES.iter().chain(&DESCRIPTIVE_OPCODES).any(|known| *known == word)
}

/// The opcode that we act on in `bm`, `bm:`, `bm:Ke2` or `bm=Ke2`, and what is joined to it.
fn split_opcode(word: &str) -> Option<(&str, &str)> {
    let (opcode, operand) = word.split_once([':', '=']).unwrap_or((word, ""));
    OPCODES.iter().any(|known| known.eq_ignore_ascii_case(opcode)).then_some((opcode, operand))
}

fn is_piece_list(word: &str) -> bool {
    word.contains(char::is_numeric) && word.chars().all(|c| c.is_numeric() || "KkBbWw,-.".contains(c))
}

/// How much of the line is the position.
fn fen_length(line: &str, kind: GameKind) -> usize {
    let line = line.split(';').next().unwrap_or_default();
    let mut length = 0;
    for (index, word) in line.split_whitespace().enumerate() {
        let belongs = match (kind, index) {
            (_, 0) => true,
            _ if split_opcode(word).is_some() => false,
            (GameKind::Chess, 1..=3) => word != "c0",
            (GameKind::Chess, _) => index < 6 && (word.parse::<i64>().is_ok() || word == "-"),
            (GameKind::Checkers, _) => {
                !word.starts_with(char::is_lowercase) || is_piece_list(word) && !is_opcode(word)
            }
        };
        if !belongs {
            break;
        }
        length = line.len() - line[length..].trim_start().len() + word.len();
    }
    length
}

/// An opcode that we act on starts an operation even if the semicolon before it is missing.
fn read_operations(text: &str) -> Vec<Operation> {
    let (mut operations, mut is_open) = (Vec::<Operation>::new(), false);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, is_quoted, after) = split_word(rest);
        rest = after.trim_start();
        let starts_operation = |&(_, joined): &(&str, &str)| match operations.last().filter(|_| is_open) {
            Some((open, _)) if takes_text(open) => {
                starts_with_value(if joined.is_empty() { rest } else { joined })
            }
            // Its operands are the names and values of tags.
            Some((open, _)) => open != "ptp",
            None => true,
        };
        let opcode = split_opcode(word).filter(|split| !is_quoted && starts_operation(split));
        match (opcode, operations.last_mut()) {
            _ if word == ";" && !is_quoted => is_open = false,
            (Some((opcode, joined)), _) => {
                operations.push((
                    opcode.to_owned(),
                    Vec::from_iter((!joined.is_empty()).then(|| joined.to_owned())),
                ));
                is_open = true;
            }
            (None, Some((_, operands))) if is_open => operands.push(word.to_owned()),
            // A quoted remark that stands alone is no operation.
            _ if is_quoted || word.is_empty() => {}
            _ => {
                operations.push((word.to_owned(), Vec::new()));
                is_open = true;
            }
        }
    }
    operations
}

/// The first word or semicolon, whether it was quoted, and the rest. A stray quote encloses nothing.
fn split_word(text: &str) -> (&str, bool, &str) {
    let ends_word = |c: char| c.is_whitespace() || c == ';';
    let quoted = text.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES));
    if let Some((word, rest)) = quoted.filter(|(_, rest)| rest.is_empty() || rest.starts_with(ends_word)) {
        return (word, true, rest);
    }
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()).max(1));
    (word.trim_matches(QUOTES), false, rest)
}

fn starts_with_value(text: &str) -> bool {
    let word = text.split([' ', ';']).next().unwrap_or_default();
    looks_like_move(word) || word.trim_start_matches('#').parse::<i32>().is_ok()
}

fn takes_text(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), b"id" | [b'c', b'0'..=b'9'])
}

impl<G: Recordable> fmt::Display for Epd<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.position.epd())?;
        for (opcode, operands) in &self.operations {
            write!(formatter, " {opcode}")?;
            for operand in operands {
                // The format has no escape for a quote.
                let operand = operand.replace('"', "'").replace(char::is_control, " ");
                let needs_quotes = takes_text(opcode) || operand.is_empty() || operand.contains([' ', ';']);
                let quote = if needs_quotes { "\"" } else { "" };
                write!(formatter, " {quote}{operand}{quote}")?;
            }
            formatter.write_str(";")?;
        }
        Ok(())
    }
}
