//! Softmax of one slice.

use super::extreme::Extreme;
use super::sum::sums;
use crate::math::Float;
use crate::simd::{Simd, dispatch};

/// Replaces `values` by their softmax. The greatest is subtracted first, so that nothing overflows.
pub fn softmax<T: Float>(values: &mut [T]) {
    #[inline(always)]
    fn run<S: Simd, T: Float>(simd: S, values: &mut [T]) {
        let greatest = Extreme::<T, true, false>::of(values);
        for value in &mut *values {
            *value = (*value - greatest).exp::<S>();
        }
        let [total] = sums(simd, values, values, |x, _| [x]);
        let scale = T::of(1.0 / total);
        for value in values {
            *value = *value * scale;
        }
    }
    dispatch!(simd => run(simd, values));
}
