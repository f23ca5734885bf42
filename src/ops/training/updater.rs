//! The optimisers' steps, each in one pass.

use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::math::Float;
use crate::ops::elementwise::arithmetic::Axpy;
use crate::ops::{Operation, Outlines, choices, declare, like};
use crate::simd::dispatch;

choices! {
    /// How the gradient g becomes the update u. Where they occur, m averages g with the momentum as its decay, v
    /// averages g² with the decay, and n counts the steps.
    Rule {
        /// No state: u = rate · g.
        Sgd "sgd",
        /// The state w becomes w′ = momentum · w − rate · g, and u = momentum · w − (1 + momentum) · w′.
        Nesterov "nesterov",
        /// The state h gains g², and u = rate · g / (√h + epsilon).
        AdaGrad "adagrad",
        /// The state is v, and u = rate · g / (√v + epsilon).
        RmsProp "rmsprop",
        /// The states are v and x, which averages u²; u = g √(x + epsilon) / √(v + epsilon).
        AdaDelta "adadelta",
        /// The states are v and m, and u = a m / (√v + epsilon), where a is the rate corrected for bias.
        Adam "adam",
        /// As Adam, but v averages (g − m)² and gains epsilon.
        AdaBelief "adabelief",
        /// As Adam, but u divides by the greatest v so far, which is a third state.
        AmsGrad "amsgrad",
        /// As Adam, but u = rate (momentum · m + (1 − momentum) g) / ((1 − momentumⁿ) (√v + epsilon)).
        Nadam "nadam",
        /// As Adam, but v becomes max(decay · v, |g|) + 1e-32, and u = rate · m / ((1 − momentumⁿ) v).
        AdaMax "adamax",
    }
}

impl Rule {
    /// The number of its states.
    pub fn states(self) -> usize {
        match self {
            Self::Sgd => 0,
            Self::Nesterov | Self::AdaGrad | Self::RmsProp => 1,
            Self::AdaDelta | Self::Adam | Self::AdaBelief | Self::Nadam | Self::AdaMax => 2,
            Self::AmsGrad => 3,
        }
    }
}

declare! {
    /// One step of an optimiser: from the floating gradient g and the rule's states, the update u that is to be
    /// subtracted, and the new states.
    OptimiserStep "optimiser_step(g, first?, second?, third?) -> u, first?, second?, third?" .overlap_safe() {
        rule: Rule,
        rate: f64 = 1e-3,
        /// β₁, the decay of an average of gradients.
        momentum: f64 = 0.9,
        /// β₂, the decay of an average of squares.
        decay: f64 = 0.999,
        epsilon: f64 = 1e-8,
        /// The number of steps before this one.
        iteration: i64 = 0,
    }
    /// x − rate · g, for floating arrays of one shape.
    Descend "descend(x, g)" .overlap_safe() { rate: f64 }
}

/// An output like the first input for each of them, in its own dtype.
fn alike(inputs: &[Array]) -> Result<Outlines> {
    let (g, mut outlines) = (&inputs[0], Outlines::new());
    for (index, array) in inputs.iter().enumerate() {
        ensure!(array.dtype().is_float(), DType, "input {index} must be floating, not {}", array.dtype());
        ensure!(array.layout().same_shape(g.layout()), Shape, "input 0 is {g}, but input {index} {array}");
        outlines.push(like(g, array.dtype())?);
    }
    Ok(outlines)
}

impl Operation for OptimiserStep {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (states, given) = (self.rule.states(), inputs.len() - 1);
        ensure!(given == states, Argument, "{:?} has {states} states, but {given} were given", self.rule);
        alike(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, inputs[0].dtype().compute(), T => self.update::<T>(inputs, outputs))
    }
}

impl OptimiserStep {
    fn update<T: Float>(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        macro_rules! each {
            (|$($array:ident),+| $new:expr) => {
                step::<T, _>(inputs, outputs, #[inline(always)] move |[$($array),+]: [T; _]| $new)
            };
        }
        let [rate, momentum, decay, epsilon] = [self.rate, self.momentum, self.decay, self.epsilon].map(T::of);
        let steps = T::of(self.iteration as f64) + T::ONE;
        let a = match self.rule {
            Rule::Adam | Rule::AdaBelief | Rule::AmsGrad => {
                corrected(rate * unbiased(decay, steps).sqrt(), momentum, steps, epsilon)
            }
            Rule::Nadam => rate / unbiased(momentum, steps),
            Rule::AdaMax => corrected(rate, momentum, steps, epsilon),
            _ => rate,
        };
        match self.rule {
            Rule::Sgd => each!(|g| [rate * g]),
            Rule::Nesterov => each!(|g, w| {
                let next = momentum * w - rate * g;
                [momentum * w - (T::ONE + momentum) * next, next]
            }),
            Rule::AdaGrad => each!(|g, h| {
                let h = h + g * g;
                [rate * g / (h.sqrt() + epsilon), h]
            }),
            Rule::RmsProp => each!(|g, v| {
                let v = averaged(v, g * g, decay);
                [rate * g / (v.sqrt() + epsilon), v]
            }),
            Rule::AdaDelta => each!(|g, v, x| {
                let v = averaged(v, g * g, decay);
                let u = g * ((x + epsilon).sqrt() / (v + epsilon).sqrt());
                [u, v, averaged(x, u * u, decay)]
            }),
            Rule::Adam => each!(|g, v, m| {
                let (v, m) = (averaged(v, g * g, decay), averaged(m, g, momentum));
                [a * m / (v.sqrt() + epsilon), v, m]
            }),
            Rule::AdaBelief => each!(|g, v, m| {
                let m = averaged(m, g, momentum);
                let v = averaged(v, (g - m) * (g - m), decay) + epsilon;
                [a * m / (v.sqrt() + epsilon), v, m]
            }),
            Rule::AmsGrad => each!(|g, v, m, h| {
                let (v, m) = (averaged(v, g * g, decay), averaged(m, g, momentum));
                let h = h.larger(v);
                [a * m / (h.sqrt() + epsilon), v, m, h]
            }),
            Rule::Nadam => each!(|g, v, m| {
                let (v, m) = (averaged(v, g * g, decay), averaged(m, g, momentum));
                [a * averaged(m, g, momentum) / (v.sqrt() + epsilon), v, m]
            }),
            Rule::AdaMax => each!(|g, v, m| {
                let (v, m) = ((decay * v).larger(g.abs()) + T::of(1e-32), averaged(m, g, momentum));
                [a * m / v, v, m]
            }),
        }
    }
}

impl Operation for Descend {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        alike(inputs).map(|outlines| outlines.into_iter().take(1).collect())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Axpy::FORMULA.apply(inputs[0].dtype(), &Params::new([-self.rate]), &[&inputs[1], &inputs[0]], &outputs[0])
    }
}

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

/// `rate` over [`unbiased`]. `epsilon` stands in for a rate that is 0 or not finite.
fn corrected<T: Float>(rate: T, decay: T, steps: T, epsilon: T) -> T {
    Some(rate / unbiased(decay, steps)).filter(|&rate| rate.is_finite() && rate != T::ZERO).unwrap_or(epsilon)
}

fn step<T: Float, const N: usize>(
    inputs: &[Array],
    outputs: &[Array],
    rule: impl Fn([T; N]) -> [T; N] + Sync + Copy,
) -> Result<()> {
    let [inputs, outputs] = [inputs, outputs].map(|arrays| arrays.first_chunk().expect("the rule's states"));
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
