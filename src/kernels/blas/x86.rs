//! The loop of a [tile](super::tile) in assembly, for AVX2 and AVX-512. A whole tile takes nearly all vector and
//! general registers, and the compiler spills some of each.
//!
//! One text serves both levels and both precisions. Registers 0 to 3 hold a row of the right factor and the element of
//! the left that multiplies it; the sums come back in the others.

use std::arch::asm;
use std::arch::x86_64::{__m256, __m512};

use super::Real;
use super::lanes::Lanes;
use super::panel_product::{Run, Stream};
use super::tile::{Columns, PanelView, TILE_ROWS};
use crate::simd::Simd;

/// What the loop reads.
pub struct Operands<'a, T> {
    /// The start of each row of the left factor.
    pub starts: [*const T; TILE_ROWS],
    pub columns: Columns<'a>,
    pub b: PanelView<T>,
    /// With adjacent columns: three rows to prefetch, as the first and the bytes to the next.
    pub ahead: (*const T, usize),
}

/// The sums of a tile.
///
/// # Safety
/// `S` is AVX2 or AVX-512, the tile fits its registers, and the factors are valid for it.
#[inline(always)]
pub unsafe fn sums<S: Simd, T: Real, const ROWS: usize, const REGISTERS: usize>(
    simd: S,
    operands: Operands<'_, T>,
) -> [[Lanes<S, T>; REGISTERS]; ROWS] {
    let mut sums = [[Lanes::splat(simd, T::zero()); REGISTERS]; ROWS];
    macro_rules! run {
        ($kernel:ident) => {{
            // SAFETY: as the caller promises.
            let registers = unsafe { $kernel::<T, ROWS, REGISTERS>(operands) };
            for (sums, registers) in sums.iter_mut().zip(registers.chunks(registers.len() / TILE_ROWS)) {
                for (sum, register) in sums.iter_mut().zip(registers) {
                    // SAFETY: a register of that level.
                    *sum = unsafe { Lanes::load(simd, std::ptr::from_ref(register).cast()) };
                }
            }
        }};
    }
    match (size_of::<T>(), Lanes::<S, T>::LEN) {
        (4, 8) => run!(avx2_f32),
        (8, 4) => run!(avx2_f64),
        (4, _) => run!(avx512_f32),
        _ => run!(avx512_f64),
    }
    sums
}

/// `text` if the tile has more than that many rows, or registers in a row.
macro_rules! beyond {
    ($size:literal, $count:literal, $($text:expr),+) => {
        concat!(".if {", $size, "} > ", $count, "\n", $($text, "\n",)+ ".endif")
    };
}

/// One step along the inner axis, whose column is at `$at` from the start of each row.
macro_rules! step {
    ($v:literal $p:literal $at:expr; $value:literal; $([$reg:literal $place:literal])+; $($row:literal $sums:tt)+) => {
        concat!(
            $(beyond!("registers", $reg, concat!("vmovups ", $v, $reg, ", [", $place, "]")), "\n",)+
            $(beyond!("rows", $row,
                concat!("vbroadcasts", $p, " ", $v, $value, ", [{a", $row, "} + ", $at, "]"),
                step!(@sums $v $p $value $sums)), "\n",)+
            "add {b}, {b_row}"
        )
    };
    (@sums $v:literal $p:literal $value:literal [$($reg:literal $sum:literal),+]) => {
        concat!($(beyond!("registers", $reg,
            concat!("vfmadd231p", $p, " ", $v, $sum, ", ", $v, $value, ", ", $v, $reg)), "\n",)+)
    };
}

macro_rules! step_avx2 {
    ($p:literal, $at:expr) => {
        step!("ymm" $p $at; 2; [0 "{b}"] [1 "{b} + 32"];
            0 [0 4, 1 5] 1 [0 6, 1 7] 2 [0 8, 1 9] 3 [0 10, 1 11] 4 [0 12, 1 13] 5 [0 14, 1 15])
    };
}

macro_rules! step_avx512 {
    ($p:literal, $at:expr) => {
        step!("zmm" $p $at; 4; [0 "{b}"] [1 "{b} + {panel}"] [2 "{b} + 2 * {panel}"] [3 "{b} + {panels}"];
            0 [0 8, 1 9, 2 10, 3 11] 1 [0 12, 1 13, 2 14, 3 15] 2 [0 16, 1 17, 2 18, 3 19]
            3 [0 20, 1 21, 2 22, 3 23] 4 [0 24, 1 25, 2 26, 3 27] 5 [0 28, 1 29, 2 30, 3 31])
    };
}

