//! Activation functions of single values, and their gradients. A gradient takes `x` as it was before the activation.

use super::{floating, gradient};
use crate::array::Array;
use crate::error::Result;
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::{
    ELU, HardSigmoid, HardTanh, LeakyRELU, RELU, RELU6, RationalTanh, RectifiedTanh, SELU, Sigmoid, SoftPlus, SoftSign,
    ThresholdedRELU,
};
use crate::ops::elementwise::arithmetic::Cube;
use crate::ops::elementwise::gradients::{
    CubeGradient, ELUGradient, HardSigmoidGradient, HardTanhGradient, LeakyRELUGradient, RELU6Gradient,
    RationalTanhGradient, RectifiedTanhGradient, SELUGradient, SigmoidGradient, SoftPlusGradient, SoftSignGradient,
    TanhGradient, ThresholdGradient,
};
use crate::ops::elementwise::selection::CopyPws;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::named::Op;
use crate::ops::named::gradient::{incoming, like_each};
use crate::ops::named::pointwise::unary::{real, unary};
use crate::ops::steps::Steps;
use crate::ops::{Call, Operation};

/// An activation whose formula takes t0, or `$default`, as its second input.
macro_rules! with_constant {
    ($name:literal, $summary:literal, $shapes:ident, $formula:ident, $default:literal) => {
        Op::new($name, $summary, $shapes, |call, outputs| {
            let (x, steps) = (&call.inputs[0], Steps::of(call.inputs[0].dtype()));
            steps.write(&$formula::FORMULA, &[x, &steps.scalar(call.float_or(0, $default))?], &outputs[0])
        })
        .in_place()
        .overlap_safe()
    };
}

/// The gradient of the op `$name`. `$constant` gives its formula's constant.
macro_rules! gradient_of {
    ($name:literal, $formula:ident) => {
        gradient_of!($name, $formula, |_call| 0.0)
    };
    ($name:literal, $formula:ident, |$call:ident| $constant:expr) => {
        Op::new(
            concat!($name, "_bp"),
            concat!("The gradient of `", $name, "`, from x and dy."),
            gradient,
            |$call, outputs| backward(&$formula::FORMULA, $constant, $call, &outputs[0]),
        )
        .inputs(2)
        .in_place()
        .overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    Op::new(
        "identity",
        "A copy of x.",
        |call| call.like_first(call.inputs[0].dtype()),
        |call, outputs| iter::copy(&call.inputs[0], &outputs[0]),
    )
    .synonyms(&["linear"])
    .in_place()
    .overlap_safe(),
    gradient_of!("identity", CopyPws).synonyms(&["LinearGrad"]),
    Op::new(
        "identity_n",
        "A copy of each input.",
        |call| like_each(call.inputs),
        |call, outputs| call.inputs.iter().zip(outputs).try_for_each(|(input, output)| iter::copy(input, output)),
    )
    .in_place(),
    with_constant!("relu", "The greater of x and t0. Its gradient takes t0 for 0.", real, RELU, 0.0).floats(1),
    gradient_of!("relu", ThresholdGradient).synonyms(&["ReluGrad"]),
    with_constant!("relu6", "x, kept between t0 and 6. Its gradient takes t0 for 0.", real, RELU6, 0.0).floats(1),
    gradient_of!("relu6", RELU6Gradient),
    with_constant!("thresholdedrelu", "x where x > t0 (0), else 0.", real, ThresholdedRELU, 0.0),
    gradient_of!("thresholdedrelu", ThresholdGradient, |call| call.float_or(0, 0.0)),
    with_constant!("lrelu", "x where x ≥ 0, else t0·x. t0 defaults to 0.01.", floating, LeakyRELU, 0.01).floats(-2),
    gradient_of!("lrelu", LeakyRELUGradient, |call| call.float_or(0, 0.01)).floats(-2),
    with_constant!("elu", "x where x ≥ 0, else t0·(eˣ − 1). t0 defaults to 1.", floating, ELU, 1.0).floats(-2),
    gradient_of!("elu", ELUGradient, |call| call.float_or(0, 1.0)).floats(-2),
    unary!("selu", "1.0507·`elu`(x) with t0 = 1.6733.", SELU),
    gradient_of!("selu", SELUGradient),
    unary!("sigmoid", "1 / (1 + e⁻ˣ).", Sigmoid),
    gradient_of!("sigmoid", SigmoidGradient),
    unary!("hardsigmoid", "0.2·x + 0.5, kept between 0 and 1.", HardSigmoid),
    gradient_of!("hardsigmoid", HardSigmoidGradient),
    unary!("tanh", "The hyperbolic tangent.", Tanh),
    gradient_of!("tanh", TanhGradient).synonyms(&["TanhGrad"]),
    unary!("hardtanh", "x, kept between −1 and 1.", HardTanh),
    gradient_of!("hardtanh", HardTanhGradient),
    unary!("rationaltanh", "A rational approximation of 1.7159·tanh(2x / 3).", RationalTanh),
    gradient_of!("rationaltanh", RationalTanhGradient),
    unary!("rectifiedtanh", "The greater of tanh x and 0.", RectifiedTanh),
    gradient_of!("rectifiedtanh", RectifiedTanhGradient),
    unary!("softplus", "ln(1 + eˣ).", SoftPlus),
    gradient_of!("softplus", SoftPlusGradient).synonyms(&["SoftplusGrad"]),
    unary!("softsign", "x / (1 + abs(x)).", SoftSign),
    gradient_of!("softsign", SoftSignGradient).synonyms(&["SoftsignGrad"]),
    unary!("cube", "x³.", Cube),
    gradient_of!("cube", CubeGradient),
];

fn backward(formula: &Formula, constant: f64, call: &Call<'_>, dx: &Array) -> Result<()> {
    let (x, dy) = (&call.inputs[0], &call.inputs[1]);
    let dy = if dy.shape() == x.shape() || x.is_empty() { dy } else { &incoming(dy, x.shape())? };
    Steps::of(x.dtype()).with([constant]).write(formula, &[x, dy], dx)
}
