//! Elementwise ops of two arrays. They broadcast as in NumPy, except that `[]`, `[1]` and `[1, 1]` count as scalars,
//! and do not promote: `y` is converted to the dtype of `x`.

use smallvec::smallvec;

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::layout::{Layout, broadcast_shapes};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{
    Add, Divide, FloorDiv, FloorMod, LogicalAnd, LogicalOr, LogicalXor, Mod, Multiply, Pow, ReverseDivide, ReverseMod,
    ReverseSubtract, SafeDivide, SquaredSubtract, Subtract, TruncateDiv,
};
use crate::ops::elementwise::bits::{BitAnd, BitOr, BitXor, RotateLeft, RotateRight, ShiftLeft, ShiftRight};
use crate::ops::elementwise::comparison::{
    EqualTo, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, NotEqualTo,
};
use crate::ops::elementwise::selection::{MaxPairwise, MinPairwise};
use crate::ops::elementwise::transcendental::{Atan2, IGamma, IGammac};
use crate::ops::named::Op;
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
    binary!("realdiv", "As `divide`.", quotient, Divide).synonyms(&["RealDiv"]),
    binary!("divide_no_nan", "x / y, and 0 where y is 0.", quotient, SafeDivide),
    binary!("floordiv", "x / y, rounded down.", quotient, FloorDiv),
    binary!("truncatediv", "x / y, rounded towards 0.", quotient, TruncateDiv),
    binary!("mod", "The remainder of x / y, with the sign of y for floats and of x for integers.", quotient, Mod),
    binary!("reversemod", "The remainder of y / x, with the sign of y.", reverse_quotient, ReverseMod),
    binary!("squaredsubtract", "(x − y)².", arithmetic, SquaredSubtract).synonyms(&["squareddifference"]),
    binary!("Pow", "x to the power y.", arithmetic, Pow),
    binary!("igamma", "The regularised lower incomplete gamma function P(x, y), for floats.", floating, IGamma),
    binary!("igammac", "1 − `igamma`(x, y).", floating, IGammac),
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
    binary!("boolean_and", "x and y. Numbers are combined bit by bit, as integers.", arithmetic, LogicalAnd),
    binary!("boolean_or", "As `boolean_and`, for x or y.", arithmetic, LogicalOr),
    binary!("boolean_xor", "As `boolean_and`, for either x or y.", arithmetic, LogicalXor),
    binary!("bitwise_and", "x & y, for integers.", integral, BitAnd),
    binary!("bitwise_or", "The bits that x or y has, for integers.", integral, BitOr),
    binary!("bitwise_xor", "x ^ y, for integers.", integral, BitXor),
    binary!(
        "shift_bits",
        "x << y, for integers. A negative count, or one beyond the width, shifts all out.",
        integral,
        ShiftLeft
    ),
    binary!("rshift_bits", "As `shift_bits`, for x >> y. Signed integers keep their sign.", integral, ShiftRight),
    binary!("cyclic_shift_bits", "The bits of the integer x, rotated left by y.", integral, RotateLeft),
    binary!("cyclic_rshift_bits", "The bits of the integer x, rotated right by y.", integral, RotateRight),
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

pub(super) fn arithmetic(call: &Call<'_>) -> Result<Outlines> {
    broadcast(call, call.inputs[0].dtype())
}

fn floating(call: &Call<'_>) -> Result<Outlines> {
    ensure!(call.inputs[0].dtype().is_float(), DType, "x must be floating, but is {}", call.inputs[0]);
    arithmetic(call)
}

fn integral(call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (call.inputs[0].dtype(), call.inputs[1].dtype());
    ensure!(x.is_integer() && y.is_integer(), DType, "x and y must be integers, not {x} and {y}");
    arithmetic(call)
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

/// Java gives an integer `x` and a floating `y` a floating output, and means the arithmetic to be floating too. Nor is
/// an integer `y` cut to the width of `x` if the output is wider.
fn working_dtype(x: &Array, y: &Array, z: &Array) -> DType {
    let [x, y, z] = [x, y, z].map(Array::dtype);
    let widens = x.is_integer() && y.is_integer() && z.is_integer() && y.width().min(z.width()) > x.width();
    if widens || (z.is_float() && y.is_float() && !x.is_float()) { z } else { x }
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
