//! A convolution as an op sees it: one or two filters, and a bias.

use smallvec::{SmallVec, smallvec};

use super::filter::{Filter, Kind, Settings};
use super::geometry::{PaddingMode, Sliding};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::ops::network::operands::{expect_shape, expect_vector, gradients, sum_along};
use crate::ops::{Outlines, outline};

/// Filters that are applied one after another, and a bias.
pub struct Layer<'a> {
    /// x, and the weights of each filter.
    arrays: &'a [Array],
    filters: SmallVec<[Filter; 1]>,
    bias: Option<&'a Array>,
    channel_axis: usize,
    /// The dtype of the results.
    dtype: DType,
}

impl<'a> Layer<'a> {
    /// `arrays` are x, the weights, and perhaps those of a dense filter of one tap that follows.
    pub fn new(settings: Settings<'_>, arrays: &'a [Array], bias: Option<&'a Array>, dtype: DType) -> Result<Self> {
        let mut filters: SmallVec<[Filter; 1]> = smallvec![Filter::new(settings, arrays[0].shape(), &arrays[1])?];
        if let Some(weights) = arrays.get(2) {
            let sliding = Sliding { strides: &[1], padding: &[0], mode: PaddingMode::Same, dilations: &[1] };
            let filter = Filter::new(Settings { kind: Kind::Dense, sliding, ..settings }, &filters[0].output, weights)?;
            let is_pointwise = filter.windows.iter().all(|window| window.kernel == 1);
            ensure!(is_pointwise, Shape, "kernel size 1 does not match the pointwise weights, {weights}");
            filters.push(filter);
        }
        let layer = Self { arrays, filters, bias, channel_axis: settings.form.channel_axis(), dtype };
        bias.iter().try_for_each(|bias| expect_vector(bias, "the bias", layer.shape()[layer.channel_axis]))?;
        Ok(layer)
    }

    fn shape(&self) -> &[usize] {
        &self.filters[self.filters.len() - 1].output
    }

    pub fn outline(&self) -> Result<Outlines> {
        outline(self.dtype, self.shape(), self.arrays[0].layout().order())
    }

    pub fn gradients(&self, dy: &Array) -> Result<Outlines> {
        expect_shape(dy, "dy", self.shape())?;
        gradients(self.arrays.iter().chain(self.bias), self.dtype)
    }

    /// The input of each filter.
    fn sources(&self, dtype: DType) -> Result<Vec<Array>> {
        let mut sources = vec![self.arrays[0].clone()];
        for (index, filter) in self.filters[..self.filters.len() - 1].iter().enumerate() {
            sources.push(Array::unfilled(dtype, &filter.output)?);
            filter.forward(dtype, &sources[index], None, &sources[index + 1])?;
        }
        Ok(sources)
    }

    pub fn forward(&self, y: &Array) -> Result<()> {
        let (dtype, last) = (self.dtype.compute(), self.filters.len() - 1);
        iter::write_in(y, dtype, |y| self.filters[last].forward(dtype, &self.sources(dtype)?[last], self.bias, y))
    }

    pub fn backward(&self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let (dtype, mut incoming) = (self.dtype.compute(), dy.clone());
        for (index, (filter, source)) in self.filters.iter().zip(self.sources(dtype)?).enumerate().rev() {
            let gradient = if index == 0 { outputs[0].clone() } else { Array::unfilled(dtype, source.shape())? };
            filter.weight_gradient(dtype, &source, &incoming, &outputs[index + 1])?;
            filter.input_gradient(dtype, &incoming, &gradient)?;
            incoming = gradient;
        }
        outputs.get(self.filters.len() + 1).map_or(Ok(()), |bias| sum_along(dy, self.channel_axis, bias))
    }
}
