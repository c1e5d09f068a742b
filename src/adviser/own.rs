//! diarch as an adviser.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use diarch_nnue::NetworkEvaluator;
use diarch_search::{Engine, Limits, MAX_PLY, Progress, Quarry, Signals};

use super::{Advised, Adviser, Opinion, Situation, Terms};
use crate::client::Score;

/// A table larger than this would only take longer to clear.
const BYTES_PER_NODE: u64 = 48;

pub struct Own<G: Advised> {
    pub engine: Engine<G>,
}

impl Terms {
    pub fn limits<M>(&self) -> Limits<M> {
        Limits { exact_time: self.time, nodes: self.nodes, depth: self.depth, ..Limits::default() }
    }
}

impl<G: Advised> Own<G> {
    /// With one thread it searches on its caller's, which needs the stack for that.
    pub fn new(terms: &Terms) -> Result<Self> {
        let useful_mb = terms.nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(BYTES_PER_NODE) >> 20);
        // The prover takes the other half.
        let hash_mb = (terms.hash_mb as u64 / 2).min(useful_mb).max(1) as usize;
        let evaluator = NetworkEvaluator::new(Engine::<G>::load_network(Path::new(""))?, MAX_PLY + 1)?;
        let mut engine = Engine::on_this_thread(evaluator, hash_mb)?;
        if terms.threads > 1 {
            engine.set_threads(terms.threads)?;
        }
        engine.set_tables(G::tables(&terms.tables).clone());
        Ok(Self { engine })
    }

    /// The opinion of only `moves`, if there are any. With `mate` it comes from the mate mode.
    pub fn advise_among(
        &mut self,
        situation: &Situation<G>,
        moves: Option<Vec<G::Move>>,
        mate: Option<u32>,
        terms: &Terms,
    ) -> Opinion<G::Move> {
        let (game, signals, choices) = (situation.game(), Signals::start(), Mutex::new(Vec::new()));
        let observer = |progress: Progress<G::Move>| {
            let mut choices = choices.lock().unwrap_or_else(PoisonError::into_inner);
            if let Progress::Lines([best, ..], effort) = progress
                && choices.last().is_none_or(|&(_, mv)| mv != best.moves[0])
            {
                choices.push((effort.nodes, best.moves[0]));
            }
        };
        let limits = Limits { root_moves: moves, ..terms.limits() };
        let outcome = match mate {
            Some(most) => {
                let limits = Limits { average_time: terms.content_after, ..limits };
                self.engine.hunt(&game, Quarry::ShortestWin(most), &limits, &signals, Some(&observer))
            }
            None => self.engine.solve(&game, &limits, &signals, Some(&observer)),
        };
        let Some(best) = outcome.lines.into_iter().next() else {
            return Opinion::of_finished(&game).unwrap_or_default();
        };
        let score = best.score.moves_to_end().map_or(Score::Cp(best.score.hundredths(G::UNIT)), Score::Mate);
        Opinion {
            line: best.moves,
            score: Some(score),
            certainty: outcome.verdict,
            depth: best.depth,
            nodes: outcome.effort.nodes,
            elapsed: outcome.effort.elapsed,
            choices: choices.into_inner().unwrap_or_else(PoisonError::into_inner),
        }
    }
}

impl<G: Advised> Adviser<G> for Own<G> {
    fn advise(&mut self, situation: &Situation<G>, terms: &Terms) -> Result<Opinion<G::Move>> {
        Ok(self.advise_among(situation, None, terms.mate, terms))
    }
}
