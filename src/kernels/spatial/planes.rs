//! Moves planes between images with any strides and the cells of a [`Frame`].

use std::ops::Range;

use super::frame::{Frame, Run};
use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::dtype::{Element, Scalar};
use crate::error::Result;
use crate::math::Number;
use crate::{iter, runtime};

/// Images that are the inputs or the outputs of a frame. A *plane* is as many channels of one image as a cell holds,
/// or the rest of them. Planes are numbered row-major. Threads share them through [`split`](Self::split).
pub struct Planes<'a, T> {
    first: *mut T,
    images: usize,
    channels: usize,
    depth: usize,
    /// Elements from one image, channel and cell of a run to the next.
    steps: [isize; 3],
    /// The offset of each run's first element in a plane, its first cell and its length.
    runs: Vec<(isize, usize, usize)>,
    /// The values that a buffer of cells must hold.
    len: usize,
    array: &'a Array,
}

impl<'a, T: Element> Planes<'a, T> {
    /// The images that `frame` slides over.
    pub fn inputs(array: &'a Array, frame: &Frame) -> Result<Self> {
        assert_eq!(array.shape()[2..], frame.windows.map(|window| window.input));
        Self::new(array, frame.inputs(), frame.windows[2].stride, frame.depth, frame.len)
    }

    /// [`inputs`](Self::inputs) that are about to be stored. Those that a frame does not hold are zeroed.
    pub fn gradients(array: &'a Array, frame: &Frame) -> Result<Self> {
        let planes = Self::inputs(array, frame)?;
        if planes.runs.iter().map(|&(.., len)| len).sum::<usize>() < array.shape()[2..].iter().product() {
            iter::fill(array, Scalar::Int(0))?;
        }
        Ok(planes)
    }

    /// The images on the grid of `frame`'s outputs.
    pub fn outputs(array: &'a Array, frame: &Frame) -> Result<Self> {
        assert_eq!(array.shape()[2..], frame.windows.map(|window| window.output));
        Self::new(array, frame.outputs(), 1, frame.depth, frame.span)
    }

    fn new(
        array: &'a Array,
        runs: impl Iterator<Item = Run> + Clone,
        stride: usize,
        depth: usize,
        len: usize,
    ) -> Result<Self> {
        assert_eq!(array.dtype(), T::DTYPE);
        let (shape, strides) = (array.shape(), array.layout().strides());
        let offset = |index: [usize; 3]| index.iter().zip(&strides[2..]).map(|(&i, step)| i as isize * step).sum();
        let mut located = reserved(runs.clone().count())?;
        runs.for_each(|run| located.push((offset(run.index), run.cell, run.len)));
        let (first, steps) = (array.address()?.cast(), [strides[0], strides[1], strides[4].wrapping_mul(stride as _)]);
        Ok(Self { first, images: shape[0], channels: shape[1], depth, steps, runs: located, len, array })
    }

    /// The number of planes.
    pub fn count(&self) -> usize {
        self.images * self.channels.div_ceil(self.depth)
    }

