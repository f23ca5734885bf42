//! Means, norms, distances and variance: sums of powers that may leave the range of `f64` though the result does not.

use std::marker::PhantomData;
use std::num::Wrapping;
use std::sync::atomic::AtomicBool;

use super::sums::{float_for, magnitude, plain, square, sum, undefined, value};
use super::{Gives, Job, Reducer};
use crate::array::{Aliasing, Array};
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::iter;
use crate::kernels::fold::Reduction;
use crate::kernels::rescaled::{self, Watched, is_sound};
use crate::kernels::sum::{IntegerDistance, Sum, Variance};
use crate::math::{Cast, Number};
use crate::ops::elementwise::Signature;

pub const MEAN: &Reducer =
    &Reducer::new(Gives::Float, |job| mean(job, value, |x| x)).linear().moment(1).if_empty(undefined);
pub const MEAN_MAGNITUDE: &Reducer =
    &Reducer::new(Gives::Float, |job| mean(job, magnitude, f64::abs)).if_empty(undefined);
pub const NORM: &Reducer = &Reducer::new(Gives::Float, norm);
pub const NORM_P: &Reducer = &Reducer::new(Gives::Float, p_norm).reads(Signature::of(&["p"]));
pub const MANHATTAN_DISTANCE: &Reducer = &Reducer::new(Gives::Float, |job| distance(job, false)).of_pairs();
pub const EUCLIDEAN_DISTANCE: &Reducer = &Reducer::new(Gives::Float, |job| distance(job, true)).of_pairs();
pub const COSINE_SIMILARITY: &Reducer =
    &Reducer::new(Gives::Float, |job| cosine(job, |cosine| cosine)).if_empty(undefined).of_pairs();
pub const COSINE_DISTANCE: &Reducer =
    &Reducer::new(Gives::Float, |job| cosine(job, |cosine| 1.0 - cosine)).if_empty(undefined).of_pairs();
pub const JACCARD_DISTANCE: &Reducer = &Reducer::new(Gives::Float, jaccard).if_empty(undefined).of_pairs();
pub const VARIANCE: &Reducer = &Reducer::new(Gives::Float, |job| variance(job, false)).moment(2).if_empty(undefined);
pub const DEVIATION: &Reducer = &Reducer::new(Gives::Float, |job| variance(job, true)).if_empty(undefined);

/// The result for one slice of each input, by a method that no magnitude defeats.
type Careful<'a> = &'a (dyn Fn(&[f64], &[f64]) -> f64 + Sync);

/// Runs `quick`, which raises elements to `exponent`; and then `careful`, if [`Watched`] finds the need.
fn watched<R: Reduction>(
    job: &Job<'_>,
    quick: R,
    exponent: f64,
    is_sound: impl Fn(&R::State) -> bool + Sync,
    careful: Careful<'_>,
) -> Result<()> {
    // The second run needs the inputs as they were.
    let overlaps = job.inputs.iter().any(|input| input.aliasing(job.output) != Aliasing::Disjoint);
    let apart = overlaps.then(|| Array::unfilled(DType::F64, job.output.shape())).transpose()?;
    let (first, alarm) = (Job { output: apart.as_ref().unwrap_or(job.output), ..*job }, AtomicBool::new(false));
    first.run(Watched::new(quick, exponent, is_sound, &alarm))?;
    if alarm.into_inner() {
        slice_by_slice(&first, careful)?;
    }
    apart.as_ref().map_or(Ok(()), |apart| iter::copy(apart, job.output))
}

#[cold]
fn slice_by_slice(&Job { inputs, axes, output, .. }: &Job<'_>, careful: Careful<'_>) -> Result<()> {
    let (x, y) = (&inputs[0], inputs.get(1));
    let is_pair = y.is_some();
    iter::write_beside(output, [x, y.unwrap_or(x)], |results: &mut [f64], [x, y]| {
        for (index, result) in results.iter_mut().enumerate() {
            let x = x.slice_along(axes, index)?;
            *result = match is_pair {
                true => iter::read_pair([&x, &y.slice_along(axes, index)?], |x, y| Ok(careful(x, y))),
                false => iter::read(&x, |x| Ok(careful(x, x))),
            }?;
        }
        Ok(())
    })
}

