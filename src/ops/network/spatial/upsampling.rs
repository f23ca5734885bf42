//! Enlarges images by repeating their pixels.

use super::geometry::{Form, ImageLayout, for_axis};
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::{Window, Windows, pooling, upsampling};
use crate::math::cast::bits;
use crate::ops::network::operands::{expect_real, gradients, result_dtype};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// Repeats each pixel of x [image, channel, spatial…] along one to three axes.
    Upsample "upsample(x)" {
        /// How often, for each axis or for all.
        factors: Ints,
        layout: ImageLayout = ImageLayout::ChannelsFirst,
    }
    /// The gradient of `upsample`, whose factors follow from the shapes.
    UpsampleGradient "upsample_gradient(x, dy)" { layout: ImageLayout = ImageLayout::ChannelsFirst }
}

/// The windows that cut the images `large` in a block for each pixel of `small`.
fn tiling(small: &Array, large: &Array) -> Windows {
    [2, 3, 4].map(|axis| {
        let (input, output) = (large.shape()[axis], small.shape()[axis]);
        Window { input, output, kernel: input / output, stride: input / output, ..Window::UNIT }
    })
}

impl Operation for Upsample {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, form) = (&inputs[0], Form::of(inputs[0].shape(), self.layout)?);
        let (images, channels, sizes) = form.split(x.shape(), "x")?;
        let mut enlarged = [1; 3];
        for (axis, size) in sizes.iter().enumerate() {
            let factor = for_axis(&self.factors, "factors", axis, form.axes)?;
            ensure!(factor >= 1, Argument, "factor {factor} is below 1");
            enlarged[3 - form.axes + axis] = size.saturating_mul(factor as usize);
        }
        expect_real(inputs)?;
        outline(x.dtype(), &form.shape(images, channels, enlarged), x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let form = Form::of(inputs[0].shape(), self.layout)?;
        let (x, y) = (form.images(&inputs[0])?, form.images(&outputs[0])?);
        let (bits, windows) = (bits(x.dtype()), tiling(&x, &y));
        iter::write_in(&y, x.dtype(), |y| {
            let (x, y) = (x.reinterpreted(bits)?, y.reinterpreted(bits)?);
            with_dtype!([U8 u8, U16 u16, U32 u32, U64 u64], bits, T => upsampling::repeat::<T>(&x, windows, &y))
        })
    }
}

impl Operation for UpsampleGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, dy) = (&inputs[0], &inputs[1]);
        let form = Form::of(x.shape(), self.layout)?;
        let (small, large) = (form.split(x.shape(), "x")?, form.split(dy.shape(), "dy")?);
        let enlarged =
            small.2.iter().zip(large.2).all(|(&small, &large)| large >= small && large.is_multiple_of(small));
        ensure!((small.0, small.1) == (large.0, large.1) && enlarged, Shape, "dy, {dy}, is no enlargement of x, {x}");
        gradients([x], result_dtype(dy, "dy", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let (form, dtype) = (Form::of(inputs[0].shape(), self.layout)?, inputs[1].dtype().compute());
        let (dy, dx) = (iter::cast(&form.images(&inputs[1])?, dtype)?, form.images(&outputs[0])?);
        iter::write_in(&dx, dtype, |dx| with_dtype!(floats, dtype, T => pooling::sum::<T>(&dy, dx, tiling(dx, &dy))))
    }
}
