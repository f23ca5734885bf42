//! Elementwise ops of two arrays. They broadcast as in NumPy, except that `[]`, `[1]` and `[1, 1]` count as scalars,
//! and do not promote: `y` is converted to the dtype of `x`.

use smallvec::smallvec;

use super::Op;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::layout::{Layout, broadcast_shapes};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Add, Divide, FloorMod, Multiply, ReverseDivide, ReverseSubtract, Subtract};
use crate::ops::elementwise::comparison::{
    EqualTo, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, NotEqualTo,
};
use crate::ops::elementwise::selection::{MaxPairwise, MinPairwise};
use crate::ops::elementwise::transcendental::Atan2;
use crate::ops::{Call, Outlines, outline};

macro_rules! binary {
    ($name:literal, $summary:literal, $shapes:ident, $formula:ident) => {
        binary!($name, $summary, $shapes, |call, outputs| apply(
            &$formula::FORMULA,
            &call.inputs[0],
            &call.inputs[1],
            &outputs[0]
        ))
    };
    ($name:literal, $summary:literal, $shapes:ident, $run:expr) => {
        Op::new($name, $summary, $shapes, $run).inputs(2).overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    binary!("add", "x + y.", arithmetic, Add),
    binary!("subtract", "x − y.", arithmetic, Subtract).synonyms(&["Sub", "sub"]),
    binary!("reversesubtract", "y − x.", arithmetic, ReverseSubtract).synonyms(&["RSub"]),
    binary!("multiply", "x · y.", arithmetic, Multiply).synonyms(&["Mul"]),
    binary!("divide", "x / y. Integers truncate.", quotient, Divide).synonyms(&["Div"]),
    binary!("reversedivide", "y / x. Integers truncate.", reverse_quotient, ReverseDivide).synonyms(&["RDiv"]),
    binary!("floormod", "The remainder of x / y, with the sign of y.", quotient, FloorMod),
    binary!("maximum", "The greater of x and y; y if either is NaN.", arithmetic, MaxPairwise),
    binary!("minimum", "The lesser of x and y; y if either is NaN.", arithmetic, MinPairwise),
    binary!("tf_atan2", "The angle of the point with ordinate x and abscissa y.", arithmetic, self::atan2),
    binary!("assign", "y, broadcast over x.", arithmetic, self::assign).synonyms(&["copy", "set"]),
    binary!("equals", "x == y.", comparison, EqualTo).synonyms(&["equal"]),
    binary!("not_equals", "x != y.", comparison, NotEqualTo),
    binary!("greater", "x > y.", comparison, GreaterThan),
    binary!("greater_equal", "x >= y.", comparison, GreaterThanOrEqual),
    binary!("less", "x < y.", comparison, LessThan),
    binary!("less_equal", "x <= y.", comparison, LessThanOrEqual),
];

fn broadcast(call: &Call<'_>, dtype: DType) -> Result<Outlines> {
    let (x, y) = (call.inputs[0].layout(), call.inputs[1].layout());
    if x.is_nothing() || y.is_nothing() {
        return Ok(smallvec![Array::outline(dtype, Layout::nothing())]);
    }
    let is_scalar = |layout: &Layout| layout.len() == 1 && layout.rank() <= 2;
    match (is_scalar(x), is_scalar(y)) {
        (false, true) if !x.is_empty() => outline(dtype, x.shape(), x.order()),
        (true, false) if !y.is_empty() => outline(dtype, y.shape(), y.order()),
        _ => outline(dtype, &broadcast_shapes(x.shape(), y.shape())?, if y.rank() > x.rank() { y } else { x }.order()),
    }
}

fn arithmetic(call: &Call<'_>) -> Result<Outlines> {
    broadcast(call, call.inputs[0].dtype())
}

fn dividing_by(divisor: &Array, call: &Call<'_>) -> Result<Outlines> {
    ensure!(divisor.dtype() != DType::Bool, DType, "cannot divide by a bool array");
    arithmetic(call)
}

fn quotient(call: &Call<'_>) -> Result<Outlines> {
    dividing_by(&call.inputs[1], call)
}

fn reverse_quotient(call: &Call<'_>) -> Result<Outlines> {
    dividing_by(&call.inputs[0], call)
}

fn comparison(call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (call.inputs[0].dtype(), call.inputs[1].dtype());
    ensure!(x == y || call.inputs.iter().any(Array::is_empty), DType, "cannot compare {x} with {y}");
    broadcast(call, DType::Bool)
}

/// Java gives an integer `x` and a floating `y` a floating output, and means the arithmetic to be floating too.
fn working_dtype(x: &Array, y: &Array, z: &Array) -> DType {
    if z.dtype().is_float() && y.dtype().is_float() && !x.dtype().is_float() { z.dtype() } else { x.dtype() }
}

fn apply(formula: &Formula, x: &Array, y: &Array, z: &Array) -> Result<()> {
    if z.is_empty() { Ok(()) } else { formula.apply(working_dtype(x, y, z), &Params::NONE, &[x, y], z) }
}

fn atan2(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, y, z) = (&call.inputs[0], &call.inputs[1], &outputs[0]);
    let dtype = if x.dtype().is_float() { x.dtype() } else { z.dtype() };
    if z.is_empty() { Ok(()) } else { Atan2::FORMULA.apply(dtype, &Params::NONE, &[y, x], z) }
}

fn assign(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() { Ok(()) } else { iter::copy(&call.inputs[1], &outputs[0]) }
}
