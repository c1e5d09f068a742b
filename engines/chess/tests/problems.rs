//! The problem solver against a brute force on an independent library, in seeded random positions.

use cozy_chess::{Board, Move};
use diarch_chess::{Kind, Piece, Position, Square};
use diarch_search::{
    Allowance, Genre, Goal, MovesLeft, Notation, ProblemSolver, Rules, Signals, Solvable, Stipulation,
};
use fastrand::Rng;

fn moves(board: &Board) -> Vec<Move> {
    let mut all = Vec::new();
    board.generate_moves(|moves| {
        all.extend(moves);
        false
    });
    all
}

fn after(board: &Board, mv: Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(mv);
    next
}

/// The definitions, with no table, order or pruning.
struct BruteForce(Stipulation);

impl BruteForce {
    fn is_goal(&self, board: &Board) -> bool {
        board.checkers().is_empty() == (self.0.goal == Goal::Stalemate) && !board.generate_moves(|_| true)
    }

    fn can_reach_goal(&self, board: &Board) -> bool {
        moves(board).into_iter().any(|mv| self.is_goal(&after(board, mv)))
    }

    fn attacks(&self, board: &Board, left: u32) -> Vec<Move> {
        let is_barred = left == 0 || self.0.genre == Genre::Reflex && self.can_reach_goal(board);
        let all = if is_barred { Vec::new() } else { moves(board) };
        all.into_iter().filter(|&mv| self.has_no_defence(&after(board, mv), left - 1)).collect()
    }

    fn has_no_defence(&self, board: &Board, left: u32) -> bool {
        let is_direct = self.0.genre == Genre::Direct;
        let loses = |mv| {
            let next = after(board, mv);
            !is_direct && self.is_goal(&next) || !self.attacks(&next, left).is_empty()
        };
        match self.0.genre {
            Genre::Direct if self.is_goal(board) => true,
            Genre::Reflex if self.can_reach_goal(board) => true,
            _ => {
                board.generate_moves(|_| true) && !board.generate_moves(|moves| !moves.into_iter().all(loses))
            }
        }
    }

    /// The lines of exactly `plies` that start with `mv`.
    fn count(&self, board: &Board, mv: Move, plies: u32) -> u64 {
        let next = after(board, mv);
        let next = match (self.0.genre, plies) {
            (Genre::SeriesSelf, 1) => return self.has_no_defence(&next, 0).into(),
            (_, 1) => return self.is_goal(&next).into(),
            (Genre::Help, _) | (Genre::SeriesHelp, 2) => Some(next),
            _ => next.null_move(),
        };
        next.map_or(0, |next| moves(&next).into_iter().map(|mv| self.count(&next, mv, plies - 1)).sum())
    }

    fn answer(&self, board: &Board) -> Answer {
        if self.0.has_defence() {
            return (sorted(self.attacks(board, self.0.moves).iter().map(Move::to_string)), 0, 0);
        }
        let step = if self.0.genre == Genre::Help { 2 } else { 1 };
        let least = 1 + u32::from(self.0.genre == Genre::SeriesHelp);
        let (mut keys, mut full, mut short) = (Vec::new(), 0, 0);
        for mv in moves(board) {
            let counts: Vec<_> =
                (least..=self.0.plies()).rev().step_by(step).map(|it| self.count(board, mv, it)).collect();
            (full, short) = (full + counts[0], short + counts[1..].iter().sum::<u64>());
            keys.extend(counts.iter().any(|&count| count > 0).then(|| mv.to_string()));
        }
        (sorted(keys.into_iter()), full, short)
    }
}

/// The keys, and the counts of full and of short solutions.
type Answer = (Vec<String>, u64, u64);

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort();
    texts
}

