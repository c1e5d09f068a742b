//! With its pruning off, the search equals plain minimax in both games.

use diarch_checkers::Position as Checkers;
use diarch_chess::Position as Chess;
use diarch_search::{Engine, Game, Limits, Notation, Playthrough, Rules, Score, Signals};

/// No window, no table and no ordering. Beyond the horizon the mover may stand pat unless it is
/// forced, and otherwise plays noisy moves only.
fn minimax<G: Game>(engine: &mut Engine<G>, line: &mut Vec<G>, depth: i32) -> Score {
    let (ply, position) = (line.len() - 1, line[line.len() - 1]);
    let mut moves = position.legal_moves();
    if moves.is_empty() && position.loses_without_moves() {
        return Score::loss_in(ply);
    }
    let repeats = line.iter().skip(1).filter(|earlier| earlier.key() == position.key()).count() > 1;
    let stalemate = moves.is_empty() && depth > 0;
    if ply > 0
        && (repeats || stalemate || position.is_dead() || position.reversible_plies() >= G::REVERSIBLE_LIMIT)
    {
        return Score::DRAW;
    }
    let mut best = -Score::INFINITE;
    if depth <= 0 && !position.is_forced() {
        best = engine.evaluate(&position);
        moves.retain(|mv| G::is_noisy(*mv));
    }
    for mv in moves {
        line.push(position.after(mv));
        best = best.max(-minimax(engine, line, depth - 1));
        line.pop();
    }
    best
}

/// Compares the two at each position and at a few that random moves lead to.
fn compare<G: Game + Notation>(cases: &[(&str, u32)]) {
    let mut random = fastrand::Rng::with_seed(4);
    let mut engine = Engine::<G>::new().unwrap();
    for &(fen, depth) in cases {
        let next = |position: &G| Some(position.after(random.choice(position.legal_moves())?));
        for position in std::iter::successors(Some(G::from_fen(fen).unwrap()), next).take(4) {
            let limits = Limits { depth: Some(depth), selective: false, ..Limits::default() };
            let outcome = engine.search(&Playthrough::new(position), &limits, &Signals::start(), None);
            let Some(best) = outcome.lines.first() else { continue };
            assert_eq!(
                best.score,
                minimax(&mut engine, &mut vec![position], depth as i32),
                "{}",
                position.fen()
            );
            let after_best =
                -minimax(&mut engine, &mut vec![position, position.after(best.moves[0])], depth as i32 - 1);
            assert_eq!(best.score, after_best, "the move in {}", position.fen());
        }
    }
}

#[test]
fn in_chess() {
    compare::<Chess>(&[
        (&Chess::start().fen(), 1),
        ("4k3/3pp3/2n5/8/8/5B2/3PP3/4K3 w - - 0 1", 3),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 3),
        ("6k1/5ppp/8/8/8/2n5/5PPP/3R2K1 w - - 0 1", 3),
        ("8/P6k/8/8/8/8/1p5K/8 w - - 0 1", 4),
        ("8/8/8/3k4/8/3KP3/8/8 w - - 0 1", 5),
        ("7k/8/5K2/6Q1/8/8/8/8 w - - 97 80", 4),
        ("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", 3),
    ]);
}

#[test]
fn in_checkers() {
    compare::<Checkers>(&[
        (&Checkers::start().fen(), 4),
        ("B:WK10,K15,18,24,27,28:B12,16,20,K22,K25,K29", 4),
        ("W:WK3,K30:B6,7,8,14,15,16,22,23,24", 5),
        ("W:WK14,K18:BK1", 6),
        ("B:W19,21,22,27,30:B3,10,11,13,14", 6),
    ]);
}
