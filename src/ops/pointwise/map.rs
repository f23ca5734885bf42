//! Any formula as an op, and clipping.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::iter::{self, Params};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::selection::{Clip as Between, Maximum, Minimum};
use crate::ops::inputs::optional;
use crate::ops::{Declaration, Declared, Operation, Outlines, OwnedOp, declare, like_broadcast, promotion};

/// A formula of inputs that broadcast, and that are converted to `dtype`.
#[derive(Clone, Copy, Debug)]
pub struct Map {
    pub formula: &'static Formula,
    pub dtype: DType,
    pub params: Params,
}

impl Map {
    /// For a formula without constants.
    pub fn new(formula: &'static Formula, dtype: DType) -> Self {
        Self { formula, dtype, params: Params::NONE }
    }
}

impl Declared for Map {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("map(inputs..)").overlap_safe() }
    }

    fn name(&self) -> &str {
        self.formula.name
    }

    fn owned(&self) -> Option<Arc<dyn OwnedOp>> {
        Some(Arc::new(*self))
    }
}

impl Operation for Map {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        like_broadcast(inputs, self.formula.gives(self.dtype)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        self.formula.apply(self.dtype, &self.params, &inputs.iter().collect::<SmallVec<[&Array; 3]>>(), &outputs[0])
    }
}

declare! {
    /// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN.
    Clip "clip(x, min?, max?)" .method(0) .overlap_safe() .promotes(0..3) .takes_wide_literals() {}
}

impl Clip {
    fn given(inputs: &[Array]) -> SmallVec<[Array; 3]> {
        (0..3).filter_map(|index| optional(inputs, index).cloned()).collect()
    }
}

impl Operation for Clip {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        like_broadcast(&Self::given(inputs), Between::FORMULA.gives(promotion::common(inputs)?)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let formula = match (optional(inputs, 1), optional(inputs, 2)) {
            (None, None) => return iter::copy(&inputs[0], &outputs[0]),
            (Some(_), None) => &Maximum::FORMULA,
            (None, Some(_)) => &Minimum::FORMULA,
            (Some(_), Some(_)) => &Between::FORMULA,
        };
        Map::new(formula, promotion::common(inputs)?).run(&Self::given(inputs), outputs)
    }
}
