//! Sums, products, means, norms, entropies, distances and variance.

use std::f32::consts::{E, PI};
use std::f64::consts::LOG2_E;
use std::marker::PhantomData;
use std::num::Wrapping;

use super::{Job, Reducer};
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::kernels::sum::{Accumulate, Sum, Variance};
use crate::math::{Cast, Number};
use crate::ops::Family::{Reduce3, ReduceFloat, ReduceSame, SummaryStats};
use crate::ops::Signature;
use crate::simd::Baseline;

pub const ALL: &[Reducer] = &[
    Reducer::new(ReduceSame, 0, "Sum", |job| total::<false>(job, value)).called("sum"),
    Reducer::new(ReduceSame, 4, "ASum", |job| total::<true>(job, magnitude)),
    Reducer::new(ReduceSame, 3, "Prod", product).called("prod").if_empty(|_| Scalar::Int(1)),
    Reducer::new(ReduceFloat, 0, "Mean", |job| sum(job, value, 1, &|[sum], n| sum / n))
        .called("mean")
        // ND4J's answer for the 16-bit floats is 0.
        .if_empty(|dtype| Scalar::Float(if dtype.width() == 2 { 0.0 } else { f64::NAN })),
    Reducer::new(ReduceFloat, 1, "AMean", |job| sum(job, magnitude, 1, &|[sum], n| sum / n)),
    Reducer::new(ReduceFloat, 2, "Norm1", |job| sum(job, magnitude, 1, &plain)).called("norm1"),
    Reducer::new(ReduceFloat, 3, "Norm2", |job| sum(job, square, 2, &root)).called("norm2"),
    Reducer::new(ReduceFloat, 5, "NormFrobenius", |job| sum(job, square, 2, &root)),
    Reducer::new(ReduceFloat, 7, "SquaredNorm", |job| sum(job, square, 2, &plain)),
    Reducer::new(ReduceFloat, 6, "NormP", |job| {
        let p = f64::from_scalar(job.params.values[0]);
        sum(job, move |x, _| [x.abs().powf(p)], 120, &|[sum], _| sum.powf(1.0 / p))
    })
    .reads(Signature::of(&["p"])),
    // As in ND4J, an element that is 0 makes an entropy NaN.
    Reducer::new(ReduceFloat, 8, "Entropy", |job| sum(job, surprise, 16, &plain)),
    Reducer::new(ReduceFloat, 9, "LogEntropy", |job| sum(job, surprise, 16, &|[sum], _| sum.ln())),
    Reducer::new(ReduceFloat, 10, "ShannonEntropy", |job| sum(job, surprise, 16, &|[sum], _| sum * LOG2_E)),
    Reducer::new(ReduceFloat, 12, "ReduceFloatBenchmarkOp", |job| sum(job, benchmark(false), 300, &|[sum], n| sum / n)),
    Reducer::new(ReduceSame, 7, "ReduceSameBenchmarkOp", |job| {
        sum(job, benchmark(!job.dtype().is_float()), 300, &plain)
    }),
    Reducer::new(Reduce3, 0, "ManhattanDistance", |job| sum(job, |x, y| [(x - y).abs()], 2, &plain))
        .called("manhattan_distance"),
    Reducer::new(Reduce3, 1, "EuclideanDistance", |job| sum(job, |x, y| [(x - y) * (x - y)], 3, &root))
        .called("euclidean_distance"),
    Reducer::new(Reduce3, 3, "Dot", |job| sum(job, |x, y| [x * y], 2, &plain)),
    Reducer::new(Reduce3, 2, "CosineSimilarity", |job| sum(job, products, 4, &cosine))
        .called("cosine_similarity")
        .if_empty(undefined),
    Reducer::new(Reduce3, 5, "CosineDistance", |job| sum(job, products, 4, &|sums, n| 1.0 - cosine(sums, n)))
        .if_empty(undefined),
    Reducer::new(Reduce3, 6, "JaccardDistance", |job| {
        sum(job, |x, y| [x.smaller(y), x.larger(y)], 3, &|[least, most], _| 1.0 - least / most)
    })
    .if_empty(undefined),
    Reducer::new(SummaryStats, 0, "SummaryStatsVariance", |job| variance(job, false)).called("var"),
    Reducer::new(SummaryStats, 1, "SummaryStatsStandardDeviation", |job| variance(job, true)).called("std"),
];

