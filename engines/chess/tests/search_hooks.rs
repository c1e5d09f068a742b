//! The shortcuts that the search relies on, against the rules, along seeded random games.

use diarch_chess::Position;
use diarch_search::{Game, Notation, Rules};

/// Random games, from positions that are rich in castling, pins and promotions.
fn games(count: usize) -> Vec<Vec<Position>> {
    let mut random = fastrand::Rng::with_seed(5);
    let starts = [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
        "1r2k1r1/pppppppp/8/1P4P1/1p4p1/8/PPPPPPPP/RK5R w HAgb -",
    ];
    let play = |fen: &&str| {
        let next = |position: &Position| Some(position.after(random.choice(position.legal_moves())?));
        std::iter::successors(Position::from_fen(fen).ok(), next).take(40).collect()
    };
    starts.iter().cycle().take(count).map(play).collect()
}

fn packed(moves: impl IntoIterator<Item = diarch_chess::Move>) -> Vec<u16> {
    let mut packed: Vec<_> = moves.into_iter().map(Position::pack).collect();
    packed.sort();
    packed
}

#[test]
fn of_all_16_bit_values_exactly_the_legal_moves_unpack() {
    for position in games(12).concat() {
        let unpacked = (0..=u16::MAX).filter_map(|bits| position.unpack(bits));
        assert_eq!(packed(unpacked), packed(position.legal_moves()), "{}", position.fen());
    }
}

#[test]
fn noisy_and_quiet_moves_divide_the_legal_ones() {
    for position in games(100).concat() {
        let (mut noisy, mut quiet) = (Vec::new(), Vec::new());
        position.noisy_moves(|mv| noisy.push(mv));
        position.quiet_moves(|mv| quiet.push(mv));
        let expected: (Vec<_>, Vec<_>) =
            position.legal_moves().into_iter().partition(|&mv| Position::is_noisy(mv));
        assert_eq!((packed(noisy), packed(quiet)), (packed(expected.0), packed(expected.1)));
    }
}

#[test]
fn a_recapture_takes_what_the_last_move_put_there() {
    let cases = [
        ("4k3/8/2p5/1P1p4/4P3/8/8/4K3 w - -", "e4d5", "c6d5", true),
        ("4k3/8/2p5/1P1p4/4P3/8/8/4K3 w - -", "e4d5", "c6b5", false),
        ("4k3/8/2p5/8/3P4/8/8/4K3 w - -", "d4d5", "c6d5", true),
        ("4k3/8/8/8/8/8/p7/4K2R w - -", "h1h2", "a2a1q", false),
    ];
    for (fen, first, second, expected) in cases {
        let before = Position::from_fen(fen).unwrap();
        let now = before.after(before.parse_move(first).unwrap());
        assert_eq!(now.is_recapture(now.parse_move(second).unwrap(), &before), expected, "{first} {second}");
    }
}

#[test]
fn a_return_is_seen_exactly_when_a_move_repeats_the_position() {
    let mut returns = 0;
    for game in games(400) {
        for window in game.windows(4).filter(|window| window[3].reversible_plies() >= 3) {
            let (earlier, now) = (&window[0], &window[3]);
            let expected = now.legal_moves().iter().any(|&mv| now.after(mv).key() == earlier.key());
            assert_eq!(now.can_return_to(earlier), expected, "{}", now.fen());
            returns += usize::from(expected);
        }
    }
    assert!(returns > 20);
}
