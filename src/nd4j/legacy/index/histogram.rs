//! Ops that count how many elements fall in each bin.

use super::rows::sums;
use super::store;
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, Within, ensure, fail};
use crate::iter::{self, scalar};
use crate::layout::{Axes, Order, Span};
use crate::math::Cast;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::create::sequence::wide;
use crate::ops::steps::Steps;
use crate::ops::{Outlines, outline, reduction};

pub const OPS: &[Op] = &[
    Op::new(
        "histogram",
        "The int64 counts of i0 equal bins between the least and the greatest element.",
        |call| bins_outline(call.ints[0]),
        |call, outputs| histogram(&call.inputs[0], extremes(&call.inputs[0])?, &outputs[0]),
    )
    .ints(1),
    Op::new(
        "histogram_fixed_width",
        "The int64 counts of equal bins between the two values of input 1; the outer bins also count what lies beyond. \
         Input 2, or else i0 (100), is their number.",
        |call| bins_outline(if call.inputs.len() > 2 { call.input_int(2)? } else { call.int_or(0, 100) }),
        |call, outputs| histogram(&call.inputs[0], edges(&call.inputs[1])?, &outputs[0]),
    )
    .inputs(2),
    Op::new(
        "bincount",
        "(values, [weights], [least length, greatest length]); the lengths may also be i0 and i1. Element k counts or \
         weighs the values that equal k. The dtype is that of input 1, else the one with code i2, else int32.",
        |call| BinCount::parse(call).and_then(|count| outline(count.dtype, &[count.len], Order::C)),
        |call, outputs| BinCount::parse(call)?.run(&outputs[0]),
    ),
    Op::new(
        "confusion_matrix",
        "(labels, predictions, [weights]). Element (l, p) counts or weighs those pairs, in dtype d0 (int64). \
         i0 is the number of classes, by default the greatest class plus 1.",
        |call| outline(call.dtype_or(DType::I64), &[confusion_cells(call)?.0; 2], Order::C),
        |call, outputs| {
            let (cells, output) = (confusion_cells(call)?.1, &outputs[0]);
            let weights = weights(call.inputs.get(2), &call.inputs[0])?;
            let dtype = if call.inputs.len() > 2 { output.dtype() } else { weights.dtype() };
            iter::copy(&sums(output.shape(), &cells, &iter::cast(&weights, dtype)?)?, output)
        },
    )
    .inputs(2)
    .ints(-2),
];

fn bins_outline(bins: i64) -> Result<Outlines> {
    ensure!(bins > 0, Argument, "the number of bins {bins} must be positive");
    outline(DType::I64, &[bins as usize], Order::C)
}

/// The least and the greatest element.
fn extremes(x: &Array) -> Result<[Scalar; 2]> {
    let extreme = |reducer| scalar(&Steps::of(x.dtype()).reduce(reducer, &[x], Axes::all(x.rank()))?);
    Ok([extreme(reduction::NAN_MIN)?, extreme(reduction::NAN_MAX)?])
}

fn edges(range: &Array) -> Result<[Scalar; 2]> {
    ensure!(range.len() == 2, Shape, "the range must be two values, but is {range}");
    let range = iter::reshape(range, &[2])?;
    let edges = [scalar(&range.sliced(0, Span::run(0, 1))?)?, scalar(&range.sliced(0, Span::run(1, 1))?)?];
    let [low, high] = edges.map(f64::from_scalar);
    ensure!(low < high || wide(edges[0]) < wide(edges[1]), Argument, "the range from {low} to {high} is empty");
    Ok(edges)
}

