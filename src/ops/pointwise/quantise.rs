//! Rounding to a few levels, or to single bits.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::Dims;
use crate::ops::elementwise::arithmetic::Quantised;
use crate::ops::elementwise::comparison::GreaterThan;
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, floating, outline};

declare! {
    /// x, rounded to the levels of an integer. They span `low` to `high`, which broadcast to x, but are shifted so
    /// that 0 is one of them.
    FakeQuantise "fake_quantise(x, low, high)" .overlap_safe() {
        bits: i64 = 8,
        /// Leaves the lowest level out.
        narrow: bool = false,
    }
    /// Whether x is above the threshold, or a bool x itself, as eight bits to a uint8 along the last axis. The first
    /// is the highest.
    PackAbove "pack_above(x, threshold)" {}
}

impl Operation for FakeQuantise {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!((2..=16).contains(&self.bits), Argument, "the number of bits must be 2 to 16, not {}", self.bits);
        floating(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let steps = Steps::of(inputs[0].dtype()).with([self.narrow.into(), ((1 << self.bits) - 1).into()]);
        steps.write(&Quantised::FORMULA, &[&inputs[0], &inputs[1], &inputs[2]], &outputs[0])
    }
}

impl Operation for PackAbove {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, threshold) = (&inputs[0], &inputs[1]);
        ensure!(threshold.len() == 1, Shape, "the threshold must be one value, but is {threshold}");
        ensure!(x.shape().last().is_some_and(|size| size % 8 == 0), Shape, "the last axis of {x} is not whole bytes");
        let mut shape = Dims::from_slice(x.shape());
        shape[x.rank() - 1] /= 8;
        outline(DType::U8, &shape, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, flags) = (&inputs[0], Array::unfilled(DType::U8, inputs[0].shape())?);
        match x.dtype() {
            DType::Bool => iter::copy(x, &flags)?,
            dtype => Steps::of(dtype).write(&GreaterThan::FORMULA, &[x, &inputs[1]], &flags)?,
        }
        iter::write([&flags], &outputs[0], |[flags]: [&[u8]; 1], bytes: &mut [u8]| {
            for (byte, flags) in bytes.iter_mut().zip(flags.as_chunks::<8>().0) {
                *byte = flags.iter().fold(0, |byte, flag| byte << 1 | flag);
            }
            Ok(())
        })
    }
}
