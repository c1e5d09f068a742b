//! Puzzles from a line of EPD.

use diarch_search::Verdict;

use super::{Answer, Puzzle};
use crate::analysis::{Analysable, Situation};
use crate::record::{Epd, Recordable};

pub fn from_epd<G: Analysable>(
    epd: &Epd<G>,
    default_id: String,
    warn: impl Fn(String),
) -> Result<Puzzle<G>, String> {
    let situation = Situation { start: epd.position, moves: epd.moves().map_err(|error| error.0)? };
    let operations = Operations { epd, position: situation.position() };
    let answer = Answer { points: operations.points(&warn), ..operations.answer(&warn)? };
    let id = epd.operands("id").filter(|id| !id.is_empty()).unwrap_or(default_id);
    // Suites with part marks name their themes in their ids: `STS(v1.0) Undermine.001`.
    let theme = id.rsplit_once('.').filter(|_| !answer.points.is_empty()).map(|(theme, _)| theme.to_owned());
    Ok(Puzzle { themes: Vec::from_iter(theme), ..Puzzle::new(id, situation, answer) })
}

struct Operations<'a, G> {
    epd: &'a Epd<G>,
    /// The one in which the solver moves.
    position: G,
}

impl<G: Recordable> Operations<'_, G> {
    fn answer(&self, warn: impl Fn(String)) -> Result<Answer<G::Move>, String> {
        let mut answer = Answer { avoid: self.moves("am")?, ..Answer::default() };
        match self.epd.operands("bm").as_deref().and_then(|best| best.strip_prefix('#')) {
            Some(length) => answer.mate = Some(number("bm", length)?),
            None => (answer.best, answer.mate) = (self.moves("bm")?, self.number("dm")?),
        }
        if let Some(other) = self.number("dm")?.filter(|&moves| Some(moves) != answer.mate) {
            warn(format!("dm {other} is passed over, since bm gives another length"));
        }
        // Tables of distances write a draw as 0.
        if self.position.count_moves() > 0 && answer.mate.take_if(|&mut moves| moves == 0).is_some() {
            answer.verdict = Some(Verdict::Draw);
        }
        if let Some(result) = self.number("wdl")? {
            answer.verdict =
                Some([Verdict::Loss, Verdict::Draw, Verdict::Win][(result.clamp(-2, 2) / 2 + 1) as usize]);
        }
        Ok(answer)
    }

    fn moves(&self, opcode: &str) -> Result<Vec<G::Move>, String> {
        let Some(text) = self.epd.operands(opcode) else { return Ok(Vec::new()) };
        alternatives(&self.position, &text).map_err(|cause| format!("{opcode}: {cause}"))
    }

    fn number(&self, opcode: &str) -> Result<Option<i32>, String> {
        self.epd.operands(opcode).map(|text| number(opcode, &text)).transpose()
    }

    /// `c0 "f5=10, Be5=2"`, or else moves in `c7` and their points in `c8`. Other suites keep prose there.
    fn points(&self, warn: impl Fn(String)) -> Vec<(G::Move, u32)> {
        let [c0, c7, c8] = ["c0", "c7", "c8"].map(|opcode| self.epd.operands(opcode).unwrap_or_default());
        let in_c0: Vec<_> = c0.split(',').map(|pair| pair.rsplit_once('=').unwrap_or((pair, ""))).collect();
        let in_c7 = c7.split_whitespace().zip(c8.split_whitespace().chain(std::iter::repeat(""))).collect();
        let read = |&(mv, points): &(&str, &str)| {
            Some((self.position.parse_move(mv).ok()?, points.trim().parse().ok()?))
        };
        for (opcode, pairs) in [("c0", in_c0), ("c7", in_c7)] {
            let points: Vec<_> = pairs.iter().filter_map(read).collect();
            if points.len() == pairs.len() {
                return points;
            } else if !points.is_empty() {
                warn(format!("{opcode}: not all of the moves and their points can be read, so none counts"));
            }
        }
        Vec::new()
    }
}

fn number(opcode: &str, text: &str) -> Result<i32, String> {
    let number = text.trim().replace(['–', '−'], "-").parse::<i16>();
    number.map(i32::from).map_err(|_| format!("{opcode}: '{}' is not a number", text.trim()))
}

/// One or more moves, any of which could be played in `position`.
pub fn alternatives<G: Recordable>(position: &G, text: &str) -> Result<Vec<G::Move>, String> {
    let words = move_words(text);
    if words.is_empty() {
        return Err("no move is given".to_owned());
    }
    words.iter().map(|word| position.parse_move(word).map_err(|error| error.to_string())).collect()
}

/// Leaves out move numbers, and the check marks that some suites set apart from their moves.
pub fn move_words(text: &str) -> Vec<String> {
    let joined = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let unnumbered = |word: &str| {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.starts_with(['.', '…']) {
            after_digits.trim_start_matches(['.', '…'])
        } else {
            word
        }
        .to_owned()
    };
    let words = joined.split(|c: char| c.is_whitespace() || c == ',').map(unnumbered);
    words
        .filter(|word| word.contains(char::is_alphanumeric) && !["e.p.", "ep", "or"].contains(&word.as_str()))
        .collect()
}
