//! Rounding to a few levels, or to single bits.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::Dims;
use crate::ops::elementwise::arithmetic::Quantised;
use crate::ops::elementwise::comparison::GreaterThan;
use crate::ops::named::Op;
use crate::ops::named::activation::floating;
use crate::ops::steps::Steps;
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "fake_quant_with_min_max_vars",
        "x, rounded to the levels of an integer of i0 (8) bits, less the lowest if b0. They span inputs 1 and 2, \
         or else t0 and t1, shifted so that 0 is one of them.",
        |call| levels(call).and_then(|_| floating(call)),
        |call, outputs| quantise(call, 1, &outputs[0]),
    )
    .synonyms(&["fake_quant_with_min_max_args"])
    .in_place()
    .overlap_safe(),
    Op::new(
        "fake_quant_with_min_max_vars_per_channel",
        "As `fake_quant_with_min_max_vars`, with bounds for each index of the last axis.",
        |call| levels(call).and_then(|_| floating(call)),
        |call, outputs| quantise(call, call.inputs[0].shape().last().copied().unwrap_or(1), &outputs[0]),
    )
    .synonyms(&["fake_quant_with_min_max_args_per_channel"])
    .inputs(3)
    .in_place()
    .overlap_safe(),
    Op::new(
        "compare_and_bitpack",
        "Whether x is above the scalar input 1, or a bool x itself, as eight bits to a uint8 along the last axis. \
         The first is the highest.",
        packed_shape,
        pack,
    )
    .inputs(2),
];

/// The lowest and the highest level.
fn levels(call: &Call<'_>) -> Result<[f64; 2]> {
    let bits = call.int_or(0, 8);
    ensure!((2..=16).contains(&bits), Argument, "the number of bits must be 2 to 16, not {bits}");
    Ok([call.bool_or(0, false).into(), ((1 << bits) - 1).into()])
}

fn quantise(call: &Call<'_>, channels: usize, output: &Array) -> Result<()> {
    let steps = Steps::of(call.inputs[0].dtype()).with(levels(call)?);
    let bound = |index: usize| match call.floats.get(index).filter(|_| call.inputs.len() < 3) {
        Some(&bound) => steps.scalar(bound),
        None => {
            let bounds = call.input(1 + index)?;
            ensure!(bounds.len() == channels, Shape, "a bound must have {channels} values, but is {bounds}");
            iter::reshape(bounds, &[channels])
        }
    };
    steps.write(&Quantised::FORMULA, &[&call.inputs[0], &bound(0)?, &bound(1)?], output)
}

fn packed_shape(call: &Call<'_>) -> Result<Outlines> {
    let (x, threshold) = (&call.inputs[0], &call.inputs[1]);
    ensure!(threshold.len() == 1, Shape, "the threshold must be one value, but is {threshold}");
    ensure!(x.shape().last().is_some_and(|size| size % 8 == 0), Shape, "the last axis of {x} is not whole bytes");
    let mut shape = Dims::from_slice(x.shape());
    shape[x.rank() - 1] /= 8;
    outline(DType::U8, &shape, x.layout().order())
}

fn pack(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, flags) = (&call.inputs[0], Array::unfilled(DType::U8, call.inputs[0].shape())?);
    match x.dtype() {
        DType::Bool => iter::copy(x, &flags)?,
        dtype => Steps::of(dtype).write(&GreaterThan::FORMULA, &[x, &call.inputs[1]], &flags)?,
    }
    iter::write([&flags], &outputs[0], |[flags]: [&[u8]; 1], bytes: &mut [u8]| {
        for (byte, flags) in bytes.iter_mut().zip(flags.as_chunks::<8>().0) {
            *byte = flags.iter().fold(0, |byte, flag| byte << 1 | flag);
        }
        Ok(())
    })
}
