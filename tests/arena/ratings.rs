//! `diarch ratings`, and the ratings of tournaments.

use serde_json::{Value, json};

use crate::support::Folder;

/// Each player scores 76% against the next, with both colours.
fn chain(names: &[&str]) -> String {
    let game = |pair: &[&str], number: usize| {
        let (white, black) = (pair[number % 2], pair[1 - number % 2]);
        let result = if (number < 76) == number.is_multiple_of(2) { "1-0" } else { "0-1" };
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{result}\n\n")
    };
    names.windows(2).flat_map(|pair| (0..100).map(move |number| game(pair, number))).collect()
}

fn rounded(rows: impl IntoIterator<Item = Value>) -> Value {
    rows.into_iter().map(|row| json!([row["name"], row["elo"].as_f64().unwrap().round() as i64])).collect()
}

fn ratings(folder: &Folder, flags: &str) -> Value {
    let run = folder.run(&format!("ratings g.pgn --json {flags}")).exits(0);
    rounded(run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()))
}

#[test]
fn ratings_and_tournaments_allow_for_the_opponents() {
    let folder = Folder::new();
    folder.write("g.pgn", &chain(&["A", "B", "C", "D"]));
    let expected = json!([["A", 300], ["B", 100], ["C", -100], ["D", -300]]);
    assert_eq!(ratings(&folder, ""), expected);
    let results = folder.run("match -results g.pgn -json").exits(0).json();
    assert_eq!(rounded(results["players"].as_array().unwrap().clone()), expected);
    assert_eq!(ratings(&folder, "--anchor C=2000")[0], json!(["A", 2400]));
    folder.run("ratings g.pgn --anchor E=2000").exits(2).warns("'E' has no game that counts");
}

#[test]
fn an_alias_joins_groups_that_seemed_never_to_have_met() {
    let folder = Folder::new();
    folder.write("g.pgn", &(chain(&["A", "Tinsley, Marion"]) + &chain(&["M. Tinsley", "C"])));
    for command in ["ratings", "ladder"] {
        folder.run(&format!("{command} g.pgn")).exits(0).warns("  Tinsley, Marion = M. Tinsley");
    }
    folder.run("ratings g.pgn").warns("2 groups that never met");
    folder.write("names.txt", "# one player\r\nTinsley, Marion = M. Tinsley\r\n");
    assert_eq!(
        ratings(&folder, "--aliases names.txt"),
        json!([["A", 200], ["Tinsley, Marion", 0], ["C", -200]])
    );
    assert_eq!(folder.run("ladder g.pgn --aliases names.txt --json").exits(0).stdout.lines().count(), 3);
    folder.write("names.txt", "A = B\nC = B\n");
    folder
        .run("ratings g.pgn --aliases names.txt")
        .exits(2)
        .warns("names.txt:2: 'B' is already a name of 'A'");
}
