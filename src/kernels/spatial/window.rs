//! How a kernel slides along one axis.

use std::ops::Range;

use crate::error::{Result, ensure};
use crate::layout::MAX_ELEMENTS;

/// What lies around the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    /// This much before and after.
    Explicit([i64; 2]),
    /// `Explicit`, but an amount may be negative, and a lone window may overhang the end by less than a stride.
    Loose([i64; 2]),
    /// Enough for one output for each stride. An odd remainder goes to the end.
    Same,
    /// `Same`, but if the windows leave inputs over, half of those are at the start.
    Centred,
    /// As many outputs as `Same`, none of which sees a later input.
    Causal,
}

/// The arguments for one axis, as a caller gave them.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The number of taps.
    pub kernel: i64,
    /// From one window to the next.
    pub stride: i64,
    /// From one tap to the next.
    pub dilation: i64,
    /// What lies around the input.
    pub padding: Padding,
}

/// A checked [`Slide`] over an axis. Tap `k` of output `o` is input `o * stride + k * dilation - before`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The size of the axis.
    pub input: usize,
    /// The number of windows.
    pub output: usize,
    /// The number of taps.
    pub kernel: usize,
    /// From one window to the next.
    pub stride: usize,
    /// From one tap to the next.
    pub dilation: usize,
    /// The padding in front. If it is negative, the first inputs are passed over.
    pub before: isize,
}

/// The windows of depth, height and width.
pub type Windows = [Window; 3];

/// The most that an argument may be, as in ND4J. No product of two overflows.
const LIMIT: i64 = i32::MAX as i64;

impl Slide {
    /// The distance from the first tap to just past the last. Checks all arguments.
    fn extent(self) -> Result<i64> {
        for (name, value) in [("kernel size", self.kernel), ("stride", self.stride), ("dilation", self.dilation)] {
            ensure!(value >= 1, Argument, "{name} {value} is below 1");
            ensure!(value <= LIMIT, Argument, "{name} {value} is above {LIMIT}");
        }
        let (least, amounts) = match self.padding {
            Padding::Explicit(amounts) => (0, amounts),
            Padding::Loose(amounts) => (-LIMIT, amounts),
            _ => (0, [0; 2]),
        };
        for amount in amounts {
            ensure!((least..=LIMIT).contains(&amount), Argument, "padding {amount} is not between {least} and {LIMIT}");
        }
        Ok((self.kernel - 1) * self.dilation + 1)
    }

    /// The windows over `input` elements.
    pub fn over(self, input: usize) -> Result<Window> {
        let (extent, size) = (self.extent()?, input as i64);
        let strides = input.div_ceil(self.stride as usize) as i64;
        let centred = || ((strides - 1) * self.stride + extent - size) / 2;
        let (output, before) = match self.padding {
            Padding::Explicit([before, after]) => {
                let padded = size + before + after;
                ensure!(extent <= padded, Shape, "a kernel that spans {extent} exceeds {padded} inputs and pads");
                ((padded - extent) / self.stride + 1, before)
            }
            Padding::Loose([before, after]) => {
                let padded = size + before + after;
                ensure!(
                    extent - padded < self.stride,
                    Shape,
                    "a kernel that spans {extent} exceeds the padded input of {padded} by a stride of {} or more",
                    self.stride
                );
                ((padded - extent) / self.stride + 1, before)
            }
            Padding::Same => (strides, centred().max(0)),
            Padding::Centred => (strides, centred()),
            Padding::Causal => (strides, extent - 1),
        };
        Ok(self.window(input, output as usize, before))
    }

    /// The windows over the least input that gives `output` of them, and `extra` more elements: those of a transposed
    /// convolution.
    pub fn giving(self, output: usize, extra: i64) -> Result<Window> {
        let (extent, stride) = (i128::from(self.extent()?), i128::from(self.stride));
        let (least, room) = match self.padding {
            Padding::Explicit([before, after]) | Padding::Loose([before, after]) => {
                (stride * (output as i128 - 1) + extent - i128::from(before + after), self.stride - 1)
            }
            Padding::Same | Padding::Centred | Padding::Causal => (stride * output as i128, 0),
        };
        ensure!((0..=room).contains(&extra), Argument, "output padding {extra} is not between 0 and {room}");
        let input = least + i128::from(extra);
        ensure!((0..=MAX_ELEMENTS as i128).contains(&input), Shape, "the result would have size {input}");
        let window = self.over(input as usize)?;
        ensure!(window.output == output, Shape, "no size gives {output} windows");
        Ok(window)
    }

    /// `output` windows over `input` elements with `before` of padding in front, whether or not they cover them.
    pub fn placed(self, input: usize, output: usize, before: i64) -> Result<Window> {
        Self { padding: Padding::Loose([before; 2]), ..self }.extent()?;
        let reach = output.saturating_mul(self.stride as usize);
        ensure!(reach <= MAX_ELEMENTS, Shape, "{output} windows with stride {} overflow", self.stride);
        Ok(self.window(input, output, before))
    }

    fn window(self, input: usize, output: usize, before: i64) -> Window {
        let [kernel, stride, dilation] = [self.kernel, self.stride, self.dilation].map(|value| value as usize);
        Window { input, output, kernel, stride, dilation, before: before as isize }
    }
}

impl Window {
    /// The window of an axis that the op does not have.
    pub const UNIT: Self = Self { input: 1, output: 1, kernel: 1, stride: 1, dilation: 1, before: 0 };

    /// Into how many classes modulo the stride the taps fall. Tap `k` is in number `k % phases`.
    pub(super) fn phases(self) -> usize {
        let (mut divisor, mut rest) = (self.stride, self.dilation);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        self.kernel.min(self.stride / divisor)
    }

    /// The index of the input under a tap of an output. Outside `0..input` it is padding.
    pub fn index(self, output: usize, tap: usize) -> isize {
        (output * self.stride + tap * self.dilation) as isize - self.before
    }

    /// The taps of `output` that are not padding.
    pub fn taps_inside(self, output: usize) -> Range<usize> {
        self.inside(self.index(output, 0), self.dilation, self.kernel)
    }

    /// Which of `count` indices, `step` apart from `first` on, are not padding.
    pub(super) fn inside(self, first: isize, step: usize, count: usize) -> Range<usize> {
        let reaching = |index: isize| ((index - first).max(0) as usize).div_ceil(step).min(count);
        reaching(0)..reaching(self.input as isize)
    }
}
