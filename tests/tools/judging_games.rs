//! Which moves `analyse` marks, and which of them become puzzles.

use serde_json::{Value, json};

use crate::Folder;

const BACK_RANK: &str = "[FEN \"6k1/5ppp/8/8/8/8/Q4PPP/3R2K1 w - - 0 1\"]\n";
/// White misses a mate in one, which Black had allowed, and gives up the queen.
const SCHOLAR: &str = "[Event \"Club\"]\n[White \"Ann Lee\"]\n[Black \"Bo\"]\n[Result \"0-1\"]\n\n\
    1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxh7 Rxh7 0-1\n";

fn reviewed(game: &str, nodes: u32) -> Value {
    let run = Folder::with("g", game).run(&format!("analyse g --json --nodes {nodes}"));
    assert_eq!(run.status, 0, "{run:?}");
    serde_json::from_str(&run.stdout).unwrap()
}

fn of_moves(review: &Value, field: &str) -> Vec<Value> {
    review["moves"].as_array().unwrap().iter().map(|played| played[field].clone()).collect()
}

/// Each marked ply, counted from 0.
fn marks(game: &str, nodes: u32) -> Vec<(usize, String)> {
    let marks = of_moves(&reviewed(game, nodes), "mark").into_iter().enumerate();
    marks.filter_map(|(ply, mark)| Some((ply, mark.as_str()?.to_owned()))).collect()
}

fn annotated(game: &str, nodes: u32) -> String {
    Folder::with("g", game).run(&format!("analyse g --nodes {nodes}")).stdout
}

fn on_one_line(text: &str) -> String {
    text.replace('\n', " ")
}

#[test]
fn json_gives_each_move_and_the_best_one_for_the_mover() {
    let review = reviewed(SCHOLAR, 4000);
    assert_eq!(
        review["tags"],
        json!({ "Event": "Club", "White": "Ann Lee", "Black": "Bo", "Result": "0-1" })
    );
    assert!(review["accuracy"]["white"].as_f64().is_some_and(|accuracy| accuracy < 80.0));
    let [allowed, missed] = [5, 6].map(|ply| &review["moves"][ply]);
    assert_eq!(
        (&allowed["move"], &allowed["mate"], &allowed["cp"]),
        (&json!("g8f6"), &json!(-1), &json!(null))
    );
    assert_eq!(missed["fen"], "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4");
    assert_eq!(missed["best"], json!({ "line": ["h5f7"], "cp": null, "mate": 1 }));
    assert!(missed["mark"] == "blunder" && missed["cp"].as_i64().is_some_and(|cp| cp < -300));

    let folder = Folder::with("g", ["1. e4 e4 *\n\n", SCHOLAR].concat());
    let run = folder.run("analyse g --json --nodes 100 --out a.pgn");
    let rows: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(run.status == 2 && rows[0]["error"].as_str().unwrap().starts_with("g:1: "));
    assert!(rows.len() == 2 && folder.read("a.pgn").contains("[%eval"));
}

#[test]
fn a_missed_mate_is_marked_however_won_the_game_stays() {
    for nodes in [1000, 30_000] {
        let found = marks(&format!("{BACK_RANK}1. h3 h6 2. Kh2 *"), nodes);
        assert_eq!(found.first(), Some(&(0, "mistake".to_owned())), "{nodes}");
    }
    for mate in ["Qa8#", "Rd8#"] {
        assert_eq!(marks(&format!("{BACK_RANK}1. {mate} 1-0"), 1000), []);
    }
    assert_eq!(marks("[FEN \"7k/8/8/8/8/8/R7/1R2K3 w - - 0 1\"]\n1. Ra7 Kg8 2. Rb8# 1-0", 1000), []);
}

