//! The values of a net as importers see them: terms that formulas are written with.

use std::cell::RefCell;
use std::ops;
use std::sync::Arc;

use super::{Constant, Id, Net, Values};
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, Element};
use crate::error::{Result, error};
use crate::iter::{self, Params};
use crate::layout::{Axes, Dims, Layout, Order, Span, resolve_axis};
use crate::ops::OwnedOp;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Add, Divide, Multiply, Subtract};
use crate::ops::index::gather::Take;
use crate::ops::index::mask::Where;
use crate::ops::inputs::whole_numbers;
use crate::ops::pointwise::map::Map;
use crate::ops::reduce::{Reduce, Reducer};
use crate::ops::shape::pad::PadAxes;

/// The net that a rule adds to.
#[derive(Clone, Copy)]
pub struct Scope<'a>(&'a RefCell<Net>);

/// A value with a known dtype and shape. Its axes may count from the end.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub scope: Scope<'a>,
    id: Id,
}

impl Net {
    /// What `write` makes of `inputs`.
    pub(super) fn with_terms(
        &mut self,
        inputs: &[Option<Id>],
        write: impl for<'a> FnOnce(Scope<'a>, &[Option<Term<'a>>]) -> Result<Values<Term<'a>>>,
    ) -> Result<Values<Id>> {
        let net = RefCell::new(std::mem::replace(self, Self::new(None)));
        let outputs = write(Scope(&net), &Scope(&net).terms(inputs)).map(|outputs| ids(&outputs));
        *self = net.into_inner();
        outputs
    }
}

fn ids(terms: &[Option<Term<'_>>]) -> Values<Id> {
    terms.iter().map(|term| term.map(|term| term.id)).collect()
}

impl<'a> Scope<'a> {
    fn terms(self, ids: &[Option<Id>]) -> Values<Term<'a>> {
        ids.iter().map(|id| id.map(|id| Term { scope: self, id })).collect()
    }

    fn term(self, make: impl FnOnce(&mut Net) -> Result<Id>) -> Result<Term<'a>> {
        make(&mut self.0.borrow_mut()).map(|id| Term { scope: self, id })
    }

    /// The inverse of [`Net::with_terms`].
    pub(super) fn with_net(
        self,
        inputs: &[Option<Term<'a>>],
        write: impl FnOnce(&mut Net, &[Option<Id>]) -> Result<Values<Id>>,
    ) -> Result<Values<Term<'a>>> {
        write(&mut self.0.borrow_mut(), &ids(inputs)).map(|outputs| self.terms(&outputs))
    }

    /// Whether every op runs as it is added, so that all terms are constants and no plan keeps them.
    pub fn is_eager(self) -> bool {
        self.0.borrow().is_eager()
    }

