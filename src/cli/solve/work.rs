//! Everything that is done for one puzzle, on the thread that has taken it.

use std::time::Instant;

use anyhow::Result;
use diarch_search::Verdict;

use super::summary::Tally;
use super::{composer, json, view};
use crate::adviser::{Advised, Adviser, Opinion, Own, Panels, Situation, Terms};
use crate::client::{Launch, Score};
use crate::puzzle::{AnyPuzzle, Attempt, Composition, Finding, Format, Puzzle, Rival, picture, rivals};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Json,
    /// The board and all that was found.
    Page,
    Row,
}

pub struct Assignment {
    pub terms: Terms,
    pub engines: Vec<Launch>,
    pub style: Style,
    pub format: Option<Format>,
    pub draws: bool,
    pub proves: bool,
    pub seeks_rivals: bool,
}

/// What one engine made of a puzzle.
pub struct Findings<'a, G: Advised> {
    pub puzzle: &'a Puzzle<G>,
    /// Its name, if there are several.
    pub engine: Option<&'a str>,
    pub attempt: Attempt<G::Move>,
    /// These two come with the first engine's findings only.
    pub rivals: Option<Vec<Rival<G>>>,
    pub composition: Option<Composition<G::Move>>,
}

/// A puzzle's results, in a form that no longer depends on its game.
#[derive(Default)]
pub struct Solved {
    pub text: String,
    /// By engine.
    pub tallies: Vec<Tally>,
    pub faults: Vec<String>,
    pub export: Option<String>,
    pub picture: Option<String>,
    pub has_rivals: bool,
}

impl Assignment {
    /// It fails only if an engine cannot be started.
    pub fn solve(&self, panels: &mut Panels, puzzle: AnyPuzzle) -> Result<Solved> {
        match puzzle {
            AnyPuzzle::Chess(puzzle) => self.solve_in(panels, &puzzle),
            AnyPuzzle::Checkers(puzzle) => self.solve_in(panels, &puzzle),
        }
    }

    fn solve_in<G: Advised>(&self, panels: &mut Panels, puzzle: &Puzzle<G>) -> Result<Solved> {
        let (panel, terms, mut solved) = (G::panel(panels), &self.terms, Solved::default());
        for (place, launch) in self.engines.iter().enumerate() {
            let (attempt, composition) = if self.proves {
                self.prove(puzzle, panel.own(terms)?)?
            } else {
                let attempt = puzzle
                    .attempt(panel.adviser(&self.engines, place, &puzzle.situation.start, terms)?, terms);
                let forfeit =
                    |error| Attempt::forfeited(solved.faults.push_mut(format!("{error:#}")).clone());
                (attempt.unwrap_or_else(forfeit), None)
            };
            let engine = (self.engines.len() > 1).then_some(launch.name.as_str());
            let mut findings = Findings { puzzle, engine, attempt, rivals: None, composition };
            if place == 0 {
                let solution = &findings.attempt.opinion;
                if self.seeks_rivals {
                    let rivals = findings.rivals.insert(rivals(puzzle, solution, panel.own(terms)?, terms));
                    solved.has_rivals = !rivals.is_empty();
                }
                solved.export = self.format.map(|format| format.write(puzzle, solution));
                solved.picture =
                    self.draws.then(|| picture(&puzzle.id, &puzzle.situation.position(), &solution.line));
            }
            solved.text += &match self.style {
                Style::Json => json::row(&findings)?,
                Style::Page => view::page(&findings, place == 0) + &composer::report(&findings),
                Style::Row => view::row(&findings),
            };
            solved.tallies.push(Tally::of(&findings));
        }
        Ok(solved)
    }

    /// Where the prover finds no mate, a short search still gives a move and a score.
    fn prove<G: Advised>(&self, puzzle: &Puzzle<G>, own: &mut Own<G>) -> Result<Proved<G::Move>> {
        let started = Instant::now();
        let composition = Composition::of(&puzzle.situation, &own.engine, &self.terms);
        let opinion = match composition.finding {
            Finding::Shortest(moves) => Opinion {
                line: composition.line.clone(),
                score: Some(Score::Mate(moves as i32)),
                certainty: Some(Verdict::Win),
                depth: 2 * moves - 1,
                ..Opinion::default()
            },
            Finding::NoWin(_) | Finding::AtLeast(_) => {
                let nodes_left =
                    self.terms.nodes.map_or(u64::MAX, |nodes| nodes.saturating_sub(composition.nodes));
                let glance = Terms { nodes: Some(nodes_left.min(GLANCE_NODES)), ..Terms::default() };
                own.advise(&puzzle.situation, &glance)?
            }
        };
        let first =
            Some(Opinion { nodes: composition.nodes + opinion.nodes, elapsed: started.elapsed(), ..opinion });
        Ok((puzzle.attempt(&mut Primed { first, own }, &self.terms)?, Some(composition)))
    }
}

const GLANCE_NODES: u64 = 100_000;

type Proved<M> = (Attempt<M>, Option<Composition<M>>);

/// An adviser whose first opinion has been formed already.
struct Primed<'a, G: Advised> {
    first: Option<Opinion<G::Move>>,
    own: &'a mut Own<G>,
}

impl<G: Advised> Adviser<G> for Primed<'_, G> {
    fn advise(&mut self, situation: &Situation<G>, terms: &Terms) -> Result<Opinion<G::Move>> {
        self.first.take().map_or_else(|| self.own.advise(situation, terms), Ok)
    }
}
