//! Openings for a match that has no book.

use std::collections::HashSet;

use diarch_chess::{Kind, Piece};
use diarch_search::{Notation, Rules};
use fastrand::Rng;

use super::book::{Opening, Openings};
use crate::record::{Checkers, Chess, Recordable};

pub trait Generates: Recordable {
    fn generated(chess960: bool) -> Openings<Self>;
}

const CHESS_PLIES: usize = 6;

impl Generates for Chess {
    fn generated(chess960: bool) -> Openings<Self> {
        let standard: fn(&mut Rng) -> _ = |rng| quiet_opening(Self::start(), rng);
        let shuffled: fn(&mut Rng) -> _ =
            |rng| quiet_opening(Self::shuffled_start(false, |rank| rng.shuffle(rank)), rng);
        Openings::Invented { invent: if chess960 { shuffled } else { standard }, seed: 0 }
    }
}

/// Random moves of pawns and minor pieces, none of which allows a capture or a check. So material is
/// level and nothing hangs, without any engine's opinion.
fn quiet_opening(start: Chess, rng: &mut Rng) -> Opening<Chess> {
    let is_forcing =
        |position: &Chess, mv: diarch_chess::Move| mv.is_capture() || position.after(mv).in_check();
    let (mut position, mut moves) = (start, Vec::new());
    while moves.len() < CHESS_PLIES {
        let mut candidates = position.legal_moves();
        rng.shuffle(&mut candidates);
        let is_quiet = |&mv: &diarch_chess::Move| {
            let (mover, next) = (position.piece(mv.from()).map(Piece::kind), position.after(mv));
            matches!(mover, Some(Kind::Pawn | Kind::Knight | Kind::Bishop))
                && !is_forcing(&position, mv)
                && !next.legal_moves().iter().any(|&reply| is_forcing(&next, reply))
        };
        let Some(mv) = candidates.into_iter().find(is_quiet) else { break };
        moves.push(mv);
        position.apply(mv);
    }
    Opening { start, moves }
}

/// Three plies reach 216 positions, and the tournament deck leaves out these 60 as lost. Each entry is
/// two plies and the third ones that are left out after them.
#[rustfmt::skip]
const UNPLAYED: [&str; 36] = [
    "9-13 21-17 10-14", "9-13 22-18 5-9 13-17", "9-13 23-18 10-14 13-17", "9-13 23-19 12-16 13-17",
    "9-13 24-19 10-15 12-16 13-17", "9-13 24-20 12-16 13-17",
    "9-14 21-17 14x21", "9-14 22-17 10-15 12-16 14-18", "9-14 22-18 12-16", "9-14 23-19 10-15 12-16",
    "9-14 24-19 10-15 12-16 14-18", "9-14 24-20 12-16 14-18",
    "10-14 21-17 14x21", "10-14 22-17 12-16", "10-14 22-18 14-17", "10-14 23-19 12-16 14-17",
    "10-14 24-19 11-15 12-16 14-17", "10-14 24-20 12-16 14-17",
    "10-15 21-17 9-14 12-16 15-19", "10-15 22-17 12-16", "10-15 23-18 15-19", "10-15 23-19 12-16",
    "10-15 24-20 11-16",
    "11-15 21-17 10-14 12-16 15-18", "11-15 22-17 12-16", "11-15 23-19 12-16 15-18",
    "11-16 21-17 10-14", "11-16 22-18 10-15", "11-16 24-19 10-15",
    "12-16 21-17 10-14", "12-16 22-17 9-13", "12-16 22-18 10-15 11-15", "12-16 23-18 9-14 10-14",
    "12-16 23-19 16x23", "12-16 24-19 10-15 11-15", "12-16 24-20 16-19",
];

impl Generates for Checkers {
    /// The 156 three-move ballots.
    fn generated(_chess960: bool) -> Openings<Self> {
        let start = Self::start();
        let end_of = |moves: &[_]| moves.iter().fold(start, |position, &mv| position.after(mv));
        let mut lines = vec![Vec::new()];
        for _ in 0..3 {
            let extend = |line: &Vec<_>| -> Vec<_> {
                end_of(line).legal_moves().iter().map(|&mv| [line.as_slice(), &[mv]].concat()).collect()
            };
            lines = lines.iter().flat_map(extend).collect();
        }
        lines.sort_by_key(|line| line.iter().map(|mv| mv.squares()).collect::<Vec<_>>());
        let is_unplayed = |line: &&Vec<_>| {
            let names = start.write_line(line, Self::protocol_move);
            let mut thirds = UNPLAYED.iter().filter_map(|entry| entry.strip_prefix(&names[..2].join(" ")));
            thirds.any(|thirds| thirds.split(' ').any(|third| third == names[2]))
        };
        let mut taken: HashSet<_> = lines.iter().filter(is_unplayed).map(|line| end_of(line).key()).collect();
        lines.retain(|line| taken.insert(end_of(line).key()));
        let list = lines.into_iter().map(|moves| Opening { start, moves }).collect();
        Openings::Listed { list, is_random: true, skipped: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Board;

    fn ends<G: Generates>(chess960: bool, count: u64) -> Vec<G> {
        let mut openings = G::generated(chess960);
        openings.arrange(1);
        (0..count).map(|number| openings.get(number).end()).collect()
    }

    fn distinct(positions: &[impl Rules]) -> usize {
        positions.iter().map(Rules::key).collect::<HashSet<_>>().len()
    }

    #[test]
    fn the_deck_has_156_ballots() {
        assert_eq!(distinct(&ends::<Checkers>(false, 200)), 156);
    }

    #[test]
    fn chess_openings_are_varied_and_quiet() {
        let pieces = |position: Chess| position.cells().iter().flatten().count();
        for chess960 in [false, true] {
            let positions = ends::<Chess>(chess960, 100);
            assert_eq!(distinct(&positions), 100);
            for position in positions {
                assert_eq!(position.is_chess960(), chess960);
                assert!(position.legal_moves().iter().all(|&mv| pieces(position.after(mv)) == 32));
            }
        }
    }
}
