//! The gradients of reductions.

use super::maximum::mark;
use super::spanned;
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::scan::products_of_others;
use crate::layout::Axes;
use crate::ops::elementwise::arithmetic::{Multiply, SafeDivide};
use crate::ops::elementwise::gradients::{AbsGradient, ScaledDifference};
use crate::ops::elementwise::selection::Select;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::reduction::{DEVIATION, LEADING_ARGMAX, LEADING_ARGMAX_MAGNITUDE, LEADING_ARGMIN, MEAN, NORM, Reducer};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, choices, declare, floating, like_each};

choices! {
    Reduction {
        Sum "sum", Mean "mean", Prod "prod", Max "max", Min "min", NormMax "norm_max", Norm1 "norm1", Norm2 "norm2",
        SquaredNorm "squared_norm", Var "var", Std "std",
    }
}

declare! {
    /// The gradient of a reduction. The first extreme of a slice gets all of it.
    ReductionGradient "reduction_gradient(x, dy)" { of: Reduction, axis: Option<Ints> = None, correction: f64 = 0.0 }
    /// The gradients of the sums of x · y along axes.
    DotGradient "dot_gradient(x, y, dz) -> dx, dy" { axis: Option<Ints> = None }
}

fn check(axis: &Option<Ints>, x: &Array, dy: &Array) -> Result<()> {
    let axes = spanned(axis, x)?;
    if x.is_empty() { Ok(()) } else { check_incoming(dy, &axes.reduce(x.shape(), true)) }
}

impl Operation for ReductionGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check(&self.axis, &inputs[0], &inputs[1]).and_then(|()| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        if x.is_empty() {
            return Ok(());
        }
        let axes = spanned(&self.axis, x)?;
        let count = axes.count(x.shape()) as f64;
        let dy = incoming(&inputs[1], &axes.reduce(x.shape(), true))?;
        let backward = Backward { x, dy, axes, count, freedom: count - self.correction, steps: Steps::of(x.dtype()) };
        iter::write_in(&outputs[0], backward.steps.dtype, |dx| match self.of {
            Reduction::Sum => iter::copy(&backward.dy, dx),
            Reduction::Mean => iter::copy(&backward.dy_over(&backward.steps.scalar(count)?)?, dx),
            Reduction::Prod => backward.product(dx),
            Reduction::Max => backward.extreme(LEADING_ARGMAX, dx),
            Reduction::Min => backward.extreme(LEADING_ARGMIN, dx),
            Reduction::NormMax => backward.norm_max(dx),
            Reduction::Norm1 => backward.steps.write(&AbsGradient::FORMULA, &[x, &backward.dy], dx),
            Reduction::Norm2 => backward.norm2(dx),
            Reduction::SquaredNorm => backward.squared_norm(dx),
            Reduction::Var => backward.centred(&backward.steps.scalar(backward.freedom / 2.0)?, dx),
            Reduction::Std => backward.deviation(dx),
        })
    }
}

impl Operation for DotGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, y) = (&inputs[0], &inputs[1]);
        check(&self.axis, x, &inputs[2])?;
        ensure!(x.shape() == y.shape(), Shape, "{x} and {y} differ in shape");
        like_each(&inputs[..2])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, y) = (&inputs[0], &inputs[1]);
        if x.is_empty() {
            return Ok(());
        }
        let steps = Steps::exact(inputs)?;
        let dz = &incoming(&inputs[2], &spanned(&self.axis, x)?.reduce(x.shape(), true))?;
        steps.write(&Multiply::FORMULA, &[y, dz], &outputs[0])?;
        steps.write(&Multiply::FORMULA, &[x, dz], &outputs[1])
    }
}

/// One call of a gradient.
struct Backward<'a> {
    x: &'a Array,
    /// With the reduced axes kept, so that it broadcasts to `x`.
    dy: Array,
    axes: Axes,
    /// The number of elements in a slice.
    count: f64,
    /// What a variance divides by.
    freedom: f64,
    steps: Steps,
}

impl Backward<'_> {
    /// dy over `divisor`, and 0 where that is 0.
    fn dy_over(&self, divisor: &Array) -> Result<Array> {
        self.steps.map(&SafeDivide::FORMULA, &[&self.dy, divisor])
    }

    fn reduced(&self, reducer: &Reducer) -> Result<Array> {
        self.steps.reduce(reducer, &[self.x], self.axes)
    }

    fn product(&self, dx: &Array) -> Result<()> {
        let (x, others) = (self.x.with_last(self.axes), dx.with_last(self.axes));
        with_dtype!(floats, self.steps.dtype, T => {
            iter::map_rows([&x], &others, self.dy.len(), 8, |_, [x], z| products_of_others::<T>(x, z))
        })?;
        self.steps.write(&Multiply::FORMULA, &[dx, &self.dy], dx)
    }

    fn extreme(&self, position: &Reducer, dx: &Array) -> Result<()> {
        mark(position, self.x, self.axes, dx)?;
        self.steps.write(&Select::FORMULA, &[dx, &self.dy, dx], dx)
    }

    fn norm_max(&self, dx: &Array) -> Result<()> {
        self.extreme(LEADING_ARGMAX_MAGNITUDE, dx)?;
        self.steps.write(&AbsGradient::FORMULA, &[self.x, dx], dx)
    }

    fn norm2(&self, dx: &Array) -> Result<()> {
        self.of_any_scale(NORM, |this, norms| {
            this.steps.write(&Multiply::FORMULA, &[this.x, &this.dy_over(norms)?], dx)
        })
    }

    /// For a gradient that divides by `reducer` of x, and that scaling a slice does not change. Gives `work` that
    /// divisor, with the slices scaled if the quotient might not fit.
    fn of_any_scale(&self, reducer: &Reducer, work: impl Fn(&Backward<'_>, &Array) -> Result<()>) -> Result<()> {
        let divisors = self.reduced(reducer)?;
        if self.steps.are_moderate(&[&divisors, &self.dy])? {
            return work(self, &divisors);
        }
        let steps = Steps::of(DType::F64);
        let [_, x] = &steps.in_units(self.x, self.axes)?;
        let scaled = Backward { x, dy: self.dy.clone(), steps, ..*self };
        work(&scaled, &scaled.reduced(reducer)?)
    }

    fn squared_norm(&self, dx: &Array) -> Result<()> {
        self.steps.write(&Multiply::FORMULA, &[self.x, &self.dy_over(&self.steps.scalar(0.5)?)?], dx)
    }

    /// `(x - mean) dy / divisor`.
    fn centred(&self, divisor: &Array, dx: &Array) -> Result<()> {
        self.steps.write(&ScaledDifference::FORMULA, &[self.x, &self.reduced(MEAN)?, &self.dy_over(divisor)?], dx)
    }

    fn deviation(&self, dx: &Array) -> Result<()> {
        self.of_any_scale(DEVIATION, |this, deviations| {
            let factor = this.steps.scalar((this.count * this.freedom).sqrt())?;
            this.centred(&this.steps.map(&Multiply::FORMULA, &[deviations, &factor])?, dx)
        })
    }
}
