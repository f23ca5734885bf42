//! The tile of products of bytes, with exact 32-bit sums.
//!
//! Both factors are packed in words of 32 bits, each a few steps of the inner axis: four bytes where the CPU has a dot
//! product of bytes, and elsewhere two 16-bit numbers, since AVX2's product of bytes saturates.

use super::{TILE_ROWS, WIDEST, panel_width};
use crate::buffer::{Block, Fill, Sealed, filled};
use crate::error::Result;
use crate::runtime;
use crate::simd::{Level, dispatch, level};

/// The steps of the inner axis in one word.
fn packed_steps() -> usize {
    if panel_width() == WIDEST { 4 } else { 2 }
}

/// A right factor of signed bytes, in panels of [`panel_width`] columns.
pub struct KeptBytes {
    words: Sealed,
    /// Its rows.
    pub depth: usize,
    /// Its columns.
    pub columns: usize,
    /// The sum of each column, and its value that stands for 0. Both go on for a whole panel past the last.
    sums: Vec<i32>,
    zeros: Vec<i32>,
}

impl KeptBytes {
    /// `values` are row-major, and each column has one of the `zeros`. Unsigned bytes are moved down by 128.
    pub fn new(values: &[u8], is_signed: bool, zeros: &[i32]) -> Result<Self> {
        let (columns, full, each) = (zeros.len(), panel_width(), packed_steps());
        let (depth, padded) = (values.len() / columns, columns.next_multiple_of(full));
        let (steps, shift) = (depth.div_ceil(each), if is_signed { 0 } else { 128 });
        let (mut words, mut sums, mut moved) = (
            Block::allocate(4 * steps * padded, Fill::Zeros)?,
            filled(0i32, columns + WIDEST)?,
            filled(0, columns + WIDEST)?,
        );
        moved.iter_mut().zip(zeros).for_each(|(moved, zero)| *moved = zero - i32::from(shift));
        let (all, bits): (&mut [u32], _) = (bytemuck::cast_slice_mut(words.as_mut_slice()), 32 / each);
        for (index, row) in values.chunks_exact(columns).enumerate() {
            for (panel, (values, sums)) in row.chunks(full).zip(sums.chunks_mut(full)).enumerate() {
                for ((&value, sum), word) in
                    values.iter().zip(sums).zip(&mut all[(panel * steps + index / each) * full..])
                {
                    let value = i32::from((value ^ shift) as i8);
                    *sum = sum.wrapping_add(value);
                    *word |= (value as u32 & (u32::MAX >> (32 - bits))) << (index % each * bits);
                }
            }
        }
        Ok(Self { words: words.sealed(), depth, columns, sums, zeros: moved })
    }
}

/// A left factor of unsigned bytes.
pub struct ByteRows {
    words: Sealed,
    /// How many there are.
    pub rows: usize,
    /// The words of each, and after them its sum.
    stride: usize,
    zero: i32,
}

impl ByteRows {
    /// What `byte` makes of row-major `values`, among which `zero` stands for 0.
    #[inline(always)]
    pub fn new<T: Copy + Sync>(values: &[T], depth: usize, zero: u8, byte: impl Fn(T) -> u8 + Sync) -> Result<Self> {
        let (rows, each) = (values.len() / depth, packed_steps());
        let stride = depth.div_ceil(each) + 1;
        let mut words = Block::allocate(4 * rows * stride, Fill::Any)?;
        runtime::split_mut(
            bytemuck::cast_slice_mut::<u8, i32>(words.as_mut_slice()),
            stride,
            2 * depth,
            |first, part| {
                let pairs = part.chunks_exact_mut(stride).zip(values[first * depth..].chunks_exact(depth));
                dispatch!(_simd => for (row, values) in pairs {
                    let (sum, row) = row.split_last_mut().expect("a row has its sum");
                    let total = match each {
                        4 => filled_row::<T, u8>(row, values, &byte),
                        _ => filled_row::<T, u16>(row, values, &byte),
                    };
                    *sum = total.wrapping_sub((depth as i32).wrapping_mul(zero.into()));
                });
                Ok(())
            },
        )?;
        Ok(Self { words: words.sealed(), rows, stride, zero: zero.into() })
    }
}

/// Gives the sum of the bytes. What is left of the last word meets zeros.
#[inline(always)]
fn filled_row<T: Copy, U: bytemuck::Pod + From<u8> + Into<i32>>(
    row: &mut [i32],
    values: &[T],
    byte: &impl Fn(T) -> u8,
) -> i32 {
    let row = &mut bytemuck::cast_slice_mut::<i32, U>(row)[..values.len()];
    row.iter_mut().zip(values).for_each(|(place, &value)| *place = byte(value).into());
    row.iter().fold(0, |sum, &value| sum.wrapping_add(value.into()))
}

