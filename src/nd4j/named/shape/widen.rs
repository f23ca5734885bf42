//! Ops that pad or repeat their input.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{self, Dims};
use crate::nd4j::named::named;
use crate::nd4j::{Call, typed};
use crate::ops::shape::join::shared_dtype;
use crate::ops::shape::pad::{Border, PadAxes};
use crate::ops::shape::replicate::{BroadcastTo, Indexing, Meshgrid, Repeat, RepeatBy, Tile, TileGradient};
use crate::ops::{Ints, Outlines};

named! {
    /// Input 1: widths, a row for each axis. i0: border (0 constant, 1 reflect, 2 symmetric). Input 2 is the constant;
    /// or else t0: value.
    "pad": PadAxes .inputs(2) .ints(1) => pad;
    /// As `pad`, but i0 is 0 for reflect, else symmetric. A scalar counts as a vector.
    "mirror_pad": PadAxes .inputs(2) .ints(1) => |call| {
        let x = &call.inputs[0];
        let x = if x.rank() == 0 { iter::reshape(x, &[x.len()])? } else { x.clone() };
        let border = if call.ints[0] == 0 { Border::Reflect } else { Border::Symmetric };
        call.run_on(padding(call, &x, border)?, &[x])
    };

    /// The integers, or else input 1: repetitions, a positive one for each axis.
    "tile": Tile .ints(-2) => |call| call.run(Tile { repetitions: repetitions(call)? });
    /// The inputs are (x, [repetitions], dy).
    "tile_bp": TileGradient .inputs(2) .ints(-2) => |call| tile_gradient(call, repetitions(call)?);
    /// With as many copies as fill the shape in the integers.
    "tile_to_shape": Tile .ints(-1)
        => |call| filling(call).and_then(|(x, repetitions)| call.run_on(Tile { repetitions }, &[x]));
    "tile_to_shape_bp": TileGradient .inputs(2) .ints(-1) .in_place() => |call| tile_gradient(call, filling(call)?.1);
    /// Input 1: shape.
    "broadcast_to": BroadcastTo .inputs(2) => |call| call.run(BroadcastTo { shape: call.input_list(1)?.into() });
    /// The last integer: axis. Those before it are the repeats.
    "repeat": Repeat .ints(-1) .in_place() => |call| {
        let (counts, axis) = call.ints.split_at(call.ints.len() - 1);
        call.run(RepeatBy { counts: Ints::copied(counts, |count| count)?, axis: Some(axis[0]) })
    };
    /// i0: indexing (0 ij, else xy). The inputs that have elements share a dtype.
    "meshgrid": Meshgrid .inputs(-1) .outputs(-1) => |call| {
        let indexing = if call.int_or(0, 1) == 0 { Indexing::Matrix } else { Indexing::Cartesian };
        call.run_as(Meshgrid { indexing }, call.inputs, typed(shared_dtype(call.inputs)?))
    };
}

fn padding(call: &Call<'_>, x: &Array, border: Border) -> Result<PadAxes> {
    let (paddings, rank) = (&call.inputs[1], x.rank());
    let fits = paddings.shape() == [rank, 2] || (rank <= 1 && paddings.len() == 2 * rank);
    ensure!(fits, Shape, "the paddings of {x} need shape [{rank}, 2], but are {paddings}");
    Ok(PadAxes { widths: call.input_list(1)?.into(), border, value: call.float_or(0, 0.0) })
}

fn pad(call: &Call<'_>) -> Result<Outlines> {
    let border = match call.ints[0] {
        0 => Border::Constant,
        1 => Border::Reflect,
        2 => Border::Symmetric,
        mode => fail!(Argument, "mode {mode} is not 0 (constant), 1 (reflect) or 2 (symmetric)"),
    };
    let op = padding(call, &call.inputs[0], border)?;
    match call.inputs {
        [x, _, constant, ..] if border == Border::Constant => call.run_on(op, &[x.clone(), constant.clone()]),
        _ => call.run_on(op, &call.inputs[..1]),
    }
}

fn repetitions(call: &Call<'_>) -> Result<Ints> {
    let input = &call.inputs[0];
    let counts = if call.ints.len() == input.rank() { call.ints.to_vec() } else { call.input_or_ints(1)? };
    ensure!(counts.len() == input.rank(), Shape, "{input} needs one count for each axis, not {counts:?}");
    ensure!(counts.iter().all(|&count| count > 0), Argument, "the counts {counts:?} must be positive");
    Ok(counts.into())
}

/// Input 0 with as many axes as the shape in the integers, and the repetitions that fill that.
fn filling(call: &Call<'_>) -> Result<(Array, Ints)> {
    let (input, shape) = (&call.inputs[0], layout::sizes(call.ints)?);
    let mut sizes = Dims::from_elem(1, shape.len().saturating_sub(input.rank()));
    sizes.extend_from_slice(input.shape());
    let fits = sizes.len() == shape.len() && shape.iter().zip(&sizes).all(|(whole, &size)| whole.is_multiple_of(size));
    ensure!(fits, Shape, "copies of {input} do not fill shape {shape:?}");
    let counts = shape.iter().zip(&sizes).map(|(whole, &size)| (whole / size.max(1)) as i64).collect();
    Ok((iter::reshape(input, &sizes)?, counts))
}

fn tile_gradient(call: &Call<'_>, repetitions: Ints) -> Result<Outlines> {
    call.run_on(TileGradient { repetitions }, &[0, call.inputs.len() - 1].map(|index| call.inputs[index].clone()))
}
