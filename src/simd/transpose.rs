//! Transposes of small squares in 128-bit registers. Stores bound the speed, not shuffles,
//! so wider registers gain nothing and one variant serves every level.

use fearless_simd::{SimdBase, u8x16, u16x8, u32x4, u64x2};

use super::{Baseline, baseline};

/// An unsigned integer type, or a pair of them, that stands for all elements of its width and alignment.
pub trait Lane: bytemuck::Pod + Send + Sync {
    /// The side of a square: how many elements fit in a register.
    const SIDE: usize;

    /// Writes the transpose of the square at `from` to `to`. Rows are `from_step` and `to_step` bytes apart.
    ///
    /// # Safety
    /// Both squares are valid memory. They may overlap.
    unsafe fn transpose(from: *const u8, from_step: isize, to: *mut u8, to_step: isize);
}

macro_rules! lane {
    ($type:ty, $vector:ident, $side:literal) => {
        impl Lane for $type {
            const SIDE: usize = $side;

            #[inline(always)]
            unsafe fn transpose(from: *const u8, from_step: isize, to: *mut u8, to_step: isize) {
                let mut rows: [$vector<Baseline>; $side] = std::array::from_fn(|row| {
                    let row = from.wrapping_offset(row as isize * from_step).cast::<[$type; $side]>();
                    // SAFETY: a row of the source square.
                    let row = unsafe { row.read_unaligned() };
                    $vector::load_array(baseline(), row)
                });
                // Interleaving the two halves rotates the bits of (row, column) by one, so log2(side) rounds swap them.
                for _ in 0..usize::ilog2($side) {
                    let before = rows;
                    for row in 0..$side / 2 {
                        (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + $side / 2]);
                    }
                }
                for (row, values) in rows.into_iter().enumerate() {
                    // SAFETY: a row of the target square.
                    unsafe {
                        to.offset(row as isize * to_step).cast::<[$type; $side]>().write_unaligned(values.to_array())
                    };
                }
            }
        }
    };
}

lane!(u8, u8x16, 16);
lane!(u16, u16x8, 8);
lane!(u32, u32x4, 4);
lane!(u64, u64x2, 2);

impl Lane for [u32; 2] {
    const SIDE: usize = u64::SIDE;

    #[inline(always)]
    unsafe fn transpose(from: *const u8, from_step: isize, to: *mut u8, to_step: isize) {
        // SAFETY: the same squares, which are read and written unaligned.
        unsafe { u64::transpose(from, from_step, to, to_step) }
    }
}

impl Lane for [u64; 2] {
    const SIDE: usize = 1;

    #[inline(always)]
    unsafe fn transpose(from: *const u8, _: isize, to: *mut u8, _: isize) {
        // SAFETY: each square is one element.
        unsafe { to.cast::<Self>().write_unaligned(from.cast::<Self>().read_unaligned()) }
    }
}

/// Evaluates `body` with `T` bound to the [`Lane`] of `dtype`.
macro_rules! with_lane {
    ([$($size:tt $type:ty),+], $dtype:expr, $T:ident => $body:expr) => {
        match ($dtype.width(), $dtype.alignment()) {
            $($size => {
                type $T = $type;
                $body
            })+
        }
    };
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::simd::transpose::with_lane!(
            [(1, _) u8, (2, _) u16, (4, _) u32, (8, 8) u64, (8, _) [u32; 2], _ [u64; 2]], $dtype, $T => $body
        )
    };
}

pub(crate) use with_lane;
