//! The regularised incomplete gamma functions.

use std::f64::consts::TAU;

/// From this `a` on, Stirling's series has full precision.
const STIRLING: f64 = 30.0;
/// Beyond this `a`, the series and the continued fraction need too many steps.
const ASYMPTOTIC: f64 = 1e5;

/// `P(a, x)` and `Q(a, x) = 1 - P(a, x)`, each accurate where it is small. As in ND4J, `P` is 0 for `a <= 1e-6`.
pub fn incomplete_gamma(a: f64, x: f64) -> (f64, f64) {
    if a <= 1e-6 || (x == 0.0 && !a.is_nan()) || (a == f64::INFINITY && x.is_finite() && x > 0.0) {
        (0.0, 1.0)
    } else if !(a.is_finite() && x > 0.0) {
        (f64::NAN, f64::NAN)
    } else if x == f64::INFINITY {
        (1.0, 0.0)
    } else if a > ASYMPTOTIC {
        uniform_expansion(a, x)
    } else if x < a + 1.0 {
        let lower = density(a, x) * series(a, x);
        (lower, 1.0 - lower)
    } else {
        let upper = density(a, x) * continued_fraction(a, x);
        (1.0 - upper, upper)
    }
}

/// `x / a - 1 - ln(x / a)`.
fn deviance(a: f64, x: f64) -> f64 {
    let excess = (x - a) / a;
    excess - if excess < -0.5 { (x / a).ln() } else { excess.ln_1p() }
}

/// `x^a e^-x / Γ(a)`. For large `a` the logarithms would cancel, so Stirling's series takes them out first.
fn density(a: f64, x: f64) -> f64 {
    if a < STIRLING {
        return (a * x.ln() - x - libm::lgamma(a)).exp();
    }
    let inverse = 1.0 / (a * a);
    let stirling = (1.0 / 12.0 - inverse * (1.0 / 360.0 - inverse * (1.0 / 1260.0 - inverse / 1680.0))) / a;
    (a / TAU).sqrt() * (-a * deviance(a, x) - stirling).exp()
}

/// The sum of `x^k / (a (a + 1) … (a + k))`, whose terms fall since `x < a + 1`.
fn series(a: f64, x: f64) -> f64 {
    let mut divisor = a;
    let mut term = 1.0 / a;
    let mut sum = 0.0;
    while term > sum * f64::EPSILON / 64.0 {
        sum += term;
        divisor += 1.0;
        term *= x / divisor;
    }
    sum
}

/// Legendre's continued fraction by Lentz's method. It needs a few times `√a` steps at most.
fn continued_fraction(a: f64, x: f64) -> f64 {
    let mut denominator = x + 1.0 - a;
    let mut forward = f64::INFINITY;
    let mut backward = 1.0 / denominator;
    let mut value = 1.0 / denominator;
    for k in (1..10_000).map(f64::from) {
        let numerator = k * (a - k);
        denominator += 2.0;
        (forward, backward) = (denominator + numerator / forward, 1.0 / (denominator + numerator * backward));
        value *= forward * backward;
        if (forward * backward - 1.0).abs() <= f64::EPSILON {
            break;
        }
    }
    value
}

/// The first two orders of Temme's expansion. Beyond `|η| = 0.13` its correction underflows for such an `a`.
fn uniform_expansion(a: f64, x: f64) -> (f64, f64) {
    let eta = (2.0 * deviance(a, x)).sqrt().min(1.0).copysign(x - a);
    let series = [-1.0 / 3.0, 1.0 / 12.0, -2.0 / 135.0, 1.0 / 864.0, 1.0 / 2835.0, -139.0 / 777_600.0];
    let orders = series.iter().rev().fold(0.0, |sum, term| sum * eta + term) - (1.0 / 540.0 + eta / 288.0) / a;
    let (z, correction) = (eta * (a / 2.0).sqrt(), (-a / 2.0 * eta * eta).exp() / (TAU.sqrt() * a.sqrt()) * orders);
    (0.5 * libm::erfc(-z) - correction, 0.5 * libm::erfc(z) + correction)
}
