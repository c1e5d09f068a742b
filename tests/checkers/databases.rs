//! The databases decide at the root.

use crate::{Engine, FIRST_POSITION, field, word};

/// The scores of the last report, which has `moves` lines, and their first moves.
fn last_report(statuses: &[String], moves: usize) -> (Vec<i64>, Vec<String>) {
    statuses[statuses.len() - moves..].iter().map(|status| (field(status, "score"), word(status, 14))).unzip()
}

#[test]
fn allscores_ranks_the_moves_by_their_distances_and_plays_the_first() {
    let mut engine = Engine::at("W:WK19,K23:B12,K28");
    engine.ask("set allscores 1");
    let (statuses, answer) = engine.search("depth 6");
    let (scores, moves) = last_report(&statuses, 6);
    assert_eq!(scores, [19_983, 19_979, 19_979, 19_975, -29_998, -29_998]);
    assert_eq!((moves[0].as_str(), answer.as_str()), ("23-27", "move 23-27 result win"));
}

#[test]
fn a_known_position_is_not_reported_again_at_every_depth() {
    let mut engine = Engine::at("B:WK31,K32:BK1,K2");
    engine.ask("set allscores 1");
    let (statuses, _) = engine.search("depth 12");
    let reports = statuses.iter().filter(|status| field(status, "rank") == 1).count() as i64;
    // The first iteration, the last, and one for each second between them.
    assert!(reports <= 2 + field(statuses.last().unwrap(), "time") / 1000, "{statuses:#?}");
}

#[test]
fn a_won_line_runs_to_the_end_of_the_game() {
    for fen in [FIRST_POSITION, "W:W5,9,K23:BK2,K6"] {
        let mut engine = Engine::at(fen);
        let status = engine.search("depth 4").0.pop().unwrap();
        engine.set_up(&format!("{fen} moves {}", status.split_once(" pv ").unwrap().1));
        assert_eq!(engine.ask("result"), "result white wins", "{status}");
    }
}

/// With the best play on both sides it takes 57 plies.
#[test]
fn first_position_is_defended_to_the_last() {
    let mut engine = Engine::at(FIRST_POSITION);
    let status = engine.search("depth 1").0.pop().unwrap();
    assert!(status.split_once(" pv ").unwrap().1.split(' ').count() >= 57, "{status}");

    let mut moves = Vec::new();
    while engine.ask("result") == "result ongoing" {
        moves.push(word(&engine.search("depth 8").1, 1));
        engine.set_up(&format!("{FIRST_POSITION} moves {}", moves.join(" ")));
    }
    assert_eq!(engine.ask("result"), "result white wins");
    assert!(moves.len() >= 57, "{moves:?}");
}

#[test]
fn the_databases_can_be_limited_and_a_folder_checked() {
    let mut engine = Engine::at(FIRST_POSITION);
    for (pieces, result) in [(3, "unknown"), (10, "win")] {
        assert_eq!(engine.ask(format!("set max_dbpieces {pieces}")), "ok");
        assert_eq!(word(&engine.search("depth 1").1, 3), result);
        assert!(engine.ask("about").contains(&format!("up to {} pieces", pieces.min(4))));
    }
    std::fs::write(engine.home.path().join("2221-77.wld"), "DIARCHDB").unwrap();
    assert_eq!(
        engine.ask(format!("set check_wld_dir {}", engine.home.path().display())),
        "The folder has databases of up to 4 pieces, and some of up to 7; skipped 2221-77.wld: truncated"
    );
}

#[test]
fn a_loser_plays_for_time_when_the_counter_is_near() {
    // No position comes a third time, and giving the king away on 27 puts the conversion off by one ply.
    let there = "18-15 32-27 15-11 27-31 11-7 31-26 7-2 26-30 2-6 30-25 6-1 25-21 1-5 21-17 5-9 17-22";
    let back = "9-14 22-26 14-10 26-31 10-15 31-27 15-18 27-32";
    let detour = "18-14 32-27 14-9 27-31 9-5 31-26 5-1 26-30 1-6 30-25 6-2 25-29 2-7 29-25 7-3 25-21";
    let approach = "3-8 21-25 8-4 25-30 4-8 30-26 8-11 26-31 11-15 31-26 15-10 26-30 10-6 30-26 6-10 26-31";
    let arrival = "10-15 31-27 15-19 27-32 19-23";
    let mut engine =
        Engine::at(&format!("W:WK18,K28:B12,K32 moves {there} {back} {detour} {approach} {arrival}"));
    assert_eq!(engine.search("depth 1").1, "move 32-27 result loss");
}
