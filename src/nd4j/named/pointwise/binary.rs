//! Elementwise ops of two arrays. They broadcast as in NumPy, except that `[]`, `[1]` and `[1, 1]` count as scalars,
//! and do not promote: `y` is converted to the dtype of `x`.

use smallvec::smallvec;

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{Layout, broadcast_shapes};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::nd4j::numbered::formulas::{FloorMod, LogicalAnd, LogicalOr, LogicalXor, Mod};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::*;
use crate::ops::elementwise::bits::*;
use crate::ops::elementwise::comparison::*;
use crate::ops::elementwise::gradients::*;
use crate::ops::elementwise::selection::{Larger, Smaller};
use crate::ops::elementwise::transcendental::{Atan2, IGamma, IGammac};
use crate::ops::pointwise::binary_gradients::BinaryGradient;
use crate::ops::pointwise::binary_gradients::Partial::{self, Incoming, Of, Zero};
use crate::ops::pointwise::conversion::Cast;
use crate::ops::pointwise::functions::{ADD, DIVIDE, Function, MULTIPLY, SUBTRACT};
use crate::ops::pointwise::map::Map;
use crate::ops::{Outlines, execute, execute_outlined, outline};

const X: usize = 0;
const Y: usize = 1;
const NEGATED: Partial = Of(&Neg::FORMULA, &[]);
const OF_QUOTIENT: [Partial; 2] = [Of(&ReverseDivide::FORMULA, &[Y]), Of(&DivisorGradient::FORMULA, &[X, Y])];
const OF_REMAINDER: [Partial; 2] = [Incoming, Of(&ModulusGradient::FORMULA, &[X, Y])];
const OF_MAXIMUM: [Partial; 2] = [Of(&MaximumGradient::FORMULA, &[X, Y]), Of(&MaximumGradient::FORMULA, &[Y, X])];

