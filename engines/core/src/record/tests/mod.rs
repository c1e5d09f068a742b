mod epd;

use diarch_search::{Notation, Rules};

use super::*;

fn read<G: Recordable>(text: impl Into<String>) -> Vec<Result<Record<G>, String>> {
    let games = Reader::new(Lines::of_text("f", text), Some(G::KIND));
    games.map(|game| game.and_then(RawGame::replay).map_err(|error| error.to_string())).collect()
}

fn rewrite<G: Recordable>(text: impl Into<String>) -> String {
    read::<G>(text).into_iter().map(|record| record.unwrap().write(Spelling::Standard)).collect()
}

fn movetext<G: Recordable>(text: &str) -> String {
    rewrite::<G>(text).split("\n\n").skip(1).step_by(2).collect::<Vec<_>>().join(" | ").replace('\n', " ")
}

const ANNOTATED: &str = r#"[Event "Café \"Ré\" \\ 1"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "Müller"]
[Black "B"]
[Result "1-0"]
[Annotator "Z"]

{Before.} 1. e4 $1 $14 {[%clk 0:03:00]} {Two.} (1. d4 d5 (1... Nf6 {Indian})
2. c4) ({Or} 1. c4) 1... e5 2. -- Nc6 1-0

"#;

#[test]
fn annotations_survive_a_round_trip() {
    assert_eq!(rewrite::<Chess>(ANNOTATED), ANNOTATED);
}

#[test]
fn line_ends_and_padding_make_no_difference() {
    let twice = ANNOTATED.repeat(2);
    let saved = [
        twice.replace('\n', "\r\n"),
        twice.replace('\n', "\r"),
        twice.replace('\n', "\0\n"),
        twice.replace("\n\n", "\n").trim_end().into(),
        format!("\u{feff}{ANNOTATED}\u{feff}{ANNOTATED}\u{1a}"),
        format!("2024 games (mine)\n=====\n\n{ANNOTATED}% note\nGame 2\n{ANNOTATED}"),
    ];
    for text in saved {
        assert_eq!(rewrite::<Chess>(text), twice);
    }
}

#[test]
fn chess_moves_as_people_type_them() {
    for (typed, clean) in [
        ("1.e4 e5!? 2 Nf3 +- ; so\n2. ... Nc6 ½–½", "1. e4 e5 $5 2. Nf3 $18 {so} 2... Nc6 1/2-1/2"),
        ("1. e4(1. d4)1…e5$2{x}*", "1. e4 (1. d4) 1... e5 $2 {x} *"),
        ("e2e4 e7-e5 (c5 0-1) 1 - 0 {resigns}\n1. d4", "1. e4 e5 {resigns} (1... c5 {0-1}) 1-0 | 1. d4 *"),
        (
            "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. 0-0-0 0-0-0",
            "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. O-O-O O-O-O *",
        ),
        (
            "[FEN \"4k3/8/8/8/1b6/2N5/8/4K1N1 w - - 0 7\"] Nge2 * [FEN \"4k3/8/8/8/1b6/2N5/8/4K1N1 w - - 0 7\"] Ne2",
            "7. Ne2 * | 7. Ne2 *",
        ),
    ] {
        assert_eq!(movetext::<Chess>(typed), clean);
    }
}

#[test]
fn checkers_moves_as_people_type_them() {
    for (typed, clean) in [
        ("1.11 - 15(!?) 22x18 2. 15:22* 25-18 {ok} 0-0", "1. 11-15 $5 22-18 2. 15x22 25x18 {ok} *"),
        ("1. 9-13Redresigned. 0-1", "1. 9-13 {Redresigned.} *"),
        ("1. 09-13 % odd\n1. ... 21-17 1-1", "1. 9-13 {odd} 21-17 *"),
        ("/FEN \"B:W6,7,14,15:B2.\"/ 1. 2x11x18", "1. 2x11x18 *"),
        ("[FEN \"W:W14:BK1\"] 1. 14-10 1-6 2. 10x1 0-1", "1... 14-10 2. 1-6 10x1 *"),
    ] {
        assert_eq!(movetext::<Checkers>(typed), clean);
    }
    let record = read::<Checkers>("[Black \"B\"] [White \"W\"] 2-0").remove(0).unwrap();
    assert_eq!((record.players(), record.outcome), (Some(["B", "W"]), Some(Outcome::FirstWins)));
}

