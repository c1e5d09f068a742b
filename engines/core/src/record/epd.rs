//! One position a line, with operations after it: EPD in chess, and the same after a checkers FEN.

use std::fmt;

use diarch_search::NotationError;

use super::{Kind, Recordable};

#[derive(Clone, Debug)]
pub struct Epd<G> {
    pub position: G,
    /// Each opcode with its operands. The move counters are in the position, not here.
    pub operations: Vec<(String, Vec<String>)>,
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
        let mut fields: Vec<_> = fen.split_whitespace().map(str::to_owned).collect();
        if G::KIND == Kind::Chess && fields.len() >= 2 {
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
}

/// How much of the line is the position.
fn fen_length(line: &str, kind: Kind) -> usize {
    let line = line.split(';').next().unwrap_or_default();
    let mut length = 0;
    for (index, word) in line.split_whitespace().enumerate() {
        let belongs = match kind {
            Kind::Chess => index < 4 || index < 6 && word.parse::<i64>().is_ok(),
            Kind::Checkers => index == 0 || !word.starts_with(char::is_lowercase),
        };
        if !belongs {
            break;
        }
        length = line.len() - line[length..].trim_start().len() + word.len();
    }
    length
}

fn read_operations(text: &str) -> Vec<(String, Vec<String>)> {
    let (mut operations, mut words) = (Vec::new(), Vec::<String>::new());
    let mut rest = text.trim_start();
    loop {
        if let Some(quoted) = rest.strip_prefix('"') {
            let (word, after) = quoted.split_once('"').unwrap_or((quoted, ""));
            words.push(word.to_owned());
            rest = after;
        } else if rest.is_empty() || rest.starts_with(';') {
            let mut words = words.drain(..);
            let is_opcode =
                |word: &String| !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || c == ';');
            operations.extend(words.next().filter(is_opcode).map(|opcode| (opcode, words.collect())));
            let Some(after) = rest.strip_prefix(';') else { return operations };
            rest = after;
        } else {
            let end = rest.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(rest.len());
            words.push(rest[..end].to_owned());
            rest = &rest[end..];
        }
        rest = rest.trim_start();
    }
}

impl<G: Recordable> fmt::Display for Epd<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let fen = self.position.fen();
        match fen.split(' ').collect::<Vec<_>>()[..] {
            [board, turn, castling, en_passant, clock, number] => {
                write!(formatter, "{board} {turn} {castling} {en_passant} hmvc {clock}; fmvn {number};")?;
            }
            _ => formatter.write_str(&fen)?,
        }
        for (opcode, operands) in &self.operations {
            write!(formatter, " {opcode}")?;
            let takes_text = matches!(opcode.as_bytes(), b"id" | [b'c', b'0'..=b'9']);
            for operand in operands {
                // The format has no escape for a quote.
                let operand = operand.replace('"', "'").replace(char::is_control, " ");
                let needs_quotes = takes_text || operand.is_empty() || operand.contains([' ', ';']);
                let quote = if needs_quotes { "\"" } else { "" };
                write!(formatter, " {quote}{operand}{quote}")?;
            }
            formatter.write_str(";")?;
        }
        Ok(())
    }
}