/// Defines the loop for one level and precision. It gives the sums of row `i` from index `i * $across` on.
macro_rules! kernel {
    (
        $name:ident $features:literal $step:ident $p:literal $size:literal $register:ident $across:literal
        [$($index:literal $sum:tt)+] [$($scratch:tt)+] [$($panel:ident $times:literal)*]
    ) => {
        /// # Safety
        /// The CPU has the level, and the factors are valid for `ROWS` rows and `REGISTERS` registers.
        #[inline]
        #[target_feature(enable = $features)]
        unsafe fn $name<T, const ROWS: usize, const REGISTERS: usize>(
            Operands { starts, columns, b, ahead }: Operands<'_, T>,
        ) -> [$register; TILE_ROWS * $across] {
            // SAFETY: zeros are a vector.
            let mut sums: [$register; TILE_ROWS * $across] = unsafe { std::mem::zeroed() };
            match columns {
                // The index counts up to 0, from the end of the rows or of the list.
                // SAFETY: it reads the factors, as the caller allows.
                Columns::Adjacent(depth) => unsafe {
                    let ends = starts.map(|start| start.wrapping_add(depth));
                    asm!(
                        "add {k}, 4", "jg 3f",
                        ".p2align 5", "2:",
                        "prefetcht0 [{ahead}]", "prefetcht0 [{ahead} + {next}]", "prefetcht0 [{ahead} + 2 * {next}]",
                        concat!("add {ahead}, 4 * ", $size),
                        $step!($p, concat!($size, " * {k} - 4 * ", $size)),
                        $step!($p, concat!($size, " * {k} - 3 * ", $size)),
                        $step!($p, concat!($size, " * {k} - 2 * ", $size)),
                        $step!($p, concat!($size, " * {k} - ", $size)),
                        "add {k}, 4", "jle 2b",
                        "3:", "sub {k}, 4", "jz 5f",
                        "4:", $step!($p, concat!($size, " * {k}")), "inc {k}", "jnz 4b",
                        "5:",
                        rows = const ROWS, registers = const REGISTERS,
                        k = inout(reg) depth.wrapping_neg() => _,
                        ahead = inout(reg) ahead.0 => _, next = in(reg) ahead.1,
                        a0 = in(reg) ends[0], a1 = in(reg) ends[1], a2 = in(reg) ends[2],
                        a3 = in(reg) ends[3], a4 = in(reg) ends[4], a5 = in(reg) ends[5],
                        b = inout(reg) b.first => _, b_row = in(reg) b.row_step.wrapping_mul($size),
                        $($panel = in(reg) b.panel_step.wrapping_mul($times * $size),)*
                        $(inout($sum) sums[$index],)+ $(out($scratch) _,)+
                        options(nostack, readonly),
                    )
                },
                // SAFETY: as above.
                Columns::Listed(list) => unsafe {
                    asm!(
                        "test {k}, {k}", "jz 3f",
                        ".p2align 5", "2:",
                        "mov {column}, [{list} + 8 * {k}]",
                        $step!($p, concat!($size, " * {column}")),
                        "inc {k}", "jnz 2b",
                        "3:",
                        rows = const ROWS, registers = const REGISTERS,
                        k = inout(reg) list.len().wrapping_neg() => _,
                        list = in(reg) list.as_ptr_range().end, column = out(reg) _,
                        a0 = in(reg) starts[0], a1 = in(reg) starts[1], a2 = in(reg) starts[2],
                        a3 = in(reg) starts[3], a4 = in(reg) starts[4], a5 = in(reg) starts[5],
                        b = inout(reg) b.first => _, b_row = in(reg) b.row_step.wrapping_mul($size),
                        $($panel = in(reg) b.panel_step.wrapping_mul($times * $size),)*
                        $(inout($sum) sums[$index],)+ $(out($scratch) _,)+
                        options(nostack, readonly),
                    )
                },
            }
            sums
        }
    };
}

macro_rules! kernels {
    ($avx2:ident $avx512:ident $p:literal $size:literal) => {
        kernel!($avx2 "avx2,fma" step_avx2 $p $size __m256 2
            [0 "ymm4" 1 "ymm5" 2 "ymm6" 3 "ymm7" 4 "ymm8" 5 "ymm9" 6 "ymm10" 7 "ymm11" 8 "ymm12" 9 "ymm13"
             10 "ymm14" 11 "ymm15"]
            ["ymm0" "ymm1" "ymm2"] []);
        kernel!($avx512 "avx512f" step_avx512 $p $size __m512 4
            [0 "zmm8" 1 "zmm9" 2 "zmm10" 3 "zmm11" 4 "zmm12" 5 "zmm13" 6 "zmm14" 7 "zmm15" 8 "zmm16" 9 "zmm17"
             10 "zmm18" 11 "zmm19" 12 "zmm20" 13 "zmm21" 14 "zmm22" 15 "zmm23" 16 "zmm24" 17 "zmm25" 18 "zmm26"
             19 "zmm27" 20 "zmm28" 21 "zmm29" 22 "zmm30" 23 "zmm31"]
            ["zmm0" "zmm1" "zmm2" "zmm3" "zmm4"] [panel 1 panels 3]);
    };
}

kernels!(avx2_f32 avx512_f32 "s" 4);
kernels!(avx2_f64 avx512_f64 "d" 8);

