//! Padding.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Dims, Span};
use crate::math::cast::converter;
use crate::ops::inputs::optional;
use crate::ops::{Ints, Operation, Outlines, choices, declare, outline};

choices! {
    /// What padding holds.
    Border {
        Constant "constant",
        /// The mirror image about the element at the edge.
        Reflect "reflect",
        /// The mirror image about the edge.
        Symmetric "symmetric",
    }
}

declare! {
    /// Widens each axis, with one constant or with a mirror image that is no wider than x.
    PadAxes "pad_axes(x, constant?)" {
        /// Before and after each axis in turn. A negative width cuts off instead.
        widths: Ints,
        border: Border = Border::Constant,
        /// The constant, unless that is an input.
        value: f64 = 0.0,
    }
}

impl PadAxes {
    /// What is added at each end of `axis`.
    fn added(&self, axis: usize) -> [usize; 2] {
        [0, 1].map(|end| self.widths[2 * axis + end].max(0) as usize)
    }

    /// What is then cut off.
    fn cut(&self, axis: usize) -> [usize; 2] {
        [0, 1].map(|end| self.widths[2 * axis + end].min(0).unsigned_abs() as usize)
    }

    /// How many elements at the edge a mirror image leaves out.
    fn skipped(&self) -> usize {
        (self.border == Border::Reflect).into()
    }

    /// The shape before anything is cut off.
    fn widened(&self, x: &Array) -> Dims {
        (0..x.rank()).map(|axis| x.shape()[axis].saturating_add(self.added(axis).iter().sum())).collect()
    }

    /// The part of `output` that has no padding along the first `axes` axes.
    fn core(&self, x: &Array, output: &Array, axes: usize) -> Result<Array> {
        let inner = |axis: usize| Span::run(self.added(axis)[0], x.shape()[axis]);
        (0..axes).try_fold(output.clone(), |part, axis| part.sliced(axis, inner(axis)))
    }

    /// Copies x, then grows it one axis at a time, so that the corners come from borders that are done.
    fn widen(&self, inputs: &[Array], output: &Array) -> Result<()> {
        let (x, skip) = (&inputs[0], self.skipped());
        let constant = optional(inputs, 1).map(|constant| iter::reshape(constant, &[])).transpose()?;
        iter::copy(x, &self.core(x, output, output.rank())?)?;
        for axis in (0..x.rank()).rev() {
            let [before, after] = self.added(axis);
            let (part, end) = (self.core(x, output, axis)?, before + x.shape()[axis]);
            for (start, count) in [(0, before), (end, after)].into_iter().filter(|&(_, count)| count > 0) {
                let target = part.sliced(axis, Span::run(start, count))?;
                match (self.border, &constant) {
                    (Border::Constant, Some(constant)) => iter::copy(constant, &target)?,
                    (Border::Constant, None) => iter::fill(&target, Scalar::Float(self.value))?,
                    _ => {
                        let start = if start == 0 { 2 * before + skip - 1 } else { end - skip - 1 };
                        iter::copy(&part.sliced(axis, Span { start, count, step: -1 })?, &target)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Operation for PadAxes {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, given) = (&inputs[0], self.widths.len());
        ensure!(!x.layout().is_nothing(), Shape, "{x} has no axes to pad");
        ensure!(given == 2 * x.rank(), Shape, "{x} needs two widths for each axis, not {given} in all");
        if let Some(constant) = optional(inputs, 1) {
            ensure!(constant.len() == 1, Shape, "the constant must be one value, but is {constant}");
            converter(constant.dtype(), x.dtype())?;
        }
        let mut shape = self.widened(x);
        for (axis, (pair, &size)) in self.widths.chunks(2).zip(x.shape()).enumerate() {
            let cut = self.cut(axis).into_iter().fold(0, usize::saturating_add);
            let fits = cut <= size;
            ensure!(fits, Argument, "the negative padding {pair:?} cuts off more than the {size} of axis {axis}");
            let room = size.saturating_sub(self.skipped());
            let fits = self.border == Border::Constant || self.added(axis).iter().all(|&width| width <= room);
            ensure!(fits, Argument, "axis {axis} of size {size} is too short to mirror into the padding {pair:?}");
            shape[axis] -= cut;
        }
        outline(x.dtype(), &shape, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let output = &outputs[0];
        if self.widths.iter().all(|&width| width >= 0) {
            return self.widen(inputs, output);
        }
        let mut whole = Array::unfilled(output.dtype(), &self.widened(&inputs[0]))?;
        self.widen(inputs, &whole)?;
        for (axis, &size) in output.shape().iter().enumerate() {
            whole = whole.sliced(axis, Span::run(self.cut(axis)[0], size))?;
        }
        iter::copy(&whole, output)
    }
}
