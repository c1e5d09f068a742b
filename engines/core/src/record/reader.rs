//! Cuts a stream of PGN or PDN into games, holding one at a time.

use std::collections::VecDeque;
use std::mem::take;

use super::lexer::{self, Lexer, Token};
use super::lines::SIZE_LIMIT;
use super::{Kind, Lines, Outcome, ParseError, Tags};

const TAG_LIMIT: usize = 1000;

/// A game whose moves are still text.
#[derive(Debug)]
pub struct RawGame {
    pub kind: Kind,
    /// The line that it starts on.
    pub line: usize,
    pub(super) file: String,
    pub(super) text: GameText,
}

#[derive(Debug, Default)]
pub(super) struct GameText {
    pub tags: Tags,
    /// The moves and annotations, each with its line.
    pub movetext: Vec<(usize, Token)>,
    /// What the final token says, as opposed to the tag.
    pub outcome: Option<Outcome>,
}

/// The game that is being read.
#[derive(Default)]
struct Draft {
    text: GameText,
    /// `None` until there is more than a comment.
    first_line: Option<usize>,
    /// The first thing that is wrong, and its line.
    flaw: Option<(usize, String)>,
    bytes: usize,
    has_moves: bool,
    has_ended: bool,
    open_variations: usize,
}

/// Yields each game, or what is wrong with it.
pub struct Reader {
    lines: Lines,
    lexer: Lexer,
    /// The line on which the lexer's open comment began.
    comment_line: usize,
    draft: Draft,
    follows_blank_line: bool,
    /// The game to assume when neither tags nor moves tell.
    presumed: Kind,
    ready: VecDeque<Result<RawGame, ParseError>>,
}

impl Reader {
    /// A game that shows no sign of its kind is taken to be like the one before it. The first goes by
    /// `presumed`, or else by the file's extension.
    pub fn new(lines: Lines, presumed: Option<Kind>) -> Self {
        let is_pdn = lines.name().to_ascii_lowercase().ends_with(".pdn");
        Self {
            presumed: presumed.unwrap_or(if is_pdn { Kind::Checkers } else { Kind::Chess }),
            lines,
            lexer: Lexer::default(),
            comment_line: 0,
            draft: Draft::default(),
            follows_blank_line: false,
            ready: VecDeque::new(),
        }
    }

    fn take_line(&mut self, number: usize, line: &str) {
        if self.lexer.is_in_comment() && lexer::opens_a_game(line) {
            self.close_game();
        }
        self.draft.bytes += line.len() + 1;
        if self.draft.bytes > SIZE_LIMIT {
            self.lexer.abandon_comment();
            self.draft.first_line.get_or_insert(number);
            self.draft.flaw.get_or_insert((number, "the game is longer than 4 MiB".to_owned()));
        }
        let was_in_comment = self.lexer.is_in_comment();
        if !was_in_comment && self.draft.first_line.is_none() && lexer::is_prose(line) {
            self.draft.bytes = 0;
            return;
        }
        let mut tokens = Vec::new();
        self.lexer.read(line, &mut tokens);
        if !was_in_comment || !tokens.is_empty() {
            self.comment_line = number;
        }
        for token in tokens {
            self.take_token(number, token);
        }
        self.follows_blank_line = line.trim().is_empty();
        // Not before the end of the line, so that a comment beside the result stays with its game.
        if self.draft.has_ended && !self.lexer.is_in_comment() {
            self.yield_draft();
        }
    }

    fn take_token(&mut self, line: usize, token: Token) {
        if self.starts_next_game(&token) {
            self.yield_draft();
        }
        let draft = &mut self.draft;
        if !matches!(token, Token::Comment(_)) {
            draft.first_line.get_or_insert(line);
        }
        match token {
            Token::Garbled(cause) => _ = draft.flaw.get_or_insert((line, cause)),
            Token::Tag(..) if draft.text.tags.iter().len() == TAG_LIMIT => {
                draft.flaw.get_or_insert((line, format!("the game has more than {TAG_LIMIT} tags")));
            }
            Token::Tag(name, value) if draft.bytes <= SIZE_LIMIT => draft.text.tags.push(&name, value),
            Token::End(outcome) if draft.open_variations == 0 => {
                (draft.text.outcome, draft.has_ended) = (outcome, true);
            }
            Token::Tag(..) | Token::End(_) => {}
            token => {
                match token {
                    Token::VariationStart => draft.open_variations += 1,
                    Token::VariationEnd => draft.open_variations = draft.open_variations.saturating_sub(1),
                    Token::Move(_) => draft.has_moves = true,
                    _ => {}
                }
                if draft.flaw.is_none() {
                    draft.text.movetext.push((line, token));
                }
            }
        }
    }

    fn starts_next_game(&self, token: &Token) -> bool {
        let draft = &self.draft;
        match token {
            Token::Comment(_) => false,
            _ if draft.has_ended => true,
            // Blank lines and repeats both occur among one game's tags, but not together.
            Token::Tag(name, _) => {
                draft.has_moves
                    || (self.follows_blank_line || name == "FEN") && draft.text.tags.get(name).is_some()
            }
            _ => false,
        }
    }

    fn close_game(&mut self) {
        if let Some(token) = self.lexer.abandon_comment() {
            self.take_token(self.comment_line, token);
        }
        self.yield_draft();
    }

    fn yield_draft(&mut self) {
        let Draft { text, first_line, flaw, .. } = take(&mut self.draft);
        let Some(line) = first_line else { return };
        self.presumed = text.kind().unwrap_or(self.presumed);
        self.ready.push_back(match flaw {
            Some((line, cause)) => Err(self.lines.error(line, cause)),
            None => Ok(RawGame { kind: self.presumed, line, file: self.lines.name().to_owned(), text }),
        });
    }
}

impl Iterator for Reader {
    type Item = Result<RawGame, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some(Ok((number, line))) => self.take_line(number, &line),
                Some(Err(flaw)) => {
                    (self.draft, self.lexer) = Default::default();
                    return Some(Err(flaw));
                }
                None => {
                    self.close_game();
                    break;
                }
            }
        }
        self.ready.pop_front()
    }
}

impl RawGame {
    /// Outside the variations.
    pub fn move_count(&self) -> usize {
        let (mut depth, mut count) = (0, 0);
        for (_, token) in &self.text.movetext {
            depth += i32::from(*token == Token::VariationStart) - i32::from(*token == Token::VariationEnd);
            count += usize::from(depth == 0 && matches!(token, Token::Move(_)));
        }
        count
    }
}

impl GameText {
    fn kind(&self) -> Option<Kind> {
        let by_first_move = || {
            self.movetext.iter().find_map(|(_, token)| match token {
                Token::Move(word) if lexer::is_numeric_move(word) => Some(Kind::Checkers),
                Token::Move(word) if word.starts_with(char::is_alphabetic) => Some(Kind::Chess),
                _ => None,
            })
        };
        let by_game_type = self.tags.get("GameType").filter(|value| value.starts_with(char::is_numeric));
        (by_game_type.map(|_| Kind::Checkers))
            .or_else(|| self.tags.get("FEN").and_then(Kind::of_fen))
            .or_else(by_first_move)
    }
}
