//! Hands out a node's moves, the most promising first, generating each kind only when it is needed.

use diarch_nnue::{Cpu, outlined};

use crate::game::Game;
use crate::history::{History, HistoryKeys};
use crate::rules::MoveList;
use crate::tuning::Tuned;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct MovePicker<G: Game> {
    stage: Stage,
    tt_move: Option<G::Move>,
    wants_quiet: bool,
    /// Noisy moves that lose material are moved to the front, to wait until last.
    bad_count: usize,
    next: usize,
}

/// The picker's storage. It is a value of its own so that its room is never copied or cleared.
pub type ScoredMoves<M> = MoveList<(i32, M)>;

impl<G: Game> MovePicker<G> {
    #[inline(always)]
    pub fn new(tt_move: Option<G::Move>, wants_quiet: bool) -> Self {
        Self { stage: Stage::TtMove, tt_move, wants_quiet, bad_count: 0, next: 0 }
    }

    #[inline(always)]
    pub fn skip_quiet(&mut self) {
        self.wants_quiet = false;
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: impl Cpu,
        moves: &mut ScoredMoves<G::Move>,
        position: &G,
        history: History<G>,
        history_keys: &HistoryKeys,
    ) -> Option<G::Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some_and(|mv| self.wants_quiet || G::is_noisy(mv)) {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            outlined!(cpu, {
                if G::HAS_MANY_MOVES && self.wants_quiet {
                    history.prefetch_quiet_rows(cpu, history_keys);
                }
                Self::generate_noisy(moves, position, history);
            });
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((score, mv)) = self.take_best(moves) {
                // A capture with a good history may lose a little and still come early.
                let tuning = history.tuning;
                if see_at_least(cpu, position, mv, -score / tuning.order_see_divisor, tuning) {
                    return Some(mv);
                }
                moves[self.bad_count].1 = mv;
                self.bad_count += 1;
            }
            self.stage = Stage::Quiet;
            if self.wants_quiet {
                outlined!(cpu, Self::generate_quiet(moves, position, history, history_keys));
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiet
                && let Some((_, mv)) = self.take_best(moves)
            {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
            self.next = 0;
        }
        self.next += 1;
        moves[..self.bad_count].get(self.next - 1).map(|&(_, mv)| mv)
    }

    #[inline(always)]
    fn generate_noisy(moves: &mut ScoredMoves<G::Move>, position: &G, history: History<G>) {
        position.noisy_moves(|mv| moves.push((0, mv)));
        for (score, mv) in moves {
            *score = history.tuning.order_gain * position.gain(*mv, &history.tuning)
                + history.noisy(position.move_keys(*mv)) / 2;
        }
    }

    #[inline(always)]
    fn generate_quiet(
        moves: &mut ScoredMoves<G::Move>,
        position: &G,
        history: History<G>,
        history_keys: &HistoryKeys,
    ) {
        let first = moves.len();
        position.quiet_moves(|mv| moves.push((0, mv)));
        let prior = position.quiet_priors(&history.tuning);
        for (score, mv) in &mut moves[first..] {
            *score = history.quiet_order(history_keys, position.move_keys(*mv)) + prior(*mv);
        }
    }

    /// One step of a selection sort: most nodes never need the rest in order.
    #[inline(always)]
    fn take_best(&mut self, moves: &mut ScoredMoves<G::Move>) -> Option<(i32, G::Move)> {
        loop {
            let rest = &mut moves[self.next..];
            // With the place in the low bits, the scan is a plain maximum with no branch.
            let mut top = rest.first()?.0 << 9;
            for (place, &(score, _)) in rest.iter().enumerate() {
                top = top.max(score << 9 | place as i32);
            }
            let place = (top & 511) as usize;
            let best = rest[place];
            rest[place] = rest[0];
            self.next += 1;
            if Some(best.1) != self.tt_move {
                return Some(best);
            }
        }
    }
}

/// One copy of the game's static exchange evaluation (SEE) for all the steps that ask it.
#[inline(always)]
pub fn see_at_least<G: Game>(
    cpu: impl Cpu,
    position: &G,
    mv: G::Move,
    margin: i32,
    tuning: Tuned<G>,
) -> bool {
    !G::HAS_SEE || outlined!(cpu, position.see_at_least(mv, margin, &tuning))
}
