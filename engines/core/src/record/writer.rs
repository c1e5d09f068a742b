//! Writes the export format of PGN, and PDN 3.0.

use diarch_search::Side;

use super::{GameKind, Line, Outcome, Record, Recordable};

const WIDTH: usize = 79;

/// How moves are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spelling {
    /// SAN in chess, and captures by their ends in checkers.
    #[default]
    Standard,
    /// As in the engine protocols.
    Protocol,
    /// In chess, the piece and both squares: `Ng1xf3+`.
    Long,
}

impl<G: Recordable> Record<G> {
    /// The whole game, with a blank line after it.
    pub fn write(&self, spelling: Spelling) -> String {
        let result = self.outcome.map_or("*".to_owned(), |outcome| outcome.to_string());
        let mut page = Page { text: self.write_tags(&result) + "\n", spelling, column: 0, opening: false };
        page.line(&self.line, self.start, u64::from(self.start.first_move_number()));
        // PDN keeps the result in its tag alone, because one could be mistaken for a move.
        page.word(if G::KIND == GameKind::Chess { &result } else { "*" });
        page.text + "\n\n"
    }

    fn write_tags(&self, result: &str) -> String {
        let [first, second] = G::PLAYER_TAGS;
        let unknown = |name| if name == "Date" { "????.??.??" } else { "?" };
        let roster = ["Event", "Site", "Date", "Round", first, second]
            .map(|name| (name, self.tags.get(name).unwrap_or(unknown(name))));
        let set_up = self.start.set_up_tags();
        let mut tags = Vec::from(roster);
        // A result that is no `Outcome`, such as a double forfeit, stays as it was written.
        let is_other =
            |tag: &&str| self.outcome.is_none() && !["", "?"].contains(tag) && Outcome::parse(tag).is_none();
        tags.push(("Result", self.tags.get("Result").filter(is_other).unwrap_or(result)));
        tags.extend(set_up.iter().map(|(name, value)| (*name, value.as_str())));
        let mut taken: std::collections::HashSet<_> =
            tags.iter().map(|(name, _)| *name).chain(["SetUp", "FEN"]).map(str::to_ascii_lowercase).collect();
        tags.extend(self.tags.iter().filter(|(name, _)| taken.insert(name.to_ascii_lowercase())));
        tags.iter()
            .map(|(name, value)| format!("[{} \"{}\"]\n", name.replace('-', "_"), escape(value)))
            .collect()
    }
}

fn escape(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

/// Text that wraps between words.
struct Page {
    text: String,
    spelling: Spelling,
    column: usize,
    /// Whether the next word is the first of a variation.
    opening: bool,
}

impl Page {
    fn line<G: Recordable>(&mut self, line: &Line<G::Move>, mut position: G, mut number: u64) {
        self.comments(&line.comments);
        let mut is_interrupted = true;
        for ply in &line.plies {
            let name = match (ply.mv, self.spelling) {
                (None, _) => "--".to_owned(),
                (Some(mv), Spelling::Standard) => position.record_move(mv),
                (Some(mv), Spelling::Protocol) => position.protocol_move(mv),
                (Some(mv), Spelling::Long) => position.long_move(mv),
            };
            self.word(&match position.side_to_move() {
                Side::First => format!("{number}. {name}"),
                Side::Second if is_interrupted => format!("{number}... {name}"),
                Side::Second => name,
            });
            for glyph in &ply.glyphs {
                self.word(&format!("${glyph}"));
            }
            self.comments(&ply.comments);
            let variations = ply.variations.iter().filter(|variation| !variation.plies.is_empty());
            for variation in variations {
                self.opening = true;
                self.line(variation, position, number);
                self.close_variation();
            }
            // People put remarks in brackets too.
            for remark in ply.variations.iter().filter(|variation| variation.plies.is_empty()) {
                self.comments(&remark.comments);
            }
            // PGN repeats the number after an interruption. Some PDN readers lose moves if it is repeated.
            is_interrupted =
                G::KIND == GameKind::Chess && !(ply.comments.is_empty() && ply.variations.is_empty());
            number += u64::from(position.side_to_move() == Side::Second);
            position = ply.played_in(&position);
        }
    }

    fn comments(&mut self, comments: &[String]) {
        for comment in comments {
            let text = format!("{{{}}}", comment.replace('{', "(").replace('}', ")").trim());
            let text = text.replace(char::is_control, " ");
            if text.len() < WIDTH / 2 {
                self.word(&text);
            } else {
                text.split_whitespace().for_each(|word| self.word(word));
            }
        }
    }

    fn close_variation(&mut self) {
        if self.column >= WIDTH {
            self.text.push('\n');
            self.column = 0;
        }
        self.text.push(')');
        self.column += 1;
    }

    fn word(&mut self, word: &str) {
        let bracket = if std::mem::take(&mut self.opening) { "(" } else { "" };
        let length = bracket.len() + word.chars().count();
        // At the start of a line, these would be read as an escape or a tag.
        let may_start_line = !word.starts_with(['%', '[']) || word.starts_with("[%");
        if self.column > 0 {
            let wraps = may_start_line && self.column + 1 + length > WIDTH;
            self.text.push(if wraps { '\n' } else { ' ' });
            self.column = if wraps { 0 } else { self.column + 1 };
        }
        self.text.extend([bracket, word]);
        self.column += length;
    }
}
