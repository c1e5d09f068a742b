//! Generators for a problem's last move, which leave out most moves without making them.

use diarch_search::MoveList;

use super::steps;
use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::movegen::{Each, Sink};
use crate::moves::{Move, flag};
use crate::piece::Kind;
use crate::position::Position;

/// Describes a set of moves that includes every check.
pub struct Checks {
    /// By kind, where a piece has to go.
    targets: [Bitboard; 6],
    /// The pieces of which every move belongs to the set: at first, those that may discover a check.
    free: Bitboard,
}

impl Checks {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (us, occupied) = (position.mover, position.occupied());
        let (king, own) = (position.king(!us), position.side(us));
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let behind = attacks::bishop(king, occupied ^ diagonal & own) & position.diagonal_sliders()
            | attacks::rook(king, occupied ^ straight & own) & position.straight_sliders();
        let free = (behind & own).fold(Bitboard::EMPTY, |free, slider| free | attacks::between(king, slider));
        let pawn = attacks::pawn(!us, king) | Bitboard::BACK_RANKS;
        let targets = [pawn, attacks::knight(king), diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        Self { targets, free: free & own }
    }

    #[inline(always)]
    pub fn is_likely(&self, position: &Position, mv: Move) -> bool {
        let kind = mv.promotion().unwrap_or(position.piece_at(mv.from()).kind());
        let targets = self.targets[kind.index()];
        targets.contains(mv.to()) || self.free.contains(mv.from())
    }
}

/// Passes on the moves that are in the set, or with `INSIDE` false those that are not. Castling and en
/// passant are always in it.
struct Filter<'a, S, const INSIDE: bool> {
    position: &'a Position,
    set: &'a Checks,
    sink: S,
}

impl<S: Sink, const INSIDE: bool> Sink for Filter<'_, S, INSIDE> {
    #[inline(always)]
    fn fan(&mut self, from: Square, targets: Bitboard, flags: u16) {
        let is_free = flags == flag::CASTLE || flags == flag::EN_PASSANT || self.set.free.contains(from);
        let set = if is_free {
            Bitboard::ALL
        } else {
            self.set.targets[self.position.piece_at(from).kind().index()]
        };
        self.sink.fan(from, targets & if INSIDE { set } else { !set }, flags);
    }

    #[inline(always)]
    fn parallel(&mut self, step: i8, targets: Bitboard, flags: u16) {
        let set = self.set.targets[Kind::Pawn.index()] | self.set.free.shifted(step);
        self.sink.parallel(step, targets & if INSIDE { set } else { !set }, flags);
    }
}

impl Position {
    /// The checks that leave the king no flight.
    pub(super) fn push_mate_candidates(&self, moves: &mut MoveList<Move>) {
        self.push_set(&Checks::of(self), moves);
        self.keep_those_without_flight(moves);
    }

    /// The moves that may stop all of the opponent's pieces at once.
    pub(super) fn push_stalemate_candidates(&self, moves: &mut MoveList<Move>) {
        let them = !self.mover;
        let (king, theirs) = (self.king(them), self.side(them));
        // A pinned piece still moves along the pin, if it moves that way.
        let pinnable = attacks::bishop(king, theirs) & !self.diagonal_sliders()
            | attacks::rook(king, theirs) & !self.straight_sliders();
        let targets = self.ways_to_stop(theirs & !pinnable, |_| Bitboard::EMPTY);
        if targets.any() || self.en_passant.is_some() || self.castling.any() {
            self.push_set(&Checks { targets: [targets; 6], free: Bitboard::EMPTY }, moves);
            self.keep_those_without_flight(moves);
        }
    }

    /// Checks, moves of the king, and the moves that may leave the opponent nothing but checks.
    pub(super) fn push_selfmate_candidates(&self, moves: &mut MoveList<Move>) {
        let (own_king, their_king, theirs) =
            (self.king(self.mover), self.king(!self.mover), self.side(!self.mover));
        let lines = |king| attacks::bishop(king, theirs) | attacks::rook(king, theirs);
        let checks = |kind| match kind {
            Kind::Pawn => attacks::pawn(self.mover, own_king) | Bitboard::BACK_RANKS,
            _ => attacks::of(self.mover, kind, own_king, Bitboard::EMPTY),
        };
        let targets = self.ways_to_stop(theirs & !lines(own_king) & !lines(their_king), checks);
        let mut set = Checks::of(self);
        set.targets = set.targets.map(|checks| checks | targets);
        set.free |= own_king.bit();
        self.push_set(&set, moves);
    }

    pub(super) fn has_move_without_check(&self) -> bool {
        let sink = super::Targets(Bitboard::EMPTY);
        let mut filter = Filter::<_, false> { position: self, set: &Checks::of(self), sink };
        self.generate::<true, true>(&mut filter);
        filter.sink.0.any()
    }

    #[inline(always)]
    fn push_set(&self, set: &Checks, moves: &mut MoveList<Move>) {
        let sink = Each(|mv| moves.push(mv));
        self.generate::<true, true>(&mut Filter::<_, true> { position: self, set, sink });
    }

    /// Where a move has to go so that none of the opponent's `pieces`, which can't be pinned, has a move to
    /// a square that is not `harmless`. An officer has to be taken, and a pawn can also be blocked.
    #[inline(always)]
    fn ways_to_stop(&self, pieces: Bitboard, harmless: impl Fn(Kind) -> Bitboard) -> Bitboard {
        let (them, mut targets) = (!self.mover, Bitboard::ALL);
        let free_pawns = (!self.occupied() & !harmless(Kind::Pawn)).shifted(-forward(them));
        for pawn in pieces & self.kind(Kind::Pawn) & free_pawns {
            targets &= pawn.bit() | pawn.offset(forward(them)).bit();
        }
        for officer in pieces & !self.kind(Kind::Pawn) & !self.kind(Kind::King) {
            let kind = self.piece_at(officer).kind();
            if targets.any() && (steps(them, kind, officer) & !self.side(them) & !harmless(kind)).any() {
                targets &= officer.bit();
            }
        }
        targets
    }

    #[inline(always)]
    fn keep_those_without_flight(&self, moves: &mut MoveList<Move>) {
        let (us, king) = (self.mover, self.king(!self.mover));
        // A flight that one move left open is the likeliest to be open after the next.
        let mut known = Bitboard::EMPTY;
        let mut kept = 0;
        for place in 0..moves.len() {
            let mv = moves[place];
            let (from, to) = (mv.from(), mv.to());
            let occupied = self.occupied() ^ from.bit() ^ king.bit() | to.bit();
            let kind = mv.promotion().unwrap_or(self.piece_at(from).kind());
            let open =
                attacks::king(king) & (!self.side(!us) | to.bit()) & !attacks::of(us, kind, to, occupied);
            let guards = self.side(us) ^ from.bit();
            let is_unguarded = |&square: &Square| (self.attackers(square, occupied) & guards).is_empty();
            let is_special = mv.is_castle() || mv.flags() == flag::EN_PASSANT;
            match (open & known).find(is_unguarded).or_else(|| (open & !known).find(is_unguarded)) {
                Some(flight) if !is_special => known |= flight.bit(),
                _ => {
                    moves[kept] = mv;
                    kept += 1;
                }
            }
        }
        moves.truncate(kept);
    }
}
