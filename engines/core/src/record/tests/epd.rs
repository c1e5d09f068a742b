use super::*;

#[test]
fn a_quoted_semicolon_ends_no_operation() {
    let board = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -";
    let epd = Epd::<Chess>::parse(&format!("{board} bm Qg6; c0 \"WAC.001; queen offer\";"), false).unwrap();
    let operation = |opcode: &str, operand: &str| (opcode.to_owned(), vec![operand.to_owned()]);
    assert_eq!(epd.operations, [operation("bm", "Qg6"), operation("c0", "WAC.001; queen offer")]);
    assert_eq!(epd.to_string(), format!("{board} hmvc 0; fmvn 1; bm Qg6; c0 \"WAC.001; queen offer\";"));
}

#[test]
fn counters_are_read_in_both_forms() {
    let board = "rnb2rk1/pp2nppp/4p3/q1ppP3/3P2Q1/P1P5/2PB1PPP/R3KBNR w KQ -";
    for counters in ["5 9", "hmvc 5; fmvn 9;", "\t5  9 ;", "; fmvn 9; hmvc 5"] {
        let epd = Epd::<Chess>::parse(&format!("{board} {counters}"), false).unwrap();
        assert_eq!((epd.position.fen(), epd.operations.len()), (format!("{board} 5 9"), 0));
    }
}

#[test]
fn a_checkers_position_may_have_operations() {
    let epd = Epd::<Checkers>::parse("\"B:W21-32: B1-12. bm 11-15 9-14; id \"\"a b\"\";\"", false).unwrap();
    assert_eq!(epd.to_string(), format!("{} bm 11-15 9-14; id \"a b\";", Checkers::start().fen()));
}

#[test]
fn the_counters_count_after_a_short_fen_and_a_quoted_remark_is_no_operation() {
    let epd =
        Epd::<Chess>::parse("k7/8/8/8/8/8/8/K6R w; \"hmvc 1; or so\"; hmvc 90; fmvn 70;", false).unwrap();
    assert_eq!(epd.to_string(), "k7/8/8/8/8/8/8/K6R w - - hmvc 90; fmvn 70;");
}

#[test]
fn operations_as_people_type_them() {
    let board = "4k3/1P6/8/8/8/8/8/3QK3 w";
    for (typed, clean) in [
        ("- - bm Qd8 dm 1", "bm Qd8; dm 1;"),
        ("bm Ke2", "bm Ke2;"),
        ("- bm Ke2", "bm Ke2;"),
        ("- - - bm Ke2", "bm Ke2;"),
        ("- - 0 1 - bm Ke2", "-; bm Ke2;"),
        ("- - bm: Ke2; id=x", "bm Ke2; id \"x\";"),
        ("- - id “a; b” bm:Ke2", "id \"a; b\"; bm Ke2;"),
        ("- - id I am here bm Ke2", "id \"I\" \"am\" \"here\"; bm Ke2;"),
        ("- - id \"a; bm Ke2; c0 \"b\";", "id \"a\"; bm Ke2; c0 \"b\";"),
        ("- - 0 1 moves e1e2", "moves e1e2;"),
    ] {
        let epd = Epd::<Chess>::parse(&format!("{board} {typed}"), false).unwrap();
        assert_eq!(epd.to_string(), format!("{board} - - hmvc 0; fmvn 1; {clean}"), "{typed}");
    }
}

#[test]
fn no_piece_of_a_checkers_position_is_dropped() {
    let fen =
        |text| Epd::<Checkers>::parse(text, false).map(|epd| epd.position.fen()).map_err(|error| error.0);
    assert!(fen("W:W18,K30:B14;K1").unwrap_err().contains("'K1' stands after the FEN"));
    for text in ["W:W18,K30:B14 K1", "W:W18 K30:B14 k1 BM 18-9"] {
        assert_eq!(fen(text).unwrap(), "W:W18,K30:BK1,14");
    }
    assert!(fen("W:W18,K30:B14 3;").unwrap_err().contains("'14 3' is not a square"));
    assert_eq!(fen("W:W18:B1 2").unwrap(), "W:W18:B1,2");
}
