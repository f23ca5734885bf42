//! Resampling of boxes within images.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, Within, ensure, fail};
use crate::math::Number;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[Op::new(
    "crop_and_resize",
    "Inputs are NHWC images, boxes [n, 4] of (y1, x1, y2, x2) as fractions of size - 1, the image of each box, and \
     the result's (height, width). i0 is 0 for bilinear (the default) or 1 for nearest; t0 (0) fills the outside.",
    |call| Crop::parse(call)?.outline(),
    |call, outputs| {
        let crop = Crop::parse(call)?;
        with_dtype!(numbers, crop.images.dtype().compute(), T => crop.run::<T>(&call.input_ints(2)?, &outputs[0]))
    },
)
.inputs(4)];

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

impl<'a> Crop<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (images, boxes, indices) = (&call.inputs[0], &call.inputs[1], &call.inputs[2]);
        ensure!(images.rank() == 4, Shape, "the images need rank 4, but are {images}");
        let fits = boxes.shape() == [indices.len(), 4];
        ensure!(fits, Shape, "the boxes need shape [n, 4] and n image indices, but are {boxes} and {indices}");
        let [height, width] = call.input_shape(3)?[..] else {
            fail!(Shape, "the size must be a height and a width, but is {}", call.inputs[3]);
        };
        let method = call.int_or(0, 0);
        ensure!(matches!(method, 0 | 1), Argument, "method {method} is neither 0 (bilinear) nor 1 (nearest)");
        Ok(Self { images, boxes, size: [height, width], nearest: method == 1, outside: call.float_or(0, 0.0) })
    }

    fn outline(&self) -> Result<Outlines> {
        let shape = [self.boxes.shape()[0], self.size[0], self.size[1], self.images.shape()[3]];
        outline(self.images.dtype(), &shape, self.images.layout().order())
    }

    /// Sample number `index` of a box along `axis` (0 is down, 1 across), or `None` if it lies outside the image.
    fn tap(&self, corners: &[f64; 4], axis: usize, index: usize) -> Option<Tap> {
        let (from, to, last) = (corners[axis], corners[axis + 2], self.images.shape()[axis + 1] as f64 - 1.0);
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
        let [count, height, width, depth] = [0, 1, 2, 3].map(|axis| self.images.shape()[axis]);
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
