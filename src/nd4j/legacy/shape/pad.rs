//! Padding.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Span};
use crate::math::cast::converter;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[Op::new(
    "pad",
    "Widens each axis by the (before, after) in its row of input 1. Mode i0 is 0 for a constant \
     (input 2, else t0, else 0), 1 to reflect about the edge element, 2 to reflect about the edge. \
     A negative width cuts off instead.",
    |call| Pad::parse(call)?.outline(),
    |call, outputs| Pad::parse(call)?.run(&outputs[0]),
)
.inputs(2)
.ints(1),
Op::new(
    "mirror_pad",
    "`pad` with a mirror image: about the edge element if i0 is 0, else about the edge. A scalar counts as a vector.",
    |call| Pad::mirrored(call)?.outline(),
    |call, outputs| Pad::mirrored(call)?.run(&outputs[0]),
)
.inputs(2)
.ints(1)];

enum Border {
    Constant(Array),
    /// A mirror image that leaves out this many elements at the edge.
    Mirror(usize),
}

struct Pad {
    input: Array,
    widths: Dims<[usize; 2]>,
    /// What is cut off each end afterwards.
    cuts: Dims<[usize; 2]>,
    border: Border,
}

impl Pad {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let border = match (call.ints[0], call.inputs.get(2)) {
            (0, Some(value)) if value.len() == 1 => Border::Constant(iter::reshape(value, &[])?),
            (0, Some(value)) => fail!(Shape, "the constant must be one value, but is {value}"),
            (0, None) => Border::Constant(Array::from_slice(&[call.float_or(0, 0.0)], &[])?),
            (1, _) => Border::Mirror(1),
            (2, _) => Border::Mirror(0),
            (mode, _) => fail!(Argument, "mode {mode} is not 0 (constant), 1 (reflect) or 2 (symmetric)"),
        };
        Self::new(call, call.inputs[0].clone(), border)
    }

    fn mirrored(call: &Call<'_>) -> Result<Self> {
        let input = &call.inputs[0];
        let input = if input.rank() == 0 { iter::reshape(input, &[input.len()])? } else { input.clone() };
        Self::new(call, input, Border::Mirror(usize::from(call.ints[0] == 0)))
    }

    fn new(call: &Call<'_>, input: Array, border: Border) -> Result<Self> {
        ensure!(!input.layout().is_nothing(), Shape, "{input} has no axes to pad");
        let (paddings, rank) = (&call.inputs[1], input.rank());
        let fits = paddings.shape() == [rank, 2] || (rank <= 1 && paddings.len() == 2 * rank);
        ensure!(fits, Shape, "the paddings of {input} need shape [{rank}, 2], but are {paddings}");
        if let Border::Constant(value) = &border {
            converter(value.dtype(), input.dtype())?;
        }
        let (mut widths, mut cuts) = (Dims::new(), Dims::new());
        for (&pair, &size) in call.input_ints(1)?.as_chunks().0.iter().zip(input.shape()) {
            let ([before, after], axis): ([i64; 2], _) = (pair, widths.len());
            let cut = pair.map(|width| width.min(0).unsigned_abs() as usize);
            let fits = cut[0].saturating_add(cut[1]) <= size;
            ensure!(fits, Argument, "the negative padding {pair:?} cuts off more than the {size} of axis {axis}");
            if let Border::Mirror(skip) = border {
                let fits = before.max(after).max(0) as usize <= size.saturating_sub(skip);
                ensure!(fits, Argument, "axis {axis} of size {size} is too short to mirror into the padding {pair:?}");
            }
            widths.push(pair.map(|width| width.max(0) as usize));
            cuts.push(cut);
        }
        Ok(Self { input, widths, cuts, border })
    }

    /// The shape before anything is cut off.
    fn widened(&self) -> Dims {
        let padded = |(size, [before, after]): (&usize, &[usize; 2])| size.saturating_add(before + after);
        self.input.shape().iter().zip(&self.widths).map(padded).collect()
    }

    fn outline(&self) -> Result<Outlines> {
        let shape: Dims =
            self.widened().iter().zip(&self.cuts).map(|(size, [before, after])| size - before - after).collect();
        outline(self.input.dtype(), &shape, self.input.layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        if self.cuts.iter().all(|&cut| cut == [0, 0]) {
            return self.widen(output);
        }
        let mut whole = Array::unfilled(output.dtype(), &self.widened())?;
        self.widen(&whole)?;
        for (axis, (&[before, _], &size)) in self.cuts.iter().zip(output.shape()).enumerate() {
            whole = whole.sliced(axis, Span::run(before, size))?;
        }
        iter::copy(&whole, output)
    }

    /// The part of `output` that has no padding along the first `axes` axes.
    fn core(&self, output: &Array, axes: usize) -> Result<Array> {
        let inner = |axis: usize| Span::run(self.widths[axis][0], self.input.shape()[axis]);
        (0..axes).try_fold(output.clone(), |part, axis| part.sliced(axis, inner(axis)))
    }

    /// Copies the input, then grows it one axis at a time, so that the corners come from borders that are done.
    fn widen(&self, output: &Array) -> Result<()> {
        iter::copy(&self.input, &self.core(output, output.rank())?)?;
        for (axis, &[before, after]) in self.widths.iter().enumerate().rev() {
            let (part, end) = (self.core(output, axis)?, before + self.input.shape()[axis]);
            for (start, count) in [(0, before), (end, after)].into_iter().filter(|&(_, count)| count > 0) {
                let source = match &self.border {
                    Border::Constant(value) => value.clone(),
                    Border::Mirror(skip) => {
                        let start = if start == 0 { 2 * before + skip - 1 } else { end - skip - 1 };
                        part.sliced(axis, Span { start, count, step: -1 })?
                    }
                };
                iter::copy(&source, &part.sliced(axis, Span::run(start, count))?)?;
            }
        }
        Ok(())
    }
}
