//! Dropout with a mask that follows from a seed alone, so that the gradient can draw it again.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::random::generate;
use crate::layout::Dims;
use crate::math::random::Generator;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::{floating, gradient};
use crate::ops::elementwise::selection::Kept;
use crate::ops::gradient::incoming;
use crate::ops::steps::Steps;

/// The root state that ND4J draws these masks with.
const ROOT: i64 = 3019;

pub const OPS: &[Op] = &[
    Op::new(
        "dropout",
        "x / t0 with probability t0, else 0, by a mask that follows from the seed i0. Input 1 may hold a shape for \
         the mask that broadcasts to x.",
        |call| mask_shape(call, 1).and_then(|_| floating(call)),
        |call, outputs| masked(call, 1, &call.inputs[0], 1.0 / call.floats[0], &outputs[0]),
    )
    .floats(1)
    .ints(1)
    .in_place()
    .overlap_safe(),
    Op::new(
        "dropout_bp",
        "The gradient of `dropout`, from x, dy and perhaps the mask's shape.",
        |call| mask_shape(call, 2).and_then(|_| gradient(call)),
        |call, outputs| backward(call, 1.0 / call.floats[0], &outputs[0]),
    )
    .inputs(2)
    .floats(1)
    .ints(1),
    Op::new(
        "alpha_dropout_bp",
        "As `dropout_bp`, for a dropout that gives t1·x + t2 where it keeps x, and else a constant.",
        |call| mask_shape(call, 2).and_then(|_| gradient(call)),
        |call, outputs| backward(call, call.floats[1], &outputs[0]),
    )
    .inputs(2)
    .floats(4)
    .ints(1),
];

/// The shape in input number `index`, or else that of x.
fn mask_shape(call: &Call<'_>, index: usize) -> Result<Dims> {
    let (x, keep) = (&call.inputs[0], call.floats[0]);
    ensure!(keep > 0.0 && keep <= 1.0, Argument, "the probability must be above 0 and at most 1, not {keep}");
    let shape = if index < call.inputs.len() { call.input_shape(index)? } else { Dims::from_slice(x.shape()) };
    let stretches = shape.iter().rev().zip(x.shape().iter().rev()).all(|(&size, &full)| size == 1 || size == full);
    ensure!(stretches && shape.len() <= x.rank(), Shape, "a mask of shape {shape:?} does not broadcast to {x}");
    Ok(shape)
}

fn masked(call: &Call<'_>, index: usize, values: &Array, scale: f64, output: &Array) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let (generator, steps) = (Generator::new(ROOT, call.ints[0]), Steps::of(call.inputs[0].dtype()));
    let units = Array::unfilled(DType::F32, &mask_shape(call, index)?)?;
    iter::write([], &units, |[]: [&[f32]; 0], units| {
        generate(generator, units, &[], 3, |generator, i, _, _| generator.unit(i as u32))
    })?;
    steps.with([call.floats[0], scale]).write(&Kept::FORMULA, &[values, &units], output)
}

fn backward(call: &Call<'_>, scale: f64, dx: &Array) -> Result<()> {
    if dx.is_empty() { Ok(()) } else { masked(call, 2, &incoming(&call.inputs[1], dx.shape())?, scale, dx) }
}
