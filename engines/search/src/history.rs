//! What one thread has learnt: which moves tend to be good, and where the evaluation tends to err.

use bytemuck::Zeroable;
use diarch_nnue::Cpu;

use crate::game::{ARRIVALS, MoveKeys, ROUTES, VICTIMS};
use crate::rules::Side;

const STRUCTURES: usize = 512;
const CORRECTION_SLOTS: usize = 16_384;

/// A running score that each change pulls towards zero in proportion, so it stays within `LIMIT`.
#[derive(Clone, Copy, Zeroable)]
pub struct Gravity<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Gravity<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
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

#[derive(Zeroable)]
pub struct History {
    by_route: [Merit; ROUTES],
    by_victim: [[Merit; VICTIMS]; ARRIVALS],
    by_structure: [[Merit; ARRIVALS]; STRUCTURES],
    by_context: [[Merit; ARRIVALS]; 2 * ARRIVALS + 1],
    error_by_structure: [[[Error; 2]; CORRECTION_SLOTS]; 4],
    error_by_last_moves: [[Error; ARRIVALS + 1]; ARRIVALS + 1],
}

impl History {
    /// A quiet move's record, for pruning and reducing it.
    #[inline(always)]
    pub fn quiet(&self, setting: &Setting, keys: MoveKeys) -> i32 {
        self.by_route[usize::from(keys.route) % ROUTES].get()
            + self.in_context(setting, 0, keys)
            + self.in_context(setting, 1, keys)
    }

    /// The same with weaker hints added, for ordering.
    #[inline(always)]
    pub fn quiet_order(&self, setting: &Setting, keys: MoveKeys) -> i32 {
        self.quiet(setting, keys)
            + self.by_structure[setting.structure()][usize::from(keys.arrival)].get()
            + (self.in_context(setting, 2, keys) + self.in_context(setting, 3, keys)) / 2
    }

    #[inline(always)]
    pub fn noisy(&self, keys: MoveKeys) -> i32 {
        self.by_victim[usize::from(keys.arrival)][usize::from(keys.victim) % VICTIMS].get()
    }

    #[inline(always)]
    fn in_context(&self, setting: &Setting, which: usize, keys: MoveKeys) -> i32 {
        self.by_context[setting.contexts[which].row()][usize::from(keys.arrival)].get()
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, setting: &Setting, keys: MoveKeys, bonus: i32) {
        self.reward_route(keys, bonus);
        self.by_structure[setting.structure()][usize::from(keys.arrival)].add(bonus);
        self.reward_in_context(setting, keys, bonus);
    }

    #[inline(always)]
    pub fn reward_route(&mut self, keys: MoveKeys, bonus: i32) {
        self.by_route[usize::from(keys.route) % ROUTES].add(bonus);
    }

    #[inline(always)]
    pub fn reward_in_context(&mut self, setting: &Setting, keys: MoveKeys, bonus: i32) {
        for (context, bonus) in setting.contexts.into_iter().zip([bonus, bonus, bonus / 2, bonus / 2]) {
            if context != Context::NONE {
                self.by_context[context.row()][usize::from(keys.arrival)].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, keys: MoveKeys, bonus: i32) {
        self.by_victim[usize::from(keys.arrival)][usize::from(keys.victim) % VICTIMS].add(bonus);
    }

    #[inline(always)]
    pub fn prefetch_corrections(&self, cpu: impl Cpu, structures: [u16; 4]) {
        for (errors, structure) in self.error_by_structure.iter().zip(structures) {
            cpu.prefetch(&errors[usize::from(structure) % CORRECTION_SLOTS]);
        }
    }

    /// The sum of how far searches have beaten the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, setting: &Setting) -> i32 {
        let [last, before, ..] = setting.contexts;
        let mut sum = self.error_by_last_moves[before.arrival()][last.arrival()].get();
        for (part, errors) in self.error_by_structure.iter().enumerate() {
            sum += errors[setting.correction_slot(part)][setting.side.index()].get();
        }
        sum
    }

    #[inline(always)]
    pub fn correct(&mut self, setting: &Setting, error: i32) {
        let [last, before, ..] = setting.contexts;
        if last != Context::NONE && before != Context::NONE {
            self.error_by_last_moves[before.arrival()][last.arrival()].add(error);
        }
        for (part, errors) in self.error_by_structure.iter_mut().enumerate() {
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
            let mut merit = Merit::zeroed();
            (0..200).for_each(|_| merit.add(sign * 1_000_000));
            assert_eq!(merit.get(), sign * 16_384);
        }
    }
}
