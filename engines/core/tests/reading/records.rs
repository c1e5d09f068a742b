//! Records that are easy to misread, or to refuse for no good reason.

use diarch_core::record::{Checkers, Chess, GameKind, Lines, Reader, Record, Recordable, Spelling};

pub fn read_all<G: Recordable>(text: &str) -> (Vec<Record<G>>, Vec<String>) {
    crate::read(text, |lines| Reader::new(lines, Some(G::KIND)).map(|game| game?.replay()))
}

fn rewrite<G: Recordable>(text: &str) -> String {
    read_all::<G>(text).0.iter().map(|game| game.write(Spelling::Standard)).collect()
}

#[track_caller]
fn assert_says<G: Recordable>(text: &str, game_count: usize, message: &str) {
    let (games, said) = read_all::<G>(text);
    assert!(said.len() == 1 && said[0].starts_with(message), "{text}: {said:?}");
    assert_eq!(games.len(), game_count, "{text}");
}

#[track_caller]
fn assert_reads<G: Recordable>(typed: &str, clean: &str) {
    assert_eq!(read_all::<G>(typed).1, [""; 0], "{typed}");
    assert_eq!(rewrite::<G>(typed).split_once("\n\n").unwrap().1.trim().replace('\n', " "), clean);
}

#[test]
fn a_name_with_several_extensions_tells_the_game() {
    for (name, kind) in
        [("k.pdn.zst", GameKind::Checkers), ("K.PDN", GameKind::Checkers), ("a.pdn/k.pgn", GameKind::Chess)]
    {
        let lines = Lines::of_text(name, "[Black \"Ann\"][White \"Bob\"][Result \"1-0\"] 1-0");
        assert_eq!(Reader::new(lines, None).next().unwrap().unwrap().kind, kind);
    }
}

#[test]
fn blocks_of_tags_with_nothing_between_them_are_games() {
    let block = |n| format!("[Event \"{n}\"]\n[White \"w{n}\"]\n[Black \"b{n}\"]\n[Result \"1-0\"]\n");
    for skipped in [0, "[Event \"1\"]\n".len()] {
        let (games, said) = read_all::<Chess>(&[1, 2, 3].map(|n| block(n)[skipped..].to_owned()).concat());
        let players: Vec<_> = games.iter().map(|game| game.players().unwrap().concat()).collect();
        assert_eq!((players.join(" "), said), ("w1b1 w2b2 w3b3".to_owned(), vec![]));
    }
    assert_says::<Chess>("[White \"a\"][White \"b\"] *", 1, "f:1: the second White tag, 'b'");
}

#[test]
fn an_unclosed_comment_swallows_no_game() {
    let next = "[White \"A\"]\n1. d4 {fine} *";
    assert_says::<Chess>(&format!("1. e4 {{oops\n\n{next}"), 1, "f:1: a comment has no closing }");
    assert_says::<Chess>(&format!("1. e4 (oh dear\n{next}"), 1, "f:1: a comment has no closing )");
    assert_says::<Chess>(&format!("1. e4 {{oops * {next}"), 1, "f:2: a comment has a { in it");
    assert_reads::<Chess>("1. e4 {see\n[White \"A\"] there} *", "1. e4 {see [White \"A\"] there} *");
}

#[test]
fn a_double_forfeit_is_no_castling() {
    let opening = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
    for (end, added) in [("0-0", ""), ("4. 0-0 0-0", " 4. O-O"), ("4. 0-0 0-0 *", " 4. O-O O-O")] {
        let text = format!("[Result \"0-0\"] {opening} {end}");
        assert_reads::<Chess>(&text, &format!("{opening}{added} *"));
        assert!(rewrite::<Chess>(&text).contains("[Result \"0-0\"]"));
    }
    assert!(rewrite::<Checkers>("1. 11-15 0-0").contains("[Result \"0-0\"]"));
}

#[test]
fn digits_that_are_no_move_number_are_named() {
    for (text, word) in
        [("1. 1115 2319", 1115), ("11 15 23 19", 11), ("1. 11-15 2319 *", 2319), ("1. 914 22-18", 914)]
    {
        assert_says::<Checkers>(
            &format!("[Event \"e\"] {text}"),
            0,
            &format!("f:1: '{word}' is neither a move"),
        );
    }
    assert_says::<Checkers>("11 15 23 19", 0, "f:1: '11' is neither a move");
    assert_reads::<Checkers>("1 11-15 23-19 2 8-11", "1. 11-15 23-19 2. 8-11 *");
}

