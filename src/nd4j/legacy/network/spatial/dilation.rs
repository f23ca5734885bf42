//! The dilation of grey-scale morphology.

use super::arguments::{Form, windows};
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::depthwise::Depthwise;
use crate::kernels::spatial::{Padding, Slide, Window, Windows};
use crate::layout::Order;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{result_dtype, sizes};
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[Op::new(
    "dilation2d",
    "The greatest sum of NHWC x and floating weights [height, width, channels] in each window. i0 is 1 for same \
     padding. Four rates and four strides, of which the middle two count, follow it or are inputs 2 and 3.",
    shapes,
    run,
)
.inputs(2)
.ints(1)];

const FORM: Form = Form { axes: 2, channels_last: true };

fn parse(call: &Call<'_>) -> Result<Windows> {
    let (x, weights) = (&call.inputs[0], &call.inputs[1]);
    let ((_, channels, size), [height, width, taken]) = (FORM.split(x.shape(), "x")?, sizes(weights, "the weights")?);
    ensure!(channels == taken, Shape, "x has {channels} channels, but the weights, {weights}, take {taken}");
    let steps = match call.inputs.len() {
        2 => call.ints[1..].to_vec(),
        _ => [call.input_list(2)?, call.input_list(3)?].concat(),
    };
    ensure!(steps.len() == 8, Argument, "{steps:?} is not four rates and four strides");
    let padding = if call.ints[0] == 1 { Padding::Same } else { Padding::Valid(0) };
    let slide =
        |kernel: usize, axis| Slide { kernel: kernel as i64, dilation: steps[axis], stride: steps[4 + axis], padding };
    // As in TensorFlow, same padding never passes over an input.
    windows(&[slide(height, 1), slide(width, 2)], size, |slide, size| {
        let window = slide.over(size)?;
        let extent = window.index(0, window.kernel - 1) + 1;
        ensure!(
            padding == Padding::Same || extent <= size as isize,
            Shape,
            "a kernel that spans {extent} exceeds {size}"
        );
        Ok(Window { before: window.before.max(0), ..window })
    })
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    let (sizes, x) = (parse(call)?.map(|window| window.output), call.inputs[0].shape());
    outline(result_dtype(call, 1)?, &FORM.shape(x[0], x[3], sizes), Order::C)
}

fn run(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let (dtype, weights) = (call.inputs[1].dtype().compute(), call.inputs[1].permuted(&[2, 0, 1])?);
    let x = iter::cast(&FORM.images(&call.inputs[0])?, dtype)?;
    let kernel = Depthwise::new(parse(call)?, x.shape()[0], x.shape()[1], 1)?;
    iter::write_in(&FORM.images(&outputs[0])?, dtype, |y| {
        with_dtype!(floats, dtype, T => {
            iter::read_beside(&weights, [&x, y], |weights: &[T], [x, y]| kernel.dilate(x, weights, y))
        })
    })
}
