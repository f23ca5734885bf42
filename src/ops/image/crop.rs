//! Resampling of boxes within images.

use super::{pair, sizes};
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, Within, ensure};
use crate::math::Number;
use crate::ops::inputs::whole_numbers;
use crate::ops::{Ints, Operation, Outlines, declare, outline};
use crate::{iter, layout, runtime};

declare! {
    /// Resamples boxes [n, 4] of (y1, x1, y2, x2), which are fractions of size − 1, each from the image with its index.
    CropAndResize "crop_and_resize(images, boxes, indices)" {
        /// The height and width of a crop.
        size: Ints,
        /// Copies the nearest pixel. If not, it is bilinear.
        nearest: bool = false,
        /// What lies beyond an image.
        outside: f64 = 0.0,
    }
}

impl Operation for CropAndResize {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [images, boxes, indices] = [0, 1, 2].map(|index| &inputs[index]);
        let depth = sizes(images)?[3];
        let fits = boxes.shape() == [indices.len(), 4];
        ensure!(fits, Shape, "the boxes need shape [n, 4] and n image indices, but are {boxes} and {indices}");
        let size = layout::sizes(&pair(&self.size, "size")?)?;
        outline(images.dtype(), &[indices.len(), size[0], size[1], depth], images.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let size = [0, 1].map(|axis| self.size[axis] as usize);
        let crop = Crop { images: &inputs[0], boxes: &inputs[1], size, nearest: self.nearest, outside: self.outside };
        let indices = whole_numbers(&inputs[2], "the indices")?;
        with_dtype!(numbers, crop.images.dtype().compute(), T => crop.run::<T>(&indices, &outputs[0]))
    }
}

/// Where a sample lies along one axis: `weight` of the way from index `low` to `high`.
#[derive(Clone, Copy)]
struct Tap {
    low: usize,
    high: usize,
    weight: f64,
}

struct Crop<'a> {
    images: &'a Array,
    boxes: &'a Array,
    /// The height and width of a crop.
    size: [usize; 2],
    nearest: bool,
    outside: f64,
}

impl Crop<'_> {
    /// Sample number `index` of a box along `axis` (0 is down, 1 across), or `None` if it lies outside the image.
    fn tap(&self, corners: &[f64; 4], axis: usize, index: usize) -> Option<Tap> {
        let from = corners[axis];
        let to = corners[axis + 2];
        let last = self.images.shape()[axis + 1] as f64 - 1.0;
        let (done, gaps) = if self.size[axis] > 1 { (index as f64, (self.size[axis] - 1) as f64) } else { (1.0, 2.0) };
        // In this form a box that ends on the image's edge has its last sample exactly there.
        let place = (from * (gaps - done) + to * done) * last / gaps;
        // A place is no more precise than its box: in float32, 0.7 * 5 is the tie 3.5.
        let place = if self.boxes.dtype() == DType::F64 { place } else { f64::from(place as f32) };
        (0.0..=last).contains(&place).then(|| {
            let place = if self.nearest { place.round() } else { place };
            Tap { low: place as usize, high: place.ceil() as usize, weight: place.fract() }
        })
    }

    fn run<T: Number>(&self, indices: &[i64], output: &Array) -> Result<()> {
        let [count, height, width, depth] = sizes(self.images)?;
        iter::check_indices(indices, count).within("the image of a box")?;
        let boxes = iter::to_vec::<f64>(self.boxes)?;
        let ([rows, columns], boxes) = (self.size, boxes.as_chunks().0);
        if output.is_empty() {
            return Ok(());
        }
        let mut across = reserved(boxes.len() * columns)?;
        across.extend(boxes.iter().flat_map(|corners| (0..columns).map(|column| self.tap(corners, 1, column))));
        let mut downs = reserved(boxes.len() * rows)?;
        downs.extend(boxes.iter().flat_map(|corners| (0..rows).map(|row| self.tap(corners, 0, row))));
        let outside = T::of(self.outside);
        iter::write([self.images], output, |[images]: [&[T]; 1], crops: &mut [T]| {
            runtime::split_mut(crops, columns * depth, 16 * columns * depth, |first, lines| {
                for (line, number) in lines.chunks_mut(columns * depth).zip(first..) {
                    let crop = number / rows;
                    let (top, down) = (indices[crop] as usize * height, downs[number]);
                    let source = |y: usize, x: usize| &images[((top + y) * width + x) * depth..][..depth];
                    for (pixel, &across) in line.chunks_mut(depth).zip(&across[crop * columns..]) {
                        match down.zip(across) {
                            Some((down, across)) => blend(source, down, across, pixel),
                            None => pixel.fill(outside),
                        }
                    }
                }
                Ok(())
            })
        })
    }
}

/// Interpolates between the four pixels that `source` has around a sample. One that lies on a pixel is copied exactly.
#[inline(always)]
fn blend<'a, T: Number>(source: impl Fn(usize, usize) -> &'a [T], y: Tap, x: Tap, pixel: &mut [T]) {
    if y.low == y.high && x.low == x.high {
        return pixel.copy_from_slice(source(y.low, x.low));
    }
    let between = |low: f64, high: f64, tap: Tap| low + (high - low) * tap.weight;
    let corners = [y.low, y.high].map(|row| (source(row, x.low), source(row, x.high)));
    for (channel, value) in pixel.iter_mut().enumerate() {
        let [top, bottom] = corners.map(|(left, right)| between(left[channel].cast(), right[channel].cast(), x));
        *value = T::of(between(top, bottom, y));
    }
}
