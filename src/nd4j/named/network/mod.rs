//! Layers of networks, and their gradients.

mod attention;
mod convolution;
mod normalisation;
mod recurrent;
mod windows;

use super::NamedOp;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::nd4j::Call;
use crate::ops::inputs::{absent, is_absent};

pub const LISTS: &[&[NamedOp]] = &[attention::OPS, convolution::OPS, normalisation::OPS, recurrent::OPS, windows::OPS];

/// The inputs with these numbers, in the places that a typed op has for them.
fn placed<const N: usize>(call: &Call<'_>, numbers: [Option<usize>; N]) -> Result<[Array; N]> {
    for number in numbers.into_iter().flatten() {
        ensure!(!is_absent(call.input(number)?), Shape, "input {number} is empty");
    }
    Ok(numbers.map(|number| number.map_or_else(absent, |number| call.inputs[number].clone())))
}

/// For [`placed`]: the inputs in turn, where flags announce them.
fn announced<const N: usize>(given: [bool; N]) -> [Option<usize>; N] {
    let mut numbers = 0..;
    given.map(|given| if given { numbers.next() } else { None })
}
