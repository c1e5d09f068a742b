//! Puzzles from a line of EPD, and from a PGN or PDN record with a set-up.

use diarch_search::Verdict;

use super::stipulation::refuse_fairy;
use super::{Answer, Puzzle};
use crate::adviser::{Advised, Situation};
use crate::record::{Epd, Record};

pub fn from_epd<G: Advised>(line: &str, default_id: String) -> Result<Puzzle<G>, String> {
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

/// The first move is the answer, since later ones often have equals. With no moves the result is.
pub fn from_record<G: Advised>(record: &Record<G>, default_id: String) -> Result<Puzzle<G>, String> {
    if record.tags.get("FEN").is_none_or(str::is_empty) {
        return Err(
            "this game has no FEN tag, so it is no puzzle; `diarch analyse` takes whole games".to_owned()
        );
    }
    let remarks = record.line.comments.iter().map(String::as_str);
    record.tags.iter().map(|(_, value)| value).chain(remarks).try_for_each(refuse_fairy)?;
    let best = Vec::from_iter(record.line.plies.first().and_then(|ply| ply.mv));
    let verdict = record.outcome.filter(|_| best.is_empty()).map(|outcome| {
        [Verdict::Loss, Verdict::Draw, Verdict::Win][outcome.half_points(record.start.side_to_move())]
    });
    let id =
        record.tags.get("Event").filter(|name| !["", "?"].contains(name)).map_or(default_id, str::to_owned);
    Ok(Puzzle::new(id, Situation::new(record.start), Answer { best, verdict, ..Answer::default() }))
}
