//! The arrangement of a plane in which each tap of a kernel is a constant offset.
//!
//! A frame holds the padded plane, dealt into *phases*: along an axis with stride `s`, the inputs whose indices are
//! equal modulo `s` lie side by side. So a tap of neighbouring outputs is neighbouring cells, whatever the stride.
//! The outputs have a grid with the same distance between lines, which leaves a few *idle* cells after each line.
//! Then a tap of all outputs is one run of cells, and a kernel is a few long vector loops.

use super::{Window, Windows};
use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure};
use crate::layout::MAX_ELEMENTS;

/// The most channels in a cell.
const DEPTH: usize = 16;
/// The fewest channels that are worth sharing a cell.
const MIN_DEPTH: usize = 4;

/// Cells that lie side by side, and stand for evenly spaced elements of one line of a plane.
#[derive(Clone, Copy)]
pub struct Run {
    /// The depth, height and width of the first element.
    pub index: [usize; 3],
    /// The first cell.
    pub cell: usize,
    /// The number of cells.
    pub len: usize,
}

/// Where the inputs, the taps and the outputs of some [`Windows`] lie. There must be an output.
pub struct Frame {
    /// The windows.
    pub windows: Windows,
    /// The channels that a cell holds. Offsets and lengths count values, not cells.
    pub depth: usize,
    /// The length of a frame.
    pub len: usize,
    /// The length of the outputs' grid.
    pub span: usize,
    /// The offset of each tap, in row-major order.
    pub taps: Vec<usize>,
    axes: [Axis; 3],
}

#[derive(Clone, Copy)]
struct Axis {
    window: Window,
    /// Tap `k` lies in phase `k % phases`.
    phases: usize,
    /// The cells of one phase.
    size: usize,
    /// Cells from one index to the next, and from one phase to the next.
    step: usize,
    phase_step: usize,
}

impl Axis {
    fn new(window: Window) -> Self {
        let Window { output, kernel, stride, dilation, .. } = window;
        let size = output + (kernel - 1) * dilation / stride;
        Self { window, phases: window.phases(), size, step: 0, phase_step: 0 }
    }

    fn taps(self) -> impl Iterator<Item = usize> + Clone {
        let Window { kernel, stride, dilation, .. } = self.window;
        (0..kernel).map(move |tap| tap % self.phases * self.phase_step + tap * dilation / stride * self.step)
    }

    /// For each phase that holds inputs: the index and the cell of the first, and their number.
    fn runs(self) -> impl Iterator<Item = (usize, usize, usize)> + Clone {
        let Window { stride, dilation, before, .. } = self.window;
        (0..self.phases).filter_map(move |phase| {
            let first = (phase * dilation % stride) as isize - before;
            let inside = self.window.inside(first, stride, self.size);
            let index = (inside.start * stride).wrapping_add_signed(first);
            (!inside.is_empty()).then_some((index, phase * self.phase_step + inside.start * self.step, inside.len()))
        })
    }

    /// The index and the cell of each input that the frame holds.
    fn inputs(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.runs().flat_map(move |(index, cell, len)| {
            (0..len).map(move |k| (index + k * self.window.stride, cell + k * self.step))
        })
    }
}

impl Frame {
    /// The frame with `depth` channels in each cell.
    pub fn new(windows: Windows, depth: usize) -> Result<Self> {
        let (mut axes, mut cells) = (windows.map(Axis::new), 1usize);
        for axis in axes.iter_mut().rev() {
            (axis.step, cells) = (cells, cells.saturating_mul(axis.size));
        }
        for axis in axes.iter_mut().rev() {
            (axis.phase_step, cells) = (cells, cells.saturating_mul(axis.phases));
        }
        let (len, kernel) = (cells.saturating_mul(depth), windows.map(|window| window.kernel));
        ensure!(len <= MAX_ELEMENTS, Memory, "the input overflows when it is padded for a kernel of {kernel:?}");
        let mut taps = reserved(kernel.into_iter().fold(1, usize::saturating_mul))?;
        for (front, top) in pairs(axes[0].taps(), axes[1].taps()) {
            taps.extend(axes[2].taps().map(|left| (front + top + left) * depth));
        }
        let last: usize = axes.iter().map(|axis| (axis.window.output - 1) * axis.step).sum();
        Ok(Self { windows, depth, len, span: (last + 1) * depth, taps, axes })
    }

