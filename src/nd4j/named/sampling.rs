//! Random ops, and the seed. Unlike stock's, they advance the generator, so two calls in a row differ.

use std::cell::Cell;

use super::named;
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{self, Order, resolve_axis};
use crate::math::Cast;
use crate::math::random::Generator;
use crate::nd4j::Call;
use crate::nd4j::numbered::{Extras, random};
use crate::ops::sampling::distributions::{RandomGamma, RandomPoisson};
use crate::ops::sampling::dropout::{RandomMask, RandomMaskGradient};
use crate::ops::sampling::selection::{RandomClasses, RandomCrop, RandomShuffle};
use crate::ops::{Declaration, Declared, Ints, Operation, Outlines, outline};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

/// The numbers of distributions.
const UNIFORM: i32 = 0;
const GAUSSIAN: i32 = 6;
const BERNOULLI: i32 = 7;
const EXPONENTIAL: i32 = 13;

/// The root state that ND4J draws the masks of dropout with.
const MASK_ROOT: i64 = 3019;

named! {
    /// Exponential values with rate t0, in the shape that the input holds. d0 is the dtype (float32).
    "random_exponential" .floats(1) .in_place() => |call| numbered(call, EXPONENTIAL);
    /// As `random_exponential`, for normal values with mean t0 and deviation t1.
    "random_normal" .synonyms(&["randomnormal"]) .floats(2) .in_place() => |call| numbered(call, GAUSSIAN);
    /// As `random_exponential`, for 1 with probability t0, else 0.
    "random_bernoulli" .floats(1) .in_place() => |call| numbered(call, BERNOULLI);
    /// Values from input 1 or t0 (0) up to input 2 or t1 (1, or the greatest integer), in the shape that input 0
    /// holds. i0 is the code of the dtype (float32), and i1 a seed for this call alone.
    "randomuniform" .inputs(-1) .ints(-2) .in_place() => |call| {
        let dtype = call.coded_dtype_or(0, call.dtype_or(DType::F32))?;
        fill(call, dtype, &call.input_shape(0)?, &|output| uniform(call, output))
    };
    /// Input 0: leading. d0: dtype. i0: a seed for this call alone.
    "random_gamma": RandomGamma .inputs(2) => |call| {
        let op = RandomGamma { leading: shape(call, 0)?, dtype: call.dtypes.first().copied(), seed: seed(call) };
        call.run_on(op, &call.inputs[1..call.inputs.len().min(3)]).inspect(|outputs| advance(call, outputs[0].len()))
    };
    /// As `random_gamma`.
    "random_poisson": RandomPoisson .inputs(2) => |call| {
        let op = RandomPoisson { leading: shape(call, 0)?, dtype: call.dtypes.first().copied(), seed: seed(call) };
        call.run_on(op, &call.inputs[1..2]).inspect(|outputs| advance(call, outputs[0].len()))
    };

    "random_shuffle": RandomShuffle .in_place() => shuffle;
    /// Input 1: shape. i0: a seed for this call alone.
    "random_crop": RandomCrop .inputs(2) => |call| {
        let op = RandomCrop { shape: shape(call, 1)?, seed: seed(call) };
        call.run(op).inspect(|outputs| advance(call, outputs[0].rank()))
    };
    /// Input 1: samples. i0 (1): batch_axis. i1: the code of the dtype.
    "random_multinomial": RandomClasses .inputs(2) => multinomial;

    /// t0: keep, which is above 0; the scale is 1 / t0. The mask follows from the seed i0 alone. Input 1: shape.
    "dropout": RandomMask .floats(1) .ints(1) .in_place() => |call| call.run(mask(call, 1)?);
    /// As `dropout`. Input 2: shape.
    "dropout_bp": RandomMaskGradient .inputs(2) .floats(1) .ints(1) => |call| mask_gradient(call, 1.0 / call.floats[0]);
    /// As `dropout_bp`, for a dropout that gives t1·x + t2 where it keeps x, and else a constant.
    "alpha_dropout_bp": RandomMaskGradient .inputs(2) .floats(4) .ints(1) => |call| mask_gradient(call, call.floats[1]);

    /// The generator's root state.
    "get_seed" .inputs(-2)
        => |call| fill(call, DType::I64, &[], &|output| iter::fill(output, Scalar::Int(call.generator.get().root())));
    /// Seeds the generator with i0, or else the input, and gives the seed as a float.
    "set_seed" .inputs(-2) .ints(-2) => |call| {
        let seed = call.ints.first().map_or_else(|| call.input_int(0), |&seed| Ok(seed))?;
        fill(call, DType::F32, &[], &|output| {
            call.generator.set(Generator::from_seed(seed));
            iter::fill(output, Scalar::Int(seed))
        })
    };
}

/// An op without inputs, whose one output a function sets.
struct Fill<'a> {
    dtype: DType,
    shape: &'a [usize],
    write: &'a dyn Fn(&Array) -> Result<()>,
}

