//! What `solve` finds out.

use diarch_checkers::Position;
use diarch_search::{Notation, Rules};
use serde_json::json;

use crate::Folder;

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
const POSITIONS: &str = "\
r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -
B:W21-32:B1-12
8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - -
rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -
W:W13,19,21,22,26-28,30,32:B1,3,5-7,10,11,14,20
";

fn solve(arguments: &str) -> crate::Run {
    Folder::with("f", POSITIONS).run(&format!("solve {arguments}"))
}

#[test]
fn a_file_at_a_node_limit_gives_one_result_whatever_the_threads() {
    for mode in ["", " --mate 9"] {
        let [one, three] =
            [1, 3].map(|threads| solve(&format!("f --nodes 9000 --json --threads {threads}{mode}")));
        assert_eq!((one.rows().len(), one.rows()), (5, three.rows()));
        assert!(one.rows().iter().all(|row| row["nodes"].as_u64() <= Some(9001) && row["move"].is_string()));
    }
}

#[test]
fn only_a_certain_result_is_called_proven() {
    for (position, verdict, proven) in [
        ("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w", "win", false),
        ("7k/8/5K2/8/8/8/8/6R1 b", "loss", true),
        ("8/8/8/8/8/2k5/p7/K5n1 w", "draw", true),
        ("7k/5Q2/6K1/8/8/8/8/8 b", "draw", true),
        ("7k/6Q1/6K1/8/8/8/8/8 b", "loss", true),
        ("8/8/8/3k4/8/8/8/KQ6 w - - 99 80", "draw", true),
    ] {
        let row = &solve(&format!("{position} --nodes 20000 --json")).rows()[0];
        assert_eq!((&row["verdict"], &row["proven"]), (&json!(verdict), &json!(proven)), "{position}");
        assert_ne!(row["cp"].is_null(), row["mate"].is_null());
    }
}

#[test]
fn a_mate_that_starts_with_a_sacrifice_is_found_without_the_mate_mode() {
    let fen = POSITIONS.lines().nth(3).unwrap();
    let row = &solve(&format!("{fen} --nodes 150000 --threads 1 --json")).rows()[0];
    assert_eq!((&row["move"], &row["proven"]), (&json!("h5h7"), &json!(true)));
}

#[test]
fn a_composition_shows_its_key_its_tries_and_its_defences() {
    let phrases =
        ["a mate in 2 is the shortest", "1. Ra6!  zugzwang", "1... bxa6 2. b7#", "1. Ra5? but 1... a6!"];
    solve(&format!("{MORPHY} --prove")).says(0, &phrases);
    solve(&format!("{MORPHY} --prove --mate 1")).says(0, &["there is no mate in 1 or fewer"]);
    solve("7k/8/8/8/8/8/8/KRR5 w --prove").says(0, &["cooked", "1. Rb7!  threat: 2. Rc8#"]);
    solve("6k1/8/5K2/8/8/8/8/QR6 w --prove --mate 2").says(0, &["dual: "]);
    let proof = &solve(&format!("{MORPHY} --prove --nodes 5 --json")).rows()[0]["proof"];
    assert_eq!((&proof["shortest"], &proof["complete"]), (&json!(null), &json!(false)));
}

#[test]
fn a_second_winning_move_fails_the_check() {
    solve(&format!("{MORPHY} --mate 2 --unique")).says(0, &["no second winning move"]);
    solve("7k/8/8/8/8/8/8/KRR5 w --mate 2 --unique").says(1, &["at move 1, R", "also wins (wins in 2)"]);
}

#[test]
fn other_engines_take_the_same_test_side_by_side() {
    let run = solve("--engine name=inside --engine cmd=DIARCH name=outside f --depth 5 --json");
    assert_eq!(run.column("engine"), json!(["inside", "outside"].repeat(5)));
    assert!(
        run.rows()
            .iter()
            .all(|row| row["line"][0].is_string() && row["cp"].is_number() || row["mate"].is_number())
    );
    solve("f --engine cmd=./missing").says(2, &["cannot start missing"]);
}

fn solve_text(text: &str) -> crate::Run {
    Folder::with("f", text).run("solve f --nodes 20000 --json")
}

