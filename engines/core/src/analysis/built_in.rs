//! diarch's own search and prover as an analysis engine.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use diarch_nnue::NetworkEvaluator;
use diarch_search::{Engine, EngineError, MAX_PLY, MateGoal, Progress, Prover, Signals, Verdict};

use super::{Analysable, Analysis, AnalysisEngine, Cancellation, Limits, Result, Score, Situation};

/// A transposition table larger than this would only take longer to clear.
const BYTES_PER_NODE: u64 = 48;

/// What the engine may use for one position.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// Half is for the search and half for the prover.
    pub hash_mb: usize,
    /// With one, the search runs on its caller's thread, which needs [`diarch_search::STACK_BYTES`].
    pub threads: usize,
}

impl Resources {
    /// With no more memory than `limits` can fill.
    pub fn trimmed_to(self, limits: &Limits) -> Self {
        let useful_mb =
            limits.nodes.map_or(u64::MAX, |nodes| (nodes.saturating_mul(BYTES_PER_NODE) >> 20) * 2);
        Self { hash_mb: useful_mb.min(self.hash_mb as u64) as usize, ..self }
    }
}

pub struct BuiltIn<G: Analysable> {
    engine: Engine<G>,
    cancellation: Cancellation,
}

impl<G: Analysable> BuiltIn<G> {
    pub fn new(resources: Resources, tables: Arc<G::Tablebases>, cancellation: Cancellation) -> Result<Self> {
        let start = || -> std::result::Result<_, EngineError> {
            let evaluator = NetworkEvaluator::new(Engine::<G>::load_network(Path::new(""))?, MAX_PLY + 1)?;
            let mut engine = Engine::on_this_thread(evaluator, (resources.hash_mb / 2).max(1))?;
            if resources.threads > 1 {
                engine.set_threads(resources.threads)?;
            }
            engine.set_tablebases(tables);
            Ok(engine)
        };
        Ok(Self { engine: start()?, cancellation })
    }

    /// Forgets all earlier positions, so that on one thread a result does not depend on them.
    pub fn clear(&mut self) {
        self.engine.clear();
    }

    pub(crate) fn threads(&self) -> usize {
        self.engine.threads()
    }

    /// The best move that is not among `excluded`. Its line is empty if there is none.
    pub fn analyse_without(
        &mut self,
        situation: &Situation<G>,
        excluded: &[G::Move],
        limits: &Limits,
    ) -> Result<Analysis<G::Move>> {
        let game = situation.game();
        let others = game.position().legal_moves().into_iter().filter(|mv| !excluded.contains(mv));
        let root_moves = (!excluded.is_empty()).then(|| others.collect());
        let search_limits = diarch_search::Limits { root_moves, ..limits.for_search() };
        let changes = Mutex::new(Vec::new());
        let observer = |progress: Progress<G::Move>| {
            let mut changes = changes.lock().unwrap_or_else(PoisonError::into_inner);
            if let Progress::Lines([best, ..], effort) = progress
                && changes.last().is_none_or(|&(_, mv)| mv != best.moves[0])
            {
                changes.push((effort.nodes, best.moves[0]));
            }
        };
        let outcome = self.cancellation.run(|signals| match limits.mate {
            Some(most) => {
                let limits = diarch_search::Limits { average_time: limits.shorten_until, ..search_limits };
                self.engine.search_mate(&game, MateGoal::ShortestWin(most), &limits, signals, Some(&observer))
            }
            None => self.engine.solve(&game, &search_limits, signals, Some(&observer)),
        })?;
        let Some(best) = outcome.lines.into_iter().next() else {
            return Ok(Analysis::of_finished(&game).unwrap_or_default());
        };
        let score = best.score.moves_to_end().map_or(Score::Cp(best.score.hundredths(G::UNIT)), Score::Mate);
        Ok(Analysis {
            line: best.moves,
            score: Some(score),
            proven: outcome.verdict,
            depth: best.depth,
            nodes: outcome.effort.nodes,
            elapsed: outcome.effort.elapsed,
            best_move_changes: changes.into_inner().unwrap_or_else(PoisonError::into_inner),
        })
    }

    /// The best `count` moves, best first. Each comes from a search of the moves that are left, with an
    /// equal share of the limits, so each has its own proof and its own verdict from the tables.
    pub fn multipv(
        &mut self,
        situation: &Situation<G>,
        count: u32,
        limits: &Limits,
    ) -> Result<Vec<Analysis<G::Move>>> {
        let count = count.min(situation.position().count_moves() as u32);
        let mut lines: Vec<Analysis<_>> = Vec::new();
        for _ in 0..count {
            let taken: Vec<_> = lines.iter().filter_map(Analysis::best_move).collect();
            lines.push(self.analyse_without(situation, &taken, &limits.shared_by(count))?);
        }
        // Where every move loses, a later one seems to last longer only because its end was not found.
        if lines.first().is_some_and(|best| best.proven != Some(Verdict::Loss)) {
            lines.sort_by_key(|line| Reverse(line.score));
        }
        Ok(lines)
    }

    /// Lends the prover to `work`, which has to keep to the node limit itself.
    pub(crate) fn with_prover<T>(
        &self,
        situation: &Situation<G>,
        limits: &Limits,
        work: impl FnOnce(Prover<G>, &Signals) -> T,
    ) -> Result<T> {
        let (game, limits) = (situation.game(), limits.for_search());
        self.cancellation.run(|signals| work(self.engine.prover(&game, &limits, signals), signals))
    }
}

impl<G: Analysable> AnalysisEngine<G> for BuiltIn<G> {
    fn analyse(&mut self, situation: &Situation<G>, limits: &Limits) -> Result<Analysis<G::Move>> {
        self.analyse_without(situation, &[], limits)
    }
}
