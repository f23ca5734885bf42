//! The norms of vectors.

use super::floats;
use crate::array::Array;
use crate::dtype::{DType, Scalar, refused};
use crate::error::{Result, ensure};
use crate::iter;
use crate::ops::elementwise::arithmetic::{Abs, Hypot};
use crate::ops::promotion::fractional;
use crate::ops::reduce::spanned;
use crate::ops::reduction::{COUNT_NONZERO, MAX, MIN, NORM, NORM_P, NORM1};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// (Σ abs(x)^ord)^(1 / ord), which overflows only if the result does. Integers give float64.
    VectorNorm "vector_norm(x)" .function(0) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        /// ∞ gives the greatest magnitude, −∞ the least, and 0 the number of elements that are not 0.
        ord: f64 = 2.0,
    }
}

impl Operation for VectorNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        if x.dtype() == DType::Utf8 {
            return Err(refused(x.dtype()));
        }
        let axes = spanned(&self.axis, x)?;
        ensure!(!self.ord.is_nan(), Argument, "ord cannot be NaN");
        let has_least = axes.count(x.shape()) > 0 && !x.layout().is_nothing();
        ensure!(has_least || self.ord != f64::NEG_INFINITY, Shape, "{x} has no element along those axes");
        outline(fractional(x.dtype().component()), &axes.reduce(x.shape(), self.keepdims), x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = floats(&inputs[0])?;
        if x.is_empty() {
            return iter::fill(&outputs[0], Scalar::Float(if self.ord < 0.0 { f64::INFINITY } else { 0.0 }));
        }
        let steps = Steps::of(x.dtype().component());
        let x = match x.dtype().is_complex() {
            true => steps.map(&Hypot::FORMULA, &x.parts()?.each_ref())?,
            // The reducers for extreme magnitudes pass over NaN.
            false if self.ord.is_infinite() => steps.map(&Abs::FORMULA, &[&x])?,
            false => x,
        };
        let reducer = match self.ord {
            0.0 => COUNT_NONZERO,
            1.0 => NORM1,
            2.0 => NORM,
            f64::INFINITY => MAX,
            f64::NEG_INFINITY => MIN,
            _ => NORM_P,
        };
        steps.with([self.ord]).write_reduced(reducer, &[&x], spanned(&self.axis, &x)?, &outputs[0])
    }
}
