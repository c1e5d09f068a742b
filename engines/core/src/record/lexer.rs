//! The tokens of PGN and PDN, a line at a time.

use super::Outcome;
use super::tag_pair::split_tag;
use super::words::{self, glyph};

/// How many characters after a `(` are looked at to tell a remark from a variation.
const LOOKAHEAD: usize = 200;
/// So many moves tell which game it is, and that another `1.` starts the next one.
const SKIMMED_AFTER_MOVES: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    /// A move number with its count of dots, or digits that stand alone.
    Number {
        value: u64,
        dots: usize,
    },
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

/// A comment in braces, or prose in round brackets.
struct OpenComment {
    text: String,
    /// Round brackets nest, and braces do not: this is 0 for braces.
    open_brackets: usize,
}

impl OpenComment {
    /// Takes its share of the line, and returns the rest if it has ended.
    fn read<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let end = match self.open_brackets {
            0 => line.find('}'),
            _ => line.find(|c| {
                self.open_brackets = self.open_brackets + usize::from(c == '(') - usize::from(c == ')');
                self.open_brackets == 0
            }),
        };
        self.text.extend([&line[..end.unwrap_or(line.len())], " "]);
        end.map(|end| &line[end + 1..])
    }
}

#[derive(Default)]
pub struct Lexer {
    open_comment: Option<OpenComment>,
    /// If only a game's first moves are wanted, how many it has had.
    moves_read: Option<usize>,
}

impl Lexer {
    /// It passes over most moves and comments, but never over what tells where a game starts or ends.
    pub fn skimming() -> Self {
        Self { open_comment: None, moves_read: Some(0) }
    }

    pub fn is_in_comment(&self) -> bool {
        self.open_comment.is_some()
    }

    /// Gives up on the open comment, if there is one.
    pub fn abandon_comment(&mut self) -> Option<Token> {
        let closer = if self.open_comment.take()?.open_brackets == 0 { '}' } else { ')' };
        Some(Token::Garbled(format!("a comment has no closing {closer}")))
    }

    pub fn read(&mut self, line: &str, tokens: &mut Vec<Token>) {
        if !self.is_in_comment() && line.trim_start().starts_with('%') {
            return;
        }
        let mut rest = line;
        loop {
            if let Some(comment) = &mut self.open_comment {
                let Some(after) = comment.read(rest) else { return };
                tokens.extend(self.open_comment.take().and_then(|comment| comment_token(&comment.text)));
                rest = after;
            }
            if self.moves_read >= Some(SKIMMED_AFTER_MOVES) {
                rest = skim(rest);
            }
            rest = rest.trim_start();
            let (known, mut characters) = (tokens.len(), rest.chars());
            let Some(first) = characters.next() else { return };
            let after = characters.as_str();
            rest = match first {
                ',' => after,
                ';' | '%' => return tokens.extend(comment_token(after)),
                '{' => self.open_comment(0, after),
                '[' => push_tag(after.trim_start(), ']', tokens),
                '/' if after.starts_with("FEN") => push_tag(after, '/', tokens),
                '(' => self.open_bracket(after, tokens),
                ')' => push(Token::VariationEnd, after, tokens),
                '}' => push(Token::Garbled("a } closes no comment".to_owned()), after, tokens),
                _ => push_number(rest, tokens).unwrap_or_else(|| push_word(rest, tokens)),
            };
            if let Some(moves) = &mut self.moves_read {
                *moves = tokens[known..].iter().fold(*moves, |moves, token| match token {
                    Token::Move(_) => moves + 1,
                    Token::Tag(..) | Token::End(_) | Token::Number { value: 1, dots: 1 } => 0,
                    _ => moves,
                });
            }
        }
    }

    fn open_comment<'a>(&mut self, open_brackets: usize, rest: &'a str) -> &'a str {
        self.open_comment = Some(OpenComment { text: String::new(), open_brackets });
        rest
    }

    /// Round brackets hold marks such as `!?`, a remark, or a variation.
    fn open_bracket<'a>(&mut self, inside: &'a str, tokens: &mut Vec<Token>) -> &'a str {
        if let Some(beyond) = inside.trim_start_matches(['!', '?']).strip_prefix(')') {
            push_marks(&inside[..inside.len() - beyond.len() - 1], tokens);
            beyond
        } else if is_remark(inside) {
            self.open_comment(1, inside)
        } else {
            push(Token::VariationStart, inside, tokens)
        }
    }
}

