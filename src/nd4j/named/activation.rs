//! Activation functions, the affine layers before them, and their gradients. A gradient takes x as it was before the
//! activation, and dy.

use super::named;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter::Params;
use crate::layout::{Dims, Order};
use crate::nd4j::{Call, ordered};
use crate::ops::activation::affine::*;
use crate::ops::activation::rectifiers::*;
use crate::ops::activation::softmax::*;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::*;
use crate::ops::elementwise::arithmetic::Cube;
use crate::ops::elementwise::gradients::*;
use crate::ops::elementwise::selection::Second;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::gradient::{incoming, outline_for};
use crate::ops::pointwise::conversion::Copies;
use crate::ops::pointwise::map::Map;
use crate::ops::steps::Steps;
use crate::ops::{Outlines, execute_outlined, like_each, real};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// b0: axis 1.
    "biasadd": BiasAdd .synonyms(&["bias_add"]) .inputs(2) .in_place()
        => |call| call.run(BiasAdd { axis: channels(call) });
    /// As `biasadd`.
    "biasadd_bp": BiasAddGradient .synonyms(&["BiasAddGrad"]) .inputs(3) .outputs(2)
        => |call| call.run(BiasAddGradient { axis: channels(call) });
    /// i0: transposed.
    "xw_plus_b": Dense .inputs(3) => |call| dense(call, None);
    /// i0: transposed.
    "xw_plus_b_bp": DenseGradient .inputs(4) .outputs(3)
        => |call| call.run(DenseGradient { transposed: call.int_or(0, 0) == 1 });
    /// i0: transposed. t0: floor (0).
    "relu_layer": Dense .inputs(3) => |call| dense(call, Some(call.float_or(0, 0.0)));

    /// i0: axis.
    "softmax": Softmax .in_place() => |call| call.run(Softmax { axis: call.int_or(0, -1) });
    /// i0: axis.
    "log_softmax": LogSoftmax .in_place() => |call| call.run(LogSoftmax { axis: call.int_or(0, -1) });
    /// i0: axis.
    "softmax_bp": SoftmaxGradient .inputs(2) .in_place()
        => |call| call.run(SoftmaxGradient { axis: call.int_or(0, -1), log: false });
    /// i0: axis. With log.
    "log_softmax_bp": SoftmaxGradient .inputs(2) .in_place()
        => |call| call.run(SoftmaxGradient { axis: call.int_or(0, -1), log: true });

    /// The slopes have the shape of x without axis 0, and with 1 at the axes in the integer arguments; 0 names the
    /// last axis, and −1 the one before.
    "prelu": Prelu .inputs(2) .in_place() => |call| call.run_on(Prelu {}, &[call.inputs[0].clone(), slopes(call)?]);
    /// As `prelu`.
    "prelu_bp": PreluGradient .inputs(3) .outputs(2) .in_place() => |call| {
        let inputs = [call.inputs[0].clone(), slopes(call)?, call.inputs[2].clone()];
        call.run_as(PreluGradient {}, &inputs, |_| like_each(&call.inputs[..2]))
    };
    "crelu": Crelu => |call| call.run(Crelu {});
    "crelu_bp": CreluGradient .inputs(2) => |call| call.run(CreluGradient {});

    "identity": Copies .synonyms(&["linear"]) .in_place() => |call| call.run_on(Copies {}, &call.inputs[..1]);
    "identity_n": Copies .in_place() => |call| like_each(call.inputs).and_then(|_| call.run(Copies {}));
    /// The greater of x and t0.
    "relu" .floats(1) .in_place() => |call| with_constant(&RELU::FORMULA, call);
    /// x, kept between t0 and 6.
    "relu6" .floats(1) .in_place() => |call| with_constant(&RELU6::FORMULA, call);
    /// x where x > t0 (0), else 0.
    "thresholdedrelu" .in_place() => |call| with_constant(&ThresholdedRELU::FORMULA, call);
    /// t0: slope.
    "lrelu": LeakyRelu .floats(-2) .in_place() => |call| call.run(LeakyRelu { slope: call.float_or(0, 0.01) });
    /// t0: alpha.
    "elu": Elu .floats(-2) .in_place() => |call| call.run(Elu { alpha: call.float_or(0, 1.0) });
    /// 1.0507 · `elu`(x) with alpha 1.6733.
    "selu" .in_place() => |call| call.map(&SELU::FORMULA);
    /// 1 / (1 + e⁻ˣ).
    "sigmoid" .in_place() => |call| call.map(&Sigmoid::FORMULA);
    /// 0.2 x + 0.5, kept between 0 and 1.
    "hardsigmoid" .in_place() => |call| call.map(&HardSigmoid::FORMULA);
    /// The hyperbolic tangent.
    "tanh" .in_place() => |call| call.map(&Tanh::FORMULA);
    /// x, kept between −1 and 1.
    "hardtanh" .in_place() => |call| call.map(&HardTanh::FORMULA);
    /// A rational approximation of 1.7159 tanh(2x / 3).
    "rationaltanh" .in_place() => |call| call.map(&RationalTanh::FORMULA);
    /// The greater of tanh x and 0.
    "rectifiedtanh" .in_place() => |call| call.map(&RectifiedTanh::FORMULA);
    /// ln(1 + eˣ).
    "softplus" .in_place() => |call| call.map(&SoftPlus::FORMULA);
    /// x / (1 + abs(x)).
    "softsign" .in_place() => |call| call.map(&SoftSign::FORMULA);
    /// x³.
    "cube" .in_place() => |call| call.map(&Cube::FORMULA);

    "identity_bp" .synonyms(&["LinearGrad"]) .inputs(2) .in_place() => |call| backward(&Second::FORMULA, 0.0, call);
    /// It takes t0 for 0.
    "relu_bp" .synonyms(&["ReluGrad"]) .inputs(2) .in_place()
        => |call| backward(&ThresholdGradient::FORMULA, 0.0, call);
    /// It takes t0 for 0.
    "relu6_bp" .inputs(2) .in_place() => |call| backward(&RELU6Gradient::FORMULA, 0.0, call);
    "thresholdedrelu_bp" .inputs(2) .in_place()
        => |call| backward(&ThresholdGradient::FORMULA, call.float_or(0, 0.0), call);
    "lrelu_bp" .inputs(2) .floats(-2) .in_place()
        => |call| backward(&LeakyRELUGradient::FORMULA, call.float_or(0, 0.01), call);
    "elu_bp" .inputs(2) .floats(-2) .in_place() => |call| backward(&ELUGradient::FORMULA, call.float_or(0, 1.0), call);
    "selu_bp" .inputs(2) .in_place() => |call| backward(&SELUGradient::FORMULA, 0.0, call);
    "sigmoid_bp" .inputs(2) .in_place() => |call| backward(&SigmoidGradient::FORMULA, 0.0, call);
    "hardsigmoid_bp" .inputs(2) .in_place() => |call| backward(&HardSigmoidGradient::FORMULA, 0.0, call);
    "tanh_bp" .synonyms(&["TanhGrad"]) .inputs(2) .in_place() => |call| backward(&TanhGradient::FORMULA, 0.0, call);
    "hardtanh_bp" .inputs(2) .in_place() => |call| backward(&HardTanhGradient::FORMULA, 0.0, call);
    "rationaltanh_bp" .inputs(2) .in_place() => |call| backward(&RationalTanhGradient::FORMULA, 0.0, call);
    "rectifiedtanh_bp" .inputs(2) .in_place() => |call| backward(&RectifiedTanhGradient::FORMULA, 0.0, call);
    "softplus_bp" .synonyms(&["SoftplusGrad"]) .inputs(2) .in_place()
        => |call| backward(&SoftPlusGradient::FORMULA, 0.0, call);
    "softsign_bp" .synonyms(&["SoftsignGrad"]) .inputs(2) .in_place()
        => |call| backward(&SoftSignGradient::FORMULA, 0.0, call);
    "cube_bp" .inputs(2) .in_place() => |call| backward(&CubeGradient::FORMULA, 0.0, call);
}

