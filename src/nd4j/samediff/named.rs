//! Named ops as nodes. The dialect says which typed op a call would run, and that is what the net gets.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Arguments, Node};
use crate::array::Array;
use crate::buffer::Fill;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::{Scope, Term};
use crate::layout::{Dims, Layout, Order};
use crate::math::random::THREAD_GENERATOR;
use crate::nd4j::registry::Entry;
use crate::nd4j::{Call, Positional};
use crate::ops::{self, Declaration, Declared, Goal, Operation, Outlines, Outputs, Recorded};

/// A call without its arrays. It is an op itself, for the calls that are not one typed op of their inputs.
pub struct Named {
    op: Entry,
    arguments: Arguments,
    results: Vec<DType>,
    /// The factor of a product's third input, which is added.
    addend: Option<f64>,
}

impl std::fmt::Debug for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?} {:?}", self.op.name(), self.arguments, self.results)
    }
}

impl Named {
    pub fn new(op: Entry, node: &Node) -> Result<Arc<Self>> {
        ensure!(!op.changes_input(), Unsupported, "{} changes a variable", op.name());
        let (mut arguments, mut addend) = (node.arguments.clone(), None);
        // ND4J's importers set t1 for ONNX's Gemm, and also for products that have no addend, some with t0 = 0.
        if let ("matmul", [alpha, beta, ..]) = (op.name(), &mut arguments.floats[..])
            && *beta != 0.0
        {
            addend = Some(std::mem::take(beta)).filter(|_| node.inputs.len() > 2);
            *alpha = if *alpha == 0.0 && addend.is_none() { 1.0 } else { *alpha };
        }
        Ok(Arc::new(Self { op, arguments, results: node.results.clone(), addend }))
    }

    fn submit(&self, inputs: &[Array], goal: Goal<'_>) -> Result<Outlines> {
        let Arguments { ints, floats, bools, dtypes } = &self.arguments;
        let lists = Positional { ints, floats, bools, dtypes };
        THREAD_GENERATOR.with(|generator| self.op.submit(&Call::new(inputs, lists, generator, goal)))
    }

    fn dtype(&self, index: usize, output: &Array) -> DType {
        self.results.get(index).copied().unwrap_or(output.dtype())
    }

    fn execute(&self, inputs: &[Array], supplied: &[Option<Array>]) -> Result<Outlines> {
        self.submit(inputs, Goal::Run(Outputs { supplied, blank: &vec![true; supplied.len()], ..Outputs::default() }))
    }

    /// Runs it now, on all that it reads of the inputs.
    fn constants<'a>(&self, scope: Scope<'a>, inputs: &[Array]) -> Result<Vec<Term<'a>>> {
        let retyped = |(index, own): (usize, &Array)| match self.dtype(index, own) {
            dtype if dtype == own.dtype() => Ok(None),
            dtype => Array::allocate(dtype, own.layout().clone(), Fill::Any).map(Some),
        };
        let supplied =
            self.submit(inputs, Goal::Shapes)?.iter().enumerate().map(retyped).collect::<Result<Vec<_>>>()?;
        self.execute(inputs, &supplied)?.into_iter().map(|output| scope.array(output)).collect()
    }

    pub fn lower<'a>(self: &Arc<Self>, scope: Scope<'a>, inputs: &[Term<'a>]) -> Result<Vec<Term<'a>>> {
        match (self.addend, inputs) {
            (Some(factor), [x, y, addend, ..]) => Ok(vec![(self.plain(scope, &[*x, *y])?[0] + (*addend * factor)?)?]),
            _ => self.plain(scope, inputs),
        }
    }

    fn plain<'a>(self: &Arc<Self>, scope: Scope<'a>, inputs: &[Term<'a>]) -> Result<Vec<Term<'a>>> {
        let seen = inputs.iter().enumerate().map(|(label, input)| input.seen(label)).collect::<Result<Vec<_>>>()?;
        if scope.is_eager() {
            return self.constants(scope, &seen);
        }
        ensure!(!self.op.is_random(), Unsupported, "each run draws anew");
        let outlines = self.submit(&seen, Goal::Shapes)?;
        let is_plain = |array: &Array| array.dtype() != DType::Utf8 && !array.is_empty();
        ensure!(outlines.iter().all(is_plain), Unsupported, "it gives strings, or nothing");
        let calls = RefCell::new(Vec::new());
        if self.submit(&seen, Goal::Record(&calls)).is_ok()
            && let [call] = &calls.borrow()[..]
            && outlines.iter().enumerate().all(|(index, output)| self.dtype(index, output) == output.dtype())
        {
            if let Some(outputs) = typed(scope, call, inputs, &outlines) {
                return Ok(outputs);
            } else if call.1.iter().all(|input| input.address().is_ok()) {
                return self.constants(scope, &seen);
            }
        }
        scope.apply_shared(self.clone(), &inputs.iter().copied().map(Some).collect::<Vec<_>>())
    }
}

/// The outputs of a recorded op, if they are those that ND4J means.
fn typed<'a>(scope: Scope<'a>, (op, given): &Recorded, inputs: &[Term<'a>], wanted: &[Array]) -> Option<Vec<Term<'a>>> {
    let op = op.clone()?;
    let given = given.iter().map(|array| recovered(scope, array, inputs).map(Some)).collect::<Option<Vec<_>>>()?;
    let outputs = scope.apply_shared(op, &given).ok().filter(|outputs| outputs.len() >= wanted.len())?;
    let reshaped =
        |(own, wanted): (Term<'a>, &Array)| own.reshape(wanted.shape()).ok().filter(|_| own.dtype() == wanted.dtype());
    outputs.into_iter().zip(wanted).map(reshaped).collect()
}

/// The term for an array that the dialect has made of the inputs: a constant, or one of them reshaped and permuted.
fn recovered<'a>(scope: Scope<'a>, array: &Array, inputs: &[Term<'a>]) -> Option<Term<'a>> {
    if array.address().is_ok() {
        return scope.array(array.clone()).ok();
    }
    let input = inputs.get(array.label()?).filter(|input| input.dtype() == array.dtype())?;
    if array.layout().is_dense(Order::C) {
        return input.reshape(array.shape()).ok();
    }
    let mut order: Dims<i64> = (0..array.rank() as i64).collect();
    order.sort_by_key(|&axis| std::cmp::Reverse(array.layout().strides()[axis as usize]));
    let sorted = array.layout().permuted(&order).ok().filter(|layout| layout.is_dense(Order::C))?;
    let mut inverse = order.clone();
    (0..).zip(order).for_each(|(place, axis)| inverse[axis as usize] = place);
    input.reshape(sorted.shape()).and_then(|input| input.permute(&inverse)).ok()
}

impl Declared for Named {
    fn declaration(&self) -> &Declaration {
        const { &Declaration::new("named(inputs..) -> outputs..") }
    }

    fn name(&self) -> &str {
        self.op.name()
    }
}

impl Operation for Named {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let own = self.submit(inputs, Goal::Shapes)?;
        ops::outlines(own.len(), |k| {
            Ok(Array::outline(self.dtype(k, &own[k]), Layout::dense(own[k].shape(), Order::C)?))
        })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.execute(inputs, &outputs.iter().cloned().map(Some).collect::<Vec<_>>()).map(drop)
    }
}
