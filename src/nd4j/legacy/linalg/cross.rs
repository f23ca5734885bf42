//! The cross product.

use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::math::Number;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::{iter, runtime};

pub const OPS: &[Op] = &[Op::new(
    "cross",
    "The cross products of the vectors along the last axis, of size 3, of two inputs of one shape, in the dtype of \
     the first.",
    shape,
    |call, outputs| with_dtype!(numbers, call.inputs[0].dtype().compute(), T => cross::<T>(call.inputs, &outputs[0])),
)
.inputs(2)];

fn shape(call: &Call<'_>) -> Result<Outlines> {
    let (a, b, dtype) = (&call.inputs[0], &call.inputs[1], call.inputs[0].dtype());
    let fits = a.layout().same_shape(b.layout()) && a.shape().last() == Some(&3);
    ensure!(fits, Shape, "the inputs need one shape that ends in 3, but are {a} and {b}");
    let converts = dtype == b.dtype() || dtype.is_float() || a.is_empty();
    ensure!(converts, DType, "{b} would lose values in the dtype of {a}");
    if dtype == DType::Bool { Err(refused(dtype)) } else { call.like_first(dtype) }
}

fn cross<T: Number>(inputs: &[Array], output: &Array) -> Result<()> {
    iter::write([&inputs[0], &inputs[1]], output, |factors: [&[T]; 2], products: &mut [T]| {
        runtime::split_mut(products.as_chunks_mut().0, 1, 8, |first, products| {
            let [a, b] = factors.map(|factor| &factor.as_chunks::<3>().0[first..]);
            for (product, (a, b)) in products.iter_mut().zip(a.iter().zip(b)) {
                *product = [(1, 2), (2, 0), (0, 1)].map(|(j, k)| a[j] * b[k] - a[k] * b[j]);
            }
            Ok(())
        })
    })
}
