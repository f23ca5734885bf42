//! Arrays of random values.

use super::listed_shape;
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::random::{Drawn, generate, normals};
use crate::layout::{Dims, Order, broadcast_shapes};
use crate::math::random::Generator;
use crate::math::sampling::{Stream, poisson_quantile};
use crate::ops::inputs::optional;
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// Values from low up to high, in 2²³ equal steps. Only rounding can give high itself.
    RandomUniform "random_uniform()" .function(1) {
        shape: Ints,
        low: f64 = 0.0,
        high: f64 = 1.0,
        dtype: DType = DType::F32,
        seed: Generator = Generator::fresh(),
    }
    /// Normal values, by Box and Muller's method. None lies more than 4.8 deviations from the mean.
    RandomNormal "random_normal()" .function(1) {
        shape: Ints,
        mean: f64 = 0.0,
        deviation: f64 = 1.0,
        dtype: DType = DType::F32,
        seed: Generator = Generator::fresh(),
    }
    /// Gamma values with these shape parameters and rates (1), which broadcast.
    RandomGamma "random_gamma(shapes, rates?)" {
        /// The sizes of axes that come before those of the inputs.
        leading: Ints = Ints::default(),
        /// By default that of the first input, or float32 for integers.
        dtype: Option<DType> = None,
        seed: Generator = Generator::fresh(),
    }
    /// As `random_gamma`, for Poisson values.
    RandomPoisson "random_poisson(rates)" {
        leading: Ints = Ints::default(),
        dtype: Option<DType> = None,
        seed: Generator = Generator::fresh(),
    }
}

/// The outline of values that are `offset` plus `spread` times something.
fn scaled(shape: &[i64], dtype: DType, [offset, spread]: [f64; 2], name: &str) -> Result<Outlines> {
    ensure!(dtype.is_float(), DType, "the dtype must be floating, not {dtype}");
    let greatest = if dtype == DType::F64 { f64::MAX } else { f32::MAX.into() };
    ensure!(offset.abs() <= greatest, Argument, "{offset} is out of range for {dtype}");
    ensure!((0.0..=greatest).contains(&spread), Argument, "{name} cannot be {spread}");
    outline(dtype, &listed_shape(shape)?, Order::C)
}

impl Operation for RandomUniform {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        scaled(&self.shape, self.dtype, [self.low, self.high - self.low], "high − low")
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, self.dtype.compute(), T => iter::write([], &outputs[0], |[]: [&[T]; 0], values: &mut [T]| {
            let (low, high) = (self.low as T, self.high as T);
            generate(self.seed, values, &[], 3, move |generator, index, _, _| T::uniform(generator, index, low, high))
        }))
    }
}

impl Operation for RandomNormal {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        scaled(&self.shape, self.dtype, [self.mean, self.deviation], "the deviation")
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, self.dtype.compute(), T => iter::write([], &outputs[0], |[]: [&[T]; 0], values: &mut [T]| {
            let (mean, deviation) = (self.mean as T, self.deviation as T);
            normals(self.seed, values)?;
            generate(self.seed, values, &[], 1, move |_, _, _, normal| normal * deviation + mean)
        }))
    }
}

/// An output with the `leading` axes, and then those that the inputs broadcast to.
fn outline_for(leading: &[i64], dtype: Option<DType>, inputs: &[Array]) -> Result<Outlines> {
    let shape = [&listed_shape(leading)?[..], &common_shape(inputs)?].concat();
    outline(dtype.unwrap_or(inputs[0].dtype().or_float()), &shape, Order::C)
}

fn common_shape(inputs: &[Array]) -> Result<Dims> {
    broadcast_shapes(inputs[0].shape(), inputs.get(1).map_or(&[], Array::shape))
}

/// The values of `array` in `shape`. They must be finite and pass `valid`.
fn parameters(array: &Array, shape: &[usize], name: &str, valid: fn(f64) -> bool) -> Result<Vec<f64>> {
    let values = iter::to_vec::<f64>(&array.broadcast(shape)?)?;
    match values.iter().find(|&&value| !(value.is_finite() && valid(value))) {
        Some(value) => fail!(Argument, "a {name} cannot be {value}"),
        None => Ok(values),
    }
}

/// Sets each element of `output` to `value` of its generator and its row-major index.
fn draw(generator: Generator, output: &Array, value: impl Fn(Generator, usize) -> f64 + Copy + Sync) -> Result<()> {
    iter::write([], output, |[]: [&[f64]; 0], values| {
        generate(generator, values, &[], 300, move |generator, index, _, _| value(generator, index))
    })
}

impl Operation for RandomGamma {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_for(&self.leading, self.dtype, inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (shape, one) = (common_shape(inputs)?, Array::from_slice(&[1.0], &[])?);
        let shapes = &parameters(&inputs[0], &shape, "shape", |shape| shape > 0.0)?;
        let rates = &parameters(optional(inputs, 1).unwrap_or(&one), &shape, "rate", |rate| rate > 0.0)?;
        draw(self.seed, &outputs[0], |generator, i| {
            Stream::new(generator, i).gamma(shapes[i % shapes.len()]) / rates[i % rates.len()]
        })
    }
}

impl Operation for RandomPoisson {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_for(&self.leading, self.dtype, inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let rates = &parameters(&inputs[0], inputs[0].shape(), "rate", |rate| rate >= 0.0)?;
        draw(self.seed, &outputs[0], |generator, i| {
            poisson_quantile(rates[i % rates.len()], generator.unit(i as u32).into())
        })
    }
}
