//! Losses of a prediction `p` and a label `l`, and their derivatives for each, times a `scale`.

use super::activation::{Sigmoid, SoftPlus};
use super::arithmetic::{Sign, SmoothedLabel};
use super::formulas;
use crate::kernels::map::Function;
use crate::math::Float;
use crate::simd::Simd;

/// How far `p` falls short of the margin, for a label of 0 or 1.
#[inline(always)]
fn shortfall<T: Float>(p: T, l: T) -> T {
    T::ONE - (l + l - T::ONE) * p
}

/// `weight / p`, and 0 for a weight of 0 even if `p` is 0.
#[inline(always)]
fn weight_over<T: Float>(weight: T, p: T) -> T {
    if (weight == T::ZERO) & (p == T::ZERO) { T::ZERO } else { weight / p }
}

/// The cross entropy of `sigmoid(p)` with these weights for the outcomes 1 and 0.
#[inline(always)]
fn sigmoid_entropy<S: Simd, T: Float>(p: T, yes: T, no: T) -> T {
    (yes + no) * SoftPlus::at::<S>([-p.abs()]) + if p > T::ZERO { no } else { yes }.weighing(p.abs())
}

formulas! {
    /// A weight of 0 cancels an infinite value.
    Weighed: floats, Tuned(3) => |value, weight| weight.weighing(value);

    AbsoluteError: floats, Plain(1) => |p, l| (p - l).abs();
    AbsoluteErrorGradient: floats, Plain(2) => |p, l, scale| scale * Sign::at::<S>([p - l]);

    Huber: floats, Plain(2) => |p, l; delta| {
        let quadratic = delta.smaller((p - l).abs());
        T::of(0.5) * quadratic * quadratic + delta * ((p - l).abs() - quadratic)
    };
    HuberGradient: floats, Plain(2) => |p, l, scale; delta| scale * (p - l).clipped(-delta, delta);

    Hinge: floats, Plain(2) => |p, l| T::ZERO.larger(shortfall(p, l));
    HingeGradient: floats, Plain(2) => |p, l, scale| scale * T::flag(shortfall(p, l) > T::ZERO) * (T::ONE - l - l);
    HingeLabelGradient: floats, Plain(2) => |p, l, scale| scale * T::flag(shortfall(p, l) > T::ZERO) * -(p + p);

    LogLoss: floats, Tuned(10)
        => |p, l; eps| -l.weighing((p + eps).ln::<S>()) - (T::ONE - l).weighing((T::ONE - p + eps).ln::<S>());
    LogLossGradient: floats, Plain(6)
        => |p, l, scale; eps| scale.weighing(weight_over(T::ONE - l, T::ONE - p + eps) - weight_over(l, p + eps));
    LogLossLabelGradient: floats, Tuned(8)
        => |p, _l, scale; eps| scale.weighing(((T::ONE - p + eps) / (p + eps)).ln::<S>());

    /// The full loss adds Stirling's form of `ln l!`, except at 0, where that is not finite.
    Poisson: floats, Tuned(14) => |p, l; full| {
        let stirling = (l + T::of(0.5)) * l.ln::<S>() - l + T::of(0.918_938_533_204_672_7);
        p.exp::<S>() - l.weighing(p) + if (full != T::ZERO) & (l != T::ZERO) { stirling } else { T::ZERO }
    };
    PoissonGradient: floats, Tuned(5) => |p, l, scale| scale * (p.exp::<S>() - l);
    PoissonLabelGradient: floats, Tuned(8) => |p, l, scale; full| {
        scale.weighing(if (full != T::ZERO) & (l != T::ZERO) { l.ln::<S>() + T::of(0.5) / l } else { T::ZERO } - p)
    };

    SigmoidEntropy: floats, Tuned(14) => |p, l; smoothing| {
        let l = SmoothedLabel::at::<S>([l, smoothing]);
        sigmoid_entropy::<S, T>(p, l, T::ONE - l)
    };
    SigmoidEntropyGradient: floats, Tuned(7)
        => |p, l, scale; smoothing| scale * (Sigmoid::at::<S>([p]) - SmoothedLabel::at::<S>([l, smoothing]));
    SigmoidEntropyLabelGradient: floats, Plain(1)
        => |p, _l, scale; smoothing| (scale * (smoothing - T::ONE)).weighing(p);
    WeightedSigmoidEntropy: floats, Tuned(14) => |p, l, weight| sigmoid_entropy::<S, T>(p, weight * l, T::ONE - l);

    /// `total` is the sum of the labels over the classes.
    SoftmaxEntropyGradient: floats, Tuned(5) => |log_p, l, total| log_p.exp::<S>() * total - l;
}
