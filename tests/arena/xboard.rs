//! Engines that speak the xboard protocol, and engines that ponder.

use serde_json::json;

use crate::support::{Folder, Run, counts, tags};

const XBOARD: &str = "-engine name=X proto=xboard";

fn play(folder: &Folder, first: &str, flags: &str) -> Run {
    let line = format!(
        "match {first} -engine name=U -each MOCK st=600 -rounds 1 -srand 1 -pgnout g.pgn -json {flags}"
    );
    folder.run(&line).exits(0)
}

#[test]
fn an_engine_plays_the_same_games_in_either_protocol() {
    for flags in ["", "-variant fischerandom"] {
        let results = |first| counts(play(&Folder::new(), first, flags).json());
        assert_eq!(results(XBOARD), results("-engine name=X"));
    }
}

#[test]
fn each_fault_of_an_xboard_engine_loses_that_game_and_no_more() {
    for (fault, ending, reason) in [
        ("crash", "crash", "disconnects"),
        ("illegal", "illegal_move", "makes an illegal move: a1a1"),
        ("hang st=0.01", "time", "loses on time"),
        ("hang tc=inf nodes=9 tscale=0.01", "stall", "connection stalls"),
        ("draws", "false_claim", "wins by adjudication: Invalid result claim"),
        ("refuses", "false_claim", "Invalid result claim"),
    ] {
        let run =
            play(&Folder::new(), &format!("{XBOARD} option.fault={fault}"), "-ping-ms 1000").warns(reason);
        assert_eq!(run.json()["players"][0]["forfeits"], json!({ ending: 2 }), "{fault}");
    }
}

#[test]
fn a_resignation_and_a_trusted_claim_stand() {
    play(&Folder::new(), &format!("{XBOARD} option.fault=resigns"), "")
        .warns("(X vs U): 0-1 {White resigns}");
    let run = play(&Folder::new(), &format!("{XBOARD} option.fault=draws trust"), "");
    assert_eq!(run.json()["endings"], json!({ "agreement": 2 }));
}

#[test]
fn a_claim_may_come_before_the_move_that_makes_it_true() {
    let folder = Folder::new();
    folder.write("book.epd", "7k/8/8/8/8/8/R7/K7 w - - 99 80");
    let run = play(&folder, &format!("{XBOARD} option.fault=draws"), "-openings book.epd");
    assert_eq!(run.json()["endings"], json!({ "no_progress": 2 }));
}

#[test]
fn scores_for_white_are_turned_round_for_black() {
    let folder = Folder::new();
    play(&folder, &format!("{XBOARD} option.score=-300 whitepov"), "-maxmoves 1");
    let games = folder.read("g.pgn");
    assert_eq!((games.matches("-3.00/7").count(), games.matches("+3.00/7").count()), (1, 1), "{games}");
}

#[test]
fn solve_drives_an_xboard_engine() {
    let folder = Folder::new();
    folder.write("p.epd", "7k/8/8/8/8/8/8/K5R1 w");
    let run = folder.run("solve p.epd --engine MOCK proto=xboard option.score=250 --depth 7 --json");
    assert_eq!(run.exits(0).json()["cp"], 250);
}

#[test]
fn a_pondering_engine_hears_of_each_hit_and_each_miss() {
    // The mock expects the reply that it would play itself.
    for (seed, has_hits, has_misses) in [(0, true, false), (1, false, true)] {
        let folder = Folder::new();
        let engines = format!("-engine name=P ponder -engine name=Q option.seed={seed} -each MOCK tc=600+1");
        let line =
            format!("match {engines} -games 1 -srand 1 -maxmoves 3 -pgnout g.pgn -log d.log engine=true");
        folder.run(&line).exits(0).prints("maximal game length");
        let log = folder.read("d.log");
        let count = |text| log.matches(text).count();
        // The last move leaves it pondering, and it is stopped.
        assert_eq!((count("P > ponderhit") == 2, count("P > stop") == 3), (has_hits, has_misses), "{log}");
        assert_eq!((count("P > go ponder wtime 60"), count("Q > go ponder")), (3, 0), "{log}");
        assert_eq!(tags(&folder.read("g.pgn"), "PlyCount"), ["12"]);
    }
}
