//! The simple recurrent unit, which has no recurrent product.
//!
//! The gates are the candidate, forget, reset, the input itself, and a factor for the memory's tanh. A step leaves the
//! activations of forget and reset there. The state is the output and the memory.

use super::{Cell, Differentiable, Retreat, Step, parts, parts_mut};
use crate::math::Float;
use crate::math::elementary::{sigmoid, tanh};
use crate::simd::{Simd, baseline, dispatch};

/// The cell.
pub struct Sru;

impl Cell for Sru {
    fn step<T: Float>(&self, step: Step<'_, T>) {
        #[inline(always)]
        fn run<S: Simd, T: Float>(_: S, Step { gates, before, after, .. }: Step<'_, T>) {
            let [_, previous] = parts(before);
            let units = previous.len();
            for gate in &mut gates[units..3 * units] {
                *gate = sigmoid::<S, T>(*gate);
            }
            let ([candidate, forget, reset, input, factor], [output, memory]) = (parts(gates), parts_mut(after, units));
            for k in 0..units {
                memory[k] = forget[k] * previous[k] + (T::ONE - forget[k]) * candidate[k];
                output[k] = reset[k] * factor[k] * tanh::<S, T>(memory[k]) + (T::ONE - reset[k]) * input[k];
            }
        }
        dispatch!(simd => run(simd, step));
    }
}

impl Differentiable for Sru {
    fn retreat<T: Float>(&self, retreat: Retreat<'_, T>) {
        #[inline(always)]
        fn run<S: Simd, T: Float>(_: S, Retreat { gates, before, after, carried, .. }: Retreat<'_, T>) {
            let ([_, previous], [_, memory]) = (parts(before), parts(after));
            let units = previous.len();
            let ([candidate, forget, reset, input, factor], [dh, dc]) =
                (parts_mut(gates, units), parts_mut(carried, units));
            for k in 0..units {
                let (f, r, squashed) = (forget[k], reset[k], tanh::<S, T>(memory[k]));
                let total = dc[k] + dh[k] * r * factor[k] * (T::ONE - squashed * squashed);
                forget[k] = total * (previous[k] - candidate[k]) * f * (T::ONE - f);
                reset[k] = dh[k] * (factor[k] * squashed - input[k]) * r * (T::ONE - r);
                (candidate[k], input[k]) = (total * (T::ONE - f), dh[k] * (T::ONE - r));
                (dh[k], dc[k]) = (T::ZERO, total * f);
            }
        }
        run(baseline(), retreat);
    }
}
