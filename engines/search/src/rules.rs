//! The rules that every game provides.

use std::fmt::Debug;
use std::ops::Not;

use arrayvec::ArrayVec;

/// Room for composed positions, which can have far more moves than any game reaches.
pub type MoveList<M> = ArrayVec<M, 512>;

/// The players, in the order in which they move from the start position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// The rules of a game, implemented by its position type.
pub trait Rules: Copy + Debug + Send + Sync + 'static {
    type Move: Copy + Eq + Debug + Send + Sync;

    /// As `--game` spells it.
    const NAME: &'static str;
    /// The sides' colours in lower case, by [`Side::index`].
    const COLOURS: [&'static str; 2];
    /// This many reversible plies in a row draw the game, unless the last one wins it.
    const REVERSIBLE_LIMIT: u32;

    fn start() -> Self;

    fn side_to_move(&self) -> Side;

    /// A hash that is equal for positions that the repetition rule counts as the same.
    fn key(&self) -> u64;

    /// Appends the legal moves.
    fn push_moves(&self, moves: &mut MoveList<Self::Move>);

    /// Returning a list copies all of its room, so a hot loop calls [`Self::push_moves`] instead.
    #[inline(always)]
    fn legal_moves(&self) -> MoveList<Self::Move> {
        let mut moves = MoveList::new();
        self.push_moves(&mut moves);
        moves
    }

    /// The length of [`Self::legal_moves`], without building the list where possible.
    fn count_moves(&self) -> usize;

    /// Plays a legal move.
    fn apply(&mut self, mv: Self::Move);

    /// Plies since the last move that restarted the count towards [`Self::REVERSIBLE_LIMIT`].
    fn reversible_plies(&self) -> u32;

    /// The same position with that count at 0.
    fn with_counter_reset(&self) -> Self;

    /// Whether having no move here would be a loss rather than a draw.
    fn loses_without_moves(&self) -> bool;

    /// Whether `side` has the material to win if the opponent helps.
    fn can_win(&self, side: Side) -> bool;

    /// Whether neither side has the material to win.
    #[inline(always)]
    fn is_dead(&self) -> bool {
        !self.can_win(Side::First) && !self.can_win(Side::Second)
    }

    #[inline(always)]
    fn after(&self, mv: Self::Move) -> Self {
        let mut next = *self;
        next.apply(mv);
        next
    }
}
