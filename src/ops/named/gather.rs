//! Picking by index.

use super::Op;
use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Dims, resolve_axis};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[Op::new(
    "gather",
    "Picks the indices in input 1, or else in i1 onwards, along the axis in input 2, or else i0 (0). \
     Their shape takes the place of that axis.",
    |call| Gather::parse(call)?.outline(),
    |call, outputs| Gather::parse(call)?.run(&outputs[0]),
)
.ints(-2)];

struct Gather<'a> {
    input: &'a Array,
    axis: usize,
    indices: Array,
}

impl<'a> Gather<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let indices = match (call.inputs.get(1), call.ints) {
            (Some(indices), _) if indices.layout().is_nothing() => iter::reshape(indices, &[0])?,
            (Some(indices), _) => indices.clone(),
            (None, [] | [_]) => fail!(Argument, "the indices are missing: give input 1, or integers after the axis"),
            (None, &[_, index]) => Array::from_slice(&[index], &[])?,
            (None, [_, indices @ ..]) => Array::from_slice(indices, &[indices.len()])?,
        };
        let axis = call.inputs.get(2).map_or(Ok(call.int_or(0, 0)), iter::item)?;
        Ok(Self { input: &call.inputs[0], axis: resolve_axis(axis, call.inputs[0].rank())?, indices })
    }

    /// The input's shape with `sizes` in place of the axis.
    fn shape_with(&self, sizes: &[usize]) -> Dims {
        let shape = self.input.shape();
        shape[..self.axis].iter().chain(sizes).chain(&shape[self.axis + 1..]).copied().collect()
    }

    fn outline(&self) -> Result<Outlines> {
        outline(self.input.dtype(), &self.shape_with(self.indices.shape()), self.input.layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        // ND4J takes floating indices too. They truncate, but NaN would pass for 0.
        if self.indices.dtype().is_float() {
            let has_nan = iter::read(&self.indices, |indices: &[f32]| Ok(indices.iter().any(|index| index.is_nan())))?;
            ensure!(!has_nan, Argument, "an index is NaN");
        }
        iter::read(&self.indices, |indices: &[i64]| {
            let gather = |output: &Array| iter::gather(self.input, self.axis, indices, output);
            iter::write_as(output, &self.shape_with(&[indices.len()]), gather)
        })
    }
}
