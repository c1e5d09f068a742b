//! Puts a problem to the exhaustive solver, or a puzzle to the prover.

use std::time::Duration;

use diarch_search::{Allowance, EngineError, Genre, MAX_PLY, ProblemSolver, Rules, Solvable, Stipulation};

use super::composer::Composer;
use super::referee::GameReferee;
use super::{Composition, Finding, Problem, Proof, Solved};
use crate::analysis::{Analysable, BuiltIn, Cancellation, Limits, Result, Situation};
use crate::record::Chess;

/// What is wanted beyond the keys and one line. Each takes time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    pub variations: bool,
    /// Also those that do not parry the threat.
    pub every_defence: bool,
    pub tries: bool,
}

/// How the exhaustive solver is to work.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub detail: Detail,
    pub hash_mb: usize,
    /// Whether to use every thread of the rayon pool that it is called in.
    pub is_parallel: bool,
}

/// With the nodes and the time that it took.
type Costed<M> = (Proof<M>, u64, Duration);

impl Problem {
    pub(in crate::puzzle) fn solve(
        self,
        root: &Chess,
        method: Method,
        limits: &Limits,
        cancellation: &Cancellation,
    ) -> Result<Costed<<Chess as Rules>::Move>> {
        let (stipulation, Method { detail, hash_mb, is_parallel }) = (self.stipulation, method);
        let allowance = Allowance { hash_mb, is_parallel, nodes: limits.nodes, time: limits.time };
        cancellation.run(|signals| {
            let solver = ProblemSolver::new(stipulation, allowance, signals).map_err(EngineError::from)?;
            let play = if stipulation.has_defence() {
                let detail = Detail { tries: detail.tries || self.wants_tries, ..detail };
                let composer = Composer { referee: &solver, stipulation, detail, is_parallel };
                let mut found = composer.find_keys(root);
                composer.add_play(root, &mut found);
                Solved::Tree(found)
            } else {
                let solutions = solver.solutions(root, stipulation.plies());
                let set_play = set_play_plies(stipulation).zip(root.after_pass());
                Solved::Lines {
                    solutions,
                    set_play: set_play.map(|(plies, passed)| solver.solutions(&passed, plies)),
                }
            };
            Ok((Proof { problem: self, play }, solver.nodes(), signals.elapsed()))
        })?
    }
}

fn set_play_plies(stipulation: Stipulation) -> Option<u32> {
    let plies = match stipulation.genre {
        Genre::Help => stipulation.plies() - 1,
        Genre::SeriesHelp => 1,
        _ => 0,
    };
    (stipulation.has_set_play && plies > 0).then_some(plies)
}

/// A win under the rules of the game. The stipulation is `limits.mate`, or else the shortest win's length.
pub(in crate::puzzle) fn prove<G: Analysable>(
    situation: &Situation<G>,
    engine: &BuiltIn<G>,
    limits: &Limits,
    detail: Detail,
) -> Result<Costed<G::Move>> {
    let (root, last_node) = (situation.position(), limits.nodes.unwrap_or(u64::MAX));
    let asked = limits.mate.or(limits.depth.map(|plies| plies.div_ceil(2)));
    let most = asked.unwrap_or(u32::MAX).min(MAX_PLY as u32 / 2);
    engine.with_prover(situation, limits, |prover, signals| {
        let referee = GameReferee { prover, winner: root.side_to_move(), last_node };
        let (finding, line) = shortest(&referee, &root, most);
        let moves = match finding {
            Finding::Shortest(moves) | Finding::AtLeast(moves) if limits.mate.is_none() => moves,
            _ => most,
        };
        let stipulation = Stipulation::directmate(moves);
        let composer = Composer { referee: &referee, stipulation, detail, is_parallel: engine.threads() > 1 };
        let mut found = match finding {
            Finding::AtLeast(_) => Composition::new(finding),
            _ => Composition { finding, line, ..composer.find_keys(&root) },
        };
        composer.add_play(&root, &mut found);
        (
            Proof { problem: Problem::new(stipulation), play: Solved::Tree(found) },
            referee.prover.nodes(),
            signals.elapsed(),
        )
    })
}

fn shortest<G: Analysable>(referee: &GameReferee<G>, root: &G, most: u32) -> (Finding, Vec<G::Move>) {
    let settled = (1..=most).find_map(|moves| match referee.prove(root, 2 * moves - 1) {
        Ok(line) => line.map(|line| (Finding::Shortest(moves), line)),
        Err(_) => Some((Finding::AtLeast(moves), Vec::new())),
    });
    settled.unwrap_or((Finding::NoWin(most), Vec::new()))
}
