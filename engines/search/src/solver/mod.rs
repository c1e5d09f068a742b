//! The solver asks what is true of a position rather than what to play in it. The search and the prover take
//! turns, and all their nodes count towards one limit.

mod mate_search;
mod solve;

use std::sync::{Mutex, PoisonError};

pub use self::mate_search::MateGoal;
use crate::clock::Budget;
use crate::engine::Engine;
use crate::game::{Evaluator, Game, Verdict};
use crate::limits::{Limits, Purpose};
use crate::playthrough::{Ending, Playthrough};
use crate::prover::{Claim, Proof, Prover};
use crate::report::{Effort, Line, Observer, Outcome, Progress};
use crate::rules::Side;
use crate::score::{Bound, Score};
use crate::signals::Signals;
use crate::tablebase::{play_out, rank_moves};

struct Solver<'a, G: Game, E> {
    engine: &'a Engine<G, E>,
    game: &'a Playthrough<G>,
    limits: &'a Limits<G::Move>,
    signals: &'a Signals,
    observer: Option<Observer<'a, G::Move>>,
    prover: Prover<'a, G>,
    /// The work of the finished searches.
    searched: Effort,
    /// The best lines by the network's judgement.
    opinion: Vec<Line<G::Move>>,
    /// The best line that runs to the end of the game, or that has been proved.
    forced: Option<Line<G::Move>>,
    /// What is certain of that line, or else of the position.
    verdict: Option<Verdict>,
    /// The mover has no win in fewer moves.
    least_moves: u32,
}

impl<'a, G: Game, E: Evaluator<G>> Solver<'a, G, E> {
    fn new(
        engine: &'a Engine<G, E>,
        game: &'a Playthrough<G>,
        limits: &'a Limits<G::Move>,
        signals: &'a Signals,
        observer: Option<Observer<'a, G::Move>>,
    ) -> Self {
        let prover = engine.prover(game, limits, signals);
        let (searched, opinion) = (Effort::default(), Vec::new());
        let (forced, verdict, least_moves) = (None, None, 1);
        Self {
            engine,
            game,
            limits,
            signals,
            observer,
            prover,
            searched,
            opinion,
            forced,
            verdict,
            least_moves,
        }
    }

    fn mover(&self) -> Side {
        self.game.position().side_to_move()
    }

    fn effort(&self) -> Effort {
        let nodes = self.searched.nodes + self.prover.nodes();
        Effort { nodes, elapsed: self.signals.elapsed(), ..self.searched }
    }

