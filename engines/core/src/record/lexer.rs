//! The tokens of PGN and PDN, a line at a time.

use super::Outcome;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    /// Whatever stands where a move should.
    Move(String),
    Glyph(u8),
    Comment(String),
    VariationStart,
    VariationEnd,
    /// A result, or `*`.
    End(Option<Outcome>),
    /// Text that makes no sense, and why.
    Garbled(String),
}

const GLYPHS: [(&str, u8); 22] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("±", 16),
    ("+/-", 16),
    ("∓", 17),
    ("-/+", 17),
    ("+-", 18),
    ("-+", 19),
    ("N", 146),
];

const QUOTES: [char; 3] = ['"', '“', '”'];

#[derive(Default)]
pub struct Lexer {
    /// The text so far of a comment that spans lines.
    open_comment: Option<String>,
}

impl Lexer {
    pub fn is_in_comment(&self) -> bool {
        self.open_comment.is_some()
    }

    /// Gives up on the open comment, if there is one.
    pub fn abandon_comment(&mut self) -> Option<Token> {
        self.open_comment.take().map(|_| Token::Garbled("a comment has no closing }".to_owned()))
    }

    pub fn read(&mut self, mut rest: &str, tokens: &mut Vec<Token>) {
        loop {
            if let Some(comment) = &mut self.open_comment {
                let Some((text, after)) = rest.split_once('}') else {
                    return comment.extend([rest, " "]);
                };
                comment.push_str(text);
                tokens.extend(self.open_comment.take().as_deref().and_then(comment_token));
                rest = after;
            }
            rest = rest.trim_start();
            let mut characters = rest.chars();
            let Some(first) = characters.next() else { return };
            let after = characters.as_str();
            rest = match first {
                '%' => return,
                ';' => return tokens.extend(comment_token(after)),
                '{' => {
                    self.open_comment = Some(String::new());
                    after
                }
                '[' => push_tag(after.trim_start(), ']', tokens),
                '/' if after.starts_with("FEN") => push_tag(after, '/', tokens),
                '(' => match after.trim_start_matches(['!', '?']).strip_prefix(')') {
                    Some(beyond) => {
                        push_marks(&after[..after.len() - beyond.len() - 1], tokens);
                        beyond
                    }
                    None => push(Token::VariationStart, after, tokens),
                },
                ')' => push(Token::VariationEnd, after, tokens),
                '}' => push(Token::Garbled("a } closes no comment".to_owned()), after, tokens),
                _ => push_word(rest, tokens),
            };
        }
    }
}

/// Whether the line is an `Event` tag and nothing else, as the first line of most games is.
pub fn opens_a_game(line: &str) -> bool {
    let tag = line.trim().strip_prefix('[').and_then(|text| split_tag(text, ']'));
    matches!(tag, Some(("Event" | "FEN", _, "")))
}

/// Whether a line that stands between games is a heading or a note rather than the start of one.
pub fn is_prose(line: &str) -> bool {
    let line = line.trim_start();
    if line.starts_with(['[', '{']) {
        return false;
    }
    let mut tokens = Vec::new();
    Lexer::default().read(line, &mut tokens);
    let is_numbered = line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.');
    match tokens.first() {
        Some(Token::Move(word)) => !is_numbered && !is_numeric_move(word) && !is_chess_move(word),
        _ => line.starts_with(['(', '#', '=']),
    }
}

pub fn is_numeric_move(word: &str) -> bool {
    let is_square = |text: &str| text.len() <= 2 && matches!(text.parse::<u8>(), Ok(1..));
    word.split(['-', 'x', 'X', ':', '–']).all(is_square)
}

fn is_chess_move(word: &str) -> bool {
    let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
    word.starts_with("O-O") || word.len() <= 8 && word.as_bytes().windows(2).any(is_square)
}

fn push<'a>(token: Token, rest: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    tokens.push(token);
    rest
}

fn comment_token(text: &str) -> Option<Token> {
    let words: Vec<_> = text.split_whitespace().collect();
    (!words.is_empty()).then(|| Token::Comment(words.join(" ")))
}

fn push_tag<'a>(text: &'a str, closer: char, tokens: &mut Vec<Token>) -> &'a str {
    match split_tag(text, closer) {
        Some((name, value, rest)) => push(Token::Tag(name.to_owned(), value), rest, tokens),
        None => push(Token::Garbled("a tag is not of the form [Name \"value\"]".to_owned()), "", tokens),
    }
}

