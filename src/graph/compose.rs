//! The words in which passes write formulas.

use std::sync::Arc;

use super::net::Ids;
use super::view::View;
use super::{Constant, Id, Net};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, error};
use crate::iter::{self};
use crate::layout::{Dims, Layout, Order, Span, resolve_axis};
use crate::ops::OwnedOp;
use crate::ops::elementwise::Formula;
use crate::ops::index::slice::Slice;
use crate::ops::inputs::absent;
use crate::ops::linalg::product::Matmul;
use crate::ops::pointwise::conversion::{Cast, Copies};
use crate::ops::pointwise::map::Map;
use crate::ops::shape::join::Concat;
use crate::ops::shape::rearrange::{PermuteDims, Reshape};
use crate::ops::shape::replicate::BroadcastTo;
use crate::ops::shape::split::{Split, SplitSizes};

impl Net {
    /// The first output of `op`.
    pub fn op(&mut self, op: impl OwnedOp, inputs: &[Id]) -> Result<Id> {
        Ok(self.apply(Arc::new(op), inputs)?[0])
    }

    /// [`apply`](Self::apply) where optional inputs may be left out.
    pub fn with_optional(&mut self, op: Arc<dyn OwnedOp>, inputs: &[Option<Id>]) -> Result<Ids> {
        let given = &inputs[..inputs.iter().rposition(Option::is_some).map_or(0, |last| last + 1)];
        let inputs =
            given.iter().map(|input| input.map_or_else(|| self.array(absent()), Ok)).collect::<Result<Ids>>()?;
        self.apply(op, &inputs)
    }

    /// A constant.
    pub fn array(&mut self, array: Array) -> Result<Id> {
        self.constant(Constant::new(array))
    }

    /// A constant with `value` in every element.
    pub fn full(&mut self, dtype: DType, shape: &[usize], value: f64) -> Result<Id> {
        let single = Array::unfilled(dtype, &[])?;
        iter::fill(&single, Scalar::Float(value))?;
        self.array(single).and_then(|single| self.broadcast(single, shape))
    }

    /// The elements of a constant.
    pub fn known(&self, id: Id) -> Result<Array> {
        self.as_constant(id).ok_or_else(|| error!(Argument, "a value is needed before the run"))?.array()
    }

    /// The value of a real constant with one element.
    pub fn number(&self, id: Id) -> Option<f64> {
        let constant = self.as_constant(id).filter(|constant| constant.layout().len() == 1)?;
        iter::item(&constant.array().ok()?).ok()
    }

    /// `formula`, in the dtype of its first input.
    pub fn map(&mut self, formula: &'static Formula, inputs: &[Id]) -> Result<Id> {
        self.op(Map::new(formula, self.dtype(inputs[0])), inputs)
    }

    /// `formula` of `x` and a number.
    pub fn map_by(&mut self, formula: &'static Formula, x: Id, number: f64) -> Result<Id> {
        self.full(self.dtype(x), &[], number).and_then(|number| self.map(formula, &[x, number]))
    }

    pub fn matmul(&mut self, x: Id, y: Id) -> Result<Id> {
        self.op(Matmul::default(), &[x, y])
    }

    pub fn cast(&mut self, x: Id, dtype: DType) -> Result<Id> {
        if self.dtype(x) == dtype { Ok(x) } else { self.op(Cast { dtype }, &[x]) }
    }

    pub fn concat(&mut self, parts: &[Id], axis: i64) -> Result<Id> {
        self.op(Concat { axis, ..Concat::default() }, parts)
    }

    pub fn reshape(&mut self, x: Id, shape: &[usize]) -> Result<Id> {
        let fits = Layout::dense(shape, Order::C)?.len() == self.len(x);
        ensure!(fits, Shape, "cannot reshape {:?} to {shape:?}", self.shape(x));
        self.view(View::Reshape, x, shape)
    }

    pub fn permute(&mut self, x: Id, axes: &[i64]) -> Result<Id> {
        ensure!(axes.len() == self.rank(x), Shape, "shape {:?} does not have the axes {axes:?}", self.shape(x));
        let permuted = self.layout(x).permuted(axes)?;
        let axes = axes.iter().map(|&axis| axis.rem_euclid(axes.len() as i64)).collect();
        self.view(View::Permute(axes), x, permuted.shape())
    }

