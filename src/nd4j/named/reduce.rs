//! Reductions and scans. Unless an entry says otherwise, the axes are input 1 or else the integer arguments, and none
//! means all.

use super::named;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{ALL_AXES, Axes, Layout, Order};
use crate::math::Cast;
use crate::nd4j::{Call, ordered, typed};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::comparison::*;
use crate::ops::pointwise::map::Map;
use crate::ops::reduce::Reduce;
use crate::ops::reduce::clip::{ClipByGlobalNorm, ClipByNorm, ClipByNormGradient};
use crate::ops::reduce::gradients::{DotGradient, Reduction, ReductionGradient};
use crate::ops::reduce::maximum::MarkMax;
use crate::ops::reduce::moments::*;
use crate::ops::reduce::predicates::IsAscending;
use crate::ops::reduce::scan::{CumulativeGradient, CumulativeProd, CumulativeSum};
use crate::ops::reduce::statistics::{Argmax, Argmin, Logsumexp, Max, Mean, Min, Prod, Std, Sum, Var};
use crate::ops::reduction::{self, Reducer};
use crate::ops::{Ints, Outlines, execute_outlined, like, outline};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// Input 1, or else the integers: axis. b0, or else t0: keepdims. The result has the dtype of x.
    "reduce_sum": Sum .inputs(-1) => |call| reduce(reduction::SUM, call);
    /// As `reduce_sum`.
    "reduce_prod": Prod .inputs(-1) => |call| reduce(reduction::PROD, call);
    /// As `reduce_sum`. NaN is skipped, and no elements give the least value.
    "reduce_max": Max .inputs(-1) => |call| reduce(reduction::NAN_MAX, call);
    /// As `reduce_sum`. NaN is skipped, and no elements give the greatest value.
    "reduce_min": Min .inputs(-1) => |call| reduce(reduction::NAN_MIN, call);
    /// As `reduce_sum`, but integers give float32.
    "reduce_mean": Mean .inputs(-1) => |call| reduce(reduction::MEAN, call);
    /// As `reduce_mean`, for the sum of magnitudes.
    "reduce_norm1" .inputs(-1) => |call| reduce(reduction::NORM1, call);
    /// As `reduce_mean`, for the Euclidean norm.
    "reduce_norm2" .inputs(-1) => |call| reduce(reduction::NORM, call);
    /// As `reduce_mean`, for the sum of squares.
    "reduce_sqnorm" .inputs(-1) => |call| reduce(reduction::SQUARED_NORM, call);
    /// As `reduce_mean`, for the greatest magnitude.
    "reduce_norm_max" .inputs(-1) => |call| reduce(reduction::NORM_MAX, call);
    /// As `reduce_mean`. b1, or else t1: correction 1.
    "reduce_variance": Var .inputs(-1) => |call| reduce(reduction::VARIANCE, call);
    /// As `reduce_variance`.
    "reduce_stdev": Std .inputs(-1) => |call| reduce(reduction::DEVIATION, call);
    /// As `reduce_mean`.
    "reduce_logsumexp": Logsumexp .inputs(-1) .ints(-2) => |call| {
        let op = Logsumexp { axis: axis(call, 1)?, keepdims: switch(call, 0) };
        call.run_as(op, &call.inputs[..1], typed(call.inputs[0].dtype().or_float()))
    };
    /// A norm along the axes in input 1 or the integers. t0: 0, 1 and 3 Euclidean, 2 the sum of magnitudes, 4 the
    /// greatest magnitude.
    "norm" .floats(1) .ints(-2) => norm;

    /// Input 1, or else the integers: axis. b0: keepdims, of the axes that are listed. d0: the dtype (int64). A NaN
    /// wins only as the first element.
    "argmax": Argmax .ints(-2) => |call| position(reduction::LEADING_ARGMAX, call);
    /// As `argmax`.
    "argmin": Argmin .ints(-2) => |call| position(reduction::LEADING_ARGMIN, call);
    /// As `argmax`, for the greatest magnitude.
    "argamax" .ints(-2) => |call| position(reduction::LEADING_ARGMAX_MAGNITUDE, call);
    /// As `argmax`, for the least magnitude.
    "argamin" .ints(-2) => |call| position(reduction::LEADING_ARGMIN_MAGNITUDE, call);
    /// The integers: axis.
    "ismax": MarkMax .synonyms(&["IsMax"]) .ints(-2) .in_place()
        => |call| call.run(MarkMax { axis: Some(Axes::parse(call.ints, call.inputs[0].rank())?.into()) });

    /// Input 2, or else the integers: axis.
    "reduce_sum_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Sum, call);
    "reduce_mean_bp": ReductionGradient .inputs(-2) => |call| gradient(Reduction::Mean, call);
    "reduce_prod_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Prod, call);
    "reduce_max_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Max, call);
    "reduce_min_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Min, call);
    "reduce_norm_max_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::NormMax, call);
    "reduce_norm1_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Norm1, call);
    "reduce_norm2_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Norm2, call);
    "reduce_sqnorm_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::SquaredNorm, call);
    "reduce_variance_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Var, call);
    "reduce_stdev_bp": ReductionGradient .inputs(-1) => |call| gradient(Reduction::Std, call);
    /// Input 3, or else the integers: axis.
    "reduce_dot_bp": DotGradient .inputs(-1) .outputs(2) => |call| {
        let axis = axis(call, 3)?;
        call.input(2).and_then(|_| call.run(DotGradient { axis }))
    };

    /// i0: exclusive. i1: reverse. Input 1, or else i2 onwards: axis. The result has the dtype of x.
    "cumsum": CumulativeSum .ints(2) .in_place() => |call| {
        let CumulativeGradient { axis, exclusive, reverse, .. } = scan(call, call.inputs)?;
        let dtype = Some(call.inputs[0].dtype());
        call.run(CumulativeSum { axis, dtype, include_initial: false, exclusive, reverse })
    };
    /// As `cumsum`.
    "cumprod": CumulativeProd .ints(2) .in_place() => |call| {
        let CumulativeGradient { axis, exclusive, reverse, .. } = scan(call, call.inputs)?;
        let dtype = Some(call.inputs[0].dtype());
        call.run(CumulativeProd { axis, dtype, include_initial: false, exclusive, reverse })
    };
    /// As `cumsum`. Axes that are an input get a second output of ones.
    "cumsum_bp": CumulativeGradient .inputs(2) .outputs(-1) .ints(2) .in_place() => |call| scan_gradient(call, false);
    /// As `cumsum_bp`, with product.
    "cumprod_bp": CumulativeGradient .inputs(2) .ints(2) => |call| scan_gradient(call, true);

    /// Input 1, or else the integers: axis. b0: keepdims.
    "moments": Moments .outputs(2) .ints(-2)
        => |call| call.run(Moments { axis: axis(call, 1)?, keepdims: call.bool_or(0, false) });
    /// Input 1: axis. Input 2: shift. t0, if given, is a fourth output.
    "sufficient_statistics": PowerSums .inputs(2) .outputs(3) => sufficient_statistics;
    /// t0: shift.
    "normalize_moments": MomentsOfSums .inputs(3) .outputs(2) .floats(1)
        => |call| call.run(MomentsOfSums { shift: call.floats[0] });
    /// t0: percent. t1: between (0 lower, 1 higher, 2 nearer). t2: keepdims. The integers: axis.
    "percentile": OrderStatistic .floats(1) .ints(-2) => percentile;
    "zero_fraction": ZeroFraction => |call| call.run(ZeroFraction {});
    "bits_hamming_distance": BitDistance .inputs(2) .in_place() => |call| call.run(BitDistance {});

    /// Input 1, or else t0: limit. Input 2, or else the integers: axis.
    "clipbynorm": ClipByNorm .floats(1) .relaxed() .in_place() => |call| call.run(clipping(call, 1, false)?);
    /// As `clipbynorm`, with a limit on the norm over the number of elements.
    "clipbyavgnorm": ClipByNorm .inputs(-1) .floats(-2) .in_place() => |call| call.run(clipping(call, 1, true)?);
    "clipbynorm_bp": ClipByNormGradient .inputs(2) .floats(1) => |call| clipping_gradient(call, false);
    "clipbyavgnorm_bp": ClipByNormGradient .inputs(-2) .floats(-1) => |call| clipping_gradient(call, true);
    /// t0: limit.
    "clip_by_global_norm": ClipByGlobalNorm .outputs(2) .floats(1) .in_place()
        => |call| call.run(ClipByGlobalNorm { limit: call.floats[0] });

    /// x == y, for two single values.
    "eq_scalar" .synonyms(&["Equals"]) .inputs(2) .in_place() => |call| compare(&EqualTo::FORMULA, call);
    /// x != y, for two single values.
    "neq_scalar" .synonyms(&["NotEquals", "notequals"]) .inputs(2) .in_place()
        => |call| compare(&NotEqualTo::FORMULA, call);
    /// x > y, for two single values.
    "gt_scalar" .inputs(2) .in_place() => |call| compare(&GreaterThan::FORMULA, call);
    /// x >= y, for two single values.
    "gte_scalar" .synonyms(&["GreaterOrEquals", "greaterOrEquals"]) .inputs(2) .in_place()
        => |call| compare(&GreaterThanOrEqual::FORMULA, call);
    /// x < y, for two single values.
    "lt_scalar" .inputs(2) .in_place() => |call| compare(&LessThan::FORMULA, call);
    /// x <= y, for two single values.
    "lte_scalar" .synonyms(&["LessOrEquals", "lessorequals"]) .inputs(2) .in_place()
        => |call| compare(&LessThanOrEqual::FORMULA, call);
    "is_non_decreasing": IsAscending .in_place() => |call| call.run(IsAscending { strictly: false });
    /// Strictly.
    "is_strictly_increasing": IsAscending .in_place() => |call| call.run(IsAscending { strictly: true });
}

