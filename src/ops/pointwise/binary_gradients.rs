//! The gradients of elementwise ops of two arrays: a partial derivative, summed over the axes that broadcast.

use smallvec::SmallVec;

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::steps::Steps;
use crate::ops::{Declaration, Declared, Operation, Outlines, like_broadcast, like_each};

/// The gradient for one operand, before it is summed.
#[derive(Clone, Copy)]
pub enum Partial {
    Zero,
    /// `dz` itself.
    Incoming,
    /// A formula of the inputs with these numbers, and then of `dz`.
    Of(&'static Formula, &'static [usize]),
}

/// The gradients for x and y, from their partial derivatives.
pub struct BinaryGradient(pub [Partial; 2]);

impl Declared for BinaryGradient {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("binary_gradient(x, y, dz) -> dx, dy") }
    }
}

impl Operation for BinaryGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let z = &like_broadcast(&inputs[..2], DType::Bool)?[0];
        if !(inputs[..2].iter().any(Array::is_empty) && inputs[2].is_empty()) {
            check_incoming(&inputs[2], z.shape())?;
        }
        like_each(&inputs[..2])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::exact(inputs)?;
        if inputs[..2].iter().any(Array::is_empty) {
            return outputs.iter().try_for_each(|output| iter::fill(output, Scalar::Int(0)));
        }
        let dz = incoming(&inputs[2], like_broadcast(&inputs[..2], DType::Bool)?[0].shape())?;
        self.0.iter().zip(outputs).try_for_each(|(&partial, output)| match partial {
            Partial::Zero => iter::fill(output, Scalar::Int(0)),
            Partial::Incoming => steps.sum_to(&dz, output),
            Partial::Of(formula, operands) => {
                let operands: SmallVec<[&Array; 3]> = operands.iter().map(|&k| &inputs[k]).chain([&dz]).collect();
                // Quotients and logarithms of integers have fractions.
                let steps = if formula.plain_kernel(steps.dtype).is_some() { steps } else { Steps::of(DType::F64) };
                steps.write_summed(formula, &operands, output)
            }
        })
    }
}
