//! NEON, which every 64-bit Arm CPU has. Its dot product is used where present.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::array;

use bytemuck::must_cast;

use super::{Cpu, lanewise};
use crate::layers::ACCUMULATOR_ONE;

#[derive(Clone, Copy, Debug)]
pub struct Neon {
    /// It changes one instruction, which is not worth compiling the search once more.
    has_dot_product: bool,
}

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("neon").then_some(Self { has_dot_product: false })
    }

    pub fn detect_with_dot_product() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self { has_dot_product: true })
    }

    pub fn name(self) -> &'static str {
        if self.has_dot_product { "dotprod" } else { "neon" }
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn clamped_product(left: int16x8_t, right: int16x8_t) -> uint8x8_t {
    let clamp = |sums| vminq_s16(vmaxq_s16(sums, vdupq_n_s16(0)), vdupq_n_s16(ACCUMULATOR_ONE));
    vqmovun_s16(vqrdmulhq_s16(vshlq_n_s16::<4>(clamp(left)), clamp(right)))
}

#[target_feature(enable = "neon")]
#[inline]
fn nonzero_groups(groups: uint32x4_t) -> u16 {
    vaddvq_u32(vandq_u32(vtstq_u32(groups, groups), must_cast([1_u32, 2, 4, 8]))) as u16
}

#[target_feature(enable = "neon")]
#[inline]
fn dot_group(sums: int32x4_t, group: u32, weights: int8x16_t) -> int32x4_t {
    let inputs = vreinterpretq_s8_u32(vdupq_n_u32(group));
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    // Bytes below 128 keep the sums of two from overflowing.
    vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}

/// In assembly, since the intrinsic is not stable.
///
/// # Safety
///
/// The CPU must have the dot product.
#[target_feature(enable = "neon")]
#[inline]
unsafe fn dot_group_sdot(mut sums: int32x4_t, group: u32, weights: int8x16_t) -> int32x4_t {
    // SAFETY: the caller vouches for the instruction, which changes only `sums`.
    unsafe {
        asm!(
            ".arch_extension dotprod",
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sums,
            in(vreg) vdupq_n_u32(group),
            in(vreg) weights,
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}

#[target_feature(enable = "neon")]
#[inline]
fn mul_add(a: float32x4_t, b: float32x4_t, c: float32x4_t) -> float32x4_t {
    vfmaq_f32(c, a, b)
}

impl Cpu for Neon {
    type Vector = [int16x8_t; 4];

    const SPARE_VECTORS: usize = 4;

    #[inline]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: a prefetch reads nothing and changes no register.
        unsafe { asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags)) }
    }

    lanewise! { 4:
        add_i16(a, b) = vaddq_s16;
        sub_i16(a, b) = vsubq_s16;
        add_i32(a, b) = vaddq_s32;
        add_f32(a, b) = vaddq_f32;
        mul_f32(a, b) = vmulq_f32;
        mul_add_f32(a, b, c) = mul_add;
    }

    #[inline(always)]
    fn widen_i8(self, bytes: &[i8; 32]) -> Self::Vector {
        let [a, b, c, d]: [int8x8_t; 4] = must_cast(*bytes);
        // SAFETY: the token proves NEON.
        unsafe { [vmovl_s8(a), vmovl_s8(b), vmovl_s8(c), vmovl_s8(d)] }
    }

    #[inline(always)]
    fn multiply_pairs(self, left: [Self::Vector; 2], right: [Self::Vector; 2]) -> Self::Vector {
        let (left, right) = (left.as_flattened(), right.as_flattened());
        // SAFETY: the token proves NEON.
        let products: [_; 8] = array::from_fn(|part| unsafe { clamped_product(left[part], right[part]) });
        must_cast(products)
    }

    #[inline(always)]
    fn nonzero_groups(self, bytes: Self::Vector) -> u16 {
        // SAFETY: the token proves NEON.
        (0..4).map(|part| unsafe { nonzero_groups(must_cast(bytes[part])) } << (4 * part)).sum()
    }

    #[inline(always)]
    fn dot_group(self, sums: Self::Vector, group: u32, weights: Self::Vector) -> Self::Vector {
        array::from_fn(|part| {
            let (sums, weights) = (must_cast(sums[part]), must_cast(weights[part]));
            must_cast(if self.has_dot_product {
                // SAFETY: the token proves NEON, and its flag the dot product.
                unsafe { dot_group_sdot(sums, group, weights) }
            } else {
                // SAFETY: the token proves NEON.
                unsafe { dot_group(sums, group, weights) }
            })
        })
    }

    #[inline(always)]
    fn splat_f32(self, value: f32) -> Self::Vector {
        must_cast([value; 16])
    }
}
