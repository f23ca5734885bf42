//! Greatest and least values, and their positions.

use super::sums::float_for;
use super::{Gives, Job, Reducer};
use crate::dtype::{DType, Scalar, bf16, f16, with_dtype};
use crate::error::Result;
use crate::kernels::extreme::{Extreme, Nan, Position};

pub const NAN_MAX: &Reducer = &Reducer::new(Gives::Same, |job| extreme::<true, false>(job, job.dtype(), Nan::Skipped))
    .if_empty(|dtype| limit(dtype, -1));
pub const NAN_MIN: &Reducer = &Reducer::new(Gives::Same, |job| extreme::<false, false>(job, job.dtype(), Nan::Skipped))
    .if_empty(|dtype| limit(dtype, 1));
pub const MAX_MAGNITUDE: &Reducer =
    &Reducer::new(Gives::Same, |job| extreme::<true, true>(job, job.dtype(), Nan::Leads));
pub const MIN_MAGNITUDE: &Reducer =
    &Reducer::new(Gives::Same, |job| extreme::<false, true>(job, job.dtype(), Nan::Leads));
pub const NORM_MAX: &Reducer =
    &Reducer::new(Gives::Float, |job| extreme::<true, true>(job, float_for(job), Nan::Skipped));
pub const INDEX_MAX: &Reducer = &Reducer::new(Gives::Count, |job| extreme_position::<true, false>(job, Nan::Skipped));
pub const INDEX_MIN: &Reducer = &Reducer::new(Gives::Count, |job| extreme_position::<false, false>(job, Nan::Skipped));
pub const INDEX_ABSOLUTE_MAX: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<true, true>(job, Nan::Skipped));
pub const INDEX_ABSOLUTE_MIN: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<false, true>(job, Nan::Skipped));
pub const MAX: &Reducer = &Reducer::new(Gives::Same, |job| extreme::<true, false>(job, job.dtype(), Nan::Wins));
pub const MIN: &Reducer = &Reducer::new(Gives::Same, |job| extreme::<false, false>(job, job.dtype(), Nan::Wins));
pub const ARGMAX: &Reducer = &Reducer::new(Gives::Count, |job| extreme_position::<true, false>(job, Nan::Wins));
pub const ARGMIN: &Reducer = &Reducer::new(Gives::Count, |job| extreme_position::<false, false>(job, Nan::Wins));
pub const LEADING_ARGMAX: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<true, false>(job, Nan::Leads));
pub const LEADING_ARGMIN: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<false, false>(job, Nan::Leads));
pub const LEADING_ARGMAX_MAGNITUDE: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<true, true>(job, Nan::Leads));
pub const LEADING_ARGMIN_MAGNITUDE: &Reducer =
    &Reducer::new(Gives::Count, |job| extreme_position::<false, true>(job, Nan::Leads));

/// The extreme of no elements: an infinity in `f32` and `f64`, else the greatest finite value, with `sign`.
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

fn extreme<const MAX: bool, const MAGNITUDE: bool>(job: &Job<'_>, dtype: DType, nan: Nan) -> Result<()> {
    with_dtype!(numbers, dtype.compute(), T => job.run(Extreme::<T, MAX, MAGNITUDE>::new(nan)))
}

/// The position of the greatest (`MAX`) or least element or magnitude. The first of ties wins.
fn extreme_position<const MAX: bool, const MAGNITUDE: bool>(job: &Job<'_>, nan: Nan) -> Result<()> {
    with_dtype!(numbers, job.dtype().compute(), T => job.run(Position(Extreme::<T, MAX, MAGNITUDE>::new(nan))))
}
