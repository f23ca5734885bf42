//! Reductions by name.

use super::switch;
use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::softmax::log_sum_exp;
use crate::ops::named::Op;
use crate::ops::reduction::{self, Job, Reducer};
use crate::ops::{Call, Outlines, outline};

macro_rules! reduction {
    ($name:literal, $summary:literal, $shapes:ident, $reducer:literal) => {
        Op::new($name, $summary, $shapes, |call, outputs| run(const { reduction::named($reducer) }, call, &outputs[0]))
            .inputs(-1)
            .overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    reduction!(
        "reduce_sum",
        "The sums along the axes in input 1 or the integer arguments; none means all. b0, or else t0, keeps them.",
        same,
        "Sum"
    ),
    reduction!("reduce_prod", "As `reduce_sum`, for the product.", same, "Prod"),
    reduction!("reduce_max", "As `reduce_sum`, for the greatest value.", same, "Max"),
    reduction!("reduce_min", "As `reduce_sum`, for the least value.", same, "Min"),
    reduction!("reduce_mean", "As `reduce_sum`, for the mean. Integers give float32.", floating, "Mean"),
    reduction!("reduce_norm1", "As `reduce_mean`, for the sum of magnitudes.", floating, "Norm1"),
    reduction!("reduce_norm2", "As `reduce_mean`, for the Euclidean norm.", floating, "Norm2"),
    reduction!("reduce_sqnorm", "As `reduce_mean`, for the sum of squares.", floating, "SquaredNorm"),
    reduction!("reduce_norm_max", "As `reduce_mean`, for the greatest magnitude.", floating, "NormMax"),
    reduction!(
        "reduce_variance",
        "As `reduce_mean`, for the variance. b1, or else t1, corrects it for bias.",
        floating,
        "SummaryStatsVariance"
    ),
    reduction!("reduce_stdev", "The square root of `reduce_variance`.", floating, "SummaryStatsStandardDeviation"),
    Op::new("reduce_logsumexp", "As `reduce_mean`, for ln Σ eˣ.", floating, log_sum).inputs(-1).ints(-2).overlap_safe(),
];

fn shapes(call: &Call<'_>, dtype: DType) -> Result<Outlines> {
    let x = &call.inputs[0];
    if !x.dtype().is_real() {
        return Err(refused(x.dtype()));
    }
    outline(dtype, &call.axes(1)?.reduce(x.shape(), switch(call, 0)), x.layout().order())
}

fn same(call: &Call<'_>) -> Result<Outlines> {
    shapes(call, call.inputs[0].dtype())
}

fn floating(call: &Call<'_>) -> Result<Outlines> {
    shapes(call, call.inputs[0].dtype().or_float())
}

fn run(reducer: &Reducer, call: &Call<'_>, output: &Array) -> Result<()> {
    let (inputs, axes) = (&[&call.inputs[0]], call.axes(1)?);
    reducer.apply(&Job { inputs, axes, output, params: &Params::NONE, bias_corrected: switch(call, 1) })
}

fn log_sum(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, output) = (call.inputs[0].with_last(call.axes(1)?), &outputs[0]);
    ensure!(output.dtype().is_float(), DType, "the output must be floating, but is {output}");
    with_dtype!(floats, output.dtype().compute(), T => iter::map_rows([&x], output, output.len(), 8, |_, [x], z| {
        let [greatest, rest] = log_sum_exp::<T>(x);
        z[0] = greatest + rest;
    }))
}
