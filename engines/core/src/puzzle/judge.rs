//! Compares what an engine says of a puzzle with the file's answer.

use super::Puzzle;
use crate::analysis::{Analysable, Analysis, AnalysisEngine, Limits, Result, Score, Situation};

#[derive(Clone, Debug, Default)]
pub struct Grade {
    /// None if the file gives no answer.
    pub solved: Option<bool>,
    /// What was wrong, in words.
    pub failure: Option<String>,
    /// The nodes from which the move stayed right, at the turn that took longest.
    pub right_from: Option<u64>,
    /// What the move scores, and the most that any does.
    pub points: Option<(u32, u32)>,
}

/// What the file asks for at one of the solver's turns.
struct Turn<'a, G: Analysable> {
    situation: Situation<G>,
    wanted: &'a [G::Move],
    avoid: &'a [G::Move],
    /// The file's answer wins in so many moves, and so any move that wins as quickly is right.
    wins_in: Option<u32>,
}

impl<G: Analysable> Puzzle<G> {
    /// `analysis` is of the first position. It gains the moves and the cost of the later turns.
    pub(super) fn judge(
        &self,
        analysis: &mut Analysis<G::Move>,
        engine: &mut dyn AnalysisEngine<G>,
        limits: &Limits,
    ) -> Result<Grade> {
        let (answer, turn) = (&self.answer, self.turn(0));
        let scored = answer.points.iter().find(|&&(mv, _)| Some(mv) == analysis.best_move());
        let most = answer.points.iter().map(|&(_, points)| points).max();
        let mut grade = Grade {
            solved: None,
            failure: turn.wrong_move(analysis).or_else(|| self.wrong_score(analysis)),
            right_from: turn.right_from(analysis),
            points: most.map(|most| (scored.map_or(0, |&(_, points)| points), most)),
        };
        self.play_on(&mut grade, analysis, engine, limits)?;
        if turn.judges_moves() || answer.mate.is_some() || answer.verdict.is_some() {
            grade.solved = Some(grade.failure.is_none());
        }
        grade.right_from.take_if(|_| grade.failure.is_some());
        Ok(grade)
    }

    /// The turn after so many plies of the file's line.
    fn turn(&self, ply: usize) -> Turn<'_, G> {
        let answer = &self.answer;
        let (played, rest) = answer.line.split_at(ply);
        let situation = self.situation.after(played);
        let stated = answer.line_wins_in.or(answer.mate.and_then(|moves| Score::Mate(moves).moves_to_win()));
        Turn {
            wanted: rest.get(..1).unwrap_or(&answer.best),
            avoid: if ply == 0 { &answer.avoid } else { &[] },
            wins_in: situation.winning_length(rest).or(stated.filter(|_| ply == 0)),
            situation,
        }
    }

    fn wrong_score(&self, analysis: &Analysis<G::Move>) -> Option<String> {
        let found = analysis.score.map_or("no score".to_owned(), |score| score.to_string());
        let meets =
            |wanted: i32, moves: i32| moves.signum() == wanted.signum() && moves.abs() <= wanted.abs();
        match (self.answer.mate, self.answer.verdict) {
            (Some(wanted), _) if !analysis.mate().is_some_and(|moves| meets(wanted, moves)) => {
                Some(format!("{found}, but the file says it {}", Score::Mate(wanted)))
            }
            (_, Some(wanted)) if analysis.verdict(&G::SCALE) != Some(wanted) => {
                let proof = analysis.proven.map_or(String::new(), |verdict| format!(", a proven {verdict}"));
                Some(format!("{found}{proof}, but the file says {wanted}"))
            }
            _ => None,
        }
    }

    /// Plays the file's replies for as long as the engine finds the file's moves.
    fn play_on(
        &self,
        grade: &mut Grade,
        whole: &mut Analysis<G::Move>,
        engine: &mut dyn AnalysisEngine<G>,
        limits: &Limits,
    ) -> Result<()> {
        let (line, mut last_move) = (&self.answer.line, whole.best_move());
        for ply in (2..line.len()).step_by(2) {
            // Another move than the file's was right only if it wins as quickly, which settles the puzzle.
            if grade.failure.is_some() || last_move != Some(line[ply - 2]) {
                break;
            }
            let turn = self.turn(ply);
            let later = engine.analyse(&turn.situation, limits)?;
            (whole.nodes, whole.elapsed) = (whole.nodes + later.nodes, whole.elapsed + later.elapsed);
            if whole.mate().is_none() {
                whole.line = [&line[..ply], &later.line].concat();
            }
            grade.right_from = grade.right_from.max(turn.right_from(&later));
            grade.failure = turn.wrong_move(&later).map(|cause| format!("move {}: {cause}", ply / 2 + 1));
            last_move = later.best_move();
        }
        Ok(())
    }
}

impl<G: Analysable> Turn<'_, G> {
    fn judges_moves(&self) -> bool {
        !self.wanted.is_empty() || !self.avoid.is_empty()
    }

    /// `analysis` is the finished one, of which `mv` may have been an earlier choice.
    fn accepts(&self, mv: G::Move, analysis: &Analysis<G::Move>) -> bool {
        let is_as_quick =
            analysis.best_move() == Some(mv) && self.wins_in.is_some_and(|moves| analysis.wins_within(moves));
        let wins_at_once = self.situation.winning_length(&[mv]).is_some();
        let is_wanted = self.wanted.is_empty() || self.wanted.contains(&mv);
        (is_wanted || is_as_quick || wins_at_once) && !self.avoid.contains(&mv)
    }

    fn wrong_move(&self, analysis: &Analysis<G::Move>) -> Option<String> {
        let position = self.situation.position();
        let name = |&mv: &G::Move| position.record_move(mv);
        match analysis.best_move() {
            _ if !self.judges_moves() => None,
            None => Some("there is no move".to_owned()),
            Some(mv) if self.accepts(mv, analysis) => None,
            Some(mv) if self.wanted.is_empty() || self.wanted.contains(&mv) => {
                Some(format!("{} is to be avoided", name(&mv)))
            }
            Some(mv) => {
                let wanted: Vec<_> = self.wanted.iter().map(name).collect();
                Some(format!("{} instead of {}", name(&mv), wanted.join(" or ")))
            }
        }
    }

    /// Where the file names no move, the engine's last choice is taken for the right one.
    fn right_from(&self, analysis: &Analysis<G::Move>) -> Option<u64> {
        let last = analysis.best_move()?;
        let is_right = |mv| if self.judges_moves() { self.accepts(mv, analysis) } else { mv == last };
        let first_right = analysis.best_move_changes.iter().rev().take_while(|&&(_, mv)| is_right(mv)).last();
        Some(first_right.map_or(analysis.nodes, |&(nodes, _)| nodes))
    }
}
