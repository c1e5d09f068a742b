//! What a word of movetext looks like. Whether it is a legal move is for the rules to say.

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

/// What stands between the squares of a checkers move, or the scores of a result.
const SIGNS: [char; 8] = ['-', 'x', 'X', '×', ':', '–', '—', '−'];

pub fn glyph(text: &str) -> Option<u8> {
    GLYPHS.iter().find(|(symbol, _)| *symbol == text).map(|&(_, number)| number)
}

pub fn is_numeric_move(word: &str) -> bool {
    let is_square = |text: &str| text.len() <= 2 && matches!(text.parse::<u8>(), Ok(1..));
    word.contains(SIGNS) && word.split(SIGNS).all(is_square)
}

pub fn looks_like_move(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
    is_numeric_move(word) || is_castling(word) || word.len() <= 8 && word.as_bytes().windows(2).any(is_square)
}

fn is_castling(word: &str) -> bool {
    word.starts_with(['O', 'o', '0']) && word.len() > 1 && word.chars().all(|c| "Oo0-–—−".contains(c))
}

/// Whether it is a word of a sentence, which no move, number or glyph is.
pub fn is_prose(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let is_notation = is_castling(word) || ["e.p", "ep", "N", "x"].contains(&word);
    word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric) && !is_notation
}

/// Up to the next space or bracket. A word goes on over the spaces of `11 - 15` and the brackets of `b8(Q)`.
pub fn split_word(text: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit() || c == '½';
    let ends_word = |c: char| c.is_whitespace() || "{}()[;$,".contains(c);
    let mut start = 0;
    loop {
        let end = text[start..].char_indices().skip(1).find(|&(_, c)| ends_word(c));
        let (word, rest) = text.split_at(end.map_or(text.len(), |(index, _)| start + index));
        let (before, after) = match word.strip_suffix(SIGNS) {
            Some(before) => (before.trim_end(), Some(rest)),
            None => (word, rest.trim_start().strip_prefix(SIGNS)),
        };
        start = match after.map(str::trim_start) {
            Some(after) if before.ends_with(is_digit) && after.starts_with(is_digit) => {
                text.len() - after.len()
            }
            _ if is_bracketed_promotion(word, rest) => word.len() + "(Q".len(),
            _ => return (word, rest),
        };
    }
}

fn is_bracketed_promotion(before: &str, after: &str) -> bool {
    matches!(before.trim_end_matches('=').as_bytes(), [.., b'a'..=b'h', b'1' | b'8'])
        && matches!(after.as_bytes(), [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..])
}

/// Parts a move from an assessment that is joined to it, as in `Nf3±`.
pub fn split_assessment(word: &str) -> (&str, Option<u8>) {
    let assessments = GLYPHS.iter().filter(|(symbol, _)| !symbol.contains(['!', '?', 'N']));
    let splits = assessments.filter_map(|&(symbol, number)| Some((word.strip_suffix(symbol)?, Some(number))));
    splits.min_by_key(|(mv, _)| mv.len()).unwrap_or((word, None))
}

/// Some converters have dropped a comment's braces and spaces: `8-11Redoverstepped`.
pub fn split_glued_remark(word: &str) -> Option<(&str, &str)> {
    let (mv, remark) = word.split_at(word.find(|c: char| c.is_alphabetic() && !"xX".contains(c))?);
    let is_text = remark.chars().take_while(|c| c.is_alphabetic()).count() > 3;
    (is_text && is_numeric_move(mv)).then_some((mv, remark))
}
