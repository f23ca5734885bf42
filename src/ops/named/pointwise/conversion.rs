//! Conversions of values, and of bits, to another dtype.

use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Dims, Order};
use crate::math::cast::converter;
use crate::ops::named::Op;
use crate::ops::{Call, Outlines, outline};

macro_rules! conversion {
    ($name:literal, $dtype:ident) => {
        Op::new($name, "`cast` to the dtype in the name.", |call| converted(call, DType::$dtype), copy)
            .in_place()
            .overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    Op::new(
        "cast",
        "x in the dtype with code i0, or else in d0.",
        |call| match (call.ints, call.dtypes) {
            ([], &[dtype, ..]) => converted(call, dtype),
            _ => converted(call, DType::from_code(call.int(0)?)?),
        },
        copy,
    )
    .synonyms(&["Cast"])
    .ints(-2)
    .overlap_safe(),
    conversion!("to_double", F64),
    conversion!("to_float32", F32),
    conversion!("to_float16", F16),
    conversion!("to_int32", I32),
    conversion!("to_int64", I64),
    conversion!("to_uint32", U32),
    conversion!("to_uint64", U64),
    Op::new(
        "bitcast",
        "The bytes of x as the dtype with code i0. A narrower dtype adds a last axis, and a wider one takes it away.",
        bitcast_shape,
        bitcast,
    )
    .synonyms(&["BitCast"])
    .ints(1),
];

fn converted(call: &Call<'_>, dtype: DType) -> Result<Outlines> {
    converter(call.inputs[0].dtype(), dtype)?;
    call.like_first(dtype)
}

fn copy(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() { Ok(()) } else { iter::copy(&call.inputs[0], &outputs[0]) }
}

fn bitcast_shape(call: &Call<'_>) -> Result<Outlines> {
    let (x, dtype) = (&call.inputs[0], DType::from_code(call.ints[0])?);
    if let Some(&dtype) = [x.dtype(), dtype].iter().find(|dtype| !dtype.is_real()) {
        return Err(refused(dtype));
    }
    let (from, to, mut shape) = (x.dtype().width(), dtype.width(), Dims::from_slice(x.shape()));
    if from == to || x.layout().is_nothing() {
        return call.like_first(dtype);
    } else if from > to {
        shape.push(from / to);
    } else {
        ensure!(
            shape.pop() == Some(to / from),
            Shape,
            "the last axis of {x} must have size {} to give {dtype}",
            to / from
        );
    }
    outline(dtype, &shape, x.layout().order())
}

fn bitcast(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, dtype, output) = (&call.inputs[0], DType::from_code(call.ints[0])?, &outputs[0]);
    if x.is_empty() {
        return Ok(());
    }
    if x.dtype().width() == dtype.width() {
        return iter::copy(&x.reinterpreted(dtype)?, output);
    }
    let bytes = iter::duplicate(x, x.dtype(), Order::C)?;
    iter::copy(&bytes.as_dense(dtype, output.shape())?, output)
}
