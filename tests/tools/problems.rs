//! `solve` on composed problems. The solver's own answers are checked against a brute force in the chess crate.

use serde_json::{Value, json};

use crate::{Folder, Run};

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w";
/// It has two helpmates in 2.
const HELPMATE: &str = "8/8/8/3R4/4K3/8/6k1/8 b";
/// 1. Rc4 b2#
const SELFMATE: &str = "8/8/8/2p5/8/kpR5/p7/K7 w";

fn solve(text: &str, flags: &str) -> Run {
    Folder::with("f", text).run(format!("solve f {flags}").trim_end())
}

fn proofs(run: &Run, field: &str) -> Value {
    run.rows().iter().map(|row| row["proof"][field].clone()).collect()
}

#[test]
fn a_stipulation_is_taken_from_wherever_it_is_written() {
    for text in [
        format!("{HELPMATE} h#2"),
        format!("{HELPMATE} - - 0 1 H#2; id \"x\";"),
        format!("{HELPMATE} - - c0 \"h#2\";"),
        format!("{HELPMATE} - - stip h#2;"),
        format!("{HELPMATE} - - id \"Helpmate in 2\";"),
        HELPMATE.replace(" b", " h#2"),
        format!("[FEN \"{HELPMATE}\"]\n[Stipulation \"h#2\"]\n*"),
        format!("[FEN \"{HELPMATE}\"]\n{{h#2}} *"),
    ] {
        let run = solve(&text, "--json");
        assert_eq!(proofs(&run, "keys"), json!([["g2g1", "g2h2"]]), "{text}: {run:?}");
        assert_eq!((proofs(&run, "solution_count"), proofs(&run, "complete")), (json!([2]), json!([true])));
    }
    let typed = Folder::with("f", "").run(&format!("solve {HELPMATE} h#2 --json"));
    assert_eq!(
        typed.column("proof"),
        solve(&format!("{HELPMATE} s#9"), "--stipulation h#2 --json").column("proof")
    );

    let others =
        format!("k7/8/1K6/8/8/8/8/1R6 w - - c0 \"=1\";\n{HELPMATE} - - c0 \"ser-h#5\";\n{HELPMATE} h=2");
    let run = solve(&others, "--json");
    assert_eq!(proofs(&run, "stipulation"), json!(["=1", "ser-h#5", "h=2"]));
    assert_eq!((&proofs(&run, "keys")[0], run.column("mate")), (&json!(["b6a6"]), json!([null, null, null])));
}

#[test]
fn a_bad_stipulation_is_named_with_its_line() {
    let text = format!(
        "{MORPHY} h#2\n{MORPHY} hs#2\n{MORPHY} - - stip \"#x\";\n{MORPHY} #2\n{MORPHY} - - c0 \"selfmate\";"
    );
    let causes = [
        "f:1: black starts in h#2, but white is to move",
        "f:2: the stipulation 'hs#2'",
        "f:3: the stipulation '#x'",
        "f:5: this is a selfmate",
    ];
    solve(&text, "").says(2, &causes);
    solve(MORPHY, "--stipulation #200").says(2, &["from 1 to 127 moves"]);
    solve("B:W21-32:B1-12", "--stipulation #2").says(2, &["f:1: only chess"]);
}

#[test]
fn solutions_read_as_problemists_write_them() {
    solve(MORPHY, "--stipulation #2*").says(0, &["#2*: sound", "1. Ra6!  zugzwang", "    1... bxa6 2. b7#"]);
    solve(SELFMATE, "--stipulation s#1").says(0, &["1. Rc4!", "    1... b2#"]);
    solve("k7/8/1K6/8/8/8/8/1R6 w ser-=2", "")
        .says(0, &["ser-=2: short", "1. Ka6=  short", "1. Kc7 2. Rb7="]);
    solve("k7/8/1K6/8/8/8/8/7R b h#1*", "").says(0, &["Set play:\n1... Rh8#\n", "1. Kb8 Rh8#"]);
    solve("k7/8/1K6/8/8/8/8/7R w #2*", "").says(0, &["Set play:\n1... Kb8 2. Rh8#"]);
}

