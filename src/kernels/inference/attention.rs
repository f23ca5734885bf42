//! Attention, a block of queries at a time, so that their scores never leave the cache.

use std::ops::Range;

use smallvec::SmallVec;

use super::room::with_room;
use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernels::blas::{self, Depth, Epilogue, Lanes, Matrix, PanelProduct, WIDEST, block, lanes, panel_width};
use crate::layout::Layout;
use crate::math::elementary::exp_flushed;
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// The most queries that are scored at once.
const QUERIES: usize = 48;
/// A row of scores is a whole number of these.
const CHUNK: usize = 16;

/// What is done to the scores with one mask.
#[derive(Clone, Copy, Debug)]
pub enum Mask {
    /// It is float32, and is added after it has been multiplied by this.
    Added(f32),
    /// It is bool. Where it has this value, the score becomes that one.
    Replacing(bool, f32),
}

/// `softmax(masks(query keys · scale)) values`.
#[derive(Clone, Debug)]
pub struct Attention {
    /// The factor of the products.
    pub scale: f32,
    /// In the order in which they apply.
    pub masks: SmallVec<[Mask; 2]>,
    /// Whether a query whose weights would be NaN gets zeros for them.
    pub clears_nan: bool,
}

/// Matrices, broadcast to the leading axes of the result.
struct Matrices {
    first: *mut u8,
    width: usize,
    leading: Layout,
    steps: [isize; 2],
}

impl Matrices {
    fn new(array: &Array, dtype: DType, leading: &[usize], sizes: [usize; 2]) -> Result<Self> {
        ensure!(array.dtype() == dtype, Internal, "{array} is not {dtype}");
        let layout = array.layout().broadcast(&[leading, &sizes].concat())?;
        let steps = [0, 1].map(|axis| if sizes[axis] == 1 { 1 } else { layout.strides()[leading.len() + axis] });
        Ok(Self { first: array.address()?, width: dtype.width(), leading: layout.pick(0..leading.len()), steps })
    }

    fn row<T>(&self, matrix: usize, row: usize) -> *mut T {
        let offset = self.leading.offset_of(matrix) + row as isize * self.steps[0];
        self.first.wrapping_offset(offset * self.width as isize).cast()
    }

    /// Copies a matrix into panels.
    unsafe fn pack(&self, matrix: usize, [rows, columns]: [usize; 2], panels: &mut [f32]) {
        let (full, lanes) = (panel_width(), lanes::<f32>());
        // SAFETY: the caller gives the sizes of the matrix.
        let source = unsafe { Matrix::<f32>::new(self.row(matrix, 0), [rows, columns], self.steps) };
        for span in (0..columns.div_ceil(full)).map(|panel| block(panel, full, columns)) {
            let padded = span.len().next_multiple_of(lanes);
            let panel = &mut panels[span.start * rows..][..padded * rows];
            if padded > span.len() {
                panel.fill(0.0);
            }
            // SAFETY: a part of the panel, which is borrowed.
            let target = unsafe { Matrix::new(panel.as_mut_ptr(), [rows, span.len()], [padded as isize, 1]) };
            target.copy_from(source.column_range(span));
        }
    }
}

