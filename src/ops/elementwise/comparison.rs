//! Tests, which give bools.

use super::formulas;

formulas! {
    IsInf: numbers -> Bool, Plain(1) => |x| x.is_infinite();
    IsNan: numbers -> Bool, Plain(1) => |x| x.is_nan();
    IsFinite: numbers -> Bool, Plain(1) => |x| x.is_finite();
    IsInfOrNan: numbers -> Bool, Plain(1) => |x| !x.is_finite();
    IsPositive: numbers -> Bool, Plain(1) => |x| x > T::ZERO;
    IsNegative: numbers -> Bool, Plain(1) => |x| x < T::ZERO;
    Not: numbers -> Bool, Plain(1) => |x| x == T::ZERO;

    EqualTo: numbers -> Bool, Tuned(1) => |x, y| x == y;
    NotEqualTo: numbers -> Bool, Tuned(1) => |x, y| x != y;
    GreaterThan: numbers -> Bool, Tuned(1) => |x, y| x > y;
    /// Any number outranks NaN.
    Outranks: numbers -> Bool, Plain(2) => |x, y| (x > y) | (y.is_nan() & !x.is_nan());
    LessThan: numbers -> Bool, Tuned(1) => |x, y| x < y;
    GreaterThanOrEqual: numbers -> Bool, Tuned(1) => |x, y| x >= y;
    LessThanOrEqual: numbers -> Bool, Tuned(1) => |x, y| x <= y;
    SignBit: floats -> Bool, Plain(1) => |x| T::ONE.copysign(x) < T::ZERO;
    /// 0, 1 or 2 if the unsigned `x` is below, at or above the signed integer with the bits of `y`.
    MixedOrder: integers, Plain(2)
        => |x, y| if y.cast::<i64>() < 0 { T::of(2.0) } else { T::flag(x >= y) + T::flag(x > y) };
}
