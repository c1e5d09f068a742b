//! Engines that misbehave.

use std::env::consts::DLL_EXTENSION;
use std::fs::File;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::mock;
use crate::support::{Folder, Run, wait_for};

/// Two games of `bad` against an engine that cannot lose on time, however busy the machine.
fn play_bad_engine(folder: &Folder, bad: &str, flags: &str) -> Run {
    let engines = format!("-engine name=bad {bad} -engine name=good st=600 -each MOCK");
    folder.run(&format!("match {engines} -rounds 1 -srand 1 -pgnout g.pgn -json {flags}")).exits(0)
}

#[test]
fn each_fault_loses_its_game_and_the_match_goes_on() {
    for game in ["chess", "checkers"] {
        for (bad, flags, ending, reason) in [
            ("option.fault=crash nodes=1000", "", "crash", "disconnects"),
            ("option.fault=unready nodes=1000", "", "crash", "disconnects"),
            ("option.fault=illegal nodes=1000", "", "illegal_move", "makes an illegal move: a1a1"),
            ("option.fault=flood nodes=1000", "", "flood", "flooding"),
            ("option.fault=unending nodes=1000", "", "flood", "flooding"),
            ("option.fault=hang tc=0.01", "", "time", "loses on time"),
            ("option.fault=hang nodes=1000", "-ping-ms 20", "stall", "connection stalls"),
            ("option.fault=mute nodes=1000", "-ping-ms 10", "stall", "connection stalls"),
        ] {
            let folder = Folder::new();
            let run = play_bad_engine(&folder, bad, &format!("-game {game} {flags}")).warns(reason);
            assert_eq!(run.json()["players"][0]["forfeits"], json!({ ending: 2 }), "{game} {bad}");
            assert!(folder.read("g.pgn.faults/game-2.log").contains(reason));
        }
    }
}

#[test]
fn a_crash_is_saved_so_that_it_can_be_replayed() {
    let folder = Folder::new();
    play_bad_engine(&folder, "option.fault=crash nodes=1000", "").warns("bad failed in game 1");
    let log = folder.read("g.pgn.faults/game-1.log");
    assert!(
        log.contains(": 7\n") && log.contains("out of cheese") && log.contains("> go nodes 1000"),
        "{log}"
    );
    let input = File::open(folder.path("g.pgn.faults/game-1.in")).unwrap();
    assert_eq!(mock::command().stdin(input).output().unwrap().status.code(), Some(7));
}

#[test]
fn a_late_move_does_not_reach_the_next_game() {
    let run = play_bad_engine(&Folder::new(), "option.delay=200 st=0.001 timemargin=0", "");
    assert_eq!(run.json()["endings"], json!({ "time": 2 }));
}

#[test]
fn a_flag_fall_against_a_bare_king_is_a_draw() {
    let folder = Folder::new();
    folder.write("book.epd", "8/8/3rk3/8/8/2K5/8/8 b - - 0 1");
    let run =
        play_bad_engine(&folder, "option.fault=hang tc=0.01", "-openings file=book.epd -games 1 -reverse");
    run.warns("(good vs bad): 1/2-1/2 {Draw by timeout vs insufficient material}");
}

#[test]
fn an_ignored_limit_gets_one_warning() {
    for (bad, searched) in [("shallow", "nodes=20 depth=1"), ("endless", "nodes=9000000 depth=9")] {
        let run = play_bad_engine(&Folder::new(), &format!("option.fault={bad} nodes=1000"), "-maxmoves 8");
        let warning = format!("bad ignores its limit: asked for nodes=1000, it searched {searched}");
        assert_eq!(run.stderr.matches(&warning).count(), 1, "{run:#?}");
    }
    play_bad_engine(&Folder::new(), "depth=3", "-maxmoves 8").warns("asked for depth=3");
    assert!(!play_bad_engine(&Folder::new(), "nodes=1000", "-maxmoves 8").stderr.contains("Warning"));
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let folder = Folder::new();
    folder.write("g.pgn", "kept");
    folder.write("text.so", "no library");
    for (engine, cause) in [
        ("cmd=./absent", "cannot start absent"),
        ("name=wrong args=no-such-command", "cannot start wrong: no uciok: it exited"),
        ("cmd=text.so", "cannot load"),
    ] {
        let run = folder.run(&format!("match -engine MOCK -engine {engine} -pgnout g.pgn append=false"));
        assert_eq!(run.exits(2).warns(cause).stdout, "");
        assert_eq!(folder.read("g.pgn"), "kept");
    }
}

#[test]
fn a_hung_engine_does_not_outlive_a_killed_runner() {
    let folder = Folder::new();
    let line =
        "match -engine option.fault=hang option.lock=lock -engine -each MOCK st=600 -log d.log engine=true";
    let mut runner = folder.command(line).stdout(Stdio::null()).spawn().unwrap();
    wait_for(|| folder.read("d.log").contains("> go"));
    let lock = File::open(folder.path("lock")).unwrap();
    assert!(lock.try_lock().is_err());
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_for(|| lock.try_lock().is_ok());
}

#[test]
fn a_library_plays_and_its_crash_is_only_its_loss() {
    let folder = Folder::new();
    let library = format!("stepper.{DLL_EXTENSION}");
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .args(["--edition=2024", "--crate-type=cdylib", "tests/arena/library.rs", "-o"])
        .arg(folder.path(&library));
    assert!(rustc.status().unwrap().success());
    folder.write("start.fen", "B:W21-32:B1-12");
    let line =
        format!("match -each cmd={library} st=600 -openings start.fen -rounds 1 -maxmoves 1 -pgnout g.pdn");

    folder.run(&line).exits(0).prints("Draws: 2");
    assert!(folder.read("g.pdn").contains("1. 12-16 {-0.12/5 "), "{}", folder.read("g.pdn"));
    assert!(folder.read("g.pdn").contains(" {+0.12/5 "), "White's score is turned round");
    let run = folder.run(&format!("{line} -engine option.fault=crash option.x=1")).exits(0);
    run.prints("Wins: 0, Losses: 2").prints("1-0 {White disconnects}").warns("stepper has no option 'x'");
}
