//! Moments, percentiles, norms and counts.

use smallvec::smallvec;

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Slices};
use crate::layout::{Axes, Layout, Order};
use crate::ops::elementwise::arithmetic::{Add, Divide, Square, Subtract};
use crate::ops::elementwise::bits::DifferingBits;
use crate::ops::named::Op;
use crate::ops::named::gradient::like;
use crate::ops::reduction::{self, Reducer};
use crate::ops::sort::sort;
use crate::ops::steps::{MEAN, NORM, NORM_MAX, SQUARED_NORM, SUM, Steps};
use crate::ops::{Call, Outlines, outline};

const VARIANCE: &Reducer = reduction::named("SummaryStatsVariance");
const COUNT_ZERO: &Reducer = reduction::named("CountZero");

pub const OPS: &[Op] = &[
    Op::new(
        "moments",
        "The mean and the uncorrected variance along the axes in input 1 or the integer arguments. b0 keeps them.",
        |call| {
            let output = reduced(call, call.inputs[0].dtype().or_float(), call.bool_or(0, false))?;
            Ok(smallvec![output.clone(), output])
        },
        |call, outputs| {
            let (x, axes, steps) = (&[&call.inputs[0]], call.axes(1)?, Steps::floating(call.inputs)?);
            steps.write_reduced(MEAN, x, axes, &outputs[0])?;
            steps.write_reduced(VARIANCE, x, axes, &outputs[1])
        },
    )
    .outputs(2)
    .ints(-2),
    Op::new(
        "sufficient_statistics",
        "The count, the sums and the sums of squares of x, less input 2 if there is one, along the axes in input 1. \
         t0, if given, is a fourth output.",
        |call| {
            let dtype = call.inputs[0].dtype();
            let (scalar, sums) = (Array::outline(dtype, Layout::scalar()), reduced(call, dtype, false)?);
            Ok([scalar.clone(), sums.clone(), sums].into_iter().chain(call.floats.first().map(|_| scalar)).collect())
        },
        sufficient_statistics,
    )
    .inputs(2)
    .outputs(3),
    Op::new(
        "normalize_moments",
        "The means and the variances, from the counts, sums and sums of squares of values less t0.",
        |call| {
            let [counts, sums, squares] = [0, 1, 2].map(|index| &call.inputs[index]);
            ensure!(sums.shape() == squares.shape(), Shape, "{sums} and {squares} differ in shape");
            counts.layout().broadcast_strides(sums.shape())?;
            Ok(smallvec![like(sums, sums.dtype().or_float())?; 2])
        },
        normalize_moments,
    )
    .inputs(3)
    .outputs(2)
    .floats(1),
    Op::new(
        "percentile",
        "The element t0 percent of the way through each sorted slice along the axes in the integer arguments. \
         Between two, t1 picks the lower (0), higher (1) or nearer (2, the default). t2 keeps the axes.",
        |call| {
            rank(call)?;
            Ok(smallvec![reduced(call, call.inputs[0].dtype(), call.float_or(2, 0.0) != 0.0)?])
        },
        percentile,
    )
    .floats(1)
    .ints(-2),
    Op::new(
        "norm",
        "A norm along the axes in input 1 or the integer arguments. t0: 0, 1 and 3 Euclidean, 2 the sum of magnitudes, \
         4 the greatest magnitude.",
        |call| norm(call).and_then(|_| Ok(smallvec![reduced(call, call.inputs[0].dtype().or_float(), false)?])),
        |call, outputs| {
            Steps::floating(call.inputs)?.write_reduced(norm(call)?, &[&call.inputs[0]], call.axes(1)?, &outputs[0])
        },
    )
    .floats(1)
    .ints(-2),
    Op::new(
        "zero_fraction",
        "The share of the elements that are 0, in float64.",
        |_| outline(DType::F64, &[], Order::C),
        |call, outputs| {
            let zeros = Steps::floating(call.inputs)?.total(COUNT_ZERO, &[&call.inputs[0]])?;
            iter::fill(&outputs[0], Scalar::Float(zeros / call.inputs[0].len() as f64))
        },
    ),
    Op::new(
        "bits_hamming_distance",
        "The number of bits in which two integer arrays of one dtype and length differ, in int64.",
        hamming_shapes,
        hamming,
    )
    .inputs(2)
    .in_place(),
];

