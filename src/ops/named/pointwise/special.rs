//! Special functions. Arguments outside their domains are errors, as in ND4J.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::transcendental::{Digamma, IncompleteBeta, LogGamma, Polygamma, Zeta};
use crate::ops::named::Op;
use crate::ops::named::activation::floating;
use crate::ops::named::pointwise::unary::unary;
use crate::ops::steps::Steps;
use crate::ops::{Call, Operation, Outlines};

/// What an input must be, in words, and the test for a value that is not.
type Domain = (&'static str, fn(f64) -> bool);

const POSITIVE: Domain = ("positive", |x| x <= 0.0);

pub const OPS: &[Op] = &[
    unary!("lgamma", "ln abs(Γ(x)).", LogGamma),
    Op::new(
        "digamma",
        "The derivative of `lgamma`. Its poles give infinity.",
        |call| Digamma::FORMULA.shapes(call),
        |call, outputs| Digamma::FORMULA.run(call, outputs),
    )
    .overlap_safe(),
    Op::new(
        "polygamma",
        "Derivative number n of `digamma` at x > 0, from n and x.",
        broadcast::<2>,
        |call, outputs| run(&Polygamma::FORMULA, [("at least 0", |n| n < 0.0), POSITIVE], call, &outputs[0]),
    )
    .synonyms(&["PolyGamma", "polyGamma"])
    .inputs(2)
    .overlap_safe(),
    Op::new("zeta", "Σ (q + k)⁻ˣ over k ≥ 0, from x > 1 and q > 0.", broadcast::<2>, |call, outputs| {
        run(&Zeta::FORMULA, [("above 1", |x| x <= 1.0), POSITIVE], call, &outputs[0])
    })
    .synonyms(&["Zeta"])
    .inputs(2)
    .overlap_safe(),
    Op::new(
        "betainc",
        "The regularised incomplete beta function, from a > 0, b > 0 and x from 0 to 1.",
        broadcast::<3>,
        |call, outputs| {
            let unit: Domain = ("from 0 to 1", |x| !(0.0..=1.0).contains(&x) && !x.is_nan());
            run(&IncompleteBeta::FORMULA, [POSITIVE, POSITIVE, unit], call, &outputs[0])
        },
    )
    .synonyms(&["BetaInc", "betaInc"])
    .inputs(3)
    .overlap_safe(),
];

fn broadcast<const N: usize>(call: &Call<'_>) -> Result<Outlines> {
    call.expect_inputs(N)?;
    for input in call.inputs {
        ensure!(input.dtype().is_float(), DType, "an input must be floating, but is {input}");
    }
    if call.inputs[0].layout().is_nothing() { floating(call) } else { call.like_broadcast(call.inputs[0].dtype()) }
}

fn run<const N: usize>(formula: &Formula, domains: [Domain; N], call: &Call<'_>, output: &Array) -> Result<()> {
    for ((input, name), (wanted, outside)) in call.inputs.iter().zip(formula.inputs).zip(domains) {
        if let Some(value) = iter::read(input, |values| Ok(values.iter().copied().find(|&value| outside(value))))? {
            fail!(Argument, "{name} must be {wanted}, not {value}");
        }
    }
    Steps::floating(call.inputs)?.write(formula, &std::array::from_fn::<_, N, _>(|k| &call.inputs[k]), output)
}
