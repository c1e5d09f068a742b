//! Checks a game's text against the rules.

use std::vec::IntoIter;

use super::draft::{DOUBLE_FORFEIT, GameText, Objection};
use super::game::known_players;
use super::lexer::Token;
use super::{GameKind, Line, Outcome, ParseError, Ply, Record, Recordable, Source, Tags};

const NESTING_LIMIT: usize = 200;

/// A game whose moves are still text.
#[derive(Debug)]
pub struct RawGame {
    pub kind: GameKind,
    /// The line that it starts on.
    pub line: usize,
    pub(super) source: Source,
    pub(super) text: GameText,
}

impl RawGame {
    pub fn error(&self, cause: impl ToString) -> ParseError {
        self.source.error(self.line, cause)
    }

    /// Outside the variations.
    pub fn move_count(&self) -> usize {
        let (mut depth, mut count) = (0, 0);
        for (_, token) in &self.text.movetext {
            depth += i32::from(*token == Token::VariationStart) - i32::from(*token == Token::VariationEnd);
            count += usize::from(depth == 0 && matches!(token, Token::Move(_)));
        }
        count
    }

    /// What is doubtful but can be read is a warning to the file's [`Source`].
    pub fn replay<G: Recordable>(mut self) -> Result<Record<G>, ParseError> {
        if self.kind != G::KIND {
            return Err(self.error(format!("this is not a game of {}", G::NAME)));
        }
        let start = G::set_up(&self.text.tags).map_err(|error| self.error(error))?;
        let outcome = self.outcome()?;
        let tokens = std::mem::take(&mut self.text.movetext).into_iter();
        let line = Movetext { tokens, source: &self.source }.read_line(start, 0, self.line);
        let (line, end) = line.map_err(|(line, cause)| self.source.error(line, cause))?;
        self.check_repeated_tags();
        self.check_ending(&end, outcome);
        Ok(Record { tags: with_red_as_black(self.text.tags), start, line, outcome })
    }

    /// As [`Record::players`].
    pub fn players(&self) -> Option<[&str; 2]> {
        let tags = &self.text.tags;
        let (white, black) = (tags.get("White")?, tags.get("Black").or_else(|| tags.get("Red"))?);
        known_players(if self.kind == GameKind::Chess { [white, black] } else { [black, white] })
    }

    /// What the tag and the final token say, if they agree.
    pub fn outcome(&self) -> Result<Option<Outcome>, ParseError> {
        let tag = self.text.tags.get("Result").unwrap_or_default();
        let tagged = Outcome::parse(tag);
        if tagged.is_none() && !["", "*", "?", DOUBLE_FORFEIT].contains(&tag) {
            self.source.warn(self.line, format!("the Result tag '{tag}' is not understood"));
        }
        match self.text.outcome {
            Some(last) if tagged.is_some_and(|tagged| tagged != last) || tag == DOUBLE_FORFEIT => {
                Err(self.error(format!("the Result tag says {tag}, but the moves end in {last}")))
            }
            last => Ok(tagged.or(last)),
        }
    }

    fn check_repeated_tags(&self) {
        let tags = &self.text.tags;
        for (name, value) in tags.iter().filter(|&(name, value)| tags.get(name) != Some(value)) {
            self.source.warn(self.line, format!("the second {name} tag, '{value}', is passed over"));
        }
    }

    fn check_ending<G: Recordable>(&self, end: &G, outcome: Option<Outcome>) {
        let warn = |cause: String| self.source.warn(self.text.last_line, cause);
        if end.count_moves() > 0 {
            if self.text.breaks_off {
                warn("the game breaks off here, with no result or * after it".to_owned());
            }
            return;
        }
        let on_board =
            if end.loses_without_moves() { Outcome::win_for(!end.side_to_move()) } else { Outcome::Draw };
        if let Some(claimed) = outcome.filter(|&claimed| claimed != on_board) {
            warn(format!("the result is given as {claimed}, but on the board the game has ended {on_board}"));
        }
    }
}

/// Checkers players call the side that moves first Red as often as Black.
fn with_red_as_black(mut tags: Tags) -> Tags {
    if let (Some(red), None) = (tags.get("Red").map(str::to_owned), tags.get("Black")) {
        tags.remove("Red");
        tags.push("Black", red);
    }
    tags
}

