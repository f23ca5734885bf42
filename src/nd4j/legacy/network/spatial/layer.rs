//! A convolution as an op sees it: its arguments, one or two filters, and a bias.

use smallvec::{SmallVec, smallvec};

use super::arguments::{Form, slides};
use super::filter::Kind::{self, Dense, Depthwise, Grouped, Transposed};
use super::filter::{Filter, Settings};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::{Padding, Slide};
use crate::nd4j::Call;
use crate::nd4j::legacy::network::operands::{expect_vector, result_dtype, sum_along};
use crate::ops::{Outlines, outline};

/// The arguments of a convolution along `axes` axes.
pub fn settings(call: &Call<'_>, kind: Kind, axes: usize) -> Result<Settings> {
    let form = Form { axes, channels_last: call.int_or(4 * axes + 1, 0) != 0 };
    Ok(Settings { kind, form, weight_format: call.int_or(4 * axes + 2, 0), slides: slides(call, axes)? })
}

/// For a kernel of one tap, whose layout and weight format are the integer arguments from `first` on.
fn pointwise(call: &Call<'_>, first: usize) -> Settings {
    let form = Form { axes: 2, channels_last: call.int_or(first, 0) != 0 };
    let slide = Slide { kernel: 1, stride: 1, dilation: 1, padding: Padding::Same };
    Settings { kind: Dense, form, weight_format: call.int_or(first + 1, 0), slides: smallvec![slide; 2] }
}

/// Filters that are applied one after another, and a bias.
pub struct Layer<'a> {
    x: &'a Array,
    filters: SmallVec<[Filter; 1]>,
    bias: Option<&'a Array>,
    channel_axis: usize,
}

impl<'a> Layer<'a> {
    /// `inputs` are x, weights for each of `stages`, and perhaps a bias.
    fn new(stages: &[Settings], inputs: &'a [Array]) -> Result<Self> {
        let (x, most) = (&inputs[0], stages.len() + 2);
        ensure!(inputs.len() <= most, Argument, "{} inputs besides dy were given, but it takes {most}", inputs.len());
        let mut filters = SmallVec::<[Filter; 1]>::new();
        for (settings, weights) in stages.iter().zip(&inputs[1..]) {
            let shape = filters.last().map_or(x.shape(), |filter| &filter.output);
            filters.push(Filter::new(settings.clone(), shape, weights)?);
        }
        let layer = Self { x, filters, bias: inputs.get(most - 1), channel_axis: stages[0].form.channel_axis() };
        layer.bias.iter().try_for_each(|bias| expect_vector(bias, "the bias", layer.shape()[layer.channel_axis]))?;
        Ok(layer)
    }

    pub fn dense<const AXES: usize>(call: &Call<'_>, inputs: &'a [Array]) -> Result<Self> {
        Self::new(&[settings(call, if call.bool_or(0, false) { Grouped } else { Dense }, AXES)?], inputs)
    }

    pub fn transposed<const AXES: usize>(call: &Call<'_>, inputs: &'a [Array]) -> Result<Self> {
        Self::new(&[settings(call, Transposed, AXES)?], inputs)
    }

    pub fn depthwise(call: &Call<'_>, inputs: &'a [Array]) -> Result<Self> {
        Self::new(&[settings(call, Depthwise, 2)?], inputs)
    }

    pub fn pointwise(call: &Call<'_>, inputs: &'a [Array]) -> Result<Self> {
        Self::new(&[pointwise(call, 0)], inputs)
    }

    pub fn separable(call: &Call<'_>, inputs: &'a [Array]) -> Result<Self> {
        let stages = [settings(call, Depthwise, 2)?, pointwise(call, 9)];
        Self::new(&stages[..if inputs.get(2).is_some_and(|weights| weights.rank() == 4) { 2 } else { 1 }], inputs)
    }

    pub fn shape(&self) -> &[usize] {
        &self.filters[self.filters.len() - 1].output
    }

    pub fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        outline(result_dtype(call, 1)?, self.shape(), self.x.layout().order())
    }

    /// The input of each filter.
    fn sources(&self, dtype: DType) -> Result<Vec<Array>> {
        let mut sources = vec![self.x.clone()];
        for (index, filter) in self.filters[..self.filters.len() - 1].iter().enumerate() {
            sources.push(Array::unfilled(dtype, &filter.output)?);
            filter.forward(dtype, &sources[index], None, &sources[index + 1])?;
        }
        Ok(sources)
    }

    pub fn forward(&self, call: &Call<'_>, y: &Array) -> Result<()> {
        let (dtype, last) = (call.inputs[1].dtype().compute(), self.filters.len() - 1);
        iter::write_in(y, dtype, |y| self.filters[last].forward(dtype, &self.sources(dtype)?[last], self.bias, y))
    }

    pub fn backward(&self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let (dtype, mut incoming) = (dy.dtype().compute(), dy.clone());
        for (index, (filter, source)) in self.filters.iter().zip(self.sources(dtype)?).enumerate().rev() {
            let gradient = if index == 0 { outputs[0].clone() } else { Array::unfilled(dtype, source.shape())? };
            filter.weight_gradient(dtype, &source, &incoming, &outputs[index + 1])?;
            filter.input_gradient(dtype, &incoming, &gradient)?;
            incoming = gradient;
        }
        outputs.get(self.filters.len() + 1).map_or(Ok(()), |bias| sum_along(dy, self.channel_axis, bias))
    }
}
