//! The handshake, options, positions, and input that is odd or wrong.

use std::io::{Seek, Write};
use std::process::Stdio;

use diarch_search::Game;

use crate::support::{Session, after, diarch, text};

#[test]
fn the_handshake_names_the_engine_and_its_options() {
    let lines = Session::start().send("uci").until("uciok");
    assert!(lines[0].starts_with("id name diarch ") && lines[1].starts_with("id author "));
    for option in [
        "Hash type spin default 16 min 1 max 1048576",
        "Threads type spin default 1 min 1 max 1024",
        "Move Overhead type spin default 10 min 0 max 5000",
        "MultiPV type spin default 1 min 1 max 512",
        "Clear Hash type button",
        "Ponder type check default false",
        "UCI_Chess960 type check default false",
        "EvalFile type string default <empty>",
    ] {
        assert!(lines.contains(&format!("option name {option}")), "{option}");
    }
}

#[test]
fn lines_may_be_untidy() {
    let mut session = Session::start();
    let shown = session.ask("\u{feff}debug on\r\n\r\n  position\tstartpos   moves e2e4 \r\nsetoption  name  move overhead  value 50\r\nd\r");
    assert!(
        shown.contains("Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1")
            && !shown.contains("info")
    );
    assert!(session.ask(b"frob\xff\x07nicate").starts_with("info string unknown command"));
    assert!(session.ask("x".repeat(17 << 20)).contains("at most 16 MB"));
}

#[test]
fn counters_and_moves_may_be_missing() {
    let listed = Session::start()
        .ask("position fen 5rk1/2p4p/2p4r/3P4/4p1b1/1Q2NqPp/PP3P1K/R4R2 b - - moves\ngo perft 1");
    assert!(listed.contains("f3g2: 1") && listed.contains("Nodes searched: 36"));
}

#[test]
fn a_game_may_be_very_long() {
    let mut session = Session::start();
    let search = session.search(&format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(300)), "depth 6");
    search.replay("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    assert!(session.ask("d").contains("w KQkq - 1200 601"));
}

#[test]
fn a_broken_position_is_named_and_nothing_is_analysed_in_its_place() {
    let mut session = Session::start();
    for (position, cause) in [
        ("fen 4k3/8/8/8/8/8/8/8 w - - 0 1", "white has no king"),
        ("fen 8/pp5p/kqp5/2P1Br2/5Pb1/P1NQ4/1P4PP/2K2BbR w - - 0 1", "black is in check"),
        (
            "fen rRrRrRRK/RrRrrRrR/rrRrRrRR/rRrRrRrr/RRrRrRrR/rrRrRrRr/rRrRrRrR/krrRRrRr w - - 0 1",
            "64 pieces",
        ),
        ("startpos moves e2e4 e2e4", "move 2: 'e2e4' is illegal"),
        ("", "startpos"),
    ] {
        let search = session.send("position startpos").search(position, "depth 3");
        assert!(search.0[0].starts_with("info string") && search.0[0].contains(cause), "{search:?}");
        assert_eq!(search.best(), "(none)");
    }
    assert_ne!(session.search("startpos", "depth 1").best(), "(none)");
}

#[test]
fn a_broken_option_is_named_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let truncated = folder.path().join("Cut Short.nnue");
    let (shipped, bytes) = (folder.path().join("shipped.nnue"), diarch_chess::Position::network());
    std::fs::write(&shipped, bytes).unwrap();
    std::fs::write(&truncated, &bytes[..5000]).unwrap();
    let for_checkers = concat!(env!("CARGO_MANIFEST_DIR"), "/engines/checkers/network.nnue");

    let mut session = Session::start();
    let evaluation = session.ask("eval");
    for (setting, cause) in [
        ("Hash value 0".to_owned(), "from 1 to"),
        ("Threads value many".to_owned(), "'many'"),
        ("Ponder value maybe".to_owned(), "true or false"),
        ("Contempt value 5".to_owned(), "no option 'Contempt'"),
        (format!("EvalFile value {}", truncated.display()), "Cut Short.nnue: it is cut short"),
        (format!("EvalFile value {for_checkers}"), "for checkers, not chess"),
        ("EvalFile value missing.nnue".to_owned(), "missing.nnue"),
    ] {
        let reply = session.ask(format!("setoption name {setting}"));
        assert!(reply.starts_with("info string") && reply.contains(cause), "{reply}");
    }
    assert_eq!(session.ask("eval"), evaluation);
    assert_eq!(session.ask(format!("setoption name EvalFile value {}\neval", shipped.display())), evaluation);
}

#[test]
fn the_evaluation_is_for_the_mover_and_the_same_for_both_colours() {
    let mut session = Session::start();
    let white = session.ask("position fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\neval");
    let black = session.ask("position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq -\neval");
    assert!(white.starts_with("info string evaluation +"));
    let pawns = after(&white, "evaluation")[0].trim_start_matches('+');
    assert!(white.ends_with(&format!("\nFinal evaluation +{pawns} (white side)\n")), "{white}");
    assert_eq!(
        white.replace("for white", "for black").replace("Final evaluation +", "Final evaluation -"),
        black
    );
}

#[test]
fn a_first_line_of_one_letter_is_answered() {
    Session::start().send("d").until("Checkers:");
}

#[test]
fn a_script_may_be_in_utf16() {
    let script = "\u{feff}position startpos moves e2e4\r\nsetoption name Карпов\r\nd\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&script.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()).unwrap();
        file.rewind().unwrap();
        let said = text(&diarch().stdin(file).output().unwrap().stdout);
        assert!(
            said.starts_with("info string there is no option 'Карпов'\n") && said.contains("/4P3/"),
            "{said}"
        );
    }
}

#[test]
fn the_board_is_shown_with_the_checkers_even_after_a_broken_position() {
    let mut session = Session::start();
    let shown = session.ask("position fen 4k3/8/5N2/8/8/8/8/4R1K1 b\nd");
    assert!(
        shown.contains("\n |   |   |   |   | R |   | K |   | 1\n") && shown.ends_with("\nCheckers: e1 f6"),
        "{shown}"
    );
    let stale = session.ask("position startpos moves e2e5\nd");
    assert!(stale.contains("there is no position") && stale.ends_with(&shown), "{stale}");
}

#[test]
fn the_debug_log_has_the_dialogue_and_the_clocks_decisions() {
    for (arguments, script, logged) in [
        (&[][..], "go wtime 100 btime 100", ["< go wtime 100 btime 100", "clock: ", "> bestmove "]),
        (&["checkers"], "getmove clock 0.1", ["< getmove clock 0.1", "clock: ", "> move "]),
    ] {
        let mut command = diarch();
        command.args(arguments).env("DIARCH_LOG", "debug");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{script}").unwrap();
        let log = text(&child.wait_with_output().unwrap().stderr);
        assert!(logged.iter().all(|part| log.contains(part)), "{log}");
        assert!(log.contains("clock: soft limit") && log.contains("hard limit"), "{log}");
    }
}

#[test]
fn a_script_may_end_its_lines_with_carriage_returns_alone() {
    assert!(Session::start().ask("position startpos moves e2e4\rd\r").contains("/4P3/"));
}
