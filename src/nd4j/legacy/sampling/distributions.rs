//! Arrays of random values, in the shape that input 0 holds; and the seed.

use std::cell::Cell;

use super::{take_generator, take_or_seed};
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, scalar};
use crate::kernels::random::generate;
use crate::layout::{Dims, Order, broadcast_shapes};
use crate::math::Cast;
use crate::math::random::Generator;
use crate::math::sampling::{Stream, poisson_quantile};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::create::sequence::wide;
use crate::nd4j::numbered::{Extras, random};
use crate::ops::{Outlines, outline};

const UNIFORM: i32 = 0;
const GAUSSIAN: i32 = 6;
const BERNOULLI: i32 = 7;
const EXPONENTIAL: i32 = 13;

pub const OPS: &[Op] = &[
    Op::new(
        "random_exponential",
        "Exponential values with rate t0, in the shape that the input holds. d0 is the dtype (float32).",
        shapes,
        numbered::<EXPONENTIAL>,
    )
    .floats(1)
    .in_place(),
    Op::new("random_normal", "As `random_exponential`, for mean t0 and deviation t1.", shapes, numbered::<GAUSSIAN>)
        .synonyms(&["randomnormal"])
        .floats(2)
        .in_place(),
    Op::new(
        "random_bernoulli",
        "As `random_exponential`, for 1 with probability t0, else 0.",
        shapes,
        numbered::<BERNOULLI>,
    )
    .floats(1)
    .in_place(),
    Op::new(
        "randomuniform",
        "Values from input 1 or t0 (0) up to input 2 or t1 (1, or the greatest integer), in the shape that input 0 \
         holds. i0 is the code of the dtype (float32), and i1 a seed for this call alone.",
        |call| {
            let dtype = call.coded_dtype_or(0, call.dtype_or(DType::F32))?;
            outline(dtype, &call.input_shape(0)?, Order::C)
        },
        uniform,
    )
    .inputs(-1)
    .ints(-2)
    .in_place(),
    Op::new(
        "random_gamma",
        "Gamma values with the shapes in input 1 and the rates in input 2 (1), which broadcast. Input 0 holds the \
         leading axes. d0 is the dtype (that of input 1), and i0 a seed for this call alone.",
        |call| outline_for(call, &gamma_shape(call)?),
        gamma,
    )
    .inputs(2),
    Op::new(
        "random_poisson",
        "As `random_gamma`, for Poisson values with the rates in input 1.",
        |call| outline_for(call, call.inputs[1].shape()),
        poisson,
    )
    .inputs(2),
    Op::new(
        "get_seed",
        "The generator's root state.",
        |_| outline(DType::I64, &[], Order::C),
        |call, outputs| iter::fill(&outputs[0], Scalar::Int(call.generator.get().root())),
    )
    .inputs(-2),
    Op::new(
        "set_seed",
        "Seeds the generator with i0, or else the input, and gives the seed as a float.",
        |call| seed(call).and_then(|_| outline(DType::F32, &[], Order::C)),
        |call, outputs| {
            call.generator.set(Generator::from_seed(seed(call)?));
            iter::fill(&outputs[0], Scalar::Int(seed(call)?))
        },
    )
    .inputs(-2)
    .ints(-2),
];

fn seed(call: &Call<'_>) -> Result<i64> {
    call.ints.first().map_or_else(|| call.input_int(0), |&seed| Ok(seed))
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    outline(call.dtype_or(DType::F32), &call.input_shape(0)?, Order::C)
}

fn numbered<const NUMBER: i32>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    random::numbered(NUMBER)?.apply(call.generator, &Extras::Floats(call.floats), &[], &outputs[0])
}

fn uniform(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (output, dtype) = (&outputs[0], outputs[0].dtype());
    let bound = |index: usize| match call.inputs.get(1 + index) {
        Some(input) => scalar(input).map(Some),
        None => Ok(call.floats.get(index).copied().map(Scalar::Float)),
    };
    let (low, high) = (bound(0)?.unwrap_or(Scalar::Int(0)), bound(1)?);
    let own = call.ints.get(1).filter(|&&seed| seed != 0).map(|&seed| Cell::new(Generator::from_seed(seed)));
    let call = &Call { generator: own.as_ref().unwrap_or(call.generator), ..*call };
    if !dtype.is_integer() {
        let bounds = [low, high.unwrap_or(Scalar::Int(1))].map(f64::from_scalar);
        return numbered::<UNIFORM>(&Call { floats: &bounds, ..*call }, outputs);
    }
    let count = 1i128 << (8 * dtype.width());
    let range = if dtype.is_unsigned() { 0..count } else { -count / 2..count / 2 };
    let (low, high) = (wide(low), high.map_or(range.end - 1, wide));
    ensure!(range.start <= low && low <= high && high <= range.end, Argument, "{low} to {high} is no range of {dtype}");
    let generator = take_generator(call, output.len());
    with_dtype!(integers, dtype, T => iter::write([], output, |[]: [&[T]; 0], values: &mut [T]| {
        for (index, value) in values.iter_mut().enumerate() {
            let unit = (generator.for_element(index).unit(index as u32) * (1 << 23) as f32) as u32;
            *value = T::from_i64((low + ((i128::from(unit) * (high - low)) >> 23)) as i64);
        }
        Ok(())
    }))
}

/// An output with the axes in input 0, and then those of the `parameters`.
fn outline_for(call: &Call<'_>, parameters: &[usize]) -> Result<Outlines> {
    outline(call.dtype_or(call.inputs[1].dtype().or_float()), &[&call.input_shape(0)?, parameters].concat(), Order::C)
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

fn gamma_shape(call: &Call<'_>) -> Result<Dims> {
    broadcast_shapes(call.inputs[1].shape(), call.inputs.get(2).map_or(&[], Array::shape))
}

fn gamma(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (shape, one) = (gamma_shape(call)?, Array::from_slice(&[1.0], &[])?);
    let shapes = &parameters(&call.inputs[1], &shape, "shape", |shape| shape > 0.0)?;
    let rates = &parameters(call.inputs.get(2).unwrap_or(&one), &shape, "rate", |rate| rate > 0.0)?;
    let generator = take_or_seed(call, outputs[0].len());
    draw(generator, &outputs[0], |generator, i| {
        Stream::new(generator, i).gamma(shapes[i % shapes.len()]) / rates[i % rates.len()]
    })
}

fn poisson(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let rates = &parameters(&call.inputs[1], call.inputs[1].shape(), "rate", |rate| rate >= 0.0)?;
    let generator = take_or_seed(call, outputs[0].len());
    draw(generator, &outputs[0], |generator, i| {
        poisson_quantile(rates[i % rates.len()], generator.unit(i as u32).into())
    })
}
