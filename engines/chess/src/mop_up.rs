//! The mop-up evaluation, for mating a bare king. A network learns from games that such endings are won, but
//! not how: to it all their positions look alike.

use diarch_search::Side;

use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::exchange::value;
use crate::piece::{Kind, WHITE};
use crate::position::Position;

/// Lifts these endings above what a network gives while the loser still has something.
const WON: i32 = 1400;
/// For each step of the bare king away from the centre, and towards a corner that a lone bishop can reach.
const EDGE: i32 = 60;
const CORNER: i32 = 150;
/// For each step between the kings, and between the bare king and a knight.
const KING_DISTANCE: i32 = 30;
const KNIGHT_DISTANCE: i32 = 8;
/// For each square that the bare king can walk to.
const ROOM: i32 = 12;
/// For each rank that a pawn has gained.
const PAWN_ADVANCE: i32 = 40;

impl Position {
    /// The score for the mover, if one king is bare and the other side's pieces can force mate.
    #[inline(always)]
    pub(crate) fn mop_up_score(&self) -> Option<i32> {
        let loser = Side::BOTH.into_iter().find(|&side| !self.side(side).has_several())?;
        self.score_against_bare_king(!loser).map(|score| if self.mover == loser { -score } else { score })
    }

    #[inline(never)]
    fn score_against_bare_king(&self, winner: Side) -> Option<i32> {
        let (bishops, knights) = (self.kind(Kind::Bishop), self.kind(Kind::Knight));
        let (light, dark) = ((bishops & Bitboard::LIGHT).any(), (bishops & !Bitboard::LIGHT).any());
        let mates_anywhere = self.straight_sliders().any() || light && dark || knights.len() > 2;
        if !mates_anywhere && (bishops.is_empty() || knights.is_empty()) {
            return None;
        }
        let king = self.king(!winner);
        let room = self.room_of_bare_king(winner);
        if room == 1 && self.mover != winner && !self.in_check() {
            return Some(0);
        }
        let cornered =
            if mates_anywhere { EDGE * from_centre(king) } else { CORNER * to_corner(king, light) };
        let pieces: i32 = self.side(winner).map(|square| self.mop_up_worth(square, king)).sum();
        Some(WON + cornered + pieces + ROOM * (64 - room))
    }

    fn mop_up_worth(&self, square: Square, bare_king: Square) -> i32 {
        let piece = self.piece_at(square);
        let steps =
            i32::from(square.file().abs_diff(bare_king.file()) + square.rank().abs_diff(bare_king.rank()));
        let advance = if piece.side() == WHITE { square.rank() } else { 7 - square.rank() };
        value(piece.kind())
            + match piece.kind() {
                Kind::King => -KING_DISTANCE * steps,
                Kind::Knight => -KNIGHT_DISTANCE * steps,
                Kind::Pawn => PAWN_ADVANCE * i32::from(advance),
                _ => 0,
            }
    }

    /// The squares that it could reach, its own included, if the winner stood still.
    fn room_of_bare_king(&self, winner: Side) -> i32 {
        let (king, own) = (self.king(!winner).bit(), self.side(winner));
        let reach = |square| attacks::of(winner, self.piece_at(square).kind(), square, own);
        let safe = !own.map(reach).fold(Bitboard::EMPTY, |all, squares| all | squares);
        let (mut room, mut before) = (king, Bitboard::EMPTY);
        while room != before {
            let row = room | (room & !Bitboard::FILE_A).shifted(-1) | (room & !Bitboard::FILE_H).shifted(1);
            (room, before) = (room | (row | row.shifted(8) | row.shifted(-8)) & safe, room);
        }
        room.len() as i32
    }
}

/// From 0 on the four central squares to 6 in a corner.
fn from_centre(square: Square) -> i32 {
    let off_centre = |line: u8| (2 * i32::from(line) - 7).abs() / 2;
    off_centre(square.file()) + off_centre(square.rank())
}

/// From 0 on the long diagonal of the other colour to 7 in a corner of the given one.
fn to_corner(square: Square, is_light: bool) -> i32 {
    let file = if is_light { square.file() } else { 7 - square.file() };
    file.abs_diff(square.rank()).into()
}