/// Switch number `index`: a boolean argument, or if there is none at all, a floating one.
fn switch(call: &Call<'_>, index: usize) -> bool {
    if call.bools.is_empty() { call.float_or(index, 0.0) != 0.0 } else { call.bool_or(index, false) }
}

fn axis(call: &Call<'_>, index: usize) -> Result<Option<Ints>> {
    call.axes(index).map(|axes| Some(axes.into()))
}

fn reduce(reducer: &'static Reducer, call: &Call<'_>) -> Result<Outlines> {
    let dtype = reducer.gives.dtype(call.inputs[0].dtype(), DType::F32);
    let op = Reduce { bias_corrected: switch(call, 1), ..Reduce::new(reducer, call.axes(1)?, switch(call, 0), dtype) };
    call.run_on(op, &call.inputs[..1])
}

fn norm(call: &Call<'_>) -> Result<Outlines> {
    let reducer = match call.floats[0] {
        0.0 | 1.0 | 3.0 => reduction::NORM,
        2.0 => reduction::NORM1,
        4.0 => reduction::NORM_MAX,
        other => fail!(Argument, "the kind of norm must be 0 to 4, not {other}"),
    };
    let op = Reduce::new(reducer, call.axes(1)?, false, call.inputs[0].dtype().or_float());
    call.run_as(op, &call.inputs[..1], ordered(Order::C))
}

