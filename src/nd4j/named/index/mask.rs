//! Ops that select by a mask or a condition.

use crate::array::Array;
use crate::dtype::{DType, Scalar, refused};
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::layout::{Axes, Layout};
use crate::nd4j::Call;
use crate::nd4j::conditions::condition;
use crate::nd4j::named::named;
use crate::nd4j::numbered::formulas::{MatchCondition, MatchConditionBool};
use crate::ops::index::mask::{Argwhere, MaskedScatter, MaskedSelect, Nonzero, Where, count_true};
use crate::ops::{Outlines, execute_outlined, outline_like};

named! {
    /// In the dtype of x1, whose shape x2 has. The condition has it too, or has one element for each index of axis 0.
    /// A condition alone gives `argwhere`.
    "Where": Where => |call| match call.inputs {
        [_] => call.run_as(Argwhere {}, call.inputs, or_nothing),
        _ => select(call, false),
    };
    /// A mask alone gives `nonzero`. (mask, x, y) gives x, but with y[k] at the k-th true element, or y if that is one
    /// value. A mask of the first axis alone acts as in `Where`.
    "where_np": Where .inputs(-1) => where_np;
    /// The floats of input 0 that pass condition i0 against input 1, or else t0; and their int64 count.
    "choose" .inputs(-1) .outputs(2) .floats(-2) .ints(-1) => |call| {
        let (values, passed) = chosen(call)?;
        let count = (Array::outline(DType::I64, Layout::scalar()), Scalar::Int(count_true(&passed)? as i64));
        call.run_with_constants(MaskedSelect {}, &[values, passed], &[count])
    };
    /// As `Where` with three inputs, but the condition may also be one value.
    "select": Where .inputs(3) => |call| select(&Call { inputs: &call.inputs[..3], ..*call }, true);
}

/// Where no element is true, ND4J expects one empty array of rank 0.
fn or_nothing(coordinates: Outlines) -> Result<Outlines> {
    Ok(if coordinates[0].shape()[0] == 0 {
        [Array::outline(DType::I64, Layout::nothing())].into()
    } else {
        coordinates
    })
}

fn select(call: &Call<'_>, takes_one: bool) -> Result<Outlines> {
    let [mask, x, y] = call.inputs else { fail!(Argument, "1 or 3 inputs are needed, not {}", call.inputs.len()) };
    ensure!(x.layout().same_shape(y.layout()), Shape, "{x} and {y} differ in shape");
    if mask.layout().same_shape(x.layout()) || (takes_one && mask.len() == 1) {
        return select_like(call, x, call.inputs);
    }
    ensure!(x.shape().first() == Some(&mask.len()), Shape, "the mask {mask} fits neither {x} nor its first axis");
    let rows = call.reshaped(mask, &Axes::one(0, x.rank())?.others().reduce(x.shape(), true))?;
    select_like(call, x, &[rows, x.clone(), y.clone()])
}

/// `inputs` broadcast to `x`.
fn select_like(call: &Call<'_>, x: &Array, inputs: &[Array]) -> Result<Outlines> {
    execute_outlined(&Where { dtype: Some(x.dtype()) }, inputs, outline_like(x, x.dtype())?, call.goal)
}

fn where_np(call: &Call<'_>) -> Result<Outlines> {
    match call.inputs {
        [mask] if mask.rank() == 0 => call.run_as(Nonzero {}, &[iter::reshape(mask, &[mask.len()])?], or_nothing),
        [_] => call.run_as(Nonzero {}, call.inputs, or_nothing),
        [mask, x, y] if mask.layout().same_shape(x.layout()) => match y.len() {
            1 => select_like(call, x, &[mask, y, x].map(Array::clone)),
            _ => call.run_on(MaskedScatter {}, &[x, mask, y].map(Array::clone)),
        },
        _ => select(call, false),
    }
}

/// The candidates of `choose` as a vector, and the mask of those that pass.
fn chosen(call: &Call<'_>) -> Result<(Array, Array)> {
    const TOLERANCE: f64 = 1e-5;
    let (mode, dtype) = (call.ints[0], call.inputs[0].dtype());
    let condition = condition(mode)?;
    let (values, against) = match call.inputs {
        // As in ND4J, a single value is the comparand on whichever side it stands.
        [single, values, ..] if single.len() == 1 && values.len() != 1 => (values, single.clone()),
        [values, against, ..] => (values, against.clone()),
        _ if call.floats.is_empty() && condition.has_comparand() => {
            fail!(Argument, "condition {mode} needs a comparand: input 1, or t0")
        }
        _ => (&call.inputs[0], Array::from_slice(&[call.float_or(0, 0.0)], &[])?),
    };
    ensure!(against.len() == 1 || against.len() == values.len(), Shape, "cannot compare {values} with {against}");
    if !dtype.is_float() {
        return Err(refused(dtype));
    }
    let values = iter::reshape(&iter::cast(values, dtype)?, &[values.len()])?;
    let against = iter::reshape(&iter::cast(&against, dtype)?, &[against.len()])?;
    let passed = Array::unfilled(DType::Bool, values.shape())?;
    let params = |comparand| Params { condition, ..Params::new([comparand, TOLERANCE]) };
    match against.len() {
        1 => MatchConditionBool::FORMULA.apply(dtype, &params(iter::item(&against)?), &[&values], &passed)?,
        _ => MatchCondition::FORMULA.apply(dtype, &params(0.0), &[&values, &against], &passed)?,
    }
    Ok((values, passed))
}
