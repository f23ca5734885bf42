//! Runs any op: checks the call, settles the outputs and their overlap with the inputs, then starts the kernel.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::strings::Numbered;
use super::{Declared, Outlines, OwnedOp, promotion};
use crate::array::{Aliasing, Array};
use crate::buffer::Fill;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Within, ensure, error};
use crate::math::cast::converter;
use crate::runtime::settings;
use crate::{iter, os};

/// The shape rule and the run of a declared op. Both may index as many inputs as the declaration demands.
pub trait Operation: Declared {
    /// Checks the parameters and `inputs`, which may be outlines, and gives the dtype, shape and order of each output.
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines>;

    /// Computes the outputs, which have the shapes that [`shapes`](Self::shapes) gave, but any strides, any content,
    /// and perhaps another dtype. An error leaves them untouched.
    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()>;

    /// Whether the result depends on what the outputs hold. If so, those that are not supplied start as zeros.
    fn reads_outputs(&self) -> bool {
        false
    }
}

/// What a caller wants of an op.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// Only the outlines of its outputs.
    Shapes,
    /// The outputs themselves.
    Run(Outputs<'a>),
    /// The outlines, and a note of what would have run.
    Record(&'a RefCell<Vec<Recorded>>),
}

/// An op and its inputs.
pub type Recorded = (Option<Arc<dyn OwnedOp>>, Vec<Array>);

/// The outputs that a caller supplies.
#[derive(Clone, Copy, Default)]
pub struct Outputs<'a> {
    /// Output `i`, or `None` to have it allocated; so are those past the end.
    pub supplied: &'a [Option<Array>],
    /// What stands in for an output that is not supplied. Those that the op has no use for are passed over.
    pub fallbacks: &'a [Array],
    /// Which of the supplied outputs hold anything, but stand for zeros.
    pub blank: &'a [bool],
    /// An output need only have the right number of elements.
    pub any_shape: bool,
    /// An output may not be of a lower kind than the result, as an integer is than a float.
    pub same_kind: bool,
}

impl<'a> Outputs<'a> {
    /// The array that output `index` is to be written to, unless that is a new one.
    pub fn get(&self, index: usize) -> Option<&'a Array> {
        self.supplied.get(index).and_then(Option::as_ref).or(self.fallbacks.get(index))
    }
}

/// The outlines of the outputs that `op` would give.
pub fn output_shapes(op: &dyn Operation, inputs: &[Array]) -> Result<Outlines> {
    op.declaration().check_inputs(inputs)?;
    match Numbered::of(inputs, moved(op)) {
        None => op.shapes(inputs),
        Some(numbered) => numbered?.outlines(op),
    }
}

/// The one way to run an op. Gives all of its outputs, or their outlines.
pub fn execute(op: &dyn Operation, inputs: &[Array], goal: Goal<'_>) -> Result<Outlines> {
    execute_outlined(op, inputs, output_shapes(op, inputs)?, goal)
}

/// The second half of [`execute`], for a caller that has checked the call and has the `outputs`' outlines.
pub fn execute_outlined(
    op: &dyn Operation,
    inputs: &[Array],
    mut outputs: Outlines,
    goal: Goal<'_>,
) -> Result<Outlines> {
    let Goal::Run(given) = goal else {
        if let Goal::Record(calls) = goal {
            calls.borrow_mut().push((op.owned(), inputs.to_vec()));
        }
        return Ok(outputs);
    };
    settle(&mut outputs, given, op.reads_outputs())?;
    if settings::tracing() {
        os::report(format_args!("{} {inputs:?} -> {outputs:?}", op.name()));
    }
    let run = |inputs: &[Array]| match Numbered::of(inputs, moved(op)) {
        None => op.run(inputs, &outputs),
        Some(numbered) => numbered?.run(op, &outputs),
    };
    let overlaps = |input: &Array| outputs.iter().any(|output| input.aliasing(output) != Aliasing::Disjoint);
    if op.declaration().handles_overlap || !inputs.iter().any(overlaps) {
        run(inputs)?;
    } else {
        let apart = |input: &Array| match overlaps(input) {
            true => iter::temporary(input, input.dtype(), input.layout().order()),
            false => Ok(input.clone()),
        };
        run(&inputs.iter().map(apart).collect::<Result<SmallVec<[Array; 2]>>>()?)?;
    }
    Ok(outputs)
}

fn moved(op: &dyn Operation) -> &Range<usize> {
    &op.declaration().moved
}

/// Replaces each outline with the array that was given for it, or with a new one.
fn settle(outputs: &mut [Array], given: Outputs<'_>, are_read: bool) -> Result<()> {
    let supplied = given.supplied.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let most = outputs.len().max(given.fallbacks.len());
    ensure!(supplied <= most, Argument, "{supplied} outputs were given, but there are {}", outputs.len());
    for (index, output) in outputs.iter_mut().enumerate() {
        *output = match given.get(index) {
            Some(array) => fit(array, output, given).within(format_args!("output {index}"))?,
            None if are_read => Array::allocate(output.dtype(), output.layout().clone(), Fill::Zeros)?,
            None => Array::allocate(output.dtype(), output.layout().clone(), Fill::Any)?,
        };
    }
    let mut blanks = outputs.iter().zip(given.blank).filter(|&(_, &blank)| blank && are_read);
    blanks.try_for_each(|(output, _)| iter::fill(output, Scalar::Int(0)))
}

/// `supplied` as the output that `wanted` outlines.
fn fit(supplied: &Array, wanted: &Array, given: Outputs<'_>) -> Result<Array> {
    let refusal = || error!(Shape, "the result has shape {:?}, but the array given is {supplied}", wanted.shape());
    if supplied.dtype() != DType::Utf8 {
        supplied.address_for_writing()?;
    }
    // An op with several outputs would find this out only after writing some.
    if supplied.dtype() != wanted.dtype() {
        let holds = !given.same_kind || promotion::kind(supplied.dtype()) >= promotion::kind(wanted.dtype());
        ensure!(holds, DType, "the result is {}, which a {} array cannot hold", wanted.dtype(), supplied.dtype());
        converter(wanted.dtype(), supplied.dtype())?;
    }
    if supplied.layout().same_shape(wanted.layout()) {
        Ok(supplied.clone())
    } else if supplied.is_empty() && wanted.is_empty() {
        Ok(Array::outline(supplied.dtype(), wanted.layout().clone()))
    } else if given.any_shape && supplied.len() == wanted.len() {
        supplied.reshaped(wanted.shape())?.ok_or_else(refusal)
    } else {
        Err(refusal())
    }
}