/// Adds to the sums of a tile whose right factor is one [`Stream`].
///
/// # Safety
/// As for [`sums`].
#[inline(always)]
pub unsafe fn accumulate<S: Simd, const ROWS: usize, const REGISTERS: usize>(
    simd: S,
    sums: &mut [[Lanes<S, f32>; REGISTERS]; ROWS],
    starts: [*const f32; TILE_ROWS],
    runs: &[Run],
    stream: &mut Stream,
) {
    macro_rules! run {
        ($kernel:ident $register:ident $across:literal) => {{
            // SAFETY: zeros are a vector, a `Lanes` is a register of that level, and the caller vouches for the rest.
            unsafe {
                let mut registers: [$register; TILE_ROWS * $across] = std::mem::zeroed();
                for (row, column) in (0..ROWS * REGISTERS).map(|index| (index / REGISTERS, index % REGISTERS)) {
                    sums[row][column].store(std::ptr::from_mut(&mut registers[row * $across + column]).cast());
                }
                let registers = $kernel::<ROWS, REGISTERS>(registers, starts, runs, stream);
                for (row, column) in (0..ROWS * REGISTERS).map(|index| (index / REGISTERS, index % REGISTERS)) {
                    sums[row][column] =
                        Lanes::load(simd, std::ptr::from_ref(&registers[row * $across + column]).cast());
                }
            }
        }};
    }
    if Lanes::<S, f32>::LEN == 8 { run!(avx2_streamed __m256 2) } else { run!(avx512_streamed __m512 4) }
}

macro_rules! streamed_kernel {
    (
        $name:ident $features:literal $step:ident $register:ident $across:literal
        [$($index:literal $sum:tt)+] [$($scratch:tt)+] [$($panel:ident $bytes:literal)*]
    ) => {
        /// # Safety
        /// The CPU has the level, and the factors are valid for `ROWS` rows and `REGISTERS` registers.
        #[inline]
        #[target_feature(enable = $features)]
        unsafe fn $name<const ROWS: usize, const REGISTERS: usize>(
            mut sums: [$register; TILE_ROWS * $across],
            starts: [*const f32; TILE_ROWS],
            runs: &[Run],
            stream: &mut Stream,
        ) -> [$register; TILE_ROWS * $across] {
            for run in runs {
                // SAFETY: it reads the factors, as the caller allows.
                unsafe {
                    asm!(
                        "add {k}, 4", "cmp {k}, {end}", "jg 3f",
                        ".p2align 5", "2:",
                        "prefetcht1 [{ahead}]", "add {ahead}, {rate}",
                        $step!("s", "4 * {k} - 16"),
                        $step!("s", "4 * {k} - 12"),
                        "prefetcht1 [{ahead}]", "add {ahead}, {rate}",
                        $step!("s", "4 * {k} - 8"),
                        $step!("s", "4 * {k} - 4"),
                        "add {k}, 4", "cmp {k}, {end}", "jle 2b",
                        "3:", "sub {k}, 4", "cmp {k}, {end}", "je 5f",
                        "4:", $step!("s", "4 * {k}"), "inc {k}", "cmp {k}, {end}", "jne 4b",
                        "5:",
                        rows = const ROWS, registers = const REGISTERS,
                        b_row = const REGISTERS * size_of::<$register>(), $($panel = const $bytes,)*
                        k = inout(reg) run.offset => _, end = in(reg) run.offset + run.len,
                        b = inout(reg) stream.b, ahead = inout(reg) stream.ahead, rate = in(reg) stream.rate,
                        a0 = in(reg) starts[0], a1 = in(reg) starts[1], a2 = in(reg) starts[2],
                        a3 = in(reg) starts[3], a4 = in(reg) starts[4], a5 = in(reg) starts[5],
                        $(inout($sum) sums[$index],)+ $(out($scratch) _,)+
                        options(nostack, readonly),
                    )
                }
            }
            sums
        }
    };
}

streamed_kernel!(avx2_streamed "avx2,fma" step_avx2 __m256 2
    [0 "ymm4" 1 "ymm5" 2 "ymm6" 3 "ymm7" 4 "ymm8" 5 "ymm9" 6 "ymm10" 7 "ymm11" 8 "ymm12" 9 "ymm13"
     10 "ymm14" 11 "ymm15"]
    ["ymm0" "ymm1" "ymm2"] []);
streamed_kernel!(avx512_streamed "avx512f" step_avx512 __m512 4
    [0 "zmm8" 1 "zmm9" 2 "zmm10" 3 "zmm11" 4 "zmm12" 5 "zmm13" 6 "zmm14" 7 "zmm15" 8 "zmm16" 9 "zmm17" 10 "zmm18"
     11 "zmm19" 12 "zmm20" 13 "zmm21" 14 "zmm22" 15 "zmm23" 16 "zmm24" 17 "zmm25" 18 "zmm26" 19 "zmm27" 20 "zmm28"
     21 "zmm29" 22 "zmm30" 23 "zmm31"]
    ["zmm0" "zmm1" "zmm2" "zmm3" "zmm4"] [panel 64 panels 192]);
