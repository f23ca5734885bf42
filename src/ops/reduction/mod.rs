//! Reductions of one array or two. Each is one [`Reducer`].

mod counts;
mod extrema;
mod powers;
mod sums;

pub use counts::*;
pub use extrema::*;
pub use powers::*;
pub use sums::*;

use super::elementwise::Signature;
use crate::array::Array;
use crate::dtype::{DType, Scalar, refused};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::fold::{Folded, Reduction};
use crate::layout::Axes;

/// One call of a reduction.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// One array, or two of one shape.
    pub inputs: &'a [&'a Array],
    /// The axes to reduce.
    pub axes: Axes,
    /// Has the shape of the other axes.
    pub output: &'a Array,
    /// The constants.
    pub params: &'a Params,
    /// Whether a variance divides by `n - 1`.
    pub bias_corrected: bool,
}

impl Job<'_> {
    fn dtype(&self) -> DType {
        self.inputs[0].dtype()
    }

    #[inline]
    fn run(&self, reduction: impl Reduction) -> Result<()> {
        iter::reduce(&Folded(reduction), self.inputs, self.axes, self.output)
    }
}

/// The kind of a reduction's result.
#[derive(Clone, Copy, Debug)]
pub enum Gives {
    /// The dtype of the input.
    Same,
    Float,
    Flag,
    /// A count or a position.
    Count,
}

impl Gives {
    /// The result's dtype for an `input`. A floating result of other elements has the dtype `float`.
    pub fn dtype(self, input: DType, float: DType) -> DType {
        match self {
            Self::Float if !input.is_float() => float,
            Self::Same | Self::Float => input,
            Self::Flag => DType::Bool,
            Self::Count => DType::I64,
        }
    }
}

/// All there is to say about a reduction.
#[derive(Debug)]
pub struct Reducer {
    pub gives: Gives,
    /// How many arrays it reduces together.
    pub inputs: usize,
    /// Whether it can reduce real and imaginary parts apart.
    pub is_linear: bool,
    /// 1 for the mean, 2 for the variance, and otherwise 0.
    pub moment: u8,
    /// Its constants.
    pub signature: Signature,
    /// The result for no elements, in the output's dtype.
    empty: fn(DType) -> Scalar,
    run: fn(&Job<'_>) -> Result<()>,
}

impl Reducer {
    /// A reducer without constants that gives 0 for no elements.
    const fn new(gives: Gives, run: fn(&Job<'_>) -> Result<()>) -> Self {
        Self {
            gives,
            inputs: 1,
            is_linear: false,
            moment: 0,
            signature: Signature::of(&[]),
            empty: |_| Scalar::Int(0),
            run,
        }
    }

    const fn moment(self, moment: u8) -> Self {
        Self { moment, ..self }
    }

    const fn linear(self) -> Self {
        Self { is_linear: true, ..self }
    }

    const fn of_pairs(self) -> Self {
        Self { inputs: 2, ..self }
    }

    const fn reads(self, signature: Signature) -> Self {
        Self { signature, ..self }
    }

    const fn if_empty(self, empty: fn(DType) -> Scalar) -> Self {
        Self { empty, ..self }
    }

    /// Runs `job`, whose output need only have one element for each slice, in row-major order.
    #[inline(always)]
    pub fn apply(&self, job: &Job<'_>) -> Result<()> {
        let (x, z) = (job.inputs[0], job.output);
        let is_plain = job.axes.is_all() && z.rank() == 0 && x.dtype().is_real() && !x.is_empty() && !z.is_empty();
        if is_plain { (self.run)(job) } else { self.apply_reshaped(job) }
    }

    fn apply_reshaped(&self, job: &Job<'_>) -> Result<()> {
        let x = job.inputs[0];
        if !x.dtype().is_real() {
            return Err(refused(x.dtype()));
        }
        if x.is_empty() {
            return iter::fill(job.output, (self.empty)(job.output.dtype()));
        }
        iter::write_as(job.output, &job.axes.others().select(x.shape()), |output| (self.run)(&Job { output, ..*job }))
    }
}
