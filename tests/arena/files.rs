//! The ladder, merged results and the report, from game files.

use serde_json::{Value, json};

use crate::support::{Folder, tags};

fn game(white: &str, black: &str, result: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 {result}\n\n")
}

#[test]
fn the_ladder_follows_the_games_of_both_kinds_in_order() {
    let folder = Folder::new();
    // Ann gains 10, then 8 at a gap of 20. She loses 14 at a gap of 36, and none in a draw at a gap of 8.
    folder.write(
        "a.pgn",
        &[game("Ann", "Bob", "1-0"), game("Bob", "Ann", "0-1"), game("Ann", "Bob", "*")].concat(),
    );
    folder.write(
        "b.pdn",
        &[game("Ann", "Bob", "1-0"), game("Ann", "Bob", "1/2-1/2")].concat().replace("1. e4", ""),
    );
    let run = folder.run("ladder a.pgn b.pdn --json").exits(0).warns("Not counted");
    let rows: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let row = |name, points| json!({ "name": name, "points": points, "level": null, "games": 4, "provisional": true });
    assert_eq!(rows, [row("Ann", 4), row("Bob", -4)]);
    folder
        .run("ladder a.pgn")
        .prints("Ann         18      -      2    2      0     0   82 points to 30  provisional");
}

#[test]
fn a_broken_game_is_skipped_and_the_status_says_so() {
    let folder = Folder::new();
    folder.write("a.pgn", &[game("A", "B", "e4 1-0"), game("A", "B", "0-1")].concat());
    folder.write("notes.txt", "Nothing to see here.\n");
    folder
        .run("ladder a.pgn --json")
        .exits(2)
        .warns("a.pgn:4: 'e4' is illegal")
        .prints(r#""B","points":10,"#);
    folder.run("match -results a.pgn").exits(2).warns("a.pgn:4:").prints("Games: 1, Wins: 0, Losses: 1");
    folder.run("ladder notes.txt").exits(2).warns("no game was found");
    folder.run("ladder absent.pgn").exits(2).warns("cannot read absent.pgn");
}

#[test]
fn results_from_two_machines_merge() {
    let folder = Folder::new();
    let played = |round: u32, white, black, result| {
        format!(
            "[Round \"{round}\"]\n{}",
            game(white, black, result).replace("e4", "e4 {book} e5 {+0.10/9 0.5s}")
        )
    };
    // The first has a round for each pair, and finished its games out of order. The second has one for each game.
    let first = [(1, "A", "B", "1-0"), (2, "A", "B", "0-1"), (2, "B", "A", "1-0"), (1, "B", "A", "0-1")];
    let second = [(1, "A", "B", "1-0"), (2, "B", "A", "1/2-1/2"), (3, "A", "B", "1-0")];
    folder.write(
        "1.pgn",
        &first.map(|(round, white, black, result)| played(round, white, black, result)).concat(),
    );
    folder.write(
        "2.pgn",
        &second.map(|(round, white, black, result)| played(round, white, black, result)).concat(),
    );
    let results = folder.run("match -results 1.pgn 2.pgn -pgnout all.pgn -json").exits(0).json();
    let player = &results["players"][0];
    assert_eq!((&player["wins"], &player["pentanomial"]), (&json!(4), &json!([1, 0, 0, 1, 1])));
    assert_eq!((&player["depth"], &player["seconds"]), (&json!(9.0), &json!(1.5)));
    assert_eq!(tags(&folder.read("all.pgn"), "Result").len(), 7);
}

#[test]
fn the_report_keeps_names_as_text_and_needs_no_other_file() {
    let folder = Folder::new();
    folder.write("a.pgn", &game("</script><b>", "<!--", "{<i>} 1-0"));
    folder.run("match -results a.pgn -report r.html").exits(0);
    let page = folder.read("r.html");
    assert_eq!(page.matches("</script>").count(), 1);
    assert!(["<b>", "<i>", "<!--", "src=", "href="].iter().all(|markup| !page.contains(markup)));
    // e4 is cell 36 and e2 is cell 52.
    assert!(page.contains(r#"[["e4",[52,36],"36P52.",null,"\u003ci>"]]"#));
}

#[test]
fn an_escape_character_is_shown_as_text() {
    let folder = Folder::new();
    folder.write("a\x1b[2J.pgn", &[game("A\x1b[2J", "B", "1-0"), game("A", "B", "e4 1-0")].concat());
    for line in [
        "ladder a\x1b[2J.pgn",
        "ladder absent\x1b[2J.pgn",
        "match -results a\x1b[2J.pgn",
        "match -engine name=A\x1b[2J -each MOCK nodes=1 -rounds 1 -maxmoves 1 -output format=cutechess",
        "match -each MOCK nodes=1 -rounds 1 -maxmoves 1 -tb absent\x1b[2J",
    ] {
        let run = folder.run(line);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("\\x1b[2J") && !said.contains('\x1b'), "{line}: {said}");
    }
}

#[test]
fn a_doubtful_game_is_counted_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.pgn", &game("Jose\u{301}", "B", "1-0").replace("e4", "f3 e5 2. g4 Qh4#"));
    folder.write("b.pgn", &game("José", "B", "1-0"));
    let run = folder
        .run("ladder a.pgn b.pgn --json")
        .exits(0)
        .warns("Warning: a.pgn:4: the result is given as 1-0");
    run.prints(r#""José","points":18,"#);
}

#[cfg(target_os = "linux")]
#[test]
fn files_are_opened_one_at_a_time() {
    use std::io::Write;
    use std::process::Stdio;

    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let folder = Folder::new();
    folder.write("a.pgn", &game("A", "B", "1-0"));
    // It waits for standard input, so the limit is in place before the files are opened.
    let mut command = folder.command(&format!("ladder --json - {}", "a.pgn ".repeat(100)));
    let mut ladder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let limit = Rlimit { current: Some(32), maximum: Some(32) };
    prlimit(Some(Pid::from_child(&ladder)), Resource::Nofile, limit).unwrap();
    ladder.stdin.take().unwrap().write_all(game("A", "B", "1-0").as_bytes()).unwrap();
    assert!(String::from_utf8(ladder.wait_with_output().unwrap().stdout).unwrap().contains(r#""games":101"#));
}
