//! Ops that put the elements of their input in another order.

use crate::array::Array;
use crate::error::{Result, ensure};
use crate::layout::{Axes, Order};
use crate::nd4j::named::named;
use crate::nd4j::{Call, ordered};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::pointwise::conversion::Cast;
use crate::ops::shape::blocks::{SpaceToBatch, SpaceToDepth};
use crate::ops::shape::rearrange::{Flip, FlipSequences, PermuteDims, Roll};
use crate::ops::{Ints, Outlines, execute_outlined, outline_like};

named! {
    /// Input 1, or else the integers: axes.
    "permute": PermuteDims .ints(-2) .in_place() => permute;
    /// As `permute`.
    "transpose": PermuteDims => permute;
    /// A copy that is column-major if i0 is 1, else row-major.
    "order" .ints(1) => |call| {
        let order = if call.ints[0] == 1 { Order::F } else { Order::C };
        call.run_as(Cast { dtype: call.inputs[0].dtype() }, &call.inputs[..1], ordered(order))
    };
    /// Input 1, or else the integers: axis. With none it is a copy.
    "reverse": Flip .synonyms(&["reverse_v2"]) .ints(-2) .in_place()
        => |call| call.run(flip(&call.inputs[0], &call.input_or_ints(1)?)?);
    /// (x, [axes], dy) gives dy reversed.
    "reverse_bp" .inputs(2) .ints(-2) => reverse_gradient;
    /// i0: time_axis. i1: batch_axis.
    "reverse_sequence": FlipSequences .inputs(2) .ints(2)
        => |call| call.run(FlipSequences { time_axis: call.ints[0], batch_axis: call.ints[1] });
    /// Inputs 1 and 2, or else i0 and i1 onwards: shift and axis.
    "roll": Roll .in_place() => roll;

    /// i0: block. i1 is 1 for channels_last.
    "space_to_depth": SpaceToDepth .ints(2) => |call| depth(call, false);
    /// The inverse of `space_to_depth`.
    "depth_to_space": SpaceToDepth .ints(2) => |call| depth(call, true);
    /// Input 1: blocks [m]. Input 2: margins [m, 2].
    "space_to_batch_nd": SpaceToBatch .inputs(3) => |call| batch(call, call.input_list(1)?.into(), 2, false);
    /// The inverse of `space_to_batch_nd`.
    "batch_to_space_nd": SpaceToBatch .inputs(3) => |call| batch(call, call.input_list(1)?.into(), 2, true);
    /// With blocks of i0 by i0. Input 1: margins [2, 2].
    "space_to_batch": SpaceToBatch .inputs(2) .ints(1) => |call| batch(call, [call.ints[0]; 2].into(), 1, false);
    /// The inverse of `space_to_batch`.
    "batch_to_space": SpaceToBatch .inputs(2) .ints(1) => |call| batch(call, [call.ints[0]; 2].into(), 1, true);
}

fn permute(call: &Call<'_>) -> Result<Outlines> {
    let axes = Some(call.input_or_ints(1)?).filter(|axes| !axes.is_empty() && !call.inputs[0].layout().is_nothing());
    call.run(PermuteDims { axes: axes.map(Into::into) })
}

fn flip(x: &Array, axes: &[i64]) -> Result<Flip> {
    let is_copy = axes.is_empty() || x.layout().is_nothing();
    Ok(Flip { axis: Some(if is_copy { Ints::default() } else { Axes::parse(axes, x.rank())?.into() }) })
}

fn reverse_gradient(call: &Call<'_>) -> Result<Outlines> {
    let (x, dy) = (&call.inputs[0], &call.inputs[call.inputs.len() - 1]);
    let axes = if call.inputs.len() > 2 { call.input_list(1)? } else { call.ints.to_vec() };
    check_incoming(dy, x.shape())?;
    let (op, outlines) = (flip(x, &axes)?, outline_like(x, x.dtype())?);
    if call.runs() { execute_outlined(&op, &[incoming(dy, x.shape())?], outlines, call.goal) } else { Ok(outlines) }
}

fn roll(call: &Call<'_>) -> Result<Outlines> {
    let (shifts, axes) = match call.inputs.len() {
        1 => (vec![call.int(0)?], call.ints[1..].to_vec()),
        2 => (call.input_list(1)?, Vec::new()),
        _ => (call.input_list(1)?, call.input_list(2)?),
    };
    let fits = [1, axes.len().max(1)].contains(&shifts.len());
    ensure!(fits, Shape, "the shifts {shifts:?} do not match the axes {axes:?}");
    call.run(Roll { shift: shifts.into(), axis: (!axes.is_empty()).then(|| axes.into()) })
}

fn depth(call: &Call<'_>, inverse: bool) -> Result<Outlines> {
    call.run(SpaceToDepth { block: call.ints[0], channels_last: call.ints[1] == 1, inverse })
}

/// The margins are input number `index`.
fn batch(call: &Call<'_>, blocks: Ints, index: usize, inverse: bool) -> Result<Outlines> {
    let (margins, spatial) = (&call.inputs[index], blocks.len());
    ensure!(margins.shape() == [spatial, 2], Shape, "input {index} needs shape [{spatial}, 2], but is {margins}");
    call.run(SpaceToBatch { blocks, margins: call.input_list(index)?.into(), inverse })
}
