//! Resizing images, with or without an axis of examples. The ops are TensorFlow's, old and new.

use super::filter::{Filter, Grid, Kernel, Stretch};
use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure, error, fail};
use crate::iter;
use crate::kernels::resample::resample;
use crate::layout::{Dims, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

macro_rules! resize {
    ($name:literal, $summary:literal, $parse:expr) => {
        Op::new($name, $summary, |call| $parse(call)?.outline(), |call, outputs| $parse(call)?.run(&outputs[0]))
    };
}

pub const OPS: &[Op] = &[
    resize!(
        "resize_bilinear",
        "Resizes images to the (height, width) in input 1, or else i0 and i1. b0 aligns the corner pixels, and b1 the \
         centres of pixels. Integers give float32.",
        Resize::bilinear
    )
    .ints(-2),
    resize!(
        "resize_nearest_neighbor",
        "As `resize_bilinear`, copying the nearest pixel in its dtype.",
        Resize::nearest
    )
    .ints(-2),
    resize!("resize_bicubic", "As `resize_bilinear`, with a cubic over four pixels. Gives float32.", Resize::bicubic)
        .inputs(2),
    resize!(
        "resize_area",
        "As `resize_bilinear` without b1, averaging what a pixel covers. Gives float32.",
        Resize::area
    )
    .ints(-2),
    resize!(
        "resize_images",
        "One of the four `resize_` ops, giving float32. The method follows the size, as input 2 or an integer: \
         0 bilinear, 1 nearest, 2 bicubic, 3 area. b0 aligns the corners; b1 takes the width from the aspect ratio.",
        Resize::chosen
    ),
    resize!(
        "image_resize",
        "Resizes to the size in input 1 by method i0: 0 bilinear, 1 nearest, 2 bicubic with slope t0 (-0.5), 3 area, \
         4 Gaussian, 5 and 6 Lanczos, 7 Mitchell. b0 takes the width from the aspect ratio, and b1 antialiases. For \
         methods 1 and 2, i1 is the grid (0 origin, 1 half-pixel, 2 centre), i2 the rounding (0 down, 1 and 2 nearest \
         with ties down and up, 3 up), and a false b2 repeats the edge. Gives float32, except by method 1.",
        Resize::general
    )
    .inputs(2)
    .floats(-2)
    .ints(-2),
];

#[derive(Clone, Copy)]
enum Method {
    /// Copies the pixel that this function rounds a place to.
    Nearest(fn(f32) -> f32),
    Blend(Filter),
}

const ROUNDINGS: [fn(f32) -> f32; 4] = [f32::floor, |place| (place - 0.5).ceil(), f32::round, f32::ceil];

struct Resize<'a> {
    images: &'a Array,
    /// The height and width of the result.
    size: [usize; 2],
    grid: Grid,
    method: Method,
    dtype: DType,
}

impl<'a> Resize<'a> {
    /// A bilinear resize to float32, on the grid that b0 and b1 choose.
    fn parse(call: &Call<'a>) -> Result<Self> {
        let images = &call.inputs[0];
        ensure!(matches!(images.rank(), 3 | 4), Shape, "the images need rank 3 or 4, but are {images}");
        if !images.dtype().is_real() {
            return Err(refused(images.dtype()));
        }
        let size = match call.inputs.len() {
            1 => vec![call.int(0)?, call.int(1)?],
            _ => call.input_list(1)?,
        };
        let [height @ (1..), width @ (1..)] = size[..] else {
            fail!(Argument, "the size {size:?} is not a positive height and width");
        };
        let grid = match (call.bool_or(0, false), call.bool_or(1, false)) {
            (false, false) => Grid::Origin,
            (true, false) => Grid::Corners,
            (false, true) => Grid::HalfPixel,
            (true, true) => fail!(Argument, "b0 and b1 cannot align both the corners and the centres"),
        };
        let size = [height as usize, width as usize];
        let resize = Self { images, size, grid, method: Method::Blend(Filter::Linear), dtype: DType::F32 };
        ensure!(!resize.source()[..2].contains(&0), Shape, "{images} has no pixels");
        Ok(resize)
    }

    fn bilinear(call: &Call<'a>) -> Result<Self> {
        Ok(Self { dtype: call.inputs[0].dtype().or_float(), ..Self::parse(call)? })
    }

    fn nearest(call: &Call<'a>) -> Result<Self> {
        let resize = Self::parse(call)?;
        let (grid, round): (_, fn(f32) -> f32) = match resize.grid {
            Grid::Corners => (Grid::Corners, f32::round),
            Grid::HalfPixel => (Grid::Centre, f32::floor),
            grid => (grid, f32::floor),
        };
        Ok(Self { grid, method: Method::Nearest(round), dtype: resize.images.dtype(), ..resize })
    }

    fn bicubic(call: &Call<'a>) -> Result<Self> {
        let resize = Self::parse(call)?;
        let filter = match resize.grid {
            Grid::HalfPixel => Filter::Cubic { slope: -0.5, repeats_edge: false },
            _ => Filter::Cubic { slope: -0.75, repeats_edge: true },
        };
        Ok(Self { method: Method::Blend(filter), ..resize })
    }

