//! The activations that an LSTM can choose.

use crate::kernels::map::apply_to;
use crate::kernels::recurrent::lstm;
use crate::math::Float;
use crate::ops::choices;
use crate::ops::elementwise::activation::{
    ELU, ELUDerivative, HardSigmoid, HardSigmoidDerivative, LeakyRELU, LeakyRELUDerivative, RELU, ScaledTanhDerivative,
    Sigmoid, SigmoidDerivative, SoftPlus, SoftSign, SoftSignDerivative, Step, TanhDerivative, ThresholdedRELU,
};
use crate::ops::elementwise::arithmetic::Affine;
use crate::ops::elementwise::selection::Second;
use crate::ops::elementwise::transcendental::{ScaledTanh, Tanh};

/// Lists each function with its word, its formula, its derivative and the defaults of its constants.
macro_rules! activations {
    ($($(#[$doc:meta])* $name:ident $word:literal: $function:ident, $derivative:ident, $defaults:expr;)*) => {
        choices! {
            /// A function that squashes gates or memory. Some have the constants alpha and beta.
            Squash { $($(#[$doc])* $name $word),* }
        }

        const DEFAULTS: &[&[f64]] = &[$(&$defaults),*];

        impl lstm::Activation for Activation {
            fn values<T: Float>(self, from: &[T], to: &mut [T]) {
                match self.function {
                    $(Squash::$name => apply_to::<T, $function, _>(self.constants, from, to),)*
                }
            }

            fn slopes<T: Float>(self, from: &[T], to: &mut [T]) {
                match self.function {
                    $(Squash::$name => apply_to::<T, $derivative, _>(self.constants, from, to),)*
                }
            }
        }
    };
}

activations! {
    Tanh "tanh": Tanh, TanhDerivative, [];
    Relu "relu": RELU, Step, [];
    Sigmoid "sigmoid": Sigmoid, SigmoidDerivative, [];
    /// alpha · x + beta.
    Affine "affine": Affine, Second, [1.0, 0.0];
    /// alpha is the slope below 0.
    LeakyRelu "leaky_relu": LeakyRELU, LeakyRELUDerivative, [0.01];
    /// x above alpha, else 0.
    ThresholdedRelu "thresholded_relu": ThresholdedRELU, Step, [1.0];
    /// alpha · tanh(beta · x).
    ScaledTanh "scaled_tanh": ScaledTanh, ScaledTanhDerivative, [1.0, 1.0];
    HardSigmoid "hard_sigmoid": HardSigmoid, HardSigmoidDerivative, [];
    /// alpha (eˣ − 1) below 0.
    Elu "elu": ELU, ELUDerivative, [1.0];
    Softsign "softsign": SoftSign, SoftSignDerivative, [];
    Softplus "softplus": SoftPlus, Sigmoid, [];
}

/// A function and its constants.
#[derive(Clone, Copy)]
pub struct Activation {
    function: Squash,
    constants: [f64; 2],
}

impl Activation {
    /// Sigmoid for the gates, and tanh for the candidate and the memory.
    pub const USUAL: [Self; 3] = [Self::plain(Squash::Sigmoid), Self::plain(Squash::Tanh), Self::plain(Squash::Tanh)];

    const fn plain(function: Squash) -> Self {
        Self { function, constants: [0.0; 2] }
    }

    /// Each of the `functions` takes the constants that it has from `constants` in turn, while they last.
    pub fn each(functions: [Squash; 3], constants: &[f64]) -> [Self; 3] {
        let mut given = constants.iter();
        functions.map(|function| {
            let mut activation = Self::plain(function);
            for (constant, default) in activation.constants.iter_mut().zip(DEFAULTS[function as usize]) {
                *constant = *given.next().unwrap_or(default);
            }
            activation
        })
    }
}
