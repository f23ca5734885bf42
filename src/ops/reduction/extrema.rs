//! Greatest and least values, and their positions.

use super::sums::float_for;
use super::{Job, Reducer};
use crate::dtype::{DType, Scalar, bf16, f16, with_dtype};
use crate::error::Result;
use crate::kernels::extreme::{Extreme, Position};
use crate::ops::Family::{IndexReduce, ReduceFloat, ReduceSame};

pub const ALL: &[Reducer] = &[
    Reducer::new(ReduceSame, 1, "Max", |job| extreme::<true, false>(job, job.dtype(), false))
        .called("max")
        .if_empty(|dtype| limit(dtype, -1)),
    Reducer::new(ReduceSame, 2, "Min", |job| extreme::<false, false>(job, job.dtype(), false))
        .called("min")
        .if_empty(|dtype| limit(dtype, 1)),
    Reducer::new(ReduceSame, 5, "AMax", |job| extreme::<true, true>(job, job.dtype(), true)),
    Reducer::new(ReduceSame, 6, "AMin", |job| extreme::<false, true>(job, job.dtype(), true)),
    Reducer::new(ReduceFloat, 4, "NormMax", |job| extreme::<true, true>(job, float_for(job), false)),
    Reducer::new(IndexReduce, 0, "IndexMax", |job| extreme_position::<true, false>(job, false)),
    Reducer::new(IndexReduce, 1, "IndexMin", |job| extreme_position::<false, false>(job, false)),
    Reducer::new(IndexReduce, 2, "IndexAbsoluteMax", |job| extreme_position::<true, true>(job, false)),
    Reducer::new(IndexReduce, 3, "IndexAbsoluteMin", |job| extreme_position::<false, true>(job, false)),
];

/// ND4J's extreme of no elements: an infinity in `f32` and `f64`, else the greatest finite value, with `sign`.
fn limit(dtype: DType, sign: i8) -> Scalar {
    match dtype {
        DType::F16 => Scalar::Float(f16::MAX.to_f64() * f64::from(sign)),
        DType::BF16 => Scalar::Float(bf16::MAX.to_f64() * f64::from(sign)),
        DType::I8 | DType::I16 | DType::I32 | DType::I64 => {
            Scalar::Int((i64::MAX >> (64 - 8 * dtype.width())) * i64::from(sign))
        }
        DType::F32 | DType::F64 => Scalar::Float(f64::INFINITY * f64::from(sign)),
        _ => Scalar::Unsigned(if sign > 0 { u64::MAX } else { 0 }),
    }
}

fn extreme<const MAX: bool, const MAGNITUDE: bool>(job: &Job<'_>, dtype: DType, leading_nan_wins: bool) -> Result<()> {
    with_dtype!(numbers, dtype.compute(), T => job.run(Extreme::<T, MAX, MAGNITUDE>::new(leading_nan_wins)))
}

/// The position of the greatest (`MAX`) or least element or magnitude. The first of ties wins. NaN never does,
/// unless it is the first element and `leading_nan_wins`.
pub fn extreme_position<const MAX: bool, const MAGNITUDE: bool>(job: &Job<'_>, leading_nan_wins: bool) -> Result<()> {
    with_dtype!(numbers, job.dtype().compute(), T => job.run(Position(Extreme::<T, MAX, MAGNITUDE>::new(leading_nan_wins))))
}
