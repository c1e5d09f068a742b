//! The values in the databases.

use diarch_checkers::endgame::{Databases, MAX_WHOLE_PIECES, Solution};
use diarch_checkers::{Move, Position};
use diarch_search::{Ending, Playthrough, Rules, TablebaseResult, Verdict, Wdl, rank_moves};

use crate::{FIRST_POSITION, game, position, random_position};

fn solution(value: Verdict, plies: u32) -> Solution {
    Solution { value, plies }
}

fn is_quiet(position: &Position) -> bool {
    !position.can_capture(position.side_to_move()) && !position.can_capture(!position.side_to_move())
}

/// What the rules make of a position, given the solutions one ply later.
pub fn from_successors(position: &Position, later: impl Fn(&Position) -> Solution) -> Solution {
    let by_move = position.legal_moves().into_iter().map(|mv| {
        let next = position.after(mv);
        let Solution { value, plies } = later(&next);
        let plies = if next.reversible_plies() == 0 { 1 } else { plies + 1 };
        if value == Verdict::Draw || plies > 80 { Solution::DRAW } else { solution(-value, plies) }
    });
    let preference =
        |&Solution { value, plies }: &Solution| (value, if value == Verdict::Win { !plies } else { plies });
    by_move.max_by_key(preference).unwrap_or(solution(Verdict::Loss, 0))
}

fn assert_agrees_with_successors(databases: &Databases, position: &Position) {
    let expected = from_successors(position, |next| databases.exact(next).unwrap());
    assert_eq!(databases.exact(position), Some(expected), "{position:?}");
    assert_eq!(databases.quiet_value(position), is_quiet(position).then_some(expected.value), "{position:?}");
}

fn assert_a_sample_agrees_with_successors(databases: &Databases, pieces: usize, count: usize) {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..count {
        let black = random.usize(1..pieces);
        assert_agrees_with_successors(databases, &random_position(&mut random, black, pieces - black));
    }
}

#[test]
fn built_in_solutions_agree_with_their_successors() {
    for pieces in 2..=4 {
        assert_a_sample_agrees_with_successors(&Databases::built_in(), pieces, 1000);
    }
}

#[test]
#[ignore = "needs DIARCH_ENDGAME to name a folder of databases"]
fn larger_solutions_agree_with_their_successors() {
    let folder = std::env::var_os("DIARCH_ENDGAME").unwrap();
    let databases = Databases::open(folder.as_ref()).unwrap();
    assert!(databases.max_pieces() > 4 && databases.skipped().is_empty());
    for pieces in 5..=databases.max_pieces().min(MAX_WHOLE_PIECES) {
        assert_a_sample_agrees_with_successors(&databases, pieces as usize, 50_000);
    }
    let mut random = fastrand::Rng::with_seed(6);
    for pieces in MAX_WHOLE_PIECES + 1..=databases.max_pieces() {
        for _ in 0..100_000 {
            let position = random_position(&mut random, 4, pieces as usize - 4);
            let by_move =
                position.legal_moves().into_iter().map(|mv| -databases.verdict(&position.after(mv)).unwrap());
            // Only a conversion that is a ply too far for the 40-move rule could differ, and that is rare.
            assert_eq!(databases.verdict(&position), by_move.max().or(Some(Verdict::Loss)), "{position:?}");
        }
    }
}

#[test]
fn known_endings_have_their_solutions() {
    let databases = Databases::built_in();
    for (fen, expected) in [
        ("B:WK13:BK1", solution(Verdict::Win, 11)),
        ("B:WK14:BK1,K2", solution(Verdict::Win, 33)),
        ("B:W30,32:B1,23", solution(Verdict::Win, 1)),
        ("B:WK32:BK1", Solution::DRAW),
        ("B:W9,14:B5", solution(Verdict::Loss, 0)),
        ("B:W1:B", solution(Verdict::Loss, 0)),
        ("B:W:B1", solution(Verdict::Win, 0)),
    ] {
        assert_eq!(databases.exact(&position(fen)), Some(expected), "{fen}");
        assert_eq!(databases.exact(&position(fen).rotated()), Some(expected), "{fen} turned round");
    }
}

#[test]
fn a_conversion_on_the_last_ply_of_the_counter_still_wins() {
    let win = solution(Verdict::Win, 33);
    assert_eq!(win.with_counter(47), win);
    assert_eq!(win.with_counter(48), Solution::DRAW);
}

