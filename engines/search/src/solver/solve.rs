//! A search for the best move, followed by an attempt to prove what it has found.

use super::Solver;
use crate::engine::Engine;
use crate::game::{Evaluator, Game, Verdict};
use crate::limits::{Limits, Purpose};
use crate::playthrough::Playthrough;
use crate::prover::{Claim, Proof};
use crate::report::{Observer, Outcome};
use crate::score::{MAX_PLY, Score};
use crate::signals::Signals;

/// The prover is left at least one part in so many of the nodes and the time.
const PROVER_PARTS: u32 = 32;
/// Enough for most wins in two moves, whose quiet sacrifices the search would prune.
const GLANCE_NODES: u64 = 3000;
/// One part in so many goes to the attack score first, or so many nodes if only the depth is limited.
const ATTACK_PARTS: u32 = 16;
const ATTACK_NODES: u64 = 50_000;
/// Where the search has seen a forced result, the prover gets at least this much of what is left.
const PROOF_NODES: u64 = 200_000;

impl<G: Game, E: Evaluator<G>> Engine<G, E> {
    /// Like [`Self::search`], but the outcome has a verdict wherever one could be proved, and a forced
    /// result always comes with its whole line.
    pub fn solve(
        &mut self,
        game: &Playthrough<G>,
        limits: &Limits<G::Move>,
        signals: &Signals,
        observer: Option<Observer<G::Move>>,
    ) -> Outcome<G::Move> {
        self.begin_search();
        let mut solver = Solver::new(self, game, limits, signals, observer);
        solver.exhaust(3, GLANCE_NODES.min(solver.nodes_left() / u64::from(PROVER_PARTS)));
        if solver.forced.is_none() || limits.multi_pv > 1 {
            if G::HAS_ATTACK_SCORE && solver.forced.is_none() {
                solver.try_attack();
            }
            let left = solver.nodes_left();
            let outcome = solver.search(&Limits {
                purpose: if limits.purpose.is_solving() { limits.purpose } else { Purpose::Solve },
                nodes: limits.nodes.map(|_| left - left / u64::from(PROVER_PARTS)),
                exact_time: limits.exact_time.map(|time| time - time / PROVER_PARTS),
                ..limits.clone()
            });
            let is_open = outcome.verdict.is_none() || solver.forced.is_some();
            if let Some(best) = outcome.lines.first().filter(|_| is_open) {
                solver.test(best.score);
            }
        }
        solver.conclude()
    }
}

impl<G: Game, E: Evaluator<G>> Solver<'_, G, E> {
    /// A short turn for the two best methods of the mate search, since the network misses most composed mates.
    fn try_attack(&mut self) {
        let exact_time = self.limits.exact_time.map(|time| time / ATTACK_PARTS);
        let nodes = self.limits.nodes.map(|nodes| nodes / u64::from(ATTACK_PARTS));
        let nodes = nodes.or(exact_time.is_none().then_some(ATTACK_NODES));
        let spent =
            self.search(&Limits { purpose: Purpose::Attack, nodes, exact_time, ..self.limits.clone() });
        if self.forced.is_none() {
            self.prove(self.mover(), Some(MAX_PLY as u32), spent.effort.nodes / 4);
        }
    }

    /// Tries to prove what `score` suggests.
    fn test(&mut self, score: Score) {
        let searched = self.searched.nodes;
        let is_forced = score.is_decisive() || self.forced.is_some();
        let nodes = if is_forced { PROOF_NODES.max(4 * searched) } else { GLANCE_NODES.max(searched / 16) };
        let favourite = if score > Score::DRAW { self.mover() } else { !self.mover() };
        if self.forced.is_some() {
            self.confirm(nodes);
            let most = self.moves_to_win().unwrap_or(0);
            self.exhaust(most, searched.max(GLANCE_NODES));
        } else if self.prove(favourite, score.plies_to_end(), nodes) == (Proof::Refuted { for_good: true })
            && self.prove(!favourite, None, nodes) == (Proof::Refuted { for_good: true })
            && self.keeps_the_draw(nodes)
        {
            self.opinion[0].score = Score::DRAW;
            self.verdict = Some(Verdict::Draw);
        }
    }

    fn keeps_the_draw(&self, nodes: u64) -> bool {
        let first_moves = Some(&self.opinion[0].moves[..1]);
        let claim = Claim { winner: !self.mover(), within: None, first_moves };
        self.put_to_prover(claim, nodes) == Proof::Refuted { for_good: true }
    }
}
