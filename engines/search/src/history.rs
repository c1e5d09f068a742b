//! The history heuristics: which moves tend to be good, and where the evaluation tends to err.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI16};

use bytemuck::Zeroable;
use diarch_nnue::{Cpu, OutOfMemory, Pages};

use crate::game::{FROM_TO_KEYS, Game, MoveKeys, PIECE_TO_KEYS, VICTIM_KEYS};
use crate::rules::Side;
use crate::tuning::Tuned;

const STRUCTURES: usize = 512;
const LOW_PLIES: usize = 5;
const CORRECTION_SLOTS: usize = 16_384;
const SCORES_PER_CACHE_LINE: usize = 32;
/// This many threads fill one set of the sparse tables. A small team bounds the traffic between cores.
const TEAM: usize = 2;

/// A running score that each change pulls towards zero in proportion, so it stays within `LIMIT`.
/// Of two changes at once, one may be lost, which costs less than a lock would.
#[derive(Zeroable)]
pub struct Gravity<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> Gravity<LIMIT> {
    #[inline(always)]
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    pub fn add(&self, bonus: i32) {
        let (old, bonus) = (self.get(), bonus.clamp(-LIMIT / 4, LIMIT / 4));
        self.0.store((old + bonus - old * bonus.abs() / LIMIT) as i16, Relaxed);
    }

    /// Keeps so many 256ths.
    fn fade(&self, share: i32) {
        self.0.store((self.get() * share / 256) as i16, Relaxed);
    }
}

type HistoryScore = Gravity<16_384>;
type Correction = Gravity<1024>;

/// An earlier move, under which the continuation history files later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Continuation(u16);

impl Continuation {
    /// A null move, or a ply before the root. Its row is never written.
    pub const NONE: Self = Self(2 * PIECE_TO_KEYS as u16);

    #[inline(always)]
    pub fn new(keys: MoveKeys, noisy: bool) -> Self {
        Self(2 * keys.piece_to + u16::from(noisy))
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    fn piece_to(self) -> usize {
        self.row() / 2
    }
}

/// Everything that a node's moves and evaluation are filed under.
#[derive(Clone, Copy, Debug)]
pub struct HistoryKeys {
    pub ply: usize,
    pub side: Side,
    pub structures: [u16; 4],
    /// The moves 1, 2, 4 and 6 plies back.
    pub continuations: [Continuation; 4],
}

impl HistoryKeys {
    #[inline(always)]
    fn structure(&self) -> usize {
        usize::from(self.structures[0]) % STRUCTURES
    }

    #[inline(always)]
    fn correction_slot(&self, part: usize) -> usize {
        usize::from(self.structures[part]) % CORRECTION_SLOTS
    }
}

/// Small tables that nearly every node writes. One thread fills them soon enough.
#[derive(Zeroable)]
#[repr(align(128))]
struct OwnTables {
    /// Butterfly history: a quiet move by its origin and target.
    butterfly: [HistoryScore; FROM_TO_KEYS],
    /// Low-ply history: a quiet move at one of the first plies of this search.
    low_ply: [[HistoryScore; PIECE_TO_KEYS]; LOW_PLIES],
    /// Capture history: a noisy move by its piece, target and victim.
    capture: [[HistoryScore; VICTIM_KEYS]; PIECE_TO_KEYS],
}

/// In this order, every row of history scores starts a cache line.
#[derive(Zeroable)]
#[repr(C)]
struct TeamTables {
    members: [OwnTables; TEAM],
    /// Pawn history: a quiet move in a given pawn structure, or what a game has in its place.
    pawn: [[HistoryScore; PIECE_TO_KEYS]; STRUCTURES],
    /// Continuation history: a quiet move after a given earlier move.
    continuation: [[HistoryScore; PIECE_TO_KEYS]; 2 * PIECE_TO_KEYS + 1],
    /// Correction history: the evaluation's error, by parts of the position and by the last two moves.
    structure_correction: [[[Correction; 2]; CORRECTION_SLOTS]; 4],
    continuation_correction: [[Correction; PIECE_TO_KEYS + 1]; PIECE_TO_KEYS + 1],
}

/// The tables of all of an engine's threads.
pub struct Histories {
    /// The second half is for the attack score. Its memory is not touched before such a search.
    teams: Pages<TeamTables>,
    has_attacked: AtomicBool,
}

impl Histories {
    pub fn new(threads: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { teams: Pages::zeroed(2 * threads.div_ceil(TEAM))?, has_attacked: AtomicBool::new(false) })
    }

