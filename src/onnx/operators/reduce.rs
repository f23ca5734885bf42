//! Reductions and scans.

use super::{axes_from, operators, widened};
use crate::dtype::DType;
use crate::error::Result;
use crate::graph::Term;
use crate::layout::Axes;
use crate::onnx::call::Call;
use crate::ops::elementwise::transcendental::Log;
use crate::ops::reduce::Reducer;
use crate::ops::reduce::scan::CumulativeSum;
use crate::ops::reduce::statistics::Logsumexp;
use crate::ops::reduction::*;

/// `operators!` for reductions, whose formulas get x, its axes, and whether those are kept.
macro_rules! reductions {
    ($($name:literal => $formula:expr;)* and $($others:tt)*) => {
        operators! {
            $($name "axes keepdims noop_with_empty_axes" => |call| reduced(call, $formula);)*
            $($others)*
        }
    };
}

reductions! {
    "ReduceL1" => |x, axes, keeps| x.reduce(SUM_MAGNITUDE, axes, keeps);
    "ReduceL2" => |x, axes, keeps| x.reduce(NORM, axes, keeps);
    "ReduceLogSum" => |x, axes, keeps| floating(x.reduce(SUM, axes, keeps)?)?.map(&Log::FORMULA);
    "ReduceLogSumExp" => |x, axes,
        keepdims| floating(x)?.op(Logsumexp { axis: Some(axes.iter().copied().collect()), keepdims }, &[]);
    "ReduceMax" => |x, axes, keeps| extreme(x, MAX, f64::NEG_INFINITY, axes, keeps);
    "ReduceMean" => |x, axes, keeps| x.reduce(MEAN, axes, keeps);
    "ReduceMin" => |x, axes, keeps| extreme(x, MIN, f64::INFINITY, axes, keeps);
    "ReduceProd" => |x, axes, keeps| x.reduce(PROD, axes, keeps);
    "ReduceSum" => |x, axes, keeps| x.reduce(SUM, axes, keeps);
    "ReduceSumSquare" => |x, axes, keeps| widened(x, |x| (x * x)?.reduce(SUM, axes, keeps));
    and
    "ArgMax" "axis keepdims select_last_index" => |call| position(call, ARGMAX);
    "ArgMin" "axis keepdims select_last_index" => |call| position(call, ARGMIN);
    "CumSum" "exclusive reverse" => |call| {
        let (x, exclusive, reverse) = (call.x()?, call.flag("exclusive", false)?, call.flag("reverse", false)?);
        let axis = Some([call.input(1)?.item()?].into());
        x.op(CumulativeSum { axis, dtype: Some(x.dtype()), exclusive, reverse, include_initial: false }, &[])
    };
}

fn floating(x: Term<'_>) -> Result<Term<'_>> {
    if x.dtype().is_float() { Ok(x) } else { x.cast(DType::F64) }
}

fn reduced<'a>(call: &Call<'a>, formula: fn(Term<'a>, &[i64], bool) -> Result<Term<'a>>) -> Result<Term<'a>> {
    let (x, mut axes) = (call.x()?, call.list("axes", 1)?.unwrap_or_default());
    if axes.is_empty() && !call.flag("noop_with_empty_axes", false)? {
        axes = axes_from(x, 0);
    }
    formula(x, &axes, call.flag("keepdims", true)?)?.cast(x.dtype())
}

/// Of no elements it is `none`, as far as the dtype reaches.
fn extreme<'a>(x: Term<'a>, reducer: &'static Reducer, none: f64, axes: &[i64], keeps: bool) -> Result<Term<'a>> {
    let none = if x.dtype() == DType::Bool { none.max(0.0) } else { none };
    match x.count() {
        0 => x.scope.full(x.dtype(), &Axes::chosen(Some(axes), x.rank())?.reduce(&x.shape(), keeps), none),
        _ => x.reduce(reducer, axes, keeps),
    }
}

fn position<'a>(call: &Call<'a>, reducer: &'static Reducer) -> Result<Term<'a>> {
    let (x, axis, keeps) = (call.x()?, call.int("axis", 0)?, call.flag("keepdims", true)?);
    if !call.flag("select_last_index", false)? {
        return x.reduce(reducer, &[axis], keeps);
    }
    call.scope.full(DType::I64, &[], x.size(axis)? as f64 - 1.0)? - x.flip(axis)?.reduce(reducer, &[axis], keeps)?
}
