//! Joining arrays and cutting them apart.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, fail};
use crate::iter;
use crate::layout::{Axes, Order};
use crate::nd4j::named::named;
use crate::nd4j::{Call, ordered};
use crate::ops::shape::join::{Concat, ConcatFlat, ConcatGradient, Stack, shared_dtype};
use crate::ops::shape::split::{Split, SplitSizes, Unstack};
use crate::ops::{Outlines, outline};

named! {
    /// i0, or the last input if b0: axis. Scalars count as vectors, and the inputs that have elements share a dtype.
    "concat": Concat .synonyms(&["ParallelConcat", "concat_v2", "concatv2"]) .inputs(-1) => |call| {
        let (arrays, axis) = inputs_and_axis(call)?;
        let dtype = if call.inputs[0].dtype() == DType::Utf8 { None } else { Some(shared_dtype(arrays)?) };
        call.run_on(Concat { axis, dtype, scalars: true }, arrays)
    };
    /// dy comes before the axis, if that is an input.
    "concat_bp": ConcatGradient .inputs(-1) .outputs(-1) => |call| {
        let (inputs @ [arrays @ .., _], axis) = inputs_and_axis(call)? else { fail!(Argument, "dy is missing") };
        shared_dtype(arrays).and_then(|_| call.run_on(ConcatGradient { axis }, inputs))
    };
    /// i0: axis. The result has the dtype of the first input.
    "stack": Stack .synonyms(&["Pack", "pack"]) .inputs(-1) => |call| stack(call, call.int_or(0, 0), None);
    /// `stack` along a new first axis.
    "parallel_stack": Stack .inputs(-1) => |call| stack(call, 0, None);
    /// i0: the order in which each is read (99 is 'c', 102 is 'f').
    "flatten": ConcatFlat .inputs(-1) .ints(1)
        => |call| call.run(ConcatFlat { column_major: Order::from_char(call.ints[0])? == Order::F });

    /// i0: sections. i1: axis. Also takes (axis, x) with i0 sections, and (x, sections) with axis i0.
    "split": Split .outputs(-1) .ints(1) => split;
    /// Input 1: sizes. i0, or else input 2: axis.
    "split_v": SplitSizes .inputs(2) .outputs(-1) .ints(-2) => |call| {
        let axis = if call.ints.is_empty() && call.inputs.len() > 2 { call.input_int(2)? } else { call.int_or(0, 0) };
        call.run(SplitSizes { sizes: call.input_ints(1)?.into(), axis })
    };
    /// i0: axis.
    "unstack": Unstack .synonyms(&["unpack"]) .outputs(-1) .ints(1)
        => |call| call.run(Unstack { axis: [call.ints[0]].into() });
    /// The integers are the axes that each slice spans.
    "tear": Unstack .outputs(-1) .ints(-1)
        => |call| call.run(Unstack { axis: Axes::parse(call.ints, call.inputs[0].rank())?.others().into() });
}

fn inputs_and_axis<'a>(call: &Call<'a>) -> Result<(&'a [Array], i64)> {
    match call.inputs {
        [inputs @ .., axis] if call.bool_or(0, false) => Ok((inputs, iter::item(axis)?)),
        inputs => Ok((inputs, call.int(0)?)),
    }
}

/// Stacks the inputs in `order`, or else in that of the first.
pub fn stack(call: &Call<'_>, axis: i64, order: Option<Order>) -> Result<Outlines> {
    let first = &call.inputs[0];
    let op = Stack { axis, dtype: Some(first.dtype()).filter(|&dtype| dtype != DType::Utf8) };
    match (call.inputs, order) {
        ([_], _) if first.layout().is_nothing() => {
            call.run_as(op, call.inputs, |_| outline(first.dtype(), &[0], first.layout().order()))
        }
        (_, Some(order)) => call.run_as(op, call.inputs, ordered(order)),
        (_, None) => call.run(op),
    }
}

fn split(call: &Call<'_>) -> Result<Outlines> {
    let is_first = |first: &Array, second: &Array| first.rank() == 0 || (first.len() == 1 && second.len() != 1);
    let (x, op) = match (call.inputs, call.ints) {
        ([axis, x], &[sections]) if is_first(axis, x) => (x, Split { sections, axis: call.input_int(0)? }),
        ([first, x], &[sections, axis, ..]) if is_first(first, x) => (x, Split { sections, axis }),
        // Java's class means (x, parts) and the axis; libnd4j's reading, (x, axis) and the parts, comes second.
        ([x, _], &[int]) => {
            let given = call.input_int(1)?;
            let (java, native) = (Split { sections: given, axis: int }, Split { sections: int, axis: given });
            let is_native = java.pieces(x).is_err() && native.pieces(x).is_ok();
            (x, if is_native { native } else { java })
        }
        _ => (&call.inputs[0], Split { sections: call.ints[0], axis: call.int_or(1, 0) }),
    };
    call.run_on(op, std::slice::from_ref(x))
}
