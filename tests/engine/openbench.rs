//! What OpenBench asks of the engine besides games, and `diarch tune`.

use diarch_chess::Position;
use diarch_search::{Notation, Rules};

use crate::support::{diarch, refusal_of, stdout_of};

fn openings(command: &str) -> Vec<Position> {
    let read = |line: &str| Position::from_fen(line.strip_prefix("info string genfens ").unwrap()).unwrap();
    stdout_of(diarch().args([command, "quit"])).lines().map(read).collect()
}

#[test]
fn openings_follow_from_their_seed() {
    let first = openings("genfens 6 seed 18446744073709551615 book None ");
    assert_eq!(first, openings("genfens 6 seed 18446744073709551615 book None extra words"));
    let both = [first, openings("genfens 6 seed 1 book None")].concat();
    assert_eq!(both.iter().map(Rules::key).collect::<std::collections::HashSet<_>>().len(), 12);
    assert!(both.iter().all(|opening| opening.move_number() == 5));
}

#[test]
fn openings_start_from_a_book_if_there_is_one() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("my book.epd");
    std::fs::write(&book, "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 40\n").unwrap();
    let endings = openings(&format!("genfens 3 seed 1 book {} extra", book.display()));
    assert_eq!(endings.iter().map(Position::move_number).collect::<Vec<_>>(), [42; 3]);
    assert!(refusal_of(diarch().arg("genfens 3 seed 1 book missing.epd")).contains("missing.epd"));
    assert!(refusal_of(diarch().arg("genfens many")).contains("seed"));
}

#[test]
fn each_games_tunables_are_listed_as_spsa_input() {
    let list = |game| stdout_of(diarch().args(["tune", "--list", "--game", game]));
    for row in list("chess").lines().chain(list("checkers").lines()) {
        let [_, "int", numbers @ ..] = &row.split(", ").collect::<Vec<_>>()[..] else { panic!("{row}") };
        let numbers: Vec<f64> = numbers.iter().map(|number| number.parse().unwrap()).collect();
        assert!(
            matches!(numbers[..], [value, least, most, _, _] if least <= value && value <= most),
            "{row}"
        );
    }
    assert!(list("chess").contains("probcut_depth") && !list("checkers").contains("probcut_depth"));
    assert!(refusal_of(diarch().args(["tune", "--list", "nothing"])).contains("no tunable 'nothing'"));
}

#[cfg(not(feature = "tune"))]
#[test]
fn an_engine_without_the_options_is_not_tuned() {
    let folder = tempfile::tempdir().unwrap();
    let said = refusal_of(diarch().current_dir(&folder).args(["tune", "--state", "run.json"]));
    assert!(said.contains("--features tune") && !folder.path().join("run.json").exists(), "{said}");
}

#[cfg(feature = "tune")]
#[test]
fn a_tune_moves_its_values_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["chess", "checkers"] {
        let tune = |words: &str| {
            let mut command = diarch();
            command.current_dir(&folder).args(["tune", "reduction_base", "--game", game, "--state", game]);
            command.args("--nodes 200 --steps 9 --rate 0.3 --threads 1".split(' ')).args(words.split(' '));
            command
        };
        let state =
            || serde_json::from_slice::<serde_json::Value>(&std::fs::read(folder.path().join(game)).unwrap());
        stdout_of(&mut tune("--pairs 3"));
        assert!(stdout_of(&mut tune("--pairs 8")).starts_with("reduction_base"));
        let state = state().unwrap();
        assert_eq!(state["pairs_played"], 8);
        assert_ne!(state["parameters"][0]["value"], state["parameters"][0]["start"]);
        assert!(refusal_of(&mut tune("futility_base")).contains("another run"));
    }
}
