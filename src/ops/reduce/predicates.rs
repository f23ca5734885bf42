//! Tests that give one bool.

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::layout::{Axes, Order, Span};
use crate::ops::elementwise::comparison::{LessThan, LessThanOrEqual};
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline, reduction};

declare! {
    /// Whether each element is at most the next, in row-major order.
    IsAscending "is_ascending(x)" {
        /// Below the next.
        strictly: bool = false,
    }
}

impl Operation for IsAscending {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(DType::Bool, &[], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let Some(pairs @ 1..) = inputs[0].len().checked_sub(1) else { return iter::fill(&outputs[0], Scalar::Int(1)) };
        let x = iter::reshape(&inputs[0], &[pairs + 1])?;
        let steps = Steps::of(x.dtype());
        let holds = Array::unfilled(DType::Bool, &[pairs])?;
        let test = if self.strictly { &LessThan::FORMULA } else { &LessThanOrEqual::FORMULA };
        steps.write(test, &[&x.sliced(0, Span::run(0, pairs))?, &x.sliced(0, Span::run(1, pairs))?], &holds)?;
        steps.write_reduced(reduction::ALL, &[&holds], Axes::all(1), &outputs[0])
    }
}
