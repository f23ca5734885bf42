//! Losses of a prediction `p` and a label `l`, and their derivatives for each, times a `scale`.

use super::activation::{Sigmoid, SoftPlus};
use super::arithmetic::{SXELogitsSmoother, Sign};
use super::formulas;
use crate::math::Float;

/// How far `p` falls short of the margin, for a label of 0 or 1.
#[inline(always)]
fn shortfall<T: Float>(p: T, l: T) -> T {
    T::ONE - (l + l - T::ONE) * p
}

formulas! {
    AbsoluteError []: floats, Plain(1) => |p, l| (p - l).abs();
    AbsoluteErrorGradient []: floats, Plain(2) => |p, l, scale| scale * Sign::at::<S>([p - l]);

    Huber []: floats, Plain(2) => |p, l; delta| {
        let quadratic = delta.smaller((p - l).abs());
        T::of(0.5) * quadratic * quadratic + delta * ((p - l).abs() - quadratic)
    };
    HuberGradient []: floats, Plain(2) => |p, l, scale; delta| scale * (p - l).clipped(-delta, delta);

    Hinge []: floats, Plain(2) => |p, l| T::ZERO.larger(shortfall(p, l));
    HingeGradient []: floats, Plain(2) => |p, l, scale| scale * T::flag(shortfall(p, l) > T::ZERO) * (T::ONE - l - l);
    HingeLabelGradient []: floats, Plain(2) => |p, l, scale| scale * T::flag(shortfall(p, l) > T::ZERO) * -(p + p);

    LogLoss []: floats, Tuned(10)
        => |p, l; eps| -l * (p + eps).ln::<S>() - (T::ONE - l) * (T::ONE - p + eps).ln::<S>();
    LogLossGradient []: floats, Plain(6)
        => |p, l, scale; eps| scale * ((T::ONE - l) / (T::ONE - p + eps) - l / (p + eps));
    LogLossLabelGradient []: floats, Tuned(8) => |p, _l, scale; eps| scale * ((T::ONE - p + eps) / (p + eps)).ln::<S>();

    /// The full loss adds Stirling's form of `ln l!`, except at 0, where that is not finite.
    Poisson []: floats, Tuned(14) => |p, l; full| {
        let stirling = (l + T::of(0.5)) * l.ln::<S>() - l + T::of(0.918_938_533_204_672_7);
        p.exp::<S>() - l * p + if (full != T::ZERO) & (l != T::ZERO) { stirling } else { T::ZERO }
    };
    PoissonGradient []: floats, Tuned(5) => |p, l, scale| scale * (p.exp::<S>() - l);
    PoissonLabelGradient []: floats, Tuned(8) => |p, l, scale; full| {
        scale * (if (full != T::ZERO) & (l != T::ZERO) { l.ln::<S>() + T::of(0.5) / l } else { T::ZERO } - p)
    };

    SigmoidEntropy []: floats, Tuned(14) => |p, l; smoothing| {
        let l = SXELogitsSmoother::at::<S>([l, smoothing]);
        SoftPlus::at::<S>([-p.abs()]) + (T::ZERO.larger(p) - p * l)
    };
    SigmoidEntropyGradient []: floats, Tuned(7)
        => |p, l, scale; smoothing| scale * (Sigmoid::at::<S>([p]) - SXELogitsSmoother::at::<S>([l, smoothing]));
    SigmoidEntropyLabelGradient []: floats, Plain(1) => |p, _l, scale; smoothing| scale * (smoothing - T::ONE) * p;
    WeightedSigmoidEntropy []: floats, Tuned(14)
        => |p, l, weight| (T::ONE - l) * p + (T::ONE + (weight - T::ONE) * l) * SoftPlus::at::<S>([-p]);

    /// `total` is the sum of the labels over the classes.
    SoftmaxEntropyGradient []: floats, Tuned(5) => |log_p, l, total| log_p.exp::<S>() * total - l;
}