fn reduced(call: &Call<'_>, dtype: DType, keep: bool) -> Result<Array> {
    Ok(Array::outline(dtype, Layout::dense(&call.axes(1)?.reduce(call.inputs[0].shape(), keep), Order::C)?))
}

fn sufficient_statistics(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, axes, steps) = (&call.inputs[0], call.axes(1)?, Steps::of(call.inputs[0].dtype()));
    let x = match call.inputs.get(2) {
        Some(shift) => &steps.map(&Subtract::FORMULA, &[x, &shift.broadcast(x.shape())?])?,
        None => x,
    };
    steps.write_reduced(SUM, &[x], axes, &outputs[1])?;
    match steps.dtype.is_float() {
        true => steps.write_reduced(SQUARED_NORM, &[x], axes, &outputs[2])?,
        false => steps.write_reduced(SUM, &[&Steps::of(DType::I64).map(&Square::FORMULA, &[x])?], axes, &outputs[2])?,
    }
    iter::fill(&outputs[0], Scalar::Int(axes.count(x.shape()) as i64))?;
    outputs.get(3).map_or(Ok(()), |shift| iter::fill(shift, Scalar::Float(call.floats[0])))
}

fn normalize_moments(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let steps = Steps::floating(call.inputs)?;
    let mean = |index: usize| steps.map(&Divide::FORMULA, &[&call.inputs[index], &call.inputs[0]]);
    let (means, squares) = (mean(1)?, mean(2)?);
    steps.write(&Subtract::FORMULA, &[&squares, &steps.map(&Square::FORMULA, &[&means])?], &outputs[1])?;
    steps.write(&Add::FORMULA, &[&means, &steps.scalar(call.floats[0])?], &outputs[0])
}

/// The place in a sorted slice that `percentile` takes.
fn rank(call: &Call<'_>) -> Result<usize> {
    let (x, percent) = (&call.inputs[0], call.floats[0]);
    let count = call.axes(1)?.count(x.shape());
    ensure!((0.0..=100.0).contains(&percent), Argument, "the percentage must be 0 to 100, not {percent}");
    ensure!(count > 0 && !x.layout().is_nothing(), Shape, "{x} has no element along those axes");
    let place = (count - 1) as f64 * percent / 100.0;
    match call.float_or(1, 2.0) {
        0.0 => Ok(place as usize),
        1.0 => Ok(place.ceil() as usize),
        2.0 => Ok((place - 0.5).ceil() as usize),
        other => fail!(Argument, "the interpolation must be 0, 1 or 2, not {other}"),
    }
}

fn percentile(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, axes, output) = (&call.inputs[0], call.axes(1)?, &outputs[0]);
    let rows = iter::temporary(&x.with_last(axes), x.dtype(), Order::C)?;
    let rows = iter::reshape(&rows, &[output.len(), axes.count(x.shape())])?;
    sort(&rows, Axes::one(1, 2)?, false)?;
    iter::copy(&iter::reshape(&Slices::along(&rows, 1)?.get(rank(call)?)?, output.shape())?, output)
}

fn norm(call: &Call<'_>) -> Result<&'static Reducer> {
    match call.floats[0] {
        0.0 | 1.0 | 3.0 => Ok(NORM),
        2.0 => Ok(const { reduction::named("Norm1") }),
        4.0 => Ok(NORM_MAX),
        other => fail!(Argument, "the kind of norm must be 0 to 4, not {other}"),
    }
}

fn hamming_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.dtype().is_integer() && x.dtype() == y.dtype(), DType, "{x} and {y} are not integers of one dtype");
    ensure!(x.len() == y.len(), Shape, "{x} and {y} differ in length");
    outline(DType::I64, &[], Order::C)
}

fn hamming(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, steps) = (&call.inputs[0], Steps::of(call.inputs[0].dtype()));
    if x.is_empty() {
        return iter::fill(&outputs[0], Scalar::Int(0));
    }
    let counts = steps.map(&DifferingBits::FORMULA, &[x, &iter::reshape(&call.inputs[1], x.shape())?])?;
    steps.write_reduced(SUM, &[&counts], Axes::all(x.rank()), &outputs[0])
}
