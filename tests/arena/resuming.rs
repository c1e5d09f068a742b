//! Matches that are stopped and continued.

use std::process::Stdio;
use std::time::Duration;

use crate::support::{Folder, counts, tags, wait_for};

const MATCH: &str = "match -engine name=A option.seed=1 -engine name=B -each MOCK nodes=1000 -game checkers \
    -srand 5 -pgnout g.pdn min -epdout g.epd -json";

fn sorted_games(folder: &Folder) -> Vec<String> {
    let text = folder.read("g.pdn");
    let undated = |game: &str| game.lines().filter(|line| !line.starts_with("[Date")).collect();
    let mut games: Vec<_> = text.split("[Event").map(undated).collect();
    games.sort();
    games
}

#[test]
fn twenty_kills_lose_and_repeat_no_game() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(20));
    let game_count = || tags(&folder.read("g.pdn"), "Result").len();
    for _ in 0..20 {
        let before = folder.read("g.pdn");
        let mut command = folder.command(&format!("{MATCH} -rounds 100000 -concurrency 2 -resume"));
        let mut runner = command.stderr(Stdio::null()).spawn().unwrap();
        let target = game_count() + rng.usize(..3);
        wait_for(|| game_count() >= target);
        std::thread::sleep(Duration::from_micros(rng.u64(..10_000)));
        runner.kill().unwrap();
        runner.wait().unwrap();
        assert!(folder.read("g.pdn").starts_with(&before));
    }
    let rounds =
        tags(&folder.read("g.pdn"), "Round").iter().map(|round| round.parse::<usize>().unwrap()).max();
    // The state may be a game ahead of the file.
    let line = format!("{MATCH} -rounds {}", rounds.unwrap() + 5);
    let resumed = folder.run(&format!("{line} -resume")).exits(0).json();
    let undisturbed = Folder::new();
    assert_eq!(counts(undisturbed.run(&line).exits(0).json()), counts(resumed.clone()));
    assert_eq!(sorted_games(&folder), sorted_games(&undisturbed));
    assert_eq!(resumed["games"], game_count());
    assert_eq!(resumed["games"], folder.read("g.epd").lines().count());
}

#[test]
fn a_write_that_was_cut_short_is_completed() {
    let folder = Folder::new();
    folder.write("g.pdn", "% an earlier file, with no final newline");
    folder.run(&format!("{MATCH} -rounds 2")).exits(0);
    let (games, state) = (folder.read("g.pdn"), folder.read("g.pdn.state"));
    folder.write("g.pdn", &games[..games.len() - 30]);
    folder.write("g.pdn.state", &format!("{state}{{\"number\":5,\"summ"));
    let run = folder.run(&format!("{MATCH} -rounds 2 -resume -report r.html")).exits(0);
    assert!(!run.stderr.contains("Started"));
    assert_eq!((folder.read("g.pdn"), folder.read("g.pdn.state")), (games, state));
    assert_eq!(folder.read("r.html").matches("\"start\":").count(), 4);
}

#[test]
fn another_match_or_an_edited_file_is_not_resumed() {
    let folder = Folder::new();
    folder.run(&format!("{MATCH} -rounds 1")).exits(0);
    let other = MATCH.replace("-srand 5", "-srand 6");
    folder
        .run(&format!("{} -rounds 1 -resume", MATCH.replace("g.pdn", "file=./g.pdn")))
        .exits(0)
        .warns("Resuming");
    folder.run(&format!("{other} -resume")).exits(2).warns("had -srand 5 where this one has -srand 6");
    let edited = folder.read("g.pdn") + "[Event \"mine\"] *\n";
    folder.write("g.pdn", &edited);
    folder.run(&format!("{MATCH} -resume")).exits(2).warns("something else has changed g.pdn");
    assert_eq!(folder.read("g.pdn"), edited);
}

#[cfg(unix)]
#[test]
fn an_interrupted_match_reports_and_can_be_resumed_without_a_game_file() {
    let folder = Folder::new();
    let line = "match -each MOCK nodes=1000 -game checkers -json -log m.log level=info";
    let mut command = folder.command(&format!("{line} -rounds 100000"));
    let runner = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_for(|| folder.read("m.log").contains("Finished game"));
    rustix::process::kill_process(rustix::process::Pid::from_child(&runner), rustix::process::Signal::INT)
        .unwrap();
    let output = runner.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let games =
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["games"].as_u64().unwrap();

    let run = folder.run(&format!("{line} -rounds {games} -resume")).exits(0);
    assert_eq!(
        (&run.json()["games"], run.stderr.matches("Started").count() as u64),
        (&(2 * games).into(), games)
    );
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1, "only the log is left");
}

#[test]
fn the_first_version_of_the_state_is_still_read() {
    let folder = Folder::new();
    folder.write("book.fen", "W:W14:BK1\n");
    let line = "match -each nodes=100 -openings book.fen -games 1 -pgnout g.pdn -resume";
    let sample = include_str!("samples/version-1.state");
    folder.write("g.pdn.state", sample);
    let run = folder.run(line).exits(0).warns("Resuming after 1 finished games");
    assert!(!run.stdout.contains("Started"));
    assert_eq!(tags(&folder.read("g.pdn"), "White"), ["diarch_2"]);
    folder.write("g.pdn.state", &sample.replace("\"version\":1", "\"version\":99"));
    folder.run(line).exits(2).warns("it has version 99");
}