/// As in ND4J, NaN counts in the first bin, and so does everything if the edges are equal.
fn histogram(x: &Array, edges: [Scalar; 2], output: &Array) -> Result<()> {
    let mut counts = filled(0, output.len())?;
    let (bins, last) = (counts.len(), counts.len() - 1);
    if x.dtype().is_float() || matches!(edges[0], Scalar::Float(_)) {
        let [low, high] = edges.map(f64::from_scalar);
        let width = (high - low) / bins as f64;
        let dtype = if x.dtype().fits_single() { DType::F32 } else { DType::F64 };
        with_dtype!(floats, dtype, T => iter::read(x, |x: &[T]| {
            let width: f64 = T::from_f64(width).cast();
            for value in x {
                let bin = ((value.cast::<f64>() - low) / width) as i64;
                counts[bin.clamp(0, last as i64) as usize] += 1;
            }
            Ok(())
        }))?;
    } else {
        let ([low, high], signed) = (edges.map(wide), !x.dtype().is_unsigned());
        iter::read(x, |x: &[i64]| {
            for &value in x {
                let offset = (if signed { i128::from(value) } else { i128::from(value as u64) } - low).max(0);
                counts[(offset * bins as i128 / (high - low).max(1)).min(last as i128) as usize] += 1;
            }
            Ok(())
        })?;
    }
    store(&counts, output)
}

/// A weight for each of `values`: the given ones, a single one, or 1.
fn weights(given: Option<&Array>, values: &Array) -> Result<Array> {
    match given.filter(|weights| !weights.is_empty()) {
        None => Array::from_slice(&[1i64], &[])?.broadcast(&[values.len()]),
        Some(weight) if weight.len() == 1 => weight.broadcast(&[values.len()]),
        Some(weights) if weights.len() == values.len() => Ok(weights.clone()),
        Some(weights) => fail!(Shape, "{values} needs a weight for each element, not {weights}"),
    }
}

/// The number of bins that `values` reach. Fails if one is negative.
fn reach(values: &[i64]) -> Result<i64> {
    if let Some(value) = values.iter().find(|&&value| value < 0) {
        fail!(Argument, "the value {value} is negative");
    }
    Ok(values.iter().max().map_or(0, |greatest| greatest.saturating_add(1)))
}

struct BinCount {
    values: Vec<i64>,
    weights: Array,
    len: usize,
    dtype: DType,
}

impl BinCount {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (values, given) = (call.input_ints(0)?, call.inputs.len());
        let [least, most] = match given {
            ..=2 => [call.int_or(0, 0), call.int_or(1, i64::MAX)],
            _ if call.inputs[given - 1].is_empty() => [call.input_int(given - 2)?; 2],
            _ => [call.input_int(given - 2)?, call.input_int(given - 1)?],
        };
        ensure!(most >= 0, Argument, "the greatest length {most} is negative");
        let dtype = match call.inputs.get(1) {
            Some(input) => input.dtype(),
            None => call.coded_dtype_or(2, DType::I32)?,
        };
        let weights = weights(call.inputs.get(1).filter(|_| given != 3), &call.inputs[0])?;
        Ok(Self { len: reach(&values)?.max(least).min(most) as usize, values, weights, dtype })
    }

    /// Values past the end go to one more bin, which is dropped.
    fn run(mut self, output: &Array) -> Result<()> {
        self.values.iter_mut().for_each(|value| *value = (*value).min(self.len as i64));
        iter::copy(&sums(&[self.len + 1], &self.values, &self.weights)?.sliced(0, Span::run(0, self.len))?, output)
    }
}

/// With at most this many classes, the number of a cell fits in an `i64`.
const MAX_CLASSES: i64 = i32::MAX as i64;

/// The number of classes, and the row-major cell of each pair.
fn confusion_cells(call: &Call<'_>) -> Result<(usize, Vec<i64>)> {
    let (mut cells, predictions) = (call.input_ints(0)?, call.input_ints(1)?);
    ensure!(cells.len() == predictions.len(), Shape, "{} and {} differ in length", call.inputs[0], call.inputs[1]);
    let classes = call.int_or(0, reach(&cells)?.max(reach(&predictions)?));
    ensure!((0..=MAX_CLASSES).contains(&classes), Argument, "there cannot be {classes} classes");
    iter::check_indices(&cells, classes as usize).within("a label")?;
    iter::check_indices(&predictions, classes as usize).within("a prediction")?;
    cells.iter_mut().zip(predictions).for_each(|(cell, prediction)| *cell = *cell * classes + prediction);
    Ok((classes as usize, cells))
}
