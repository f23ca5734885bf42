//! Colour spaces, and adjustments of colour.

use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::colour::Change;
use crate::layout::Axes;
use crate::ops::elementwise::arithmetic::{Affine, Axpy};
use crate::ops::steps::{MEAN, Steps};
use crate::ops::{Operation, Outlines, choices, declare, outline, outline_like};

// TensorFlow's coefficients.
const RGB_TO_YIQ: [[f64; 3]; 3] =
    [[0.299, 0.587, 0.114], [0.595_900_59, -0.274_556_67, -0.321_343_92], [0.2115, -0.522_736_17, 0.311_199_55]];
const YIQ_TO_RGB: [[f64; 3]; 3] =
    [[1.0, 0.955_986_34, 0.620_824_8], [1.0, -0.272_012_83, -0.647_204_24], [1.0, -1.106_740_21, 1.704_230_49]];
const RGB_TO_YUV: [[f64; 3]; 3] =
    [[0.299, 0.587, 0.114], [-0.147_141_19, -0.288_869_1, 0.436_010_35], [0.614_975_38, -0.514_965_12, -0.100_010_26]];
const YUV_TO_RGB: [[f64; 3]; 3] =
    [[1.0, 0.0, 1.139_883_03], [1.0, -0.394_642_334, -0.580_621_85], [1.0, 2.032_061_85, 0.0]];
const GREY: [f64; 3] = [0.2989, 0.587, 0.114];

choices! {
    /// From one colour space to another.
    Conversion {
        RgbToHsv "rgb_to_hsv", HsvToRgb "hsv_to_rgb", RgbToYiq "rgb_to_yiq", YiqToRgb "yiq_to_rgb",
        RgbToYuv "rgb_to_yuv", YuvToRgb "yuv_to_rgb", RgbToGrey "rgb_to_grey",
    }
}

declare! {
    /// The three channels along an axis in another colour space. Hue is in turns, and grey is one channel.
    ConvertColour "convert_colour(images)" .overlap_safe() { conversion: Conversion, axis: i64 = -1 }
    /// Turns the hue of red, green and blue along an axis.
    AdjustHue "adjust_hue(images)" .overlap_safe() {
        /// Between −1 and 1.
        turn: f64,
        axis: i64 = -1,
    }
    /// Multiplies the saturation of red, green and blue along an axis, up to 1.
    AdjustSaturation "adjust_saturation(images)" .overlap_safe() { factor: f64, axis: i64 = -1 }
    /// Multiplies each float's distance from the mean of its image and channel.
    AdjustContrast "adjust_contrast(images)" .overlap_safe() {
        factor: f64,
        /// Takes one mean for each channel of all images.
        pooled: bool = false,
    }
}

impl ConvertColour {
    fn change(&self) -> Result<Change> {
        Ok(match self.conversion {
            Conversion::RgbToHsv => Change::ToHsv,
            Conversion::HsvToRgb => Change::FromHsv,
            Conversion::RgbToYiq => Change::Mix(&RGB_TO_YIQ),
            Conversion::YiqToRgb => Change::Mix(&YIQ_TO_RGB),
            Conversion::RgbToYuv => Change::Mix(&RGB_TO_YUV),
            Conversion::YuvToRgb => Change::Mix(&YUV_TO_RGB),
            Conversion::RgbToGrey => Change::Grey(GREY),
        })
    }
}

impl AdjustHue {
    fn change(&self) -> Result<Change> {
        ensure!(self.turn.abs() <= 1.0, Argument, "the turn {} is not between -1 and 1", self.turn);
        Ok(Change::Hue(self.turn))
    }
}

impl AdjustSaturation {
    fn change(&self) -> Result<Change> {
        Ok(Change::Saturation(self.factor))
    }
}

macro_rules! per_pixel {
    ($($op:ident),*) => {$(
        impl Operation for $op {
            fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
                pixel_shapes(&inputs[0], self.axis, self.change()?)
            }

            fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
                change_pixels(&inputs[0], self.axis, self.change()?, &outputs[0])
            }
        }
    )*};
}

per_pixel!(ConvertColour, AdjustHue, AdjustSaturation);

fn pixel_shapes(images: &Array, axis: i64, change: Change) -> Result<Outlines> {
    let channels = Axes::one(axis, images.rank())?;
    ensure!(channels.count(images.shape()) == 3, Shape, "axis {axis} of {images} needs 3 channels");
    match change {
        _ if !images.dtype().is_float() && !images.dtype().is_integer() => Err(refused(images.dtype())),
        Change::Grey(_) => outline(images.dtype(), &channels.reduce(images.shape(), true), images.layout().order()),
        Change::Mix(_) | Change::ToHsv | Change::FromHsv if !images.dtype().is_float() => Err(refused(images.dtype())),
        _ => outline_like(images, images.dtype()),
    }
}

fn change_pixels(images: &Array, axis: i64, change: Change, output: &Array) -> Result<()> {
    let channels = Axes::one(axis, images.rank())?;
    let (images, output) = (&images.with_last(channels), &output.with_last(channels));
    with_dtype!(floats, if images.dtype().fits_single() { DType::F32 } else { DType::F64 }, T => {
        iter::write([images], output, |[pixels], results| change.apply::<T>(pixels, results))
    })
}

impl Operation for AdjustContrast {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let images = &inputs[0];
        ensure!(images.rank() >= 3, Shape, "the images need rank 3 or more, but are {images}");
        if images.dtype().is_float() { outline_like(images, images.dtype()) } else { Err(refused(images.dtype())) }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let images = &inputs[0];
        let (rank, steps) = (images.rank(), Steps::of(images.dtype()));
        let first = if self.pooled { 0 } else { rank - 3 };
        // Channels are few, so the passes over the images work on whole rows of pixels.
        let row = &steps.reduce(MEAN, &[images], Axes::matching(rank, |axis| (first..rank - 2).contains(&axis)))?;
        let means = &steps.reduce(MEAN, &[row], Axes::one(-2, rank)?)?;
        steps.with([1.0 - self.factor, 0.0]).write(&Affine::FORMULA, &[means], row)?;
        steps.with([self.factor]).write(&Axpy::FORMULA, &[images, row], &outputs[0])
    }
}
