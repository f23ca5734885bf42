//! The gradients of the elementwise ops of two arrays: a partial derivative, summed over the axes that broadcast.

use smallvec::SmallVec;

use self::Partial::{Incoming, Of, Zero};
use super::binary;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Multiply, Neg, ReverseDivide};
use crate::ops::elementwise::gradients::{
    BaseGradient, DivisorGradient, ExponentGradient, MaximumGradient, ModulusGradient, SquaredDifferenceGradient,
    TruncatedModulusGradient,
};
use crate::ops::named::Op;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::steps::Steps;
use crate::ops::{Call, Outlines};

const X: usize = 0;
const Y: usize = 1;

/// The gradient for one operand, before it is summed.
enum Partial {
    Zero,
    /// `dz` itself.
    Incoming,
    /// A formula of these operands, and then of `dz`.
    Of(&'static Formula, &'static [usize]),
}

macro_rules! gradients_of {
    ($($name:literal: $x:expr, $y:expr;)*) => {
        &[$(Op::new(
            concat!($name, "_bp"),
            concat!("The gradients of `", $name, "` for x and y, from x, y and dz."),
            shapes,
            |call, outputs| run([$x, $y], call, outputs),
        )
        .inputs(3)
        .outputs(2)),*]
    };
}

pub const OPS: &[Op] = gradients_of! {
    "add": Incoming, Incoming;
    "subtract": Incoming, Of(&Neg::FORMULA, &[]);
    "reversesubtract": Of(&Neg::FORMULA, &[]), Incoming;
    "multiply": Of(&Multiply::FORMULA, &[Y]), Of(&Multiply::FORMULA, &[X]);
    "divide": Of(&ReverseDivide::FORMULA, &[Y]), Of(&DivisorGradient::FORMULA, &[X, Y]);
    "realdiv": Of(&ReverseDivide::FORMULA, &[Y]), Of(&DivisorGradient::FORMULA, &[X, Y]);
    "reversedivide": Of(&DivisorGradient::FORMULA, &[Y, X]), Of(&ReverseDivide::FORMULA, &[X]);
    "floordiv": Zero, Zero;
    "floormod": Incoming, Of(&ModulusGradient::FORMULA, &[X, Y]);
    "mod": Incoming, Of(&ModulusGradient::FORMULA, &[X, Y]);
    "reversemod": Of(&TruncatedModulusGradient::FORMULA, &[Y, X]), Incoming;
    "squaredsubtract":
        Of(&SquaredDifferenceGradient::FORMULA, &[X, Y]), Of(&SquaredDifferenceGradient::FORMULA, &[Y, X]);
    "Pow": Of(&BaseGradient::FORMULA, &[X, Y]), Of(&ExponentGradient::FORMULA, &[X, Y]);
    "maximum": Of(&MaximumGradient::FORMULA, &[X, Y]), Of(&MaximumGradient::FORMULA, &[Y, X]);
    "minimum": Of(&MaximumGradient::FORMULA, &[Y, X]), Of(&MaximumGradient::FORMULA, &[X, Y]);
    "assign": Zero, Incoming;
};

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    let (z, dz) = (&binary::arithmetic(call)?[0], &call.inputs[2]);
    if !(z.is_empty() && dz.is_empty()) {
        check_incoming(dz, z.shape())?;
    }
    like_each(&call.inputs[..2])
}

fn run(partials: [Partial; 2], call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (z, steps) = (&binary::arithmetic(call)?[0], Steps::exact(call.inputs)?);
    if z.is_empty() {
        return outputs.iter().try_for_each(|output| iter::fill(output, Scalar::Int(0)));
    }
    let dz = incoming(&call.inputs[2], z.shape())?;
    partials.into_iter().zip(outputs).try_for_each(|(partial, output)| match partial {
        Zero => iter::fill(output, Scalar::Int(0)),
        Incoming => steps.sum_to(&dz, output),
        Of(formula, operands) => {
            let inputs: SmallVec<[&Array; 3]> = operands.iter().map(|&k| &call.inputs[k]).chain([&dz]).collect();
            // Quotients and logarithms of integers have fractions.
            let steps = if formula.plain_kernel(steps.dtype).is_some() { steps } else { Steps::of(DType::F64) };
            steps.write_summed(formula, &inputs, output)
        }
    })
}
