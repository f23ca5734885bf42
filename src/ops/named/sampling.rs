//! Random arrays. Unlike stock's, these ops advance the generator, so two calls in a row differ.

use super::Op;
use crate::dtype::DType;
use crate::layout::{self, Order};
use crate::ops::{Extras, outline, random};

const EXPONENTIAL: i32 = 13;

pub const OPS: &[Op] = &[Op::new(
    "random_exponential",
    "Exponential values with rate t0, in the shape that the input holds. d0 is the dtype (float32).",
    |call| outline(call.dtype_or(DType::F32), &layout::sizes(&call.input_ints(0)?)?, Order::C),
    |call, outputs| {
        random::numbered(EXPONENTIAL)?.apply(call.generator, &Extras::Floats(call.floats), &[], &outputs[0])
    },
)
.floats(1)
.in_place()];
