//! Checks a game's text against the rules.

use std::vec::IntoIter;

use super::lexer::Token;
use super::reader::GameText;
use super::{Kind, Line, Outcome, ParseError, Ply, RawGame, Record, Recordable};

const NESTING_LIMIT: usize = 200;

/// A line of the file, and what is wrong there.
type Objection = (usize, String);

impl RawGame {
    pub fn error(&self, cause: impl ToString) -> ParseError {
        ParseError { file: self.file.clone(), line: self.line, cause: cause.to_string() }
    }

    pub fn replay<G: Recordable>(self) -> Result<Record<G>, ParseError> {
        if self.kind != G::KIND {
            return Err(self.error(format!("this is not a game of {}", G::NAME)));
        }
        let Self { file, line, text, .. } = self;
        replay(text, line).map_err(|(line, cause)| ParseError { file, line, cause })
    }
}

fn replay<G: Recordable>(text: GameText, first_line: usize) -> Result<Record<G>, Objection> {
    let GameText { tags, movetext, outcome } = text;
    let start = G::set_up(&tags).map_err(|error| (first_line, error.0))?;
    let outcome = match (tags.get("Result").and_then(Outcome::parse), outcome) {
        (Some(tagged), Some(last)) if tagged != last => {
            return Err((first_line, format!("the Result tag says {tagged}, but the moves end in {last}")));
        }
        (tagged, last) => tagged.or(last),
    };
    let line = read_line(start, &mut movetext.into_iter(), 0, first_line)?;
    Ok(Record { tags, start, line, outcome })
}

/// Reads the main line at `depth` 0, and otherwise a variation whose `(` stood on `opening_line`.
fn read_line<G: Recordable>(
    start: G,
    tokens: &mut IntoIter<(usize, Token)>,
    depth: usize,
    opening_line: usize,
) -> Result<Line<G::Move>, Objection> {
    let mut line = Line::default();
    let (mut previous, mut position) = (start, start);
    while let Some((number, token)) = tokens.next() {
        let object = |cause: &str| (number, cause.to_owned());
        match (token, line.plies.last_mut()) {
            // The result of a double forfeit, which in chess would be castling.
            (Token::Move(word), _) if word == "0-0" && G::KIND == Kind::Checkers => {}
            (Token::Move(word), _) => {
                let ply = Ply::new(read_move(&position, &word).map_err(|cause| object(&cause))?);
                (previous, position) = (position, ply.played_in(&position));
                line.plies.push(ply);
            }
            (Token::Comment(text), Some(ply)) => ply.comments.push(text),
            (Token::Comment(text), None) => line.comments.push(text),
            (Token::Glyph(glyph), Some(ply)) => ply.glyphs.push(glyph),
            (Token::VariationStart, _) if depth == NESTING_LIMIT => {
                return Err(object(&format!("variations are nested more than {NESTING_LIMIT} deep")));
            }
            (Token::VariationStart, Some(ply)) => {
                ply.variations.push(read_line(previous, tokens, depth + 1, number)?);
            }
            (Token::VariationStart, None) => return Err(object("a variation follows no move")),
            (Token::VariationEnd, _) if depth == 0 => return Err(object("a ) closes no variation")),
            (Token::VariationEnd, _) => return Ok(line),
            _ => {}
        }
    }
    if depth == 0 { Ok(line) } else { Err((opening_line, "a variation has no closing )".to_owned())) }
}

fn read_move<G: Recordable>(position: &G, word: &str) -> Result<Option<G::Move>, String> {
    match word {
        "--" => position.passed().map(|_| None).ok_or_else(|| "no null move is possible here".to_owned()),
        _ if word.len() > 60 => Err(format!("'{word:.20}…' is not a move")),
        _ => position.parse_move(word).map(Some).map_err(|error| error.to_string()),
    }
}
