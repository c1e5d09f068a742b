//! What sets a teacher's network apart. Its later layers work in integers, after a first layer like any other.

use bytemuck::{Pod, Zeroable, cast, must_cast_mut, must_cast_ref};

use crate::accumulator::{TILE, Tile};
use crate::cpu::Cpu;
use crate::inputs::{Inputs, View, squares};
use crate::layers::{GroupWeights, Scratch, sparse_product};
use crate::links::{LinkSums, Links};
use crate::memory::Pages;
use crate::network::NARROW;

pub const TEACHER_TILES: usize = 1024 / TILE;
pub const TEACHER_HEADS: usize = 8;

/// One head of a teacher, but for its narrow layer's weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TeacherHead {
    pub narrow_biases: [i32; NARROW],
    /// The wide layer's outputs, as two matrices. Only the first eight groups of each have inputs.
    pub wide_weights: [[GroupWeights; 16]; 2],
    pub wide_biases: [[i32; NARROW]; 2],
    pub output_weights: [[i32; NARROW]; 2],
    pub output_bias: i32,
}

pub struct TeacherLayers {
    pub heads: Pages<TeacherHead>,
    /// By head and feature, a term that goes straight to the output.
    pub linear: Pages<i32>,
    /// With them, the sums have twice the range.
    pub links: Option<Links>,
}

#[inline(always)]
fn multiply_pairs<const ONE: i16>(tile: &Tile, product: &mut [u32; 16]) {
    let [left, right]: &[[i16; TILE / 2]; 2] = must_cast_ref(tile);
    let bytes: &mut [u8; TILE / 2] = must_cast_mut(product);
    for (byte, (&left, &right)) in bytes.iter_mut().zip(left.iter().zip(right)) {
        let unit = const { ((ONE as u32 + 1).pow(2) / 128) as u16 };
        *byte = (left.clamp(0, ONE) as u16 * right.clamp(0, ONE) as u16 / unit) as u8;
    }
}

impl TeacherLayers {
    /// Each side's, if it has links.
    pub(crate) fn link_sums(&self) -> Vec<LinkSums> {
        self.links.iter().flat_map(|links| [LinkSums::new(links), LinkSums::new(links)]).collect()
    }

    /// The score for the side to move, whose view and sums come first. `weights` are the head's narrow layer's.
    #[inline(always)]
    pub(crate) fn score<P: Inputs, C: Cpu>(
        &self,
        cpu: C,
        position: &P,
        views: [View; 2],
        sums: [&[Tile]; 2],
        (head, weights): (usize, &[GroupWeights]),
        scratch: &mut Scratch,
    ) -> i32 {
        let mut linear =
            [self.linear_sum(position, views[0], head), self.linear_sum(position, views[1], head)];
        let products = &mut scratch.products[..2 * TEACHER_TILES];
        if let Some(links) = &self.links {
            for (turn, rows) in links.rows_of(position, views).into_iter().enumerate() {
                let linked = &mut scratch.link_sums[position.mover() ^ turn];
                linked.update(links, rows);
                linear[turn] = linear[turn].wrapping_add(linked.linear[head]);
                for (column, (ours, theirs)) in sums[turn].iter().zip(&linked.sums).enumerate() {
                    let mut tile = *ours;
                    for (sum, more) in tile.iter_mut().zip(theirs) {
                        *sum = cpu.lanes(cpu.add_i16(cpu.load(sum), cpu.load(more)));
                    }
                    multiply_pairs::<255>(&tile, &mut products[turn * TEACHER_TILES + column]);
                }
            }
        } else {
            for (sums, products) in sums.into_iter().zip(products.chunks_mut(TEACHER_TILES)) {
                for (tile, product) in sums.iter().zip(products) {
                    multiply_pairs::<127>(tile, product);
                }
            }
        }
        let narrow = sparse_product(cpu, products, weights, &mut scratch.active);
        let score = self.heads[head].score(cpu, narrow, linear[0].wrapping_sub(linear[1]), scratch);
        // The teacher with links scores a seventh higher. The search's margins need one scale.
        if self.links.is_some() { score * 7 / 8 } else { score }
    }

    #[inline(always)]
    fn linear_sum<P: Inputs>(&self, position: &P, view: View, head: usize) -> i32 {
        let terms = &self.linear[head * (self.linear.len() / TEACHER_HEADS)..];
        let mut sum = 0_i32;
        for square in squares(position.occupied()) {
            sum = sum.wrapping_add(
                terms[usize::from(P::GEOMETRY.feature(view, position.piece_on(square), square))],
            );
        }
        sum
    }
}

impl TeacherHead {
    /// The last narrow unit skips the wide layer. The others enter it twice: squared, and clamped.
    #[inline(always)]
    fn score<C: Cpu>(
        &self,
        cpu: C,
        mut narrow: [i32; NARROW],
        linear_balance: i32,
        scratch: &mut Scratch,
    ) -> i32 {
        const SKIP: usize = NARROW - 1;
        let (mut squared, mut clamped) = ([0_u8; NARROW], [0_u8; NARROW]);
        for (unit, sum) in narrow.iter_mut().enumerate() {
            *sum = sum.wrapping_add(self.narrow_biases[unit]);
            squared[unit] = ((*sum).clamp(-8191, 8191).pow(2) >> 19) as u8;
            clamped[unit] = (*sum >> 6).clamp(0, 127) as u8;
        }
        let mut inputs = [0_u8; 64];
        inputs[..SKIP].copy_from_slice(&squared[..SKIP]);
        inputs[SKIP..2 * SKIP].copy_from_slice(&clamped[..SKIP]);

        let mut output = self.output_bias;
        for half in 0..2 {
            let sums = sparse_product(cpu, &[cast(inputs)], &self.wide_weights[half], &mut scratch.active);
            for (unit, sum) in sums.into_iter().enumerate() {
                let wide = (sum.wrapping_add(self.wide_biases[half][unit]) >> 6).clamp(0, 127);
                output = output.wrapping_add(wide * self.output_weights[half][unit]);
            }
        }
        let skipped = i64::from(narrow[SKIP]) * 9600 / 8128;
        ((i64::from(output) + skipped + i64::from(linear_balance / 2)) / 16) as i32
    }
}
