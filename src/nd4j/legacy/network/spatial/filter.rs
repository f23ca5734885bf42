//! One set of convolution weights, checked against its input, and the choice of kernels for it.

use super::arguments::{Form, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::spatial::depthwise::Depthwise;
use crate::kernels::spatial::{Slide, Windows, convolution, pointwise, weight_gradient};
use crate::layout::{Dims, Span};
use crate::nd4j::legacy::network::operands::add_along;

/// How weights connect channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Every output channel sees every input channel.
    Dense,
    /// The channels form as many groups as it takes to cover the input's, and each group is dense.
    Grouped,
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
    groups: usize,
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
        let groups = if kind == Kind::Grouped { (channels / inputs.max(1)).max(1) } else { 1 };
        ensure!(outputs % groups == 0, Shape, "the weights, {weights}, do not divide into {groups} groups");
        let (taken, given) = match kind {
            Kind::Dense | Kind::Grouped => (groups * inputs, outputs),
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
        Ok(Self { kind, form, channel_axes, weights: arranged, groups, windows, output })
    }

    /// Sets `y` to the filtered `x` plus a `bias` for each channel, computed in `dtype`.
    pub fn forward(&self, dtype: DType, x: &Array, bias: Option<&Array>, y: &Array) -> Result<()> {
        let fuses = matches!(self.kind, Kind::Dense | Kind::Grouped) && !x.is_empty();
        self.apply(self.kind != Kind::Transposed, dtype, x, bias.filter(|_| fuses), y)?;
        bias.filter(|_| !fuses).map_or(Ok(()), |bias| add_along(bias, self.form.channel_axis(), y))
    }

    /// Sets `dx` to the gradient that `dy` gives the input, computed in `dtype`.
    pub fn input_gradient(&self, dtype: DType, dy: &Array, dx: &Array) -> Result<()> {
        self.apply(self.kind == Kind::Transposed, dtype, dy, None, dx)
    }

    /// Runs the convolution if `ahead` holds, else its input gradient.
    fn apply(&self, ahead: bool, dtype: DType, source: &Array, bias: Option<&Array>, target: &Array) -> Result<()> {
        if source.is_empty() || target.is_empty() {
            return iter::fill(target, Scalar::Int(0));
        }
        let (source, target) = (iter::cast(&self.form.images(source)?, dtype)?, self.form.images(target)?);
        let [images, outputs, inputs] = [source.shape()[0], self.weights.shape()[0], self.weights.shape()[1]];
        let bias = bias.map(|bias| iter::cast(bias, dtype)).transpose()?;
        iter::write_in(&target, dtype, |target| {
            if let Some(seen) = self.sampled(if ahead { &source } else { target })? {
                let weights = iter::reshape(&iter::cast(&self.weights, dtype)?, &[outputs, inputs])?;
                if !ahead && seen.len() < target.len() {
                    iter::fill(target, Scalar::Int(0))?;
                }
                let (x, weights, y) =
                    if ahead { (&seen, weights, target) } else { (&source, weights.transposed(), &seen) };
                return with_dtype!(floats, dtype, T => pointwise::forward::<T>(x, &weights, bias.as_ref(), y));
            }
            with_dtype!(floats, dtype, T => match self.kind {
                Kind::Depthwise => {
                    let kernel = Depthwise::new(self.windows, images, inputs, outputs)?;
                    let run = if ahead { Depthwise::forward } else { Depthwise::input_gradient };
                    iter::read_beside(&self.weights, [&source, target], |weights: &[T], [source, target]| {
                        run(&kernel, source, weights, target)
                    })
                }
                _ if ahead => {
                    let bias = bias.as_ref().map(iter::to_vec::<T>).transpose()?;
                    convolution::forward(self.windows, &source, &self.weights, bias.as_deref(), target)
                }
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
        if self.groups == 1 {
            return self.group_gradient(dtype, &x, &dy, &dw);
        }
        (0..self.groups).try_for_each(|group| {
            let share = |array: &Array, axis: usize| {
                let len = array.shape()[axis] / self.groups;
                array.sliced(axis, Span::run(group * len, len))
            };
            self.group_gradient(dtype, &share(&x, 1)?, &share(&dy, 1)?, &share(&dw, 0)?)
        })
    }

    /// [`weight_gradient`](Self::weight_gradient) for the arranged arrays of one group.
    fn group_gradient(&self, dtype: DType, x: &Array, dy: &Array, dw: &Array) -> Result<()> {
        let [images, outputs, inputs] = [x.shape()[0], dw.shape()[0], dw.shape()[1]];
        if let Some(seen) = self.sampled(x)? {
            return iter::write_as(dw, &[outputs, inputs], |dw| pointwise::weight_gradient(&seen, dy, dw));
        }
        let (kind, windows) = (self.kind, self.windows);
        with_dtype!(floats, dtype, T => iter::write_beside(dw, [x, dy], |dw: &mut [T], [x, dy]| match kind {
            Kind::Depthwise => Depthwise::new(windows, images, inputs, outputs)?.weight_gradient(x, dy, dw),
            _ => weight_gradient(windows, x, dy, dw),
        }))
    }

    /// What the windows see of `images`, if the convolution is a plain matrix product of that.
    fn sampled(&self, images: &Array) -> Result<Option<Array>> {
        if self.kind == Kind::Depthwise || self.groups > 1 {
            Ok(None)
        } else {
            pointwise::sampled(self.windows, images)
        }
    }
}
