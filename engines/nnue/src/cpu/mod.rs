//! One binary for every CPU: a token for each instruction set, chosen once.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(target_arch = "wasm32"))]
mod scalar;
#[cfg(target_arch = "wasm32")]
mod simd128;

use std::sync::OnceLock;

use bytemuck::{Pod, bytes_of, must_cast};

/// Proof that this CPU has an instruction set, and the operations that the networks need from it.
///
/// Every token gives the same results bit for bit, [`Cpu::mul_add_f32`] aside.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// 64 bytes in registers. Each operation says how it divides them into lanes.
    type Vector: Pod;

    /// How many vectors a kernel can keep as running sums without spilling.
    const SPARE_VECTORS: usize;

    /// Whether [`Self::prefetch`] does anything.
    const HAS_PREFETCH: bool = true;

    /// Runs `body` compiled for this instruction set.
    ///
    /// Only what is inlined into `body` gets it, so the closure and everything hot that it calls are
    /// `#[inline(always)]`, and a recursive function enters again at each level. It is a real call,
    /// which also keeps a large step from being copied into each of its callers.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// A hint that `value` will be read soon.
    fn prefetch<T>(self, value: &T);

    /// The same for a value that fills several cache lines.
    #[inline(always)]
    fn prefetch_lines<T: Pod>(self, value: &T) {
        const CACHE_LINE: usize = 64;
        for line in bytes_of(value).as_chunks::<CACHE_LINE>().0 {
            self.prefetch(line);
        }
    }

    fn add_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn sub_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Loads 32 bytes as `i16`.
    fn widen_i8(self, bytes: &[i8; 32]) -> Self::Vector;

    /// Clamps 64 pairs of `i16` to `0..=ACCUMULATOR_ONE`, and gives each product over 2,048, rounded, as a byte.
    fn multiply_pairs(self, left: [Self::Vector; 2], right: [Self::Vector; 2]) -> Self::Vector;

    /// A bit for each group of four bytes that is not all zero.
    fn nonzero_groups(self, bytes: Self::Vector) -> u16;

    /// Writes `first` plus the place of each set bit to the front of `places`, and spoils the rest of its 16.
    #[inline(always)]
    fn list_set_bits(self, bits: u16, first: u16, places: &mut [u16]) {
        let [low, high] = bits.to_le_bytes();
        for (byte, first, start) in [(low, first, 0), (high, first + 8, low.count_ones() as usize)] {
            // Four 16-bit places are added at once; none can carry into its neighbour.
            let [front, back]: [u64; 2] = must_cast(SET_BITS[usize::from(byte)]);
            let firsts = u64::from(first) * 0x0001_0001_0001_0001;
            places[start..start + 8]
                .copy_from_slice(&must_cast::<_, [u16; 8]>([front + firsts, back + firsts]));
        }
    }

    /// Adds to each `i32` the dot product of its four `i8` weights with `group`, four bytes below 128.
    fn dot_group(self, sums: Self::Vector, group: u32, weights: Self::Vector) -> Self::Vector;

    fn add_i32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add_f32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn mul_f32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a * b + c`, fused where the CPU can. Its rounding differs, so it is for training only.
    fn mul_add_f32(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    fn splat_f32(self, value: f32) -> Self::Vector;

    /// Brings each `f32` within 0 and 1. Unlike `clamp`, the comparisons are single instructions, and they
    /// turn a NaN into 0.
    #[inline(always)]
    fn unit_clamp(self, vector: Self::Vector) -> Self::Vector {
        let mut values: [f32; 16] = self.lanes(vector);
        for value in &mut values {
            let positive = if *value > 0.0 { *value } else { 0.0 };
            *value = if positive < 1.0 { positive } else { 1.0 };
        }
        self.load(&values)
    }

    /// PEXT: the bits of `word` that `mask` selects, moved together to the low end.
    #[inline(always)]
    fn extract_bits(self, word: u64, mask: u64) -> u64 {
        runs_of_ones(mask).fold(0, |packed, (run, zeros_below)| packed | (word & run) >> zeros_below)
    }

    /// PDEP: the low bits of `packed`, spread out to the places that `mask` selects.
    #[inline(always)]
    fn deposit_bits(self, packed: u64, mask: u64) -> u64 {
        runs_of_ones(mask).fold(0, |word, (run, zeros_below)| word | packed << zeros_below & run)
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat_f32(0.0)
    }

    #[inline(always)]
    fn load<T: Pod>(self, lanes: &T) -> Self::Vector {
        must_cast(*lanes)
    }

    #[inline(always)]
    fn lanes<T: Pod>(self, vector: Self::Vector) -> T {
        must_cast(vector)
    }
}

/// The places of the set bits of each byte.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut case = 0_usize;
    while case < 256 * 8 {
        let (byte, bit) = (case / 8, case % 8);
        if byte >> bit & 1 != 0 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        case += 1;
    }
    table
};

/// Each run of ones in `mask`, lowest first, and how many zeros `mask` has below it.
#[inline(always)]
fn runs_of_ones(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let mut ones_below = 0;
    std::iter::from_fn(move || {
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        let zeros_below = run.trailing_zeros() - ones_below;
        (mask, ones_below) = (mask ^ run, ones_below + run.count_ones());
        (run != 0).then_some((run, zeros_below))
    })
}

/// Evaluates an expression inside [`Cpu::enter`].
#[macro_export]
macro_rules! outlined {
    ($cpu:expr, $body:expr) => {
        $crate::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}

/// Work that is compiled once for each token.
pub trait CpuTask {
    type Output;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Token);

#[derive(Clone, Copy, Debug)]
enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_arch = "wasm32")]
    Simd128,
    #[cfg(not(target_arch = "wasm32"))]
    Scalar,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("DIARCH_SIMD is '{requested}', but this CPU offers only {available}")]
pub struct SimdError {
    requested: String,
    available: String,
}

impl Simd {
    /// Every instruction set that this CPU has, the fastest first.
    pub fn available() -> Vec<Self> {
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Token::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect_with_vnni().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Token::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect_with_dot_product().map(Token::Neon),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Token::Neon),
            #[cfg(target_arch = "wasm32")]
            Some(Token::Simd128),
            #[cfg(not(target_arch = "wasm32"))]
            Some(Token::Scalar),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }

    /// The one that `DIARCH_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Self, SimdError> {
        static CHOICE: OnceLock<Result<Simd, SimdError>> = OnceLock::new();
        let choose = || {
            let requested = std::env::var_os("DIARCH_SIMD").unwrap_or_default();
            let requested = requested.to_string_lossy().trim().to_ascii_lowercase();
            let available = Self::available();
            let found = available.iter().find(|simd| requested.is_empty() || simd.name() == requested);
            found.copied().ok_or_else(|| {
                let names: Vec<_> = available.iter().map(|simd| simd.name()).collect();
                SimdError { requested, available: names.join(", ") }
            })
        };
        CHOICE.get_or_init(choose).clone()
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(cpu) => cpu.name(),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(cpu) => cpu.name(),
            #[cfg(target_arch = "wasm32")]
            Token::Simd128 => "simd128",
            #[cfg(not(target_arch = "wasm32"))]
            Token::Scalar => "scalar",
        }
    }

    pub fn run<T: CpuTask>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(cpu) => task.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(cpu) => task.run(cpu),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(cpu) => task.run(cpu),
            #[cfg(target_arch = "wasm32")]
            Token::Simd128 => task.run(simd128::Simd128),
            #[cfg(not(target_arch = "wasm32"))]
            Token::Scalar => task.run(scalar::Scalar),
        }
    }
}

/// Implements lane-wise operations of a token whose vector is `$parts` registers.
macro_rules! lanewise {
    ($parts:literal: $($method:ident($($argument:ident),+) = $intrinsic:ident;)+) => {$(
        #[inline(always)]
        fn $method(self, $($argument: Self::Vector),+) -> Self::Vector {
            let mut result = <Self::Vector as bytemuck::Zeroable>::zeroed();
            for part in 0..$parts {
                // SAFETY: the token exists only where the instruction set was detected.
                result[part] = bytemuck::must_cast(unsafe { $intrinsic($(bytemuck::must_cast($argument[part])),+) });
            }
            result
        }
    )+};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32"))]
use lanewise;
