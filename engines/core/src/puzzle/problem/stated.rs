//! Finds the stipulation that an EPD line or a record states.

use diarch_search::{Genre, Rules, Stipulation};

use super::Problem;
use crate::analysis::Analysable;
use crate::puzzle::Puzzle;
use crate::record::{Epd, GameKind, Record};

pub const STIPULATION_TAG: &str = "Stipulation";

/// The kinds of problem that a search would answer wrongly, with the letters of their stipulations.
const KINDS: [(&str, &str); 8] = [
    ("helpmate", "h#"),
    ("selfmate", "s#"),
    ("reflexmate", "r#"),
    ("helpstalemate", "h="),
    ("selfstalemate", "s="),
    ("helpselfmate", "hs#"),
    ("serieshelpmate", "ser-h#"),
    ("seriesselfmate", "ser-s#"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub problem: Problem,
    /// The colours are exchanged.
    is_half_duplex: bool,
}

impl Statement {
    /// A stipulation, perhaps with the number of solutions, as in `h#2 2.1.1.1` or `h#2 2 solutions`.
    pub fn read(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let (stipulation, rest) =
            match (first.trim_end_matches([',', ';', '.']).parse(), text.parse::<Stipulation>()) {
                (Ok(stipulation), _) => (stipulation, rest),
                (_, whole) => (whole.map_err(|error| error.0)?, ""),
            };
        let words: Vec<_> =
            rest.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|it| !it.is_empty()).collect();
        let counted =
            words.windows(2).find(|pair| pair[1].starts_with("sol")).and_then(|pair| pair[0].parse().ok());
        let branches = |word: &&str| {
            let numbers = word.split('.').filter(|it| !it.is_empty()).map(|number| number.parse::<u8>().ok());
            numbers
                .map(|number| number.map(u64::from))
                .try_fold(1_u64, |all, number| all.checked_mul(number?))
        };
        let dotted = || words.iter().filter(|word| word.matches('.').count() > 1).find_map(branches);
        let problem =
            Problem { intended: counted.or_else(dotted).unwrap_or(1).max(1), ..Problem::new(stipulation) };
        Ok(Self { problem, is_half_duplex: words.contains(&"halfduplex") })
    }

    /// Some suites write it where the best move belongs, and from there it is removed.
    pub fn take_from<G: Analysable>(epd: &mut Epd<G>) -> Result<Option<Self>, String> {
        if let Some(text) = epd.operands("stip").or_else(|| epd.operands("stipulation")) {
            return Self::read(&text).map(Some);
        }
        let found = Self::first(epd.operations.iter().map(|(opcode, operands)| match opcode.as_bytes() {
            [b'c', b'0'..=b'9'] => Self::in_comment(&operands.join(" ")),
            _ => Self::in_name(&format!("{opcode} {}", operands.join(" "))),
        }));
        epd.operations
            .retain(|(opcode, operands)| opcode != "bm" || !looks_like_stipulation(&operands.concat()));
        found
    }

    pub fn in_record<G: Analysable>(record: &Record<G>) -> Result<Option<Self>, String> {
        if let Some(text) = record.tags.get(STIPULATION_TAG).filter(|text| !["", "?"].contains(text)) {
            return Self::read(text).map(Some);
        }
        let in_comments = record.line.comments.iter().map(|comment| Self::in_comment(comment));
        Self::first(record.tags.iter().map(|(_, value)| Self::in_name(value)).chain(in_comments))
    }

    /// From a comment, which may be a stipulation or have one among its words.
    fn in_comment(text: &str) -> Result<Option<Self>, String> {
        let is_direct = text.trim().starts_with(['#', '=']) && !text.trim().contains(' ');
        Self::read(text).ok().filter(|_| is_direct).map_or_else(|| Self::in_name(text), |it| Ok(Some(it)))
    }

    /// From other text, in which `#3` is likelier to be a number than a stipulation.
    fn in_name(text: &str) -> Result<Option<Self>, String> {
        let text = text.to_lowercase().replace("series ", "series").replace("series-", "series");
        let text = ["help", "self", "reflex"].iter().fold(text, |text, kind| {
            text.replace(&format!("{kind} mate"), &format!("{kind}mate")).replace(&format!("{kind}-"), kind)
        });
        let words: Vec<_> = text.split(|c: char| c.is_whitespace() || "\"();:[]".contains(c)).collect();
        if let Some(place) = words.iter().position(|word| looks_like_stipulation(word)) {
            return Self::read(&words[place..].join(" ")).map(Some);
        }
        let named = |(place, word): (usize, &&str)| {
            Some((place, KINDS.iter().find(|(name, _)| word.starts_with(name))?))
        };
        let Some((place, (name, letters))) = words.iter().enumerate().find_map(named) else {
            return Ok(None);
        };
        match words[place + 1..] {
            ["in", moves, ..] if moves.starts_with(char::is_numeric) => {
                Self::read(&format!("{letters}{moves}")).map(Some)
            }
            _ => Err(format!(
                "this is a {name}, but its length is not given: add --stipulation, such as {letters}2"
            )),
        }
    }

    /// The first of `found`. One text may name the kind without a length if another has the stipulation.
    fn first(found: impl Iterator<Item = Result<Option<Self>, String>>) -> Result<Option<Self>, String> {
        found.filter_map(Result::transpose).min_by_key(Result::is_err).transpose()
    }

    /// Either side may start in direct play, as it may in any puzzle.
    fn fitted_to<G: Rules>(self, position: &G) -> Result<Problem, String> {
        let (stipulation, usual) = (self.problem.stipulation, self.problem.stipulation.usual_starter());
        let starter = if self.is_half_duplex { !usual } else { usual };
        if stipulation.genre == Genre::Direct || position.side_to_move() == starter {
            return Ok(self.problem);
        }
        let [starter, mover] = [starter, !starter].map(|side| G::COLOURS[side.index()]);
        Err(format!("{starter} starts in {stipulation}, but {mover} is to move"))
    }
}

