//! Reductions that count or find the elements that pass a test.

use std::marker::PhantomData;
use std::num::Wrapping;

use super::sums::{float_for, undefined};
use super::{Gives, Job, Reducer};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::count::{Count, Locate};
use crate::kernels::map::Constants;
use crate::layout::Axes;
use crate::math::{Cast, Condition, Number};
use crate::ops::elementwise::Signature;

const CONDITION: Signature = Signature { condition: true, ..Signature::of(&["comparand", "eps"]) };

pub const ANY: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::UNEQUAL, some));
pub const ALL: &Reducer =
    &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::UNEQUAL, every)).if_empty(|_| Scalar::Int(1));
pub const ALL_FINITE: &Reducer =
    &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::FINITE, every)).if_empty(|_| Scalar::Int(1));
pub const ANY_NOT_FINITE: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::NOT_FINITE, some));
pub const ANY_NAN: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::NAN, some));
pub const ANY_INFINITE: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::INFINITE, some));
pub const ANY_POSITIVE: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::GREATER, some));
pub const ANY_NEGATIVE: &Reducer = &Reducer::new(Gives::Flag, |job| against_zero(job, Condition::LESS, some));
pub const COUNT_NONZERO: &Reducer = &Reducer::new(Gives::Count, |job| against_zero(job, Condition::UNEQUAL, passed));
pub const COUNT_ZERO: &Reducer = &Reducer::new(Gives::Count, |job| against_zero(job, Condition::EQUAL, passed));
pub const COUNT_MATCHING: &Reducer = &Reducer::new(Gives::Count, |job| matching(job, passed)).reads(CONDITION);
pub const FIRST_INDEX: &Reducer =
    &Reducer::new(Gives::Count, |job| locate(job, job.dtype(), false)).reads(CONDITION).if_empty(|_| Scalar::Int(-1));
pub const LAST_INDEX: &Reducer =
    &Reducer::new(Gives::Count, |job| locate(job, job.dtype(), true)).reads(CONDITION).if_empty(|_| Scalar::Int(-1));
pub const HAMMING_DISTANCE: &Reducer = &Reducer::new(Gives::Float, hamming).if_empty(undefined).of_pairs();
pub const DISAGREEMENTS: &Reducer = &Reducer::new(Gives::Float, disagreements)
    .reads(Signature { optional: true, ..Signature::of(&["eps"]) })
    .of_pairs();

fn passed(passed: f64, _: f64) -> f64 {
    passed
}

fn some(passed: f64, _: f64) -> f64 {
    (passed > 0.0).into()
}

fn every(passed: f64, count: f64) -> f64 {
    (passed == count).into()
}

fn against_zero(job: &Job<'_>, condition: Condition, result: fn(f64, f64) -> f64) -> Result<()> {
    matching(&Job { params: &Params { condition, ..Params::NONE }, ..*job }, result)
}

#[inline(always)]
fn test<T: Number>(params: &Params) -> impl Fn(T) -> bool + Copy + use<T> {
    let Constants { values: [comparand, eps, ..], condition } = Constants::<T>::new(params);
    #[inline(always)]
    move |x| condition.holds(x, comparand, eps)
}

fn matching(job: &Job<'_>, result: fn(f64, f64) -> f64) -> Result<()> {
    with_dtype!(numbers, job.dtype().compute(), T => {
        let test = test::<T>(job.params);
        job.run(Count { test: move |x, _| test(x), result, input: PhantomData })
    })
}

fn locate(job: &Job<'_>, dtype: DType, last: bool) -> Result<()> {
    with_dtype!(numbers, dtype.compute(), T => job.run(Locate { test: test::<T>(job.params), last, input: PhantomData }))
}

/// The row-major position of the first element of `array` that is 0 once converted to `dtype`, or -1.
pub fn first_zero(array: &Array, dtype: DType) -> Result<i64> {
    let (output, params) =
        (&Array::unfilled(DType::I64, &[])?, &Params { condition: Condition::EQUAL, ..Params::NONE });
    locate(
        &Job { inputs: &[array], axes: Axes::all(array.rank()), output, params, bias_corrected: false },
        dtype,
        false,
    )?;
    iter::item(output)
}

/// The type in which the inputs compare exactly: their own if they share one.
fn compared_in(job: &Job<'_>) -> DType {
    match (job.dtype(), job.inputs[1].dtype()) {
        (x, y) if x == y && !x.is_float() => {
            if x.is_unsigned() {
                DType::U64
            } else {
                DType::I64
            }
        }
        _ => float_for(job),
    }
}

fn hamming(job: &Job<'_>) -> Result<()> {
    with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>, U64 Wrapping<u64>], compared_in(job), T => {
        job.run(Count { test: |x: T, y: T| x != y, result: |differing, count| differing / count, input: PhantomData })
    })
}

/// How many pairs differ by more than the tolerance, both absolutely and relatively. As in ND4J that goes for
/// integers too. An infinity agrees only with itself, and NaN with nothing.
fn disagreements(job: &Job<'_>) -> Result<()> {
    #[inline(always)]
    fn differ<T: Number>(x: T, y: T, tolerance: f64) -> bool {
        let gap: f64 = if T::IS_FLOAT {
            (x.cast::<f64>() - y.cast::<f64>()).abs()
        } else {
            (x.larger(y) - x.smaller(y)).cast::<u64>() as f64
        };
        let scale = x.cast::<f64>().abs().larger(y.cast::<f64>().abs()).larger(1.0);
        !((x == y) | ((gap <= tolerance * scale) & gap.is_finite()))
    }
    let tolerance = f64::from_scalar(job.params.values[0]).abs();
    with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>, U64 Wrapping<u64>], compared_in(job), T => {
        job.run(Count { test: move |x: T, y: T| differ(x, y, tolerance), result: passed, input: PhantomData })
    })
}
