//! The convolution in which every output channel sees every input channel, and its two gradients.
//!
//! It is the product of the weights, `[output channel, input channel, tap]` in row-major order, with a matrix that has
//! a row for each tap of each channel and a column for each window. That matrix exists only a panel at a time.

use std::ops::Range;

use super::Windows;
use super::frame::Frame;
use super::planes::{Planes, add_run, copy_run};
use crate::array::Array;
use crate::buffer::filled;
use crate::error::Result;
use crate::kernels::blas::{self, Matrix, Real, Stack, block};
use crate::math::Float;
use crate::{iter, runtime};

/// The most rows and columns of a panel, which stays in the second-level cache.
const PANEL: [usize; 2] = [256, 256];
/// The weight gradient is cut in about this many tasks.
const TASKS: usize = 16;

/// A convolution that has inputs and outputs. Its arrays hold the type that each method is called with.
pub struct Convolution {
    frame: Frame,
    images: usize,
    channels: usize,
    filters: usize,
    /// The offset of each row in the frames of an image.
    rows: Vec<usize>,
    /// The cell of each window.
    windows: Vec<usize>,
}

/// The columns of a panel: the same windows of some images.
struct Block {
    images: Range<usize>,
    windows: Range<usize>,
    /// The runs of cells that make up a row, counted from the first image.
    runs: Vec<Range<usize>>,
}

impl Block {
    fn columns(&self) -> usize {
        self.images.len() * self.windows.len()
    }

    /// The parts of `panel` and of `images` that belong together.
    fn pairs<'a, T: Real>(
        &self,
        panel: Matrix<'a, T>,
        images: &Stack<'a, T>,
    ) -> impl Iterator<Item = [Matrix<'a, T>; 2]> {
        self.images.clone().enumerate().map(move |(place, image)| {
            let columns = block(place, self.windows.len(), panel.columns());
            [panel.column_range(columns), images.matrix(image).column_range(self.windows.clone())]
        })
    }
}

fn even(len: usize, limit: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    let size = len.div_ceil(len.div_ceil(limit));
    (0..len.div_ceil(size)).map(move |index| block(index, size, len))
}

impl Convolution {
    /// The convolution of `images` with `channels` into as many channels as there are `filters`.
    pub fn new(windows: Windows, images: usize, channels: usize, filters: usize) -> Result<Self> {
        let frame = Frame::new(windows, 1)?;
        Ok(Self { rows: frame.patch(channels, 1)?, windows: frame.output_cells()?, frame, images, channels, filters })
    }

    fn image_len(&self) -> usize {
        self.channels * self.frame.len
    }

    fn group(&self) -> usize {
        (PANEL[1] / self.windows.len()).max(1)
    }

    fn parts(&self) -> usize {
        even(self.windows.len(), PANEL[1]).len()
    }

    fn blocks(&self) -> usize {
        self.images.div_ceil(self.group()) * self.parts()
    }

    fn block(&self, index: usize) -> Block {
        let images = block(index / self.parts(), self.group(), self.images);
        let windows = even(self.windows.len(), PANEL[1]).nth(index % self.parts()).expect("a part");
        let lines = self.windows[windows.clone()].chunk_by(|left, right| left + 1 == *right);
        let runs = (0..images.len())
            .flat_map(|image| lines.clone().map(move |line| (image * self.image_len() + line[0], line.len())))
            .map(|(start, len)| start..start + len);
        Block { runs: runs.collect(), images, windows }
    }

    fn cost<T>(&self) -> usize {
        blas::cost::<T>(self.filters + 8, self.rows.len(), PANEL[1])
    }

    fn framed<T: Float>(&self, x: &Array) -> Result<Vec<T>> {
        let (x, len) = (Planes::inputs(x, &self.frame)?, self.frame.len);
        let mut frames = filled(T::ZERO, self.images.saturating_mul(self.image_len()))?;
        runtime::split_mut(&mut frames, len, len, |first, frames| {
            (first..).zip(frames.chunks_mut(len)).for_each(|(plane, cells)| x.load(plane, cells));
            Ok(())
        })?;
        Ok(frames)
    }

