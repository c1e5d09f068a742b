//! `getmove`, and what may happen while it runs. Nothing here depends on the network's opinions.

use crate::{Engine, FIRST_POSITION, OPENING_MOVES, field, word};

fn assert_opens(answer: &str) {
    assert!(OPENING_MOVES.split(' ').any(|mv| answer == format!("move {mv} result unknown")), "{answer}");
}

#[test]
fn statuses_lead_up_to_the_move() {
    let mut engine = Engine::start();
    let (statuses, answer) = engine.search("depth 5");
    assert_opens(&answer);
    let last = statuses.last().unwrap();
    let names = [1, 3, 5, 7, 9, 11].map(|index| word(last, index));
    assert_eq!(names, ["depth", "score", "nodes", "nps", "time", "pv"]);
    assert_eq!((field(last, "depth"), word(last, 12)), (5, word(&answer, 1)));
    assert_eq!(engine.ask("moves"), OPENING_MOVES, "the move is not played");
    assert_eq!(engine.ask(format!("position start moves {}", last.split_once(" pv ").unwrap().1)), "ok");
}

#[test]
fn every_limit_ends_the_search() {
    let mut engine = Engine::start();
    for threads in [1, 2] {
        engine.ask(format!("set searchthreads {threads}"));
        for limits in
            ["time 0.01", "exact 0", "clock 0.2 inc 0.01", "clock 0", "nodes 1", "time 9999 depth 2"]
        {
            assert_opens(&engine.search(limits).1);
        }
    }
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let mut engine = Engine::start();
    let [first, second] = [(); 2].map(|()| {
        engine.ask("newgame");
        let last = engine.search("nodes 5000").0.pop().unwrap();
        (field(&last, "nodes"), field(&last, "score"), word(&last, 12))
    });
    assert_eq!((first.0, &first), (5000, &second));
}

#[test]
fn an_infinite_search_ends_at_playnow_or_the_next_getmove() {
    let mut engine = Engine::start();
    assert_eq!(engine.ask("playnow\ngetmove infinite depth 1\nping"), "pong");
    assert_opens(&engine.ask("getmove infinite"));
    assert_eq!(engine.ask("ping"), "pong");
    assert_opens(&engine.ask("playnow"));
}

#[test]
fn ping_overtakes_lines_that_wait_for_a_search() {
    let mut engine = Engine::start();
    assert_eq!(engine.ask("getmove exact 9999\nresult\nping"), "pong");
    assert_opens(&engine.ask("playnow"));
    assert_eq!(engine.reply(), "result ongoing");
}

#[test]
fn a_piped_script_gets_its_replies_in_order() {
    let mut engine = Engine::start();
    engine.send("getmove depth 6\nposition start moves 11-15\ngetmove infinite\nplaynow\ngetmove infinite");
    engine.send("playnow\nmoves\ngetmove depth 4\nresult");
    assert_eq!(engine.last_words(), ["move", "ok", "move", "move", "moves", "move", "result"]);
}

#[test]
fn quit_and_the_end_of_input_end_a_search() {
    for script in ["getmove infinite", "getmove exact 9999\nquit\nname"] {
        let mut engine = Engine::start();
        engine.send(script);
        assert_eq!(engine.last_words(), ["move"]);
    }
}

#[test]
fn allscores_ranks_every_move() {
    let mut engine = Engine::start();
    engine.ask("set allscores 1");
    let (statuses, answer) = engine.search("depth 3");
    let last = &statuses[statuses.len() - 7..];
    assert!(last.iter().map(|status| field(status, "rank")).eq(1..=7), "{last:?}");
    assert!(last.is_sorted_by_key(|status| -field(status, "score")));
    assert_eq!(word(&last[0], 14), word(&answer, 1));
}

#[test]
fn a_forced_win_is_found_without_databases() {
    let mut engine = Engine::at("B:WK21:BK18");
    engine.ask("set enable_wld 0");
    let (statuses, answer) = engine.search("depth 8");
    assert_eq!(answer, "move 18-22 result win");
    assert_eq!(field(statuses.last().unwrap(), "score"), 30_000 - 3);
}

#[test]
fn enable_wld_turns_the_built_in_databases_off() {
    let mut engine = Engine::at(FIRST_POSITION);
    for (switch, claim) in [(1, "win"), (0, "unknown"), (1, "win")] {
        engine.ask(format!("set enable_wld {switch}"));
        assert_eq!(word(&engine.search("depth 4").1, 3), claim);
    }
}

#[test]
fn first_position_is_won_against_the_best_defence() {
    assert_eq!(Engine::start().play_out(FIRST_POSITION, "nodes 200"), "result white wins");
}

/// The last score of a search without databases.
fn searched_score(set_up: &str) -> i64 {
    let mut engine = Engine::at(set_up);
    engine.ask("set enable_wld 0");
    field(engine.search("depth 8").0.last().unwrap(), "score")
}

#[test]
fn the_search_knows_the_games_repetitions() {
    // A king down, White still draws by going back to 32 for the third time.
    assert_eq!(searched_score("B:WK32:BK18,K19 moves 18-15 32-28 15-18 28-32 18-15 32-28 15-18"), 0);
}

#[test]
fn the_search_knows_the_games_counter() {
    // Both games reach the same trap, which takes three plies to spring.
    let approach = format!("{} 10-15 29-25 15-18 25-21", "10-6 29-25 6-10 25-29 ".repeat(18));
    assert_eq!(searched_score(&format!("B:WK29:BK10 moves {approach}")), 30_000 - 3);
    assert_eq!(searched_score(&format!("B:WK25:BK6 moves 6-10 25-29 {approach}")), 0);
}
