//! Tests, which give bools.

use super::formulas;

formulas! {
    IsInf [TransformBool 1]: numbers -> Bool, Plain(1) .called("isinf") => |x| x.is_infinite();
    IsNan [TransformBool 2]: numbers -> Bool, Plain(1) .called("isnan") => |x| x.is_nan();
    IsFinite [TransformBool 3]: numbers -> Bool, Plain(1) .called("isfinite") => |x| x.is_finite();
    IsInfOrNan [TransformBool 4]: numbers -> Bool, Plain(1) => |x| !x.is_finite();
    IsPositive [TransformBool 6]: numbers -> Bool, Plain(1) => |x| x > T::ZERO;
    IsNegative [TransformBool 8]: numbers -> Bool, Plain(1) => |x| x < T::ZERO;
    Not [TransformBool 7]: numbers -> Bool, Plain(1) => |x| x == T::ZERO;
    MatchConditionBool [TransformBool 5]: numbers -> Bool, Tuned(3)
        => |x; comparand, eps; test| test.holds(x, comparand, eps);

    EqualTo [PairwiseBool 0, BroadcastBool 0, ScalarBool 0]: numbers -> Bool, Tuned(1) => |x, y| x == y;
    NotEqualTo [
        PairwiseBool 6, BroadcastBool 6, ScalarBool 6,
        PairwiseBool 10 as Not, BroadcastBool 10 as Not, ScalarBool 10 as Not
    ]: numbers -> Bool, Tuned(1) => |x, y| x != y;
    GreaterThan [PairwiseBool 1, BroadcastBool 1, ScalarBool 1]: numbers -> Bool, Tuned(1) => |x, y| x > y;
    /// Any number outranks NaN.
    Outranks []: numbers -> Bool, Plain(2) => |x, y| (x > y) | (y.is_nan() & !x.is_nan());
    LessThan [PairwiseBool 2, BroadcastBool 2, ScalarBool 2]: numbers -> Bool, Tuned(1) => |x, y| x < y;
    GreaterThanOrEqual [PairwiseBool 4, BroadcastBool 4, ScalarBool 4]: numbers -> Bool, Tuned(1) => |x, y| x >= y;
    LessThanOrEqual [PairwiseBool 11, BroadcastBool 11, ScalarBool 11]: numbers -> Bool, Tuned(1) => |x, y| x <= y;
    Epsilon [PairwiseBool 3, BroadcastBool 3, ScalarBool 3]: numbers -> Bool, Plain(2)
        => |x, y| if T::IS_FLOAT { (x - y).abs() <= T::of(1e-12) } else { x == y };
    MatchCondition [PairwiseBool 5, BroadcastBool 5, ScalarBool 5]: numbers -> Bool, Plain(4)
        => |x, y; _comparand, eps; test| test.holds(x, y, eps);
    And [PairwiseBool 7, BroadcastBool 7, ScalarBool 7]: numbers -> Bool, Plain(1) .optional()
        => |x, y; no| (x != no) & (y != no);
    Or [PairwiseBool 8, BroadcastBool 8, ScalarBool 8]: numbers -> Bool, Plain(1) .optional()
        => |x, y; no| (x != no) | (y != no);
    Xor [PairwiseBool 9, BroadcastBool 9, ScalarBool 9]: numbers -> Bool, Plain(1) .optional()
        => |x, y; no| (x != no) ^ (y != no);
}
