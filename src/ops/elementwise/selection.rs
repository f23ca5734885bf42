//! Functions that choose between their inputs and constants.

use super::formulas;
use crate::kernels::rescaled::unit_of;

formulas! {
    Identity [TransformSame 15, TransformSame 21 as Copy, TransformAny 0 as Assign]: numbers, Plain(1) => |x| x;
    Ones [TransformSame 2]: numbers, Plain(1) => |_x| T::ONE;
    ClipByValue [TransformSame 19, TransformStrict 25 as SetRange]: numbers, Tuned(1)
        => |x; low, high| x.clipped(low, high);
    ClippingFactor []: floats, Plain(3) => |norm; limit| if norm > limit { limit / norm } else { T::ONE };
    /// `x` times the `ClippingFactor` of the norm `unit * norm`, which need not fit the dtype.
    ClippedInUnits []: floats, Plain(8) => |x, unit, norm; limit| match limit / norm / unit {
        factor if factor < T::of(T::choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)) => x / unit * (limit / norm),
        factor if factor < T::ONE => x * factor,
        _ => x,
    };
    /// The power of two that brings the magnitude `x` near 1.
    Unit []: floats, Plain(2) => |x| unit_of(x);
    CompareAndSetTransform [TransformSame 13]: numbers, Tuned(3)
        => |x; comparand, value, eps; test| if test.holds(x, comparand, eps) { value } else { x };
    Stabilize [TransformStrict 19]: floats, Plain(2) => |x; k| {
        let limit = T::of(3.792_977_736_65);
        if x * k > limit { limit / k } else if x * k < -limit { -limit / k } else { x }
    };
    StabilizeFP16 [TransformStrict 20]: floats, Plain(1) => |x| if x <= T::ZERO { T::of(1.0 / 16384.0) } else { x };

    CopyPws [Pairwise 1, Pairwise 9 as Copy2, Broadcast 6, Scalar 14]: numbers, Tuned(1) => |_x, y| y;
    MaxPairwise [Pairwise 7, Broadcast 14, Scalar 6]: numbers, Tuned(1) => |x, y| x.larger(y);
    MinPairwise [Pairwise 8, Broadcast 13, Scalar 13]: numbers, Tuned(1) => |x, y| x.smaller(y);
    /// NaN only if both are.
    Greatest []: numbers, Tuned(3) => |x, y| if x.is_nan() | (y > x) { y } else { x };
    /// NaN only if both are.
    Least []: numbers, Plain(3) => |x, y| if x.is_nan() | (y < x) { y } else { x };
    AMaxPairwise [Pairwise 34, Broadcast 16, Scalar 24]: numbers, Plain(2)
        => |x, y| if x.abs() > y.abs() { x } else { y };
    AMinPairwise [Pairwise 35, Broadcast 15, Scalar 25]: numbers, Plain(2)
        => |x, y| if x.abs() < y.abs() { x } else { y };
    ReplaceNans [Pairwise 37, Scalar 37]: numbers, Plain(1) => |x, y| if x.is_nan() { y } else { x };
    LstmClip [Scalar 42]: numbers, Plain(2) => |x, y| x.clipped(if T::LOWEST == T::ZERO { T::ZERO } else { -y }, y);
    CompareAndSet [Pairwise 12, Scalar 33]: numbers, Plain(4)
        => |x, y; comparand, _value, eps; test| if test.holds(y, comparand, eps) { y } else { x };
    CompareAndReplace [Pairwise 13]: numbers, Plain(4)
        => |x, y; comparand, _value, eps; test| if test.holds(x, comparand, eps) { y } else { x };

    /// Dropout, by a value from 0 to 1 that was drawn for `x`.
    Kept []: floats, Tuned(3) => |x, unit; keep, scale| if unit < keep { x * scale } else { T::ZERO };
    Select []: numbers, Tuned(3) => |mask, x, y| if mask == T::ZERO { y } else { x };
}
