//! The cross product.

use std::ops::{Mul, Sub};

use crate::array::Array;
use crate::dtype::{DType, Element, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::{Axes, broadcast_shapes, resolve_axis};
use crate::ops::promotion::common;
use crate::ops::{Operation, Outlines, declare, outline};
use crate::{iter, runtime};

declare! {
    /// The cross products of vectors of 3 elements. The other axes broadcast.
    Cross "cross(x1, x2)" .function(0) .promotes(0..2) {
        /// The axis of the vectors, in each input and in the result.
        axis: i64 = -1,
    }
}

impl Cross {
    /// `array` with its vectors along the last axis.
    fn vectors(&self, array: &Array) -> Result<Array> {
        let axis = Axes::one(self.axis, array.rank())?;
        ensure!(axis.count(array.shape()) == 3, Shape, "axis {} of {array} must have size 3", self.axis);
        Ok(array.with_last(axis))
    }
}

impl Operation for Cross {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = common(inputs)?;
        if matches!(dtype, DType::Bool | DType::Utf8) {
            return Err(refused(dtype));
        }
        let mut shape = broadcast_shapes(self.vectors(&inputs[0])?.shape(), self.vectors(&inputs[1])?.shape())?;
        let axis = resolve_axis(self.axis, shape.len())?;
        shape[axis..].rotate_right(1);
        outline(dtype, &shape, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let output = &self.vectors(&outputs[0])?;
        let stretched = |input: &Array| self.vectors(input)?.broadcast(output.shape());
        let factors = [&stretched(&inputs[0])?, &stretched(&inputs[1])?];
        match common(inputs)?.compute() {
            dtype if dtype.is_complex() => with_dtype!(complex, dtype, T => cross::<T>(factors, output)),
            dtype => with_dtype!(numbers, dtype, T => cross::<T>(factors, output)),
        }
    }
}

fn cross<T: Element + Mul<Output = T> + Sub<Output = T>>(factors: [&Array; 2], output: &Array) -> Result<()> {
    iter::write(factors, output, |factors: [&[T]; 2], products: &mut [T]| {
        runtime::split_mut(products.as_chunks_mut().0, 1, 8, |first, products| {
            let [a, b] = factors.map(|factor| &factor.as_chunks::<3>().0[first..]);
            for (product, (a, b)) in products.iter_mut().zip(a.iter().zip(b)) {
                *product = [(1, 2), (2, 0), (0, 1)].map(|(j, k)| a[j] * b[k] - a[k] * b[j]);
            }
            Ok(())
        })
    })
}
