//! The composer's view of a direct mate: every key, the threat, the tries and the duals. All of it comes
//! from the prover, and what it had no time for is left out and said to be.

use std::time::Duration;

use diarch_search::{Claim, MAX_PLY, Proof, Prover, Side};
use rayon::prelude::*;

use crate::analysis::{self, Analysable, BuiltIn, Limits, Situation};

/// The defence tree stops growing here.
const MOST_DEFENCES: usize = 2000;

/// A move of the winner's, with what follows. Where several win as quickly, the first is followed.
pub struct Play<M> {
    pub mv: M,
    /// The moves that win as quickly.
    pub duals: Vec<M>,
    /// What would win in time if the defender could pass.
    pub threats: Vec<M>,
    /// Whether the defender could hold by passing.
    pub is_zugzwang: bool,
    pub defences: Vec<Defence<M>>,
}

pub struct Defence<M> {
    pub mv: M,
    pub answer: Play<M>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// There is a win in so many moves, and none in fewer.
    Shortest(u32),
    /// There is none in as many moves as were asked for.
    NoWin(u32),
    /// There is none in fewer moves than this, and no more is known.
    AtLeast(u32),
}

pub struct Composition<M> {
    pub finding: Finding,
    /// The shortest win against the longest defence.
    pub line: Vec<M>,
    /// Every first move that wins in the stipulated number of moves, with the number that it needs.
    pub keys: Vec<(u32, Play<M>)>,
    /// The first moves that fail to one defence only, with that defence.
    pub tries: Vec<(M, M)>,
    pub is_complete: bool,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// The limits have run out.
struct Unfinished;

struct Composer<'a, G: Analysable> {
    prover: Prover<'a, G>,
    winner: Side,
    last_node: u64,
    is_parallel: bool,
}

impl<M: Copy + Eq + Send + Sync> Composition<M> {
    /// The stipulation is `limits.mate`, or else the length of the shortest win.
    pub fn of<G: Analysable<Move = M>>(
        situation: &Situation<G>,
        engine: &BuiltIn<G>,
        limits: &Limits,
    ) -> analysis::Result<Self> {
        let (root, last_node) = (situation.position(), limits.nodes.unwrap_or(u64::MAX));
        engine.with_prover(situation, limits, |prover, signals| {
            let composer = Composer {
                prover,
                winner: root.side_to_move(),
                last_node,
                is_parallel: engine.threads() > 1,
            };
            let found = composer.examine(&root, limits);
            Self { nodes: composer.prover.nodes(), elapsed: signals.elapsed(), ..found }
        })
    }
}

