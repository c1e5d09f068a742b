//! AVX2 with FMA and BMI: Intel from Haswell, AMD from Excavator. AVX-VNNI is used where present.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{Cpu, lanewise};
use crate::layers::ACCUMULATOR_ONE;

#[derive(Clone, Copy, Debug)]
pub struct Avx2 {
    /// It changes one instruction, which is not worth compiling the search once more.
    has_vnni: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self { has_vnni: false })
    }

    pub fn detect_with_vnni() -> Option<Self> {
        Self::detect().filter(|_| is_x86_feature_detected!("avxvnni")).map(|_| Self { has_vnni: true })
    }

    pub fn name(self) -> &'static str {
        if self.has_vnni { "avxvnni" } else { "avx2" }
    }
}

#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn trampoline<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[target_feature(enable = "avx2")]
#[inline]
fn packed_products(left: [__m256i; 2], right: [__m256i; 2]) -> __m256i {
    let clamp = |sums| {
        _mm256_min_epi16(_mm256_max_epi16(sums, _mm256_setzero_si256()), _mm256_set1_epi16(ACCUMULATOR_ONE))
    };
    let product =
        |part: usize| _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(clamp(left[part])), clamp(right[part]));
    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(product(0), product(1)))
}

#[target_feature(enable = "avx2")]
#[inline]
fn nonzero_groups(bytes: __m256i) -> u16 {
    // No byte reaches 128, so a group is never negative.
    _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(bytes, _mm256_setzero_si256()))) as u16
}

#[target_feature(enable = "avx2")]
#[inline]
fn dot_group(sums: __m256i, group: u32, weights: __m256i) -> __m256i {
    // Bytes below 128 keep the sums of two from saturating.
    let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(group as i32), weights);
    _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
}

/// In assembly, since the intrinsic cannot be inlined into code that is compiled for AVX2 alone.
///
/// # Safety
///
/// The CPU must have AVX-VNNI.
#[target_feature(enable = "avx2")]
#[inline]
unsafe fn dot_group_vnni(mut sums: __m256i, group: u32, weights: __m256i) -> __m256i {
    // SAFETY: the caller vouches for the instruction, which changes only `sums`.
    unsafe {
        asm!(
            "{{vex}} vpdpbusd {}, {}, {}",
            inout(ymm_reg) sums,
            in(ymm_reg) _mm256_set1_epi32(group as i32),
            in(ymm_reg) weights,
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Cpu for Avx2 {
    type Vector = [__m256i; 2];

    const SPARE_VECTORS: usize = 4;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token exists only where all of these features were detected.
        unsafe { trampoline(body) }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }

    #[inline(always)]
    fn extract_bits(self, word: u64, mask: u64) -> u64 {
        // SAFETY: the token exists only where BMI2 was detected.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn deposit_bits(self, packed: u64, mask: u64) -> u64 {
        // SAFETY: the token exists only where BMI2 was detected.
        unsafe { _pdep_u64(packed, mask) }
    }

    lanewise! { 2:
        add_i16(a, b) = _mm256_add_epi16;
        sub_i16(a, b) = _mm256_sub_epi16;
        add_i32(a, b) = _mm256_add_epi32;
        add_f32(a, b) = _mm256_add_ps;
        mul_f32(a, b) = _mm256_mul_ps;
        mul_add_f32(a, b, c) = _mm256_fmadd_ps;
    }

    #[inline(always)]
    fn widen_i8(self, bytes: &[i8; 32]) -> Self::Vector {
        let [low, high]: [__m128i; 2] = must_cast(*bytes);
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)] }
    }

    #[inline(always)]
    fn multiply_pairs(self, left: [Self::Vector; 2], right: [Self::Vector; 2]) -> Self::Vector {
        // SAFETY: the token proves AVX2.
        unsafe { [packed_products(left[0], right[0]), packed_products(left[1], right[1])] }
    }

    #[inline(always)]
    fn nonzero_groups(self, [low, high]: Self::Vector) -> u16 {
        // SAFETY: the token proves AVX2.
        unsafe { nonzero_groups(low) | nonzero_groups(high) << 8 }
    }

    #[inline(always)]
    fn dot_group(self, sums: Self::Vector, group: u32, weights: Self::Vector) -> Self::Vector {
        if self.has_vnni {
            // SAFETY: the token proves AVX2, and its flag AVX-VNNI.
            unsafe {
                [dot_group_vnni(sums[0], group, weights[0]), dot_group_vnni(sums[1], group, weights[1])]
            }
        } else {
            // SAFETY: the token proves AVX2.
            unsafe { [dot_group(sums[0], group, weights[0]), dot_group(sums[1], group, weights[1])] }
        }
    }

    #[inline(always)]
    fn splat_f32(self, value: f32) -> Self::Vector {
        // SAFETY: the token proves AVX2.
        [must_cast(unsafe { _mm256_set1_ps(value) }); 2]
    }
}
