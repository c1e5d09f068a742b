//! The opening book: positions whose moves have all been scored, with the scores backed up by minimax.

mod file;

use std::cmp::Reverse;
use std::collections::HashMap;

use diarch_search::Rules;

pub use self::file::BookError;
use crate::moves::Move;
use crate::position::Position;

static SHIPPED: &[u8] = include_bytes!("../../opening.book");

/// What one search has found out about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub position: Position,
    /// What the search was allowed.
    pub nodes: u64,
    pub depth: u8,
    /// Every legal move, with its score in hundredths of a man.
    pub scores: Vec<(Move, i16)>,
}

/// What the book as a whole knows of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    /// For the mover, in hundredths of a man: the score at the end of the book's best line.
    pub value: i32,
    /// The plies of that line, and of the last search on it.
    pub depth: u32,
    /// Of all the searches on that line.
    pub nodes: u64,
    /// Whether the line ends with this move.
    pub is_leaf: bool,
}

/// Which moves are played, by CheckerBoard's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Off,
    Varied,
    Good,
    Best,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Off, Self::Varied, Self::Good, Self::Best];
    /// In hundredths of a man, the most that any mode gives up.
    pub const WIDEST_MARGIN: i32 = 10;
    /// Two scores this near are the same, but for the noise of the search.
    const EQUAL_MARGIN: i32 = 2;
}

#[derive(Clone, Debug, Default)]
pub struct Book {
    entries: HashMap<Position, Entry>,
    /// The best move of each entry.
    best: HashMap<Position, BookMove>,
}

/// The next position with a choice of moves, and the plies to it. A book stops at a king's step, so that none
/// of its lines comes back to a position.
pub fn next_choice(position: &Position) -> Option<(Position, u32)> {
    let (mut position, mut plies) = (*position, 0);
    while position.reversible_plies() == 0 {
        match position.legal_moves()[..] {
            [] => break,
            [forced] => (position, plies) = (position.after(forced), plies + 1),
            _ => return Some((position, plies)),
        }
    }
    None
}

impl Book {
    pub fn shipped() -> Self {
        Self::read(SHIPPED).expect("a test reads the shipped book")
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn entry(&self, position: &Position) -> Option<&Entry> {
        self.entries.get(position)
    }

    /// Adds entries, or replaces those of the same positions, and backs all scores up again.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.entries.extend(entries.into_iter().map(|entry| (entry.position, entry)));
        self.best.clear();
        for position in self.entries.keys().copied().collect::<Vec<_>>() {
            self.back_up(&position);
        }
    }

    fn back_up(&mut self, position: &Position) {
        let Some(entry) = self.entries.get(position).filter(|_| !self.best.contains_key(position)) else {
            return;
        };
        let later: Vec<_> =
            entry.scores.iter().filter_map(|&(mv, _)| next_choice(&position.after(mv))).collect();
        later.iter().for_each(|(next, _)| self.back_up(next));
        self.best.extend(self.moves(position).first().map(|&best| (*position, best)));
    }

    /// Every move of a position, best first. There are none if it is not in the book.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let Some(entry) = self.entries.get(position) else { return Vec::new() };
        let rate = |&(mv, score): &(Move, i16)| {
            let later = next_choice(&position.after(mv))
                .and_then(|(next, plies)| Some((self.best.get(&next)?, plies)));
            let (value, depth, nodes) = match later {
                None => (score.into(), entry.depth.into(), 0),
                Some((best, plies)) => (
                    if plies % 2 == 0 { -best.value } else { best.value },
                    best.depth + plies + 1,
                    best.nodes,
                ),
            };
            (
                BookMove {
                    mv,
                    value,
                    depth,
                    nodes: entry.nodes.saturating_add(nodes),
                    is_leaf: later.is_none(),
                },
                score,
            )
        };
        let mut moves: Vec<_> = entry.scores.iter().map(rate).collect();
        moves.sort_by_key(|&(it, score)| Reverse((it.value, !it.is_leaf, score)));
        moves.into_iter().map(|(it, _)| it).collect()
    }

    /// The moves that `mode` allows, best first. A leaf has had only one look, so it is played only as the best.
    pub fn playable(&self, position: &Position, mode: Mode) -> Vec<BookMove> {
        let moves = self.moves(position);
        let Some((&best, others)) = moves.split_first() else { return moves };
        let margin = match mode {
            Mode::Off => return Vec::new(),
            Mode::Varied => Mode::WIDEST_MARGIN,
            Mode::Good => Mode::EQUAL_MARGIN,
            Mode::Best => return vec![best],
        };
        let rivals = others.iter().filter(|other| !other.is_leaf && best.value - other.value <= margin);
        std::iter::once(best).chain(rivals.copied()).collect()
    }

    /// A move, and the best play after it for as long as the book knows.
    pub fn line(&self, position: &Position, first: Move) -> Vec<Move> {
        let (mut position, mut line) = (position.after(first), vec![first]);
        while let Some(best) = next_choice(&position).and_then(|(next, _)| self.best.get(&next)) {
            let mv = if position.count_moves() == 1 { position.legal_moves()[0] } else { best.mv };
            line.push(mv);
            position.apply(mv);
        }
        line
    }
}
