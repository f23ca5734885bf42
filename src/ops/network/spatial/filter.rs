//! One set of convolution weights, checked against its input, and the choice of kernels for it.

use super::geometry::{Form, Sliding, for_axis, windows};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::depthwise::Depthwise;
use crate::kernels::spatial::{Windows, convolution, pointwise, weight_gradient};
use crate::layout::{Dims, Span};
use crate::ops::choices;
use crate::ops::network::operands::add_along;

choices! {
    /// How weights connect channels.
    Kind {
        /// Every output channel sees every input channel of its group.
        Dense "conv",
        /// The input gradient of a dense convolution, whose input is this one's output.
        Transposed "conv_transpose",
        /// Every input channel has its own output channels.
        Depthwise "depthwise_conv",
    }
    /// The order of the weights' axes.
    WeightLayout {
        /// [output channel, input channel, spatial…].
        OutInSpatial "out_in_spatial",
        /// [output channel, spatial…, input channel].
        OutSpatialIn "out_spatial_in",
        /// [spatial…, input channel, output channel].
        SpatialInOut "spatial_in_out",
    }
}

impl WeightLayout {
    /// The axes of the output and the input channels.
    pub fn channel_axes(self, rank: usize) -> [usize; 2] {
        match self {
            Self::OutInSpatial => [0, 1],
            Self::OutSpatialIn => [0, rank - 1],
            Self::SpatialInOut => [rank - 1, rank - 2],
        }
    }
}

/// Everything about a filter but its arrays.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub kind: Kind,
    pub form: Form,
    pub weight_layout: WeightLayout,
    pub groups: usize,
    pub sliding: Sliding<'a>,
    /// What a transposed convolution adds to the end of each axis.
    pub output_padding: &'a [i64],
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
    pub windows: Windows,
    /// The shape of the result.
    pub output: Dims,
}

impl Filter {
    /// Checks `weights` against an input with `shape`.
    pub fn new(settings: Settings<'_>, shape: &[usize], weights: &Array) -> Result<Self> {
        let Settings { kind, form, weight_layout, groups, sliding, output_padding } = settings;
        let ((images, channels, sizes), rank) = (form.split(shape, "the input")?, form.axes + 2);
        ensure!(weights.rank() == rank, Shape, "the weights must have rank {rank}, but are {weights}");
        let channel_axes = weight_layout.channel_axes(rank);
        let arranged = form.view(weights, channel_axes)?;
        let [outputs, inputs] = [arranged.shape()[0], arranged.shape()[1]];
        let divides = groups == 1 || (groups > 1 && outputs % groups == 0 && kind != Kind::Depthwise);
        ensure!(divides, Shape, "the weights, {weights}, do not divide into {groups} groups");
        let (taken, given) = match kind {
            Kind::Dense => (groups.saturating_mul(inputs), outputs),
            Kind::Transposed => (outputs, groups.saturating_mul(inputs)),
            Kind::Depthwise => (inputs, inputs.saturating_mul(outputs)),
        };
        ensure!(
            channels == taken,
            Shape,
            "the input has {channels} channels, but the weights, {weights}, take {taken}"
        );
        let transposed = kind == Kind::Transposed;
        let windows = windows(form.axes, |axis| {
            let slide = sliding.along(axis, form.axes, arranged.shape()[5 - form.axes + axis] as i64)?;
            match transposed {
                true => slide.giving(sizes[axis], for_axis(output_padding, "output_padding", axis, form.axes)?),
                false => slide.over(sizes[axis]),
            }
        })?;
        let output = form.shape(images, given, windows.map(|axis| if transposed { axis.input } else { axis.output }));
        Ok(Self { kind, form, channel_axes, weights: arranged, groups, windows, output })
    }

    /// Sets `y` to the filtered `x` plus a `bias` for each channel, computed in `dtype`.
    pub fn forward(&self, dtype: DType, x: &Array, bias: Option<&Array>, y: &Array) -> Result<()> {
        let fuses = self.kind == Kind::Dense && !x.is_empty();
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
