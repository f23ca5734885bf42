//! Arithmetic, logic, activations and conversions.

use super::{operators, widened};
use crate::dtype::{Bool, DType};
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::*;
use crate::ops::elementwise::arithmetic::*;
use crate::ops::elementwise::bits::*;
use crate::ops::elementwise::comparison::*;
use crate::ops::elementwise::selection::{ClipByValue, Maximum, Minimum};
use crate::ops::elementwise::transcendental::*;
use crate::ops::pointwise::map::Clip;

operators! {
    "Abs" => |call| call.x()?.map(&Abs::FORMULA);
    "Acos" => |call| call.x()?.map(&ACos::FORMULA);
    "Acosh" => |call| call.x()?.map(&ACosh::FORMULA);
    "Asin" => |call| call.x()?.map(&ASin::FORMULA);
    "Asinh" => |call| call.x()?.map(&ASinh::FORMULA);
    "Atan" => |call| call.x()?.map(&ATan::FORMULA);
    "Atanh" => |call| call.x()?.map(&ATanh::FORMULA);
    "BitwiseNot" => |call| call.x()?.map(&BitNot::FORMULA);
    "Ceil" => |call| call.x()?.map(&Ceiling::FORMULA);
    "Cos" => |call| call.x()?.map(&Cos::FORMULA);
    "Cosh" => |call| call.x()?.map(&Cosh::FORMULA);
    "Erf" => |call| call.x()?.map(&Erf::FORMULA);
    "Exp" => |call| call.x()?.map(&Exp::FORMULA);
    "Floor" => |call| call.x()?.map(&Floor::FORMULA);
    "IsNaN" => |call| call.x()?.map(&IsNan::FORMULA);
    "Log" => |call| call.x()?.map(&Log::FORMULA);
    "Mish" => |call| call.x()?.map(&Mish::FORMULA);
    "Neg" => |call| call.x()?.map(&Neg::FORMULA);
    "Not" => |call| call.x()?.map(&Not::FORMULA);
    "Reciprocal" => |call| call.x()?.map(&Reciprocal::FORMULA);
    "Relu" => |call| call.x()?.map(&Rectified::FORMULA);
    "Round" => |call| call.x()?.map(&Rint::FORMULA);
    "Sigmoid" => |call| call.x()?.map(&Sigmoid::FORMULA);
    "Sign" => |call| call.x()?.map(&Sign::FORMULA);
    "Sin" => |call| call.x()?.map(&Sin::FORMULA);
    "Sinh" => |call| call.x()?.map(&Sinh::FORMULA);
    "Softplus" => |call| call.x()?.map(&SoftPlus::FORMULA);
    "Softsign" => |call| call.x()?.map(&SoftSign::FORMULA);
    "Sqrt" => |call| call.x()?.map(&Sqrt::FORMULA);
    "Tan" => |call| call.x()?.map(&Tan::FORMULA);
    "Tanh" => |call| call.x()?.map(&Tanh::FORMULA);

    "Add" => |call| pair(call, &Add::FORMULA);
    "And" => |call| pair(call, &BitAnd::FORMULA);
    "BitwiseAnd" => |call| pair(call, &BitAnd::FORMULA);
    "BitwiseOr" => |call| pair(call, &BitOr::FORMULA);
    "BitwiseXor" => |call| pair(call, &BitXor::FORMULA);
    "Div" => |call| pair(call, &Divide::FORMULA);
    "Equal" => |call| pair(call, &EqualTo::FORMULA);
    "Greater" => |call| pair(call, &GreaterThan::FORMULA);
    "GreaterOrEqual" => |call| pair(call, &GreaterThanOrEqual::FORMULA);
    "Less" => |call| pair(call, &LessThan::FORMULA);
    "LessOrEqual" => |call| pair(call, &LessThanOrEqual::FORMULA);
    "Mul" => |call| pair(call, &Multiply::FORMULA);
    "Or" => |call| pair(call, &BitOr::FORMULA);
    "PRelu" => |call| pair(call, &LeakyRELU::FORMULA);
    "Sub" => |call| pair(call, &Subtract::FORMULA);
    "Xor" => |call| pair(call, &BitXor::FORMULA);
    "Mod" "fmod" => |call| pair(call, if call.flag("fmod", false)? { &FMod::FORMULA } else { &FloorRest::FORMULA });
    "BitShift" "direction" => |call| {
        pair(call, if call.word("direction", &["LEFT", "RIGHT"])? == "LEFT" { &ShiftLeft::FORMULA }
            else { &ShiftRight::FORMULA })
    };
    "Pow" => |call| power(call.first()?);
    "Max" => |call| folded(call, &Maximum::FORMULA);
    "Min" => |call| folded(call, &Minimum::FORMULA);
    "Sum" => |call| folded(call, &Add::FORMULA);
    "Mean" => |call| folded(call, &Add::FORMULA)? / call.inputs.len() as f64;
    "Where" => |call| call.input(1)?.when(call.x()?, call.input(2)?);

    "Celu" "alpha" => |call| {
        let alpha = call.float("alpha", 1.0)?;
        widened(call.x()?, |x| x.zip(&Maximum::FORMULA, 0.0)?
            + ((x / alpha)?.map(&Expm1::FORMULA)? * alpha)?.zip(&Minimum::FORMULA, 0.0)?)
    };
    "Clip" "min max" => |call| clip(call);
    "Elu" "alpha" => |call| call.x()?.zip(&ELU::FORMULA, call.float("alpha", 1.0)?);
    "Gelu" "approximate" => |call| {
        call.x()?.map(if call.word("approximate", &["none", "tanh"])? == "tanh" { &TanhGELU::FORMULA }
            else { &ExactGELU::FORMULA })
    };
    "HardSigmoid" "alpha beta" => |call| hard_sigmoid(call.x()?, call.float("alpha", 0.2)?, call.float("beta", 0.5)?);
    "HardSwish" => |call| widened(call.x()?, |x| x * hard_sigmoid(x, 1.0 / 6.0, 0.5)?);
    "LeakyRelu" "alpha" => |call| call.x()?.zip(&LeakyRELU::FORMULA, call.float("alpha", 0.01)?);
    "Selu" "alpha gamma" => |call| {
        widened(call.x()?, |x| x.zip(&ELU::FORMULA, call.float("alpha", 1.673_263_2)?)? * call.float("gamma",
            1.050_701)?)
    };
    "Shrink" "bias lambd" => |call| {
        let (given, bias, least) = (call.x()?, call.float("bias", 0.0)?, call.float("lambd", 0.5)?);
        let x = given.cast(if given.dtype().is_float() { given.dtype() } else { DType::F64 })?;
        let above = (x - bias)?.when(x.zip(&GreaterThan::FORMULA, least)?, 0.0)?;
        (x + bias)?.when(x.zip(&LessThan::FORMULA, -least)?, above)?.cast(given.dtype())
    };
    "Swish" "alpha" => |call| widened(call.x()?, |x| x * (x * call.float("alpha", 1.0)?)?.map(&Sigmoid::FORMULA)?);
    "ThresholdedRelu" "alpha" => |call| call.x()?.zip(&ThresholdedRELU::FORMULA, call.float("alpha", 1.0)?);

    "Cast" "to saturate round_mode" => |call| call.x()?.cast(crate::onnx::tensor::dtype(call.needed("to")?)?);
    "CastLike" "saturate round_mode" => |call| call.x()?.cast(call.input(1)?.dtype());
    "Identity" => |call| call.x();
    "IsInf" "detect_negative detect_positive" => |call| {
        let x = call.x()?;
        match [call.flag("detect_negative", true)?, call.flag("detect_positive", true)?] {
            [true, true] => x.map(&IsInf::FORMULA),
            [false, false] => call.scope.full(DType::Bool, &x.shape(), 0.0),
            [_, is_positive] => x.zip(&EqualTo::FORMULA, if is_positive { f64::INFINITY } else { f64::NEG_INFINITY }),
        }
    };
    "Dropout" "ratio seed" => |call| {
        let drops = call.item::<Bool>(2)?.is_some_and(Bool::get) && call.item::<f64>(1)? != Some(0.0);
        ensure!(!drops, Unsupported, "training is not supported");
        let x = call.x()?;
        Ok(vec![x, call.scope.full(if call.node.opset < 10 { x.dtype() } else { DType::Bool }, &x.shape(), 1.0)?])
    };
}

