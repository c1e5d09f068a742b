//! The ballots of checkers: the openings that tournaments draw by lot, and the decks that they make up.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use diarch_checkers::{BLACK, Move, WHITE, crowning_row};
use diarch_search::{Notation, Rules};

use crate::openings::Opening;
use crate::record::{Checkers, GameKind, Record, Recordable};

pub const BALLOT_PLIES: usize = 3;

/// The American Checker Federation (ACF) numbers its 174 ballots in this order. Each entry is two plies and the
/// third ones that may follow. `+` marks a ballot that was added from mail play, and `?` one that is barred as lost.
#[rustfmt::skip]
const ACF_LIST: [&str; 47] = [
    "9-13 21-17 5-9 6-9 10-14?", "9-13 22-17 13x22", "9-13 22-18 6-9 10-14+ 10-15 11-15 11-16+ 12-16",
    "9-13 23-18 5-9 6-9 10-14? 10-15 11-15 11-16+ 12-16", "9-13 23-19 5-9 6-9 10-14 10-15+ 11-16",
    "9-13 24-19 5-9 6-9 10-14 10-15? 11-15 11-16", "9-13 24-20 5-9 6-9 10-14 10-15 11-15 11-16+ 12-16?",

    "9-14 22-17 5-9 6-9 11-15 11-16", "9-14 22-18 5-9 10-15 11-15 11-16 12-16? 14-17?", "9-14 23-18 14x23",
    "9-14 23-19 5-9 10-15? 11-16 14-18", "9-14 24-19 5-9 10-15? 11-15 11-16", "9-14 24-20 5-9 10-15 11-15 11-16",

    "10-14 22-17 7-10 9-13+ 11-15+ 11-16+ 14-18", "10-14 22-18 6-10 7-10 11-15 11-16 12-16", "10-14 23-18 14x23",
    "10-14 23-19 6-10 7-10 11-15 11-16 14-18", "10-14 24-19 6-10 7-10 11-15? 11-16 14-18",
    "10-14 24-20 6-10 7-10 11-15 11-16 14-18",

    "10-15 21-17 6-10 7-10 9-13 9-14? 11-16 15-18", "10-15 22-17 6-10 7-10 9-13 9-14? 11-16 15-19",
    "10-15 22-18 15x22", "10-15 23-18 6-10 7-10 9-14 11-16 12-16", "10-15 23-19 6-10 7-10 11-16+",
    "10-15 24-19 15x24", "10-15 24-20 6-10 7-10 11-16? 15-19",

    "11-15 21-17 8-11 9-13 9-14 10-14? 15-19", "11-15 22-17 8-11 9-13 15-18 15-19", "11-15 22-18 15x22",
    "11-15 23-18 8-11 9-14 10-14 12-16 15-19", "11-15 23-19 8-11 9-13 9-14", "11-15 24-19 15x24",
    "11-15 24-20 8-11 12-16 15-18",

    "11-16 21-17 7-11 8-11 9-13 9-14 10-14? 16-20", "11-16 22-17 7-11 8-11 9-13+ 16-20",
    "11-16 22-18 7-11 8-11 10-15? 16-19 16-20", "11-16 23-18 7-11 8-11 9-14 10-14 16-20", "11-16 23-19 16x23+",
    "11-16 24-19 7-11 8-11 10-15? 16-20", "11-16 24-20 7-11 16-19",

    "12-16 21-17 9-13 9-14 16-19 16-20", "12-16 22-17 16-19 16-20", "12-16 22-18 16-19 16-20",
    "12-16 23-18 9-14? 16-19 16-20", "12-16 23-19 16x23?", "12-16 24-19 16-20", "12-16 24-20 8-12 10-15+",
];

/// The ballots with names of their own, which they have earned by being hard to defend.
const HARD_BALLOTS: [(usize, &str); 14] = [
    (6, "Inferno"),
    (9, "Wilderness I"),
    (16, "Wilderness II"),
    (34, "Twilight Zone"),
    (46, "Double Cross"),
    (60, "Black Hole"),
    (62, "Gemini I"),
    (68, "White Doctor"),
    (86, "Octopus"),
    (96, "Skullcracker"),
    (105, "Gemini II"),
    (141, "Wilderness III"),
    (153, "Black Widow"),
    (174, "Skunk"),
];

