//! Moves that no engine chooses: the openings of a match that has no book, and those of an engine's own book.

use std::io;
use std::path::Path;

use diarch_chess::{Kind, Piece, PolyglotBook};
use diarch_core::ballots::default_openings;
use diarch_search::{Playthrough, Rules};
use fastrand::Rng;

use super::book::{Opening, Unordered};
use crate::record::{Checkers, Chess, Recordable};

pub trait Generates: Recordable {
    fn generated(chess960: bool) -> Unordered<Self>;

    /// A move from one engine's own book.
    fn book_move(_: &Path, _: &Playthrough<Self>, _: &mut Rng) -> io::Result<Option<Self::Move>> {
        Err(io::Error::other("a Polyglot book is for chess"))
    }
}

const CHESS_PLIES: usize = 6;

impl Generates for Chess {
    fn generated(chess960: bool) -> Unordered<Self> {
        let standard: fn(&mut Rng) -> _ = |rng| quiet_opening(Self::start(), rng);
        let shuffled: fn(&mut Rng) -> _ =
            |rng| quiet_opening(Self::shuffled_start(false, |rank| rng.shuffle(rank)), rng);
        Unordered::Invented(if chess960 { shuffled } else { standard })
    }

    fn book_move(book: &Path, game: &Playthrough<Self>, random: &mut Rng) -> io::Result<Option<Self::Move>> {
        PolyglotBook::open(book)?.choose(game, random)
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

impl Generates for Checkers {
    fn generated(_chess960: bool) -> Unordered<Self> {
        Unordered::Listed { list: default_openings(), is_random: true, skipped: 0, complaints: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::record::Board;

    fn ends<G: Generates>(chess960: bool, count: u64) -> Vec<G> {
        let openings = G::generated(chess960).arrange(1, count).unwrap();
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
