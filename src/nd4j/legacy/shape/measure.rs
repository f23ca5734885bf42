//! Ops whose results are sizes and shapes.

use smallvec::smallvec;

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Dims, Layout, Order, broadcast_shapes, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "shape_of",
        "The shape of the input, in the integer dtype with code i0 (int64).",
        |call| {
            let dtype = call.coded_dtype_or(0, DType::I64)?;
            ensure!(dtype.is_integer(), DType, "a shape cannot be {dtype}");
            outline(dtype, &[call.inputs[0].rank()], Order::C)
        },
        shapes_of,
    )
    .synonyms(&["shape"]),
    Op::new(
        "shapes_of",
        "The int64 shape of each input.",
        |call| vectors(call.inputs.iter().map(|input| (DType::I64, input.rank()))),
        shapes_of,
    )
    .synonyms(&["shape_n"])
    .inputs(-1)
    .outputs(-1),
    Op::new(
        "size",
        "The number of elements, as int64.",
        |_| outline(DType::I64, &[], Order::C),
        |call, outputs| store_one(call.inputs[0].len(), &outputs[0]),
    ),
    Op::new(
        "size_at",
        "The size of axis i0, as int64.",
        |call| size_at(call).and_then(|_| outline(DType::I64, &[], Order::C)),
        |call, outputs| store_one(size_at(call)?, &outputs[0]),
    )
    .ints(1),
    Op::new(
        "rank",
        "The number of axes, as int32.",
        |_| outline(DType::I32, &[], Order::C),
        |call, outputs| store_one(call.inputs[0].rank(), &outputs[0]),
    ),
    Op::new(
        "broadcast_dynamic_shape",
        "The shape that the shapes in the two inputs broadcast to.",
        |call| outline(call.inputs[0].dtype(), &[broadcast(call)?.len()], Order::C),
        |call, outputs| store(&broadcast(call)?, &outputs[0]),
    )
    .inputs(2),
    Op::new(
        "broadcastgradientargs",
        "For each of two shapes, the axes of their broadcast along which it has size 1 or no axis: \
         those that its gradient is summed over.",
        |call| vectors(summed_axes(call)?.map(|axes| (call.inputs[0].dtype(), axes.len()))),
        |call, outputs| summed_axes(call)?.iter().zip(outputs).try_for_each(|(axes, output)| store(axes, output)),
    )
    .synonyms(&["BroadcastGradientArgs"])
    .inputs(2)
    .outputs(2)
    .in_place(),
    Op::new(
        "evaluate_reduction_shape",
        "The int64 shape that is left of the one in input 0 after reducing the axes in input 1. b0 keeps them with \
         size 1; b1 gives at least two axes.",
        |call| outline(DType::I64, &[reduced(call)?.len()], Order::C),
        |call, outputs| store(&reduced(call)?, &outputs[0]),
    )
    .inputs(2),
];

/// The outlines of vectors with these dtypes and lengths.
pub fn vectors(each: impl IntoIterator<Item = (DType, usize)>) -> Result<Outlines> {
    each.into_iter().map(|(dtype, len)| Ok(Array::outline(dtype, Layout::dense(&[len], Order::C)?))).collect()
}

fn store(sizes: &[usize], output: &Array) -> Result<()> {
    iter::write([], output, |[]: [&[i64]; 0], values: &mut [i64]| {
        values.iter_mut().zip(sizes).for_each(|(value, &size)| *value = size as i64);
        Ok(())
    })
}

fn store_one(size: usize, output: &Array) -> Result<()> {
    iter::fill(output, Scalar::Int(size as i64))
}

fn shapes_of(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    call.inputs.iter().zip(outputs).try_for_each(|(input, output)| store(input.shape(), output))
}

fn size_at(call: &Call<'_>) -> Result<usize> {
    resolve_axis(call.ints[0], call.inputs[0].rank()).map(|axis| call.inputs[0].shape()[axis])
}

fn broadcast(call: &Call<'_>) -> Result<Dims> {
    broadcast_shapes(&call.input_shape(0)?, &call.input_shape(1)?)
}

fn summed_axes(call: &Call<'_>) -> Result<[Dims; 2]> {
    let (rank, shapes) = (broadcast(call)?.len(), [call.input_shape(0)?, call.input_shape(1)?]);
    if shapes[0] == shapes[1] {
        return Ok(Default::default());
    }
    Ok(shapes.map(|shape| {
        let missing = rank - shape.len();
        (0..rank).filter(|&axis| axis < missing || shape[axis - missing] == 1).collect()
    }))
}

fn reduced(call: &Call<'_>) -> Result<Dims> {
    let whole = Layout::dense(&call.input_shape(0)?, Order::C)?;
    let axes = Axes::parse(&call.input_list(1)?, whole.rank())?;
    let shape = axes.reduce(whole.shape(), call.bool_or(0, false));
    Ok(match shape[..] {
        [] if call.bool_or(1, false) => smallvec![1, 1],
        [len] if call.bool_or(1, false) && axes.contains(0) => smallvec![1, len],
        [len] if call.bool_or(1, false) => smallvec![len, 1],
        _ => shape,
    })
}
