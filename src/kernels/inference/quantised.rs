//! Products of bytes, and the quantising of floats for them.

use std::ops::Range;
use std::sync::Mutex;

use super::convolution::Items;
use super::room::with_room;
use super::{Finish, Geometry};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::blas::{
    self, ByteRows, Epilogue, KeptBytes, Lanes, TILE_ROWS, WIDEST, block, integer_tile, panel_width,
};
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// The most rows that go through a panel at once.
const ROWS: usize = 48;

/// The bytes `0..=255` for the span of some floats and 0.
#[derive(Clone, Copy)]
pub struct Levels {
    /// From one to the next.
    pub scale: f32,
    /// The one that stands for 0.
    pub zero: u8,
}

impl Levels {
    /// NaN is passed over.
    pub fn of(values: &[f32]) -> Self {
        const RUN: usize = 4096;
        let span = Mutex::new([0f32; 2]);
        runtime::split(values.len().div_ceil(RUN), RUN, |runs| {
            let [least, most] =
                dispatch!(simd => extremes(simd, &values[runs.start * RUN..values.len().min(runs.end * RUN)]));
            let span = &mut *span.lock().expect("nothing panics under this lock");
            *span = [span[0].min(least), span[1].max(most)];
        });
        let [least, most] = span.into_inner().expect("nothing panics under this lock");
        let scale = if most > least { (most - least) / 255.0 } else { 1.0 };
        Self { scale, zero: (-least / scale).round_ties_even() as u8 }
    }

    /// The nearest to `value`.
    #[inline(always)]
    pub fn byte(self, value: f32) -> u8 {
        // Beside 2²³, the lowest bits of a float are the whole number.
        let level = ((value / self.scale).round_ties_even() + f32::from(self.zero)).clamp(0.0, 255.0);
        (level + 8_388_608.0).to_bits() as u8
    }
}

#[inline(always)]
fn extremes<S: Simd>(simd: S, values: &[f32]) -> [f32; 2] {
    let (zero, chunks) = (Lanes::splat(simd, 0.0f32), values.chunks_exact(Lanes::<S, f32>::LEN));
    let (mut least, mut most, rest) = (zero, zero, chunks.remainder());
    for chunk in chunks {
        (least, most) = (Lanes::of(simd, chunk).smaller(least), Lanes::of(simd, chunk).larger(most));
    }
    rest.iter().fold([-zero.minus(least).largest(), most.largest()], |[least, most], &value| {
        [least.min(value), most.max(value)]
    })
}

/// `values`, a matrix of bytes, with the `zeros` of all columns or of each.
pub fn kept_bytes(values: &Array, zeros: Option<&Array>) -> Result<KeptBytes> {
    let columns = values.shape()[1];
    let zeros = zeros.map_or_else(
        || crate::buffer::filled(0, columns),
        |zeros| iter::to_vec(&iter::reshape(zeros, &[zeros.len()])?.broadcast(&[columns])?),
    )?;
    let is_signed = values.dtype() == DType::I8;
    iter::read_bytes(values, |bytes| KeptBytes::new(bytes, is_signed, &zeros))
}

/// Calls `finish` with the rows and the columns of each block of the product, its sums, and `room` values of room.
///
/// # Safety
/// `finish` may run on many threads at once.
unsafe fn for_each_block(
    left: &ByteRows,
    right: &KeptBytes,
    room: usize,
    finish: impl Fn([Range<usize>; 2], &[[i32; WIDEST]], &mut [f32]),
) -> Result<()> {
    let (full, cost) = (panel_width(), blas::cost::<u16>(left.rows + TILE_ROWS, right.depth + 64, right.columns));
    let items = Items::new(left.rows, ROWS, right.columns.div_ceil(full), runtime::threads_for(cost));
    let work = |range: Range<usize>| {
        with_room([ROWS * WIDEST, room], |[sums, room]| {
            let sums: &mut [[i32; WIDEST]] = bytemuck::cast_slice_mut(sums);
            for (band, panel) in range.map(|item| items.get(item)) {
                let (rows, columns) = (block(band, items.height, left.rows), block(panel, full, right.columns));
                for (top, tile) in rows.clone().step_by(TILE_ROWS).zip(sums.as_chunks_mut().0) {
                    integer_tile(left, top, right, columns.start, tile);
                }
                finish([rows, columns], sums, room);
            }
        })
    };
    // SAFETY: as the caller promises.
    unsafe { runtime::try_split_shared(items.count, cost / items.count, work) }
}

