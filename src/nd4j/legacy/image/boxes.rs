//! Bounding boxes, which are rows of (y1, x1, y2, x2).

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::iter::store;
use crate::layout::Order;
use crate::math::Float;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

macro_rules! suppression {
    ($name:literal, $summary:literal, $rule:ident) => {
        Op::new(
            $name,
            $summary,
            |call| outline(DType::I32, &[survivors(call, Rule::$rule)?.len()], Order::C),
            |call, outputs| store(&survivors(call, Rule::$rule)?, &outputs[0]),
        )
        .inputs(2)
    };
}

pub const OPS: &[Op] = &[
    suppression!(
        "non_max_suppression",
        "(boxes [n, 4], scores [n]). The int32 indices of at most i0 boxes, best first, that score at least t1 and \
         whose intersection over union with each better one is at most t0 (0.5). Inputs 2 to 4 may stand for \
         i0, t0 and t1.",
        Inclusive
    ),
    suppression!(
        "non_max_suppression_v3",
        "As `non_max_suppression`, but a box must score above t1 and overlap below t0.",
        Strict
    ),
    suppression!(
        "non_max_suppression_overlaps",
        "As `non_max_suppression_v3`, with the overlaps [n, n] in place of the boxes.",
        Listed
    ),
    Op::new(
        "draw_bounding_boxes",
        "(images, boxes [images, n, 4] as fractions of size - 1, colours [m, channels or more]). Draws the outline of \
         each box in the next colour. Without colours it uses TensorFlow's.",
        drawing_shape,
        |call, outputs| with_dtype!(floats, call.inputs[0].dtype().compute(), T => draw::<T>(call, &outputs[0])),
    )
    .inputs(3)
    .in_place(),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// A box on a threshold is kept.
    Inclusive,
    Strict,
    /// `Strict`, with a table of overlaps.
    Listed,
}

fn intersection_over_union(a: &[f64], b: &[f64]) -> f64 {
    let span =
        |corners: &[f64], axis: usize| (corners[axis].min(corners[axis + 2]), corners[axis].max(corners[axis + 2]));
    let area = |corners: &[f64]| ((corners[2] - corners[0]) * (corners[3] - corners[1])).abs();
    let shared = |axis| (span(a, axis).1.min(span(b, axis).1) - span(a, axis).0.max(span(b, axis).0)).max(0.0);
    let intersection = shared(0) * shared(1);
    if intersection > 0.0 { intersection / (area(a) + area(b) - intersection) } else { 0.0 }
}

/// As in ND4J, values meet their thresholds in float32.
fn survivors(call: &Call<'_>, rule: Rule) -> Result<Vec<i64>> {
    let (boxes, scores) = (&call.inputs[0], &call.inputs[1]);
    let width = if rule == Rule::Listed { scores.len() } else { 4 };
    let fits = boxes.shape() == [scores.len(), width] || (boxes.is_empty() && scores.is_empty());
    ensure!(fits, Shape, "the scores {scores} call for shape [{}, {width}], not {boxes}", scores.len());
    let most = if call.inputs.len() > 2 { call.input_int(2) } else { call.int(0) }?;
    ensure!(most >= 0, Argument, "the number of boxes {most} is negative");
    let threshold = |k: usize, default| call.inputs.get(3 + k).map_or(Ok(call.float_or(k, default) as f32), iter::item);
    let (limit, least) = (threshold(0, 0.5)?, threshold(1, f64::NEG_INFINITY)?);
    ensure!(
        rule == Rule::Listed || (0.0..=1.0).contains(&limit),
        Argument,
        "the overlap {limit} is not between 0 and 1"
    );

    let below = |low: f32, high: f32| low < high || (rule == Rule::Inclusive && low == high);
    let (scores, mut order) = (iter::to_vec::<f64>(scores)?, reserved(scores.len())?);
    order.extend((0..scores.len()).filter(|&index| below(least, scores[index] as f32)));
    order.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
    iter::read(boxes, |boxes: &[f64]| {
        let row = |index: usize| &boxes[index * width..][..width];
        let overlap = |a, b| if rule == Rule::Listed { row(a)[b] } else { intersection_over_union(row(a), row(b)) };
        let mut kept = reserved(order.len())?;
        for index in order {
            if (kept.len() as i64) < most
                && kept.iter().all(|&better| below(overlap(index, better as usize) as f32, limit))
            {
                kept.push(index as i64);
            }
        }
        Ok(kept)
    })
}

