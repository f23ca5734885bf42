//! Sums, products, quotients, remainders, powers and rounding.

use super::formulas;
use crate::math::Number;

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

/// Whether a division by `y` that left `rest` was rounded up, towards zero.
#[inline(always)]
fn overshoots<T: Number>(rest: T, y: T) -> bool {
    rest != T::ZERO && (rest < T::ZERO) != (y < T::ZERO)
}

/// Derived from the exact remainder, because `(x / y).floor()` can round up to the next integer first.
#[inline(always)]
fn floor_quotient<T: Number>(x: T, y: T) -> T {
    let rest = x.fmod(y);
    let whole = if y == T::ZERO { x.over(y) } else { (x - rest).over(y).rounded(f32::round, f64::round) };
    whole - T::flag(overshoots(rest, y))
}

formulas! {
    Abs [TransformSame 0]: numbers, Tuned(1) .called("abs") => |x| x.abs();
    Sign [TransformSame 1]: numbers, Tuned(1) .called("sign")
        => |x| if x.is_nan() { x } else { T::flag(x > T::ZERO) - T::flag(x < T::ZERO) };
    Neg [TransformSame 3]: numbers, Tuned(1) .called("negative") => |x| -x;
    Round [TransformSame 4]: numbers, Tuned(3) .called("round") => |x| x.rounded(f32::round, f64::round);
    Rint [TransformStrict 48]: numbers, Tuned(1) => |x| x.rounded(f32::round_ties_even, f64::round_ties_even);
    Ceiling [TransformSame 17]: numbers, Tuned(1) .called("ceil") => |x| x.rounded(f32::ceil, f64::ceil);
    Floor [TransformSame 18]: numbers, Tuned(1) => |x| x.floor();
    TimesOneMinus [TransformSame 5, TransformStrict 18 as SpecialDerivative]: numbers, Tuned(1) => |x| x * (T::ONE - x);
    OneMinus [TransformSame 7]: numbers, Tuned(1) => |x| T::ONE - x;
    Reciprocal [TransformSame 11]: numbers, Tuned(3) .called("reciprocal") .divides_by(0)
        => |x| T::ONE.over(x);
    Square [TransformSame 12]: numbers, Tuned(1) => |x| x * x;
    Cube [TransformSame 6]: numbers, Plain(1) => |x| x * x * x;
    CubeDerivative [TransformStrict 21]: floats, Plain(1) => |x| T::of(3.0) * x * x;
    Sqrt [TransformFloat 1]: floats, Tuned(3) .called("sqrt") => |x| x.sqrt();
    RSqrt [TransformFloat 3]: floats, Tuned(4) .called("rsqrt") => |x| T::ONE / x.sqrt();
    Affine [TransformStrict 3]: floats, Plain(1) => |x; scale, shift| scale * x + shift;
    /// Rounds to the levels `first` to `last`, which span `low` to `high` but are shifted so that one of them is 0.
    Quantised []: floats, Plain(30) => |x, low, high; first, last| {
        let step = (high - low) / (last - first);
        let zero = (first - low / step).clipped(first, last).map(f32::round, f64::round);
        let (low, high) = ((first - zero) * step, (last - zero) * step);
        if step == T::ZERO { T::ZERO } else { ((x.clipped(low, high) - low) / step + T::of(0.5)).floor() * step + low }
    };

    Add [Pairwise 0, Broadcast 0, Scalar 0]: numbers, Tuned(1) => |x, y| x + y;
    Subtract [Pairwise 6, Broadcast 1, Scalar 1]: numbers, Tuned(1) => |x, y| x - y;
    ReverseSubtract [Pairwise 5, Broadcast 5, Scalar 5]: numbers, Tuned(1) => |x, y| y - x;
    Multiply [Pairwise 3, Broadcast 2, Scalar 2]: numbers, Tuned(1) => |x, y| x * y;
    Axpy [Pairwise 10]: numbers, Tuned(1) => |x, y; alpha| alpha * x + y;
    SquaredSubtract [Pairwise 20, Broadcast 17, Scalar 22, Scalar 44 as SquaredReverseSubtract]: numbers, Tuned(1)
        => |x, y| (x - y) * (x - y);
    SXELogitsSmoother [Scalar 34]: numbers, Plain(1) => |x, y| x * (T::ONE - y) + T::of(0.5) * y;

    Divide [Pairwise 2, Broadcast 3, Scalar 3]: numbers, Tuned(2) .divides_by(1) => |x, y| x.over(y);
    ReverseDivide [Pairwise 11, Broadcast 4, Scalar 4]: numbers, Tuned(2) .divides_by(0) => |x, y| y.over(x);
    SafeDivide [
        Pairwise 22, Broadcast 21, Scalar 23,
        Pairwise 38 as DivideNoNan, Broadcast 31 as DivideNoNan, Scalar 46 as DivideNoNan
    ]: numbers, Plain(3) => |x, y| if y == T::ZERO { T::ZERO } else { x.over(y) };
    FloorDiv [Pairwise 18, Broadcast 19, Scalar 20]: numbers, Tuned(3) .divides_by(1)
        => |x, y| if T::IS_FLOAT { x.over(y).floor() } else { x.over(y) - T::flag(overshoots(x.fmod(y), y)) };
    /// Integers have the sign of `x`, as with Java's `%`.
    Mod [Pairwise 23, Broadcast 22, Scalar 15]: numbers, Tuned(3) .divides_by(1)
        => |x, y| x - x.over(y).floor() * y;
    FMod [Pairwise 15, Scalar 18, Pairwise 36 as TruncateMod, Scalar 43 as TruncateMod]: numbers, Plain(60)
        .called("fmod") .divides_by(1) => |x, y| x.fmod(y);
    FloorMod [Pairwise 19, Broadcast 18, Scalar 21]: numbers, Plain(80) .divides_by(1)
        => |x, y| if (x < T::ZERO) == (y < T::ZERO) { x.fmod(y) } else { (x.fmod(y) + y).fmod(y) };
    /// Python's `%`. `FloorMod` differs where `y` dwarfs `x`, as in ND4J: there it gives 0 or NaN.
    FloorRest []: numbers, Plain(70) .divides_by(1) => |x, y| {
        let rest = x.fmod(y);
        if overshoots(rest, y) { rest + y } else { rest }
    };
    /// Python's `//`.
    FloorQuotient []: numbers, Plain(90) .divides_by(1) => |x, y| floor_quotient(x, y);
    Remainder [Pairwise 14, Scalar 17]: numbers, Plain(80) .divides_by(1) => |x, y| x.remainder(y);
    TruncateDiv [Pairwise 17, Broadcast 23, Scalar 19]: numbers, Plain(10) .divides_by(1)
        => |x, y| x.over(y).rounded(f32::trunc, f64::trunc);
    ReverseMod [Pairwise 21, Broadcast 20, Scalar 16]: numbers, Plain(60) .divides_by(0) => |x, y| y.fmod(x);

    Pow [Pairwise 4, Broadcast 7, Scalar 31]: numbers, Plain(60) .called("pow") => |x, y| x.pow(y);
    ReversePow [Scalar 45]: numbers, Plain(60) => |x, y| y.pow(x);
    PowDerivative [Pairwise 31, Broadcast 34, Scalar 32]: numbers, Plain(60) => |x, y| y * x.pow(y - T::ONE);

    RelativeError [Pairwise 24]: numbers, Plain(4) => |x, y| relative_error(x, y);
    BinaryRelativeError [Pairwise 25]: numbers, Plain(4) => |x, y; threshold| T::flag(relative_error(x, y) > threshold);
    BinaryMinimumAbsoluteRelativeError [Pairwise 26]: numbers, Plain(4)
        => |x, y; threshold, least|
        if (x - y).abs() < least { T::ZERO } else { T::flag(relative_error(x, y) > threshold) };

    LogicalOr [Pairwise 27, Broadcast 27, Scalar 27]: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x | y);
    LogicalXor [Pairwise 28, Broadcast 28, Scalar 28]: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x ^ y);
    LogicalNot [Pairwise 29, Broadcast 29, Scalar 29]: numbers, Plain(3)
        => |x, y| bitwise(x, y, |x, y| (x == 0 || y == 0).into());
    LogicalAnd [Pairwise 30, Broadcast 30, Scalar 30]: numbers, Plain(3) => |x, y| bitwise(x, y, |x, y| x & y);
}
