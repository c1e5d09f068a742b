//! What `--prove` prints, in the manner of a problem magazine.

use super::view::field;
use super::work::Findings;
use crate::adviser::Advised;
use crate::puzzle::{Defence, Finding, Play};
use crate::record::Kind;

pub fn report<G: Advised>(findings: &Findings<G>) -> String {
    let Some(composition) = &findings.composition else { return String::new() };
    let position = findings.puzzle.situation.position();
    let win = if G::KIND == Kind::Chess { "mate" } else { "win" };
    let mut page = field(
        "proof",
        &match composition.finding {
            Finding::Shortest(moves) => format!("a {win} in {moves} is the shortest"),
            Finding::NoWin(moves) => format!("there is no {win} in {moves} or fewer"),
            Finding::AtLeast(1) => "none".to_owned(),
            Finding::AtLeast(moves) => format!("there is no {win} in {} or fewer", moves - 1),
        },
    );
    let key =
        |(moves, key): &(u32, Play<G::Move>)| format!("{} ({win} in {moves})", position.record_move(key.mv));
    match &composition.keys.iter().map(key).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => page += &field("key", only),
        keys => page += &field("keys", &format!("{}: the problem is cooked", keys.join(", "))),
    }
    for &(mv, defence) in &composition.tries {
        let names = position.write_line(&[mv, defence], G::record_move);
        page += &field("try", &format!("1. {}? but 1... {}!", names[0], names[1]));
    }
    if !composition.is_complete {
        page += &field("unfinished", "the limits ran out, so there may be more than is shown");
    }
    for (_, key) in &composition.keys {
        page += "\n";
        write_play(&mut page, &position, key, 1);
    }
    page + "\n"
}

fn write_play<G: Advised>(page: &mut String, position: &G, play: &Play<G::Move>, number: usize) {
    let names = |position: &G, number: usize, moves: &[G::Move]| {
        moves
            .iter()
            .map(|&mv| format!("{number}. {}", position.record_move(mv)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let next = position.after(play.mv);
    *page += &names(position, number, &[play.mv]);
    *page += if number == 1 { "!" } else { "" };
    if !play.duals.is_empty() {
        *page += &format!("  dual: {}", names(position, number, &play.duals));
    }
    if play.is_zugzwang {
        *page += "  zugzwang";
    } else if let Some(passed) = next.passed().filter(|_| !play.threats.is_empty()) {
        *page += &format!("  threat: {}", names(&passed, number + 1, &play.threats));
    }
    *page += "\n";
    for Defence { mv, answer } in &play.defences {
        *page += &format!("{}{number}... {} ", "    ".repeat(number), next.record_move(*mv));
        write_play(page, &next.after(*mv), answer, number + 1);
    }
}
