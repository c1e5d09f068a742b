//! One run of df-pn on a claim: always go where it is cheapest to settle, until somewhere else is cheaper.

use std::sync::atomic::Ordering::Relaxed;

use super::proof_table::{NEVER, ProofEntry, ProofNumbers, Win};
use super::{Claim, Prover};
use crate::game::{Game, Verdict};
use crate::score::{MAX_PLY, Score};
use crate::tt::tt_key;

const NODES_BETWEEN_POLLS: u64 = 256;
/// Proof and disproof numbers stay below this, so it is a limit that is never reached.
const UNLIMITED: u32 = u32::MAX / 4;
/// This near the horizon, going back and forth between moves costs more than it saves.
const PLAIN_PLIES: u16 = 2;
/// This near, repetitions are simply searched, which leaves results that can be stored.
const CYCLE_PLIES: u16 = 8;
/// Horizons beyond this share their proof numbers.
const FAR: u16 = 40;
/// The cost of visiting one position.
const VISIT: u32 = 4;
/// The ply that a refutation leans on when it leans on nothing.
const FIRM: i32 = i32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) enum Status {
    Won {
        plies: u16,
        idle: u8,
    },
    /// No win takes fewer than `needs` plies, given the path from ply `leans_on`.
    Refuted {
        needs: u16,
        leans_on: i32,
    },
    Open(ProofNumbers),
}

const DRAWN: Status = Status::Refuted { needs: NEVER, leans_on: FIRM };
const OVER: Status = Status::Won { plies: 0, idle: 0 };

struct Child<M> {
    mv: M,
    is_reversible: bool,
    status: Status,
}

pub(super) struct Dfpn<'a, G: Game> {
    pub prover: &'a Prover<'a, G>,
    pub claim: Claim<'a, G::Move>,
    last_node: u64,
    is_stopped: bool,
    /// The keys of the positions above this one, and how many moves each had.
    path: Vec<(u64, u32)>,
    /// By ply, the last move that settled a position.
    killers: [Option<G::Move>; MAX_PLY],
    /// The first move of the win, which is not stored if the first moves were limited.
    pub first_move: Option<G::Move>,
}

impl ProofNumbers {
    /// The numbers for the mover's getting its way, and for its failing. It is its own inverse.
    fn for_mover(self, is_winner: bool) -> (u32, u32) {
        if is_winner { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }

    fn of_mover(is_winner: bool, success: u32, failure: u32) -> Self {
        let (proof, disproof) = Self { proof: success, disproof: failure }.for_mover(is_winner);
        Self { proof, disproof }
    }

    fn reach(self, limits: Self) -> bool {
        self.proof >= limits.proof || self.disproof >= limits.disproof
    }
}

const NO_LIMITS: ProofNumbers = ProofNumbers { proof: UNLIMITED, disproof: UNLIMITED };

impl<'a, G: Game> Dfpn<'a, G> {
    pub fn new(prover: &'a Prover<'a, G>, claim: Claim<'a, G::Move>, last_node: u64) -> Self {
        let (path, killers) = (Vec::new(), [None; MAX_PLY]);
        Self { prover, claim, last_node, is_stopped: false, path, killers, first_move: None }
    }

    pub fn settle(&mut self, root: &G) -> Status {
        self.visit(root, self.claim.horizon(), NO_LIMITS)
    }

