//! Finding the threats and pawn pairs on a board, and those that a move brings.

use diarch_nnue::{Inputs, Planes, Threat};
use diarch_search::Side;

use crate::attacks;
use crate::bitboard::{Bitboard, Square};
use crate::piece::{BLACK, Kind, WHITE};
use crate::position::Position;

/// A pawn pair is written as a threat whose attacker has this number, plus the first pawn's side.
pub const PAIRED_PAWN: u8 = 12;

/// Two pawns make a pair when they are on the same file or on adjacent ones.
#[inline(always)]
pub fn pairing_files(square: Square) -> Bitboard {
    let file = Bitboard::FILE_A.0 << square.file();
    Bitboard(file | (file & !Bitboard::FILE_H.0) << 1 | (file & !Bitboard::FILE_A.0) >> 1)
}

#[inline(always)]
fn threat(attacker: u8, from: Square, victim: u8, to: Square) -> Threat {
    Threat { attacker, from: from.index() as u8, victim, to: to.index() as u8 }
}

/// See [`Inputs::threats`].
#[inline(always)]
pub fn visit_all(planes: &Planes, pieces: &[u8; 64], mut visit: impl FnMut(Threat)) {
    let of_kind = |kind: Kind| Bitboard(planes[2 * kind.index()] | planes[2 * kind.index() + 1]);
    let piece_on = |square: Square| pieces[square.index()];
    let occupied = Bitboard(planes.iter().fold(0, |all, plane| all | plane));
    let (victims, mut pawns) = (occupied & !of_kind(Kind::King), of_kind(Kind::Pawn) & !Bitboard::BACK_RANKS);
    for side in Side::BOTH {
        let ours = pawns & Bitboard(planes[side.index()]);
        // One direction at a time, so that each victim has one attacker.
        for (file_step, edge) in [(-1, Bitboard::FILE_A), (1, Bitboard::FILE_H)] {
            let step = crate::bitboard::forward(side) + file_step;
            for to in (ours & !edge).shifted(step) & victims {
                visit(threat(side.index() as u8, to.offset(-step), piece_on(to), to));
            }
        }
    }
    for kind in [Kind::Knight, Kind::Bishop, Kind::Rook, Kind::Queen] {
        for from in of_kind(kind) {
            for to in attacks::of(WHITE, kind, from, occupied) & victims {
                visit(threat(piece_on(from), from, piece_on(to), to));
            }
        }
    }
    while let Some(from) = pawns.next() {
        for to in pawns & pairing_files(from) {
            visit(threat(PAIRED_PAWN + piece_on(from) % 2, from, piece_on(to), to));
        }
    }
}