    /// Moves one axis, and keeps the order of the others.
    pub fn move_axis(&mut self, x: Id, from: i64, to: i64) -> Result<Id> {
        let mut axes: Dims<i64> = (0..self.rank(x) as i64).collect();
        let moved = axes.remove(resolve_axis(from, self.rank(x))?);
        axes.insert(resolve_axis(to, self.rank(x))?, moved);
        self.permute(x, &axes)
    }

    pub fn slice(&mut self, x: Id, axis: usize, span: Span) -> Result<Id> {
        resolve_axis(axis as i64, self.rank(x))?;
        let (sliced, _) = self.layout(x).sliced(axis, span)?;
        self.view(View::Slice(axis, span), x, sliced.shape())
    }

    /// `count` indices of an axis, from `start` on.
    pub fn narrow(&mut self, x: Id, axis: usize, start: usize, count: usize) -> Result<Id> {
        self.slice(x, axis, Span::run(start, count))
    }

    /// One index of an axis, without that axis.
    pub fn pick(&mut self, x: Id, axis: usize, index: usize) -> Result<Id> {
        let (slice, mut shape) = (self.narrow(x, axis, index, 1)?, self.shape(x));
        shape.remove(axis);
        self.reshape(slice, &shape)
    }

    pub fn broadcast(&mut self, x: Id, shape: &[usize]) -> Result<Id> {
        self.layout(x).broadcast(shape)?;
        self.view(View::Broadcast, x, shape)
    }

    /// A vector in a shape that broadcasts along `axis` of an array of `rank`.
    pub fn along(&mut self, vector: Id, axis: i64, rank: usize) -> Result<Id> {
        let mut shape = Dims::from_elem(1, rank - resolve_axis(axis, rank)?);
        shape[0] = self.len(vector);
        self.reshape(vector, &shape)
    }

    /// The outputs of `op` as views, if it only selects and rearranges.
    pub(super) fn as_views(&mut self, op: &dyn OwnedOp, inputs: &[Id], outlines: &[Array]) -> Result<Option<Ids>> {
        let Some(&(mut x)) = inputs.first().filter(|&&x| self.dtype(x) != DType::Utf8) else { return Ok(None) };
        let shape = outlines[0].shape();
        let parts = op.downcast::<Split>().map(|op| op.axis).or(op.downcast::<SplitSizes>().map(|op| op.axis));
        let view = if op.downcast::<Reshape>().is_some() {
            self.reshape(x, shape)?
        } else if let Some(PermuteDims { axes }) = op.downcast() {
            let reversed = || (0..self.rank(x) as i64).rev().collect();
            self.permute(x, &axes.clone().filter(|axes| !axes.is_empty()).unwrap_or_else(reversed))?
        } else if op.downcast::<BroadcastTo>().is_some() {
            self.broadcast(x, shape)?
        } else if let Some(Slice { starts, counts, steps, .. }) = op.downcast() {
            for axis in 0..self.rank(x) {
                let span =
                    Span { start: starts[axis] as usize, count: counts[axis] as usize, step: steps[axis] as isize };
                x = self.slice(x, axis, span)?;
            }
            self.reshape(x, shape)?
        } else if let Some(axis) = parts {
            let (axis, mut end) = (resolve_axis(axis, self.rank(x))?, 0);
            let part = |outline: &Array| {
                end += outline.shape()[axis];
                self.narrow(x, axis, end - outline.shape()[axis], outline.shape()[axis])
            };
            return outlines.iter().map(part).collect::<Result<_>>().map(Some);
        } else if op.downcast::<Copies>().is_some() {
            return Ok(Some(inputs.into()));
        } else if op.downcast::<Cast>().is_some_and(|cast| cast.dtype == self.dtype(x)) {
            x
        } else {
            return Ok(None);
        };
        Ok(Some([view][..].into()))
    }
}

impl Reshape {
    pub(super) fn to(shape: &[usize]) -> Self {
        Self { shape: shape.iter().map(|&size| size as i64).collect() }
    }
}
