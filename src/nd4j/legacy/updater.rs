//! The optimisers' steps. Each takes the gradient g and its states, and gives the update u and the new states, in one
//! pass. Scalar inputs after the states may stand for the floating arguments, and i0 counts the steps from 0.

use super::Op;
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::math::Float;
use crate::nd4j::Call;
use crate::ops::Outlines;
use crate::ops::elementwise::arithmetic::Axpy;
use crate::simd::dispatch;

/// `[constants] (prepared constants) |g, states| [u, states]`. The last is computed in the gradient's float type `T`.
macro_rules! updater {
    (
        $name:literal, $summary:literal, [$($constant:ident),+] $(($steps:ident; $($derived:ident = $value:expr),+))?
        |$($array:ident),+| $step:expr
    ) => {{
        const ARRAYS: usize = [$(stringify!($array)),+].len();
        const CONSTANTS: usize = [$(stringify!($constant)),+].len();

        fn run<T: Float>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
            let [$($constant),+] = constants::<CONSTANTS>(call, ARRAYS)?.map(T::of);
            $(let $steps = T::of(call.int_or(0, 0) as f64) + T::ONE;
            $(let $derived: T = $value;)+)?
            step::<T, ARRAYS>(call, outputs, #[inline(always)] move |[$($array),+]| $step)
        }

        Op::new($name, $summary, shapes::<ARRAYS, CONSTANTS>, |call, outputs| {
            with_dtype!(floats, call.inputs[0].dtype().compute(), T => run::<T>(call, outputs))
        })
        .inputs(ARRAYS as i32)
        .outputs(ARRAYS as i32)
        .in_place()
        .overlap_safe()
    }};
}

pub const OPS: &[Op] = &[
    updater!("sgd_updater", "(g): u = lr·g. t0 is lr.", [rate] | g | [rate * g]),
    updater!(
        "nesterovs_updater",
        "(g, w): w′ = μ·w − lr·g, and u = μ·w − (1 + μ)·w′. t0 and t1 are lr and μ.",
        [rate, momentum] | g,
        w | {
            let next = momentum * w - rate * g;
            [momentum * w - (T::ONE + momentum) * next, next]
        }
    ),
    updater!(
        "ada_grad_updater",
        "(g, h): h gains g², and u = lr·g/(√h + ε). t0 and t1 are lr and ε.",
        [rate, epsilon] | g,
        h | {
            let h = h + g * g;
            [rate * g / (h.sqrt() + epsilon), h]
        }
    ),
    updater!(
        "rms_prop_updater",
        "(g, h): h averages g² with decay ρ, and u = lr·g/(√h + ε). t0 to t2 are lr, ρ and ε.",
        [rate, decay, epsilon] | g,
        h | {
            let h = averaged(h, g * g, decay);
            [rate * g / (h.sqrt() + epsilon), h]
        }
    ),
    updater!(
        "ada_delta_updater",
        "(g, h, x): h averages g² and x averages u² with decay ρ, and u = g·√(x + ε)/√(h + ε). t0 and t1 are ρ and ε.",
        [decay, epsilon] | g,
        h,
        x | {
            let h = averaged(h, g * g, decay);
            let u = g * ((x + epsilon).sqrt() / (h + epsilon).sqrt());
            [u, h, averaged(x, u * u, decay)]
        }
    ),
    updater!(
        "adam_updater",
        "(g, v, m): m averages g with decay β₁ and v averages g² with β₂, and u = a·m/(√v + ε), where a is lr corrected \
         for bias after i0 + 1 steps. t0 to t3 are lr, β₁, β₂ and ε.",
        [rate, beta1, beta2, epsilon] (n; a = corrected(rate * unbiased(beta2, n).sqrt(), beta1, n, epsilon))
        |g, v, m| {
            let (v, m) = (averaged(v, g * g, beta2), averaged(m, g, beta1));
            [a * m / (v.sqrt() + epsilon), v, m]
        }
    ),
    updater!(
        "adabelief_updater",
        "As `adam_updater`, but v averages (g − m)² and gains ε.",
        [rate, beta1, beta2, epsilon] (n; a = corrected(rate * unbiased(beta2, n).sqrt(), beta1, n, epsilon))
        |g, v, m| {
            let m = averaged(m, g, beta1);
            let v = averaged(v, (g - m) * (g - m), beta2) + epsilon;
            [a * m / (v.sqrt() + epsilon), v, m]
        }
    ),
    updater!(
        "ams_grad_updater",
        "(g, v, m, h): as `adam_updater`, but u divides by the greatest v so far, which h holds.",
        [rate, beta1, beta2, epsilon] (n; a = corrected(rate * unbiased(beta2, n).sqrt(), beta1, n, epsilon))
        |g, v, m, h| {
            let (v, m) = (averaged(v, g * g, beta2), averaged(m, g, beta1));
            let h = h.larger(v);
            [a * m / (h.sqrt() + epsilon), v, m, h]
        }
    ),
    updater!(
        "nadam_updater",
        "As `adam_updater`, but u = lr·(β₁·m + (1 − β₁)·g)/((1 − β₁ⁿ)·(√v + ε)) after n = i0 + 1 steps.",
        [rate, beta1, beta2, epsilon] (n; a = rate / unbiased(beta1, n))
        |g, v, m| {
            let (v, m) = (averaged(v, g * g, beta2), averaged(m, g, beta1));
            [a * averaged(m, g, beta1) / (v.sqrt() + epsilon), v, m]
        }
    ),
    updater!(
        "ada_max_updater",
        "As `adam_updater`, but v becomes max(β₂·v, |g|) + 1e-32, and u = lr·m/((1 − β₁ⁿ)·v) after n = i0 + 1 steps.",
        [rate, beta1, beta2, epsilon] (n; a = corrected(rate, beta1, n, epsilon))
        |g, v, m| {
            let (v, m) = ((beta2 * v).larger(g.abs()) + T::of(1e-32), averaged(m, g, beta1));
            [a * m / v, v, m]
        }
    ),
    Op::new("apply_sgd", "(x, g): x − lr·g. t0 or input 2 is lr.", descent_shape, descend)
        .synonyms(&["ApplyGradientDescent"])
        .inputs(2)
        .floats(-2)
        .in_place()
        .overlap_safe(),
];

