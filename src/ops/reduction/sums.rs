//! Sums, products and entropies.

use std::f32::consts::{E, PI};
use std::f64::consts::LOG2_E;
use std::marker::PhantomData;
use std::num::Wrapping;

use super::{Gives, Job, Reducer};
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::kernels::sum::{Accumulate, Sum};
use crate::math::Number;
use crate::simd::Baseline;

pub const SUM: &Reducer = &Reducer::new(Gives::Same, |job| total::<false>(job, value)).linear();
pub const SUM_MAGNITUDE: &Reducer = &Reducer::new(Gives::Same, |job| total::<true>(job, magnitude));
pub const PROD: &Reducer = &Reducer::new(Gives::Same, product).if_empty(|_| Scalar::Int(1));
pub const NORM1: &Reducer = &Reducer::new(Gives::Float, |job| sum(job, magnitude, 1, &plain));
pub const SQUARED_NORM: &Reducer = &Reducer::new(Gives::Float, |job| sum(job, square, 2, &plain));
pub const ENTROPY: &Reducer = &Reducer::new(Gives::Float, |job| sum(job, surprise, 16, &plain));
pub const LOG_ENTROPY: &Reducer = &Reducer::new(Gives::Float, |job| sum(job, surprise, 16, &|[sum], _| sum.ln()));
pub const SHANNON_ENTROPY: &Reducer =
    &Reducer::new(Gives::Float, |job| sum(job, surprise, 16, &|[sum], _| sum * LOG2_E));
pub const MEAN_BENCHMARK: &Reducer =
    &Reducer::new(Gives::Float, |job| sum(job, benchmark(false), 300, &|[sum], n| sum / n));
pub const SUM_BENCHMARK: &Reducer =
    &Reducer::new(Gives::Same, |job| sum(job, benchmark(!job.dtype().is_float()), 300, &plain));
pub const DOT: &Reducer = &Reducer::new(Gives::Float, |job| sum(job, |x, y| [x * y], 2, &plain)).of_pairs();

/// The sum of values times their weights, where a weight of 0 cancels an infinite value.
pub const WEIGHED_SUM: &Reducer =
    &Reducer::new(Gives::Float, |job| sum(job, |value, weight| [weight.weighing(value)], 3, &plain)).of_pairs();

pub(super) fn undefined(_: DType) -> Scalar {
    Scalar::Float(f64::NAN)
}

// Terms and results that several reductions share, and so compile once.

#[inline(always)]
pub(super) fn value(x: f64, _: f64) -> [f64; 1] {
    [x]
}

#[inline(always)]
pub(super) fn magnitude(x: f64, _: f64) -> [f64; 1] {
    [x.abs()]
}

#[inline(always)]
pub(super) fn square(x: f64, _: f64) -> [f64; 1] {
    [x * x]
}

#[inline(always)]
fn surprise(x: f64, _: f64) -> [f64; 1] {
    [-x.weighing(Number::ln::<Baseline>(x))]
}

/// What ND4J times its own reductions with. For an integer result each term is truncated.
fn benchmark(truncated: bool) -> impl Fn(f64, f64) -> [f64; 1] + Copy {
    #[inline(never)]
    fn term(x: f32) -> f32 {
        x * x * x + x.ln() * x.sin() * (PI / x).sqrt() / (E * PI * x).tanh() - (E / x).atan()
    }
    move |x, _| [if truncated { term(x as f32).trunc() } else { term(x as f32) }.into()]
}

pub(super) fn plain([sum]: [f64; 1], _: f64) -> f64 {
    sum
}

/// The narrowest float that holds the inputs' values, as far as any does.
pub(super) fn float_for(job: &Job<'_>) -> DType {
    if job.inputs.iter().all(|input| input.dtype().fits_single()) { DType::F32 } else { DType::F64 }
}

/// `result` of the sums of `terms` and the count.
pub(super) fn sum<const K: usize>(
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
