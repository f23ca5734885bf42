//! Ops that treat an array as a set of values. Both zeros are one value.

use std::collections::HashMap;

use super::keys::keys;
use super::rows::gather;
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::iter::{self, store};
use crate::layout::{Layout, Order};
use crate::ops::shape::{sizes_of, vectors};
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// The distinct values in ascending order; the row-major index where each first comes; in the shape of x, the
    /// index of each element among them; and how often each comes. Each NaN is distinct.
    UniqueAll "unique_all(x) -> values, indices, inverse_indices, counts" .function(0) {}
    /// The distinct values in order of appearance, the int64 index of each element among them, and perhaps how often
    /// each comes. All NaNs are one value.
    Distinct "distinct(x) -> values, inverse_indices, counts?" { counts: bool = false }
    /// The elements of x that are not in y, and their int64 positions. All NaNs are one value.
    ListDifference "list_difference(x, y) -> values, positions" {}
}

/// The distinct values of an array, numbered.
struct Numbering {
    /// Where each value first comes.
    firsts: Vec<i64>,
    /// The number of each element's value.
    indices: Vec<i64>,
}

impl Numbering {
    /// In order of appearance. Also gives the number of each key.
    fn as_they_come(array: &Array) -> Result<(Self, HashMap<u64, i64>)> {
        let mut numbers = HashMap::new();
        let (mut firsts, mut indices) = (reserved(array.len())?, reserved(array.len())?);
        for (place, key) in (0..).zip(keys(array)?) {
            numbers.try_reserve(1).map_err(|_| error!(Memory, "no memory for the distinct values of {array}"))?;
            indices.push(*numbers.entry(key).or_insert_with(|| {
                firsts.push(place);
                firsts.len() as i64 - 1
            }));
        }
        Ok((Self { firsts, indices }, numbers))
    }

    /// Complex numbers ascend by their real parts first, and those with a NaN come last.
    fn ascending(array: &Array) -> Result<Self> {
        const NAN: u64 = u64::MAX;
        if !array.dtype().is_complex() {
            return Self::by_keys(keys(array)?.into_iter(), |key| key == NAN && array.dtype().is_float());
        }
        let [real, imaginary] = array.parts()?;
        let parts = keys(&real)?.into_iter().zip(keys(&imaginary)?);
        Self::by_keys(parts.map(|(re, im)| ([re == NAN, im == NAN], re, im)), |(nans, ..)| nans != [false; 2])
    }

    fn by_keys<K: Ord + Copy>(keys: impl ExactSizeIterator<Item = K>, is_nan: impl Fn(K) -> bool) -> Result<Self> {
        let mut pairs = reserved(keys.len())?;
        pairs.extend(keys.zip(0i64..));
        pairs.sort_unstable();
        let (mut firsts, mut indices) = (reserved(pairs.len())?, filled(0, pairs.len())?);
        for run in pairs.chunk_by(|a, b| a.0 == b.0 && !is_nan(a.0)) {
            run.iter().for_each(|&(_, place)| indices[place as usize] = firsts.len() as i64);
            firsts.push(run[0].1);
        }
        Ok(Self { firsts, indices })
    }

    fn counts(&self) -> Result<Vec<i64>> {
        let mut counts = filled(0, self.firsts.len())?;
        self.indices.iter().for_each(|&index| counts[index as usize] += 1);
        Ok(counts)
    }
}

fn pick(x: &Array, positions: &[i64], output: &Array) -> Result<()> {
    gather(&iter::reshape(x, &[x.len()])?, positions, output)
}

impl Operation for UniqueAll {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, count) = (&inputs[0], Numbering::ascending(&inputs[0])?.firsts.len());
        let mut outlines = vectors([x.dtype(), DType::I64, DType::I64].map(|dtype| (dtype, count)))?;
        outlines.insert(2, Array::outline(DType::I64, Layout::dense(sizes_of(x), Order::C)?));
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let numbering = Numbering::ascending(&inputs[0])?;
        let lists = [&numbering.firsts, &numbering.indices, &numbering.counts()?];
        pick(&inputs[0], &numbering.firsts, &outputs[0])?;
        lists.into_iter().zip(&outputs[1..]).try_for_each(|(values, output)| store(values, output))
    }
}

impl Operation for Distinct {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, count) = (&inputs[0], Numbering::as_they_come(&inputs[0])?.0.firsts.len());
        let counts = self.counts.then_some((DType::I64, count));
        vectors([(x.dtype(), count), (DType::I64, x.len())].into_iter().chain(counts))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (numbering, _) = Numbering::as_they_come(&inputs[0])?;
        let lists = [&numbering.indices, &numbering.counts()?];
        pick(&inputs[0], &numbering.firsts, &outputs[0])?;
        lists.into_iter().zip(&outputs[1..]).try_for_each(|(values, output)| store(values, output))
    }
}

/// The positions in `x` of the values that `y` lacks.
fn unmatched(x: &Array, y: &Array) -> Result<Vec<i64>> {
    ensure!(x.dtype() == y.dtype() || y.is_empty(), DType, "cannot compare {x} with {y}");
    let (known, mut positions) = (Numbering::as_they_come(y)?.1, reserved(x.len())?);
    positions.extend((0..).zip(keys(x)?).filter(|(_, key)| !known.contains_key(key)).map(|(place, _)| place));
    Ok(positions)
}

impl Operation for ListDifference {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let count = unmatched(&inputs[0], &inputs[1])?.len();
        vectors([(inputs[0].dtype(), count), (DType::I64, count)])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let kept = unmatched(&inputs[0], &inputs[1])?;
        pick(&inputs[0], &kept, &outputs[0])?;
        store(&kept, &outputs[1])
    }
}
