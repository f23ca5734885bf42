//! Inputs that are optional, or that hold indices.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::Layout;

/// What holds the place of an optional input that is left out before one that is given.
pub fn absent() -> Array {
    Array::outline(DType::Bool, Layout::nothing())
}

pub fn is_absent(input: &Array) -> bool {
    input.layout().is_nothing() && input.dtype() == DType::Bool
}

/// Input number `index`, unless it was left out.
pub fn optional(inputs: &[Array], index: usize) -> Option<&Array> {
    inputs.get(index).filter(|input| !is_absent(input))
}

/// The values of `input`, which holds whole numbers, perhaps as floats. Errors call it `name`.
pub fn whole_numbers(input: &Array, name: impl std::fmt::Display) -> Result<Vec<i64>> {
    if input.dtype().is_float() {
        let fraction = iter::to_vec::<f64>(input)?.into_iter().find(|value| value.fract() != 0.0);
        if let Some(value) = fraction {
            fail!(Argument, "{name} must hold whole numbers, not {value}");
        }
    } else {
        ensure!(input.dtype().is_integer() || input.is_empty(), DType, "{name} must hold integers, but is {input}");
    }
    iter::to_vec(input)
}
