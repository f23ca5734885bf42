//! The loops of the random ops. Every step is rounded in the output's own type, 16-bit floats included, and nothing
//! is fused: that is what gives the numbers of ND4J's generic build.

use std::f64::consts::TAU;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::buffer::reserved;
use crate::dtype::{bf16, f16};
use crate::error::Result;
use crate::math::random::Generator;
use crate::math::trigonometry::sin_cos;
use crate::math::{Cast, Float, Number};
use crate::runtime;
use crate::simd::{Baseline, dispatch};

/// Elements of one piece of work. It divides 2³², so they have one [`Generator::for_element`].
const BLOCK: usize = 1024;

/// A floating type that random values are drawn in.
pub trait Drawn:
    Cast
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The type that its logarithms and roots are taken in.
    type Wide: Float;
    /// The greatest finite value.
    const MAX: f64;
    /// What ND4J takes for the least positive value.
    const TINY: f64;

    /// A constant.
    #[inline(always)]
    fn constant(value: f64) -> Self {
        Self::from_f64(value)
    }

    /// `function` of this value, rounded.
    #[inline(always)]
    fn through(self, function: impl Fn(Self::Wide) -> Self::Wide) -> Self {
        function(self.cast()).cast()
    }

    /// The unit value at `index`. A 16-bit float can round it up to 1.
    #[inline(always)]
    fn unit(generator: Generator, index: usize) -> Self {
        Self::from_f32(generator.unit(index as u32))
    }

    /// The value at `index` between `low` and `high`.
    #[inline(always)]
    fn uniform(generator: Generator, index: usize, low: Self, high: Self) -> Self {
        low + Self::unit(generator, index) * (high - low)
    }

    /// Box and Muller's two normal values from the unit values at `index` and `index + gap`, raised to at least `low`.
    #[inline(always)]
    fn normal_pair(generator: Generator, index: usize, gap: usize, low: Self) -> (Self, Self) {
        let unit = |index| Self::uniform(generator, index, low, Self::constant(1.0));
        let logarithm = unit(index).through(
            #[inline(always)]
            |u| u.ln::<Baseline>(),
        );
        let radius = (Self::constant(-2.0) * logarithm).through(Float::sqrt);
        let (sin, cos) = sin_cos::<Baseline, Self::Wide>((Self::constant(TAU) * unit(index.wrapping_add(gap))).cast());
        (radius * cos.cast(), radius * sin.cast())
    }
}

macro_rules! drawn {
    ($($type:ty: $wide:ty, $max:expr, $tiny:expr;)*) => {
        $(impl Drawn for $type {
            type Wide = $wide;
            const MAX: f64 = $max;
            const TINY: f64 = $tiny;
        })*
    };
}

drawn! {
    f16: f32, 65504.0, 1.0 / 16384.0;
    bf16: f32, bf16::MAX.to_f64_const(), 0.0;
    f32: f32, f32::MAX as f64, 0.0;
    f64: f64, f64::MAX, f64::MIN_POSITIVE;
}

/// Sets each element of `output` to `value` of its generator, its index, its counterpart in `input` (which may be
/// empty, and then gives 0) and its old value.
pub fn generate<Z: Drawn>(
    generator: Generator,
    output: &mut [Z],
    input: &[Z],
    cost: usize,
    value: impl Fn(Generator, usize, Z, Z) -> Z + Copy + Sync,
) -> Result<()> {
    let zeros = [Z::default(); BLOCK];
    runtime::split_mut(output, BLOCK, cost.saturating_mul(BLOCK), |first, output| {
        for (start, output) in (first * BLOCK..).step_by(BLOCK).zip(output.chunks_mut(BLOCK)) {
            generate_block(generator, start, output, if input.is_empty() { &zeros } else { &input[start..] }, value);
        }
        Ok(())
    })
}

/// [`generate`] for the block whose first element has the index `start`.
#[inline(always)]
fn generate_block<Z: Drawn>(
    generator: Generator,
    start: usize,
    output: &mut [Z],
    input: &[Z],
    value: impl Fn(Generator, usize, Z, Z) -> Z,
) {
    let generator = generator.for_element(start);
    tuned::<Z>(
        #[inline(always)]
        move || {
            for (offset, (z, &x)) in output.iter_mut().zip(input).enumerate() {
                *z = value(generator, start.wrapping_add(offset), x, *z);
            }
        },
    );
}

/// Fills `output` with standard normal values. Element `j` and element `j + ceil(n / 2)` come from one pair of draws.
pub fn normals<Z: Drawn>(generator: Generator, output: &mut [Z]) -> Result<()> {
    let half = output.len().div_ceil(2);
    let (cosines, sines) = output.split_at_mut(half);
    let mut sines = sines.chunks_mut(BLOCK);
    let mut blocks = reserved(half.div_ceil(BLOCK))?;
    blocks.extend(cosines.chunks_mut(BLOCK).map(|cosines| (cosines, sines.next().unwrap_or_default())));
    runtime::split_mut(&mut blocks, 1, 24 * BLOCK, |first, blocks| {
        let mut seconds = [Z::default(); BLOCK];
        for (start, (cosines, sines)) in (first * BLOCK..).step_by(BLOCK).zip(blocks) {
            let generator = generator.for_element(start);
            tuned::<Z>(
                #[inline(always)]
                || {
                    for (offset, (cosine, sine)) in cosines.iter_mut().zip(&mut seconds).enumerate() {
                        (*cosine, *sine) =
                            Z::normal_pair(generator, start.wrapping_add(offset), half, Z::constant(1e-5));
                    }
                },
            );
            sines.copy_from_slice(&seconds[..sines.len()]);
        }
        Ok(())
    })
}

/// Runs `work` with the best instructions, if `Z` can gain from them. The results are the same.
#[inline(always)]
fn tuned<Z: Drawn>(work: impl FnOnce()) {
    if const { size_of::<Z>() > 2 } { dispatch!(_simd => work()) } else { work() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(start: usize) -> [f32; BLOCK] {
        let mut block = [0.0; BLOCK];
        generate_block(Generator::from_seed(12345), start, &mut block, &[0.0; BLOCK], |g, i, _, _| f32::unit(g, i));
        block
    }

    #[test]
    fn a_long_draw_starts_as_stock_does_and_never_repeats() {
        let laps = [0, 1, 2, 1 << 20].map(|lap| units(lap << 32));
        assert_eq!(laps[0][..3], [0.679_350_26, 0.355_086_92, 0.842_789_3]);
        assert_eq!(units((1 << 32) - BLOCK)[BLOCK - 1], Generator::from_seed(12345).unit(u32::MAX));
        for (number, lap) in laps.iter().enumerate() {
            assert!((lap.iter().sum::<f32>() / BLOCK as f32 - 0.5).abs() < 0.05);
            for earlier in &laps[..number] {
                assert!(lap.iter().filter(|value| earlier.contains(value)).count() < 4);
            }
        }
    }
}
