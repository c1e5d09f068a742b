//! The mate search. No one method finds most mates, so four take turns, in rounds that grow longer.

use super::Solver;
use crate::engine::Engine;
use crate::game::{Evaluator, Game};
use crate::limits::{Limits, Purpose};
use crate::playthrough::Playthrough;
use crate::prover::Proof;
use crate::report::{Observer, Outcome};
use crate::score::MAX_PLY;
use crate::signals::Signals;

const FIRST_ROUND_NODES: u64 = 4096;
const GROWTH: u64 = 3;
const MOST_MOVES: u32 = MAX_PLY as u32 / 2 - 1;

/// What a mate search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MateGoal {
    /// It stops at the first win in at most so many moves.
    AnyWin(u32),
    /// It then looks for shorter ones, until the limits or until `average_time` has passed.
    ShortestWin(u32),
}

impl<G: Game, E: Evaluator<G>> Engine<G, E> {
    /// Like [`Self::search`], but better at finding forced wins, and worse at all else. A win always comes
    /// with its whole line.
    pub fn search_mate(
        &mut self,
        game: &Playthrough<G>,
        goal: MateGoal,
        limits: &Limits<G::Move>,
        signals: &Signals,
        observer: Option<Observer<G::Move>>,
    ) -> Outcome<G::Move> {
        self.begin_search();
        let settles_after = limits.average_time;
        let limits = Limits { average_time: None, ..limits.clone() };
        let mut solver = Solver::new(self, game, &limits, signals, observer);
        let mut round = FIRST_ROUND_NODES;
        loop {
            // A last round that is cut short would leave out the methods that come late in it.
            let left = solver.nodes_left();
            let goes_on = solver.mate_search_round(goal, if left / GROWTH < round { left } else { round });
            let is_content =
                solver.forced.is_some() && settles_after.is_some_and(|time| signals.elapsed() > time);
            if goes_on.is_none() || is_content {
                break;
            }
            round = round.saturating_mul(GROWTH);
        }
        let has_searched = solver.opinion.first().is_some_and(|line| line.depth > 0);
        if !has_searched && (solver.forced.is_none() || limits.multi_pv > 1) {
            solver.search_for(goal, Purpose::Solve, FIRST_ROUND_NODES);
        }
        solver.conclude()
    }
}

impl<G: Game, E: Evaluator<G>> Solver<'_, G, E> {
    /// `None` once the mate search is over.
    fn mate_search_round(&mut self, goal: MateGoal, nodes: u64) -> Option<()> {
        let tuning = self.engine.tuning();
        let share = |part: i32| (nodes / 256).saturating_mul(part as u64).max(nodes.min(64));
        self.exhaust(self.wanted_moves(goal)?, share(tuning.mate_exhaustive_share));

        self.wanted_moves(goal)?;
        let gave_up = self.search_for(goal, Purpose::Mate, share(tuning.mate_network_share));
        if G::HAS_ATTACK_SCORE && self.wanted_moves(goal).is_some() {
            self.search_for(goal, Purpose::Attack, share(tuning.mate_attack_share));
        }

        let last_node = self.prover.nodes().saturating_add(share(tuning.mate_prover_share));
        self.confirm(share(tuning.mate_prover_share));
        while self.prover.nodes() < last_node {
            let (moves, known) = (self.wanted_moves(goal)?, self.moves_to_win());
            let proof = self.prove(self.mover(), Some(2 * moves - 1), last_node - self.prover.nodes());
            if let Proof::Refuted { .. } = proof {
                self.least_moves = moves + 1;
            } else if self.moves_to_win() == known {
                break;
            }
        }
        self.wanted_moves(goal).filter(|_| !gave_up).map(drop)
    }

    /// The most moves that a new win may take to be of interest, or none if the mate search is over.
    fn wanted_moves(&self, goal: MateGoal) -> Option<u32> {
        let most = match (goal, self.moves_to_win()) {
            (MateGoal::AnyWin(most), Some(found)) if found <= most => return None,
            (MateGoal::ShortestWin(most), Some(found)) => most.min(found - 1),
            (MateGoal::AnyWin(most) | MateGoal::ShortestWin(most), _) => most,
        };
        let is_lost = self.verdict.is_some() && self.moves_to_win().is_none();
        Some(most.min(MOST_MOVES)).filter(|&most| most >= self.least_moves && !is_lost && !self.is_spent())
    }

    /// Whether the search gave up by a limit other than its nodes.
    fn search_for(&mut self, goal: MateGoal, purpose: Purpose, nodes: u64) -> bool {
        let nodes = nodes.min(self.nodes_left());
        let win_in = if let MateGoal::AnyWin(most) = goal { Some(most) } else { None };
        let limits = Limits { purpose, win_in, nodes: Some(nodes), infinite: false, ..self.limits.clone() };
        let ended_early = self.search(&limits).effort.nodes < nodes;
        ended_early && (win_in.is_some() && self.forced.is_none() || limits.depth.is_some())
    }
}
