//! Fourier transforms, windows and noise.

use std::f64::consts::TAU;

use super::operators;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::layout;
use crate::math::random::Generator;
use crate::onnx::attributes::missing;
use crate::onnx::call::Call;
use crate::ops::sampling::distributions::{RandomNormal, RandomUniform};

/// A transform is a product with a matrix, and so no longer than this.
const LONGEST: usize = 8192;

operators! {
    "BlackmanWindow" "output_datatype periodic" => |call| window(call, [0.42, 0.5, 0.08]);
    "HammingWindow" "output_datatype periodic" => |call| window(call, [25.0 / 46.0, 21.0 / 46.0, 0.0]);
    "HannWindow" "output_datatype periodic" => |call| window(call, [0.5, 0.5, 0.0]);
    "MelWeightMatrix" "output_datatype" => |call| mel(call);
    "DFT" "axis inverse onesided" => |call| {
        let x = call.x()?;
        let axis = x.axis(call.item(2)?
            .map_or(call.int("axis", if call.node.opset < 20 { 1 } else { -2 }), Ok)?)? as i64;
        let length = call.optional(1).map(|_| call.size(1)).transpose()?;
        transform(x.move_axis(axis, -2)?, length, call.flag("inverse", false)?, call.flag("onesided", false)?)?
            .move_axis(-2, axis)
    };
    "STFT" "onesided" => |call| {
        let (x, step, weights) = (call.x()?, call.size(1)?.max(1), call.optional(2));
        let x = if x.rank() == 2 { x.expand(-1)? } else { x };
        let length = if call.optional(3).is_some() { call.size(3)? }
            else { weights.map_or(x.size(1), |weights| weights.size(0))? };
        let count = x.size(1)?.checked_sub(length).map_or(0, |room| room / step + 1);
        let frames = x.take(call.scope.table(&[count, length], |k| (k / length * step + k % length) as i64)?, 1)?;
        transform(weights.map_or(Ok(frames), |weights| frames * weights.expand(-1)?)?, None, false,
            call.flag("onesided", true)?)
    };
    "RandomNormal" "dtype mean scale seed shape" => |call| noise(call, true);
    "RandomNormalLike" "dtype mean scale seed" => |call| noise(call, true);
    "RandomUniform" "dtype high low seed shape" => |call| noise(call, false);
    "RandomUniformLike" "dtype high low seed" => |call| noise(call, false);
}

/// A sum of cosines.
fn window<'a>(call: &Call<'a>, [a, b, c]: [f64; 3]) -> Result<Term<'a>> {
    let size = call.size(0)?;
    let step = TAU / (size as f64 - if call.flag("periodic", true)? { 0.0 } else { 1.0 });
    let values = call.scope.table(&[size], |k| a - b * (step * k as f64).cos() + c * (2.0 * step * k as f64).cos())?;
    values.cast(call.dtype("output_datatype", DType::F32)?)
}

/// Triangles that are evenly spaced in pitch.
fn mel<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let (bins, length, rate) = (call.size(0)?, call.size(1)?, call.input(2)?.item::<f64>()?);
    let [low, high] = [call.input(3)?.item::<f64>()?, call.input(4)?.item()?].map(|hertz| (hertz / 700.0).ln_1p());
    let edge = |k: usize| {
        ((length + 1) as f64 * 700.0 * (low + (high - low) * k as f64 / (bins + 2) as f64).exp_m1() / rate).floor()
    };
    let weight = |k: usize| match ((k / bins) as f64, [0, 1, 2].map(|step| edge(k % bins + step))) {
        (line, [_, peak, _]) if line == peak => 1.0,
        (line, [start, peak, end]) => {
            if line < peak { (line - start) / (peak - start) } else { (end - line) / (end - peak) }.max(0.0)
        }
    };
    call.scope.table(&[length / 2 + 1, bins], weight)?.cast(call.dtype("output_datatype", DType::F32)?)
}

/// `x` is `[…, sample, part]`, with one part if it is real. The inverse of one side of a spectrum is real.
fn transform(x: Term<'_>, length: Option<usize>, is_inverse: bool, is_one_sided: bool) -> Result<Term<'_>> {
    let (given, parts, is_real) = (x.size(-2)?, x.size(-1)?, is_inverse && is_one_sided);
    let length = length.unwrap_or(if is_real { 2 * given.saturating_sub(1) } else { given });
    ensure!((1..=LONGEST).contains(&length), Unsupported, "a transform may have 1 to {LONGEST} points, not {length}");
    ensure!(parts == 1 || parts == 2, Shape, "the last axis holds a real part and perhaps an imaginary one");
    let side = length / 2 + 1;
    let (taken, lines) =
        (given.min(if is_real { side } else { length }), if is_one_sided && !is_inverse { side } else { length });
    let results = if is_real { 1 } else { 2 };
    let turns: Vec<_> =
        (0..length).map(|k| (if is_inverse { TAU } else { -TAU } * k as f64 / length as f64).sin_cos()).collect();
    let entry = |k: usize| {
        let (row, column) = (k / (lines * results), k % (lines * results));
        let (sample, (sin, cos)) = (row / parts, turns[row / parts * (column / results) % length]);
        let copies = if is_real && sample > 0 && 2 * sample < length { 2.0 } else { 1.0 };
        [[cos, sin], [-sin, cos]][row % parts][column % results] * if is_inverse { copies / length as f64 } else { 1.0 }
    };
    let (leading, matrix) = (x.shape(), x.scope.table(&[taken * parts, lines * results], entry)?);
    let y = x.narrow(-2, 0, taken)?.matrix(x.rank() - 2)?.cast(DType::F64)?.matmul(matrix)?;
    y.reshape(&[&leading[..leading.len() - 2], &[lines, results]].concat())?.cast(x.dtype())
}

/// With a seed, each run draws the same values.
fn noise<'a>(call: &Call<'a>, is_normal: bool) -> Result<Vec<Term<'a>>> {
    let like = call.optional(0);
    let shape = like
        .map_or_else(|| layout::sizes(call.ints("shape")?.ok_or_else(|| missing("shape"))?), |like| Ok(like.shape()))?;
    let (shape, dtype) =
        (shape.iter().map(|&size| size as i64).collect(), call.dtype("dtype", like.map_or(DType::F32, Term::dtype))?);
    let seed = call.given_float("seed")?.map(|seed| Generator::from_seed(seed.to_bits() as i64 | 1));
    ensure!(seed.is_some() || call.scope.is_eager(), Unsupported, "each run draws anew");
    let seed = seed.unwrap_or_else(Generator::fresh);
    match is_normal {
        true => call.scope.apply(
            RandomNormal { shape, mean: call.float("mean", 0.0)?, deviation: call.float("scale", 1.0)?, dtype, seed },
            &[],
        ),
        false => call.scope.apply(
            RandomUniform { shape, low: call.float("low", 0.0)?, high: call.float("high", 1.0)?, dtype, seed },
            &[],
        ),
    }
}