    /// The frame whose cells hold several channels if those of `images` are contiguous, so that copies follow memory.
    pub fn following(images: &Array, windows: Windows) -> Result<Self> {
        let (channels, step) = (images.shape()[1], images.layout().strides()[1]);
        Self::new(windows, if step == 1 && channels >= MIN_DEPTH { channels.min(DEPTH) } else { 1 })
    }

    /// The length of a phase. They follow each other.
    pub fn phase_len(&self) -> usize {
        self.len / self.axes.iter().map(|axis| axis.phases).product::<usize>()
    }

    /// What each tap sees of a frame, as a grid of outputs.
    #[inline(always)]
    pub fn under_taps<'a, T>(&'a self, frame: &'a [T]) -> impl Iterator<Item = &'a [T]> {
        self.taps.iter().map(move |&tap| &frame[tap..][..self.span])
    }

    /// The offsets of every `step`th tap in the frames of `channels` planes that lie one after another.
    pub fn patch(&self, channels: usize, step: usize) -> Result<Vec<usize>> {
        ensure!(channels.saturating_mul(self.len) <= MAX_ELEMENTS, Memory, "{channels} padded channels overflow");
        let mut offsets = reserved(channels * self.taps.len() / step)?;
        offsets.extend(pairs(0..channels, self.taps.iter().step_by(step)).map(|(plane, tap)| plane * self.len + tap));
        Ok(offsets)
    }

    /// The inputs that a frame holds. Those that no tap reaches may be missing.
    pub fn inputs(&self) -> impl Iterator<Item = Run> + Clone {
        let [deep, down, across] = self.axes;
        pairs(pairs(deep.inputs(), down.inputs()), across.runs()).map(|(((z, front), (y, top)), (x, left, len))| Run {
            index: [z, y, x],
            cell: front + top + left,
            len,
        })
    }

    /// The lines of the outputs' grid, in row-major order.
    pub fn outputs(&self) -> impl Iterator<Item = Run> + Clone {
        let [deep, down, across] = self.axes;
        pairs(0..deep.window.output, 0..down.window.output).map(move |(z, y)| Run {
            index: [z, y, 0],
            cell: z * deep.step + y * down.step,
            len: across.window.output,
        })
    }

    /// Where the outputs lie whose windows hold only padding.
    pub fn blanks(&self) -> Result<Vec<usize>> {
        let is_blank = |axis: usize, output: usize| self.windows[axis].taps_inside(output).is_empty();
        if !(0..3).any(|axis| (0..self.windows[axis].output).any(|output| is_blank(axis, output))) {
            return Ok(Vec::new());
        }
        let mut blanks = reserved(self.windows.iter().map(|window| window.output).product())?;
        for Run { index: [z, y, _], cell, len } in self.outputs() {
            let columns = (0..len).filter(|&x| is_blank(0, z) || is_blank(1, y) || is_blank(2, x));
            blanks.extend(columns.map(|x| (cell + x) * self.depth));
        }
        Ok(blanks)
    }

    /// The cell of each output, in row-major order.
    pub fn output_cells(&self) -> Result<Vec<usize>> {
        let mut cells = reserved(self.windows.iter().map(|window| window.output).product())?;
        self.outputs().for_each(|line| cells.extend(line.cell..line.cell + line.len));
        Ok(cells)
    }
}

/// Every pair, row-major.
fn pairs<A: Copy, B>(
    outer: impl Iterator<Item = A> + Clone,
    inner: impl Iterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> + Clone {
    outer.flat_map(move |a| inner.clone().map(move |b| (a, b)))
}
