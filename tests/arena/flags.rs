//! Command lines as users of other runners write them.

use serde_json::json;

use crate::support::{Folder, counts, tags};

const DUEL: &str = "match -engine name=A option.seed=1 -engine name=B -each MOCK nodes=1000 -srand 1";

#[test]
fn a_fastchess_command_line_runs() {
    let folder = Folder::new();
    folder.write("book.pgn", "1. e4 e5 2. Nf3 * 1. d4 d5 2. c4 * 1. c4 c5 2. g3 *");
    let line = "match -engine name=A -engine name=B option.Nonsense=1 -each MOCK proto=uci tc=40/10:00+1 \
        timemargin=250 -rounds 2 -repeat -concurrency 1 -recover -openings file=book.pgn format=pgn plies=2 start=2 \
        -draw movenumber=5 movecount=1 score=10 -resign movecount=3 score=400 -pgnout file=g.pgn notation=san \
        nodes=true -log file=m.log engine=true -event Cup -report penta=true -ratinginterval 2";
    (folder.run(line).exits(0))
        .prints("Started game 3 of 4 (A vs B)\nFinished game 3 (A vs B): 1/2-1/2 {Draw by adjudication}\n")
        .prints("Games: 4, Wins: 0, Losses: 0, Draws: 4, Points: 2.0 (50.00 %)\nPtnml(0-2): [0, 0, 2, 0, 0]")
        .warns("B has no option 'Nonsense'")
        .warns("A: +0 =2 -0  Elo 0.0  pairs [0, 0, 1, 0, 0]");
    let games = folder.read("g.pgn");
    assert_eq!(tags(&games, "White"), ["A", "B", "A", "B"]);
    assert_eq!(tags(&games, "TimeControl"), ["40/600+1"; 4]);
    assert_eq!(games.matches("1. c4 {book} 1... c5 {book} 2. ").count(), 2, "{games}");
    assert!(games.contains(", n=1000"));
    assert!(
        folder.read("m.log").contains("A > go wtime 601000 btime 601000 winc 1000 binc 1000 movestogo 40\n")
    );
}

#[test]
fn a_cutechess_command_line_runs() {
    let folder = Folder::new();
    let line = "match -engine name=A option.score=-500 -engine name=B option.score=500 -each MOCK tc=inf depth=7 \
        restart=on -games 4 -repeat -resign movecount=2 score=400 twosided=true -pgnout g.pgn min fi \
        --output format=cutechess -variant fischerandom -srand 1";
    folder
        .run(line)
        .exits(0)
        .prints("Score of A vs B: 0 - 4 - 0  [0.000] 4")
        .prints("Elo: unknown, nElo: unknown");
    let games = folder.read("g.pgn");
    assert_eq!(tags(&games, "Variant"), ["Chess960"; 4]);
    assert!(!games.contains('{'));
}

#[test]
fn what_is_lacking_or_wrong_is_named() {
    for (flags, message) in [
        ("-variant atomic", "'atomic' is not supported"),
        ("-engine colour=red", "'colour=red' is not supported"),
        ("-each proto=xboard -game checkers", "xboard is a protocol for chess"),
        ("-tournament knockout -rounds 2", "in a knockout, give -games"),
        ("-pgnout file=g.pgn match_line=(", "match_line=(: "),
        ("-resultformat Rank,Height", "there is no field 'Height'"),
        ("-engine book=none.bin", "cannot read none.bin"),
        ("-config file=none.json", "there is no none.json"),
        ("-each tc=fast", "tc=fast: 'fast' is not a time"),
        ("-each st=1 tc=1", "st and tc exclude each other"),
        ("-rounds 0", "-rounds: expected a number from 1"),
        ("-sprt elo0=5 elo1=0", "elo0 must be less than elo1"),
        ("-engine cmd=cake.so nodes=9", "cake is a library"),
        ("-openings file=none.epd", "cannot read none.epd"),
        ("-openings file=g.pgn -pgnout file=./g.pgn", "named for two purposes"),
        ("-results g.pgn -rounds 2", "-rounds has no meaning with -results"),
        ("stockfish", "'stockfish' follows no flag"),
    ] {
        Folder::new().run(&format!("match {flags}")).exits(2).warns(message);
    }
}

