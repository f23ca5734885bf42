//! Evenly spaced values. Integers are exact; floats are computed in `f64` and rounded once.

use super::constant::finite_range;
use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::Order;
use crate::math::Cast;
use crate::ops::{Operation, Outlines, declare, outline};
use crate::{iter, runtime};

declare! {
    /// ⌈(stop − start) / step⌉ values, from start on. A step that leads away from stop gives none.
    Arange "arange()" .function(3) {
        start: Scalar,
        stop: Scalar,
        step: Scalar = Scalar::Int(1),
        /// By default int64 if all three are integers, else float64.
        dtype: Option<DType> = None,
    }
    /// start + k · step for each k below count. For an integer result, start and step lose their fractions first.
    Progression "progression()" { start: Scalar, step: Scalar, count: usize, dtype: DType = DType::F64 }
    /// Evenly spaced values from start to stop.
    Linspace "linspace()" .function(3) {
        start: Scalar,
        stop: Scalar,
        num: usize = 50,
        /// Whether stop is the last value, or the one after it.
        endpoint: bool = true,
        /// By default float64.
        dtype: Option<DType> = None,
        /// Rounds an integer result towards zero instead of down, and exactly if both ends are integers.
        truncate: bool = false,
    }
}

/// The reverse of [`Scalar::wide`].
pub fn narrow(value: i128) -> Scalar {
    if value < 0 { Scalar::Int(value as i64) } else { Scalar::Unsigned(value as u64) }
}

fn are_integers(values: &[Scalar]) -> bool {
    !values.iter().any(|value| matches!(value, Scalar::Float(_)))
}

/// Sets each element of `output` to `value` of its index.
fn generate(output: &Array, value: impl Fn(usize) -> Scalar + Sync) -> Result<()> {
    let dtype = if output.dtype() == DType::Bool { DType::F64 } else { output.dtype().component().compute() };
    with_dtype!(numbers, dtype, T => iter::write([], output, |[]: [&[T]; 0], values: &mut [T]| {
        runtime::split_mut(values, 1, 4, |first, values| {
            values.iter_mut().zip(first..).for_each(|(element, index)| *element = T::from_scalar(value(index)));
            Ok(())
        })
    }))
}

impl Arange {
    /// The number of values.
    pub fn count(&self) -> Result<usize> {
        let Self { start, stop, step, .. } = *self;
        ensure!(f64::from_scalar(step) != 0.0, Argument, "the step cannot be 0");
        if are_integers(&[start, stop, step]) {
            let distance = ((stop.wide() - start.wide()) * step.wide().signum()).unsigned_abs();
            let leads_there = (stop.wide() > start.wide()) == (step.wide() > 0);
            let count = if leads_there { distance.div_ceil(step.wide().unsigned_abs()) } else { 0 };
            return Ok(count.try_into().unwrap_or(usize::MAX));
        }
        let distance = f64::from_scalar(stop) - f64::from_scalar(start);
        let steps = distance / f64::from_scalar(step);
        ensure!(!steps.is_nan(), Argument, "steps of {step} from {start} to {stop} cannot be counted");
        // A quotient that underflows to 0 still stands for one value.
        Ok((steps.ceil() as usize).max(usize::from(distance != 0.0 && steps.is_sign_positive())))
    }

    fn progression(&self) -> Result<Progression> {
        let Self { start, stop, step, .. } = *self;
        let count = self.count()?;
        let is_whole = are_integers(&[start, stop, step]);
        let dtype = self.dtype.unwrap_or(if is_whole { DType::I64 } else { DType::F64 });
        let step = match step {
            _ if count <= 1 => Scalar::Int(0),
            // As in NumPy, the first two values lose their fractions, and give the step.
            _ if dtype.is_integer() && !are_integers(&[start, step]) => {
                narrow(Scalar::Float(f64::from_scalar(start) + f64::from_scalar(step)).wide() - start.wide())
            }
            _ => step,
        };
        if dtype.is_integer() && count > 0 {
            // Later values wrap round in a dtype that was asked for.
            let last = start.wide() + if self.dtype.is_none() { (count - 1) as i128 * step.wide() } else { 0 };
            let [least, greatest] = finite_range(dtype)?.map(Scalar::wide);
            for value in [start.wide(), last] {
                ensure!((least..=greatest).contains(&value), Argument, "{value} is out of range for {dtype}");
            }
        }
        Ok(Progression { start, step, count, dtype })
    }
}

impl Operation for Arange {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.progression()?.shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.progression()?.run(inputs, outputs)
    }
}

impl Operation for Progression {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(self.dtype, &[self.count], Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].dtype().is_integer() || are_integers(&[self.start, self.step]) {
            let [start, step] = [self.start, self.step].map(Scalar::wide);
            return generate(&outputs[0], |index| narrow(start + index as i128 * step));
        }
        let [start, step] = [self.start, self.step].map(f64::from_scalar);
        generate(&outputs[0], |index| Scalar::Float(start + index as i64 as f64 * step))
    }
}

impl Operation for Linspace {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(self.dtype.unwrap_or(DType::F64), &[self.num], Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        let (ends, output) = ([self.start, self.stop], &outputs[0]);
        let gaps = self.num.saturating_sub(self.endpoint.into()).max(1);
        if self.truncate && output.dtype().is_integer() && are_integers(&ends) {
            let ([first, last], gaps) = (ends.map(Scalar::wide), gaps as i128);
            return generate(output, |index| narrow((first * gaps + (last - first) * index as i128) / gaps));
        }
        let [first, last] = ends.map(f64::from_scalar);
        // Ends whose distance overflows are halved, which is exact.
        let scale = if (last - first).is_infinite() { 2.0 } else { 1.0 };
        let (origin, step) = (first / scale, (last / scale - first / scale) / gaps as f64);
        let value = |index: usize| match index {
            0 => first,
            _ if index == gaps => last,
            _ => scale * (origin + index as i64 as f64 * step),
        };
        match output.dtype().is_integer() && !self.truncate {
            true => generate(output, |index| Scalar::Float(value(index).floor())),
            false => generate(output, |index| Scalar::Float(value(index))),
        }
    }
}
