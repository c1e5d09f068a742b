//! How an engine did over a set of puzzles.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::{Attempt, Puzzle, Soundness};
use crate::analysis::Analysable;

/// These two keep the memory constant, whatever the file.
const FAILURES_LISTED: usize = 200;
const MOST_GROUPS: usize = 300;
const RATING_BAND: u32 = 200;

/// A set of puzzles that is counted apart. They are shown in this order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Solved,
    Points,
    MatesFound,
    Proven,
    Problems(Soundness),
    Answer(String),
    Rating(u32),
    Theme(String),
}

impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Solved => write!(formatter, "Solved"),
            Self::Points => write!(formatter, "Points"),
            Self::MatesFound => write!(formatter, "Mates found, of any length"),
            Self::Proven => write!(formatter, "Proven"),
            Self::Problems(soundness) => write!(formatter, "Problems: {soundness}"),
            Self::Answer(verdict) => write!(formatter, "The file says {verdict}"),
            Self::Rating(band) => {
                write!(formatter, "Rating {band} to {}", band.saturating_add(RATING_BAND - 1))
            }
            Self::Theme(theme) => write!(formatter, "Theme {theme}"),
        }
    }
}

#[derive(Default)]
pub struct Summary {
    /// What was scored in each group, and out of how much.
    pub groups: BTreeMap<Group, (u64, u64)>,
    /// The first of the `failure_count`, each with its puzzle's name.
    pub failures: Vec<String>,
    pub failure_count: usize,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Summary {
    pub fn add<G: Analysable>(&mut self, puzzle: &Puzzle<G>, attempt: &Attempt<G>) {
        let Attempt { analysis, grade, .. } = attempt;
        match &attempt.proof {
            Some(proof) => {
                Soundness::ALL
                    .into_iter()
                    .for_each(|it| self.count(Group::Problems(it), (it == proof.soundness()).into(), 1));
            }
            None => self.count(Group::Proven, analysis.proven.is_some().into(), 1),
        }
        if let Some((scored, most)) = grade.points {
            self.count(Group::Points, scored, most);
        }
        if let Some(wanted) = puzzle.answer.mate {
            let is_found = analysis.mate().is_some_and(|moves| moves.signum() == wanted.signum());
            self.count(Group::MatesFound, is_found.into(), 1);
        }
        if let Some(solved) = grade.solved {
            groups_of(puzzle).for_each(|group| self.count(group, solved.into(), 1));
        }
        if let Some(failure) = &grade.failure {
            self.failure_count += 1;
            let is_listed = self.failure_count <= FAILURES_LISTED;
            self.failures.extend(is_listed.then(|| format!("{:.100}: {failure}", puzzle.id)));
        }
        self.nodes = self.nodes.saturating_add(analysis.nodes);
        self.elapsed += analysis.elapsed;
    }

    fn count(&mut self, group: Group, scored: u32, most: u32) {
        if self.groups.len() < MOST_GROUPS || self.groups.contains_key(&group) {
            let sums = self.groups.entry(group).or_default();
            *sums = (sums.0 + u64::from(scored), sums.1 + u64::from(most));
        }
    }
}

fn groups_of<G: Analysable>(puzzle: &Puzzle<G>) -> impl Iterator<Item = Group> {
    [Group::Solved]
        .into_iter()
        .chain(puzzle.answer.verdict.map(|verdict| Group::Answer(verdict.to_string())))
        .chain(puzzle.rating.map(|rating| Group::Rating(rating - rating % RATING_BAND)))
        .chain(puzzle.themes.iter().cloned().map(Group::Theme))
}
