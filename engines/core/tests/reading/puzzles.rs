use diarch_core::puzzle::{AnyPuzzle, Puzzles};

use crate::{answers, read};

const BOARD: &str = "4k3/1P6/8/8/8/8/8/3QK3";

#[test]
fn no_answer_is_dropped() {
    for (text, answer) in [
        (format!("{BOARD} w - - moves e1e2 e8e7 bm Qd7+"), "bm Qd7+"),
        (format!("{BOARD} w - - bm: Ke2"), "bm Ke2"),
        (format!("{BOARD} w - - - bm Ke2"), "bm Ke2"),
        (format!("{BOARD} w bm 1.Ke2"), "bm Ke2"),
        (format!("{BOARD} w - - bm Qd8 dm 1"), "bm Qd8+, dm 1"),
        (format!("{BOARD} w - - bm b8 = Q;"), "bm b8=Q+"),
        (format!("{BOARD} w - - am Ke2; ptp Id \"e4\" Moves \"3\";"), "am Ke2"),
        (format!("FEN,Solution\n{BOARD} w - - 0 1,1. Ke2 Ke7 2. b8=Q"), "Ke2, Ke7, b8=Q"),
        (format!("Best move;FEN;Date d/m/y\nKe2 or Kd2;{BOARD} w;1/2/2020"), "bm Ke2, bm Kd2"),
        ("FEN\tAnswer\nW:W18,K30:B14,K1\t18x9".to_owned(), "18x9"),
    ] {
        let (puzzles, said) = answers(&text);
        assert_eq!((puzzles.concat().join(", "), said), (answer.to_owned(), vec![]), "{text}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    for (text, message) in [
        (format!("{BOARD} w - - best Ke2\n{BOARD} w - - best Kd2"), "f:1: 'best' is no EPD operation"),
        (format!("{BOARD} w - - bm ; id x"), "f:1: bm: no move is given"),
        (format!("{BOARD} w - - moves e1e3"), "f:1: moves: 'e1e3' is illegal"),
        (format!("{BOARD} w - - c0 \"Ke2=10, Ke3=5\""), "f:1: c0: not all of the moves"),
        (format!("w - - bm Ke2\n{BOARD} w"), "f:1: the board has 1 ranks"),
        (format!("FEN,Lösung\n{BOARD} w,Ke2"), "f:1: no column is headed Moves or Solution"),
        (format!("FEN,Solution\n{BOARD} w,Ke2,Ke7"), "f:2: the cell 'Ke7' has no heading"),
        (format!("FEN,Solution,Rating\n{BOARD} w,Ke2,high"), "f:2: the rating 'high' is not a number"),
        ("W:W18,K30:B14;K1".to_owned(), "f:1: 'K1' stands after the FEN"),
    ] {
        let said = answers(&text).1;
        assert!(said.len() == 1 && said[0].starts_with(message), "{text}: {said:?}");
    }
}

#[test]
fn a_cell_may_span_lines_but_a_stray_quote_costs_no_other_row() {
    let row = "7k/8/5K2/8/8/8/8/6R1 b - - 0 1,h8h7 f6f7,\"1,450\"";
    let text = format!(
        "id,FEN,Moves,Rating,Themes\n\"a\n1\",{row},\"mate\n\nlong\"\nb,{row},\"short\nc,{row},end\n"
    );
    let describe = |puzzle: &AnyPuzzle| match puzzle {
        AnyPuzzle::Chess(it) => format!("{} {}: {}", it.id, it.rating.unwrap(), it.themes.join("+")),
        other => panic!("{other:?}"),
    };
    let (puzzles, _) = read(&text, |lines| Puzzles::new(lines, None, false));
    assert_eq!(
        Vec::from_iter(puzzles.iter().map(describe)),
        ["a 1 1450: mate+long", "b 1450: short", "c 1450: end"]
    );
}
