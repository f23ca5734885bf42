//! The activations that an LSTM chooses by number.

use crate::error::{Result, ensure};
use crate::kernels::map::apply_to;
use crate::kernels::recurrent::lstm;
use crate::math::Float;
use crate::ops::elementwise::activation::{
    ELU, ELUDerivative, HardSigmoid, HardSigmoidDerivative, LeakyRELU, LeakyRELUDerivative, RELU, ScaledTanhDerivative,
    Sigmoid, SigmoidDerivative, SoftPlus, SoftSign, SoftSignDerivative, Step, TanhDerivative, ThresholdedRELU,
};
use crate::ops::elementwise::arithmetic::Affine;
use crate::ops::elementwise::selection::Second;
use crate::ops::elementwise::transcendental::{ScaledTanh, Tanh};

/// A function and its constants, alpha and beta.
#[derive(Clone, Copy)]
pub struct Activation {
    number: usize,
    constants: [f64; 2],
}

/// Lists each function with its derivative and the defaults of its constants.
macro_rules! activations {
    ($($number:literal: $function:ident, $derivative:ident, $defaults:expr;)*) => {
        const DEFAULTS: &[&[f64]] = &[$(&$defaults),*];

        impl lstm::Activation for Activation {
            fn values<T: Float>(self, from: &[T], to: &mut [T]) {
                match self.number {
                    $($number => apply_to::<T, $function, _>(self.constants, from, to),)*
                    _ => unreachable!("checked on construction"),
                }
            }

            fn slopes<T: Float>(self, from: &[T], to: &mut [T]) {
                match self.number {
                    $($number => apply_to::<T, $derivative, _>(self.constants, from, to),)*
                    _ => unreachable!("checked on construction"),
                }
            }
        }
    };
}

activations! {
    0: Tanh, TanhDerivative, [];
    1: RELU, Step, [];
    2: Sigmoid, SigmoidDerivative, [];
    3: Affine, Second, [1.0, 0.0];
    4: LeakyRELU, LeakyRELUDerivative, [0.01];
    5: ThresholdedRELU, Step, [1.0];
    6: ScaledTanh, ScaledTanhDerivative, [1.0, 1.0];
    7: HardSigmoid, HardSigmoidDerivative, [];
    8: ELU, ELUDerivative, [1.0];
    9: SoftSign, SoftSignDerivative, [];
    10: SoftPlus, Sigmoid, [];
}

impl Activation {
    /// Sigmoid for the gates, and tanh for the candidate and the memory.
    pub const USUAL: [Self; 3] = [Self::plain(2), Self::plain(0), Self::plain(0)];

    const fn plain(number: usize) -> Self {
        Self { number, constants: [0.0; 2] }
    }

    /// The activations with the first three `numbers`. Each takes the constants that it has from `floats` in turn.
    pub fn parse(numbers: &[i64], floats: &[f64]) -> Result<[Self; 3]> {
        let (mut activations, mut floats) = (Self::USUAL, floats.iter());
        for (activation, &number) in activations.iter_mut().zip(numbers) {
            ensure!((0..DEFAULTS.len() as i64).contains(&number), Argument, "activation {number} is unknown");
            *activation = Self::plain(number as usize);
            for (constant, default) in activation.constants.iter_mut().zip(DEFAULTS[number as usize]) {
                *constant = *floats.next().unwrap_or(default);
            }
        }
        Ok(activations)
    }
}
