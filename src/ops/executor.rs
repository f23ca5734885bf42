//! Runs any op: checks the call, settles the outputs and their overlap with the inputs, then starts the kernel.

use smallvec::SmallVec;

use super::{Call, Outlines};
use crate::array::{Aliasing, Array};
use crate::buffer::Fill;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error};
use crate::math::cast::converter;
use crate::runtime::settings;
use crate::{iter, os};

/// An op that can be run from a [`Call`].
pub trait Operation: Sync {
    /// The name that errors start with.
    fn name(&self) -> &'static str;

    /// Checks the call, and gives the dtype, shape and order of each output.
    fn shapes(&self, call: &Call<'_>) -> Result<Outlines>;

    /// Computes the outputs, which have the shapes that [`shapes`](Self::shapes) gave, but any strides, any content,
    /// and perhaps another dtype. An error leaves them untouched.
    fn run(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()>;

    /// Whether [`run`](Self::run) copes with inputs that overlap outputs, as a single call of a driver does.
    /// If not, the executor copies such inputs first.
    fn handles_overlap(&self) -> bool;

    /// Whether the result depends on what the outputs hold. If so, those that are not supplied start as zeros.
    fn reads_outputs(&self, _call: &Call<'_>) -> bool {
        false
    }
}

/// The outputs that a caller supplies.
#[derive(Clone, Copy, Default)]
pub struct Outputs<'a> {
    /// Output `i`, or `None` to have it allocated; so are those past the end.
    pub supplied: &'a [Option<Array>],
    /// An output that is not supplied is the input with the same number.
    pub in_place: bool,
    /// An output need only have the right number of elements.
    pub any_shape: bool,
}

/// The outputs that `op` would give.
pub fn output_shapes(op: &dyn Operation, call: &Call<'_>) -> Result<Outlines> {
    op.shapes(call).within(op.name())
}

/// Runs `op` and returns all of its outputs.
pub fn execute(op: &dyn Operation, call: &Call<'_>, outputs: Outputs<'_>) -> Result<Outlines> {
    run(op, call, outputs).within(op.name())
}

fn run(op: &dyn Operation, call: &Call<'_>, given: Outputs<'_>) -> Result<Outlines> {
    let mut outputs = op.shapes(call)?;
    let supplied = given.supplied.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    // ND4J lists every input of an in-place call as an output too.
    let most = if given.in_place { outputs.len().max(call.inputs.len()) } else { outputs.len() };
    ensure!(supplied <= most, Argument, "{supplied} outputs were given, but there are {}", outputs.len());
    let fill = if op.reads_outputs(call) { Fill::Zeros } else { Fill::Any };
    for (index, output) in outputs.iter_mut().enumerate() {
        let in_place = call.inputs.get(index).filter(|_| given.in_place);
        *output = match given.supplied.get(index).and_then(Option::as_ref).or(in_place) {
            Some(supplied) => {
                fit(supplied, output, given.any_shape || given.in_place).within(format_args!("output {index}"))?
            }
            None => Array::allocate(output.dtype(), output.layout().clone(), fill)?,
        };
    }
    if settings::tracing() {
        os::report(format_args!("{} {:?} -> {outputs:?}", op.name(), call.inputs));
    }

    let overlaps = |input: &Array| outputs.iter().any(|output| input.aliasing(output) != Aliasing::Disjoint);
    if op.handles_overlap() || !call.inputs.iter().any(overlaps) {
        op.run(call, &outputs)?;
    } else {
        let apart = |input: &Array| match overlaps(input) {
            true => iter::temporary(input, input.dtype(), input.layout().order()),
            false => Ok(input.clone()),
        };
        let inputs = call.inputs.iter().map(apart).collect::<Result<SmallVec<[Array; 2]>>>()?;
        op.run(&Call { inputs: &inputs, ..*call }, &outputs)?;
    }
    Ok(outputs)
}

/// `supplied` as the output that `wanted` outlines.
fn fit(supplied: &Array, wanted: &Array, any_shape: bool) -> Result<Array> {
    let refusal = || error!(Shape, "the result has shape {:?}, but the array given is {supplied}", wanted.shape());
    if supplied.dtype() != DType::Utf8 {
        supplied.address_for_writing()?;
    }
    // An op with several outputs would find this out only after writing some.
    if supplied.dtype() != wanted.dtype() {
        converter(wanted.dtype(), supplied.dtype())?;
    }
    if supplied.layout().same_shape(wanted.layout()) {
        Ok(supplied.clone())
    } else if supplied.is_empty() && wanted.is_empty() {
        Ok(Array::outline(supplied.dtype(), wanted.layout().clone()))
    } else if any_shape && supplied.len() == wanted.len() {
        supplied.reshaped(wanted.shape())?.ok_or_else(refusal)
    } else {
        Err(refusal())
    }
}