#[test]
fn no_move_is_marked_in_a_lost_position() {
    let review = reviewed(
        "[FEN \"8/8/8/8/3k4/8/8/KRN5 b - - 0 1\"]\n1... Kc3 2. Ka2 Kc2 3. Rb8 Kd1 4. Kb2 Ke1 5. Rb3 Kd1 6. Re3 Kd2 7. Re8 Kd1 *",
        3000,
    );
    let best = of_moves(&review, "best");
    assert!(best[0]["cp"].is_number() && best[12]["mate"].is_number(), "the score goes down to a mate");
    assert!(of_moves(&review, "mark").iter().step_by(2).all(Value::is_null));
    let a_queen_down = "[FEN \"r5k1/5ppp/8/8/7Q/8/5PPP/1R1R2K1 b - - 0 1\"]\n1... Ra4 2. Rd8# 1-0";
    assert_eq!(marks(a_queen_down, 3000), []);
}

#[test]
fn only_a_draw_that_ended_the_game_is_blamed_on_the_winner() {
    let up_a_queen = |counter| format!("[FEN \"6k1/pp3ppp/2n5/8/8/6Q1/PP3PPP/6K1 w - - {counter} 60\"]\n");
    let shuffle = |times| "Kf1 Kf8 Kg1 Kg8 ".repeat(times);
    for unclaimed in [up_a_queen(0) + &shuffle(4) + "h3 1-0", up_a_queen(96) + &shuffle(2) + "Qc7 1-0"] {
        let review = reviewed(&unclaimed, 2000);
        let is_winning = |score: &Value| score.as_i64().is_some_and(|cp| cp > 300);
        assert!(of_moves(&review, "cp").iter().step_by(2).all(is_winning), "{review}");
        assert!(of_moves(&review, "mark").iter().all(|mark| mark != "blunder"), "{review}");
    }
    for times in [2, 4] {
        let found = marks(&(up_a_queen(0) + &shuffle(times) + "1/2-1/2"), 2000);
        let blunders: Vec<_> = found.iter().filter(|(_, mark)| mark == "blunder").map(|it| it.0).collect();
        assert_eq!(blunders, [4 * times - 2]);
    }
}

#[test]
fn a_repeated_mistake_is_marked_once_and_makes_one_puzzle() {
    let game =
        "[FEN \"6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1\"]\n1. Kf1 Kh8 2. Kg1 Kg8 3. Kf1 Kh8 4. Rd8# 1-0\n\n";
    assert_eq!(marks(game, 2000).iter().map(|it| it.0).collect::<Vec<_>>(), [0, 2]);
    let folder = Folder::with("g", game.repeat(2));
    folder.run("analyse g --nodes 2000 --puzzles p.epd").says(0, &["p.epd: 2"]);
    assert_eq!(folder.read("p.epd").lines().count(), 2);
}

#[test]
fn book_moves_and_ballots_are_not_marked() {
    let fools = |label| format!("1. f3 {label} e5 {label} 2. g4 {label} Qh4# 0-1");
    assert!(!marks(&fools(""), 2000).is_empty());
    assert_eq!(marks(&fools("{book}"), 2000), []);
    assert_eq!(reviewed(&fools("{book}"), 100)["accuracy"]["white"], json!(null));
    // The first is the deck's Skullcracker. The second gives a man away, and is in no deck.
    assert_eq!(
        marks("1. 12-16 22-17 2. 16-19 *", 5000).len() + marks("1. 11-16 23-19 2. 16x23 *", 5000).len(),
        0
    );
    assert!(!marks("1. 11-15 23-19 2. 12-16 *", 5000).is_empty());
}

#[test]
fn analysing_again_replaces_the_earlier_marks_and_leaves_the_users() {
    let stale = "1. e4 $4 {[%eval 9.00]} {Inaccuracy. d4 was best.} {Blunder. c4 was best.} (1. d4 d5) (1. c4) \
        e5 $2 {[%eval 0.10] Mine. Mistake. c5 was best.} (1... c5 {Mine too.}) 2. Nf3 $6 {Inaccuracy. I was tired.} *";
    let fresh = "1. e4 e5 {Mine.} (1... c5 {Mine too.}) 2. Nf3 $6 {Inaccuracy. I was tired.} *";
    assert_eq!(annotated(stale, 2000), annotated(fresh, 2000));

    let marked = SCHOLAR.replace("4. Qxh7", "4. Qxh7?? (4. Qxf7#)");
    let first = annotated(&marked, 4000);
    assert!(on_one_line(&first).contains("{Blunder, as marked. Qxf7# was best, as shown.} (4. Qxf7#) 4..."));
    assert_eq!(annotated(&first, 300), annotated(&marked, 300));
    // With the move taken out of the judging, all that was added goes, and all of the user's stays.
    let unjudged = on_one_line(&annotated(&first.replace("Qxh7 $4", "Qxh7 $4 {book}"), 300));
    assert!(unjudged.contains("Qxh7 $4") && unjudged.contains("{book} (4. Qxf7#) 4..."), "{unjudged}");
}