/// Red, green, blue and opacity.
const PALETTE: [[f32; 4]; 10] = [
    [1.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0],
    [1.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 1.0],
    [0.5, 0.0, 0.5, 1.0],
    [0.5, 0.5, 0.0, 1.0],
    [0.5, 0.0, 0.0, 1.0],
    [0.0, 0.0, 0.5, 1.0],
    [0.0, 1.0, 1.0, 1.0],
    [1.0, 0.0, 1.0, 1.0],
];

fn colours(call: &Call<'_>) -> Result<Array> {
    match (&call.inputs[2], call.inputs[0].shape()[3]) {
        (given, _) if !given.is_empty() => Ok(given.clone()),
        (_, 1) => Array::from_slice(&[1f32], &[1, 1]),
        _ => Array::from_slice(PALETTE.as_flattened(), &[PALETTE.len(), 4]),
    }
}

fn drawing_shape(call: &Call<'_>) -> Result<Outlines> {
    let (images, boxes) = (&call.inputs[0], &call.inputs[1]);
    ensure!(images.rank() == 4, Shape, "the images need rank 4, but are {images}");
    if !images.dtype().is_float() {
        return Err(refused(images.dtype()));
    }
    let (count, depth, colours) = (images.shape()[0], images.shape()[3], colours(call)?);
    let fits = matches!(*boxes.shape(), [lists, _, 4] if lists == count);
    ensure!(fits, Shape, "the boxes need shape [{count}, n, 4], but are {boxes}");
    let fits = matches!(*colours.shape(), [_, channels] if channels >= depth);
    ensure!(fits, Shape, "the colours need shape [m, {depth} or more], but are {colours}");
    call.like_inputs(1)
}

fn draw<T: Float>(call: &Call<'_>, output: &Array) -> Result<()> {
    let (boxes, colours) = (iter::to_vec::<f32>(&call.inputs[1])?, colours(call)?);
    let ([height, width, depth], each) = ([1, 2, 3].map(|axis| output.shape()[axis]), call.inputs[1].shape()[1]);
    let [count, channels] = [0, 1].map(|axis| colours.shape()[axis]);
    iter::write([&call.inputs[0], &colours], output, |[images, palette]: [&[T]; 2], drawn: &mut [T]| {
        drawn.copy_from_slice(images);
        for (number, corners) in boxes.as_chunks::<4>().0.iter().enumerate() {
            let colour = &palette[number % each % count * channels..][..depth];
            let [top, left, bottom, right] =
                [0, 1, 2, 3].map(|k| (corners[k] * ([height, width][k % 2] - 1) as f32) as i64);
            if top > bottom || left > right {
                continue;
            }
            // Each edge is a box one pixel thick, of which only the part inside the image is drawn.
            for [rows, columns] in [
                [[top; 2], [left, right]],
                [[bottom; 2], [left, right]],
                [[top, bottom], [left; 2]],
                [[top, bottom], [right; 2]],
            ] {
                let inside = |[first, last]: [i64; 2], size: usize| first.max(0)..=last.min(size as i64 - 1);
                for row in inside(rows, height) {
                    for column in inside(columns, width) {
                        let pixel = (number / each * height + row as usize) * width + column as usize;
                        drawn[pixel * depth..][..depth].copy_from_slice(colour);
                    }
                }
            }
        }
        Ok(())
    })
}
