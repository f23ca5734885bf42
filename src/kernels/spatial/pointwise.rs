//! The convolution with one tap, which is a matrix product, and its weight gradient.

use super::Windows;
use crate::array::{Aliasing, Array};
use crate::error::Result;
use crate::iter;
use crate::kernels::blas::{self, Activation, Real, Stack};
use crate::kernels::matmul::Product;
use crate::layout::Span;

/// From this many cells on, an image is a product of its own in the weight gradient, which saves copying it.
const LARGE_PLANE: usize = 512;

/// The elements of `images` that the windows see, if each sees one.
pub fn sampled(windows: Windows, images: &Array) -> Result<Option<Array>> {
    let mut seen = images.clone();
    for (axis, window) in windows.into_iter().enumerate() {
        if window.kernel > 1 || window.before > 0 || window.index(window.output - 1, 0) >= window.input as isize {
            return Ok(None);
        }
        let span = Span { start: -window.before as usize, count: window.output, step: window.stride as isize };
        seen = seen.sliced(2 + axis, span)?;
    }
    Ok(Some(seen))
}

/// `[image, channel, cell]`.
fn flat(images: &Array) -> [usize; 3] {
    let shape = images.shape();
    [shape[0], shape[1], shape[2..].iter().product()]
}

/// `[1, channel, cell of any image]`, if a view can be that.
fn joined(images: &Array) -> Result<Option<Array>> {
    images.permuted(&[1, 0, 2, 3, 4])?.reshaped(&[1, images.shape()[1], images.len() / images.shape()[1]])
}

/// Sets `y` to the matrix `weights` times the channels of `x`, plus a `bias` for each row. All hold `T`.
pub fn forward<T: Real>(x: &Array, weights: &Array, bias: Option<&Array>, y: &Array) -> Result<()> {
    let multiply = |x: &Array, y: &Array| {
        let [images, channels, cells] = flat(x);
        let (filters, is_apart) = (weights.shape()[0], |input: &Array| input.aliasing(y) == Aliasing::Disjoint);
        let Some(bias) = bias else {
            return Product::new(weights.broadcast(&[images, filters, channels])?, x.clone()).write(y);
        };
        let bias = iter::reshape(bias, &[filters, 1])?.broadcast(&[filters, cells])?;
        let apart = is_apart(x) && is_apart(weights) && is_apart(&bias) && y.layout().is_injective();
        let (x, y) = (Stack::<T>::new(x)?, Stack::new(y)?);
        let (weights, bias) = (Stack::new(weights)?.matrix(0), Stack::new(&bias)?.matrix(0));
        let product = |image| blas::gemm_onto([weights, x.matrix(image)], bias, Activation::Identity, y.matrix(image));
        let cost = if apart { blas::cost::<T>(filters, channels, cells).max(1) } else { 0 };
        // SAFETY: a product writes its own image of `y`, which is apart from all else if there is a cost.
        unsafe { blas::for_each_product(images, cost, product) }
    };
    match (joined(x)?, joined(y)?) {
        (Some(x), Some(y)) => multiply(&x, &y),
        _ => iter::write_as(y, &flat(y), |y| multiply(&iter::reshape(x, &flat(x))?, y)),
    }
}

/// Sets the matrix `dw` to the gradient that `dy` gives the weights of [`forward`].
pub fn weight_gradient(x: &Array, dy: &Array, dw: &Array) -> Result<()> {
    let [images, _, cells] = flat(x);
    if cells >= LARGE_PLANE && dw.dtype() == x.dtype() && joined(dy)?.is_none() {
        let (x, dy) = (iter::reshape(x, &flat(x))?, iter::reshape(dy, &flat(dy))?);
        return (0..images as i64).try_for_each(|image| {
            let product = Product::new(dy.indexed(0, image)?, x.indexed(0, image)?.transposed());
            Product { beta: f64::from(u8::from(image > 0)).into(), ..product }.write(dw)
        });
    }
    let by_channel =
        |array: &Array| iter::reshape(&array.permuted(&[1, 0, 2, 3, 4])?, &[array.shape()[1], images * cells]);
    Product::new(by_channel(dy)?, by_channel(x)?.transposed()).write(dw)
}
