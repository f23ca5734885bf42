//! The checks and the small steps that every layer applies to its operands.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::matmul::Product;
use crate::layout::{Axes, Dims};
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::inputs::is_absent;
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Outlines, like};

/// The dtype of `source`, which the results get and which must be floating. The `inputs` must be real.
pub fn result_dtype(source: &Array, name: &str, inputs: &[Array]) -> Result<DType> {
    ensure!(source.dtype().is_float(), DType, "{name} must be floating, not {}", source.dtype());
    expect_real(inputs).map(|()| source.dtype())
}

pub fn expect_real(inputs: &[Array]) -> Result<()> {
    for input in inputs.iter().filter(|input| !is_absent(input)) {
        ensure!(input.dtype().is_real(), DType, "an input must hold real numbers, but is {input}");
    }
    Ok(())
}

/// The dtype of the first of `inputs`, all of which must be floating.
pub fn floating_dtype(inputs: &[Array]) -> Result<DType> {
    for (_, input) in inputs.iter().enumerate().filter(|&(index, input)| index == 0 || !is_absent(input)) {
        ensure!(input.dtype().is_float(), DType, "an input must be floating, but is {input}");
    }
    Ok(inputs[0].dtype())
}

/// A floating `dtype` that was asked for, to which any real inputs are converted; or else [`floating_dtype`].
pub fn chosen_dtype(dtype: Option<DType>, inputs: &[Array]) -> Result<DType> {
    let Some(dtype) = dtype else { return floating_dtype(inputs) };
    ensure!(dtype.is_float(), DType, "the result must be floating, not {dtype}");
    expect_real(inputs).map(|()| dtype)
}

/// The sizes of `array`, which must have rank `N`.
pub fn sizes<const N: usize>(array: &Array, name: &str) -> Result<[usize; N]> {
    ensure!(array.rank() == N, Shape, "{name} must have rank {N}, but is {array}");
    Ok(std::array::from_fn(|axis| array.shape()[axis]))
}

/// Fails unless `array` has `shape`.
pub fn expect_shape(array: &Array, name: &str, shape: &[usize]) -> Result<()> {
    let fits = array.shape() == shape && !array.layout().is_nothing();
    ensure!(fits, Shape, "{name} must have shape {shape:?}, but is {array}");
    Ok(())
}

/// Fails unless `array` has `len` elements, along at most two axes.
pub fn expect_vector(array: &Array, name: &str, len: usize) -> Result<()> {
    ensure!(array.len() == len && array.rank() <= 2, Shape, "{name} must be a vector of {len}, but is {array}");
    Ok(())
}

/// The outputs that are the gradients of `inputs`. An absent one has none.
pub fn gradients<'a>(inputs: impl IntoIterator<Item = &'a Array>, dtype: DType) -> Result<Outlines> {
    inputs.into_iter().filter(|input| !is_absent(input)).map(|input| like(input, dtype)).collect()
}

/// Sets `c` to `alpha a b`, computed in `dtype`.
pub fn multiply(dtype: DType, alpha: f64, a: &Array, b: &Array, c: &Array) -> Result<()> {
    Product { alpha: alpha.into(), ..Product::new(iter::cast(a, dtype)?, iter::cast(b, dtype)?) }.write(c)
}

/// Adds `terms`, broadcast, to `sums`.
pub fn add(terms: &Array, sums: &Array) -> Result<()> {
    Add::FORMULA.apply(sums.dtype(), &Params::NONE, &[sums, terms], sums)
}

/// Adds the vector `bias` along `axis` of `sums`.
pub fn add_along(bias: &Array, axis: usize, sums: &Array) -> Result<()> {
    let mut shape = Dims::from_elem(1, sums.rank());
    shape[axis] = bias.len();
    add(&iter::reshape(bias, &shape)?, sums)
}

/// The gradient of [`add_along`]: sets the vector `output` to the sums of `terms` over all axes but `axis`.
pub fn sum_along(terms: &Array, axis: usize, output: &Array) -> Result<()> {
    let axes = Axes::matching(terms.rank(), |other| other != axis);
    Steps::of(terms.dtype()).write_reduced(SUM, &[terms], axes, output)
}
