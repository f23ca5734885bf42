//! Resizing, an axis at a time.

use super::{axes_from, operators};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::elementwise::arithmetic::Rint;
use crate::ops::network::spatial::upsampling::Upsample;

operators! {
    "Resize" "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside extrapolation_value"
        "keep_aspect_ratio_policy mode nearest_mode" => |call| resize(call, call.node.opset < 11);
    "Upsample" "mode scales" => |call| resize(call, true);
}

const TRANSFORMATIONS: [&str; 7] = [
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
    "tf_half_pixel_for_nn",
    "tf_crop_and_resize",
];

/// What is done to one axis.
#[derive(Clone, Copy)]
struct Scaling {
    axis: usize,
    from: usize,
    to: usize,
    scale: f64,
    /// The part of it that is cropped, as fractions.
    region: [f64; 2],
}

impl Scaling {
    /// Where element number `index` of the result lies in the input.
    fn source(self, transformation: &str, index: usize) -> f64 {
        let (index, last, [start, end]) = (index as f64, self.from as f64 - 1.0, self.region);
        let (centred, fraction) = ((index + 0.5) / self.scale - 0.5, index / (self.to as f64 - 1.0));
        match (transformation, self.to) {
            ("pytorch_half_pixel" | "align_corners", 1) => 0.0,
            ("align_corners", _) => index * last / (self.to as f64 - 1.0),
            ("asymmetric", _) => index / self.scale,
            ("tf_half_pixel_for_nn", _) => centred + 0.5,
            ("tf_crop_and_resize", to) => (start + (end - start) * if to == 1 { 0.5 } else { fraction }) * last,
            ("half_pixel_symmetric", to) => centred + (self.from as f64 - to as f64 / self.scale) / 2.0,
            _ => centred,
        }
    }
}

fn scalings(call: &Call<'_>, is_early: bool) -> Result<Vec<Scaling>> {
    let x = call.x()?;
    let axes = call.ints("axes")?.map_or_else(|| axes_from(x, 0), Vec::from);
    let scales = call
        .floats("scales")?
        .map_or_else(|| call.numbers(if is_early { 1 } else { 2 }), |scales| Ok(scales.into()))?;
    let (sizes, count) = (call.numbers(3)?, axes.len());
    let region = if call.given_text("coordinate_transformation_mode")? == Some("tf_crop_and_resize") {
        call.numbers(1)?
    } else {
        vec![]
    };
    ensure!(
        [&scales, &sizes][usize::from(scales.is_empty())].len() == count,
        Shape,
        "it needs a scale or a size for each of {count} axes"
    );
    let mut scalings = Vec::new();
    for (index, &axis) in axes.iter().enumerate() {
        let (from, region) = (
            x.size(axis)?,
            if region.len() == 2 * count { [region[index], region[count + index]] } else { [0.0, 1.0] },
        );
        let (to, scale) = scales
            .get(index)
            .map_or_else(|| (sizes[index], sizes[index] / from as f64), |&scale| (from as f64 * scale, scale));
        ensure!(to >= 0.0 && (from > 0 || to == 0.0), Shape, "cannot resize an axis of {from} to {to}");
        // A scale such as 0.7 is a little less in float32.
        scalings.push(Scaling { axis: x.axis(axis)?, from, to: to as f32 as usize, scale, region });
    }
    let policy = call.word("keep_aspect_ratio_policy", &["stretch", "not_larger", "not_smaller"])?;
    if policy != "stretch" && scales.is_empty() {
        let common = scalings.iter().map(|scaling| scaling.scale).reduce(if policy == "not_larger" {
            f64::min
        } else {
            f64::max
        });
        for scaling in &mut scalings {
            scaling.scale = common.unwrap_or(1.0);
            scaling.to = (scaling.scale * scaling.from as f64 + 0.5) as usize;
        }
    }
    Ok(scalings)
}

/// Keys's kernel with the slope `a`, at a distance.
pub fn cubic(a: f64, distance: f64) -> f64 {
    match distance.abs() {
        x @ ..=1.0 => ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0,
        x @ ..2.0 => a * (((x - 5.0) * x + 8.0) * x - 4.0),
        _ => 0.0,
    }
}

