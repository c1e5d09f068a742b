//! Plain Rust: the fallback for any CPU, and the definition that the other tokens must match.

use std::array;

use bytemuck::{Pod, must_cast};

use super::Cpu;
use crate::layers::ACCUMULATOR_ONE;

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

type Vector = [u32; 16];

#[inline(always)]
fn zip<T: Pod, const LANES: usize>(a: Vector, b: Vector, combine: impl Fn(T, T) -> T) -> Vector {
    let (mut a, b): ([T; LANES], [T; LANES]) = (must_cast(a), must_cast(b));
    for (a, b) in a.iter_mut().zip(b) {
        *a = combine(*a, b);
    }
    must_cast(a)
}

impl Cpu for Scalar {
    type Vector = Vector;

    const SPARE_VECTORS: usize = 4;
    const HAS_PREFETCH: bool = false;

    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn prefetch<T>(self, _: &T) {}

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        zip::<_, 32>(a, b, i16::wrapping_add)
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        zip::<_, 32>(a, b, i16::wrapping_sub)
    }

    #[inline(always)]
    fn widen_i8(self, bytes: &[i8; 32]) -> Vector {
        must_cast(bytes.map(i16::from))
    }

    #[inline]
    fn multiply_pairs(self, left: [Vector; 2], right: [Vector; 2]) -> Vector {
        let (left, right): ([i16; 64], [i16; 64]) = (must_cast(left), must_cast(right));
        let clamp = |sum: i16| i32::from(sum.clamp(0, ACCUMULATOR_ONE));
        let products: [u8; 64] =
            array::from_fn(|lane| ((clamp(left[lane]) * clamp(right[lane]) + 1024) >> 11) as u8);
        must_cast(products)
    }

    #[inline]
    fn nonzero_groups(self, bytes: Vector) -> u16 {
        bytes.iter().rev().fold(0, |mask, &group| mask << 1 | u16::from(group != 0))
    }

    #[inline]
    fn dot_group(self, sums: Vector, group: u32, weights: Vector) -> Vector {
        let (inputs, weights): (_, [[i8; 4]; 16]) = (group.to_ne_bytes(), must_cast(weights));
        let term =
            |lane: usize, byte: usize| i32::from(i16::from(inputs[byte]) * i16::from(weights[lane][byte]));
        array::from_fn(|lane| sums[lane].wrapping_add_signed((0..4).map(|byte| term(lane, byte)).sum()))
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        zip::<_, 16>(a, b, i32::wrapping_add)
    }

    #[inline(always)]
    fn add_f32(self, a: Vector, b: Vector) -> Vector {
        zip::<f32, 16>(a, b, |a, b| a + b)
    }

    #[inline(always)]
    fn mul_f32(self, a: Vector, b: Vector) -> Vector {
        zip::<f32, 16>(a, b, |a, b| a * b)
    }

    #[inline(always)]
    fn mul_add_f32(self, a: Vector, b: Vector, c: Vector) -> Vector {
        self.add_f32(self.mul_f32(a, b), c)
    }

    #[inline(always)]
    fn splat_f32(self, value: f32) -> Vector {
        [value.to_bits(); 16]
    }
}
