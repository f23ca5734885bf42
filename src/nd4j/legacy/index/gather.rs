//! Picking by index.

use super::rows::Rows;
use super::store;
use crate::array::Array;
use crate::buffer::filled;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Order, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::shape::join::stacked;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "gather",
        "Picks the indices in input 1, or else in i1 onwards, along the axis in input 2, or else i0 (0). \
     Their shape takes the place of that axis.",
        |call| Gather::parse(call)?.outline(),
        |call, outputs| Gather::parse(call)?.run(&outputs[0]),
    )
    .moves(0..1)
    .ints(-2),
    Op::new(
        "gather_nd",
        "Picks the slices of input 0 whose leading coordinates are the last axis of input 1.",
        |call| {
            outline(call.inputs[0].dtype(), &Rows::at_coordinates(call, 1, call.inputs[0].shape())?.picked, Order::C)
        },
        |call, outputs| Rows::at_coordinates(call, 1, call.inputs[0].shape())?.gather(&call.inputs[0], &outputs[0]),
    )
    .moves(0..1)
    .inputs(2)
    .overlap_safe(),
    Op::new(
        "embedding_lookup",
        "Picks the rows of input 0 that the last input lists. With more inputs before that, it picks among the inputs. \
     i0 has no effect.",
        |call| Gather::lookup(call)?.outline(),
        |call, outputs| Gather::lookup(call)?.run(&outputs[0]),
    )
    .inputs(2)
    .ints(1),
    Op::new(
        "invert_permutation",
        "For a vector that holds each index once, the position of each index.",
        |call| call.like_inputs(1),
        invert_permutation,
    )
    .synonyms(&["InvertPermutation"]),
];

struct Gather {
    input: Array,
    axis: usize,
    indices: Array,
}

impl Gather {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let indices = match (call.inputs.get(1), call.ints) {
            (Some(indices), _) if indices.layout().is_nothing() => iter::reshape(indices, &[0])?,
            (Some(indices), _) => indices.clone(),
            (None, [] | [_]) => fail!(Argument, "the indices are missing: give input 1, or integers after the axis"),
            (None, &[_, index]) => Array::from_slice(&[index], &[])?,
            (None, [_, indices @ ..]) => Array::from_slice(indices, &[indices.len()])?,
        };
        let axis = call.inputs.get(2).map_or(Ok(call.int_or(0, 0)), iter::item)?;
        Ok(Self { input: call.inputs[0].clone(), axis: resolve_axis(axis, call.inputs[0].rank())?, indices })
    }

    fn lookup(call: &Call<'_>) -> Result<Self> {
        let (tables, indices) = call.inputs.split_at(call.inputs.len() - 1);
        let table = match tables {
            [table] => table.clone(),
            _ => stacked(&Call { inputs: tables, ints: &[], ..*call })?,
        };
        Self::parse(&Call { inputs: &[table, indices[0].clone()], ints: &[], ..*call })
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
        let (axis, shape) = (self.axis, self.shape_with(&[self.indices.len()]));
        iter::read_beside(&self.indices, [&self.input, output], |indices: &[i64], [input, output]| {
            iter::write_as(output, &shape, |output| iter::gather(input, axis, indices, output))
        })
    }
}

fn invert_permutation(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let indices = call.input_ints(0)?;
    iter::check_indices(&indices, indices.len())?;
    let mut positions = filled(-1i64, indices.len())?;
    for (position, index) in (0..).zip(indices) {
        ensure!(std::mem::replace(&mut positions[index as usize], position) < 0, Argument, "index {index} comes twice");
    }
    store(&positions, &outputs[0])
}