impl<G: Analysable> Puzzle<G> {
    /// With a `given` stipulation the side to move starts, and what the file has `stated` is of no account.
    pub(in crate::puzzle) fn stipulated(
        self,
        given: Option<Stipulation>,
        stated: Result<Option<Statement>, String>,
    ) -> Result<Self, String> {
        let problem = match (G::KIND, given) {
            (GameKind::Checkers, Some(_)) => {
                return Err("only chess positions can have a stipulation".to_owned());
            }
            (GameKind::Checkers, None) => None,
            (GameKind::Chess, Some(given)) => Some(Problem::new(given)),
            (GameKind::Chess, None) => {
                stated?.map(|it| it.fitted_to(&self.situation.position())).transpose()?
            }
        };
        let intended = |problem: Problem| problem.intended.max(self.answer.best.len() as u64);
        Ok(Self {
            problem: problem.map(|problem| Problem { intended: intended(problem), ..problem }),
            ..self
        })
    }
}

/// Like `h#2`, `hs#3` or `ser-s=5`, whether or not it can be solved, and unlike `Qh7#` or `h4=10`.
fn looks_like_stipulation(word: &str) -> bool {
    word.split_once(['#', '=', '‡']).is_some_and(|(prefix, length)| {
        let kind = prefix.strip_prefix("ser").map(|kind| kind.trim_start_matches(['-', '.']));
        let is_known = kind == Some("") || ["h", "s", "r", "hs"].contains(&kind.unwrap_or(prefix));
        is_known && length.starts_with(char::is_numeric)
    })
}

/// Whether [`Statement::read`] makes something of this word after a stipulation.
fn qualifies_stipulation(word: &str) -> bool {
    let letters = word.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    letters.is_empty() || letters.starts_with("sol") || letters == "halfduplex"
}

/// A line of chess without the stipulation that follows its FEN, and that stipulation. If the FEN has no
/// side to move, it gets the usual one.
pub fn split_off_stipulation(line: &str) -> Option<(String, &str)> {
    let is_field = |word: &str| {
        word != "c0" && word.chars().all(|c| c.is_ascii_digit() || "-–wKQkqabcdefghABCDEFGHW".contains(c))
    };
    let (head, operations) = line.split_at(line.find(';').unwrap_or(line.len()));
    let words: Vec<_> = head.split_whitespace().collect();
    let fields = 1 + words.iter().skip(1).take(5).take_while(|word| is_field(word)).count();
    let first = words.get(fields)?.to_lowercase();
    if !first.starts_with(['#', '=']) && !looks_like_stipulation(&first) {
        return None;
    }
    let after = |count| words[..count].iter().fold(head, |rest, word| &rest.trim_start()[word.len()..]);
    // Any other word is left to be read as an operation, or named as none.
    let qualifiers = words[fields + 1..].iter().take_while(|word| qualifies_stipulation(word)).count();
    let (rest, others) = (after(fields), after(fields + 1 + qualifiers));
    let stated = &rest[..rest.len() - others.len()];
    let starter = Statement::read(stated).map_or(0, |it| it.problem.stipulation.usual_starter().index());
    let side = if fields == 1 { [" w", " b"][starter] } else { "" };
    Some((format!("{}{side} ;{others}{operations}", words[..fields].join(" ")), stated))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_comment(text: &str) -> Result<Option<(String, u64)>, String> {
        Ok(Statement::in_comment(text)?.map(|it| (it.problem.stipulation.to_string(), it.problem.intended)))
    }

    #[test]
    fn a_stipulation_after_a_fen_takes_only_its_own_words() {
        for (tail, stated, others) in [
            ("#7 dm 9; id a", " #7", " dm 9; id a"),
            ("h#2 (2 solutions) Loyd", " h#2 (2 solutions)", " Loyd"),
            ("h#2 2.1.1.1 HalfDuplex", " h#2 2.1.1.1 HalfDuplex", ""),
        ] {
            let line = format!("k7/8/8/8/8/8/8/KR6 b {tail}");
            let expected = (format!("k7/8/8/8/8/8/8/KR6 b ;{others}"), stated);
            assert_eq!(split_off_stipulation(&line), Some(expected));
        }
    }

    #[test]
    fn a_stipulation_is_found_among_other_words() {
        for (text, stipulation, intended) in [
            ("#2", "#2", 1),
            ("=1", "=1", 1),
            ("Loyd, S#3.", "s#3", 1),
            ("Help-mate in 2", "h#2", 1),
            ("Series helpmate in 7", "ser-h#7", 1),
            ("ser-h#5", "ser-h#5", 1),
            ("h#2 2.1.1.1", "h#2", 2),
            ("h=2.5 (3 solutions)", "h=2.5", 3),
        ] {
            assert_eq!(in_comment(text), Ok(Some((stipulation.to_owned(), intended))), "{text}");
        }
        for text in ["Gould's #1", "Problems #4", "Qh7#", "Smith, R #12", "h4=10, f5=3", "#4 of the set"] {
            assert_eq!(in_comment(text), Ok(None), "{text}");
        }
        for (text, cause) in
            [("hs#3", "'hs#3'"), ("A selfmate", "its length is not given"), ("s#2.5", "half move")]
        {
            assert!(in_comment(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
