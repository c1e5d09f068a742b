//! The three-move ballots of checkers: the openings that tournaments draw by lot.

use std::collections::HashSet;
use std::sync::LazyLock;

use diarch_checkers::Move;
use diarch_search::{Notation, Rules};

use crate::record::Checkers;

pub const BALLOT_PLIES: usize = 3;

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

/// The 156 ballots of the deck, each of which leads to a position of its own.
pub fn ballots() -> Vec<Vec<Move>> {
    let start = Checkers::start();
    let mut lines = vec![Vec::new()];
    for _ in 0..BALLOT_PLIES {
        let extend = |line: &Vec<Move>| -> Vec<_> {
            end_of(line).legal_moves().iter().map(|&mv| [line.as_slice(), &[mv]].concat()).collect()
        };
        lines = lines.iter().flat_map(extend).collect();
    }
    lines.sort_by_key(|line| line.iter().map(|mv| mv.squares()).collect::<Vec<_>>());
    let is_unplayed = |line: &&Vec<Move>| {
        let names = start.write_line(line, Checkers::protocol_move);
        let mut thirds = UNPLAYED.iter().filter_map(|entry| entry.strip_prefix(&names[..2].join(" ")));
        thirds.any(|thirds| thirds.split(' ').any(|third| third == names[2]))
    };
    let mut taken: HashSet<_> = lines.iter().filter(is_unplayed).map(|line| end_of(line).key()).collect();
    lines.retain(|line| taken.insert(end_of(line).key()));
    lines
}

/// Whether a ballot leads to the position with this key.
pub fn is_ballot(key: u64) -> bool {
    static KEYS: LazyLock<HashSet<u64>> =
        LazyLock::new(|| ballots().iter().map(|line| end_of(line).key()).collect());
    KEYS.contains(&key)
}

fn end_of(moves: &[Move]) -> Checkers {
    moves.iter().fold(Checkers::start(), |position, &mv| position.after(mv))
}