fn combined<'a>(x: Term<'a>, formula: &'static Formula, y: Term<'a>) -> Result<Term<'a>> {
    ensure!(x.dtype() == y.dtype(), DType, "its inputs are {} and {}", x.dtype(), y.dtype());
    x.zip(formula, y)
}

fn pair<'a>(call: &Call<'a>, formula: &'static Formula) -> Result<Term<'a>> {
    combined(call.x()?, formula, call.input(1)?)
}

fn folded<'a>(call: &Call<'a>, formula: &'static Formula) -> Result<Term<'a>> {
    call.all()?[1..].iter().try_fold(call.x()?, |x, &y| combined(x, formula, y))
}

/// In the dtype of the base.
fn power([x, y]: [Term<'_>; 2]) -> Result<Term<'_>> {
    match x.dtype().is_float() || !y.dtype().is_float() {
        true => widened(x, |x| x.zip(&Pow::FORMULA, y.cast(x.dtype())?)),
        false => x.cast(DType::F64)?.zip(&Pow::FORMULA, y)?.cast(x.dtype()),
    }
}

fn clip<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let x = call.x()?;
    let bound = |name: &str, index: usize| match call.given_float(name)? {
        Some(&value) => call.scope.full(x.dtype(), &[], value).map(Some),
        None => call.optional(index).map(|bound| bound.reshape(&[])).transpose(),
    };
    x.op(Clip {}, &[bound("min", 1)?, bound("max", 2)?])
}

pub fn hard_sigmoid(x: Term<'_>, alpha: f64, beta: f64) -> Result<Term<'_>> {
    widened(x, |x| ((x * alpha)? + beta)?.map_with(&ClipByValue::FORMULA, [0.0, 1.0]))
}
