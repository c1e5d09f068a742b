//! A recorded game: tags, legal moves and their annotations.

use std::fmt;

use diarch_search::Side;
use serde::{Deserialize, Serialize};

use super::Recordable;

/// How a finished game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    #[serde(rename = "1-0")]
    FirstWins,
    #[serde(rename = "0-1")]
    SecondWins,
    #[serde(rename = "1/2-1/2")]
    Draw,
}

impl Outcome {
    pub fn win_for(side: Side) -> Self {
        match side {
            Side::First => Self::FirstWins,
            Side::Second => Self::SecondWins,
        }
    }

    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self, side: Side) -> usize {
        if self == Self::Draw { 1 } else { 2 * usize::from(self == Self::win_for(side)) }
    }

    /// Reads the usual spellings, and the two-point scores of other draughts games.
    pub fn parse(text: &str) -> Option<Self> {
        if !text.starts_with(['0', '1', '2', '½']) {
            return None;
        }
        match text.replace(' ', "").replace(['–', '—', '−', ':'], "-").as_str() {
            "1-0" | "2-0" => Some(Self::FirstWins),
            "0-1" | "0-2" => Some(Self::SecondWins),
            "1/2-1/2" | "1/2" | "½-½" | "½" | "0.5-0.5" | "0,5-0,5" | "1-1" => Some(Self::Draw),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::FirstWins => "1-0",
            Self::SecondWins => "0-1",
            Self::Draw => "1/2-1/2",
        })
    }
}

/// Tag pairs in the order of the file. Names match in any case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn push(&mut self, name: &str, value: impl ToString) {
        self.0.push((name.to_owned(), value.to_string()));
    }

    /// Replaces any of the same name.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.remove(name);
        self.push(name, value);
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
    }

    pub(super) fn split_off(&mut self, place: usize) -> Self {
        Self(self.0.split_off(place))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// A move and what is said about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply<M> {
    /// `None` is a null move.
    pub mv: Option<M>,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// Alternatives to this move.
    pub variations: Vec<Line<M>>,
}

impl<M> Ply<M> {
    pub fn new(mv: Option<M>) -> Self {
        Self { mv, glyphs: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }

    /// The position that this ply leads to from the one that it was recorded in.
    pub fn played_in<G: Recordable<Move = M>>(&self, position: &G) -> G
    where
        M: Copy,
    {
        match self.mv {
            Some(mv) => position.after(mv),
            None => position.passed().unwrap_or(*position),
        }
    }
}

/// The main line of a game, or a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<M> {
    /// What is said before the first move.
    pub comments: Vec<String>,
    pub plies: Vec<Ply<M>>,
}

impl<M> Default for Line<M> {
    fn default() -> Self {
        Self { comments: Vec::new(), plies: Vec::new() }
    }
}

pub(super) fn known_players(names: [&str; 2]) -> Option<[&str; 2]> {
    (names[0] != names[1] && names.iter().all(|name| !["", "?"].contains(name))).then_some(names)
}

/// A game. The writer takes the set-up and the result from the fields, and not from the tags.
#[derive(Clone, Debug)]
pub struct Record<G: Recordable> {
    pub tags: Tags,
    pub start: G,
    pub line: Line<G::Move>,
    pub outcome: Option<Outcome>,
}

impl<G: Recordable> Record<G> {
    /// The players by side, if both are known and they are not the same.
    pub fn players(&self) -> Option<[&str; 2]> {
        known_players([self.tags.get(G::PLAYER_TAGS[0])?, self.tags.get(G::PLAYER_TAGS[1])?])
    }

    /// Each ply of the main line, with the position in which it was played.
    pub fn plies(&self) -> impl Iterator<Item = (G, &Ply<G::Move>)> {
        let mut position = self.start;
        self.line.plies.iter().map(move |ply| {
            let next = ply.played_in(&position);
            (std::mem::replace(&mut position, next), ply)
        })
    }

    pub fn final_position(&self) -> G {
        self.line.plies.iter().fold(self.start, |position, ply| ply.played_in(&position))
    }
}
