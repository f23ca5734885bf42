//! Enlarges images by repeating their pixels.

use super::arguments::Form;
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::{Window, Windows, pooling, upsampling};
use crate::math::cast::bits;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{gradients, result_dtype};
use crate::ops::{Outlines, outline};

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
    ensure!(x.dtype().is_real(), DType, "x must hold real numbers, not {}", x.dtype());
    outline(x.dtype(), &form.shape(images, channels, enlarged), x.layout().order())
}

/// The windows that cut the images `large` in a block for each pixel of `small`.
fn tiling(small: &Array, large: &Array) -> Windows {
    [2, 3, 4].map(|axis| {
        let (input, output) = (large.shape()[axis], small.shape()[axis]);
        Window { input, output, kernel: input / output, stride: input / output, ..Window::UNIT }
    })
}

fn repeat<const AXES: usize>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let form = form(AXES, call.ints.get(AXES));
    let (x, y) = (form.images(&call.inputs[0])?, form.images(&outputs[0])?);
    let (bits, windows) = (bits(x.dtype()), tiling(&x, &y));
    iter::write_in(&y, x.dtype(), |y| {
        let (x, y) = (x.reinterpreted(bits)?, y.reinterpreted(bits)?);
        with_dtype!([U8 u8, U16 u16, U32 u32, U64 u64], bits, T => upsampling::repeat::<T>(&x, windows, &y))
    })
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
    let dy = iter::cast(&form.images(&call.inputs[1])?, call.inputs[1].dtype().compute())?;
    iter::write_in(
        &form.images(&outputs[0])?,
        dy.dtype(),
        |dx| with_dtype!(floats, dy.dtype(), T => pooling::sum::<T>(&dy, dx, tiling(dx, &dy))),
    )
}
