//! Sorting, and searching what is sorted. NaN counts as the greatest value.

use super::keys::keys;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, Element, refused};
use crate::error::{Result, ensure};
use crate::kernels::sort::{COST, Key, Ranking};
use crate::layout::{Axes, Order};
use crate::ops::shape::sizes_of;
use crate::ops::{Operation, Outlines, choices, declare, outline, outline_like, promotion, real};
use crate::{iter, runtime};

choices! {
    /// Where a value goes among its equals.
    Side { Left "left", Right "right" }
}

declare! {
    /// x, sorted along an axis. NaN is the greatest.
    Sort "sort(x)" .function(1) .overlap_safe() {
        axis: i64 = -1,
        descending: bool = false,
        /// Whether values that are equal, as 0 and −0 are, must keep their order.
        stable: bool = true,
    }
    /// The int64 indices along the axis that `sort` takes its elements from.
    Argsort "argsort(x)" .method(1) {
        axis: i64 = -1,
        descending: bool = false,
        /// Whether equal values must keep their order. They keep it without this too.
        stable: bool = true,
    }
    /// For each element of x2, the int64 index at which it would go into the ascending vector x1. NaN goes last.
    Searchsorted "searchsorted(x1, x2)" .function(1) .promotes(0..2) .takes_wide_literals() {
        /// Before the elements that equal it, or after them.
        side: Side = Side::Left,
    }
}

/// Sets `output`, which has the dtype of `x` and may be `x`, to its slices that span `axes`, each sorted as one
/// row-major sequence.
pub fn sort(x: &Array, output: &Array, axes: Axes, ranking: Ranking) -> Result<()> {
    match x.dtype().width() {
        _ if !x.dtype().is_real() => Err(refused(x.dtype())),
        _ if x.is_empty() => Ok(()),
        1 => sort_as::<u8>(x, output, axes, ranking),
        2 => sort_as::<u16>(x, output, axes, ranking),
        4 => sort_as::<u32>(x, output, axes, ranking),
        _ => sort_as::<u64>(x, output, axes, ranking),
    }
}

fn sort_as<K: Key>(x: &Array, output: &Array, axes: Axes, ranking: Ranking) -> Result<()> {
    let (from, to) = (x.reinterpreted(K::DTYPE)?, output.reinterpreted(K::DTYPE)?);
    let alone = axes.others().count(x.shape()) == 1;
    iter::transform_slices(&from, &to, axes, COST, |slice: &mut [K]| ranking.sort(slice, alone))
}

impl Operation for Sort {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Axes::one(self.axis, inputs[0].rank()).and_then(|_| real(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, axes) = (&inputs[0], Axes::one(self.axis, inputs[0].rank())?);
        let ranking = Ranking::new(x.dtype(), self.descending);
        let ranking = if self.stable { ranking.stable() } else { ranking };
        iter::write_in(&outputs[0], x.dtype(), |output| sort(x, output, axes, ranking))
    }
}

impl Operation for Argsort {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Axes::one(self.axis, inputs[0].rank()).and_then(|_| real(&inputs[0]))?;
        outline_like(&inputs[0], DType::I64)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let axes = Axes::one(self.axis, inputs[0].rank())?;
        let (keys, width) = (keys(&inputs[0].with_last(axes))?, axes.count(inputs[0].shape()));
        let reversal = if self.descending { u64::MAX } else { 0 };
        iter::write([], &outputs[0].with_last(axes), |[]: [&[i64]; 0], indices: &mut [i64]| {
            runtime::split_mut(indices, width, COST.saturating_mul(width), |first, indices| {
                let mut pairs = reserved(width)?;
                for (indices, keys) in indices.chunks_mut(width).zip(keys[first * width..].chunks(width)) {
                    pairs.extend(keys.iter().zip(0..).map(|(key, index)| u128::from(key ^ reversal) << 64 | index));
                    pairs.sort_unstable();
                    indices.iter_mut().zip(pairs.drain(..)).for_each(|(index, pair)| *index = pair as i64);
                }
                Ok(())
            })
        })
    }
}

/// With more than this many elements for each value that is sought, only those that a search meets are converted.
const SPARSE: usize = 64;

impl Searchsorted {
    fn search<T: Element + PartialOrd>(&self, sorted: &Array, values: &Array, output: &Array) -> Result<()> {
        let is_nan = |value: T| value.partial_cmp(&value).is_none();
        let is_less = |a: T, b: T| a < b || (is_nan(b) && !is_nan(a));
        let precedes = |element, value| match self.side {
            Side::Left => is_less(element, value),
            Side::Right => !is_less(value, element),
        };
        if sorted.len() / SPARSE <= values.len() {
            return iter::write([sorted, values], output, |[sorted, values]: [&[T]; 2], places: &mut [i64]| {
                runtime::split_mut(places, 1, COST, |first, places| {
                    for (place, &value) in places.iter_mut().zip(&values[first..]) {
                        *place = sorted.partition_point(|&element| precedes(element, value)) as i64;
                    }
                    Ok(())
                })
            });
        }
        let mut places = reserved(values.len())?;
        for value in iter::to_vec(values)? {
            let (mut low, mut high) = (0, sorted.len());
            while low < high {
                let middle = low.midpoint(high);
                if precedes(iter::element(sorted, middle)?, value) { low = middle + 1 } else { high = middle }
            }
            places.push(low as i64);
        }
        iter::store(&places, output)
    }
}

impl Operation for Searchsorted {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(inputs[0].rank() == 1, Shape, "x1 must be a vector, but is {}", inputs[0]);
        let dtype = promotion::common(inputs)?;
        if dtype.is_real() { outline(DType::I64, sizes_of(&inputs[1]), Order::C) } else { Err(refused(dtype)) }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let search = match promotion::common(inputs)? {
            DType::F64 => Self::search::<f64>,
            DType::U64 => Self::search::<u64>,
            dtype if dtype.is_float() => Self::search::<f32>,
            _ => Self::search::<i64>,
        };
        search(self, &inputs[0], &inputs[1], &outputs[0])
    }
}
