//! How each engine did over a whole run.

use std::collections::BTreeMap;
use std::time::Duration;

use super::work::Findings;
use crate::adviser::Advised;
use crate::cli::columns::align;
use crate::cli::output::tame;

/// These two keep the memory constant, whatever the file.
const FAILURES_LISTED: usize = 200;
const MOST_GROUPS: usize = 300;
const RATING_BAND: u32 = 200;

/// A set of puzzles that is counted apart. They are shown in this order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Solved,
    Points,
    MatesFound,
    Proven,
    Answer(String),
    Rating(u32),
    Theme(String),
}

impl Group {
    fn label(&self) -> String {
        match self {
            Self::Solved => "Solved".to_owned(),
            Self::Points => "Points".to_owned(),
            Self::MatesFound => "Mates found, of any length".to_owned(),
            Self::Proven => "Proven".to_owned(),
            Self::Answer(verdict) => format!("The file says {verdict}"),
            Self::Rating(band) => format!("Rating {band} to {}", band.saturating_add(RATING_BAND - 1)),
            Self::Theme(theme) => format!("Theme {theme}"),
        }
    }
}

/// One attempt's part in a summary.
pub struct Tally {
    /// What it scores in each group, and out of how much.
    marks: Vec<(Group, u32, u32)>,
    failure: Option<String>,
    nodes: u64,
    elapsed: Duration,
}

impl Tally {
    pub fn of<G: Advised>(Findings { puzzle, attempt, .. }: &Findings<G>) -> Self {
        let opinion = &attempt.opinion;
        let mut marks = vec![(Group::Proven, opinion.certainty.is_some().into(), 1)];
        marks.extend(attempt.points.map(|(scored, most)| (Group::Points, scored, most)));
        marks.extend(puzzle.answer.mate.map(|wanted| {
            (
                Group::MatesFound,
                opinion.mate().is_some_and(|moves| moves.signum() == wanted.signum()).into(),
                1,
            )
        }));
        if let Some(solved) = attempt.solved {
            let groups = [Group::Solved]
                .into_iter()
                .chain(puzzle.answer.verdict.map(|verdict| Group::Answer(verdict.to_string())))
                .chain(puzzle.rating.map(|rating| Group::Rating(rating - rating % RATING_BAND)))
                .chain(puzzle.themes.iter().cloned().map(Group::Theme));
            marks.extend(groups.map(|group| (group, solved.into(), 1)));
        }
        let failure = attempt.failure.as_ref().map(|failure| tame(&format!("{:.100}: {failure}", puzzle.id)));
        Self { marks, failure, nodes: opinion.nodes, elapsed: opinion.elapsed }
    }
}

#[derive(Default)]
pub struct Summary {
    engine: String,
    marks: BTreeMap<Group, (u64, u64)>,
    failures: Vec<String>,
    failure_count: usize,
    nodes: u64,
    elapsed: Duration,
}

impl Summary {
    pub fn new(engine: &str) -> Self {
        Self { engine: engine.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, tally: &Tally) {
        for (group, scored, most) in &tally.marks {
            if self.marks.len() < MOST_GROUPS || self.marks.contains_key(group) {
                let sums = self.marks.entry(group.clone()).or_default();
                *sums = (sums.0 + u64::from(*scored), sums.1 + u64::from(*most));
            }
        }
        self.failure_count += usize::from(tally.failure.is_some());
        self.failures.extend(tally.failure.clone().filter(|_| self.failure_count <= FAILURES_LISTED));
        (self.nodes, self.elapsed) = (self.nodes.saturating_add(tally.nodes), self.elapsed + tally.elapsed);
    }
}

pub fn report(summaries: &[Summary]) -> String {
    let mut text = String::new();
    for Summary { engine, failures, failure_count, .. } in summaries.iter().filter(|it| it.failure_count > 0)
    {
        text += &format!("\nFailed by {}:\n  {}\n", tame(engine), failures.join("\n  "));
        text.extend(
            (*failure_count > failures.len())
                .then(|| format!("  and {} more\n", failure_count - failures.len())),
        );
    }
    let row = |label: &str, cell: &dyn Fn(&Summary) -> String| {
        [label.to_owned()].into_iter().chain(summaries.iter().map(cell)).collect::<Vec<_>>()
    };
    let share = |&(scored, most): &(u64, u64)| {
        format!("{scored}/{most} {:5.1}%", 100.0 * scored as f64 / most.max(1) as f64)
    };
    let mut rows = vec![row("", &|summary| summary.engine.clone())];
    for group in summaries[0].marks.keys() {
        rows.push(row(&group.label(), &|summary| summary.marks.get(group).map_or("-".to_owned(), share)));
    }
    rows.push(row("Nodes", &|summary| summary.nodes.to_string()));
    rows.push(row("Seconds", &|summary| format!("{:.1}", summary.elapsed.as_secs_f64())));
    text + "\n" + &align(&rows)
}
