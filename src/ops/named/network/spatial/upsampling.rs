//! Enlarges images by repeating their pixels.

use super::arguments::Form;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Dims, Span};
use crate::ops::named::Op;
use crate::ops::named::network::operands::{gradients, result_dtype, sum_over};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "upsampling2d",
        "Repeats each pixel i0 times down and i1 times across. i2 is 0 (the default) for NHWC, or 1 for NCHW.",
        shapes::<2>,
        repeat::<2>,
    )
    .synonyms(&["upsampling"])
    .ints(2),
    Op::new(
        "upsampling2d_bp",
        "The gradient of `upsampling2d`, from x and dy. The last integer argument is the layout.",
        gradient::<2>,
        sum_blocks::<2>,
    )
    .synonyms(&["upsampling_bp"])
    .inputs(2),
    Op::new("upsampling3d", "`upsampling2d` with depth, height and width.", shapes::<3>, repeat::<3>).ints(3),
    Op::new(
        "upsampling3d_bp",
        "The gradient of `upsampling3d`, from x and dy. The last integer argument is the layout.",
        gradient::<3>,
        sum_blocks::<3>,
    )
    .inputs(2),
];

fn form(axes: usize, channels_first: Option<&i64>) -> Form {
    Form { axes, channels_last: channels_first.is_none_or(|&flag| flag == 0) }
}

fn shapes<const AXES: usize>(call: &Call<'_>) -> Result<Outlines> {
    let (x, form, mut enlarged) = (&call.inputs[0], form(AXES, call.ints.get(AXES)), [1; 3]);
    let (images, channels, sizes) = form.split(x.shape(), "x")?;
    for ((enlarged, size), &factor) in enlarged[3 - AXES..].iter_mut().zip(sizes).zip(call.ints) {
        ensure!(factor >= 1, Argument, "factor {factor} is below 1");
        *enlarged = size.saturating_mul(factor as usize);
    }
    outline(x.dtype(), &form.shape(images, channels, enlarged), x.layout().order())
}

/// The view of the images `large` in which each spatial axis has become that of `small` and the repeats along it.
fn as_blocks(large: &Array, small: &Array) -> Result<Array> {
    let sizes = small.shape().iter().zip(large.shape()).skip(2).flat_map(|(&small, &large)| [small, large / small]);
    // Axes of any view can be split.
    iter::reshape(large, &small.shape()[..2].iter().copied().chain(sizes).collect::<Dims>())
}

fn repeat<const AXES: usize>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let form = form(AXES, call.ints.get(AXES));
    let (x, y) = (form.images(&call.inputs[0])?, form.images(&outputs[0])?);
    let (pixels, blocks) = (as_blocks(&x, &x)?, as_blocks(&y, &x)?);
    // The repeats across would make the innermost loop a very short one.
    (0..blocks.shape()[7]).try_for_each(|repeat| iter::copy(&pixels, &blocks.sliced(7, Span::run(repeat, 1))?))
}

fn gradient<const AXES: usize>(call: &Call<'_>) -> Result<Outlines> {
    let (x, dy, form) = (&call.inputs[0], &call.inputs[1], form(AXES, call.ints.last()));
    let (small, large) = (form.split(x.shape(), "x")?, form.split(dy.shape(), "dy")?);
    let enlarged = small.2.iter().zip(large.2).all(|(&small, &large)| large >= small && large.is_multiple_of(small));
    ensure!((small.0, small.1) == (large.0, large.1) && enlarged, Shape, "dy, {dy}, is no enlargement of x, {x}");
    gradients([x], result_dtype(call, 1)?)
}

fn sum_blocks<const AXES: usize>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let form = form(AXES, call.ints.last());
    let (dy, dx) = (form.images(&call.inputs[1])?, form.images(&outputs[0])?);
    sum_over(&as_blocks(&dy, &dx)?, Axes::parse(&[3, 5, 7], 8)?, &dx)
}
