//! Bounding boxes, which are rows of (y1, x1, y2, x2).

use super::sizes;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::iter::store;
use crate::layout::Order;
use crate::math::Float;
use crate::ops::inputs::optional;
use crate::ops::{Operation, Outlines, declare, outline, outline_like};

declare! {
    /// The int32 indices of the boxes [n, 4], best first, that score well enough and whose intersection over union with
    /// each better one is small enough. Values meet their thresholds in float32.
    NonMaxSuppression "non_max_suppression(boxes, scores)" {
        /// The most boxes to give.
        count: usize,
        max_overlap: f64 = 0.5,
        min_score: f64 = f64::NEG_INFINITY,
        /// Drops a box that lies on a threshold.
        strict: bool = false,
        /// Takes the overlaps [n, n] in place of the boxes.
        tabulated: bool = false,
    }
    /// Draws the outline of each box in the next colour. The boxes [images, n, 4] are fractions of size − 1. The
    /// colours are [m, channels or more]; without any it uses TensorFlow's.
    DrawBoxes "draw_boxes(images, boxes, colours?)" {}
}

fn intersection_over_union(a: &[f64], b: &[f64]) -> f64 {
    let span =
        |corners: &[f64], axis: usize| (corners[axis].min(corners[axis + 2]), corners[axis].max(corners[axis + 2]));
    let area = |corners: &[f64]| ((corners[2] - corners[0]) * (corners[3] - corners[1])).abs();
    let shared = |axis| (span(a, axis).1.min(span(b, axis).1) - span(a, axis).0.max(span(b, axis).0)).max(0.0);
    let intersection = shared(0) * shared(1);
    if intersection > 0.0 { intersection / (area(a) + area(b) - intersection) } else { 0.0 }
}

impl Operation for NonMaxSuppression {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(DType::I32, &[survivors(self, &inputs[0], &inputs[1])?.len()], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        store(&survivors(self, &inputs[0], &inputs[1])?, &outputs[0])
    }
}

fn survivors(op: &NonMaxSuppression, boxes: &Array, scores: &Array) -> Result<Vec<i64>> {
    let width = if op.tabulated { scores.len() } else { 4 };
    let fits = boxes.shape() == [scores.len(), width] || (boxes.is_empty() && scores.is_empty());
    ensure!(fits, Shape, "the scores {scores} call for shape [{}, {width}], not {boxes}", scores.len());
    let (limit, least) = (op.max_overlap as f32, op.min_score as f32);
    ensure!(op.tabulated || (0.0..=1.0).contains(&limit), Argument, "the overlap {limit} is not between 0 and 1");

    let below = |low: f32, high: f32| low < high || (!op.strict && low == high);
    let (scores, mut order) = (iter::to_vec::<f64>(scores)?, reserved(scores.len())?);
    order.extend((0..scores.len()).filter(|&index| below(least, scores[index] as f32)));
    order.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
    iter::read(boxes, |boxes: &[f64]| {
        let row = |index: usize| &boxes[index * width..][..width];
        let overlap = |a, b| if op.tabulated { row(a)[b] } else { intersection_over_union(row(a), row(b)) };
        let mut kept = reserved(order.len())?;
        for index in order {
            if kept.len() < op.count && kept.iter().all(|&better| below(overlap(index, better as usize) as f32, limit))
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

fn colours(inputs: &[Array]) -> Result<Array> {
    match (optional(inputs, 2), inputs[0].shape()[3]) {
        (Some(given), _) if !given.is_empty() => Ok(given.clone()),
        (_, 1) => Array::from_slice(&[1f32], &[1, 1]),
        _ => Array::from_slice(PALETTE.as_flattened(), &[PALETTE.len(), 4]),
    }
}

impl Operation for DrawBoxes {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (images, boxes) = (&inputs[0], &inputs[1]);
        let [count, .., depth] = sizes(images)?;
        if !images.dtype().is_float() {
            return Err(refused(images.dtype()));
        }
        let fits = matches!(*boxes.shape(), [lists, _, 4] if lists == count);
        ensure!(fits, Shape, "the boxes need shape [{count}, n, 4], but are {boxes}");
        let colours = colours(inputs)?;
        let fits = matches!(*colours.shape(), [_, channels] if channels >= depth);
        ensure!(fits, Shape, "the colours need shape [m, {depth} or more], but are {colours}");
        outline_like(images, images.dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, inputs[0].dtype().compute(), T => draw::<T>(inputs, &outputs[0]))
    }
}

fn draw<T: Float>(inputs: &[Array], output: &Array) -> Result<()> {
    let (boxes, colours) = (iter::to_vec::<f32>(&inputs[1])?, colours(inputs)?);
    let [_, height, width, depth] = sizes(output)?;
    let each = inputs[1].shape()[1];
    let [count, channels] = [0, 1].map(|axis| colours.shape()[axis]);
    iter::write([&inputs[0], &colours], output, |[images, palette]: [&[T]; 2], drawn: &mut [T]| {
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