#[test]
fn json_has_the_set_play() {
    let run = solve("k7/8/1K6/8/8/8/8/7R b h#1*\nk7/8/1K6/8/8/8/8/7R w #2*", "--json");
    assert_eq!(proofs(&run, "set_play"), json!([[["h1h8"]], [["a8b8", "h1h8"]]]));
}

#[test]
fn only_defences_that_parry_the_threat_are_shown() {
    for flags in ["--stipulation #2", "--prove"] {
        let run = solve("7k/8/8/p7/8/8/8/KRR5 w", flags);
        run.says(0, &["1. Rb7!  threat: 2. Rc8#"]);
        assert!(!run.stdout.contains("1... a4"), "{}", run.stdout);
    }
    let steinitz_gambit = solve("4r1b1/1p4B1/pN2pR2/RB2k3/1P2N2p/2p3b1/n2P1p1r/5K1n w", "--prove --mate 3");
    steinitz_gambit.says(0, &["1. Ke2!", "    1... f1=N+ 2. Rf2+", "    1... Kd4 2. Rf4+"]);
    assert_eq!(steinitz_gambit.stdout.matches("\n    1... ").count(), 4, "{}", steinitz_gambit.stdout);
}

#[test]
fn the_search_for_cooks_is_reported_apart_from_the_tree() {
    let run = solve("1N5b/8/8/8/8/1K6/B1P5/k7 w", "--mate 7 --prove --nodes 2000000 --json");
    assert_eq!((proofs(&run, "shortest"), proofs(&run, "complete")), (json!([7]), json!([true])));
}

#[test]
fn a_collection_gets_rows_and_a_summary_and_a_cook_fails_the_check() {
    let text = format!("{MORPHY} #2\n{HELPMATE} h#2\n{SELFMATE} s#2\n{MORPHY} #1\n{HELPMATE} h#9");
    let results = json!(["sound", "cooked", "short", "no solution", "short"]);
    assert_eq!(proofs(&solve(&text, "--json --nodes 30000"), "result"), results);
    solve(&text, "--nodes 30000").says(0, &["1. Ra6!", "Problems: cooked", "1/5"]);
    solve(&text, "--nodes 30000 --unique").says(1, &[]);
    solve(&format!("{MORPHY} #2\n{HELPMATE} h#2 2.1.1.1"), "--unique").says(0, &["2/2"]);
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w s#9";
    assert_eq!(proofs(&solve(start, "--json --nodes 9000"), "result"), json!(["unfinished"]));
}

#[test]
fn solutions_past_the_limit_are_counted_and_not_listed() {
    let run = solve("k7/8/8/8/8/8/8/KQRR4 w ser-#4", "--json --hash 1");
    assert_eq!(proofs(&run, "solutions")[0].as_array().unwrap().len(), 10_000);
    assert!(proofs(&run, "solution_count")[0].as_u64() > Some(10_000));
}

#[test]
fn the_mate_search_finds_the_key_of_a_directmate_that_is_too_long() {
    let run = solve("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ #9", "--json --nodes 600000");
    assert_eq!((proofs(&run, "keys"), proofs(&run, "complete")), (json!([["h5h7"]]), json!([false])));
}

#[test]
fn other_drawing_moves_are_rivals_in_a_draw() {
    solve("8/8/k7/8/8/8/N7/K7 b", "--unique --nodes 5000").says(1, &["also draws"]);
    solve("8/8/8/8/8/8/1R6/k1K5 b", "--unique --nodes 5000").says(0, &[]);
    solve("8/8/8/8/8/7K/1R6/k7 b", "--unique --nodes 5000").says(0, &["no second drawing move"]);
}

