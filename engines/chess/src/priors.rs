//! What the board alone says of a quiet move, for putting moves in order.

use diarch_search::Tuning;

use crate::attacks;
use crate::bitboard::Bitboard;
use crate::moves::Move;
use crate::piece::Kind;
use crate::position::Position;

impl Position {
    #[inline(always)]
    pub(crate) fn quiet_move_priors(&self, tuning: &Tuning) -> impl Fn(Move) -> i32 {
        let minor = tuning.danger_prior_light;
        let stakes = [0, minor, minor, tuning.danger_prior_heavy, tuning.danger_prior_strongest, 0];
        let (dangers, checks, threats) =
            (self.attacks_by_cheaper_pieces(), self.checking_squares(), self.threatening_squares());
        #[inline(always)]
        move |mv| {
            let kind = self.piece_at(mv.from()).kind().index();
            let escape =
                i32::from(dangers[kind].contains(mv.from())) - i32::from(dangers[kind].contains(mv.to()));
            let is_safe_among = |squares: Bitboard| i32::from((squares & !self.threats).contains(mv.to()));
            stakes[kind] * escape
                + tuning.forcing_prior * is_safe_among(checks[kind])
                + tuning.threat_prior * is_safe_among(threats[kind])
        }
    }

    /// For each kind of the mover's, the squares that a cheaper enemy piece attacks.
    #[inline(always)]
    fn attacks_by_cheaper_pieces(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.mover, self.occupied());
        let by_pawns = attacks::pawns(them, self.pieces(them, Kind::Pawn));
        let mut by_minors = by_pawns;
        for knight in self.pieces(them, Kind::Knight) {
            by_minors |= attacks::knight(knight);
        }
        for bishop in self.pieces(them, Kind::Bishop) {
            by_minors |= attacks::bishop(bishop, occupied);
        }
        let mut by_rooks = by_minors;
        for rook in self.pieces(them, Kind::Rook) {
            by_rooks |= attacks::rook(rook, occupied);
        }
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY]
    }

    /// For each kind of the mover's, the squares from which it would give check.
    #[inline(always)]
    fn checking_squares(&self) -> [Bitboard; 6] {
        let (king, occupied) = (self.king(!self.mover), self.occupied());
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let pawn = attacks::pawn(!self.mover, king);
        [pawn, attacks::knight(king), diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// For each kind of the mover's, the squares from which it would attack a dearer or an undefended piece that
    /// cannot take it first.
    #[inline(always)]
    fn threatening_squares(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.mover, self.occupied());
        let pawn =
            attacks::pawns(them, self.side(them) & !self.kind(Kind::Pawn) & !Bitboard::rank_from(them, 7));
        let loose_bishops = self.pieces(them, Kind::Bishop) & !self.threats;
        let [mut knight, mut bishop, mut rook, mut queen] = [Bitboard::EMPTY; 4];
        for target in self.side(them) & self.straight_sliders() | loose_bishops {
            knight |= attacks::knight(target);
        }
        for target in self.pieces(them, Kind::Rook) {
            let diagonals = attacks::bishop(target, occupied);
            bishop |= diagonals;
            if !self.threats.contains(target) {
                queen |= diagonals;
            }
        }
        for target in loose_bishops {
            rook |= attacks::rook(target, occupied);
        }
        [pawn, knight, bishop, rook, queen | rook, Bitboard::EMPTY]
    }
}