/// A running average. One that has decayed below the normal numbers becomes 0: it could stay there for ever, and many
/// processors take a hundred times as long over such numbers.
#[inline(always)]
fn averaged<T: Float>(average: T, value: T, decay: T) -> T {
    let average = decay * average + (T::ONE - decay) * value;
    let least = T::of(T::choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
    if average.abs() < least { T::ZERO } else { average }
}

/// The weight that an average with this decay has gathered after `steps`.
fn unbiased<T: Float>(decay: T, steps: T) -> T {
    T::ONE - decay.pow(steps)
}

/// `rate` over [`unbiased`]. As in ND4J, `epsilon` stands in for a rate that is 0 or not finite.
fn corrected<T: Float>(rate: T, decay: T, steps: T, epsilon: T) -> T {
    Some(rate / unbiased(decay, steps)).filter(|&rate| rate.is_finite() && rate != T::ZERO).unwrap_or(epsilon)
}

/// The constants that follow `arrays` inputs, or else the floating arguments.
fn constants<const N: usize>(call: &Call<'_>, arrays: usize) -> Result<[f64; N]> {
    let (scalars, mut values) = (&call.inputs[arrays..], [0.0; N]);
    let given = if scalars.is_empty() { call.floats.len() } else { scalars.len() };
    ensure!(given == N, Argument, "it takes {N} constants, as floating arguments or as inputs, not {given}");
    for (index, value) in values.iter_mut().enumerate() {
        *value = scalars.get(index).map_or_else(|| Ok(call.floats[index]), iter::item)?;
    }
    Ok(values)
}

fn shapes<const ARRAYS: usize, const CONSTANTS: usize>(call: &Call<'_>) -> Result<Outlines> {
    constants::<CONSTANTS>(call, ARRAYS)?;
    let g = &call.inputs[0];
    let mut outlines = Outlines::new();
    for (index, array) in call.inputs[..ARRAYS].iter().enumerate() {
        ensure!(array.dtype().is_float(), DType, "input {index} must be floating, not {}", array.dtype());
        ensure!(array.layout().same_shape(g.layout()), Shape, "input 0 is {g}, but input {index} {array}");
        outlines.extend(call.like_first(array.dtype())?);
    }
    Ok(outlines)
}

fn step<T: Float, const N: usize>(
    call: &Call<'_>,
    outputs: &[Array],
    rule: impl Fn([T; N]) -> [T; N] + Sync + Copy,
) -> Result<()> {
    let [inputs, outputs] = [call.inputs, outputs].map(|arrays| arrays.first_chunk().expect("the op's counts"));
    iter::update_together(inputs, outputs, 2 * N, |runs: [&mut [T]; N]| dispatch!(_simd => apply(runs, rule)))
}

/// Works on copies of short pieces, so that the compiler need not prove that the runs lie apart.
#[inline(always)]
fn apply<T: Float, const N: usize>(mut runs: [&mut [T]; N], rule: impl Fn([T; N]) -> [T; N]) {
    const LANES: usize = 16;
    let len = runs[0].len();
    for start in (0..len - len % LANES).step_by(LANES) {
        let mut pieces = [[T::ZERO; LANES]; N];
        for k in 0..N {
            pieces[k].copy_from_slice(&runs[k][start..start + LANES]);
        }
        for lane in 0..LANES {
            let values = rule(std::array::from_fn(|k| pieces[k][lane]));
            for (piece, value) in pieces.iter_mut().zip(values) {
                piece[lane] = value;
            }
        }
        for k in 0..N {
            runs[k][start..start + LANES].copy_from_slice(&pieces[k]);
        }
    }
    for index in len - len % LANES..len {
        let values = rule(std::array::from_fn(|k| runs[k][index]));
        for (run, value) in runs.iter_mut().zip(values) {
            run[index] = value;
        }
    }
}

fn descent_shape(call: &Call<'_>) -> Result<Outlines> {
    shapes::<2, 1>(call).and_then(|_| call.like_first(call.inputs[0].dtype()))
}

fn descend(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let ([rate], x, g) = (constants(call, 2)?, &call.inputs[0], &call.inputs[1]);
    Axpy::FORMULA.apply(x.dtype(), &Params::new([-rate]), &[g, x], &outputs[0])
}