fn solve(position: &Position, stipulation: Stipulation, is_parallel: bool) -> Answer {
    let (allowance, signals) =
        (Allowance { hash_mb: 1, is_parallel, nodes: None, time: None }, Signals::start());
    let solver = ProblemSolver::new(stipulation, allowance, &signals).unwrap();
    let names =
        |keys: Vec<_>| sorted(keys.into_iter().map(|key| position.with_chess960(true).protocol_move(key)));
    if !stipulation.has_defence() {
        let found = solver.solutions(position, stipulation.plies());
        assert_eq!(found.lines.len() as u64, (found.full_count + found.short_count).min(10_000));
        return (names(found.keys), found.full_count, found.short_count);
    }
    let succeeds = solver.succeeds(position, stipulation.moves).unwrap();
    let is_key = |&mv: &_| {
        succeeds && solver.succeeds_against_all(&position.after(mv), stipulation.moves - 1).unwrap()
    };
    (names(position.legal_moves().into_iter().filter(is_key).collect()), 0, 0)
}

/// Black can mate or stalemate here, which in a random position it could hardly ever be forced to do.
const CAGES: [&str; 3] = ["8/8/8/8/8/kp6/p7/K7 w", "8/8/8/8/8/pk6/p7/K7 w", "8/8/8/8/8/6pk/6rp/7K w"];

/// Both kings and at most `most` other pieces, crowded into a corner so that many positions have solutions.
/// Some have a king and rook at home, and some have just seen a double step.
fn random_position(random: &mut Rng, most: usize, is_caged: bool) -> Option<(Position, Board)> {
    let (mut cells, mirror, side) = (['1'; 64], [0, 7, 56, 63][random.usize(..4)], random.usize(3..=5));
    let others: Vec<_> = (0..random.usize(1..=most))
        .filter_map(|_| random.choice(*b"PPPNBRQpppnbrq").map(char::from))
        .collect();
    for piece in others.into_iter().chain(['K', 'k']).filter(|piece| !is_caged || !"Kk".contains(*piece)) {
        let reach = if is_caged || random.usize(..5) == 0 { 8 } else { side };
        cells[(8 * random.usize(..reach) + random.usize(..reach)) ^ mirror] = piece;
    }
    if is_caged {
        let cage = Position::from_fen(random.choice(CAGES)?).unwrap();
        for (place, cell) in cells.iter_mut().enumerate() {
            *cell = cage.piece(Square::from_index(place ^ 56)).map_or(*cell, Piece::letter);
        }
    }
    let castling = if random.usize(..8) == 0 { "Q" } else { "-" };
    if castling == "Q" {
        cells = cells.map(|cell| if cell == 'K' { '1' } else { cell });
        (cells[56], cells[60]) = ('R', 'K');
    }
    let ranks: Vec<String> = cells.chunks(8).map(String::from_iter).collect();
    let position =
        Position::from_fen(&format!("{} {} {castling}", ranks.join("/"), ["w", "b"][random.usize(..2)]))
            .ok()?;
    let allows_en_passant = |next: &Position| next.fen().split(' ').nth(3) != Some("-");
    let position = position
        .legal_moves()
        .iter()
        .map(|&mv| position.after(mv))
        .find(allows_en_passant)
        .unwrap_or(position);
    Some((position, position.fen().parse().ok()?))
}

/// Each case is a stipulation, the most pieces beside the kings, and the number of positions.
pub fn compare(seed: u64, cases: &[(&str, usize, usize)]) {
    for &(text, most, count) in cases {
        let (stipulation, mut random, mut solved) =
            (text.parse::<Stipulation>().unwrap(), Rng::with_seed(seed), 0);
        let is_caged = [Genre::Selfplay, Genre::SeriesSelf].contains(&stipulation.genre);
        let positions = std::iter::repeat_with(|| random_position(&mut random, most, is_caged)).flatten();
        for (place, (position, board)) in positions.take(count).enumerate() {
            let expected = BruteForce(stipulation).answer(&board);
            assert_eq!(
                solve(&position, stipulation, place % 8 == 0),
                expected,
                "{text} in {}",
                position.fen()
            );
            solved += usize::from(!expected.0.is_empty());
        }
        assert!(solved > 0, "no {text} had a solution, so little was tested");
    }
}

