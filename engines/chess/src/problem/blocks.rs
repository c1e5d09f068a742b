//! The part that the king's own side plays in a final position: blocking its flights.

use diarch_search::{Goal, MovesLeft, Side};

use super::distance::{self, Distances, NEVER, OFFICERS};
use super::guards::Need;
use super::steps;
use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::piece::Kind;
use crate::position::Position;

pub struct Blockers<'a> {
    position: &'a Position,
    goal: Goal,
    side: Side,
    officer_distances: &'a Distances,
    pawn_distances: &'a Distances,
    /// The finisher has only its king and the piece that mates, so no piece of its can shield another.
    faces_one_piece: bool,
}

/// A final position in the making.
#[derive(Clone, Copy)]
struct Plan {
    /// The squares that still want a blocker, and those that have one or the king.
    wanted: Bitboard,
    filled: Bitboard,
    /// The pieces that have no part yet, and the moves that are left for them.
    pieces: Bitboard,
    moves: u32,
}

impl Plan {
    /// Each vacant square takes a move.
    #[inline(always)]
    fn may_work(&self) -> bool {
        let mut vacant = self.wanted & !self.pieces;
        for _ in 0..self.moves.min(3) {
            vacant.0 &= vacant.0.wrapping_sub(1);
        }
        vacant.is_empty() || self.moves > 3 && self.wanted.len() <= self.pieces.len()
    }
}

impl<'a> Blockers<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, left: MovesLeft) -> Self {
        let (goal, side) = (left.goal, !left.finisher);
        // The finisher keeps its king, and for a mate one more piece.
        let victims = position.side(left.finisher).len().saturating_sub(1 + usize::from(goal == Goal::Mate));
        let (officer_distances, pawn_distances) = (&**OFFICERS, distance::pawns(side, victims));
        Self { position, goal, side, officer_distances, pawn_distances, faces_one_piece: victims == 0 }
    }

    /// Whether the pieces can meet the need of a king on `king`, in `moves` altogether.
    #[inline(always)]
    pub fn can_meet(&self, need: &Need, king: Square, moves: u32) -> bool {
        let pieces = self.position.side(self.side) & !self.position.kind(Kind::King);
        self.can_complete(need, king, Plan { wanted: need.blocks, filled: king.bit(), pieces, moves })
    }

    #[inline(always)]
    fn can_complete(&self, need: &Need, king: Square, plan: Plan) -> bool {
        plan.wanted.is_empty() || plan.may_work() && self.can_fill_one(need, king, plan)
    }

    fn can_fill_one(&self, need: &Need, king: Square, plan: Plan) -> bool {
        let vacant = plan.wanted & !plan.pieces;
        let to = if vacant.any() { vacant.first() } else { plan.wanted.first() };
        let pawns = plan.pieces & self.position.kind(Kind::Pawn);
        Kind::ALL[..5].iter().any(|&kind| {
            let own = plan.pieces & self.position.kind(kind);
            let Some(walls) = self.walls(need, king, kind, to).filter(|_| (own | pawns).any()) else {
                return false;
            };
            let filled = plan.filled | to.bit();
            Iterator::any(&mut (own | pawns), |from| {
                let table = if pawns.contains(from) { self.pawn_distances } else { self.officer_distances };
                let distance = table[kind.index()][from.index()][to.index()];
                let Some(moves) = plan.moves.checked_sub(distance.into()).filter(|_| distance < NEVER) else {
                    return false;
                };
                let wanted = (plan.wanted | walls) & !filled;
                self.can_complete(
                    need,
                    king,
                    Plan { wanted, filled, pieces: plan.pieces ^ from.bit(), moves },
                )
            })
        })
    }

    /// The squares that have to be blocked in turn if a piece of `kind` stands on `square`. `None` if
    /// it would spoil the goal there.
    #[inline(always)]
    fn walls(&self, need: &Need, king: Square, kind: Kind, square: Square) -> Option<Bitboard> {
        let reach = steps(self.side, kind, square);
        match self.goal {
            _ if (reach & need.guarding_king).any() => None,
            Goal::Mate if kind == Kind::Pawn => {
                (!self.pawn_parries(need.limits, king, square)).then_some(Bitboard::EMPTY)
            }
            Goal::Mate if (reach & need.limits).any() => None,
            Goal::Mate if self.faces_one_piece && kind != Kind::Knight => {
                // Of the lines that have to be closed, only those of one square leave no choice.
                let targets =
                    attacks::of(self.side, kind, square, king.bit()) & (need.limits | need.guarding_king);
                let lines =
                    targets.map(|target| attacks::between(square, target)).filter(|line| !line.has_several());
                Some(lines.fold(Bitboard::EMPTY, |walls, line| walls | line))
            }
            Goal::Mate => Some(Bitboard::EMPTY),
            Goal::Stalemate => {
                // Beside the king, the need knows of every pin. Further away, one is taken to be possible.
                let is_far = attacks::between(king, square).any();
                let is_pinned = is_far || !need.limits.contains(square) && !reach.contains(king);
                Some(if kind == Kind::Pawn || is_pinned { Bitboard::EMPTY } else { reach })
            }
        }
    }

    /// `check` is the checking piece's square and those between it and the king. A line piece may stand
    /// further off than that, out of the pawn's reach, so only a knight is sure to be captured.
    #[inline(always)]
    fn pawn_parries(&self, check: Bitboard, king: Square, pawn: Square) -> bool {
        let between = check.fold(Bitboard::EMPTY, |line, end| line | attacks::between(king, end));
        let capture = attacks::pawn(self.side, pawn) & check & attacks::knight(king);
        (capture | pawn.bit().shifted(forward(self.side)) & between).any()
    }
}
