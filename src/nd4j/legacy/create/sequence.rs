//! Evenly spaced values. Integers are exact; floats are computed in `f64` and rounded once.

use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::layout::Order;
use crate::math::Cast;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::outline;
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "range",
        "The values from start (0) in steps (1) up to but without limit. The inputs, else the integer arguments, \
         else the floating ones are (limit), (start, limit) or (start, limit, step). Dtype d0, else theirs.",
        |call| Range::parse(call).and_then(|range| outline(range.dtype, &[range.len()?], Order::C)),
        |call, outputs| Range::parse(call)?.run(&outputs[0]),
    )
    .inputs(-2)
    .floats(-2)
    .ints(-2),
    Op::new(
        "lin_space",
        "Evenly spaced values with both ends. (first, last, count) are the inputs, whose first gives the dtype, \
         or else t0, t1 and i0, with dtype d0 (float32).",
        |call| LinSpace::parse(call).and_then(|space| outline(space.dtype, &[space.len], Order::C)),
        |call, outputs| LinSpace::parse(call)?.run(&outputs[0]),
    )
    .inputs(0),
];

pub fn wide(value: Scalar) -> i128 {
    value.wide()
}

/// The reverse of [`wide`].
fn narrow(value: i128) -> Scalar {
    if value < 0 { Scalar::Int(value as i64) } else { Scalar::Unsigned(value as u64) }
}

/// Sets each element of `output` to `value` of its index.
fn generate(output: &Array, value: impl Fn(usize) -> Scalar + Sync) -> Result<()> {
    let dtype = if output.dtype() == DType::Bool { DType::F64 } else { output.dtype().component().compute() };
    with_dtype!(numbers, dtype, T => iter::write([], output, |[]: [&[T]; 0], values: &mut [T]| {
        runtime::split_mut(values, 1, 4, |first, values| {
            values.iter_mut().zip(first..).for_each(|(element, index)| *element = T::from_scalar(value(index)));
            Ok(())
        })
    }))
}

struct Range {
    /// Start, limit and step.
    bounds: [Scalar; 3],
    /// Whether they are to be read as floats, which the first one given decides.
    floating: bool,
    dtype: DType,
}

impl Range {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (given, dtype): (Vec<Scalar>, _) = if let Some(first) = call.inputs.first() {
            (call.inputs.iter().map(iter::scalar).collect::<Result<_>>()?, first.dtype())
        } else if !call.ints.is_empty() {
            let fits = call.ints.iter().take(2).all(|&bound| i32::try_from(bound).is_ok());
            (call.ints.iter().copied().map(Scalar::Int).collect(), if fits { DType::I32 } else { DType::I64 })
        } else {
            (call.floats.iter().copied().map(Scalar::Float).collect(), DType::F32)
        };
        let bounds = match given[..] {
            [] => fail!(Argument, "the limit is missing"),
            [limit] => [Scalar::Int(0), limit, Scalar::Int(1)],
            [start, limit] => [start, limit, Scalar::Int(1)],
            [start, limit, step, ..] => [start, limit, step],
        };
        Ok(Self { bounds, floating: dtype.is_float(), dtype: call.dtype_or(dtype) })
    }

    fn len(&self) -> Result<usize> {
        let [start, limit, step] = self.bounds.map(f64::from_scalar);
        let len = if self.floating {
            // Testing the last value itself keeps out one that reaches the limit only by rounding.
            let whole = ((limit - start) / step).trunc();
            let short = (limit - (start + whole * step)) * step.signum() > 0.0;
            let leads_there = step != 0.0 && step.is_finite() && whole.is_finite() && whole.is_sign_positive();
            if start == limit { Some(0) } else { leads_there.then(|| (whole + f64::from(short)) as usize) }
        } else {
            let [start, limit, step] = self.bounds.map(wide);
            let len = || (limit - start).unsigned_abs().div_ceil(step.unsigned_abs()).try_into().unwrap_or(usize::MAX);
            if start == limit { Some(0) } else { ((limit - start).signum() == step.signum()).then(len) }
        };
        let Some(len) = len else { fail!(Argument, "steps of {step} do not lead from {start} to {limit}") };
        Ok(len)
    }

    fn run(&self, output: &Array) -> Result<()> {
        // For an integer result, start and step lose their fractions first, as in ND4J and NumPy.
        if self.floating && !output.dtype().is_integer() {
            let [start, _, step] = self.bounds.map(f64::from_scalar);
            return generate(output, |index| Scalar::Float(start + index as i64 as f64 * step));
        }
        let [start, _, step] = self.bounds.map(wide);
        generate(output, |index| narrow(start + index as i128 * step))
    }
}

struct LinSpace {
    ends: [Scalar; 2],
    len: usize,
    dtype: DType,
}

impl LinSpace {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (ends, len, dtype) = match (call.inputs, call.floats, call.ints) {
            ([first, last, count], ..) => {
                ([iter::scalar(first)?, iter::scalar(last)?], iter::item(count)?, first.dtype())
            }
            ([], &[first, last, ..], &[len, ..]) => ([first, last].map(Scalar::Float), len, call.dtype_or(DType::F32)),
            _ => fail!(Argument, "first, last and count must be three inputs, or t0, t1 and i0"),
        };
        ensure!(len >= 0, Argument, "the count {len} is negative");
        Ok(Self { ends, len: len as usize, dtype })
    }

    fn run(&self, output: &Array) -> Result<()> {
        let gaps = self.len.saturating_sub(1).max(1);
        if output.dtype().is_integer() && !self.ends.iter().any(|end| matches!(end, Scalar::Float(_))) {
            let ([first, last], gaps) = (self.ends.map(wide), gaps as i128);
            return generate(output, |index| narrow((first * gaps + (last - first) * index as i128) / gaps));
        }
        let [first, last] = self.ends.map(f64::from_scalar);
        let step = (last - first) / gaps as f64;
        generate(output, |index| {
            Scalar::Float(match index {
                0 => first,
                _ if index == gaps => last,
                _ => first + index as i64 as f64 * step,
            })
        })
    }
}