#[test]
fn a_mate_as_quick_as_the_files_is_right() {
    let board = "7k/8/8/8/8/8/R7/1R2K3 w - -";
    for [key, mate] in [["Ra7", "Rb8#"], ["Rb7", "Ra8#"]] {
        for text in [
            format!("[FEN \"{board}\"]\n1. {key} Kg8 2. {mate} 1-0"),
            format!("{board} bm {key}; dm 2;"),
            format!("FEN,Moves\n6k1/8/8/8/8/8/R7/1R2K3 b - - 0 1,Kh8 {key} Kg8 {mate}"),
        ] {
            assert_eq!(solve_text(&text).column("solved"), json!([true]), "{text}");
        }
    }
    let no_mate = format!("[FEN \"{board}\"]\n1. Ra6 Kg7 2. Rb7+ *");
    for text in [no_mate, format!("{board} am Ra7 Rb7; dm 2;")] {
        assert_eq!(solve_text(&text).column("solved"), json!([false]), "{text}");
    }
}

#[test]
fn a_record_may_start_with_the_losers_move() {
    let back_rank = "[FEN \"3r2k1/5ppp/8/3N4/8/8/5PPP/4R1K1 b\"]\n1... Rxd5 2. Re8#";
    let fork = "[FEN \"q3k3/7p/8/3N4/8/8/P7/4K3 b\"]\n1... h6 2. Nc7+ Kd7 3. Nxa8 1-0";
    let shot = "[Result \"0-1\"]\n[FEN \"B:W18:B10\"]\n1. 10-14 18x9 *";
    // The result is that of a game in which the solver missed this.
    let missed = "[FEN \"q3k3/8/7p/3N4/8/8/P7/4K3 w\"]\n1. Nc7+ Kd7 2. Nxa8 0-1";
    let run = solve_text(
        &[&format!("{back_rank} 1-0"), &format!("{back_rank} *"), fork, shot, missed].join("\n\n"),
    );
    assert_eq!(run.column("move"), json!(["e1e8", "e1e8", "d5c7", "18x9", "d5c7"]));
    assert_eq!(run.column("solved"), json!([true; 5].to_vec()));
    assert_eq!(run.rows()[0]["fen"], "6k1/5ppp/8/3r4/8/8/5PPP/4R1K1 w - - 0 2");

    let folder = Folder::with("f", "7k/8/5K2/8/8/8/8/6R1 b\nrnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b");
    let lost = folder.run("solve f --nodes 9000 --json --out lost.pgn");
    assert_eq!(folder.run("solve lost.pgn --nodes 9000 --json").column("fen"), lost.column("fen"));
}

#[test]
fn multipv_gives_the_best_moves_each_with_its_own_score() {
    let two_mates = "6k1/5ppp/8/8/8/8/Q4PPP/3R2K1 w --multipv 3 --nodes 30000 --threads 1";
    let row = &solve(&format!("{two_mates} --json")).rows()[0];
    let lines = row["lines"].as_array().unwrap();
    assert_eq!(lines.iter().map(|line| line["mate"] == 1).collect::<Vec<_>>(), [true, true, false]);
    assert!(lines[0]["move"] == row["move"] && lines[0]["move"] != lines[1]["move"]);
    assert!(row["nodes"].as_u64() <= Some(30_003));
    solve(two_mates).says(0, &["line 2     (wins in 1) ", "line 3 "]);

    for row in solve("f --multipv 8 --nodes 8000 --json").rows() {
        let scores = row["lines"].as_array().unwrap().iter().filter_map(|line| line["cp"].as_i64());
        assert!(scores.rev().is_sorted(), "{row}");
    }
    let count = |fen: &str| {
        solve(&format!("{fen} --multipv 99 --nodes 999 --json")).rows()[0]["lines"].as_array().map(Vec::len)
    };
    assert_eq!([count("B:W21-32:B1-12"), count("7k/6Q1/6K1/8/8/8/8/8 b")], [Some(7), Some(0)]);
    assert!(solve("f --nodes 99 --json").rows()[0].get("lines").is_none());
}

#[test]
fn a_line_that_enters_the_databases_is_played_out() {
    for flags in ["", " --multipv 2", " --mate 2", " --prove"] {
        let row = &solve(&format!("W:W5,9,K23:BK2,K6 --nodes 5000 --threads 1 --json{flags}")).rows()[0];
        let line = row["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap());
        let start = Position::from_fen("W:W5,9,K23:BK2,K6").unwrap();
        let end = start.read_line(line).fold(start, |position, mv| position.after(mv.unwrap()));
        assert_eq!((&row["verdict"], end.count_moves()), (&json!("win"), 0), "{flags}: {row}");
        assert_ne!(end.side_to_move(), start.side_to_move());
    }
}
