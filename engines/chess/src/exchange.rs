//! Static exchange evaluation: who comes out ahead if both sides keep capturing on one square.

use diarch_search::Tuning;

use crate::attacks;
use crate::moves::Move;
use crate::piece::Kind;
use crate::position::Position;

#[inline(always)]
const fn tuned_value(kind: Kind, tuning: &Tuning) -> i32 {
    let Tuning { piece_value_1, piece_value_2, piece_value_3, piece_value_4, piece_value_5, .. } = *tuning;
    [piece_value_1, piece_value_2, piece_value_3, piece_value_4, piece_value_5, 0][kind.index()]
}

/// A piece's worth in the hand-written scores, which a tuning of the search leaves alone.
#[inline(always)]
pub const fn value(kind: Kind) -> i32 {
    [105, 410, 430, 660, 1260, 0][kind.index()]
}

impl Position {
    /// The kind that `mv` takes, if it is a capture.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<Kind> {
        mv.is_capture().then(|| self.piece_at(mv.victim_square()).kind())
    }

    #[inline(always)]
    pub(crate) fn material_gain(&self, mv: Move, tuning: &Tuning) -> i32 {
        let value = |kind| tuned_value(kind, tuning);
        self.victim(mv).map_or(0, value) + mv.promotion().map_or(0, |kind| value(kind) - value(Kind::Pawn))
    }

    /// Each side recaptures with its cheapest piece, and may stop when it likes. Pins are ignored.
    #[inline(always)]
    pub(crate) fn exchange_reaches(&self, mv: Move, margin: i32, tuning: &Tuning) -> bool {
        let value = |kind| tuned_value(kind, tuning);
        let (from, square) = (mv.from(), mv.to());
        // How far the side that moved last is above what it needs, should the exchange end there.
        let mut surplus = self.material_gain(mv, tuning) - margin;
        if surplus < 0 || mv.is_castle() {
            return surplus >= 0;
        }
        let mut exposed = mv.promotion().unwrap_or(self.piece_at(from).kind());
        // A slider that could recapture through the square just left attacks that square now.
        let touched = from.bit() | square.bit() | mv.victim_square().bit();
        if surplus >= value(exposed) || (touched & self.threats).is_empty() {
            return true;
        }
        let mut occupied = self.occupied() & !from.bit() & !mv.victim_square().bit();
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut winner = self.mover;
        loop {
            let ours = attackers & self.side(!winner);
            let Some(cheapest) = Kind::ALL.into_iter().find(|&kind| (ours & self.kind(kind)).any()) else {
                break;
            };
            if cheapest == Kind::King && (attackers & self.side(winner)).any() {
                break;
            }
            winner = !winner;
            surplus = value(exposed) - surplus - 1;
            exposed = cheapest;
            if surplus >= value(exposed) {
                break;
            }
            occupied ^= (ours & self.kind(cheapest)).first().bit();
            attackers |= attacks::bishop(square, occupied) & self.diagonal_sliders();
            if matches!(cheapest, Kind::Rook | Kind::Queen) {
                attackers |= attacks::rook(square, occupied) & self.straight_sliders();
            }
            attackers &= occupied;
        }
        winner == self.mover
    }
}

#[cfg(test)]
mod tests {
    use diarch_search::Notation;

    use super::*;

    #[test]
    fn exchanges_have_their_exact_values() {
        let tuning = &Tuning::DEFAULT;
        let [pawn, knight, rook, queen] =
            [Kind::Pawn, Kind::Knight, Kind::Rook, Kind::Queen].map(|kind| tuned_value(kind, tuning));
        for (fen, text, expected) in [
            ("4k3/8/8/4p3/8/8/4R3/4K3 w", "Rxe5", pawn),
            ("4k3/8/3p4/4p3/8/8/4R3/4K3 w", "Rxe5", pawn - rook),
            ("4r1k1/8/8/4p3/8/8/4R3/4R1K1 w", "Rxe5", pawn),
            ("4r1k1/4r3/8/4p3/8/8/4R3/4R1K1 w", "Rxe5", pawn - rook),
            ("6k1/8/3p4/4n3/8/5N2/1Q6/6K1 w", "Nxe5", pawn),
            ("6k1/8/3p4/8/8/5N2/8/6K1 w", "Ne5", -knight),
            ("3r2k1/8/8/3pP3/8/8/8/3R2K1 w - d6", "exd6", pawn),
            ("6k1/5p2/8/8/2B5/8/8/5QK1 w", "Qxf7", pawn),
            ("6k1/5p2/8/8/8/8/8/5QK1 w", "Qxf7", pawn - queen),
            ("r5k1/1P6/8/8/8/8/8/6K1 w", "b8=Q", -pawn),
        ] {
            let position = Position::from_fen(fen).unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(position.exchange_reaches(mv, expected, tuning), "{fen} {text}");
            assert!(!position.exchange_reaches(mv, expected + 1, tuning), "{fen} {text}");
        }
    }
}
