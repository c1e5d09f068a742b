//! A full disk, a closed pipe and too little memory each end cleanly.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Session, diarch, refusal_of};

const FULL_DISK: &str = "/dev/full";
/// One of each command that prints results. Each gets `uci` and `name` as its input.
const PRINTERS: [&str; 13] = [
    "",
    "checkers",
    "perft 1",
    "bench",
    "man",
    "tune --list",
    "solve W:WK14,K18:BK1 --nodes 9",
    "analyse game.pgn --nodes 9",
    "ladder game.pgn",
    "match -results game.pgn",
    "match -each nodes=1 -rounds 1",
    "endgame probe W:WK14,K18:BK1",
    "play",
];

fn in_folder(folder: &Path, arguments: &str) -> Command {
    std::fs::write(folder.join("game.pgn"), "[White \"a\"]\n[Black \"b\"]\n1. e4 1-0\n").unwrap();
    std::fs::write(folder.join("input"), "uci\nname\n").unwrap();
    let mut command = diarch();
    command
        .current_dir(folder)
        .args(arguments.split_whitespace())
        .stdin(File::open(folder.join("input")).unwrap());
    command
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn a_full_disk_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in PRINTERS {
        let full = File::create(FULL_DISK).unwrap();
        let said = refusal_of(in_folder(folder.path(), arguments).stdout(full));
        assert!(said.contains("cannot write to standard output"), "{arguments}: {said}");
    }
    for arguments in [
        "analyse game.pgn --nodes 9 --out",
        "analyse game.pgn --nodes 9 --report",
        "solve W:WK14,K18:BK1 --nodes 9 --svg",
        "match -results game.pgn -pgnout",
        "match -each nodes=1 -rounds 1 -pgnout",
        "match -each nodes=1 -rounds 1 -report",
    ] {
        let said = refusal_of(in_folder(folder.path(), arguments).arg(FULL_DISK));
        assert!(said.contains(FULL_DISK), "{arguments}: {said}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = tempfile::tempdir().unwrap();
    let status = |arguments| {
        in_folder(folder.path(), arguments)
            .stdout(closed_pipe())
            .stderr(closed_pipe())
            .status()
            .unwrap()
            .code()
    };
    for arguments in PRINTERS.into_iter().chain(["train data --out data --random --chunks 1 --chunk-size 64"])
    {
        assert_eq!(status(arguments), Some(0), "{arguments}");
    }
    assert_eq!(status("ladder missing.pgn"), Some(2));
}

#[test]
fn a_hash_that_cannot_be_had_changes_nothing() {
    let mut session = Session::start();
    assert!(session.ask("setoption name Hash value 1048576").contains("cannot allocate 1048576 MB"));
    assert_eq!(session.search("fen 7k/8/6K1/8/8/8/8/R7 w", "depth 3").best(), "a1a8");

    let mut session = Session::of(diarch().arg("checkers"));
    let replies = session.send("set hashsize 1048576\nget hashsize\ngetmove depth 2").until("move");
    assert!(replies[0].starts_with("error cannot allocate") && replies[1] == "16", "{replies:?}");

    let said = refusal_of(diarch().args(["solve", "W:WK14,K18:BK1", "--depth", "2", "--hash", "1048576"]));
    assert!(said.contains("cannot allocate"), "{said}");
}