impl<G: Analysable> Composer<'_, G> {
    fn examine(&self, root: &G, limits: &Limits) -> Composition<G::Move> {
        let most = limits.mate.or(limits.depth.map(|plies| plies.div_ceil(2))).unwrap_or(u32::MAX);
        let (finding, line) = self.shortest(root, most.min(MAX_PLY as u32 / 2));
        let (keys, tries, elapsed) = Default::default();
        let mut found = Composition { finding, line, keys, tries, is_complete: false, nodes: 0, elapsed };
        found.is_complete = match finding {
            Finding::Shortest(moves) => self.survey(root, limits.mate.unwrap_or(moves), &mut found).is_ok(),
            Finding::NoWin(moves) => self.survey(root, moves, &mut found).is_ok(),
            Finding::AtLeast(_) => false,
        };
        found
    }

    fn prove(&self, position: &G, plies: u32) -> Proof<G::Move> {
        self.prover.prove(position, Claim::win(self.winner, Some(plies)), self.last_node)
    }

    fn is_won(&self, position: &G, plies: u32) -> Result<bool, Unfinished> {
        match self.prove(position, plies) {
            Proof::Unknown => Err(Unfinished),
            proof => Ok(matches!(proof, Proof::Won(_))),
        }
    }

    fn shortest(&self, position: &G, most: u32) -> (Finding, Vec<G::Move>) {
        let settled = (1..=most).find_map(|moves| match self.prove(position, 2 * moves - 1) {
            Proof::Won(line) => Some((Finding::Shortest(moves), line)),
            Proof::Unknown => Some((Finding::AtLeast(moves), Vec::new())),
            Proof::Refuted { .. } => None,
        });
        settled.unwrap_or((Finding::NoWin(most), Vec::new()))
    }

    /// The fewest moves, `mv` included, in which it wins, if they are at most `most`.
    fn length(&self, position: &G, mv: G::Move, most: u32) -> Result<Option<u32>, Unfinished> {
        let next = position.after(mv);
        if next.reversible_plies() >= G::REVERSIBLE_LIMIT && next.count_moves() > 0 {
            return Ok(None);
        }
        for moves in 1..=most {
            if self.is_won(&next, 2 * moves - 2)? {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    fn winning_moves(&self, position: &G, most: u32) -> Result<Vec<G::Move>, Unfinished> {
        let judge = |&mv| self.length(position, mv, most).map(|length| length.map(|_| mv)).transpose();
        position.legal_moves().iter().filter_map(judge).collect()
    }

    fn survey(&self, root: &G, most: u32, found: &mut Composition<G::Move>) -> Result<(), Unfinished> {
        let (moves, most) = (root.legal_moves(), most.min(MAX_PLY as u32 / 2));
        let length = |&mv: &G::Move| self.length(root, mv, most);
        // One thread gives the same result every time, which a file at a node limit must.
        let lengths: Vec<_> = if self.is_parallel {
            moves.par_iter().map(length).collect()
        } else {
            moves.iter().map(length).collect()
        };
        let known =
            || moves.iter().zip(&lengths).filter_map(|(&mv, length)| Some((mv, *length.as_ref().ok()?)));
        found.keys.extend(known().filter_map(|(mv, length)| Some((length?, Play::bare(mv, Vec::new())))));
        found.keys.sort_by_key(|&(length, _)| length);
        let mut room = MOST_DEFENCES;
        for (length, key) in &mut found.keys {
            self.develop(root, key, *length, &mut room)?;
        }
        for (mv, _) in known().filter(|(_, length)| length.is_none() && most > 1) {
            found.tries.extend(self.only_defence(&root.after(mv), most - 1)?.map(|defence| (mv, defence)));
        }
        if room > 0 && lengths.iter().all(Result::is_ok) { Ok(()) } else { Err(Unfinished) }
    }

    /// A move with one legal reply is no try.
    fn only_defence(&self, position: &G, moves_left: u32) -> Result<Option<G::Move>, Unfinished> {
        let (replies, mut found) = (position.legal_moves(), None);
        for &reply in &replies {
            if !self.is_won(&position.after(reply), 2 * moves_left - 1)? && found.replace(reply).is_some() {
                return Ok(None);
            }
        }
        Ok(found.filter(|_| replies.len() > 1))
    }

    /// Fills in what follows a move that wins in `length`, for as many defences as there is `room` for.
    fn develop(
        &self,
        position: &G,
        play: &mut Play<G::Move>,
        length: u32,
        room: &mut usize,
    ) -> Result<(), Unfinished> {
        let position = position.after(play.mv);
        if let Some(passed) = position.passed().filter(|_| length > 1) {
            play.threats = self.quickest(&passed, length - 1)?.1;
            play.is_zugzwang = play.threats.is_empty();
        }
        for mv in position.legal_moves() {
            let (next, Some(left)) = (position.after(mv), room.checked_sub(1)) else { break };
            *room = left;
            let (length, mut answers) = self.quickest(&next, length - 1)?;
            if answers.is_empty() {
                return Err(Unfinished);
            }
            let answer = Play::bare(answers.remove(0), answers);
            self.develop(&next, &mut play.defences.push_mut(Defence { mv, answer }).answer, length, room)?;
        }
        Ok(())
    }

    /// The length of the quickest win and its first moves, which are none if it takes more than `most`.
    fn quickest(&self, position: &G, most: u32) -> Result<(u32, Vec<G::Move>), Unfinished> {
        match self.shortest(position, most).0 {
            Finding::Shortest(moves) => Ok((moves, self.winning_moves(position, moves)?)),
            Finding::NoWin(_) => Ok((most, Vec::new())),
            Finding::AtLeast(_) => Err(Unfinished),
        }
    }
}

impl<M> Play<M> {
    fn bare(mv: M, duals: Vec<M>) -> Self {
        Self { mv, duals, threats: Vec::new(), is_zugzwang: false, defences: Vec::new() }
    }
}
