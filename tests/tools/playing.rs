//! `play`

use crate::Folder;

const TWO_PEOPLE: &str = "play --side white --name Ann --opponent Bo --save g.pgn";

#[test]
fn a_game_is_saved_resumed_and_counted_by_the_ladder() {
    let earlier = "[White \"Bo\"] [Black \"Cy\"]\n1. e4 1-0";
    let folder = Folder::with("g.pgn", earlier);
    folder.run_with_input(TWO_PEOPLE, "1. f3\ne7e5\nd4\nundo\ng2-g4\n").says(0, &["[P]", "--resume g.pgn"]);
    let run = folder.run_with_input("play --resume g.pgn", "draw\nno\nqh4\n");
    run.says(0, &["Ann declines the draw", "Black mates: 0-1"]);
    assert!(!run.stdout.contains('\x1b'));
    let saved = folder.read("g.pgn");
    assert!(saved.starts_with(earlier) && saved.matches("1. f3 e5 2. g4").count() == 1, "{saved}");
    folder.run("ladder g.pgn --json").says(0, &[r#"{"name":"Bo","points":19,"level":null,"games":2"#]);
    folder.run("play --resume g.pgn").says(2, &["is over"]);
}

#[test]
fn a_ballot_is_named_and_cannot_be_taken_back() {
    let folder = Folder::with("g.pdn", "");
    folder
        .run_with_input("play --ballot 68 --opponent Bo --save g.pdn", "undo\n24-20\n")
        .says(0, &["ACF 68, White Doctor: 10-14 22-18 12-16", "There is no move to take back"]);
    assert!(folder.read("g.pdn").contains("[Opening \"ACF 68, White Doctor\"]"));
    folder.run("play --ballot 175").says(2, &["from 1 to 174"]);
    folder.run("play --ballot random --game chess").says(2, &["only checkers"]);
}

#[test]
fn an_illegal_move_is_explained() {
    let folder = Folder::with("g.pgn", "");
    let run = folder.run_with_input(
        &format!("{TWO_PEOPLE} --fen 4r1k1/8/8/8/8/8/3PN3/4K2R_w_-_-_0_1"),
        "Nc3\nd5\nQa4\nO-O\nKd2\nhello\n",
    );
    run.says(
        0,
        &["e2 is pinned", "can reach d5", "has no such piece", "castling needs", "own piece", "not a move"],
    );
    let checkers = "play --game checkers --side black --opponent Bo --save g.pdn";
    folder
        .run_with_input(checkers, "11-15\n22 18\n9-13\nresign\n")
        .says(0, &["a capture is compulsory: 15x22", "Black resigns: 0-1"]);
}

#[test]
fn the_engine_replies_hints_and_takes_a_draw_only_when_it_is_not_ahead() {
    let folder = Folder::with("g.pgn", "");
    let against_engine = |fen: &str, input| {
        folder.run_with_input(&format!("play --side white --level 3 --save g.pgn --fen {fen}"), input)
    };
    against_engine("7k/8/6K1/8/8/8/8/R7_w", "hint\ndraw\n").says(0, &["Try Ra8#", "Draw by agreement"]);
    against_engine("7k/8/8/8/8/1r6/r7/6K1_w", "draw\nKh1\n")
        .says(0, &["declines", "diarch level 3 plays Rb1#"]);
}

#[test]
fn a_person_may_have_the_engines_name() {
    let folder = Folder::with("g.pgn", "");
    let start = "play --side white --name diarch_level_0 --level 0 --save g.pgn";
    for (command, input) in [(start, "e4\n"), ("play --resume g.pgn", "Ke2\n")] {
        let run = folder.run_with_input(command, input);
        run.says(0, &["diarch level 0 (white)> "]);
        assert_eq!(run.stdout.matches(" plays ").count(), 1, "{}", run.stdout);
    }
}

#[test]
fn a_flag_falls_while_nothing_is_typed() {
    let folder = Folder::with("g.pgn", "");
    let mut child = folder.command(&format!("{TWO_PEOPLE} --clock 0.1")).spawn().unwrap();
    let _keyboard = child.stdin.take();
    assert!(child.wait().unwrap().success());
    assert!(folder.read("g.pgn").contains("{White loses on time} 0-1"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_game_keeps_its_moves_and_its_clocks() {
    use std::io::{BufRead, BufReader, Write};

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::with("g.pgn", "");
    let mut child = folder.command(&format!("{TWO_PEOPLE} --clock 90:00+600")).spawn().unwrap();
    let (mut keyboard, mut screen) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    keyboard.write_all(b"e4\n").unwrap();
    screen.find(|line| line.as_ref().unwrap().contains("[P]")).unwrap().unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(child.wait().unwrap().success());
    folder.run("play --resume g.pgn").says(0, &["Bo (black, ", "against 109:"]);
}