#[test]
fn a_record_that_contradicts_itself_or_breaks_off_gets_a_warning() {
    let mate = "1. f3 e5\n2. g4 Qh4#";
    assert_says::<Chess>(&format!("{mate} 1-0"), 1, "f:2: the result is given as 1-0, but on the board");
    assert_says::<Checkers>("[FEN \"W:W14:B10\"] 14x7 1-0", 1, "f:1: the result is given as 1-0");
    assert_says::<Chess>("[Result \"1-0\"]\n\n1. e4 e5\n2. Nf3", 1, "f:4: the game breaks off");
    assert_says::<Chess>("1. e4 *\n\n[White \"A\"]\n[Result \"1-0\"]\n", 2, "f:4: the game breaks off");
    assert_says::<Chess>("1. e4 e5 3. Nf3 *", 1, "f:1: move number 3 is out of sequence");
    assert_says::<Chess>("[Result \"1-O\"] *", 1, "f:1: the Result tag '1-O' is not understood");
    assert_says::<Chess>("Sicilian: 1. e4 c5\n1. d4", 1, "f:1: this line does not start as a game does");
    assert_reads::<Chess>(&format!("[Result \"0-1\"] {mate}"), "1. f3 e5 2. g4 Qh4# 0-1");
}

#[test]
fn names_that_look_alike_are_one() {
    for name in ["José Raúl", "Jose\u{301} Rau\u{301}l", "José\u{a0}Raúl", " José  Ra\u{ad}úl\u{200e}"]
    {
        assert_eq!(
            read_all::<Chess>(&format!("[White \"{name}\"]")).0[0].tags.get("White"),
            Some("José Raúl")
        );
    }
}

#[test]
fn chess_as_books_print_it() {
    let set_up = "[FEN \"4k3/1P6/8/4Pp2/3p4/4P3/8/2B1KBNR w K f6 0 1\"]";
    for (typed, clean) in [
        ("exf6ep", "exf6 *"),
        ("exf6 e.p.", "exf6 *"),
        ("Nf3±", "Nf3 $16 *"),
        ("Nf3!?+/-", "Nf3 $5 $16 *"),
        ("Bb5+=", "Bb5+ $14 *"),
        ("Bc4+-", "Bc4 $18 *"),
        ("b8(Q)+", "b8=Q+ *"),
        ("b8=(N)", "b8=N *"),
        ("e×d4", "exd4 *"),
        ("Nf3 Kd8 Bc4 Ke8 O—O", "Nf3 Kd8 2. Bc4 Ke8 3. O-O *"),
        ("Nf3 ½ - ½", "Nf3 1/2-1/2"),
        ("Nf3 0.5-0.5", "Nf3 1/2-1/2"),
        ("Nf3 1-0 (Black resigned)", "Nf3 {Black resigned} 1-0"),
        ("Nf3 1-0 Black resigned", "Nf3 {Black resigned} 1-0"),
        ("Nf3 (Bc4 is better) (Bc4 (or not))", "Nf3 {Bc4 is better} (1. Bc4 {or not}) *"),
    ] {
        assert_reads::<Chess>(&format!("{set_up} 1. {typed}"), &format!("1. {clean}"));
    }
    for variant in ["Odds Chess", "wild/fr"] {
        assert_reads::<Chess>(&format!("[Variant \"{variant}\"] {set_up} Nf3"), "1. Nf3 *");
    }
}

#[test]
fn piece_letters_of_another_language_are_named_as_such() {
    for word in ["Sf3", "Cf3", "Cxd5", "Кf3"] {
        let message = format!("f:1: '{word}' is not a move: its piece letter is of another language");
        assert_says::<Chess>(&format!("1. c4 d5 2. {word}"), 0, &message);
    }
}

#[test]
fn checkers_as_books_print_it() {
    for (typed, clean) in [
        (
            "9-13 22-18 11-16 (Ann's favourite line.) 18-14",
            "1. 9-13 22-18 2. 11-16 {Ann's favourite line.} 18-14 *",
        ),
        ("11-15, 23-19,8-11", "1. 11-15 23-19 2. 8-11 *"),
        ("11-15 23-19(A) 8—11", "1. 11-15 23-19 {A} 2. 8-11 *"),
        ("11-15 (a long (very\nlong) story) 23-19", "1. 11-15 {a long (very long) story} 23-19 *"),
    ] {
        assert_reads::<Checkers>(typed, clean);
    }
    let game =
        Reader::new(Lines::of_text("f", "[White \"Bob\"][Red \"Ann\"]"), None).next().unwrap().unwrap();
    assert_eq!(game.replay::<Checkers>().unwrap().players(), Some(["Ann", "Bob"]));
}

/// Work that grows with the square of these lengths would take hours.
#[test]
fn long_runs_of_numbers_and_brackets_are_read() {
    assert_reads::<Chess>(&("1.".repeat(1_000_000) + "e4"), "1. e4 *");
    assert_says::<Chess>(&format!("1. e4 {}", "(".repeat(1_000_000)), 0, "f:1: a variation follows no move");
}
