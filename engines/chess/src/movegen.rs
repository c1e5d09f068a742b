//! Legal move generation.

use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::moves::{Move, flag};
use crate::piece::Kind;
use crate::position::Position;

/// Takes moves a set at a time, so that counting them needs no loop.
pub trait Sink {
    /// Moves from one square to each of `targets`.
    fn fan(&mut self, from: Square, targets: Bitboard, flags: u16);

    /// Moves that reach each of `targets` by the same `step`.
    fn parallel(&mut self, step: i8, targets: Bitboard, flags: u16);
}

pub struct Counter(pub usize);

impl Sink for Counter {
    #[inline(always)]
    fn fan(&mut self, _: Square, targets: Bitboard, _: u16) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn parallel(&mut self, _: i8, targets: Bitboard, _: u16) {
        self.0 += targets.len();
    }
}

/// Calls a function with each move.
pub struct Each<F>(pub F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn fan(&mut self, from: Square, targets: Bitboard, flags: u16) {
        for to in targets {
            self.0(Move::new(from, to, flags));
        }
    }

    #[inline(always)]
    fn parallel(&mut self, step: i8, targets: Bitboard, flags: u16) {
        for to in targets {
            self.0(Move::new(to.offset(-step), to, flags));
        }
    }
}

impl Position {
    /// Generates the noisy moves (captures and promotions to a queen), the quiet ones, or both.
    #[inline(always)]
    pub(crate) fn generate<const NOISY: bool, const QUIET: bool>(&self, sink: &mut impl Sink) {
        let (king, own, occupied) = (self.king(self.mover), self.side(self.mover), self.occupied());
        if !self.checkers.has_several() {
            let allowed = self.check_answers();
            self.pawn_moves::<NOISY, QUIET>(allowed, sink);
            for from in own & self.kind(Kind::Knight) & !self.pinned {
                self.emit::<NOISY, QUIET>(from, attacks::knight(from) & allowed, sink);
            }
            for from in own & self.diagonal_sliders() {
                let targets = attacks::bishop(from, occupied) & allowed & self.pin_line(from);
                self.emit::<NOISY, QUIET>(from, targets, sink);
            }
            for from in own & self.straight_sliders() {
                let targets = attacks::rook(from, occupied) & allowed & self.pin_line(from);
                self.emit::<NOISY, QUIET>(from, targets, sink);
            }
        }
        self.emit::<NOISY, QUIET>(king, attacks::king(king) & !self.threats, sink);
        if QUIET {
            for rook in self.castling & own {
                if self.can_castle(Move::new(king, rook, flag::CASTLE)) {
                    sink.fan(king, rook.bit(), flag::CASTLE);
                }
            }
        }
    }

