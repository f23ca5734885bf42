//! Changes of colour, a pixel at a time. Hue is a fraction of a turn from red.

use crate::error::Result;
use crate::math::Float;
use crate::runtime;
use crate::simd::dispatch;

/// Time per pixel; see [`runtime::worth_splitting`].
const COST: usize = 16;

/// A function of a pixel's three channels.
#[derive(Clone, Copy)]
pub enum Change {
    /// Each channel of the result weighs the three by a row.
    Mix(&'static [[f64; 3]; 3]),
    /// One channel, which weighs the three.
    Grey([f64; 3]),
    /// From red, green and blue to hue, saturation and value.
    ToHsv,
    /// The reverse.
    FromHsv,
    /// Adds to the hue of a red, green and blue pixel.
    Hue(f64),
    /// Multiplies the saturation of a red, green and blue pixel, up to 1.
    Saturation(f64),
}

impl Change {
    /// Sets `results` to the changed `pixels`.
    pub fn apply<T: Float>(self, pixels: &[T], results: &mut [T]) -> Result<()> {
        match self {
            Self::Mix(rows) => {
                let [first, second, third] = rows.map(|row| row.map(T::of));
                map(
                    pixels,
                    results,
                    #[inline(always)]
                    move |pixel| [weighed(first, pixel), weighed(second, pixel), weighed(third, pixel)],
                )
            }
            Self::Grey(weights) => {
                let weights = weights.map(T::of);
                map(
                    pixels,
                    results,
                    #[inline(always)]
                    move |pixel| [weighed(weights, pixel)],
                )
            }
            Self::ToHsv => map(pixels, results, to_hsv),
            Self::FromHsv => map(pixels, results, from_hsv),
            Self::Hue(turn) => map(
                pixels,
                results,
                #[inline(always)]
                move |pixel| {
                    let [hue, saturation, value] = to_hsv(pixel);
                    from_hsv([hue + T::of(turn), saturation, value])
                },
            ),
            Self::Saturation(factor) => map(
                pixels,
                results,
                #[inline(always)]
                move |pixel| {
                    let [hue, saturation, value] = to_hsv(pixel);
                    from_hsv([hue, (saturation * T::of(factor)).clipped(T::ZERO, T::ONE), value])
                },
            ),
        }
    }
}

fn map<T: Float, const N: usize>(
    pixels: &[T],
    results: &mut [T],
    change: impl Fn([T; 3]) -> [T; N] + Copy + Sync,
) -> Result<()> {
    runtime::split_mut(results.as_chunks_mut().0, 1, COST, |first, results| {
        dispatch!(_simd => map_run(&pixels.as_chunks().0[first..], results, change));
        Ok(())
    })
}

#[inline(always)]
fn map_run<T: Float, const N: usize>(pixels: &[[T; 3]], results: &mut [[T; N]], change: impl Fn([T; 3]) -> [T; N]) {
    let pixels = &pixels[..results.len()];
    for k in 0..results.len() {
        results[k] = change(pixels[k]);
    }
}

#[inline(always)]
fn weighed<T: Float>(weights: [T; 3], [a, b, c]: [T; 3]) -> T {
    weights[0] * a + weights[1] * b + weights[2] * c
}

#[inline(always)]
fn to_hsv<T: Float>([red, green, blue]: [T; 3]) -> [T; 3] {
    let value = red.larger(green).larger(blue);
    let chroma = value - red.smaller(green).smaller(blue);
    // The sixth of a turn at which the strongest channel lies, and how far the others pull from it.
    let (sixth, pull) = match (value == red, value == green) {
        (true, _) => (if green < blue { T::of(6.0) } else { T::ZERO }, green - blue),
        (_, true) => (T::of(2.0), blue - red),
        _ => (T::of(4.0), red - green),
    };
    let ratio = |part: T, whole: T| if whole == T::ZERO { T::ZERO } else { part / whole };
    [(sixth + ratio(pull, chroma)) * T::of(1.0 / 6.0), ratio(chroma, value), value]
}

#[inline(always)]
fn from_hsv<T: Float>([hue, saturation, value]: [T; 3]) -> [T; 3] {
    let sixths = (hue - hue.floor()) * T::of(6.0);
    // A channel is full within a sixth of a turn of its own hue, and fades over the next sixth.
    let channel = |distance: T| value - value * saturation * (distance - T::ONE).clipped(T::ZERO, T::ONE);
    let from = |own: f64| (sixths - T::of(own)).abs();
    [channel(T::of(3.0) - from(3.0)), channel(from(2.0)), channel(from(4.0))]
}
