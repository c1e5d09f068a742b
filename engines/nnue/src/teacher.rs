//! The later layers of a teacher's network. They work in integers, after a first layer like any other.

use bytemuck::{Pod, Zeroable, cast, must_cast_mut, must_cast_ref};

use crate::accumulator::{TILE, Tile};
use crate::cpu::Cpu;
use crate::inputs::{Inputs, View};
use crate::layers::{GroupWeights, Scratch, sparse_product};
use crate::memory::Pages;
use crate::network::NARROW;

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

pub struct TeacherHeads {
    pub heads: Pages<TeacherHead>,
    /// By head and feature, a term that goes straight to the output.
    pub linear: Pages<i32>,
}

#[inline(always)]
pub(crate) fn multiply_pairs(sums: &[Tile], products: &mut [[u32; 16]]) {
    for (tile, product) in sums.iter().zip(products) {
        let [left, right]: &[[i16; TILE / 2]; 2] = must_cast_ref(tile);
        let bytes: &mut [u8; TILE / 2] = must_cast_mut(product);
        for (byte, (&left, &right)) in bytes.iter_mut().zip(left.iter().zip(right)) {
            *byte = ((left.clamp(0, 127) * right.clamp(0, 127)) >> 7) as u8;
        }
    }
}

impl TeacherHeads {
    /// The linear terms as the first of `views` sees the position, less those of the second.
    #[inline(always)]
    pub(crate) fn linear_balance<P: Inputs>(&self, position: &P, views: [View; 2], head: usize) -> i32 {
        let terms = &self.linear[head * (self.linear.len() / self.heads.len())..];
        let (mut squares, mut balance) = (position.occupied(), 0_i32);
        while squares != 0 {
            let square = squares.trailing_zeros() as u8;
            let piece = position.piece_on(square);
            let term = |view| terms[usize::from(P::GEOMETRY.feature(view, piece, square))];
            balance = balance.wrapping_add(term(views[0])).wrapping_sub(term(views[1]));
            squares &= squares - 1;
        }
        balance
    }
}

impl TeacherHead {
    /// The last narrow unit skips the wide layer. The others enter it twice: squared, and clamped.
    #[inline(always)]
    pub(crate) fn score<C: Cpu>(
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
