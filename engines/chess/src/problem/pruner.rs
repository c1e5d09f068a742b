//! Prunes help and series play by the final positions that can still be reached.
//!
//! For each square that the king can get to, the finisher's pieces leave some least sets of flights
//! unguarded, and the king's own pieces have to block one such set with the moves that the king leaves
//! them. The idea is that of Popeye's intelligent mode, but asked anew in each position of one search.

use diarch_search::{Goal, MovesLeft};

use super::blocks::Blockers;
use super::distance;
use super::guards::{Guards, Need};
use super::steps;
use crate::bitboard::{Bitboard, Square};
use crate::piece::Kind;
use crate::position::Position;
use crate::{attacks, zobrist};

const SLOT_BITS: u32 = 16;
/// The cache is emptied when it holds so many.
const MOST_NEEDS: usize = 1 << 18;

/// Needs depend on the finisher's pieces alone, so one list serves many positions.
#[derive(Default)]
pub struct Pruner {
    guards: Guards,
    /// A key, and its range in `needs`.
    slots: Vec<(u64, u32, u32)>,
    needs: Vec<Need>,
}

impl Pruner {
    /// Drops from `squares` some on which the king can't end.
    pub fn king_squares(&mut self, position: &Position, left: MovesLeft, squares: Bitboard) -> Bitboard {
        let (finisher, blockers) = (position.side(left.finisher), Blockers::new(position, left));
        let castling = zobrist::castling(position.castling & finisher);
        let key = finisher.fold(castling, |key, at| key ^ zobrist::piece(position.piece_at(at), at));
        let (mut range, mut unseen, mut open) =
            (distance::king_starts(position, !left.finisher), squares, Bitboard::EMPTY);
        let is_last_question = left.finisher_moves + left.other_moves <= 2;
        for moves in (0..=left.other_moves).rev() {
            for square in range & unseen {
                if (left.goal == Goal::Mate || may_stop_officers(position, left, square, moves))
                    && self
                        .needs(position, key, left, square)
                        .iter()
                        .any(|need| blockers.can_meet(need, square, moves))
                {
                    if is_last_question {
                        return squares;
                    }
                    open |= square.bit();
                }
            }
            (unseen, range) = (unseen & !range, distance::widened(range));
            if unseen.is_empty() {
                break;
            }
        }
        open
    }

    #[inline(always)]
    fn needs(&mut self, position: &Position, pieces_key: u64, left: MovesLeft, king: Square) -> &[Need] {
        let case = u64::from(left.finisher_moves) << 6 | king.index() as u64;
        let key = pieces_key ^ case.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let place = (key >> (64 - SLOT_BITS)) as usize;
        if self.slots.get(place).is_none_or(|slot| slot.0 != key) {
            if self.slots.is_empty() || self.needs.len() > MOST_NEEDS {
                self.slots = vec![(0, 0, 0); 1 << SLOT_BITS];
                self.needs.clear();
            }
            let start = self.needs.len() as u32;
            self.guards.push_needs(position, left, king, &mut self.needs);
            self.slots[place] = (key, start, self.needs.len() as u32);
        }
        let (_, start, end) = self.slots[place];
        &self.needs[start as usize..end as usize]
    }
}

/// In a stalemate with the king on `king`, an officer that the others can't wall in with their `moves`
/// has been taken, has moved, or is pinned.
#[inline(always)]
fn may_stop_officers(position: &Position, left: MovesLeft, king: Square, moves: u32) -> bool {
    let (side, own) = (!left.finisher, position.side(!left.finisher) & !position.kind(Kind::King));
    let is_loose = |&square: &Square| {
        (steps(side, position.piece_at(square).kind(), square) & !own & !king.bit()).len() as u32 > moves
    };
    let pinnable = attacks::bishop(king, Bitboard::EMPTY) & !position.diagonal_sliders()
        | attacks::rook(king, Bitboard::EMPTY) & !position.straight_sliders();
    let loose =
        (own & !position.kind(Kind::Pawn)).filter(is_loose).fold(Bitboard::EMPTY, |all, at| all | at.bit());
    let pinners = position.side(left.finisher) & !position.kind(Kind::Knight) & !position.kind(Kind::King);
    loose.len() - (loose & pinnable).len().min(pinners.len()) <= (left.finisher_moves + moves) as usize
}