named! {
    /// x + y.
    "add" .inputs(2) => |call| if_complex(&ADD, call).unwrap_or_else(|| arithmetic(&Add::FORMULA, call));
    /// x − y.
    "subtract" .synonyms(&["Sub", "sub"]) .inputs(2)
        => |call| if_complex(&SUBTRACT, call).unwrap_or_else(|| arithmetic(&Subtract::FORMULA, call));
    /// y − x.
    "reversesubtract" .synonyms(&["RSub"]) .inputs(2) => |call| arithmetic(&ReverseSubtract::FORMULA, call);
    /// x · y.
    "multiply" .synonyms(&["Mul"]) .inputs(2)
        => |call| if_complex(&MULTIPLY, call).unwrap_or_else(|| arithmetic(&Multiply::FORMULA, call));
    /// x / y. Integers truncate.
    "divide" .synonyms(&["Div"]) .inputs(2)
        => |call| if_complex(&DIVIDE, call).unwrap_or_else(|| quotient(&Divide::FORMULA, Y, call));
    /// y / x. Integers truncate.
    "reversedivide" .synonyms(&["RDiv"]) .inputs(2) => |call| quotient(&ReverseDivide::FORMULA, X, call);
    /// The remainder of x / y, with the sign of y.
    "floormod" .inputs(2) => |call| quotient(&FloorMod::FORMULA, Y, call);
    /// As `divide`.
    "realdiv" .synonyms(&["RealDiv"]) .inputs(2) => |call| quotient(&Divide::FORMULA, Y, call);
    /// x / y, and 0 where y is 0.
    "divide_no_nan" .inputs(2) => |call| quotient(&SafeDivide::FORMULA, Y, call);
    /// x / y, rounded down.
    "floordiv" .inputs(2) => |call| quotient(&FloorDiv::FORMULA, Y, call);
    /// x / y, rounded towards 0.
    "truncatediv" .inputs(2) => |call| quotient(&TruncateDiv::FORMULA, Y, call);
    /// The remainder of x / y, with the sign of y for floats and of x for integers.
    "mod" .inputs(2) => |call| quotient(&Mod::FORMULA, Y, call);
    /// The remainder of y / x, with the sign of y.
    "reversemod" .inputs(2) => |call| quotient(&ReverseMod::FORMULA, X, call);
    /// (x − y)².
    "squaredsubtract" .synonyms(&["squareddifference"]) .inputs(2)
        => |call| arithmetic(&SquaredSubtract::FORMULA, call);
    /// x to the power y.
    "Pow" .inputs(2) => |call| arithmetic(&Pow::FORMULA, call);
    /// The regularised lower incomplete gamma function P(x, y), for floats.
    "igamma" .inputs(2) => |call| floating(&IGamma::FORMULA, call);
    /// 1 − `igamma`(x, y).
    "igammac" .inputs(2) => |call| floating(&IGammac::FORMULA, call);
    /// The greater of x and y; y if either is NaN.
    "maximum" .inputs(2) => |call| arithmetic(&Larger::FORMULA, call);
    /// The lesser of x and y; y if either is NaN.
    "minimum" .inputs(2) => |call| arithmetic(&Smaller::FORMULA, call);
    /// The angle of the point with ordinate x and abscissa y.
    "tf_atan2" .inputs(2) => atan2;
    /// y, broadcast over x.
    "assign" .synonyms(&["copy", "set"]) .inputs(2) => assign;
    /// x == y.
    "equals" .synonyms(&["equal"]) .inputs(2) => |call| comparison(&EqualTo::FORMULA, call);
    /// x != y.
    "not_equals" .inputs(2) => |call| comparison(&NotEqualTo::FORMULA, call);
    /// x > y.
    "greater" .inputs(2) => |call| comparison(&GreaterThan::FORMULA, call);
    /// x >= y.
    "greater_equal" .inputs(2) => |call| comparison(&GreaterThanOrEqual::FORMULA, call);
    /// x < y.
    "less" .inputs(2) => |call| comparison(&LessThan::FORMULA, call);
    /// x <= y.
    "less_equal" .inputs(2) => |call| comparison(&LessThanOrEqual::FORMULA, call);
    /// x and y. Numbers are combined bit by bit, as integers.
    "boolean_and" .inputs(2) => |call| arithmetic(&LogicalAnd::FORMULA, call);
    /// As `boolean_and`, for x or y.
    "boolean_or" .inputs(2) => |call| arithmetic(&LogicalOr::FORMULA, call);
    /// As `boolean_and`, for either x or y.
    "boolean_xor" .inputs(2) => |call| arithmetic(&LogicalXor::FORMULA, call);
    /// x & y, for integers.
    "bitwise_and" .inputs(2) => |call| integral(&BitAnd::FORMULA, call);
    /// The bits that x or y has, for integers.
    "bitwise_or" .inputs(2) => |call| integral(&BitOr::FORMULA, call);
    /// x ^ y, for integers.
    "bitwise_xor" .inputs(2) => |call| integral(&BitXor::FORMULA, call);
    /// x << y, for integers. A negative count, or one beyond the width, shifts all out.
    "shift_bits" .inputs(2) => |call| integral(&ShiftLeft::FORMULA, call);
    /// As `shift_bits`, for x >> y. Signed integers keep their sign.
    "rshift_bits" .inputs(2) => |call| integral(&ShiftRight::FORMULA, call);
    /// The bits of the integer x, rotated left by y.
    "cyclic_shift_bits" .inputs(2) => |call| integral(&RotateLeft::FORMULA, call);
    /// The bits of the integer x, rotated right by y.
    "cyclic_rshift_bits" .inputs(2) => |call| integral(&RotateRight::FORMULA, call);

    "add_bp" .inputs(3) .outputs(2) => |call| gradients(call, [Incoming, Incoming]);
    "subtract_bp" .inputs(3) .outputs(2) => |call| gradients(call, [Incoming, NEGATED]);
    "reversesubtract_bp" .inputs(3) .outputs(2) => |call| gradients(call, [NEGATED, Incoming]);
    "multiply_bp" .inputs(3) .outputs(2)
        => |call| gradients(call, [Of(&Multiply::FORMULA, &[Y]), Of(&Multiply::FORMULA, &[X])]);
    "divide_bp" .inputs(3) .outputs(2) => |call| gradients(call, OF_QUOTIENT);
    "realdiv_bp" .inputs(3) .outputs(2) => |call| gradients(call, OF_QUOTIENT);
    "reversedivide_bp" .inputs(3) .outputs(2)
        => |call| gradients(call, [Of(&DivisorGradient::FORMULA, &[Y, X]), Of(&ReverseDivide::FORMULA, &[X])]);
    "floordiv_bp" .inputs(3) .outputs(2) => |call| gradients(call, [Zero, Zero]);
    "floormod_bp" .inputs(3) .outputs(2) => |call| gradients(call, OF_REMAINDER);
    "mod_bp" .inputs(3) .outputs(2) => |call| gradients(call, OF_REMAINDER);
    "reversemod_bp" .inputs(3) .outputs(2)
        => |call| gradients(call, [Of(&TruncatedModulusGradient::FORMULA, &[Y, X]), Incoming]);
    "squaredsubtract_bp" .inputs(3) .outputs(2)
        => |call| gradients(call, [&[X, Y], &[Y, X]].map(|order| Of(&SquaredDifferenceGradient::FORMULA, order)));
    "Pow_bp" .inputs(3) .outputs(2)
        => |call| gradients(call, [Of(&BaseGradient::FORMULA, &[X, Y]), Of(&ExponentGradient::FORMULA, &[X, Y])]);
    "maximum_bp" .inputs(3) .outputs(2) => |call| gradients(call, OF_MAXIMUM);
    "minimum_bp" .inputs(3) .outputs(2) => |call| gradients(call, [OF_MAXIMUM[Y], OF_MAXIMUM[X]]);
    "assign_bp" .inputs(3) .outputs(2) => |call| gradients(call, [Zero, Incoming]);
}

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

