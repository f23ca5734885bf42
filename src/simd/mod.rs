//! Picks the instruction set at run time. A hot loop is written once, generic over [`Simd`], and
//! [`dispatch!`] compiles it for each level.

pub mod half;
pub mod transpose;

use std::any::TypeId;
use std::num::NonZero;

pub use fearless_simd::Simd;
use once_cell::race::{OnceBox, OnceNonZeroUsize};

use crate::os;

/// The environment variable that forces a lower level.
pub const LEVEL_VARIABLE: &str = "NATIVEOPS_SIMD";

/// The instruction set that every CPU of the target has.
#[cfg(target_arch = "x86_64")]
pub type Baseline = fearless_simd::Sse2;
/// The instruction set that every CPU of the target has.
#[cfg(target_arch = "aarch64")]
pub type Baseline = fearless_simd::Neon;

/// An instruction set. Each variant holds the proof that the CPU has it.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// SSE2 on x86-64, NEON on arm64.
    Baseline(Baseline),
    /// AVX2 with FMA and F16C.
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    /// AVX-512 as of Ice Lake and Zen 4. Earlier CPUs slow their clock for it, and get AVX2.
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

impl Level {
    /// The levels that this CPU has, lowest first.
    pub fn available() -> Vec<Self> {
        // The first detection holds a lock.
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        let best = os::without_fork(fearless_simd::Level::new);
        let levels = [
            Some(Self::Baseline(baseline())),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            best.as_avx512().map(Self::Avx512),
        ];
        levels.into_iter().flatten().collect()
    }

    /// The name by which [`LEVEL_VARIABLE`] knows the level.
    pub fn name(self) -> &'static str {
        NAMES[self.number() as usize - 1]
    }

    /// The level on ND4J's scale: 1 generic, 2 AVX2, 3 AVX-512.
    pub fn number(self) -> i32 {
        match self {
            Self::Baseline(_) => 1,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => 2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => 3,
        }
    }
}

const NAMES: [&str; 3] = ["baseline", "avx2", "avx512"];

/// The proof for [`Baseline`].
#[inline(always)]
pub fn baseline() -> Baseline {
    #[cfg(target_arch = "x86_64")]
    let token = fearless_simd::Level::baseline().as_sse2();
    #[cfg(target_arch = "aarch64")]
    let token = fearless_simd::Level::baseline().as_neon();
    token.expect("part of the target")
}

/// The level in use: the CPU's best, unless [`LEVEL_VARIABLE`] names a lower one.
#[inline]
pub fn level() -> Level {
    static LEVEL: OnceBox<Level> = OnceBox::new();
    *LEVEL.get_or_init(|| Box::new(choose()))
}

#[cold]
fn choose() -> Level {
    let asked = std::env::var(LEVEL_VARIABLE).unwrap_or_default();
    let cap = NAMES.iter().position(|name| name.eq_ignore_ascii_case(asked.trim()));
    if cap.is_none() && !asked.is_empty() {
        os::report(format_args!("{LEVEL_VARIABLE}={asked} is ignored; it must be one of {}", NAMES.join(", ")));
    }
    let levels = Level::available();
    levels[cap.unwrap_or(usize::MAX).min(levels.len() - 1)]
}

/// Whether `S` has a fused multiply-add. Without one, `mul_add` is a slow library call.
#[inline(always)]
pub fn has_fma<S: Simd>() -> bool {
    cfg!(target_arch = "aarch64") || TypeId::of::<S>() != TypeId::of::<Baseline>()
}

/// Asks for the cache line of `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast())
    };
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    };
}

/// The size of a core's second-level cache, or a common one if the CPU does not say.
pub fn second_cache_bytes() -> usize {
    static BYTES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let measure = || {
        #[cfg(target_arch = "x86_64")]
        #[allow(unused_unsafe, reason = "older compilers need it")]
        // SAFETY: every x86-64 CPU has this leaf.
        let kibibytes = unsafe { std::arch::x86_64::__cpuid(0x8000_0006) }.ecx as usize >> 16;
        #[cfg(target_arch = "aarch64")]
        let kibibytes = 1024usize;
        NonZero::new(kibibytes.clamp(256, 2048) << 10).expect("clamped")
    };
    BYTES.get_or_init(measure).get()
}

/// Evaluates `body` with `simd` bound to the [`Simd`] token of the level in use, compiled for that level.
/// Whatever the body calls must be `#[inline(always)]` to be compiled for it too.
macro_rules! dispatch {
    ($simd:ident => $body:expr) => {
        match $crate::simd::level() {
            $crate::simd::Level::Baseline($simd) => $crate::simd::dispatch!(@at $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($simd) => $crate::simd::dispatch!(@at $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($simd) => $crate::simd::dispatch!(@at $simd, $body),
        }
    };
    (@at $simd:ident, $body:expr) => {
        $crate::simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}

pub(crate) use dispatch;