/// Before opset 11 there is one way to find the source, and the nearest is the one before.
fn resize<'a>(call: &Call<'a>, is_early: bool) -> Result<Term<'a>> {
    let transformation =
        if is_early { "asymmetric" } else { call.word("coordinate_transformation_mode", &TRANSFORMATIONS)? };
    let (given, mode, mut scalings) =
        (call.x()?, call.word("mode", &["nearest", "linear", "bilinear", "cubic"])?, scalings(call, is_early)?);
    scalings.retain(|scaling| {
        scaling.from != scaling.to || (0..scaling.to).any(|index| scaling.source(transformation, index) != index as f64)
    });
    // What shrinks comes first, so that less is computed.
    scalings.sort_by(|a, b| a.scale.total_cmp(&b.scale));
    let mut x = if mode == "nearest" {
        given
    } else {
        given.cast(if given.dtype().is_float() { given.dtype().compute() } else { DType::F64 })?
    };
    let mut factors = vec![1; x.rank()];
    for &scaling in &scalings {
        let source = |index: usize| scaling.source(transformation, index);
        if mode != "nearest" {
            x = filtered(call, x, scaling, mode == "cubic", source)?;
            continue;
        }
        let rounding = call.word("nearest_mode", &["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])?;
        let nearest = |index: usize| {
            let place = match (is_early, rounding, source(index) as f32) {
                (true, _, place) if scaling.scale < 1.0 => place.ceil(),
                (true, _, place) | (_, "floor", place) => place.floor(),
                (_, "ceil", place) => place.ceil(),
                (_, "round_prefer_ceil", place) => (place + 0.5).floor(),
                (.., place) => (place - 0.5).ceil(),
            };
            (place as i64).clamp(0, scaling.from as i64 - 1)
        };
        let (places, factor) = (call.scope.table(&[scaling.to], nearest)?, scaling.to / scaling.from.max(1));
        let repeats = factor > 0
            && scaling.to == factor * scaling.from
            && (0..scaling.to).all(|index| nearest(index) == (index / factor) as i64);
        match repeats && scaling.axis >= 2 && x.rank() <= 5 {
            true => factors[scaling.axis] = factor as i64,
            false => x = x.take(places, scaling.axis as i64)?,
        }
    }
    if factors.iter().any(|&factor| factor > 1) {
        x = x.op(Upsample { factors: factors[2..].iter().copied().collect(), ..Upsample::default() }, &[])?;
    }
    for scaling in scalings.iter().filter(|_| transformation == "tf_crop_and_resize") {
        let is_inside = |index| {
            crate::dtype::Bool::from((0.0..=scaling.from as f64 - 1.0).contains(&scaling.source(transformation, index)))
        };
        x = x.when(
            call.scope.table(&[scaling.to], is_inside)?.along(scaling.axis as i64, x.rank())?,
            call.float("extrapolation_value", 0.0)?,
        )?;
    }
    if given.dtype().is_float() || mode == "nearest" { x } else { x.map(&Rint::FORMULA)? }.cast(given.dtype())
}

/// A weighted sum of the elements around each source.
fn filtered<'a>(
    call: &Call<'a>,
    x: Term<'a>,
    scaling: Scaling,
    is_cubic: bool,
    source: impl Fn(usize) -> f64,
) -> Result<Term<'a>> {
    let (slope, excludes, size) =
        (call.float("cubic_coeff_a", -0.75)?, call.flag("exclude_outside", false)?, scaling.from as i64);
    let narrowing = if call.flag("antialias", false)? && scaling.to > 0 { scaling.scale.min(1.0) } else { 1.0 };
    let reach = (if is_cubic { 2.0 } else { 1.0 } / narrowing).ceil() as usize;
    let place = |index: usize, tap: usize| (source(index).floor() as i64).saturating_add(tap as i64 + 1 - reach as i64);
    let weight = |index: usize, tap: usize| match (place(index, tap) as f64 - source(index)) * narrowing {
        _ if excludes && !(0..size).contains(&place(index, tap)) => 0.0,
        distance if is_cubic => cubic(slope, distance),
        distance => (1.0 - distance.abs()).max(0.0),
    };
    let (axis, to) = (scaling.axis as i64, scaling.to);
    let totals = call.scope.table(&[to], |index| (0..2 * reach).map(|tap| weight(index, tap)).sum::<f64>())?;
    let term = |tap: usize| {
        let weights = (call.scope.table(&[to], |index| weight(index, tap))? / totals)?.cast(x.dtype())?;
        x.take(call.scope.table(&[to], |index| place(index, tap).clamp(0, size - 1))?, axis)?
            * weights.along(axis, x.rank())?
    };
    (1..2 * reach).try_fold(term(0)?, |sum, tap| sum + term(tap)?)
}
