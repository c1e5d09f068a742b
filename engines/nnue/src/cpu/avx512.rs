//! AVX-512 with VNNI: Intel from Cascade Lake, AMD from Zen 4.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::avx2::Avx2;
use super::{Cpu, lanewise};
use crate::layers::ACCUMULATOR_ONE;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn trampoline<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn clamped_product(left: __m512i, right: __m512i) -> __m512i {
    let clamp = |sums| {
        _mm512_min_epi16(_mm512_max_epi16(sums, _mm512_setzero_si512()), _mm512_set1_epi16(ACCUMULATOR_ONE))
    };
    _mm512_mulhrs_epi16(_mm512_slli_epi16::<4>(clamp(left)), clamp(right))
}

impl Cpu for Avx512 {
    type Vector = [__m512i; 1];

    const SPARE_VECTORS: usize = 16;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token exists only where all of these features were detected.
        unsafe { trampoline(body) }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        self.0.prefetch(value);
    }

    #[inline(always)]
    fn extract_bits(self, word: u64, mask: u64) -> u64 {
        self.0.extract_bits(word, mask)
    }

    #[inline(always)]
    fn deposit_bits(self, packed: u64, mask: u64) -> u64 {
        self.0.deposit_bits(packed, mask)
    }

    lanewise! { 1:
        add_i16(a, b) = _mm512_add_epi16;
        sub_i16(a, b) = _mm512_sub_epi16;
        add_i32(a, b) = _mm512_add_epi32;
        add_f32(a, b) = _mm512_add_ps;
        mul_f32(a, b) = _mm512_mul_ps;
        mul_add_f32(a, b, c) = _mm512_fmadd_ps;
    }

    #[inline(always)]
    fn widen_i8(self, bytes: &[i8; 32]) -> Self::Vector {
        // SAFETY: the token proves AVX-512.
        [unsafe { _mm512_cvtepi8_epi16(must_cast(*bytes)) }]
    }

    #[inline(always)]
    fn multiply_pairs(self, [[a], [b]]: [Self::Vector; 2], [[c], [d]]: [Self::Vector; 2]) -> Self::Vector {
        // SAFETY: the token proves AVX-512.
        unsafe {
            let interleaved = _mm512_packus_epi16(clamped_product(a, c), clamped_product(b, d));
            [_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), interleaved)]
        }
    }

    #[inline(always)]
    fn nonzero_groups(self, [bytes]: Self::Vector) -> u16 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_test_epi32_mask(bytes, bytes) }
    }

    #[inline(always)]
    fn list_set_bits(self, bits: u16, first: u16, places: &mut [u16]) {
        const LANES: [i32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        // SAFETY: the token proves AVX-512.
        let listed = unsafe {
            let all = _mm512_add_epi32(must_cast(LANES), _mm512_set1_epi32(first.into()));
            _mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(bits, all))
        };
        places.copy_from_slice(&must_cast::<_, [u16; 16]>(listed));
    }

    #[inline(always)]
    fn dot_group(self, [sums]: Self::Vector, group: u32, [weights]: Self::Vector) -> Self::Vector {
        // SAFETY: the token proves AVX-512 with VNNI.
        [unsafe { _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(group as i32), weights) }]
    }

    #[inline(always)]
    fn splat_f32(self, value: f32) -> Self::Vector {
        // SAFETY: the token proves AVX-512.
        must_cast(unsafe { _mm512_set1_ps(value) })
    }
}