    fn nodes_left(&self) -> u64 {
        self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(self.effort().nodes))
    }

    fn is_spent(&self) -> bool {
        self.nodes_left() == 0 || Budget::new(self.limits, &G::TUNING).must_stop(self.signals)
    }

    /// The length of the best win so far, in the mover's moves.
    fn moves_to_win(&self) -> Option<u32> {
        self.forced.as_ref()?.score.moves_to_end()?.try_into().ok()
    }

    /// Searches, and keeps the best line to the end of the game that any iteration has shown.
    fn search(&mut self, limits: &Limits<G::Move>) -> Outcome<G::Move> {
        let (before, found) = (self.effort(), Mutex::new(None::<Line<G::Move>>));
        let depth_reached = self.opinion.first().map_or(0, |line| line.depth);
        let is_opinion = limits.purpose != Purpose::Attack;
        let total = |effort: Effort| Effort {
            nodes: before.nodes + effort.nodes,
            tablebase_hits: before.tablebase_hits + effort.tablebase_hits,
            ..effort
        };
        let listen = |progress: Progress<G::Move>| match progress {
            Progress::Lines(lines, effort) => {
                let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
                if runs_to_the_end(self.game, &lines[0]) && improves(&lines[0], found.as_ref()) {
                    *found = Some(Line { bound: Bound::Exact, ..lines[0].clone() });
                } else if is_opinion
                    && self.forced.is_none()
                    && found.is_none()
                    && lines[0].depth > depth_reached
                {
                    let lines: Vec<_> = lines.iter().map(|line| self.without_false_claim(line)).collect();
                    self.tell(Progress::Lines(&lines, total(effort)));
                }
            }
            Progress::Heartbeat(effort) => self.tell(Progress::Heartbeat(total(effort))),
            Progress::RootMove { .. } => {}
        };
        let outcome = self.engine.run(self.game, limits, self.signals, Some(&listen));
        self.searched = Effort { nodes: self.searched.nodes + outcome.effort.nodes, ..total(outcome.effort) };
        if is_opinion && outcome.lines.first().is_some_and(|line| line.depth >= depth_reached) {
            self.opinion.clone_from(&outcome.lines);
        }
        let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = found.filter(|line| improves(line, self.forced.as_ref())) {
            self.adopt(line, None);
        }
        outcome
    }

    fn put_to_prover(&self, claim: Claim<G::Move>, nodes: u64) -> Proof<G::Move> {
        let last_node = self.prover.nodes().saturating_add(nodes.min(self.nodes_left()));
        self.prover.prove(self.game.position(), claim, last_node)
    }

    /// Spends at most `nodes` on a claim, and adopts the line if it is proved.
    fn prove(&mut self, winner: Side, within: Option<u32>, nodes: u64) -> Proof<G::Move> {
        let claim = Claim { winner, within, first_moves: self.limits.root_moves.as_deref() };
        let proof = self.put_to_prover(claim, nodes);
        if let Proof::Won(moves) = &proof
            && !moves.is_empty()
        {
            let has_length = within.is_some() || !self.prover.has_used_tablebases();
            let score = if has_length { Score::win_in(moves.len()) } else { Score::tablebase_win_in(0) };
            let (score, verdict) =
                if winner == self.mover() { (score, Verdict::Win) } else { (-score, Verdict::Loss) };
            let (depth, moves) = (moves.len() as u32, moves.clone());
            self.adopt(
                Line { depth, selective_depth: depth, score, bound: Bound::Exact, moves, tablebase: None },
                Some(verdict),
            );
        }
        proof
    }

    /// Has the prover check the line that a search has found.
    fn confirm(&mut self, nodes: u64) {
        let Some(score) = self.forced.as_ref().filter(|_| self.verdict.is_none()).map(|line| line.score)
        else {
            return;
        };
        let winner = if score.is_win() { self.mover() } else { !self.mover() };
        if let Proof::Refuted { .. } = self.prove(winner, score.plies_to_end(), nodes) {
            // The transposition table's short keys have misled the search.
            self.forced = None;
        }
    }

    /// Tries every line for ever longer wins, of up to `most` moves. The first that it finds is the shortest.
    fn exhaust(&mut self, most: u32, nodes: u64) {
        let last_node = self.prover.nodes().saturating_add(nodes);
        while self.least_moves <= most && !self.is_shortest() {
            let nodes = last_node.saturating_sub(self.prover.nodes());
            match self.prove(self.mover(), Some(2 * self.least_moves - 1), nodes) {
                Proof::Refuted { for_good: true } => self.least_moves = u32::MAX,
                Proof::Refuted { for_good: false } => self.least_moves += 1,
                Proof::Won(_) | Proof::Unknown => return,
            }
        }
    }

    fn is_shortest(&self) -> bool {
        self.verdict.is_some() && self.moves_to_win().is_some_and(|moves| moves <= self.least_moves)
    }

    fn adopt(&mut self, line: Line<G::Move>, verdict: Option<Verdict>) {
        self.tell(Progress::Lines(std::slice::from_ref(&line), self.effort()));
        (self.forced, self.verdict) = (Some(line), verdict);
    }

    fn tell(&self, progress: Progress<G::Move>) {
        self.observer.inspect(|observer| observer(progress));
    }

    /// A score that claims a length without the line to show it becomes the greatest evaluation.
    fn without_false_claim(&self, line: &Line<G::Move>) -> Line<G::Move> {
        let is_empty_claim = line.score.plies_to_end().is_some() && !runs_to_the_end(self.game, line);
        let score = if is_empty_claim { Score::from_evaluation(line.score.units()) } else { line.score };
        Line { score, ..line.clone() }
    }

    fn conclude(self) -> Outcome<G::Move> {
        let mut lines: Vec<_> = self.opinion.iter().map(|line| self.without_false_claim(line)).collect();
        if let Some(forced) = &self.forced {
            lines.retain(|line| line.moves[0] != forced.moves[0]);
            lines.insert(0, forced.clone());
            lines.truncate(self.limits.multi_pv.max(1));
        }
        let verdict = self.consult_tablebases(&mut lines).or(self.verdict);
        self.signals.hold_answer(self.limits.infinite);
        if !lines.is_empty() {
            self.tell(Progress::Lines(&lines, self.effort()));
        }
        Outcome { lines, verdict, effort: self.effort() }
    }

    /// Gives each line the result of its first move, and plays out those that end short of a mate. Returns
    /// the verdict of the best.
    fn consult_tablebases(&self, lines: &mut [Line<G::Move>]) -> Option<Verdict> {
        let tablebases = self.engine.tablebases();
        let ranked = rank_moves(self.game, tablebases).unwrap_or_default();
        for line in lines.iter_mut() {
            line.tablebase = ranked.iter().find(|(mv, _)| *mv == line.moves[0]).map(|&(_, result)| result);
            if let Some(result) = line.tablebase {
                line.score = result.overrule::<G>(line.score);
            }
            if line.score.plies_to_end().is_none() {
                play_out(self.game, tablebases, &mut line.moves, || false);
            }
        }
        lines.first()?.verdict()
    }
}

/// Whether the line has the length that its score claims, and ends the game with its last move only.
fn runs_to_the_end<G: Game>(game: &Playthrough<G>, line: &Line<G::Move>) -> bool {
    let is_believed = line.bound != if line.score.is_win() { Bound::Upper } else { Bound::Lower };
    if !is_believed || line.score.plies_to_end() != Some(line.moves.len() as u32) {
        return false;
    }
    let mut game = game.clone();
    let mut endings = line.moves.iter().map(|&mv| {
        game.play(mv);
        game.ending()
    });
    endings.find_map(|ending| ending) == Some(Ending::Loss) && endings.next().is_none()
}

/// Both sides of a forced result are only bounds, so the quicker end is the better known.
fn improves<M>(line: &Line<M>, known: Option<&Line<M>>) -> bool {
    known.is_none_or(|known| line.score.units().abs() > known.score.units().abs())
}
