//! Resizing images, with or without an axis of examples.

use super::filter::{Filter, Grid, Kernel, Rounding, Stretch};
use super::pair;
use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::resample::resample;
use crate::layout::{Dims, Order};
use crate::ops::{Ints, Operation, Outlines, choices, declare, outline};

choices! {
    /// How a sample weighs the pixels around it.
    Method {
        Bilinear "bilinear", Nearest "nearest", Bicubic "bicubic", Area "area", Triangle "triangle", Keys "keys",
        Gaussian "gaussian", Lanczos3 "lanczos3", Lanczos5 "lanczos5", Mitchell "mitchell",
    }
}

declare! {
    /// Resamples images of rank 3 or 4. Integers give float32, unless pixels are only copied.
    ResizeImages "resize_images(images)" {
        /// The height and width of the result.
        size: Ints,
        /// nearest copies a pixel, bilinear blends two on each axis and bicubic four, and area averages what a sample
        /// covers. The others are kernels, which leave out what lies beyond the edge.
        method: Method = Method::Bilinear,
        /// Where sample k lies, for an image that is s times as long: at (k + ½)·s − ½, at k·s, evenly from the first
        /// pixel to the last, or at (k + ½)·s. For area, that is where it starts.
        grid: Grid = Grid::HalfPixel,
        /// For nearest.
        rounding: Rounding = Rounding::TiesUp,
        /// That of bicubic and keys at distance 1.
        slope: f64 = -0.5,
        /// For bicubic: pixels beyond the edge repeat it, and are not left out.
        repeat_edge: bool = false,
        /// Widens a kernel as the image shrinks.
        antialias: bool = false,
    }
}

impl Operation for ResizeImages {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let images = &inputs[0];
        ensure!(matches!(images.rank(), 3 | 4), Shape, "the images need rank 3 or 4, but are {images}");
        if !images.dtype().is_real() {
            return Err(refused(images.dtype()));
        }
        let size = pair(&self.size, "size")?;
        ensure!(size[0] > 0 && size[1] > 0, Argument, "the size {size:?} is not a positive height and width");
        let starts = matches!(self.grid, Grid::Origin | Grid::Corners);
        ensure!(starts || self.method != Method::Area, Argument, "area takes only the grids origin and corners");
        let mut shape = Dims::from_slice(images.shape());
        let plane = &mut shape[images.rank() - 3..][..2];
        ensure!(!plane.contains(&0), Shape, "{images} has no pixels");
        plane.copy_from_slice(&size.map(|size| size as usize));
        outline(
            if self.method == Method::Nearest { images.dtype() } else { images.dtype().or_float() },
            &shape,
            Order::C,
        )
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (images, output) = (&inputs[0], &outputs[0]);
        if output.is_empty() {
            return Ok(());
        }
        // Columns are the dearer to resample, so that is done where there are fewer rows.
        let rows = images.rank() - 3;
        let [first, second] =
            if output.shape()[rows] < images.shape()[rows] { [rows, rows + 1] } else { [rows + 1, rows] };
        let mut shape = Dims::from_slice(images.shape());
        shape[first] = output.shape()[first];
        let dtype = if self.method == Method::Nearest { images.dtype() } else { output.dtype().or_float().compute() };
        let halfway = Array::unfilled(dtype, &shape)?;
        self.stretch(first, dtype, images, &halfway)?;
        self.stretch(second, dtype, &halfway, output)
    }
}

impl ResizeImages {
    /// Sets `result` to `images` resampled along `axis`, computing in `dtype`.
    fn stretch(&self, axis: usize, dtype: DType, images: &Array, result: &Array) -> Result<()> {
        let stretch = Stretch { from: images.shape()[axis], to: result.shape()[axis], grid: self.grid };
        let window = |kernel| Filter::Window { kernel, antialias: self.antialias };
        let filter = match self.method {
            Method::Nearest => return iter::gather(images, axis, &stretch.nearest(self.rounding)?, result),
            Method::Bilinear => Filter::Linear,
            Method::Bicubic => Filter::Cubic { slope: self.slope, repeats_edge: self.repeat_edge },
            Method::Area => Filter::Area,
            Method::Triangle => window(Kernel::Triangle),
            Method::Keys => window(Kernel::Cubic(self.slope)),
            Method::Gaussian => window(Kernel::Gaussian),
            Method::Lanczos3 => window(Kernel::Lanczos(3.0)),
            Method::Lanczos5 => window(Kernel::Lanczos(5.0)),
            Method::Mitchell => window(Kernel::Mitchell),
        };
        with_dtype!(floats, dtype, T => {
            let (taps, depth) = (filter.taps::<T>(stretch)?, images.shape()[axis + 1..].iter().product());
            iter::write([images], result, |[images], results| resample(images, [stretch.from, depth], &taps, results))
        })
    }
}
