//! Positions as `shakmaty` has them, for Syzygy tables and Polyglot keys.

use std::num::NonZeroU32;

use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, Color, FromSetup, PositionError, Setup};

use crate::piece::WHITE;
use crate::position::Position;

impl Position {
    /// `None` for the few composed positions that it refuses.
    pub(crate) fn to_shakmaty(self) -> Option<Chess> {
        let [pawn, knight, bishop, rook, queen, king] = self.by_kind.map(|set| set.0.into());
        let [white, black] = self.by_side.map(|set| set.0.into());
        let roles = ByRole { pawn, knight, bishop, rook, queen, king };
        let setup = Setup {
            board: Board::try_from_bitboards(roles, ByColor { white, black }).ok()?,
            turn: Color::from_white(self.mover == WHITE),
            castling_rights: self.castling.0.into(),
            ep_square: self.en_passant.map(|square| shakmaty::Square::new(square.index() as u32)),
            halfmoves: self.halfmoves,
            fullmoves: NonZeroU32::MIN,
            ..Setup::empty()
        };
        Chess::from_setup(setup, CastlingMode::Chess960).or_else(PositionError::ignore_impossible_check).ok()
    }
}