struct Movetext<'a> {
    tokens: IntoIter<(usize, Token)>,
    source: &'a Source,
}

impl Movetext<'_> {
    /// Reads the main line at `depth` 0, and otherwise a variation whose `(` stood on `opening_line`.
    /// It comes with the position at its end.
    fn read_line<G: Recordable>(
        &mut self,
        start: G,
        depth: usize,
        opening_line: usize,
    ) -> Result<(Line<G::Move>, G), Objection> {
        let (mut line, mut numbering) = (Line::default(), Numbering::default());
        let (mut previous, mut position) = (start, start);
        while let Some((place, token)) = self.tokens.next() {
            let (object, plies) = (|cause: &str| (place, cause.to_owned()), line.plies.len());
            match (token, line.plies.last_mut()) {
                (Token::Move(word), _) => {
                    let ply = Ply::new(read_move(&position, &word).map_err(|cause| object(&cause))?);
                    (previous, position) = (position, ply.played_in(&position));
                    line.plies.push(ply);
                }
                (Token::Number { value, dots }, _) => {
                    self.check_number(place, value, dots, numbering.follows(value, plies))?;
                }
                (Token::Comment(text), Some(ply)) => ply.comments.push(self.checked_comment(place, text)),
                (Token::Comment(text), None) => line.comments.push(self.checked_comment(place, text)),
                (Token::Glyph(glyph), Some(ply)) => ply.glyphs.push(glyph),
                (Token::Glyph(glyph), None) => line.comments.push(format!("${glyph}")),
                (Token::VariationStart, _) if depth == NESTING_LIMIT => {
                    return Err(object(&format!("variations are nested more than {NESTING_LIMIT} deep")));
                }
                (Token::VariationStart, Some(ply)) => {
                    ply.variations.push(self.read_line(previous, depth + 1, place)?.0);
                }
                (Token::VariationStart, None) => return Err(object("a variation follows no move")),
                (Token::VariationEnd, _) if depth == 0 => return Err(object("a ) closes no variation")),
                (Token::VariationEnd, _) => return Ok((line, position)),
                (Token::Tag(..) | Token::End(_) | Token::Garbled(_), _) => {}
            }
        }
        if depth == 0 {
            Ok((line, position))
        } else {
            Err((opening_line, "a variation has no closing )".to_owned()))
        }
    }

    /// Digits with no dot may be a move that has lost its sign, as in `1115` or `11 15`.
    fn check_number(&self, place: usize, value: u64, dots: usize, follows: bool) -> Result<(), Objection> {
        let is_before_move = matches!(self.tokens.as_slice(), [(_, Token::Move(_)), ..]);
        if dots == 0 && !(follows && is_before_move && value < 1000) {
            return Err((place, format!("'{value}' is neither a move nor the number of the next one")));
        }
        if !follows {
            self.source
                .warn(place, format!("move number {value} is out of sequence, so moves may be missing"));
        }
        Ok(())
    }

    fn checked_comment(&self, place: usize, text: String) -> String {
        if text.contains('{') {
            self.source.warn(place, "a comment has a { in it, so a } may be missing before that");
        }
        text
    }
}

/// The last move number of a line, and how many plies came before it.
#[derive(Default)]
struct Numbering(Option<(u64, usize)>);

impl Numbering {
    /// Records differ in where they start and in which side gets the number, so only the steps are checked.
    fn follows(&mut self, number: u64, plies: usize) -> bool {
        let Some((last, plies_then)) = self.0.replace((number, plies)) else { return true };
        let since = (plies - plies_then) as u64;
        number.checked_sub(last).is_some_and(|step| (since / 2..=since.div_ceil(2)).contains(&step))
    }
}

fn read_move<G: Recordable>(position: &G, word: &str) -> Result<Option<G::Move>, String> {
    match word {
        "--" => position.passed().map(|_| None).ok_or_else(|| "no null move is possible here".to_owned()),
        _ if word.len() > 60 => Err(format!("'{word:.20}…' is not a move")),
        _ => position.parse_move(word).map(Some).map_err(|error| error.to_string()),
    }
}
