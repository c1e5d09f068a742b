//! How near a king is to being mated. The mate search steers by this where the network, which has
//! learnt from games, sees only that one side has won or lost long ago.

use diarch_search::Side;

use crate::attacks;
use crate::bitboard::{Bitboard, forward};
use crate::exchange::value;
use crate::piece::Kind;
use crate::position::Position;

/// For each square that the king can step to.
const FLIGHT: i32 = 130;
/// For each attack on the king's square or one beside it.
const PRESSURE: i32 = 10;
/// For each step between the king and an attacking piece.
const DISTANCE: i32 = 4;
/// For each move of the defender's other pieces, any of which might spoil a mate.
const FREEDOM: i32 = 10;
/// Material counts this many 256ths of its usual worth.
const MATERIAL: i32 = 8;

impl Position {
    /// For `attacker`, whoever is to move.
    #[inline(always)]
    pub(crate) fn king_hunt_score(&self, attacker: Side) -> i32 {
        let (defender, occupied) = (!attacker, self.occupied());
        let king = self.king(defender);
        let zone = attacks::king(king) | king.bit();
        let (mut covered, mut score) = (Bitboard::EMPTY, 0);
        for square in self.side(attacker) {
            let kind = self.piece_at(square).kind();
            let reach = attacks::of(attacker, kind, square, occupied ^ king.bit());
            covered |= reach;
            score += PRESSURE * (reach & zone).len() as i32 + MATERIAL * value(kind) / 256;
            if kind != Kind::Pawn {
                let distance = square.file().abs_diff(king.file()).max(square.rank().abs_diff(king.rank()));
                score += DISTANCE * (7 - i32::from(distance));
            }
        }
        for square in self.side(defender) ^ king.bit() {
            let kind = self.piece_at(square).kind();
            let moves = match kind {
                Kind::Pawn => square.bit().shifted(forward(defender)) & !occupied,
                _ => attacks::of(defender, kind, square, occupied) & !self.side(defender),
            };
            score -= FREEDOM * moves.len() as i32 + MATERIAL * value(kind) / 256;
        }
        score - FLIGHT * (attacks::king(king) & !self.side(defender) & !covered).len() as i32
    }
}
