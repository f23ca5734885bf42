//! Ops that make arrays from a few numbers.

use super::named;
use super::shape::reshape::leading_order;
use crate::dtype::{DType, Scalar, f16};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, scalar};
use crate::layout::{self, Order};
use crate::math::Cast;
use crate::nd4j::{Call, ordered};
use crate::ops::Outlines;
use crate::ops::create::constant::{Constant, ConstantLike, Eye, finite_range};
use crate::ops::create::indicator::{OneHot, SequenceMask};
use crate::ops::create::sequence::{Arange, Linspace, Progression, narrow};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// With value 0. d0: dtype.
    "zeros_as": ConstantLike .synonyms(&["zeros_like", "zeroslike"]) => |call| like_input(call, 0);
    /// With value 1. d0: dtype.
    "ones_as": ConstantLike => |call| like_input(call, 1);
    /// Input 0: shape. The value is input 1 in its dtype, else t0 as float32, else i0 as int32 or, if that cannot hold
    /// it, int64. d0: dtype.
    "fill": Constant .floats(-2) => |call| {
        let (value, dtype) = value(call)?;
        call.run(Constant { shape: call.input_list(0)?.into(), value, dtype: call.dtype_or(dtype) })
    };
    /// Input 1, else t0, else i0: value.
    "fill_as": ConstantLike .synonyms(&["fill_like", "filllike"]) .in_place()
        => |call| call.run(ConstantLike { value: value(call)?.0, dtype: None });
    /// With value 0. Input 0: shape. i0: the order (99 is 'c', 102 is 'f'). i1: the code of the dtype.
    "create": Constant .ints(1) => create;
    /// The inputs, or else the integers, list n_rows, n_cols and the batch, after an optional -99 or -102 for the
    /// order. t0: the code of the dtype (float32).
    "eye": Eye .inputs(-2) .floats(-2) .ints(-2) => eye;
    /// The greatest finite value of the dtype with code i0. If i1 is 0, the least integer, or the least positive
    /// normal float.
    "min_max_datatype" .inputs(-2) .ints(2) => limit;

    /// i0: axis. i1: depth. t0: on. t1: off. Inputs 1 to 3 may stand for i1, t0 and t1. d0: dtype.
    "onehot": OneHot .floats(-2) .ints(-2) => one_hot;
    /// Input 1, or else i0: width. The next integer is the code of the dtype; or else d0: dtype.
    "sequence_mask": SequenceMask => sequence_mask;

    /// The inputs, else the integers, else the floating arguments are (stop), (start, stop) or (start, stop, step).
    /// The dtype is d0, else theirs. A step that leads away is an error, and no value reaches stop by rounding.
    "range": Arange .inputs(-2) .floats(-2) .ints(-2) => range;
    /// With truncate. (start, stop, num) are the inputs, whose first gives the dtype; or else t0, t1 and i0, with dtype
    /// d0 (float32).
    "lin_space": Linspace .inputs(0) => lin_space;
}

/// An output of rank 0 that holds `value`.
pub fn single(call: &Call<'_>, value: Scalar, dtype: DType) -> Result<Outlines> {
    call.run(Constant { value, dtype, ..Default::default() })
}

fn like_input(call: &Call<'_>, value: i64) -> Result<Outlines> {
    call.run(ConstantLike { value: Scalar::Int(value), dtype: call.dtypes.first().copied() })
}

/// The value to fill with, and the dtype that it suggests.
fn value(call: &Call<'_>) -> Result<(Scalar, DType)> {
    Ok(match (call.inputs, call.floats, call.ints, call.bools) {
        ([_, value, ..], ..) => (scalar(value)?, value.dtype()),
        (_, &[value, ..], ..) => (Scalar::Float(value), DType::F32),
        (.., &[value, ..], _) => {
            (Scalar::Int(value), if i32::try_from(value).is_ok() { DType::I32 } else { DType::I64 })
        }
        (.., &[value, ..]) => (Scalar::Int(value.into()), DType::Bool),
        _ => fail!(Argument, "the value is missing: give input 1, t0 or i0"),
    })
}

fn create(call: &Call<'_>) -> Result<Outlines> {
    // One of Java's constructors puts the order that was asked for behind a default pair.
    let (order, dtype) = match *call.ints {
        [.., order, code] => (order, DType::from_code(code)?),
        _ => (call.ints[0], call.dtype_or(DType::F32)),
    };
    let op = Constant { shape: call.input_list(0)?.into(), value: Scalar::Int(0), dtype };
    call.run_as(op, &[], ordered(Order::from_char(order)?))
}