    /// [`runtime::try_split`] for work that stores these planes. It stays on this thread if they overlap each other or
    /// `inputs`.
    ///
    /// # Safety
    /// Of what `work` captures, an item writes only planes of these that no other item has, and of arrays reads only
    /// `inputs`.
    pub unsafe fn split(
        &self,
        inputs: &[&Planes<'_, T>],
        count: usize,
        cost: usize,
        work: impl Fn(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let is_shared = runtime::worth_splitting(count, cost)
            && self.array.layout().is_injective()
            && inputs.iter().all(|input| input.array.aliasing(self.array) == Aliasing::Disjoint);
        // SAFETY: with a cost above 0, different planes share no memory with each other or with `inputs`.
        unsafe { runtime::try_split_shared(count, if is_shared { cost } else { 0 }, work) }
    }

    /// The image and the channels of a plane.
    fn locate(&self, plane: usize) -> (usize, Range<usize>) {
        assert!(plane < self.count());
        let groups = self.channels.div_ceil(self.depth);
        let first = plane % groups * self.depth;
        (plane / groups, first..self.channels.min(first + self.depth))
    }

    /// Calls `visit` with each of `runs` of a plane: its first element, their step, its first value in `cells`, and its
    /// length.
    #[inline(always)]
    fn for_each_run(
        &self,
        plane: usize,
        runs: &[(isize, usize, usize)],
        cells: *mut [T],
        visit: impl Fn(*mut T, isize, *mut T, usize),
    ) {
        assert!(cells.len() >= self.len);
        let ((image, channels), [image_step, channel_step, step]) = (self.locate(plane), self.steps);
        let first = self.first.wrapping_offset(image as isize * image_step + channels.start as isize * channel_step);
        let values = |cell: usize| cells.cast::<T>().wrapping_add(cell * self.depth);
        if self.depth == 1 {
            for &(offset, cell, len) in runs {
                visit(first.wrapping_offset(offset), step, values(cell), len);
            }
            return;
        }
        for &(offset, cell, len) in runs {
            for k in 0..len {
                visit(
                    first.wrapping_offset(offset + k as isize * step),
                    channel_step,
                    values(cell + k),
                    channels.len(),
                );
            }
        }
    }

    /// Copies a plane to its cells, and leaves the others as they are.
    pub fn load(&self, plane: usize, cells: &mut [T]) {
        // SAFETY: the cells are borrowed uniquely.
        unsafe { self.load_piece(plane, [0, 1], cells) }
    }

    /// [`load`](Self::load) for one `piece` of this many, which have no cell in common.
    ///
    /// # Safety
    /// `cells` are writable, and nothing else uses those of the piece meanwhile.
    #[inline(always)]
    pub unsafe fn load_piece(&self, plane: usize, [piece, pieces]: [usize; 2], cells: *mut [T]) {
        let runs = &self.runs[self.runs.len() * piece / pieces..self.runs.len() * (piece + 1) / pieces];
        // SAFETY: a run of a checked array, and of the cells.
        self.for_each_run(
            plane,
            runs,
            cells,
            #[inline(always)]
            |elements, step, values, len| unsafe { copy(elements, step, values, 1, len) },
        );
    }

    /// Sets a plane to its cells.
    pub fn store(&self, plane: usize, cells: &[T]) {
        self.for_each_run(
            plane,
            &self.runs,
            std::ptr::from_ref(cells).cast_mut(),
            #[inline(always)]
            |elements, step, values, len| {
                // SAFETY: a run of the cells, which is only read, and of a checked array.
                unsafe { copy(values, 1, elements, step, len) }
            },
        );
    }
}

impl<T: Number> Planes<'_, T> {
    /// Adds a plane to its cells.
    pub fn add(&self, plane: usize, cells: &mut [T]) {
        self.for_each_run(
            plane,
            &self.runs,
            cells,
            #[inline(always)]
            |elements, step, values, len| {
                let whole = if step == 1 { len / 4 * 4 } else { 0 };
                // SAFETY: a run of the cells, and of a checked array that lies elsewhere.
                unsafe {
                    for block in 0..whole / 4 {
                        let (sums, terms) =
                            (values.cast::<[T; 4]>().add(block), elements.cast::<[T; 4]>().add(block).read());
                        let before = sums.read();
                        sums.write(std::array::from_fn(|k| before[k] + terms[k]));
                    }
                    for k in whole..len {
                        values.add(k).write(values.add(k).read() + elements.offset(k as isize * step).read());
                    }
                }
            },
        );
    }
}

/// Copies `len` values. Lines are often so short that a call of `memcpy` would cost more than they do.
///
/// # Safety
/// Both runs are valid, and they do not overlap.
#[inline(always)]
unsafe fn copy<T: Copy>(from: *const T, from_step: isize, to: *mut T, to_step: isize, len: usize) {
    /// Copies every `STEP`th value, `N` at a time. The last block overlaps the one before it.
    #[inline(always)]
    unsafe fn blocks<T: Copy, const N: usize, const STEP: usize>(from: *const T, to: *mut T, len: usize) {
        let mut start = 0;
        loop {
            // SAFETY: a part of each run.
            unsafe {
                to.add(start)
                    .cast::<[T; N]>()
                    .write(std::array::from_fn(|k| from.add(start * STEP).add(k * STEP).read()))
            };
            if start == len - N {
                return;
            }
            start = (start + N).min(len - N);
        }
    }
    // SAFETY: as the caller promises.
    unsafe {
        match (from_step, to_step, len) {
            (1, 1, 8..) => blocks::<T, 8, 1>(from, to, len),
            (1, 1, 4..) => blocks::<T, 4, 1>(from, to, len),
            (2, 1, 4..) => blocks::<T, 4, 2>(from, to, len),
            _ => {
                let (mut from, mut to) = (from, to);
                for _ in 0..len {
                    to.write(from.read());
                    (from, to) = (from.wrapping_offset(from_step), to.wrapping_offset(to_step));
                }
            }
        }
    }
}
