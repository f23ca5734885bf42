//! Integers that stand for floats: `(integer - zero) * scale`.

use super::operators;
use super::windows::convolve;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::elementwise::arithmetic::Rint;
use crate::ops::elementwise::selection::ClipByValue;
use crate::ops::linalg::quantised::{IntegerMatmul, QuantiseToBytes};

operators! {
    "QuantizeLinear" "axis block_size output_dtype precision saturate" => |call| {
        let [x, scale] = call.first()?;
        let working = call.dtype("precision", if scale.dtype().is_float() { scale.dtype() } else { DType::F32 })?;
        let levels = (x.cast(working)? / spread(call, scale)?)?;
        let zero = call.optional(2).map(|zero| spread(call, zero)).transpose()?;
        quantised(levels, zero, call.dtype("output_dtype", zero.map_or(DType::U8, Term::dtype))?)
    };
    "DequantizeLinear" "axis block_size output_dtype" => |call| {
        let [x, scale] = call.first()?;
        let zero = call.optional(2).map(|zero| spread(call, zero)).transpose()?;
        (shifted(x, zero, DType::F32)? * spread(call, scale)?)?.cast(call.dtype("output_dtype", scale.dtype())?)
    };
    "DynamicQuantizeLinear" => |call| call.scope.apply(QuantiseToBytes {}, &[Some(call.x()?)]);
    "MatMulInteger" => |call| product(call.first()?, [call.optional(2), call.optional(3)]);
    "QLinearMatMul" => |call| {
        let [a, a_scale, a_zero, b, b_scale, b_zero, scale, zero] = call.first()?;
        let factor = ((by_row(a_scale)?.cast(DType::F64)? * b_scale)? / scale)?;
        quantised((product([a, b], [Some(a_zero), Some(b_zero)])?.cast(DType::F64)? * factor)?, Some(zero),
            zero.dtype())
    };
    "ConvInteger" "auto_pad dilations group kernel_shape pads strides" => |call| {
        convolution(call, call.first()?, [call.optional(2), call.optional(3)])?.cast(DType::I32)
    };
    "QLinearConv" "auto_pad dilations group kernel_shape pads strides" => |call| {
        let [x, x_scale, x_zero, w, w_scale, w_zero, scale, zero] = call.first()?;
        let mut sums = convolution(call, [x, w], [Some(x_zero), Some(w_zero)])?.cast(DType::F64)?;
        if let Some(bias) = call.optional(8) {
            sums = (sums + bias.along(1, x.rank())?)?;
        }
        let factor = ((w_scale.along(1, x.rank())?.cast(DType::F64)? * x_scale)? / scale)?;
        quantised((sums * factor)?, Some(zero), zero.dtype())
    };
}

/// A scale or a zero for each element of input 0, from one for all, for each index of the axis, or for each block.
fn spread<'a>(call: &Call<'a>, given: Term<'a>) -> Result<Term<'a>> {
    let (x, axis) = (call.x()?, call.int("axis", 1)?);
    match call.count("block_size", Some(0))? {
        _ if given.count() == 1 => given.reshape(&[]),
        0 => given.along(axis, x.rank()),
        block => given.take(call.scope.table(&[x.size(axis)?], |index| (index / block) as i64)?, axis),
    }
}

/// `x - zero` in `dtype`.
fn shifted<'a>(x: Term<'a>, zero: Option<Term<'a>>, dtype: DType) -> Result<Term<'a>> {
    zero.map_or_else(|| x.cast(dtype), |zero| x.cast(dtype)? - zero)
}

/// The nearest of `dtype` to `levels + zero`.
fn quantised<'a>(levels: Term<'a>, zero: Option<Term<'a>>, dtype: DType) -> Result<Term<'a>> {
    ensure!(dtype.is_integer() && dtype.width() <= 2, Unsupported, "quantising to {dtype} is not supported");
    let count = f64::from(1 << (8 * dtype.width()));
    let (least, rounded) = (
        if dtype.is_unsigned() { 0.0 } else { -count / 2.0 },
        levels.cast(levels.dtype().compute())?.map(&Rint::FORMULA)?,
    );
    zero.map_or(Ok(rounded), |zero| rounded + zero)?
        .map_with(&ClipByValue::FORMULA, [least, least + count - 1.0])?
        .cast(dtype)
}

/// A vector has a value for each row.
fn by_row(given: Term<'_>) -> Result<Term<'_>> {
    if given.rank() == 1 && given.count() > 1 { given.expand(1) } else { Ok(given) }
}

fn product<'a>([a, b]: [Term<'a>; 2], zeros: [Option<Term<'a>>; 2]) -> Result<Term<'a>> {
    if b.rank() == 2 && zeros[0].is_none_or(|zero| zero.count() == 1) {
        return a.op(IntegerMatmul {}, &[Some(b), zeros[0], zeros[1]]);
    }
    shifted(a, zeros[0].map(by_row).transpose()?, DType::F64)?
        .matmul(shifted(b, zeros[1], DType::F64)?)?
        .cast(DType::I32)
}

/// In float64, whose error is far below the half that rounding removes.
fn convolution<'a>(call: &Call<'a>, [x, w]: [Term<'a>; 2], zeros: [Option<Term<'a>>; 2]) -> Result<Term<'a>> {
    let weights = shifted(w, zeros[1].map(|zero| zero.along(0, w.rank())).transpose()?, DType::F64)?;
    convolve(call, shifted(x, zeros[0], DType::F64)?, weights, None)?.map(&Rint::FORMULA)
}
