//! Running sums and products, and their gradients.

use std::num::Wrapping;

use super::spanned;
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::scan::Scan;
use crate::layout::{Axes, Dims, Order, Span};
use crate::ops::gradient::{incoming, outline_for};
use crate::ops::promotion::widened;
use crate::ops::{Ints, Operation, Outlines, declare, outline, outline_like, real};

declare! {
    /// Running sums, with the dtypes of `sum`. Several axes are walked in row-major order.
    CumulativeSum "cumulative_sum(x)" .function(1) .overlap_safe() {
        /// Only a vector needs none.
        axis: Option<Ints> = None,
        dtype: Option<DType> = None,
        /// Puts the sum of no elements first.
        include_initial: bool = false,
        /// Leaves each element out of its own sum.
        exclusive: bool = false,
        /// Starts at the end.
        reverse: bool = false,
    }
    /// As `cumulative_sum`, for products.
    CumulativeProd "cumulative_prod(x)" .function(1) .overlap_safe() {
        axis: Option<Ints> = None,
        dtype: Option<DType> = None,
        include_initial: bool = false,
        exclusive: bool = false,
        reverse: bool = false,
    }
    /// The gradient of `cumulative_sum`.
    CumulativeGradient "cumulative_gradient(x, dy)" {
        axis: Option<Ints> = None,
        exclusive: bool = false,
        reverse: bool = false,
        /// Of `cumulative_prod` instead.
        product: bool = false,
    }
}

macro_rules! scans {
    ($($op:ident $product:literal),*) => {$(
        impl Operation for $op {
            fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
                let x = &inputs[0];
                let dtype = self.dtype.unwrap_or(widened(x.dtype()));
                ensure!(self.axis.is_some() || x.rank() <= 1, Argument, "{x} needs an axis");
                ensure!(dtype.is_real(), DType, "the result cannot be {dtype}");
                let axes = real(x).and_then(|_| spanned(&self.axis, x))?;
                if !self.include_initial {
                    return outline_like(x, dtype);
                }
                let is_plain = axes.iter().count() == 1 && !self.exclusive && !self.reverse;
                ensure!(is_plain, Argument, "include_initial takes one axis, and neither exclusive nor reverse");
                let shape: Dims = (0..x.rank()).map(|k| x.shape()[k] + usize::from(axes.contains(k))).collect();
                outline(dtype, &shape, x.layout().order())
            }

            fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
                let x = &iter::cast(&inputs[0], self.dtype.unwrap_or(inputs[0].dtype()))?;
                let axes = spanned(&self.axis, x)?;
                let scan = Scan { exclusive: self.exclusive, reverse: self.reverse };
                let Some(axis) = axes.iter().next().filter(|_| self.include_initial) else {
                    return accumulate::<$product>(scan, axes, x, &outputs[0]);
                };
                accumulate::<$product>(scan, axes, x, &outputs[0].sliced(axis, Span::run(1, x.shape()[axis]))?)?;
                iter::fill(&outputs[0].sliced(axis, Span::run(0, 1))?, Scalar::Int($product.into()))
            }
        }
    )*};
}

scans!(CumulativeSum false, CumulativeProd true);

fn accumulate<const PRODUCT: bool>(scan: Scan, axes: Axes, x: &Array, z: &Array) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let len = axes.count(x.shape());
    // Along one axis, whole rows of the axes that lie closer in memory are added at once.
    let (x, z, columns) = match axes.iter().next().filter(|_| axes.iter().count() == 1) {
        Some(axis) if x.layout().order() == Order::F => {
            (x.transposed(), z.transposed(), x.shape()[..axis].iter().product())
        }
        Some(axis) => (x.clone(), z.clone(), x.shape()[axis + 1..].iter().product()),
        None => (x.with_last(axes), z.with_last(axes), 1),
    };
    let matrices = x.len() / (len * columns);
    let dtype = if x.dtype().is_float() { x.dtype().compute() } else { DType::I64 };
    with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>], dtype, T => {
        iter::map_rows([&x], &z, matrices, 4, |_, [x], z| scan.run::<T, PRODUCT>(x, z, columns))
    })
}

impl Operation for CumulativeGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dy = &inputs[usize::from(!inputs[0].is_empty())];
        spanned(&self.axis, &inputs[0]).and_then(|_| outline_for(&inputs[0], dy))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        if x.is_empty() {
            return Ok(());
        }
        let axes = spanned(&self.axis, x)?;
        let dy = &incoming(&inputs[1], x.shape())?;
        let scan = Scan { exclusive: self.exclusive, reverse: self.reverse };
        if !self.product {
            return accumulate::<false>(Scan { reverse: !scan.reverse, ..scan }, axes, dy, &outputs[0]);
        }
        let rows = axes.others().count(x.shape());
        let [x, dy, dx] = [x, dy, &outputs[0]].map(|array| array.with_last(axes));
        with_dtype!(floats, x.dtype().compute(), T => {
            iter::map_rows([&x, &dy], &dx, rows, 12, |_, [x, dy], dx| scan.product_gradient::<T>(x, dy, dx))
        })
    }
}
