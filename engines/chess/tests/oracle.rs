//! The rules against an independent library, along seeded random games.

use diarch_chess::Position;
use diarch_search::{Notation, Rules};

fn sorted(moves: impl Iterator<Item = String>) -> Vec<String> {
    let mut moves: Vec<_> = moves.collect();
    moves.sort();
    moves
}

/// Calls `check` on every position of random games from Double Chess960 starts.
fn along_random_games(mut check: impl FnMut(&Position, &cozy_chess::Board)) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let mut board = cozy_chess::Board::double_chess960_startpos(random.u32(..960), random.u32(..960));
        let mut position = Position::from_fen_of_variant(&format!("{board:#}"), Some(true)).unwrap();
        for _ in 0..200 {
            check(&position, &board);
            let Some(mv) = random.choice(position.legal_moves()) else { break };
            board.play(position.protocol_move(mv).parse().unwrap());
            position.apply(mv);
        }
    }
}

#[test]
fn legal_moves_equal_the_oracles() {
    along_random_games(|position, board| {
        let mut expected = Vec::new();
        board.generate_moves(|moves| {
            expected.extend(moves);
            false
        });
        let ours = sorted(position.legal_moves().iter().map(|&mv| position.protocol_move(mv)));
        assert_eq!(ours, sorted(expected.iter().map(ToString::to_string)), "{}", position.fen());
        assert_eq!(position.count_moves(), expected.len());
    });
}

#[test]
fn incremental_state_equals_the_state_read_from_fen() {
    along_random_games(|position, _| {
        assert_eq!(Position::from_fen_of_variant(&position.fen(), Some(true)).as_ref(), Ok(position));
    });
}

#[test]
fn san_equals_the_oracles_and_both_notations_read_back() {
    let mut random = fastrand::Rng::with_seed(2);
    along_random_games(|position, board| {
        let Some(mv) = random.choice(position.legal_moves()) else { return };
        let (uci, san) = (position.protocol_move(mv), position.record_move(mv));
        assert_eq!(cozy_chess::util::parse_san_move(board, &san).unwrap().to_string(), uci);
        assert_eq!(position.parse_move(&san), Ok(mv));
        assert_eq!(position.parse_move(&uci), Ok(mv));
    });
}