impl Declared for Fill<'_> {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("draw()") }
    }
}

impl Operation for Fill<'_> {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(self.dtype, self.shape, Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        (self.write)(&outputs[0])
    }
}

fn fill(call: &Call<'_>, dtype: DType, shape: &[usize], write: &dyn Fn(&Array) -> Result<()>) -> Result<Outlines> {
    call.run(Fill { dtype, shape, write })
}

fn numbered(call: &Call<'_>, number: i32) -> Result<Outlines> {
    fill(call, call.dtype_or(DType::F32), &call.input_shape(0)?, &|output| {
        random::numbered(number)?.apply(call.generator, &Extras::Floats(call.floats), &[], output)
    })
}

fn uniform(call: &Call<'_>, output: &Array) -> Result<()> {
    let bound = |index: usize| match call.inputs.get(1 + index) {
        Some(input) => iter::scalar(input).map(Some),
        None => Ok(call.floats.get(index).copied().map(Scalar::Float)),
    };
    let (low, high) = (bound(0)?.unwrap_or(Scalar::Int(0)), bound(1)?);
    let own = call.ints.get(1).filter(|&&seed| seed != 0).map(|&seed| Cell::new(Generator::from_seed(seed)));
    let (call, dtype) = (Call { generator: own.as_ref().unwrap_or(call.generator), ..*call }, output.dtype());
    if !dtype.is_integer() {
        let bounds = [low, high.unwrap_or(Scalar::Int(1))].map(f64::from_scalar);
        return random::numbered(UNIFORM)?.apply(call.generator, &Extras::Floats(&bounds), &[], output);
    }
    let count = 1i128 << (8 * dtype.width());
    let range = if dtype.is_unsigned() { 0..count } else { -count / 2..count / 2 };
    let (low, high) = (low.wide(), high.map_or(range.end - 1, Scalar::wide));
    ensure!(range.start <= low && low <= high && high <= range.end, Argument, "{low} to {high} is no range of {dtype}");
    let generator = call.generator.get();
    call.advance(output.len());
    with_dtype!(integers, dtype, T => iter::write([], output, |[]: [&[T]; 0], values: &mut [T]| {
        for (index, value) in values.iter_mut().enumerate() {
            let unit = (generator.for_element(index).unit(index as u32) * (1 << 23) as f32) as u32;
            *value = T::from_i64((low + ((i128::from(unit) * (high - low)) >> 23)) as i64);
        }
        Ok(())
    }))
}

fn shape(call: &Call<'_>, index: usize) -> Result<Ints> {
    call.input_list(index).map(Ints::from)
}

/// The call's generator, unless i0 is a seed other than 0. That replaces the node state, so every call draws the same.
fn seed(call: &Call<'_>) -> Generator {
    match call.int_or(0, 0) {
        0 => call.generator.get(),
        seed => Generator::new(call.generator.get().root(), seed),
    }
}

/// Moves the generator on, if [`seed`] gave it.
fn advance(call: &Call<'_>, count: usize) {
    if call.int_or(0, 0) == 0 {
        call.advance(count);
    }
}

fn shuffle(call: &Call<'_>) -> Result<Outlines> {
    let (x, outputs) = (&call.inputs[0], call.run(RandomShuffle { seed: call.generator.get() })?);
    if x.len() > 1 {
        call.advance(x.shape()[0] - 1);
    }
    Ok(outputs)
}

fn multinomial(call: &Call<'_>) -> Result<Outlines> {
    let (batch_axis, samples) = (call.int_or(0, 1), layout::sizes(&[call.input_int(1)?])?[0]);
    let dtype = call.ints.get(1).filter(|&&code| code >= 0).map_or(Ok(DType::I64), |&code| DType::from_code(code))?;
    let outputs = call.run(RandomClasses { samples, batch_axis, dtype, seed: call.generator.get() })?;
    call.advance(outputs[0].len().wrapping_mul(call.inputs[0].shape()[1 - resolve_axis(batch_axis, 2)?]));
    Ok(outputs)
}

/// Input number `index` holds the shape, if it is there.
fn mask(call: &Call<'_>, index: usize) -> Result<RandomMask> {
    let keep = call.floats[0];
    ensure!(keep > 0.0 && keep <= 1.0, Argument, "the probability must be above 0 and at most 1, not {keep}");
    let shape = (index < call.inputs.len()).then(|| shape(call, index)).transpose()?;
    Ok(RandomMask { keep, scale: 1.0 / keep, shape, seed: Generator::new(MASK_ROOT, call.ints[0]) })
}

fn mask_gradient(call: &Call<'_>, scale: f64) -> Result<Outlines> {
    let RandomMask { keep, shape, seed, .. } = mask(call, 2)?;
    call.run(RandomMaskGradient { keep, scale, shape, seed })
}
