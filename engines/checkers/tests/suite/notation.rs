use diarch_checkers::Position;
use diarch_search::{Notation, Rules};

use crate::{position, random_position};

fn read(fen: &str, text: &str) -> Result<String, String> {
    position(fen).parse_move(text).map(|mv| mv.to_string()).map_err(|error| error.for_player())
}

#[test]
fn fens_and_moves_survive_a_round_trip() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let (black, white) = (random.usize(1..=12), random.usize(0..=12));
        let original = random_position(&mut random, black, white);
        assert_eq!(position(&original.fen()), original);
        for mv in original.legal_moves() {
            assert_eq!(original.parse_move(&original.protocol_move(mv)), Ok(mv));
            assert_eq!(original.parse_move(&original.record_move(mv)), Ok(mv));
        }
    }
}

#[test]
fn fens_are_read_as_people_write_them() {
    for fen in [
        "W:W19,27,31:BK4,K5,K6,12",
        "W:W31,27,19:B12,K4-6.",
        "W:BK4-K6,12:W19,27,31",
        " w : w19, 27, 31, : bk04, k5, k6, 12 \r",
        "[FEN \"W:W19,27,31:BK4-6,12.\"]",
        "\"W:W19,27,31:RK4-6,12\"",
    ] {
        assert_eq!(position(fen).fen(), "W:W19,27,31:BK4,K5,K6,12", "{fen}");
    }
}

#[test]
fn a_man_on_its_crowning_row_is_read_as_a_king() {
    assert_eq!(position("W:W18,K15,1:BK30,K26,2.").fen(), "W:WK1,K15,18:B2,K26,K30");
}

#[test]
fn a_bad_fen_names_its_fault() {
    for (fen, fault) in [
        ("", "two lists"),
        ("B:W21-32", "two lists"),
        ("?:W29,13,11:B22,4,2", "side to move"),
        ("W::.", "empty"),
        ("B:W21:W22", "white has two lists"),
        ("B:21:B1", "must start with"),
        ("B:é21:B1", "must start with"),
        ("B:W0:B1", "off the board"),
        ("B:W99999999999999999999:B1", "off the board"),
        ("B:W32-21:B1", "backwards"),
        ("B:W21-:B1", "not a square"),
        ("B:W21,21:B1", "used twice"),
        ("B:W20-32:B1", "white has 13 pieces"),
    ] {
        let error = Position::from_fen(fen).unwrap_err().0;
        assert!(error.contains(fault), "{fen}: {error}");
    }
}

#[test]
fn moves_are_read_as_people_write_them() {
    for text in ["9-13", "09-13", " 9 - 13 ", "9x13", "9–13", "9 13", "9-13!?", "9-13(!)", "9-13*"] {
        assert_eq!(read("B:W21-32:B1-12", text).as_deref(), Ok("9-13"), "{text}");
    }
    for text in ["2x9x18x27", "2x27", "2-27", "2:27", "2X18X27", "2×9×27"] {
        assert_eq!(read("B:W6,14,23:B2", text).as_deref(), Ok("2x9x18x27"), "{text}");
    }
}

#[test]
fn a_bad_move_names_its_fault() {
    for (text, fault) in [
        ("", "not a move"),
        ("11", "not a move"),
        ("11-15-", "not a move"),
        ("e2e4", "not a move"),
        ("11-33", "off the board"),
        ("22-18", "black is to move and has no piece on 22"),
        ("1-5", "square 5 is occupied"),
        ("11-18", "cannot move that way"),
        ("11-15-15", "cannot move that way"),
    ] {
        let error = read("B:W21-32:B1-12", text).unwrap_err();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn records_give_a_capture_by_its_ends_unless_they_are_shared() {
    let record = |fen, text| position(fen).record_move(position(fen).parse_move(text).unwrap());
    assert_eq!(record("B:W6,14:B2", "2x9x18"), "2x18");
    assert_eq!(record("B:W6,7,14,15:B2", "2x9x18"), "2x9x18");
}

#[test]
fn the_diagram_has_a_light_square_at_the_lower_right() {
    let diagram = position("B:WK3,32:B1,K29").diagram();
    let lines: Vec<_> = diagram.lines().collect();
    assert_eq!(lines.len(), 8);
    assert_eq!(lines[0], "  b   .   W   .        1   2   3   4");
    assert_eq!(lines[7], "B   .   .   w       29  30  31  32");
}
