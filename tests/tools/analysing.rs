//! `analyse`

use serde_json::json;

use crate::Folder;

/// Black allows a mate, and White misses it and loses the queen.
const GAME: &str = "[White \"Ann </script>\"]\n[Black \"Bo\"]\n[Opening \"mine\"]\n\n\
    1. e4 {[%eval 9.99] my note} e5 2. Bc4 (2. Nf3 Nc6) Nc6 3. Qh5 Nf6 4. Qxh7!? Rxh7 0-1\n";

#[test]
fn mistakes_are_marked_and_the_users_notes_stay() {
    let folder = Folder::with("g.pgn", GAME);
    let run = folder
        .run("analyse g.pgn --nodes 4000 --out a.pgn --report a.html --player ann_</script> --puzzles p.epd");
    run.says(0, &["accuracy white", "p.epd: 1"]);
    let annotated = folder.read("a.pgn").replace('\n', " ");
    for part in [
        "[Opening \"mine\"]",
        "[WhiteAccuracy",
        "{my note}",
        "(2. Nf3 Nc6)",
        "Nf6 $4 {[%eval #1]}",
        "Qxh7 $5",
        "(4. Qxf7#)",
    ] {
        assert!(annotated.contains(part), "'{part}' is not in {annotated}");
    }
    assert!(!annotated.contains("9.99"));
    assert_eq!(folder.run("analyse a.pgn --nodes 4000").stdout, folder.read("a.pgn"));
    assert_eq!(folder.read("a.html").matches("</script>").count(), 1);
    let puzzles = folder.run("solve p.epd --nodes 4000 --json");
    assert_eq!((puzzles.column("move"), puzzles.column("solved")), (json!(["h5f7"]), json!([true])));
}

#[test]
fn checkers_is_analysed_by_another_engine_too() {
    let folder = Folder::with("g.pdn", "1. 11-15 24-20 2. 15-19 23x16 3. 12x19 27-23 4. 19-24 28x19 *\n");
    for engine in ["", " --engine cmd=DIARCH"] {
        folder.run(&format!("analyse g.pdn --nodes 3000{engine}")).says(0, &["19-24 $", "[BlackAccuracy"]);
    }
}

#[test]
fn a_broken_game_is_named_and_no_input_is_overwritten() {
    let text = ["1. e4 e4 *\n\n", GAME].concat();
    let folder = Folder::with("g.pgn", &text);
    folder.run("analyse g.pgn --depth 2").says(2, &["g.pgn:1: 'e4' is illegal", "[%eval"]);
    folder.run("analyse g.pgn --out g.pgn").says(2, &["two purposes"]);
    folder
        .run("analyse g.pgn --depth 1 --puzzles p.epd --player Cy")
        .says(2, &["no game has a player named 'Cy'"]);
    assert_eq!(folder.read("g.pgn"), text);
}
