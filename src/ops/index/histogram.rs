//! Ops that count how many elements fall in each bin.

use super::rows::sums;
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, Within, ensure, fail};
use crate::iter::{self, scalar, store};
use crate::layout::{Axes, Order, Span};
use crate::math::Cast;
use crate::ops::inputs::{optional, whole_numbers};
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline, reduction};

declare! {
    /// The int64 counts of equal bins between the two values of `range`, or else between the least and the greatest
    /// element. The outer bins also count what lies beyond.
    CountInBins "count_in_bins(x, range?)" { bins: i64 }
    /// Element k counts or weighs the values that equal k. There is one weight, or one for each value.
    CountValues "count_values(values, weights?)" {
        min_length: i64 = 0,
        /// Values from this one on are left out.
        max_length: Option<i64> = None,
        dtype: DType = DType::I64,
    }
    /// Element (l, p) counts or weighs the pairs of label l and prediction p.
    ConfusionMatrix "confusion_matrix(labels, predictions, weights?)" {
        /// By default, the greatest class plus 1.
        classes: Option<i64> = None,
        dtype: DType = DType::I64,
    }
}

impl Operation for CountInBins {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        ensure!(self.bins > 0, Argument, "the number of bins {} must be positive", self.bins);
        outline(DType::I64, &[self.bins as usize], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        histogram(&inputs[0], optional(inputs, 1).map_or_else(|| extremes(&inputs[0]), edges)?, &outputs[0])
    }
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
    ensure!(low < high || edges[0].wide() < edges[1].wide(), Argument, "the range from {low} to {high} is empty");
    Ok(edges)
}

/// NaN counts in the first bin, and so does everything if the edges are equal.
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
        let ([low, high], signed) = (edges.map(Scalar::wide), !x.dtype().is_unsigned());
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

impl Operation for CountValues {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let most = self.max_length.unwrap_or(i64::MAX);
        ensure!(most >= 0, Argument, "the greatest length {most} is negative");
        let reach = reach(&whole_numbers(&inputs[0], "the values")?)?;
        weights(inputs.get(1), &inputs[0])?;
        outline(self.dtype, &[reach.max(self.min_length).min(most) as usize], Order::C)
    }

    /// Values past the end go to one more bin, which is dropped.
    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (mut values, len) = (whole_numbers(&inputs[0], "the values")?, outputs[0].len());
        values.iter_mut().for_each(|value| *value = (*value).min(len as i64));
        let totals = sums(&[len + 1], &values, &weights(inputs.get(1), &inputs[0])?)?;
        iter::copy(&totals.sliced(0, Span::run(0, len))?, &outputs[0])
    }
}

/// With at most this many classes, the number of a cell fits in an `i64`.
const MAX_CLASSES: i64 = i32::MAX as i64;

impl ConfusionMatrix {
    /// The number of classes, and the row-major cell of each pair.
    fn cells(&self, inputs: &[Array]) -> Result<(usize, Vec<i64>)> {
        let mut cells = whole_numbers(&inputs[0], "the labels")?;
        let predictions = whole_numbers(&inputs[1], "the predictions")?;
        ensure!(cells.len() == predictions.len(), Shape, "{} and {} differ in length", inputs[0], inputs[1]);
        let classes = self.classes.unwrap_or(reach(&cells)?.max(reach(&predictions)?));
        ensure!((0..=MAX_CLASSES).contains(&classes), Argument, "there cannot be {classes} classes");
        iter::check_indices(&cells, classes as usize).within("a label")?;
        iter::check_indices(&predictions, classes as usize).within("a prediction")?;
        cells.iter_mut().zip(predictions).for_each(|(cell, prediction)| *cell = *cell * classes + prediction);
        Ok((classes as usize, cells))
    }
}

impl Operation for ConfusionMatrix {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(self.dtype, &[self.cells(inputs)?.0; 2], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (cells, output) = (self.cells(inputs)?.1, &outputs[0]);
        let weights = weights(inputs.get(2), &inputs[0])?;
        let dtype = if inputs.len() > 2 { output.dtype() } else { weights.dtype() };
        iter::copy(&sums(output.shape(), &cells, &iter::cast(&weights, dtype)?)?, output)
    }
}