/// What follows the chess moves, later move numbers and whole comments at the start of `text`.
fn skim(text: &str) -> &str {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        let run = |is_part: fn(&u8) -> bool| bytes[at..].iter().take_while(|byte| is_part(byte)).count();
        let length = match bytes[at..] {
            [b' ' | b'.', ..] => Some(1),
            [b'{', ..] => memchr::memchr(b'}', &bytes[at..]).map(|end| end + 1),
            [b'1', b'.', ..] => None,
            [b'1'..=b'9', ..] => {
                Some(run(u8::is_ascii_digit)).filter(|digits| bytes.get(at + digits) == Some(&b'.'))
            }
            [b'a'..=b'h' | b'K' | b'Q' | b'R' | b'B' | b'N' | b'O', ..] => {
                let length = run(|byte| byte.is_ascii_alphanumeric() || b"-=+#".contains(byte));
                Some(length).filter(|length| bytes.get(at + length).is_none_or(|&next| next == b' '))
            }
            _ => None,
        };
        let Some(length) = length else { return &text[at..] };
        at += length;
    }
}

/// Whether there is prose between a `(` and the next bracket or comment.
fn is_remark(inside: &str) -> bool {
    let mut ahead = inside.char_indices().take(LOOKAHEAD);
    let text = match ahead.find(|&(_, c)| "(){;%".contains(c)) {
        Some((end, _)) => &inside[..end],
        None if inside.len() <= LOOKAHEAD => inside,
        None => {
            inside[..inside.floor_char_boundary(LOOKAHEAD)].trim_end_matches(|c: char| !c.is_whitespace())
        }
    };
    text.split_whitespace().any(words::is_prose)
}

/// Whether a line that stands between games is a heading or a note rather than the start of one.
pub fn is_heading(line: &str) -> bool {
    let line = line.trim_start();
    if line.starts_with(['[', '{', ';']) {
        return false;
    }
    let mut tokens = Vec::new();
    Lexer::default().read(line, &mut tokens);
    match &tokens[..] {
        _ if line.starts_with(['(', '#', '=']) => true,
        [Token::Number { dots: 1.., .. }, ..] => false,
        [Token::Move(word), ..] | [Token::Number { .. }, Token::Move(word), ..] => {
            !words::looks_like_move(word)
        }
        [Token::Number { .. }] => true,
        _ => false,
    }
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

/// Reads `7.`, `7...`, `7. …` or dots alone, if the text starts with one of them.
fn push_number<'a>(text: &'a str, tokens: &mut Vec<Token>) -> Option<&'a str> {
    let dotted = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if !dotted.starts_with(['.', '…']) || text.starts_with("0.5") {
        return None;
    }
    let rest = dotted.trim_start_matches(['.', '…', ' ']);
    let dots = dotted[..dotted.len() - rest.len()].replace('…', "...").matches('.').count();
    tokens.extend(text[..text.len() - dotted.len()].parse().map(|value| Token::Number { value, dots }));
    Some(rest)
}

/// Reads one word, and returns what is left of the line.
fn push_word<'a>(text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let (word, rest) = words::split_word(text);
    if let Some(outcome) = Outcome::parse(word.trim_end_matches('.')) {
        tokens.push(Token::End(Some(outcome)));
        return push_closing_remark(rest, tokens);
    }
    if word == "*" {
        tokens.push(Token::End(None));
    } else if let Some(number) = word.strip_prefix('$') {
        let garbled = |_| Token::Garbled(format!("'{word}' is no annotation glyph"));
        tokens.push(number.parse().map_or_else(garbled, Token::Glyph));
    } else if let Some(number) = glyph(word) {
        tokens.push(Token::Glyph(number));
    } else if let Some((mv, remark)) = words::split_glued_remark(word) {
        tokens.extend([Token::Move(mv.to_owned()), Token::Comment(remark.to_owned())]);
    } else {
        push_move(word, tokens);
    }
    rest
}

/// Prose after a result, as in `1-0 White resigned`, goes to the end of the line.
fn push_closing_remark<'a>(rest: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let next = rest.trim_start();
    if !next.starts_with(char::is_alphabetic) || !words::is_prose(words::split_word(next).0) {
        return rest;
    }
    let (remark, rest) = rest.split_at(rest.find(['[', '{', '(', ')']).unwrap_or(rest.len()));
    tokens.extend(comment_token(remark));
    rest
}

fn push_move(word: &str, tokens: &mut Vec<Token>) {
    let (marked, assessment) = words::split_assessment(word);
    // In PDN a star that is joined to a move says that it was forced.
    let body = marked.trim_end_matches(['!', '?', '*']);
    tokens.extend(match body.trim_end_matches(['+', '#']) {
        "" | "e.p." | "ep" => None,
        "0000" | "@@@@" | "Z0" | "--" => Some(Token::Move("--".to_owned())),
        _ => Some(match body.parse() {
            Ok(value) => Token::Number { value, dots: 0 },
            Err(_) => Token::Move(body.replace(' ', "")),
        }),
    });
    push_marks(&marked[body.len()..].replace('*', ""), tokens);
    tokens.extend(assessment.map(Token::Glyph));
}

/// A run of `!` and `?` that has no glyph is kept as a comment.
fn push_marks(marks: &str, tokens: &mut Vec<Token>) {
    tokens.extend(glyph(marks).map(Token::Glyph).or_else(|| comment_token(marks)));
}
