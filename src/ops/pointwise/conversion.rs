//! Copies, and conversions of values and of bits to another dtype.

use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Dims, Order};
use crate::math::cast::converter;
use crate::ops::{Operation, Outlines, declare, like, outline, outline_like};

declare! {
    /// A copy of each input.
    Copies "copies(arrays..) -> copies.." .moves(0..usize::MAX) {}
    /// x in another dtype. A float loses its fraction on the way to an integer, and stops at the end of the range.
    Cast "cast(x)" .overlap_safe() { dtype: DType }
    /// The bytes of x as another dtype. A narrower one adds a last axis, and a wider one takes it away.
    Bitcast "bitcast(x)" { dtype: DType }
}

impl Operation for Copies {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        inputs.iter().map(|input| like(input, input.dtype())).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        inputs.iter().try_for_each(|input| input.address().map(drop))?;
        inputs.iter().zip(outputs).try_for_each(|(input, output)| iter::copy(input, output))
    }
}

impl Operation for Cast {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        converter(inputs[0].dtype(), self.dtype).and_then(|_| outline_like(&inputs[0], self.dtype))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() { Ok(()) } else { iter::copy(&inputs[0], &outputs[0]) }
    }
}

impl Operation for Bitcast {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, dtype) = (&inputs[0], self.dtype);
        if let Some(&dtype) = [x.dtype(), dtype].iter().find(|dtype| !dtype.is_real()) {
            return Err(refused(dtype));
        }
        let (from, to) = (x.dtype().width(), dtype.width());
        let mut shape = Dims::from_slice(x.shape());
        if from == to || x.layout().is_nothing() {
            return outline_like(x, dtype);
        } else if from > to {
            shape.push(from / to);
        } else {
            let size = to / from;
            ensure!(shape.pop() == Some(size), Shape, "the last axis of {x} must have size {size} to give {dtype}");
        }
        outline(dtype, &shape, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, output) = (&inputs[0], &outputs[0]);
        if x.is_empty() {
            return Ok(());
        }
        if x.dtype().width() == self.dtype.width() {
            return iter::copy(&x.reinterpreted(self.dtype)?, output);
        }
        iter::copy(&iter::duplicate(x, x.dtype(), Order::C)?.as_dense(self.dtype, output.shape())?, output)
    }
}
