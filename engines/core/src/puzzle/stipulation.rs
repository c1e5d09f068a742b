//! Problems in which the sides do not play against each other, which a search would answer wrongly.

const KINDS: [(&str, &str); 4] =
    [("h", "helpmate"), ("s", "selfmate"), ("r", "reflexmate"), ("hs", "helpselfmate")];

/// Refuses a text that names such a kind, or has a stipulation such as `h#2`.
pub fn refuse_fairy(text: &str) -> Result<(), String> {
    let text = text.to_lowercase().replace("help mate", "helpmate").replace("self mate", "selfmate");
    let text = text.replace('-', "");
    for word in text.split(|c: char| !c.is_alphanumeric() && !"#'".contains(c)) {
        let stipulated = word.split_once('#').filter(|(_, moves)| moves.starts_with(char::is_numeric));
        let is_named = |&&(letters, name): &&(&str, &str)| {
            word.starts_with(name) || stipulated.is_some_and(|(before, _)| before == letters)
        };
        if let Some((_, name)) = KINDS.iter().find(is_named) {
            return Err(format!("this is a {name}, and only direct play is solved"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::refuse_fairy;

    #[test]
    fn only_other_kinds_of_problem_are_refused() {
        for (text, kind) in
            [("bm h#2", "helpmate"), ("Loyd, S#3", "selfmate"), ("Help-mate in 2", "helpmate")]
        {
            assert!(refuse_fairy(text).unwrap_err().contains(kind), "{text}");
        }
        for text in ["bm #2", "Gould's #1", "Problems #4", "bm Qh7#", "Smith, R #12"] {
            assert_eq!(refuse_fairy(text), Ok(()), "{text}");
        }
    }
}
