//! Numbered ops as nodes. Each gives the shape and the dtype that its Java class asks for.

use super::Arguments;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::graph::Term;
use crate::layout::Axes;
use crate::nd4j::numbered::{self, Extras, FORMULAS, Family, REDUCERS};
use crate::ops::pointwise::map::Map;
use crate::ops::reduce::Reduce;

pub struct Numbered {
    family: Family,
    number: i32,
    arguments: Arguments,
    /// The dtype of a floating result of integers.
    float: DType,
}

impl Numbered {
    pub fn new(family: Family, number: i32, node: &super::Node) -> Result<Self> {
        use Family::*;
        let (family, inputs) = match (family, node.inputs.len()) {
            (Broadcast | BroadcastBool | Random, _) => fail!(Unsupported, "SameDiff runs no op of family {family}"),
            (TransformBool | PairwiseBool, 2) => (PairwiseBool, 2..=2),
            (TransformSame | TransformFloat | TransformStrict | TransformAny | Pairwise, 2) => (Pairwise, 2..=2),
            (Pairwise | PairwiseBool | Scalar | ScalarBool | Reduce3, _) => (family, 2..=2),
            _ => (family, 1..=if family.is_elementwise() { 1 } else { 2 }),
        };
        ensure!(inputs.contains(&node.inputs.len()), Format, "it cannot have {} inputs", node.inputs.len());
        let number = numbered::meant(family, number, !node.arguments.floats.is_empty());
        if family.is_elementwise() {
            FORMULAS.get(family, number).map(drop)
        } else {
            REDUCERS.get(family, number).map(drop)
        }?;
        let float = node.results.first().copied().filter(|dtype| dtype.is_float()).unwrap_or(DType::F32);
        Ok(Self { family, number, arguments: node.arguments.clone(), float })
    }

    pub fn lower<'a>(&self, inputs: &[Term<'a>]) -> Result<Term<'a>> {
        let (x, y) = (inputs[0], inputs.get(1).copied());
        ensure!(x.rank() > 0 || x.count() > 0, Unsupported, "its input is an array without a shape");
        if self.family.is_elementwise() { self.map(x, y) } else { self.reduce(x, y) }
    }

    fn map<'a>(&self, x: Term<'a>, y: Option<Term<'a>>) -> Result<Term<'a>> {
        let formula = FORMULAS.get(self.family, self.number)?.1;
        let dtype = if self.family == Family::TransformFloat && !x.dtype().is_float() { self.float } else { x.dtype() };
        let params = Extras::Floats(&self.arguments.floats).read(&formula.signature, dtype)?;
        let paired = |y: Term<'a>| {
            ensure!(y.dtype() == dtype || y.dtype() == DType::Bool, DType, "x is {dtype}, but y is {}", y.dtype());
            match y.count() {
                1 => y.reshape(&[]),
                count if count == x.count() => y.reshape(&x.shape()),
                _ => y.broadcast(&x.shape()),
            }
        };
        x.op(Map { formula, dtype, params }, &[y.map(paired).transpose()?])
    }

    fn reduce<'a>(&self, x: Term<'a>, second: Option<Term<'a>>) -> Result<Term<'a>> {
        let (reducer, Arguments { ints, floats, bools, .. }) =
            (REDUCERS.get(self.family, self.number)?.1, &self.arguments);
        let mut axes = Axes::parse(ints, x.rank());
        let mut y = None;
        match (self.family, second) {
            (Family::Reduce3, Some(other)) if other.shape() == x.shape() => y = second,
            (Family::Reduce3, Some(other)) => {
                y = Some(other.reshape(&axes.clone()?.others().reduce(&x.shape(), true))?)
            }
            (Family::IndexReduce, _) | (_, None) => {}
            (_, Some(list)) if list.count() == 0 => return Ok(x),
            (_, Some(list)) => axes = Axes::parse(&list.ints()?, x.rank()),
        }
        let op = Reduce {
            reducer,
            axes: axes?,
            keepdims: bools.first() == Some(&true),
            dtype: reducer.gives.dtype(x.dtype(), self.float),
            params: Extras::Floats(floats).read(&reducer.signature, x.dtype())?,
            bias_corrected: bools.get(1) != Some(&false),
        };
        x.op(op, &[y])
    }
}