/// Any other ballot is called after the first of these openings that it starts with.
const OPENING_NAMES: [(&str, &str); 16] = [
    ("10-15 23-18", "Kelso Cross"),
    ("11-15 21-17", "Switcher"),
    ("11-15 22-17 15-19", "Dyke"),
    ("11-15 22-18", "Single Corner"),
    ("11-15 23-18", "Cross"),
    ("11-15 24-19", "Second Double Corner"),
    ("11-15 24-20", "Ayrshire Lassie"),
    ("11-16 23-18", "Bristol Cross"),
    ("11-16 24-19", "Paisley"),
    ("9-13", "Edinburgh"),
    ("9-14", "Double Corner"),
    ("10-14", "Denny"),
    ("10-15", "Kelso"),
    ("11-15", "Old Faithful"),
    ("11-16", "Bristol"),
    ("12-16", "Dundee"),
];

/// The two-move deck leaves out these six of the 49.
const BARRED_TWO_MOVES: [&str; 6] =
    ["9-14 21-17", "9-14 23-18", "10-14 21-17", "10-14 23-18", "11-16 23-19", "12-16 23-19"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Standard,
    Mail,
    Barred,
}

/// A three-move ballot. It is displayed as in `ACF 68, White Doctor`.
#[derive(Clone, Debug)]
pub struct Ballot {
    pub number: usize,
    pub name: &'static str,
    pub class: Class,
    pub moves: Vec<Move>,
    pub end: Checkers,
}

impl Ballot {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Ballot>> = LazyLock::new(|| {
            let lines = ACF_LIST.iter().flat_map(|entry| {
                let words: Vec<_> = entry.split(' ').collect();
                (2..words.len()).map(move |third| format!("{} {} {}", words[0], words[1], words[third]))
            });
            (1..).zip(lines).map(|(number, line)| Ballot::new(number, &line)).collect()
        });
        &ALL
    }

    fn new(number: usize, marked_line: &str) -> Self {
        let line = marked_line.trim_end_matches(['+', '?']);
        let class = match &marked_line[line.len()..] {
            "+" => Class::Mail,
            "?" => Class::Barred,
            _ => Class::Standard,
        };
        let own_name = HARD_BALLOTS.iter().find(|&&(hard, _)| hard == number).map(|&(_, name)| name);
        let family = OPENING_NAMES.iter().find(|(start, _)| line.starts_with(start)).map(|&(_, name)| name);
        let (mut moves, mut end) = (Vec::new(), Checkers::start());
        for text in line.split(' ') {
            let mv = end.parse_move(text).expect("the list's moves are legal");
            moves.push(mv);
            end = end.after(mv);
        }
        Self { number, name: own_name.or(family).unwrap_or_default(), class, moves, end }
    }

    /// One of the 156 that tournaments play.
    pub fn random() -> &'static Self {
        let playable: Vec<_> = Self::all().iter().filter(|ballot| ballot.class != Class::Barred).collect();
        playable[fastrand::usize(..playable.len())]
    }

    /// By its number, by a name that it shares with no other, or `random`.
    pub fn find(text: &str) -> Result<&'static Self, String> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let fits =
            |ballot: &&Self| text.trim().parse() == Ok(ballot.number) || plain(text) == plain(ballot.name);
        match Self::all().iter().filter(fits).collect::<Vec<_>>()[..] {
            [ballot] => Ok(ballot),
            [] if plain(text) == "random" => Ok(Self::random()),
            [] => Err(format!("a ballot is a number from 1 to {}, a name or random", Self::all().len())),
            ref several => {
                let numbers: Vec<_> = several.iter().map(|ballot| ballot.number.to_string()).collect();
                Err(format!("choose one of the {} ballots: {}", several[0].name, numbers.join(", ")))
            }
        }
    }

    /// The one that leads to the position with this key.
    pub fn leading_to(key: u64) -> Option<&'static Self> {
        Self::all().iter().find(|ballot| ballot.end.key() == key)
    }

    pub fn is_hard(&self) -> bool {
        self.class == Class::Mail || HARD_BALLOTS.iter().any(|&(number, _)| number == self.number)
    }
}

impl fmt::Display for Ballot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "ACF {}, {}", self.number, self.name)
    }
}

/// Whether one of the 156 ballots leads to the position with this key.
pub fn is_ballot(key: u64) -> bool {
    Ballot::leading_to(key).is_some_and(|ballot| ballot.class != Class::Barred)
}

/// The ballot that a game opens with, in whatever order of moves.
pub fn ballot_of<G: Recordable>(record: &Record<G>) -> Option<&'static Ballot> {
    let (position, ply) = record.plies().nth(BALLOT_PLIES - 1)?;
    let is_from_start = G::KIND == GameKind::Checkers && record.start.key() == G::start().key();
    Ballot::leading_to(ply.played_in(&position).key()).filter(|_| is_from_start)
}

