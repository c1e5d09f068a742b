//! One token of a clean file is damaged at random. Unless a message says so, no game or puzzle is lost, and
//! no move or answer but the one that the token itself was.

use diarch_core::record::{
    Checkers, Chess, Line, Lines, Outcome, Ply, RawGame, Reader, Record, Recordable, Spelling, Tags,
};
use diarch_search::{Notation, Rules};
use fastrand::Rng;

use crate::answers;
use crate::records::read_all;

const FILES: usize = 25;
const DAMAGES_PER_FILE: usize = 100;
const STRAY: &str = "{}()[]\"\\$%;,:/*-=#x.…é 019abBeKNQW\n";

struct Damage {
    text: String,
    /// The token as it was.
    token: String,
    /// What took its place.
    replacement: String,
    /// The text's line from the token on.
    rest_of_line: String,
}

fn damage(clean: &str, rng: &mut Rng) -> Damage {
    let starts =
        clean.char_indices().filter(|&(at, c)| !is_gap(c) && (at == 0 || clean[..at].ends_with(is_gap)));
    let start = rng.choice(Vec::from_iter(starts)).unwrap().0;
    let place = start..clean[start..].find(is_gap).map_or(clean.len(), |length| start + length);
    let token = &clean[place.clone()];
    let (at, stray) = (rng.usize(..token.len()), rng.choice(Vec::from_iter(STRAY.chars())).unwrap());
    let replacement = match rng.u8(..6) {
        0 => String::new(),
        1 => format!("{token} {token}"),
        2 => token[..at].to_owned(),
        3 => format!("{}{}", &token[..at], &token[at + 1..]),
        4 => format!("{}{stray}{}", &token[..at], &token[at..]),
        _ => format!("{}{stray}{}", &token[..at], &token[at + 1..]),
    };
    let rest_of_line = clean[start..].lines().next().unwrap().to_owned();
    let text = [&clean[..place.start], &replacement, &clean[place.end..]].concat();
    Damage { text, token: token.to_owned(), replacement, rest_of_line }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}

fn random_moves<G: Recordable>(mut position: G, count: usize, rng: &mut Rng) -> (Vec<G::Move>, G) {
    let mut moves = Vec::new();
    for _ in 0..count {
        let mv = rng.choice(position.legal_moves()).filter(|&mv| position.after(mv).count_moves() > 0);
        moves.extend(mv.inspect(|&mv| position.apply(mv)));
    }
    (moves, position)
}

fn random_game<G: Recordable>(rng: &mut Rng) -> String {
    let (mut line, mut position) = (Line::default(), G::start());
    for mv in random_moves(position, rng.usize(2..30), rng).0 {
        let mut ply = Ply::new(Some(mv));
        ply.comments.extend((rng.u8(..6) == 0).then(|| "so it goes".to_owned()));
        let plies = Vec::from_iter(random_moves(position, 3, rng).0.into_iter().map(|mv| Ply::new(Some(mv))));
        ply.variations.extend((rng.u8(..10) == 0).then(|| Line { comments: Vec::new(), plies }));
        line.plies.push(ply);
        position.apply(mv);
    }
    Record { tags: Tags::default(), start: G::start(), line, outcome: Some(Outcome::Draw) }
        .write(Spelling::Standard)
}

/// The moves of a line and its variations. Those that have become part of a comment are still there to see.
fn moves_kept<M>(line: &Line<M>) -> usize {
    let in_comments = |comments: &[String]| {
        comments
            .iter()
            .flat_map(|text| text.split(' '))
            .filter(|word| word.contains(char::is_numeric) || word.contains("O-O"))
            .count()
    };
    let of_ply =
        |ply: &Ply<M>| 1 + in_comments(&ply.comments) + ply.variations.iter().map(moves_kept).sum::<usize>();
    in_comments(&line.comments) + line.plies.iter().map(of_ply).sum::<usize>()
}

