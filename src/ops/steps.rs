//! Steps on whole arrays, from which ops that need several passes are composed.

use super::elementwise::Formula;
use super::elementwise::arithmetic::Divide;
use super::elementwise::selection::Unit;
pub use super::reduction::{DOT, MEAN, NORM, NORM_MAX, SQUARED_NORM, SUM};
use super::reduction::{Job, Reducer};
use crate::array::Array;
use crate::buffer::Fill;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::layout::{Axes, Dims, Layout, Order, broadcast_shapes};
use crate::math::Float;

/// Runs formulas and reducers in one dtype, with one set of constants.
#[derive(Clone, Copy)]
pub struct Steps {
    /// The dtype of the arithmetic and of new arrays.
    pub dtype: DType,
    params: Params,
}

impl Steps {
    /// Steps in the type that arithmetic on `dtype` runs in.
    pub fn of(dtype: DType) -> Self {
        Self { dtype: dtype.compute(), params: Params::NONE }
    }

    /// Steps in `f64` if any of `inputs` is, else in `f32`. The inputs must be real.
    pub fn floating(inputs: &[Array]) -> Result<Self> {
        if let Some(input) = inputs.iter().find(|input| !input.dtype().is_real()) {
            return Err(refused(input.dtype()));
        }
        Ok(Self::of(if inputs.iter().any(|input| input.dtype() == DType::F64) { DType::F64 } else { DType::F32 }))
    }

    /// [`floating`](Self::floating), unless all of `inputs` are integers. Then the steps are in 64-bit integers.
    pub fn exact(inputs: &[Array]) -> Result<Self> {
        match inputs.iter().all(|input| input.dtype().is_integer()) {
            true if inputs.iter().all(|input| input.dtype().is_unsigned()) => Ok(Self::of(DType::U64)),
            true => Ok(Self::of(DType::I64)),
            false => Self::floating(inputs),
        }
    }

    /// The same with these constants.
    #[must_use]
    pub fn with<const N: usize>(self, constants: [f64; N]) -> Self {
        Self { params: Params::new(constants), ..self }
    }

    /// `value` as an array of rank 0.
    pub fn scalar(&self, value: f64) -> Result<Array> {
        match self.dtype {
            DType::F32 => Array::from_slice(&[value as f32], &[]),
            dtype => iter::cast(&Array::from_slice(&[value], &[])?, dtype),
        }
    }

    /// Sets `output` to `formula` of `inputs`, which are broadcast to its shape.
    pub fn write(&self, formula: &Formula, inputs: &[&Array], output: &Array) -> Result<()> {
        if output.is_empty() { Ok(()) } else { formula.apply(self.dtype, &self.params, inputs, output) }
    }

    /// `formula` of `inputs`, in the shape that they broadcast to.
    pub fn map(&self, formula: &Formula, inputs: &[&Array]) -> Result<Array> {
        let shape = inputs.iter().try_fold(Dims::new(), |shape, input| broadcast_shapes(&shape, input.shape()))?;
        let order = inputs.iter().find(|input| input.shape() == &shape[..]).map(|input| input.layout().order());
        let output = Array::allocate(self.dtype, Layout::dense(&shape, order.unwrap_or(Order::C))?, Fill::Any)?;
        self.write(formula, inputs, &output)?;
        Ok(output)
    }

    /// Sets `output`, which has an element for each slice that spans `axes`, to `reducer` of `inputs`.
    /// A variance is not corrected for bias.
    pub fn write_reduced(&self, reducer: &Reducer, inputs: &[&Array], axes: Axes, output: &Array) -> Result<()> {
        reducer.apply(&Job { inputs, axes, output, params: &self.params, bias_corrected: false })
    }

    /// `reducer` of `inputs` along `axes`, which stay with size 1.
    pub fn reduce(&self, reducer: &Reducer, inputs: &[&Array], axes: Axes) -> Result<Array> {
        let output = Array::unfilled(self.dtype, &axes.reduce(inputs[0].shape(), true))?;
        self.write_reduced(reducer, inputs, axes, &output)?;
        Ok(output)
    }

    /// `reducer` of all elements of `inputs`.
    pub fn total(&self, reducer: &Reducer, inputs: &[&Array]) -> Result<f64> {
        let output = Array::unfilled(DType::F64, &[])?;
        self.write_reduced(reducer, inputs, Axes::all(inputs[0].rank()), &output)?;
        iter::item(&output)
    }

    /// Whether each element of `arrays` is 0, or so near 1 that no product or quotient of three leaves the dtype's
    /// range. If not, a result that fits may need [`in_units`](Self::in_units) on the way.
    pub fn are_moderate(&self, arrays: &[&Array]) -> Result<bool> {
        with_dtype!(floats, self.dtype, T => {
            let bound = T::choose(1e12, 1e100) as T;
            arrays.iter().try_fold(true, |moderate, array| iter::read(array, |values: &[T]| {
                let extreme = |size: T| (size > bound) | ((size < bound.recip()) & (size != 0.0));
                Ok(values.iter().fold(moderate, |moderate, value| moderate & !extreme(value.abs())))
            }))
        })
    }

    /// For each slice of `x` that spans `axes`, a power of two near its greatest magnitude; and `x` over those.
    pub fn in_units(&self, x: &Array, axes: Axes) -> Result<[Array; 2]> {
        let units = self.map(&Unit::FORMULA, &[&self.reduce(NORM_MAX, &[x], axes)?])?;
        let scaled = self.map(&Divide::FORMULA, &[x, &units])?;
        Ok([units, scaled])
    }

    /// Undoes broadcasting: sets `target` to the sums of `source` over the axes along which it would be stretched.
    pub fn sum_to(&self, source: &Array, target: &Array) -> Result<()> {
        if source.len() == target.len() && !source.is_empty() {
            return iter::write_as(target, source.shape(), |target| iter::copy(source, target));
        }
        let size = |axis: usize| (axis + target.rank()).checked_sub(source.rank()).map_or(1, |k| target.shape()[k]);
        self.write_reduced(SUM, &[source], Axes::matching(source.rank(), |axis| size(axis) == 1), target)
    }

    /// [`sum_to`](Self::sum_to) of `formula` of `inputs`, the last of which has the full shape.
    pub fn write_summed(&self, formula: &Formula, inputs: &[&Array], target: &Array) -> Result<()> {
        match inputs.last() {
            Some(full) if full.shape() == target.shape() => self.write(formula, inputs, target),
            _ => self.sum_to(&self.map(formula, inputs)?, target),
        }
    }
}
