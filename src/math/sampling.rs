//! Gamma and Poisson values.

use std::f64::consts::TAU;

use super::gamma::incomplete_gamma;
use super::random::Generator;

/// As many values as one element needs, which ND4J's generator has no indices for: SplitMix64.
pub struct Stream(u64);

impl Stream {
    /// The stream of element number `index`.
    pub fn new(generator: Generator, index: usize) -> Self {
        let absorb = |state: u64, word: u64| Self(state ^ word).bits();
        Self([generator.root() as u64, generator.node() as u64, index as u64].into_iter().fold(0, absorb))
    }

    /// The next 64 random bits.
    pub(super) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    /// A value in `(0, 1]`.
    fn unit(&mut self) -> f64 {
        ((self.bits() >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    /// A gamma value with a positive, finite `shape` and rate 1, by Marsaglia and Tsang's method.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.gamma(shape + 1.0) * self.unit().powf(1.0 / shape);
        }
        let d = shape - 1.0 / 3.0;
        loop {
            let normal = (-2.0 * self.unit().ln()).sqrt() * (TAU * self.unit()).cos();
            let v = (1.0 + normal / (3.0 * d.sqrt())).powi(3);
            if v > 0.0 && self.unit().ln() < normal * normal / 2.0 + d * (1.0 - v + v.ln()) {
                return d * v;
            }
        }
    }
}

/// Below this rate the terms of the distribution are summed one by one, and the first does not underflow.
const SUMMED_RATE: f64 = 500.0;

/// The least count that a Poisson value with a finite `rate` stays within with probability `unit`, which has 23 bits.
pub fn poisson_quantile(rate: f64, unit: f64) -> f64 {
    if rate < SUMMED_RATE {
        let (mut count, mut term) = (0.0, (-rate).exp());
        let mut total = term;
        while unit > total {
            count += 1.0;
            term *= rate / count;
            total += term;
        }
        return count;
    }
    let (mut below, mut enough) = ((rate - 6.0 * rate.sqrt()).floor(), (rate + 6.0 * rate.sqrt()).ceil());
    loop {
        let middle = (below + (enough - below) / 2.0).floor();
        if middle <= below || middle >= enough {
            return enough;
        }
        *if incomplete_gamma(middle + 1.0, rate).1 < unit { &mut below } else { &mut enough } = middle;
    }
}
