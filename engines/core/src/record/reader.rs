//! Cuts a stream of PGN or PDN into games, holding one at a time.

use std::collections::VecDeque;

use super::draft::Draft;
use super::lexer::{self, Lexer, Token};
use super::lines::SIZE_LIMIT;
use super::tag_pair::{QUOTES, starts_with_tag};
use super::{GameKind, Lines, ParseError, RawGame, looks_like_move};

/// Yields each game, or what is wrong with it.
pub struct Reader {
    lines: Lines,
    lexer: Lexer,
    /// The line on which the lexer's open comment began.
    comment_line: usize,
    draft: Draft,
    follows_blank_line: bool,
    /// The game to assume when neither tags nor moves tell.
    presumed: GameKind,
    /// Whether the game before had a final token. `None` at the first.
    previous_ended: Option<bool>,
    is_book: bool,
    ready: VecDeque<Result<RawGame, ParseError>>,
}

impl Reader {
    /// A game that shows no sign of its kind is taken to be like the one before it. The first goes by
    /// `presumed`, or else by the file's extensions.
    pub fn new(lines: Lines, presumed: Option<GameKind>) -> Self {
        let file_name = lines.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let is_pdn = file_name.split('.').skip(1).any(|extension| extension.eq_ignore_ascii_case("pdn"));
        Self {
            presumed: presumed.unwrap_or(if is_pdn { GameKind::Checkers } else { GameKind::Chess }),
            lines,
            lexer: Lexer::default(),
            comment_line: 0,
            draft: Draft::default(),
            follows_blank_line: false,
            previous_ended: None,
            is_book: false,
            ready: VecDeque::new(),
        }
    }

    /// In an opening book, a line of moves with no tags or numbers is an opening by itself.
    pub fn of_book(lines: Lines, presumed: Option<GameKind>) -> Self {
        Self { is_book: true, ..Self::new(lines, presumed) }
    }

    /// It skims the moves for speed, so of its games only the tags and the results are whole.
    pub fn of_results(lines: Lines, presumed: Option<GameKind>) -> Self {
        Self { lexer: Lexer::skimming(), ..Self::new(lines, presumed) }
    }

    fn take_line(&mut self, number: usize, line: &str) {
        if self.lexer.is_in_comment() && is_next_game(line) {
            self.close_game();
        }
        self.draft.bytes += line.len() + 1;
        if self.draft.bytes > SIZE_LIMIT {
            self.lexer.abandon_comment();
            self.draft.fail(number, "the game is longer than 4 MiB".to_owned());
        }
        let was_in_comment = self.lexer.is_in_comment();
        if !was_in_comment && self.draft.first_line.is_none() && lexer::is_heading(line) {
            return self.pass_over(number, line);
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
        if (self.draft.has_ended || self.is_bare_opening()) && !self.lexer.is_in_comment() {
            self.start_game(Draft::default());
        }
    }

    fn is_bare_opening(&self) -> bool {
        let Draft { text, move_count, has_numbers, .. } = &self.draft;
        self.is_book && *move_count > 0 && !has_numbers && text.tags.iter().len() == 0
    }

    fn pass_over(&mut self, number: usize, heading: &str) {
        self.draft.bytes = 0;
        let has_moves = heading.split([' ', '.', '\t']).filter(|word| looks_like_move(word)).count() > 1;
        let has_tag = heading.contains(QUOTES) && heading.contains(']');
        let is_content = has_moves || has_tag || GameKind::of_fen(heading).is_some();
        if is_content && !heading.starts_with('#') {
            self.lines.source().warn(number, "this line does not start as a game does, and is passed over");
        }
    }

    fn take_token(&mut self, line: usize, token: Token) {
        if let Some(next) = self.draft.split_before(line, &token, self.follows_blank_line) {
            self.start_game(next);
        }
        self.follows_blank_line = false;
        self.draft.push(line, token);
    }

    fn close_game(&mut self) {
        if let Some(token) = self.lexer.abandon_comment() {
            self.take_token(self.comment_line, token);
        }
        self.start_game(Draft::default());
    }

    /// Yields the game in hand, if there is one, and goes on with `next`.
    fn start_game(&mut self, next: Draft) {
        let mut draft = std::mem::replace(&mut self.draft, next);
        let Some(line) = draft.first_line else { return };
        self.presumed = draft.text.kind().unwrap_or(self.presumed);
        draft.settle_double_forfeit(self.presumed);
        let tags = &draft.text.tags;
        // Some files have no final tokens at all, and are told so at most once.
        let expects_end = match self.previous_ended.replace(draft.has_ended) {
            Some(previous_ended) => previous_ended && tags.iter().len() > 0,
            None => draft.move_count > 0 && tags.get("Result").is_some(),
        };
        draft.text.breaks_off = expects_end && !draft.has_ended;
        let source = self.lines.source().clone();
        self.ready.push_back(match draft.error {
            Some((line, cause)) => Err(source.error(line, cause)),
            None => Ok(RawGame { kind: self.presumed, line, source, text: draft.text }),
        });
    }
}

/// Whether a line that an open comment would swallow starts a game instead.
fn is_next_game(line: &str) -> bool {
    let closes_comment = line.find(['{', '}']).is_some_and(|brace| line[brace..].starts_with('}'));
    starts_with_tag(line) && !closes_comment
}

impl Iterator for Reader {
    type Item = Result<RawGame, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.lines.next() {
                Some(Ok((number, line))) => self.take_line(number, &line),
                Some(Err(error)) => {
                    (self.draft, self.lexer) = Default::default();
                    return Some(Err(error));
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