/// The threats in `position` that `other` lacks. Each has a changed square at one end, or passes over a
/// square that has been emptied.
#[inline(always)]
pub fn visit_new(position: &Position, other: &Position, with_kings: bool, mut visit: impl FnMut(Threat)) {
    let (occupied, changed) = (position.occupied(), Bitboard(position.differences(other)));
    let involved = if with_kings { occupied } else { occupied & !position.kind(Kind::King) };
    let unchanged = involved & !changed;
    let piece_on = |square| position.piece_at(square) as u8;

    for square in changed & involved {
        let (piece, number) = (position.piece_at(square), piece_on(square));
        let (diagonal, straight) = (attacks::bishop(square, occupied), attacks::rook(square, occupied));
        let (knight, king) = (attacks::knight(square), attacks::king(square));
        let pawn = [attacks::pawn(WHITE, square), attacks::pawn(BLACK, square)];
        // The attackers need all of these anyway, and a look-up is cheaper than a branch on the kind.
        let by_kind = [pawn[piece.side().index()], knight, diagonal, straight, diagonal | straight, king];
        for to in by_kind[piece.kind().index()] & involved {
            visit(threat(number, square, piece_on(to), to));
        }
        let attackers = pawn[0] & position.pieces(BLACK, Kind::Pawn)
            | pawn[1] & position.pieces(WHITE, Kind::Pawn)
            | knight & position.kind(Kind::Knight)
            | diagonal & position.diagonal_sliders()
            | straight & position.straight_sliders()
            | king & position.kind(Kind::King);
        for from in attackers & unchanged {
            visit(threat(piece_on(from), from, number, square));
        }
    }

    // Each emptied square blocks the later ones' lines, so that a line over two is found once.
    let mut blockers = occupied;
    for square in other.occupied() & !occupied {
        let (diagonal, straight) = (attacks::bishop(square, blockers), attacks::rook(square, blockers));
        let sliders = diagonal & position.diagonal_sliders() | straight & position.straight_sliders();
        for from in sliders & unchanged {
            let beyond = (diagonal | straight) & attacks::ray(from, square) & unchanged;
            if beyond.any() {
                visit(threat(piece_on(from), from, piece_on(beyond.first()), beyond.first()));
            }
        }
        blockers |= square.bit();
    }

    let mut pawns = position.kind(Kind::Pawn);
    for from in pawns & changed {
        pawns ^= from.bit();
        for to in pawns & pairing_files(from) {
            visit(threat(PAIRED_PAWN + piece_on(from), from, piece_on(to), to));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use diarch_search::{Notation, Rules};

    use super::*;

    /// A pair may be written from either end.
    fn canonical(found: Threat) -> Threat {
        let Threat { attacker, from, victim, to } = found;
        if attacker < PAIRED_PAWN || from < to {
            return found;
        }
        Threat { attacker: PAIRED_PAWN + victim, from: to, victim: attacker - PAIRED_PAWN, to: from }
    }

    /// By trying every two squares.
    fn plain_threats(position: &Position, with_kings: bool) -> BTreeSet<Threat> {
        let men = position.occupied() & !if with_kings { Bitboard::EMPTY } else { position.kind(Kind::King) };
        let mut threats = BTreeSet::new();
        for (from, to) in men.flat_map(|from| men.map(move |to| (from, to))) {
            let (piece, victim) = (position.piece_at(from), position.piece_at(to));
            if attacks::of(piece.side(), piece.kind(), from, position.occupied()).contains(to) {
                threats.insert(threat(piece as u8, from, victim as u8, to));
            }
            let are_pawns = piece.kind() == Kind::Pawn && victim.kind() == Kind::Pawn;
            if are_pawns && from.index() < to.index() && from.file().abs_diff(to.file()) <= 1 {
                threats.insert(threat(PAIRED_PAWN + piece as u8, from, victim as u8, to));
            }
        }
        threats
    }

    fn random_positions() -> Vec<Position> {
        let mut random = fastrand::Rng::with_seed(4);
        // En passant empties two squares between the rook and the queen.
        let en_passant = Position::from_fen("k7/8/8/r2pP2Q/8/8/8/7K w - d6").unwrap();
        let mut positions = vec![en_passant, en_passant.after(en_passant.parse_move("exd6").unwrap())];
        for _ in 0..12 {
            let mut position = Position::shuffled_start(true, |rank| random.shuffle(rank));
            for _ in 0..120 {
                positions.push(position);
                let Some(mv) = random.choice(position.legal_moves()) else { break };
                position.apply(mv);
            }
        }
        positions
    }

    #[test]
    fn the_new_threats_are_the_difference_between_any_two_boards() {
        let positions = random_positions();
        for (number, position) in positions.iter().enumerate() {
            let near = |plies| positions[(number + plies) % positions.len()];
            let with_kings = number % 2 == 0;
            for other in [near(1), near(positions.len() - 1), near(5), near(200), Position::EMPTY] {
                let mut found = Vec::new();
                visit_new(position, &other, with_kings, |threat| found.push(canonical(threat)));
                found.sort_unstable();
                let expected = &plain_threats(position, with_kings) - &plain_threats(&other, with_kings);
                assert_eq!(found, Vec::from_iter(expected), "{} against {other:?}", position.fen());
            }
        }
    }

    #[test]
    fn a_bare_board_has_the_same_threats() {
        for position in random_positions() {
            let (pieces, mut found) =
                (position.squares.map(|piece| piece.map_or(0, |it| it as u8)), Vec::new());
            visit_all(&position.planes(), &pieces, |threat| found.push(canonical(threat)));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(plain_threats(&position, false)), "{}", position.fen());
        }
    }
}
