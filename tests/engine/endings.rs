//! Won games are finished without tablebases, at every level.

use diarch_chess::Position;
use diarch_search::{Ending, Engine, Level, Limits, Notation, Playthrough, Signals};

use crate::support::Session;

/// Whether the side to move at `fen` mates a defender who searches.
fn mates(engine: &mut Engine<Position>, level: Level, fen: &str) -> bool {
    let mut game = Playthrough::new(Position::from_fen(fen).unwrap());
    let mut players = [(level, 50_000), (Level::FULL, 2000)].into_iter().cycle();
    engine.clear();
    while game.ending().is_none() {
        let (level, nodes) = players.next().unwrap();
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        game.play(engine.play(level, &game, &limits, &Signals::start(), None).best_move().unwrap());
    }
    game.ending() == Some(Ending::Loss)
}

#[test]
fn weak_levels_mate_with_a_queen_and_with_a_rook() {
    fastrand::seed(1);
    let mut engine = Engine::new().unwrap();
    for (level, fen) in [
        (3, "8/8/8/4k3/8/8/8/KQ6 w"),
        (6, "8/8/8/4k3/8/8/8/KR6 w"),
        (8, "kr6/8/8/8/4K3/8/8/8 b"),
        (4, "8/8/8/4k3/8/8/PP6/KRB5 w"),
    ] {
        let mated = (0..10).filter(|_| mates(&mut engine, Level::new(level), fen)).count();
        assert!(mated >= 9, "level {level} mated {mated} times in {fen}");
    }
}

#[test]
fn full_strength_mates_with_minor_pieces() {
    let mut engine = Engine::new().unwrap();
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w", "k7/8/8/8/3K4/8/8/2B3N1 w", "kbb5/8/8/8/4K3/8/8/8 b"] {
        assert!(mates(&mut engine, Level::FULL, fen), "{fen}");
    }
}

#[test]
fn the_hash_keeps_each_move_counters_results_apart() {
    let mut session = Session::start();
    for (counter, score) in [(96, "cp 0"), (0, "mate 3"), (97, "cp 0"), (95, "mate 3"), (40, "mate 3")] {
        let position = format!("fen 5k2/8/8/4K3/8/8/8/7R w - - {counter} 80");
        assert_eq!(session.search(&position, "nodes 100000").score(), score, "{counter}");
    }
}
