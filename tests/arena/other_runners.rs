//! What scripts for fastchess and cutechess-cli rely on, beyond their flags.

use std::io::Read;

use diarch_search::Notation;
use serde_json::json;

use crate::mock;
use crate::support::{Folder, tags};

const DUEL: &str = "match -engine name=A option.score=500 -engine name=B option.score=-500 -each MOCK nodes=1000 \
    -resign score=400";

#[test]
fn all_the_faults_of_a_command_line_are_told_together() {
    let run = Folder::new().run("match -rounds x -each tc=fast colour=red -frob -pgnout nps=maybe").exits(2);
    let headings: Vec<_> =
        run.stderr.lines().map(|line| line.trim_start_matches("error: ").split(':').next()).collect();
    assert_eq!(headings, ["-rounds", "-frob", "-pgnout", "-each", "-each"].map(Some), "{run:#?}");
}

#[test]
fn the_sprt_is_reported_in_each_runners_words() {
    let line = format!("{DUEL} -sprt elo0=0 elo1=100 -ratinginterval 1");
    (Folder::new().run(&line).exits(0))
        .prints("-\nResults of A vs B (1000 nodes, NULL, NULL):\n")
        .prints("Ptnml(0-2): [0, 0, 0, 0, 1], WL/DD Ratio: nan\nLLR: 0.32 (10.9%) (-2.94, 2.94) [0.00, 100.00]\n-")
        .prints("SPRT ([0.00, 100.00]) completed - H1 was accepted\n");
    (Folder::new().run(&format!("{line} -output format=cutechess -outcomeinterval 2")).exits(0))
        .prints(
            "...      A playing Black: 1 - 0 - 0  [1.000] 1\n...      White vs Black: 1 - 1 - 0  [0.500] 2\n",
        )
        .prints("Player: B\n   \"Loss: resignation\": 2\n")
        .prints("lbound -2.94, ubound 2.94 - H1 was accepted\n");
}

#[test]
fn a_tournament_is_ranked_in_the_columns_that_are_asked_for() {
    let line = format!(
        "{DUEL} -engine name=C -rounds 1 -maxmoves 3 -tournament pyramid -resultformat small,wW,DAdj"
    );
    (Folder::new().run(&line).exits(0))
        .prints("Started game 1 of 6 (B vs A)")
        .prints("Rank Name                        Games   Points      wW    DAdj \n")
        .prints("   3 B                               4      0.0       0       0 \n");
}

#[test]
fn a_knockout_is_resumed_with_the_same_pairings() {
    let folder = Folder::new();
    let line =
        format!("{DUEL} -engine name=C option.score=-500 -tournament knockout -pgnout g.pgn min -srand 1");
    folder.run(&line).exits(0).prints("Round 1: B vs C: 11 - 11\nRound 2: A vs B: 2 - 0\nWinner: A\n");
    let (games, state) = (folder.read("g.pgn"), folder.read("g.pgn.state"));
    folder.write("g.pgn", "");
    folder.write("g.pgn.state", &state.split_inclusive('\n').take(4).collect::<String>());
    folder.run(&format!("{line} -resume")).exits(0).warns("after 3 finished games").prints("Winner: A");
    assert_eq!(tags(&folder.read("g.pgn"), "White"), tags(&games, "White"));
}

/// Openings that can be told apart by their move numbers.
fn numbered_book(size: usize) -> String {
    (1..=size).map(|number| format!("r3k3/8/8/8/8/8/8/R3K3 w - - 0 {number}\n")).collect()
}

fn opening_numbers(games: &str) -> Vec<&str> {
    tags(games, "FEN").into_iter().filter_map(|fen| fen.rsplit(' ').next()).collect()
}

#[test]
fn a_seed_draws_the_openings_that_fastchess_draws() {
    for (size, expected) in [(10, ["1", "5", "8"]), (5000, ["1878", "4117", "2715"])] {
        let folder = Folder::new();
        folder.write("book.epd", &numbered_book(size));
        let flags = "-games 1 -rounds 3 -srand 42 -openings file=book.epd order=random start=2 -pgnout g.pgn";
        folder.run(&format!("{DUEL} {flags}")).exits(0);
        assert_eq!(opening_numbers(&folder.read("g.pgn")), expected);
    }
}

