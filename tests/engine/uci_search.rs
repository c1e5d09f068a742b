//! Searching over UCI: limits, control, and what the scores say.

use diarch_chess::Position;
use diarch_search::{Ending, Notation, Rules};

use crate::support::{Session, after};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const FOOLS_MATE: &str = "startpos moves f2f3 e7e5 g2g4 d8h4";

fn has_answer(lines: &[String]) -> bool {
    lines.iter().any(|line| line.starts_with("bestmove"))
}

#[test]
fn the_shortest_search_still_gives_a_legal_move_and_a_score() {
    let mut session = Session::start();
    for limits in [
        "nodes 1",
        "depth 0",
        "movetime 1",
        "infinite\nstop",
        "wtime -37 btime 5000 winc 80 binc 80",
        "wtime 1 winc 2000",
        "wtime 300 btime 300 winc 5000 binc 5000",
        "wtime 1000 btime 1000 winc 1000 binc 1000 movestogo 1",
    ] {
        session.search("startpos", limits).replay(START);
    }
}

#[test]
fn a_limit_of_zero_is_no_limit() {
    let mut session = Session::start();
    assert_eq!(session.search("startpos", "wtime 0 btime 0 depth 5 nodes 0 movetime 0").number("depth"), 5);
    assert!(
        session.search("startpos", "wtime 10000 btime 10000 depth 0 nodes 0 movetime 0").number("nodes") > 20
    );
}

#[test]
fn a_long_perft_can_be_stopped_and_a_short_one_is_finished() {
    let mut session = Session::start();
    assert_eq!(session.ask("go perft 9"), "");
    assert_eq!(session.ask("stop"), "info string perft was stopped before it had a count");
    assert_eq!(session.send("go perft 40\nquit").wait().len(), 1);
    assert!(
        Session::start().send("go perft 6\nquit").wait().contains(&"Nodes searched: 119060324".to_owned())
    );
    let long = Session::start().send("position fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w\ngo perft 7").finish();
    assert!(long.contains(&"Nodes searched: 178633661".to_owned()), "{long:?}");
}

#[test]
fn node_and_depth_limits_are_exact_and_a_new_game_repeats_them() {
    let mut session = Session::start();
    assert_eq!(session.search("startpos", "depth 7").number("depth"), 7);
    let mut fresh_search = || session.send("ucinewgame").search("startpos", "nodes 20000");
    let (first, second) = (fresh_search(), fresh_search());
    assert_eq!(first.number("nodes"), 20_000);
    assert_eq!(after(first.last_info(), "pv"), after(second.last_info(), "pv"));
}

#[test]
fn the_hash_is_kept_between_positions_until_it_is_cleared() {
    let mut session = Session::start();
    // Any one search can take longer for what it recalls, so the saving is judged over several.
    let (mut all_cold, mut all_warm) = (0, 0);
    for opening in ["e2e4", "d2d4", "c2c4", "g1f3", "b2b3", "f2f4"] {
        let position = format!("startpos moves {opening}");
        let nodes = |session: &mut Session| session.search(&position, "depth 8").number("nodes");
        let cold = nodes(session.send("setoption name Clear Hash"));
        session
            .send("setoption name Clear Hash")
            .search("startpos", &format!("depth 13 searchmoves {opening}"));
        (all_cold, all_warm) = (all_cold + cold, all_warm + nodes(&mut session));
        assert_eq!(nodes(session.send("setoption name Clear Hash")), cold);
    }
    assert!(all_warm < all_cold, "{all_warm} against {all_cold}");
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut session = Session::start();
    for (fen, score) in
        [("8/8/kQ6/3P4/8/8/1K3B2/3R4 b - - 5 54", "mate 0"), ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0")]
    {
        let search = session.search(&format!("fen {fen}"), "depth 5");
        assert_eq!((search.score().as_str(), search.best()), (score, "(none)"));
    }
}

#[test]
fn mates_come_with_their_whole_line() {
    let mut session = Session::start();
    for threads in [1, 3] {
        session.send(format!("setoption name Threads value {threads}"));
        for (fen, limits, moves) in [
            ("4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88", "depth 5", 1),
            ("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - - 0 1", "depth 3", 1),
            ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "mate 2", 2),
            ("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 1", "mate 2", 2),
            ("4r2k/6pp/7N/3Q4/8/8/6PP/7K w - - 0 1", "mate 2", 2),
            ("7k/8/5K2/8/8/8/8/6R1 b - - 0 1", "depth 20", -3),
        ] {
            let search = session.search(&format!("fen {fen}"), limits);
            assert_eq!(search.score(), format!("mate {moves}"), "{fen}");
            assert_eq!(search.replay(fen).ending(), Some(Ending::Loss));
            assert_eq!(
                after(search.last_info(), "pv").len() as i32,
                if moves > 0 { 2 * moves - 1 } else { -2 * moves }
            );
        }
    }
}

