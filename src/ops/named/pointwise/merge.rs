//! Elementwise sums, means and maxima of any number of arrays of one shape, and their gradients.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Add, Divide, Subtract};
use crate::ops::elementwise::comparison::Outranks;
use crate::ops::elementwise::selection::{Greatest, Select};
use crate::ops::named::Op;
use crate::ops::named::activation::floating;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::steps::Steps;
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new("mergeadd", "The sum of inputs of one shape, in the dtype of the first.", like_first, |call, outputs| {
        fold(&Add::FORMULA, call.inputs, &outputs[0])
    })
    .synonyms(&["accumulate_n", "accumulaten", "add_n", "addn", "mergesum"])
    .inputs(-1),
    Op::new("mergeavg", "The mean of floating inputs of one shape.", |call| like_first(call).and(floating(call)), mean)
        .inputs(-1),
    Op::new(
        "mergemax",
        "The greatest of inputs of one shape, in the dtype of the first. NaN wins only over NaN.",
        like_first,
        |call, outputs| fold(&Greatest::FORMULA, call.inputs, &outputs[0]),
    )
    .synonyms(&["MergeMax"])
    .inputs(-1),
    Op::new(
        "mergemaxindex",
        "The number of the first input that holds the greatest value, in the dtype with code i0 (int32).",
        |call| {
            let dtype = call.coded_dtype_or(0, DType::I32)?;
            ensure!(dtype.is_integer(), DType, "a position cannot be {dtype}");
            like_first(call).and(call.like_first(dtype))
        },
        |call, outputs| if outputs[0].is_empty() { Ok(()) } else { iter::copy(&winners(call.inputs)?, &outputs[0]) },
    )
    .synonyms(&["MergeMaxIndex"])
    .inputs(-1),
    Op::new("mergeadd_bp", "The gradients of `mergeadd`, from its inputs and dy.", gradient_shapes, |call, outputs| {
        share(call, 1, outputs)
    })
    .inputs(2),
    Op::new("mergeavg_bp", "The gradients of `mergeavg`, from its inputs and dy.", gradient_shapes, |call, outputs| {
        share(call, outputs.len(), outputs)
    })
    .inputs(2),
    Op::new("mergemax_bp", "The gradients of `mergemax`, from its inputs and dy.", gradient_shapes, maximum_gradients)
        .inputs(2),
];

/// An output like each of `inputs`, which must have one shape.
fn alike(inputs: &[Array]) -> Result<Outlines> {
    for input in inputs {
        ensure!(input.layout().same_shape(inputs[0].layout()), Shape, "cannot merge {} and {input}", inputs[0]);
    }
    like_each(inputs)
}

fn like_first(call: &Call<'_>) -> Result<Outlines> {
    Ok(alike(call.inputs)?.into_iter().take(1).collect())
}

fn gradient_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (inputs, dy) = call.inputs.split_at(call.inputs.len() - 1);
    if !(inputs[0].is_empty() && dy[0].is_empty()) {
        check_incoming(&dy[0], inputs[0].shape())?;
    }
    alike(inputs)
}

/// Combines `inputs` from the left. Only the result is rounded to the output's dtype.
fn fold(formula: &Formula, inputs: &[Array], output: &Array) -> Result<()> {
    let steps = Steps::of(inputs[0].dtype());
    match inputs {
        [first, second, rest @ ..] if !output.is_empty() => iter::write_in(output, steps.dtype, |total| {
            steps.write(formula, &[first, second], total)?;
            rest.iter().try_for_each(|input| steps.write(formula, &[total, input], total))
        }),
        _ => iter::copy(&inputs[0], output),
    }
}

fn mean(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let steps = Steps::of(call.inputs[0].dtype());
    if outputs[0].is_empty() {
        return Ok(());
    }
    iter::write_in(&outputs[0], steps.dtype, |total| {
        fold(&Add::FORMULA, call.inputs, total)?;
        steps.write(&Divide::FORMULA, &[total, &steps.scalar(call.inputs.len() as f64)?], total)
    })
}

/// For each element, the number of the first input with the greatest value.
fn winners(inputs: &[Array]) -> Result<Array> {
    let (values, numbers, order) = (Steps::of(inputs[0].dtype()), Steps::of(DType::I32), inputs[0].layout().order());
    let best = iter::duplicate(&inputs[0], values.dtype, order)?;
    let (winners, wins) =
        (Array::zeros(DType::I32, best.shape(), order)?, Array::zeros(DType::Bool, best.shape(), order)?);
    for (number, input) in inputs.iter().enumerate().skip(1) {
        values.write(&Outranks::FORMULA, &[input, &best], &wins)?;
        values.write(&Greatest::FORMULA, &[&best, input], &best)?;
        numbers.write(&Select::FORMULA, &[&wins, &numbers.scalar(number as f64)?, &winners], &winners)?;
    }
    Ok(winners)
}

/// Sets every output to dy over `parts`.
fn share(call: &Call<'_>, parts: usize, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let (dy, steps) = (incoming(&call.inputs[outputs.len()], outputs[0].shape())?, Steps::floating(call.inputs)?);
    let part = if parts == 1 { dy } else { steps.map(&Divide::FORMULA, &[&dy, &steps.scalar(parts as f64)?])? };
    outputs.iter().try_for_each(|output| iter::copy(&part, output))
}

fn maximum_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let (dy, steps) = (incoming(&call.inputs[outputs.len()], outputs[0].shape())?, Steps::exact(call.inputs)?);
    let (winners, zero) = (winners(&call.inputs[..outputs.len()])?, steps.scalar(0.0)?);
    outputs.iter().enumerate().try_for_each(|(number, output)| {
        let loses = steps.map(&Subtract::FORMULA, &[&winners, &steps.scalar(number as f64)?])?;
        steps.write(&Select::FORMULA, &[&loses, &zero, &dy], output)
    })
}
