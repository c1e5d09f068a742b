//! What the search asks of a game beyond its rules.

use std::fmt;
use std::ops::Neg;

use diarch_nnue::{Cpu, Inputs, NetworkEvaluator, outlined};

use crate::rules::{Rules, Side};
use crate::tablebase::TablebaseResult;
use crate::tuning::Tuning;

pub const PIECE_TO_KEYS: usize = 12 * 64;
pub const FROM_TO_KEYS: usize = 8 * 64 * 64;
pub const VICTIM_KEYS: usize = 16;

/// The numbers under which the history tables file a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveKeys {
    /// The piece and where it lands; below [`PIECE_TO_KEYS`].
    pub piece_to: u16,
    /// Side, origin and target, with whatever else tells quiet moves apart; below [`FROM_TO_KEYS`].
    pub from_to: u16,
    /// What a noisy move wins; below [`VICTIM_KEYS`].
    pub victim: u8,
}

/// A result with best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loss,
    Draw,
    Win,
}

impl Neg for Verdict {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        [Self::Win, Self::Draw, Self::Loss][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(["loss", "draw", "win"][*self as usize])
    }
}

/// A game that the search can play. Everything here that the tree calls is `#[inline(always)]`.
pub trait Game: Rules + Inputs {
    /// Endgame tablebases. The default has none.
    type Tablebases: Default + Send + Sync;

    const TUNING: Tuning;
    /// Whether [`Self::see_at_least`] ever says no.
    const HAS_SEE: bool = false;
    /// Whether a node has so many quiet moves that whole rows of their histories are worth prefetching. The
    /// first side's [`MoveKeys::piece_to`] should then be the lower half of the keys.
    const HAS_MANY_MOVES: bool = false;
    /// Whether the game is won by attacks, so that [`Self::attack_score`] and sacrifices are worth a search.
    const HAS_ATTACK_SCORE: bool = false;
    /// In a tablebase win, any winning move will do that restarts the move counter by this count. Beyond it,
    /// only the quickest.
    const WINNER_SLACK: u32;
    /// In a tablebase loss, any move will do if the longest delay takes the counter no further than this.
    const LOSER_SLACK: u32;
    /// Whether such a loser plays for the longest game, by walking through the tablebases. They must be
    /// quick to read, and leave the winner little choice.
    const PLANS_DEFENCE: bool = false;
    /// The score that users see as 100.
    const UNIT: i32;

    /// The shipped network's file. As a constant, or inlined, it would be copied into each crate that names it.
    fn network() -> &'static [u8];

    /// Whether the mover has to deal with something at once, which makes a static score worthless.
    fn is_forced(&self) -> bool;

    /// Whether the opponent could take something of worth, if it were to move.
    fn is_threatened(&self) -> bool;

    /// The legal moves that change the material.
    fn noisy_moves(&self, visit: impl FnMut(Self::Move));

    /// All other legal moves.
    fn quiet_moves(&self, visit: impl FnMut(Self::Move));

    fn is_noisy(mv: Self::Move) -> bool;

    /// The move's form in the transposition table, which is never 0.
    fn pack(mv: Self::Move) -> u16;

    /// The legal move with this form, if there is one. The bits may come from another position.
    fn unpack(&self, packed: u16) -> Option<Self::Move>;

    /// Usually the key after `mv`, known soon enough to prefetch with.
    fn likely_key_after(&self, mv: Self::Move) -> u64;

    fn move_keys(&self, mv: Self::Move) -> MoveKeys;

    /// Hashes of four parts of the position, for the correction histories. The first, which changes most
    /// slowly, also keys the pawn history.
    fn structure_keys(&self) -> [u16; 4];

    /// The material that a move wins at once.
    fn gain(&self, mv: Self::Move, tuning: &Tuning) -> i32;

    /// Static exchange evaluation (SEE): whether the exchange that `mv` starts wins at least `margin`.
    #[inline(always)]
    fn see_at_least(&self, _mv: Self::Move, _margin: i32, _tuning: &Tuning) -> bool {
        true
    }

    /// Usually whether the position after `mv` is forced.
    fn is_forcing(&self, mv: Self::Move) -> bool;

    /// Whether `mv` takes the piece that has just moved in `before`. Where captures are forced, this is never asked.
    #[inline(always)]
    fn is_recapture(&self, _mv: Self::Move, _before: &Self) -> bool {
        false
    }

    /// What the game itself adds to quiet moves' history scores when they are put in order.
    #[inline(always)]
    fn quiet_priors(&self, _tuning: &Tuning) -> impl Fn(Self::Move) -> i32 {
        |_| 0
    }

    /// For material scaling and the clock: how much force is on the board, from -256 for none to 256 at the start.
    #[inline(always)]
    fn material_phase(&self) -> i32 {
        0
    }

    /// A score for the mover that replaces the network's, in endings that are won by technique alone.
    #[inline(always)]
    fn mop_up(&self) -> Option<i32> {
        None
    }

    /// How near `attacker` is to ending the game by force, whoever is to move and whatever the material.
    #[inline(always)]
    fn attack_score(&self, _attacker: Side) -> i32 {
        0
    }

    /// A move that wins at once, if the game has a cheap way to find one.
    #[inline(always)]
    fn winning_move(&self) -> Option<Self::Move> {
        None
    }

    /// Whether passing is hardly ever better than the best move, so that a null move proves something.
    #[inline(always)]
    fn allows_null_move(&self) -> bool {
        false
    }

    /// Passes. Called only where [`Self::allows_null_move`] holds.
    #[inline(always)]
    fn make_null_move(&mut self) {}

    /// Whether one reversible move leads to `earlier`, in which the other side is to move.
    fn can_return_to(&self, earlier: &Self) -> bool;

    /// For a planned defence: about how many plies the mover's pieces hold out in a lost ending.
    fn staying_power(&self) -> u32 {
        0
    }

    /// The result, if the tablebases know it and it is cheap to look up.
    #[inline(always)]
    fn probe(&self, _tablebases: &Self::Tablebases) -> Option<Verdict> {
        None
    }

    /// The result given the move counter, with its distance. This may be slow.
    fn probe_root(&self, tablebases: &Self::Tablebases) -> Option<TablebaseResult>;
}

/// A source of static scores.
pub trait Evaluator<G>: Send {
    /// The score of the last position of `line`, which starts at the root, for its side to move.
    fn evaluate<C: Cpu>(&mut self, cpu: C, line: &[G]) -> i32;
}

impl<G: Game> Evaluator<G> for NetworkEvaluator<G> {
    #[inline(always)]
    fn evaluate<C: Cpu>(&mut self, cpu: C, line: &[G]) -> i32 {
        outlined!(cpu, NetworkEvaluator::evaluate(self, cpu, line))
    }
}
