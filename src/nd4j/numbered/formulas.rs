//! Formulas that mean something only in ND4J.

use std::f64::consts::TAU;

use crate::math::elementary::{sigmoid, tanh_slope};
use crate::math::{Float, Number};
use crate::ops::elementwise::formulas;

#[inline(always)]
fn cube<T: Float>(x: T) -> T {
    x * x * x
}

/// Applies `operation` to the bits of two integers. Floats are truncated to 64-bit integers first.
#[inline(always)]
fn bitwise<T: Number>(x: T, y: T, operation: impl Fn(i64, i64) -> i64) -> T {
    T::from_i64(operation(x.cast(), y.cast()))
}

/// `|x - y| / (|x| + |y|)`, and 0 if both are 0.
#[inline(always)]
fn relative_error<T: Number>(x: T, y: T) -> T {
    if x == T::ZERO && y == T::ZERO { T::ZERO } else { (x - y).abs().over(x.abs() + y.abs()) }
}

formulas! {
    /// ND4J cubes the coefficient too, here and in the derivative, and saved models were trained with that.
    PreciseGELU: floats, Tuned(7)
        => |x| x * sigmoid::<S, T>(T::of(2.0 * 0.797_884_560_802_865_4) * (x + cube(T::of(0.044_715) * x)));
    PreciseGELUDerivative: floats, Tuned(10) => |x| {
        let w = T::of(0.797_885) * x + cube(T::of(0.035_677_4) * x);
        sigmoid::<S, T>(w + w) + (T::of(0.398_942) * x + cube(T::of(0.053_516_1) * x)) * tanh_slope::<S, T>(w)
    };
    /// Integers have the sign of `x`, as with Java's `%`.
    Mod: numbers, Tuned(3) .divides_by(1) => |x, y| x - x.over(y).floor() * y;
    FloorMod: numbers, Plain(80) .divides_by(1)
        => |x, y| if (x < T::ZERO) == (y < T::ZERO) { x.fmod(y) } else { (x.fmod(y) + y).fmod(y) };
    RelativeError: numbers, Plain(4) => |x, y| relative_error(x, y);
    BinaryRelativeError: numbers, Plain(4) => |x, y; threshold| T::flag(relative_error(x, y) > threshold);
    BinaryMinimumAbsoluteRelativeError: numbers, Plain(4) => |x, y; threshold, least|
        if (x - y).abs() < least { T::ZERO } else { T::flag(relative_error(x, y) > threshold) };
    LogicalOr: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x | y);
    LogicalXor: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x ^ y);
    LogicalNot: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| (x == 0 || y == 0).into());
    LogicalAnd: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x & y);
    MatchConditionBool: numbers -> Bool, Tuned(3) => |x; comparand, eps; test| test.holds(x, comparand, eps);
    Epsilon: numbers -> Bool, Plain(2) => |x, y| if T::IS_FLOAT { (x - y).abs() <= T::of(1e-12) } else { x == y };
    MatchCondition: numbers -> Bool, Plain(4) => |x, y; _comparand, eps; test| test.holds(x, y, eps);
    And: numbers -> Bool, Plain(1) .optional() => |x, y; no| (x != no) & (y != no);
    Or: numbers -> Bool, Plain(1) .optional() => |x, y; no| (x != no) | (y != no);
    Xor: numbers -> Bool, Plain(1) .optional() => |x, y; no| (x != no) ^ (y != no);
    Ones: numbers, Plain(1) => |_x| T::ONE;
    CompareAndSetTransform: numbers, Tuned(3)
        => |x; comparand, value, eps; test| if test.holds(x, comparand, eps) { value } else { x };
    Stabilize: floats, Plain(2) => |x; k| {
        let limit = T::of(3.792_977_736_65);
        if x * k > limit { limit / k } else if x * k < -limit { -limit / k } else { x }
    };
    StabilizeFP16: floats, Plain(1) => |x| if x <= T::ZERO { T::of(1.0 / 16384.0) } else { x };
    AMaxPairwise: numbers, Plain(2) => |x, y| if x.abs() > y.abs() { x } else { y };
    AMinPairwise: numbers, Plain(2) => |x, y| if x.abs() < y.abs() { x } else { y };
    LstmClip: numbers, Plain(2) => |x, y| x.clipped(if T::LOWEST == T::ZERO { T::ZERO } else { -y }, y);
    CompareAndSet: numbers, Plain(4)
        => |x, y; comparand, _value, eps; test| if test.holds(y, comparand, eps) { y } else { x };
    CompareAndReplace: numbers, Plain(4)
        => |x, y; comparand, _value, eps; test| if test.holds(x, comparand, eps) { y } else { x };
    LogPoissonLoss: numbers, Plain(12) => |x, y| y.exp::<S>() - x.weighing(y);
    /// Adds Stirling's form of `ln x!`, except at 0, where that is not finite.
    LogPoissonLossFull: numbers, Plain(40) => |x, y| {
        let stirling = x * x.ln::<S>() - x + T::of(0.5) * (T::of(TAU) * x).ln::<S>();
        LogPoissonLoss::at::<S>([x, y]) + if x == T::ZERO { T::ZERO } else { stirling }
    };
}