/// `count` gives the moves or answers of each game or puzzle, and what was said.
fn check(make: impl Fn(&mut Rng) -> String, count: impl Fn(&str) -> (Vec<usize>, Vec<String>)) {
    let (mut rng, mut unremarked) = (Rng::with_seed(19), 0);
    for _ in 0..FILES {
        let clean = make(&mut rng);
        let (expected, said) = count(&clean);
        assert_eq!((expected.len(), said), (3, vec![]), "{clean}");
        for _ in 0..DAMAGES_PER_FILE {
            let damage = damage(&clean, &mut rng);
            let (found, said) = count(&damage.text);
            if !said.is_empty() || comments_out_its_line(&damage) {
                continue;
            }
            unremarked += 1;
            let is_gone =
                !damage.replacement.contains(char::is_alphanumeric) || is_number(&damage.replacement);
            let own_share =
                usize::from(is_gone && damage.token.contains(|c: char| c.is_numeric() || c == 'O'));
            let is_whole = found.iter().sum::<usize>() + own_share >= expected.iter().sum();
            let Damage { text, token, replacement, .. } = damage;
            assert!(found.len() >= expected.len() && is_whole, "{token:?} became {replacement:?} in\n{text}");
        }
    }
    assert!(unremarked > FILES * DAMAGES_PER_FILE / 20, "only {unremarked} results were compared");
}

fn is_number(text: &str) -> bool {
    text.ends_with(['.', '…']) && !text.contains(char::is_alphabetic)
}

/// The formats themselves have a reader pass over such a line.
fn comments_out_its_line(damage: &Damage) -> bool {
    let comment = format!("{}{}", damage.replacement, &damage.rest_of_line[damage.token.len()..]);
    comment.starts_with(['%', '#']) && damage.text.lines().any(|line| line == comment)
}

fn check_games<G: Recordable>() {
    let count = |text: &str| {
        let (games, said) = read_all::<G>(text);
        (games.iter().map(|game| moves_kept(&game.line)).collect(), said)
    };
    check(|rng| (0..3).map(|_| random_game::<G>(rng)).collect(), count);
}

fn check_puzzles(header: &str, row: impl Fn(&mut Rng) -> String) {
    let count = |text: &str| {
        let (puzzles, said) = answers(text);
        (puzzles.iter().map(Vec::len).collect(), said)
    };
    check(|rng| [header.to_owned(), row(rng), row(rng), row(rng)].concat(), count);
}

fn random_epd<G: Recordable>(rng: &mut Rng) -> String {
    let position = random_moves(G::start(), 12, rng).1;
    let [best, avoid] = [(); 2].map(|()| position.record_move(rng.choice(position.legal_moves()).unwrap()));
    let mut operations =
        [format!("bm {best};"), format!("am {avoid};"), "dm 9;".into(), "id \"a b\";".into()];
    rng.shuffle(&mut operations);
    format!("{} {}\n", position.fen(), operations.join(" "))
}

#[test]
fn pgn() {
    check_games::<Chess>();
}

#[test]
fn pdn() {
    check_games::<Checkers>();
}

#[test]
fn a_reader_of_results_finds_the_same_games_and_results() {
    let results = |reader: Reader| -> Vec<_> {
        reader.map(|game| game.and_then(|game: RawGame| Ok((game.kind, game.outcome()?)))).collect()
    };
    let mut rng = Rng::with_seed(24);
    for _ in 0..FILES {
        let clean = [random_game::<Chess>, random_game::<Checkers>, random_game::<Chess>]
            .map(|it| it(&mut rng))
            .concat();
        for _ in 0..DAMAGES_PER_FILE {
            let text = damage(&clean, &mut rng).text;
            let lines = || Lines::of_text("f", &text).on_warning(drop);
            assert_eq!(
                results(Reader::of_results(lines(), None)),
                results(Reader::new(lines(), None)),
                "{text}"
            );
        }
    }
}

#[test]
fn epd() {
    check_puzzles("", random_epd::<Chess>);
    check_puzzles("", random_epd::<Checkers>);
}

#[test]
fn csv() {
    let row = |rng: &mut Rng| {
        let position = random_moves(Chess::start(), 12, rng).1;
        let moves = position.write_line(&random_moves(position, 4, rng).0, Chess::protocol_move).join(" ");
        format!("00sHx,{},{moves},1760,80,83,72,mate short,https://example.org/a#34\n", position.fen())
    };
    check_puzzles("PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl\n", row);
    check_puzzles("", row);
}
