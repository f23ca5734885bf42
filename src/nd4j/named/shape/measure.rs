//! Ops whose results are sizes and shapes.

use smallvec::{SmallVec, smallvec};

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Dims, Layout, Order, broadcast_shapes, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::named::create::single;
use crate::nd4j::named::named;
use crate::ops::shape::vectors;
use crate::ops::{Declaration, Declared, Operation, Outlines};

named! {
    /// The shape of the input, in the integer dtype with code i0 (int64).
    "shape_of" .synonyms(&["shape"]) => |call| {
        let dtype = call.coded_dtype_or(0, DType::I64)?;
        ensure!(dtype.is_integer(), DType, "a shape cannot be {dtype}");
        lists(call, dtype, [call.inputs[0].shape().into()])
    };
    /// The int64 shape of each input.
    "shapes_of" .synonyms(&["shape_n"]) .inputs(-1) .outputs(-1)
        => |call| lists(call, DType::I64, call.inputs.iter().map(|input| input.shape().into()));
    /// The number of elements, as int64.
    "size" => |call| single(call, Scalar::Int(call.inputs[0].len() as i64), DType::I64);
    /// The size of axis i0, as int64.
    "size_at" .ints(1) => |call| {
        let shape = call.inputs[0].shape();
        single(call, Scalar::Int(shape[resolve_axis(call.ints[0], shape.len())?] as i64), DType::I64)
    };
    /// The number of axes, as int32.
    "rank" => |call| single(call, Scalar::Int(call.inputs[0].rank() as i64), DType::I32);
    /// The shape that the shapes in the two inputs broadcast to.
    "broadcast_dynamic_shape" .inputs(2) => |call| lists(call, call.inputs[0].dtype(), [broadcast(call)?]);
    /// For each of two shapes, the axes of their broadcast along which it has size 1 or no axis: those that its
    /// gradient is summed over.
    "broadcastgradientargs" .synonyms(&["BroadcastGradientArgs"]) .inputs(2) .outputs(2) .in_place()
        => |call| lists(call, call.inputs[0].dtype(), summed_axes(call)?);
    /// The int64 shape that is left of the one in input 0 after reducing the axes in input 1. b0 keeps them with size
    /// 1; b1 gives at least two axes.
    "evaluate_reduction_shape" .inputs(2) => |call| lists(call, DType::I64, [reduced(call)?]);
}

/// Gives a vector for each of its lists.
struct Lists(DType, SmallVec<[Dims; 2]>);

impl Declared for Lists {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("lists()") }
    }
}

impl Operation for Lists {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        vectors(self.1.iter().map(|list| (self.0, list.len())))
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        self.1.iter().zip(outputs).try_for_each(|(list, output)| iter::store(bytemuck::cast_slice(list), output))
    }
}

fn lists(call: &Call<'_>, dtype: DType, lists: impl IntoIterator<Item = Dims>) -> Result<Outlines> {
    call.run(Lists(dtype, lists.into_iter().collect()))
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