#[test]
fn a_test_stops_when_it_decides() {
    for (score, status, accepted) in [(500, 0, "H1"), (-500, 1, "H0")] {
        let engines =
            format!("-engine option.score={score} -engine option.score={} -each MOCK nodes=1000", -score);
        let line = format!("match {engines} -resign score=400 -sprt elo0=0 elo1=100 -json");
        let results = Folder::new().run(&line).exits(status).json();
        assert_eq!(results["sprt"]["accepted"], accepted);
        assert!(results["games"].as_u64().unwrap() < 40, "{results}");
    }
}

#[test]
fn a_gauntlet_and_its_file_give_the_same_results() {
    for game in ["chess", "checkers"] {
        let folder = Folder::new();
        let flags = "-engine name=C option.seed=2 -tournament gauntlet -rounds 3 -maxmoves 40 -pgnout g.txt nodes=true";
        let live = folder.run(&format!("{DUEL} {flags} -game {game} -json")).exits(0).json();
        let games = |player: usize| {
            ["wins", "draws", "losses"].map(|key| live["players"][player][key].as_u64().unwrap())
        };
        assert_eq!([0, 1, 2].map(|player| games(player).iter().sum::<u64>()), [12, 6, 6]);
        assert_eq!(counts(folder.run("match -results g.txt -json").exits(0).json()), counts(live));
    }
}

#[test]
fn the_rules_end_games() {
    for (fen, ending, reason) in [
        ("7k/6Q1/8/8/8/8/8/K7 b - - 0 1", "dead_material", "1/2-1/2 {Draw by insufficient mating material}"),
        ("7k/8/8/8/8/8/R7/K7 b - - 99 80", "no_progress", "1/2-1/2 {Draw by fifty moves rule}"),
        (
            "5b1k/4p1p1/4P1P1/8/8/4p1p1/4P1P1/5B1K w - - 0 1",
            "repetition",
            "1/2-1/2 {Draw by 3-fold repetition}",
        ),
        ("B:W14:B9", "no_moves", "1-0 {White has no move}"),
    ] {
        let folder = Folder::new();
        folder.write("book", fen);
        let run = folder.run(&format!("{DUEL} -openings book -rounds 1 -json")).exits(0).warns(reason);
        assert_eq!(run.json()["endings"], json!({ ending: 2 }));
    }
}

#[test]
fn the_tables_end_only_the_games_that_they_are_asked_to() {
    let folder = Folder::new();
    folder.write("book", "W:WK14,K18:BK1\nW:WK32:BK1\n");
    for (choice, ended) in [("BOTH", [true, true]), ("WIN_LOSS", [true, false]), ("DRAW", [false, true])] {
        let flags =
            format!("-openings book -games 1 -rounds 2 -maxmoves 1 -tb . -tbadjudicate {choice} -json");
        let results = folder.run(&format!("{DUEL} {flags}")).exits(0).json();
        assert_eq!(
            ["table_loss", "table_draw"].map(|it| !results["endings"][it].is_null()),
            ended,
            "{results}"
        );
    }
}

#[test]
fn a_broken_opening_is_named_and_skipped() {
    let folder = Folder::new();
    folder.write(
        "book.epd",
        "fen\n7k/8/8/8/8/8/R7/K7 b - -\n\n# a note\n7k/9/8/8/8/8/R7/K7 b - -\n7k/8/8/8/8/8/8/K7 w\n",
    );
    (folder.run(&format!("{DUEL} -openings book.epd -rounds 2 -maxmoves 1")).exits(2))
        .warns("book.epd:5: rank 7 has 9 squares\nbook.epd:6: the game is already over")
        .warns("the openings have run out after 1")
        .prints("Games: 4");
    folder.write("book.epd", "7k/9/8/8/8/8/R7/K7 b - -\n");
    folder.run(&format!("{DUEL} -openings book.epd")).exits(2).warns("can be played\nbook.epd:1: rank 7");
}

#[test]
fn with_no_engine_diarch_plays_itself() {
    for game in ["chess", "checkers"] {
        let run = Folder::new()
            .run(&format!("match --game {game} --each depth=2 --rounds 1 --maxmoves 4 --srand 1"))
            .exits(0);
        assert_eq!(run.prints("Results of diarch vs diarch_2").prints("move limit").stderr, "");
    }
}
