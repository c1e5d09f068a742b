//! A tag as people and programs write it.

use unicode_normalization::UnicodeNormalization;

pub const QUOTES: [char; 3] = ['"', '“', '”'];

/// The name, the value and what follows the tag. Many programs escape nothing, so a value ends only
/// at a quote that stands before the `closer`.
pub fn split_tag(text: &str, closer: char) -> Option<(&str, String, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?);
    let rest = Some(rest.trim_start()).filter(|_| !name.is_empty())?;
    let Some(quoted) = rest.strip_prefix(QUOTES) else {
        let (value, rest) = rest.split_once(closer)?;
        return Some((name, value.trim().trim_matches('\'').to_owned(), rest));
    };
    // Nearly every tag is this plain.
    if let Some((value, rest)) = quoted.split_once('"')
        && let Some(rest) = rest.strip_prefix(closer).filter(|_| value.is_ascii() && !value.contains('\\'))
    {
        return Some((name, value.trim().to_owned(), rest));
    }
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

/// Whether the line starts with a tag that has its quotes, as the first line of a game does.
pub fn starts_with_tag(line: &str) -> bool {
    let Some(text) = line.trim_start().strip_prefix('[') else { return false };
    let after_name = |name: &str| text[name.len()..].trim_start();
    split_tag(text, ']').is_some_and(|(name, ..)| after_name(name).starts_with(QUOTES))
}

/// One spelling for names that look alike: accents composed, plain spaces, and no invisible marks.
pub fn normalise_name(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.to_owned();
    }
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}');
    name.replace(is_invisible, "").split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}
