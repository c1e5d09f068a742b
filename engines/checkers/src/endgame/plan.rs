//! What a build has to solve, in which order, and what that will take.

use std::time::Duration;

use super::part::Part;
use super::slice::Slice;

pub const MAX_BUILD_PIECES: u32 = 8;
/// Larger slices would not fit in memory, so they are split, and have no distances.
pub const MAX_WHOLE_PIECES: u32 = 6;
/// The larger slices that are more lopsided than this are seldom in doubt.
pub const MAX_SPLIT_SIDE: u32 = 4;

/// The parts of up to `pieces` pieces. Each comes after all that its conversions lead to, or their mirrors.
pub fn parts_up_to(pieces: u32) -> Vec<Part> {
    parts(pieces, MAX_WHOLE_PIECES)
}

pub(super) fn parts(pieces: u32, whole_pieces: u32) -> Vec<Part> {
    let parts_of = |slice: Slice| match slice.pieces() > whole_pieces {
        false => vec![Part::whole(slice)],
        true if slice.larger_side() <= MAX_SPLIT_SIDE => Part::split(slice),
        true => Vec::new(),
    };
    Slice::up_to(pieces).into_iter().flat_map(parts_of).collect()
}

/// What some parts take to build, going by the figures in `docs/endgame.md`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub positions: u64,
    pub disk_bytes: u64,
    pub cpu_time: Duration,
    /// The peak of the set that needs most, even if only its smaller parts are left.
    pub memory_bytes: u64,
}

impl Estimate {
    pub(super) fn of(parts: impl Iterator<Item = Part>) -> Self {
        parts.fold(Self::default(), |sum, part| {
            let (positions_per_byte, nanoseconds, peak_megabytes) = match part.slice.pieces() {
                ..MAX_WHOLE_PIECES => (13, 43, 117),
                MAX_WHOLE_PIECES => (16, 37, 1000),
                MAX_BUILD_PIECES => (13, 19, 4300),
                _ => (26, 17, 900),
            };
            let positions = part.position_count();
            Self {
                positions: sum.positions + positions,
                disk_bytes: sum.disk_bytes + positions / positions_per_byte,
                cpu_time: sum.cpu_time + Duration::from_nanos(positions * nanoseconds),
                memory_bytes: sum.memory_bytes.max(peak_megabytes * 1_000_000),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_larger_sets_have_the_published_counts() {
        let parts = parts_up_to(8);
        let count =
            |pieces| Estimate::of(parts.iter().copied().filter(|it| it.slice.pieces() == pieces)).positions;
        assert_eq!([7, 8].map(count), [19_055_258_760, 111_378_534_401]);
    }

    #[test]
    fn memory_is_that_of_the_neediest_set_and_not_the_sum() {
        let megabytes = |pieces| Estimate::of(parts_up_to(pieces).into_iter()).memory_bytes / 1_000_000;
        assert_eq!([5, 6, 7, 8].map(megabytes), [117, 1000, 1000, 4300]);
    }
}