#[test]
fn direct_play_equals_the_brute_force() {
    compare(1, &[("#1", 12, 500), ("#2", 8, 200), ("#3", 4, 60), ("=1", 6, 500), ("=2", 5, 200)]);
}

#[test]
fn self_and_reflex_play_equal_the_brute_force() {
    compare(
        2,
        &[
            ("s#1", 8, 1000),
            ("s#2", 6, 1000),
            ("s#3", 5, 400),
            ("s=2", 4, 300),
            ("r#2", 7, 100),
            ("r=2", 4, 50),
        ],
    );
}

#[test]
fn help_play_equals_the_brute_force() {
    compare(3, &[("h#1.5", 10, 200), ("h#2", 7, 100), ("h#2.5", 3, 20), ("h=1.5", 5, 200), ("h=2", 5, 100)]);
}

#[test]
fn series_play_equals_the_brute_force() {
    compare(
        4,
        &[("ser-#4", 4, 40), ("ser-=3", 5, 100), ("ser-h#3", 6, 60), ("ser-h=3", 4, 60), ("ser-s#3", 4, 60)],
    );
}

/// Plays random moves from random positions. Wherever the next move could reach a goal, no position on the way
/// may have been given up. This tries far longer solutions than the brute force can.
pub fn check_pruning(seed: u64, games: usize) -> [usize; 2] {
    let (mut random, mut reached) = (Rng::with_seed(seed), [0; 2]);
    let mut pruners: [<Position as Solvable>::Pruner; 2] = Default::default();
    for game in 0..games {
        let Some((start, _)) = random_position(&mut random, 2 + game % 9, false) else { continue };
        let mut line = vec![start];
        while let Some(&last) = line.last().filter(|_| line.len() < 12) {
            let next: Vec<_> = last.legal_moves().iter().map(|&mv| last.after(mv)).collect();
            for end in next.iter().filter(|end| end.count_moves() == 0) {
                let place = usize::from(end.in_check());
                reached[place] += 1;
                assert_reachable(&line, end, &mut pruners[place]);
            }
            let Some(position) = random.choice(next) else { break };
            line.push(position);
        }
    }
    reached
}

fn assert_reachable(line: &[Position], end: &Position, pruner: &mut <Position as Solvable>::Pruner) {
    let (goal, finisher) = (if end.in_check() { Goal::Mate } else { Goal::Stalemate }, !end.side_to_move());
    let king = Some(Piece::new(!finisher, Kind::King));
    let square = (0..64).find(|&index| end.piece(Square::from_index(index)) == king).unwrap();
    for (plies, position) in (1_u32..).zip(line.iter().rev()) {
        let left = MovesLeft { goal, finisher, finisher_moves: plies.div_ceil(2), other_moves: plies / 2 };
        let endings = position.reachable_endings(pruner, left, 1 << square);
        assert_ne!(endings, 0, "{} in {plies} plies from {}", end.fen(), position.fen());
    }
}

#[test]
fn no_goal_that_random_play_reaches_is_pruned() {
    let [stalemates, mates] = check_pruning(5, 30_000);
    assert!(stalemates > 300 && mates > 1000, "{stalemates} stalemates and {mates} mates");
}

#[test]
fn a_blocking_pawn_does_not_hide_a_check_from_further_off() {
    // 1. O-O Kc1 2. Kh8 Kb2 3. Rg8 Rh1#, although the pawn on g7 could take a rook on h6.
    let position = Position::from_fen("4k2r/4p1p1/8/8/1P6/2Pp4/P2P4/R2K4 b k").unwrap();
    assert_eq!(solve(&position, "h#3".parse().unwrap(), false), (vec!["e8h8".to_owned()], 1, 0));
}
