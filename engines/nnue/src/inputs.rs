//! How a board becomes the network's inputs: one feature for each piece on its square.

use crate::accumulator::FeatureList;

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
    pub anchor: Anchor,
    /// How many different hints there are; see [`Inputs::hints`].
    pub hints: usize,
}

/// What picks a side's bucket of weights. It seldom changes with a move, and has up to 32 places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The square of the side's one piece of this kind. It needs a board eight wide, which is
    /// mirrored to keep that piece on the left half.
    Piece(u8),
    /// A bit for each of the side's four nearest squares that it holds, and then one for whether any
    /// piece on the board is beyond the first kind.
    HomeRow,
}

/// The squares of each piece, by its number.
pub type Planes = [u64; 16];

impl Geometry {
    /// The features in one bucket.
    #[inline(always)]
    pub const fn features(&self) -> usize {
        2 * self.kinds * self.squares
    }

    /// How `side` sees the board with this value of its anchor. `buckets` are by the anchor's place.
    #[inline(always)]
    pub const fn view(&self, side: usize, anchor: u8, buckets: &[u8; 32]) -> View {
        let mut flip = self.turn * side as u8;
        let mut place = anchor;
        if let Anchor::Piece(_) = self.anchor {
            flip ^= (anchor >> 2 & 1) * 7;
            let seen = anchor ^ flip;
            place = seen >> 3 << 2 | seen & 3;
        }
        let bucket = buckets[place as usize % 32];
        View { side: side as u8, flip, bucket }
    }

    #[inline(always)]
    pub const fn feature(&self, view: View, piece: u8, square: u8) -> u16 {
        let plane = 2 * self.kinds * view.bucket as usize + (piece ^ view.side) as usize;
        (plane * self.squares) as u16 + (square ^ view.flip) as u16
    }
}

/// One side's way of looking at the board. Sums made under one view are of no use under another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: u8,
    flip: u8,
    bucket: u8,
}

impl View {
    pub fn bucket(self) -> usize {
        self.bucket.into()
    }

    /// A piece and its square as they look from here.
    #[inline(always)]
    pub(crate) fn sees(self, piece: u8, square: u8) -> (usize, usize) {
        (usize::from(piece ^ self.side) % 16, usize::from(square ^ self.flip) % 64)
    }

    /// Numbers the views from 0, four to a bucket.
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

    /// The value of the side's [`Anchor`].
    fn anchor(&self, side: usize) -> u8;

    /// Only a game with hints needs to fill them in.
    #[inline(always)]
    fn planes(&self) -> Planes {
        [0; 16]
    }

    /// Visits the numbers of the hints that hold on a board, however senseless. A hint is a fact that
    /// is worked out afresh for each position, and goes straight to the later layers.
    #[inline(always)]
    fn hints(_planes: &Planes, _mover: usize, _visit: impl FnMut(usize)) {}

    /// The squares that a piece bears on. Only a teacher with [`crate::Links`] asks.
    #[inline(always)]
    fn reach(_piece: u8, _square: u8, _occupied: u64) -> u64 {
        0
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

/// The features to add and to remove to get from `old`, or from an empty board, to `new`.
#[inline(always)]
pub fn changed_features<P: Inputs>(
    old: Option<&P>,
    new: &P,
    feature: impl Fn(u8, u8) -> u16,
    [added, removed]: &mut [FeatureList; 2],
) {
    let mut changed = u64::MAX;
    if let Some(old) = old {
        changed = new.differences(old);
        collect(old, changed, &feature, removed);
    }
    collect(new, changed, &feature, added);
}

#[inline(always)]
fn collect<P: Inputs>(position: &P, among: u64, feature: &impl Fn(u8, u8) -> u16, list: &mut FeatureList) {
    let mut squares = position.occupied() & among;
    while squares != 0 {
        let square = squares.trailing_zeros() as u8;
        list.push(feature(position.piece_on(square), square));
        squares &= squares - 1;
    }
}
