//! Chess as the problem solver sees it.

mod blocks;
mod distance;
mod guards;
mod last_move;
mod pruner;

use diarch_search::{Goal, MoveList, MovesLeft, Rules, Solvable};

use self::last_move::Checks;
use self::pruner::Pruner;
use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::movegen::{Each, Sink};
use crate::moves::Move;
use crate::piece::Kind;
use crate::position::Position;

/// In the order of moves, what a check is worth, a move of the hunted king, and a capture by its victim.
const CHECK: i32 = 1000;
const KING_FLIGHT: i32 = 200;
const CAPTURES: [i32; 6] = [100, 350, 350, 500, 900, 0];

impl Position {
    #[inline(always)]
    pub(crate) fn mate_in_one(&self) -> Option<Move> {
        let mut candidates = MoveList::new();
        self.push_mate_candidates(&mut candidates);
        candidates.iter().copied().find(|&mv| self.after(mv).is_goal(Goal::Mate))
    }
}

impl Solvable for Position {
    type Pruner = Pruner;

    #[inline(always)]
    fn after_pass(&self) -> Option<Self> {
        (!self.in_check()).then(|| {
            let mut next = *self;
            next.pass();
            next
        })
    }

    #[inline(always)]
    fn has_moves(&self) -> bool {
        if (attacks::king(self.king(self.mover)) & !self.side(self.mover) & !self.threats).any() {
            return true;
        }
        let mut targets = Targets(Bitboard::EMPTY);
        self.generate::<true, true>(&mut targets);
        targets.0.any()
    }

    #[inline(always)]
    fn allows(&self, mv: Move) -> bool {
        self.is_legal(mv)
    }

    #[inline(always)]
    fn move_index(mv: Move) -> usize {
        usize::from(mv.0 & 0xFFF)
    }

    #[inline(always)]
    fn push_goal_candidates(&self, goal: Goal, moves: &mut MoveList<Move>) {
        match goal {
            Goal::Mate => self.push_mate_candidates(moves),
            Goal::Stalemate => self.push_stalemate_candidates(moves),
        }
    }

    #[inline(always)]
    fn push_compelling_candidates(&self, goal: Goal, moves: &mut MoveList<Move>) {
        match goal {
            Goal::Mate => self.push_selfmate_candidates(moves),
            Goal::Stalemate => Rules::push_moves(self, moves),
        }
    }

    #[inline(always)]
    fn can_plainly_avoid(&self, goal: Goal) -> bool {
        goal == Goal::Mate && self.has_move_without_check()
    }

    fn rate_moves(&self, is_attacker: bool, rated: &mut MoveList<(i32, Move)>) {
        let (checks, king) = (Checks::of(self), self.king(self.mover));
        self.generate::<true, true>(&mut Each(|mv: Move| {
            let victim = self.piece(mv.to()).filter(|_| mv.is_capture());
            let rating = victim.map_or(0, |victim| CAPTURES[victim.kind().index()])
                + CHECK * i32::from(checks.is_likely(self, mv))
                + KING_FLIGHT * i32::from(!is_attacker && mv.from() == king)
                + CAPTURES[Kind::Rook.index()] * i32::from(mv.promotion() == Some(Kind::Queen));
            rated.push((rating, mv));
        }));
    }

    /// An ending's class is the square of the king that has no move.
    #[inline(always)]
    fn reachable_endings(&self, pruner: &mut Pruner, left: MovesLeft, endings: u64) -> u64 {
        pruner.king_squares(self, left, Bitboard(endings)).0
    }
}

/// Collects the squares that moves go to.
struct Targets(Bitboard);

impl Sink for Targets {
    #[inline(always)]
    fn fan(&mut self, _: Square, targets: Bitboard, _: u16) {
        self.0 |= targets;
    }

    #[inline(always)]
    fn parallel(&mut self, _: i8, targets: Bitboard, _: u16) {
        self.0 |= targets;
    }
}

/// The moves of a piece that nothing can get in the way of. A pawn's are its captures.
#[inline(always)]
fn steps(side: diarch_search::Side, kind: Kind, square: Square) -> Bitboard {
    let (neighbours, file) = (attacks::king(square), Bitboard(Bitboard::FILE_A.0 << square.file()));
    let straight = file | Bitboard(0xFF << (8 * square.rank()));
    match kind {
        Kind::Pawn => attacks::pawn(side, square),
        Kind::Knight => attacks::knight(square),
        Kind::Bishop => neighbours & !straight,
        Kind::Rook => neighbours & straight,
        Kind::Queen | Kind::King => neighbours,
    }
}
