//! Moments, order statistics and counts.

use smallvec::smallvec;

use super::spanned;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter::{self, Slices};
use crate::kernels::sort::Ranking;
use crate::layout::{Axes, Layout, Order};
use crate::ops::elementwise::arithmetic::{Add, Divide, Square, Subtract};
use crate::ops::elementwise::bits::DifferingBits;
use crate::ops::index::sort::sort;
use crate::ops::inputs::optional;
use crate::ops::reduction::{COUNT_ZERO, MEAN, SQUARED_NORM, SUM, VARIANCE};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, choices, declare, like, outline, real};

choices! {
    /// Which of two neighbours stands for a place between them.
    Neighbour { Lower "lower", Higher "higher", Nearer "nearer" }
}

declare! {
    /// The mean and the uncorrected variance. Integers give float32.
    Moments "moments(x) -> mean, variance" { axis: Option<Ints> = None, keepdims: bool = false }
    /// The count, the sums and the sums of squares of x less the shift.
    PowerSums "power_sums(x, shift?) -> count, sums, squares" { axis: Option<Ints> = None }
    /// The moments that `power_sums` stand for.
    MomentsOfSums "moments_of_sums(counts, sums, squares) -> mean, variance" { shift: f64 = 0.0 }
    /// The element that lies a percentage of the way through each sorted slice.
    OrderStatistic "order_statistic(x)" {
        percent: f64,
        axis: Option<Ints> = None,
        keepdims: bool = false,
        /// On a tie, the nearer is the lower.
        between: Neighbour = Neighbour::Nearer,
    }
    /// The share of the elements that are 0, in float64.
    ZeroFraction "zero_fraction(x)" {}
    /// The number of bits in which two integer arrays of one dtype and length differ, in int64.
    BitDistance "bit_distance(x, y)" {}
}

fn reduced(x: &Array, axis: &Option<Ints>, keepdims: bool, dtype: DType) -> Result<Array> {
    Ok(Array::outline(dtype, Layout::dense(&spanned(axis, x)?.reduce(x.shape(), keepdims), Order::C)?))
}

impl Operation for Moments {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Ok(smallvec![reduced(&inputs[0], &self.axis, self.keepdims, inputs[0].dtype().or_float())?; 2])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::floating(inputs)?;
        let axes = spanned(&self.axis, &inputs[0])?;
        steps.write_reduced(MEAN, &[&inputs[0]], axes, &outputs[0])?;
        steps.write_reduced(VARIANCE, &[&inputs[0]], axes, &outputs[1])
    }
}

impl Operation for PowerSums {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let sums = reduced(&inputs[0], &self.axis, false, inputs[0].dtype())?;
        Ok(smallvec![Array::outline(sums.dtype(), Layout::scalar()), sums.clone(), sums])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        let steps = Steps::of(x.dtype());
        let axes = spanned(&self.axis, x)?;
        let x = match optional(inputs, 1) {
            Some(shift) => &steps.map(&Subtract::FORMULA, &[x, &shift.broadcast(x.shape())?])?,
            None => x,
        };
        steps.write_reduced(SUM, &[x], axes, &outputs[1])?;
        match steps.dtype.is_float() {
            true => steps.write_reduced(SQUARED_NORM, &[x], axes, &outputs[2])?,
            false => {
                steps.write_reduced(SUM, &[&Steps::of(DType::I64).map(&Square::FORMULA, &[x])?], axes, &outputs[2])?
            }
        }
        iter::fill(&outputs[0], Scalar::Int(axes.count(x.shape()) as i64))
    }
}

impl Operation for MomentsOfSums {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (sums, squares) = (&inputs[1], &inputs[2]);
        ensure!(sums.shape() == squares.shape(), Shape, "{sums} and {squares} differ in shape");
        inputs[0].layout().broadcast_strides(sums.shape())?;
        Ok(smallvec![like(sums, sums.dtype().or_float())?; 2])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::floating(inputs)?;
        let mean = |index: usize| steps.map(&Divide::FORMULA, &[&inputs[index], &inputs[0]]);
        let (means, squares) = (mean(1)?, mean(2)?);
        steps.write(&Subtract::FORMULA, &[&squares, &steps.map(&Square::FORMULA, &[&means])?], &outputs[1])?;
        steps.write(&Add::FORMULA, &[&means, &steps.scalar(self.shift)?], &outputs[0])
    }
}

impl Operation for OrderStatistic {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        ensure!(
            (0.0..=100.0).contains(&self.percent),
            Argument,
            "the percentage must be 0 to 100, not {}",
            self.percent
        );
        let has_elements = spanned(&self.axis, x)?.count(x.shape()) > 0 && !x.layout().is_nothing();
        ensure!(has_elements, Shape, "{x} has no element along those axes");
        real(x)?;
        Ok(smallvec![reduced(x, &self.axis, self.keepdims, x.dtype())?])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, output) = (&inputs[0], &outputs[0]);
        let axes = spanned(&self.axis, x)?;
        let count = axes.count(x.shape());
        let place = (count - 1) as f64 * self.percent / 100.0;
        let place = match self.between {
            Neighbour::Lower => place,
            Neighbour::Higher => place.ceil(),
            Neighbour::Nearer => (place - 0.5).ceil(),
        };
        let rows = iter::reshape(&iter::temporary(&x.with_last(axes), x.dtype(), Order::C)?, &[output.len(), count])?;
        sort(&rows, &rows, Axes::one(1, 2)?, Ranking::new(x.dtype(), false))?;
        iter::copy(&iter::reshape(&Slices::along(&rows, 1)?.get(place as usize)?, output.shape())?, output)
    }
}

impl Operation for ZeroFraction {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(DType::F64, &[], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let zeros = Steps::floating(inputs)?.total(COUNT_ZERO, &[&inputs[0]])?;
        iter::fill(&outputs[0], Scalar::Float(zeros / inputs[0].len() as f64))
    }
}

impl Operation for BitDistance {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, y) = (&inputs[0], &inputs[1]);
        ensure!(x.dtype().is_integer() && x.dtype() == y.dtype(), DType, "{x} and {y} are not integers of one dtype");
        ensure!(x.len() == y.len(), Shape, "{x} and {y} differ in length");
        outline(DType::I64, &[], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, steps) = (&inputs[0], Steps::of(inputs[0].dtype()));
        if x.is_empty() {
            return iter::fill(&outputs[0], Scalar::Int(0));
        }
        let counts = steps.map(&DifferingBits::FORMULA, &[x, &iter::reshape(&inputs[1], x.shape())?])?;
        steps.write_reduced(SUM, &[&counts], Axes::all(x.rank()), &outputs[0])
    }
}