    pub fn clear(&mut self) {
        let halves = 1 + usize::from(self.has_attacked.swap(false, Relaxed));
        let used = halves * self.teams.len() / 2;
        bytemuck::fill_zeroes(&mut self.teams[..used]);
    }

    pub fn of_thread<'a, G>(
        &'a self,
        thread: usize,
        is_attack: bool,
        tuning: Tuned<'a, G>,
    ) -> History<'a, G> {
        self.has_attacked.fetch_or(is_attack, Relaxed);
        let team = &self.teams[usize::from(is_attack) * self.teams.len() / 2 + thread / TEAM];
        History { own: &team.members[thread % TEAM], team, tuning }
    }
}

/// The tables that one thread reads and writes, and the numbers that weigh them.
#[derive(Clone, Copy)]
pub struct History<'a, G> {
    own: &'a OwnTables,
    team: &'a TeamTables,
    pub tuning: Tuned<'a, G>,
}

impl<G: Game> History<'_, G> {
    /// The last search had another root, so what it learnt counts for less.
    pub fn fade_butterfly(&self) {
        if self.tuning.history_butterfly_kept < 256 {
            self.own.butterfly.iter().for_each(|score| score.fade(self.tuning.history_butterfly_kept));
        }
    }

    pub fn clear_low_ply(&self) {
        self.low_ply().as_flattened().iter().for_each(|score| score.fade(0));
    }

    /// A game that gives it no weight does without it.
    #[inline(always)]
    fn low_ply(&self) -> &[[HistoryScore; PIECE_TO_KEYS]] {
        if self.tuning.order_low_ply == 0 { &[] } else { &self.own.low_ply }
    }

    /// A quiet move's history, for pruning and reducing it.
    #[inline(always)]
    pub fn quiet(&self, history_keys: &HistoryKeys, keys: MoveKeys) -> i32 {
        self.butterfly(keys).get()
            + self.continuation_score(history_keys, 0, keys)
            + self.continuation_score(history_keys, 1, keys)
    }

    /// The same with weaker hints added, for ordering.
    #[inline(always)]
    pub fn quiet_order(&self, history_keys: &HistoryKeys, keys: MoveKeys) -> i32 {
        let (tuning, after) = (self.tuning, |which| self.continuation_score(history_keys, which, keys));
        let pawn = self.team.pawn[history_keys.structure()][usize::from(keys.piece_to)].get();
        let low_ply = self.low_ply().get(history_keys.ply).map_or(0, |scores| {
            tuning.order_low_ply / (1 + history_keys.ply as i32) * scores[usize::from(keys.piece_to)].get()
        });
        tuning.order_butterfly * self.butterfly(keys).get() / 256
            + tuning.order_last_move * after(0) / 256
            + after(1)
            + tuning.order_far_moves * (after(2) + after(3)) / 256
            + tuning.order_pawn * pawn / 256
            + low_ply / 256
    }

    /// Sends for the mover's half of the rows that change most from node to node.
    #[inline(always)]
    pub fn prefetch_quiet_rows(&self, cpu: impl Cpu, history_keys: &HistoryKeys) {
        const HALF: usize = PIECE_TO_KEYS / 2;
        let continuation = |which: usize| &self.team.continuation[history_keys.continuations[which].row()];
        for row in [continuation(0), continuation(1), &self.team.pawn[history_keys.structure()]] {
            let half = &row[HALF * history_keys.side.index()..][..HALF];
            for line in 0..HALF / SCORES_PER_CACHE_LINE {
                cpu.prefetch(&half[line * SCORES_PER_CACHE_LINE]);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, keys: MoveKeys) -> i32 {
        self.own.capture[usize::from(keys.piece_to)][usize::from(keys.victim) % VICTIM_KEYS].get()
    }

    #[inline(always)]
    fn butterfly(&self, keys: MoveKeys) -> &HistoryScore {
        &self.own.butterfly[usize::from(keys.from_to) % FROM_TO_KEYS]
    }

    #[inline(always)]
    fn continuation_score(&self, history_keys: &HistoryKeys, which: usize, keys: MoveKeys) -> i32 {
        self.team.continuation[history_keys.continuations[which].row()][usize::from(keys.piece_to)].get()
    }

    #[inline(always)]
    pub fn update_quiet(&self, history_keys: &HistoryKeys, keys: MoveKeys, bonus: i32) {
        self.update_butterfly(keys, bonus);
        if let Some(scores) = self.low_ply().get(history_keys.ply) {
            scores[usize::from(keys.piece_to)].add(bonus);
        }
        let pawn_share = if bonus < 0 { self.tuning.history_pawn_penalty_share } else { 256 };
        self.team.pawn[history_keys.structure()][usize::from(keys.piece_to)].add(bonus * pawn_share / 256);
        self.update_continuations(history_keys, keys, bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&self, keys: MoveKeys, bonus: i32) {
        self.butterfly(keys).add(bonus);
    }

    #[inline(always)]
    pub fn update_continuations(&self, history_keys: &HistoryKeys, keys: MoveKeys, bonus: i32) {
        let near = bonus * self.tuning.history_near_share / 256;
        let far = bonus * self.tuning.history_far_share / 256;
        for (continuation, bonus) in history_keys.continuations.into_iter().zip([near, near, far, far]) {
            if continuation != Continuation::NONE {
                self.team.continuation[continuation.row()][usize::from(keys.piece_to)].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_capture(&self, keys: MoveKeys, bonus: i32) {
        let bonus = bonus * self.tuning.history_capture_share / 256;
        self.own.capture[usize::from(keys.piece_to)][usize::from(keys.victim) % VICTIM_KEYS].add(bonus);
    }
}

impl<G> History<'_, G> {
    #[inline(always)]
    pub fn prefetch_corrections(&self, cpu: impl Cpu, history_keys: &HistoryKeys) {
        let [last, before, ..] = history_keys.continuations;
        cpu.prefetch(&self.team.continuation_correction[before.piece_to()][last.piece_to()]);
        for (part, errors) in self.team.structure_correction.iter().enumerate() {
            cpu.prefetch(&errors[history_keys.correction_slot(part)]);
        }
    }

    /// The sum of how far searches have beaten the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, history_keys: &HistoryKeys) -> i32 {
        let [last, before, ..] = history_keys.continuations;
        let mut sum = self.team.continuation_correction[before.piece_to()][last.piece_to()].get();
        for (part, errors) in self.team.structure_correction.iter().enumerate() {
            sum += errors[history_keys.correction_slot(part)][history_keys.side.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn correct(&self, history_keys: &HistoryKeys, error: i32) {
        let [last, before, ..] = history_keys.continuations;
        if last != Continuation::NONE && before != Continuation::NONE {
            self.team.continuation_correction[before.piece_to()][last.piece_to()].add(error);
        }
        for (part, errors) in self.team.structure_correction.iter().enumerate() {
            errors[history_keys.correction_slot(part)][history_keys.side.index()].add(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuning::Tuning;

    #[test]
    fn gravity_saturates_at_its_limit() {
        for sign in [1, -1] {
            let score = HistoryScore::zeroed();
            (0..200).for_each(|_| score.add(sign * 1_000_000));
            assert_eq!(score.get(), sign * 16_384);
        }
    }

    #[test]
    fn a_lesson_reaches_only_the_team_and_the_kind_of_search_until_it_is_cleared() {
        let tuning = Tuned::<()>::new(&Tuning::DEFAULT);
        let history_keys = HistoryKeys {
            ply: 0,
            side: Side::First,
            structures: [1, 2, 3, 4],
            continuations: [Continuation::NONE; 4],
        };
        let mut histories = Histories::new(3).unwrap();
        let learners = |histories: &Histories, is_attack| {
            [0, 1, 2]
                .map(|thread| histories.of_thread(thread, is_attack, tuning).correction(&history_keys) != 0)
        };
        histories.of_thread(1, false, tuning).correct(&history_keys, 100);
        histories.of_thread(2, true, tuning).correct(&history_keys, 100);
        assert_eq!(learners(&histories, false), [true, true, false]);
        assert_eq!(learners(&histories, true), [false, false, true]);
        histories.clear();
        assert_eq!([false, true].map(|is_attack| learners(&histories, is_attack)), [[false; 3]; 2]);
    }
}
