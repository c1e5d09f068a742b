//! Growing a checkers opening book by drop-out expansion, the method of Thomas Lincke and of Cake's book.
//!
//! A position matters less for each ply that leads to it, and for each hundredth of a man that is given up on
//! the way. Those that matter most are searched first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use diarch_checkers::book::{Book, Entry, Mode, next_choice};
use diarch_checkers::endgame::Databases;
use diarch_checkers::{Move, Position};
use diarch_core::ballots::{Ballot, Class};
use diarch_search::{Engine, Game, Limits, Line, Playthrough, Rules, Side, Signals};
use rayon::prelude::*;

/// The book plays one side, and seldom gives anything up. What it does give up counts so many times.
const OWN_LOSS_WEIGHT: i32 = 3;
/// In hundredths of a man, as are the next four.
const PLY_COST: i32 = 12;
const HARD_BALLOT_BONUS: i32 = 3 * PLY_COST;
/// Beyond this a line is decided, and needs no book.
const DECIDED: i32 = 150;
const LARGEST_SCORE: i32 = 2000;
/// A move that a first look finds this much worse than the best gets no second.
const CONTENDER_MARGIN: i32 = 30;
/// The first look takes one in so many nodes.
const FIRST_LOOK_SHARE: u64 = 10;
/// So many positions are searched before the scores are backed up. It is the same for any number of threads,
/// so that they all give one book.
const BATCH: usize = 32;
const HASH_MB: usize = 64;

/// Where a book starts, with the cost that the position has from the outset.
pub type Root = (Position, i32);

/// The start position and the ballots. A barred ballot is seldom played, and starts two plies behind.
pub fn usual_roots() -> Vec<Root> {
    let cost = |ballot: &Ballot| match ballot.class {
        Class::Barred => 2 * PLY_COST,
        _ if ballot.is_hard() => -HARD_BALLOT_BONUS,
        _ => 0,
    };
    Ballot::all()
        .iter()
        .map(|ballot| (ballot.end, cost(ballot)))
        .chain([(Position::start(), -PLY_COST)])
        .collect()
}

/// The positions that a walk through the book has come to, each with the side that the book plays.
#[derive(Default)]
struct Frontier {
    /// Costs, and places in `offered`. Of equal costs, the first offered is the first taken.
    queue: BinaryHeap<Reverse<(i32, usize)>>,
    offered: Vec<(Position, Side)>,
    taken: HashSet<(Position, Side)>,
}

impl Frontier {
    fn offer(&mut self, position: &Position, book_side: Side, cost: i32) {
        if let Some((choice, _)) = next_choice(position) {
            self.queue.push(Reverse((cost, self.offered.len())));
            self.offered.push((choice, book_side));
        }
    }

    fn take_cheapest(&mut self) -> Option<(Position, Side, i32)> {
        loop {
            let Reverse((cost, place)) = self.queue.pop()?;
            let (position, book_side) = self.offered[place];
            if self.taken.insert((position, book_side)) {
                return Some((position, book_side, cost));
            }
        }
    }
}

pub struct Growth {
    pub roots: Vec<Root>,
    /// The book is done when so many of the positions that matter most have each had `nodes`, as have the roots.
    pub positions: usize,
    pub nodes: u64,
    pub databases: Arc<Databases>,
}

impl Growth {
    /// Works on rayon's threads. After each batch, `report` gets the book and how many positions are done.
    pub fn run(&self, book: &mut Book, mut report: impl FnMut(&Book, usize) -> Result<()>) -> Result<()> {
        let engine = |_| {
            let mut engine = Engine::shipped_on_this_thread(HASH_MB)?;
            engine.set_tablebases(self.databases.clone());
            Ok(Mutex::new(engine))
        };
        let engines: Vec<_> = (0..rayon::current_num_threads()).map(engine).collect::<Result<_>>()?;
        let search = |position: &Position| {
            let engine = &engines[rayon::current_thread_index().unwrap_or(0)];
            self.search(&mut engine.lock().unwrap_or_else(PoisonError::into_inner), position)
        };
        loop {
            let (due, reached) = self.next_batch(book);
            if due.is_empty() {
                return Ok(());
            }
            book.extend(due.par_iter().with_max_len(1).map(search).collect::<Vec<_>>());
            report(book, reached)?;
        }
    }

