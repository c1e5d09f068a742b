//! What would destroy a file is refused, or the file is set aside.

use std::fs::File;

use rustix::process::Signal;

use crate::{Folder, GAME, MATCH, PLAY, expect, set_hangups, signal, wait_for};

#[test]
fn standard_output_may_not_be_an_input_or_another_output() {
    let folder = Folder::with(&[("g.pgn", GAME.as_bytes()), ("typed", GAME.as_bytes())]);
    let before = folder.files();
    for (line, name) in [
        ("ladder g.pgn", "g.pgn"),
        ("ladder -", "typed"),
        ("match -results g.pgn -pgnout /dev/stdout", "g.pgn"),
        (&format!("{MATCH} -report g.pgn"), "g.pgn"),
    ] {
        let stdout = File::options().append(true).open(folder.path(name)).unwrap();
        expect(folder.command(line).stdout(stdout), 2, "is also standard output");
    }
    assert_eq!(folder.files(), before);
}

#[test]
fn nothing_is_added_to_a_file_that_is_packed_or_in_utf_16() {
    let utf16 = Vec::from_iter(format!("\u{feff}{GAME}").encode_utf16().flat_map(u16::to_le_bytes));
    for contents in [&utf16, &utf16[2..], b"\x28\xb5\x2f\xfd\x24\x01\x09\x01", b"\x1f\x8b\x08\x08abcd"] {
        let folder = Folder::with(&[("u.pgn", contents), ("g.pgn", GAME.as_bytes())]);
        let before = folder.files();
        for line in [&format!("{MATCH} -pgnout"), &format!("{PLAY} --save"), "match -results g.pgn -pgnout"] {
            folder.run(&format!("{line} u.pgn"), 2, "cannot write u.pgn: it is compressed or in UTF-16");
        }
        assert_eq!(folder.files(), before);
    }
}

#[test]
fn what_is_added_to_a_file_is_in_its_encoding() {
    let (old, new) = (b"[White \"M\xfcller\"] *\n\n", GAME.replace("Cy", "Jürgen"));
    let folder = Folder::with(&[("w.pgn", old), ("g.pgn", new.as_bytes()), ("typed", b"e4\n")]);
    folder.run("match -results g.pgn -pgnout w.pgn", 0, "");
    folder.run("play --side white --name Jürgen --opponent Bo --save w.pgn", 0, "");
    folder.run("play --side white --name Карпов --opponent Bo --save w.pgn", 2, "lacks a letter");
    folder.run("match -results w.pgn -pgnout utf8.pgn", 0, "");
    assert_eq!(["Müller", "Jürgen"].map(|name| folder.read("utf8.pgn").matches(name).count()), [1, 2]);
}

#[test]
fn a_failure_before_the_first_game_replaces_nothing() {
    let folder = Folder::with(&[("keep.pgn", GAME.as_bytes()), ("notes.txt", b"No games\n")]);
    let before = folder.files();
    for (flags, message) in [
        ("-engine cmd=./nope", "nope"),
        ("-report nope/x.html", "cannot write nope/x.html"),
        ("-results absent.pgn", "cannot read absent.pgn"),
        ("-results notes.txt", "no game was found"),
    ] {
        folder.run(&format!("match {flags} -pgnout keep.pgn append=false"), 2, message);
    }
    assert_eq!(folder.files(), before);
}

#[test]
fn an_interrupted_match_that_is_started_again_is_set_aside() {
    let (folder, line) = (Folder::with(&[("g.pgn", GAME.as_bytes())]), format!("{MATCH} -pgnout g.pgn"));
    let mut runner = folder.command(&format!("{line} -wait 100000")).spawn().unwrap();
    wait_for(|| folder.count_games("g.pgn") == 2);
    signal(&runner, Signal::INT);
    assert_eq!(runner.wait().unwrap().code(), Some(130));
    let interrupted = ["g.pgn", "g.pgn.state"].map(|name| folder.read(name));

    folder.run(&line, 0, "g.pgn.state is set aside as g.pgn.state.old");
    assert_eq!(["g.pgn.old", "g.pgn.state.old"].map(|name| folder.read(name)), interrupted);
    assert!(folder.read("g.pgn").starts_with(GAME));
    assert_eq!(folder.count_games("g.pgn"), 1 + 6);
    // A finished match is simply added to.
    folder.run(&line, 0, "");
    assert_eq!((folder.count_games("g.pgn"), folder.files().len()), (1 + 6 + 6, 4));
}

#[test]
fn a_hangup_stops_a_match_unless_it_is_ignored() {
    for (is_ignored, status) in [(true, 0), (false, 130)] {
        let folder = Folder::with(&[]);
        let mut command = folder
            .command(&format!("{MATCH} -pgnout g.pdn -wait {}", if is_ignored { 100 } else { 100_000 }));
        set_hangups(&mut command, is_ignored);
        let mut runner = command.spawn().unwrap();
        wait_for(|| folder.count_games("g.pdn") > 0);
        signal(&runner, Signal::HUP);
        assert_eq!(runner.wait().unwrap().code(), Some(status));
    }
}
