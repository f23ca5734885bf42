//! Images to the columns that a matrix product convolves, and back.

use super::geometry::{Form, ImageLayout, PaddingMode, Sliding, for_axis, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::kernels::spatial::Windows;
use crate::kernels::spatial::columns::{fold, unfold};
use crate::layout::{Layout, Order};
use crate::math::cast::bits;
use crate::ops::network::operands::{chosen_dtype, expect_real, sizes};
use crate::ops::{Ints, Operation, Outlines, declare, outline};
use crate::{iter, layout};

declare! {
    /// What each tap of each window of x [image, channel, height, width] sees, as [image, channel, tap down, tap
    /// across, line, column]. The windows are those of `conv`.
    Im2col "im2col(x)" {
        kernel: Ints,
        strides: Ints = [1].into(),
        padding: Ints = [0].into(),
        dilations: Ints = [1].into(),
        padding_mode: PaddingMode = PaddingMode::Explicit,
        /// The pad before each axis. With it, the padding and its mode set only the number of windows.
        front: Option<Ints> = None,
        /// What the padding holds.
        fill: f64 = 0.0,
    }
    /// Adds each element of the columns at the place that `im2col` takes it from: the gradient of that op.
    Col2im "col2im(columns)" {
        /// The height and the width of the images.
        size: Ints,
        strides: Ints = [1].into(),
        /// The pad before each axis.
        front: Ints = [0].into(),
        dilations: Ints = [1].into(),
        /// That of the result, if not that of the columns.
        dtype: Option<DType> = None,
    }
}

const FORM: Form = Form::new(2, ImageLayout::ChannelsFirst);

impl Im2col {
    fn windows(&self, x: &Array) -> Result<Windows> {
        let (.., sizes) = FORM.split(x.shape(), "x")?;
        let Self { kernel, strides, padding, dilations, .. } = self;
        let sliding = Sliding { strides, padding, mode: self.padding_mode, dilations };
        windows(2, |axis| {
            let slide = sliding.along(axis, 2, for_axis(kernel, "kernel", axis, 2)?)?;
            let window = slide.over(sizes[axis])?;
            let Some(front) = &self.front else { return Ok(window) };
            slide.placed(window.input, window.output, for_axis(front, "front", axis, 2)?)
        })
    }
}

impl Operation for Im2col {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        expect_real(inputs)?;
        let ([_, down, across], x) = (self.windows(&inputs[0])?, inputs[0].shape());
        outline(inputs[0].dtype(), &[x[0], x[1], down.kernel, across.kernel, down.output, across.output], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let (x, windows) = (FORM.images(&inputs[0])?, self.windows(&inputs[0])?);
        let padding = Array::unfilled(x.dtype(), &[])?;
        iter::fill(&padding, Scalar::Float(self.fill))?;
        let bits = bits(x.dtype());
        iter::write_in(&outputs[0], x.dtype(), |columns| {
            let (x, columns) = (x.reinterpreted(bits)?, columns.reinterpreted(bits)?);
            with_dtype!([U8 u8, U16 u16, U32 u32, U64 u64], bits, T => {
                unfold::<T>(&x, iter::item(&padding.reinterpreted(bits)?)?, windows, &columns)
            })
        })
    }
}

impl Col2im {
    fn windows(&self, columns: &Array) -> Result<Windows> {
        let shape = sizes::<6>(columns, "the columns")?;
        let size = layout::sizes(&[for_axis(&self.size, "size", 0, 2)?, for_axis(&self.size, "size", 1, 2)?])?;
        Layout::dense(&size, Order::C)?;
        let Self { strides, front, dilations, .. } = self;
        let sliding = Sliding { strides, padding: &[0], mode: PaddingMode::Explicit, dilations };
        windows(2, |axis| {
            let slide = sliding.along(axis, 2, shape[2 + axis] as i64)?;
            slide.placed(size[axis], shape[4 + axis], for_axis(front, "front", axis, 2)?)
        })
    }
}

impl Operation for Col2im {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (sizes, columns) = (self.windows(&inputs[0])?.map(|window| window.input), inputs[0].shape());
        outline(chosen_dtype(self.dtype, inputs)?, &FORM.shape(columns[0], columns[1], sizes), Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if inputs[0].is_empty() || outputs[0].is_empty() {
            return iter::fill(&outputs[0], Scalar::Int(0));
        }
        let (dtype, windows) = (chosen_dtype(self.dtype, inputs)?.compute(), self.windows(&inputs[0])?);
        let (columns, images) = (iter::cast(&inputs[0], dtype)?, FORM.images(&outputs[0])?);
        iter::write_in(&images, dtype, |images| with_dtype!(floats, dtype, T => fold::<T>(&columns, windows, images)))
    }
}
