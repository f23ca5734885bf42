//! Long short-term memory.
//!
//! A step leaves in the gates what their activations are applied to.
//! The state is the output and the memory.

use super::{Cell, Differentiable, Retreat, Step, parts, parts_mut};
use crate::math::Float;
use crate::simd::dispatch;

/// A function that squashes gates or memory.
pub trait Activation: Copy + Sync {
    /// Sets `to` to the function of `from`.
    fn values<T: Float>(self, from: &[T], to: &mut [T]);
    /// Sets `to` to its derivative.
    fn slopes<T: Float>(self, from: &[T], to: &mut [T]);
}

/// The order of the gates.
#[derive(Clone, Copy)]
pub enum Gates {
    /// Input, forget, candidate and output.
    InputFirst,
    /// Candidate, forget, output and input.
    CandidateFirst,
}

impl Gates {
    /// The input, forget, candidate and output gate among the `quarters`.
    #[inline(always)]
    pub fn named<Q>(self, quarters: [Q; 4]) -> [Q; 4] {
        match (self, quarters) {
            (Self::InputFirst, quarters) => quarters,
            (Self::CandidateFirst, [candidate, forget, output, input]) => [input, forget, candidate, output],
        }
    }
}

/// The cell.
pub struct Lstm<A> {
    /// The order of the gates.
    pub order: Gates,
    /// For the input, forget and output gates; for the candidate; and for the memory on its way out.
    pub activations: [A; 3],
    /// The weights with which the input, forget and output gates see the memory, or none.
    pub peepholes: Vec<f64>,
    /// The greatest magnitude of the memory.
    pub limit: f64,
    /// The weights `[unit, output]` that the output goes through and its greatest magnitude. There is no gradient then.
    pub projection: Option<(Vec<f64>, f64)>,
}

#[inline(always)]
fn add_products<T: Float>(sums: &mut [T], values: &[T], weights: &[f64]) {
    for ((sum, &value), &weight) in sums.iter_mut().zip(values).zip(weights) {
        *sum = *sum + value * T::of(weight);
    }
}

impl<A: Activation> Cell for Lstm<A> {
    fn step<T: Float>(&self, Step { gates, recurrent, before, after, room }: Step<'_, T>) {
        let (units, [gate, candidate, out], limit) = (gates.len() / 4, self.activations, T::of(self.limit));
        let ((output, memory), peepholes) = (after.split_at_mut(after.len() - units), parts::<_, 3>(&self.peepholes));
        let previous = &before[output.len()..][..units];
        dispatch!(_simd => {
            gates.iter_mut().zip(recurrent).for_each(|(gate, &recurrent)| *gate = *gate + recurrent);
            let [zi, zf, zg, zo] = self.order.named(parts_mut(gates, units));
            let [i, f, g, o, squashed] = parts_mut(room, units);
            add_products(zi, previous, peepholes[0]);
            add_products(zf, previous, peepholes[1]);
            gate.values(zi, i);
            gate.values(zf, f);
            candidate.values(zg, g);
            for k in 0..units {
                memory[k] = (f[k] * previous[k] + i[k] * g[k]).clipped(-limit, limit);
            }
            add_products(zo, memory, peepholes[2]);
            gate.values(zo, o);
            out.values(memory, squashed);
            squashed.iter_mut().zip(&*o).for_each(|(value, &o)| *value = *value * o);
            match &self.projection {
                None => output.copy_from_slice(squashed),
                Some((weights, limit)) => project(squashed, weights, T::of(*limit), output),
            }
        });
    }
}

#[inline(always)]
fn project<T: Float>(values: &[T], weights: &[f64], limit: T, output: &mut [T]) {
    output.fill(T::ZERO);
    for (&value, row) in values.iter().zip(weights.chunks(output.len().max(1))) {
        output.iter_mut().zip(row).for_each(|(sum, &weight)| *sum = *sum + value * T::of(weight));
    }
    output.iter_mut().for_each(|value| *value = value.clipped(-limit, limit));
}

impl<A: Activation> Differentiable for Lstm<A> {
    fn retreat<T: Float>(&self, Retreat { gates, recurrent, before, after, carried, room }: Retreat<'_, T>) {
        let (units, [gate, candidate, out], limit) = (gates.len() / 4, self.activations, T::of(self.limit));
        let ([_, previous], [_, memory], peepholes) = (parts(before), parts(after), parts::<_, 3>(&self.peepholes));
        let ([i, f, g, o, squashed, slope], [dh, dc]) = (parts_mut(room, units), parts_mut(carried, units));
        // These start as the slopes of the gates.
        let [di, df, dg, d_o] = self.order.named(parts_mut(recurrent, units));
        let [zi, zf, zg, zo] = self.order.named(parts(gates));
        for (activation, from, values, slopes) in [
            (gate, zi, &mut *i, &mut *di),
            (gate, zf, f, df),
            (candidate, zg, g, dg),
            (gate, zo, o, d_o),
            (out, memory, squashed, slope),
        ] {
            activation.values(from, values);
            activation.slopes(from, slopes);
        }
        dispatch!(_simd => {
            for k in 0..units {
                d_o[k] = d_o[k] * dh[k] * squashed[k];
                dc[k] = dc[k] + dh[k] * o[k] * slope[k];
            }
            add_products(dc, d_o, peepholes[2]);
            for k in 0..units {
                let total = if memory[k].abs() == limit { T::ZERO } else { dc[k] };
                (di[k], df[k], dg[k]) = (di[k] * total * g[k], df[k] * total * previous[k], dg[k] * total * i[k]);
                dc[k] = total * f[k];
            }
            add_products(dc, di, peepholes[0]);
            add_products(dc, df, peepholes[1]);
        });
        dh.fill(T::ZERO);
        gates.copy_from_slice(recurrent);
    }
}
