//! The dtype in which operands meet, as NumPy 2 chooses it.

use super::Declaration;
use super::inputs::is_absent;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Integer,
    Float,
    Complex,
    Text,
}

pub fn kind(dtype: DType) -> Kind {
    match dtype {
        DType::Bool => Kind::Bool,
        DType::Utf8 => Kind::Text,
        _ if dtype.is_float() => Kind::Float,
        _ if dtype.is_complex() => Kind::Complex,
        _ => Kind::Integer,
    }
}

/// The smallest dtype that holds the values of both, or else float64 or complex128: NumPy's `promote_types`.
#[inline]
pub fn promote(a: DType, b: DType) -> Result<DType> {
    if a == b { Ok(a) } else { promote_unequal(a, b) }
}

fn promote_unequal(a: DType, b: DType) -> Result<DType> {
    use DType::*;
    ensure!(a != Utf8 && b != Utf8, DType, "no dtype holds both {a} and {b}");
    let holds = |wide: DType, narrow: DType| match (kind(wide), kind(narrow)) {
        _ if wide == narrow || narrow == Bool => true,
        (Kind::Integer, Kind::Integer) if wide.is_unsigned() && !narrow.is_unsigned() => false,
        (Kind::Complex, Kind::Float) => wide.component().width() >= narrow.width(),
        (outer, inner) => outer >= inner && wide.component().width() > narrow.component().width(),
    };
    let ascending = [Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64, C64];
    let smallest = ascending.into_iter().find(|&wide| holds(wide, a) && holds(wide, b));
    Ok(smallest.unwrap_or(if a.is_complex() || b.is_complex() { C128 } else { F64 }))
}

/// The dtype that all of `arrays` promote to. Absent ones do not count.
pub fn common<'a>(arrays: impl IntoIterator<Item = &'a Array>) -> Result<DType> {
    let mut dtypes = arrays.into_iter().filter(|array| !is_absent(array)).map(Array::dtype);
    let first = dtypes.next().unwrap_or(DType::Bool);
    dtypes.try_fold(first, promote)
}

/// The dtype of a sum or product of `dtype`: bools and small integers widen to 64 bits.
pub fn widened(dtype: DType) -> DType {
    match kind(dtype) {
        Kind::Integer if dtype.is_unsigned() => DType::U64,
        Kind::Bool | Kind::Integer => DType::I64,
        _ => dtype,
    }
}

/// The dtype of a mean or quotient of `dtype`: float64 for bools and integers.
pub fn fractional(dtype: DType) -> DType {
    if kind(dtype) < Kind::Float { DType::F64 } else { dtype }
}

/// Whether `dtype` holds the value of `literal`, up to rounding and the loss of a fraction.
pub fn holds(dtype: DType, literal: &Array) -> Result<bool> {
    if !dtype.is_integer() || !literal.dtype().is_real() {
        return Ok(true);
    }
    let value = match literal.dtype().is_float() {
        true => Some(iter::item::<f64>(literal)?).filter(|value| !value.is_nan()).map_or(i128::MAX, |x| x as i128),
        false => iter::scalar(literal)?.wide(),
    };
    let count = 1i128 << (8 * dtype.width());
    Ok(if dtype.is_unsigned() { 0..count } else { -count / 2..count / 2 }.contains(&value))
}

/// Fails unless `dtype` [`holds`] `literal`.
pub fn ensure_holds(dtype: DType, literal: &Array) -> Result<()> {
    ensure!(holds(dtype, literal)?, Argument, "{} is out of range for {dtype}", iter::scalar(literal)?);
    Ok(())
}

/// Gives each literal that `op` promotes the dtype of the arrays beside it, unless that is of a lower kind.
pub(super) fn settle_literals(op: &Declaration, inputs: &mut [Array], literals: &[bool]) -> Result<()> {
    let places = op.promoted.start..op.promoted.end.min(inputs.len()).min(literals.len());
    let arrays = || places.clone().filter(|&k| !literals[k]).map(|k| &inputs[k]);
    if arrays().count() == places.len() || arrays().all(is_absent) {
        return Ok(());
    }
    let theirs = common(arrays())?;
    for k in places.filter(|&k| literals[k]) {
        let dtype = match (kind(inputs[k].dtype()), kind(theirs)) {
            (Kind::Complex, Kind::Float) => promote(theirs, DType::C64)?,
            (own, other) if own > other || other == Kind::Text => continue,
            _ if op.takes_wide_literals && !holds(theirs, &inputs[k])? => continue,
            _ => theirs,
        };
        ensure_holds(dtype, &inputs[k])?;
        inputs[k] = iter::cast(&inputs[k], dtype)?;
    }
    Ok(())
}
