//! The finisher's part in a final position: the check or the pins, and the guards of the king's flights.
//!
//! Attacks and distances are those of an empty board, so nothing that is possible is left out.

use diarch_search::{Goal, MovesLeft};

use super::distance::{self, MANY_CAPTURES, NEVER, OFFICERS};
use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::piece::{Kind, Piece};
use crate::position::Position;

/// What the finisher leaves for the king's own side to do.
#[derive(Clone, Copy)]
pub struct Need {
    /// The flights that have to be blocked. For a mate, also the king's square while it is not in check.
    pub blocks: Bitboard,
    /// For a mate, where a blocker would parry the check: nowhere if it may be a double check. For a
    /// stalemate, where a blocker would not be pinned.
    pub limits: Bitboard,
    /// The finisher's king, if it is one of the guards. No blocker may attack it.
    pub guarding_king: Bitboard,
}

/// The need that one or more pieces leave, and the moves that it takes them.
#[derive(Clone, Copy)]
struct Guard {
    moves: u32,
    need: Need,
}

impl Guard {
    /// The pieces do nothing, or are taken.
    fn idle(king: Square, goal: Goal) -> Self {
        let blocks = attacks::king(king) | if goal == Goal::Mate { king.bit() } else { Bitboard::EMPTY };
        Self { moves: 0, need: Need { blocks, limits: Bitboard::ALL, guarding_king: Bitboard::EMPTY } }
    }

    #[inline(always)]
    fn is_as_good_as(&self, other: &Self) -> bool {
        let (own, others) = (self.need, other.need);
        let more = own.blocks & !others.blocks
            | own.limits & !others.limits
            | own.guarding_king & !others.guarding_king;
        (self.moves <= other.moves) & more.is_empty()
    }

    /// `check` is the square on which a check is wanted, if one is.
    #[inline(always)]
    fn with(&self, other: &Self, check: Bitboard) -> Self {
        let (own, others) = (self.need, other.need);
        let both_check = (check & !own.blocks & !others.blocks).any();
        let need = Need {
            blocks: own.blocks & others.blocks,
            limits: if both_check { Bitboard::EMPTY } else { own.limits & others.limits },
            guarding_king: own.guarding_king | others.guarding_king,
        };
        Self { moves: self.moves + other.moves, need }
    }
}

/// Keeps only the guards that no other is as good as.
#[inline(always)]
fn offer(best: &mut Vec<Guard>, guard: Guard) {
    if !best.iter().any(|other| other.is_as_good_as(&guard)) {
        best.retain(|other| !guard.is_as_good_as(other));
        best.push(guard);
    }
}

/// For one goal.
#[derive(Default)]
pub struct Guards {
    /// By piece and its square, and then by the king's square. Each is worked out when first wanted.
    of_piece: Vec<Vec<Option<Box<[Guard]>>>>,
    so_far: Vec<Guard>,
    extended: Vec<Guard>,
}

impl Guards {
    /// Appends the least needs that the finisher can leave with the other king on `king`.
    pub fn push_needs(&mut self, position: &Position, left: MovesLeft, king: Square, needs: &mut Vec<Need>) {
        let (side, idle) = (left.finisher, Guard::idle(king, left.goal));
        let (check, others) =
            (idle.need.blocks & king.bit(), position.side(side) & !position.kind(Kind::King));
        self.so_far.clear();
        self.so_far.push(idle);
        for from in others {
            self.extend(position.piece_at(from), from, king, left, Some);
            self.advance();
        }
        // The king comes last. By then there has to be a check, which that king is not in the way of, from
        // a piece that can't be taken.
        let finished = |guard: Guard| {
            let Need { blocks, limits, guarding_king } = guard.need;
            let is_sound =
                check.is_empty() || (blocks & check | (blocks | guarding_king) & limits).is_empty();
            is_sound.then_some(Guard { moves: 0, ..guard })
        };
        for from in distance::king_starts(position, side) {
            self.extend(Piece::new(side, Kind::King), from, king, left, finished);
        }
        self.advance();
        // What looks like a pin may instead protect a second piece of the finisher's, beside the king.
        let may_protect = left.goal == Goal::Stalemate && others.has_several();
        let eased = |need: Need| Need { blocks: need.blocks & need.limits, ..need };
        needs
            .extend(self.so_far.iter().map(|guard| if may_protect { eased(guard.need) } else { guard.need }));
    }

    /// Offers each guard so far together with each of one more piece's, as far as `accepted`.
    #[inline(always)]
    fn extend(
        &mut self,
        piece: Piece,
        from: Square,
        king: Square,
        left: MovesLeft,
        accepted: impl Fn(Guard) -> Option<Guard>,
    ) {
        let (check, moves) = (Guard::idle(king, left.goal).need.blocks & king.bit(), left.finisher_moves);
        self.of_piece.resize(12 * 64, Vec::new());
        let by_king = &mut self.of_piece[64 * piece.index() + from.index()];
        by_king.resize(64, None);
        let own = by_king[king.index()].get_or_insert_with(|| guards_of(piece, from, king, left.goal));
        for guard in own.iter().take_while(|guard| guard.moves <= moves) {
            for earlier in self.so_far.iter().filter(|earlier| earlier.moves + guard.moves <= moves) {
                if let Some(both) = accepted(earlier.with(guard, check)) {
                    offer(&mut self.extended, both);
                }
            }
        }
    }

    fn advance(&mut self) {
        std::mem::swap(&mut self.so_far, &mut self.extended);
        self.extended.clear();
    }
}

/// The quickest come first.
fn guards_of(piece: Piece, from: Square, king: Square, goal: Goal) -> Box<[Guard]> {
    let (kinds, distances) = match piece.kind() {
        Kind::Pawn => (&Kind::ALL[..5], distance::pawns(piece.side(), MANY_CAPTURES)),
        kind => (&Kind::ALL[kind.index()..=kind.index()], &**OFFICERS),
    };
    let mut best = vec![Guard::idle(king, goal)];
    for &kind in kinds {
        for to in !king.bit() {
            let moves = distances[kind.index()][from.index()][to.index()];
            if moves < NEVER
                && let Some(need) = need_left_by(Piece::new(piece.side(), kind), to, king, goal)
            {
                offer(&mut best, Guard { moves: moves.into(), need });
            }
        }
    }
    best.sort_by_key(|guard| guard.moves);
    best.into()
}

/// `None` if the piece can't stand on `square` at the end.
fn need_left_by(piece: Piece, square: Square, king: Square, goal: Goal) -> Option<Need> {
    let attacks_past = |occupied| attacks::of(piece.side(), piece.kind(), square, occupied);
    let (mut attacked, line) = (attacks_past(Bitboard::EMPTY), attacks::between(king, square));
    let mut need = Guard::idle(king, goal).need;
    match goal {
        _ if piece.kind() == Kind::King => {
            need.guarding_king = Some(square.bit()).filter(|_| !attacked.contains(king))?
        }
        _ if !attacked.contains(king) => {}
        Goal::Mate => need.limits = line | square.bit(),
        Goal::Stalemate if line.is_empty() => return None,
        Goal::Stalemate => {
            need.limits = !line;
            attacked &= !attacks::ray(square, king);
        }
    }
    need.blocks &= !attacked;
    Some(need)
}
