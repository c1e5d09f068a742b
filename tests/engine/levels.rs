//! How the levels below full strength choose their moves.

use std::collections::HashSet;

use diarch_checkers::Position as Checkers;
use diarch_chess::Position as Chess;
use diarch_search::{Engine, Game, Level, Limits, Notation, Playthrough, Signals};

fn choice<G: Game>(engine: &mut Engine<G>, level: usize, game: &Playthrough<G>) -> G::Move {
    let limits = Limits { nodes: Some(1500), ..Limits::default() };
    engine.play(Level::new(level), game, &limits, &Signals::start(), None).best_move().unwrap()
}

/// How often a level plays `mv` in so many tries.
fn times_played(level: usize, fen: &str, mv: &str, tries: usize) -> usize {
    fastrand::seed(2);
    let (mut engine, game) = (Engine::new().unwrap(), Playthrough::new(Chess::from_fen(fen).unwrap()));
    let mv = game.position().parse_move(mv).unwrap();
    (0..tries).filter(|_| choice(&mut engine, level, &game) == mv).count()
}

/// The nodes are capped, and the hash cleared, so that only the drawing of lots can make two games differ.
fn assert_openings_vary<G: Game>() {
    fastrand::seed(3);
    let mut engine = Engine::<G>::new().unwrap();
    engine.set_hash(1).unwrap();
    for level in 0..Level::FULL.number() {
        let opening = |_| {
            engine.clear();
            let play_on = |game: Playthrough<G>, _| game.after(choice(&mut engine, level, &game));
            (0..4).fold(Playthrough::new(G::start()), play_on).position().key()
        };
        let openings: HashSet<_> = (0..6).map(opening).collect();
        assert!(openings.len() >= 3, "level {level} has {} openings in {}", openings.len(), G::NAME);
    }
}

#[test]
fn every_level_varies_its_openings() {
    assert_openings_vary::<Chess>();
    assert_openings_vary::<Checkers>();
}

#[test]
fn a_novice_now_and_then_takes_a_guarded_piece_with_its_queen() {
    let fen = "r4rk1/pp3ppp/4p3/3n4/8/8/PP2NPPP/R2Q1RK1 w";
    assert!((1..40).contains(&times_played(6, fen, "Qxd5", 400)));
    assert_eq!(times_played(8, fen, "Qxd5", 100), 0);
}

#[test]
fn a_novice_who_is_far_ahead_does_not_stalemate() {
    assert_eq!(times_played(5, "7k/7p/7P/8/8/8/8/K4R2 w", "Rg1", 200), 0);
}