    pub fn constant(self, constant: &Constant) -> Result<Term<'a>> {
        self.term(|net| net.constant(constant.clone()))
    }

    /// Nothing may write `array` from now on.
    pub fn array(self, array: Array) -> Result<Term<'a>> {
        self.term(|net| net.array(array))
    }

    pub fn full(self, dtype: DType, shape: &[usize], value: f64) -> Result<Term<'a>> {
        self.term(|net| net.full(dtype, shape, value))
    }

    /// The constant whose row-major element number `k` is `value(k)`.
    pub fn table<T: Element>(self, shape: &[usize], value: impl FnMut(usize) -> T) -> Result<Term<'a>> {
        let len = Layout::dense(shape, Order::C)?.len();
        let mut values = reserved(len)?;
        values.extend((0..len).map(value));
        self.array(Array::from_slice(&values, shape)?)
    }

    /// The int64 vector of the numbers below `len`.
    pub fn range(self, len: usize) -> Result<Term<'a>> {
        self.table(&[len], |index| index as i64)
    }

    /// Every output of `op`.
    pub fn apply_shared(self, op: Arc<dyn OwnedOp>, inputs: &[Option<Term<'a>>]) -> Result<Vec<Term<'a>>> {
        let outputs = self.0.borrow_mut().with_optional(op, &ids(inputs))?;
        Ok(outputs.into_iter().map(|id| Term { scope: self, id }).collect())
    }

    /// The same for an op that is not shared yet.
    pub fn apply(self, op: impl OwnedOp, inputs: &[Option<Term<'a>>]) -> Result<Vec<Term<'a>>> {
        self.apply_shared(Arc::new(op), inputs)
    }

    pub fn concat(self, parts: &[Term<'a>], axis: i64) -> Result<Term<'a>> {
        match parts {
            [only] => only.axis(axis).map(|_| *only),
            _ => self.term(|net| net.concat(&parts.iter().map(|part| part.id).collect::<Vec<_>>(), axis)),
        }
    }

    /// Along a new axis.
    pub fn stack(self, parts: &[Term<'a>], axis: i64) -> Result<Term<'a>> {
        self.concat(&parts.iter().map(|part| part.expand(axis)).collect::<Result<Vec<_>>>()?, axis)
    }
}

/// A term, or a number that takes the dtype of the term beside it.
pub trait Operand<'a> {
    fn beside(self, other: Term<'a>) -> Result<Term<'a>>;
}

impl<'a> Operand<'a> for Term<'a> {
    fn beside(self, _: Self) -> Result<Self> {
        Ok(self)
    }
}

impl<'a> Operand<'a> for f64 {
    fn beside(self, other: Term<'a>) -> Result<Term<'a>> {
        other.scope.full(other.dtype(), &[], self)
    }
}

/// What is known of a term.
impl Term<'_> {
    pub fn dtype(self) -> DType {
        self.scope.0.borrow().dtype(self.id)
    }

    pub fn shape(self) -> Dims {
        self.scope.0.borrow().shape(self.id)
    }

    pub fn rank(self) -> usize {
        self.scope.0.borrow().rank(self.id)
    }

    /// The number of its elements.
    pub fn count(self) -> usize {
        self.scope.0.borrow().len(self.id)
    }

    /// Its shape, which must have `N` axes.
    pub fn sizes<const N: usize>(self) -> Result<[usize; N]> {
        let shape = self.shape();
        shape[..].try_into().map_err(|_| error!(Shape, "an array of rank {N} is needed, not one of shape {shape:?}"))
    }

    /// `axis`, counted from the start.
    pub fn axis(self, axis: i64) -> Result<usize> {
        resolve_axis(axis, self.rank())
    }

    pub fn size(self, axis: i64) -> Result<usize> {
        Ok(self.shape()[self.axis(axis)?])
    }

    /// Its elements if it is a small constant, and otherwise an outline with `label`.
    pub fn seen(self, label: usize) -> Result<Array> {
        self.scope.0.borrow().seen(self.id, label)
    }

    /// The elements of a constant. For any other term this fails, and so the rule runs between two plans.
    pub fn known(self) -> Result<Array> {
        self.scope.0.borrow().known(self.id)
    }

    /// Those of a constant of whole numbers.
    pub fn ints(self) -> Result<Vec<i64>> {
        whole_numbers(&self.known()?, "a list")
    }

    /// The one element of a constant.
    pub fn item<T: Element>(self) -> Result<T> {
        iter::item(&self.known()?)
    }
}

/// Views.
impl<'a> Term<'a> {
    pub fn reshape(self, shape: &[usize]) -> Result<Self> {
        self.scope.term(|net| net.reshape(self.id, shape))
    }

    /// As a vector.
    pub fn flat(self) -> Result<Self> {
        self.reshape(&[self.count()])
    }

    /// As a matrix whose rows are the axes before number `axis`.
    pub fn matrix(self, axis: usize) -> Result<Self> {
        let shape = self.shape();
        let (rows, columns) =
            shape.split_at_checked(axis).ok_or_else(|| error!(Shape, "{shape:?} has no axis {axis}"))?;
        self.reshape(&[rows.iter().product(), columns.iter().product()])
    }

    /// With a new axis of size 1.
    pub fn expand(self, axis: i64) -> Result<Self> {
        let mut shape = self.shape();
        shape.insert(resolve_axis(axis, shape.len() + 1)?, 1);
        self.reshape(&shape)
    }

    pub fn permute(self, axes: &[i64]) -> Result<Self> {
        self.scope.term(|net| net.permute(self.id, axes))
    }

    /// With its axes in reverse order.
    pub fn transpose(self) -> Result<Self> {
        self.permute(&(0..self.rank() as i64).rev().collect::<Dims<_>>())
    }

    /// Moves one axis, and keeps the order of the others.
    pub fn move_axis(self, from: i64, to: i64) -> Result<Self> {
        self.scope.term(|net| net.move_axis(self.id, from, to))
    }

    pub fn slice(self, axis: i64, span: Span) -> Result<Self> {
        self.axis(axis).and_then(|axis| self.scope.term(|net| net.slice(self.id, axis, span)))
    }

    /// `count` indices of an axis, from `start` on.
    pub fn narrow(self, axis: i64, start: usize, count: usize) -> Result<Self> {
        self.slice(axis, Span::run(start, count))
    }

    /// One index of an axis, without that axis.
    pub fn pick(self, axis: i64, index: usize) -> Result<Self> {
        self.axis(axis).and_then(|axis| self.scope.term(|net| net.pick(self.id, axis, index)))
    }

    pub fn flip(self, axis: i64) -> Result<Self> {
        let count = self.size(axis)?;
        self.slice(axis, Span { start: count.saturating_sub(1), count, step: -1 })
    }

    pub fn broadcast(self, shape: &[usize]) -> Result<Self> {
        self.scope.term(|net| net.broadcast(self.id, shape))
    }

    /// Its elements in a shape that broadcasts along `axis` of an array of `rank`.
    pub fn along(self, axis: i64, rank: usize) -> Result<Self> {
        self.scope.term(|net| net.along(self.id, axis, rank))
    }
}

/// Ops.
impl<'a> Term<'a> {
    /// The first output of `op`, of this term and the `others`.
    pub fn op(self, op: impl OwnedOp, others: &[Option<Self>]) -> Result<Self> {
        Ok(self.scope.apply(op, &[&[Some(self)], others].concat())?[0])
    }

    pub fn map(self, formula: &'static Formula) -> Result<Self> {
        self.scope.term(|net| net.map(formula, &[self.id]))
    }

    /// A formula of two inputs, in this term's dtype.
    pub fn zip(self, formula: &'static Formula, other: impl Operand<'a>) -> Result<Self> {
        other.beside(self).and_then(|other| self.scope.term(|net| net.map(formula, &[self.id, other.id])))
    }

    /// A formula with constants.
    pub fn map_with<const N: usize>(self, formula: &'static Formula, constants: [f64; N]) -> Result<Self> {
        self.op(Map { formula, dtype: self.dtype(), params: Params::new(constants) }, &[])
    }

    /// A floating result of integers is float64.
    pub fn reduce(self, reducer: &'static Reducer, axes: &[i64], keepdims: bool) -> Result<Self> {
        let (axes, dtype) = (Axes::chosen(Some(axes), self.rank())?, reducer.gives.dtype(self.dtype(), DType::F64));
        self.op(Reduce::new(reducer, axes, keepdims, dtype), &[])
    }

    pub fn cast(self, dtype: DType) -> Result<Self> {
        self.scope.term(|net| net.cast(self.id, dtype))
    }

    pub fn matmul(self, other: Self) -> Result<Self> {
        self.scope.term(|net| net.matmul(self.id, other.id))
    }

    /// Negative indices count from the end.
    pub fn take(self, indices: Self, axis: i64) -> Result<Self> {
        self.op(Take { axis: Some(axis), from_end: true }, &[Some(indices)])
    }

    /// This term where `condition` holds, and elsewhere the other.
    pub fn when(self, condition: Self, otherwise: impl Operand<'a>) -> Result<Self> {
        condition.op(Where::default(), &[Some(self), Some(otherwise.beside(self)?)])
    }

    /// With so many copies of `value` before and after each of the axes from `first` on. A negative width cuts.
    pub fn pad(mut self, first: usize, widths: &[[i64; 2]], value: impl Operand<'a>) -> Result<Self> {
        let (mut all, grows) = (vec![[0; 2]; self.rank()], widths.as_flattened().iter().any(|&width| width > 0));
        for (axis, &pair) in (first as i64..).zip(widths) {
            all[self.axis(axis)?] = pair;
            if !grows {
                let ([before, after], size) = (pair.map(|width| width.unsigned_abs() as usize), self.size(axis)?);
                let left = size.checked_sub(before.saturating_add(after));
                self =
                    self.narrow(axis, before, left.ok_or_else(|| error!(Shape, "cannot cut {pair:?} from {size}"))?)?;
            }
        }
        if !grows {
            return Ok(self);
        }
        let widths = all.as_flattened().iter().copied().collect();
        self.op(PadAxes { widths, ..PadAxes::default() }, &[Some(value.beside(self)?)])
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $formula:ident),*) => {$(
        impl<'a, T: Operand<'a>> ops::$name<T> for Term<'a> {
            type Output = Result<Self>;

            fn $method(self, other: T) -> Result<Self> {
                self.zip(&$formula::FORMULA, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