    /// Each kind of claim has entries of its own.
    pub fn key(&self, position: &G) -> u64 {
        let kind = 2 * self.claim.winner.index() as u64 + u64::from(self.claim.within.is_some());
        position.key() ^ kind.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Works on a position until it is settled or its numbers reach `limits`.
    fn visit(&mut self, position: &G, horizon: u16, limits: ProofNumbers) -> Status {
        let Some(nodes_before) = self.count_node() else { return Status::Open(NO_LIMITS) };
        let is_root = self.path.is_empty();
        let entry = self.prover.proof_table.get(self.key(position));
        if !is_root {
            match self.by_rule(position, horizon).or_else(|| recall(entry?, position, horizon)) {
                Some(Status::Open(numbers)) if !numbers.reach(limits) => {}
                Some(known) => return known,
                None => {}
            }
        }
        let is_winner = position.side_to_move() == self.claim.winner;
        let mut children = Vec::new();
        let mut numbers = ProofNumbers::default();
        let (status, mv) = match self.expand(position, horizon, entry.is_some(), &mut children) {
            Some(status) => (status, None),
            None => {
                self.path.push((position.key(), children.len() as u32));
                let limits = if horizon <= PLAIN_PLIES { NO_LIMITS } else { limits };
                let settled = self.work(position, horizon, limits, &mut children, &mut numbers);
                self.path.pop();
                settled.unwrap_or((Status::Open(numbers), None))
            }
        };
        if mv.is_some() {
            self.killers[self.path.len()] = mv;
        }
        if is_root {
            self.first_move = mv;
        }
        let visits = (self.prover.nodes() - nodes_before).min(u32::MAX.into()) as u32;
        let mv = mv.filter(|_| is_winner).map_or(0, G::pack);
        self.store(position, horizon, status, mv, numbers, visits);
        status
    }

    /// The count before this node, unless it is time to stop.
    fn count_node(&mut self) -> Option<u64> {
        let prover = self.prover;
        let nodes = prover.nodes();
        self.is_stopped |= nodes >= self.last_node
            || nodes.is_multiple_of(NODES_BETWEEN_POLLS)
                && ((prover.must_stop)() || !prover.proof_table.make_room());
        (!self.is_stopped).then(|| prover.nodes.fetch_add(1, Relaxed))
    }

    /// What the draw rules, the horizon and the tablebases say.
    pub fn by_rule(&self, position: &G, horizon: u16) -> Option<Status> {
        let (key, counter, ply) = (position.key(), position.reversible_plies(), self.path.len());
        let is_winner = position.side_to_move() == self.claim.winner;
        if position.is_dead() || self.prover.seen_twice.contains(&key) {
            return Some(DRAWN);
        }
        let has_lost = || position.loses_without_moves() && position.count_moves() == 0;
        if counter >= G::REVERSIBLE_LIMIT && !has_lost() {
            return Some(Status::Refuted {
                needs: NEVER,
                leans_on: ply as i32 - counter.min(1 << 30) as i32,
            });
        }
        if horizon > CYCLE_PLIES
            && let Some(back) = self.path.iter().rev().take(counter as usize).position(|above| above.0 == key)
        {
            return Some(Status::Refuted { needs: NEVER, leans_on: (ply - 1 - back) as i32 });
        }
        match position.probe(self.prover.tablebases).map(|verdict| if is_winner { verdict } else { -verdict })
        {
            // A tablebase win may need the whole of the counter.
            Some(Verdict::Win) if self.claim.within.is_none() && counter == 0 => {
                self.prover.has_used_tablebases.store(true, Relaxed);
                return Some(OVER);
            }
            Some(Verdict::Draw | Verdict::Loss) => return Some(DRAWN),
            _ => {}
        }
        let needs = if is_winner { 1 } else { 2 * u16::from(!position.is_forced()) };
        (horizon < needs).then_some(Status::Refuted { needs, leans_on: FIRM })
    }

    /// Lists the moves with what is known or guessed of each, unless that settles the position already.
    #[inline(never)]
    fn expand(
        &self,
        position: &G,
        horizon: u16,
        was_visited: bool,
        children: &mut Vec<Child<G::Move>>,
    ) -> Option<Status> {
        let is_winner = position.side_to_move() == self.claim.winner;
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return Some(if !is_winner && position.loses_without_moves() { OVER } else { DRAWN });
        } else if horizon == 0 {
            return Some(Status::Refuted { needs: 1, leans_on: FIRM });
        }
        if let Some(allowed) = self.claim.first_moves.filter(|_| self.path.is_empty()) {
            moves.retain(|mv| allowed.contains(mv));
        }
        let hint = self.hint(position);
        // The winner probably has as many moves as on its last turn.
        let replies = self.path.last().map_or(moves.len() as u32, |above| above.1).max(4);
        children.extend(moves.iter().map(|&mv| {
            let next = position.after(mv);
            // The positions after one that is new are seldom known, and looking costs.
            let is_drawn = self.prover.seen_twice.contains(&next.key());
            let entry =
                if was_visited && !is_drawn { self.prover.proof_table.get(self.key(&next)) } else { None };
            let status = if is_winner && horizon < 3 && !next.is_forced() {
                Status::Refuted { needs: 2, leans_on: FIRM }
            } else {
                let known = entry.and_then(|entry| recall(entry, &next, horizon - 1));
                let is_won = || !is_winner && horizon >= 2 && !is_drawn && win_at_once(&next).is_some();
                known
                    .or_else(|| is_won().then_some(Status::Won { plies: 1, idle: 1 }))
                    .unwrap_or_else(|| Status::Open(self.guess(&next, mv, replies, hint)))
            };
            Child { mv, is_reversible: next.reversible_plies() > 0, status }
        }));
        None
    }

