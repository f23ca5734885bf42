//! The ops of models whose products are of bytes.

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::inference::quantised::{Levels, integer_product, kept_bytes};
use crate::layout::Order;
use crate::ops::inputs::optional;
use crate::ops::{Operation, Outlines, declare, outline};
use crate::simd::dispatch;

declare! {
    /// The uint8 y whose (y − zero) · scale is nearest to x, where 0 to 255 span x and 0. It computes in float32.
    QuantiseToBytes "quantise_to_bytes(x) -> y, scale, zero" {}
    /// The int32 (x1 − zero1) (x2 − zero2), for int8 or uint8 x1 […, k] and x2 [k, n]. x1 has one zero, and x2 one for
    /// all columns or for each.
    IntegerMatmul "integer_matmul(x1, x2, zero1?, zero2?)" {}
}

impl Operation for QuantiseToBytes {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(inputs[0].dtype().is_float(), DType, "x must be floating, but is {}", inputs[0]);
        let parts = [(DType::U8, inputs[0].shape()), (DType::F32, &[]), (DType::U8, &[])];
        parts.into_iter().map(|(dtype, shape)| Ok(outline(dtype, shape, Order::C)?.swap_remove(0))).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let levels = iter::read(&inputs[0], |x| Ok(Levels::of(x)))?;
        iter::write([&inputs[0]], &outputs[0], |[x]: [&[f32]; 1], y: &mut [u8]| {
            dispatch!(_simd => y.iter_mut().zip(x).for_each(|(byte, &value)| *byte = levels.byte(value)));
            Ok(())
        })?;
        iter::fill(&outputs[1], Scalar::Float(levels.scale.into()))?;
        iter::fill(&outputs[2], Scalar::Int(levels.zero.into()))
    }
}

impl Operation for IntegerMatmul {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, weights) = (&inputs[0], &inputs[1]);
        ensure!(
            weights.rank() == 2 && x.shape().last() == Some(&weights.shape()[0]),
            Shape,
            "cannot multiply {x} by {weights}"
        );
        let mut shape = x.shape().to_vec();
        shape[x.rank() - 1] = weights.shape()[1];
        for (index, count) in [1, weights.shape()[1]].into_iter().enumerate() {
            let factor = &inputs[index];
            ensure!(
                matches!(factor.dtype(), DType::I8 | DType::U8),
                DType,
                "a factor must hold bytes, but is {factor}"
            );
            if let Some(zero) = optional(inputs, index + 2) {
                ensure!(zero.dtype() == factor.dtype(), DType, "the zero of {factor} cannot be {zero}");
                ensure!(zero.len() == 1 || zero.len() == count, Shape, "the zero of {factor} cannot be {zero}");
            }
        }
        outline(DType::I32, &shape, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if inputs[..2].iter().any(Array::is_empty) {
            return iter::fill(&outputs[0], Scalar::Int(0));
        }
        integer_product(&inputs[0], optional(inputs, 2), &kept_bytes(&inputs[1], optional(inputs, 3))?, &outputs[0])
    }
}
