//! The rectifiers that have a parameter, a learned slope or both signs.

use crate::array::Array;
use crate::error::{Result, fail};
use crate::iter;
use crate::layout::{Dims, Span};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::{ELU, ExactGELU, LeakyRELU, RELU, SigmoidGELU, TanhGELU};
use crate::ops::elementwise::arithmetic::Neg;
use crate::ops::elementwise::gradients::{CRELUGradient, PRELUGradient, PRELUSlopeGradient};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, choices, declare, floating, like_each, outline};

choices! {
    /// How `gelu` computes Φ.
    GeluForm {
        /// (1 + erf(x / √2)) / 2.
        Exact "exact",
        /// (1 + tanh(√(2 / π) (x + 0.044715 x³))) / 2.
        Tanh "tanh",
        /// sigmoid(1.702 x).
        Sigmoid "sigmoid",
    }
}

declare! {
    /// x Φ(x), where Φ is the standard normal distribution function.
    Gelu "gelu(x)" .function(0) .overlap_safe() {
        /// Φ itself, or an approximation by tanh(√(2 / π) (x + 0.044715 x³)) or by sigmoid(1.702 x).
        form: GeluForm = GeluForm::Exact,
    }
    /// x where x ≥ 0, else slope · x.
    LeakyRelu "leaky_relu(x)" .function(1) .overlap_safe() { slope: f64 = 0.01 }
    /// x where x ≥ 0, else alpha (eˣ − 1).
    Elu "elu(x)" .function(1) .overlap_safe() { alpha: f64 = 1.0 }
    /// x where x ≥ 0, else slopes · x. The slopes broadcast to x.
    Prelu "prelu(x, slopes)" .overlap_safe() {}
    /// The gradients of `prelu`.
    PreluGradient "prelu_gradient(x, slopes, dy) -> dx, dslopes" {}
    /// `relu` of x and of −x, joined along the last axis.
    Crelu "crelu(x)" {}
    /// The gradient of `crelu`.
    CreluGradient "crelu_gradient(x, dy)" {}
}

impl Operation for Gelu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let formula = match self.form {
            GeluForm::Exact => &ExactGELU::FORMULA,
            GeluForm::Tanh => &TanhGELU::FORMULA,
            GeluForm::Sigmoid => &SigmoidGELU::FORMULA,
        };
        Steps::of(inputs[0].dtype()).write(formula, &[&inputs[0]], &outputs[0])
    }
}

fn with_constant(formula: &Formula, x: &Array, constant: f64, output: &Array) -> Result<()> {
    let steps = Steps::of(x.dtype());
    steps.write(formula, &[x, &steps.scalar(constant)?], output)
}

impl Operation for LeakyRelu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_constant(&LeakyRELU::FORMULA, &inputs[0], self.slope, &outputs[0])
    }
}

impl Operation for Elu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_constant(&ELU::FORMULA, &inputs[0], self.alpha, &outputs[0])
    }
}

impl Operation for Prelu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        inputs[1].layout().broadcast_strides(inputs[0].shape()).and_then(|_| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Steps::of(inputs[0].dtype()).write(&LeakyRELU::FORMULA, &[&inputs[0], &inputs[1]], &outputs[0])
    }
}

impl Operation for PreluGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Prelu {}.shapes(inputs)?;
        check_incoming(&inputs[2], inputs[0].shape()).and_then(|()| like_each(&inputs[..2]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::floating(inputs)?;
        let (x, dy) = (&inputs[0], &incoming(&inputs[2], inputs[0].shape())?);
        steps.write_summed(&PRELUSlopeGradient::FORMULA, &[x, dy], &outputs[1])?;
        steps.write(&PRELUGradient::FORMULA, &[x, &inputs[1], dy], &outputs[0])
    }
}

fn doubled_shape(x: &Array) -> Result<Dims> {
    floating(x)?;
    let mut shape = Dims::from_slice(x.shape());
    let Some(last) = shape.last_mut() else { fail!(Shape, "x must have an axis, but is {x}") };
    *last = last.saturating_mul(2);
    Ok(shape)
}

/// The two halves of the last axis.
fn halves(array: &Array) -> Result<[Array; 2]> {
    let (last, half) = (array.rank() - 1, array.shape()[array.rank() - 1] / 2);
    Ok([array.sliced(last, Span::run(0, half))?, array.sliced(last, Span::run(half, half))?])
}

impl Operation for Crelu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), &doubled_shape(&inputs[0])?, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        let [upper, lower] = halves(&outputs[0])?;
        with_constant(&RELU::FORMULA, x, 0.0, &upper)?;
        iter::write_in(&lower, x.dtype(), |lower| {
            Steps::of(x.dtype()).write(&Neg::FORMULA, &[x], lower)?;
            with_constant(&RELU::FORMULA, lower, 0.0, lower)
        })
    }
}

impl Operation for CreluGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_incoming(&inputs[1], &doubled_shape(&inputs[0])?).and_then(|()| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [upper, lower] = halves(&incoming(&inputs[1], &doubled_shape(&inputs[0])?)?)?;
        Steps::floating(inputs)?.write(&CRELUGradient::FORMULA, &[&inputs[0], &upper, &lower], &outputs[0])
    }
}
