//! Chess as the network sees it.

mod hints;
mod teacher;
mod threat_sets;
mod threats;

use std::io::BufRead;

use diarch_nnue::{BucketRule, Geometry, Inputs, Network, NetworkError, Planes, Threat};
use diarch_search::Side;

use crate::bitboard::{Bitboard, Square};
use crate::piece::Kind;
use crate::position::Position;

impl Inputs for Position {
    const GEOMETRY: Geometry = Geometry {
        game: "chess",
        squares: 64,
        kinds: 6,
        pieces: 32,
        turn: 56,
        bucket_rule: BucketRule::King(Kind::King as u8),
        hints: hints::COUNT,
        threat_sets: &[threat_sets::COMPACT, threat_sets::FULL],
    };

    #[inline(always)]
    fn fingerprint(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    fn mover(&self) -> usize {
        self.mover.index()
    }

    #[inline(always)]
    fn occupied(&self) -> u64 {
        Position::occupied(self).0
    }

    #[inline(always)]
    fn piece_on(&self, square: u8) -> u8 {
        self.piece_at(Square::from_index(square.into())) as u8
    }

    #[inline(always)]
    fn differences(&self, other: &Self) -> u64 {
        let differing = |sum, (ours, theirs): (&Bitboard, &Bitboard)| sum | ours.0 ^ theirs.0;
        let kinds = self.by_kind.iter().zip(&other.by_kind).fold(0, differing);
        self.by_side.iter().zip(&other.by_side).fold(kinds, differing)
    }

    #[inline(always)]
    fn bucket_key(&self, side: usize) -> u8 {
        self.king(Side::BOTH[side]).index() as u8
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let mut planes = [0; 16];
        for (piece, plane) in planes[..12].iter_mut().enumerate() {
            *plane = (self.by_kind[piece / 2] & self.by_side[piece % 2]).0;
        }
        planes
    }

    #[inline(always)]
    fn hints(planes: &Planes, mover: usize, visit: impl FnMut(usize)) {
        hints::visit_all(planes, Side::BOTH[mover & 1], visit);
    }

    #[inline(always)]
    fn threats(planes: &Planes, pieces: &[u8; 64], visit: impl FnMut(Threat)) {
        threats::visit_all(planes, pieces, visit);
    }

    #[inline(always)]
    fn threats_not_in(&self, other: Option<&Self>, with_kings: bool, visit: impl FnMut(Threat)) {
        threats::visit_new(self, other.unwrap_or(&Self::EMPTY), with_kings, visit);
    }

    fn read_network(mut source: impl BufRead) -> Result<Network, NetworkError> {
        if teacher::is_teacher(source.fill_buf()?) {
            teacher::read(source)
        } else {
            Network::read(source, Self::GEOMETRY)
        }
    }
}
