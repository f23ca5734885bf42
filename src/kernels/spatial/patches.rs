//! Images as a matrix with a row for each window and a column for each tap of each channel. That matrix is never
//! built: it is [`Indexed`](crate::kernels::blas::Indexed) in the frames of a few images.

use std::ops::Range;
use std::ptr;

use super::frame::Frame;
use super::planes::Planes;
use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure};
use crate::kernels::blas::Partition;
use crate::layout::MAX_ELEMENTS;
use crate::math::Number;
use crate::runtime;

/// The most windows that are multiplied at once, and the most bytes of filters. Their sums stay in the cache.
pub const BLOCK: usize = 256;
pub const FILTER_BYTES: usize = 512;

/// The frames of a wave have about this many bytes for each thread.
const WAVE_BYTES: usize = 256 << 10;

/// Images, and where their windows lie in frames. The frames of an image's planes follow each other.
pub struct Patches<'a, T> {
    pub frame: Frame,
    /// The offset of each tap of each channel from that of its window.
    pub taps: Vec<usize>,
    pub x: Planes<'a, T>,
    planes: usize,
    /// The offset of each window of an image.
    cells: Vec<usize>,
}

impl<'a, T: Number> Patches<'a, T> {
    pub fn new(frame: Frame, x: &'a Array) -> Result<Self> {
        let (channels, depth) = (x.shape()[1], frame.depth);
        ensure!(channels.saturating_mul(frame.len) <= MAX_ELEMENTS, Memory, "{channels} padded channels overflow");
        let mut taps = reserved(channels.saturating_mul(frame.taps.len()))?;
        for channel in (0..channels).map(|channel| channel / depth * frame.len + channel % depth) {
            taps.extend(frame.taps.iter().map(|tap| channel + tap));
        }
        let (x, mut cells) = (Planes::inputs(x, &frame)?, frame.output_cells()?);
        cells.iter_mut().filter(|_| depth > 1).for_each(|cell| *cell *= depth);
        Ok(Self { frame, taps, x, planes: channels.div_ceil(depth), cells })
    }

    /// The planes of an image.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// The windows of an image.
    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    /// The values in the frames of an image.
    pub fn image_len(&self) -> usize {
        self.planes * self.frame.len
    }

    /// Cuts `images` into waves, whose frames stay in the caches of `threads` and give each of them work.
    pub fn waves(&self, images: usize, threads: usize) -> Partition {
        let fitting = (WAVE_BYTES / size_of::<T>() / self.image_len()).max(BLOCK / self.cells());
        Partition::new(images, (threads * fitting).max(1))
    }

    /// Sets `offsets`, which has room, to those of a run of the `windows` of images whose frames lie `step` apart.
    pub fn locate(&self, windows: Range<usize>, step: usize, offsets: &mut Vec<usize>) {
        offsets.clear();
        for (_, image, cells) in self.by_image(windows) {
            offsets.extend(self.cells[cells].iter().map(|cell| image * step + cell));
        }
    }

    /// Cuts a run of such windows where images end: the first row in the run, the image, and its own windows.
    pub fn by_image(&self, windows: Range<usize>) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
        let cells = self.cells();
        (windows.start / cells..windows.end.div_ceil(cells)).map(move |image| {
            let (start, end) = (windows.start.max(image * cells), windows.end.min((image + 1) * cells));
            (start - windows.start, image, start - image * cells..end - image * cells)
        })
    }

    /// Loads `planes` of an image into `frames`, whose padding holds zeros.
    pub fn load(&self, image: usize, planes: Range<usize>, frames: &mut [T]) {
        for (plane, frame) in planes.zip(frames.chunks_mut(self.frame.len)) {
            self.x.load(image * self.planes + plane, frame);
        }
    }

    /// Fills `frames` with the images from `first` on. They hold anything if that is 0, and else earlier images.
    pub fn load_all(&self, first: usize, frames: &mut [T]) -> Result<()> {
        let (len, planes) = (self.frame.len, frames.len() / self.frame.len);
        // Threads that outnumber the planes share each one.
        let pieces = runtime::threads_for(4 * frames.len()).div_ceil(planes);
        let pieces = if pieces > 1 { 4 * pieces } else { 1 };
        if first == 0 && pieces > 1 {
            runtime::split_mut(frames, BLOCK, BLOCK, |_, cells| {
                cells.fill(T::ZERO);
                Ok(())
            })?;
        }
        let cells = frames.as_mut_ptr();
        let work = |items: Range<usize>| {
            for (plane, piece) in items.map(|item| (item / pieces, item % pieces)) {
                let frame = ptr::slice_from_raw_parts_mut(cells.wrapping_add(plane * len), len);
                // SAFETY: a frame of `frames`, of which this item has all, or the cells of its own piece.
                unsafe {
                    if first == 0 && pieces == 1 {
                        (*frame).fill(T::ZERO);
                    }
                    self.x.load_piece(first * self.planes + plane, [piece, pieces], frame);
                }
            }
        };
        // SAFETY: the images are only read, and no two items write the same cell.
        unsafe { runtime::split_shared(planes * pieces, 4 * len / pieces, work) };
        Ok(())
    }
}