impl Attention {
    /// The inputs are the queries `[…, query, feature]`, the keys `[…, feature, key]`, the values `[…, key, width]` and
    /// the masks. The last axes of the queries and of `y` have step 1.
    pub fn run(&self, inputs: &[Array], y: &Array) -> Result<()> {
        let (leading, &[queries, width]) = y.shape().split_last_chunk().expect("a result has two axes");
        let &[features, keys] = inputs[1].shape().last_chunk().expect("the keys have two axes");
        let q = Matrices::new(&inputs[0], DType::F32, leading, [queries, features])?;
        let k = Matrices::new(&inputs[1], DType::F32, leading, [features, keys])?;
        let v = Matrices::new(&inputs[2], DType::F32, leading, [keys, width])?;
        let result = Matrices::new(y, DType::F32, leading, [queries, width])?;
        let mask = |(mask, array): (&Mask, &Array)| {
            let dtype = if matches!(mask, Mask::Added(_)) { DType::F32 } else { DType::Bool };
            Matrices::new(array, dtype, leading, [queries, keys])
        };
        let masks = self.masks.iter().zip(&inputs[3..]).map(mask).collect::<Result<SmallVec<[_; 2]>>>()?;
        y.address_for_writing()?;
        let apart = inputs.iter().all(|input| input.aliasing(y) == Aliasing::Disjoint);
        let fits = q.steps[1] == 1 && result.steps[1] == 1 && q.steps[0] >= 0 && result.steps[0] >= 0;
        ensure!(apart && fits, Internal, "attention cannot take these layouts");

        let (full, padded) = (panel_width(), keys.next_multiple_of(CHUNK));
        let (over_features, over_keys) = (Depth::adjacent(features), Depth::adjacent(keys));
        let down = queries.div_ceil(QUERIES);
        let height = queries.div_ceil(down).next_multiple_of(blas::TILE_ROWS);
        let down = queries.div_ceil(height);
        let query_rows: [usize; QUERIES] = std::array::from_fn(|row| row * q.steps[0] as usize);
        let score_rows: [usize; QUERIES] = std::array::from_fn(|row| row * padded);
        let scale = [self.scale; WIDEST];
        let work = |items: Range<usize>| {
            let lengths =
                [features * padded, keys * width.next_multiple_of(CHUNK), height * padded, PanelProduct::ROOM];
            with_room(lengths, |[packed_keys, packed_values, scores, room]| {
                for item in items.clone() {
                    let (head, rows) = (item / down, block(item % down, height, queries));
                    // SAFETY: the matrices have the sizes that they were broadcast to, the room has those that it was
                    // asked for, and these rows of `y` are this item's own.
                    unsafe {
                        if item == items.start || rows.start == 0 {
                            k.pack(head, [features, keys], packed_keys);
                            v.pack(head, [keys, width], packed_values);
                        }
                        for left in (0..keys).step_by(full) {
                            let product = PanelProduct {
                                a: q.row(head, rows.start),
                                rows: &query_rows[..rows.len()],
                                depth: &over_features,
                                b: packed_keys[left * features..].as_ptr(),
                                next: std::ptr::null(),
                                width: (keys - left).next_multiple_of(lanes::<f32>()).min(full),
                                c: (scores[left..].as_mut_ptr(), padded),
                                epilogue: Epilogue { scale: &scale, ..Epilogue::NONE },
                            };
                            product.run(room);
                        }
                        let scores = &mut scores[..rows.len() * padded];
                        dispatch!(simd => {
                            for (&mask, source) in self.masks.iter().zip(&masks) {
                                apply(mask, source, source.row(head, rows.start), scores, [keys, padded]);
                            }
                            for row in scores.chunks_exact_mut(padded) {
                                row[keys..].fill(f32::NEG_INFINITY);
                                if softmax(simd, row).is_nan() && self.clears_nan {
                                    row.fill(0.0);
                                }
                            }
                        });
                        for left in (0..width).step_by(full) {
                            let product = PanelProduct {
                                a: scores.as_ptr(),
                                rows: &score_rows[..rows.len()],
                                depth: &over_keys,
                                b: packed_values[left * keys..].as_ptr(),
                                next: std::ptr::null(),
                                width: (width - left).min(full),
                                c: (result.row::<f32>(head, rows.start).add(left), result.steps[0] as usize),
                                epilogue: Epilogue::NONE,
                            };
                            product.run(room);
                        }
                    }
                }
            })
        };
        let cost = blas::cost::<f32>(height, features + width, keys) + keys * (4 * height + features + width);
        // SAFETY: an item writes its own rows of `y`, which has no element twice.
        unsafe { runtime::try_split_shared(result.leading.len() * down, cost, work) }
    }
}

/// Applies the rows of a mask from `first` on to rows of `keys` scores, `padded` apart.
#[inline(always)]
unsafe fn apply(mask: Mask, source: &Matrices, first: *const u8, scores: &mut [f32], [keys, padded]: [usize; 2]) {
    #[inline(always)]
    unsafe fn each<T: Copy>(first: *const T, step: isize, scores: &mut [f32], change: impl Fn(f32, T) -> f32) {
        // SAFETY: the row of the mask is as long as that of the scores.
        unsafe {
            if step == 1 {
                let values = std::slice::from_raw_parts(first, scores.len());
                for (score, &value) in scores.iter_mut().zip(values) {
                    *score = change(*score, value);
                }
            } else {
                for (key, score) in scores.iter_mut().enumerate() {
                    *score = change(*score, first.offset(key as isize * step).read());
                }
            }
        }
    }
    for (row, scores) in scores.chunks_exact_mut(padded).enumerate() {
        let first = first.wrapping_offset(row as isize * source.steps[0] * source.width as isize);
        let (step, scores) = (source.steps[1], &mut scores[..keys]);
        // SAFETY: the mask has a row for each query.
        unsafe {
            match mask {
                Mask::Added(factor) => each(first.cast::<f32>(), step, scores, |score, term| score + term * factor),
                Mask::Replacing(when, by) => {
                    each(first, step, scores, |score, flag| if (flag != 0) == when { by } else { score });
                }
            }
        }
    }
}

/// Replaces `row`, which is whole chunks, by its softmax. Gives the factor that it took.
#[inline(always)]
fn softmax<S: Simd>(simd: S, row: &mut [f32]) -> f32 {
    let mut greatest = Lanes::splat(simd, f32::NEG_INFINITY);
    for values in row.chunks_exact(Lanes::<S, f32>::LEN) {
        greatest = Lanes::of(simd, values).larger(greatest);
    }
    let greatest = greatest.largest();
    for value in row.iter_mut() {
        *value = exp_flushed::<S, f32>(*value - greatest);
    }
    let mut total = Lanes::splat(simd, 0.0);
    for values in row.chunks_exact(Lanes::<S, f32>::LEN) {
        total = Lanes::of(simd, values).plus(total);
    }
    let factor = 1.0 / total.sum();
    for values in row.chunks_exact_mut(Lanes::<S, f32>::LEN) {
        Lanes::of(simd, values).times(Lanes::splat(simd, factor)).put(values);
    }
    factor
}