/// Gives a game that opens with a ballot the tag `Opening`, unless it has one.
pub fn name_ballot<G: Recordable>(record: &mut Record<G>) {
    if let Some(ballot) = ballot_of(record).filter(|_| record.tags.get("Opening").is_none()) {
        record.tags.push("Opening", ballot);
    }
}

/// The 156 ballots, each by the first order of moves that reaches it. A match with no book has always played
/// them so, and one that is resumed has to go on with the same.
pub fn default_openings() -> Vec<Opening<Checkers>> {
    let mut openings = distinct_lines([Checkers::start()], BALLOT_PLIES);
    openings.retain(|opening| is_ballot(opening.end().key()));
    openings
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deck {
    TwoMove,
    /// The ballots of this class and of those before it.
    ThreeMove(Class),
    ElevenMan,
}

impl FromStr for Deck {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().replace('-', "").as_str() {
            "2move" => Ok(Self::TwoMove),
            "144" => Ok(Self::ThreeMove(Class::Standard)),
            "156" | "3move" => Ok(Self::ThreeMove(Class::Mail)),
            "174" => Ok(Self::ThreeMove(Class::Barred)),
            "11man" => Ok(Self::ElevenMan),
            _ => Err("the decks are 2-move, 3-move, 144, 156, 174 and 11-man"),
        }
    }
}

impl Deck {
    pub fn openings(self) -> Vec<Opening<Checkers>> {
        let start = Checkers::start();
        match self {
            Self::TwoMove => {
                let names = |it: &Opening<_>| start.write_line(&it.moves, Checkers::protocol_move).join(" ");
                let lines = distinct_lines([start], 2).into_iter();
                lines.filter(|opening| !BARRED_TWO_MOVES.contains(&names(opening).as_str())).collect()
            }
            Self::ThreeMove(last) => {
                let ballots = Ballot::all().iter().filter(|ballot| ballot.class <= last);
                ballots.map(|ballot| Opening { start, moves: ballot.moves.clone() }).collect()
            }
            // Each side gives up a man of its two front rows, and leaves its back row as it is.
            Self::ElevenMan => {
                let without = |black: u32, white: u32| {
                    let men = |side, square: u32| start.pieces(side) ^ 1 << (square - 1);
                    Checkers::from_boards(men(BLACK, black), men(WHITE, white), 0, BLACK).ok()
                };
                let starts =
                    (5..=12).flat_map(|black| (21..=28).filter_map(move |white| without(black, white)));
                let back_rows = crowning_row(BLACK) | crowning_row(WHITE);
                let lines = distinct_lines(starts, 2).into_iter();
                lines.filter(|opening| opening.end().occupied() & back_rows == back_rows).collect()
            }
        }
    }
}

/// For each position that so many plies reach, the first line to it in the order of the squares.
fn distinct_lines(starts: impl IntoIterator<Item = Checkers>, plies: usize) -> Vec<Opening<Checkers>> {
    let extend = |opening: &Opening<Checkers>| -> Vec<_> {
        let mut moves = opening.end().legal_moves();
        moves.sort_by_key(|mv| mv.squares());
        moves.iter().map(|&mv| Opening { moves: [&opening.moves[..], &[mv]].concat(), ..*opening }).collect()
    };
    let mut openings: Vec<_> = starts.into_iter().map(|start| Opening { start, moves: Vec::new() }).collect();
    for _ in 0..plies {
        openings = openings.iter().flat_map(extend).collect();
    }
    let mut reached = HashSet::new();
    openings.retain(|opening| reached.insert(opening.end().key()));
    openings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_deck_has_its_published_size() {
        for (name, size) in [("2-move", 43), ("144", 144), ("3-move", 156), ("174", 174), ("11-man", 2500)] {
            let openings = name.parse::<Deck>().unwrap().openings();
            let ends: HashSet<_> = openings.iter().map(Opening::end).collect();
            assert_eq!((openings.len(), ends.len()), (size, size), "{name}");
        }
    }

    #[test]
    fn a_ballot_is_found_by_its_number_or_its_name() {
        for text in ["68", "white doctor", "White-Doctor"] {
            let ballot = Ballot::find(text).unwrap();
            assert_eq!(format!("{ballot} {:?}", ballot.moves), "ACF 68, White Doctor [10-14, 22-18, 12-16]");
        }
        assert!(Ballot::find("Paisley").unwrap_err().ends_with("154, 155, 156, 157"));
        assert!(["0", "175", ""].iter().all(|text| Ballot::find(text).is_err()));
    }
}