/// The name, the value and what follows the tag. Many programs escape nothing, so a value ends only
/// at a quote that stands before the `closer`.
fn split_tag(text: &str, closer: char) -> Option<(&str, String, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?);
    let rest = Some(rest.trim_start()).filter(|_| !name.is_empty())?;
    let Some(quoted) = rest.strip_prefix(QUOTES) else {
        let (value, rest) = rest.split_once(closer)?;
        return Some((name, value.trim().trim_matches('\'').to_owned(), rest));
    };
    [true, false].into_iter().find_map(|has_escapes| {
        let mut value = String::new();
        let mut characters = quoted.chars();
        while let Some(c) = characters.next() {
            let after = characters.as_str();
            if has_escapes && c == '\\' && after.starts_with(['"', '\\']) {
                value.extend(characters.next());
            } else if let (true, Some(rest)) = (QUOTES.contains(&c), after.trim_start().strip_prefix(closer))
            {
                return Some((name, value.trim().to_owned(), rest));
            } else {
                value.push(c);
            }
        }
        None
    })
}

/// Reads up to the next space or bracket, and returns what is left of the line.
fn push_word<'a>(text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let (word, rest) = split_word(text);
    if let Some(outcome) = Outcome::parse(word) {
        return push(Token::End(Some(outcome)), rest, tokens);
    }
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if unnumbered.starts_with(['.', '…']) {
        return unnumbered.trim_start_matches(['.', '…']);
    }
    // In PDN a star that is joined to a move says that it was forced.
    let body = word.trim_end_matches(['!', '?', '*']);
    if word == "*" {
        tokens.push(Token::End(None));
    } else if let Some(number) = body.strip_prefix('$') {
        let garbled = |_| Token::Garbled(format!("'{word}' is no annotation glyph"));
        tokens.push(number.parse().map_or_else(garbled, Token::Glyph));
    } else if let Some(glyph) = glyph(word) {
        tokens.push(glyph);
    } else if ["0000", "@@@@", "Z0", "--"].contains(&body) {
        tokens.push(Token::Move("--".to_owned()));
    } else if let Some((mv, remark)) = split_glued_remark(word) {
        tokens.extend([Token::Move(mv.to_owned()), Token::Comment(remark.to_owned())]);
    } else {
        let says_nothing = body.bytes().all(|byte| b"0123456789+#".contains(&byte)) || body == "e.p.";
        tokens.extend((!says_nothing).then(|| Token::Move(body.replace(' ', ""))));
        push_marks(&word[body.len()..].replace('*', ""), tokens);
    }
    rest
}

/// A word may have spaces round a sign between digits, as in `11 - 15`.
fn split_word(text: &str) -> (&str, &str) {
    const SIGNS: [char; 4] = ['-', 'x', ':', '–'];
    let is_digit = |c: char| c.is_ascii_digit();
    let ends_word = |c: char| c.is_whitespace() || "{}()[;$".contains(c);
    let mut start = 0;
    loop {
        let end = text[start..].char_indices().skip(1).find(|&(_, c)| ends_word(c));
        let (word, rest) = text.split_at(end.map_or(text.len(), |(index, _)| start + index));
        let (before, after) = match word.strip_suffix(SIGNS) {
            Some(before) => (before.trim_end(), Some(rest)),
            None => (word, rest.trim_start().strip_prefix(SIGNS)),
        };
        match after.map(str::trim_start) {
            Some(after) if before.ends_with(is_digit) && after.starts_with(is_digit) => {
                start = text.len() - after.len();
            }
            _ => return (word, rest),
        }
    }
}

/// Some converters have dropped a comment's braces and spaces: `8-11Redoverstepped`.
fn split_glued_remark(word: &str) -> Option<(&str, &str)> {
    let (mv, remark) = word.split_at(word.find(|c: char| c.is_alphabetic() && !"xX".contains(c))?);
    let is_text = remark.chars().take_while(|c| c.is_alphabetic()).count() > 3;
    (is_text && mv.len() > 2 && is_numeric_move(mv)).then_some((mv, remark))
}

fn glyph(text: &str) -> Option<Token> {
    GLYPHS.iter().find(|(symbol, _)| *symbol == text).map(|&(_, number)| Token::Glyph(number))
}

/// A run of `!` and `?` that has no glyph is kept as a comment.
fn push_marks(marks: &str, tokens: &mut Vec<Token>) {
    tokens.extend(glyph(marks).or_else(|| comment_token(marks)));
}
