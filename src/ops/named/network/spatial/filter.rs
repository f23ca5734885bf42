//! One set of convolution weights, checked against its input, and the choice of kernels for it.

use super::arguments::{Form, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::matmul::Product;
use crate::kernels::spatial::depthwise::Depthwise;
use crate::kernels::spatial::{Slide, Windows, convolution};
use crate::layout::Dims;

/// How weights connect channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Every output channel sees every input channel.
    Dense,
    /// The input gradient of a dense convolution, whose input is this one's output.
    Transposed,
    /// Every input channel has its own output channels.
    Depthwise,
}

/// Everything about a filter but its arrays.
#[derive(Clone)]
pub struct Settings {
    /// How the weights connect channels.
    pub kind: Kind,
    /// The layout of the images.
    pub form: Form,
    /// ND4J's number for the order of the weights' axes.
    pub weight_format: i64,
    /// A kernel size below 1 is taken from the weights.
    pub slides: Dims<Slide>,
}

/// Weights that fit an input.
pub struct Filter {
    kind: Kind,
    form: Form,
    /// The axes of the output and the input channels in the caller's weights.
    channel_axes: [usize; 2],
    /// `[output channel or multiplier, input channel, depth, height, width]`.
    weights: Array,
    windows: Windows,
    /// The shape of the result.
    pub output: Dims,
}

impl Filter {
    /// Checks `weights` against an input with `shape`.
    pub fn new(settings: Settings, shape: &[usize], weights: &Array) -> Result<Self> {
        let Settings { kind, form, weight_format, mut slides } = settings;
        let ((images, channels, sizes), rank) = (form.split(shape, "the input")?, form.axes + 2);
        ensure!(weights.rank() == rank, Shape, "the weights must have rank {rank}, but are {weights}");
        let channel_axes = match weight_format {
            0 => [rank - 1, rank - 2],
            1 => [0, 1],
            2 => [0, rank - 1],
            _ => fail!(Argument, "weight format {weight_format} is none of 0, 1 and 2"),
        };
        let arranged = form.view(weights, channel_axes)?;
        for (slide, &size) in slides.iter_mut().zip(&arranged.shape()[5 - form.axes..]) {
            let fits = slide.kernel < 1 || slide.kernel == size as i64;
            ensure!(fits, Shape, "kernel size {} does not match the weights, {weights}", slide.kernel);
            slide.kernel = size as i64;
        }
        let [outputs, inputs] = [arranged.shape()[0], arranged.shape()[1]];
        let (taken, given) = match kind {
            Kind::Dense => (inputs, outputs),
            Kind::Transposed => (outputs, inputs),
            Kind::Depthwise => (inputs, inputs * outputs),
        };
        ensure!(
            channels == taken,
            Shape,
            "the input has {channels} channels, but the weights, {weights}, take {taken}"
        );
        let transposed = kind == Kind::Transposed;
        let windows = windows(&slides, sizes, if transposed { Slide::giving } else { Slide::over })?;
        let output = form.shape(images, given, windows.map(|axis| if transposed { axis.input } else { axis.output }));
        Ok(Self { kind, form, channel_axes, weights: arranged, windows, output })
    }

    /// Sets `y` to the filtered `x`, computed in `dtype`.
    pub fn forward(&self, dtype: DType, x: &Array, y: &Array) -> Result<()> {
        self.apply(self.kind != Kind::Transposed, dtype, x, y)
    }

    /// Sets `dx` to the gradient that `dy` gives the input, computed in `dtype`.
    pub fn input_gradient(&self, dtype: DType, dy: &Array, dx: &Array) -> Result<()> {
        self.apply(self.kind == Kind::Transposed, dtype, dy, dx)
    }

    /// Runs the convolution if `ahead` holds, else its input gradient.
    fn apply(&self, ahead: bool, dtype: DType, source: &Array, target: &Array) -> Result<()> {
        if source.is_empty() || target.is_empty() {
            return iter::fill(target, Scalar::Int(0));
        }
        let (source, target) = (iter::cast(&self.form.images(source)?, dtype)?, self.form.images(target)?);
        let [images, outputs, inputs] = [source.shape()[0], self.weights.shape()[0], self.weights.shape()[1]];
        if self.is_pointwise() {
            let weights = iter::reshape(&iter::cast(&self.weights, dtype)?, &[outputs, inputs])?;
            let weights = if ahead { weights } else { weights.transposed() };
            let weights = weights.broadcast(&[&[images], weights.shape()].concat())?;
            let product = Product::new(weights, iter::reshape(&source, &flat_planes(&source))?);
            return iter::write_as(&target, &flat_planes(&target), |target| product.write(target));
        }
        iter::write_in(&target, dtype, |target| {
            with_dtype!(floats, dtype, T => match self.kind {
                Kind::Depthwise => iter::read(&self.weights, |weights: &[T]| {
                    let run = if ahead { Depthwise::forward } else { Depthwise::input_gradient };
                    run(&Depthwise::new(self.windows, images, inputs, outputs)?, &source, weights, target)
                }),
                _ if ahead => convolution::forward::<T>(self.windows, &source, &self.weights, target),
                _ => convolution::input_gradient::<T>(self.windows, &source, &self.weights, target),
            })
        })
    }

    /// Sets `dw` to the gradient that `dy` gives the weights, computed in `dtype`.
    pub fn weight_gradient(&self, dtype: DType, x: &Array, dy: &Array, dw: &Array) -> Result<()> {
        if x.is_empty() || dy.is_empty() {
            return iter::fill(dw, Scalar::Int(0));
        }
        let (x, dy) = if self.kind == Kind::Transposed { (dy, x) } else { (x, dy) };
        let (x, dy) = (iter::cast(&self.form.images(x)?, dtype)?, iter::cast(&self.form.images(dy)?, dtype)?);
        let dw = self.form.view(dw, self.channel_axes)?;
        let [images, outputs, inputs] = [x.shape()[0], dw.shape()[0], dw.shape()[1]];
        if self.is_pointwise() {
            let by_channel = |array: &Array| {
                let channels = array.shape()[1];
                iter::reshape(&array.permuted(&[1, 0, 2, 3, 4])?, &[channels, array.len() / channels])
            };
            let product = Product::new(by_channel(&dy)?, by_channel(&x)?.transposed());
            return iter::write_as(&dw, &[outputs, inputs], |dw| product.write(dw));
        }
        with_dtype!(floats, dtype, T => iter::write([], &dw, |[]: [&[T]; 0], dw: &mut [T]| match self.kind {
            Kind::Depthwise => Depthwise::new(self.windows, images, inputs, outputs)?.weight_gradient(&x, &dy, dw),
            _ => convolution::weight_gradient(self.windows, &x, &dy, dw),
        }))
    }

    /// Whether the convolution is a plain matrix product.
    fn is_pointwise(&self) -> bool {
        self.kind != Kind::Depthwise && self.windows.iter().all(|window| window.is_identity())
    }
}

/// The shape of `images` with the spatial axes joined.
fn flat_planes(images: &Array) -> [usize; 3] {
    let shape = images.shape();
    [shape[0], shape[1], shape[2..].iter().product()]
}
