//! Arrays of one value, and identity matrices.

use crate::array::Array;
use crate::dtype::{DType, Scalar, bf16, f16, refused};
use crate::error::Result;
use crate::iter;
use crate::layout::{self, Order, Span};
use crate::ops::shape::diagonal::diagonals;
use crate::ops::{Ints, Operation, Outlines, declare, outline, outline_like};

declare! {
    /// An array that holds one value throughout.
    Constant "constant()" { shape: Ints, value: Scalar, dtype: DType = DType::F64 }
    /// `constant` with the shape of x, and by default its dtype.
    ConstantLike "constant_like(x)" .overlap_safe() { value: Scalar, dtype: Option<DType> = None }
    /// A matrix with ones on one diagonal, and zeros elsewhere.
    Eye "eye()" .function(2) {
        n_rows: usize,
        /// By default, as many as there are rows.
        n_cols: Option<usize> = None,
        /// The diagonal: column − row.
        k: i64 = 0,
        dtype: DType = DType::F64,
        /// The sizes of leading axes, which hold a stack of such matrices.
        batch: Option<Ints> = None,
    }
}

impl Operation for Constant {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(self.dtype, &layout::sizes(&self.shape)?, Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        iter::fill(&outputs[0], self.value)
    }
}

impl Operation for ConstantLike {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_like(&inputs[0], self.dtype.unwrap_or(inputs[0].dtype()))
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        iter::fill(&outputs[0], self.value)
    }
}

impl Operation for Eye {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        let mut shape = layout::sizes(self.batch.as_deref().unwrap_or_default())?;
        shape.extend([self.n_rows, self.n_cols.unwrap_or(self.n_rows)]);
        outline(self.dtype, &shape, Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        let output = &outputs[0];
        let axis = output.rank() - 1 - usize::from(self.k < 0);
        let skipped = output.shape()[axis].min(self.k.unsigned_abs() as usize);
        let ones = diagonals(&output.sliced(axis, Span::run(skipped, output.shape()[axis] - skipped))?)?;
        iter::fill(output, Scalar::Int(0))?;
        iter::fill(&ones, Scalar::Int(1))
    }
}

/// The least and the greatest finite value of `dtype`.
pub fn finite_range(dtype: DType) -> Result<[Scalar; 2]> {
    let symmetric = |greatest: f64| [-greatest, greatest].map(Scalar::Float);
    Ok(match dtype {
        DType::F16 => symmetric(f16::MAX.into()),
        DType::BF16 => symmetric(bf16::MAX.into()),
        DType::F32 => symmetric(f32::MAX.into()),
        DType::F64 => symmetric(f64::MAX),
        DType::Bool => [0, 1].map(Scalar::Int),
        _ if dtype.is_unsigned() => [0, u64::MAX >> (64 - 8 * dtype.width())].map(Scalar::Unsigned),
        _ if dtype.is_integer() => [i64::MIN, i64::MAX].map(|end| Scalar::Int(end >> (64 - 8 * dtype.width()))),
        _ => return Err(refused(dtype)),
    })
}