fn position(reducer: &'static Reducer, call: &Call<'_>) -> Result<Outlines> {
    let x = &call.inputs[0];
    let axes = call.axes(1)?;
    let dtype = call.dtype_or(DType::I64);
    ensure!(dtype.is_integer(), DType, "a position cannot be {dtype}");
    ensure!(axes.count(x.shape()) > 0 && !x.layout().is_nothing(), Shape, "{x} has no element along those axes");
    let keepdims = call.bool_or(0, false) && !matches!(call.input_or_ints(1)?[..], [] | [ALL_AXES]);
    let outlines = outline(dtype, &axes.reduce(x.shape(), keepdims), Order::C)?;
    execute_outlined(&Reduce::new(reducer, axes, keepdims, dtype), &call.inputs[..1], outlines, call.goal)
}

fn gradient(of: Reduction, call: &Call<'_>) -> Result<Outlines> {
    let op = ReductionGradient { of, axis: axis(call, 2)?, correction: switch(call, 1).into() };
    call.input(1).and_then(|_| call.run(op))
}

/// The parameters of a scan with these forward inputs.
fn scan(call: &Call<'_>, inputs: &[Array]) -> Result<CumulativeGradient> {
    let axis = axis(&Call { inputs, ints: &call.ints[2..], ..*call }, 1)?;
    Ok(CumulativeGradient { axis, exclusive: call.ints[0] == 1, reverse: call.ints[1] == 1, product: false })
}

