//! The codes in which workers share gradients.

use super::carry_over;
use crate::array::{Aliasing, Array};
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::{bitmap, threshold};
use crate::layout::{Layout, Order};
use crate::ops::{Operation, Outlines, choices, declare, floating};

choices! {
    /// The op that wrote a code.
    Code { Threshold "threshold", Bitmap "bitmap" }
}

declare! {
    /// Moves the elements of floating x that reach the threshold in magnitude towards 0 by that much, unless there is
    /// only one. The code is int32: the count, the length of x, the threshold's bits, 0, and ±(index + 1) for each.
    EncodeThreshold "encode_threshold(x) -> x, code" .overlap_safe() {
        threshold: f64,
        /// Only the first so many move.
        limit: Option<usize> = None,
    }
    /// Moves each element of floating x that reaches the threshold in magnitude towards 0 by that much, and any other
    /// that reaches −threshold / 2 by half of it. The code is int32, with two bits for each element.
    EncodeBitmap "encode_bitmap(x) -> x, code, moved" .overlap_safe() { threshold: f64 }
    /// Floating x plus the changes that a code of `encode_threshold` or `encode_bitmap` lists.
    DecodeChanges "decode_changes(x, code)" .overlap_safe() { format: Code }
}

impl Operation for EncodeThreshold {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, mut outlines) = (&inputs[0], floating(&inputs[0])?);
        let entries = threshold::count(x, x.len(), level(self.threshold, x)?)?.min(self.limit.unwrap_or(usize::MAX));
        outlines.push(words(&[threshold::HEADER_WORDS + if entries < 2 { 0 } else { entries }])?);
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let entries = outputs[1].len() - threshold::HEADER_WORDS;
        let header = threshold::header(entries, outputs[0].len(), self.threshold as f32)?;
        encode(inputs, outputs, |code, values| {
            code[..header.len()].copy_from_slice(&header);
            threshold::encode(values, code)
        })
    }
}

impl Operation for EncodeBitmap {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let mut outlines = level(self.threshold, &inputs[0]).and_then(|_| floating(&inputs[0]))?;
        outlines.extend([words(&[bitmap::code_words(inputs[0].len())])?, words(&[])?]);
        Ok(outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (mut moved, level) = (0, self.threshold as f32);
        encode(inputs, outputs, |code, values| bitmap::encode(values, level, code).map(|count| moved = count))?;
        iter::fill(&outputs[2], Scalar::Int(moved.into()))
    }
}

impl Operation for DecodeChanges {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(inputs[1].dtype() == DType::I32, DType, "the code must be int32, but is {}", inputs[1]);
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        match self.format {
            Code::Threshold => decode(inputs, outputs, threshold::KIND, threshold::check, threshold::decode),
            Code::Bitmap => decode(inputs, outputs, bitmap::KIND, bitmap::check, bitmap::decode),
        }
    }
}

/// The threshold, once it is known that a code can describe `x`.
fn level(threshold: f64, x: &Array) -> Result<f32> {
    let level = threshold as f32;
    ensure!(level >= 0.0, Argument, "the threshold {level} is not a magnitude");
    threshold::header(0, x.len(), level).map(|_| level)
}

fn words(shape: &[usize]) -> Result<Array> {
    Ok(Array::outline(DType::I32, Layout::dense(shape, Order::C)?))
}

/// Makes output 0 the x that is changed.
fn take_over(inputs: &[Array], outputs: &[Array]) -> Result<()> {
    let dtype = outputs[0].dtype();
    ensure!(dtype.is_float(), DType, "output 0 must be floating, not {dtype}");
    carry_over(&inputs[..1], outputs)
}

fn encode(
    inputs: &[Array],
    outputs: &[Array],
    fill: impl FnOnce(&mut [i32], &Array) -> Result<()> + Send,
) -> Result<()> {
    ensure!(outputs[0].aliasing(&outputs[1]) == Aliasing::Disjoint, Argument, "the code overlaps the values");
    take_over(inputs, outputs)?;
    iter::write_beside(&outputs[1], [&outputs[0]], |code, [values]| fill(code, values))
}

fn decode(
    inputs: &[Array],
    outputs: &[Array],
    kind: i32,
    check: fn(&[i32], usize) -> Result<()>,
    apply: fn(&[i32], &Array) -> Result<()>,
) -> Result<()> {
    let (code, len) = (iter::to_vec::<i32>(&inputs[1])?, outputs[0].len());
    let [_, stated, _, found, ..] = code[..] else { fail!(Format, "a code of {} words has no header", code.len()) };
    ensure!(found == kind, Format, "the code is of kind {found}, not {kind}");
    ensure!(stated as usize == len, Shape, "the code is for {stated} elements, but x has {len}");
    check(&code, len)?;
    take_over(inputs, outputs)?;
    apply(&code, &outputs[0])
}
