//! Reductions and scans, what is built on them, and their gradients. A parameter `axis` lists axes; without it an op
//! spans them all.

pub mod clip;
pub mod gradients;
pub mod maximum;
pub mod moments;
pub mod predicates;
pub mod scan;
pub mod statistics;

use std::sync::Arc;

use super::reduction::Job;
pub use super::reduction::Reducer;
use super::{Declaration, Declared, Ints, Operation, Outlines, OwnedOp, like_broadcast, outline};
use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::Result;
use crate::iter::Params;
use crate::layout::Axes;

pub const LISTS: &[&[&Declaration]] =
    &[clip::ALL, gradients::ALL, maximum::ALL, moments::ALL, predicates::ALL, scan::ALL, statistics::ALL];

/// The axes of `x` that a parameter `axis` names.
pub fn spanned(axis: &Option<Ints>, x: &Array) -> Result<Axes> {
    Axes::chosen(axis.as_deref(), x.rank())
}

/// Any reducer as an op, of one array or of two that broadcast.
#[derive(Clone, Copy, Debug)]
pub struct Reduce {
    pub reducer: &'static Reducer,
    pub axes: Axes,
    pub keepdims: bool,
    /// That of the result.
    pub dtype: DType,
    pub params: Params,
    /// Whether a variance divides by n − 1.
    pub bias_corrected: bool,
}

impl Reduce {
    /// For a reducer without constants.
    pub fn new(reducer: &'static Reducer, axes: Axes, keepdims: bool, dtype: DType) -> Self {
        Self { reducer, axes, keepdims, dtype, params: Params::NONE, bias_corrected: false }
    }
}

impl Declared for Reduce {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("reduce(x, y?)").overlap_safe() }
    }

    fn owned(&self) -> Option<Arc<dyn OwnedOp>> {
        Some(Arc::new(*self))
    }
}

impl Operation for Reduce {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = if inputs.len() == 1 { &inputs[0] } else { &like_broadcast(inputs, inputs[0].dtype())?[0] };
        if !x.dtype().is_real() {
            return Err(refused(x.dtype()));
        }
        outline(self.dtype, &self.axes.reduce(x.shape(), self.keepdims), x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let Self { reducer, axes, ref params, bias_corrected, .. } = *self;
        let apply =
            |inputs: &[&Array]| reducer.apply(&Job { inputs, axes, output: &outputs[0], params, bias_corrected });
        let [x, y] = inputs else { return apply(&[&inputs[0]]) };
        let both = &like_broadcast(inputs, x.dtype())?[0];
        apply(&[&x.broadcast(both.shape())?, &y.broadcast(both.shape())?])
    }
}