#[test]
fn a_broken_line_of_a_large_book_is_named_when_its_turn_comes() {
    let folder = Folder::new();
    folder.write("book.epd", &numbered_book(5000).replace("R3K3 w - - 0 3001", "R3K9 w"));
    let line = format!("{DUEL} -games 1 -rounds 2 -pgnout g.pgn append=false -openings book.epd");
    folder.run(&line).exits(0);
    folder.run(&format!("{line} start=3000")).exits(2).warns("book.epd:3001: ");
    assert_eq!(opening_numbers(&folder.read("g.pgn")), ["3000", "3002"]);
}

#[test]
fn a_match_of_release_0_1_0_resumes_with_its_own_openings() {
    let folder = Folder::new();
    folder.write("book.epd", &numbered_book(1500));
    folder.write("g.pgn.state", include_str!("samples/version-1-shuffled.state"));
    let line =
        "match -each depth=1 -openings file=./book.epd order=random -games 1 -maxmoves 1 -pgnout g.pgn min";
    folder.run(&format!("{line} -rounds 3 -resume")).exits(0);
    assert_eq!(opening_numbers(&folder.read("g.pgn")), ["589", "255", "222"]);
}

#[test]
fn a_saved_command_is_continued() {
    let folder = Folder::new();
    folder.run(&format!("{DUEL} -rounds 1 -pgnout g.pgn -config outname=c.json")).exits(0);
    folder.run("match -config file=c.json -rounds 2").exits(0).warns("Resuming after 2").prints("Games: 4,");
    folder.write("c.json", include_str!("samples/config-version-1.json"));
    folder
        .run("match -config file=c.json stats=false")
        .exits(0)
        .prints("Results of diarch vs diarch_2 (1 plies");
}

#[test]
fn a_match_of_fastchess_is_continued() {
    let folder = Folder::new();
    let [cmd, args] = mock::words().map(|word| word.split_once('=').unwrap().1.to_owned());
    let engine = |name, score| {
        json!({ "name": name, "cmd": cmd, "args": args, "dir": "", "options": [["score", score]],
        "limit": { "nodes": 1000, "plies": 0, "tc": { "time": 0, "increment": 0, "fixed_time": 0, "moves": 0 } } })
    };
    let config = json!({
        "engines": [engine("A", "500"), engine("B", "-500")], "games": 2, "rounds": 3, "seed": 1, "report_penta": true,
        "resign": { "enabled": true, "move_count": 1, "score": 400, "twosided": false },
        "draw": { "enabled": false, "move_count": 1, "move_number": 0, "score": 9999 },
        "opening": { "file": "book.epd", "order": 1, "plies": -1, "start": 1 },
        "pgn": { "file": "g.pgn", "notation": 1, "track_nodes": true, "additional_lines_rgx": ["^info.*nodes"] },
        "stats": { "A vs B": { "wins": 0, "losses": 1, "draws": 3, "penta_LD": 1, "penta_DD": 1 } },
    });
    folder.write("config.json", &config.to_string());
    folder.write("book.epd", &numbered_book(5));
    (folder.run("match -config file=config.json").exits(0))
        .prints("Games: 6, Wins: 2, Losses: 1, Draws: 3, Points: 3.5 (58.33 %)\nPtnml(0-2): [0, 1, 1, 0, 1]");
    let games = folder.read("g.pgn").replace('\n', " ");
    assert_eq!(opening_numbers(&folder.read("g.pgn")), ["3", "3"]);
    assert!(games.contains(", n=1000, line=\"info depth 7 score cp 500 nodes 1000\"}"), "{games}");
    assert!(games.contains(" 3. Ra1") || games.contains(" 3. Ke1"), "{games}");
}

#[test]
fn engines_json_names_engines() {
    let folder = Folder::new();
    let [cmd, args] = mock::words().map(|word| word.split_once('=').unwrap().1.to_owned());
    let options = json!([{ "name": "fault", "value": "crash", "default": "" }, { "name": "Gone", "value": 1, "default": 1 }]);
    let entry = json!({ "name": "Old", "command": format!("\"{cmd}\" {args}"), "protocol": "xboard",
        "stderrFile": "old.txt", "options": options });
    folder.write("engines.json", &format!("\u{feff}[{entry}]"));
    assert_eq!(folder.run("match -engines").exits(0).stdout, "Old\n");
    let run =
        folder.run("match -engine conf=Old -each depth=1 -games 1").exits(0).prints("(Old vs diarch): 0-1");
    assert!(!run.stderr.contains("Gone") && folder.read("old.txt") == "out of cheese\n", "{run:#?}");
    folder.run("match -engine conf=New").exits(2).warns("conf=New: engines.json has no such engine");
}