#[test]
fn a_search_for_a_mate_that_is_not_there_ends() {
    assert!(
        Session::start().search("fen 8/8/8/3k4/8/3KP3/8/8 w - - 0 1", "mate 1").score().starts_with("cp")
    );
}

#[test]
fn draws_by_rule_score_zero() {
    let mut session = Session::start();
    for (position, only_move) in [
        // Perpetual check, a stalemate trick, the last pawn, and the fiftieth move.
        ("fen 6k1/6p1/8/7Q/8/8/qrr5/5K2 w - - 0 1", Some("h5e8")),
        ("fen 7k/7p/7P/8/8/8/2q5/K5R1 w - - 0 1", Some("g1g8")),
        ("fen 8/8/8/8/8/2k5/p7/K5n1 w - - 0 1", Some("a1a2")),
        ("fen 8/8/8/3k4/8/8/8/KQ6 w - - 99 80", None),
        ("fen 8/R7/7r/1k6/3KB3/8/8/8 w - - 101 112", None),
    ] {
        let search = session.search(position, "depth 12");
        assert_eq!(search.score(), "cp 0", "{position}");
        assert!(only_move.is_none_or(|mv| mv == search.best()), "{position}: {}", search.best());
    }
}

#[test]
fn a_position_from_the_game_is_a_draw_only_the_third_time() {
    let mut session = Session::start();
    let queen_down = "fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1 moves g8f6 g1f3 f6g8";
    assert!(session.search(queen_down, "depth 8").score().starts_with("cp -"));
    let search = session.search(&format!("{queen_down} f3g1 g8f6 g1f3 f6g8"), "depth 8");
    assert_eq!((search.score().as_str(), search.best()), ("cp 0", "f3g1"));
}

#[test]
fn an_infinite_search_waits_for_stop_even_at_the_depth_limit() {
    let mut session = Session::start();
    let lines = session
        .send("position fen 8/5kR1/8/3K4/8/8/8/8 b - - 0 143\ngo infinite searchmoves f7g7")
        .until("info depth 255");
    assert!(!has_answer(&lines) && !has_answer(&session.send("isready").until("readyok")));
    assert_eq!(session.send("stop").answer().best(), "f7g7");
    session.send("go infinite").until("info depth 12");
    assert_eq!(session.send("stop").answer().best(), "f7g7");
}

#[test]
fn an_infinite_search_of_a_short_mate_falls_quiet_at_depth_255() {
    let mut session = Session::start();
    let lines =
        session.send("position fen 4r2k/6pp/7N/3Q4/8/8/6PP/7K w\ngo infinite").until("info depth 255 sel");
    assert!(lines.iter().filter(|line| line.contains("currmove")).count() < 100, "{lines:#?}");
    assert_eq!(session.ask(""), "");
    let rest = session.send("stop").answer();
    assert_eq!((rest.0.len(), rest.number("depth"), rest.score().as_str()), (2, 255, "mate 2"));
}

#[test]
fn depth_one_is_finished_whatever_the_node_limit() {
    let search = Session::start().search("fen 7k/8/8/3q4/8/8/8/K2R4 w", "nodes 1");
    assert_eq!((search.best(), search.number("depth")), ("d1d5", 1));
}

#[test]
fn pondering_on_a_finished_game_waits_too() {
    let mut session = Session::start();
    for release in ["stop", "ponderhit"] {
        assert_eq!(session.ask(format!("position {FOOLS_MATE}\ngo ponder wtime 1000 btime 1000")), "");
        assert_eq!(session.send(release).answer().best(), "(none)");
    }
}