    /// Whether any 16 bits at all are a legal move here.
    #[inline(always)]
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        let (from, to, us) = (mv.from(), mv.to(), self.mover);
        if !self.side(us).contains(from) {
            return false;
        }
        let kind = self.piece_at(from).kind();
        if kind == Kind::King && mv.is_castle() {
            return (self.castling & self.side(us)).contains(to) && self.can_castle(mv);
        }
        if kind != Kind::King && self.checkers.has_several() {
            return false;
        }
        if kind == Kind::Pawn {
            let mut found = false;
            self.pawn_moves::<true, true>(
                self.check_answers() & to.bit(),
                &mut Each(|legal| found |= legal == mv),
            );
            return found;
        }
        let landings = match mv.flags() {
            flag::QUIET => !self.occupied(),
            flag::CAPTURE => self.side(!us),
            _ => return false,
        };
        let safe =
            if kind == Kind::King { !self.threats } else { self.check_answers() & self.pin_line(from) };
        (attacks::of(us, kind, from, self.occupied()) & landings & safe).contains(to)
    }

    /// The mover's pawns that can legally capture en passant on `square`.
    #[inline(always)]
    pub(crate) fn en_passant_capturers(&self, square: Square) -> Bitboard {
        let us = self.mover;
        let victim = square.offset(-forward(us)).bit();
        let mut capturers = attacks::pawn(!us, square) & self.pieces(us, Kind::Pawn);
        // Two pawns leave their squares at once, so the known pins do not tell.
        for from in capturers {
            let occupied = self.occupied() ^ from.bit() ^ victim ^ square.bit();
            if (self.attackers(self.king(us), occupied) & self.side(!us) & !victim).any() {
                capturers ^= from.bit();
            }
        }
        capturers
    }

    /// Where a piece other than the king may land, given at most one check.
    #[inline(always)]
    fn check_answers(&self) -> Bitboard {
        if self.in_check() {
            self.checkers | attacks::between(self.king(self.mover), self.checkers.first())
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    fn pin_line(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.king(self.mover), from) } else { Bitboard::ALL }
    }

    #[inline(always)]
    fn emit<const NOISY: bool, const QUIET: bool>(
        &self,
        from: Square,
        targets: Bitboard,
        sink: &mut impl Sink,
    ) {
        if NOISY {
            sink.fan(from, targets & self.side(!self.mover), flag::CAPTURE);
        }
        if QUIET {
            sink.fan(from, targets & !self.occupied(), flag::QUIET);
        }
    }

    #[inline(always)]
    fn pawn_moves<const NOISY: bool, const QUIET: bool>(&self, allowed: Bitboard, sink: &mut impl Sink) {
        let (us, empty) = (self.mover, !self.occupied());
        let (up, pawns) = (forward(us), self.pieces(us, Kind::Pawn));

        let pushed = self.free_to_step(pawns, up).shifted(up) & empty;
        let promoted = pushed & allowed & Bitboard::BACK_RANKS;
        if QUIET {
            sink.parallel(up, pushed & allowed & !Bitboard::BACK_RANKS, flag::QUIET);
            let doubled = (pushed & Bitboard::rank_from(us, 2)).shifted(up) & empty & allowed;
            sink.parallel(2 * up, doubled, flag::DOUBLE_STEP);
            if promoted.any() {
                for flags in flag::PROMOTION..flag::QUEEN_PROMOTION {
                    sink.parallel(up, promoted, flags);
                }
            }
        }
        if NOISY {
            sink.parallel(up, promoted, flag::QUEEN_PROMOTION);
            self.pawn_captures(pawns & !Bitboard::FILE_A, up - 1, allowed, sink);
            self.pawn_captures(pawns & !Bitboard::FILE_H, up + 1, allowed, sink);
            if let Some(square) = self.en_passant {
                for from in self.en_passant_capturers(square) {
                    sink.fan(from, square.bit(), flag::EN_PASSANT);
                }
            }
        }
    }

    #[inline(always)]
    fn pawn_captures(&self, pawns: Bitboard, step: i8, allowed: Bitboard, sink: &mut impl Sink) {
        let targets = self.free_to_step(pawns, step).shifted(step) & self.side(!self.mover) & allowed;
        sink.parallel(step, targets & !Bitboard::BACK_RANKS, flag::CAPTURE);
        if (targets & Bitboard::BACK_RANKS).any() {
            for flags in (flag::PROMOTION..=flag::QUEEN_PROMOTION).rev() {
                sink.parallel(step, targets & Bitboard::BACK_RANKS, flags | flag::CAPTURE);
            }
        }
    }

    /// Those of `pawns` that no pin keeps from taking `step`.
    #[inline(always)]
    fn free_to_step(&self, mut pawns: Bitboard, step: i8) -> Bitboard {
        for from in pawns & self.pinned {
            if !self.pin_line(from).contains(from.offset(step)) {
                pawns ^= from.bit();
            }
        }
        pawns
    }

    /// Given the right: not out of, through or into check, and with nothing in the way.
    #[inline(always)]
    fn can_castle(&self, mv: Move) -> bool {
        let (king, rook) = (mv.from(), mv.to());
        let (king_to, rook_to) = mv.castling_destinations();
        let king_path = king.bit() | attacks::between(king, king_to) | king_to.bit();
        let rook_path = attacks::between(rook, rook_to) | rook_to.bit();
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        // In Chess960 the rook may be hiding an attack on the king's destination.
        ((king_path | rook_path) & others | king_path & self.threats | self.pinned & rook.bit()).is_empty()
    }
}