    fn gather<'a, T: Real>(&self, frames: &[T], block: &Block, rows: Range<usize>, room: &'a mut [T]) -> Matrix<'a, T> {
        let (frames, mut rest) = (&frames[block.images.start * self.image_len()..], &mut *room);
        for &row in &self.rows[rows.clone()] {
            for run in &block.runs {
                copy_run(&frames[row..][run.clone()], rest.split_off_mut(..run.len()).expect("room for a panel"));
            }
        }
        Matrix::by_rows(room, [rows.len(), block.columns()])
    }

    fn matrices(&self) -> [usize; 3] {
        [self.images, self.filters, self.windows.len()]
    }

    /// Sets `y` to the convolution of `x`.
    pub fn forward<T: Float + Real>(&self, x: &Array, weights: &[T], y: &Array) -> Result<()> {
        let (frames, mut weights) = (self.framed::<T>(x)?, weights.to_vec());
        let weights = Matrix::by_rows(&mut weights, [self.filters, self.rows.len()]);
        iter::write_as(y, &self.matrices(), |y| {
            let y = Stack::<T>::new(y)?;
            runtime::try_split(self.blocks(), self.cost::<T>(), |blocks| {
                let (mut panel, mut sums) =
                    (filled(T::ZERO, PANEL[0] * PANEL[1])?, filled(T::ZERO, self.filters * PANEL[1])?);
                for block in blocks.map(|index| self.block(index)) {
                    let sums = Matrix::by_rows(&mut sums, [self.filters, block.columns()]);
                    for rows in even(self.rows.len(), PANEL[0]) {
                        let (beta, weights) = (T::flag(rows.start > 0), weights.column_range(rows.clone()));
                        blas::gemm(T::ONE, weights, self.gather(&frames, &block, rows, &mut panel), beta, sums)?;
                    }
                    block.pairs(sums, &y).for_each(|[sums, y]| y.copy_from(sums));
                }
                Ok(())
            })
        })
    }

    /// Sets `dx` to the gradient that `dy` gives the input.
    pub fn input_gradient<T: Float + Real>(&self, dy: &Array, weights: &[T], dx: &Array) -> Result<()> {
        let (dy, mut weights) = (iter::reshape(dy, &self.matrices())?, weights.to_vec());
        let weights = Matrix::by_rows(&mut weights, [self.filters, self.rows.len()]);
        let (dy, dx) = (Stack::<T>::new(&dy)?, Planes::gradients(dx, &self.frame)?);
        runtime::try_split(self.images.div_ceil(self.group()), self.cost::<T>() * self.parts(), |groups| {
            let (mut panel, mut incoming) =
                (filled(T::ZERO, PANEL[0] * PANEL[1])?, filled(T::ZERO, self.filters * PANEL[1])?);
            let mut frames = filled(T::ZERO, self.group() * self.image_len())?;
            for group in groups {
                frames.fill(T::ZERO);
                for block in (group * self.parts()..(group + 1) * self.parts()).map(|index| self.block(index)) {
                    let incoming = Matrix::by_rows(&mut incoming, [self.filters, block.columns()]);
                    block.pairs(incoming, &dy).for_each(|[incoming, dy]| incoming.copy_from(dy));
                    for rows in even(self.rows.len(), PANEL[0]) {
                        let target = Matrix::by_rows(&mut panel, [rows.len(), block.columns()]);
                        blas::gemm(T::ONE, weights.column_range(rows.clone()).t(), incoming, T::ZERO, target)?;
                        let mut rest = &panel[..];
                        for &row in &self.rows[rows] {
                            for run in &block.runs {
                                add_run(rest.split_off(..run.len()).expect("a panel"), &mut frames[row..][run.clone()]);
                            }
                        }
                    }
                }
                let planes = block(group, self.group() * self.channels, dx.count());
                planes.zip(frames.chunks(self.frame.len)).for_each(|(plane, cells)| dx.store(plane, cells));
            }
            Ok(())
        })
    }

    /// Sets `dw` to the gradient that `dy` gives the weights.
    pub fn weight_gradient<T: Float + Real>(&self, x: &Array, dy: &Array, dw: &mut [T]) -> Result<()> {
        let (frames, dy) = (self.framed::<T>(x)?, iter::reshape(dy, &self.matrices())?);
        let (dy, slabs) = (Stack::<T>::new(&dy)?, even(self.rows.len(), PANEL[0]));
        let shares = even(self.blocks(), self.blocks().div_ceil(TASKS.div_ceil(slabs.len())));
        let mut partial = filled(T::ZERO, shares.len() * dw.len())?;
        let sums = Matrix::by_rows(&mut partial, [shares.len() * self.filters, self.rows.len()]);
        let tasks = shares.len() * slabs.len();
        runtime::try_split(tasks, self.cost::<T>().saturating_mul(self.blocks()) / tasks, |tasks| {
            let (mut panel, mut incoming) =
                (filled(T::ZERO, PANEL[0] * PANEL[1])?, filled(T::ZERO, self.filters * PANEL[1])?);
            for (share, slab) in tasks.map(|task| (task / slabs.len(), task % slabs.len())) {
                let rows = slabs.clone().nth(slab).expect("a slab");
                let sums = sums.block(block(share, self.filters, sums.rows()), rows.clone());
                for block in shares.clone().nth(share).expect("a share").map(|index| self.block(index)) {
                    let incoming = Matrix::by_rows(&mut incoming, [self.filters, block.columns()]);
                    block.pairs(incoming, &dy).for_each(|[incoming, dy]| incoming.copy_from(dy));
                    let panel = self.gather(&frames, &block, rows.clone(), &mut panel);
                    blas::gemm(T::ONE, incoming, panel.t(), T::ONE, sums)?;
                }
            }
            Ok(())
        })?;
        dw.fill(T::ZERO);
        partial.chunks(dw.len()).for_each(|terms| add_run(terms, dw));
        Ok(())
    }
}
