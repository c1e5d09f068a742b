//! What `solve` reads, and how it judges.

use serde_json::json;

use crate::Folder;

const SOLVE: &str = "solve f --nodes 5000 --json";
const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl\n";
/// A smothered mate, one of two mates in one, and a line that is wrong.
const ROWS: &str = "\
é1,4r1k1/6pp/7N/3Q4/8/8/6PP/7K b - - 0 1,g8h8 d5g8 e8g8 h6f7,1450,80,90,100,mate smotheredMate,x
a2,6k1/8/6K1/8/8/8/8/RR6 b - - 0 1,g8h8 a1a8,610,80,90,100,mate,x
a3,6k1/8/8/8/8/8/8/KRR5 b - - 0 1,g8h8 b1b2,1500,80,90,100,crushing,x
";

#[test]
fn a_lichess_line_is_played_through_and_any_mate_counts() {
    let folder = Folder::with("f", [HEADER, ROWS].concat());
    let run = folder.run(SOLVE);
    assert_eq!((run.status, run.column("solved")), (0, json!([true, true, false])));
    assert_eq!(run.rows()[0]["fen"], "4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - 1 2");
    assert_eq!(run.rows()[0]["line"], json!(["d5g8", "e8g8", "h6f7"]));
    folder
        .run("solve f --nodes 5000")
        .says(0, &["instead of Rb2", "Rating 1400 to 1599", "Theme smotheredMate"]);
    let wrong_at_move_two = "b,4r1k1/6pp/8/3Q2N1/8/8/6PP/7K b - - 0 1,g8h8 g5f7 h8g8 d5d4";
    Folder::with("f", wrong_at_move_two)
        .run("solve f --nodes 50000")
        .says(0, &["wrong: move 2: Nh6+ instead of Qd4"]);
}

/// Two frames of one raw block each, behind a skippable one.
fn zstd(text: &[u8]) -> Vec<u8> {
    let frame = |part: &[u8]| {
        let block_header = (part.len() as u32) << 3 | 1;
        [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x20], &block_header.to_le_bytes()[..3], part].concat()
    };
    [vec![0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9], frame(&text[..99]), frame(&text[99..])].concat()
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let clean = [HEADER, ROWS].concat();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants = [
        ROWS.into(),
        clean.replace('\n', "\0\r\n").into_bytes(),
        clean.replace('-', "–").into_bytes(),
        clean.replace(',', ";").into_bytes(),
        utf16(&format!("\u{feff}{}", clean.replace(',', "\t"))),
        clean.chars().map(|c| c as u8).collect(),
        format!("\u{feff}My puzzles, 1/2/2020,,\n,,,\n\n{}", clean.replace('\n', "\n,,,\n")).into_bytes(),
        clean.lines().flat_map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")).into_bytes()).collect(),
        zstd(clean.as_bytes()),
    ];
    let expected = Folder::with("f", &clean).run(SOLVE).rows();
    for variant in variants {
        let run = Folder::with("f", &variant).run(SOLVE);
        assert_eq!((run.status, run.rows()), (0, expected.clone()), "{}", String::from_utf8_lossy(&variant));
    }
    let packed = zstd(clean.as_bytes());
    Folder::with("f", &packed[..packed.len() - 9]).run(SOLVE).says(2, &["cut short"]);
}

#[test]
fn every_kind_of_answer_in_epd_is_judged() {
    let position = "4r2k/6pp/7N/3Q4/8/8/6PP/7K w - -";
    let answers = [
        "; bm Qg8 + ; id BK",
        "bm Nf7+ Qd8;",
        "am Qg8+;",
        "dm 2;",
        "bm #1;",
        "bm #3; 00:05;",
        "id \"none\";",
    ];
    let mut text: String = answers.iter().map(|answer| format!("{position} {answer}\n")).collect();
    text += &format!("{position} bm Nf7+; c0 \"Nf7+=10, Qg8+=4\";\n7k/8/5K2/8/8/8/8/6R1 b - - bm #-3;\n");
    let run = Folder::with("f", text + "W:WK27,K23:BK28,12 bm 27-32;").run("solve f --nodes 30000 --json");
    assert_eq!(run.column("solved"), json!([true, false, false, true, false, true, null, false, true, true]));
    assert_eq!((&run.rows()[0]["id"], &run.rows()[7]["points"]), (&json!("BK"), &json!(4)));
}

#[test]
fn a_checkers_problem_with_only_a_result_is_judged_by_the_verdict() {
    let problem = |result| format!("[Result \"{result}\"]\n[FEN \"W:WK27,K23:BK28,12.\"]\n{result}\n\n");
    let run = Folder::with("f", ["0-1", "1-0", "1/2-1/2"].map(problem).concat()).run(SOLVE);
    assert_eq!(
        (run.column("solved"), run.column("proven")),
        (json!([true, false, false]), json!([true; 3].to_vec()))
    );
}

#[test]
fn a_broken_line_is_named_and_the_rest_are_solved() {
    let text = "k7/8/8/8/8/8/8/KR5R w - - bm Rd1;\nk7/8/8/8 w - - bm Ka2;\n\
        k7/8/8/8/8/8/8/KR5R w - - c0 \"h#2\";\nk7/8/8/8/8/8/8/KR5R w - - dm x;\nk7/8/1K6/8/8/8/8/7R w - - dm 1;\n";
    let run = Folder::with("f", text).run(SOLVE);
    run.says(
        2,
        &["f:1: bm: 'Rd1' is ambiguous: Rbd1 or Rhd1", "f:2: ", "f:3: black starts in h#2", "f:4: dm"],
    );
    assert_eq!(run.column("solved"), json!([null, null, null, null, true]));
    assert!(run.rows()[1]["error"].is_string() && run.rows()[4].get("error").is_none());
    Folder::with("f", "Nothing here\n").run(SOLVE).says(2, &["no puzzle"]);
    Folder::with("f", "").run("solve missing.epd").says(2, &["cannot read missing.epd"]);
}

#[test]
fn solutions_are_read_back_and_no_input_is_overwritten() {
    let text = [HEADER, &ROWS.replace("a2,", "<a&\"2>,")].concat();
    let folder = Folder::with("f.epd", &text);
    for name in ["out.epd", "out.pgn"] {
        folder.run(&format!("solve f.epd --nodes 5000 --out {name} --svg p.svg")).says(0, &[]);
        assert_eq!(
            folder.run(&format!("solve {name} --nodes 5000 --json")).column("solved"),
            json!([true, true, true])
        );
    }
    assert_eq!(folder.read("p.svg").matches("<polyline").count(), 3);
    assert!(folder.read("p-2.svg").contains("<title>&lt;a&amp;\"2&gt;</title>"));
    folder.run("solve f.epd --out ./f.epd").says(2, &["two purposes"]);
    assert_eq!(folder.read("f.epd"), text);
}

#[test]
fn a_fen_may_be_given_in_its_tag() {
    let folder = Folder::with("f", "");
    for fen in ["B:W21:B1", "7k/8/6K1/8/8/8/8/R7_w_-_-_0_1"] {
        let run = folder.run(&format!("solve [FEN_\"{fen}\"] --nodes 100 --json"));
        assert_eq!(run.column("fen"), json!([fen.replace('_', " ")]));
    }
}
