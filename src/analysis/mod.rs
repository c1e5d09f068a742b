//! Reviewing a game: a score for every position, and a judgement of every move.

mod annotate;
mod judgement;
mod report;

use anyhow::Result;
use diarch_search::{Side, Verdict};

pub use self::judgement::Mark;
pub use self::report::Report;
use crate::adviser::{Advised, Adviser, Opinion, Situation, Terms};
use crate::client::Score;
use crate::puzzle::{Answer, Puzzle};
use crate::record::{Ply, Record};

pub struct Review<G: Advised> {
    record: Record<G>,
    /// Of the position before each ply, and of the last.
    opinions: Vec<(G, Opinion<G::Move>)>,
}

impl<G: Advised> Review<G> {
    /// It goes from the last position to the first, so that what the game showed later is known earlier.
    pub fn of(record: Record<G>, adviser: &mut dyn Adviser<G>, terms: &Terms) -> Result<Self> {
        let mut opinions = Vec::new();
        let positions: Vec<_> =
            record.plies().map(|(position, _)| position).chain([record.final_position()]).collect();
        for played in (0..=record.line.plies.len()).rev() {
            let situation = situation_after(&record.line.plies[..played], &positions);
            let game = situation.game();
            // A draw that the players did not claim has not ended their game.
            let is_over = played == record.line.plies.len() || game.position().count_moves() == 0;
            let finished = Opinion::of_finished(&game).filter(|_| is_over);
            opinions
                .push((*game.position(), finished.map_or_else(|| adviser.advise(&situation, terms), Ok)?));
        }
        opinions.reverse();
        Ok(Self { record, opinions })
    }

    fn mover(&self, ply: usize) -> Side {
        self.opinions[ply].0.side_to_move()
    }

    /// The score before `ply`, for `side`. An engine that gives none is taken to see a level game.
    fn score(&self, ply: usize, side: Side) -> Score {
        match self.opinions[ply].1.score.unwrap_or(Score::Cp(0)) {
            score if self.mover(ply) == side => score,
            Score::Cp(value) => Score::Cp(value.saturating_neg()),
            // The mate has just been given.
            Score::Mate(0) => Score::Mate(1),
            Score::Mate(moves) => Score::Mate(moves.saturating_neg()),
        }
    }

    pub fn plays_as(&self, name: &str) -> Vec<Side> {
        let is_named = |side: &Side| {
            let player = self.record.tags.get(G::PLAYER_TAGS[side.index()]);
            player.is_some_and(|player| player.to_lowercase() == name.trim().to_lowercase())
        };
        Side::BOTH.into_iter().filter(is_named).collect()
    }

    /// The positions in which one of `sides` had a win and let it go, each with its solution.
    pub fn missed_wins(&self, sides: &[Side]) -> impl Iterator<Item = (Puzzle<G>, &Opinion<G::Move>)> {
        let is_missed = |&ply: &usize| {
            let side = self.mover(ply);
            let is_won = |ply| G::SCALE.verdict(self.score(ply, side)) == Some(Verdict::Win);
            sides.contains(&side) && is_won(ply) && !is_won(ply + 1) && self.mark(ply) >= Some(Mark::Mistake)
        };
        (0..self.record.line.plies.len()).filter(is_missed).map(|ply| {
            let (position, solution) = &self.opinions[ply];
            let id = format!("{}, move {}", self.title(), self.move_number(ply));
            (Puzzle::new(id, Situation::new(*position), Answer::default()), solution)
        })
    }

    pub fn title(&self) -> String {
        G::PLAYER_TAGS.map(|tag| self.record.tags.get(tag).unwrap_or("?")).join(" - ")
    }

    fn move_number(&self, ply: usize) -> usize {
        self.record.start.first_move_number() as usize + (ply + self.record.start.side_to_move().index()) / 2
    }
}

/// Only as much of the past as the draw rules look at. Nothing repeats across a null move.
fn situation_after<G: Advised>(played: &[Ply<G::Move>], positions: &[G]) -> Situation<G> {
    let recent = played.iter().rev().take(G::REVERSIBLE_LIMIT as usize);
    let mut moves: Vec<_> = recent.map_while(|ply| ply.mv).collect();
    moves.reverse();
    Situation { start: positions[played.len() - moves.len()], moves }
}