fn eye(call: &Call<'_>) -> Result<Outlines> {
    let mut listed = Vec::new();
    for index in 0..call.inputs.len() {
        listed.extend(call.input_list(index)?);
    }
    // With rows and columns as inputs, Java still sends the batch sizes behind two integer arguments.
    listed.extend(call.ints.iter().skip(listed.len()));
    let (order, sizes) = leading_order(&listed);
    let counts = layout::sizes(sizes)?;
    let Some(&n_rows) = counts.first() else { fail!(Argument, "the number of rows is missing") };
    let dtype = call.floats.first().map_or(Ok(call.dtype_or(DType::F32)), |&code| DType::from_code(code as i64))?;
    let op = Eye { n_rows, n_cols: counts.get(1).copied(), k: 0, dtype, batch: sizes.get(2..).map(Into::into) };
    call.run_as(op, &[], ordered(order.unwrap_or(Order::C)))
}

fn limit(call: &Call<'_>) -> Result<Outlines> {
    let dtype = DType::from_code(call.ints[0])?;
    let [least, greatest] = finite_range(dtype)?;
    let value = match dtype {
        _ if call.ints[1] != 0 => greatest,
        DType::F16 => Scalar::Float(f16::MIN_POSITIVE.into()),
        DType::BF16 | DType::F32 => Scalar::Float(f32::MIN_POSITIVE.into()),
        DType::F64 => Scalar::Float(f64::MIN_POSITIVE),
        _ => least,
    };
    single(call, value, dtype)
}

fn one_hot(call: &Call<'_>) -> Result<Outlines> {
    let depth = if call.ints.len() < 2 && call.inputs.len() > 1 { call.input_int(1) } else { call.int(1) }?;
    ensure!(depth > 0, Argument, "the depth {depth} must be positive");
    let value = |k: usize, default| call.inputs.get(2 + k).map_or(Ok(Scalar::Float(call.float_or(k, default))), scalar);
    let (axis, dtype) = (call.int_or(0, -1), call.dtype_or(DType::F32));
    call.run(OneHot { depth: depth as usize, axis, dtype, on: value(0, 1.0)?, off: value(1, 0.0)? })
}

fn sequence_mask(call: &Call<'_>) -> Result<Outlines> {
    let (least, code) = match call.inputs.len() {
        1 => (call.int_or(0, 0), call.ints.get(1)),
        _ => (call.input_int(1)?, call.ints.first()),
    };
    let dtype = code.map_or(Ok(call.dtype_or(DType::Bool)), |&code| DType::from_code(code))?;
    call.run(SequenceMask { width: least.max(0) as usize, dtype })
}

fn range(call: &Call<'_>) -> Result<Outlines> {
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
    let [from, to, by] = bounds.map(f64::from_scalar);
    // The first of the numbers that are given decides whether all are floats.
    let (start, step, count) = if dtype.is_float() {
        // Testing the last value itself keeps out one that reaches the limit only by rounding.
        let whole = ((to - from) / by).trunc();
        let short = (to - (from + whole * by)) * by.signum() > 0.0;
        let leads_there = by != 0.0 && by.is_finite() && whole.is_finite() && whole.is_sign_positive();
        let count = if from == to { Some(0) } else { leads_there.then(|| (whole + f64::from(short)) as usize) };
        (Scalar::Float(from), bounds[2], count)
    } else {
        let [start, stop, step] = bounds.map(|bound| narrow(bound.wide()));
        let count = Arange { start, stop, step, dtype: None }.count().ok().filter(|&count| count > 0);
        (start, step, if start == stop { Some(0) } else { count })
    };
    let Some(count) = count else { fail!(Argument, "steps of {by} do not lead from {from} to {to}") };
    call.run(Progression { start, step, count, dtype: call.dtype_or(dtype) })
}

fn lin_space(call: &Call<'_>) -> Result<Outlines> {
    let ([start, stop], len, dtype) = match (call.inputs, call.floats, call.ints) {
        ([first, last, count], ..) => ([iter::scalar(first)?, iter::scalar(last)?], iter::item(count)?, first.dtype()),
        ([], &[first, last, ..], &[len, ..]) => ([first, last].map(Scalar::Float), len, call.dtype_or(DType::F32)),
        _ => fail!(Argument, "first, last and count must be three inputs, or t0, t1 and i0"),
    };
    ensure!(len >= 0, Argument, "the count {len} is negative");
    call.run(Linspace { start, stop, num: len as usize, endpoint: true, dtype: Some(dtype), truncate: true })
}
