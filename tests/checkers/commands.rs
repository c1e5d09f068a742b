//! Questions, settings and bad input.

use std::fs;

use crate::{Engine, OPENING_MOVES};

#[test]
fn the_engine_describes_itself() {
    let mut engine = Engine::start();
    assert_eq!(engine.ask("name"), format!("diarch {}", env!("CARGO_PKG_VERSION")));
    assert!(engine.ask("about").contains("English checkers"));
    assert!(engine.ask("help").contains("getmove"));
    for (key, value) in [("protocolversion", "2"), ("gametype", "21"), ("book", "0"), ("colour", "?")] {
        assert_eq!(engine.ask(format!("get {key}")), value);
    }
    assert_eq!(engine.ask("set colour blue"), "?");
    assert_eq!(engine.last_words(), [""; 0]);
}

#[test]
fn settings_read_back() {
    let mut engine = Engine::start();
    for (key, value) in [("hashsize", "3"), ("searchthreads", "2"), ("enable_wld", "0"), ("allscores", "1")] {
        assert_eq!(engine.ask(format!("set {key} {value}")), "ok");
        assert_eq!(engine.ask(format!("get {key}")), value);
    }
    assert_eq!([engine.ask("set book 2"), engine.ask("get book")], ["ok", "2"]);
    let default_folder = engine.ask("get dbpath");
    assert!(engine.ask(format!("set dbpath {default_folder}")).starts_with("ok "));
}

#[test]
fn untidy_input_is_the_same_as_tidy() {
    let mut engine = Engine::start();
    let tidy = engine.fen_after("B:W21-32:B1-12 moves 11-15 22-18 15x22");
    for line in [
        "position start moves 11-15 22-18 15x22",
        "\u{feff}  POSITION\tStart  Moves 11-15 22-18 15X22 \r",
        "\n\r\nposition startpos moves 1. 11-15 22-18 2.15-22",
        "position fen b: w21-32: b1-12. moves 11 - 15, 22 - 18, 15 x 22!",
    ] {
        assert_eq!([engine.ask("newgame"), engine.ask(line)], ["ok", "ok"]);
        assert_eq!(engine.fen(), tidy, "{line}");
    }
}

#[test]
fn bad_input_gets_one_error_line_and_changes_nothing() {
    let mut engine = Engine::start();
    let settings = |engine: &mut Engine| {
        ["hashsize", "searchthreads", "dbpath", "enable_wld"].map(|key| engine.ask(format!("get {key}")))
    };
    let before = settings(&mut engine);
    for (line, cause) in [
        ("dance", "unknown command 'dance'"),
        ("position", "expected position start"),
        ("position start 11-15", "expected position start"),
        ("position fen", "bad FEN"),
        ("position start moves 11-15 pass", "move 2: 'pass' is not a move"),
        ("moves 11-15", "takes no arguments"),
        ("islegal", "needs a move"),
        ("get", "needs a key"),
        ("set hashsize", "from 1 to"),
        ("set hashsize 0", "from 1 to"),
        ("set hashsize 99999999999", "from 1 to"),
        ("set searchthreads -1", "from 1 to"),
        ("set enable_wld 2", "0 or 1"),
        ("set book 4", "from 0 to 3"),
        ("set gametype 22", "only gametype 21"),
        ("set protocolversion 3", "cannot be set"),
        ("set dbpath no such folder", "cannot read no such folder"),
        ("set evalfile Cargo.toml", "Cargo.toml: it is not a diarch network"),
        ("set gamehist B:WK32:BK1 1-2", "not legal"),
        ("getmove depth", "depth needs"),
        ("getmove depth 0", "depth needs"),
        ("getmove nodes 1.5", "nodes needs"),
        ("getmove time -1", "time needs"),
        ("getmove exact nan", "exact needs"),
        ("getmove clock 1e99", "clock needs"),
        ("getmove inc 1", "needs a clock"),
        ("getmove quickly", "'quickly' is none of"),
        (&"x".repeat(17 << 20), "at most 16 MB"),
    ] {
        let reply = engine.ask(line);
        assert!(reply.starts_with("error ") && reply.contains(cause), "{cause}: {reply}");
    }
    assert!(engine.ask(b"na\xefve\x07").starts_with("error "));
    assert_eq!(engine.ask("moves"), OPENING_MOVES);
    assert_eq!(settings(&mut engine), before);
}

#[test]
fn dbpath_names_the_files_that_it_skips() {
    let mut engine = Engine::at("B:WK14:BK1,K2");
    let folder = engine.home.path().join("My Tables");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("0302.wld"), "DIARCHDB").unwrap();
    for number in 2..7 {
        fs::write(folder.join(format!("db{number}.cpr1")), "").unwrap();
    }
    let reply = engine.ask(format!("set dbpath \"{}\"", folder.display()));
    assert!(reply.starts_with("ok 4 pieces; skipped 0302.wld: truncated; skipped db2.cpr1: "), "{reply}");
    assert!(reply.contains("KingsRow") && reply.ends_with("; and 2 more"), "{reply}");
    assert_eq!(engine.ask("get dbpath"), folder.display().to_string());
    assert!(engine.ask("getmove depth 1").ends_with("result win"));
}

#[test]
fn the_third_repetition_is_a_draw() {
    let twice = "B:WK32:BK1 moves 1-5 32-28 5-1 28-32 1-5 32-28 5-1";
    assert_eq!(Engine::at(twice).ask("result"), "result ongoing");
    assert_eq!(Engine::at(&format!("{twice} 28-32")).ask("result"), "result draw repetition");
}

#[test]
fn the_manuals_example_is_what_the_engine_says() {
    let manual = include_str!("../../docs/checkers.md");
    let example = manual.split_once("$ diarch checkers").unwrap().1.split_once("```").unwrap().0;
    // Only the speed and the time differ from run to run.
    let timeless = |line: &str| match line.split_once(" nps ").zip(line.split_once(" pv ")) {
        Some(((counts, _), (_, moves))) => format!("{counts} {moves}"),
        None => line.to_owned(),
    };
    let mut engine = Engine::start();
    for line in example.trim().lines() {
        if line == "moves" || line.starts_with("position ") || line.starts_with("getmove ") {
            engine.send(line);
        } else {
            assert_eq!(timeless(&engine.output.next().unwrap().unwrap()), timeless(line));
        }
    }
}