/// dy is the last input, or the one before the axes, where Java's classes put it.
fn scan_gradient(call: &Call<'_>, product: bool) -> Result<Outlines> {
    let mut forward = call.inputs.to_vec();
    let dy = forward.remove(if forward.len() > 2 && forward[2].dtype().is_float() { 2 } else { 1 });
    let op = CumulativeGradient { product, ..scan(call, &forward)? };
    let ones = forward[1..].iter().map(|axes| Ok((like(axes, axes.dtype())?, Scalar::Int(1))));
    call.run_with_constants(op, &[forward[0].clone(), dy], &ones.collect::<Result<Vec<_>>>()?)
}

fn sufficient_statistics(call: &Call<'_>) -> Result<Outlines> {
    let x = &call.inputs[0];
    let shift = call.floats.first().map(|&shift| (Array::outline(x.dtype(), Layout::scalar()), Scalar::Float(shift)));
    let inputs: Vec<_> = [x].into_iter().chain(call.inputs.get(2)).cloned().collect();
    call.run_with_constants(PowerSums { axis: axis(call, 1)? }, &inputs, shift.as_slice())
}

fn percentile(call: &Call<'_>) -> Result<Outlines> {
    let between = match call.float_or(1, 2.0) {
        0.0 => Neighbour::Lower,
        1.0 => Neighbour::Higher,
        2.0 => Neighbour::Nearer,
        other => fail!(Argument, "the interpolation must be 0, 1 or 2, not {other}"),
    };
    let keepdims = call.float_or(2, 0.0) != 0.0;
    call.run(OrderStatistic { percent: call.floats[0], axis: axis(call, 1)?, keepdims, between })
}

/// The limit is input number `index`, and the axes the one after, if they are there.
fn clipping(call: &Call<'_>, index: usize, per_element: bool) -> Result<ClipByNorm> {
    let limit = match call.floats.first() {
        Some(&limit) if index >= call.inputs.len() => limit,
        _ => iter::item(call.input(index)?)?,
    };
    let axes = call.axes(index + 1)?;
    let count = if per_element && limit > 0.0 { axes.count(call.inputs[0].shape()).max(1) } else { 1 };
    Ok(ClipByNorm { limit: limit * count as f64, axis: Some(axes.into()) })
}

fn clipping_gradient(call: &Call<'_>, per_element: bool) -> Result<Outlines> {
    let ClipByNorm { limit, axis } = call.input(1).and_then(|_| clipping(call, 2, per_element))?;
    call.run(ClipByNormGradient { limit, axis })
}

fn compare(test: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    let outlines = outline(DType::Bool, &[], Order::C)?;
    if !call.runs() {
        return Ok(outlines);
    }
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.len() == 1 && y.len() == 1, Shape, "{x} and {y} are not two single values");
    // No dtype holds both the integers and the floats, but equal roundings leave only integers to tell apart.
    let [x, y] = [iter::scalar(x)?, iter::scalar(y)?];
    let whole = |value: Scalar| if let Scalar::Float(value) = value { value as i128 } else { value.wide() };
    let [left, right] = match [x, y].map(f64::from_scalar) {
        [left, right] if left == right => [(whole(x) - whole(y)) as f64, 0.0],
        values => values,
    };
    let inputs = [Array::from_slice(&[left], &[])?, Array::from_slice(&[right], &[])?];
    execute_outlined(&Map::new(test, DType::F64), &inputs, outlines, call.goal)
}
