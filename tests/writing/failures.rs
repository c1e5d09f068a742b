//! Each command that writes a file is killed, interrupted and failed at random moments. Afterwards each file is
//! the old one or a whole new one.

use std::process::Stdio;
use std::time::Instant;

use rustix::process::Signal;

use crate::{Folder, GAME, MATCH, PLAY, limit_files, signal};

const ROUNDS: usize = 3;
const OLD: &[u8] = GAME.as_bytes();
const PUZZLES: &[u8] = b"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n6k1/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n";

/// Whether a file is whole, given its name, its contents and those that an undisturbed run gave it.
type IsWhole = fn(&str, &[u8], &[u8]) -> bool;

const IS_SAME: IsWhole = |_, contents, whole| contents == whole;

fn check(line: &str, files: &[(&str, &[u8])], is_whole: IsWhole) {
    let (undisturbed, started, mut rng) = (Folder::with(files), Instant::now(), fastrand::Rng::with_seed(19));
    let old = undisturbed.files();
    undisturbed.run(line, 0, "");
    let (duration, new) = (started.elapsed(), undisturbed.files());
    let written =
        Vec::from_iter(new.iter().filter(|&(name, it)| !it.is_empty() && old.get(name) != Some(it)));
    assert!(!written.is_empty(), "{line} wrote nothing");
    for mishap in ["kill", "interrupt", "full disk", "closed pipe"].repeat(ROUNDS) {
        let folder = Folder::with(files);
        let mut command = folder.command(line);
        if mishap == "full disk" {
            let (_, whole) = rng.choice(&written).unwrap();
            limit_files(&mut command, rng.u64(..whole.len() as u64 * 9 / 10));
        }
        let mut child = command
            .stdout(if mishap == "closed pipe" { Stdio::piped() } else { Stdio::null() })
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        if let "kill" | "interrupt" = mishap {
            std::thread::sleep(duration.mul_f64(rng.f64()));
            signal(&child, if mishap == "kill" { Signal::KILL } else { Signal::INT });
        }
        let (status, left) = (child.wait().unwrap(), folder.files());
        for (name, whole) in new.iter().filter(|(name, _)| !name.ends_with(".state")) {
            let is_new = left.get(name).is_some_and(|contents| is_whole(name, contents, whole));
            assert!(left.get(name) == old.get(name) || is_new, "{name} after a {mishap} in {line}");
        }
        let is_tidy = left.keys().all(|name| !name.ends_with(".partial"));
        assert!(is_tidy || mishap == "kill", "a {mishap} in {line} left {:?}", left.keys());
        assert!(!(status.success() && mishap == "full disk"), "{line} took no notice of a full disk");
    }
}

#[test]
fn analyse() {
    let games = GAME.repeat(3);
    let files = [("g.pgn", games.as_bytes()), ("out.pgn", OLD), ("p.epd", OLD), ("r.html", OLD)];
    check(
        "analyse g.pgn --nodes 300 --threads 1 --hash 1 --out out.pgn --puzzles p.epd --report r.html",
        &files,
        IS_SAME,
    );
}

#[test]
fn solve() {
    let files = [("p.epd", PUZZLES), ("out.pgn", OLD), ("p.svg", OLD)];
    check("solve p.epd --nodes 300 --threads 1 --hash 1 --out out.pgn --svg p.svg", &files, IS_SAME);
}

#[test]
fn play() {
    let is_whole: IsWhole = |_, contents, _| contents.starts_with(OLD) && contents.ends_with(b"*\n\n");
    check(
        &format!("{PLAY} --save g.pgn"),
        &[("typed", b"e4\ne5\nNf3\nNc6\nBb5\n"), ("g.pgn", OLD)],
        is_whole,
    );
}

#[test]
fn a_match() {
    let is_whole: IsWhole = |name, contents, whole| match name {
        "added.pdn" => contents.starts_with(OLD) && contents.ends_with(b"*\n\n"),
        "new.pdn" => contents.ends_with(b"*\n\n"),
        "g.epd" => whole.starts_with(contents) && contents.ends_with(b"\n"),
        _ => contents.ends_with(&whole[whole.len() - 100..]),
    };
    // The old games are longer than the state, so that the disk can be full for them first.
    let (long, files) = (GAME.repeat(100), [("new.pdn", OLD), ("g.epd", OLD), ("r.html", OLD)]);
    check(&format!("{MATCH} -pgnout added.pdn"), &[("added.pdn", long.as_bytes())], is_whole);
    check(&format!("{MATCH} -pgnout new.pdn append=false -epdout g.epd -report r.html"), &files, is_whole);
}

#[test]
fn a_recount() {
    let games = GAME.repeat(200);
    let files = [("g.pgn", games.as_bytes()), ("all.pgn", OLD), ("r.html", OLD)];
    for output in ["all.pgn -report r.html", "all.pgn append=false", "new.pgn"] {
        check(&format!("match -results g.pgn -pgnout {output}"), &files, IS_SAME);
    }
}

#[test]
fn endgame_build() {
    check("endgame build --pieces 3 --dir . --threads 1", &[], |name, contents, whole| {
        name == ".lock" || contents == whole
    });
}

#[test]
fn training() {
    let data = "train data --game checkers --out . --random --chunks 2 --chunk-size 2000 --threads 1";
    check(data, &[], IS_SAME);
    let folder = Folder::with(&[]);
    folder.run(data, 0, "");
    let chunks = folder.files();
    let files = Vec::from_iter(chunks.iter().map(|(name, contents)| (name.as_str(), contents.as_slice())));
    // An interrupted run saves what it has learnt so far.
    let is_whole: IsWhole = |_, contents, whole| contents.len() == whole.len();
    check(
        "train fit . --out n.nnue --width 128 --heads 1 --batch 64 --samples 2000 --threads 1",
        &files,
        is_whole,
    );
}

#[cfg(feature = "tune")]
#[test]
fn tune() {
    let is_whole: IsWhole = |_, contents, _| serde_json::from_slice::<serde_json::Value>(contents).is_ok();
    check("tune --game checkers --state run.json --pairs 2 --nodes 10 --threads 1", &[], is_whole);
}
