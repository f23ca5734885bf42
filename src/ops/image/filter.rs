//! Which pixels a resized pixel is made from, along one axis.
//!
//! Places are computed in `f32`, as TensorFlow does: that decides which side of an edge a sample falls on.

use std::f64::consts::PI;

use crate::buffer::reserved;
use crate::error::Result;
use crate::kernels::resample::Taps;
use crate::math::Float;
use crate::ops::choices;

choices! {
    /// Where sample `k` lies, in pixels of the source, which is `scale` times as long.
    Grid {
        /// `(k + ½) · scale − ½`: the centres of pixels match.
        HalfPixel "half_pixel",
        /// `k · scale`.
        Origin "origin",
        /// As `Origin`, with the scale that puts the last sample on the last pixel.
        Corners "corners",
        /// `(k + ½) · scale`, which is `HalfPixel` for a place that is rounded down.
        Centre "centre",
    }
    /// Which pixel a place between two gets.
    Rounding { TiesUp "ties_up", TiesDown "ties_down", Down "down", Up "up" }
}

/// One axis of a resize.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub from: usize,
    pub to: usize,
    pub grid: Grid,
}

impl Stretch {
    fn scale(self) -> f32 {
        let ends = usize::from(self.grid == Grid::Corners && self.to > 1);
        (self.from - ends) as f32 / (self.to - ends) as f32
    }

    fn place(self, sample: usize) -> f32 {
        match self.grid {
            Grid::Origin | Grid::Corners => sample as f32 * self.scale(),
            Grid::HalfPixel => (sample as f32 + 0.5) * self.scale() - 0.5,
            Grid::Centre => (sample as f32 + 0.5) * self.scale(),
        }
    }

    fn clamped(self, pixel: i64) -> i64 {
        pixel.clamp(0, self.from as i64 - 1)
    }

    /// The pixel that each sample gets.
    pub fn nearest(self, rounding: Rounding) -> Result<Vec<i64>> {
        let round: fn(f32) -> f32 = match rounding {
            Rounding::TiesUp => f32::round,
            Rounding::TiesDown => |place| (place - 0.5).ceil(),
            Rounding::Down => f32::floor,
            Rounding::Up => f32::ceil,
        };
        let mut pixels = reserved(self.to)?;
        pixels.extend((0..self.to).map(|sample| self.clamped(round(self.place(sample)) as i64)));
        Ok(pixels)
    }
}

/// A weight as a function of the distance from a sample.
#[derive(Clone, Copy)]
pub enum Kernel {
    Triangle,
    /// Keys' cubic with this slope at distance 1.
    Cubic(f64),
    Mitchell,
    /// Lanczos' window with this many lobes.
    Lanczos(f64),
    /// A normal curve with deviation ½, cut off at three deviations.
    Gaussian,
}

impl Kernel {
    fn radius(self) -> f64 {
        match self {
            Self::Triangle => 1.0,
            Self::Gaussian => 1.5,
            Self::Cubic(_) | Self::Mitchell => 2.0,
            Self::Lanczos(lobes) => lobes,
        }
    }

    fn weight(self, distance: f64) -> f64 {
        let (x, sinc) = (distance.abs(), |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) });
        match self {
            _ if x >= self.radius() => 0.0,
            Self::Triangle => 1.0 - x,
            Self::Cubic(slope) if x < 1.0 => (1.0 - x) * (1.0 + x - (slope + 2.0) * x * x),
            Self::Cubic(slope) => slope * (x - 1.0) * (x - 2.0).powi(2),
            Self::Mitchell if x < 1.0 => (21.0 * x.powi(3) - 36.0 * x * x + 16.0) / 18.0,
            Self::Mitchell => (8.0 - 7.0 * x) * (x - 2.0).powi(2) / 18.0,
            Self::Lanczos(lobes) => sinc(x) * sinc(x / lobes),
            Self::Gaussian => (-2.0 * x * x).exp(),
        }
    }
}

/// How a sample weighs the pixels around it.
#[derive(Clone, Copy)]
pub enum Filter {
    /// By a kernel. Pixels beyond the edge are left out; to antialias, the kernel widens as the image shrinks.
    Window { kernel: Kernel, antialias: bool },
    /// Linearly, between the two nearest pixels.
    Linear,
    /// By a cubic, at a place rounded to 1/1024 of a pixel. Pixels beyond the edge repeat it, or are left out.
    Cubic { slope: f64, repeats_edge: bool },
    /// By how much of each lies between this sample and the next.
    Area,
}

impl Filter {
    pub fn taps<T: Float>(self, stretch: Stretch) -> Result<Taps<T>> {
        let scale = f64::from(stretch.scale());
        let (kernel, widening, repeats_edge) = match self {
            Self::Window { kernel, antialias } => (kernel, if antialias { scale.max(1.0) } else { 1.0 }, false),
            Self::Linear => (Kernel::Triangle, 1.0, true),
            Self::Cubic { slope, repeats_edge } => (Kernel::Cubic(slope), 1.0, repeats_edge),
            Self::Area => return area_taps(stretch),
        };
        let reach = kernel.radius() * widening;
        Taps::new(stretch.to, 2 * reach as usize + 2, |sample| {
            let place = f64::from(stretch.place(sample));
            let place =
                if matches!(self, Self::Cubic { .. }) { (place * 1024.0 + 0.5).floor() / 1024.0 } else { place };
            ((place - reach).ceil() as i64..=(place + reach).floor() as i64)
                .filter(move |&pixel| repeats_edge || stretch.clamped(pixel) == pixel)
                .map(move |pixel| (stretch.clamped(pixel) as usize, kernel.weight((pixel as f64 - place) / widening)))
        })
    }
}

fn area_taps<T: Float>(stretch: Stretch) -> Result<Taps<T>> {
    Taps::new(stretch.to, stretch.scale() as usize + 3, |sample| {
        let [start, end] = [sample, sample + 1].map(|sample| f64::from(stretch.place(sample)));
        // A sample without extent takes the pixel that it lies in.
        let end = end.max(start.next_up());
        (start as i64..end.ceil() as i64)
            .map(move |pixel| (stretch.clamped(pixel) as usize, end.min(pixel as f64 + 1.0) - start.max(pixel as f64)))
    })
}
