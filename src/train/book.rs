//! Growing a checkers opening book by drop-out expansion, the method of Thomas Lincke and of Cake's book.
//!
//! A position matters less for each ply that leads to it, and for each hundredth of a man that either side
//! gives up on the way. Those that matter most are searched first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use diarch_checkers::book::{Book, Entry, Mode, next_choice};
use diarch_checkers::endgame::Databases;
use diarch_checkers::{Move, Position};
use diarch_core::ballots::{Ballot, Class};
use diarch_search::{Engine, Game, Limits, Line, Playthrough, Rules, Signals};
use rayon::prelude::*;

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
        let mut found: Vec<Position> = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut offers =
            self.roots.iter().map(|&(root, cost)| (root.with_counter_reset(), cost)).collect::<Vec<_>>();
        let (mut reached, mut due) = (HashSet::new(), Vec::new());
        while due.len() < BATCH && reached.len() < self.positions {
            for (position, cost) in offers.drain(..) {
                if let Some((choice, _)) = next_choice(&position) {
                    queue.push(Reverse((cost, found.len())));
                    found.push(choice);
                }
            }
            let Some(Reverse((cost, number))) = queue.pop() else { break };
            let position = found[number];
            if !reached.insert(position) {
                continue;
            }
            if is_due(&position) {
                due.push(position);
            }
            let moves = book.moves(&position);
            let undecided = moves.iter().filter(|it| it.value.abs() < DECIDED);
            offers.extend(
                undecided.map(|it| (position.after(it.mv), cost + PLY_COST + moves[0].value - it.value)),
            );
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