#[test]
fn pondering_outlasts_the_clock_and_ends_with_a_hit() {
    let mut session = Session::start();
    assert!(!has_answer(&session.send("go ponder wtime 1 btime 1").until("info depth 10")));
    let search = session.send("ponderhit").answer();
    let answer = search.0.last().unwrap();
    let position = Position::start().after(Position::start().parse_move(search.best()).unwrap());
    assert!(position.parse_move(after(answer, "ponder")[0]).is_ok());
}

#[test]
fn a_ping_leaves_the_search_running_and_an_idle_stop_does_nothing() {
    let mut session = Session::start();
    assert!(!has_answer(&session.send("stop\nponderhit\ngo infinite\nisready").until("readyok")));
    assert!(!has_answer(&session.until("info depth 11")));
    session.send("stop").answer();
    assert_eq!(session.send("stop").search("startpos", "depth 9").number("depth"), 9);
}

#[test]
fn a_long_search_tells_its_current_move_and_fresh_counts() {
    let mut session = Session::start();
    session.send("go infinite").until("info nodes");
    session.until_line(|line| line.contains(" currmove ") && line.contains(" currmovenumber "));
}

#[test]
fn multipv_gives_as_many_different_lines_as_there_are_moves_best_first() {
    let mut session = Session::start();
    let fen = "r1bqkb1r/ppp2ppp/5n2/nB1Pp1N1/8/8/PPPP1PPP/RNBQK2R b KQkq - 2 6";
    let search = session.send("setoption name MultiPV value 10").search(&format!("fen {fen}"), "depth 12");
    let lines: Vec<_> = search.0.iter().filter(|line| line.starts_with("info depth 12 seldepth")).collect();
    let column = |keyword| lines.iter().map(|line| after(line, keyword)[0]).collect::<Vec<_>>();
    assert_eq!(column("multipv"), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(column("pv").into_iter().collect::<std::collections::HashSet<_>>().len(), 6);
    assert_eq!(column("pv")[0], search.best());
    assert!(column("cp").iter().rev().map(|score| score.parse::<i32>().unwrap()).is_sorted());
}

#[test]
fn searchmoves_restricts_the_root() {
    let mut session = Session::start();
    assert_eq!(session.search("startpos", "searchmoves e2e5 g2g4 depth 6").best(), "g2g4");
    assert_eq!(session.search("startpos", "depth 6 searchmoves 0000").best(), "(none)");
}

#[test]
fn castling_is_written_as_the_variant_asks() {
    let mut session = Session::start();
    let position = "fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert_eq!(session.search(position, "depth 2 searchmoves e1g1").best(), "e1g1");
    session.send("setoption name UCI_Chess960 value true");
    assert_eq!(session.search(position, "depth 2 searchmoves e1h1").best(), "e1h1");
}

#[test]
fn composed_positions_play_normally() {
    let mut session = Session::start();
    for fen in [
        "nnnnknnn/nn6/8/8/8/8/NN6/NNNNKNNN w - - 0 1",
        "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1",
        "k7/pp6/8/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPP4/K7 w - - 0 1",
    ] {
        session.search(&format!("fen {fen}"), "nodes 30000").replay(fen);
    }
}

#[test]
fn each_go_gets_one_answer_however_the_input_ends() {
    let answers = |lines: Vec<String>| lines.iter().filter(|line| line.starts_with("bestmove")).count();
    let piped = Session::start().send("go depth 8\nposition startpos moves e2e4\ngo depth 9").finish();
    assert!(piped[piped.len() - 2].starts_with("info depth 9 "), "a bounded search finishes");
    assert_eq!(answers(piped), 2);
    assert_eq!(answers(Session::start().send("go infinite\ngo\ngo ponder wtime 9").finish()), 3);
    assert_eq!(answers(Session::start().send("go depth 200\ngo depth 200\nquit").wait()), 2);
    assert!(Session::start().finish().is_empty());
}

#[test]
fn stops_at_random_moments_lose_no_answer() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut session = Session::start();
    session.send("setoption name Threads value 4");
    for _ in 0..60 {
        session.send(
            random.choice(["go infinite", "go ponder wtime 50", "go depth 3", "go nodes 700"]).unwrap(),
        );
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..3000)));
        session.send("stop").answer().replay(START);
    }
    assert!(session.finish().is_empty());
}
