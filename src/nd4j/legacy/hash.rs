//! The hash behind `INDArray.hashCode()`.

use super::Op;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::layout::Order;
use crate::ops::outline;

pub const OPS: &[Op] = &[Op::new(
    "hashcode",
    "An int64 scalar: from r = 1, r = 31 r + v for each element in row-major order. \
     v is an integer's value, a float's signed bit pattern (16-bit ones as float32), or this hash of a string's bytes.",
    |call| {
        call.expect_inputs(1)?;
        outline(DType::I64, &[], Order::C)
    },
    |call, outputs| iter::fill(&outputs[0], Scalar::Int(hash(&call.inputs[0])?)),
)
.overlap_safe()];

fn hash(array: &Array) -> Result<i64> {
    fn fold<T: Copy>(values: &[T], word: impl Fn(T) -> i64) -> i64 {
        let extend = |hash: i64, values: &[T]| {
            values.iter().fold(hash, |hash, &value| hash.wrapping_mul(31).wrapping_add(word(value)))
        };
        // Runs are hashed on their own, so that one need not wait for another.
        let (runs, rest) = values.as_chunks::<8>();
        extend(runs.iter().fold(1, |hash, run| hash.wrapping_mul(31i64.pow(8)).wrapping_add(extend(0, run))), rest)
    }
    match array.dtype() {
        DType::Utf8 => array.read_strings(|strings| Ok(fold(strings, |string| fold(string, i64::from)))),
        DType::F64 => iter::read(array, |values| Ok(fold(values, |value: f64| value.to_bits() as i64))),
        dtype if dtype.is_float() => {
            iter::read(array, |values| Ok(fold(values, |value: f32| (value.to_bits() as i32).into())))
        }
        _ => iter::read(array, |values| Ok(fold(values, |value: i64| value))),
    }
}
