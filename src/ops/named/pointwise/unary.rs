//! Elementwise ops of one array.

use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter::{Params, scalar};
use crate::math::Cast;
use crate::ops::elementwise::arithmetic::{Floor, Rint, Square};
use crate::ops::elementwise::bits::BitNot;
use crate::ops::elementwise::comparison::Not;
use crate::ops::elementwise::selection::ClipByValue;
use crate::ops::elementwise::transcendental::Log1p;
use crate::ops::named::Op;
use crate::ops::named::gradient::like_each;
use crate::ops::steps::Steps;
use crate::ops::{Call, Operation, Outlines};

/// An op that is one formula of its input. Integers give float32 if the formula needs floats.
macro_rules! unary {
    ($name:literal, $summary:literal, $formula:ident) => {
        Op::new(
            $name,
            $summary,
            |call| $formula::FORMULA.shapes(call),
            |call, outputs| $formula::FORMULA.run(call, outputs),
        )
        .in_place()
        .overlap_safe()
    };
}

pub(in crate::ops::named) use unary;

pub const OPS: &[Op] = &[
    unary!("Floor", "x, rounded down.", Floor).synonyms(&["floor"]),
    unary!("rint", "x, rounded to the nearest integer, halves to even.", Rint),
    unary!("square", "x².", Square),
    unary!("Log1p", "ln(1 + x).", Log1p).synonyms(&["log1p"]),
    unary!("boolean_not", "Whether x is false, or 0.", Not),
    Op::new("toggle_bits", "Each integer input with all its bits inverted.", integral, |call, outputs| {
        call.inputs.iter().zip(outputs).try_for_each(|(x, z)| Steps::of(x.dtype()).write(&BitNot::FORMULA, &[x], z))
    })
    .inputs(-1)
    .outputs(-1)
    .in_place(),
    Op::new(
        "clipbyvalue",
        "x, kept between t0 and t1, or else between the scalar inputs 1 and 2.",
        |call| bounds(call).and_then(|_| real(call)),
        |call, outputs| {
            let x = &call.inputs[0];
            ClipByValue::FORMULA.apply(x.dtype(), &bounds(call)?, &[x], &outputs[0])
        },
    )
    .synonyms(&["ClipByValue"])
    .inputs(-2)
    .floats(-2)
    .in_place()
    .overlap_safe(),
];

/// An output like input 0, which must be real.
pub fn real(call: &Call<'_>) -> Result<Outlines> {
    like_each(std::slice::from_ref(call.input(0)?))
}

fn integral(call: &Call<'_>) -> Result<Outlines> {
    for input in call.inputs {
        ensure!(input.dtype().is_integer(), DType, "an input must hold integers, but is {input}");
    }
    like_each(call.inputs)
}

fn bounds(call: &Call<'_>) -> Result<Params> {
    let mut params = Params::NONE;
    [params.values[0], params.values[1]] = match *call.floats {
        [low, high, ..] => [Scalar::Float(low), Scalar::Float(high)],
        _ => [scalar(call.input(1)?)?, scalar(call.input(2)?)?],
    };
    let [low, high, ..] = params.values.map(f64::from_scalar);
    ensure!(low <= high, Argument, "the lower bound {low} is not below the upper bound {high}");
    Ok(params)
}
