//! The formula of each distribution.

use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::random::{Drawn, generate, normals};
use crate::layout::Layout;
use crate::math::Number;
use crate::math::gamma::incomplete_gamma;
use crate::math::random::Generator;
use crate::simd::Baseline;

/// One call, in the output's type. The inputs that were not given are empty.
pub struct Draw<'a, Z> {
    generator: Generator,
    constants: [Z; 4],
    x: &'a [Z],
    y: &'a [Z],
    z: &'a mut [Z],
}

pub fn with_slices<Z: Drawn>(
    generator: Generator,
    params: &Params,
    inputs: &[Array],
    output: &Array,
    draw: fn(Draw<'_, Z>) -> Result<()>,
) -> Result<()> {
    let absent = Array::outline(Z::DTYPE, Layout::nothing());
    let inputs = [inputs.first().unwrap_or(&absent), inputs.get(1).unwrap_or(&absent)];
    iter::write(inputs, output, |[x, y], z| {
        draw(Draw { generator, constants: params.values.map(Z::from_scalar), x, y, z })
    })
}

impl<Z: Drawn> Draw<'_, Z> {
    /// Fails unless each input that was given has an element for each of the output's.
    fn paired(&self) -> Result<()> {
        for input in [self.x, self.y].into_iter().filter(|input| !input.is_empty()) {
            ensure!(
                input.len() == self.z.len(),
                Shape,
                "an input has {} elements, but the output {}",
                input.len(),
                self.z.len()
            );
        }
        Ok(())
    }

    /// Sets each element to `value` of its generator, its index and its `x`, if there is one.
    fn each(self, cost: usize, value: impl Fn(Generator, usize, Option<Z>) -> Z + Copy + Sync) -> Result<()> {
        self.paired()?;
        let given = !self.x.is_empty();
        generate(
            self.generator,
            self.z,
            self.x,
            cost,
            #[inline(always)]
            move |generator, index, x, _| value(generator, index, given.then_some(x)),
        )
    }

    /// Normal values with the means in `x`, or else the constant one, passed through `finish` as in `each`.
    fn normal(self, cost: usize, finish: impl Fn(Generator, usize, Z) -> Z + Copy + Sync) -> Result<()> {
        self.paired()?;
        let ([mean, deviation, ..], given) = (self.constants, !self.x.is_empty());
        normals(self.generator, self.z)?;
        generate(
            self.generator,
            self.z,
            self.x,
            cost,
            #[inline(always)]
            move |generator, index, own, normal| {
                finish(generator, index, normal * deviation + if given { own } else { mean })
            },
        )
    }
}

fn flag<Z: Drawn>(holds: bool) -> Z {
    Z::constant(holds.into())
}

/// The C library's logarithm, which stock's results come from.
fn ln<Z: Drawn>(x: Z) -> Z {
    x.through(|x| x.map(f32::ln, f64::ln))
}

