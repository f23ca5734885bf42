//! The operators of C++, Python and Rust. ND4J's ops keep the dtype of their first input; these promote as NumPy
//! does, and then run those ops.

use std::cell::Cell;

use super::elementwise::arithmetic::{FloorQuotient, FloorRest, Pow};
use super::elementwise::bits::{BitAnd, BitNot, BitOr, BitXor, ShiftLeft, ShiftRight};
use super::elementwise::comparison::{
    EqualTo, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, Not, NotEqualTo,
};
use super::{Call, Operation, Outputs, execute, registry};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, fail};
use crate::iter;
use crate::layout::{Dims, broadcast_shapes};
use crate::math::random::Generator;

/// `symbol x`, into `target` or a new array.
pub fn unary(symbol: &str, x: &Array, target: Option<&Array>) -> Result<Array> {
    let op = match symbol {
        "-" if x.dtype().is_complex() => return binary("*", x, &Array::from_slice(&[-1i8], &[])?, target),
        "-" => registry::by_name("negative")?,
        "~" if x.dtype() == DType::Bool => &Not::FORMULA,
        "~" => &BitNot::FORMULA,
        _ => fail!(Argument, "unknown operator \"{symbol}\" for one operand"),
    };
    ensure_takes(symbol, x.dtype())?;
    ensure_holds(target, x.dtype())?;
    run(op, std::slice::from_ref(x), target)
}

/// `x symbol y`, into `target` or a new array.
pub fn binary(symbol: &str, x: &Array, y: &Array, target: Option<&Array>) -> Result<Array> {
    let (op, compares): (&dyn Operation, _) = match symbol {
        "+" => (registry::by_name("add")?, false),
        "-" => (registry::by_name("subtract")?, false),
        "*" => (registry::by_name("multiply")?, false),
        "/" => (registry::by_name("divide")?, false),
        "@" => (registry::by_name("matmul")?, false),
        "//" => (&FloorQuotient::FORMULA, false),
        "%" => (&FloorRest::FORMULA, false),
        "**" => (&Pow::FORMULA, false),
        "&" => (&BitAnd::FORMULA, false),
        "|" => (&BitOr::FORMULA, false),
        "^" => (&BitXor::FORMULA, false),
        "<<" => (&ShiftLeft::FORMULA, false),
        ">>" => (&ShiftRight::FORMULA, false),
        "==" => (&EqualTo::FORMULA, true),
        "!=" => (&NotEqualTo::FORMULA, true),
        "<" => (&LessThan::FORMULA, true),
        "<=" => (&LessThanOrEqual::FORMULA, true),
        ">" => (&GreaterThan::FORMULA, true),
        ">=" => (&GreaterThanOrEqual::FORMULA, true),
        _ => fail!(Argument, "unknown operator \"{symbol}\""),
    };
    ensure_takes(symbol, x.dtype()).and(ensure_takes(symbol, y.dtype()))?;
    let dtype = match (symbol, common_dtype(x, y)?) {
        ("/", dtype) if kind(dtype) < Kind::Float => DType::F64,
        ("//" | "%" | "**" | "<<" | ">>", DType::Bool) => DType::I8,
        (_, dtype) => dtype,
    };
    ensure_takes(symbol, dtype)?;
    ensure_holds(target, if compares { DType::Bool } else { dtype })?;
    let operands = [iter::cast(x, dtype)?, iter::cast(y, dtype)?];
    if symbol == "@" { product(op, operands, target) } else { run(op, &operands, target) }
}

fn run(op: &dyn Operation, inputs: &[Array], target: Option<&Array>) -> Result<Array> {
    let unused = Cell::new(Generator::new(1, 1));
    let call = Call { inputs, ints: &[], floats: &[], bools: &[], dtypes: &[], generator: &unused };
    Ok(execute(op, &call, Outputs { supplied: &[target.cloned()], ..Outputs::default() })?.swap_remove(0))
}