    /// The search's move, and whether it found that move to win.
    fn hint(&self, position: &G) -> Option<(G::Move, bool)> {
        let entry = self.prover.tt.probe_any(tt_key(position))?;
        Some((position.unpack(entry.packed_move)?, Score::from_tt(entry.score, 0, u32::MAX).is_win()))
    }

    /// The proof and disproof numbers of a move that has not been tried.
    fn guess(&self, next: &G, mv: G::Move, replies: u32, hint: Option<(G::Move, bool)>) -> ProofNumbers {
        let is_winners_move = next.side_to_move() != self.claim.winner;
        let mut success = match (is_winners_move, next.is_forced()) {
            (true, true) => next.count_moves() as u32 * VISIT,
            // After a quiet move, most defences lose to the same threat.
            (true, false) => next.count_moves() as u32,
            (false, true) => 2 * VISIT,
            (false, false) => replies * VISIT,
        };
        match hint {
            Some((hinted, _)) if hinted == mv => success /= 2,
            Some((_, true)) => success *= 256,
            _ if self.killers[self.path.len()] == Some(mv) => success /= 2,
            _ if G::is_noisy(mv) => success -= success / 4,
            _ => {}
        }
        ProofNumbers::of_mover(is_winners_move, success.max(1), VISIT)
    }

    /// The result with the move that decided it, or else none, with the latest estimate in `numbers`.
    fn work(
        &mut self,
        position: &G,
        horizon: u16,
        limits: ProofNumbers,
        children: &mut [Child<G::Move>],
        numbers: &mut ProofNumbers,
    ) -> Option<(Status, Option<G::Move>)> {
        let is_winner = position.side_to_move() == self.claim.winner;
        let (success_limit, failure_limit) = limits.for_mover(is_winner);
        loop {
            if let Some(settled) = conclude(children, is_winner) {
                return Some(settled);
            }
            let (mut best, mut cheapest, mut rival, mut failure, mut own_failure) =
                (0, UNLIMITED, UNLIMITED, 0, 0);
            for (place, child) in children.iter().enumerate() {
                let Status::Open(numbers) = child.status else { continue };
                let (success, child_failure) = numbers.for_mover(is_winner);
                failure = (failure + child_failure).min(UNLIMITED - 1);
                rival = rival.min(success.max(cheapest));
                if success < cheapest {
                    (best, cheapest, own_failure) = (place, success, child_failure);
                }
            }
            *numbers = ProofNumbers::of_mover(is_winner, cheapest, failure);
            if numbers.reach(limits) {
                return None;
            }
            // A move is kept until it is well behind its rival, since each change of mind costs visits.
            let patience = success_limit.min(rival + rival / 2 + 1);
            let share =
                if failure_limit == UNLIMITED { UNLIMITED } else { failure_limit - failure + own_failure };
            let child = &mut children[best];
            let status = self.visit(
                &position.after(child.mv),
                horizon - 1,
                ProofNumbers::of_mover(is_winner, patience, share),
            );
            if self.is_stopped {
                return None;
            }
            child.status = status;
        }
    }

