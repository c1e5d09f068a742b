//! The first layer: sums of one row of weights for each feature.

use arrayvec::ArrayVec;

use crate::cpu::Cpu;

/// The sums that stay in registers while rows are added to them.
pub const TILE: usize = 128;

pub type Tile = [[i16; 32]; TILE / 32];

pub type FeatureList = ArrayVec<u16, 32>;

/// Adds to and takes from `start` the tiles that `row` finds for each feature.
#[inline(always)]
pub fn sum_rows<'a, C: Cpu>(
    cpu: C,
    start: &Tile,
    [added, removed]: [&[u16]; 2],
    row: impl Fn(usize) -> &'a Tile,
) -> Tile {
    let mut sums: [C::Vector; 4] = bytemuck::must_cast(*start);
    for &feature in added {
        for (sum, weights) in sums.iter_mut().zip(row(feature.into())) {
            *sum = cpu.add_i16(*sum, cpu.load(weights));
        }
    }
    for &feature in removed {
        for (sum, weights) in sums.iter_mut().zip(row(feature.into())) {
            *sum = cpu.sub_i16(*sum, cpu.load(weights));
        }
    }
    bytemuck::must_cast(sums)
}

/// Changes `sums` by rows of `weights`, each as long as `sums`.
#[inline(always)]
pub fn accumulate_in_place<C: Cpu>(
    cpu: C,
    sums: &mut [Tile],
    weights: &[Tile],
    [added, removed]: &[FeatureList; 2],
) {
    let stride = sums.len();
    for (column, tile) in sums.iter_mut().enumerate() {
        *tile = sum_rows(cpu, tile, [added, removed], |feature| &weights[feature * stride + column]);
    }
}

/// Reads the parent's sums, changes them and writes the child's, in one pass.
#[inline(always)]
pub fn accumulate<C: Cpu>(
    cpu: C,
    parent: &[Tile],
    child: &mut [Tile],
    weights: &[Tile],
    changes: &[FeatureList; 2],
) {
    // Nearly every move has one of two forms, which are worth loops of their own.
    match (&changes[0][..], &changes[1][..]) {
        (&[to], &[from]) => accumulate_move(cpu, parent, child, weights, to, [from]),
        (&[to], &[from, victim]) => accumulate_move(cpu, parent, child, weights, to, [from, victim]),
        _ => {
            child.copy_from_slice(parent);
            accumulate_in_place(cpu, child, weights, changes);
        }
    }
}

#[inline(always)]
fn accumulate_move<C: Cpu, const N: usize>(
    cpu: C,
    parent: &[Tile],
    child: &mut [Tile],
    weights: &[Tile],
    added: u16,
    removed: [u16; N],
) {
    let stride = parent.len();
    let row = |feature: u16| &weights[usize::from(feature) * stride..][..stride];
    let (child, added) = (&mut child[..stride], row(added));
    let (first, last) = (row(removed[0]), row(removed[N - 1]));
    for column in 0..stride {
        for part in 0..TILE / 32 {
            let mut sum = cpu.add_i16(cpu.load(&parent[column][part]), cpu.load(&added[column][part]));
            sum = cpu.sub_i16(sum, cpu.load(&first[column][part]));
            if N == 2 {
                sum = cpu.sub_i16(sum, cpu.load(&last[column][part]));
            }
            child[column][part] = cpu.lanes(sum);
        }
    }
}