#[test]
fn a_wrong_pv_gets_a_warning_which_strict_does_not_tolerate() {
    let line = format!("{DUEL} -engine name=C option.fault=pv -openings book.epd -rounds 1 -testEnv");
    let folder = Folder::new();
    folder.write("book.epd", &numbered_book(3));
    let warning = "Warning; Illegal PV move - move a1a1 from C :: Info; info depth 7";
    folder.run(&line).exits(0).warns(warning).prints("Finished game 6");
    let run = folder.run(&format!("{line} -strict")).exits(1).warns(warning);
    assert!(!run.stdout.contains("Finished game 6"));
}

#[test]
fn an_engines_own_book_moves_for_it() {
    let (folder, start) =
        (Folder::new(), diarch_chess::Position::from_fen("r3k3/8/8/8/8/8/8/R3K3 w").unwrap());
    // Ra1-a5, with a weight of 1.
    let entry = [&start.polyglot_key().unwrap().to_be_bytes()[..], &[0, 32, 0, 1, 0, 0, 0, 0]].concat();
    std::fs::write(folder.path("own.bin"), entry).unwrap();
    folder.write("book.epd", &numbered_book(1));
    for (depth, count) in [(1, 1), (0, 0)] {
        let engines = format!("-engine book=own.bin bookdepth={depth} -engine -each MOCK nodes=1000");
        folder
            .run(&format!(
                "match {engines} -openings book.epd -rounds 1 -maxmoves 2 -pgnout g.pgn append=false"
            ))
            .exits(0);
        assert_eq!(folder.read("g.pgn").matches("1. Ra5 {own book}").count(), count);
    }
}

#[test]
fn the_checksum_and_the_compressed_log_are_of_what_was_written() {
    let folder = Folder::new();
    let run = folder
        .run(&format!("{DUEL} -rounds 1 -pgnout g.pgn -crc32 pgn=true -log m engine=true compress=true"));
    run.exits(0)
        .prints(&format!("File g.pgn has CRC32: {:#x}\n", crc32fast::hash(folder.read("g.pgn").as_bytes())));
    let mut files = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (log, mut text) =
        (files.find(|path| path.extension() == Some("gz".as_ref())).unwrap(), String::new());
    flate2::read::GzDecoder::new(std::fs::File::open(log).unwrap()).read_to_string(&mut text).unwrap();
    assert!(text.contains("B > quit"), "{text}");
}

#[test]
fn compliance_passes_diarch_and_fails_an_engine_that_is_none() {
    let diarch = env!("CARGO_BIN_EXE_diarch");
    Folder::new().run(&format!("match --compliance {diarch}")).exits(0).prints("Engine passed all");
    Folder::new().run(&format!("match --compliance {diarch} bench --help")).exits(1).prints("no uciok");
}

#[cfg(unix)]
#[test]
fn under_another_runners_name_it_is_that_runner() {
    let folder = Folder::new();
    for (name, expected) in
        [("fastchess-ob", "Games: 2,"), ("cutechess-cli", "Score of diarch vs diarch_2: 0 - 0 - 1")]
    {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_diarch"), folder.path(name)).unwrap();
        let mut command = std::process::Command::new(folder.path(name));
        let output = command
            .args(format!("-each depth=1 -rounds 1 -maxmoves 1 -pgnout {name}.pgn").split(' '))
            .current_dir(folder.path(""))
            .output();
        assert!(String::from_utf8(output.unwrap().stdout).unwrap().contains(expected), "{name}");
    }
    let mut again = std::process::Command::new(folder.path("fastchess-ob"));
    let output =
        again.args(["-config", "file=config.json", "-rounds", "2"]).current_dir(folder.path("")).output();
    assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("Resuming after 2 finished games"));
}