/// NumPy's `matmul`: a vector is a row on the left and a column on the right, and the leading axes broadcast.
fn product(matmul: &dyn Operation, [x, y]: [Array; 2], target: Option<&Array>) -> Result<Array> {
    ensure!(x.rank() > 0 && y.rank() > 0, Shape, "@ takes no scalars, but was given {x} and {y}");
    let left = if x.rank() == 1 { iter::reshape(&x, &[1, x.len()])? } else { x.clone() };
    let right = if y.rank() == 1 { iter::reshape(&y, &[y.len(), 1])? } else { y.clone() };
    let ((x_lead, x_matrix), (y_lead, y_matrix)) =
        (left.shape().split_at(left.rank() - 2), right.shape().split_at(right.rank() - 2));
    let mut shape: Dims = broadcast_shapes(x_lead, y_lead).within("@")?;
    let stacks = [left.broadcast(&[&shape, x_matrix].concat())?, right.broadcast(&[&shape, y_matrix].concat())?];
    shape.extend((x.rank() > 1).then_some(x_matrix[0]).into_iter().chain((y.rank() > 1).then_some(y_matrix[1])));
    let result = iter::reshape(&run(matmul, &stacks, None)?, &shape)?;
    let Some(target) = target else { return Ok(result) };
    ensure!(target.shape() == &shape[..], Shape, "@: the result has shape {shape:?}, but the array given is {target}");
    iter::copy(&result, target).map(|()| target.clone())
}

fn ensure_takes(symbol: &str, dtype: DType) -> Result<()> {
    let takes = match symbol {
        "&" | "|" | "^" | "~" | "<<" | ">>" => dtype.is_integer() || dtype == DType::Bool,
        "+" | "-" | "*" | "/" | "@" => dtype != DType::Utf8,
        _ => dtype.is_real(),
    };
    ensure!(takes, DType, "{symbol} does not take {dtype}");
    Ok(())
}

/// Keeps `integers += floats` from dropping the fractions in silence.
fn ensure_holds(target: Option<&Array>, result: DType) -> Result<()> {
    let holder = target.map_or(result, Array::dtype);
    ensure!(kind(holder) >= kind(result), DType, "the result is {result}, which a {holder} array cannot hold");
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Bool,
    Integer,
    Float,
    Complex,
}

fn kind(dtype: DType) -> Kind {
    match dtype {
        DType::Bool => Kind::Bool,
        _ if dtype.is_float() => Kind::Float,
        _ if dtype.is_complex() => Kind::Complex,
        _ => Kind::Integer,
    }
}

/// The dtype that `x` and `y` are combined in. An operand of rank 0 beside one of higher rank counts as a literal.
fn common_dtype(x: &Array, y: &Array) -> Result<DType> {
    let (literal, dtype) = match (x.rank(), y.rank()) {
        _ if x.dtype() == y.dtype() => return Ok(x.dtype()),
        (0, 1..) => (x, y.dtype()),
        (1.., 0) => (y, x.dtype()),
        _ => return Ok(promote(x.dtype(), y.dtype())),
    };
    Ok(match (kind(literal.dtype()), kind(dtype)) {
        (Kind::Integer, Kind::Integer) if !is_within(literal, dtype)? => promote(dtype, literal.dtype()),
        (Kind::Complex, Kind::Float) => promote(dtype, DType::C64),
        (theirs, ours) if theirs <= ours => dtype,
        _ => promote(dtype, literal.dtype()),
    })
}

/// Whether the integer type `dtype` holds the integer `literal`.
fn is_within(literal: &Array, dtype: DType) -> Result<bool> {
    let value = match literal.dtype().is_unsigned() {
        true => i128::from(iter::item::<u64>(literal)?),
        false => i128::from(iter::item::<i64>(literal)?),
    };
    let count = 1i128 << (8 * dtype.width());
    Ok(if dtype.is_unsigned() { 0..count } else { -count / 2..count / 2 }.contains(&value))
}

/// The smallest dtype that holds the values of both, or else float64 or complex128: NumPy's `promote_types`.
fn promote(a: DType, b: DType) -> DType {
    use DType::*;
    let holds = |wide: DType, narrow: DType| match (kind(wide), kind(narrow)) {
        _ if wide == narrow || narrow == Bool => true,
        (Kind::Integer, Kind::Integer) if wide.is_unsigned() && !narrow.is_unsigned() => false,
        (Kind::Complex, Kind::Float) => wide.component().width() >= narrow.width(),
        (outer, inner) => outer >= inner && wide.component().width() > narrow.component().width(),
    };
    let ascending = [Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64, C64];
    let smallest = ascending.into_iter().find(|&wide| holds(wide, a) && holds(wide, b));
    smallest.unwrap_or(if a.is_complex() || b.is_complex() { C128 } else { F64 })
}
