//! Puts a puzzle to an engine, and compares what it says with the file's answer.

use diarch_search::Ending;

use super::Puzzle;
use crate::adviser::{Advised, Adviser, Opinion, Situation, Terms, describe};
use crate::client::Score;

#[derive(Clone, Debug)]
pub struct Attempt<M> {
    /// Of the first position, with the cost of the whole line.
    pub opinion: Opinion<M>,
    /// None if the file gives no answer.
    pub solved: Option<bool>,
    /// What was wrong, in words.
    pub failure: Option<String>,
    /// The nodes from which the move stayed right, at the turn that took longest.
    pub right_from: Option<u64>,
    /// What the move scores, and the most that any does.
    pub points: Option<(u32, u32)>,
}

impl<M> Attempt<M> {
    /// For an engine that gave no answer.
    pub fn forfeited(cause: String) -> Self {
        Self {
            opinion: Opinion::default(),
            solved: Some(false),
            failure: Some(cause),
            right_from: None,
            points: None,
        }
    }
}

impl<G: Advised> Puzzle<G> {
    pub fn attempt(&self, adviser: &mut dyn Adviser<G>, terms: &Terms) -> anyhow::Result<Attempt<G::Move>> {
        let (answer, opinion) = (&self.answer, adviser.advise(&self.situation, terms)?);
        let wanted = answer.line.first().map_or(&answer.best[..], std::slice::from_ref);
        let is_right = |mv| accepts(&self.situation, wanted, mv) && !answer.avoid.contains(&mv);
        let judges_moves = !wanted.is_empty() || !answer.avoid.is_empty();
        let failure = match opinion.best_move() {
            Some(mv) if judges_moves && !is_right(mv) => {
                Some(wrong_move(&self.situation.position(), mv, wanted))
            }
            None if judges_moves => Some("there is no move".to_owned()),
            _ => self.wrong_score(&opinion),
        };
        let first_move = opinion.best_move();
        let right_from =
            right_from(&opinion, |mv| if judges_moves { is_right(mv) } else { Some(mv) == first_move });
        let scored = answer.points.iter().find(|&&(mv, _)| Some(mv) == first_move).map_or(0, |mark| mark.1);
        let points = answer.points.iter().map(|mark| mark.1).max().map(|most| (scored, most));
        let mut attempt = Attempt { opinion, solved: None, failure, right_from, points };
        self.play_on(&mut attempt, adviser, terms)?;
        if judges_moves || answer.mate.is_some() || answer.verdict.is_some() {
            attempt.solved = Some(attempt.failure.is_none());
        }
        attempt.right_from.take_if(|_| attempt.failure.is_some());
        Ok(attempt)
    }

    fn wrong_score(&self, opinion: &Opinion<G::Move>) -> Option<String> {
        let found = opinion.score.map_or("no score".to_owned(), describe);
        let meets =
            |wanted: i32, moves: i32| moves.signum() == wanted.signum() && moves.abs() <= wanted.abs();
        match (self.answer.mate, self.answer.verdict) {
            (Some(wanted), _) if !opinion.mate().is_some_and(|moves| meets(wanted, moves)) => {
                Some(format!("{found}, but the file says it {}", describe(Score::Mate(wanted))))
            }
            (_, Some(wanted)) if opinion.verdict(&G::SCALE) != Some(wanted) => {
                let proof =
                    opinion.certainty.map_or(String::new(), |verdict| format!(", a proven {verdict}"));
                Some(format!("{found}{proof}, but the file says {wanted}"))
            }
            _ => None,
        }
    }

    /// Plays the file's replies for as long as the engine finds the file's moves.
    fn play_on(
        &self,
        attempt: &mut Attempt<G::Move>,
        adviser: &mut dyn Adviser<G>,
        terms: &Terms,
    ) -> anyhow::Result<()> {
        let (line, mut last_move) = (&self.answer.line, attempt.opinion.best_move());
        for ply in (2..line.len()).step_by(2) {
            // Another move than the file's was right only if it ended the game.
            if attempt.failure.is_some() || last_move != Some(line[ply - 2]) {
                break;
            }
            let (situation, wanted) = (self.situation.after(&line[..ply]), &line[ply..=ply]);
            let (later, whole) = (adviser.advise(&situation, terms)?, &mut attempt.opinion);
            (whole.nodes, whole.elapsed) = (whole.nodes + later.nodes, whole.elapsed + later.elapsed);
            if whole.mate().is_none() {
                whole.line = [&line[..ply], &later.line].concat();
            }
            attempt.right_from =
                attempt.right_from.max(right_from(&later, |mv| accepts(&situation, wanted, mv)));
            last_move = later.best_move();
            if let Some(mv) = last_move.filter(|&mv| !accepts(&situation, wanted, mv)) {
                attempt.failure =
                    Some(format!("move {}: {}", ply / 2 + 1, wrong_move(&situation.position(), mv, wanted)));
            }
        }
        Ok(())
    }
}

/// A move that wins on the spot is always right.
fn accepts<G: Advised>(situation: &Situation<G>, wanted: &[G::Move], mv: G::Move) -> bool {
    wanted.is_empty() || wanted.contains(&mv) || situation.after(&[mv]).game().ending() == Some(Ending::Loss)
}

fn right_from<M: Copy>(opinion: &Opinion<M>, is_right: impl Fn(M) -> bool) -> Option<u64> {
    let first_right = opinion.choices.iter().rev().take_while(|&&(_, mv)| is_right(mv)).last();
    first_right.map(|&(nodes, _)| nodes).or(opinion.best_move().map(|_| opinion.nodes))
}

fn wrong_move<G: Advised>(position: &G, mv: G::Move, wanted: &[G::Move]) -> String {
    let names: Vec<_> = wanted.iter().map(|&mv| position.record_move(mv)).collect();
    if wanted.is_empty() || wanted.contains(&mv) {
        format!("{} is to be avoided", position.record_move(mv))
    } else {
        format!("{} instead of {}", position.record_move(mv), names.join(" or "))
    }
}
