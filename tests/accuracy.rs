//! The error of the vectorised `f32` functions in units in the last place, at the instruction set in use,
//! against the C library's `f64`. `tests/python/test_accuracy.py` does the same for `f64`.

use nativeops::array::Array;
use nativeops::dtype::DType;
use nativeops::iter::{self, Params};
use nativeops::ops::elementwise::Formula;
use nativeops::ops::elementwise::activation::Sigmoid;
use nativeops::ops::elementwise::transcendental::{Exp, Expm1, Log, Log1p, Tanh};

type Exact = fn(f64) -> f64;

const FUNCTIONS: [(&Formula, Exact); 6] = [
    (&Exp::FORMULA, f64::exp),
    (&Log::FORMULA, f64::ln),
    (&Tanh::FORMULA, f64::tanh),
    (&Sigmoid::FORMULA, |x| 1.0 / (1.0 + (-x).exp())),
    (&Expm1::FORMULA, f64::exp_m1),
    (&Log1p::FORMULA, f64::ln_1p),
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
fn sweep(step: usize) {
    for (formula, exact) in FUNCTIONS {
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
        assert!(worst.0 <= 3.0, "{} is off by {} ULP at {:e}", formula.name, worst.0, worst.1);
    }
}

#[test]
fn a_sample_of_all_floats_is_within_three_ulp() {
    sweep(997);
}

#[test]
#[ignore = "takes minutes"]
fn every_float_is_within_three_ulp() {
    sweep(1);
}