#[test]
fn written_solutions_keep_their_variations_and_are_read_back() {
    let text = format!("7k/8/8/p7/8/8/8/KRR5 w #2\n{HELPMATE} h#2*\n{SELFMATE} s#1\n{HELPMATE} ser-h#3");
    for name in ["out.pgn", "out.epd"] {
        let folder = Folder::with("f", &text);
        let first = folder.run(&format!("solve f --json --out {name}"));
        let again = folder.run(&format!("solve {name} --json"));
        assert_eq!(
            (again.status, &again.stderr, again.column("proof")),
            (0, &String::new(), first.column("proof"))
        );
        let written = folder.read(name).replace('\n', " ");
        assert!(
            name == "out.epd"
                || ["1... a4 (1... Kg8 2. Rc8#)", "-- {Threat}", "(1... Kh2"]
                    .iter()
                    .all(|it| written.contains(it)),
            "{written}"
        );
    }
}

#[test]
fn popeyes_three_languages_give_one_problem() {
    let texts = [
        "BeginProblem\nauthor Morphy\nforsyth kbK5/pp6/1P6/8/8/8/8/R7\nstip #2 option var try\nEnd",
        "anfang\nautor Morphy\nsteine weiss Kc8 Ta1 Bb6\nschw ka8 lb8 ba7b7\nford #2 opti verf\nende\nmore",
        "Debut\nauteur Morphy\nremarque fin\nforsyth rfR5pp61P68888T7 enonce #2 option essais\nFinProbleme",
    ];
    let expected = solve(&format!("{MORPHY} #2; id Morphy"), "--prove --json").rows();
    for text in texts {
        assert_eq!(solve(text, "--json").rows(), expected, "{text}");
    }
}

#[test]
fn popeyes_twins_and_options_change_the_position() {
    let text =
        "beg pieces white Ke1 Rh1 Pb5 black Ke8 Pa5 stip h#2 opt nocastling h1 whitetoplay enpassant a7a6a5
        twin move h1 h2 add black Sc3  twin cont exchange h2 c3 remove b5  twin substitute R B stip h=2
        twin rotate 180  twin mirror a1<-->h1 shift b1 a1 remove g5
        next pieces white Ke1 Ra1 black Kh8 stip s#1 option duplex zero shift b1 c1 remove h8 end";
    let run = solve(text, "--json");
    let fens = [
        "4k3/8/8/pP6/8/8/8/4K2R w - a6 0 1",
        "4k3/8/8/pP6/8/2n5/7R/4K3 w - a6 0 1",
        "4k3/8/8/p7/8/2R5/7n/4K3 w - - 0 1",
        "4k3/8/8/pP6/8/8/8/4K2B w - a6 0 1",
        "R2K4/8/8/8/6Pp/8/8/3k4 w - - 0 1",
    ];
    assert_eq!(run.column("fen").as_array().unwrap()[..5], fens);
    assert_eq!((&run.column("id")[1], &proofs(&run, "stipulation")[3]), (&json!("f:1 b)"), &json!("h=1.5")));
    run.says(2, &["f:3: the piece on a1 would leave the board", "f:4: the piece on h8 would leave"]);

    let duplex = solve("beg pieces white Ke1 Ra1 black Kh8 stip h#1 option duplex end", "--json");
    assert_eq!(
        duplex.column("fen"),
        json!(["7k/8/8/8/8/8/8/R3K3 b Q - 0 1", "7k/8/8/8/8/8/8/R3K3 w Q - 0 1"])
    );
}

#[test]
fn fairy_chess_is_refused_by_name_and_the_rest_is_solved() {
    let text = "begin\nforsyth kbK5/pp6/1P6/8/8/8/8/N7 stip #2\nnext\npieces white Ka1 black Kc1 stip #2\ncondition Circe
        remark next\nnext pieces white Ka1 NHa2\nnext pieces white chameleon Sa1\nnext forsyth kbK5/pp6/1P6/8/8/8/8/R7 stip #2";
    let causes = [
        "f:2: 'N' (a nightrider",
        "f:5: 'Circe' is a fairy condition",
        "f:7: 'NH' is a fairy",
        "f:8: 'chameleon'",
    ];
    solve(text, "").says(2, &[&causes[..], &["1. Ra6!"]].concat());
}