    fn store(&self, position: &G, horizon: u16, status: Status, mv: u16, numbers: ProofNumbers, visits: u32) {
        let ply = self.path.len() as i32;
        let is_partial = ply == 0 && self.claim.first_moves.is_some();
        let horizon = horizon.min(FAR) as u8;
        self.prover.proof_table.update(self.key(position), |entry| {
            entry.visits = entry.visits.saturating_add(visits);
            match status {
                _ if is_partial => {}
                Status::Won { plies, idle } => {
                    if entry.win.is_none_or(|known| plies <= known.plies || !known.is_in_time(position)) {
                        entry.win = Some(Win { plies, idle, mv });
                    }
                }
                Status::Refuted { needs, leans_on } if leans_on >= ply => {
                    entry.needs = entry.needs.max(needs)
                }
                // By another path it may be won, but it is probably just as easy to refute.
                Status::Refuted { .. } => {
                    let proof = (2 * numbers.proof).clamp(VISIT, UNLIMITED - 1);
                    entry.open = Some((ProofNumbers { proof, disproof: VISIT }, horizon));
                }
                Status::Open(numbers) => entry.open = Some((numbers, horizon)),
            }
        });
    }
}

impl Win {
    pub fn is_in_time<G: Game>(self, position: &G) -> bool {
        self.plies == 0 || position.reversible_plies().saturating_add(self.idle.into()) <= G::REVERSIBLE_LIMIT
    }
}

/// The mover's win in one move. It is cheaper to find again than to store.
pub(super) fn win_at_once<G: Game>(position: &G) -> Option<Win> {
    let win = Win { plies: 1, idle: 1, mv: G::pack(position.winning_move()?) };
    win.is_in_time(position).then_some(win)
}

fn recall<G: Game>(entry: ProofEntry, position: &G, horizon: u16) -> Option<Status> {
    match (entry.win, entry.open) {
        (Some(win), _) if win.plies <= horizon && win.is_in_time(position) => {
            Some(Status::Won { plies: win.plies, idle: win.idle })
        }
        _ if entry.needs > horizon => Some(Status::Refuted { needs: entry.needs, leans_on: FIRM }),
        (_, Some((numbers, estimated_for))) if u16::from(estimated_for) == horizon.min(FAR) => {
            Some(Status::Open(numbers))
        }
        _ => None,
    }
}

/// The mover needs one move that gets its way, and fails only when all have failed.
fn conclude<M: Copy>(children: &[Child<M>], is_winner: bool) -> Option<(Status, Option<M>)> {
    let mut failure = if is_winner { DRAWN } else { OVER };
    let mut success: Option<(Status, Option<M>)> = None;
    let mut is_open = false;
    for child in children {
        match (child.seen_from_parent(), &mut failure) {
            (Status::Open(_), _) => is_open = true,
            (Status::Won { plies, idle }, Status::Won { plies: longest, idle: idlest }) => {
                (*longest, *idlest) = (plies.max(*longest), idle.max(*idlest));
            }
            (Status::Refuted { needs, leans_on }, Status::Refuted { needs: least, leans_on: highest }) => {
                (*least, *highest) = (needs.min(*least), leans_on.min(*highest));
            }
            (status, _) if success.is_none_or(|(best, _)| status.merit() > best.merit()) => {
                success = Some((status, Some(child.mv)));
            }
            _ => {}
        }
    }
    success.or((!is_open).then_some((failure, None)))
}

impl<M> Child<M> {
    fn seen_from_parent(&self) -> Status {
        match self.status {
            Status::Won { plies, idle } => {
                Status::Won { plies: plies + 1, idle: if self.is_reversible { idle + 1 } else { 1 } }
            }
            Status::Refuted { needs, leans_on } => {
                Status::Refuted { needs: needs.saturating_add(1), leans_on }
            }
            open => open,
        }
    }
}

impl Status {
    /// Among results of one kind, the quickest win or the most lasting refutation is the greatest.
    fn merit(self) -> i32 {
        match self {
            Self::Won { plies, .. } => -i32::from(plies),
            Self::Refuted { needs, .. } => needs.into(),
            Self::Open(_) => 0,
        }
    }
}