#[test]
fn positions_beyond_the_tables_are_unknown() {
    let five_pieces = position("B:WK31,K32:BK1,K2,K3");
    assert_eq!(Databases::built_in().max_pieces(), 4);
    assert_eq!(Databases::built_in().exact(&five_pieces), None);
    assert_eq!(Databases::built_in().quiet_value(&Position::start()), None);
    assert_eq!(Databases::none().exact(&position("B:WK32:BK1")), None);
    assert_eq!(Databases::none().quiet_value(&position("B:WK32:BK1")), None);
}

/// The best result, and the moves that have it.
fn best_of(databases: &Databases, game: &Playthrough<Position>) -> (Solution, Vec<Move>) {
    let ranked = rank_moves(game, databases).unwrap();
    let best @ TablebaseResult { wdl, distance } = ranked[0].1;
    let value = wdl.verdict().unwrap();
    let moves = ranked.into_iter().filter(|&(_, result)| result == best).map(|(mv, _)| mv);
    (
        if value == Verdict::Draw { Solution::DRAW } else { solution(value, distance.unwrap().max(1)) },
        moves.collect(),
    )
}

fn best_moves(databases: &Databases, game: &Playthrough<Position>) -> (Solution, Vec<String>) {
    let (solution, moves) = best_of(databases, game);
    let mut moves: Vec<_> = moves.iter().map(ToString::to_string).collect();
    moves.sort();
    (solution, moves)
}

#[test]
fn best_moves_win_every_won_ending_against_any_defence() {
    let databases = Databases::built_in();
    let mut random = fastrand::Rng::with_seed(5);
    let mut starts = vec![position(FIRST_POSITION)];
    while starts.len() < 60 {
        let black = random.usize(1..=2);
        let start = random_position(&mut random, black, 2);
        starts
            .extend(databases.exact(&start).filter(|solution| solution.value == Verdict::Win).map(|_| start));
    }
    for start in starts {
        let mut game = Playthrough::new(start);
        while game.ending().is_none() {
            let (solution, moves) = best_of(&databases, &game);
            assert_eq!(Some(solution), databases.exact(game.position()), "{start:?}");
            let resistance = |&mv: &Move| databases.exact(&game.position().after(mv)).unwrap().plies;
            let slowest = moves.iter().copied().max_by_key(resistance).unwrap();
            game.play(if random.u32(0..10) == 0 { random.choice(moves).unwrap() } else { slowest });
        }
        assert_eq!(game.ending(), Some(Ending::Loss), "{start:?}");
        assert_ne!(game.position().side_to_move(), start.side_to_move(), "{start:?}");
    }
}

#[test]
fn best_moves_of_a_draw_are_all_that_do_not_lose() {
    // The king is taken on 18. From 17 it is driven to the edge by 23-18, and trapped.
    let (solution, moves) = best_moves(&Databases::built_in(), &game("B:WK23:BK14", ""));
    assert_eq!(solution, Solution::DRAW);
    assert_eq!(moves, ["14-10", "14-9"]);
}

#[test]
fn best_moves_mind_repetition() {
    let databases = Databases::built_in();
    // The lone king is lost, but the winner has dithered and one move now repeats for the third time.
    let dithered = game("B:WK32:BK1,K2", "1-5 32-28 5-1 28-32 1-5 32-28 5-1");
    assert_eq!(best_moves(&databases, &dithered), (Solution::DRAW, vec!["28-32".into()]));

    // One ply earlier, the winner sees that coming.
    let earlier = game("B:WK32:BK5,K2", "5-1 32-28 1-5 28-32 5-1 32-28 1-5 28-32");
    let (solution, moves) = best_moves(&databases, &earlier);
    assert_eq!(solution.value, Verdict::Win);
    assert!(!moves.contains(&"5-1".into()));
}

#[test]
fn best_moves_mind_the_counter() {
    let databases = Databases::built_in();
    let after_shuffling = |rounds| {
        let shuffled = game("B:WK14:BK1,K2", &"2-7 14-17 7-2 17-14 ".repeat(rounds));
        rank_moves(&Playthrough::new(*shuffled.position()), &databases).unwrap()[0].1
    };
    assert_eq!(after_shuffling(11), TablebaseResult { wdl: Wdl::Win, distance: Some(33) });
    assert_eq!(after_shuffling(12).wdl, Wdl::CursedWin);
}
