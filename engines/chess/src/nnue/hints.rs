//! Hints for the network: facts about attacks, which a sum over pieces and squares is slow to learn.
//!
//! They say nothing of what a fact is worth; training finds that. A network's file depends on their
//! numbers, so those never change.

use arrayvec::ArrayVec;
use diarch_nnue::Planes;
use diarch_search::Side;

use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::piece::Kind;

/// Where each family of hints starts among one side's.
const PIECES: usize = 0;
const PAWNS: usize = PIECES + 4 * 14 * 2 * 6;
const CHECKS: usize = PAWNS + 6 * 4 * 4;
const SIEGE: usize = CHECKS + 16 * 4;
const RACES: usize = SIEGE + 8 * 4;
const FOR_ONE_SIDE: usize = RACES + 6 * 5 * 6;

pub const COUNT: usize = 2 * FOR_ONE_SIDE;

/// One side's pieces, and the squares that they attack.
struct Army {
    side: Side,
    men: Bitboard,
    pawns: Bitboard,
    king: Square,
    by_kind: [Bitboard; 6],
    once: Bitboard,
    twice: Bitboard,
    /// Each knight, bishop, rook and queen, with its hint before its own safety is known.
    officers: ArrayVec<(Kind, Square, u16), 16>,
}

/// The mover's hints come first.
#[inline(always)]
pub fn visit_all(planes: &Planes, mover: Side, mut visit: impl FnMut(usize)) {
    let men = |side: usize| (0..6).fold(0, |men, kind| men | planes[2 * kind + side]);
    let men = [Bitboard(men(0)), Bitboard(men(1))];
    let mut armies = [Army::new(planes, Side::First, men[0]), Army::new(planes, Side::Second, men[1])];
    let [white, black] = &mut armies;
    white.muster(planes, black);
    black.muster(planes, white);
    let first = FOR_ONE_SIDE * mover.index();
    white.describe(
        black,
        #[inline(always)]
        |hint| visit(first + hint),
    );
    black.describe(
        white,
        #[inline(always)]
        |hint| visit(FOR_ONE_SIDE - first + hint),
    );
}

#[inline(always)]
fn plane(planes: &Planes, side: Side, kind: Kind) -> Bitboard {
    Bitboard(planes[2 * kind.index() + side.index()])
}

#[inline(always)]
fn bit(set: Bitboard, square: Square) -> usize {
    usize::from(set.contains(square))
}

#[inline(always)]
fn distance(from: Square, to: Square) -> usize {
    from.file().abs_diff(to.file()).max(from.rank().abs_diff(to.rank())).into()
}

/// The squares of `set`, and all that lie ahead of them as `side` sees the board.
#[inline(always)]
fn and_ahead(side: Side, Bitboard(mut set): Bitboard) -> Bitboard {
    for ranks in [1, 2, 4] {
        set |= if side == Side::First { set << (8 * ranks) } else { set >> (8 * ranks) };
    }
    Bitboard(set)
}

impl Army {
    /// So far it knows only what the pawns and the king attack.
    #[inline(always)]
    fn new(planes: &Planes, side: Side, men: Bitboard) -> Self {
        let pawns = plane(planes, side, Kind::Pawn) & !Bitboard::BACK_RANKS;
        let king = plane(planes, side, Kind::King).first();
        let (by_pawns, by_king) = (attacks::pawns(side, pawns), attacks::king(king));
        let none = Bitboard::EMPTY;
        let by_kind = [by_pawns, none, none, none, none, by_king];
        let (once, twice) = (by_pawns | by_king, by_pawns & by_king);
        Self { side, men, pawns, king, by_kind, once, twice, officers: ArrayVec::new() }
    }

    /// Adds the officers. Each is known by its kind, its safe moves, and whether it eyes the enemy king.
    #[inline(always)]
    fn muster(&mut self, planes: &Planes, enemy: &Self) {
        self.enlist(planes, enemy, Kind::Knight);
        self.enlist(planes, enemy, Kind::Bishop);
        self.enlist(planes, enemy, Kind::Rook);
        self.enlist(planes, enemy, Kind::Queen);
    }

    #[inline(always)]
    fn enlist(&mut self, planes: &Planes, enemy: &Self, kind: Kind) {
        let safe = !self.men & !enemy.by_kind[Kind::Pawn.index()];
        for square in plane(planes, self.side, kind) {
            let reach = attacks::of(self.side, kind, square, self.men | enemy.men);
            self.by_kind[kind.index()] |= reach;
            self.twice |= self.once & reach;
            self.once |= reach;
            let mobility = ((reach & safe).len() >> usize::from(kind == Kind::Queen)).min(13);
            let eyes_king = usize::from((reach & enemy.by_kind[Kind::King.index()]).any());
            let hint = PIECES + 6 * (2 * (14 * (kind.index() - 1) + mobility) + eyes_king);
            self.officers.try_push((kind, square, hint as u16)).ok();
        }
    }

    #[inline(always)]
    fn describe(&self, enemy: &Self, mut visit: impl FnMut(usize)) {
        self.describe_officers(enemy, &mut visit);
        self.describe_pawns(enemy, &mut visit);
        self.describe_king(enemy, &mut visit);
    }

