//! The hash behind `INDArray.hashCode()`.

use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::nd4j::named::create::single;
use crate::nd4j::named::named;

named! {
    /// An int64 scalar: from r = 1, r = 31 r + v for each element in row-major order. v is an integer's value, a
    /// float's signed bit pattern (16-bit ones as float32), or this hash of a string's bytes.
    "hashcode" => |call| {
        call.expect_inputs(1)?;
        single(call, Scalar::Int(if call.runs() { hash(&call.inputs[0])? } else { 0 }), DType::I64)
    };
}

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
