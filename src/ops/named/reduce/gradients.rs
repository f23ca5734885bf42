//! The gradients of reductions.

use super::maximum::mark_extremes;
use super::switch;
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::scan::products_of_others;
use crate::layout::Axes;
use crate::ops::elementwise::arithmetic::{Multiply, SafeDivide};
use crate::ops::elementwise::gradients::{AbsGradient, ScaledDifference};
use crate::ops::elementwise::selection::Select;
use crate::ops::named::Op;
use crate::ops::named::activation::floating;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::reduction::{self, Reducer};
use crate::ops::steps::{MEAN, NORM, Steps};
use crate::ops::{Call, Outlines};

const DEVIATION: &Reducer = reduction::named("SummaryStatsStandardDeviation");

macro_rules! gradient_of {
    ($name:literal, $run:expr) => {
        Op::new(
            concat!($name, "_bp"),
            concat!("The gradient of `", $name, "`, from x, dy and perhaps the axes."),
            |call| check(call, 1).and_then(|()| floating(call)),
            |call, outputs| {
                Backward::run(call, 1, |backward| {
                    iter::write_in(&outputs[0], backward.steps.dtype, |dx| $run(backward, dx))
                })
            },
        )
        .inputs(-1)
    };
}

pub const OPS: &[Op] = &[
    gradient_of!("reduce_sum", Backward::sum),
    gradient_of!("reduce_mean", Backward::mean).inputs(-2),
    gradient_of!("reduce_prod", Backward::product),
    gradient_of!("reduce_max", Backward::extreme::<true, false>),
    gradient_of!("reduce_min", Backward::extreme::<false, false>),
    gradient_of!("reduce_norm_max", Backward::norm_max),
    gradient_of!("reduce_norm1", Backward::norm1),
    gradient_of!("reduce_norm2", Backward::norm2),
    gradient_of!("reduce_sqnorm", Backward::squared_norm),
    gradient_of!("reduce_variance", Backward::variance),
    gradient_of!("reduce_stdev", Backward::deviation),
    Op::new(
        "reduce_dot_bp",
        "The gradients of the sums of x·y along axes, from x, y, dz and perhaps the axes.",
        dot_shapes,
        |call, outputs| {
            Backward::run(call, 2, |Backward { x, dy, .. }| {
                let steps = Steps::exact(&call.inputs[..3])?;
                steps.write(&Multiply::FORMULA, &[&call.inputs[1], dy], &outputs[0])?;
                steps.write(&Multiply::FORMULA, &[x, dy], &outputs[1])
            })
        },
    )
    .inputs(-1)
    .outputs(2),
];

/// Checks the incoming gradient, which is input number `dy`, and the axes after it.
fn check(call: &Call<'_>, dy: usize) -> Result<()> {
    let (x, axes, dy) = (call.input(0)?, call.axes(dy + 1)?, call.input(dy)?);
    if x.is_empty() { Ok(()) } else { check_incoming(dy, &axes.reduce(x.shape(), true)) }
}

fn dot_shapes(call: &Call<'_>) -> Result<Outlines> {
    check(call, 2)?;
    let (x, y) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.shape() == y.shape(), Shape, "{x} and {y} differ in shape");
    like_each(&call.inputs[..2])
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

impl<'a> Backward<'a> {
    fn run(call: &Call<'a>, dy: usize, work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let (x, axes) = (&call.inputs[0], call.axes(dy + 1)?);
        if x.is_empty() {
            return Ok(());
        }
        let (count, steps) = (axes.count(x.shape()) as f64, Steps::floating(&call.inputs[..dy])?);
        let dy = incoming(&call.inputs[dy], &axes.reduce(x.shape(), true))?;
        work(&Self { x, dy, axes, count, freedom: count - f64::from(switch(call, 1)), steps })
    }

    /// dy over `divisor`, and 0 where that is 0.
    fn dy_over(&self, divisor: &Array) -> Result<Array> {
        self.steps.map(&SafeDivide::FORMULA, &[&self.dy, divisor])
    }

    fn reduced(&self, reducer: &Reducer) -> Result<Array> {
        self.steps.reduce(reducer, &[self.x], self.axes)
    }

    fn sum(&self, dx: &Array) -> Result<()> {
        iter::copy(&self.dy, dx)
    }

    fn mean(&self, dx: &Array) -> Result<()> {
        iter::copy(&self.dy_over(&self.steps.scalar(self.count)?)?, dx)
    }

    fn product(&self, dx: &Array) -> Result<()> {
        let (x, others) = (self.x.with_last(self.axes), dx.with_last(self.axes));
        with_dtype!(floats, self.steps.dtype, T => {
            iter::map_rows([&x], &others, self.dy.len(), 8, |_, [x], z| products_of_others::<T>(x, z))
        })?;
        self.steps.write(&Multiply::FORMULA, &[dx, &self.dy], dx)
    }

    /// The first extreme of a slice gets all of its gradient.
    fn extreme<const MAX: bool, const MAGNITUDE: bool>(&self, dx: &Array) -> Result<()> {
        mark_extremes::<MAX, MAGNITUDE>(self.x, self.axes, dx)?;
        self.steps.write(&Select::FORMULA, &[dx, &self.dy, dx], dx)
    }

    fn norm_max(&self, dx: &Array) -> Result<()> {
        self.extreme::<true, true>(dx)?;
        self.steps.write(&AbsGradient::FORMULA, &[self.x, dx], dx)
    }

    fn norm1(&self, dx: &Array) -> Result<()> {
        self.steps.write(&AbsGradient::FORMULA, &[self.x, &self.dy], dx)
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

    fn variance(&self, dx: &Array) -> Result<()> {
        self.centred(&self.steps.scalar(self.freedom / 2.0)?, dx)
    }

    fn deviation(&self, dx: &Array) -> Result<()> {
        self.of_any_scale(DEVIATION, |this, deviations| {
            let factor = this.steps.scalar((this.count * this.freedom).sqrt())?;
            this.centred(&this.steps.map(&Multiply::FORMULA, &[deviations, &factor])?, dx)
        })
    }
}
