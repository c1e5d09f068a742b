//! One side's half of a position, and of a part. Each side sees itself as Black.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use crate::board::{BLACK, Direction, Square, Squares, above, below, crowning_row};
use crate::endgame::part::{MAN_RANKS, Part, leading_rank};
use crate::endgame::slice::{MAX_INDEXED_PIECES, Slice};

/// Four directions for each of a side's pieces.
pub const MAX_MOVES: usize = 4 * (MAX_INDEXED_PIECES as usize - 1);

/// How many men and kings a side has and, in a split slice, the rank of its leading man.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Material {
    pub men: u32,
    pub kings: u32,
    pub rank: Option<u32>,
}

impl Material {
    pub fn of_mover(part: Part) -> Self {
        Self {
            men: part.slice.black_men,
            kings: part.slice.black_kings,
            rank: part.ranks.map(|ranks| ranks[0]),
        }
    }

    /// The part in which this side is to move.
    pub fn against(self, other: Self) -> Part {
        let slice = Slice {
            black_men: self.men,
            black_kings: self.kings,
            white_men: other.men,
            white_kings: other.kings,
        };
        Part { slice, ranks: self.rank.zip(other.rank).map(Into::into) }
    }

    pub fn pieces(self) -> u32 {
        self.men + self.kings
    }

    /// All that a move can make of it which takes a man forward by up to `rows`. The first is itself.
    pub fn after_advance(self, rows: u32) -> Vec<Self> {
        let (mut all, rank) = (vec![self], self.rank.unwrap_or(MAN_RANKS));
        if self.men == 0 {
            return all;
        }
        all.extend((rank + 1..=MAN_RANKS.min(rank + rows)).map(|rank| Self { rank: Some(rank), ..self }));
        if rank + rows > MAN_RANKS {
            let crowned =
                |rank| Self { men: self.men - 1, kings: self.kings + 1, rank: self.rank.and(Some(rank)) };
            all.extend(if self.men == 1 { 0..=0 } else { 1..=rank }.map(crowned));
            all.dedup();
        }
        all
    }
}

/// Where one side's pieces stand.
#[derive(Clone, Copy)]
pub struct Placement {
    pub men: u32,
    pub kings: u32,
}

/// One leap of a capture.
#[derive(Clone, Copy)]
pub struct Jump {
    pub from: Square,
    pub over: Square,
    pub to: Square,
}

/// By the square that they start from.
static JUMPS: LazyLock<[ArrayVec<Jump, 4>; 32]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let from = Square::from_index(index as u32);
        let landings = Direction::ALL.into_iter().flat_map(|direction| Squares(direction.leap(from.bit())));
        landings.map(|to| Jump { from, over: from.leap_to(to).0, to }).collect()
    })
});

impl Placement {
    #[inline(always)]
    pub fn squares(self) -> u32 {
        self.men | self.kings
    }

    #[inline(always)]
    pub fn material(self, is_split: bool) -> Material {
        let rank = is_split.then_some(leading_rank(self.men));
        Material { men: self.men.count_ones(), kings: self.kings.count_ones(), rank }
    }

    #[inline(always)]
    pub fn without(self, square: Square) -> Self {
        Self { men: self.men & !square.bit(), kings: self.kings & !square.bit() }
    }

    #[inline(always)]
    pub fn after(self, from: Square, to: Square) -> Self {
        let Self { men, kings } = self.without(from);
        let king = if men == self.men { to.bit() } else { to.bit() & crowning_row(BLACK) };
        Self { men: men | to.bit() ^ king, kings: kings | king }
    }

    /// Where those of the pieces on `movers` can step if the other side is not in the way.
    #[inline(always)]
    pub fn step_targets(self, movers: u32) -> u32 {
        (below(movers) | above(movers & self.kings)) & !self.squares()
    }

    /// Gives `visit` the placement after each such step.
    #[inline(always)]
    pub fn each_step(self, movers: u32, mut visit: impl FnMut(Self)) {
        for from in Squares(movers) {
            for to in Squares(self.step_targets(from.bit())) {
                visit(self.after(from, to));
            }
        }
    }

    /// The leaps that the pieces on `movers` can make if the other side's pieces stand right.
    #[inline(always)]
    pub fn jumps(self, movers: u32) -> ArrayVec<Jump, MAX_MOVES> {
        let mut jumps = ArrayVec::new();
        for from in Squares(movers) {
            let first_row = if self.kings & from.bit() != 0 { 0 } else { from.row() };
            for &jump in &JUMPS[from.index()] {
                if (jump.over.bit() | jump.to.bit()) & self.squares() == 0 && jump.to.row() >= first_row {
                    jumps.push(jump);
                }
            }
        }
        jumps
    }
}
