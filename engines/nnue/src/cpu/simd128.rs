//! WebAssembly's 128-bit SIMD. A host without it refuses the whole module, so there is nothing to detect.

use std::arch::wasm32::*;
use std::mem::MaybeUninit;

use bytemuck::must_cast;

use super::{Cpu, lanewise};
use crate::layers::ACCUMULATOR_ONE;

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

type Vector = [v128; 4];

#[inline(always)]
fn zip(a: Vector, b: Vector, combine: impl Fn(v128, v128) -> v128) -> Vector {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])]
}

#[inline(always)]
fn clamped_product(left: v128, right: v128) -> v128 {
    let cap = |sums| i16x8_min(sums, i16x8_splat(ACCUMULATOR_ONE));
    // A negative `right` gives a negative product, which becomes 0 when it is narrowed.
    i16x8_q15mulr_sat(i16x8_shl(i16x8_max(cap(left), i16x8_splat(0)), 4), cap(right))
}

#[expect(unused_unsafe, reason = "these instructions are safe, unlike those of other CPUs")]
impl Cpu for Simd128 {
    type Vector = Vector;

    const SPARE_VECTORS: usize = 2;

    /// A function that can pause the search is slower, so the others must stay apart from it.
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    /// There is no such instruction. A real read has to be waited for, but the waits of several overlap.
    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        const { assert!(size_of::<T>() > 0) };
        // SAFETY: the reference covers the byte, which may hold anything, and there is no other thread.
        unsafe { std::ptr::from_ref(value).cast::<MaybeUninit<u8>>().read_volatile() };
    }

    lanewise! { 4:
        add_i16(a, b) = i16x8_add;
        sub_i16(a, b) = i16x8_sub;
        add_i32(a, b) = i32x4_add;
        add_f32(a, b) = f32x4_add;
        mul_f32(a, b) = f32x4_mul;
    }

    #[inline(always)]
    fn widen_i8(self, bytes: &[i8; 32]) -> Vector {
        // SAFETY: each load reads eight of the 32 bytes, and needs no alignment.
        let part = |part: usize| unsafe { i16x8_load_extend_i8x8(bytes[8 * part..].as_ptr()) };
        [part(0), part(1), part(2), part(3)]
    }

    #[inline(always)]
    fn multiply_pairs(self, left: [Vector; 2], right: [Vector; 2]) -> Vector {
        let [a, b, c, d] = zip(left[0], right[0], clamped_product);
        let [e, f, g, h] = zip(left[1], right[1], clamped_product);
        zip([a, c, e, g], [b, d, f, h], |low, high| u8x16_narrow_i16x8(low, high))
    }

    #[inline(always)]
    fn nonzero_groups(self, [a, b, c, d]: Vector) -> u16 {
        // No byte reaches 128, so a group is never negative, and narrowing keeps it above zero.
        let groups = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        i8x16_bitmask(i8x16_gt(groups, i8x16_splat(0)))
    }

    #[inline(always)]
    fn dot_group(self, sums: Vector, group: u32, weights: Vector) -> Vector {
        // The only dot product is of `i16`, so the even and the odd bytes each get one.
        let inputs = u32x4_splat(group);
        let (even_inputs, odd_inputs) = (v128_and(inputs, i16x8_splat(0xff)), u16x8_shr(inputs, 8));
        zip(sums, weights, |sums, weights| {
            let even = i32x4_dot_i16x8(even_inputs, i16x8_shr(i16x8_shl(weights, 8), 8));
            let odd = i32x4_dot_i16x8(odd_inputs, i16x8_shr(weights, 8));
            i32x4_add(sums, i32x4_add(even, odd))
        })
    }

    #[inline(always)]
    fn mul_add_f32(self, a: Vector, b: Vector, c: Vector) -> Vector {
        self.add_f32(self.mul_f32(a, b), c)
    }

    #[inline(always)]
    fn unit_clamp(self, vector: Vector) -> Vector {
        zip(self.zero(), vector, |zero, value| f32x4_pmin(f32x4_splat(1.0), f32x4_pmax(zero, value)))
    }

    #[inline(always)]
    fn splat_f32(self, value: f32) -> Vector {
        must_cast([f32x4_splat(value); 4])
    }
}
