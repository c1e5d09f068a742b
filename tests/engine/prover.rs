//! The prover and the mate search, against plain minimax and the endgame databases.

use std::sync::Arc;

use diarch_checkers::Position as Checkers;
use diarch_checkers::endgame::Databases;
use diarch_chess::Position as Chess;
use diarch_search::{
    Claim, Ending, Engine, Game, Limits, MateGoal, Notation, Playthrough, Proof, Rules, Side, Signals,
    Verdict,
};

/// With every rule of the game, and nothing else.
fn wins_within<G: Rules>(game: &Playthrough<G>, winner: Side, plies: u32) -> bool {
    let is_winners_turn = game.position().side_to_move() == winner;
    let wins_after = |mv| {
        let mut game = game.clone();
        game.play(mv);
        wins_within(&game, winner, plies - 1)
    };
    match game.ending() {
        Some(ending) => ending == Ending::Loss && !is_winners_turn,
        None if plies == 0 => false,
        None if is_winners_turn => game.position().legal_moves().into_iter().any(wins_after),
        None => game.position().legal_moves().into_iter().all(wins_after),
    }
}

fn played<G: Notation>(fen: &str, moves: &str) -> Playthrough<G> {
    let mut game = Playthrough::new(G::from_fen(fen).unwrap());
    moves.split_whitespace().for_each(|text| game.play(game.position().parse_move(text).unwrap()));
    game
}

fn assert_ends_the_game<G: Rules>(game: &Playthrough<G>, line: &[G::Move]) {
    let mut game = game.clone();
    for &mv in line {
        assert!(game.ending().is_none() && game.position().legal_moves().contains(&mv));
        game.play(mv);
    }
    assert_eq!(game.ending(), Some(Ending::Loss));
}

/// Compares the two for both sides along random games, and counts the wins among the answers.
fn compare<G: Game + Notation>(fens: &[&str], most_plies: u32) -> usize {
    let (engine, mut random, mut wins) = (Engine::<G>::new().unwrap(), fastrand::Rng::with_seed(7), 0);
    for fen in fens.iter().cycle().take(6 * fens.len()) {
        let mut game = played::<G>(fen, "");
        for _ in 0..4 {
            let signals = Signals::start();
            let prover = engine.prover(&game, &Limits::default(), &signals);
            for (winner, plies) in
                Side::BOTH.into_iter().flat_map(|side| [most_plies, 2, 3].map(|plies| (side, plies)))
            {
                let proof = prover.prove(game.position(), Claim::win(winner, Some(plies)), u64::MAX);
                assert_ne!(proof, Proof::Unknown);
                assert_eq!(
                    matches!(proof, Proof::Won(_)),
                    wins_within(&game, winner, plies),
                    "{:?}",
                    game.position()
                );
                if let Proof::Won(line) = proof {
                    assert_ends_the_game(&game, &line);
                    wins += 1;
                }
            }
            game.play(random.choice(game.position().legal_moves()).unwrap());
            if game.ending().is_some() {
                break;
            }
        }
    }
    wins
}

#[test]
fn the_prover_equals_minimax_in_chess() {
    let fens = [
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",
        "7k/8/5K2/8/8/8/8/6R1 b - - 0 1",
        "7k/8/5K2/8/8/8/8/6R1 w - - 97 80",
        "7k/8/5K2/8/8/8/8/6R1 w - - 98 80",
        "8/5P1k/5K2/8/8/8/p7/8 w - - 0 1",
    ];
    assert!(compare::<Chess>(&fens, 5) > 30);
}

#[test]
fn the_prover_equals_minimax_in_checkers() {
    assert!(compare::<Checkers>(&["W:WK14,K15:BK1", "B:W10,11,19:B2,3,K22", "W:WK18,K19,27:B11,12"], 9) > 10);
}

#[test]
fn a_win_that_needs_a_third_repetition_is_none() {
    let engine = Engine::<Chess>::new().unwrap();
    let mates_in_two = |moves| {
        let (game, signals) = (played::<Chess>("7k/8/5K2/8/8/8/8/1R6 w - - 0 1", moves), Signals::start());
        let only_kg6 = [game.position().parse_move("Kg6").unwrap()];
        let claim = Claim { winner: Side::First, within: Some(3), first_moves: Some(&only_kg6) };
        matches!(
            engine.prover(&game, &Limits::default(), &signals).prove(game.position(), claim, u64::MAX),
            Proof::Won(_)
        )
    };
    assert!(mates_in_two("Kg6 Kg8 Kf6 Kh8"));
    assert!(!mates_in_two("Kg6 Kg8 Kf6 Kh8 Kg6 Kg8 Kf6 Kh8"));
}

