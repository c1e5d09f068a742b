//! What the threads have learnt: which moves tend to be good, and where the evaluation tends to err.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI16};

use bytemuck::Zeroable;
use diarch_nnue::{Cpu, OutOfMemory, Pages};

use crate::game::{ARRIVALS, MoveKeys, ROUTES, VICTIMS};
use crate::rules::Side;

const STRUCTURES: usize = 512;
const CORRECTION_SLOTS: usize = 16_384;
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
}

type Merit = Gravity<16_384>;
type Error = Gravity<1024>;

/// An earlier move, as the context in which later ones are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context(u16);

impl Context {
    /// A null move, or a ply before the root. Its row is never written.
    pub const NONE: Self = Self(2 * ARRIVALS as u16);

    #[inline(always)]
    pub fn new(keys: MoveKeys, noisy: bool) -> Self {
        Self(2 * keys.arrival + u16::from(noisy))
    }

    #[inline(always)]
    fn row(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    fn arrival(self) -> usize {
        self.row() / 2
    }
}

/// Everything that a node's moves and evaluation are filed under.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub side: Side,
    pub structures: [u16; 4],
    /// The moves 1, 2, 4 and 6 plies back.
    pub contexts: [Context; 4],
}

impl Setting {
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
    by_route: [Merit; ROUTES],
    by_victim: [[Merit; VICTIMS]; ARRIVALS],
}

#[derive(Zeroable)]
struct TeamTables {
    members: [OwnTables; TEAM],
    by_structure: [[Merit; ARRIVALS]; STRUCTURES],
    by_context: [[Merit; ARRIVALS]; 2 * ARRIVALS + 1],
    error_by_structure: [[[Error; 2]; CORRECTION_SLOTS]; 4],
    error_by_last_moves: [[Error; ARRIVALS + 1]; ARRIVALS + 1],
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

    pub fn of_thread(&self, thread: usize, is_attack: bool) -> History<'_> {
        self.has_attacked.fetch_or(is_attack, Relaxed);
        let team = &self.teams[usize::from(is_attack) * self.teams.len() / 2 + thread / TEAM];
        History { own: &team.members[thread % TEAM], team }
    }
}

/// The tables that one thread reads and writes.
#[derive(Clone, Copy)]
pub struct History<'a> {
    own: &'a OwnTables,
    team: &'a TeamTables,
}

impl History<'_> {
    /// A quiet move's record, for pruning and reducing it.
    #[inline(always)]
    pub fn quiet(&self, setting: &Setting, keys: MoveKeys) -> i32 {
        self.own.by_route[usize::from(keys.route) % ROUTES].get()
            + self.in_context(setting, 0, keys)
            + self.in_context(setting, 1, keys)
    }

    /// The same with weaker hints added, for ordering.
    #[inline(always)]
    pub fn quiet_order(&self, setting: &Setting, keys: MoveKeys) -> i32 {
        self.quiet(setting, keys)
            + self.team.by_structure[setting.structure()][usize::from(keys.arrival)].get()
            + (self.in_context(setting, 2, keys) + self.in_context(setting, 3, keys)) / 2
    }

    #[inline(always)]
    pub fn noisy(&self, keys: MoveKeys) -> i32 {
        self.own.by_victim[usize::from(keys.arrival)][usize::from(keys.victim) % VICTIMS].get()
    }

    #[inline(always)]
    fn in_context(&self, setting: &Setting, which: usize, keys: MoveKeys) -> i32 {
        self.team.by_context[setting.contexts[which].row()][usize::from(keys.arrival)].get()
    }

    #[inline(always)]
    pub fn reward_quiet(&self, setting: &Setting, keys: MoveKeys, bonus: i32) {
        self.reward_route(keys, bonus);
        self.team.by_structure[setting.structure()][usize::from(keys.arrival)].add(bonus);
        self.reward_in_context(setting, keys, bonus);
    }

    #[inline(always)]
    pub fn reward_route(&self, keys: MoveKeys, bonus: i32) {
        self.own.by_route[usize::from(keys.route) % ROUTES].add(bonus);
    }

    #[inline(always)]
    pub fn reward_in_context(&self, setting: &Setting, keys: MoveKeys, bonus: i32) {
        for (context, bonus) in setting.contexts.into_iter().zip([bonus, bonus, bonus / 2, bonus / 2]) {
            if context != Context::NONE {
                self.team.by_context[context.row()][usize::from(keys.arrival)].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn reward_noisy(&self, keys: MoveKeys, bonus: i32) {
        self.own.by_victim[usize::from(keys.arrival)][usize::from(keys.victim) % VICTIMS].add(bonus);
    }

    #[inline(always)]
    pub fn prefetch_corrections(&self, cpu: impl Cpu, structures: [u16; 4]) {
        for (errors, structure) in self.team.error_by_structure.iter().zip(structures) {
            cpu.prefetch(&errors[usize::from(structure) % CORRECTION_SLOTS]);
        }
    }

    /// The sum of how far searches have beaten the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, setting: &Setting) -> i32 {
        let [last, before, ..] = setting.contexts;
        let mut sum = self.team.error_by_last_moves[before.arrival()][last.arrival()].get();
        for (part, errors) in self.team.error_by_structure.iter().enumerate() {
            sum += errors[setting.correction_slot(part)][setting.side.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn correct(&self, setting: &Setting, error: i32) {
        let [last, before, ..] = setting.contexts;
        if last != Context::NONE && before != Context::NONE {
            self.team.error_by_last_moves[before.arrival()][last.arrival()].add(error);
        }
        for (part, errors) in self.team.error_by_structure.iter().enumerate() {
            errors[setting.correction_slot(part)][setting.side.index()].add(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gravity_saturates_at_its_limit() {
        for sign in [1, -1] {
            let merit = Merit::zeroed();
            (0..200).for_each(|_| merit.add(sign * 1_000_000));
            assert_eq!(merit.get(), sign * 16_384);
        }
    }

    #[test]
    fn a_lesson_reaches_only_the_team_and_the_kind_of_search_until_it_is_cleared() {
        let setting = Setting { side: Side::First, structures: [1, 2, 3, 4], contexts: [Context::NONE; 4] };
        let mut histories = Histories::new(3).unwrap();
        let learners = |histories: &Histories, is_attack| {
            [0, 1, 2].map(|thread| histories.of_thread(thread, is_attack).correction(&setting) != 0)
        };
        histories.of_thread(1, false).correct(&setting, 100);
        histories.of_thread(2, true).correct(&setting, 100);
        assert_eq!(learners(&histories, false), [true, true, false]);
        assert_eq!(learners(&histories, true), [false, false, true]);
        histories.clear();
        assert_eq!([false, true].map(|is_attack| learners(&histories, is_attack)), [[false; 3]; 2]);
    }
}
