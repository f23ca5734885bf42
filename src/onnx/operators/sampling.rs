//! Operators that read images at places which are no whole numbers.

use super::operators;
use super::windows::stated;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::elementwise::arithmetic::{Abs, Floor, FloorRest, OneMinus, ReverseSubtract, Rint};
use crate::ops::elementwise::comparison::EqualTo;
use crate::ops::elementwise::selection::{ClipByValue, Maximum, ReplaceNans};
use crate::ops::index::gather::TakeAlongAxis;
use crate::ops::reduction::{MAX, MEAN};

operators! {
    "GridSample" "align_corners mode padding_mode" => |call| grid_sample(call);
    "AffineGrid" "align_corners" => |call| affine_grid(call);
    "DeformConv" "dilations group kernel_shape offset_group pads strides" => |call| deformed(call);
    "RoiAlign" "coordinate_transformation_mode mode output_height output_width sampling_ratio spatial_scale" =>
        |call| regions(call);
}

/// The whole places along one axis that some places are read from, each with its weights.
type Taps<'a> = Vec<[Term<'a>; 2]>;

fn linear(places: Term<'_>) -> Result<Taps<'_>> {
    let before = places.map(&Floor::FORMULA)?;
    let fraction = (places - before)?;
    Ok(vec![[before, fraction.map(&OneMinus::FORMULA)?], [(before + 1.0)?, fraction]])
}

fn cubic(places: Term<'_>) -> Result<Taps<'_>> {
    const SLOPE: f64 = -0.75;
    let before = places.map(&Floor::FORMULA)?;
    let tap = |step: f64| {
        let place = (before + step)?;
        let x = (places - place)?.map(&Abs::FORMULA)?;
        let is_near = step == 0.0 || step == 1.0;
        let [first, rest @ ..] =
            if is_near { [SLOPE + 2.0, -SLOPE - 3.0, 0.0, 1.0] } else { [1.0, -5.0, 8.0, -4.0].map(|c| c * SLOPE) };
        Ok([place, rest.into_iter().try_fold(x.scope.full(x.dtype(), &[], first)?, |sum, term| (sum * x)? + term)?])
    };
    [-1.0, 0.0, 1.0, 2.0].into_iter().map(tap).collect()
}

fn clipped(places: Term<'_>, size: usize) -> Result<Term<'_>> {
    places.map_with(&ClipByValue::FORMULA, [0.0, size.saturating_sub(1) as f64])
}

/// The weighted elements at each corner. `x` is `[image, channel, spatial…]`, with zeros around it; the taps of each
/// spatial axis are `[image, point]`; and the results `[image, channel, point]`.
fn corners<'a>(x: Term<'a>, taps: &[Taps<'a>]) -> Result<Vec<Term<'a>>> {
    ensure!(
        x.rank() == taps.len() + 2 && taps.len() <= 4,
        Shape,
        "shape {:?} does not fit {} coordinates",
        x.shape(),
        taps.len()
    );
    let mut corners = vec![[x.scope.full(DType::I64, &[], 0.0)?, x.scope.full(x.dtype(), &[], 1.0)?]];
    for (taps, &size) in taps.iter().zip(&x.shape()[2..]) {
        let mut longer = Vec::new();
        for &[place, weight] in taps {
            let inside = clipped(place.zip(&ReplaceNans::FORMULA, -1.0)?, size)?;
            let (weight, index) = (weight.when(inside.zip(&EqualTo::FORMULA, place)?, 0.0)?, inside.cast(DType::I64)?);
            for &[position, product] in &corners {
                longer.push([((position * size as f64)? + index)?, (product * weight)?]);
            }
        }
        corners = longer;
    }
    let pixels = x.reshape(&[x.size(0)?, x.size(1)?, x.matrix(2)?.size(1)?])?;
    let read = |[positions, weights]: [Term<'a>; 2]| {
        pixels.op(TakeAlongAxis::default(), &[Some(positions.expand(1)?)])? * weights.expand(1)?
    };
    corners.into_iter().map(read).collect()
}

fn interpolated<'a>(x: Term<'a>, taps: &[Taps<'a>]) -> Result<Term<'a>> {
    let corners = corners(x, taps)?;
    corners[1..].iter().try_fold(corners[0], |sum, &corner| sum + corner)
}

fn grid_sample<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let ([given, grid], aligns) = (call.first()?, call.flag("align_corners", false)?);
    let mode = call.word("mode", &["linear", "bilinear", "nearest", "cubic", "bicubic"])?;
    let padding = call.word("padding_mode", &["zeros", "border", "reflection"])?;
    let (x, axes) = (given.cast(if given.dtype().fits_single() { DType::F32 } else { DType::F64 })?, grid.size(-1)?);
    let taps = |axis: usize| {
        let size = x.size(axis as i64 + 2)?;
        // Where -1 lies, and how far from there 1 does.
        let (low, span) = if aligns { (0.0, size as f64 - 1.0) } else { (-0.5, size as f64) };
        let within = |places: Term<'a>| match padding {
            "reflection" if span > 0.0 => {
                let folded = ((places - low)?.zip(&FloorRest::FORMULA, 2.0 * span)? - span)?.map(&Abs::FORMULA)?;
                clipped(folded.zip(&ReverseSubtract::FORMULA, span + low)?, size)
            }
            "zeros" => Ok(places),
            _ => clipped(places, size),
        };
        let places = (((grid.pick(-1, axes - 1 - axis)?.matrix(1)?.cast(x.dtype())? + 1.0)? * (span / 2.0))? + low)?;
        match mode {
            "nearest" => Ok(vec![[within(places)?.map(&Rint::FORMULA)?, call.scope.full(x.dtype(), &[], 1.0)?]]),
            "linear" | "bilinear" => linear(within(places)?),
            _ => cubic(places)?.into_iter().map(|[place, weight]| Ok([within(place)?, weight])).collect(),
        }
    };
    let y = interpolated(x, &(0..axes).map(taps).collect::<Result<Vec<_>>>()?)?;
    y.reshape(&[&x.shape()[..2], grid.shape().get(1..grid.rank() - 1).unwrap_or_default()].concat())?
        .cast(given.dtype())
}

fn affine_grid<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let (theta, shape, aligns) = (call.x()?, call.shape(1)?, call.flag("align_corners", false)?);
    let sizes = shape.get(2..).unwrap_or_default();
    let mut columns = vec![call.scope.full(DType::F64, sizes, 1.0)?];
    for (axis, &size) in (0..).zip(sizes) {
        let place = |k: usize| if aligns { 2.0 * k as f64 / (size.max(2) - 1) as f64 }
            else { (2 * k + 1) as f64 / size as f64 } - 1.0;
        columns.insert(0, call.scope.table(&[size], place)?.along(axis, sizes.len())?.broadcast(sizes)?);
    }
    let points = call.scope.stack(&columns, -1)?.matrix(sizes.len())?.cast(theta.dtype())?;
    points.matmul(theta.move_axis(-1, -2)?)?.reshape(&[&[theta.size(0)?], sizes, &[sizes.len()]].concat())
}

fn deformed<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let [x, weights, offsets] = call.first()?;
    let (shape, kernel, sizes) = (x.shape(), weights.shape(), offsets.shape());
    ensure!(
        shape.len() > 2 && kernel.len() == shape.len() && sizes.len() == shape.len(),
        Shape,
        "its inputs differ in rank"
    );
    let (groups, parts) = (call.count("group", Some(1))?.max(1), call.count("offset_group", Some(1))?.max(1));
    let ([images, channels], axes) = ([shape[0], shape[1]], shape.len() - 2);
    let (taps, points) = (weights.matrix(2)?.size(1)?, offsets.matrix(2)?.size(1)?);
    let offsets = offsets.reshape(&[images.saturating_mul(parts), taps, axes, points])?;
    let index = |flat: usize, sizes: &[usize], axis: usize| {
        (flat / sizes[axis + 3..].iter().product::<usize>() % sizes[axis + 2]) as i64
    };
    let mut each = Vec::new();
    for (axis, window) in stated(call, &kernel[2..])?.into_iter().enumerate() {
        let place = |k: usize| {
            index(k / points, &kernel, axis) * window.dilation + index(k % points, &sizes, axis) * window.stride
                - window.pads[0]
        };
        each.push(linear((offsets.pick(2, axis)? + call.scope.table(&[taps, points], place)?)?.matrix(1)?)?);
    }
    let mut columns = interpolated(x.reshape(&[&[images * parts, channels / parts], &shape[2..]].concat())?, &each)?;
    if let Some(mask) = call.optional(4) {
        columns = (columns * mask.reshape(&[images * parts, 1, taps * points])?)?;
    }
    let depth = channels / groups * taps;
    let y = weights
        .reshape(&[groups, kernel[0] / groups, depth])?
        .matmul(columns.reshape(&[images, groups, depth, points])?)?;
    let y = y.reshape(&[&[images, kernel[0]], &sizes[2..]].concat())?;
    call.optional(3).map_or(Ok(y), |bias| y + bias.along(1, y.rank())?)
}

/// Each bin of each region is the mean, or the greatest, of a grid of samples.
fn regions<'a>(call: &Call<'a>) -> Result<Term<'a>> {
    let (x, boxes, images) = (call.x()?, call.numbers(1)?, call.input(2)?.ints()?);
    let [_, channels, height, width] = x.sizes()?;
    ensure!(boxes.len() == 4 * images.len(), Shape, "each region needs four numbers and an image");
    let bins = [call.count("output_height", Some(1))?, call.count("output_width", Some(1))?];
    let (scale, ratio, is_mean) = (
        call.float("spatial_scale", 1.0)?,
        call.count("sampling_ratio", Some(0))?,
        call.word("mode", &["avg", "max"])? == "avg",
    );
    let is_centred = call.node.opset >= 16
        && call.word("coordinate_transformation_mode", &["half_pixel", "output_half_pixel"])? == "half_pixel";
    let mut pooled = vec![call.scope.full(x.dtype(), &[0, channels, bins[0], bins[1]], 0.0)?];
    for (corners_of, &image) in boxes.chunks(4).zip(&images) {
        let [start, end] = [[corners_of[1], corners_of[0]], [corners_of[3], corners_of[2]]];
        let steps = [0, 1].map(|axis| {
            ((end[axis] - start[axis]) * scale).max(if is_centred { f64::MIN } else { 1.0 }) / bins[axis] as f64
        });
        let samples = steps.map(|step| if ratio > 0 { ratio } else { (step.ceil() as usize).max(1) });
        let grid = [bins[0], samples[0], bins[1], samples[1]];
        let taps = |axis: usize| {
            let (size, shape) = ([height, width][axis], &grid[2 * axis..][..2]);
            let place = |k: usize| match start[axis] * scale - if is_centred { 0.5 } else { 0.0 }
                + (k as f64 + 0.5) * steps[axis] / samples[axis] as f64
            {
                place if place < -1.0 || place > size as f64 => -2.0,
                place => place.min(size as f64 - 1.0).max(0.0),
            };
            let places = call.scope.table(shape, place)?.cast(x.dtype())?;
            linear(if axis == 0 { places.expand(-1)?.expand(-1)? } else { places }.broadcast(&grid)?.matrix(0)?)
        };
        let (image, taps) = (x.narrow(0, usize::try_from(image).unwrap_or(usize::MAX), 1)?, [taps(0)?, taps(1)?]);
        let (values, reducer) = match is_mean {
            true => (interpolated(image, &taps)?, MEAN),
            false => corners(image, &taps)
                .and_then(|all| Ok((all[1..].iter().try_fold(all[0], |a, &b| a.zip(&Maximum::FORMULA, b))?, MAX)))?,
        };
        pooled.push(values.reshape(&[&[1, channels], &grid[..]].concat())?.reduce(reducer, &[3, 5], false)?);
    }
    call.scope.concat(&pooled, 0)
}
