//! The dilation of grey-scale morphology.

use super::geometry::{Form, ImageLayout, PaddingMode, Sliding};
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::Windows;
use crate::kernels::spatial::depthwise::Depthwise;
use crate::layout::Order;
use crate::ops::network::operands::{result_dtype, sizes};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// The greatest sum of x [image, height, width, channel] and floating w [height, width, channel] in each window, in
    /// the dtype of w. The parameters are those of `conv`.
    Dilation2d "dilation2d(x, w)" {
        strides: Ints = [1].into(),
        padding: Ints = [0].into(),
        dilations: Ints = [1].into(),
        padding_mode: PaddingMode = PaddingMode::Explicit,
    }
}

const FORM: Form = Form::new(2, ImageLayout::ChannelsLast);

impl Dilation2d {
    fn windows(&self, x: &Array, weights: &Array) -> Result<Windows> {
        let (_, channels, size) = FORM.split(x.shape(), "x")?;
        let [height, width, taken] = sizes(weights, "the weights")?;
        ensure!(channels == taken, Shape, "x has {channels} channels, but the weights, {weights}, take {taken}");
        let Self { strides, padding, dilations, .. } = self;
        Sliding { strides, padding, mode: self.padding_mode, dilations }.over(&[height as i64, width as i64], size)
    }
}

impl Operation for Dilation2d {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (sizes, x) = (self.windows(&inputs[0], &inputs[1])?.map(|window| window.output), inputs[0].shape());
        outline(result_dtype(&inputs[1], "the weights", inputs)?, &FORM.shape(x[0], x[3], sizes), Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let (dtype, weights) = (inputs[1].dtype().compute(), inputs[1].permuted(&[2, 0, 1])?);
        let x = iter::cast(&FORM.images(&inputs[0])?, dtype)?;
        let kernel = Depthwise::new(self.windows(&inputs[0], &inputs[1])?, x.shape()[0], x.shape()[1], 1)?;
        iter::write_in(&FORM.images(&outputs[0])?, dtype, |y| {
            with_dtype!(floats, dtype, T => {
                iter::read_beside(&weights, [&x, y], |weights: &[T], [x, y]| kernel.dilate(x, weights, y))
            })
        })
    }
}
