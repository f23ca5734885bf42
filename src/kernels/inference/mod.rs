//! The kernels of planned models: float32, with the channels last in memory and the weights packed beforehand.
//!
//! Each is made for given shapes, and checks that the arrays of a run have them.

#![allow(clippy::needless_range_loop, reason = "arrays of registers stay in registers only if plainly indexed")]

pub mod attention;
pub mod chain;
pub mod channelwise;
pub mod convolution;
mod finish;
pub mod lstm;
pub mod quantised;
mod room;
pub mod winograd;

pub use finish::Finish;

use super::spatial::{Window, Windows};
use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure};

/// The sizes of a layer that slides over images. A plain product has one tap, and its rows for pixels.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// The size of the batch.
    pub images: usize,
    /// Along the depth, the height and the width.
    pub windows: Windows,
    /// Those of the input.
    pub channels: usize,
    /// Those of the output.
    pub filters: usize,
}

impl Geometry {
    /// That of a plain product.
    pub fn dense(rows: usize, channels: usize, filters: usize) -> Self {
        let windows = [Window::UNIT, Window::UNIT, Window { input: rows, output: rows, ..Window::UNIT }];
        Self { images: 1, windows, channels, filters }
    }

    /// The pixels of all inputs.
    pub fn inputs(&self) -> usize {
        self.images * self.windows.iter().map(|window| window.input).product::<usize>()
    }

    /// The pixels of all outputs.
    pub fn outputs(&self) -> usize {
        self.images * self.windows.iter().map(|window| window.output).product::<usize>()
    }

    /// The taps of a window.
    pub fn taps(&self) -> usize {
        self.windows.iter().map(|window| window.kernel).product()
    }

    /// Whether a table with an entry for each filter, tap or output along the width is small.
    pub fn is_modest(&self) -> bool {
        [self.channels, self.filters, self.taps(), self.windows[2].output].iter().all(|&size| size <= 1 << 22)
    }

    /// How far the windows reach before and past the input, along each axis.
    pub fn overhang(&self) -> [[usize; 2]; 3] {
        self.windows.map(|window| {
            let past = window.index(window.output - 1, window.kernel - 1) + 1 - window.input as isize;
            [window.before.max(0) as usize, past.max(0) as usize]
        })
    }

    /// The same layer over an input that has been padded by the [`overhang`](Self::overhang).
    pub fn padded(mut self) -> Self {
        for ([before, past], window) in self.overhang().into_iter().zip(&mut self.windows) {
            window.input += before + past;
            window.before -= before as isize;
        }
        self
    }

    /// The addresses of the operands, once they are known to be that large. The residual may be null, or `y` itself.
    fn operands(&self, x: &Array, residual: Option<&Array>, y: &Array) -> Result<Operands> {
        let len = self.outputs() * self.filters;
        let apart = x.aliasing(y) == Aliasing::Disjoint;
        ensure!(apart && residual.is_none_or(|r| r.aliasing(y) != Aliasing::Overlapping), Internal, "operands overlap");
        Ok(Operands {
            x: block(x, self.inputs() * self.channels)?,
            residual: residual.map_or(Ok(std::ptr::null_mut()), |residual| block(residual, len))?,
            y: block(y, len)?,
        })
    }
}

#[derive(Clone, Copy)]
struct Operands {
    x: *const f32,
    residual: *const f32,
    y: *mut f32,
}

impl Operands {
    /// The residual from element `offset` on, or null.
    #[inline(always)]
    fn residual_at(self, offset: usize) -> *const f32 {
        if self.residual.is_null() { self.residual } else { self.residual.wrapping_add(offset) }
    }
}

/// The start of `array`, which must be `len` floats that lie together, in any order of the axes.
fn block(array: &Array, len: usize) -> Result<*mut f32> {
    let fits = array.dtype() == DType::F32 && array.len() == len && array.layout().reach() == (0, len);
    ensure!(fits, Internal, "{array:?} is no block of {len} floats");
    Ok(array.address()?.cast())
}
