//! Elman's cell: the state is the tanh of the gates.

use super::{Cell, Step};
use crate::math::Float;
use crate::math::elementary::tanh;
use crate::simd::{Simd, dispatch};

/// The cell.
pub struct Simple;

impl Cell for Simple {
    fn step<T: Float>(&self, step: Step<'_, T>) {
        #[inline(always)]
        fn run<S: Simd, T: Float>(_: S, step: Step<'_, T>) {
            for ((output, &input), &recurrent) in step.after.iter_mut().zip(&*step.gates).zip(step.recurrent) {
                *output = tanh::<S, T>(input + recurrent);
            }
        }
        dispatch!(simd => run(simd, step));
    }
}
