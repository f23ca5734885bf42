//! Linear algebra. Most ops take stacks of matrices, which lie in the last two axes.

mod decompositions;
mod products;

use crate::error::Result;
use crate::iter;
use crate::nd4j::{Call, typed};
use crate::ops::{Operation, Outlines, like};

pub const LISTS: &[&[super::NamedOp]] = &[decompositions::OPS, products::OPS];

/// Runs `op` on two inputs, of which the first alone decides the dtype.
fn in_first_dtype(call: &Call<'_>, op: impl Operation) -> Result<Outlines> {
    let (a, b) = (&call.inputs[0], &call.inputs[1]);
    if a.dtype() == b.dtype() {
        return call.run(op);
    }
    let b = if call.runs() { iter::cast(b, a.dtype().compute()) } else { like(b, a.dtype()) }?;
    call.run_as(op, &[a.clone(), b], typed(a.dtype()))
}
