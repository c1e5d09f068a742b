//! Faults that other checkers programs have shipped.

use crate::{Engine, OPENING_MOVES};

/// From `B:W29,K32:BK1,4`, 79 king moves without a repetition.
const LONG_SHUFFLE: &str = "B:W29,K32:BK1,4 moves \
    1-5 32-27 5-1 27-24 1-6 24-27 6-2 27-31 2-7 31-27 7-3 27-32 3-7 32-28 7-3 28-24 3-7 24-19 7-11 19-24 \
    11-8 24-27 8-11 27-31 11-8 31-26 8-12 26-30 12-8 30-25 8-3 25-22 3-8 22-18 8-12 18-15 12-16 15-10 16-19 \
    10-14 19-24 14-10 24-27 10-6 27-24 6-2 24-19 2-7 19-16 7-3 16-12 3-7 12-8 7-3 8-11 3-8 11-7 8-12 7-2 \
    12-16 2-6 16-11 6-1 11-15 1-5 15-11 5-9 11-15 9-14 15-19 14-10 19-23 10-14 23-27 14-10 27-32 10-14 \
    32-28 14-17";

#[test]
fn a_newly_crowned_man_stops() {
    let mut engine = Engine::at("B:W26,27:B22");
    assert_eq!(engine.ask("moves"), "moves 22x31");
    assert_eq!(engine.fen_after("B:W26,27:B22 moves 22x31"), "W:W27:BK31");
}

#[test]
fn a_king_may_jump_back_to_its_own_square() {
    let mut engine = Engine::at("B:W6,7,14,15:BK2");
    assert_eq!(engine.ask("moves"), "moves 2x9x18x11x2 2x11x18x9x2");
    assert!(engine.ask("getmove depth 3").ends_with("x2 result win"));
    assert_eq!(engine.fen(), "B:W6,7,14,15:BK2");
    for route in ["2x9x18x11x2", "2x11x18x9x2", "2x2"] {
        assert_eq!(engine.fen_after(&format!("B:W6,7,14,15:BK2 moves {route}")), "W:W:BK2");
    }
}

#[test]
fn captures_with_the_same_ends_are_told_apart() {
    let mut engine = Engine::at("B:W6,7,14,15:B2");
    assert_eq!(engine.ask("moves"), "moves 2x9x18 2x11x18");
    assert_eq!(engine.ask("islegal 2x18"), "illegal 2x18 is ambiguous: 2x9x18 or 2x11x18");
    assert_eq!(engine.fen_after("B:W6,7,14,15:B2 moves 2x9x18"), "W:W7,15:B18");
    assert_eq!(engine.fen_after("B:W6,7,14,15:B2 moves 2x11x18"), "W:W6,14:B18");
}

#[test]
fn the_choice_among_captures_is_free() {
    let mut engine = Engine::at("B:W10,16,18:B12,K22");
    assert_eq!(engine.ask("moves"), "moves 12x19 22x15x6");
    assert_eq!(engine.ask("islegal 22x6"), "legal 22x15x6");
}

#[test]
fn a_jump_must_be_finished() {
    let mut engine = Engine::at("B:W14,16,22:B9,12");
    assert_eq!(engine.ask("moves"), "moves 9x18x25 12x19");
    assert_eq!(engine.ask("islegal 9x18"), "illegal 9x18 is not legal: the jump must be finished: 9x18x25");
}

#[test]
fn a_capture_binds_every_piece() {
    let mut engine = Engine::at("B:W21-32:B1-12 moves 11-15 22-18");
    assert_eq!(engine.ask("moves"), "moves 15x22");
    assert_eq!(engine.ask("islegal 9-13"), "illegal 9-13 is not legal: a capture is compulsory: 15x22");
}

#[test]
fn kings_do_not_fly_and_men_do_not_capture_backwards() {
    assert_eq!(Engine::at("B:W18:BK4").ask("moves"), "moves 4-8");
    assert_eq!(Engine::at("B:W14,24:B18").ask("moves"), "moves 18-22 18-23");
}

#[test]
fn a_blocked_side_has_lost() {
    let mut engine = Engine::at("B:W9,14:B5");
    assert_eq!([engine.ask("moves"), engine.ask("result")], ["moves", "result white wins"]);
    assert_eq!(engine.ask("getmove infinite"), "move none result loss");
}

#[test]
fn a_mans_move_restarts_the_draw_counter() {
    let mut engine = Engine::start();
    assert_eq!(engine.fen_after(LONG_SHUFFLE), "W:WK28,29:B4,K17");
    for (last, result) in [("", "ongoing"), ("28-24", "draw 40-move rule"), ("29-25 17-14 28-24", "ongoing")]
    {
        engine.set_up(&format!("{LONG_SHUFFLE} {last}"));
        assert_eq!(engine.ask("result"), format!("result {result}"));
    }
}

#[test]
fn a_side_may_have_no_pieces() {
    for (fen, result) in [("W:W:BK2", "result black wins"), ("B:W1:B", "result white wins")] {
        let mut engine = Engine::at(fen);
        assert_eq!([engine.ask("moves"), engine.ask("result")], ["moves", result]);
        assert_eq!(engine.ask("getmove depth 5"), "move none result loss");
    }
    let mut engine = Engine::at("B:W:BK2");
    assert_eq!(engine.ask("result"), "result black wins");
    assert!(engine.ask("getmove depth 5").ends_with("result win"));
}

#[test]
fn ranges_are_read_and_broken_fens_are_not() {
    let mut engine = Engine::at("B:W21-32:B1-12");
    for (fen, cause) in [("W:W33:B4", "off the board"), ("W:WK4:B4", "used twice"), ("W:WK4,WK5:B9", "'WK5'")]
    {
        let reply = engine.ask(format!("position fen {fen}"));
        assert!(reply.starts_with("error ") && reply.contains(cause), "{reply}");
    }
    assert_eq!(engine.fen(), "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12");
}

#[test]
fn black_moves_first() {
    let mut engine = Engine::at("B:W21:B");
    assert_eq!(engine.ask("result"), "result white wins");
    engine.set_up("W:W:B12");
    assert_eq!(engine.ask("result"), "result black wins");
    assert_eq!([engine.ask("newgame"), engine.ask("moves")], ["ok", OPENING_MOVES]);
}

#[test]
fn an_illegal_move_undoes_its_whole_command() {
    let mut engine = Engine::at("B:W18:BK4");
    assert!(engine.ask("position start moves 11-15 11-15").starts_with("error move 2: 11-15 is not legal"));
    assert_eq!(engine.fen(), "B:W18:BK4");
}
