//! The digamma, polygamma, Hurwitz zeta and incomplete beta functions.

use std::f64::consts::PI;

/// The Bernoulli numbers B₂, B₄, …
const BERNOULLI: [f64; 9] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
    -3617.0 / 510.0,
    43867.0 / 798.0,
];

/// Recurrences raise an argument to this, where the asymptotic series reach full precision.
const LARGE: f64 = 16.0;

/// The derivative of `ln Γ(x)`. As in ND4J, its poles give infinity.
pub fn digamma(mut x: f64) -> f64 {
    if x <= 0.0 {
        return if x == x.floor() { f64::INFINITY } else { digamma(1.0 - x) - PI / (PI * (x - x.round())).tan() };
    }
    let mut sum = 0.0;
    while x < LARGE {
        sum -= 1.0 / x;
        x += 1.0;
    }
    let series = (1..10).zip(BERNOULLI).rev().fold(0.0, |series, (k, b)| (series + b / f64::from(2 * k)) / (x * x));
    sum + (x.ln() - 0.5 / x - series)
}

/// `qˢ ζ(s, q)`, which stays in range, by Euler and Maclaurin's formula.
fn scaled_zeta(s: f64, q: f64) -> f64 {
    let mut sum = 0.0;
    let mut x = q;
    let mut term = 1.0;
    for _ in 0..LARGE as usize * 3 {
        if x >= LARGE + 2.0 * s || term < f64::EPSILON * f64::EPSILON {
            break;
        }
        sum += term;
        x += 1.0;
        term = (q / x).powf(s);
    }
    let (mut factor, mut tail) = (s / (2.0 * x), x / (s - 1.0) + 0.5);
    for (k, b) in (1..).map(|k| f64::from(2 * k)).zip(BERNOULLI) {
        tail += b * factor;
        factor *= (s + k - 1.0) * (s + k) / ((k + 1.0) * (k + 2.0) * x * x);
    }
    if term == 0.0 { sum } else { sum + term * tail }
}

/// `Σ (q + k)⁻ˢ` over `k >= 0`, for `s > 1` and `q > 0`.
pub fn zeta(s: f64, q: f64) -> f64 {
    if q == f64::INFINITY { 0.0 } else { scaled_zeta(s, q) * q.powf(-s) }
}

/// Derivative number `n` of [`digamma`], for `x > 0`. NaN unless `n` is whole.
pub fn polygamma(n: f64, x: f64) -> f64 {
    if n == 0.0 {
        return digamma(x);
    } else if n.fract() != 0.0 {
        return f64::NAN;
    }
    let direct = libm::tgamma(n + 1.0) * zeta(n + 1.0, x);
    let magnitude = match direct.is_normal() || x == f64::INFINITY {
        true => direct,
        false => (libm::lgamma(n + 1.0) - (n + 1.0) * x.ln()).exp() * scaled_zeta(n + 1.0, x),
    };
    if n % 2.0 == 0.0 { -magnitude } else { magnitude }
}

/// The regularised incomplete beta function, for positive `a` and `b`, and `x` from 0 to 1.
pub fn incomplete_beta(a: f64, b: f64, x: f64) -> f64 {
    let logarithm = libm::lgamma(a + b) - libm::lgamma(a) - libm::lgamma(b) + a * x.ln() + b * (-x).ln_1p();
    match x * (a + b + 2.0) < a + 1.0 {
        _ if logarithm.is_nan() => f64::NAN,
        true => logarithm.exp() * beta_fraction(a, b, x),
        false => 1.0 - logarithm.exp() * beta_fraction(b, a, 1.0 - x),
    }
}

/// The continued fraction, by Lentz's method. It needs a few times `√max(a, b)` steps at most.
fn beta_fraction(a: f64, b: f64, x: f64) -> f64 {
    let mut forward = f64::INFINITY;
    let mut backward = 1.0;
    let mut value = 1.0 / a;
    for k in (0..10_000).map(f64::from) {
        let odd = -(a + k) * (a + b + k) * x / ((a + 2.0 * k) * (a + 2.0 * k + 1.0));
        let even = (k + 1.0) * (b - k - 1.0) * x / ((a + 2.0 * k + 1.0) * (a + 2.0 * k + 2.0));
        let before = value;
        for numerator in [odd, even] {
            (forward, backward) = (1.0 + numerator / forward, 1.0 / (1.0 + numerator * backward));
            value *= forward * backward;
        }
        if (value - before).abs() <= f64::EPSILON * value {
            break;
        }
    }
    value
}
