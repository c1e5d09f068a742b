//! The fewest moves that a piece needs from one square to another, if nothing is in its way.

use std::sync::{LazyLock, OnceLock};

use diarch_search::Side;

use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::moves::{Move, flag};
use crate::piece::{Kind, WHITE};
use crate::position::Position;

/// More than any problem has moves.
pub const NEVER: u8 = 200;
/// A pawn that may capture this often is taken to capture at will.
pub const MANY_CAPTURES: usize = 3;
pub const PROMOTIONS: [Kind; 4] = [Kind::Knight, Kind::Bishop, Kind::Rook, Kind::Queen];

/// By the kind that the piece ends as, the square that it starts on, and the one that it ends on.
pub type Distances = [[[u8; 64]; 64]; 6];

/// For every kind but the pawn.
pub static OFFICERS: LazyLock<Box<Distances>> = LazyLock::new(|| {
    let mut table = Box::new([[[NEVER; 64]; 64]; 6]);
    for (kind, from) in Kind::ALL[1..].iter().flat_map(|&kind| Bitboard::ALL.map(move |from| (kind, from))) {
        let (mut reached, mut frontier, mut moves) = (from.bit(), from.bit(), 0);
        while frontier.any() {
            let mut next = Bitboard::EMPTY;
            for square in frontier {
                table[kind.index()][from.index()][square.index()] = moves;
                next |= attacks::of(WHITE, kind, square, Bitboard::EMPTY);
            }
            (frontier, reached, moves) = (next & !reached, reached | next, moves + 1);
        }
    }
    table
});

/// For a pawn of `side` that can make at most so many `captures`.
pub fn pawns(side: Side, captures: usize) -> &'static Distances {
    static TABLES: [[OnceLock<Box<Distances>>; MANY_CAPTURES + 1]; 2] =
        [const { [const { OnceLock::new() }; _] }; _];
    let captures = captures.min(MANY_CAPTURES);
    TABLES[side.index()][captures]
        .get_or_init(|| pawn_table(side, if captures == MANY_CAPTURES { 7 } else { captures as u8 }))
}

fn pawn_table(side: Side, captures: u8) -> Box<Distances> {
    let mut table = Box::new([[[NEVER; 64]; 64]; 6]);
    for from in !Bitboard::BACK_RANKS {
        for to in Bitboard::ALL {
            let Some(moves) = march(side, from, to, captures) else { continue };
            if !Bitboard::BACK_RANKS.contains(to) {
                table[Kind::Pawn.index()][from.index()][to.index()] = moves;
                continue;
            }
            for kind in PROMOTIONS.map(Kind::index) {
                for (least, &more) in table[kind][from.index()].iter_mut().zip(&OFFICERS[kind][to.index()]) {
                    *least = (*least).min(moves + more);
                }
            }
        }
    }
    table
}

/// The moves that a pawn needs as a pawn.
fn march(side: Side, from: Square, to: Square, captures: u8) -> Option<u8> {
    let rank = |square: Square| if side == WHITE { square.rank() } else { 7 - square.rank() };
    let (ranks, files) = (rank(to).checked_sub(rank(from))?, to.file().abs_diff(from.file()));
    (files <= ranks.min(captures)).then(|| ranks - u8::from(rank(from) == 1 && ranks >= files + 2))
}

/// Where the king of `side` stands, and where castling would put it. From there its further moves are
/// counted, and the castling as a move of the rook's.
#[inline(always)]
pub fn king_starts(position: &Position, side: Side) -> Bitboard {
    let king = position.king(side);
    let castled = |rook| Move::new(king, rook, flag::CASTLE).castling_destinations().0.bit();
    (position.castling & position.side(side)).fold(king.bit(), |starts, rook| starts | castled(rook))
}

/// The squares with all of their neighbours.
#[inline(always)]
pub fn widened(squares: Bitboard) -> Bitboard {
    let row = squares | (squares & !Bitboard::FILE_A).shifted(-1) | (squares & !Bitboard::FILE_H).shifted(1);
    Bitboard(row.0 | row.0 << 8 | row.0 >> 8)
}
