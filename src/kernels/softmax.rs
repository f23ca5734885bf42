//! Softmax of one slice, its logarithm, and their gradients.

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

/// `ln Σ eˣ` as two terms: the greatest value, and the rest, which adding it would round away.
pub fn log_sum_exp<T: Float>(values: &[T]) -> [T; 2] {
    const BLOCK: usize = 128;
    #[inline(always)]
    fn run<S: Simd, T: Float>(simd: S, values: &[T]) -> [T; 2] {
        let shift = Some(Extreme::<T, true, false>::of(values)).filter(|shift| shift.is_finite()).unwrap_or(T::ZERO);
        let (mut block, mut total) = ([T::ZERO; BLOCK], 0.0);
        for values in values.chunks(BLOCK) {
            // Whole vectors, so that a short row has no scalar tail.
            let powers = &mut block[..values.len().next_multiple_of(16)];
            powers[..values.len()].copy_from_slice(values);
            for vector in powers.as_chunks_mut::<16>().0 {
                for power in vector {
                    *power = (*power - shift).exp::<S>();
                }
            }
            let powers = &powers[..values.len()];
            total += sums(simd, powers, powers, |x, _| [x])[0];
        }
        [shift, T::of(total.ln())]
    }
    dispatch!(simd => run(simd, values))
}

/// Replaces `values` by the logarithms of their softmax.
pub fn log_softmax<T: Float>(values: &mut [T]) {
    let [greatest, rest] = log_sum_exp(values);
    for value in values {
        *value = *value - greatest - rest;
    }
}

/// Sets `dx` to the gradient of [`softmax`], or if `LOG` of [`log_softmax`].
pub fn softmax_gradient<T: Float, const LOG: bool>(x: &[T], dy: &[T], dx: &mut [T]) {
    dx.copy_from_slice(x);
    softmax(dx);
    gradient_from_softmax::<T, LOG>(dy, dx);
}

/// [`softmax_gradient`] where `dx` holds the softmax already.
pub fn gradient_from_softmax<T: Float, const LOG: bool>(dy: &[T], dx: &mut [T]) {
    dispatch!(simd => {
        let total = T::of(sums(simd, dx, dy, |p, dy| [if LOG { dy } else { p * dy }])[0]);
        for (p, &dy) in dx.iter_mut().zip(dy) {
            *p = if LOG { dy - *p * total } else { *p * (dy - total) };
        }
    });
}
