//! Random orders, parts and classes.

use super::{take_generator, take_or_seed};
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{self, Dims, Order, Span, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::real;
use crate::ops::{Outlines, outline};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new("random_shuffle", "x with its slices along axis 0 in a random order.", real, shuffle).in_place(),
    Op::new(
        "random_crop",
        "A block of x at a random place, with the shape in input 1. i0 is a seed for this call alone.",
        |call| outline(call.inputs[0].dtype(), &crop_shape(call)?, Order::C),
        crop,
    )
    .inputs(2),
    Op::new(
        "random_multinomial",
        "Draws as many classes as input 1 says from the softmax of logits, a matrix whose axis i0 (1) is the batch. \
         i1 is the code of the dtype (int64).",
        multinomial_shapes,
        multinomial,
    )
    .inputs(2),
];

fn shuffle(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let x = &call.inputs[0];
    if x.len() <= 1 {
        return iter::copy(x, &outputs[0]);
    }
    let (len, mut order) = (x.shape()[0], reserved(x.shape()[0])?);
    let generator = take_generator(call, len - 1);
    order.extend(0..len as i64);
    for (draw, last) in (0..).zip((1..len).rev()) {
        order.swap(last, generator.long(draw) as usize % (last + 1));
    }
    iter::gather(x, 0, &order, &outputs[0])
}

fn crop_shape(call: &Call<'_>) -> Result<Dims> {
    let (x, shape) = (&call.inputs[0], call.input_shape(1)?);
    let fits = shape.len() == x.rank() && shape.iter().zip(x.shape()).all(|(part, whole)| part <= whole);
    ensure!(fits, Shape, "{x} has no block of shape {shape:?}");
    Ok(shape)
}

fn crop(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (mut block, generator) = (call.inputs[0].clone(), take_or_seed(call, outputs[0].rank()));
    for (axis, &size) in outputs[0].shape().iter().enumerate() {
        let places = block.shape()[axis] - size + 1;
        block =
            block.sliced(axis, Span::run((f64::from(generator.unit(axis as u32)) * places as f64) as usize, size))?;
    }
    iter::copy(&block, &outputs[0])
}

fn batch_axis(call: &Call<'_>) -> Result<usize> {
    resolve_axis(call.int_or(0, 1), 2)
}

fn multinomial_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (logits, classes) = (&call.inputs[0], 1 - batch_axis(call)?);
    ensure!(logits.rank() == 2 && logits.shape()[classes] > 0, Shape, "{logits} is not a matrix of classes");
    let mut shape = Dims::from_slice(logits.shape());
    shape[classes] = layout::sizes(&[call.input_int(1)?])?[0];
    let dtype = call.ints.get(1).filter(|&&code| code >= 0).map_or(Ok(DType::I64), |&code| DType::from_code(code))?;
    outline(dtype, &shape, logits.layout().order())
}

/// Takes the class whose logit is greatest once Gumbel noise is added.
fn multinomial(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let by_rows = batch_axis(call)? == 0;
    let [logits, output] = [&call.inputs[0], &outputs[0]].map(|x| if by_rows { x.clone() } else { x.transposed() });
    let (classes, samples) = (logits.shape()[1], output.shape()[1]);
    let generator = take_generator(call, output.len().wrapping_mul(classes));
    iter::write([&logits], &output, |[logits]: [&[f64]; 1], output: &mut [i64]| {
        runtime::split_mut(output, 1, classes.saturating_mul(80), |first, part| {
            for (index, chosen) in (first..).zip(part) {
                let mut best = (0, f64::NEG_INFINITY);
                for (class, logit) in logits[index / samples * classes..][..classes].iter().enumerate() {
                    let draw = index.wrapping_mul(classes).wrapping_add(class);
                    let unit = generator.for_element(draw).unit(draw as u32);
                    let score = logit - (-f64::from(unit.max(f32::MIN_POSITIVE)).ln()).ln();
                    best = if score > best.1 { (class, score) } else { best };
                }
                *chosen = best.0 as i64;
            }
            Ok(())
        })
    })
}
