//! Puzzles from a line of EPD.

use diarch_search::Verdict;

use super::stipulation::refuse_fairy;
use super::{Answer, Puzzle};
use crate::analysis::{Analysable, Situation};
use crate::record::Epd;

pub fn from_epd<G: Analysable>(line: &str, default_id: String) -> Result<Puzzle<G>, String> {
    let epd = Epd::<G>::parse(line, false).map_err(|error| error.0)?;
    refuse_fairy(line)?;
    let position = epd.position;
    let operands = |opcode: &str| {
        let operations = epd.operations.iter().filter(|(own, _)| own.eq_ignore_ascii_case(opcode));
        operations.flat_map(|(_, operands)| operands.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")
    };
    let moves = |opcode: &str, text: &str| -> Result<Vec<_>, String> {
        let read = |word| position.parse_move(word).map_err(|error| format!("{opcode}: {error}"));
        move_words(text).map(read).collect()
    };
    let number = |opcode: &str, text: &str| -> Result<Option<i32>, String> {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        let read =
            |text: &str| text.parse::<i16>().map_err(|_| format!("{opcode}: '{text}' is not a number"));
        Ok(text.map(read).transpose()?.map(i32::from))
    };

    let best = operands("bm");
    let mut answer = Answer { avoid: moves("am", &operands("am"))?, ..Answer::default() };
    match best.strip_prefix('#') {
        Some(length) => answer.mate = number("bm", length)?,
        None => (answer.best, answer.mate) = (moves("bm", &best)?, number("dm", &operands("dm"))?),
    }
    // Tables of distances write a draw as 0.
    if position.count_moves() > 0 && answer.mate.take_if(|&mut moves| moves == 0).is_some() {
        answer.verdict = Some(Verdict::Draw);
    }
    if let Some(result) = number("wdl", &operands("wdl"))? {
        answer.verdict =
            Some([Verdict::Loss, Verdict::Draw, Verdict::Win][(result.clamp(-2, 2) / 2 + 1) as usize]);
    }
    let marks = operands("c0");
    let mark = |pair: &str| {
        let (mv, points) = pair.trim().rsplit_once('=')?;
        Some((position.parse_move(mv).ok()?, points.parse().ok()?))
    };
    answer.points = marks.split(',').map(mark).collect::<Option<_>>().unwrap_or_else(|| {
        let (names, points) = (moves("c7", &operands("c7")).unwrap_or_default(), operands("c8"));
        names.into_iter().zip(points.split(' ').map_while(|points| points.parse().ok())).collect()
    });

    let id = Some(operands("id")).filter(|id| !id.is_empty()).unwrap_or(default_id);
    // Suites with part marks name their themes in their ids: `STS(v1.0) Undermine.001`.
    let theme = id.rsplit_once('.').filter(|_| !answer.points.is_empty()).map(|(theme, _)| theme.to_owned());
    Ok(Puzzle { themes: Vec::from_iter(theme), ..Puzzle::new(id, Situation::new(position), answer) })
}

/// Some suites set check marks apart from their moves.
fn move_words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ','])
        .filter(|word| word.contains(char::is_alphanumeric) && !["e.p.", "or"].contains(word))
}
