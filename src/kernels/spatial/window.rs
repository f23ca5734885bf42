//! How a kernel slides along one axis.

use std::ops::Range;

use crate::error::{Result, ensure, fail};
use crate::layout::MAX_ELEMENTS;

/// What lies around the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    /// This much on either side.
    Valid(i64),
    /// Enough for one output for each stride. An odd remainder goes to the end.
    Same,
    /// As many outputs as `Same`, none of which sees a later input.
    Causal,
}

impl Padding {
    /// The padding of ND4J's `mode`. Only mode 0 uses `amount`.
    pub fn from_mode(mode: i64, amount: i64) -> Result<Self> {
        match mode {
            0 => Ok(Self::Valid(amount)),
            1 => Ok(Self::Same),
            2 => Ok(Self::Causal),
            _ => fail!(Argument, "padding mode {mode} is none of 0 (valid), 1 (same) and 2 (causal)"),
        }
    }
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
        if let Padding::Valid(amount) = self.padding {
            ensure!((-LIMIT..=LIMIT).contains(&amount), Argument, "padding {amount} is beyond ±{LIMIT}");
        }
        Ok((self.kernel - 1) * self.dilation + 1)
    }

    /// The windows over `input` elements.
    pub fn over(self, input: usize) -> Result<Window> {
        let (extent, size) = (self.extent()?, input as i64);
        let strides = input.div_ceil(self.stride as usize) as i64;
        let (output, before) = match self.padding {
            Padding::Valid(amount) => {
                // As in ND4J the quotient truncates, so a lone window may overhang the end by less than a stride.
                let padded = size + 2 * amount;
                ensure!(
                    extent - padded < self.stride,
                    Shape,
                    "a kernel that spans {extent} exceeds the padded input of {padded} by a stride of {} or more",
                    self.stride
                );
                ((padded - extent) / self.stride + 1, amount)
            }
            Padding::Same => (strides, ((strides - 1) * self.stride + extent - size) / 2),
            Padding::Causal => (strides, extent - 1),
        };
        Ok(self.window(input, output as usize, before))
    }

    /// The windows over the least input that gives `output` of them: those of a transposed convolution.
    pub fn giving(self, output: usize) -> Result<Window> {
        let (extent, stride) = (i128::from(self.extent()?), i128::from(self.stride));
        let input = match self.padding {
            Padding::Valid(amount) => stride * (output as i128 - 1) + extent - 2 * i128::from(amount),
            Padding::Same | Padding::Causal => stride * output as i128,
        };
        ensure!((0..=MAX_ELEMENTS as i128).contains(&input), Shape, "the result would have size {input}");
        self.over(input as usize)
    }

    /// `output` windows over `input` elements with `before` of padding in front, whether or not they cover them.
    pub fn placed(self, input: usize, output: usize, before: i64) -> Result<Window> {
        Self { padding: Padding::Valid(before), ..self }.extent()?;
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
