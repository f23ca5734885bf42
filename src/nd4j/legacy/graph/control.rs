//! Ops that pass their inputs on, or check them.

use crate::array::Array;
use crate::dtype::{Bool, DType, Scalar, refused, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::reduction::first_zero;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new("stop_gradient", "A copy of the input.", |call| call.like_inputs(1), pass_on)
        .moves(0..1)
        .synonyms(&["StopGradient"])
        .in_place()
        .overlap_safe(),
    Op::new("expose", "A copy of each input.", |call| call.like_inputs(call.inputs.len().max(1)), pass_on)
        .synonyms(&["Enter", "enter"])
        .inputs(-2)
        .outputs(-2)
        .in_place(),
    Op::new(
        "noop",
        "A copy of input 0, or an empty array if there is none.",
        |call| match call.inputs {
            [] => Ok([Array::outline(DType::Bool, Layout::nothing())].into()),
            _ => call.like_inputs(1),
        },
        pass_on,
    )
    .moves(0..1)
    .inputs(-2)
    .outputs(-2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "Switch",
        "(x, condition). Copies x to output 1 if the condition holds, else to output 0. The other output is zeros.",
        |call| Ok(Outlines::from_elem(call.like_inputs(1)?.remove(0), 2)),
        |call, outputs| {
            let taken = usize::from(iter::item::<Bool>(&call.inputs[1])?.get());
            iter::copy(&call.inputs[0], &outputs[taken])?;
            iter::fill(&outputs[1 - taken], Scalar::Int(0))
        },
    )
    .synonyms(&["if", "switch"])
    .inputs(2)
    .outputs(2)
    .in_place(),
    Op::new("Assert", "Fails if an element of input 0 is 0, and else copies it.", |call| call.like_inputs(1), assert)
        .overlap_safe(),
    Op::new(
        "check_numerics",
        "Fails with the string in input 1 if input 0 holds NaN or an infinity, and else copies it.",
        |call| call.like_inputs(1),
        check_numerics,
    )
    .inputs(2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "is_numeric_tensor",
        "Whether the input holds integers or floats.",
        |_| outline(DType::Bool, &[], Order::C),
        |call, outputs| {
            let dtype = call.inputs[0].dtype();
            iter::fill(&outputs[0], Scalar::Int((dtype.is_integer() || dtype.is_float()).into()))
        },
    )
    .in_place(),
];

/// The most bytes of a caller's message that an error quotes.
const QUOTED: usize = 4096;

fn pass_on(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    call.inputs.iter().take(outputs.len()).try_for_each(|input| input.address().map(drop))?;
    call.inputs.iter().zip(outputs).try_for_each(|(input, output)| iter::copy(input, output))
}

fn assert(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let condition = &call.inputs[0];
    if !condition.is_empty() {
        let zero = first_zero(condition, condition.dtype())?;
        ensure!(zero < 0, Argument, "the assertion failed: element {zero} of {condition} is false");
    }
    pass_on(call, outputs)
}

fn check_numerics(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let x = &call.inputs[0];
    if !x.dtype().is_float() {
        return Err(refused(x.dtype()));
    }
    with_dtype!(floats, x.dtype().compute(), T => {
        let found = iter::read(x, |values: &[T]| {
            // A loop without an exit vectorises.
            if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
                return Ok(None);
            }
            Ok(values.iter().copied().enumerate().find(|(_, value)| !value.is_finite()))
        })?;
        found.map_or(Ok(()), |(place, value)| {
            let message = call.inputs[1].string(0);
            let message = message.as_deref().unwrap_or(b"the check failed");
            let message = String::from_utf8_lossy(&message[..message.len().min(QUOTED)]);
            fail!(Argument, "{message}: element {place} of {x} is {value}")
        })
    })?;
    pass_on(call, outputs)
}