    /// Whether each is attacked, whether by a cheaper piece, and whether it is defended.
    #[inline(always)]
    fn describe_officers(&self, enemy: &Self, visit: &mut impl FnMut(usize)) {
        let [pawns, knights, bishops, rooks, ..] = enemy.by_kind;
        let minors = pawns | knights | bishops;
        let by_cheaper = [Bitboard::EMPTY, pawns, pawns, minors, minors | rooks, Bitboard::EMPTY];
        for &(kind, square, hint) in &self.officers {
            let danger = bit(enemy.once, square) + bit(by_cheaper[kind.index()], square);
            visit(usize::from(hint) + 2 * danger + bit(self.once, square));
        }
    }

    /// Only passed pawns and those that the enemy can win: their rank, their way ahead and their
    /// safety. A passed pawn has a second hint, for how far each king is from its path.
    #[inline(always)]
    fn describe_pawns(&self, enemy: &Self, visit: &mut impl FnMut(usize)) {
        let back = forward(enemy.side);
        let barred = enemy.pawns.shifted(back) | enemy.by_kind[Kind::Pawn.index()];
        let passed = self.pawns & !and_ahead(enemy.side, barred);
        let unblocked = passed & !(self.men | enemy.men).shifted(back);
        let free = unblocked & !self.weak_squares(enemy).shifted(back);
        let loose = self.weak_squares(enemy) | enemy.by_kind[Kind::Pawn.index()];
        for square in passed | self.pawns & loose {
            let rank = usize::from(square.rank()) ^ (7 * self.side.index());
            let way = bit(passed, square) + bit(unblocked, square) + bit(free, square);
            visit(PAWNS + 16 * (rank - 1) + 4 * way + 2 * bit(loose, square) + bit(self.once, square));
        }
        for square in passed {
            let (rank, stop) = (usize::from(square.rank()) ^ (7 * self.side.index()), square.offset(-back));
            let (friend, foe) = (distance(self.king, stop).min(4), distance(enemy.king, stop).min(5));
            visit(RACES + 30 * (rank - 1) + 6 * friend + foe);
        }
    }

    /// The kinds that can check safely with the king's flights, and how hard its neighbourhood is pressed.
    #[inline(always)]
    fn describe_king(&self, enemy: &Self, visit: &mut impl FnMut(usize)) {
        let (occupied, around) = (self.men | enemy.men, self.by_kind[Kind::King.index()]);
        let guarded = self.twice | self.once & !around;
        let safe = !enemy.men & (!self.once | !guarded & enemy.twice);
        let (diagonal, straight) = (attacks::bishop(self.king, occupied), attacks::rook(self.king, occupied));
        let can_check =
            |kind: Kind, from: Bitboard| usize::from((from & safe & enemy.by_kind[kind.index()]).any());
        let checks = can_check(Kind::Knight, attacks::knight(self.king))
            + 2 * can_check(Kind::Bishop, diagonal)
            + 4 * can_check(Kind::Rook, straight)
            + 8 * can_check(Kind::Queen, diagonal | straight);
        visit(CHECKS + 4 * checks + (around & !self.men & !enemy.once).len().min(3));
        let pressed = around & enemy.once;
        visit(SIEGE + 4 * pressed.len().min(7) + (pressed & !guarded).len().min(3));
    }

    /// Where the enemy has more attackers, counting up to two.
    #[inline(always)]
    fn weak_squares(&self, enemy: &Self) -> Bitboard {
        enemy.once & !self.once | enemy.twice & !self.twice & !self.by_kind[Kind::Pawn.index()]
    }
}

#[cfg(test)]
mod tests {
    use diarch_nnue::Inputs;
    use diarch_search::{Notation, Rules};

    use super::*;
    use crate::position::Position;

    fn hints(planes: &Planes, mover: Side) -> Vec<usize> {
        let mut hints = Vec::new();
        visit_all(planes, mover, |hint| hints.push(hint));
        hints.sort_unstable();
        hints
    }

    #[test]
    fn the_numbers_are_those_that_networks_were_trained_with() {
        let position = Position::from_fen("6k1/8/3p4/4N3/8/8/P7/6K1 w").unwrap();
        // The knight has 8 safe moves, eyes f7, and hangs to a pawn. Both pawns are passed and free to go.
        let white = [6 * (2 * 8 + 1) + 4, 672 + 12, 768 + 3, 832, 864 + 6 * 4 + 5];
        // Black's pawn is two ranks on. Its king has f7 attacked, which only the king guards.
        let black = [672 + 16 + 12, 768 + 3, 832 + 4 + 1, 864 + 30 + 6 * 3 + 4].map(|hint| 1044 + hint);
        assert_eq!(hints(&position.planes(), position.side_to_move()), [&white[..], &black].concat());
    }

    #[test]
    fn colours_and_wings_are_alike_and_no_board_has_a_hint_out_of_range() {
        let (mut random, mut position) = (fastrand::Rng::with_seed(4), Position::start());
        for _ in 0..3000 {
            position =
                random.choice(position.legal_moves()).map_or(Position::start(), |mv| position.after(mv));
            let planes = position.planes();
            let turned = std::array::from_fn(|piece| planes[piece ^ 1].reverse_bits());
            assert_eq!(hints(&planes, Side::First), hints(&turned, Side::Second));
            let noise = std::array::from_fn(|_| random.u64(..) & random.u64(..) >> random.u32(..64));
            assert!(hints(&noise, Side::First).iter().all(|&hint| hint < COUNT));
        }
    }
}
