//! Functions that choose between their inputs and constants.

use super::formulas;
use crate::kernels::rescaled::unit_of;

formulas! {
    Identity: numbers, Plain(1) => |x| x;
    ClipByValue: numbers, Tuned(1) => |x; low, high| x.clipped(low, high);
    ClippingFactor: floats, Plain(3) => |norm; limit| if norm > limit { limit / norm } else { T::ONE };
    /// `x` times the `ClippingFactor` of the norm `unit * norm`, which need not fit the dtype.
    ClippedInUnits: floats, Plain(8) => |x, unit, norm; limit| match limit / norm / unit {
        factor if factor < T::of(T::choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)) => x / unit * (limit / norm),
        factor if factor < T::ONE => x * factor,
        _ => x,
    };
    /// The power of two that brings the magnitude `x` near 1.
    Unit: floats, Plain(2) => |x| unit_of(x);

    Second: numbers, Tuned(1) => |_x, y| y;
    Larger: numbers, Tuned(1) => |x, y| x.larger(y);
    Smaller: numbers, Tuned(1) => |x, y| x.smaller(y);
    /// NaN only if both are.
    Greatest: numbers, Tuned(3) => |x, y| if x.is_nan() | (y > x) { y } else { x };
    /// NaN only if both are.
    Least: numbers, Plain(3) => |x, y| if x.is_nan() | (y < x) { y } else { x };
    ReplaceNans: numbers, Plain(1) => |x, y| if x.is_nan() { y } else { x };

    /// Dropout, by a value from 0 to 1 that was drawn for `x`.
    Kept: floats, Tuned(3) => |x, unit; keep, scale| if unit < keep { x * scale } else { T::ZERO };
    Select: numbers, Tuned(3) => |mask, x, y| if mask == T::ZERO { y } else { x };
    Maximum: numbers, Tuned(1) => |x, y| if x.is_nan() { x } else { x.larger(y) };
    Minimum: numbers, Tuned(1) => |x, y| if x.is_nan() { x } else { x.smaller(y) };
    Clip: numbers, Tuned(2) => |x, low, high| Minimum::at::<S>([Maximum::at::<S>([x, low]), high]);
}
