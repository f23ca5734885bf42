//! Numbered ops that are called by name, and so have no output to take their shape from.

use super::{Extras, FORMULAS, Family, REDUCERS, random};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Axes;
use crate::nd4j::Call;
use crate::nd4j::named::NamedOp;
use crate::ops::elementwise::Formula;
use crate::ops::pointwise::functions::{ABS, CONJ};
use crate::ops::pointwise::map::Map;
use crate::ops::reduce::statistics::Sum;
use crate::ops::reduce::{Reduce, Reducer};
use crate::ops::{self, Outlines};

/// What can be called by name, though ND4J does not list it.
pub const UNLISTED: &[NamedOp] =
    &[NamedOp::declared("conj", Some(&CONJ.declaration), "", |call| ops::execute(&CONJ, call.inputs, call.goal))];

pub fn submit(family: Family, number: i32, call: &Call<'_>) -> Result<Outlines> {
    let is_complex = call.inputs.iter().any(|input| input.dtype().is_complex());
    match family {
        // ND4J has no complex dtype, so these mean what they do in NumPy.
        Family::TransformSame if is_complex && number == 0 => ops::execute(&ABS, call.inputs, call.goal),
        Family::ReduceSame if is_complex && number == 0 => {
            let axis = Some(Axes::parse(call.ints, call.inputs[0].rank())?.into());
            call.run_on(Sum { axis, keepdims: call.bool_or(0, false), dtype: None }, call.inputs)
        }
        Family::Random => random::numbered(number)?.submit(call),
        _ if family.is_elementwise() => call.map(FORMULAS.get(family, number)?.1),
        _ => reduce(REDUCERS.get(family, number)?.1, call),
    }
}

impl Call<'_> {
    /// `formula` of the inputs, in the dtype of the first, or in float32 if it needs a float. The constants are the
    /// floating arguments.
    pub(in crate::nd4j) fn map(&self, formula: &'static Formula) -> Result<Outlines> {
        self.expect_inputs(formula.inputs.len())?;
        let dtype = self.inputs[0].dtype();
        let dtype = if dtype.is_real() && !formula.takes(dtype) { DType::F32 } else { dtype };
        let params = Extras::Floats(self.floats).read(&formula.signature, dtype)?;
        self.run(Map { formula, dtype, params })
    }
}

/// The integer arguments are the axes and the floating ones the constants. The first boolean keeps the reduced axes;
/// the second, true by default, corrects a variance for bias.
fn reduce(reducer: &'static Reducer, call: &Call<'_>) -> Result<Outlines> {
    call.expect_inputs(reducer.inputs)?;
    let rank = call.inputs.iter().map(|input| input.rank()).max().unwrap_or(0);
    let dtype = call.inputs[0].dtype();
    call.run(Reduce {
        reducer,
        axes: Axes::parse(call.ints, rank)?,
        keepdims: call.bool_or(0, false),
        dtype: reducer.gives.dtype(dtype, DType::F32),
        params: Extras::Floats(call.floats).read(&reducer.signature, dtype)?,
        bias_corrected: call.bool_or(1, true),
    })
}