pub(super) fn undefined(_: DType) -> Scalar {
    Scalar::Float(f64::NAN)
}

// Terms and results that several reductions share, and so compile once.

#[inline(always)]
fn value(x: f64, _: f64) -> [f64; 1] {
    [x]
}

#[inline(always)]
fn magnitude(x: f64, _: f64) -> [f64; 1] {
    [x.abs()]
}

#[inline(always)]
fn square(x: f64, _: f64) -> [f64; 1] {
    [x * x]
}

#[inline(always)]
fn surprise(x: f64, _: f64) -> [f64; 1] {
    [-x * Number::ln::<Baseline>(x)]
}

#[inline(always)]
fn products(x: f64, y: f64) -> [f64; 3] {
    [x * y, x * x, y * y]
}

/// What ND4J times its own reductions with. For an integer result each term is truncated.
fn benchmark(truncated: bool) -> impl Fn(f64, f64) -> [f64; 1] + Copy {
    #[inline(never)]
    fn term(x: f32) -> f32 {
        x * x * x + x.ln() * x.sin() * (PI / x).sqrt() / (E * PI * x).tanh() - (E / x).atan()
    }
    move |x, _| [if truncated { term(x as f32).trunc() } else { term(x as f32) }.into()]
}

fn plain([sum]: [f64; 1], _: f64) -> f64 {
    sum
}

fn root([sum]: [f64; 1], _: f64) -> f64 {
    sum.sqrt()
}

fn cosine([xy, xx, yy]: [f64; 3], _: f64) -> f64 {
    xy / (xx.sqrt() * yy.sqrt())
}

/// The narrowest float that holds the inputs' values, as far as any does.
pub(super) fn float_for(job: &Job<'_>) -> DType {
    if job.inputs.iter().all(|input| input.dtype().fits_single()) { DType::F32 } else { DType::F64 }
}

/// `result` of the sums of `terms` and the count.
fn sum<const K: usize>(
    job: &Job<'_>,
    terms: impl Fn(f64, f64) -> [f64; K] + Copy + Sync,
    cost: usize,
    result: &(dyn Fn([f64; K], f64) -> f64 + Sync),
) -> Result<()> {
    with_dtype!(floats, float_for(job), T => job.run(Sum::<T, _, K>::new(terms, cost, result)))
}

/// A sum that keeps the dtype. Bools are counted, so their sum is "or".
fn total<const MAGNITUDE: bool>(job: &Job<'_>, terms: impl Fn(f64, f64) -> [f64; 1] + Copy + Sync) -> Result<()> {
    if job.dtype().is_float() {
        return sum(job, terms, 1, &plain);
    }
    match wrapping_in(job) {
        DType::I32 => job.run(Accumulate::<Wrapping<i32>, false, MAGNITUDE>(PhantomData)),
        DType::I64 => job.run(Accumulate::<Wrapping<i64>, false, MAGNITUDE>(PhantomData)),
        _ => job.run(Accumulate::<Wrapping<u64>, false, false>(PhantomData)),
    }
}

/// The integer type to accumulate in. Storing wraps the result to the output's width, so a wider type gives the same
/// bits; and a caller who supplies a wider output gets the whole sum.
fn wrapping_in(job: &Job<'_>) -> DType {
    match job.dtype() {
        dtype if dtype.is_unsigned() => DType::U64,
        dtype if dtype.is_integer() && dtype.width() <= 4 && job.output.dtype() == dtype => DType::I32,
        _ => DType::I64,
    }
}

fn product(job: &Job<'_>) -> Result<()> {
    match job.dtype() {
        dtype if dtype.is_float() => job.run(Accumulate::<f64, true, false>(PhantomData)),
        dtype if dtype.is_unsigned() => job.run(Accumulate::<Wrapping<u64>, true, false>(PhantomData)),
        _ => job.run(Accumulate::<Wrapping<i64>, true, false>(PhantomData)),
    }
}

fn variance(job: &Job<'_>, deviation: bool) -> Result<()> {
    let bias_corrected = job.bias_corrected;
    with_dtype!(floats, float_for(job), T => job.run(Variance::<T> { bias_corrected, deviation, input: PhantomData }))
}
