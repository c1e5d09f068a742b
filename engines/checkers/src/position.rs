//! A position, and how a move changes it.

use std::fmt;

use diarch_search::{MoveList, Notation, Rules, Side};

use crate::board::{BLACK, Direction, Square, WHITE, crowning_row};
use crate::moves::Move;

/// The most pieces that one side can have.
pub const MAX_PIECES: u32 = 12;

/// Why a set-up is no checkers position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("the board is empty")]
    Empty,
    #[error("square {0} is used twice")]
    SharedSquare(Square),
    #[error("square {0} has a crown but no piece")]
    StrayCrown(Square),
    #[error("the man on square {0} should have been crowned")]
    Uncrowned(Square),
    #[error("{} has {} pieces, and the limit is {MAX_PIECES}", Position::COLOURS[.0.index()], .1)]
    TooManyPieces(Side, u32),
}

/// A position of English checkers. Its boards are sets of squares, in which bit `n - 1` is square `n`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// The pieces of the side to move.
    pub(crate) ours: u32,
    pub(crate) theirs: u32,
    pub(crate) kings: u32,
    pub(crate) side: Side,
    pub(crate) reversible_plies: u16,
}

impl Position {
    /// A set-up with a fresh 40-move counter. `kings` marks the crowned pieces of both sides.
    pub fn from_boards(black: u32, white: u32, kings: u32, side_to_move: Side) -> Result<Self, SetupError> {
        let refuse = |set, error: fn(Square) -> SetupError| match set {
            0 => Ok(()),
            _ => Err(error(Square::first_of(set))),
        };
        refuse(black & white, SetupError::SharedSquare)?;
        refuse(kings & !(black | white), SetupError::StrayCrown)?;
        refuse(on_crowning_rows(black, white) & !kings, SetupError::Uncrowned)?;
        if black | white == 0 {
            return Err(SetupError::Empty);
        }
        for (side, pieces) in [(BLACK, black), (WHITE, white)] {
            if pieces.count_ones() > MAX_PIECES {
                return Err(SetupError::TooManyPieces(side, pieces.count_ones()));
            }
        }
        Ok(Self::unchecked(black, white, kings, side_to_move))
    }

    /// As [`Self::from_boards`], but a man on its crowning row is taken for a king: problem files and
    /// CheckerBoard both send such positions.
    pub fn crowning(black: u32, white: u32, kings: u32, side_to_move: Side) -> Result<Self, SetupError> {
        Self::from_boards(black, white, kings | on_crowning_rows(black, white), side_to_move)
    }

    #[inline(always)]
    pub(crate) const fn unchecked(black: u32, white: u32, kings: u32, side: Side) -> Self {
        let (ours, theirs) = match side {
            BLACK => (black, white),
            WHITE => (white, black),
        };
        Self { ours, theirs, kings, side, reversible_plies: 0 }
    }

    /// The men and kings of `side`.
    #[inline(always)]
    pub fn pieces(&self, side: Side) -> u32 {
        if side == self.side { self.ours } else { self.theirs }
    }

    /// The kings of both sides.
    #[inline(always)]
    pub fn kings(&self) -> u32 {
        self.kings
    }

    #[inline(always)]
    pub fn men(&self, side: Side) -> u32 {
        self.pieces(side) & !self.kings
    }

    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        self.ours | self.theirs
    }

    #[inline(always)]
    pub fn piece_count(&self) -> u32 {
        self.occupied().count_ones()
    }

    /// The same position with one more ply on the 40-move counter.
    pub fn with_counter_advanced(&self) -> Self {
        Self { reversible_plies: self.reversible_plies.saturating_add(1), ..*self }
    }

    /// The same position with the board turned round and the colours swapped.
    #[inline(always)]
    pub fn rotated(&self) -> Self {
        Self {
            ours: self.ours.reverse_bits(),
            theirs: self.theirs.reverse_bits(),
            kings: self.kings.reverse_bits(),
            side: !self.side,
            reversible_plies: self.reversible_plies,
        }
    }
}

fn on_crowning_rows(black: u32, white: u32) -> u32 {
    black & crowning_row(BLACK) | white & crowning_row(WHITE)
}

/// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
#[inline(always)]
const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Rules for Position {
    type Move = Move;

    const NAME: &'static str = "checkers";
    const COLOURS: [&'static str; 2] = ["black", "white"];
    const REVERSIBLE_LIMIT: u32 = 80;

    fn start() -> Self {
        Self::unchecked(0x0000_0fff, 0xfff0_0000, 0, BLACK)
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.side
    }

    /// Hashing three words costs less than keeping a Zobrist key through a multiple jump.
    #[inline(always)]
    fn key(&self) -> u64 {
        // No side has this many pieces, so the two words below are never equal and never cancel out.
        const SALT: u64 = 0xffff_fffe << 32;
        let pieces = u64::from(self.ours) | u64::from(self.theirs) << 32;
        let crowns_and_turn = u64::from(self.kings) | (self.side.index() as u64) << 32;
        mix(pieces) ^ mix(crowns_and_turn | SALT)
    }

    #[inline(always)]
    fn push_moves(&self, moves: &mut MoveList<Move>) {
        if self.can_capture(self.side) { self.push_jumps(moves) } else { self.push_steps(moves) }
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        match self.side {
            BLACK => self.count_moves_towards([Direction::DownLeft, Direction::DownRight]),
            WHITE => self.count_moves_towards([Direction::UpLeft, Direction::UpRight]),
        }
    }

    #[inline(always)]
    fn apply(&mut self, mv: Move) {
        let (from, to) = (mv.from().bit(), mv.to().bit());
        let by_king = self.kings & from != 0;
        let crown = if by_king { to } else { to & crowning_row(self.side) };
        let reversible = by_king && !mv.is_capture();
        *self = Self {
            ours: self.theirs & !mv.captured(),
            theirs: self.ours & !from | to,
            kings: self.kings & !(from | mv.captured()) | crown,
            side: !self.side,
            reversible_plies: if reversible { self.reversible_plies.saturating_add(1) } else { 0 },
        };
    }

    #[inline(always)]
    fn reversible_plies(&self) -> u32 {
        self.reversible_plies.into()
    }

    fn with_counter_reset(&self) -> Self {
        Self { reversible_plies: 0, ..*self }
    }

    #[inline(always)]
    fn loses_without_moves(&self) -> bool {
        true
    }

    /// Even one king can trap another.
    #[inline(always)]
    fn can_win(&self, _: Side) -> bool {
        true
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} after {} reversible plies", self.fen(), self.reversible_plies)
    }
}
