//! How a board becomes the network's inputs: one feature for each piece on its square.

use std::io::BufRead;

use bytemuck::must_cast;

use crate::file::NetworkError;
use crate::network::Network;
use crate::threats::{Threat, ThreatSet};

/// What the network needs to know about a game's board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Names the game in network and data files.
    pub game: &'static str,
    /// A power of two, at most 64.
    pub squares: usize,
    /// A piece is numbered twice its kind plus its side. There are at most 8 kinds.
    pub kinds: usize,
    /// The most pieces that a game starts with.
    pub pieces: usize,
    /// XORed into a square, this turns the board to face the second player.
    pub turn: u8,
    pub bucket_rule: BucketRule,
    /// How many different hints there are; see [`Inputs::hints`].
    pub hints: usize,
    /// Those that a network of ours may have.
    pub threat_sets: &'static [ThreatSet],
}

/// What picks a side's input bucket, or set of weights for the pieces. It seldom changes with a move,
/// and has up to 32 values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BucketRule {
    /// King buckets: the square of the side's one piece of this kind. It needs a board eight wide,
    /// which is mirrored to keep that piece on the left half.
    King(u8),
    /// A bit for each of the side's four nearest squares that it holds, and then one for whether any
    /// piece on the board is beyond the first kind.
    BackRow,
}

/// The squares of each piece, by its number.
pub type Planes = [u64; 16];

impl Geometry {
    /// The features in one bucket.
    #[inline(always)]
    pub const fn features(&self) -> usize {
        2 * self.kinds * self.squares
    }

    /// How `side` sees a board with this [`Inputs::bucket_key`]. `buckets` are by the key, once mirrored.
    #[inline(always)]
    pub const fn perspective(&self, side: usize, key: u8, buckets: &[u8; 32]) -> Perspective {
        let mut flip = self.turn * side as u8;
        let mut place = key;
        if let BucketRule::King(_) = self.bucket_rule {
            flip ^= (key >> 2 & 1) * 7;
            let seen = key ^ flip;
            place = seen >> 3 << 2 | seen & 3;
        }
        let bucket = buckets[place as usize % 32];
        Perspective { side: side as u8, flip, bucket }
    }

    #[inline(always)]
    pub const fn feature(&self, perspective: Perspective, piece: u8, square: u8) -> u16 {
        let plane = 2 * self.kinds * perspective.bucket as usize + (piece ^ perspective.side) as usize;
        (plane * self.squares) as u16 + (square ^ perspective.flip) as u16
    }
}

/// One side's way of looking at the board. An accumulator made from one is of no use from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    side: u8,
    flip: u8,
    bucket: u8,
}

impl Perspective {
    pub fn bucket(self) -> usize {
        self.bucket.into()
    }

    #[inline(always)]
    pub(crate) fn side(self) -> usize {
        usize::from(self.side & 1)
    }

    #[inline(always)]
    pub(crate) fn sees(self, threat: Threat) -> Threat {
        let Self { side, flip, .. } = self;
        must_cast(must_cast::<_, u32>(threat) ^ u32::from_ne_bytes([side, flip, side, flip]))
    }

    /// Numbers the perspectives from 0, four to a bucket.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        4 * usize::from(self.bucket) + 2 * usize::from((self.flip >> 2 & 1) != 0) + usize::from(self.side)
    }
}

/// A position that a network can evaluate. It has at most 32 pieces, and sides are 0 and 1.
pub trait Inputs: Copy {
    const GEOMETRY: Geometry;

    /// Differs, as well as a 64-bit hash can, between different boards.
    fn fingerprint(&self) -> u64;

    fn mover(&self) -> usize;

    fn occupied(&self) -> u64;

    /// The number of the piece on an occupied square.
    fn piece_on(&self, square: u8) -> u8;

    /// The squares whose contents differ.
    fn differences(&self, other: &Self) -> u64;

    /// The side's value by the game's [`BucketRule`].
    fn bucket_key(&self, side: usize) -> u8;

    /// Only a game with hints needs to fill them in.
    #[inline(always)]
    fn planes(&self) -> Planes {
        [0; 16]
    }

    /// Visits the numbers of the hints that hold on a board, however senseless. A hint is a fact that
    /// is worked out afresh for each position, and goes straight to the later layers.
    #[inline(always)]
    fn hints(_planes: &Planes, _mover: usize, _visit: impl FnMut(usize)) {}

    /// Visits the threats on a board, however senseless, but for those of kings. `pieces` are by square.
    #[inline(always)]
    fn threats(_planes: &Planes, _pieces: &[u8; 64], _visit: impl FnMut(Threat)) {}

    /// Visits the threats that hold here and not in `other`, which may be any position, or none.
    #[inline(always)]
    fn threats_not_in(&self, _other: Option<&Self>, _with_kings: bool, _visit: impl FnMut(Threat)) {}

    /// Reads a network for this game, which may know other engines' files besides ours.
    fn read_network(source: impl BufRead) -> Result<Network, NetworkError> {
        Network::read(source, Self::GEOMETRY)
    }
}

/// The squares of a set, the lowest first.
#[inline(always)]
pub fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        square
    })
}
