//! The checks and the small steps that every layer applies to its operands.

use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::matmul::Product;
use crate::layout::{Axes, Dims};
use crate::nd4j::Call;
use crate::ops::Outlines;
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::like;
use crate::ops::steps::{SUM, Steps};

/// The dtype of input number `index`, which the results get and which must be floating. The others must be real.
pub fn result_dtype(call: &Call<'_>, index: usize) -> Result<DType> {
    let dtype = call.input(index)?.dtype();
    ensure!(dtype.is_float(), DType, "input {index} must be floating, not {dtype}");
    for (index, input) in call.inputs.iter().enumerate() {
        ensure!(input.dtype().is_real(), DType, "input {index} must hold real numbers, not {}", input.dtype());
    }
    Ok(dtype)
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

/// The outputs that are the gradients of `inputs`.
pub fn gradients<'a>(inputs: impl IntoIterator<Item = &'a Array>, dtype: DType) -> Result<Outlines> {
    inputs.into_iter().map(|input| like(input, dtype)).collect()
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

/// Sets each of `outputs` to its input, as an op that works in place must if it is given other outputs.
pub fn carry_over(inputs: &[Array], outputs: &[Array]) -> Result<()> {
    let moved = |(input, output): &(&Array, &Array)| {
        !input.is_empty() && (input.aliasing(output) != Aliasing::Identical || input.dtype() != output.dtype())
    };
    let pairs = || inputs.iter().zip(outputs).filter(moved);
    let copies = pairs().map(|(input, _)| iter::temporary(input, input.dtype(), input.layout().order()));
    copies.collect::<Result<Vec<_>>>()?.iter().zip(pairs()).try_for_each(|(copy, (_, output))| iter::copy(copy, output))
}
