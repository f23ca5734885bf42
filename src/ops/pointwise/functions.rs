//! The elementwise functions without parameters. They broadcast and promote as NumPy's do.

use super::map::Map;
use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::complex::{self, Kernels};
use crate::layout::{Axes, Dims};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::*;
use crate::ops::elementwise::arithmetic::*;
use crate::ops::elementwise::bits::*;
use crate::ops::elementwise::comparison::*;
use crate::ops::elementwise::selection::*;
use crate::ops::elementwise::transcendental::*;
use crate::ops::promotion::{common, fractional, promote};
use crate::ops::reduction::ANY_NEGATIVE;
use crate::ops::steps::Steps;
use crate::ops::{Declaration, Declared, Operation, Outlines, like_broadcast};

/// The dtype that a function computes in, given the one that its inputs promote to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Computes {
    /// That one.
    AsGiven,
    /// That one, which must not be bool.
    Numbers,
    /// That one, or int8 for bool.
    Counts,
    /// As `Counts`, and an integer exponent must not be negative.
    Powers,
    /// That one, or float64 for bools and integers.
    Fractions,
    /// The narrowest float that holds it.
    Floats,
    /// As `Floats`, which must have 32 or 64 bits.
    WideFloats,
    /// Bool.
    Truths,
    /// That one, except that uint64 meets signed integers exactly.
    Order,
}

/// A formula with NumPy's name and dtypes.
pub struct Function {
    pub declaration: Declaration,
    formula: &'static Formula,
    computes: Computes,
    complex: Option<&'static Kernels>,
}

macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident $signature:literal: $formula:ident, $computes:ident $(, $complex:ident)?;
    )*) => {
        pub const ALL: &[&Declaration] = &[$(&$name.declaration),*];

        $(pub static $name: Function = Function {
            declaration: Declaration {
                doc: concat!($($doc),+),
                build: Some(|_, then| then(&$name)),
                takes_wide_literals: matches!(
                    Computes::$computes,
                    Computes::Fractions | Computes::Floats | Computes::Truths | Computes::Order
                ),
                ..Declaration::new($signature).function(0).overlap_safe().promotes(0..2)
            },
            formula: &$formula::FORMULA,
            computes: Computes::$computes,
            complex: [$(Some(&complex::$complex),)? None][0],
        };)*
    };
}

