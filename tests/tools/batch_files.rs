//! How `solve` and `analyse` treat the user's files and pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::Folder;

const GAME: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxh7 Rxh7 *\n\n";
const PUZZLE: &str = "4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - bm Qg8+;\n";
const OLD: &str = "what the user had";
const OUTPUTS: [&str; 3] = ["out.pgn", "out.epd", "out.html"];
const ANALYSE: &str = "analyse games --out out.pgn --puzzles out.epd --report out.html";

fn folder(copies: usize) -> Folder {
    let folder = Folder::with("games", GAME.repeat(copies));
    fs::write(folder.0.path().join("puzzles"), PUZZLE.repeat(copies)).unwrap();
    OUTPUTS.iter().for_each(|name| fs::write(folder.0.path().join(name), OLD).unwrap());
    folder
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(OUTPUTS.map(|name| folder.read(name)), [OLD; 3]);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 5, "a temporary file is left");
}

#[test]
fn a_command_that_fails_leaves_the_old_files() {
    let folder = folder(2);
    for (command, cause) in [
        (format!("{ANALYSE} --engine cmd=./nope").as_str(), "cannot start nope"),
        ("analyse games --out out.pgn --report nope/x.html", "cannot write nope/x.html"),
        ("analyse games missing --out out.pgn", "cannot read missing"),
        ("analyse games --out out.pgn --puzzles out.html", "must end in .epd"),
        ("analyse out.html --out out.pgn", "out.html:1: "),
        ("solve puzzles --out out.epd --engine cmd=./nope", "cannot start nope"),
        ("solve puzzles --out out.epd --svg nope/x.svg", "cannot write nope/x.svg"),
        ("solve out.html --out out.epd", "out.html:1: "),
    ] {
        folder.run(command).says(2, &[cause]);
        assert_untouched(&folder);
    }
}

#[test]
fn the_files_are_finished_though_nobody_reads_the_output() {
    let folder = folder(30);
    for command in ["solve puzzles --out out.epd", "analyse games --report out.html"] {
        let mut child = folder.command(&format!("{command} --nodes 200")).spawn().unwrap();
        drop((child.stdout.take(), child.stderr.take()));
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.read("out.epd").lines().count(), 30);
    assert_eq!(folder.read("out.html").matches("\"replay\":").count(), 30);
}

#[cfg(unix)]
#[test]
fn a_command_that_is_cut_short_leaves_the_old_files() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut rng = fastrand::Rng::with_seed(1);
    for (command, input) in [(ANALYSE, GAME), ("solve puzzles --out out.epd", PUZZLE)] {
        for signal in [Signal::INT, Signal::KILL] {
            let folder = folder(5);
            // Standard input stays open, so the work never ends.
            let mut child = folder.command(&format!("{command} - --json --nodes 300")).spawn().unwrap();
            child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
            let mut answers = BufReader::new(child.stdout.as_mut().unwrap()).lines();
            answers.nth(rng.usize(..5)).unwrap().unwrap();
            kill_process(Pid::from_child(&child), signal).unwrap();
            let _input = child.stdin.take();
            assert!(!child.wait().unwrap().success());
            assert_eq!(OUTPUTS.map(|name| folder.read(name)), [OLD; 3]);
            if signal == Signal::INT {
                assert_untouched(&folder);
            }
        }
    }
}

#[test]
fn standard_output_may_not_be_an_input() {
    let folder = folder(1);
    for (command, name, text) in [("analyse", "games", GAME), ("solve", "puzzles", PUZZLE)] {
        let appended = fs::File::options().append(true).open(folder.0.path().join(name)).unwrap();
        let run = folder.command(&format!("{command} {name} --nodes 9")).stdout(appended).output().unwrap();
        assert_eq!((run.status.code(), folder.read(name).as_str()), (Some(2), text));
    }
}

#[test]
fn each_line_of_a_pipe_is_answered_before_the_next_comes() {
    let folder = folder(0);
    let mut child = folder.command("solve - --json --nodes 2000").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, part) in [(PUZZLE, "d5g8"), ("k7/8 w\n", "\"error\""), ("W:W18:B14\n", "18x9")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert!(answers.next().unwrap().unwrap().contains(part));
    }
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[cfg(unix)]
#[test]
fn more_files_are_read_than_can_be_open_at_once() {
    for (command, text) in [("analyse", "1. e4 *"), ("solve", PUZZLE)] {
        let folder = Folder::with("0", text);
        (1..100).for_each(|name| fs::write(folder.0.path().join(name.to_string()), text).unwrap());
        let script = format!("ulimit -n 32 && exec \"$0\" {command} * --json --nodes 1 --threads 2");
        let mut shell = std::process::Command::new("sh");
        let run = shell.args(["-c", &script, crate::DIARCH]).current_dir(folder.0.path()).output().unwrap();
        assert_eq!((run.status.code(), run.stdout.lines().count()), (Some(0), 100), "{run:?}");
    }
}
