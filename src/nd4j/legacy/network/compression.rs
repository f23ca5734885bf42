//! The codes in which workers share gradients.

use smallvec::smallvec;

use super::operands::{carry_over, result_dtype};
use crate::array::{Aliasing, Array};
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::{bitmap, threshold};
use crate::layout::{Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::ops::like;

pub const OPS: &[Op] = &[
    Op::new(
        "encode_threshold",
        "Moves the first i0 elements of floating x that reach t0 in magnitude towards 0 by t0, unless there is only \
         one. Gives x and an int32 code: the count, x's length, the bits of t0, 0, and ±(index + 1) for each.",
        |call| {
            let (x, limit) = (&call.inputs[0], call.int_or(0, i64::MAX));
            ensure!(limit >= 0, Argument, "the limit {limit} is negative");
            let (output, level) = (like(x, result_dtype(call, 0)?)?, level(call)?);
            let entries = threshold::count(x, x.len(), level)?.min(limit as usize);
            Ok(smallvec![output, words(&[threshold::HEADER_WORDS + if entries < 2 { 0 } else { entries }])?])
        },
        |call, outputs| {
            let header = threshold::header(outputs[1].len() - threshold::HEADER_WORDS, outputs[0].len(), level(call)?)?;
            encode(call, outputs, |code, values| {
                code[..header.len()].copy_from_slice(&header);
                threshold::encode(values, code)
            })
        },
    )
    .outputs(2)
    .floats(1)
    .in_place()
    .overlap_safe(),
    Op::new(
        "decode_threshold",
        "Floating x plus the changes that a code of `encode_threshold` lists.",
        decoded,
        |call, outputs| decode(call, outputs, threshold::KIND, threshold::check, threshold::decode),
    )
    .inputs(2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "encode_bitmap",
        "Moves each element of floating x that reaches t0 in magnitude towards 0 by t0, and any other that reaches \
         −t0/2 by half of that. Gives x, an int32 code with two bits for each element, and the number that moved.",
        |call| {
            let x = &call.inputs[0];
            level(call)?;
            Ok(smallvec![like(x, result_dtype(call, 0)?)?, words(&[bitmap::code_words(x.len())])?, words(&[])?])
        },
        |call, outputs| {
            let (mut moved, level) = (0, level(call)?);
            encode(call, outputs, |code, values| bitmap::encode(values, level, code).map(|count| moved = count))?;
            iter::fill(&outputs[2], Scalar::Int(moved.into()))
        },
    )
    .outputs(3)
    .floats(1)
    .in_place()
    .overlap_safe(),
    Op::new(
        "decode_bitmap",
        "Floating x plus the changes that a code of `encode_bitmap` lists.",
        decoded,
        |call, outputs| decode(call, outputs, bitmap::KIND, bitmap::check, bitmap::decode),
    )
    .inputs(2)
    .in_place()
    .overlap_safe(),
];

/// The threshold, once it is known that a code can describe x.
fn level(call: &Call<'_>) -> Result<f32> {
    let level = call.floats[0] as f32;
    ensure!(level >= 0.0, Argument, "the threshold {level} is not a magnitude");
    threshold::header(0, call.inputs[0].len(), level).map(|_| level)
}

fn words(shape: &[usize]) -> Result<Array> {
    Ok(Array::outline(DType::I32, Layout::dense(shape, Order::C)?))
}

/// Makes output 0 the x that is changed.
fn take_over(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let dtype = outputs[0].dtype();
    ensure!(dtype.is_float(), DType, "output 0 must be floating, not {dtype}");
    carry_over(&call.inputs[..1], outputs)
}

fn encode(
    call: &Call<'_>,
    outputs: &[Array],
    fill: impl FnOnce(&mut [i32], &Array) -> Result<()> + Send,
) -> Result<()> {
    ensure!(outputs[0].aliasing(&outputs[1]) == Aliasing::Disjoint, Argument, "the code overlaps the values");
    take_over(call, outputs)?;
    iter::write_beside(&outputs[1], [&outputs[0]], |code, [values]| fill(code, values))
}

fn decoded(call: &Call<'_>) -> Result<Outlines> {
    let code = &call.inputs[1];
    ensure!(code.dtype() == DType::I32, DType, "the code must be int32, but is {code}");
    call.like_first(result_dtype(call, 0)?)
}

fn decode(
    call: &Call<'_>,
    outputs: &[Array],
    kind: i32,
    check: fn(&[i32], usize) -> Result<()>,
    apply: fn(&[i32], &Array) -> Result<()>,
) -> Result<()> {
    let (code, len) = (iter::to_vec::<i32>(&call.inputs[1])?, outputs[0].len());
    let [_, stated, _, found, ..] = code[..] else { fail!(Format, "a code of {} words has no header", code.len()) };
    ensure!(found == kind, Format, "the code is of kind {found}, not {kind}");
    ensure!(stated as usize == len, Shape, "the code is for {stated} elements, but x has {len}");
    check(&code, len)?;
    take_over(call, outputs)?;
    apply(&code, &outputs[0])
}
