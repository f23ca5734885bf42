//! Sums, products, quotients, remainders, powers and rounding.

use super::formulas;
use crate::math::Number;

/// Whether a division by `y` that left `rest` was rounded up, towards zero.
#[inline(always)]
fn overshoots<T: Number>(rest: T, y: T) -> bool {
    rest != T::ZERO && (rest < T::ZERO) != (y < T::ZERO)
}

/// `x`, which as a floating zero takes the sign of `like`.
#[inline(always)]
fn signed_zero<T: Number>(x: T, like: T) -> T {
    if T::IS_FLOAT && x == T::ZERO { T::of(0f64.copysign(like.cast())) } else { x }
}

/// Derived from the exact remainder, because `(x / y).floor()` can round up to the next integer first.
#[inline(always)]
fn floor_quotient<T: Number>(x: T, y: T) -> T {
    let rest = x.fmod(y);
    let whole =
        if y == T::ZERO || x.is_infinite() { x.over(y) } else { (x - rest).over(y).rounded(f32::round, f64::round) };
    signed_zero(whole - T::flag(overshoots(rest, y) && rest.is_finite()), x.over(y))
}

formulas! {
    Abs: numbers, Tuned(1) => |x| x.abs();
    Sign: numbers, Tuned(1) => |x| if x.is_nan() { x } else { T::flag(x > T::ZERO) - T::flag(x < T::ZERO) };
    Neg: numbers, Tuned(1) => |x| -x;
    Round: numbers, Tuned(3) => |x| x.rounded(f32::round, f64::round);
    Rint: numbers, Tuned(1) => |x| x.rounded(f32::round_ties_even, f64::round_ties_even);
    Ceiling: numbers, Tuned(1) => |x| x.rounded(f32::ceil, f64::ceil);
    Floor: numbers, Tuned(1) => |x| x.floor();
    TimesOneMinus: numbers, Tuned(1) => |x| x * (T::ONE - x);
    OneMinus: numbers, Tuned(1) => |x| T::ONE - x;
    Reciprocal: numbers, Tuned(3) .divides_by(0) => |x| T::ONE.over(x);
    Square: numbers, Tuned(1) => |x| x * x;
    Cube: numbers, Plain(1) => |x| x * x * x;
    CubeDerivative: floats, Plain(1) => |x| T::of(3.0) * x * x;
    Sqrt: floats, Tuned(3) => |x| x.sqrt();
    RSqrt: floats, Tuned(4) => |x| T::ONE / x.sqrt();
    Affine: floats, Plain(1) => |x; scale, shift| scale * x + shift;
    /// Rounds to the levels `first` to `last`, which span `low` to `high` but are shifted so that one of them is 0.
    Quantised: floats, Plain(30) => |x, low, high; first, last| {
        let step = (high - low) / (last - first);
        let zero = (first - low / step).clipped(first, last).map(f32::round, f64::round);
        let (low, high) = ((first - zero) * step, (last - zero) * step);
        if step == T::ZERO { T::ZERO } else { ((x.clipped(low, high) - low) / step + T::of(0.5)).floor() * step + low }
    };

    Add: numbers, Tuned(1) => |x, y| x + y;
    Subtract: numbers, Tuned(1) => |x, y| x - y;
    ReverseSubtract: numbers, Tuned(1) => |x, y| y - x;
    Multiply: numbers, Tuned(1) => |x, y| x * y;
    Axpy: numbers, Tuned(1) => |x, y; alpha| alpha * x + y;
    SquaredSubtract: numbers, Tuned(1) => |x, y| (x - y) * (x - y);
    SmoothedLabel: numbers, Plain(1) => |x, y| x * (T::ONE - y) + T::of(0.5) * y;

    Divide: numbers, Tuned(2) .divides_by(1) => |x, y| x.over(y);
    ReverseDivide: numbers, Tuned(2) .divides_by(0) => |x, y| y.over(x);
    SafeDivide: numbers, Plain(3) => |x, y| if y == T::ZERO { T::ZERO } else { x.over(y) };
    FloorDiv: numbers, Tuned(3) .divides_by(1)
        => |x, y| if T::IS_FLOAT { x.over(y).floor() } else { x.over(y) - T::flag(overshoots(x.fmod(y), y)) };
    FMod: numbers, Plain(60) .divides_by(1) => |x, y| x.fmod(y);
    /// Python's `%`.
    FloorRest: numbers, Plain(70) .divides_by(1) => |x, y| {
        let rest = x.fmod(y);
        if overshoots(rest, y) { rest + y } else { signed_zero(rest, y) }
    };
    /// Python's `//`.
    FloorQuotient: numbers, Plain(90) .divides_by(1) => |x, y| floor_quotient(x, y);
    Remainder: numbers, Plain(80) .divides_by(1) => |x, y| x.remainder(y);
    TruncateDiv: numbers, Plain(10) .divides_by(1) => |x, y| x.over(y).rounded(f32::trunc, f64::trunc);
    ReverseMod: numbers, Plain(60) .divides_by(0) => |x, y| y.fmod(x);

    Pow: numbers, Plain(60) => |x, y| x.pow(y);
    ReversePow: numbers, Plain(60) => |x, y| y.pow(x);
    PowDerivative: numbers, Plain(60) => |x, y| y * x.pow(y - T::ONE);
    Trunc: numbers, Tuned(1) => |x| x.rounded(f32::trunc, f64::trunc);
    CopySign: floats, Plain(1) => |x, y| x.copysign(y);
    Hypot: floats, Plain(40) => |x, y| x.map(|x| x.hypot(y.cast()), |x| x.hypot(y.cast()));
    NextAfter: floats, Plain(10) => |x, y| x.map(|x| libm::nextafterf(x, y.cast()), |x| libm::nextafter(x, y.cast()));
}