functions! {
    /// The magnitude.
    ABS "abs(x)": Abs, AsGiven, MAGNITUDE;
    /// The inverse cosine.
    ACOS "acos(x)": ACos, Floats;
    /// The inverse hyperbolic cosine.
    ACOSH "acosh(x)": ACosh, Floats;
    /// x1 + x2.
    ADD "add(x1, x2)": Add, AsGiven, ADD;
    /// The inverse sine.
    ASIN "asin(x)": ASin, Floats;
    /// The inverse hyperbolic sine.
    ASINH "asinh(x)": ASinh, Floats;
    /// The inverse tangent.
    ATAN "atan(x)": ATan, Floats;
    /// The angle of the point with ordinate x1 and abscissa x2.
    ATAN2 "atan2(x1, x2)": Angle, Floats;
    /// The inverse hyperbolic tangent.
    ATANH "atanh(x)": ATanh, Floats;
    /// The bits that both have.
    BITWISE_AND "bitwise_and(x1, x2)": BitAnd, AsGiven;
    /// Every bit inverted.
    BITWISE_INVERT "bitwise_invert(x)": BitNot, AsGiven;
    /// x1 << x2. A negative count, or one beyond the width, shifts all out.
    BITWISE_LEFT_SHIFT "bitwise_left_shift(x1, x2)": ShiftLeft, Counts;
    /// The bits that either has.
    BITWISE_OR "bitwise_or(x1, x2)": BitOr, AsGiven;
    /// x1 >> x2. Signed integers keep their sign.
    BITWISE_RIGHT_SHIFT "bitwise_right_shift(x1, x2)": ShiftRight, Counts;
    /// The bits that only one has.
    BITWISE_XOR "bitwise_xor(x1, x2)": BitXor, AsGiven;
    /// x, rounded up.
    CEIL "ceil(x)": Ceiling, AsGiven;
    /// The complex conjugate.
    CONJ "conj(x)": Identity, Counts, CONJUGATE;
    /// The magnitude of x1 with the sign of x2.
    COPYSIGN "copysign(x1, x2)": CopySign, Floats;
    /// The cosine.
    COS "cos(x)": Cos, Floats;
    /// The hyperbolic cosine.
    COSH "cosh(x)": Cosh, Floats;
    /// The derivative of `lgamma`.
    DIGAMMA "digamma(x)": Digamma, Fractions;
    /// x1 / x2. Integers give float64.
    DIVIDE "divide(x1, x2)": Divide, Fractions, DIVIDE;
    /// x1 == x2.
    EQUAL "equal(x1, x2)": EqualTo, Order, EQUAL;
    /// The error function.
    ERF "erf(x)": Erf, Fractions;
    /// 1 − `erf`(x).
    ERFC "erfc(x)": Erfc, Fractions;
    /// eˣ.
    EXP "exp(x)": Exp, Floats;
    /// eˣ − 1, accurate near 0.
    EXPM1 "expm1(x)": Expm1, Floats;
    /// x, rounded down.
    FLOOR "floor(x)": Floor, AsGiven;
    /// x1 / x2, rounded down. Integer division by zero is an error.
    FLOOR_DIVIDE "floor_divide(x1, x2)": FloorQuotient, Counts;
    /// The greater of the two. NaN only if both are.
    FMAX "fmax(x1, x2)": Greatest, AsGiven;
    /// The lesser of the two. NaN only if both are.
    FMIN "fmin(x1, x2)": Least, AsGiven;
    /// The remainder of x1 / x2 with the sign of x1.
    FMOD "fmod(x1, x2)": FMod, Counts;
    /// x1 > x2.
    GREATER "greater(x1, x2)": GreaterThan, Order;
    /// x1 ≥ x2.
    GREATER_EQUAL "greater_equal(x1, x2)": GreaterThanOrEqual, Order;
    /// √(x1² + x2²), which overflows only if the result does.
    HYPOT "hypot(x1, x2)": Hypot, Floats;
    /// Whether x is neither infinite nor NaN.
    ISFINITE "isfinite(x)": IsFinite, AsGiven;
    /// Whether x is infinite.
    ISINF "isinf(x)": IsInf, AsGiven;
    /// Whether x is NaN.
    ISNAN "isnan(x)": IsNan, AsGiven;
    /// x1 < x2.
    LESS "less(x1, x2)": LessThan, Order;
    /// x1 ≤ x2.
    LESS_EQUAL "less_equal(x1, x2)": LessThanOrEqual, Order;
    /// ln abs(Γ(x)).
    LGAMMA "lgamma(x)": LogGamma, Fractions;
    /// The natural logarithm.
    LOG "log(x)": Log, Floats;
    /// The logarithm to base 10.
    LOG10 "log10(x)": Log10, Floats;
    /// ln(1 + x), accurate near 0.
    LOG1P "log1p(x)": Log1p, Floats;
    /// The logarithm to base 2.
    LOG2 "log2(x)": Log2, Floats;
    /// The logarithm of `sigmoid`.
    LOG_SIGMOID "log_sigmoid(x)": LogSigmoid, Fractions;
    /// ln(exp(x1) + exp(x2)).
    LOGADDEXP "logaddexp(x1, x2)": LogAddExp, Floats;
    /// Whether neither is 0.
    LOGICAL_AND "logical_and(x1, x2)": BitAnd, Truths;
    /// Whether x is 0.
    LOGICAL_NOT "logical_not(x)": Not, AsGiven;
    /// Whether either is not 0.
    LOGICAL_OR "logical_or(x1, x2)": BitOr, Truths;
    /// Whether exactly one is not 0.
    LOGICAL_XOR "logical_xor(x1, x2)": BitXor, Truths;
    /// The greater of the two, or NaN if either is.
    MAXIMUM "maximum(x1, x2)": Maximum, AsGiven;
    /// The lesser of the two, or NaN if either is.
    MINIMUM "minimum(x1, x2)": Minimum, AsGiven;
    /// x tanh(`softplus`(x)).
    MISH "mish(x)": Mish, Fractions;
    /// x1 · x2.
    MULTIPLY "multiply(x1, x2)": Multiply, AsGiven, MULTIPLY;
    /// −x.
    NEGATIVE "negative(x)": Neg, Numbers, NEGATIVE;
    /// The float32 or float64 next to x1, towards x2.
    NEXTAFTER "nextafter(x1, x2)": NextAfter, WideFloats;
    /// x1 != x2.
    NOT_EQUAL "not_equal(x1, x2)": NotEqualTo, Order, UNEQUAL;
    /// A copy of x.
    POSITIVE "positive(x)": Identity, Numbers, POSITIVE;
    /// x1 to the power x2.
    POW "pow(x1, x2)": Pow, Powers;
    /// 1 / x. Integers truncate.
    RECIPROCAL "reciprocal(x)": Reciprocal, Counts;
    /// The greater of x and 0.
    RELU "relu(x)": Rectified, AsGiven;
    /// The remainder of `floor_divide`, with the sign of x2.
    REMAINDER "remainder(x1, x2)": FloorRest, Counts;
    /// x, rounded to the nearest integer, halves to even.
    ROUND "round(x)": Rint, AsGiven;
    /// 1 / √x.
    RSQRT "rsqrt(x)": RSqrt, Fractions;
    /// 1.0507 · `elu`(x) with alpha 1.6733.
    SELU "selu(x)": SELU, Fractions;
    /// 1 / (1 + e⁻ˣ).
    SIGMOID "sigmoid(x)": Sigmoid, Fractions;
    /// −1, 0 or 1. NaN stays.
    SIGN "sign(x)": Sign, Numbers;
    /// Whether the sign is set, as it is for −0.
    SIGNBIT "signbit(x)": SignBit, Floats;
    /// x · `sigmoid`(x).
    SILU "silu(x)": Swish, Fractions;
    /// The sine.
    SIN "sin(x)": Sin, Floats;
    /// The hyperbolic sine.
    SINH "sinh(x)": Sinh, Floats;
    /// ln(1 + eˣ).
    SOFTPLUS "softplus(x)": SoftPlus, Fractions;
    /// x / (1 + abs(x)).
    SOFTSIGN "softsign(x)": SoftSign, Fractions;
    /// The square root.
    SQRT "sqrt(x)": Sqrt, Floats;
    /// x².
    SQUARE "square(x)": Square, Counts;
    /// x1 − x2.
    SUBTRACT "subtract(x1, x2)": Subtract, Numbers, SUBTRACT;
    /// The tangent.
    TAN "tan(x)": Tan, Floats;
    /// The hyperbolic tangent.
    TANH "tanh(x)": Tanh, Floats;
    /// x, rounded towards 0.
    TRUNC "trunc(x)": Trunc, AsGiven;
}

