//! Finds the two games in which the same players had one opening with both colours.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::annotation::BOOK;
use crate::record::{Outcome, Record, Recordable};

/// How many games may wait for a partner. It bounds the memory that a file of single games takes.
const WINDOW: usize = 4096;

/// What the two games of a pair have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    opening: u64,
    round: u64,
    /// Some runners give each game a round of its own, so rounds 2k - 1 and 2k make a pair.
    double_round: Option<u64>,
}

impl Pairing {
    /// For games whose pair is known from the schedule.
    pub fn numbered(pair: u64) -> Self {
        Self { opening: pair, round: 0, double_round: None }
    }

    pub fn of_record<G: Recordable>(record: &Record<G>) -> Self {
        let is_book =
            |comments: &[String]| comments.first().is_some_and(|text| text.split(',').next() == Some(BOOK));
        let book = record.plies().take_while(|(_, ply)| is_book(&ply.comments));
        let opening = book.last().map_or(record.start, |(position, ply)| ply.played_in(&position)).key();
        let round = record.tags.get("Round").and_then(|round| round.split('.').next());
        let number =
            round.and_then(|round| round.parse::<u64>().ok()).filter(|_| opening != G::start().key());
        Self {
            opening: hash((opening, record.tags.get("Event"))),
            round: hash(round),
            double_round: number.map(|number| number.div_ceil(2)),
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[derive(Default)]
pub struct Waiting(VecDeque<([usize; 2], Pairing, Outcome)>);

impl Waiting {
    /// The outcome of the partner of this game, if that has been seen. If not, this one waits for it.
    pub fn meet(&mut self, players: [usize; 2], pairing: Pairing, outcome: Outcome) -> Option<Outcome> {
        let find = |is_partner: &dyn Fn(&Pairing) -> bool| {
            self.0.iter().rposition(|(others, other, _)| {
                *others == [players[1], players[0]] && other.opening == pairing.opening && is_partner(other)
            })
        };
        let partner = find(&|other| other.round == pairing.round).or_else(|| {
            find(&|other| other.double_round.is_some() && other.double_round == pairing.double_round)
        });
        if let Some(index) = partner {
            return self.0.remove(index).map(|(_, _, outcome)| outcome);
        }
        if self.0.len() == WINDOW {
            self.0.pop_front();
        }
        self.0.push_back((players, pairing, outcome));
        None
    }
}
