//! The error of the vectorised `f32` functions in units in the last place, at the instruction set in use,
//! against the C library's `f64`. `tests/python/test_accuracy.py` does the same for `f64`.

use nativeops::array::Array;
use nativeops::dtype::DType;
use nativeops::iter::{self, Params};
use nativeops::ops::elementwise::Formula;
use nativeops::ops::elementwise::activation::Sigmoid;
use nativeops::ops::elementwise::transcendental::*;

type Exact = fn(f64) -> f64;

/// Each with its bound.
const FUNCTIONS: &[(&Formula, Exact, f64)] = &[
    (&Exp::FORMULA, f64::exp, 3.0),
    (&Log::FORMULA, f64::ln, 3.0),
    (&Tanh::FORMULA, f64::tanh, 3.0),
    (&Sigmoid::FORMULA, |x| 1.0 / (1.0 + (-x).exp()), 3.0),
    (&Expm1::FORMULA, f64::exp_m1, 3.0),
    (&Log1p::FORMULA, f64::ln_1p, 3.0),
    (&Sin::FORMULA, f64::sin, 3.0),
    (&Cos::FORMULA, f64::cos, 3.0),
    (&Erf::FORMULA, libm::erf, 3.0),
    (&Tan::FORMULA, f64::tan, 4.0),
    (&ASin::FORMULA, f64::asin, 4.0),
    (&ACos::FORMULA, f64::acos, 4.0),
    (&ATan::FORMULA, f64::atan, 4.0),
    (&Sinh::FORMULA, f64::sinh, 4.0),
    (&Cosh::FORMULA, f64::cosh, 4.0),
    (&ASinh::FORMULA, libm::asinh, 4.0),
    (&ACosh::FORMULA, |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, 4.0),
    (&ATanh::FORMULA, libm::atanh, 4.0),
];

fn ulps(actual: f32, exact: f64) -> f64 {
    let nearest = exact as f32;
    if !nearest.is_finite() || !actual.is_finite() {
        return if actual == nearest || (actual.is_nan() && nearest.is_nan()) { 0.0 } else { f64::INFINITY };
    }
    let spacing = f64::from(nearest.abs().next_up().min(f32::MAX)) - f64::from(nearest.abs().min(f32::MAX.next_down()));
    (f64::from(actual) - exact).abs() / spacing
}

/// Checks every `step`th bit pattern.
fn sweep(functions: &[(&Formula, Exact, f64)], step: usize) {
    for &(formula, exact, bound) in functions {
        let mut worst = (0.0, 0.0);
        for high in 0..1u32 << 12 {
            let x: Vec<_> =
                (high % step as u32..1 << 20).step_by(step).map(|low| f32::from_bits(high << 20 | low)).collect();
            let array = Array::from_slice(&x, &[x.len()]).unwrap();
            formula.apply(DType::F32, &Params::NONE, &[&array], &array).unwrap();
            for (&x, actual) in x.iter().zip(iter::to_vec(&array).unwrap()) {
                let error = ulps(actual, exact(x.into()));
                worst = if error > worst.0 { (error, x) } else { worst };
            }
        }
        println!("{}: {:.2} ULP at {:e}", formula.name, worst.0, worst.1);
        assert!(worst.0 <= bound, "{} is off by {} ULP at {:e}", formula.name, worst.0, worst.1);
    }
}

#[test]
fn a_sample_of_all_floats_is_within_bounds() {
    sweep(FUNCTIONS, 997);
}

#[test]
#[ignore = "takes minutes"]
fn exp_log_tanh_and_sigmoid_of_every_float_are_within_bounds() {
    sweep(&FUNCTIONS[..4], 1);
}
