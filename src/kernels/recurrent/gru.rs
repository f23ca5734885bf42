//! The gated recurrent unit whose reset gate applies after the recurrent product.
//!
//! The gates are reset, update and candidate, and a step leaves their activations there. The state is the output, and
//! the recurrent share of the candidate.

use super::{Cell, Differentiable, Retreat, Step, parts, parts_mut};
use crate::math::Float;
use crate::math::elementary::{sigmoid, tanh};
use crate::simd::{Simd, dispatch};

/// The cell.
pub struct Gru;

impl Cell for Gru {
    fn step<T: Float>(&self, step: Step<'_, T>) {
        #[inline(always)]
        fn run<S: Simd, T: Float>(_: S, Step { gates, recurrent, before, after, .. }: Step<'_, T>) {
            let units = before.len() / 2;
            for (gate, &recurrent) in gates[..2 * units].iter_mut().zip(recurrent) {
                *gate = sigmoid::<S, T>(*gate + recurrent);
            }
            let ([reset, update, candidate], [output, share]) = (parts_mut(gates, units), parts_mut(after, units));
            share.copy_from_slice(&recurrent[2 * units..]);
            for k in 0..units {
                candidate[k] = tanh::<S, T>(candidate[k] + reset[k] * share[k]);
            }
            for k in 0..units {
                output[k] = update[k] * before[k] + (T::ONE - update[k]) * candidate[k];
            }
        }
        dispatch!(simd => run(simd, step));
    }
}

impl Differentiable for Gru {
    fn retreat<T: Float>(&self, Retreat { gates, recurrent, before, after, carried, .. }: Retreat<'_, T>) {
        let ([previous, _], [_, share]) = (parts(before), parts(after));
        let units = previous.len();
        let ([reset, update, candidate], [d_reset, d_update, d_share]) =
            (parts_mut(gates, units), parts_mut(recurrent, units));
        for (k, carried) in carried[..units].iter_mut().enumerate() {
            let r = reset[k];
            let u = update[k];
            let c = candidate[k];
            let dh = *carried;
            candidate[k] = dh * (T::ONE - u) * (T::ONE - c * c);
            update[k] = dh * (previous[k] - c) * u * (T::ONE - u);
            reset[k] = candidate[k] * share[k] * r * (T::ONE - r);
            (d_reset[k], d_update[k], d_share[k], *carried) = (reset[k], update[k], candidate[k] * r, dh * u);
        }
    }
}
