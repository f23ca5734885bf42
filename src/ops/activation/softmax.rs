//! Softmax, its logarithm, and their gradients.

use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::iter;
use crate::kernels::softmax::{log_softmax, softmax, softmax_gradient};
use crate::layout::Axes;
use crate::ops::gradient::{incoming, outline_for};
use crate::ops::{Operation, Outlines, declare, floating};

declare! {
    /// eˣ over its sum along an axis.
    Softmax "softmax(x)" .function(1) .overlap_safe() { axis: i64 = -1 }
    /// The logarithm of `softmax`.
    LogSoftmax "log_softmax(x)" .function(1) .overlap_safe() { axis: i64 = -1 }
    /// The gradient of `softmax`.
    SoftmaxGradient "softmax_gradient(x, dy)" .overlap_safe() {
        axis: i64 = -1,
        /// Of `log_softmax` instead.
        log: bool = false,
    }
}

/// The axis of the classes. A single value is a class of its own.
pub fn class_axis(axis: i64, x: &Array) -> Result<Axes> {
    if matches!((axis, x.rank()), (0 | -1, 0)) { Ok(Axes::all(0)) } else { Axes::one(axis, x.rank()) }
}

/// Sets `output` to the softmax of `x` along `axis`, or if `LOG` to its logarithm, computed in `dtype`.
pub fn normalise<const LOG: bool>(dtype: DType, x: &Array, axis: Axes, output: &Array) -> Result<()> {
    with_dtype!(floats, dtype.compute(), T => iter::transform_slices(x, output, axis, 8, |slice: &mut [T]| {
        if LOG { log_softmax(slice) } else { softmax(slice) }
        Ok(())
    }))
}

impl Operation for Softmax {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        class_axis(self.axis, &inputs[0]).and_then(|_| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        normalise::<false>(inputs[0].dtype(), &inputs[0], class_axis(self.axis, &inputs[0])?, &outputs[0])
    }
}

impl Operation for LogSoftmax {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Softmax { axis: self.axis }.shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        normalise::<true>(inputs[0].dtype(), &inputs[0], class_axis(self.axis, &inputs[0])?, &outputs[0])
    }
}

impl Operation for SoftmaxGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        class_axis(self.axis, &inputs[0]).and_then(|_| outline_for(&inputs[0], &inputs[1]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        if x.is_empty() {
            return Ok(());
        }
        let axis = class_axis(self.axis, x)?;
        let rows = axis.others().count(x.shape());
        let [x, dy, dx] = [x, &incoming(&inputs[1], x.shape())?, &outputs[0]].map(|array| array.with_last(axis));
        with_dtype!(floats, x.dtype().compute(), T => iter::map_rows([&x, &dy], &dx, rows, 12, |_, [x, dy], dx| {
            if self.log { softmax_gradient::<T, true>(x, dy, dx) } else { softmax_gradient::<T, false>(x, dy, dx) }
        }))
    }
}