/// CheckerBoard takes anything from a `[` past two quotes to a `]` for a tag, and reads moves after the last.
fn moves_for_checkerboard(game: &str) -> &str {
    let tag_end = |text: &str| {
        let start = text.find('[')?;
        let (quote, _) = text[start..].match_indices('"').nth(1)?;
        Some(start + quote + text[start + quote..].find(']')? + 1)
    };
    std::iter::successors(Some(game), |rest| Some(&rest[tag_end(rest)?..])).last().unwrap()
}

#[test]
fn checkerboard_finds_every_move_of_an_analysed_game() {
    for comment in ["{The \"Old Fourteenth\" begins}", "(2. 9-14 {A \"Defiance\"})", "{No quotes}"] {
        let first = annotated(&format!("1. 11-15 23-19 2. 8-11 {comment} 22-17 3. 4-8 *"), 500);
        assert!(moves_for_checkerboard(&first).trim_start().starts_with("1. 11-15"), "{first}");
        assert!(on_one_line(&first).contains(comment) && first.matches("%eval").count() == 5, "{first}");
        assert_eq!(annotated(&first, 500), first);
    }
}

#[test]
fn a_puzzle_has_one_clear_answer_and_keeps_its_game() {
    let hanging_queen = "[White \"Cy\"]\n[Black \"Ann Lee\"]\n1. e4 e5 2. Nf3 Qh4 3. Nc3 Qxe4+ 4. Be2 *\n\n";
    let two_mates = format!("[White \"Ann Lee\"]\n{BACK_RANK}1. h3 *\n\n");
    let folder = Folder::with("g", [SCHOLAR, "\n", hanging_queen, &two_mates].concat());
    let answers = |name: &str, flags: &str| {
        folder.run(&format!("analyse g --nodes 4000 --puzzles {name}{flags}")).says(0, &[]);
        let run = folder.run(&format!("solve {name} --nodes 4000 --json"));
        assert!(run.status == 0 && run.rows().iter().all(|row| row["solved"] == true), "{run:?}");
        run.column("move")
    };
    assert_eq!(answers("p.epd", ""), json!(["h5f7", "f3h4", "c3e4"]));
    assert!(folder.read("p.epd").contains("am Qxh7; c1 \"Event: Club, White: Ann Lee, Black: Bo"));
    assert_eq!(answers("p.pgn", " --player ANN__lee"), json!(["h5f7"]));
    let puzzle = on_one_line(&folder.read("p.pgn"));
    for part in
        ["[Event \"Club\"]", "[Black \"Bo\"]", "[GameResult \"0-1\"]", "(4. Qxh7 $4 {Played in the game.})"]
    {
        assert!(puzzle.contains(part), "'{part}' is not in {puzzle}");
    }

    let accented = Folder::with("g", SCHOLAR.replace("Ann Lee", "Jos\u{e9}"));
    accented.run("analyse g --nodes 4000 --puzzles p.epd --player JOSE\u{301}").says(0, &["p.epd: 1"]);

    let run = folder.run("analyse g --nodes 100 --puzzles p.pgn --player Ann --out a.pgn");
    run.says(2, &["no game has a player named 'Ann'", "'Ann Lee', 'Bo', 'Cy'"]);
    assert!(on_one_line(&folder.read("p.pgn")) == puzzle && folder.read("a.pgn").contains("[%eval"));
}