/// The sums of some rows, for the columns of one panel.
pub type IntegerTile = [[i32; WIDEST]; TILE_ROWS];

/// Sets `tile` to the products of the rows from `top` on with the panel that starts at `column`, each less its zero.
pub fn integer_tile(left: &ByteRows, top: usize, right: &KeptBytes, column: usize, tile: &mut IntegerTile) {
    let (all, steps, full): (&[i32], _, _) =
        (bytemuck::cast_slice(left.words.as_ref()), left.stride - 1, panel_width());
    assert!(steps == right.depth.div_ceil(packed_steps()));
    let rows: [&[i32]; TILE_ROWS] =
        std::array::from_fn(|row| &all[(top + row).min(left.rows - 1) * left.stride..][..left.stride]);
    let panel: &[i32] = &bytemuck::cast_slice(right.words.as_ref())[column * steps..][..full * steps];
    match level() {
        // SAFETY: the level has those instructions, and each row has a word for each line of the panel.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => unsafe { x86::dot_bytes(rows, panel, tile) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => unsafe { x86::dot_halves(rows, panel, tile) },
        Level::Baseline(_) => portable(rows, bytemuck::cast_slice(panel), full, tile),
    }
    let padded = |values: &[i32]| *values[column..].first_chunk::<WIDEST>().expect("they are padded");
    dispatch!(_simd => {
        let (sums, zeros, zero) = (padded(&right.sums), padded(&right.zeros), left.zero);
        for row in 0..TILE_ROWS {
            let (line, total) = (&mut tile[row], rows[row][steps]);
            for k in 0..WIDEST {
                line[k] = line[k].wrapping_sub(zero.wrapping_mul(sums[k])).wrapping_sub(zeros[k].wrapping_mul(total));
            }
        }
    });
}

fn portable(rows: [&[i32]; TILE_ROWS], panel: &[[i16; 2]], width: usize, tile: &mut IntegerTile) {
    for (row, sums) in rows.into_iter().zip(tile) {
        sums.fill(0);
        for (&[a, b], line) in bytemuck::cast_slice::<i32, [i16; 2]>(row).iter().zip(panel.chunks_exact(width)) {
            for (sum, &[c, d]) in sums.iter_mut().zip(line) {
                *sum = sum.wrapping_add((i32::from(a) * i32::from(c)).wrapping_add(i32::from(b) * i32::from(d)));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{IntegerTile, TILE_ROWS};
    use crate::simd::prefetch;

    /// How many words ahead a panel is fetched, which runs on into the next.
    const AHEAD: usize = 1024;

    macro_rules! kernel {
        (
            $name:ident $features:literal $register:ident $across:literal $splat:ident
            |$sum:ident, $a:ident, $b:ident| $step:expr
        ) => {
            /// # Safety
            /// The CPU has the features, and each row has a word for each line of the panel.
            #[target_feature(enable = $features)]
            pub unsafe fn $name(rows: [&[i32]; TILE_ROWS], panel: &[i32], tile: &mut IntegerTile) {
                const WIDTH: usize = $across * size_of::<$register>() / 4;
                let mut sums = [[$splat(0); $across]; TILE_ROWS];
                for (step, line) in panel.chunks_exact(WIDTH).enumerate() {
                    prefetch(line.as_ptr().wrapping_add(AHEAD));
                    // SAFETY: a line is that many registers.
                    let factors = unsafe { line.as_ptr().cast::<[$register; $across]>().read_unaligned() };
                    for row in 0..TILE_ROWS {
                        // SAFETY: as the caller promises.
                        let $a = $splat(unsafe { *rows[row].get_unchecked(step) });
                        for register in 0..$across {
                            let ($sum, $b) = (sums[row][register], factors[register]);
                            sums[row][register] = $step;
                        }
                    }
                }
                for row in 0..TILE_ROWS {
                    // SAFETY: a line of the tile is as wide as any panel.
                    unsafe { tile[row].as_mut_ptr().cast::<[$register; $across]>().write_unaligned(sums[row]) };
                }
            }
        };
    }

    kernel!(dot_bytes "avx512f,avx512vnni" __m512i 4 _mm512_set1_epi32 |sum, a, b| _mm512_dpbusd_epi32(sum, a, b));
    kernel!(dot_halves "avx2" __m256i 2 _mm256_set1_epi32 |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)));
}
