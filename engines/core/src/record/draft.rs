//! The game that is being read, and where it ends.

use super::lexer::Token;
use super::lines::SIZE_LIMIT;
use super::words::is_numeric_move;
use super::{GameKind, Outcome, Tags, normalise_name};

const TAG_LIMIT: usize = 1000;

/// The result of a game that both players lost by not turning up. It is no [`Outcome`], and is not counted.
pub const DOUBLE_FORFEIT: &str = "0-0";

/// A line of the file, and what is wrong there.
pub type Objection = (usize, String);

#[derive(Debug, Default)]
pub struct GameText {
    pub tags: Tags,
    /// The moves and annotations, each with its line.
    pub movetext: Vec<(usize, Token)>,
    /// What the final token says, as opposed to the tag.
    pub outcome: Option<Outcome>,
    pub last_line: usize,
    /// Whether it lacks the final token that the file leads one to expect.
    pub breaks_off: bool,
}

#[derive(Default)]
pub struct Draft {
    pub text: GameText,
    /// `None` until there is more than a comment.
    pub first_line: Option<usize>,
    /// The first thing that is wrong.
    pub error: Option<Objection>,
    pub bytes: usize,
    pub has_ended: bool,
    /// Of the main line.
    pub move_count: usize,
    pub has_numbers: bool,
    /// The place and the line of the first tag whose name has come before.
    first_repeat: Option<(usize, usize)>,
    open_variations: usize,
}

impl Draft {
    pub fn push(&mut self, line: usize, token: Token) {
        if !matches!(token, Token::Comment(_)) {
            self.first_line.get_or_insert(line);
        }
        self.text.last_line = line;
        match token {
            Token::Garbled(cause) => self.fail(line, cause),
            Token::Tag(name, value) => self.push_tag(line, &name, value),
            Token::End(outcome) if self.open_variations == 0 => {
                (self.text.outcome, self.has_ended) = (outcome, true);
            }
            Token::End(None) => {}
            Token::End(Some(outcome)) => self.push_movetext(line, Token::Comment(outcome.to_string())),
            token => self.push_movetext(line, token),
        }
    }

    pub fn fail(&mut self, line: usize, cause: String) {
        self.first_line.get_or_insert(line);
        self.error.get_or_insert((line, cause));
    }

    fn push_tag(&mut self, line: usize, name: &str, value: String) {
        let count = self.text.tags.iter().len();
        if count == TAG_LIMIT {
            self.fail(line, format!("the game has more than {TAG_LIMIT} tags"));
        } else if self.bytes <= SIZE_LIMIT {
            if self.text.tags.get(name).is_some() {
                self.first_repeat.get_or_insert((count, line));
            }
            let is_player = ["White", "Black", "Red"].iter().any(|tag| tag.eq_ignore_ascii_case(name));
            self.text.tags.push(name, if is_player { normalise_name(&value) } else { value });
        }
    }

    fn push_movetext(&mut self, line: usize, token: Token) {
        match token {
            Token::VariationStart => self.open_variations += 1,
            Token::VariationEnd => self.open_variations = self.open_variations.saturating_sub(1),
            Token::Move(_) if self.open_variations == 0 => self.move_count += 1,
            Token::Number { .. } => self.has_numbers = true,
            _ => {}
        }
        if self.error.is_none() {
            self.text.movetext.push((line, token));
        }
    }

    /// If `token` belongs to another game, that game so far.
    pub fn split_before(&mut self, line: usize, token: &Token, follows_blank_line: bool) -> Option<Self> {
        let has_movetext = self.move_count > 0 || self.has_numbers || self.open_variations > 0;
        match token {
            Token::Comment(_) => None,
            _ if self.has_ended => Some(Self::default()),
            Token::Tag(..) if has_movetext => Some(Self::default()),
            Token::Tag(name, _) => self.split_tags(name, follows_blank_line),
            Token::Number { value: 1, dots: 1 } if self.is_past_first_move(line) => Some(Self::default()),
            _ => None,
        }
    }

    /// Lists of openings have nothing between one line's last move and the next one's `1.`.
    fn is_past_first_move(&self, line: usize) -> bool {
        let is_past = self.move_count > 1 || self.move_count == 1 && line > self.text.last_line;
        is_past && self.open_variations == 0 && self.text.tags.get("FEN").is_none()
    }

    /// Games with no moves have nothing between their tags. But blank lines and a repeated tag occur
    /// within one game too, so it takes both of those, or two different repeats.
    fn split_tags(&mut self, name: &str, follows_blank_line: bool) -> Option<Self> {
        let tags = &mut self.text.tags;
        tags.get(name)?;
        let is_other = |place| tags.iter().nth(place).is_some_and(|(own, _)| !own.eq_ignore_ascii_case(name));
        match self.first_repeat {
            _ if follows_blank_line => Some(Self::default()),
            Some((place, line)) if is_other(place) => {
                let text = GameText { tags: tags.split_off(place), ..GameText::default() };
                Some(Self { text, first_line: Some(line), ..Self::default() })
            }
            _ => name.eq_ignore_ascii_case("FEN").then(Self::default),
        }
    }

    /// A last `0-0` is the result in checkers, and in chess if the tag says so and no number makes it a move.
    pub fn settle_double_forfeit(&mut self, kind: GameKind) {
        let GameText { tags, movetext, .. } = &mut self.text;
        let last = movetext.iter().rposition(|(_, token)| !matches!(token, Token::Comment(_)));
        let is_forfeit =
            |&last: &usize| matches!(&movetext[last].1, Token::Move(word) if word == DOUBLE_FORFEIT);
        let Some(last) = last.filter(is_forfeit) else { return };
        let is_numbered = matches!(movetext[..last], [.., (_, Token::Number { .. })]);
        let is_tagged = tags.get("Result") == Some(DOUBLE_FORFEIT);
        if kind == GameKind::Checkers || is_tagged && !is_numbered && !self.has_ended {
            movetext.remove(last);
            self.has_ended = true;
            if tags.get("Result").is_none() {
                tags.push("Result", DOUBLE_FORFEIT);
            }
        }
    }
}

impl GameText {
    pub fn kind(&self) -> Option<GameKind> {
        let by_first_move = || {
            self.movetext.iter().find_map(|(_, token)| match token {
                Token::Move(word) if is_numeric_move(word) => Some(GameKind::Checkers),
                Token::Move(word) if word.starts_with(char::is_alphabetic) => Some(GameKind::Chess),
                _ => None,
            })
        };
        let by_game_type = self.tags.get("GameType").filter(|value| value.starts_with(char::is_numeric));
        (by_game_type.map(|_| GameKind::Checkers))
            .or_else(|| self.tags.get("FEN").and_then(GameKind::of_fen))
            .or_else(by_first_move)
            .or_else(|| self.tags.get("Red").map(|_| GameKind::Checkers))
    }
}