/// [`sum`] of terms of the first or second degree. Those of narrower types than `f64` cannot leave its range.
fn watched_sum<const K: usize>(
    job: &Job<'_>,
    terms: impl Fn(f64, f64) -> [f64; K] + Copy + Sync,
    cost: usize,
    result: &(dyn Fn([f64; K], f64) -> f64 + Sync),
    is_sound: impl Fn(&[f64; K]) -> bool + Sync,
    careful: Careful<'_>,
) -> Result<()> {
    match float_for(job) {
        DType::F32 => job.run(Sum::<f32, _, K>::new(terms, cost, result)),
        _ => watched(job, Sum::<f64, _, K>::new(terms, cost, result), 2.0, is_sound, careful),
    }
}

/// Plain sums lose nothing to underflow.
#[inline(always)]
fn is_bounded<const K: usize>(sums: &[f64; K]) -> bool {
    sums.iter().all(|sum| sum.abs() <= 1e250)
}

fn root([sum]: [f64; 1], _: f64) -> f64 {
    sum.sqrt()
}

fn mean(job: &Job<'_>, terms: impl Fn(f64, f64) -> [f64; 1] + Copy + Sync, term: fn(f64) -> f64) -> Result<()> {
    watched_sum(job, terms, 1, &|[sum], n| sum / n, is_bounded, &|x, _| rescaled::mean(x, term))
}

fn norm(job: &Job<'_>) -> Result<()> {
    watched_sum(job, square, 2, &root, |&[sum]| is_sound(sum), &|x, _| rescaled::norm(x))
}

fn p_norm(job: &Job<'_>) -> Result<()> {
    let p = f64::from_scalar(job.params.values[0]);
    let result = |[sum]: [f64; 1], _| sum.powf(1.0 / p);
    let quick = Sum::<f64, _, 1>::new(move |x: f64, _| [x.abs().powf(p)], 120, &result);
    watched(job, quick, p, |&[sum]| is_sound(sum), &|x, _| rescaled::p_norm(x, p))
}

fn distance(job: &Job<'_>, euclidean: bool) -> Result<()> {
    let (dtype, squared) = (job.dtype(), |x: f64, y: f64| [(x - y) * (x - y)]);
    if matches!(dtype, DType::I64 | DType::U64) && job.inputs[1].dtype() == dtype {
        with_dtype!([I64 Wrapping<i64>, U64 Wrapping<u64>], dtype, T => {
            job.run(IntegerDistance::<T> { euclidean, input: PhantomData })
        })
    } else if euclidean {
        watched_sum(job, squared, 3, &root, |&[sum]| is_sound(sum), &rescaled::distance)
    } else {
        sum(job, |x, y| [(x - y).abs()], 2, &plain)
    }
}

fn cosine(job: &Job<'_>, result: fn(f64) -> f64) -> Result<()> {
    watched_sum(
        job,
        |x, y| [x * y, x * x, y * y],
        4,
        &|[xy, xx, yy], _| result(xy / (xx.sqrt() * yy.sqrt())),
        |&[_, xx, yy]| is_sound(xx) & is_sound(yy),
        &|x, y| result(rescaled::cosine(x, y)),
    )
}

fn jaccard(job: &Job<'_>) -> Result<()> {
    let terms = |x: f64, y: f64| [x.smaller(y), x.larger(y)];
    watched_sum(job, terms, 3, &|[least, most], _| 1.0 - least / most, is_bounded, &rescaled::jaccard)
}

fn variance(job: &Job<'_>, deviation: bool) -> Result<()> {
    let bias_corrected = job.bias_corrected;
    if float_for(job) == DType::F32 {
        return job.run(Variance::<f32> { bias_corrected, deviation, input: PhantomData });
    }
    let quick = Variance::<f64> { bias_corrected, deviation, input: PhantomData };
    watched(job, quick, 2.0, |&[_, _, squares]| is_sound(squares), &|x, _| {
        let [unit, _, squares] = rescaled::moments(x);
        let variance = squares / (x.len() - usize::from(bias_corrected)).max(1) as f64;
        if deviation { variance.sqrt() * unit } else { variance * unit * unit }
    })
}