fn channels(call: &Call<'_>) -> i64 {
    if call.bool_or(0, false) { 1 } else { -1 }
}

fn dense(call: &Call<'_>, floor: Option<f64>) -> Result<Outlines> {
    call.run_as(Dense { transposed: call.int_or(0, 0) == 1, floor }, &call.inputs[..3], ordered(Order::F))
}

/// Input 1 in the shape in which it broadcasts to x.
fn slopes(call: &Call<'_>) -> Result<Array> {
    let (x, alpha) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.rank() > 1, Shape, "x must have at least two axes, but is {x}");
    let mut shape = Dims::from_slice(&x.shape()[1..]);
    let last = shape.len() as i64;
    for &shared in call.ints {
        let axis = if shared <= 0 { shared + last } else { shared };
        ensure!((1..=last).contains(&axis), Argument, "axis {shared} of {x} cannot be shared");
        shape[axis as usize - 1] = 1;
    }
    ensure!(alpha.len() == shape.iter().product::<usize>(), Shape, "alpha must have shape {shape:?}, but is {alpha}");
    call.reshaped(alpha, &shape)
}

/// A formula of x and t0.
fn with_constant(formula: &'static Formula, call: &Call<'_>) -> Result<Outlines> {
    let x = &call.inputs[0];
    let outlines = real(x)?;
    let steps = Steps::of(x.dtype());
    let inputs = [x.clone(), steps.scalar(call.float_or(0, 0.0))?];
    execute_outlined(&Map::new(formula, steps.dtype), &inputs, outlines, call.goal)
}

fn backward(formula: &'static Formula, constant: f64, call: &Call<'_>) -> Result<Outlines> {
    let (x, dy) = (&call.inputs[0], &call.inputs[1]);
    let outlines = outline_for(x, dy)?;
    let op = Map { formula, dtype: x.dtype().compute(), params: Params::new([constant]) };
    if dy.shape() == x.shape() || x.is_empty() || !call.runs() {
        return execute_outlined(&op, &call.inputs[..2], outlines, call.goal);
    }
    execute_outlined(&op, &[x.clone(), incoming(dy, x.shape())?], outlines, call.goal)
}