/// Here the prover has no tables and no horizon, so repetitions and the 40-move rule are all that ends a line.
#[test]
fn open_proofs_agree_with_the_databases() {
    let (databases, engine) = (Databases::built_in(), Engine::<Checkers>::new().unwrap());
    let (mut random, mut settled) = (fastrand::Rng::with_seed(3), [0; 2]);
    while settled[0] < 10 || settled[1] < 40 {
        let [first, second, third] = [(); 3].map(|()| 1 << random.u32(..32));
        let kings = (first | second | third) & random.u32(..);
        let Ok(position) = Checkers::crowning(first | second, third, kings, Side::BOTH[random.usize(..2)])
        else {
            continue;
        };
        let (game, signals) = (Playthrough::new(position), Signals::start());
        let claim = Claim::win(position.side_to_move(), None);
        let proof = engine.prover(&game, &Limits::default(), &signals).prove(&position, claim, 5000);
        let is_won = databases.exact(&position).unwrap().value == Verdict::Win;
        match proof {
            Proof::Won(line) => {
                assert_ends_the_game(&game, Some(&line).filter(|_| is_won).expect("a false win"))
            }
            Proof::Refuted { for_good: true } => assert!(!is_won, "{position:?}"),
            _ => continue,
        }
        settled[usize::from(is_won)] += 1;
    }
}

#[test]
fn a_proof_may_end_in_the_databases() {
    let mut engine = Engine::<Checkers>::new().unwrap();
    engine.set_tablebases(Arc::new(Databases::built_in()));
    let limits = Limits { nodes: Some(300_000), ..Limits::default() };
    let outcome = engine.solve(&played("W:W19,27,31:B5,12,17", ""), &limits, &Signals::start(), None);
    assert_eq!(outcome.verdict, Some(Verdict::Win));
}

#[test]
fn a_mate_search_keeps_to_its_nodes_and_shows_its_whole_line() {
    let mut engine = Engine::<Chess>::new().unwrap();
    engine.set_hash(1).unwrap();
    // Lasker against Thomas, 1912: the king is drawn across the board.
    let game = played::<Chess>("rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11", "");
    for (nodes, most_moves) in [(1, None), (50, None), (200_000, Some(7))] {
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let outcome = engine.search_mate(&game, MateGoal::ShortestWin(130), &limits, &Signals::start(), None);
        assert!(outcome.lines[0].depth >= 1, "the first iteration is always finished");
        assert!(outcome.effort.nodes <= nodes.max(300) + 1, "{} of {nodes}", outcome.effort.nodes);
        assert_eq!(outcome.lines[0].score.moves_to_end(), most_moves);
        if most_moves.is_some() {
            assert_eq!((outcome.lines[0].moves.len(), outcome.verdict), (13, Some(Verdict::Win)));
            assert_ends_the_game(&game, &outcome.lines[0].moves);
        }
    }
}

/// The positions of the published files that are said to be mates in at most three, with that number.
fn published_short_mates() -> Vec<(Playthrough<Chess>, u32)> {
    let data = std::path::PathBuf::from(std::env::var_os("DIARCH_DATA").expect("DIARCH_DATA is set"));
    let read = |name| std::fs::read_to_string(data.join("chess").join(name)).unwrap();
    let mut mates = Vec::new();
    for line in read("suites/matetrack-odd.epd").lines() {
        let (fen, rest) = line.split_once(" bm #").unwrap();
        mates.extend(rest.split(';').next().unwrap().parse().ok().map(|moves| (played(fen, ""), moves)));
    }
    for line in ["puzzles/lichess-1499.csv", "puzzles/lichess-1000-sortkey.csv"].map(read).concat().lines() {
        let cells: Vec<_> = line.split(',').collect();
        let moves: Vec<_> = cells[2].split(' ').collect();
        mates.extend(
            cells[7].contains("mateIn").then(|| (played(cells[1], moves[0]), moves.len() as u32 / 2)),
        );
    }
    mates.retain(|&(_, moves)| moves <= 3);
    mates
}

#[test]
#[ignore = "needs the published files in DIARCH_DATA"]
fn every_published_short_mate_has_the_keys_that_minimax_finds() {
    let (engine, mates) = (Engine::<Chess>::new().unwrap(), published_short_mates());
    println!("{} mates", mates.len());
    assert!(mates.len() > 1000);
    for (game, moves) in mates {
        let (signals, winner) = (Signals::start(), game.position().side_to_move());
        let prover = engine.prover(&game, &Limits::default(), &signals);
        for (plies, mv) in (1..2 * moves)
            .step_by(2)
            .flat_map(|plies| game.position().legal_moves().into_iter().map(move |mv| (plies, mv)))
        {
            let claim = Claim { winner, within: Some(plies), first_moves: Some(&[mv]) };
            let is_key = matches!(prover.prove(game.position(), claim, u64::MAX), Proof::Won(_));
            let mut next = game.clone();
            next.play(mv);
            assert_eq!(is_key, wins_within(&next, winner, plies - 1), "{}", game.position().fen());
        }
    }
}