    fn area(call: &Call<'a>) -> Result<Self> {
        Ok(Self { method: Method::Blend(Filter::Area), ..Self::parse(&Call { bools: first(call.bools), ..*call })? })
    }

    fn chosen(call: &Call<'a>) -> Result<Self> {
        let method = match call.inputs.len() {
            1 => call.int_or(2, 0),
            2 => call.int_or(0, 0),
            _ => call.input_int(2)?,
        };
        let parse = *[Self::bilinear, Self::nearest, Self::bicubic, Self::area]
            .get(method as usize)
            .ok_or_else(|| error!(Argument, "method {method} is not between 0 and 3"))?;
        let resize = parse(&Call { bools: first(call.bools), ..*call })?;
        Ok(Self { dtype: DType::F32, ..resize.keeping_aspect(call.bool_or(1, false)) })
    }

    fn general(call: &Call<'a>) -> Result<Self> {
        let resize = Self::parse(&Call { bools: &[], ..*call })?.keeping_aspect(call.bool_or(0, false));
        let (number, slope) = (call.int_or(0, 0), call.float_or(0, -0.5));
        let (antialias, repeats_edge) = (call.bool_or(1, false), !call.bool_or(2, true));
        let grid = match call.int_or(1, if number == 1 { 2 } else { 1 }) {
            0 => Grid::Origin,
            1 => Grid::HalfPixel,
            2 => Grid::Centre,
            grid => fail!(Argument, "grid {grid} is not between 0 and 2"),
        };
        let kernel = match number {
            0 => Kernel::Triangle,
            1 => {
                let rounding = call.int_or(2, 0);
                let round = ROUNDINGS.get(rounding as usize);
                let round = round.ok_or_else(|| error!(Argument, "rounding {rounding} is not between 0 and 3"))?;
                return Ok(Self { grid, method: Method::Nearest(*round), dtype: resize.images.dtype(), ..resize });
            }
            2 if !antialias => {
                return Ok(Self { grid, method: Method::Blend(Filter::Cubic { slope, repeats_edge }), ..resize });
            }
            2 => Kernel::Cubic(slope),
            3 => return Ok(Self { method: Method::Blend(Filter::Area), ..resize }),
            4 => Kernel::Gaussian,
            5 => Kernel::Lanczos(3.0),
            6 => Kernel::Lanczos(5.0),
            7 => Kernel::Mitchell,
            _ => fail!(Argument, "method {number} is not between 0 and 7"),
        };
        let fits = grid == Grid::HalfPixel && !repeats_edge;
        ensure!(fits, Argument, "with these arguments method {number} takes only grid 1, and a true b2");
        Ok(Self { grid, method: Method::Blend(Filter::Window { kernel, antialias }), ..resize })
    }

    fn keeping_aspect(mut self, wanted: bool) -> Self {
        if wanted {
            let [height, width, _] = self.source();
            self.size[1] = self.size[0].saturating_mul(width).div_ceil(height);
        }
        self
    }

    /// The axis of the rows.
    fn rows(&self) -> usize {
        self.images.rank() - 3
    }

    /// The height, width and depth of an input image.
    fn source(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.images.shape()[self.rows() + axis])
    }

    fn outline(&self) -> Result<Outlines> {
        let mut shape = Dims::from_slice(self.images.shape());
        shape[self.rows()..][..2].copy_from_slice(&self.size);
        outline(self.dtype, &shape, Order::C)
    }

    fn run(&self, output: &Array) -> Result<()> {
        if output.is_empty() {
            return Ok(());
        }
        // Columns are the dearer to resample, so that is done where there are fewer rows.
        let [first, second] = if self.size[0] < self.source()[0] { [0, 1] } else { [1, 0] };
        let mut shape = Dims::from_slice(self.images.shape());
        shape[self.rows() + first] = self.size[first];
        let dtype = match self.method {
            Method::Nearest(_) => self.images.dtype(),
            Method::Blend(_) => output.dtype().or_float().compute(),
        };
        let halfway = Array::unfilled(dtype, &shape)?;
        self.stretch(self.rows() + first, dtype, self.images, &halfway)?;
        self.stretch(self.rows() + second, dtype, &halfway, output)
    }

    /// Sets `result` to `images` resampled along `axis`, computing in `dtype`.
    fn stretch(&self, axis: usize, dtype: DType, images: &Array, result: &Array) -> Result<()> {
        let stretch = Stretch { from: images.shape()[axis], to: result.shape()[axis], grid: self.grid };
        match self.method {
            Method::Nearest(round) => iter::gather(images, axis, &stretch.nearest(round)?, result),
            Method::Blend(filter) => with_dtype!(floats, dtype, T => {
                let (taps, depth) = (filter.taps::<T>(stretch)?, images.shape()[axis + 1..].iter().product());
                iter::write([images], result, |[images], results| resample(images, [stretch.from, depth], &taps, results))
            }),
        }
    }
}

/// b0 alone, for ops whose b1 is not about the grid.
fn first(bools: &[bool]) -> &[bool] {
    &bools[..bools.len().min(1)]
}
