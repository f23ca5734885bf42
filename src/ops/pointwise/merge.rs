//! Elementwise sums, means and maxima of any number of arrays of one shape, and their gradients.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Add, Divide, Subtract};
use crate::ops::elementwise::comparison::Outranks;
use crate::ops::elementwise::selection::{Greatest, Select};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, choices, declare, floating, like_each, outline_like};

choices! {
    Merging { Sum "sum", Mean "mean", Max "max" }
}

declare! {
    /// Combines arrays of one shape, in the dtype of the first. In a maximum, NaN wins only over NaN.
    Merge "merge(arrays..)" { by: Merging = Merging::Sum }
    /// For each element, the number of the first array that holds the greatest value.
    MergeArgmax "merge_argmax(arrays..)" { dtype: DType = DType::I64 }
    /// The gradients of `merge`, from its inputs and then dy.
    MergeGradient "merge_gradient(first, rest..) -> gradients.." { by: Merging = Merging::Sum }
}

/// An output like each of `inputs`, which must have one shape.
fn alike(inputs: &[Array]) -> Result<Outlines> {
    for input in inputs {
        ensure!(input.layout().same_shape(inputs[0].layout()), Shape, "cannot merge {} and {input}", inputs[0]);
    }
    like_each(inputs)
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

/// For each element, the number of the first input with the greatest value.
fn winners(inputs: &[Array]) -> Result<Array> {
    let (values, numbers) = (Steps::of(inputs[0].dtype()), Steps::of(DType::I32));
    let order = inputs[0].layout().order();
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

impl Operation for Merge {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        alike(inputs)?;
        if self.by == Merging::Mean { floating(&inputs[0]) } else { like_each(&inputs[..1]) }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::of(inputs[0].dtype());
        match self.by {
            _ if outputs[0].is_empty() => Ok(()),
            Merging::Sum => fold(&Add::FORMULA, inputs, &outputs[0]),
            Merging::Max => fold(&Greatest::FORMULA, inputs, &outputs[0]),
            Merging::Mean => iter::write_in(&outputs[0], steps.dtype, |total| {
                fold(&Add::FORMULA, inputs, total)?;
                steps.write(&Divide::FORMULA, &[total, &steps.scalar(inputs.len() as f64)?], total)
            }),
        }
    }
}

impl Operation for MergeArgmax {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(self.dtype.is_integer(), DType, "a position cannot be {}", self.dtype);
        alike(inputs).and_then(|_| outline_like(&inputs[0], self.dtype))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() { Ok(()) } else { iter::copy(&winners(inputs)?, &outputs[0]) }
    }
}

impl Operation for MergeGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (merged, dy) = inputs.split_at(inputs.len() - 1);
        if !(merged[0].is_empty() && dy[0].is_empty()) {
            check_incoming(&dy[0], merged[0].shape())?;
        }
        alike(merged)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let count = outputs.len();
        let mut dy = incoming(&inputs[count], outputs[0].shape())?;
        if self.by == Merging::Max {
            let steps = Steps::exact(inputs)?;
            let winners = winners(&inputs[..count])?;
            return outputs.iter().enumerate().try_for_each(|(number, output)| {
                let loses = steps.map(&Subtract::FORMULA, &[&winners, &steps.scalar(number as f64)?])?;
                steps.write(&Select::FORMULA, &[&loses, &steps.scalar(0.0)?, &dy], output)
            });
        }
        if self.by == Merging::Mean {
            let steps = Steps::floating(inputs)?;
            dy = steps.map(&Divide::FORMULA, &[&dy, &steps.scalar(count as f64)?])?;
        }
        outputs.iter().try_for_each(|output| iter::copy(&dy, output))
    }
}