pub fn uniform<Z: Drawn>(draw @ Draw { constants: [low, high, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(3, move |generator, i, _| Z::uniform(generator, i, low, high))
}

pub fn dropout<Z: Drawn>(draw @ Draw { constants: [keep, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(3, move |generator, i, x| x.filter(|_| Z::unit(generator, i) < keep).unwrap_or_default())
}

pub fn inverted_dropout<Z: Drawn>(draw @ Draw { constants: [keep, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(
        4,
        move |generator, i, x| if Z::unit(generator, i) < keep { x.unwrap_or_default() / keep } else { Z::default() },
    )
}

pub fn alpha_dropout<Z: Drawn>(
    draw @ Draw { constants: [keep, scale, shift, dropped], .. }: Draw<'_, Z>,
) -> Result<()> {
    draw.each(4, move |generator, i, x| scale * x.filter(|_| Z::unit(generator, i) < keep).unwrap_or(dropped) + shift)
}

pub fn bernoulli<Z: Drawn>(draw @ Draw { constants: [probability, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(3, move |generator, i, x| flag(Z::unit(generator, i) <= x.unwrap_or(probability)))
}

pub fn merge<Z: Drawn>(draw @ Draw { constants: [probability, ..], y, .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(8, move |generator, i, x| if Z::unit(generator, i) <= probability { y[i] } else { x.unwrap_or_default() })
}

pub fn linspace<Z: Drawn>(draw @ Draw { constants: [first, last, step, _], .. }: Draw<'_, Z>) -> Result<()> {
    let one = Z::constant(1.0);
    let gaps = Z::from_i64(draw.z.len() as i64) - one;
    draw.each(8, move |_, i, _| {
        let (i, share) = (Z::from_i64(i as i64), Z::from_i64(i as i64) / gaps);
        if step == Z::default() { first * (one - share) + share * last } else { first + i * step }
    })
}

pub fn choice<Z: Drawn>(Draw { generator, x, y, z, .. }: Draw<'_, Z>) -> Result<()> {
    ensure!(x.len() == y.len(), Shape, "there are {} values, but {} probabilities", x.len(), y.len());
    // The running maximum of the running sums first reaches a value where the sums do, and can be bisected.
    let mut bounds = reserved(y.len())?;
    let mut sum = Z::default();
    let mut bound = Z::constant(-1.0);
    for &probability in y {
        sum = sum + probability;
        bound = if sum > bound { sum } else { bound };
        bounds.push(bound);
    }
    let bounds = &bounds[..y.len() - 1];
    generate(generator, z, &[], 100, |generator, i, _, _| {
        let unit = Z::unit(generator, i);
        x[bounds.partition_point(|&bound| bound < unit)]
    })
}

pub fn gaussian<Z: Drawn>(draw: Draw<'_, Z>) -> Result<()> {
    draw.normal(1, |_, _, value| value)
}

pub fn log_normal<Z: Drawn>(draw: Draw<'_, Z>) -> Result<()> {
    draw.normal(
        6,
        #[inline(always)]
        |_, _, value| value.through(Number::exp::<Baseline>),
    )
}

/// A value more than two deviations out gets one more draw, and then falls back to the mean.
pub fn truncated_normal<Z: Drawn>(draw @ Draw { constants: [mean, deviation, ..], .. }: Draw<'_, Z>) -> Result<()> {
    let (half, reach) = (draw.z.len().div_ceil(2), Z::constant(2.0) * deviation.through(Number::abs));
    let is_outside = move |value: Z| value > mean + reach || value < mean - reach;
    draw.normal(12, move |generator, i, value| {
        if !is_outside(value) {
            return value;
        }
        let again = Z::normal_pair(generator, i, half, Z::from_f32(1e-5)).0 * deviation + mean;
        if is_outside(again) { mean + Z::constant(Z::TINY) } else { again }
    })
}

/// Counts the trials `t` of each element `i` whose draw is below `probability(i, t)`.
fn binomial<Z: Drawn>(
    Draw { generator, constants, z, .. }: Draw<'_, Z>,
    probability: impl Fn(usize, usize) -> Z + Copy + Sync,
) -> Result<()> {
    let trials = trials(constants[0])?;
    generate(generator, z, &[], trials.saturating_mul(8).max(1), move |generator, i, _, _| {
        let successes = (0..trials).filter(|&t| Z::unit(generator, (i + 1).wrapping_mul(t + 1)) < probability(i, t));
        Z::from_u64(successes.count() as u64)
    })
}

fn trials<Z: Drawn>(constant: Z) -> Result<usize> {
    let trials = constant.cast::<f64>();
    ensure!(trials <= i32::MAX.into(), Argument, "the number of trials must be at most {}, not {trials:e}", i32::MAX);
    Ok(trials as usize)
}

pub fn binomial_by_trial<Z: Drawn>(
    draw @ Draw { constants: [count, probability, ..], x, .. }: Draw<'_, Z>,
) -> Result<()> {
    let trials = trials(count)?;
    ensure!(x.is_empty() || x.len() >= trials, Shape, "{trials} trials need as many probabilities, not {}", x.len());
    binomial(draw, move |_, t| x.get(t).copied().unwrap_or(probability))
}

pub fn binomial_by_element<Z: Drawn>(
    draw @ Draw { constants: [_, probability, ..], x, .. }: Draw<'_, Z>,
) -> Result<()> {
    draw.paired()?;
    binomial(draw, move |i, _| x.get(i).copied().unwrap_or(probability))
}

fn open_unit<Z: Drawn>(generator: Generator, index: usize) -> Z {
    Z::uniform(generator, index, Z::constant(Z::TINY), Z::constant(1.0) - Z::constant(Z::TINY))
}

pub fn exponential<Z: Drawn>(draw @ Draw { constants: [rate, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(40, move |generator, i, x| {
        let value = x.unwrap_or_else(|| -ln(open_unit::<Z>(generator, i)));
        if value <= Z::default() { Z::default() } else { value / rate }
    })
}

pub fn inverse_exponential<Z: Drawn>(draw @ Draw { constants: [rate, ..], .. }: Draw<'_, Z>) -> Result<()> {
    draw.each(40, move |generator, i, x| -ln(Z::constant(1.0) - x.unwrap_or_else(|| open_unit(generator, i))) / rate)
}

/// ND4J's Poisson and gamma ops evaluate a distribution function, at `x` or at a draw from a huge range. They do not
/// sample.
fn cumulative<Z: Drawn>(draw: Draw<'_, Z>, function: impl Fn(Z) -> f64 + Copy + Sync) -> Result<()> {
    let limit = Z::constant(Z::MAX) / Z::constant(10.0);
    draw.each(1000, move |generator, i, x| match x.unwrap_or_else(|| Z::uniform(generator, i, -limit, limit)) {
        value if value <= Z::default() => Z::default(),
        value => Z::constant(function(value)),
    })
}

pub fn poisson<Z: Drawn>(draw @ Draw { constants: [rate, ..], .. }: Draw<'_, Z>) -> Result<()> {
    cumulative(draw, move |value| incomplete_gamma(value.cast::<f64>().floor(), rate.cast()).1)
}

pub fn gamma<Z: Drawn>(draw @ Draw { constants: [shape, rate, ..], .. }: Draw<'_, Z>) -> Result<()> {
    cumulative(draw, move |value| incomplete_gamma(shape.cast(), (rate * value).cast()).0)
}