/// Java gives an integer `x` and a floating `y` a floating output, and means the arithmetic to be floating too. Nor is
/// an integer `y` cut to the width of `x` if the output is wider.
fn working_dtype(call: &Call<'_>) -> DType {
    let [x, y] = [X, Y].map(|index| call.inputs[index].dtype());
    let z = call.output(0).map_or(x, Array::dtype);
    let widens = x.is_integer() && y.is_integer() && z.is_integer() && y.width().min(z.width()) > x.width();
    if widens || (z.is_float() && y.is_float() && !x.is_float()) { z } else { x }
}

fn giving(dtype: DType, formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    execute_outlined(&Map::new(formula, working_dtype(call)), &call.inputs[..2], broadcast(call, dtype)?, call.goal)
}

fn arithmetic(formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    giving(call.inputs[X].dtype(), formula, call)
}

/// ND4J has no complex dtype, so with one an op means what it does in NumPy.
fn if_complex(function: &Function, call: &Call<'_>) -> Option<Result<Outlines>> {
    call.inputs.iter().any(|input| input.dtype().is_complex()).then(|| execute(function, call.inputs, call.goal))
}

fn floating(formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    ensure!(call.inputs[X].dtype().is_float(), DType, "x must be floating, but is {}", call.inputs[X]);
    arithmetic(formula, call)
}

fn integral(formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (call.inputs[X].dtype(), call.inputs[Y].dtype());
    ensure!(x.is_integer() && y.is_integer(), DType, "x and y must be integers, not {x} and {y}");
    arithmetic(formula, call)
}

fn quotient(formula: &'static Formula, divisor: usize, call: &Call<'_>) -> Result<Outlines> {
    ensure!(call.inputs[divisor].dtype() != DType::Bool, DType, "cannot divide by a bool array");
    arithmetic(formula, call)
}

fn comparison(formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (call.inputs[X].dtype(), call.inputs[Y].dtype());
    ensure!(x == y || call.inputs.iter().any(Array::is_empty), DType, "cannot compare {x} with {y}");
    giving(DType::Bool, formula, call)
}

fn atan2(call: &Call<'_>) -> Result<Outlines> {
    let (x, y) = (&call.inputs[X], &call.inputs[Y]);
    let dtype = call.output(0).filter(|_| !x.dtype().is_float()).unwrap_or(x).dtype();
    execute_outlined(&Map::new(&Atan2::FORMULA, dtype), &[y.clone(), x.clone()], broadcast(call, x.dtype())?, call.goal)
}

fn assign(call: &Call<'_>) -> Result<Outlines> {
    let dtype = call.inputs[X].dtype();
    execute_outlined(&Cast { dtype }, &call.inputs[1..2], broadcast(call, dtype)?, call.goal)
}

fn gradients(call: &Call<'_>, partials: [Partial; 2]) -> Result<Outlines> {
    call.run(BinaryGradient(partials))
}
