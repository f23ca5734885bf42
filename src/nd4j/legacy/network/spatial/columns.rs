//! Images to the columns that a matrix product convolves, and back.

use super::arguments::{Form, slides, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::kernels::spatial::columns::{fold, unfold};
use crate::kernels::spatial::{Padding, Slide, Window, Windows};
use crate::layout::Order;
use crate::math::cast::bits;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{expect_shape, gradients, result_dtype, sizes};
use crate::ops::{Outlines, outline};
use crate::{iter, layout};

pub const OPS: &[Op] = &[
    Op::new(
        "im2col",
        "What each tap of each window of NCHW x sees, as [image, channel, tap down, tap across, line, column]. The \
         integer arguments are `conv2d`'s, but the mode sets only the number of windows. Padding holds t0 (0).",
        |call| {
            let dtype = call.inputs[0].dtype();
            ensure!(dtype.is_real(), DType, "x must hold real numbers, not {dtype}");
            outline(dtype, &columns_shape(call)?, Order::C)
        },
        to_columns,
    )
    .ints(9),
    Op::new(
        "im2col_bp",
        "The gradient of `im2col`, from x and dy.",
        |call| {
            expect_shape(&call.inputs[1], "dy", &columns_shape(call)?)?;
            gradients(&call.inputs[..1], result_dtype(call, 0)?)
        },
        |call, outputs| to_images(&call.inputs[1], call.inputs[0].dtype(), image_windows(call)?, &outputs[0]),
    )
    .inputs(2)
    .ints(9),
    Op::new(
        "col2im",
        "Adds each element of floating columns at the place that `im2col` takes it from. The integer arguments are the \
         stride, the padding, the image's size and the dilation, each down and across, and one that is not used.",
        images_outline,
        |call, outputs| to_images(&call.inputs[0], call.inputs[0].dtype(), column_windows(call)?, &outputs[0]),
    )
    .ints(9),
];

const FORM: Form = Form { axes: 2, channels_last: false };

/// The windows of `im2col`.
fn image_windows(call: &Call<'_>) -> Result<Windows> {
    let (slides, (.., sizes)) = (slides(call, 2)?, FORM.split(call.inputs[0].shape(), "x")?);
    let [_, down, across] = windows(&slides, sizes, Slide::over)?;
    let place = |axis: usize, window: Window| slides[axis].placed(window.input, window.output, call.ints[4 + axis]);
    Ok([Window::UNIT, place(0, down)?, place(1, across)?])
}

fn columns_shape(call: &Call<'_>) -> Result<[usize; 6]> {
    let ([_, down, across], x) = (image_windows(call)?, call.inputs[0].shape());
    Ok([x[0], x[1], down.kernel, across.kernel, down.output, across.output])
}

fn to_columns(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let (x, windows) = (FORM.images(&call.inputs[0])?, image_windows(call)?);
    let padding = Array::unfilled(x.dtype(), &[])?;
    iter::fill(&padding, Scalar::Float(call.float_or(0, 0.0)))?;
    let bits = bits(x.dtype());
    iter::write_in(&outputs[0], x.dtype(), |columns| {
        let (x, padding, columns) =
            (x.reinterpreted(bits)?, padding.reinterpreted(bits)?, columns.reinterpreted(bits)?);
        with_dtype!([U8 u8, U16 u16, U32 u32, U64 u64], bits, T => {
            unfold::<T>(&x, iter::item(&padding)?, windows, &columns)
        })
    })
}

/// The windows of `col2im`.
fn column_windows(call: &Call<'_>) -> Result<Windows> {
    let (shape, size) = (sizes::<6>(&call.inputs[0], "the columns")?, layout::sizes(&call.ints[4..6])?);
    layout::Layout::dense(&size, Order::C)?;
    let place = |axis: usize| {
        let (kernel, stride, dilation) = (shape[2 + axis] as i64, call.ints[axis], call.ints[6 + axis]);
        Slide { kernel, stride, dilation, padding: Padding::Same }.placed(
            size[axis],
            shape[4 + axis],
            call.ints[2 + axis],
        )
    };
    Ok([Window::UNIT, place(0)?, place(1)?])
}

fn images_outline(call: &Call<'_>) -> Result<Outlines> {
    let (sizes, columns) = (column_windows(call)?.map(|window| window.input), call.inputs[0].shape());
    outline(result_dtype(call, 0)?, &FORM.shape(columns[0], columns[1], sizes), Order::C)
}

fn to_images(columns: &Array, dtype: DType, windows: Windows, images: &Array) -> Result<()> {
    if columns.is_empty() || images.is_empty() {
        return iter::fill(images, Scalar::Int(0));
    }
    let columns = iter::cast(columns, dtype.compute())?;
    iter::write_in(
        &FORM.images(images)?,
        columns.dtype(),
        |images| with_dtype!(floats, columns.dtype(), T => fold::<T>(&columns, windows, images)),
    )
}
