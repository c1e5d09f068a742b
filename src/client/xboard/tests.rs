use super::*;
use crate::client::Clocks;

fn with_features(words: &[&str]) -> Xboard {
    let mut xboard = Xboard::default();
    words.iter().for_each(|word| _ = xboard.features.take(word));
    xboard
}

#[test]
fn options_go_by_the_features() {
    let Xboard { features, .. } = with_features(&[
        "memory=1",
        "egt=gaviota,syzygy",
        "option=Own Book -check 0",
        "option=Clear -button",
    ]);
    for (name, value, command) in [
        ("Hash", "64", "memory 64"),
        ("SyzygyPath", "/tb", "egtpath syzygy /tb"),
        ("own book", "true", "option Own Book=1"),
        ("Clear", "true", "option Clear"),
    ] {
        assert_eq!(features.command(name, value), Ok(Some(command.to_owned())));
    }
    assert_eq!(features.command("Threads", "2"), Err("has no option 'Threads'".to_owned()));
}

#[test]
fn a_position_is_edited_if_there_is_no_setboard() {
    let position = Chess::from_fen("r3k3/8/8/8/8/8/8/4K2R b K - 7 30").unwrap();
    let commands = |features: &[&str]| with_features(features).position_commands(&position).join(" ");
    assert_eq!(commands(&["setboard=1"]), "setboard r3k3/8/8/8/8/8/8/4K2R b K - 7 1");
    assert_eq!(commands(&["xedit=1"]), "a2a3 edit # Ke1 Rh1 c Ra8- Ke8 .");
}

#[test]
fn the_time_control_counts_the_moves_of_the_opening() {
    let mut xboard = Xboard { plies: 17, ..Xboard::default() };
    let mut commands = |plies, moves_to_go| {
        let (left, increment) = ([Some(Duration::from_millis(90_259)); 2], [Duration::from_millis(250); 2]);
        let clocks = Some(Clocks { left, increment, moves_to_go: Some(moves_to_go) });
        xboard.plies = plies;
        xboard.time_commands(&Limits { clocks, ..Limits::default() }, Side::Second).join(", ")
    };
    assert_eq!(commands(17, 40), "level 48 1:30 0.25, time 9025, otim 9025");
    assert_eq!(commands(95, 1), "time 9025, otim 9025");
    assert_eq!(commands(97, 40), "level 88 1:30 0.25, time 9025, otim 9025");
}

#[test]
fn thinking_is_read_in_any_notation() {
    for (line, score, moves) in [
        ("9. -35 120 48000 12... Nf6 13.Bg5 <HT>", Score::Cp(-35), "Nf6 Bg5"),
        ("9 100003 120 48000 14 400000 0\td1h5 g7g6", Score::Mate(3), "d1h5 g7g6"),
        ("9& -100002 120 48000", Score::Mate(-2), ""),
    ] {
        let mut info = SearchInfo::default();
        assert_eq!(Xboard::default().hear(line, &mut info), Heard::Other);
        assert_eq!((info.depth, info.score, info.nodes), (Some(9), Some(score), Some(48_000)));
        assert_eq!(info.line, moves);
    }
}

#[test]
fn only_the_refusal_of_a_move_is_a_claim() {
    let mut xboard = Xboard { last_move_sent: "e2e4".to_owned(), ..Xboard::default() };
    let mut hear = |line| xboard.hear(line, &mut SearchInfo::default());
    assert_eq!(hear("Illegal move (in check):e2e4"), Heard::Claim(Claim::IllegalMove));
    assert_eq!(hear("Illegal move: otim"), Heard::Other);
    assert_eq!(hear("1. ... e5"), Heard::Move("e5".to_owned()));
}