/// Sets the int32 `y` to `(x - zero) weights`, where `x` holds bytes.
pub fn integer_product(x: &Array, zero: Option<&Array>, weights: &KeptBytes, y: &Array) -> Result<()> {
    ensure!(x.len() / weights.depth * weights.columns == y.len(), Internal, "{x} does not fit {y}");
    let shift = if x.dtype() == DType::I8 { 128 } else { 0 };
    let zero = zero.map_or(Ok(0), iter::item::<i32>)? as u8 ^ shift;
    let left = iter::read_bytes(x, |bytes| ByteRows::new(bytes, weights.depth, zero, |byte| byte ^ shift))?;
    iter::write::<i32, i32, 0>([], y, |[], y| {
        let y = y.as_mut_ptr();
        // SAFETY: each block is its own part of `y`.
        unsafe {
            for_each_block(&left, weights, 0, |[rows, columns], sums, _| {
                for (row, sums) in rows.zip(sums) {
                    y.add(row * weights.columns + columns.start).copy_from_nonoverlapping(sums.as_ptr(), columns.len());
                }
            })
        }
    })
}

/// A dense layer that quantises its float32 input, and whose weights are bytes. `y` may be the residual.
pub fn quantising_layer(
    geometry: &Geometry,
    weights: &KeptBytes,
    finish: &Finish,
    inputs: &[Array],
    y: &Array,
) -> Result<()> {
    let (operands, width) = (geometry.operands(&inputs[0], inputs.get(1), y)?, weights.columns);
    ensure!(
        [geometry.channels, geometry.filters] == [weights.depth, width],
        Internal,
        "the weights do not fit {geometry:?}"
    );
    // SAFETY: the input is that many floats, and nothing writes it meanwhile.
    let x = unsafe { std::slice::from_raw_parts(operands.x, inputs[0].len()) };
    let levels = Levels::of(x);
    let left = ByteRows::new(
        x,
        weights.depth,
        levels.zero,
        #[inline(always)]
        move |value| levels.byte(value),
    )?;
    let finished = |[rows, columns]: [Range<usize>; 2], sums: &[[i32; WIDEST]], room: &mut [f32]| {
        let (corner, count) = (rows.start * width + columns.start, columns.len());
        let epilogue = finish.epilogue(columns.start, (std::ptr::null(), 0));
        // SAFETY: each block is its own part of `y`, and of the residual.
        unsafe {
            let places = (operands.y.add(corner), operands.residual_at(corner), width);
            dispatch!(simd => store(simd, &sums[..rows.len()], count, levels.scale, epilogue, places));
            finish.apply_after(operands.y.add(corner), [rows.len(), count, width], room);
        }
    };
    // SAFETY: `store` writes only its block.
    unsafe { for_each_block(&left, weights, finish.room(), finished) }
}

/// Finishes `count` sums of each row, times `unit`, into rows of `y` with those of a residual, both `step` apart.
#[inline(always)]
unsafe fn store<S: Simd>(
    simd: S,
    sums: &[[i32; WIDEST]],
    count: usize,
    unit: f32,
    Epilogue { scale, bias, clamp, .. }: Epilogue<'_>,
    (y, residual, step): (*mut f32, *const f32, usize),
) {
    let (low, high, len) = (Lanes::splat(simd, clamp[0]), Lanes::splat(simd, clamp[1]), Lanes::<S, f32>::LEN);
    for column in (0..count).step_by(len) {
        let scale = Lanes::of(simd, &scale[column..]).times(Lanes::splat(simd, unit));
        let (bias, mut floats) = (Lanes::of(simd, &bias[column..]), [0.0; WIDEST]);
        for (at, sums) in (column..).step_by(step).zip(sums) {
            floats.iter_mut().zip(&sums[column..][..len]).for_each(|(float, &sum)| *float = sum as f32);
            let mut value = Lanes::of(simd, &floats).times(scale).plus(bias);
            // SAFETY: those columns of a row.
            unsafe {
                if !residual.is_null() {
                    value = value.plus(Lanes::load_first(simd, residual.add(at), count - column));
                }
                high.smaller(low.larger(value)).store_first(y.add(at), count - column);
            }
        }
    }
}
