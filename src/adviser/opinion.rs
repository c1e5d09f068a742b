//! What an engine says of a position, and what its score means.

use std::time::Duration;

use diarch_search::{Ending, Playthrough, Rules, Verdict};

use crate::client::Score;

/// Scores from here up stand for a win in the endgame tables.
const TABLE_WIN: i32 = 19_000;

/// A game's scores, in hundredths.
pub struct Scale {
    /// From here up a position is taken to be won.
    pub win: i32,
    /// Up to here it is taken to be drawn.
    pub draw: i32,
    /// The log-odds of a person's winning that each hundredth is worth.
    pub steepness: f64,
}

impl Scale {
    pub fn verdict(&self, score: Score) -> Option<Verdict> {
        match score {
            Score::Mate(1..) => Some(Verdict::Win),
            Score::Mate(_) => Some(Verdict::Loss),
            Score::Cp(value) if value >= self.win => Some(Verdict::Win),
            Score::Cp(value) if value <= -self.win => Some(Verdict::Loss),
            Score::Cp(value) => (value.abs() <= self.draw).then_some(Verdict::Draw),
        }
    }

    /// From 0 to 1.
    pub fn winning_chances(&self, score: Score) -> f64 {
        match score {
            Score::Mate(moves) => f64::from(moves > 0),
            Score::Cp(value) => 1.0 / (1.0 + (-self.steepness * f64::from(value)).exp()),
        }
    }
}

/// All of it is for the side to move.
#[derive(Clone, Debug)]
pub struct Opinion<M> {
    /// The move, and what is expected to follow.
    pub line: Vec<M>,
    pub score: Option<Score>,
    /// The result, if it is certain against every defence.
    pub certainty: Option<Verdict>,
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    /// Each change of mind, with the nodes searched by then.
    pub choices: Vec<(u64, M)>,
}

impl<M> Default for Opinion<M> {
    fn default() -> Self {
        let (line, choices) = (Vec::new(), Vec::new());
        Self { line, score: None, certainty: None, depth: 0, nodes: 0, elapsed: Duration::ZERO, choices }
    }
}

impl<M: Copy> Opinion<M> {
    /// What the rules say where nothing is left to play.
    pub fn of_finished<G: Rules<Move = M>>(game: &Playthrough<G>) -> Option<Self> {
        let (score, verdict) = match game.ending()? {
            Ending::Loss => (Score::Mate(0), Verdict::Loss),
            _ => (Score::Cp(0), Verdict::Draw),
        };
        Some(Self { score: Some(score), certainty: Some(verdict), ..Self::default() })
    }

    pub fn best_move(&self) -> Option<M> {
        self.line.first().copied()
    }

    pub fn verdict(&self, scale: &Scale) -> Option<Verdict> {
        self.certainty.or_else(|| scale.verdict(self.score?))
    }

    pub fn mate(&self) -> Option<i32> {
        match self.score? {
            Score::Mate(moves) => Some(moves),
            Score::Cp(_) => None,
        }
    }
}

/// A score in a word or three.
pub fn describe(score: Score) -> String {
    match score {
        Score::Mate(0) => "lost".to_owned(),
        Score::Mate(moves @ 1..) => format!("wins in {moves}"),
        Score::Mate(moves) => format!("loses in {}", moves.unsigned_abs()),
        Score::Cp(TABLE_WIN..) => "table win".to_owned(),
        Score::Cp(value) if value <= -TABLE_WIN => "table loss".to_owned(),
        Score::Cp(value) => format!("{:+.2}", f64::from(value) / 100.0),
    }
}