impl Declared for Function {
    fn declaration(&self) -> &Declaration {
        &self.declaration
    }
}

impl Function {
    /// The formula and dtype for real `inputs` that promote to `dtype`.
    fn map(&self, inputs: &[Array], dtype: DType) -> Result<Map> {
        let dtype = match (self.computes, dtype) {
            (_, DType::Utf8 | DType::C64 | DType::C128) | (Computes::Numbers, DType::Bool) => {
                return Err(refused(dtype));
            }
            (Computes::WideFloats, DType::F16 | DType::BF16) => return Err(refused(dtype)),
            // A bool has one bit to invert, whatever its byte holds.
            (_, DType::Bool) if std::ptr::eq(self, &BITWISE_INVERT) => return Ok(Map::new(&Not::FORMULA, dtype)),
            (Computes::Counts | Computes::Powers, DType::Bool) => DType::I8,
            (Computes::Fractions, _) => fractional(dtype),
            (Computes::Floats, _) if !dtype.is_float() => {
                inputs.iter().map(Array::dtype).try_fold(DType::F16, promote)?
            }
            (Computes::WideFloats, _) => inputs.iter().map(Array::dtype).try_fold(DType::F32, promote)?,
            (Computes::Truths, _) => DType::Bool,
            _ => dtype,
        };
        Ok(Map::new(self.formula, dtype))
    }

    /// Compares uint64 with a signed integer, which no dtype holds both of.
    fn compare_mixed(&self, x: &Array, y: &Array, output: &Array) -> Result<()> {
        let steps = Steps::of(DType::U64);
        let equal = steps.scalar(1.0)?;
        match x.dtype() {
            DType::U64 => steps.write(self.formula, &[&steps.map(&MixedOrder::FORMULA, &[x, y])?, &equal], output),
            _ => steps.write(self.formula, &[&equal, &steps.map(&MixedOrder::FORMULA, &[y, x])?], output),
        }
    }
}

impl Operation for Function {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = common(inputs)?;
        match self.complex.filter(|_| dtype.is_complex()) {
            Some(kernels) => like_broadcast(inputs, kernels.of(dtype).output),
            None => self.map(inputs, dtype)?.shapes(inputs),
        }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let dtype = common(inputs)?;
        if let Some(kernels) = self.complex.filter(|_| dtype.is_complex()) {
            return iter::map(kernels.of(dtype), &Params::NONE, &inputs.iter().collect::<Dims<_>>(), &outputs[0]);
        }
        match (self.computes, inputs) {
            (Computes::Order, [x, y]) if dtype.is_float() && x.dtype().is_integer() && y.dtype().is_integer() => {
                return self.compare_mixed(x, y, &outputs[0]);
            }
            (Computes::Powers, [_, y]) if dtype.is_integer() && !outputs[0].is_empty() => {
                let negative = Steps::of(DType::Bool).reduce(ANY_NEGATIVE, &[y], Axes::all(y.rank()))?;
                ensure!(iter::item::<i8>(&negative)? == 0, Argument, "an integer has no negative integer power");
            }
            _ => {}
        }
        self.map(inputs, dtype)?.run(inputs, outputs)
    }
}
