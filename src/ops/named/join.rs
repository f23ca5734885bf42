//! Ops that join several arrays into one.

use super::Op;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Dims, Span, resolve_axis};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[Op::new(
    "concat",
    "Joins the inputs along axis i0, or along the axis in the last input if b0. \
     Scalars count as vectors of length 1, and empty inputs add nothing.",
    |call| Concat::parse(call)?.outline(call),
    |call, outputs| Concat::parse(call)?.run(&outputs[0]),
)
.synonyms(&["ParallelConcat", "concat_v2", "concatv2"])
.inputs(-1)];

struct Concat {
    /// The inputs that have a shape to contribute, scalars as vectors.
    parts: Vec<Array>,
    axis: usize,
    shape: Dims,
}

impl Concat {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (inputs, axis) = match call.inputs {
            [inputs @ .., axis] if call.bool_or(0, false) => (inputs, iter::item(axis)?),
            inputs => (inputs, call.int(0)?),
        };
        let mut parts = Vec::new();
        for input in inputs.iter().filter(|input| !input.layout().is_nothing()) {
            ensure!(input.dtype() == inputs[0].dtype(), DType, "cannot join {} and {input}", inputs[0]);
            parts.push(if input.rank() == 0 { iter::reshape(input, &[1])? } else { input.clone() });
        }
        if parts.iter().any(|part| !part.is_empty()) {
            parts.retain(|part| !part.is_empty());
        }
        let Some(first) = parts.first() else {
            return Ok(Self { parts, axis: 0, shape: Dims::from_slice(&[0]) });
        };
        let axis = resolve_axis(axis, first.rank())?;
        let mut shape = Dims::from_slice(first.shape());
        for part in &parts[1..] {
            let fits = part.rank() == shape.len() && (0..shape.len()).all(|k| k == axis || part.shape()[k] == shape[k]);
            ensure!(fits, Shape, "cannot join shapes {:?} and {:?} along axis {axis}", first.shape(), part.shape());
            shape[axis] = shape[axis].saturating_add(part.shape()[axis]);
        }
        Ok(Self { parts, axis, shape })
    }

    fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        outline(call.inputs[0].dtype(), &self.shape, call.inputs[0].layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        let mut start = 0;
        for part in &self.parts {
            let size = part.shape()[self.axis];
            iter::copy(part, &output.sliced(self.axis, Span::run(start, size))?)?;
            start += size;
        }
        Ok(())
    }
}
