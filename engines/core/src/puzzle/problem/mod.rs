//! Composed problems: what they demand, what solves them, and whether they are sound.

mod composer;
mod composition;
mod referee;
mod solve;
mod stated;
mod text;
mod variations;

use std::fmt;

use diarch_search::{Side, Solutions, Stipulation};

pub use self::composition::{Composition, Defence, Finding, Play};
pub(super) use self::solve::prove;
pub use self::solve::{Detail, Method};
pub(super) use self::stated::{STIPULATION_TAG, Statement, split_off_stipulation};
use crate::analysis::Analysable;

/// What the composer says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub stipulation: Stipulation,
    /// How many solutions are meant.
    pub intended: u64,
    pub wants_tries: bool,
}

impl Problem {
    pub fn new(stipulation: Stipulation) -> Self {
        Self { stipulation, intended: 1, wants_tries: false }
    }

    /// As a file states it, if `starter` is to move.
    pub fn statement(&self, starter: Side) -> String {
        let is_usual = self.stipulation.is_directmate() || starter == self.stipulation.usual_starter();
        let count = if self.intended > 1 { format!(" {} solutions", self.intended) } else { String::new() };
        format!("{}{count}{}", self.stipulation, if is_usual { "" } else { " halfduplex" })
    }
}

/// All that was found out about a problem.
pub struct Proof<M> {
    pub problem: Problem,
    pub play: Solved<M>,
}

pub enum Solved<M> {
    /// Direct, self and reflex play.
    Tree(Composition<M>),
    /// Help and series play.
    Lines { solutions: Solutions<M>, set_play: Option<Solutions<M>> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Soundness {
    Sound,
    /// There are more solutions than were meant.
    Cooked,
    /// One takes fewer moves than the stipulation gives.
    Short,
    NoSolution,
    Unfinished,
}

impl Soundness {
    pub const ALL: [Self; 5] = [Self::Sound, Self::Cooked, Self::Short, Self::NoSolution, Self::Unfinished];
}

impl fmt::Display for Soundness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Sound => "sound",
            Self::Cooked => "cooked",
            Self::Short => "short",
            Self::NoSolution => "no solution",
            Self::Unfinished => "unfinished",
        })
    }
}

impl<M: Copy> Proof<M> {
    /// Every first move that is known to meet the stipulation, the quickest first.
    pub fn keys(&self) -> Vec<M> {
        match &self.play {
            Solved::Tree(tree) => tree.keys.iter().map(|(_, key)| key.mv).collect(),
            Solved::Lines { solutions, .. } => solutions.keys.clone(),
        }
    }

    /// Whether there is no other key or solution.
    pub fn is_complete(&self) -> bool {
        match &self.play {
            Solved::Tree(tree) => tree.is_complete,
            Solved::Lines { solutions, .. } => solutions.is_complete,
        }
    }

    /// The number of solutions of full length, and that of shorter ones. Against a defence, a key is one.
    pub fn counts(&self) -> (u64, u64) {
        match &self.play {
            Solved::Tree(tree) => {
                let short =
                    tree.keys.iter().filter(|(moves, _)| *moves < self.problem.stipulation.moves).count();
                ((tree.keys.len() - short) as u64, short as u64)
            }
            Solved::Lines { solutions, .. } => (solutions.full_count, solutions.short_count),
        }
    }

    pub fn soundness(&self) -> Soundness {
        match self.counts() {
            (_, 1..) => Soundness::Short,
            (full, _) if full > self.problem.intended => Soundness::Cooked,
            _ if !self.is_complete() => Soundness::Unfinished,
            (0, _) => Soundness::NoSolution,
            _ => Soundness::Sound,
        }
    }

    /// Whether a solution is known that was not meant.
    pub fn has_cook(&self) -> bool {
        let (full, short) = self.counts();
        full + short > self.problem.intended || short > 0 && !self.problem.stipulation.has_defence()
    }

    /// The first solution. Against a defence, it is the one with the longest resistance.
    pub fn main_line(&self) -> &[M] {
        match &self.play {
            Solved::Tree(tree) => &tree.line,
            Solved::Lines { solutions, .. } => solutions.lines.first().map_or(&[], Vec::as_slice),
        }
    }

    /// The set play. Against a defence, each line is only a move of the defender's and its answer.
    pub fn set_lines(&self) -> Vec<Vec<M>> {
        let line =
            |it: &Defence<M>| [it.mv].into_iter().chain(it.answer.as_ref().map(|play| play.mv)).collect();
        match &self.play {
            Solved::Tree(tree) => tree.set_play.iter().map(line).collect(),
            Solved::Lines { set_play, .. } => set_play.iter().flat_map(|it| it.lines.clone()).collect(),
        }
    }

    /// Each move of a solution with the position that it is made in, since in a series the sides do not
    /// take turns.
    pub fn replay<G: Analysable<Move = M>>(&self, start: &G, line: &[M]) -> Vec<(G, M)> {
        let (stipulation, mut position) = (self.problem.stipulation, *start);
        let play = |(&mv, plies)| {
            let (before, next) = (position, position.after(mv));
            position = next.passed().filter(|_| stipulation.moves_again(plies)).unwrap_or(next);
            (before, mv)
        };
        line.iter().zip((1..=line.len() as u32).rev()).map(play).collect()
    }
}