#[test]
fn tags_as_programs_write_them() {
    let text = r#"[Event "The "Big" One" ] [Site "C:\games\"]

[white “A”][Black B]
[Event "again"]"#;
    let [Ok(record)] = &read::<Chess>(text)[..] else { panic!("expected one game") };
    let values = ["Event", "Site", "White", "Black"].map(|name| record.tags.get(name).unwrap());
    assert_eq!(values, ["The \"Big\" One", r"C:\games\", "A", "B"]);
    assert_eq!(read::<Chess>("[Event \"1\"]\n\n[Event \"2\"]\n").len(), 2);
}

#[test]
fn a_broken_game_is_named_and_the_next_is_read() {
    let deep = format!("1. e4 {}", "(1. d4 ".repeat(300));
    let long = "1. e4\n".to_owned() + &format!("{{{}}}\n", "x".repeat(1 << 20)).repeat(5);
    for (broken, message) in [
        ("1. e4\ne4 1-0", "f:3: 'e4' is illegal"),
        ("1. e4\n{never closed\n\n", "f:3: a comment has no closing }"),
        ("1. e4\n(1. d4 1-0", "f:3: a variation has no closing )"),
        ("1. e4 )", "f:2: a ) closes no variation"),
        ("[White \"A\n1. e4", "f:2: a tag is not of the form"),
        ("[Variant \"Crazyhouse\"] 1. e4", "f:1: the variant 'Crazyhouse' is not chess"),
        ("[Result \"0-1\"] 1. e4 1-0", "f:1: the Result tag says 0-1, but the moves end in 1-0"),
        ("1. e4 f5 2. Qh5+ --", "f:2: no null move"),
        ("1. 11-15", "f:1: this is not a game of chess"),
        (&deep, "f:2: variations are nested more than 200 deep"),
        (&("[Tag \"\"]".repeat(1000) + "1. e4"), "f:2: the game has more than 1000 tags"),
        (&long, "f:6: the game is longer than 4 MiB"),
    ] {
        let games = read::<Chess>(format!("[Event \"1\"]\n{broken}\n[Event \"2\"]\n1. d4 *"));
        let [Err(error), Ok(next)] = &games[..] else { panic!("{message}: {:.200}", format!("{games:?}")) };
        assert!(error.starts_with(message), "{error}");
        assert_eq!((next.tags.get("Event"), next.line.plies.len()), (Some("2"), 1));
    }
}

#[test]
fn text_stays_text() {
    let mut record = read::<Chess>("1. e4").remove(0).unwrap();
    record.tags.push("White", "a\"]\n[Result \"1-0");
    record.line.plies[0].comments.push(format!("}} 1-0 {}", "% [Event \"x\"] ".repeat(40)));
    let text = record.write(Spelling::Standard);
    let [Ok(again)] = &read::<Chess>(text.clone())[..] else { panic!("{text}") };
    assert_eq!((again.tags.get("White"), again.outcome), (Some("a\"] [Result \"1-0"), None));
    assert!(text.split("\n\n").nth(1).unwrap().lines().all(|line| !line.starts_with(['%', '['])), "{text}");
}

fn random_line<G: Recordable>(mut position: G, depth: u32, rng: &mut fastrand::Rng) -> Line<G::Move> {
    let mut line = Line::default();
    for _ in 0..rng.u32(1..=120 >> (2 * depth)) {
        let Some(mv) = rng.choice(position.legal_moves()) else { break };
        let mut ply = Ply::new(Some(mv));
        ply.glyphs.extend((rng.u8(..8) == 0).then(|| rng.u8(..)));
        ply.comments.extend((rng.u8(..8) == 0).then(|| "1-0 (a; b) $".repeat(rng.usize(1..20))));
        ply.variations
            .extend((depth < 3 && rng.u8(..12) == 0).then(|| random_line(position, depth + 1, rng)));
        position.apply(mv);
        line.plies.push(ply);
    }
    line
}

/// Writes random games and reads them back, whole and then damaged.
fn check_random_games<G: Recordable>() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let line = random_line(G::start(), 0, &mut rng);
        let record = Record { tags: Tags::default(), start: G::start(), line, outcome: Some(Outcome::Draw) };
        let text = record.write(Spelling::Standard);
        let again = read::<G>(text.clone()).remove(0).unwrap();
        assert_eq!((&again.line, again.outcome), (&record.line, record.outcome));
        assert!(text.lines().all(|line| line.len() <= 79), "{text}");

        let mut damaged: Vec<_> = text.chars().collect();
        for _ in 0..3 {
            let index = rng.usize(..damaged.len());
            damaged[index] = rng.choice("{}()[]\"\\$%;/*-x.…é 0\n".chars().collect::<Vec<_>>()).unwrap();
        }
        let games = read::<G>(String::from_iter(damaged) + &text);
        assert_eq!(games.last().unwrap().as_ref().unwrap().line, record.line);
    }
}

#[test]
fn random_games_round_trip_and_damage_stays_in_its_game() {
    check_random_games::<Chess>();
    check_random_games::<Checkers>();
}
