//! NumPy's reductions.

use super::{Reduce, Reducer, spanned};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::softmax::log_sum_exp;
use crate::layout::Axes;
use crate::ops::elementwise::arithmetic::Multiply;
use crate::ops::promotion::{fractional, widened};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, declare, outline, reduction};

declare! {
    /// The sum. Bools and small integers widen to 64 bits.
    Sum "sum(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        /// What x is converted to first, and the result's dtype.
        dtype: Option<DType> = None,
    }
    /// The product, with the dtypes of `sum`.
    Prod "prod(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        dtype: Option<DType> = None,
    }
    /// The mean. Bools and integers give float64.
    Mean "mean(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        dtype: Option<DType> = None,
    }
    /// Σ (x − mean)² / (n − correction).
    Var "var(x)" .method(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false, correction: f64 = 0.0 }
    /// The square root of `var`.
    Std "std(x)" .method(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false, correction: f64 = 0.0 }
    /// The greatest element. NaN wins, unless it is skipped.
    Max "max(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        skip_nan: bool = false,
    }
    /// The least element. NaN wins, unless it is skipped.
    Min "min(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        skip_nan: bool = false,
    }
    /// The row-major position of the first `max`.
    Argmax "argmax(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        skip_nan: bool = false,
    }
    /// The row-major position of the first `min`.
    Argmin "argmin(x)" .method(1) .overlap_safe() {
        axis: Option<Ints> = None,
        keepdims: bool = false,
        skip_nan: bool = false,
    }
    /// Whether no element is 0.
    All "all(x)" .method(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false }
    /// Whether some element is not 0.
    Any "any(x)" .method(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false }
    /// How many elements are not 0.
    CountNonzero "count_nonzero(x)" .function(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false }
    /// ln Σ eˣ, which overflows only if the result does.
    Logsumexp "logsumexp(x)" .function(1) .overlap_safe() { axis: Option<Ints> = None, keepdims: bool = false }
}

/// Implements ops that come to one [`Reduce`]: its reducer, its dtype, and the function that runs it.
macro_rules! reductions {
    ($($op:ident: |$this:ident, $x:ident| $reducer:expr, $dtype:expr, $run:expr;)*) => {$(
        impl $op {
            fn lowered(&self, $x: &Array) -> Result<Reduce> {
                let $this = self;
                Ok(Reduce::new($reducer, spanned(&$this.axis, $x)?, $this.keepdims, $dtype))
            }
        }

        impl Operation for $op {
            fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
                shapes(self.lowered(&inputs[0])?, &inputs[0])
            }

            fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
                let ($this, $x) = (self, &inputs[0]);
                $run($this.lowered($x)?, $x, &outputs[0])
            }
        }
    )*};
}

reductions! {
    Sum: |op, x| reduction::SUM, op.dtype.unwrap_or(widened(x.dtype())), converting(op.dtype);
    Prod: |op, x| reduction::PROD, op.dtype.unwrap_or(widened(x.dtype())), converting(op.dtype);
    Mean: |op, x| reduction::MEAN, op.dtype.unwrap_or(fractional(x.dtype())), converting(op.dtype);
    Var: |op, x| reduction::VARIANCE, fractional(x.dtype()), corrected(op.correction, 1.0);
    Std: |op, x| reduction::DEVIATION, fractional(x.dtype()), corrected(op.correction, 0.5);
    Max: |op, x| extreme(op.skip_nan, [reduction::MAX, reduction::NAN_MAX], &op.axis, x)?, x.dtype(), plain;
    Min: |op, x| extreme(op.skip_nan, [reduction::MIN, reduction::NAN_MIN], &op.axis, x)?, x.dtype(), plain;
    Argmax: |op, x| extreme(op.skip_nan, [reduction::ARGMAX, reduction::INDEX_MAX], &op.axis, x)?, DType::I64, plain;
    Argmin: |op, x| extreme(op.skip_nan, [reduction::ARGMIN, reduction::INDEX_MIN], &op.axis, x)?, DType::I64, plain;
    All: |op, x| reduction::ALL, DType::Bool, plain;
    Any: |op, x| reduction::ANY, DType::Bool, plain;
    CountNonzero: |op, x| reduction::COUNT_NONZERO, DType::I64, plain;
    Logsumexp: |op, x| reduction::SUM, fractional(x.dtype().component()), log_sum;
}

fn shapes(reduce: Reduce, x: &Array) -> Result<Outlines> {
    if reduce.dtype.is_complex() && reduce.reducer.is_linear {
        return outline(reduce.dtype, &reduce.axes.reduce(x.shape(), reduce.keepdims), x.layout().order());
    }
    ensure!(reduce.dtype.is_real(), DType, "the result cannot be {}", reduce.dtype);
    reduce.shapes(std::slice::from_ref(x))
}

fn plain(reduce: Reduce, x: &Array, output: &Array) -> Result<()> {
    reduce.run(std::slice::from_ref(x), std::slice::from_ref(output))
}

fn extreme(
    skip_nan: bool,
    reducers: [&'static Reducer; 2],
    axis: &Option<Ints>,
    x: &Array,
) -> Result<&'static Reducer> {
    let has_elements = spanned(axis, x)?.count(x.shape()) > 0 && !x.layout().is_nothing();
    ensure!(has_elements, Shape, "{x} has no element along those axes");
    Ok(reducers[usize::from(skip_nan)])
}

fn converting(dtype: Option<DType>) -> impl Fn(Reduce, &Array, &Array) -> Result<()> {
    move |reduce, x, output| {
        let x = &iter::cast(x, dtype.unwrap_or(x.dtype()))?;
        if !x.dtype().is_complex() {
            return plain(reduce, x, output);
        }
        // The output may overlap the imaginary parts, which are read after the real ones are done.
        let result = Array::unfilled(x.dtype(), output.shape())?;
        x.parts()?.iter().zip(&result.parts()?).try_for_each(|(part, result)| plain(reduce, part, result))?;
        iter::copy(&result, output)
    }
}

/// The result is the variance to the power `exponent`.
fn corrected(correction: f64, exponent: f64) -> impl Fn(Reduce, &Array, &Array) -> Result<()> {
    move |reduce, x, output| {
        let count = Axes::count(reduce.axes, x.shape()) as f64;
        if correction == 0.0 || (correction == 1.0 && count > 1.0) {
            return plain(Reduce { bias_corrected: correction == 1.0, ..reduce }, x, output);
        }
        let steps = Steps::of(DType::F64);
        let uncorrected = Array::unfilled(DType::F64, output.shape())?;
        plain(reduce, x, &uncorrected)?;
        let factor = steps.scalar((count / (count - correction).max(0.0)).powf(exponent))?;
        steps.write(&Multiply::FORMULA, &[&uncorrected, &factor], output)
    }
}

fn log_sum(reduce: Reduce, x: &Array, output: &Array) -> Result<()> {
    ensure!(output.dtype().is_float(), DType, "the output must be floating, but is {output}");
    let x = x.with_last(reduce.axes);
    with_dtype!(floats, output.dtype().compute(), T => iter::map_rows([&x], output, output.len(), 8, |_, [x], z| {
        let [greatest, rest] = log_sum_exp::<T>(x);
        z[0] = greatest + rest;
    }))
}
