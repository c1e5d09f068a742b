//! Playing checkers from the opening book.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use diarch_checkers::book::{Book, BookMove, Mode};
use diarch_checkers::{Move, Position};
use diarch_search::{Bound, Game, Limits, Line, Score};

/// About what one thread searches. It only has to tell a blitz move from a long analysis.
const NODES_PER_SECOND: f64 = 1e6;
/// A move is taken to get one in so many seconds of the clock, and the increment.
const MOVES_ON_THE_CLOCK: u32 = 20;

pub(crate) static SHIPPED_BOOK: LazyLock<Book> = LazyLock::new(Book::shipped);

pub fn open_book(path: &Path) -> Result<Book> {
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        Ok(Book::read(&std::fs::read(path)?)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The moves that `mode` allows, with the one that is drawn by lot first. There are none if a search within
/// `limits` would see more than the book has.
pub fn book_lines(
    book: &Book,
    mode: Mode,
    position: &Position,
    limits: &Limits<Move>,
    threads: usize,
) -> Vec<Line<Move>> {
    let mut moves = book.playable(position, mode);
    if moves.first().is_none_or(|best| !outweighs(best, limits, threads)) {
        return Vec::new();
    }
    let chosen = fastrand::usize(..moves.len());
    moves[..=chosen].rotate_right(1);
    let line = |it: BookMove| Line {
        depth: it.depth,
        selective_depth: it.depth,
        // Rounded away from 0, so that it is shown as the book has it.
        score: Score::from_evaluation((it.value * Position::UNIT + 99 * it.value.signum()) / 100),
        bound: Bound::Exact,
        moves: book.line(position, it.mv),
        tablebase: None,
    };
    moves.into_iter().map(line).collect()
}

fn outweighs(known: &BookMove, limits: &Limits<Move>, threads: usize) -> bool {
    let on_the_clock =
        limits.clock.map(|clock| (clock.left / MOVES_ON_THE_CLOCK).saturating_add(clock.increment));
    let time = [limits.exact_time, limits.average_time, on_the_clock].into_iter().flatten().min();
    let timed_nodes = time.map(|time| (time.as_secs_f64() * NODES_PER_SECOND * threads as f64) as u64);
    let is_within_nodes = [limits.nodes, timed_nodes].into_iter().flatten().any(|nodes| nodes <= known.nodes);
    !limits.infinite && (is_within_nodes || limits.depth.is_some_and(|depth| depth <= known.depth))
}