    /// The cheapest positions that are due for a search, by Dijkstra's algorithm, and how many it came to in all.
    fn next_batch(&self, book: &Book) -> (Vec<Position>, usize) {
        let is_due = |position: &Position| book.entry(position).is_none_or(|entry| entry.nodes < self.nodes);
        let mut frontier = Frontier::default();
        for &(root, cost) in &self.roots {
            Side::BOTH.into_iter().for_each(|side| frontier.offer(&root.with_counter_reset(), side, cost));
        }
        let (mut reached, mut due) = (HashSet::new(), Vec::new());
        while due.len() < BATCH && reached.len() < self.positions {
            let Some((position, book_side, cost)) = frontier.take_cheapest() else { break };
            if reached.insert(position) && is_due(&position) {
                due.push(position);
            }
            let weight = if position.side_to_move() == book_side { OWN_LOSS_WEIGHT } else { 1 };
            let moves = book.moves(&position);
            for it in moves.iter().filter(|it| it.value.abs() < DECIDED) {
                let loss = moves[0].value - it.value;
                frontier.offer(&position.after(it.mv), book_side, cost + PLY_COST + weight * loss);
            }
        }
        // Every root gets an entry, however little it matters.
        let roots =
            self.roots.iter().filter_map(|(root, _)| Some(next_choice(&root.with_counter_reset())?.0));
        let done = reached.len();
        due.extend(roots.filter(|root| is_due(root) && reached.insert(*root)).take(BATCH));
        (due, done)
    }

    fn search(&self, engine: &mut Engine<Position>, position: &Position) -> Entry {
        engine.clear();
        let mut look = |moves: Vec<Move>, nodes: u64| {
            // The last iteration runs past a soft limit, by about half on average.
            let (soft_nodes, nodes) = (Some(nodes * 2 / 3), Some(4 * nodes));
            let limits = Limits {
                soft_nodes,
                nodes,
                multi_pv: moves.len(),
                root_moves: Some(moves),
                ..Limits::default()
            };
            engine.search(&Playthrough::new(*position), &limits, &Signals::start(), None).lines
        };
        let score =
            |line: &Line<Move>| line.score.hundredths(Position::UNIT).clamp(-LARGEST_SCORE, LARGEST_SCORE);

        let first = look(position.legal_moves().to_vec(), self.nodes / FIRST_LOOK_SHARE);
        let (contenders, rest) =
            first.split_at(first.partition_point(|it| score(&first[0]) - score(it) <= CONTENDER_MARGIN));
        let second = look(
            contenders.iter().map(|line| line.moves[0]).collect(),
            self.nodes - self.nodes / FIRST_LOOK_SHARE,
        );
        // Should the contenders fall, no move is played on a first look alone. It will soon have its own entry.
        let ceiling = score(&second[0]) - Mode::WIDEST_MARGIN - 1;
        let scores = second
            .iter()
            .map(|line| (line, score(line)))
            .chain(rest.iter().map(|line| (line, score(line).min(ceiling))));
        Entry {
            position: *position,
            nodes: self.nodes,
            depth: second[0].depth.min(u8::MAX.into()) as u8,
            scores: scores.map(|(line, score)| (line.moves[0], score as i16)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use diarch_search::Notation;

    use super::*;

    fn after(moves: &str) -> Position {
        let play = |position: Position, mv| position.after(position.parse_move(mv).unwrap());
        moves.split_whitespace().fold(Position::start(), play)
    }

    /// The moves that are not named lose.
    fn entry(moves: &str, named: [(&str, i16); 2]) -> Entry {
        let position = after(moves);
        let score = |mv: Move| named.iter().find(|it| it.0 == mv.to_string()).map_or(-500, |it| it.1);
        let scores = position.legal_moves().into_iter().map(|mv| (mv, score(mv))).collect();
        Entry { position, nodes: 1, depth: 1, scores }
    }

    #[test]
    fn a_line_in_which_both_sides_err_comes_after_one_larger_error() {
        let mut book = Book::default();
        book.extend([
            entry("", [("11-15", 0), ("9-13", -10)]),
            entry("11-15", [("23-19", 0), ("21-17", -25)]),
            entry("9-13", [("22-18", 10), ("24-20", 0)]),
        ]);
        let growth = Growth {
            roots: vec![(Position::start(), 0)],
            positions: 99,
            nodes: 1,
            databases: Arc::default(),
        };
        let expected = ["11-15 23-19", "9-13 22-18", "11-15 21-17", "9-13 24-20"].map(after);
        assert_eq!(growth.next_batch(&book), (expected.to_vec(), 7));
    }
}
