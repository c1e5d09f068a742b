use std::collections::{HashMap, HashSet};

use diarch_checkers::{BLACK, Move, Position, SetupError, Square, WHITE};
use diarch_search::{Notation, Rules};

use crate::{oracle, position, random_position};

const START: &str = "B:W21-32:B1-12";
const KINGS_AND_MEN: &str = "B:WK10,K15,18,24,27,28:B12,16,20,K22,K25,K29";
const LONG_WIN: &str = "W:WK17,K20,K30,K31:B1,2,K13,K23";
const LOOP: &str = "B:W6,7,14,15,22,23,K30:BK2,4,12";
const NESTED_LOOPS: &str = "W:WK3,K30:B6,7,8,14,15,16,22,23,24";

fn paths(position: &Position, depth: usize) -> usize {
    match depth {
        1 => position.count_moves(),
        _ => position.legal_moves().iter().map(|&mv| paths(&position.after(mv), depth - 1)).sum(),
    }
}

/// Perft in which routes with the same result count once.
fn merged(position: &Position, depth: usize) -> usize {
    if depth == 0 {
        return 1;
    }
    let moves = position.legal_moves();
    let effect = |mv: &Move| (mv.from(), mv.to(), mv.captured());
    let is_first =
        |&(index, mv): &(usize, &Move)| moves[..index].iter().all(|other| effect(other) != effect(mv));
    moves.iter().enumerate().filter(is_first).map(|(_, &mv)| merged(&position.after(mv), depth - 1)).sum()
}

fn assert_counts(count: fn(&Position, usize) -> usize, fen: &str, expected: &[usize]) {
    let counts: Vec<_> = (1..=expected.len()).map(|depth| count(&position(fen), depth)).collect();
    assert_eq!(counts, expected, "{fen}");
}

#[test]
fn perft_by_paths() {
    assert_counts(paths, START, &[7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564]);
    assert_counts(paths, KINGS_AND_MEN, &[5, 38, 178, 1378, 5836, 40745, 197933, 1377007, 6924287]);
    assert_counts(paths, LONG_WIN, &[9, 38, 221, 1322, 7693, 47186, 310629, 1994242]);
    assert_counts(paths, LOOP, &[6, 30, 148, 1027, 5132, 35537, 180686, 1258309, 6260452]);
    assert_counts(paths, NESTED_LOOPS, &[14, 114, 414, 2358, 10387, 59520, 245520, 1396953, 6003253]);
}

#[test]
fn perft_with_routes_merged() {
    assert_eq!(merged(&position(KINGS_AND_MEN), 9), 6924280);
    assert_counts(merged, LOOP, &[5, 24, 124, 892, 4453, 31627, 161158, 1153165, 5763737]);
    assert_counts(merged, NESTED_LOOPS, &[10, 88, 317, 1869, 7923, 46808, 186966, 1103629, 4569729]);
}

#[test]
#[ignore = "counts two billion positions"]
fn deep_perft_with_routes_merged() {
    assert_eq!(merged(&Position::start(), 12), 388617999);
    assert_eq!(merged(&Position::start(), 13), 1766564893);
}

fn random_positions(count: usize) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let (black, white) = (random.usize(1..=12), random.usize(1..=12));
        random_position(&mut random, black, white)
    })
}

#[test]
fn moves_and_their_results_match_an_array_generator() {
    for position in random_positions(10_000).chain([LOOP, NESTED_LOOPS].map(position)) {
        let expected = oracle::moves_and_results(&position);
        let describe = |&mv: &Move| (mv.to_string(), position.after(mv).fen());
        let mut found: Vec<_> = position.legal_moves().iter().map(describe).collect();
        found.sort();
        assert_eq!(found, expected, "{position:?}");
        assert_eq!(position.count_moves(), expected.len(), "{position:?}");
        let must_capture = expected.iter().any(|(mv, _)| mv.contains('x'));
        assert_eq!(position.can_capture(position.side_to_move()), must_capture, "{position:?}");
    }
}

#[test]
fn a_threat_is_a_capture_that_the_other_side_could_make() {
    for position in random_positions(2000) {
        let waiting = !position.side_to_move();
        let passed =
            Position::from_boards(position.pieces(BLACK), position.pieces(WHITE), position.kings(), waiting);
        assert_eq!(
            position.can_capture(waiting),
            passed.unwrap().legal_moves().iter().any(|mv| mv.is_capture())
        );
    }
}

#[test]
fn can_step_accepts_just_the_generated_steps() {
    for position in random_positions(1000).filter(|position| !position.can_capture(position.side_to_move())) {
        let pairs = (0..1024).map(|pair| (Square::from_index(pair / 32), Square::from_index(pair % 32)));
        let accepted: HashSet<_> = pairs
            .filter(|&(from, to)| position.can_step(from, to))
            .map(|(from, to)| Move::step(from, to))
            .collect();
        assert_eq!(accepted, position.legal_moves().into_iter().collect(), "{position:?}");
    }
}

#[test]
fn turning_the_board_round_changes_nothing() {
    for position in random_positions(300) {
        assert_eq!(paths(&position.rotated(), 3), paths(&position, 3), "{position:?}");
    }
}

#[test]
fn keys_are_equal_just_when_the_boards_and_the_turn_are() {
    let mut level = vec![position(LONG_WIN)];
    let (mut fen_by_key, mut key_by_fen) = (HashMap::new(), HashMap::new());
    for _ in 0..6 {
        level = level
            .iter()
            .flat_map(|parent| parent.legal_moves().into_iter().map(|mv| parent.after(mv)))
            .collect();
        for position in &level {
            assert_eq!(*fen_by_key.entry(position.key()).or_insert(position.fen()), position.fen());
            assert_eq!(*key_by_fen.entry(position.fen()).or_insert(position.key()), position.key());
        }
    }
    assert_ne!(position("B:WK1:BK32").key(), position("W:WK32:BK1").key());
}

#[test]
fn the_longest_lists_and_jumps_fit() {
    assert_eq!(position("B:W32:BK5-8,K13-16,K21-24").legal_moves().len(), 42);
    let nine = position("B:W6,7,8,14,15,16,22,23,24:BK4");
    let sweep = *nine.legal_moves().iter().max_by_key(|mv| mv.captured().count_ones()).unwrap();
    assert_eq!(sweep.leaps().map(|(victim, _)| victim.bit()).sum::<u32>(), nine.pieces(WHITE));
}

#[test]
fn impossible_boards_are_refused() {
    let square = |number| Square::from_number(number).unwrap();
    let refusal = |black, white, kings| Position::from_boards(black, white, kings, BLACK).unwrap_err();
    assert_eq!(refusal(0, 0, 0), SetupError::Empty);
    assert_eq!(refusal(0x100, 0x100, 0), SetupError::SharedSquare(square(9)));
    assert_eq!(refusal(0x100, 0x200, 0x400), SetupError::StrayCrown(square(11)));
    assert_eq!(refusal(0x100, 0x2, 0), SetupError::Uncrowned(square(2)));
    assert_eq!(refusal(1 << 31, 0x100, 0), SetupError::Uncrowned(square(32)));
    assert_eq!(refusal(0x1fff, 1 << 31, 0), SetupError::TooManyPieces(BLACK, 13));
}
