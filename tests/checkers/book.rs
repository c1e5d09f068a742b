//! The opening book: growing one, looking into it, and playing from it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use diarch_checkers::book::{Book, BookError, Mode, next_choice};
use diarch_core::ballots::Ballot;
use diarch_search::{Notation, Rules};

use crate::{Engine, field, word};

/// It is never to be written again.
const SAMPLE: &[u8] = include_bytes!("../samples/version-1.book");

/// The exit status of `diarch book`, and all that it prints.
fn book(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
    command.current_dir(folder).env("HOME", folder).env_remove("XDG_DATA_HOME");
    let output = command.arg("book").args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_shipped_book_covers_every_ballot_and_its_values_are_minimax() {
    let book = Book::shipped();
    for ballot in Ballot::all() {
        let (position, _) = next_choice(&ballot.end).unwrap();
        let best = book.playable(&position, Mode::Best)[0];
        // The value is the score of the last move of the best line, for whoever makes it.
        let line = book.line(&position, best.mv);
        let (&last, earlier) = line.split_last().unwrap();
        let end = earlier.iter().fold(position, |position, &mv| position.after(mv));
        let &(_, score) = book.entry(&end).unwrap().scores.iter().find(|&&(mv, _)| mv == last).unwrap();
        assert_eq!(best.value, i32::from(if earlier.len() % 2 == 0 { score } else { -score }), "{ballot}");
    }
}

#[test]
fn a_book_grows_alike_on_any_threads_and_is_deepened() {
    let folder = tempfile::tempdir().unwrap();
    let build = |flags: &str| {
        let (status, text) =
            book(folder.path(), &format!("build {flags} --empty --lines own.pdn --positions 9"));
        assert_eq!(status, 0, "{text}");
        Book::read(&fs::read(folder.path().join(word(flags, 0))).unwrap()).unwrap()
    };
    fs::write(folder.path().join("own.pdn"), "1. 11-15 23-19 2. 8-11 22-17 *").unwrap();
    let first = build("a --nodes 1000 --threads 1");
    assert!(first.entries().len() >= 9);
    assert_eq!(build("b --nodes 1000 --threads 3").to_bytes(), first.to_bytes());
    assert_eq!(build("a --nodes 1000").to_bytes(), first.to_bytes());
    assert!(build("a --nodes 2000").entries().filter(|entry| entry.nodes == 2000).count() >= 9);

    let (status, table) = book(folder.path(), "show 11-15 23-19 8-11 22-17 --book a");
    assert!(status == 0 && table.starts_with("move ") && table.contains("\n4-8 "), "{table}");
    assert_eq!(book(folder.path(), "show --book a"), (0, "The position is not in the book.\n".into()));
    assert_eq!(book(folder.path(), "show 11-15 22-18"), (0, "The only move is 15x22.\n".into()));
}

#[test]
fn no_damage_to_a_file_is_trusted_and_a_build_leaves_it_alone() {
    assert!(Book::read(SAMPLE).unwrap().entry(&Ballot::find("68").unwrap().end).is_some());
    for place in 0..SAMPLE.len() {
        let flipped = [&SAMPLE[..place], &[SAMPLE[place] ^ 1], &SAMPLE[place + 1..]].concat();
        assert!(Book::read(&flipped).is_err() && Book::read(&SAMPLE[..place]).is_err(), "byte {place}");
    }
    assert_eq!(Book::read(b"diarchBK\x02\0\0\0").unwrap_err(), BookError::NewerVersion(2));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut"), &SAMPLE[..30]).unwrap();
    let (status, error) = book(folder.path(), "build cut");
    assert!(status == 2 && error.contains("cut: it is damaged"), "{error}");
    assert_eq!(fs::read(folder.path().join("cut")).unwrap(), SAMPLE[..30]);

    let mut engine = Engine::start();
    assert!(engine.ask(format!("set bookfile {}/cut", folder.path().display())).ends_with("cut short"));
    assert_eq!(engine.ask("get bookfile"), "");
}

#[test]
fn the_protocol_plays_from_the_book_only_when_asked() {
    let book = Book::shipped();
    let open = book.entries().find(|entry| book.playable(&entry.position, Mode::Varied).len() > 1).unwrap();
    let mut engine = Engine::at(&open.position.fen());
    let mut moves_with = |mode, limits| -> HashSet<_> {
        engine.ask(format!("set book {mode}"));
        let from_book =
            |(statuses, answer): (Vec<String>, String)| (field(&statuses[0], "nodes") == 0).then_some(answer);
        (0..30).filter_map(|_| from_book(engine.search(limits))).collect()
    };
    assert_eq!(moves_with(0, "nodes 100").len(), 0);
    assert_eq!(moves_with(3, "nodes 100").len(), 1);
    assert!(moves_with(1, "nodes 100").len() > 1);
    assert_eq!(moves_with(1, "infinite\nplaynow").len(), 0);
}

#[test]
fn a_users_book_replaces_the_shipped_one_until_the_path_is_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.book");
    fs::write(&path, SAMPLE).unwrap();
    let mut engine = Engine::start();
    engine.ask("set book 1");
    for (path, book) in [(path.as_path(), Book::read(SAMPLE).unwrap()), (Path::new(""), Book::shipped())] {
        engine.ask(format!("set bookfile {}", path.display()));
        let about = engine.ask("about");
        assert!(about.contains(&format!("Book: {} positions", book.entries().len())), "{about}");
    }
}
